//! Which containers a program may change.

use std::collections::HashMap;

use crate::ir::{Expr, Op, Program, Statement, Type, VariableId};
use crate::source::Span;

/// Containers are shared by reference, so a change can be made through any variable of the same type.
pub struct Uses {
    /// Where each variable's value is first changed, or handed on to something that might change it.
    escapes: HashMap<VariableId, Span>,
    /// The types of the values that are changed anywhere.
    changed: Vec<Type>,
}

impl Uses {
    pub fn of(program: &Program) -> Uses {
        Uses::of_statements(program.statements())
    }

    /// Leaves out the changes that other statements make.
    pub fn with_changes_by<'a>(self, statements: impl Iterator<Item = &'a Statement>) -> Uses {
        Uses { changed: Uses::of_statements(statements).changed, ..self }
    }

    fn of_statements<'a>(statements: impl Iterator<Item = &'a Statement>) -> Uses {
        let mut uses = Uses { escapes: HashMap::new(), changed: Vec::new() };
        for statement in statements {
            if let Statement::Assign(target, value) = statement {
                target.operands.first().into_iter().for_each(|container| uses.change(container));
                target.operands.iter().chain([value]).for_each(|part| uses.expression(part, false));
            } else {
                let only_looks = matches!(statement, Statement::Quantified(_));
                statement.expressions().into_iter().for_each(|expr| uses.expression(expr, only_looks));
            }
        }
        uses
    }

    /// Where the container that a variable holds may be changed, if anywhere.
    pub fn mutation(&self, program: &Program, id: VariableId) -> Option<Span> {
        self.escapes.get(&id).copied().filter(|_| program[id].ty.contains(&mut |part| self.is_changed(part)))
    }

    pub fn is_changed(&self, ty: &Type) -> bool {
        self.changed.contains(ty)
    }

    fn change(&mut self, container: &Expr) {
        if !container.ty.is_scalar() && !self.is_changed(&container.ty) {
            self.changed.push(container.ty.clone());
        }
    }

    /// `is_read` says that whatever takes this value only looks at it.
    fn expression(&mut self, expr: &Expr, is_read: bool) {
        if let Some(id) = expr.variable().filter(|_| !is_read) {
            self.escapes.entry(id).or_insert(expr.span);
        }
        let mutates = expr.mutates();
        for operand in &expr.operands {
            if mutates {
                self.change(operand);
            }
            let only_looks = !mutates && !matches!(expr.op, Op::Items | Op::Pairs | Op::Call);
            // A result that has no place for the operand can share only the containers inside it.
            let has_room = expr.ty.contains(&mut |part| *part == operand.ty);
            let keeps_nothing = is_read || expr.ty.is_scalar() || is_flat(&operand.ty) && !has_room;
            self.expression(operand, only_looks && keeps_nothing);
        }
    }
}

/// Whether a container holds scalars only.
pub fn is_flat(ty: &Type) -> bool {
    match ty {
        Type::Container(_, item) => item.is_scalar(),
        Type::Map(key, value) => key.is_scalar() && value.is_scalar(),
        Type::Tuple(members) => members.iter().all(|member| member.ty.is_scalar()),
        _ => false,
    }
}
