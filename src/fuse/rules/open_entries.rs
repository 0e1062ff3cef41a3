//! ```text
//! if (!haskey(m, k)) { fresh: set of string; m[k] = fresh; }
//! add(m[k], name);                                               =>      add(m[k] or a new set there, name);
//! ```
//!
//! That takes one search, and a map that is only used so can be a [tally](crate::fuse::tallies). Sound if `m[k]` is the
//! first thing that the next statement works out, and working out `m` and `k` changes nothing and cannot tell that the
//! key is new.

use crate::ir::{Container, Expr, Op, Program, Statement, Type};

pub fn apply(program: &mut Program) -> usize {
    let mut places = 0;
    program.rewrite_blocks(&mut |block| {
        // From the end, so that the innermost entry of a map of maps of maps is opened first.
        for position in (1..block.len()).rev() {
            if let [before, statement] = &mut block[position - 1..=position]
                && let Some(place) = started(before)
                && let Some(entry) = first_entry(statement, place)
            {
                (entry.op, entry.operands) = (Op::Opened, place.to_vec());
                block.remove(position - 1);
                places += 1;
            }
        }
    });
    places
}

/// The map and the key, if all that the statement does is to put an empty map or set there where there is nothing.
fn started(statement: &Statement) -> Option<&[Expr]> {
    let Statement::If(Expr { op: Op::Not, operands: test, .. }, then, otherwise) = statement else { return None };
    let [Statement::Declare(fresh, empty), Statement::Assign(target, value)] = &then[..] else { return None };
    let place = test[0].arguments("haskey")?;
    let is_empty = matches!((&empty.op, &empty.ty), (Op::Default, Type::Map(..) | Type::Container(Container::Set, _)));
    let is_steady = place.iter().all(Expr::changes_nothing) && !place[0].can_be_seen_by([&place[1]]);
    let is_put = value.variable() == Some(*fresh) && target.is_entry_at(place);
    (is_empty && is_steady && is_put && otherwise.is_empty()).then_some(place)
}

fn first_entry<'a>(statement: &'a mut Statement, place: &[Expr]) -> Option<&'a mut Expr> {
    let mut first = match statement {
        Statement::Declare(_, value) | Statement::Evaluate(value) | Statement::If(value, ..) => value,
        Statement::Assign(target, value) => target.operands.first_mut().unwrap_or(value),
        _ => return None,
    };
    while !first.is_entry_at(place) {
        first = first.operands.first_mut()?;
    }
    Some(first)
}
