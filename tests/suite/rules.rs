//! Each rule applies where its condition holds, and nowhere else, and leaves the results as they were.

use crate::support::{Sandbox, checkout, explain};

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
fn what_is_only_counted_is_not_built() {
    let cases = [
        ("len(union(a, b))", true, "4"),
        ("len(intersect(a, b))", true, "1"),
        ("len(difference(a, b))", true, "2"),
        ("len(values(b))", true, "2"),
        ("len(keys(m)) + len(values(m))", true, "4"),
        ("len(symdiff(a, b))", false, "3"),
        ("len(keys(m)[0])", false, "5"),
    ];
    let program = |count| {
        format!(
            r#"a: set of int = {{1, 2, 3}}; b: set of int = {{3, 4}}; m := {{"first": 1, "second": 1}}; o << string({count});"#
        )
    };
    check_rule("count-sets", &cases.map(|(count, applies, answer)| (program(count), applies, answer)));
}

#[test]
fn an_array_is_searched_only_if_the_items_passed_over_cannot_show() {
    let cases = [
        ("foreach (i: int; texts[i] == lowercase(\"B\")) o << string(i);", true, "1 4"),
        ("exists (i: int; \"c\" == texts[i]) o << string(i);", true, "3"),
        ("foreach (i: int; texts[i] == m[9]) o << string(i);", true, "2"),
        ("foreach (i: int; ints[i] == 7 && next() > 0) o << string(n);", true, "1 2"),
        ("foreach (i: int; ints[i] == n) { o << string(i); n = 7; }", true, "1 2"),
        ("foreach (i: int; ints[i] == 7) { o << string(i); i += 9; }", true, "0"),
        ("ifall (i: int; ints[i] != 3) o << \"none\";", true, "none"),
        ("ifall (i: int; ints[i] != 1 || n > 0) o << \"none\";", true, ""),
        ("ifall (i: int; ints[i] == 7) o << \"all\";", false, ""),
        ("foreach (i: int; ints[i] == 1 || i == 0) o << string(i);", false, "0 3"),
        ("foreach (i: int; ints[i] == next() - 2) o << string(n);", false, "2"),
        ("foreach (i: int; ints[i] == i - 2) o << string(i);", false, "3"),
        ("foreach (i: int; texts[i] == \"b\" && ints[i] >= 0) o << string(i);", false, "1"),
    ];
    let program = |statement| {
        format!(
            r#"m: map[int] of string; texts := {{"a", "b", m[9], "c", "b"}}; ints := {{7, 0, 7, 1}};
            n := 0; next := function(): int {{ n++; return n; }}; {statement}"#
        )
    };
    check_rule("search-arrays", &cases.map(|(statement, applies, answer)| (program(statement), applies, answer)));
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

/// Each program emits its answer to `o`. They are left in the folder `programs`.
fn check_answers(cases: &[(String, &str)]) -> Sandbox {
    let (sandbox, data) = (Sandbox::new(), checkout("examples/data").display().to_string());
    for (case, (program, _)) in cases.iter().enumerate() {
        sandbox.write(&format!("programs/{case}.boa"), format!("o: output collection of string; {program}"));
    }
    sandbox.run(["programs", "--data", &data, "--out=out", "--max-program-memory=1MB"]).succeeds();
    for (case, (program, answer)) in cases.iter().enumerate() {
        let items = sandbox.read(&format!("out/{case}.txt")).replace("o[] = ", "").replace('\n', " ");
        assert_eq!(items.trim_end(), *answer, "{program}");
    }
    sandbox
}

/// Each program gives its answer, and the rule applies to it or not.
fn check_rule(rule: &str, cases: &[(String, bool, &str)]) {
    let answers: Vec<_> = cases.iter().map(|(program, _, answer)| (program.clone(), *answer)).collect();
    let explanation = explain(&check_answers(&answers), &["programs"]);
    for (case, (program, applies, _)) in cases.iter().enumerate() {
        let facts = explanation["programs"].as_array().unwrap().iter().find(|it| it["name"] == *case.to_string());
        assert_eq!(facts.unwrap().to_string().contains(rule), *applies, "{program}");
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

#[test]
fn a_field_is_looked_up_once_only_if_the_loop_cannot_change_its_owner() {
    let cases = [
        ("fixed", "", true, "a b"),
        ("fixed", "swap(); if (i > 0) o << fixed.methods[i - 1].name;", true, "a b a"),
        ("fixed", "exists (j: int; fixed.methods[j].name != fixed.methods[i].name) o << string(j);", true, "a 1 b 0"),
        ("types[0]", "", true, "a b"),
        ("fixed", "i++;", false, "a"),
        ("own", "own = types[1];", false, "a y z"),
        ("own", "swap();", false, "a y z"),
        ("types[0]", "types[0] = types[1];", false, "a y z"),
        ("types[0]", "swap();", false, "a y z"),
    ];
    let program = |owner, statement| {
        format!(
            r#"types := parse("class A {{ void a() {{}} void b() {{}} }} class B {{ void x() {{}} void y() {{}} void z() {{}} }}")
                .namespaces[0].declarations;
            fixed := types[0]; own := types[0]; swap := function() {{ own = types[1]; types[0] = own; }};
            foreach (i: int; def({owner}.methods[i])) {{ o << {owner}.methods[i].name; {statement} }}"#
        )
    };
    check_rule("hoist-ranges", &cases.map(|(owner, body, applies, answer)| (program(owner, body), applies, answer)));
}

#[test]
fn a_change_to_a_snapshot_shows_in_no_other() {
    let cases = [
        ("", "true true"),
        ("files[0] = files[1];", "false true"),
        ("held := {files}; held[0][1] = files[0];", "false true"),
        // These are more selections than are kept.
        (r#"foreach (i: int; def(kinds[i])) n := len(getsnapshot(r, kinds[i], "OTHER"));"#, "true true"),
    ];
    let program = |statement| {
        format!(
            r#"r := input.code_repositories[0]; kinds := splitall("A,B,J,T,X,SOURCE_,SOURCE_JA,SOURCE_P,SOURCE_JS,SOURCE_K", ",");
            files := getsnapshot(r); {statement} again := getsnapshot(r, "");
            o << string(files[0] != files[1]); o << string(again[0] != again[1] && len(getsnapshot(r, "BIN")) == 0);"#
        )
    };
    check_answers(&cases.map(|(statement, answer)| (program(statement), answer)));
}
