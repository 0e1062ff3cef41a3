//! A large project is cut into portions where that cannot show in the results.

use fastrand::Rng;

use crate::support::{Outcome, Sandbox, explain};

#[test]
fn a_project_is_divided_only_if_nothing_carries_over_between_revisions() {
    let set = |setup: &str, clauses: &str| {
        format!("o: output collection of int; n := 0; s: set of int; {setup} visit(input, visitor {{ {clauses} }});")
    };
    let walk = |clauses: &str| set("", clauses);
    let flow = |reset: &str| {
        let traverse = "traverse(getcfg(m), TraversalDirection.FORWARD, TraversalKind.DFS, t);";
        let traversal = "t := traversal(node: CFGNode): int { if (def(getvalue(node))) o << 1; return 1; };";
        set(traversal, &format!("before m: Method -> {{ {reset} {traverse} }}"))
    };
    let head = |clauses: &str| {
        let each = "files := getsnapshot(r); foreach (i: int; def(files[i])) visit(files[i]); stop;";
        walk(&format!("before r: CodeRepository -> {{ {each} }} {clauses}"))
    };
    let nested = |code: &str| {
        let start = "if (!haskey(m, n)) { fresh: set of int; m[n] = fresh; }";
        set("m: map[int] of set of int;", &format!("before Method -> {{ {start} {code} }}")) + "o << len(m);"
    };
    let scoped = |before: &str, after: &str| {
        let clauses = format!("before m: Method -> {{ {before} }} after m: Method -> {{ {after} }}");
        set("saved: stack of int; depth := 0;", &(clauses + "before Statement -> n++;"))
    };
    for (text, is_divisible) in [
        (scoped("push(saved, n); n = 0;", "o << n; n = pop(saved);"), true),
        (scoped("push(saved, n); n = 0;", "n = pop(saved); o << n;"), false),
        (scoped("push(saved, n); n = 0;", "o << peek(saved); n = pop(saved);"), false),
        (scoped("push(saved, n); n = 0;", "o << n; n = pop(saved);") + "o << n;", false),
        (scoped("push(saved, n);", "o << n; n = pop(saved);"), false),
        (scoped("n = 0;", "o << n;"), true),
        (scoped("if (len(m.name) > 1) n = 0;", "o << n;"), false),
        (scoped("depth++; push(saved, len(m.name));", "o << depth + peek(saved); depth--; pop(saved);"), true),
        (scoped("depth++; if (len(m.name) > 1) stop;", "o << depth; depth--;"), false),
        (scoped("depth += 2;", "o << depth; depth--;"), false),
        (scoped("push(saved, 1); other := saved; push(other, 2);", "o << len(saved); pop(saved);"), false),
        (head("before Method -> o << n;"), true),
        (head("before ChangedFile -> n = 0; before Method -> { n++; o << n; }"), true),
        (head("before Revision -> n = 0; before Method -> { n++; o << n; }"), false),
        (head("before Method -> n++; after Project -> o << n;"), false),
        (walk("before CodeRepository, Revision -> n++; before Method -> o << n;"), false),
        (walk("before Method -> o << n;"), true),
        (walk("before r: Revision -> n = len(r.log); before Method -> o << n;"), true),
        (
            walk(
                "before f: ChangedFile -> { if (!f.ast) stop; n = 0; } before Method -> n++; after ChangedFile -> o << n;",
            ),
            true,
        ),
        (walk("before Method -> { n++; o << n; }"), false),
        (walk("before r: Revision -> { o << n; n = len(r.log); }"), false),
        (walk("before r: Revision -> if (len(r.files) > 1) n = 1; before Method -> o << n;"), false),
        (walk("before ChangedFile -> n = 1; after Revision -> o << n;"), false),
        (
            walk(
                "before r: Revision -> visit(getast(r.files[0])); before ChangedFile -> n = 1; before Method -> o << n;",
            ),
            false,
        ),
        (walk("before p: Project -> n = len(p.name); before Method -> o << n;"), true),
        (walk("before m: Method -> { n = len(m.name); o << n; }"), true),
        (walk("before m: Method -> n = len(m.name); before Expression -> o << n;"), false),
        (set("add(s, n);", "before Method -> o << len(s);"), true),
        (set("", "before ChangedFile -> clear(s); before Method -> { add(s, len(s)); o << len(s); }"), true),
        (set("t := s;", "before Method -> { o << len(t); clear(s); add(s, 1); }"), false),
        (set("t: set of int;", "before Method -> { clear(s); clear(t); add(s, 1); o << len(t); t = s; }"), false),
        (set("f := function() { add(s, len(s)); o << len(s); };", "before Method -> { clear(s); f(); }"), true),
        (set("f := function() { add(s, len(s)); o << len(s); };", "before Method -> { f(); clear(s); }"), false),
        (
            set("f := function() { o << len(s); };", "before Method -> { clear(s); add(s, 1); } before Type -> f();"),
            false,
        ),
        (set("v := visitor { before Type -> n++; };", "before m: Method -> { n = 0; visit(m, v); o << n; }"), true),
        (set("v := visitor { before Type -> { n++; o << n; } };", "before m: Method -> visit(m, v);"), false),
        (flow("clear(t);"), true),
        (flow(""), false),
        (walk("before Project -> o << 1;"), false),
        (walk("before Person -> o << 1;"), false),
        (walk("before Method -> o << nrand(9);"), false),
        (walk("before Method -> o << 1;") + "o << 2;", true),
        (walk("before m: Method -> { n++; add(s, len(m.name)); }") + "o << n + len(s);", true),
        (set("m: map[int] of int;", "before Method -> m[n] = lookup(m, n, 0) + 1;") + "o << len(m);", true),
        (set("m: map[int] of int;", "before Method -> m[n] = lookup(m, n, 0) + len(m);") + "o << m[0];", false),
        (set("m: map[int] of int;", "before Method -> m[n] = 1;") + "o << m[0];", false),
        (nested("add(m[n], 1);"), true),
        (nested("own := m[n]; add(own, 1); add(own, 2);"), true),
        (nested("add(m[n], len(m));"), false),
        (nested("o << len(m[n]);"), false),
        (nested("own := m[n]; add(own, len(own));"), false),
        (nested("own := m[n]; other := own; clear(other);"), false),
        (nested("own := m[n]; f := function() { o << len(own); }; f();"), false),
        (nested("add(m[n], 1); add(m[1], 1);"), false),
        (set("n = 5;", "before Method -> n++;") + "o << n;", false),
        (set("k := 5;", "before Method -> k++;") + "o << k;", false),
        (set("t := s;", "before Method -> add(s, 1);") + "o << len(t);", false),
        (set("f := function(): int { n++; return 1; };", "before Method -> n = n + f();") + "o << n;", false),
        (walk("before Project -> n++; before Method -> n++;") + "o << n;", false),
        (walk("before ChangedFile -> n = 0; before Method -> n++;") + "o << n;", false),
        (set("f := function() { o << n; };", "before ChangedFile -> n = 1;") + "f();", false),
        (walk("before Method -> n++;") + "visit(input, visitor { before Method -> o << n; });", false),
        ("t: output sum of int; ".to_owned() + &walk("before Method -> n++;") + "t << n - 9;", true),
        ("t: output sum of int; ".to_owned() + &walk("before Method -> { n++; t << 1; }") + "t << -n;", true),
        (walk("before Method -> { add(s, len(s)); o << len(s); }"), false),
        ("t: output sum of int; ".to_owned() + &walk("before m: Method -> t << 1 - len(m.arguments);"), true),
    ] {
        assert_eq!(explain(&Sandbox::new(), &["-e", &text])["programs"][0]["divisible"], is_divisible, "{text}");
    }
}

