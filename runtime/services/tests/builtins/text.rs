use boa_fuse_job::builtins::format::format;
use boa_fuse_job::builtins::strings::*;
use boa_fuse_job::builtins::{display, history, literals};
use boa_fuse_job::hash::mix;
use boa_fuse_job::services::digest;
use boa_fuse_job::{Map, Set, Str, Value};

use crate::{lend_services, message, string};

#[test]
fn positions_count_utf16_units() {
    let text = string("é😀x😀x");
    let find = |needle| strfind(needle, &text).unwrap();
    assert_eq!([length(&text), find("x"), strrfind("x", &text), find("y")], [7, 3, 6, -1]);
    assert_eq!(&*substring(&text, 1, 4).unwrap(), "😀x");
    assert_eq!(&*suffix(&text, 5).unwrap(), "?x");
    assert_eq!(message(substring(&text, 0, 8)), "the substring 0:8 is outside a string of length 7");
    assert_eq!([hash("é😀"), hash("a considerably longer string")], [1_996_812, -1_142_998_706]);
}

#[test]
fn a_needle_is_found_however_far_into_a_text_it_stands() {
    lend_services();
    for before in 0..600 {
        let text = "é".repeat(before) + "needle, needle";
        assert_eq!(["needle", "needles", ""].map(|it| strfind(it, &text).unwrap()), [before as i64, -1, 0]);
    }
}

/// Strings share their blocks, grow in place, and remember where their units lie. None of that may show.
#[test]
fn strings_behave_as_arrays_of_utf16_units() {
    let mut state = 0;
    let mut below = |limit: usize| {
        state = mix(state, 1);
        state as usize % limit
    };
    let long = ["Plain. ".repeat(40), "aé😀 B€".repeat(30), "x".repeat(63) + "😀" + &"y".repeat(130)];
    let long = long.iter().flat_map(|text| [text.as_str(), &text[1..]]).map(|text| &*text.to_owned().leak());
    let pieces: Vec<&str> = ["", "a", "Zé", "😀"].into_iter().chain(long).collect();
    let mut strings: Vec<(Str, String)> = vec![(Str::borrowed(""), String::new()); 4];
    for _ in 0..30_000 {
        let (target, source, piece) = (below(4), below(4), pieces[below(pieces.len())]);
        let (other, model) = strings[source].clone();
        let units: Vec<u16> = model.encode_utf16().collect();
        let start = [0, below(units.len() + 1)][below(2)];
        let end = units.len().min(start + [below(4), below(200), units.len()][below(3)]);
        let (text, expected) = &mut strings[target];
        match below(9) {
            0 => (*text, *expected) = (Str::borrowed(piece), piece.to_owned()),
            1 => (*text, *expected) = (Str::concat(&[piece, &other]).unwrap(), format!("{piece}{model}")),
            2 => (*text, *expected) = (lowercase(&other), model.to_lowercase()),
            3 => (*text, *expected) = (Value::from(trim(&other)).into_str(), model.trim().to_owned()),
            4 => (*text, *expected) = (strreplace(&other, piece, "é", true).unwrap(), model.replace(piece, "é")),
            5 | 6 => {
                drop(other);
                text.append(&[piece, "."]).unwrap();
                expected.extend([piece, "."]);
            }
            _ => {
                *text = substring(&other, start as i64, end as i64).unwrap();
                *expected = String::from_utf16_lossy(&units[start..end]).replace('\u{fffd}', "?");
            }
        }
        assert_eq!(length(text), expected.encode_utf16().count() as i64);
        assert!(substring(text, 0, length(text) + 1).is_err() && substring(text, -1, 0).is_err());
        assert!(strings.iter().all(|(text, expected)| text.as_str() == expected));
    }
}

