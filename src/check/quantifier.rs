//! `foreach`, `exists` and `ifall`, which take their range from their condition.

use super::{Checker, builtins};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Op, Quantified, Quantifier, Statement, Type, VariableId};
use crate::syntax::ast::{self, Name};

impl<'a> Checker<'a> {
    pub(super) fn quantified(
        &mut self,
        quantifier: Quantifier,
        name: Name<'a>,
        ty: &ast::Type<'a>,
        condition: &ast::Expr<'a>,
        body: &ast::Statement<'a>,
    ) -> Statement {
        let (ty, errors, span) = (self.ty(ty), self.diagnostics.len(), condition.span);
        let (variable, mut condition) = self.scoped(|checker| {
            let variable = checker.variable(name, ty.clone(), false);
            (variable, checker.value(condition))
        });
        // Any other value stands for the question whether it is defined.
        if condition.ty != Type::Bool {
            condition = Expr::new(Op::IsDefined, vec![condition], Type::Bool, span);
        }
        let (mut setup, mut bind, mut index) = (Vec::new(), Vec::new(), variable);
        let mut ranges = if ty == Type::Int { indexed_arrays(&condition, variable) } else { Vec::new() };
        if ranges.is_empty() {
            if let Some(keys) = keys(&condition, variable).filter(|keys| keys.ty.array_item() == Some(&ty)) {
                let (list, read) =
                    (self.temporary("keys", keys.ty.clone(), span), |id, ty| Expr::leaf(Op::Variable(id), ty, span));
                index = self.temporary("position", Type::Int, span);
                ranges.push(read(list, keys.ty.clone()));
                bind.push(Statement::Declare(
                    variable,
                    Expr::new(Op::Item, vec![ranges[0].clone(), read(index, Type::Int)], ty, span),
                ));
                setup.push(Statement::Declare(list, keys));
            } else if self.diagnostics.len() == errors && !condition.any(&mut |expr| expr.ty == Type::Error) {
                let name = name.text;
                let help = format!(
                    "index an array or a map with it, as in `def(items[{name}])`, or write `contains(items, {name})` for a set"
                );
                self.report(Diagnostic::error(span, format!("the condition gives `{name}` no range")).help(help));
            }
        }
        let body = if quantifier == Quantifier::Ifall {
            self.body(body)
        } else {
            self.rebind(name, variable);
            self.loop_body(body)
        };
        let quantified =
            Statement::Quantified(Quantified { quantifier, index, ranges, item: None, bind, condition, body });
        if setup.is_empty() { quantified } else { Statement::Block(setup.into_iter().chain([quantified]).collect()) }
    }
}

/// The arrays that the condition indexes with the variable, each once.
fn indexed_arrays(condition: &Expr, variable: VariableId) -> Vec<Expr> {
    let mut arrays: Vec<&Expr> = Vec::new();
    for expr in condition.nested() {
        if let (Op::Item, [array, index]) = (&expr.op, &expr.operands[..])
            && gives_position(index, variable)
            && !array.mentions(variable)
            && !arrays.iter().any(|known| known.is_same_as(array))
        {
            arrays.push(array);
        }
    }
    arrays.into_iter().cloned().collect()
}

/// In `a[b[i]]`, the variable is a position in `b` and says nothing of `a`.
fn gives_position(index: &Expr, variable: VariableId) -> bool {
    index.variable() == Some(variable)
        || !matches!(index.op, Op::Item | Op::Entry)
            && index.operands.iter().any(|operand| gives_position(operand, variable))
}

/// An array of the keys of the first map or set in which the condition looks the variable up.
fn keys(condition: &Expr, variable: VariableId) -> Option<Expr> {
    condition.nested().find_map(|expr| {
        let [container, key, ..] = &expr.operands[..] else { return None };
        let is_lookup = matches!(expr.op, Op::Entry | Op::Builtin(_)) && key.variable() == Some(variable);
        let getter = if matches!(container.ty, Type::Map(..)) { "keys" } else { "values" };
        (is_lookup && !container.mentions(variable))
            .then(|| builtins::resolve(getter, &mut vec![container.clone()], expr.span))?
    })
}
