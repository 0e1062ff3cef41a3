//! The fields of graphs, their nodes and their edges.

use std::rc::Rc;

use super::model::{Edge, Form, Graph, Handle, Label, Vertex};
use crate::schema::{EdgeLabel, EdgeType, Kind};
use crate::value::Object;
use crate::{List, Map, Node, Result, Set, Str, Value};

/// The nodes, in order of their ids.
///
/// Boa: `CFG.nodes: set of CFGNode`
/// Boa: `CDG.nodes: set of CDGNode`
/// Boa: `DDG.nodes: set of DDGNode`
/// Boa: `PDG.nodes: set of PDGNode`
/// Boa: `PDTree.nodes: set of TreeNode`
pub fn nodes(graph: &Value) -> Result<Set> {
    let graph = Handle::graph(graph)?;
    Ok(graph.members.iter().map(|id| graph.vertex(*id)).collect())
}

/// Whether there is an `if`, a `switch` or a `throw`.
///
/// Boa: `CFG.isBranchPresent: bool`
pub fn has_branch(graph: &Value) -> Result<bool> {
    Ok(Handle::graph(graph)?.body.has_branch)
}

/// Whether an `if` or a `switch` stands inside another.
///
/// Boa: `CFG.nestedBranchPresent: bool`
pub fn has_nested_branch(graph: &Value) -> Result<bool> {
    Ok(Handle::graph(graph)?.body.has_nested_branch)
}

/// Whether there is a loop.
///
/// Boa: `CFG.isLoopPresent: bool`
pub fn has_loop(graph: &Value) -> Result<bool> {
    Ok(Handle::graph(graph)?.body.has_loop)
}

/// The method.
///
/// Boa: `CFG.md: Method`
pub fn method(graph: &Value) -> Result<Node> {
    Ok(Handle::graph(graph)?.body.method)
}

/// Always `this`, as in Boa.
///
/// Boa: `CFG.class_name: string`
pub fn class_name(graph: &Value) -> Result<Str> {
    Handle::graph(graph).map(|_| Str::borrowed("this"))
}

/// The control-flow graph that this one was made from.
///
/// Boa: `CDG.cfg: CFG`
pub fn flow_graph(graph: &Value) -> Result<Value> {
    Ok(Handle::graph(graph)?.flow.clone().map_or(Value::Undefined, Handle::value))
}

/// For each assignment that is read, the nodes that read it.
///
/// Boa: `DDG.defUseNodes: map[DDGNode] of set of DDGNode`
pub fn readers(graph: &Value) -> Result<Map> {
    let (graph, readers) = (Handle::graph(graph)?, Map::default());
    for edges in graph.edges().chunk_by(|left, right| left.from == right.from).filter(|edges| edges[0].from != 0) {
        readers.insert(
            graph.vertex(edges[0].from).key(),
            Value::Set(edges.iter().map(|edge| graph.vertex(edge.to)).collect()),
        );
    }
    Ok(readers)
}

/// The number of nodes.
///
/// Boa: `gettotalnodes(PDG|PDGSlicer): int`
pub fn gettotalnodes(graph: &Value) -> Result<i64> {
    Ok(Handle::graph(graph)?.members.len() as i64)
}

/// The number of nodes that branch.
///
/// Boa: `gettotalcontrolnodes(PDG|PDGSlicer): int`
pub fn gettotalcontrolnodes(graph: &Value) -> Result<i64> {
    let graph = Handle::graph(graph)?;
    Ok(graph.members.iter().filter(|id| graph.step(**id).is_control()).count() as i64)
}

/// The number of edges.
///
/// Boa: `gettotaledges(PDG|PDGSlicer): int`
pub fn gettotaledges(graph: &Value) -> Result<i64> {
    Ok(Handle::graph(graph)?.edges().len() as i64)
}

/// The node's position in its method, from the entry, 0, to the exit.
///
/// Boa: `CFGNode.id: int`
/// Boa: `CDGNode.id: int`
/// Boa: `DDGNode.id: int`
/// Boa: `PDGNode.id: int`
/// Boa: `TreeNode.id: int`
pub fn id(node: &Value) -> Result<i64> {
    Ok(node.vertex()?.id.into())
}

/// What the node does.
///
/// Boa: `CFGNode.kind: NodeType`
/// Boa: `CDGNode.kind: NodeType`
/// Boa: `DDGNode.kind: NodeType`
/// Boa: `PDGNode.kind: NodeType`
/// Boa: `TreeNode.kind: NodeType`
pub fn kind(node: &Value) -> Result<Kind> {
    Ok(node.vertex()?.step().kind)
}

/// The statement, which is undefined for a node that is only an expression.
///
/// Boa: `CFGNode.stmt: Statement`
/// Boa: `CDGNode.stmt: Statement`
/// Boa: `DDGNode.stmt: Statement`
/// Boa: `PDGNode.stmt: Statement`
/// Boa: `TreeNode.stmt: Statement`
pub fn statement(node: &Value) -> Result<Value> {
    Ok(node.vertex()?.step().statement.into())
}

/// The expression that the node evaluates, tests or returns, which is undefined if there is none.
///
/// Boa: `CFGNode.expr: Expression`
/// Boa: `CDGNode.expr: Expression`
/// Boa: `DDGNode.expr: Expression`
/// Boa: `PDGNode.expr: Expression`
/// Boa: `TreeNode.expr: Expression`
pub fn expression(node: &Value) -> Result<Value> {
    Ok(node.vertex()?.step().expression.into())
}

