//! A parser that has seen other versions of a file gives exactly what a new one does.

use boa_fuse_language::Language::{self, Java, Python};
use boa_fuse_language::Parser;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{describe, parse};

/// Edits swap whole lines for others, which moves the same members into other surroundings.
const JAVA: &[&str] = &[
    "class A {",
    "interface A {",
    "enum B { C;",
    "record A() {",
    "@interface B {",
    "}",
    "}",
    "A() {}",
    "A {}",
    "static void f() {}",
    "private int g() { return new A() { int h() { return 1; } }.h(); }",
    "int a, b[];",
    "int a() default 1;",
    "List<A> c = () -> {};",
    r"char \u0064 = '\u0064';",
    "char d = 'd';",
    "{ class L {} }",
    "@Deprecated",
    "/* \\u0041 */",
    "/*",
];
const PYTHON: &[&str] = &[
    "class A:",
    "def f():",
    "def g(): import a",
    "@d",
    " @d",
    " def f():",
    " def g(): print a",
    " import b",
    "  return 1",
    " pass",
    "a = 1",
    "'''",
    "# a",
];

fn check_versions(language: Language, (head, tail): (&str, &str), lines: &[&str], edits: &[(usize, usize, usize)]) {
    let (mut parser, mut file) = (Parser::default(), Vec::new());
    for (position, first, second) in edits {
        let mut edited = file.clone();
        let position = position % (file.len() + 1);
        let replaced = position..(position + second % 2).min(file.len());
        edited.splice(replaced, [first, second].map(|line| lines.get(line % (lines.len() + 6)).copied().unwrap_or("")));
        let source = [head, &edited.join("\n"), tail].concat();
        let parsed = parser.parse(language, source.as_bytes());
        assert_eq!(describe(&parser, parsed), parse(language, &source), "{source}");
        // Edits build on the last version that parsed, or nearly all would be errors.
        if parsed.root.is_some() {
            file = edited;
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn random_edits(edits in prop::collection::vec((0..999_usize, 0..999_usize, 0..999_usize), 60)) {
        check_versions(Java, ("class A {\n", "\n}"), JAVA, &edits);
        check_versions(Python, ("", ""), PYTHON, &edits);
    }
}

#[test]
fn a_known_member_is_judged_by_its_new_surroundings() {
    let mut parser = Parser::default();
    let sources = [
        "class A { A() {} static void f() {} class N {} }",
        "class B { A() {} }",
        "interface A { static void f() {} }",
        "package p; class A { class N {} }",
        "class A { List<A> a; int b; }",
        "class A { int b; }",
        "class A { int b; List<A> a; }",
    ];
    for source in sources {
        let parsed = parser.parse(Java, source.as_bytes());
        assert_eq!(describe(&parser, parsed), parse(Java, source), "{source}");
    }
}
