//! Counts in messages.

/// "1 program", "2 programs".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "index") => format!("{number} indices"),
        _ => format!("{number} {noun}s"),
    }
}
