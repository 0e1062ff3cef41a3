//! ```text
//! names := {"a", "b"};       =>     static names := {"a", "b"};
//! ```
//!
//! Sound for a top-level container of scalars whose value is constant and that nothing can change. Reading a
//! constant also leaves a clause free to skip the subtrees in which it did nothing.

use crate::fuse::uses::{Uses, is_flat};
use crate::ir::{Initial, Op, Program, Statement, Storage};

pub fn apply(program: &mut Program) -> usize {
    let candidate = |statement: &Statement| match statement {
        Statement::Declare(id, value) => {
            let is_literal = matches!(value.op, Op::Items | Op::Pairs) && value.is_constant(&program.variables);
            (is_literal && is_flat(&value.ty) && program[*id].reassigned.is_none()).then_some(*id)
        }
        _ => None,
    };
    let mut tables: Vec<_> =
        program.main.iter().enumerate().filter_map(|(at, it)| Some((at, candidate(it)?))).collect();
    if !tables.is_empty() {
        let uses = Uses::of(program);
        tables.retain(|(_, id)| uses.mutation(program, *id).is_none());
    }
    for &(position, id) in &tables {
        let declaration = std::mem::replace(&mut program.main[position], Statement::Break);
        program.main[position] = Statement::Once(id, vec![declaration]);
        (program.variables[id.0].storage, program.variables[id.0].initial) = (Storage::Static, Initial::Constant);
    }
    tables.len()
}

/// Marks the top-level scalars that have one value in every project.
pub fn mark_constants(program: &mut Program) {
    let Program { main, variables, .. } = program;
    for statement in main.iter() {
        let declaration = if let Statement::Once(_, block) = statement { &block[0] } else { statement };
        if let Statement::Declare(id, value) = declaration
            && value.ty.is_scalar()
            && value.is_constant(variables)
            && !value.may_be_undefined(variables)
        {
            variables[id.0].initial = Initial::Constant;
        }
    }
}
