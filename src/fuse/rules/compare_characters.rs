//! ```text
//! substring(a, i - 1, i) == substring(b, k, k + 1)     =>     character(a, i - 1) == character(b, k)
//! substring(name, 0, 1) != "_"                         =>     character(name, 0) != 95
//! ```
//!
//! Boa has no other way to a string's characters. Sound if working out the positions changes nothing.

use crate::ir::{Binary, Expr, Op, Program, Type};

pub fn apply(program: &mut Program) -> usize {
    let mut places = 0;
    program.rewrite_expressions(&mut |expr| {
        if let (Op::Binary(Binary::Equal | Binary::NotEqual), [left, right]) = (&expr.op, &expr.operands[..])
            && let (Some(left), Some(right)) = (character(left), character(right))
        {
            expr.operands = vec![left, right];
            places += 1;
        }
    });
    places
}

/// The code of a string that is plainly one character long.
fn character(text: &Expr) -> Option<Expr> {
    let (op, operands) = match (&text.op, &text.operands[..]) {
        (Op::String(literal), _) => (Op::Int(literal.parse::<char>().ok()? as i64), Vec::new()),
        (_, [_, start, end]) if text.calls("substring") && is_next(start, end) => {
            (Op::Character, text.operands[..2].to_vec())
        }
        _ => return None,
    };
    Some(Expr::new(op, operands, Type::Int, text.span))
}

fn is_next(start: &Expr, end: &Expr) -> bool {
    let ((start, before), (end, after)) = (terms(start), terms(end));
    let is_same_base = match (start, end) {
        (Some(start), Some(end)) => start.is_same_as(end) && start.changes_nothing(),
        (start, end) => start.is_none() && end.is_none(),
    };
    is_same_base && after.wrapping_sub(before) == 1
}

/// A position as the sum of any expression and a number.
fn terms(position: &Expr) -> (Option<&Expr>, i64) {
    match (&position.op, &position.operands[..]) {
        (Op::Int(number), _) => (None, *number),
        (Op::Binary(Binary::Add), [base, Expr { op: Op::Int(number), .. }]) => (Some(base), *number),
        (Op::Binary(Binary::Subtract), [base, Expr { op: Op::Int(number), .. }]) => (Some(base), number.wrapping_neg()),
        _ => (Some(position), 0),
    }
}
