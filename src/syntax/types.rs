//! Reading types from the parse.

use pest::iterators::Pair;

use super::ast::{Component, Container, Name, Output, Signature, Type, TypeKind};
use super::{Depth, Parts, Result, Rule, expression, name, span};

pub fn read(pair: Pair<'_, Rule>, depth: Depth) -> Result<Type<'_>> {
    let (rule, whole, span) = (pair.as_rule(), name(&pair), span(&pair));
    let depth = depth.deeper(1, span)?;
    let mut parts = Parts::inside(pair);
    let inner = |pair| component(pair, depth).map(|component| Box::new(component.ty));
    let kind = match rule {
        Rule::type_name => TypeKind::Named(whole),
        Rule::container => {
            let container = match parts.required().as_str() {
                "array" => Container::Array,
                "stack" => Container::Stack,
                "queue" => Container::Queue,
                _ => Container::Set,
            };
            TypeKind::Container(container, inner(parts.required())?)
        }
        Rule::map_type => TypeKind::Map(inner(parts.required())?, inner(parts.required())?),
        Rule::tuple_type => TypeKind::Tuple(parts.map(|pair| component(pair, depth)).collect::<Result<_>>()?),
        // Boa requires a value for each member, and gives no way to read it.
        Rule::enum_type => TypeKind::Enum(parts.map(|member| Parts::inside(member).name()).collect()),
        Rule::function_type => TypeKind::Function(Box::new(signature(&mut parts, depth)?)),
        Rule::output_type => TypeKind::Output(Box::new(output(parts, depth)?)),
        _ => unreachable!("{rule:?} is not a type"),
    };
    Ok(Type { kind, span })
}

/// Takes the parameters and the result that come next.
pub fn signature<'a>(parts: &mut Parts<'a>, depth: Depth) -> Result<Signature<'a>> {
    let parameters = std::iter::from_fn(|| parts.optional(Rule::parameter)).map(|pair| parameter(pair, depth));
    let parameters = parameters.collect::<Result<_>>()?;
    let result = parts.optional(Rule::result).map(|result| read(Parts::inside(result).required(), depth));
    Ok(Signature { parameters, result: result.transpose()? })
}

fn parameter(pair: Pair<'_, Rule>, depth: Depth) -> Result<(Name<'_>, Type<'_>)> {
    let mut parts = Parts::inside(pair);
    Ok((parts.name(), read(parts.required(), depth)?))
}

fn component(pair: Pair<'_, Rule>, depth: Depth) -> Result<Component<'_>> {
    let mut parts = Parts::inside(pair);
    Ok(Component { name: parts.optional(Rule::identifier).as_ref().map(name), ty: read(parts.required(), depth)? })
}

fn output(mut parts: Parts<'_>, depth: Depth) -> Result<Output<'_>> {
    let wrapped = |pair| component(Parts::inside(pair).required(), depth);
    Ok(Output {
        aggregator: parts.name(),
        arguments: expression::arguments(parts.optional(Rule::arguments), depth)?,
        indices: std::iter::from_fn(|| parts.optional(Rule::output_index)).map(wrapped).collect::<Result<_>>()?,
        value: component(parts.required(), depth)?,
        weight: parts.optional(Rule::output_weight).map(wrapped).transpose()?,
        format: parts.next().as_ref().map(span),
    })
}
