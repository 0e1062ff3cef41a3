//! ```text
//! names: set of string;             names: set of string = {"a", "b"};
//! add(names, "a");           =>
//! add(names, "b");
//! ```
//!
//! Sound while only declarations that run no code and do not read the container stand between its own and the
//! insertion. A table of thousands of entries then costs `rustc` data, not code.

use std::collections::HashMap;

use crate::ir::{Block, Expr, Op, Program, Statement, Type, VariableId};

pub fn apply(program: &mut Program) -> usize {
    program.bodies_mut().map(fold).sum()
}

fn fold(block: &mut Block) -> usize {
    let before = block.len();
    // The containers that can still take insertions, with the positions of their declarations.
    let mut open: HashMap<VariableId, usize> = HashMap::new();
    for statement in std::mem::take(block) {
        if let Some((id, items)) = insertion(&statement)
            && let Some(Statement::Declare(_, table)) = open.get(&id).map(|position| &mut block[*position])
        {
            table.op = if matches!(table.ty, Type::Map(..)) { Op::Pairs } else { Op::Items };
            table.operands.extend(items.into_iter().cloned());
            continue;
        }
        match &statement {
            Statement::Declare(id, value) if !value.may_run_code() => {
                value.nested().filter_map(Expr::variable).for_each(|read| _ = open.remove(&read));
                if matches!(value.op, Op::Default | Op::Items | Op::Pairs) {
                    open.insert(*id, block.len());
                }
            }
            _ => open.clear(),
        }
        block.push(statement);
    }
    before - block.len()
}

/// The container and the literals of `add`, `push`, `offer` or `map[key] = value`.
fn insertion(statement: &Statement) -> Option<(VariableId, Vec<&Expr>)> {
    let (container, items) = match statement {
        Statement::Evaluate(Expr { op: Op::Builtin(builtin), operands, .. })
            if matches!(builtin.function, "add" | "push") =>
        {
            (operands.first()?, vec![operands.get(1)?])
        }
        Statement::Assign(Expr { op: Op::Entry, operands, .. }, value) => (&operands[0], vec![&operands[1], value]),
        _ => return None,
    };
    Some((container.variable()?, items)).filter(|(_, items)| items.iter().all(|item| item.is_literal()))
}
