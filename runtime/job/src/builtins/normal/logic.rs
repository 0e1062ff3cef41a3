//! Boolean expressions: simplification, and the negation, conjunctive and disjunctive normal forms.

use super::terms::{Id, Terms};
use crate::schema::ExpressionKind::*;
use crate::schema::Kind;
use crate::{Node, Program, Result, Str};

/// The condition without constants, repeats, double negations and operands that others absorb. The operands of
/// `&&` and `||` are sorted by their text.
///
/// Boa: `simplify(Expression): Expression`
pub fn simplify(program: &Program, expression: Node) -> Result<Node> {
    Terms::build(program, &|terms| {
        let id = terms.copy(expression);
        simplified(terms, id)
    })
}

/// The negation normal form, simplified: `!` stands only before what is not `&&`, `||` or a comparison.
///
/// Boa: `nnf(Expression): Expression`
pub fn nnf(program: &Program, expression: Node) -> Result<Node> {
    Terms::build(program, &|terms| negation_form(terms, expression))
}

/// The conjunctive normal form, simplified: an `&&` of `||`s.
///
/// Boa: `cnf(Expression): Expression`
pub fn cnf(program: &Program, expression: Node) -> Result<Node> {
    Terms::build(program, &|terms| two_level_form(terms, expression, LOGICAL_AND))
}

/// The disjunctive normal form, simplified: an `||` of `&&`s.
///
/// Boa: `dnf(Expression): Expression`
pub fn dnf(program: &Program, expression: Node) -> Result<Node> {
    Terms::build(program, &|terms| two_level_form(terms, expression, LOGICAL_OR))
}

fn negation_form(terms: &mut Terms<'_>, expression: Node) -> Result<Id> {
    let id = terms.copy(expression);
    let id = push_negations(terms, id, false);
    simplified(terms, id)
}

fn push_negations(terms: &mut Terms<'_>, id: Id, negate: bool) -> Id {
    let id = terms.bare(id);
    let (kind, mut operands) = (terms.kind(id), terms.operands(id));
    match (kind, &operands[..], opposite(kind)) {
        (LOGICAL_NOT, &[inner], _) => push_negations(terms, inner, !negate),
        (LOGICAL_AND | LOGICAL_OR, _, Some(opposite)) => {
            operands.iter_mut().for_each(|operand| *operand = push_negations(terms, *operand, negate));
            terms.operation(if negate { opposite } else { kind }, &operands)
        }
        _ if !negate => id,
        (_, _, Some(opposite)) => {
            operands.iter_mut().for_each(|operand| *operand = terms.bare(*operand));
            terms.operation(opposite, &operands)
        }
        _ => terms.operation(LOGICAL_NOT, &[id]),
    }
}

/// The operator of a negation.
fn opposite(kind: Kind) -> Option<Kind> {
    let pairs = [(LOGICAL_AND, LOGICAL_OR), (EQ, NEQ), (LT, GTEQ), (GT, LTEQ)];
    pairs.into_iter().find(|(left, right)| kind == *left || kind == *right).map(|(left, right)| left + right - kind)
}

fn dual(connective: Kind) -> Kind {
    if connective == LOGICAL_AND { LOGICAL_OR } else { LOGICAL_AND }
}

fn two_level_form(terms: &mut Terms<'_>, expression: Node, outer: Kind) -> Result<Id> {
    let id = negation_form(terms, expression)?;
    let clauses = clauses(terms, id, outer)?;
    let id = terms.chain(outer, &clauses);
    simplified(terms, id)
}

/// The operands of `outer`, once the other connective has been distributed over it.
fn clauses(terms: &mut Terms<'_>, id: Id, outer: Kind) -> Result<Vec<Id>> {
    let id = terms.bare(id);
    let kind = terms.kind(id);
    if !matches!(kind, LOGICAL_AND | LOGICAL_OR) {
        return Ok(vec![id]);
    }
    let parts = terms.operands(id).into_iter().map(|operand| clauses(terms, operand, outer));
    let parts = parts.collect::<Result<Vec<_>>>()?;
    if kind == outer {
        return Ok(parts.concat());
    }
    // Simplifying will compare every two clauses. Paying for that now refuses a hopeless case at once.
    let count = parts.iter().map(Vec::len).fold(1, usize::saturating_mul);
    terms.afford(0, count.saturating_mul(count).saturating_mul(parts.len()))?;
    Ok(terms.combinations(&parts)?.iter().map(|clause| terms.operation(kind, clause)).collect())
}

