//! Unary and binary operators.

use super::convert::{fit, fits};
use super::{Checker, poison};
use crate::diagnostic::Diagnostic;
use crate::ir::{Binary, Expr, Op, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Unary};

impl<'a> Checker<'a> {
    pub(super) fn unary(&mut self, operator: Unary, operand: &ast::Expr<'a>, span: Span) -> Expr {
        let (op, operand) = match operator {
            Unary::Not => (Op::Not, self.typed(operand, &Type::Bool)),
            Unary::Complement => (Op::Not, self.typed(operand, &Type::Int)),
            Unary::Plus | Unary::Minus => {
                let operand = self.value(operand);
                (Op::Negate, if operand.ty.is_number() { operand } else { self.convert(operand, &Type::Int) })
            }
        };
        let ty = operand.ty.clone();
        match (operator, &operand.op) {
            (Unary::Plus, _) => operand,
            (Unary::Minus, Op::Int(number)) => Expr::leaf(Op::Int(number.wrapping_neg()), ty, span),
            (Unary::Minus, Op::Float(number)) => Expr::leaf(Op::Float(-number), ty, span),
            _ => Expr::new(op, vec![operand], ty, span),
        }
    }

    pub(super) fn binary(&mut self, operator: Binary, at: Span, left: Expr, right: Expr) -> Expr {
        use Binary::*;
        let span = left.span.to(right.span);
        if matches!(operator, And | Or) {
            let operands = vec![self.convert(left, &Type::Bool), self.convert(right, &Type::Bool)];
            return Expr::new(Op::Binary(operator), operands, Type::Bool, span);
        }
        let is_comparison = matches!(operator, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual);
        if left.ty.has_error() || right.ty.has_error() {
            return Expr { ty: if is_comparison { Type::Bool } else { Type::Error }, ..poison(span) };
        }
        let is_allowed = |ty: &Type| match operator {
            Equal | NotEqual => true,
            Add => ty.is_number() || *ty == Type::String || ty.array_item().is_some(),
            _ if is_comparison => ty.is_number() || *ty == Type::String,
            BitOr | BitXor | BitAnd => matches!(ty, Type::Int | Type::Bool),
            ShiftLeft | ShiftRight => *ty == Type::Int,
            _ => ty.is_number(),
        };
        let Some(ty) = common_type(&left, &right).filter(is_allowed) else {
            return self.fail(mismatch(operator, at, &left, &right));
        };
        let (left, right) = (fit(left, &ty), fit(right, &ty));
        match (operator, &left.op) {
            // A call might change an array that should have been copied before it.
            (Add, Op::Concat) if ty == Type::String || !right.may_run_code() => {
                let operands = left.operands.into_iter().chain([right]).collect();
                Expr::new(Op::Concat, operands, ty, span)
            }
            (Add, _) if !ty.is_number() => Expr::new(Op::Concat, vec![left, right], ty, span),
            _ => Expr::new(Op::Binary(operator), vec![left, right], if is_comparison { Type::Bool } else { ty }, span),
        }
    }
}

fn common_type(left: &Expr, right: &Expr) -> Option<Type> {
    match (&left.ty, &right.ty) {
        (Type::Int, Type::Time) | (Type::Time, Type::Int) => Some(Type::Time),
        (ty, _) if fits(right, ty, true) => Some(ty.clone()),
        (_, ty) if fits(left, ty, true) => Some(ty.clone()),
        _ => None,
    }
}

fn mismatch(operator: Binary, at: Span, left: &Expr, right: &Expr) -> Diagnostic {
    let title = format!("`{}` cannot take `{}` and `{}`", operator.spelling(), left.ty, right.ty);
    let error = Diagnostic::error(at, title);
    match (operator, &left.ty, &right.ty) {
        (Binary::Add, Type::String, _) => error.related(right.span, "convert this with `string(...)`"),
        (Binary::Add, _, Type::String) => error.related(left.span, "convert this with `string(...)`"),
        (Binary::ShiftLeft, ..) => error.help("an emit sends one value; write one for each"),
        _ => error,
    }
}
