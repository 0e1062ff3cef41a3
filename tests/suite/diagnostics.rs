//! Every message of the parser and the checker, beside the program that provokes it.

use boa_fuse::driver::prepare;
use boa_fuse::fuse::Rules;
use boa_fuse::source::Source;

/// Each line of `cases` is a program, in which `¶` stands for a line end.
fn messages(cases: &str) -> String {
    let rendered = cases.lines().map(str::trim).filter(|case| !case.is_empty()).map(|case| {
        let source = Source::new("case.boa", &case.replace('¶', "\n"));
        let (prepared, mut diagnostics) = prepare(&source, Rules::default());
        diagnostics.extend(prepared.iter().flat_map(|it| &it.obstacles).map(|obstacle| obstacle.diagnostic("case")));
        assert!(!diagnostics.is_empty(), "nothing was said of {case}");
        diagnostics.iter().map(|diagnostic| diagnostic.render(&source, false)).collect::<Vec<_>>().join("\n")
    });
    rendered.collect::<Vec<_>>().join("\n\n")
}

#[test]
fn syntax() {
    insta::assert_snapshot!(messages(
        r#"
        # Nothing but a comment.
        n := 1 # One.¶m := 2;
        n := (1 + 2;
        n := 1 +;
        if (true) {¶n := 1;
        n: = ;
        n: array int;
        s := "open;
        s := "\d";
        c := 'ab';
        n := 09;
        n := 99999999999999999999;
        least := -9223372036854775808; n := 9223372036854775808;
        t := T"soon";
        // A comment.
        output := 1;
        o := output sum of int;
        m := {1: 2, 3};
        visit(input, visitor { Method -> stop; });
        visit(input, visitor { before Method stop; });
        switch (1) { case 1: break; }
        "#
    ));
}

#[test]
fn names() {
    insta::assert_snapshot!(messages(
        r#"
        count := 1; n := cuont;
        n := 1; { n := 2; }
        input := 1;
        p := Project;
        f := len;
        o: output sum of int; n := o;
        m: Metod;
        s := input.nam;
        k := StatementKind.WHIEL;
        type T = {a: int, a: bool};
        n := lowercse("A");
        f := function(a: int, a: int) {};
        "#
    ));
}

#[test]
fn types() {
    insta::assert_snapshot!(messages(
        r#"
        n := 1; n = "one"; b := n + true; if (n) {}
        a: array of int = {1, "two"};
        s := "n = " + 1;
        a := {};
        n := 1; m := n[0]; k := "text"[0]; j := n[0:1];
        f := function() {}; n := f();
        f := function(): bool { return true; }; if (f) {} f(1);
        n := 1; n();
        n := substring(1);
        b := def(1, 2); m := current(int); r := regex(bool);
        b := match("(", "");
        n := visit(input);
        input.name = "x"; 1 = 2;
        f := int { };
        a: array of output sum of int;
        switch (1.5) { default: break; }
        foreach (i: int; i < 3) {}
        "#
    ));
}

#[test]
fn control() {
    insta::assert_snapshot!(messages(
        r#"
        break; continue; stop; return;
        f := function(n: int): int { if (n > 0) return 1; };
        f := function(): int { return; }; g := function() { return 1; };
        v := visitor { after Method -> stop; before Method -> return; };
        v := visitor { before Method -> ; before Type, Method -> ; before int -> ; };
        visit(input); visit(); visit(getsnapshot(input.code_repositories[0]), visitor {});
        t := traversal(n: Method) {}; x := fixp(a, b: int): int { return true; };
        t := traversal(n: CFG) {};
        n: CFGNode; v := getvalue(n);
        "#
    ));
}

#[test]
fn outputs() {
    insta::assert_snapshot!(messages(
        r#"
        o: output maen of int;
        o: output sum of string; p: output top of int; q: output top(len("a")) of int;
        o: output sum of int = 1; o = 2;
        o: output collection of visitor;
        o: output sum[string] of int; o << 1; o["a"] << 1 weight 2;
        o: output graphviz[string] of string weight int; o["a"] << "b";
        total: output sum of int; n := 1; totl << 1; n << 1; input.name << 1;
        o: output sum of int; o << input.name << 1;
        { o: output sum of int; } o: output sum of int;
        o: output sum of int format("%d");
        "#
    ));
}

#[test]
fn warnings_and_notes() {
    insta::assert_snapshot!(messages(
        r#"
        v := visitor { before s: Statement -> if (s.kind == StatementKind.FOR) stop; };
        v := visitor { before m: Modifier -> if (m.other == "volatile") stop; };
        m: Method; t := traversal(n: CFGNode) {};¶traverse(getcdg(m), TraversalDirection.FORWARD, TraversalKind.DFS, t);¶traverse(getcfg(m), TraversalDirection.FORWARD, TraversalKind.DFS, t);
        static seen := 0; seen++;
        static names: set of string; add(names, input.name);
        static first := input.name;
        debug(input.name);
        o: output log of string;
        "#
    ));
}

#[test]
fn an_error_within_nested_emits_is_not_parsed_again_at_each_level() {
    let text = format!("{} oops oops {}", "o << function() { ".repeat(40), "};".repeat(40));
    let (_, diagnostics) = prepare(&Source::new("case.boa", &text), Rules::default());
    assert_eq!(diagnostics[0].title, "expected `;`, found `oops`");
}

#[test]
fn programs_past_a_limit_are_refused() {
    let doubling: String = (0..40).map(|level| format!("type T{} = {{T{level}, T{level}}};", level + 1)).collect();
    let cases = [
        (format!("n := {}1{};", "(".repeat(200_000), ")".repeat(200_000)), "nested more than 1000 levels"),
        (format!("n := 1{};", " + 1".repeat(5_000)), "nested more than 1000 levels"),
        (format!("{};", "if (true) ".repeat(5_000)), "nested more than 1000 levels"),
        (format!("n := {}1;", "-".repeat(5_000)), "nested more than 1000 levels"),
        (";".repeat(1 << 21), "the limit is 1048576"),
        (format!("type T0 = int; {doubling}"), "more than 2000 parts"),
    ];
    let check = move || {
        for (text, expected) in cases {
            let (prepared, diagnostics) = prepare(&Source::new("case.boa", &text), Rules::default());
            assert!(prepared.is_none() && diagnostics[0].title.contains(expected), "{}", diagnostics[0].title);
        }
    };
    std::thread::Builder::new().stack_size(boa_fuse::driver::STACK_BYTES).spawn(check).unwrap().join().unwrap();
}