#[test]
fn text_changes_as_in_java() {
    assert_eq!(&*trim(&string("\u{1} a b\u{3000}\n")), "a b\u{3000}");
    assert_eq!(&*lowercase(&string("ΟΔΟΣ A")), "οδος a");
    assert_eq!(
        [lowercase(&string("A")), uppercase(&string("z")), uppercase(&string("1"))],
        ["a", "Z", "1"].map(string)
    );
    assert_eq!(&*strreplace(&string("a.b.c"), ".", "$0", false).unwrap(), "a$0b.c");
    assert_eq!(&*strreplace(&string("ab"), "", "-", true).unwrap(), "-a-b-");
}

#[test]
fn format_follows_java() {
    let (int, float, text) = (Value::Int, Value::Float, |text| Value::Str(string(text)));
    for (template, arguments, expected) in [
        ("[%5d][%<-5d][%<05d][%<+d]", vec![int(42)], "[   42][42   ][00042][+42]"),
        ("%,d %(d", vec![int(1_234_567), int(-5)], "1,234,567 (5)"),
        ("%x %#X %o %c", vec![int(-1), int(255), int(8), int(65)], "ffffffffffffffff 0XFF 10 A"),
        ("%.0f %.2f %.1f %08.1f", vec![float(2.5), float(1.005), float(9.96), float(-2.5)], "3 1.01 10.0 -00002.5"),
        ("%.2f %<.3f %f", vec![float(0.004), float(f64::NAN)], "0.00 0.004 NaN"),
        ("%e %.1E", vec![float(12345.678), float(0.00012)], "1.234568e+04 1.2E-04"),
        ("%g %g %s", vec![float(1234.5), float(0.00001), float(1e7)], "1234.50 1.00000e-05 1.0E7"),
        ("%2$s %1$S %.1s%%%n", vec![text("ab"), text("c")], "c AB a%\n"),
        ("%s %b %b", vec![Value::Undefined, Value::Bool(false), int(0)], "null false true"),
    ] {
        assert_eq!(&*format(template, &arguments).unwrap(), expected);
    }
    assert_eq!(message(format("%s %s", &[int(1)])), r#"the format "%s %s" needs more arguments"#);
    assert_eq!(message(format("%d", &[float(1.0)])), "the format code %d needs an int");
    assert_eq!(message(format("%a", &[float(1.0)])), "boa-fuse lacks Java's format code %a");
    assert_eq!(message(format("100%", &[])), r#"the format "100%" has an unfinished code"#);
}

#[test]
fn containers_print_as_javas_do() {
    let map = Map::of(vec![
        string("a").into(),
        Set::of(vec![Value::Float(1e7), Value::Float(0.5)]),
        string("b").into(),
        Set::of(vec![]),
    ]);
    assert_eq!(&*display::value_text(&map).unwrap(), "{a=[1.0E7, 0.5], b=[]}");
}

#[test]
fn type_names_lose_their_qualifiers() {
    for (name, simple) in [
        ("java.lang.String...", "String..."),
        ("java.util.Map< a.B[],  ? extends c.D >", "Map<B[], ? extends D>"),
        ("a.A|b.B", "A | B"),
    ] {
        assert_eq!(&*literals::type_name(&string(name)), simple);
    }
}

#[test]
fn a_fix_is_a_whole_word() {
    let logs = ["Fixed it", "two BUGS.", "see issue#4", "add a prefix", "bugfix", "fix_me", "préfix"];
    assert_eq!(logs.map(history::speaks_of_fix), [true, true, true, false, false, false, false]);
}

#[test]
fn digests_match_their_standards() {
    lend_services();
    assert_eq!(&*digest("MD5", "abc").unwrap(), "900150983cd24fb0d6963f7d28e17f72");
    assert_eq!(&*digest("SHA-1", "abc").unwrap(), "a9993e364706816aba3e25717850c26c9cd0d89d");
    assert!(digest("sha-256", "abc").unwrap().starts_with("ba7816bf8f01cfea"));
    assert!(message(digest("CRC", "abc")).contains("is not a digest"));
}