/// A sandbox with `large.git`, whose files are changed one in each commit.
fn large_project(source: impl Fn(usize) -> String) -> Sandbox {
    let (sandbox, mut history) = (Sandbox::new(), String::new());
    for commit in 0..3000 {
        let source = source(commit);
        history += &format!("commit refs/heads/main\ncommitter A <a@example.org> {commit} +0000\ndata 0\n");
        history += &format!("M 644 inline C{}.java\ndata {}\n{source}\n", commit % 2000, source.len());
    }
    sandbox.write("history", history);
    let script = "git init -q --bare -b main large.git && git -C large.git fast-import --quiet < history";
    Outcome::of(std::process::Command::new("sh").args(["-c", script]).current_dir(sandbox.path(""))).succeeds();
    sandbox
}

#[test]
fn the_portions_of_a_project_add_up_to_the_whole() {
    let sandbox = large_project(|commit| format!("class C {{ {} }}", "void m() { f(); }".repeat(commit % 150)));
    let clause = "before s: Statement -> o[len(s.statements)] << current(ChangedFile).name;";
    let each = |visitor: &str| format!("foreach (i: int; def(files[i])) visit(files[i]{visitor});");
    for walk in [
        "visit(input, visitor { before Statement -> dates[current(ChangedFile).name] << current(Revision).commit_date; });"
            .to_owned(),
        format!("visit(input, visitor {{ {clause} }});"),
        format!(
            "visit(input, visitor {{ before r: Revision -> {{ files := r.files; {} stop; }} {clause} }});",
            each("")
        ),
        format!(
            "visit(input, visitor {{ before r: CodeRepository -> {{ files := getsnapshot(r); {} stop; }} {clause} }});",
            each("")
        ),
        "n := 0; counts: map[string] of int; sizes: set of int; nobody: string;
        visit(input, visitor { before s: Statement -> {
            name := current(ChangedFile).name; counts[name] = lookup(counts, name, 0) + 1;
            if (!haskey(counts, nobody)) counts[nobody] = 0; counts[nobody] += 2;
            n++; add(sizes, int(current(Revision).commit_date) / 1000000 * 7 % 997); o[0] << name;
        } });
        foreach (k: int; def(values(counts)[k])) o[0] << format(\"%s %d\", keys(counts)[k], values(counts)[k]);
        o[0] << format(\"%d %s\", n, sizes);"
            .to_owned(),
        "m: map[string] of map[int] of set of time; counts: map[int] of map[string] of int;
        visit(input, visitor { before f: ChangedFile -> {
            name := substring(f.name, 0, 2); size := len(f.name); date := current(Revision).commit_date;
            if (!haskey(m, name)) { sizes: map[int] of set of time; m[name] = sizes; }
            if (!haskey(m[name], size)) { times: set of time; m[name][size] = times; }
            add(m[name][size], date);
            if (!haskey(counts, size)) { fresh: map[string] of int; counts[size] = fresh; }
            own := counts[size]; own[name] = lookup(own, name, 0) + 1;
        } before Statement -> o[0] << current(ChangedFile).name; });
        o[1] << string(m) + string(counts);"
            .to_owned(),
        format!("files := getsnapshot(input.code_repositories[0]); v := visitor {{ {clause} }}; {}", each(", v")),
    ] {
        let program = format!("o: output collection[int] of string; dates: output collection[string] of time; {walk}");
        let arguments = ["-e", &program, "--data", "large.git", "--workers", "4"];
        assert!(explain(&sandbox, &arguments)["plan"]["jobs"][0]["maps"].as_array().unwrap().len() > 1, "{walk}");
        let whole = sandbox.run([&arguments[..], &["--no-rule=split-projects"]].concat()).succeeds().stdout;
        let cut = sandbox.run([&arguments[..], &["--report=r.html"]].concat()).succeeds().stdout;
        assert!(cut == whole && whole.lines().count() > 9000, "{walk}");
    }
    assert!(sandbox.read("r.html").contains("Projects</dt><dd>1<"));

    // As in Boa, a sum without indices has no line for a project that adds zero, though each portion adds something.
    let program = "none: output sum of int; some: output sum of int;
        visit(input, visitor { before r: Revision -> { n := 2 * int(r.commit_date) / 1000000 - 2999; none << n; some << n + 1; }
            before Statement -> some << 0; });";
    let arguments = ["-e", program, "--data", "large.git", "--workers", "4"];
    assert!(explain(&sandbox, &arguments)["plan"]["jobs"][0]["maps"].as_array().unwrap().len() > 1);
    assert_eq!(sandbox.run(arguments).succeeds().stdout, "some[] = 3000\n");

    // The tail would fail too, but a portion's fault comes first.
    let program = "n := 0; visit(input, visitor { before m: Method -> { n++; if (len(m.name) == 1) k := 1 / 0; } });
        assert(n < 0);";
    sandbox.run(["-e", program, "--data", "large.git", "--workers", "4"]).fails(1, "division by zero");
}

/// Idioms of scoped variables with a few random slips, so that some can be cut and some must not be.
fn scoped_program(rng: &mut Rng) -> String {
    const SLIPS: [&str; 10] = [
        "o[n % 7] << 1;",
        "o[depth % 7] << 2;",
        "o[len(saved) % 7] << 3;",
        "if (len(saved) > 0) o[peek(saved) % 7] << 4;",
        "n = 1;",
        "n += depth;",
        "depth++;",
        "push(saved, depth);",
        "if (n > 3) n--;",
        "if (len(node.modifiers) > 0) stop;",
    ];
    let mut clauses = [vec!["push(saved, n);", "n = 0;", "depth++;"], vec!["o[n % 7] << depth;", "depth--;"]];
    clauses[1].push("n = pop(saved);");
    for _ in 0..rng.usize(..3) {
        let phase = rng.usize(..2);
        let (position, slip) = (rng.usize(..clauses[phase].len()), SLIPS[rng.usize(..SLIPS.len() - phase)]);
        match rng.u8(..4) {
            0 if phase == 1 => drop(clauses[phase].remove(position)),
            1 => clauses[phase].swap(0, position),
            _ => clauses[phase].insert(position, slip),
        }
    }
    let [before, after] = clauses.map(|clause| clause.concat());
    let guards = ["true", "node.kind == TypeKind.CLASS", "node.kind != TypeKind.ANONYMOUS"];
    let [opens, closes] = rng.choice([[0, 0], [1, 1], [2, 2], [2, 1]]).unwrap().map(|guard| guards[guard]);
    let guarded = |guard: &str, code: &str| {
        if guard == "true" { format!("{{ {code} }}") } else { format!("if ({guard}) {{ {code} }}") }
    };
    format!(
        "o: output sum[int] of int; n := 0; depth := 0; saved: stack of int;
        visit(input, visitor {{ before node: Declaration -> {} after node: Declaration -> {} before Method -> n++; }});",
        guarded(opens, &before),
        guarded(closes, &after)
    )
}

#[test]
fn scoped_variables_give_the_same_in_portions() {
    let sandbox = large_project(|commit| {
        let inner = "static class D { void a() { new E() { void b() {} }; } } void c() {}".repeat(commit % 5);
        format!("interface I {{ void i(); }} class C {{ {inner} }}")
    });
    let mut rng = Rng::with_seed(5);
    (0..60).for_each(|number| _ = sandbox.write(&format!("programs/{number}.boa"), scoped_program(&mut rng)));
    let arguments = ["programs", "--data", "large.git", "--workers", "4"];
    let explained = explain(&sandbox, &arguments);
    let divisible = explained["programs"].as_array().unwrap().iter().filter(|it| it["divisible"] == true).count();
    assert!((15..45).contains(&divisible), "{divisible}");
    assert!(explained["plan"]["jobs"][0]["maps"].as_array().unwrap().len() > 8);
    let whole = sandbox.run([&arguments[..], &["--no-rule=split-projects"]].concat()).succeeds().stdout;
    assert_eq!(sandbox.run(arguments).succeeds().stdout, whole);
}
