//! Programs as large as real ones, and as deep as is allowed, build and give their answers.

use boa_fuse::syntax::MAX_NESTING;

use crate::support::{Sandbox, fixture};

/// Copying takes steps, and a copy in each pass of a long loop would take billions.
const FEW_STEPS: &str = "--max-steps=10000000";

/// What a program that emits to `n` sums up on one project.
#[track_caller]
fn sum(body: &str) -> usize {
    sum_with(body, &[])
}

#[track_caller]
fn sum_with(body: &str, options: &[&str]) -> usize {
    let sandbox = Sandbox::new();
    sandbox.write("p.boa", format!("n: output sum of int;\n{body}"));
    let run = sandbox.run([&["p.boa", "--data", &fixture(), "--project=*/ember"], options].concat()).succeeds();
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
fn strings_arrays_and_sets_grow_in_linear_time_wherever_they_are_kept() {
    let program = r#"
        type Pair = {text: string, numbers: array of int};
        piece := function(): string { return "0123456789"; };
        append := function(items: array of int, item: int): array of int { return items + {item}; };
        helped := {0}; text := ""; numbers := {0}; rows := {""}; pair: Pair = {"", {0}};
        texts: map[int] of string; lists := {0: {0}}; seen: set of int; sets := {0: clone(seen)};
        locals := function(line: string, items: array of int): int {
            for (i := 0; i < 50000; i++) { line = line + piece() + string(len(line) % 2); items += {len(items)}; }
            return len(line) + len(items);
        };
        for (j := 0; j < 50000; j++) {
            text = text + piece(); numbers = {j} + numbers + {j}; rows[0] += piece();
            pair.text = pair.text + piece(); pair.numbers += {j};
            texts[0] = lookup(texts, 0, "") + piece(); lists[0] = lists[0] + {j} + {j};
            helped = append(helped, j); one: set of int = {j}; seen = union(seen, one); sets[0] = union(sets[0], one);
        }
        n << len(helped) + len(text) + len(rows[0]) + len(pair.text) + len(texts[0]);
        n << len(numbers) + len(pair.numbers) + len(lists[0]) + locals("", {0}) + len(seen) + len(sets[0]);
    "#;
    assert_eq!(sum_with(program, &[FEW_STEPS]), 50_000 * (4 * 10 + 5 + 11 + 1 + 3) + 5);
}

#[test]
fn an_item_of_keys_or_values_is_read_without_listing_the_others() {
    let program = "
        squares: map[int] of int; work: set of int;
        for (i := 0; i < 50000; i++) { squares[i] = i * i; add(work, i); }
        for (j := 0; j < len(squares); j++) if (values(squares)[j] == keys(squares)[j] * j) n << 1;
        remove(work, 2); n << values(work)[2];
        for (last := -1; len(work) > 0; remove(work, last)) if (values(work)[0] > last) { last = values(work)[0]; n << 1; }
    ";
    assert_eq!(sum_with(program, &[FEW_STEPS]), 50_000 + 3 + 49_999);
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
