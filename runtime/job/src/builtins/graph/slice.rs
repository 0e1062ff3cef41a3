//! Slices, and the renaming and digests that let dependence graphs be compared.

use std::collections::HashMap;
use std::rc::Rc;

use super::dependence::{getpdg, program_graph};
use super::model::{Body, Form, Graph, Handle, Id, Label};
use super::{flow, variables};
use crate::builtins::pretty::prettyprint;
use crate::forest::{Builder, Target};
use crate::run::budget::reserve;
use crate::schema::{Expression, NodeType, Variable};
use crate::{List, Node, Program, Result, Str, Value, services};

/// The part of a program-dependence graph that depends on the node with an id. With `true`, its variables are
/// renamed as by `normalize`.
///
/// Boa: `getpdgslice(Method, int, bool): PDGSlicer`
/// Boa: `getpdgslice(PDG, int, bool): PDGSlicer`
pub fn getpdgslice(program: &Program, source: &Value, id: i64, normalizes: bool) -> Result<Value> {
    let whole = match source {
        Value::Node(method) => getpdg(program, *method, false)?,
        _ => source.clone(),
    };
    if !whole.is_defined() {
        return Ok(whole);
    }
    let slice = slice(&*Handle::graph(&whole)?, id);
    program.work(slice.id_limit() + slice.edges().len())?;
    Ok(Handle::value(if normalizes { renamed(program, &slice) } else { slice }))
}

/// The control-flow nodes that depend on the node with an id. The ids are those of `getpdg(method, true)`.
///
/// Boa: `getcfgslice(Method, int): CFGSlicer`
pub fn getcfgslice(program: &Program, method: Node, id: i64) -> Result<Value> {
    let Some(flow) = flow::build(program, method, true)? else { return Ok(Value::Undefined) };
    Ok(Handle::value(slice(&program_graph(program, &flow)?, id)))
}

/// The nodes, in order.
///
/// Boa: `CFGSlicer.slice: array of CFGNode`
pub fn flow_slice(slice: &Value) -> Result<List> {
    let slice = Handle::graph(slice)?;
    Ok(slice.flow.iter().flat_map(|flow| slice.members.iter().map(|id| flow.vertex(*id))).collect())
}

/// The nodes, in order.
///
/// Boa: `PDGSlicer.slice: array of PDGNode`
pub fn program_slice(slice: &Value) -> Result<List> {
    let slice = Handle::graph(slice)?;
    Ok(slice.members.iter().map(|id| slice.vertex(*id)).collect())
}

/// The node that the slice starts from, if there is one with its id.
///
/// Boa: `PDGSlicer.entrynodes: array of PDGNode`
pub fn entry_nodes(slice: &Value) -> Result<List> {
    let slice = Handle::graph(slice)?;
    Ok(slice.roots().iter().map(|id| slice.vertex(*id)).collect())
}

/// Renames the graph's variables to `var$1`, `var$2` and so on, and gives the graph.
///
/// Boa: `normalize(PDG): PDG` (Mutates)
pub fn normalize(program: &Program, graph: &Value) -> Result<Value> {
    let renamed = renamed(program, &*Handle::graph(graph)?);
    graph.object::<Handle>()?.0.replace(Rc::new(renamed));
    Ok(graph.clone())
}

/// A digest of the code and the edges, by an algorithm such as `"MD5"` or `"SHA-1"`.
///
/// Boa: `getcrypthash(PDG|PDGSlicer, string): string`
pub fn getcrypthash(program: &Program, graph: &Value, algorithm: &str) -> Result<Str> {
    let graph = Handle::graph(graph)?;
    let (mut text, mut seen, mut pending) = (String::new(), vec![false; graph.id_limit()], graph.roots().to_vec());
    // A node counts once for each edge that reached it before its turn, as in Boa's digests.
    while let Some(id) = pending.pop() {
        seen[id as usize] = true;
        program.work(graph.edges_from(id).len())?;
        reserve(0)?;
        for code in graph.step(id).code() {
            text += &prettyprint(code);
        }
        for edge in graph.edges_from(id) {
            text += edge.label.dependence();
            text += &edge.label.text();
            pending.extend((!seen[edge.to as usize]).then_some(edge.to));
        }
    }
    services::digest(algorithm, &text)
}

fn slice(whole: &Graph, id: i64) -> Graph {
    let root = Id::try_from(id).ok().filter(|id| whole.members.binary_search(id).is_ok());
    let mut members = whole.search(root.as_slice(), true, true).preorder;
    members.sort_unstable();
    let edges = members.iter().flat_map(|id| whole.edges_from(*id)).cloned().collect();
    let mut slice = Graph::new(Form::Slice, whole.body.clone(), edges);
    (slice.members, slice.root, slice.flow) = (members, root.unwrap_or(0), whole.flow.clone());
    slice
}

type Names = HashMap<&'static str, Str>;

/// Variables are numbered in the order in which a walk from the root meets them.
fn renamed(program: &Program, graph: &Graph) -> Graph {
    let mut names = Names::new();
    for id in graph.search(graph.roots(), true, true).preorder {
        for name in [variables::assigned(graph.step(id)), variables::used(graph.step(id))].concat() {
            let number = names.len() + 1;
            names.entry(name).or_insert_with(|| format!("var${number}").into());
        }
    }

    let (mut body, mut builder, mut copies) = (Body::clone(&graph.body), Builder::default(), Vec::new());
    for (id, step) in (0..).zip(&mut body.steps) {
        if graph.members.binary_search(&id).is_ok() {
            for code in step.statement.iter_mut().chain(&mut step.expression) {
                copies.push((copy_renamed(&mut builder, *code, &names), code));
            }
        }
    }
    let forest = program.keep_columns(builder.finish());
    copies.into_iter().for_each(|(index, code)| *code = forest.node(index));

    let mut edges = graph.edges().to_vec();
    for edge in &mut edges {
        if let Label::Variable(name) = &mut edge.label {
            *name = names.get(&**name).unwrap_or(name).clone();
        }
    }
    let mut renamed = Graph::new(graph.form, Rc::new(body), edges);
    (renamed.members, renamed.root, renamed.flow) = (graph.members.clone(), graph.root, graph.flow.clone());
    renamed
}

fn copy_renamed(builder: &mut Builder, node: Node, names: &Names) -> u32 {
    let name_role = match node.ty() {
        NodeType::Expression => Some(Expression::variable),
        NodeType::Variable => Some(Variable::name),
        _ => None,
    };
    let open = builder.open();
    for (role, target) in node.edges() {
        match target {
            Target::Text(text) if Some(role) == name_role => {
                let parts: Vec<_> = text.split('.').map(|part| names.get(part).map_or(part, |new| new)).collect();
                builder.text(role, &parts.join("."));
            }
            _ => builder.copy_edge(role, target, |builder, child| copy_renamed(builder, child, names)),
        }
    }
    builder.close(open, node.ty(), node.kind())
}