/// The nodes that this one has edges to, in order of their ids.
///
/// Boa: `CFGNode.successors: array of CFGNode`
/// Boa: `CDGNode.successors: array of CDGNode`
/// Boa: `DDGNode.successors: array of DDGNode`
/// Boa: `PDGNode.successors: array of PDGNode`
/// Boa: `TreeNode.children: array of TreeNode`
pub fn successors(node: &Value) -> Result<List> {
    neighbours(node, true)
}

/// The nodes that have edges to this one, in order of their ids.
///
/// Boa: `CFGNode.predecessors: array of CFGNode`
/// Boa: `CDGNode.predecessors: array of CDGNode`
/// Boa: `DDGNode.predecessors: array of DDGNode`
/// Boa: `PDGNode.predecessors: array of PDGNode`
pub fn predecessors(node: &Value) -> Result<List> {
    neighbours(node, false)
}

fn neighbours(node: &Value, forward: bool) -> Result<List> {
    let Vertex { graph, id } = node.vertex()?;
    Ok(graph.neighbours(*id, forward).map(|id| graph.vertex(id)).collect())
}

/// The name of the method that the node calls, or the kind of its expression or statement.
///
/// Boa: `CFGNode.name: string`
pub fn name(node: &Value) -> Result<Str> {
    Ok(Str::borrowed(Vertex::of(node, Form::Flow)?.step().name))
}

/// The same node in the control-flow graph.
///
/// Boa: `CDGNode.cfg_node: CFGNode`
pub fn flow_node(node: &Value) -> Result<Value> {
    let node = Vertex::of(node, Form::Control)?;
    Ok(node.graph.flow.as_ref().map(|flow| flow.vertex(node.id)).into())
}

/// An edge as a value.
struct Link {
    graph: Rc<Graph>,
    edge: Edge,
}

impl Object for Link {
    fn identity(&self) -> (usize, usize) {
        (Rc::as_ptr(&self.graph).addr(), self.edge.from as usize * self.graph.id_limit() + self.edge.to as usize)
    }
}

/// The edge from the first node to the second, which is undefined if there is none.
///
/// Boa: `getoutedge(CFGNode, CFGNode): CFGEdge`
/// Boa: `getoutedge(CDGNode, CDGNode): CDGEdge`
/// Boa: `getoutedge(DDGNode, DDGNode): DDGEdge`
/// Boa: `getoutedge(PDGNode, PDGNode): PDGEdge`
pub fn getoutedge(from: &Value, to: &Value) -> Result<Value> {
    let (Vertex { graph, id }, to) = (from.vertex()?, to.vertex()?);
    let edge = graph.edges_from(*id).iter().find(|edge| edge.to == to.id && Rc::ptr_eq(graph, &to.graph));
    Ok(edge.map(|edge| Value::new_object(Link { graph: graph.clone(), edge: edge.clone() })).into())
}

/// The edge to the first node from the second, which is undefined if there is none.
///
/// Boa: `getinedge(CFGNode, CFGNode): CFGEdge`
/// Boa: `getinedge(CDGNode, CDGNode): CDGEdge`
/// Boa: `getinedge(DDGNode, DDGNode): DDGEdge`
/// Boa: `getinedge(PDGNode, PDGNode): PDGEdge`
pub fn getinedge(to: &Value, from: &Value) -> Result<Value> {
    getoutedge(from, to)
}

/// The node that the edge leaves.
///
/// Boa: `CFGEdge.src: CFGNode`
/// Boa: `CDGEdge.src: CDGNode`
/// Boa: `DDGEdge.src: DDGNode`
/// Boa: `PDGEdge.src: PDGNode`
pub fn source(edge: &Value) -> Result<Value> {
    edge.object().map(|Link { graph, edge }| graph.vertex(edge.from))
}

/// The node that the edge enters.
///
/// Boa: `CFGEdge.dest: CFGNode`
/// Boa: `CDGEdge.dest: CDGNode`
/// Boa: `DDGEdge.dest: DDGNode`
/// Boa: `PDGEdge.dest: PDGNode`
pub fn destination(edge: &Value) -> Result<Value> {
    edge.object().map(|Link { graph, edge }| graph.vertex(edge.to))
}

/// When the edge is taken. An edge to a `case` is `NIL`.
///
/// Boa: `CFGEdge.label: EdgeLabel`
/// Boa: `CDGEdge.label: EdgeLabel`
/// Boa: `DDGEdge.label: EdgeLabel`
/// Boa: `PDGEdge.label: EdgeLabel`
pub fn label(edge: &Value) -> Result<Kind> {
    let Link { graph, edge } = edge.object()?;
    let is_program = matches!(graph.form, Form::Program | Form::Slice);
    Ok(match edge.label {
        Label::Plain => EdgeLabel::DEFAULT,
        Label::True => EdgeLabel::TRUE,
        Label::False => EdgeLabel::FALSE,
        Label::Back if !is_program => EdgeLabel::BACKEDGE,
        Label::Variable(_) if is_program => EdgeLabel::VARDEF,
        Label::Back | Label::Case(_) | Label::Variable(_) => EdgeLabel::NIL,
    })
}

/// Whether the edge is a dependence of control or of data.
///
/// Boa: `PDGEdge.kind: EdgeType`
pub fn dependence(edge: &Value) -> Result<Kind> {
    Ok(if edge.object::<Link>()?.edge.label.is_data() { EdgeType::DATA } else { EdgeType::CONTROL })
}
