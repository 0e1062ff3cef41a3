//! ```text
//! len(difference(a, b))      =>      the number of a's items that b lacks
//! len(keys(m))               =>      len(m)
//! ```
//!
//! Always sound, and the same for `union`, `intersect` and `values`: what is only counted need not be built. Measures of
//! likeness and tests for a fixed point do little else.

use boa_fuse_job::catalog::BUILTINS;

use crate::ir::{Expr, Op, Program};

pub fn apply(program: &mut Program) -> usize {
    let mut places = 0;
    program.rewrite_expressions(&mut |expr| places += usize::from(count(expr).is_some()));
    places
}

fn count(expr: &mut Expr) -> Option<()> {
    let is_count = matches!(expr.op, Op::Length) || expr.calls("set_len");
    let [Expr { op: Op::Builtin(inner), operands, .. }] = &mut expr.operands[..] else { return None };
    let call = |function| BUILTINS.iter().find(|it| it.function == function).map(Op::Builtin);
    expr.op = match is_count.then_some(inner.function)? {
        operation @ ("union" | "intersect" | "difference") => Op::CountOf(operation),
        "keys" | "map_values" => call("map_len")?,
        "set_values" => call("set_len")?,
        _ => return None,
    };
    expr.operands = std::mem::take(operands);
    Some(())
}
