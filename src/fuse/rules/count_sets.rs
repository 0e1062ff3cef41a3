//! ```text
//! len(difference(a, b))      =>      the number of a's items that b lacks
//! ```
//!
//! Always sound, and the same for `union` and `intersect`: a set that is only counted need not be built. Measures of
//! likeness and tests for a fixed point do little else.

use crate::ir::{Expr, Op, Program};

pub fn apply(program: &mut Program) -> usize {
    let mut places = 0;
    program.rewrite_expressions(&mut |expr| places += usize::from(count(expr).is_some()));
    places
}

fn count(expr: &mut Expr) -> Option<()> {
    let (Op::Builtin(outer), [Expr { op: Op::Builtin(inner), operands, .. }]) = (&expr.op, &mut expr.operands[..])
    else {
        return None;
    };
    let operation = ["union", "intersect", "difference"].into_iter().find(|name| inner.function == *name)?;
    let sets = (outer.function == "set_len").then(|| std::mem::take(operands))?;
    (expr.op, expr.operands) = (Op::CountOf(operation), sets);
    Some(())
}
