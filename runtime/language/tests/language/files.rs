//! Files as they are really saved, and the limits of size and depth.

use boa_fuse_job::forest::MAX_DEPTH;
use boa_fuse_language::Language::{self, Java, Python};
use boa_fuse_language::{MAX_SOURCE_BYTES, Parser, STACK_BYTES};

use crate::support::{kind_name, parse};

const SAMPLES: [(Language, &str); 2] = [
    (Java, "// é\nclass A {\n  String s = \"\"\"\n    é\n    \"\"\";\n}\n"),
    (Python, "# é\ndef f():\n  return '''\n  é''' \\\n  + 1\n"),
];

/// Parses on a stack of the stated size, and says whether a tree came of it.
fn parses(language: Language, source: String) -> bool {
    let parse = move || Parser::default().parse(language, source.as_bytes());
    let parsed = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(parse).unwrap().join().unwrap();
    assert_eq!(parsed.root.is_none(), kind_name(parsed.kind).ends_with("ERROR"));
    parsed.root.is_some()
}

#[test]
fn the_ending_of_a_name_gives_the_language() {
    let languages = ["a/B.java", "B.JAVA", "a.Py", "a.java.orig", "java", "a.py/b"].map(Language::of);
    assert_eq!(languages, [Some(Java), Some(Java), Some(Python), None, None, None]);
}

#[test]
fn line_endings_and_byte_order_marks_change_nothing() {
    for (language, source) in SAMPLES {
        let clean = parse(language, source);
        assert!(clean.1.contains('é'));
        let marked = format!("\u{feff}{source}");
        assert_eq!(parse(language, source.replace('\n', "\r\n")), clean);
        assert_eq!(parse(language, source.replace('\n', "\r")), clean);
        assert_eq!(parse(language, &marked), clean);
        assert_eq!(parse(language, marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
    }
}

#[test]
fn bytes_that_are_not_utf_8_are_replaced() {
    for (language, source) in SAMPLES {
        let latin_1: Vec<_> = source.chars().map(|character| character as u8).collect();
        assert_eq!(parse(language, latin_1), parse(language, source.replace('é', "\u{fffd}")));
    }
    assert_eq!(parse(Java, b"class Caf\xe9 { char c = '\xb0\xa1'; }").0, "JLS2");
}

#[test]
fn a_failure_names_its_line() {
    let cases = [
        (Java, "class A {\n  // \\u00e9\\u00e9\n  int a = ;\n}\n", 3),
        (Java, "class A {\n\n  /* never closed\n}\n", 3),
        (Java, "class A {\n  // C:\\users\n}\n", 2),
        (Java, "class A {}\n}\n", 2),
        (Python, "# a\na = (1,\n  2)\nb = = 3\n", 4),
        (Python, "a = '''\n'''\n@b\ndef f():\n\n  c = 1\n  return 1 ? 2\n", 7),
        (Python, "def f():\n  a\n  b\nclass A:\n  def g(): pass\n  c = 1 +\n", 6),
        (Python, "if a:\n    b\n  c\n", 3),
        (Python, "a\n\n  b\n", 3),
        (Python, "a\nb = [1,\n", 2),
        (Python, "a\nb = 'c\n", 2),
    ];
    // The grammar stops early only in a long text.
    for ((language, source, line), lines_after) in cases.into_iter().flat_map(|case| [(case, 0), (case, 200)]) {
        for ending in ["\n", "\r\n", "\r"] {
            let text = (source.to_owned() + &"z;\n".repeat(lines_after)).replace('\n', ending);
            let failure = Parser::default().try_parse(language, text.as_bytes()).unwrap_err();
            assert_eq!(failure.line, Some(line), "{source:?} and {lines_after} lines");
        }
    }
}

#[test]
fn a_large_file_parses_up_to_the_limit() {
    let field = format!("String s = \"{}\";\n", "x".repeat(1000));
    assert!(parses(Java, format!("class A {{ {} }}", field.repeat(10_000))));
    assert!(!parses(Java, " ".repeat(MAX_SOURCE_BYTES + 1)));
    assert!(!parses(Python, format!("a = '{}'", "x".repeat(4 << 20))));
}

#[test]
fn ten_thousand_of_anything_parse_and_more_than_the_limit_are_an_error() {
    // A frame, what opens a level, the core, and what closes a level.
    let nestings = [
        (Java, "class A { int a = %; }", "(", "1", ")"),
        (Java, "class A { int a = %; }", "", "1", "+1-1"),
        (Java, "class A { int a = %; }", "", "a", ".f()"),
        (Java, "class A { int a = %; }", "f(", "", ")"),
        (Java, "class A { int a = %; }", "(A) ", "a", ""),
        (Java, "class A { int a = %; }", "a ? b : ", "c", ""),
        (Java, "class A { int a = %; }", "{", "", "}"),
        (Java, "class A { % a; }", "A<", "B", ">"),
        (Java, "class A {{ % }}", "if (a) ; else ", ";", ""),
        (Python, "%", "[", "", "]"),
        (Python, "%", "", "1", "+1"),
        (Python, "%", "f(", "", ")"),
        (Python, "if a: b\n%", "elif a: b\n", "", ""),
    ];
    for (language, frame, opening, core, closing) in nestings {
        let source = |count| frame.replace('%', &[&opening.repeat(count), core, &closing.repeat(count)].concat());
        let levels_each = if closing == "+1-1" || language == Python && opening == "f(" { 2 } else { 1 };
        assert!(parses(language, source(10_000 / levels_each)), "{opening}{core}{closing}");
        assert!(!parses(language, source(MAX_DEPTH + 1)), "{opening}{core}{closing}");
    }
}

#[test]
fn the_heaviest_recursion_fits_the_stack() {
    for opening in
        ["new A() { int a = ", "switch (a) { default -> ", "new A() {{ class B { int a = ", "a -> { try (A a = "]
    {
        assert!(!parses(Java, format!("class A {{ int a = {}", opening.repeat(MAX_DEPTH + 1))));
    }
    assert!(!parses(Java, "@A(".repeat(MAX_DEPTH + 1)));
    assert!(!parses(Java, "class A {".repeat(MAX_DEPTH) + &"}".repeat(MAX_DEPTH)));
}

#[test]
fn flat_runs_have_no_limit() {
    let count = 2 * MAX_DEPTH;
    assert!(parses(Java, format!("class A {{ int a = 1{}; }}", " + 1".repeat(count))));
    assert!(parses(Java, format!("class A {{ int a = f({}b); }}", "a < b, ".repeat(count))));
    assert!(parses(Python, "(".repeat(count) + "a" + &")".repeat(count) + &".f()".repeat(count)));
}

#[test]
fn python_is_indented_at_most_a_hundred_levels() {
    let source =
        |levels| (0..levels).map(|level| " ".repeat(level) + "if a:\n").collect::<String>() + &" ".repeat(levels) + "b";
    assert!(parses(Python, source(100)));
    assert!(!parses(Python, source(101)));
}
