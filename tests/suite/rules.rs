//! Each rule applies where its condition holds, and nowhere else, and leaves the results as they were.

use crate::support::{Outcome, Sandbox, checkout, explain};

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
    for (text, is_divisible) in [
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
        ("t: output sum of int; ".to_owned() + &walk("before Method -> { n++; t << 1; }") + "t << -n;", false),
        (walk("before Method -> { add(s, len(s)); o << len(s); }"), false),
        ("t: output sum of int; ".to_owned() + &walk("before m: Method -> t << 1 - len(m.arguments);"), false),
    ] {
        assert_eq!(explain(&Sandbox::new(), &["-e", &text])["programs"][0]["divisible"], is_divisible, "{text}");
    }
}

#[test]
fn the_portions_of_a_project_add_up_to_the_whole() {
    let (sandbox, mut history) = (Sandbox::new(), String::new());
    for commit in 0..3000 {
        let source = format!("class C {{ {} }}", "void m() { f(); }".repeat(commit % 150));
        history += &format!("commit refs/heads/main\ncommitter A <a@example.org> {commit} +0000\ndata 0\n");
        history += &format!("M 644 inline C{}.java\ndata {}\n{source}\n", commit % 2000, source.len());
    }
    sandbox.write("history", history);
    let script = "git init -q --bare -b main large.git && git -C large.git fast-import --quiet < history";
    Outcome::of(std::process::Command::new("sh").args(["-c", script]).current_dir(sandbox.path(""))).succeeds();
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

    // The tail would fail too, but a portion's fault comes first.
    let program = "n := 0; visit(input, visitor { before m: Method -> { n++; if (len(m.name) == 1) k := 1 / 0; } });
        assert(n < 0);";
    sandbox.run(["-e", program, "--data", "large.git", "--workers", "4"]).fails(1, "division by zero");
}

