//! ```text
//! exists (i: int; names[i] == f.name) ...      =>      before each test, i goes on to the next item that is f.name
//! ```
//!
//! Sound for a quantifier over one array of strings or ints, if its condition starts with such a test, and what is sought
//! neither depends on the index nor changes anything. `ifall` searches for a `!=` that fails.

use crate::ir::{Binary, Expr, Op, Program, Quantified, Quantifier, Statement, Type};

pub fn apply(program: &mut Program) -> usize {
    let mut places = 0;
    program.rewrite_blocks(&mut |block| {
        for statement in block {
            if let Statement::Quantified(quantified) = statement
                && let Some(search) = search(quantified)
            {
                quantified.bind.push(search);
                places += 1;
            }
        }
    });
    places
}

fn search(Quantified { quantifier, index, ranges, bind, condition, .. }: &Quantified) -> Option<Statement> {
    // The test that decides alone for the items that are skipped.
    let (junction, comparison) = match quantifier {
        Quantifier::Ifall => (Binary::Or, Binary::NotEqual),
        _ => (Binary::And, Binary::Equal),
    };
    let is = |expr: &Expr, operator| matches!(expr.op, Op::Binary(it) if it == operator);
    let test = std::iter::successors(Some(condition), |it| is(it, junction).then(|| &it.operands[0])).last()?;
    let ([range], [], [left, right]) = (&ranges[..], &bind[..], &test.operands[..]) else { return None };
    let (item, sought) = if left.mentions(*index) { (left, right) } else { (right, left) };
    let (Op::Item, [array, position]) = (&item.op, &item.operands[..]) else { return None };
    let is_search = is(test, comparison) && array.is_same_as(range) && position.variable() == Some(*index);
    let is_plain = matches!(item.ty, Type::String | Type::Int | Type::Time) && !matches!(array.op, Op::Field(_));
    let is_steady = !sought.mentions(*index) && test.changes_nothing();
    (is_search && is_plain && is_steady).then(|| {
        let operands = [array, position, sought].map(Expr::clone).into();
        Statement::Assign(position.clone(), Expr::new(Op::Search, operands, Type::Int, test.span))
    })
}
