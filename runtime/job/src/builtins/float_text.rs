//! The two ways in which Boa prints a float.

/// Java's way, with an exponent outside 0.001 to 10,000,000: `1.0E7`.
pub fn java(number: f64) -> String {
    if !number.is_finite() {
        return number.to_string().replace("inf", "Infinity");
    }
    if number == 0.0 || (1e-3..1e7).contains(&number.abs()) {
        return plain(number);
    }
    let shortest = format!("{number:E}");
    // Java always prints two digits, and takes the nearest two: 4.9E-324.
    if shortest.contains('.') { shortest } else { format!("{number:.1E}") }
}

/// Without an exponent: `10000000.0`.
pub fn plain(number: f64) -> String {
    let text = number.to_string();
    if !number.is_finite() {
        return text.replace("inf", "∞");
    }
    if text.contains('.') { text } else { text + ".0" }
}
