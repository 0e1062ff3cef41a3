//! The variables that a node defines and uses, judged by their names alone.

use super::model::{Form, Handle, Id, Step, Vertex};
use crate::schema::{EnumType, Expression, ExpressionKind, Variable};
use crate::{Node, Result, Set, Str, Value};

/// The variable that the node assigns, or nothing. Several are joined by commas.
///
/// Boa: `CFGNode.defVariables: string`
pub fn defined_variables(node: &Value) -> Result<Str> {
    Ok(defined(Vertex::of(node, Form::Flow)?.step()))
}

/// The variables that the node reads.
///
/// Boa: `CFGNode.useVariables: set of string`
/// Boa: `get_variable_used(CFGNode): set of string`
pub fn used_variables(node: &Value) -> Result<Set> {
    Ok(used(Vertex::of(node, Form::Flow)?.step()).into_iter().map(Str::borrowed).collect())
}

/// The variables that the node assigns.
///
/// Boa: `get_variable_def(CFGNode): set of string`
pub fn get_variable_def(node: &Value) -> Result<Set> {
    Ok(assigned(Vertex::of(node, Form::Flow)?.step()).into_iter().map(Str::borrowed).collect())
}

/// The ids of the other nodes that assign a variable which this one assigns.
///
/// Boa: `get_variable_killed(CFG, CFGNode): set of string`
pub fn get_variable_killed(graph: &Value, node: &Value) -> Result<Set> {
    let (graph, node) = (Handle::graph(graph)?, Vertex::of(node, Form::Flow)?);
    let names = assigned(node.step());
    let kills = |id: &&Id| **id != node.id && assigned(graph.step(**id)).iter().any(|name| names.contains(name));
    Ok(graph.members.iter().filter(kills).map(|id| Str::from(id.to_string())).collect())
}

pub(super) fn defined(step: &Step) -> Str {
    match assigned(step)[..] {
        [] => Str::borrowed(""),
        [name] => Str::borrowed(name),
        ref names => names.join(", ").into(),
    }
}

pub(super) fn assigned(step: &Step) -> Vec<&'static str> {
    fn collect(expression: Node, names: &mut Vec<&'static str>) {
        let kind = expression.kind();
        let name = if kind == ExpressionKind::VARDECL {
            let variable = expression.node(Expression::variable_decls);
            variable
                .filter(|variable| variable.has(Variable::initializer))
                .map(|variable| variable.text(Variable::name))
        } else if matches!(kind, ExpressionKind::OP_INC | ExpressionKind::OP_DEC)
            || EnumType::ExpressionKind.info().names[kind as usize].starts_with("ASSIGN")
        {
            expression.node(Expression::expressions).map(|target| target.text(Expression::variable))
        } else {
            return expression.nodes(Expression::expressions).for_each(|operand| collect(operand, names));
        };
        names.extend(name.filter(|name| !name.is_empty()).map(owner));
    }
    let mut names = Vec::new();
    match step.expression {
        _ if !step.binds.is_empty() => names.push(step.binds),
        Some(expression) => collect(expression, &mut names),
        None => {}
    }
    names
}

/// In the order of the source, with repeats.
pub(super) fn used(step: &Step) -> Vec<&'static str> {
    fn collect(expression: Node, names: &mut Vec<&'static str>) {
        let operands = expression.nodes(Expression::expressions);
        if expression.has(Expression::variable) {
            names.push(if operands.len() > 0 { "this" } else { owner(expression.text(Expression::variable)) });
        }
        // As in Boa, neither the target of a plain assignment nor the receiver of a call is read.
        let unread = match expression.kind() {
            ExpressionKind::ASSIGN => 1,
            ExpressionKind::METHODCALL => operands.len(),
            _ => 0,
        };
        operands.skip(unread).for_each(|operand| collect(operand, names));
        for variable in expression.nodes(Expression::variable_decls) {
            variable.nodes(Variable::initializer).for_each(|initializer| collect(initializer, names));
        }
        expression.nodes(Expression::method_args).for_each(|argument| collect(argument, names));
    }
    let mut names = Vec::new();
    step.expression.into_iter().for_each(|expression| collect(expression, &mut names));
    names
}

/// A qualified name stands for the object that holds its last part: `a.b.c` for `b`.
fn owner(name: &str) -> &str {
    name.rsplit('.').nth(1).unwrap_or(name)
}
