//! ```text
//! m[k] = lookup(m, k, 0) + n;
//! if (haskey(m, k)) m[k] += n; else m[k] = n;       =>      one search of m, which adds n at k
//! if (!haskey(m, k)) m[k] = 0; m[k] += n;
//! ```
//!
//! Sound for ints, if working out the map, the key and the amount changes nothing.

use crate::ir::{Binary, Block, Expr, Op, Program, Statement, Type};

pub fn apply(program: &mut Program) -> usize {
    let mut places = 0;
    program.rewrite_blocks(&mut |block| {
        for position in 0..block.len() {
            if let Some((statements, addition)) = block.get(position..).and_then(recognise) {
                block.splice(position..position + statements, [addition]);
                places += 1;
            }
        }
    });
    places
}

/// The number of statements that the idiom takes, if they begin with it, and what they become.
fn recognise(statements: &[Statement]) -> Option<(usize, Statement)> {
    let (length, place, update) = match statements.first()? {
        Statement::If(test, then, otherwise) => {
            let (test, present, absent) = match (&test.op, &test.operands[..]) {
                (Op::Not, [test]) => (test, otherwise, then),
                _ => (test, then, otherwise),
            };
            let (place, Statement::Assign(target, start)) = (test.arguments("haskey")?, only(absent)?) else {
                return None;
            };
            let follows = present.is_empty();
            let update = Update::of(if follows { statements.get(1) } else { only(present) }?)?;
            // An item or an entry can be stored while it is undefined, but not added.
            let starts_right = match start.op {
                _ if follows => matches!(start.op, Op::Int(0)),
                Op::Int(_) | Op::Variable(_) => start.is_same_as(update.amount),
                _ => false,
            };
            let is_sound = starts_right && matches!(target.op, Op::Entry) && update.is_at(&target.operands);
            // An update that follows can tell that the key is new.
            let sees_key = follows && place[0].can_be_seen_by([&place[1], update.amount]);
            (is_sound && !sees_key).then_some((1 + usize::from(follows), place, update))?
        }
        statement => {
            let update = Update::of(statement)?;
            (1, update.read.arguments("lookup")?, update)
        }
    };
    let is_plain = update.is_at(place) && place.iter().chain([update.amount]).all(Expr::changes_nothing);
    let target = Expr::new(Op::Entry, place[..2].to_vec(), Type::Int, update.read.span);
    let value = Expr::new(Op::Increase, vec![update.amount.clone()], Type::Int, update.read.span);
    is_plain.then_some((length, Statement::Assign(target, value)))
}

/// `m[k] = m[k] + amount`, where `lookup(m, k, 0)` may do the reading.
struct Update<'a> {
    place: [&'a Expr; 2],
    read: &'a Expr,
    amount: &'a Expr,
}

impl<'a> Update<'a> {
    fn of(statement: &'a Statement) -> Option<Update<'a>> {
        // `+=` puts the map and the key in variables of its own first.
        let (last, held) = match statement {
            Statement::Block(block) if block.len() == 1 => return Update::of(&block[0]),
            Statement::Block(block) => block.split_last()?,
            _ => (statement, &[][..]),
        };
        let Statement::Assign(target @ Expr { op: Op::Entry, ty: Type::Int, .. }, sum) = last else { return None };
        let (Op::Binary(Binary::Add), [read, amount]) = (&sum.op, &sum.operands[..]) else { return None };
        let mut place = [&target.operands[0], &target.operands[1]];
        for statement in held {
            let Statement::Declare(id, value) = statement else { return None };
            *place.iter_mut().find(|part| part.variable() == Some(*id) && !amount.mentions(*id))? = value;
        }
        let lookup = read.arguments("lookup").filter(|it| matches!(it[2].op, Op::Int(0)));
        let source = lookup.or(matches!(read.op, Op::Entry).then_some(&read.operands))?;
        target.is_entry_at(source).then_some(Update { place, read, amount })
    }

    fn is_at(&self, place: &[Expr]) -> bool {
        self.place.iter().zip(place).all(|(left, right)| left.is_same_as(right))
    }
}

fn only(block: &Block) -> Option<&Statement> {
    match &block[..] {
        [Statement::Block(inner)] if inner.len() == 1 => only(inner),
        [statement] => Some(statement),
        _ => None,
    }
}
