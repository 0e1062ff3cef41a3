//! Reading statements from the parse.

use pest::iterators::Pair;

use super::ast::{Binary, Expr, ExprKind, Quantifier, Statement, StatementKind};
use super::{Depth, Parts, Result, Rule, expression, span, types};

pub fn read(pair: Pair<'_, Rule>, depth: Depth) -> Result<Statement<'_>> {
    let (rule, span) = (pair.as_rule(), span(&pair));
    let depth = depth.deeper(1, span)?;
    let mut parts = Parts::inside(pair);
    let body = |pair| read(pair, depth).map(Box::new);
    let expr = |pair| expression::read(pair, depth);
    let kind = match rule {
        Rule::block | Rule::empty => StatementKind::Block(all(parts, depth)?),
        Rule::type_declaration => StatementKind::Type(parts.name(), types::read(parts.required(), depth)?),
        Rule::declaration => {
            let (is_static, name) = (parts.optional(Rule::static_word).is_some(), parts.name());
            let ty = parts.0.next_if(|part| part.as_rule() != Rule::expression);
            let ty = ty.map(|ty| types::read(ty, depth)).transpose()?;
            StatementKind::Declare { is_static, name, ty, value: parts.next().map(expr).transpose()? }
        }
        Rule::action => action(parts, depth)?,
        Rule::if_statement => StatementKind::If {
            condition: expr(parts.required())?,
            then: body(parts.required())?,
            otherwise: parts.next().map(body).transpose()?,
        },
        Rule::for_statement => StatementKind::Loop {
            start: parts.required().into_inner().next().map(body).transpose()?,
            condition: parts.required().into_inner().next().map(expr).transpose()?,
            step: parts.required().into_inner().next().map(body).transpose()?,
            body: body(parts.required())?,
        },
        Rule::while_statement => {
            let condition = Some(expr(parts.required())?);
            StatementKind::Loop { start: None, condition, step: None, body: body(parts.required())? }
        }
        Rule::do_statement => StatementKind::Do { body: body(parts.required())?, condition: expr(parts.required())? },
        Rule::quantified => StatementKind::Quantified {
            quantifier: match parts.required().as_str() {
                "foreach" => Quantifier::Foreach,
                "exists" => Quantifier::Exists,
                _ => Quantifier::Ifall,
            },
            name: parts.name(),
            ty: types::read(parts.required(), depth)?,
            condition: expr(parts.required())?,
            body: body(parts.required())?,
        },
        Rule::switch_statement => {
            let subject = expr(parts.required())?;
            let cases = parts
                .map(Parts::inside)
                .map(|mut case| Ok((expression::arguments(case.optional(Rule::arguments), depth)?, all(case, depth)?)));
            StatementKind::Switch { subject, cases: cases.collect::<Result<_>>()? }
        }
        Rule::return_statement => StatementKind::Return(parts.next().map(expr).transpose()?),
        Rule::jump => match parts.required().as_str() {
            "break" => StatementKind::Break,
            "continue" => StatementKind::Continue,
            _ => StatementKind::Stop,
        },
        _ => unreachable!("{rule:?} is not a statement"),
    };
    Ok(Statement { kind, span })
}

fn all(parts: Parts<'_>, depth: Depth) -> Result<Vec<Statement<'_>>> {
    parts.map(|pair| read(pair, depth)).collect()
}

/// A statement that starts with an expression.
fn action(mut parts: Parts<'_>, depth: Depth) -> Result<StatementKind<'_>> {
    let target = expression::chain(&mut parts, depth)?;
    let Some(tail) = parts.next() else { return Ok(StatementKind::Evaluate(target)) };
    // `+=` and `++` both name their operator before their last character.
    let operator = || Binary::spelt(&tail.as_str()[..tail.as_str().len() - 1]).map(|(operator, _)| operator);
    Ok(match tail.as_rule() {
        Rule::assigns => {
            StatementKind::Assign { target, operator: operator(), value: expression::read(parts.required(), depth)? }
        }
        Rule::increment => {
            let value = Expr { kind: ExprKind::Int(1), span: span(&tail) };
            StatementKind::Assign { target, operator: operator(), value }
        }
        _ => {
            let mut parts = Parts::inside(tail);
            let value = expression::read(parts.required(), depth)?;
            let weight = parts.next().map(|weight| expression::read(weight, depth)).transpose()?;
            StatementKind::Emit { target, value, weight }
        }
    })
}
