//! Programs as large as real ones, and as deep as is allowed, build and give their answers.

use boa_fuse::syntax::MAX_NESTING;

use crate::support::{Sandbox, fixture};

/// What a program that emits to `n` sums up on one project.
#[track_caller]
fn sum(body: &str) -> usize {
    let sandbox = Sandbox::new();
    sandbox.write("p.boa", format!("n: output sum of int;\n{body}"));
    let run = sandbox.run(["p.boa", "--data", &fixture(), "--project=*/ember"]).succeeds();
    run.stdout.trim().strip_prefix("n[] = ").unwrap().parse().unwrap()
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

#[test]
fn functions_of_2500_lines() {
    let function = |n| {
        format!(
            "f{n} := function(s: string): int {{\nif (match(`^{n}$`, s))\nreturn 0;\nreturn len(s + \"{n}\") - len(s); }};\nn << f{n}(input.name);"
        )
    };
    assert_eq!(sum(&lines(500, function)), 10 + 90 * 2 + 400 * 3);
}

#[test]
fn a_clause_of_2500_lines() {
    let test = |n| format!("if (def(p.name) && lowercase(p.name) != \"{n}\")\nn << len(p.id + \"x\") - len(p.id);");
    assert_eq!(sum(&format!("visit(input, visitor {{ before p: Project -> {{\n{}}} }});", lines(1250, test))), 1250);
}

#[test]
fn set_insertions_by_the_thousand() {
    let insertions = lines(1800, |n| format!("add(s, \"java.util.Name{n}\");"));
    let in_function = format!("f := function(s: set of string) {{\n{insertions}}}; t: set of string; f(t);");
    assert_eq!(sum(&format!("{in_function} s: set of string;\n{insertions} n << len(s) + len(t);")), 3600);
}

#[test]
fn nesting_just_under_the_limit() {
    let depth = MAX_NESTING - 10;
    let nested = |open: &str, core: &str, close: &str, depth| open.repeat(depth) + core + &close.repeat(depth);
    let program = [
        "one := min(1, len(input.name));".to_owned(),
        format!("n << {};", nested("", "0", " + one", depth)),
        format!("n << {};", nested("abs(", "one", ")", depth / 2)),
        nested("if (one > 0) ", "n << 1;", "", depth),
        nested("if (one == 0) n << 0; else ", "n << 1;", "", depth),
        nested("{", "n << 1;", "}", depth),
    ];
    assert_eq!(sum(&program.join("\n")), depth + 4);
}
