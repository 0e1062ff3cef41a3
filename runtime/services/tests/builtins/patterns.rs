use boa_fuse_job::builtins::regex::{is_match, matchposns, matchstrs, split, splitn};
use boa_fuse_services::check_regex;

use crate::{lend_services, message, shown, string};

#[test]
fn patterns_mean_what_they_do_in_java() {
    lend_services();
    for (pattern, text, expected) in [
        ("", "", true),
        ("a.b", "a\rb", false),
        ("(?s)a.b", "a\nb", true),
        ("a$", "a\n", true),
        ("a$", "a\r\n", true),
        ("a$", "a\n\n", false),
        ("\r$", "a\r\n", false),
        (r"a\z", "a\n", false),
        ("(?m)^b$", "a\r\nb\r\nc", true),
        ("(?m)^$", "a\n", false),
        (r"^\w+$", "é", false),
        (r"(?U)^\w+$", "é", true),
        (r"\bfix\b", "préfix", false),
        ("(?i)readme", "README", true),
        ("(?i)é", "É", false),
        ("(?iu)é", "É", true),
        ("(?i)[^k]", "K", false),
        ("(a(?i)b)c", "aBC", false),
        (r"(\w)\1", "hello", true),
        (r"(?<quote>['`]).*\k<quote>", "'a`", false),
        ("foo(?!bar)", "foobar", false),
        ("(?<=@)home", "me@home", true),
        ("(?=a)?b", "b", true),
        ("a*+a", "aaa", false),
        (r"\Qa.b\E+", "a.bb", true),
        (r"\Qa.b", "axb", false),
        ("[a-z&&[^aeiou]]", "aei", false),
        ("[]~~-]{3}", "]~-", true),
        (r"\<T\>", "List<T>", true),
        (r"^\p{Upper}\p{Digit}\p{L}$", "A1é", true),
        (r"\uD83D\uDE00\0101\x42\cI", "😀AB\t", true),
        ("(?x) a b # c", "ab", true),
    ] {
        assert_eq!(is_match(pattern, text).unwrap(), expected, "{pattern} on {text:?}");
    }
}

#[test]
fn groups_that_took_no_part_are_marked() {
    lend_services();
    assert_eq!(shown(matchstrs("(a)|(b)", &string("b"))), "3[b, null, b]");
    assert_eq!(shown(matchposns("(a)|(b)", "😀b")), "6[2, 3, -1, -1, 2, 3]");
    assert_eq!(shown(matchstrs("z", &string("b"))), "0[]");
}

#[test]
fn splitting_treats_empty_parts_as_java_does() {
    lend_services();
    assert_eq!(shown(split(&string(",a,,b,,"), ",")), "4[, a, , b]");
    assert_eq!(shown(split(&string(",,"), ",")), "0[]");
    assert_eq!(shown(split(&string(""), ",")), "1[]");
    assert_eq!(shown(split(&string("aéb"), "")), "3[a, é, b]");
    assert_eq!(shown(split(&string("baac"), "a*")), "3[b, , c]");
    assert_eq!(shown(splitn(&string("a,b,c"), ",", 2)), "2[a, b,c]");
    assert_eq!(shown(splitn(&string("a,,"), ",", -1)), "3[a, , ]");
}

#[test]
fn a_bad_pattern_is_named_with_its_fault() {
    lend_services();
    let nested = "(".repeat(10_000);
    for (pattern, fault) in [
        ("*.java", "`*` has nothing to repeat"),
        ("f(", "a group is not closed"),
        ("f)", "a `)` closes no group"),
        ("[a", "a `[` is not closed"),
        ("[z-a]", "a range must run"),
        ("a{2,1}", "runs backwards"),
        (r"\y", r"`\y` is not a known escape"),
        (r"\p{Nope}", "`Nope` is not a known property"),
        (&nested, "nested more than"),
    ] {
        let error = check_regex(pattern).unwrap_err();
        assert!(error.contains(fault), "{error}");
        assert_eq!(message(is_match(pattern, "text")), error);
    }
}

#[test]
fn more_patterns_than_the_cache_holds_stay_apart() {
    lend_services();
    for number in 0..1100 {
        assert!(is_match(&format!("<{number}>"), &format!("a<{number}>")).unwrap());
        assert!(!is_match("<0>", "a<1>").unwrap());
    }
}
