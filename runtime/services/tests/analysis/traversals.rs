use std::rc::Rc;

use boa_fuse_job::builtins::graph::flow::getcfg;
use boa_fuse_job::builtins::graph::traverse::{clear, getvalue, traverse, traverse_to_fixed_point};
use boa_fuse_job::builtins::graph::{fields, traversal, variables};
use boa_fuse_job::schema::TraversalDirection::{BACKWARD, FORWARD};
use boa_fuse_job::schema::TraversalKind::*;
use boa_fuse_job::value::{Captures, Join, Slot};
use boa_fuse_job::{Function, Program, Result, Set, Str, Value};

use crate::{failure, method, run};

#[test]
fn each_kind_has_its_order() {
    run(|program| {
        let graph = getcfg(program, method(program, "if (a > b) a++; else b++; return a;"))?;
        for (direction, kind, expected) in [
            (FORWARD, DFS, "013452"),
            (BACKWARD, DFS, "543102"),
            (FORWARD, POSTORDER, "542310"),
            (FORWARD, REVERSEPOSTORDER, "012345"),
            (BACKWARD, ITERATIVE, "543210"),
            (BACKWARD, HYBRID, "012345"),
        ] {
            let trail = Rc::new(Slot::default());
            trail.set(Str::borrowed("").into());
            let record = |_: &Program, trail: &Captures, arguments: &mut [Value]| {
                let id = fields::id(&arguments[0])?.to_string();
                trail[0].join(Join::Texts(trail[0].str(), &[&id])).map(|()| Value::Undefined)
            };
            traverse(
                program,
                &graph,
                direction,
                kind,
                &traversal(Function::new(record, std::slice::from_ref(&trail))),
            )?;
            assert_eq!(&*trail.str(), expected);
        }
        Ok(())
    });
}

/// The variables that may have been assigned. It changes the node's kept value in place, as many programs do.
fn assigned(program: &Program, _: &Captures, arguments: &mut [Value]) -> Result<Value> {
    let [node, itself] = arguments else { panic!() };
    let names = getvalue(program, node, itself)?.set().cloned().unwrap_or(variables::get_variable_def(node)?);
    for predecessor in fields::predecessors(node)?.items().iter() {
        let incoming = getvalue(program, predecessor, itself)?.set().cloned().unwrap_or_default();
        incoming.0.keys().items().iter().for_each(|name| names.insert(name.key()));
    }
    Ok(names.into())
}

fn equal() -> Function {
    Function::new(|_, _, values| Ok((values[0] == values[1]).into()), &[])
}

#[test]
fn every_kind_reaches_the_same_fixed_point() {
    run(|program| {
        let graph = getcfg(program, method(program, "while (p) { a = 1; while (q) { b = 2; while (r) c = 3; } }"))?;
        let (nodes, analysis) = (fields::nodes(&graph)?.0.keys(), traversal(Function::new(assigned, &[])));
        let all: Set = ["a", "b", "c"].into_iter().map(Str::borrowed).collect();
        for kind in DFS..=HYBRID {
            traverse_to_fixed_point(program, &graph, FORWARD, kind, &analysis, &equal())?;
            for node in nodes.items().iter().skip(1) {
                assert!(*getvalue(program, node, &analysis)?.set()? == all, "{kind}");
            }
            clear(program, &analysis)?;
            assert!(!getvalue(program, &nodes.get(1)?, &analysis)?.is_defined());
        }
        Ok(())
    });
}

#[test]
fn values_that_never_settle_use_up_the_steps() {
    let message = failure(|program| {
        let graph = getcfg(program, method(program, "while (p) f();"))?;
        let counter =
            Function::new(|program, _, _| program.work(100_000).map(|()| Value::Int(program.random() as i64)), &[]);
        traverse_to_fixed_point(program, &graph, FORWARD, HYBRID, &traversal(counter), &equal())
    });
    assert!(message.unwrap().contains("--max-steps"));
}
