//! Matching calls with the signatures that the job crate declares. `boa_fuse_job::builtins` has their notation.

use std::sync::Arc;

use boa_fuse_job::catalog::{BUILTINS, Builtin};

use super::convert::{fit, fits};
use crate::ir::{Container, Expr, Op, Type};
use crate::source::Span;

/// The name of a function, or `Type.field`.
fn name(builtin: &Builtin) -> &'static str {
    builtin.signature.split(['(', ':']).next().unwrap_or_default()
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    BUILTINS.iter().map(|builtin| name(builtin) as &str)
}

pub fn named(wanted: &str) -> impl Iterator<Item = &'static Builtin> {
    BUILTINS.iter().filter(move |builtin| builtin.signature.starts_with(wanted) && name(builtin) == wanted)
}

/// The types that exist by having fields, each once for every field.
pub fn opaque_types() -> impl Iterator<Item = &'static str> {
    names().filter_map(|name| Some(name.split_once('.')?.0)).filter(|owner| Type::named(owner).is_none())
}

/// The type of the nodes of a graph or slice.
pub fn graph_node(graph: &Expr) -> Option<Type> {
    let field = |name| resolve(&format!("{}.{name}", graph.ty), &mut vec![graph.clone()], graph.span);
    match field("nodes").or_else(|| field("slice"))?.ty {
        Type::Container(_, node) => Some(Type::clone(&node)),
        _ => None,
    }
}

/// The call of the first overload that takes the arguments. They are left as they were if there is none.
pub fn resolve(name: &str, arguments: &mut Vec<Expr>, span: Span) -> Option<Expr> {
    let overloads: Vec<_> = named(name).map(Overload::read).collect();
    let attempts = [false, true].into_iter().flat_map(|widen| overloads.iter().map(move |overload| (overload, widen)));
    let (overload, (types, result)) =
        attempts.filter_map(|(overload, widen)| Some((overload, overload.accept(arguments, widen)?))).next()?;
    let mut operands: Vec<_> = arguments.drain(..).zip(&types).map(|(argument, ty)| fit(argument, ty)).collect();
    let omitted = overload.parameters.iter().skip(operands.len()).filter_map(|parameter| parameter.default.clone());
    operands.extend(omitted.map(|default| Expr { span, ..default }).collect::<Vec<_>>());
    Some(Expr::new(Op::Builtin(overload.builtin), operands, result, span))
}

struct Overload {
    builtin: &'static Builtin,
    parameters: Vec<Parameter>,
    result: Pattern,
}

struct Parameter {
    choices: Vec<Pattern>,
    is_variadic: bool,
    default: Option<Expr>,
}

