//! Which level a Java file gets, and which files are errors.

use boa_fuse_language::Language::Java;

use crate::support::check_kind;

const FILE: &str = "%";
const MEMBER: &str = "class C { % }";
const STATEMENT: &str = "class C { C() { % } }";

#[test]
fn the_level_is_the_highest_that_a_construct_needs() {
    let levels: &[(&str, &str, &[&str])] = &[
        ("JLS2", FILE, &["", "/** {@code a} */ package p;", ";class A {};\x1a", "/*/ */"]),
        (
            "JLS2",
            STATEMENT,
            &[
                "assert a;",
                "int record, var, yield, sealed, _; yield = 1; sealed.f();",
                "a = 09.5e-1f + .5 + 0xFL + 1.;",
            ],
        ),
        ("JLS3", FILE, &["import static a.B.c;", "enum E {,;}", "@interface A {}", "@A package p;"]),
        ("JLS3", MEMBER, &["A<B> a;", "void f(A... a);", "<T extends A & B> C() {}", "@SuppressWarnings(\"\") int a;"]),
        ("JLS3", STATEMENT, &["for (A a : b);", "a = 0x1.8p1;", "<T>this();"]),
        ("JLS4", MEMBER, &["@SafeVarargs void f();", "A a = new A<>();", "int a = 0b1;", "int a = 1_0;"]),
        ("JLS4", STATEMENT, &["try (A a = b) {}", "try {} catch (A | B e) {}", "switch (a) { case \"\": }"]),
        (
            "JLS8",
            FILE,
            &["interface I { default void f() {} }", "interface I { static void f() {} }", "@A @A class C {}"],
        ),
        ("JLS8", MEMBER, &["A<@B C> a;", "int @A [] a;", "a.@B C a;", "void f(C this);", "void f(A @B ... a);"]),
        ("JLS8", STATEMENT, &["f(() -> a);", "f(a::b);", "a = (A & B) c;", "a = (@A B) c;", "a = new int @A [1];"]),
        ("JLS9", FILE, &["module m {}", "interface I { private void f() {} }"]),
        ("JLS9", STATEMENT, &["try (a) {}", "new A<>() {};"]),
        ("JLS10", STATEMENT, &["var a = 1;", "for (var a : b);", "try (var a = b) {}"]),
        ("JLS11", STATEMENT, &["f((var a) -> a);"]),
        ("JLS14", STATEMENT, &["switch (a) { case B -> f(); }", "a = switch (b) { default: yield -1; };"]),
        ("JLS15", STATEMENT, &["a = \"\"\"\n \"b\" \\\n\"\"\";"]),
        ("JLS16", STATEMENT, &["record R() {}", "enum E {}", "a = b instanceof final C c && d;"]),
        ("JLS17", FILE, &["sealed interface I {}"]),
        ("JLS21", STATEMENT, &["switch (a) { case B b: }", "switch (a) { case null: }", "a = b instanceof P(var c);"]),
        ("JLS22", STATEMENT, &["f(_ -> 1);", "a = b instanceof P(_);"]),
        ("JLS25", FILE, &["import module a.b;", "int a; void main() {}", "class C { C() { f(); super(); } }"]),
    ];
    for (level, frame, sources) in levels {
        check_kind(Java, frame, level, sources);
    }
}

#[test]
fn what_the_grammar_rejects_is_an_error() {
    let files =
        ["class A {", "class A {} }", "void f() {}", "class A {} import b;", "/* a", "// \\users", "<<<<<<< HEAD"];
    check_kind(Java, FILE, "ERROR", &files);
    check_kind(Java, MEMBER, "ERROR", &["typeless() {}", "int a", "int goto;", "void f(int) {}", "f();"]);
    let statements = [
        "a + b;",
        "1 = a;",
        "if (a) int b;",
        "try {}",
        "a = 'bc';",
        "a = '';",
        "a = \"\\q\";",
        "a = \"\n\";",
        "a = 1_;",
        "a = 0x;",
        "a = b > > c;",
        "a = new int[];",
        "a = super;",
        "switch (a) { f(); }",
        "switch (a) { case 1 -> f(); case 2: }",
    ];
    check_kind(Java, STATEMENT, "ERROR", &statements);
}
