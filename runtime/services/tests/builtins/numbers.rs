use boa_fuse_job::builtins::casts::*;
use boa_fuse_job::builtins::{float_text, math};

use crate::{as_program, message};

#[test]
fn floats_print_in_two_ways() {
    for (number, java, plain) in [
        (100.0, "100.0", "100.0"),
        (-0.0, "-0.0", "-0.0"),
        (1e7, "1.0E7", "10000000.0"),
        (1e-3, "0.001", "0.001"),
        (-1.25e-9, "-1.25E-9", "-0.00000000125"),
        (f64::NEG_INFINITY, "-Infinity", "-∞"),
        (f64::NAN, "NaN", "NaN"),
    ] {
        assert_eq!([float_text::java(number), float_text::plain(number)], [java, plain]);
    }
}

#[test]
fn text_becomes_numbers_as_in_java() {
    let ints = ["+42", "-0x10", "#ff", "017", "0", "-9223372036854775808"];
    assert_eq!(ints.map(|text| int_from_string(text).unwrap()), [42, -16, 255, 15, 0, i64::MIN]);
    for text in ["", "-", "08", "0x-1", "-+1", " 1", "1.0", "9223372036854775808"] {
        assert_eq!(message(int_from_string(text)), format!("{text:?} is not an int"));
    }
    assert_eq!(
        [" 7 ", "2.5f", "1.25e2", "-Infinity"].map(|text| float_from_string(text).unwrap()),
        [7.0, 2.5, 125.0, -f64::INFINITY]
    );
    for text in ["", "inf", "nan", "infinity", "1,5"] {
        assert!(float_from_string(text).is_err(), "{text}");
    }
}

#[test]
fn bases_go_both_ways() {
    assert_eq!(&*string_in_base(-255, 16), "-ff");
    for (number, base) in [(0, 2), (1295, 36), (i64::MIN, 2), (i64::MAX, 7)] {
        assert_eq!(int_in_base(&string_in_base(number, base), base).unwrap(), number);
    }
    assert!(message(int_in_base("1", 37)).contains("from 2 to 36"));
}

#[test]
fn arithmetic_has_javas_edges() {
    assert_eq!([2.5, -2.5, 0.499_999_999_999_999_94, f64::NAN].map(math::round), [3, -2, 0, 0]);
    assert_eq!([5.0, 6.0, 7.0, 10.0, -7.0].map(|number| math::ieeeremainder(number, 4.0)), [1.0, -2.0, -1.0, 2.0, 1.0]);
    assert_eq!([0, 100, -1].map(math::highbit), [0, 64, i64::MIN]);
    assert!(math::min_float(0.0, -0.0).is_sign_negative() && math::max_float(1.0, f64::NAN).is_nan());
    assert_eq!([1.0, f64::MAX, f64::INFINITY].map(math::ulp), [f64::EPSILON, 2f64.powi(971), f64::INFINITY]);
    let powers = [(2, 10), (0, 0), (2, 64), (2, -1), (-1, -3)];
    assert_eq!(powers.map(|(base, exponent)| math::pow_int(base, exponent).unwrap()), [1024, 1, 0, 0, -1]);
}

#[test]
fn random_numbers_cover_their_range() {
    as_program(|program| {
        let seen: std::collections::BTreeSet<_> = (0..200).map(|_| math::nrand(program, 3).unwrap()).collect();
        assert_eq!(Vec::from_iter(seen), [0, 1, 2]);
        assert!((0..200).all(|_| (0.0..1.0).contains(&math::rand(program))));
        assert!(math::nrand(program, 0).is_err());
        Ok(())
    });
}