#[test]
fn a_call_is_remembered_only_if_that_cannot_show() {
    let cases = [
        (r#"o << split(lowercase(text), ",")[1];"#, true, "b d b"),
        (r#"o << string(len(strreplace(text, "B", "xx", true)));"#, true, "4 3 4"),
        (r#"o << format("%03d", i % 2);"#, true, "000 001 000"),
        (r#"parts := split(text, ","); o << parts[0]; parts[0] = "z";"#, false, "A C A"),
        (r#"o << strreplace(text, ",", string(i), true);"#, false, "A0B C1D A2B"),
        (r#"o << format("%d", m[i]);"#, false, "null 7 null"),
        (r#"o << lowercase(text);"#, false, "a,b c,d a,b"),
        // Each text takes a hundredth of the limit.
        (r#"for (j := 0; j < 150; j++) n := format("%10000d", j); o << text;"#, true, "A,B C,D A,B"),
    ];
    let program = |statement| {
        format!(
            r#"m := {{1: 7}}; texts := {{"A,B", "C,D", "A,B"}}; foreach (i: int; def(texts[i])) {{ text := texts[i]; {statement} }}"#
        )
    };
    check_rule("remember-calls", &cases.map(|(statement, applies, answer)| (program(statement), applies, answer)));
}

#[test]
fn a_count_is_added_in_place_only_if_that_cannot_show() {
    let cases = [
        ("m[k] = lookup(m, k, 0) + i;", true, "{a=2, b=1}"),
        ("m[k + k] = lookup(m, k + k, 0) + len(m);", true, "{aa=2, bb=1}"),
        ("if (haskey(m, k)) m[k]++; else m[k] = 1;", true, "{a=2, b=1}"),
        ("if (!haskey(m, k)) { m[k] = i; } else { m[k] = m[k] + i; }", true, "{a=2, b=1}"),
        ("if (!haskey(m, k)) m[k] = 0; m[k] += 3;", true, "{a=6, b=3}"),
        ("if (!haskey(m, k)) m[k] = 0; m[k] += len(m);", false, "{a=3, b=2}"),
        ("if (!haskey(m, k)) m[k] = 5; m[k]++;", false, "{a=7, b=6}"),
        ("if (haskey(m, k)) m[k]++; else m[k] = 0;", false, "{a=1, b=0}"),
        ("if (haskey(m, \"a\")) m[\"a\"]++; else m[k] = 1;", false, "{a=3}"),
        ("m[k] = lookup(m, k, 7) + 1;", false, "{a=9, b=8}"),
        ("m[k] = lookup(m, \"a\", 0) + 1;", false, "{a=2, b=2}"),
        ("m[k] = lookup(m, k, 0) + wipe();", false, "{a=1}"),
    ];
    let program = |statement| {
        format!(
            r#"m: map[string] of int; wipe := function(): int {{ clear(m); return 1; }}; texts := {{"a", "b", "a"}};
            foreach (i: int; def(texts[i])) {{ k := texts[i]; {statement} }} o << string(m);"#
        )
    };
    check_rule("add-in-place", &cases.map(|(statement, applies, answer)| (program(statement), applies, answer)));
}

#[test]
fn an_entry_is_opened_only_if_that_cannot_show() {
    let cases = [
        ("k", "m[k] = fresh;", "add(m[k], i);", true, "{a=[0, 2], b=[1]}"),
        ("k", "m[k] = fresh;", "own := m[k]; add(own, len(m));", true, "{a=[1, 2], b=[2]}"),
        ("k", "m[k] = fresh;", "if (len(m[k]) > 0) break;", true, "{a=[], b=[]}"),
        ("k", "m[k] = fresh;", "n := len(m) + len(m[k]); add(m[k], n);", false, "{a=[1, 3], b=[2]}"),
        ("k", "m[k] = fresh;", "m[k] = {i};", false, "{a=[2], b=[1]}"),
        ("k", "m[k] = fresh;", "add(m[\"a\"], i);", false, "{a=[0, 1, 2], b=[]}"),
        ("k", "m[k] = fresh; add(fresh, 7);", "add(m[k], i);", false, "{a=[7, 0, 2], b=[7, 1]}"),
        ("k", "m[k] = shared;", "add(m[k], i);", false, "{a=[0, 1, 2], b=[0, 1, 2]}"),
        ("string(len(m))", "m[string(len(m))] = fresh;", "own := m[string(len(m))];", false, "{0=[], 1=[], 2=[]}"),
    ];
    let program = |key, start, statement| {
        format!(
            r#"m: map[string] of set of int; shared: set of int; texts := {{"a", "b", "a"}};
            foreach (i: int; def(texts[i])) {{
                k := texts[i]; if (!haskey(m, {key})) {{ fresh: set of int; {start} }} {statement}
            }}
            o << string(m);"#
        )
    };
    let cases = cases.map(|(key, start, statement, applies, answer)| (program(key, start, statement), applies, answer));
    check_rule("open-entries", &cases);
}

#[test]
fn a_cursor_is_kept_only_for_a_local_that_stays_the_same() {
    let cases = [
        ("text := lowercase(\"Aé😀bc\");", "", true, "aé é? 😀 ?b bc"),
        ("text := \"abc\";", "", true, "ab bc"),
        ("text := \"abc\";", "text = \"éxyz\";", false, "ab xy yz"),
        ("text := \"abc\";", "f := function() { n := len(text); };", false, "ab bc"),
    ];
    let program = |declaration, statement| {
        format!(
            "g := function() {{
                {declaration} for (i := 0; i + 2 <= len(text); i++) {{ o << substring(text, i, i + 2); {statement} }}
            }};
            g();"
        )
    };
    check_rule("keep-cursors", &cases.map(|(text, body, applies, answer)| (program(text, body), applies, answer)));
}

#[test]
fn characters_are_compared_only_if_each_side_is_plainly_one() {
    let cases = [
        ("substring(text, i, i + 1) == \"é\"", true, "1"),
        ("\"?\" == substring(text, i - 1, i)", true, "3 4"),
        ("substring(text, i, i + 1) == \"😀\"", true, ""),
        ("substring(text, i - 1, i) != substring(text, i, 1 + i)", false, "1 2 4"),
        ("substring(text, i - 1, i) != substring(text, i + 1, i + 2)", true, "1 2 3 4 5"),
        ("substring(text, 0, 1) == substring(text, i, i + 1)", true, "4 5"),
        ("substring(text, i, i + 2) == \"a\"", false, ""),
        ("substring(text, i, i + 1) == \"aa\"", false, ""),
        ("substring(text, next(), next() + 1) == \"a\"", false, ""),
    ];
    let program = |test| {
        format!(
            r#"text := "aé😀aaz"; n := 0; next := function(): int {{ n = 1 - n; return 1 - n; }};
            for (i := 1; i < 6; i++) if ({test}) o << string(i);"#
        )
    };
    check_rule("compare-characters", &cases.map(|(test, applies, answer)| (program(test), applies, answer)));
}

#[test]
fn a_table_leaves_the_texts_that_it_cannot_judge_to_the_host() {
    let cases = [
        ("match(`^[a-z]+$`, texts[i])", true, "true false true false false true"),
        ("match(`^$|é`, trim(texts[i]))", true, "false false false true true false"),
        ("match(`(.)\\1`, texts[i])", true, "false false false false false true"),
        ("match(texts[0], texts[i])", false, "true true true false false false"),
    ];
    let program = |call| {
        format!(
            r#"texts := {{"ab", "ab1", "ab\n", "", "é", "aaaaaaaaaaaaaaaaaaaa"}};
            foreach (i: int; def(texts[i])) o << string({call});"#
        )
    };
    check_rule("tabulate-patterns", &cases.map(|(call, applies, answer)| (program(call), applies, answer)));
}

/// Each program emits its answer to `o`, and the rule applies to it or not.
fn check_rule(rule: &str, cases: &[(String, bool, &str)]) {
    let (sandbox, data) = (Sandbox::new(), checkout("examples/data").display().to_string());
    for (case, (program, ..)) in cases.iter().enumerate() {
        sandbox.write(&format!("programs/{case}.boa"), format!("o: output collection of string; {program}"));
    }
    sandbox.run(["programs", "--data", &data, "--out=out", "--max-program-memory=1MB"]).succeeds();
    let explanation = explain(&sandbox, &["programs"]);
    for (case, (program, applies, answer)) in cases.iter().enumerate() {
        let facts = explanation["programs"].as_array().unwrap().iter().find(|it| it["name"] == *case.to_string());
        assert_eq!(facts.unwrap().to_string().contains(rule), *applies, "{program}");
        let items = sandbox.read(&format!("out/{case}.txt")).replace("o[] = ", "").replace('\n', " ");
        assert_eq!(items.trim_end(), *answer, "{program}");
    }
}

#[test]
fn a_range_is_worked_out_once_only_if_the_loop_cannot_change_it() {
    let cases = [
        ("keys(m)", "", true, "a b"),
        ("keys(m)", "add(other, i);", true, "a b"),
        ("split(fixed, \",\")", "grow();", true, "a b"),
        ("keys(m)", "m[\"c\"] = 3;", false, "a b c"),
        ("keys(m)", "remove(alias, \"b\");", false, "a"),
        ("keys(m)", "grow();", false, "a b c"),
        ("split(text, \",\")", "text = \"x,y,z\";", false, "a y z"),
        ("split(text, \",\")", "grow();", false, "a y z"),
        ("keys(m)", "keys(m)[1] = \"z\";", false, "a b"),
    ];
    let program = |range, statement| {
        format!(
            r#"m := {{"a": 1, "b": 2}}; alias := m; other: set of int;
            fixed := "a,b"; text := "a,b"; grow := function() {{ m["c"] = 3; text = "x,y,z"; }};
            foreach (i: int; def({range}[i])) {{ o << {range}[i]; {statement} }}"#
        )
    };
    check_rule("hoist-ranges", &cases.map(|(range, body, applies, answer)| (program(range, body), applies, answer)));
}
