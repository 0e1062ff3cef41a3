//! Reducing arithmetic, and putting comparisons in one form. Both treat every number as a real one.

use super::algebra::{self, Sum, Term};
use super::number::Number::{self, Int};
use super::terms::{Id, Terms, is_comparison};
use crate::builtins::literals::isstringlit;
use crate::schema::ExpressionKind::*;
use crate::schema::{Expression, Kind};
use crate::{Node, Program, Result};

/// The expression with its numbers worked out, its products multiplied out and its like terms added up.
///
/// Boa: `reduce(Expression): Expression`
pub fn reduce(program: &Program, expression: Node) -> Result<Node> {
    Terms::build(program, &|terms| reduced(terms, expression))
}

/// The expression reduced and sorted. A comparison gets its variables on the left, where the first has no sign or
/// coefficient, and its literals on the right.
///
/// Boa: `normalize(Expression): Expression`
pub fn normalize(program: &Program, expression: Node) -> Result<Node> {
    Terms::build(program, &|terms| match operands(bare(expression))[..] {
        [left, right] if is_comparison(bare(expression).kind()) => comparison(terms, bare(expression), left, right),
        _ => {
            let sum = sum(terms, expression)?;
            let (variables, literals) = split(terms, &sum)?;
            Ok(algebra::spell_in_order(terms, &[variables, literals].concat()))
        }
    })
}

fn comparison(terms: &mut Terms<'_>, whole: Node, left: Node, right: Node) -> Result<Id> {
    let mut kind = whole.kind();
    if isstringlit(bare(left)) && bare(right).kind() != LITERAL {
        let sides = [reduced(terms, right)?, reduced(terms, left)?];
        return Ok(terms.operation(mirrored(kind), &sides));
    }
    let is_opaque = |side: Node| isstringlit(side) || is_comparison(side.kind()) || is_concatenation(side);
    if is_opaque(bare(left)) || is_opaque(bare(right)) {
        return reduced(terms, whole);
    }
    let mut difference = sum(terms, left)?;
    difference.extend(sum(terms, right)?.into_iter().map(Term::negated));
    if difference.iter().all(|term| is_literal(terms, term)) {
        return reduced(terms, whole);
    }

    let (mut variables, literals) = split(terms, &algebra::collect(difference))?;
    let mut literals: Sum = literals.into_iter().map(Term::negated).collect();
    if variables.first().is_some_and(|first| first.over.is_negative()) {
        kind = mirrored(kind);
        [variables, literals] = [variables, literals].map(|side| side.into_iter().map(Term::negated).collect());
    }
    let coefficient = variables.first().map(|first| Term { under: first.under, ..Term::number(first.over) });
    let sides = match coefficient.filter(|it| !it.over.is(0.0) && !it.under.is(0.0) && it.over != it.under) {
        Some(coefficient) => {
            let scale = coefficient.inverted();
            [scaled(terms, variables, &scale)?, scaled(terms, literals, &scale)?]
        }
        None => [algebra::spell_in_order(terms, &variables), algebra::spell_in_order(terms, &literals)],
    };
    Ok(terms.operation(kind, &sides))
}

fn scaled(terms: &mut Terms<'_>, side: Sum, scale: &Term) -> Result<Id> {
    let mut sum = Vec::new();
    for term in side {
        sum.append(&mut term.times(scale).expand(terms)?);
    }
    algebra::spell(terms, &algebra::collect(sum))
}

/// The terms that have variables and those that have none, each sorted.
fn split(terms: &mut Terms<'_>, sum: &[Term]) -> Result<(Sum, Sum)> {
    Ok(algebra::sorted(terms, sum)?.into_iter().partition(|term| !is_literal(terms, term)))
}

fn is_literal(terms: &Terms<'_>, term: &Term) -> bool {
    term.factors.iter().chain(&term.divisors).all(|factor| terms.kind(factor.id) == LITERAL)
}

/// The operator for the sides changed over.
fn mirrored(kind: Kind) -> Kind {
    match kind {
        LT => GT,
        GT => LT,
        LTEQ => GTEQ,
        GTEQ => LTEQ,
        _ => kind,
    }
}

fn reduced(terms: &mut Terms<'_>, node: Node) -> Result<Id> {
    let node = bare(node);
    if !is_sum(node) && !is_product(node) && Number::of(node).is_none() {
        return with_reduced_parts(terms, node);
    }
    let sum = sum(terms, node)?;
    algebra::spell(terms, &sum)
}

fn sum(terms: &mut Terms<'_>, node: Node) -> Result<Sum> {
    let node = bare(node);
    if !is_sum(node) {
        return product(terms, node)?.expand(terms);
    }
    let (operands, mut all) = (operands(node), Vec::new());
    for (position, operand) in operands.iter().enumerate() {
        let is_subtracted = node.kind() == OP_SUB && (position > 0 || operands.len() == 1);
        all.extend(sum(terms, *operand)?.into_iter().map(|term| if is_subtracted { term.negated() } else { term }));
    }
    terms.afford(0, all.len())?;
    Ok(algebra::collect(all))
}

fn product(terms: &mut Terms<'_>, node: Node) -> Result<Term> {
    let node = bare(node);
    if is_product(node) {
        let mut all = Term::number(Int(1));
        for (position, operand) in operands(node).into_iter().enumerate() {
            let factor = product(terms, operand)?;
            all = all.times(&if node.kind() == OP_DIV && position > 0 { factor.inverted() } else { factor });
        }
        Ok(all)
    } else if is_sum(node) {
        let sum = sum(terms, node)?;
        Term::of_sum(terms, sum)
    } else if let Some(number) = Number::of(node) {
        Ok(Term::number(number))
    } else {
        let id = with_reduced_parts(terms, node)?;
        Term::atom(terms, id)
    }
}

/// Anything but arithmetic keeps its shape. As in Boa, the receiver of a call is left as it is.
fn with_reduced_parts(terms: &mut Terms<'_>, node: Node) -> Result<Id> {
    let (mut parts, mut arguments) = (Vec::new(), Vec::new());
    let joins_text = is_concatenation(node);
    for operand in operands(node) {
        let part = if node.kind() == METHODCALL { terms.copy(operand) } else { reduced(terms, operand)? };
        // `"s" + (a + b)` adds before it joins.
        let is_grouped = joins_text && !parts.is_empty() && matches!(terms.kind(part), OP_ADD | OP_SUB);
        parts.push(if is_grouped && terms.operands(part).len() > 1 { terms.operation(PAREN, &[part]) } else { part });
    }
    for argument in node.nodes(Expression::method_args) {
        arguments.push(reduced(terms, argument)?);
    }
    Ok(terms.rebuild(node, &parts, &arguments))
}

fn is_sum(node: Node) -> bool {
    matches!(node.kind(), OP_ADD | OP_SUB) && node.has(Expression::expressions) && !is_concatenation(node)
}

fn is_product(node: Node) -> bool {
    matches!(node.kind(), OP_MULT | OP_DIV)
}

fn is_concatenation(node: Node) -> bool {
    node.kind() == OP_ADD && node.nodes(Expression::expressions).map(bare).any(isstringlit)
}

fn operands(node: Node) -> Vec<Node> {
    node.nodes(Expression::expressions).collect()
}

fn bare(node: Node) -> Node {
    node.node(Expression::expressions).filter(|_| node.kind() == PAREN).map_or(node, bare)
}
