//! The conversions that need no cast.

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Op, Type};

/// Whether the expression can stand where a type is expected. With `widen`, an int can be a float and a time an int.
pub fn fits(expr: &Expr, expected: &Type, widen: bool) -> bool {
    if let Some(items) = item_types(expr, expected) {
        return expr.operands.iter().zip(items).all(|(item, expected)| fits(item, expected, true));
    }
    match (&expr.ty, expected) {
        (Type::Int | Type::Time, Type::Float) | (Type::Time, Type::Int) => widen,
        // A declaration cannot name the values of a traversal or a `fixp`.
        (Type::Traversal(_), Type::Traversal(value)) | (Type::Fixp(_), Type::Fixp(value)) if **value == Type::Void => {
            true
        }
        (found, _) => found == expected || found.has_error() || expected.has_error(),
    }
}

/// Gives an expression the type that it [`fits`].
pub fn fit(mut expr: Expr, expected: &Type) -> Expr {
    if let Some(items) = item_types(&expr, expected) {
        expr.operands = expr.operands.into_iter().zip(items).map(|(item, expected)| fit(item, expected)).collect();
    } else if expr.ty != *expected && expr.ty.is_number() {
        let span = expr.span;
        return Expr::new(Op::Convert, vec![expr], expected.clone(), span);
    }
    Expr { ty: expected.clone(), ..expr }
}

/// The types that the operands of a literal in braces must have, if it can be of the expected type at all.
fn item_types<'t>(literal: &Expr, expected: &'t Type) -> Option<Vec<&'t Type>> {
    let len = literal.operands.len();
    match (&literal.op, expected) {
        (Op::Items, Type::Container(_, item)) => Some(vec![item; len]),
        (Op::Items, Type::Tuple(members)) if members.len() == len => Some(members.iter().map(|it| &it.ty).collect()),
        (Op::Items, Type::Map(..)) if len == 0 => Some(Vec::new()),
        (Op::Pairs, Type::Map(key, value)) => Some([&**key, &**value].into_iter().cycle().take(len).collect()),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn convert(&mut self, expr: Expr, expected: &Type) -> Expr {
        if fits(&expr, expected, true) {
            return fit(expr, expected);
        }
        let (culprit, expected) = culprit(&expr, expected);
        let found = &culprit.ty;
        let error = Diagnostic::error(culprit.span, "mismatched types")
            .label(format!("expected `{expected}`, found `{found}`"));
        let error = match (found, expected) {
            (Type::Function(signature), _) if signature.result == *expected => error.help("call it, with `(...)`"),
            (Type::Int, Type::Bool) => error.help("compare it, as in `... != 0`"),
            _ if self.cast(culprit.clone(), expected).is_ok() => {
                error.help(format!("convert it with `{expected}(...)`"))
            }
            _ => error,
        };
        self.fail(error)
    }
}

/// The innermost item of a literal that does not fit.
fn culprit<'e, 't>(expr: &'e Expr, expected: &'t Type) -> (&'e Expr, &'t Type) {
    let mut items = expr.operands.iter().zip(item_types(expr, expected).unwrap_or_default());
    let wrong = items.find(|(item, expected)| !fits(item, expected, true));
    wrong.map_or((expr, expected), |(item, expected)| culprit(item, expected))
}
