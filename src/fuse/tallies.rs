//! A tally is a global that starts from nothing and that a walk only adds to: an int, a set, or a map of tallies.
//! Portions of the walk can each keep their own, to be added up afterwards.

use crate::ir::{Container, Expr, Op, Program, Statement, Storage, Type, VariableId};

/// Whether the statement declares the variable as zero, or as an empty map or set whose keys can pass between threads.
pub fn starts(statement: &Statement, id: VariableId) -> bool {
    let Statement::Declare(declared, value) = statement else { return false };
    *declared == id && adds_up(&value.ty) && matches!(value.op, Op::Default | Op::Int(0))
}

fn adds_up(ty: &Type) -> bool {
    let is_key = |ty: &Type| matches!(ty, Type::Int | Type::Time | Type::String);
    match ty {
        Type::Map(key, value) => is_key(key) && adds_up(value),
        Type::Container(Container::Set, item) => is_key(item),
        other => *other == Type::Int,
    }
}

/// Whether the statements have no use for the variable but to add to it, or to a part of it that a local holds.
pub fn only_add(program: &Program, statements: &[&Statement], id: VariableId) -> bool {
    statements.iter().filter(|statement| statement.mentions(id)).all(|statement| {
        let (tally, others) = match statement {
            Statement::Evaluate(call) if call.calls("add") => (&call.operands[0], vec![&call.operands[1]]),
            Statement::Declare(part, entry @ Expr { op: Op::Opened, .. })
                if program[*part].storage == Storage::Local && only_add(program, statements, *part) =>
            {
                (entry, Vec::new())
            }
            Statement::Assign(target, Expr { op: Op::Increase, operands, .. }) => {
                (&target.operands[0], vec![&target.operands[1], &operands[0]])
            }
            // What a call added in the meantime would be overwritten.
            Statement::Assign(count, _)
                if let Some((_, amount)) = statement.step(id)
                    && !amount.may_run_code() =>
            {
                (count, vec![amount])
            }
            _ => return false,
        };
        is_part(tally, id) && !others.iter().any(|other| other.mentions(id))
    })
}

fn is_part(tally: &Expr, id: VariableId) -> bool {
    match (&tally.op, &tally.operands[..]) {
        (Op::Opened, [map, key]) => is_part(map, id) && !key.mentions(id),
        _ => tally.variable() == Some(id),
    }
}
