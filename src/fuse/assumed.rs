//! Deciding a clause's tests of `kind` at compile time.

use boa_fuse_job::schema::{Class, Kind};

use crate::ir::{Binary, Expr, Op, VariableId};

/// A clause's node, supposed to be of one kind.
pub struct Assumed {
    pub node: VariableId,
    pub kind: Kind,
}

impl Assumed {
    /// The value of a condition, if it evaluates nothing but kinds.
    pub fn test(&self, condition: &Expr) -> Option<bool> {
        match (&condition.op, &condition.operands[..]) {
            (Op::Not, [operand]) => Some(!self.test(operand)?),
            (Op::Binary(Binary::And), [left, right]) => Some(self.test(left)? && self.test(right)?),
            (Op::Binary(Binary::Or), [left, right]) => Some(self.test(left)? || self.test(right)?),
            (Op::Binary(Binary::Equal), [left, right]) => Some(self.kind(left)? == self.kind(right)?),
            (Op::Binary(Binary::NotEqual), [left, right]) => Some(self.kind(left)? != self.kind(right)?),
            _ => None,
        }
    }

    pub fn kind(&self, expr: &Expr) -> Option<Kind> {
        match (&expr.op, &expr.operands[..]) {
            (Op::Kind(kind), _) => Some(*kind),
            (Op::Field(field), [node]) if field.role.class() == Class::Tag && node.variable() == Some(self.node) => {
                Some(self.kind)
            }
            _ => None,
        }
    }
}