enum Pattern {
    Exact(Type),
    Variable(&'static str),
    Class(fn(&Type) -> bool),
    Container(Container, Box<Pattern>),
    Map(Box<Pattern>, Box<Pattern>),
    Traversal(Box<Pattern>),
    /// It compares the values of the traversal beside it.
    Fixp,
}

type Bindings = Vec<(&'static str, Type)>;

impl Overload {
    fn read(builtin: &'static Builtin) -> Overload {
        let signature = builtin.signature;
        let (parameters, result) = match signature.split_once('(') {
            Some((_, rest)) => rest.rsplit_once(')').unwrap_or((rest, "")),
            None => (signature.split('.').next().unwrap_or_default(), &signature[name(builtin).len()..]),
        };
        Overload {
            builtin,
            parameters: parameters.split(", ").filter(|text| !text.is_empty()).map(Parameter::read).collect(),
            result: result.strip_prefix(": ").map_or(Pattern::Exact(Type::Void), Pattern::read),
        }
    }

    /// The types that the arguments take, and the type of the result.
    fn accept(&self, arguments: &[Expr], widen: bool) -> Option<(Vec<Type>, Type)> {
        let mut omitted = self.parameters.iter().skip(arguments.len());
        if omitted.any(|parameter| !parameter.is_variadic && parameter.default.is_none()) {
            return None;
        }
        let mut bindings = Bindings::new();
        let types = arguments.iter().enumerate().map(|(position, argument)| {
            let parameter = self.parameters.get(position).or(self.parameters.last().filter(|last| last.is_variadic))?;
            parameter.choices.iter().find_map(|pattern| match pattern.instantiate(&bindings) {
                Some(ty) => fits(argument, &ty, widen).then_some(ty),
                None => pattern.matches(&argument.ty, &mut bindings).then(|| argument.ty.clone()),
            })
        });
        Some((types.collect::<Option<_>>()?, self.result.instantiate(&bindings)?))
    }
}

impl Parameter {
    fn read(text: &'static str) -> Parameter {
        let (text, default) = text.split_once(" = ").map_or((text, None), |(text, default)| (text, Some(default)));
        let default = default.map(|literal| {
            let (op, ty) = match (literal.parse(), literal.parse()) {
                (Ok(number), _) => (Op::Int(number), Type::Int),
                (_, Ok(flag)) => (Op::Bool(flag), Type::Bool),
                _ => (Op::String(literal.trim_matches('"').to_owned()), Type::String),
            };
            Expr::leaf(op, ty, Span::default())
        });
        let choices = text.trim_end_matches("...").split('|').map(Pattern::read).collect();
        Parameter { choices, is_variadic: text.ends_with("..."), default }
    }
}

impl Pattern {
    fn read(text: &'static str) -> Pattern {
        let inner = |text| Box::new(Pattern::read(text));
        if let Some((key, value)) = text.strip_prefix("map[").and_then(|rest| rest.split_once("] of ")) {
            return Pattern::Map(inner(key), inner(value));
        }
        match text.split_once(" of ").unwrap_or((text, "")) {
            ("array", item) => Pattern::Container(Container::Array, inner(item)),
            ("stack", item) => Pattern::Container(Container::Stack, inner(item)),
            ("queue", item) => Pattern::Container(Container::Queue, inner(item)),
            ("set", item) => Pattern::Container(Container::Set, inner(item)),
            ("traversal", value) => Pattern::Traversal(inner(if value.is_empty() { "T" } else { value })),
            ("fixp", _) => Pattern::Fixp,
            ("any", _) => Pattern::Class(|_| true),
            ("node", _) => Pattern::Class(|ty| matches!(ty, Type::Node(_))),
            ("enum", _) => Pattern::Class(Type::is_enum),
            (name, _) if name.len() == 1 => Pattern::Variable(name),
            (name, _) => Pattern::Exact(Type::named(name).unwrap_or(Type::Opaque(name))),
        }
    }

    /// The one type that the pattern stands for, if there is only one.
    fn instantiate(&self, bindings: &Bindings) -> Option<Type> {
        let inner = |pattern: &Pattern| pattern.instantiate(bindings).map(Arc::new);
        let bound = |name| bindings.iter().find(|(bound, _)| *bound == name).map(|(_, ty)| ty.clone());
        match self {
            Pattern::Exact(ty) => Some(ty.clone()),
            Pattern::Variable(name) => bound(*name),
            Pattern::Container(container, item) => Some(Type::Container(*container, inner(item)?)),
            Pattern::Map(key, value) => Some(Type::Map(inner(key)?, inner(value)?)),
            Pattern::Traversal(value) => Some(Type::Traversal(inner(value)?)),
            Pattern::Fixp => Some(Type::Fixp(bound("T")?.into())),
            Pattern::Class(_) => None,
        }
    }

    fn matches(&self, ty: &Type, bindings: &mut Bindings) -> bool {
        match (self, ty) {
            _ if let Some(expected) = self.instantiate(bindings) => expected == *ty,
            (Pattern::Variable(name), _) => {
                bindings.push((name, ty.clone()));
                true
            }
            (Pattern::Class(test), _) => test(ty),
            (Pattern::Container(wanted, item), Type::Container(container, ty)) => {
                wanted == container && item.matches(ty, bindings)
            }
            (Pattern::Map(key, value), Type::Map(key_type, value_type)) => {
                key.matches(key_type, bindings) && value.matches(value_type, bindings)
            }
            (Pattern::Traversal(value), Type::Traversal(ty)) => value.matches(ty, bindings),
            (Pattern::Fixp, Type::Fixp(_)) => true,
            _ => false,
        }
    }
}