fn simplified(terms: &mut Terms<'_>, id: Id) -> Result<Id> {
    let id = terms.bare(id);
    let (kind, mut operands) = (terms.kind(id), terms.operands(id));
    if !matches!(kind, LOGICAL_NOT | LOGICAL_AND | LOGICAL_OR) {
        return Ok(id);
    }
    for operand in &mut operands {
        *operand = simplified(terms, *operand)?;
    }
    match (kind, &operands[..]) {
        (LOGICAL_NOT, &[inner]) => Ok(negation(terms, inner)),
        (LOGICAL_NOT, _) => Ok(id),
        _ => connect(terms, kind, operands),
    }
}

fn negation(terms: &mut Terms<'_>, id: Id) -> Id {
    let (id, yes, no) = (terms.bare(id), terms.literal("true"), terms.literal("false"));
    match terms.operands(id)[..] {
        _ if id == yes => no,
        _ if id == no => yes,
        [inner] if terms.kind(id) == LOGICAL_NOT => inner,
        _ => terms.operation(LOGICAL_NOT, &[id]),
    }
}

/// Joins simplified operands with `&&` or `||`.
fn connect(terms: &mut Terms<'_>, kind: Kind, mut operands: Vec<Id>) -> Result<Id> {
    let (yes, no) = (terms.literal("true"), terms.literal("false"));
    let (neutral, decisive) = if kind == LOGICAL_AND { (yes, no) } else { (no, yes) };
    loop {
        let given: Vec<_> = operands.drain(..).flat_map(|operand| members(terms, operand, kind)).collect();
        terms.afford(0, given.len().saturating_mul(given.len()))?;
        for operand in given {
            let negation = negation(terms, operand);
            if operand == decisive || operands.contains(&terms.bare(negation)) {
                return Ok(decisive);
            }
            if operand != neutral && !operands.contains(&operand) {
                operands.push(operand);
            }
        }
        if !shorten(terms, dual(kind), &mut operands)? {
            break;
        }
    }
    let mut sorted = Vec::new();
    for operand in operands {
        let operand = terms.operand(kind, 2, 0, operand);
        sorted.push((terms.text(operand)?, operand));
    }
    sorted.sort_by(|left, right| Str::order(&left.0, &right.0));
    let sorted: Vec<_> = sorted.into_iter().map(|(_, operand)| operand).collect();
    Ok(if sorted.is_empty() { neutral } else { terms.chain(kind, &sorted) })
}

/// The operands of a connective, or else the expression alone, without parentheses.
fn members(terms: &Terms<'_>, id: Id, connective: Kind) -> Vec<Id> {
    let id = terms.bare(id);
    let members = if terms.kind(id) == connective { terms.operands(id) } else { vec![id] };
    members.into_iter().map(|member| terms.bare(member)).collect()
}

/// Applies these laws and their duals to the clauses, and says whether any did apply:
/// `a || a && b` is `a`, `a || !a && b` is `a || b`, and `a && b || !a && b` is `b`.
fn shorten(terms: &mut Terms<'_>, inner: Kind, clauses: &mut Vec<Id>) -> Result<bool> {
    let mut parts: Vec<_> = clauses.iter().map(|clause| members(terms, *clause, inner)).collect();
    let mut changed = false;
    for right in 0..parts.len() {
        terms.afford(0, parts.len().saturating_mul(parts[right].len()))?;
        for left in (0..parts.len()).filter(|left| *left != right) {
            let (own, other) = (&parts[left], &parts[right]);
            if other.len() < 2 || own.len() != 1 && own.len() != other.len() {
                continue;
            }
            let mut unshared = own.iter().filter(|member| !other.contains(member));
            match (unshared.next(), unshared.next()) {
                (None, _) => parts[right].clear(),
                (Some(&member), None) => {
                    let negation = negation(terms, member);
                    let Some(position) = other.iter().position(|id| *id == terms.bare(negation)) else { continue };
                    let is_twin = own.len() == other.len();
                    parts[right].remove(position);
                    if is_twin {
                        parts[left].clear();
                    }
                }
                _ => continue,
            }
            changed = true;
        }
    }
    if changed {
        *clauses = parts.iter().filter(|part| !part.is_empty()).map(|part| terms.chain(inner, part)).collect();
    }
    Ok(changed)
}
