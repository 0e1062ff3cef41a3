//! Reading expressions from the parse, by precedence climbing.

use boa_fuse_job::run::Phase;
use pest::iterators::Pair;

use super::ast::{Binary, Clause, Expr, ExprKind, Signature, Type, TypeKind, Unary};
use super::{Depth, Parts, Result, Rule, literal, name, span, statement, types};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

pub fn read(pair: Pair<'_, Rule>, depth: Depth) -> Result<Expr<'_>> {
    chain(&mut Parts::inside(pair), depth)
}

pub fn arguments(pair: Option<Pair<'_, Rule>>, depth: Depth) -> Result<Vec<Expr<'_>>> {
    pair.into_iter().flat_map(Parts::inside).map(|argument| read(argument, depth)).collect()
}

/// Takes the operands and operators that come next.
pub fn chain<'a>(parts: &mut Parts<'a>, depth: Depth) -> Result<Expr<'a>> {
    let is_in_chain = |pair: &Pair<'_, Rule>| !matches!(pair.as_rule(), Rule::assigns | Rule::increment | Rule::emit);
    let items: Vec<_> = std::iter::from_fn(|| parts.0.next_if(is_in_chain)).collect();
    // At worst, every operator of the chain encloses its first operand.
    let is_operator = |pair: &&Pair<'_, Rule>| pair.as_rule() == Rule::infix;
    let longest = items.split(|pair| is_operator(&pair)).map(<[_]>::len).max().unwrap_or(0);
    let depth = depth.deeper(items.iter().filter(is_operator).count() + longest, span(&items[0]))?;
    climb(&mut items.into_iter().peekable(), 0, depth)
}

type Items<'a> = std::iter::Peekable<std::vec::IntoIter<Pair<'a, Rule>>>;

fn climb<'a>(items: &mut Items<'a>, floor: u8, depth: Depth) -> Result<Expr<'a>> {
    let mut left = unary(items, false, depth)?;
    while let Some((operator, level)) = items.peek().and_then(|pair| Binary::spelt(pair.as_str()))
        && level > floor
        && let Some(at) = items.next().as_ref().map(span)
    {
        let right = climb(items, level, depth)?;
        let span = left.span.to(right.span);
        left = Expr { kind: ExprKind::Binary(operator, at, Box::new(left), Box::new(right)), span };
    }
    Ok(left)
}

fn unary<'a>(items: &mut Items<'a>, is_negated: bool, depth: Depth) -> Result<Expr<'a>> {
    let first = items.next().expect("the grammar puts an operand after each operator");
    if first.as_rule() == Rule::prefix {
        let operator = match first.as_str() {
            "+" => Unary::Plus,
            "-" => Unary::Minus,
            "~" => Unary::Complement,
            _ => Unary::Not,
        };
        let operand = unary(items, operator == Unary::Minus, depth)?;
        return Ok(Expr { span: span(&first).to(operand.span), kind: ExprKind::Unary(operator, Box::new(operand)) });
    }
    if first.as_str() == literal::LEAST_MAGNITUDE && !is_negated {
        return Err(literal::too_large(span(&first)));
    }
    let mut expr = operand(first, depth)?;
    while let Some(pair) = items.next_if(|pair| pair.as_rule() != Rule::infix) {
        let (rule, span, base) = (pair.as_rule(), expr.span.to(span(&pair)), Box::new(expr));
        let mut parts = Parts::inside(pair);
        let kind = match rule {
            Rule::field => ExprKind::Field(base, parts.name()),
            Rule::call => ExprKind::Call(base, arguments(parts.next(), depth)?),
            _ => match (Box::new(read(parts.required(), depth)?), parts.next()) {
                (index, None) => ExprKind::Index(base, index),
                (start, Some(end)) => ExprKind::Slice(base, start, Box::new(read(end, depth)?)),
            },
        };
        expr = Expr { kind, span };
    }
    Ok(expr)
}

fn operand(pair: Pair<'_, Rule>, depth: Depth) -> Result<Expr<'_>> {
    let (rule, text, mut span) = (pair.as_rule(), pair.as_str(), span(&pair));
    let mut parts = Parts::inside(pair);
    let body = |pair| statement::read(pair, depth).map(Box::new);
    let kind = match rule {
        Rule::expression => return chain(&mut parts, depth),
        Rule::name => match (parts.name(), parts.next()) {
            (name, None) => {
                span = name.span;
                ExprKind::Name(name)
            }
            (name, Some(block)) => {
                ExprKind::Function(Box::new(Type { kind: TypeKind::Named(name), span: name.span }), body(block)?)
            }
        },
        Rule::composite => composite(parts, depth)?,
        Rule::function => ExprKind::Function(Box::new(types::read(parts.required(), depth)?), body(parts.required())?),
        Rule::traversal => ExprKind::Traversal(Box::new(types::signature(&mut parts, depth)?), body(parts.required())?),
        Rule::fixp => {
            let (first, second, ty) = (parts.name(), parts.name(), types::read(parts.required(), depth)?);
            let signature = Signature { parameters: vec![(first, ty)], ..types::signature(&mut parts, depth)? };
            ExprKind::Fixp(Box::new(signature), second, body(parts.required())?)
        }
        Rule::visitor => ExprKind::Visitor(parts.map(|pair| clause(pair, depth)).collect::<Result<_>>()?),
        _ => literal::read(rule, text, span)?,
    };
    Ok(Expr { kind, span })
}

fn composite(mut parts: Parts<'_>, depth: Depth) -> Result<ExprKind<'_>> {
    if parts.optional(Rule::no_pairs).is_some() {
        return Ok(ExprKind::Pairs(Vec::new()));
    }
    let (mut items, mut pairs) = (Vec::new(), Vec::new());
    for item in parts {
        let (span, mut parts) = (span(&item), Parts::inside(item));
        match (read(parts.required(), depth)?, parts.next()) {
            (item, None) => items.push(item),
            (key, Some(value)) => pairs.push((key, read(value, depth)?)),
        }
        if !items.is_empty() && !pairs.is_empty() {
            return Err(Diagnostic::error(span, "either every item has a key, or none has"));
        }
    }
    Ok(if pairs.is_empty() { ExprKind::Items(items) } else { ExprKind::Pairs(pairs) })
}

fn clause(pair: Pair<'_, Rule>, depth: Depth) -> Result<Clause<'_>> {
    let mut parts = Parts::inside(pair);
    let keyword = parts.name();
    let phase = if keyword.text == "before" { Phase::Before } else { Phase::After };
    let wildcard: Option<Span> = parts.optional(Rule::wildcard).as_ref().map(span);
    let variable = parts.optional(Rule::identifier).as_ref().map(name);
    let types: Vec<_> = std::iter::from_fn(|| parts.optional(Rule::type_name).as_ref().map(name)).collect();
    let span = keyword.span.to(types.last().map(|ty| ty.span).or(wildcard).unwrap_or(keyword.span));
    Ok(Clause { phase, name: variable, types, span, body: statement::read(parts.required(), depth)? })
}
