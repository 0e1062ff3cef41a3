use boa_fuse_job::builtins::normal::arithmetic::{normalize, reduce};
use boa_fuse_job::builtins::normal::logic::{cnf, dnf, nnf, simplify};
use boa_fuse_job::builtins::normal::substitute::{assignlatestvalue, converttosymbolicname, getnoargsvariables};
use boa_fuse_job::builtins::pretty::prettyprint;
use boa_fuse_job::schema::Expression;
use boa_fuse_job::schema::ExpressionKind::*;
use boa_fuse_job::{List, Map, Node, Program, Result, hash};

use crate::{expression, failure, run};

type Form = fn(&Program, Node) -> Result<Node>;

fn check(program: &Program, form: Form, cases: &[(&str, &str)]) -> Result<()> {
    for (source, expected) in cases {
        let (found, expected) = (form(program, expression(program, source))?, expression(program, expected));
        assert!(found == expected, "{source} gave {:?}", prettyprint(found));
    }
    Ok(())
}

#[test]
fn arithmetic_is_reduced() {
    run(|program| {
        check(
            program,
            reduce,
            &[
                ("0x10 + 010 + 1_000L + '\\u0041'", "1089"),
                ("q - 7 + p * 2 - r + q", "-7 + 2 * p + 2 * q - r"),
                ("(n + 2) * (n - 2)", "-4 + n * n"),
                ("w * (u + v) / (v + u) / 4", "w / 4"),
                ("k / (k * j + 3 * k)", "1 / (3 + j)"),
                ("7 / 2 + n / 0", "7 / 2 + n / 0"),
                ("f(n + n)[2 * (i + 1) % 3]", "f(2 * n)[(2 + 2 * i) % 3]"),
                ("z + \"-\" + (1 + 1)", "z + \"-\" + 2"),
                ("\"=\" + (q + p) + (-p)", "\"=\" + (p + q) + -p"),
            ],
        )
    });
}

#[test]
fn comparisons_are_normalized() {
    run(|program| {
        check(
            program,
            normalize,
            &[
                ("size - 1 >= index", "index - size <= -1"),
                ("6 < -4 * n", "n < -6 / 4"),
                ("n < -6 / 4", "n < -6 / 4"),
                ("null != p", "p != null"),
                ("\"s\" == p", "p == \"s\""),
                ("n + 1 > n", "0 > -1"),
                ("(n & 1) == 0", "(n & 1) == 0"),
                ("2 + q + p", "p + q + 2"),
            ],
        )
    });
}

#[test]
fn conditions_take_their_forms() {
    run(|program| {
        check(program, simplify, &[("q && !!p && true && q", "p && q"), ("p && q || !p && q || r && q", "q")])?;
        check(program, nnf, &[("!(i < n || p && !q)", "(!p || q) && i >= n")])?;
        check(program, cnf, &[("p && q || r", "(p || r) && (q || r)")])?;
        check(program, dnf, &[("(p || q) && (!p || r)", "!p && q || p && r || q && r")])
    });
}

/// A seeded expression over `a`, `b` and `c`.
fn random(seed: u64, depth: u32, operators: &[&str], leaves: &[&str]) -> String {
    let pick = |salt, items: &[&str]| items[hash::mix(seed, salt) as usize % items.len()].to_owned();
    let side = |salt| random(hash::mix(seed, salt), depth - 1, operators, leaves);
    match pick(0, operators).as_str() {
        _ if depth == 0 => pick(1, leaves),
        sign @ ("!" | "- ") => format!("{sign}({})", side(2)),
        operator => format!("({}) {operator} ({})", side(2), side(3)),
    }
}

fn evaluate(node: Node, variables: [f64; 3]) -> f64 {
    let operands: Vec<_> = node.nodes(Expression::expressions).map(|it| evaluate(it, variables)).collect();
    let fold = |operator: fn(f64, f64) -> f64| operands.iter().copied().reduce(operator).unwrap();
    match node.kind() {
        VARACCESS => variables[usize::from(node.text(Expression::variable).as_bytes()[0] - b'a')],
        LITERAL => node.text(Expression::literal).replace("true", "1").replace("false", "0").parse().unwrap(),
        LOGICAL_NOT => 1.0 - operands[0],
        LOGICAL_AND => fold(f64::min),
        LOGICAL_OR => fold(f64::max),
        OP_SUB if operands.len() == 1 => -operands[0],
        OP_SUB => fold(|left, right| left - right),
        OP_MULT => fold(|left, right| left * right),
        OP_DIV => fold(|left, right| if right.abs() < 1e-9 { f64::NAN } else { left / right }),
        _ => fold(|left, right| left + right),
    }
}

#[test]
fn the_printed_forms_keep_the_meaning() {
    run(|program| {
        let printed = |form: Form, node| Ok(expression(program, &prettyprint(form(program, node)?)));
        for seed in 0..200 {
            let source = random(seed, 4, &["&&", "||", "&&", "||", "!"], &["a", "b", "c", "!a", "!b", "!c", "true"]);
            let condition = expression(program, &source);
            for form in [simplify, nnf, cnf, dnf] {
                let result = printed(form, condition)?;
                for variables in (0..8).map(|bits| [1, 2, 4].map(|bit| f64::from(bits & bit != 0))) {
                    assert_eq!(evaluate(result, variables), evaluate(condition, variables), "{source}");
                }
            }
            let source = random(seed, 3, &["+", "-", "*", "/", "- "], &["a", "b", "c", "1", "2", "6", "0.5"]);
            let (number, variables) = (expression(program, &source), [1.37, -2.91, 7.13]);
            for form in [reduce, normalize] {
                let (before, after) = (evaluate(number, variables), evaluate(printed(form, number)?, variables));
                assert!(before.is_nan() || (before - after).abs() < 1e-6, "{source}");
            }
        }
        Ok(())
    });
}

#[test]
fn exponential_forms_are_refused() {
    fn pairs(program: &Program, inner: &str, outer: &str) -> Node {
        expression(program, &(0..80).map(|n| format!("(p{n} {inner} q{n})")).collect::<Vec<_>>().join(outer))
    }
    assert!(failure(|program| dnf(program, pairs(program, "||", "&&")).map(drop)).unwrap().contains("--max-steps"));
    assert!(failure(|program| reduce(program, pairs(program, "+", "*")).map(drop)).unwrap().contains("--max-steps"));
}

#[test]
fn variables_are_replaced() {
    run(|program| {
        let parse = |source| expression(program, source);
        let texts =
            |list: List| list.items().iter().map(|it| prettyprint(it.node().unwrap()).to_string()).collect::<Vec<_>>();
        let arguments = ["n", "list.size()"].into_iter().map(parse).collect();
        let found = converttosymbolicname(program, parse("f(n.x) < list.size()"), &parse("list").into(), &arguments)?;
        assert_eq!(texts(found), ["f($ARG$0.x) < $ARG$1", "f($ARG$0.x) < $RECEIVER$.size()"]);
        assert_eq!(texts(getnoargsvariables(parse("p + $ARG$0 * q > $RECEIVER$"))), ["p", "q"]);
        let values = Map::default();
        values.insert(boa_fuse_job::Value::from(parse("n")).key(), parse("p - q").into());
        assert_eq!(
            &*prettyprint(assignlatestvalue(program, parse("n - n * n"), &values)?),
            "p - q - (p - q) * (p - q)"
        );
        Ok(())
    });
}
