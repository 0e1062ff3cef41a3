//! A program that fails is named, leaves no result, and changes no other's.

use std::fs;

use crate::faults::{CENSUS, contents, names};
use crate::support::{Sandbox, fixture};

const LIMITS: [&str; 4] = ["--max-steps=1000000", "--max-program-memory=4MB", "--max-emitted=100kB", "--memory=1MB"];
const MEMORY: &str = "the program holds more memory than its limit";
const STEPS: &str = "the program took more than 1000000 steps";
const DEPTH: &str = "calls are nested more than 100000 deep";

/// A name, the start of the message, and what the program does after it has emitted to `n`.
const FAULTY: &[(&str, &str, &str)] = &[
    ("divide", "division by zero", "n << 1 / (len(input.name) - len(input.name));"),
    ("in-scan", "division by zero", "visit(input, visitor { before m: Method -> n << 1 % (len(m.name) * 0); });"),
    ("index", "index 7 is outside", "a := {1}; n << a[7];"),
    ("recursion", DEPTH, "f := function(x: int): int { return f(x + 1) + 1; }; n << f(0);"),
    ("visits", DEPTH, "visit(input, visitor { before m: Method -> visit(m); });"),
    ("loop", STEPS, "while (true) { }"),
    ("loop-in-scan", STEPS, "visit(input, visitor { after Statement -> for (;;) n << 1; });"),
    ("loop-of-visits", STEPS, "v := visitor { before Expression -> n << 1; }; while (true) visit(input, v);"),
    ("loop-of-copies", STEPS, "a: array of int; a = new(a, 50000, 0); for (i := 0; i < 1000; i++) a = clone(a);"),
    ("stack", MEMORY, "s: stack of int; while (true) push(s, 1);"),
    ("map", MEMORY, "m: map[int] of int; while (true) m[len(m)] = 1;"),
    ("string", MEMORY, r#"s := "x"; while (true) s = s + s;"#),
    ("array", MEMORY, "a := {1}; while (true) a = a + a;"),
    ("new", MEMORY, "a: array of int; a = new(a, 1000000000000, 0); n << len(a);"),
    ("format", MEMORY, r#"n << len(format("%2000000000d", 1));"#),
    (
        "copies",
        MEMORY,
        "a: array of int; a = new(a, 50000, 0); s: stack of array of int; for (i := 0; i < 9; i++) push(s, clone(a));",
    ),
    ("parts", MEMORY, r#"n << len(split(format("%1000000d", 1), ""));"#),
    (
        "hidden-types",
        "the `fixp` takes values of another type",
        r#"graph := getcfg(parse("class A { void f() {} }").namespaces[0].declarations[0].methods[0]);
        t: traversal = traversal(node: CFGNode): ExpressionKind { return ExpressionKind.LAMBDA; };
        f: fixp = fixp(a, b: ChangeKind): bool { return string(a) == string(b); };
        traverse(graph, TraversalDirection.FORWARD, TraversalKind.DFS, t, f);"#,
    ),
    ("rows", "the program emitted more than", "c: output collection of string; while (true) c << input.name;"),
    ("keys", "the program emitted more than", "k: output sum[int] of int; for (i := 0; true; i++) k[i] << 1;"),
];

const SOUND: &[(&str, &str)] = &[
    ("census", CENSUS),
    (
        "methods",
        "m: output collection[string] of string; visit(input, visitor { after x: Method -> m[input.name] << x.name; });",
    ),
    ("random", "r: output collection of float; visit(input, visitor { before Statement -> r << rand(); });"),
];

#[test]
fn a_faulty_program_is_stopped_and_spoils_no_other() {
    let (sandbox, data) = (Sandbox::new(), fixture());
    for (name, text) in SOUND {
        let file = format!("programs/{name}.boa");
        sandbox.write(&file, text).run([&file, "--data", &data, "--out=alone"]).succeeds();
    }
    for (name, _, text) in FAULTY {
        sandbox.write(&format!("programs/{name}.boa"), format!("n: output sum of int; n << 1;\n{text}"));
    }
    for workers in ["--workers=1", "--workers=3"] {
        FAULTY.iter().for_each(|(name, ..)| _ = sandbox.write(&format!("fused/{name}.txt"), "n[] = 1\n"));
        let run = sandbox.run(["programs", "--data", &data, "--out=fused", workers].into_iter().chain(LIMITS));
        let run = run.fails(1, "ran 3 programs as 1 job");
        FAULTY.iter().fold(run, |run, (name, message, _)| run.says(&format!("`{name}` failed: {message}")));
        assert_eq!(contents(&sandbox.path("fused")), contents(&sandbox.path("alone")));
    }
}

#[test]
fn a_loop_of_costly_steps_or_of_emits_ends_long_before_the_limit_of_steps() {
    let sandbox = Sandbox::new();
    sandbox.write("search.boa", r#"s := format("%1000000d", 1); while (strfind("x", s) < 0) { }"#);
    sandbox.write("rows.boa", "c: output collection of string; while (true) c << input.name;");
    sandbox.write("census.boa", CENSUS);
    let limits = ["--max-seconds=1", "--max-steps=1000000000000000", "--max-emitted=100kB", "--memory=1MB"];
    let run = sandbox.run([".", "--data", &fixture(), "--out=out"].into_iter().chain(limits));
    run.fails(1, "`search` failed: the program took more than 1 s").says("`rows` failed: the program emitted more");
    assert_eq!(names(&sandbox.path("out")), ["census.txt"]);
}

#[test]
fn a_long_chain_of_functions_is_freed_without_a_crash() {
    let program = "
        n: output sum of int;
        wrap := function(inner: function(): int): function(): int { return function(): int { return inner(); }; };
        f := function(): int { return 1; };
        for (i := 0; i < 3000000; i++) f = wrap(f);
        n << 1;";
    let run = Sandbox::new().run(["-e", program, "--data", &fixture(), "--project=*/ember", "--max-depth=10"]);
    assert_eq!(run.succeeds().stdout, "n[] = 1\n");
}

#[test]
fn a_long_chain_of_traversals_is_freed_without_a_crash() {
    let program = r#"
        n: output sum of int;
        graph := getcfg(parse("class A { void f() {} }").namespaces[0].declarations[0].methods[0]);
        last: traversal;
        for (i := 0; i < 3000000; i++) {
            next := traversal(node: CFGNode): traversal { return last; };
            traverse(graph, TraversalDirection.FORWARD, TraversalKind.ITERATIVE, next);
            last = next;
        }
        n << 1;"#;
    let run = Sandbox::new().run(["-e", program, "--data", &fixture(), "--project=*/ember", "--max-depth=10"]);
    assert_eq!(run.succeeds().stdout, "n[] = 1\n");
}

#[test]
fn values_that_share_their_parts_escape_no_limit() {
    // Each level holds the one below twice, so the top one has 2^60 leaves.
    let tower = |name: &str, level: &str| {
        let level = |at: usize| format!("{name}{at} := {};", level.replace('_', &format!("{name}{}", at - 1)));
        format!("{name}0 := input.name; {}", (1..=60).map(level).collect::<String>())
    };
    let twins = |level: &str| tower("a", level) + &tower("b", level);
    let endless = [
        ("hash", tower("a", "{_, _}") + "m := {a60: 1};"),
        ("hash-maps", tower("a", "{1: _, 2: _}") + "m := {a60: 1};"),
        ("compare", twins("{_, _}") + "if (a60 == b60) n << 1;"),
        ("compare-maps", twins("{1: _, 2: _}") + "if (a60 == b60) n << 1;"),
        ("sort", r#"a := {""}; a = new(a, 1000, format("%100000d", 1)); n << len(sort(a));"#.to_owned()),
    ];
    let sandbox = Sandbox::new();
    for (name, text) in endless.iter().chain([&("static", tower("a", "{_, _}") + "static kept := a60;")]) {
        sandbox.write(&format!("{name}.boa"), format!("n: output sum of int; n << 1; {text}"));
    }
    let run = sandbox.run([".", "--data", &fixture(), "--out=out"].into_iter().chain(LIMITS)).fails(1, STEPS);
    endless.iter().fold(run, |run, (name, _)| run.says(&format!("`{name}` failed: {STEPS}")));
    assert_eq!(names(&sandbox.path("out")), ["static.txt"]);
}

#[test]
fn a_large_value_is_copied_once_for_all_its_variables() {
    let program = r#"
        n: output sum of int;
        x := parseexpression("x"); e := parseexpression("x + x");
        for (i := 0; i < 5; i++) e = assignlatestvalue(e, {x: e});"#;
    Sandbox::new().run(["-e", program, "--data", &fixture(), "--max-steps=1000000"]).fails(1, STEPS);
}

#[test]
fn the_files_that_a_shared_scan_visits_do_not_count_as_held_afterwards() {
    let program = "
        n: output sum of int;
        visit(input, visitor {
            before r: Revision -> {
                files := new(r.files, 20000, getsnapshot(current(CodeRepository))[0]);
                foreach (i: int; def(files[i])) visit(files[i]);
                stop;
            }
            before ChangedFile -> n << 1;
        });";
    Sandbox::new().run(["-e", program, "--data", &fixture(), "--max-program-memory=1MB"]).succeeds();
}

#[test]
fn a_project_leaves_nothing_on_the_next_ones_count_of_memory() {
    let sandbox = Sandbox::new();
    sandbox.write("nodes.boa", r#"table := {1}; e := parseexpression("a"); for (i := 0; i < 1500; i++) nnf(e);"#);
    sandbox.write("faults.boa", r#"assert(false, format("%200000d", 1));"#);
    let options = ["--max-program-memory=1MB", "--workers=1", "--skip-failed-projects"];
    let run = sandbox.run([".", "--data", &fixture()].into_iter().chain(options)).succeeds();
    assert!(!run.stderr.contains(MEMORY) && run.stderr.contains("assertion failed"), "{}", run.stderr);
}

#[test]
fn no_earlier_result_outlasts_a_failure_in_any_format() {
    let (sandbox, data) = (Sandbox::new(), fixture());
    let program = "a: output sum of int; b: output set of int; a << 1; for (i := 0; i < 1000; i++) b << i;";
    sandbox.write("broken/boa-fuse-dataset.json", "{");
    for format in ["text", "csv", "jsonl", "parquet"] {
        let run = |text: &str, options: &[&str]| {
            sandbox.write("p.boa", text).run([&["p.boa", "--out=out", "--format", format], options].concat())
        };
        for (text, options, message) in [
            (program, &["--data", &data, "--max-steps=10"][..], "more than 10 steps"),
            (&format!("{program} a << nothing;"), &["--data", &data], "`nothing`"),
            (&format!("{program} }}"), &["--data", &data], "error"),
            (program, &["--data=broken"], "damaged"),
            (program, &["--data=missing"], "missing"),
        ] {
            run(program, &["--data", &data]).succeeds();
            assert!(!names(&sandbox.path("out")).is_empty());
            run(text, options).fails(1, message);
            assert_eq!(names(&sandbox.path("out")), [""; 0], "{format}: {message}");
        }
    }
}

#[test]
fn no_earlier_result_outlasts_a_program_that_cannot_be_read() {
    let (sandbox, data) = (Sandbox::new(), fixture());
    sandbox.write("p.boa", CENSUS).run(["p.boa", "--data", &data, "--out=out"]).succeeds();
    sandbox.write("p.boa", b"# caf\xe9").run(["p.boa", "--data", &data, "--out=out"]).fails(1, "not UTF-8");
    assert!(!fs::exists(sandbox.path("out/p.txt")).unwrap());
}

#[test]
fn a_skipped_project_counts_in_no_output() {
    let program = |condition: &str, ending: &str| {
        format!(
            "total: output sum of int; middle: output median of int; names: output set of string;
             rows: output collection[string] of int; best: output top(3) of string weight int;
             if ({condition}) {{
                 visit(input, visitor {{ before m: Method -> {{
                     total << 1; middle << len(m.name); names << m.name; best << m.name weight 1;
                 }} }});
                 for (i := 0; i < 5000; i++) rows[input.name] << i;
             }}
             {ending}"
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("failing.boa", program("true", r#"while (match("^harbour/", input.name)) { }"#));
    sandbox.write("filtering.boa", program(r#"!match("^harbour/", input.name)"#, ""));
    let options = ["--out=out", "--skip-failed-projects", "--max-steps=100000", "--memory=100kB"];
    let run = sandbox.run([".", "--data", &fixture()].into_iter().chain(options)).succeeds();
    assert_eq!(run.stderr.matches("`failing` skipped a project").count(), 2);
    run.says("harbour/almanac").says("harbour/canal");
    assert!(sandbox.read("out/failing.txt").contains("meadow/beehive"));
    assert_eq!(sandbox.read("out/failing.txt"), sandbox.read("out/filtering.txt"));
}
