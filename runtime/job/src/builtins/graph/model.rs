//! The one representation of graphs, and the values by which programs hold them.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use crate::builtins::pretty::prettyprint;
use crate::schema::{GraphNodeKind, Kind};
use crate::value::Object;
use crate::{Node, Result, Str, Value, fail, hash};

/// A node's position in its method, from the entry, 0, to the exit.
pub type Id = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Flow,
    Control,
    Data,
    Program,
    Slice,
    PostDominators,
}

pub struct Graph {
    pub form: Form,
    pub body: Rc<Body>,
    /// The ids of this graph's nodes, in order.
    pub members: Vec<Id>,
    /// Where a forward walk starts.
    pub root: Id,
    /// The control-flow graph that this one was derived from.
    pub flow: Option<Rc<Graph>>,
    outgoing: Adjacency,
    incoming: OnceCell<Adjacency>,
}

/// What all the graphs of a method have in common.
#[derive(Clone)]
pub struct Body {
    pub method: Node,
    pub steps: Vec<Step>,
    pub has_loop: bool,
    pub has_branch: bool,
    pub has_nested_branch: bool,
}

/// The code at one node.
#[derive(Clone, Copy)]
pub struct Step {
    pub kind: Kind,
    pub name: &'static str,
    pub statement: Option<Node>,
    pub expression: Option<Node>,
    /// The variable of a for-each loop, or nothing.
    pub binds: &'static str,
}

#[derive(Clone)]
pub struct Edge {
    pub from: Id,
    pub to: Id,
    pub label: Label,
}

#[derive(Clone, PartialEq)]
pub enum Label {
    Plain,
    True,
    False,
    Back,
    Case(Node),
    /// A data dependence.
    Variable(Str),
}

/// Edges sorted by one end. Those of node `n` are `edges[starts[n]..starts[n + 1]]`.
struct Adjacency {
    edges: Vec<Edge>,
    starts: Vec<u32>,
}

impl Graph {
    /// Of several edges between the same two nodes, the first counts.
    pub fn new(form: Form, body: Rc<Body>, mut edges: Vec<Edge>) -> Graph {
        edges.sort_by_key(|edge| (edge.from, edge.to));
        edges.dedup_by_key(|edge| (edge.from, edge.to));
        let len = body.steps.len() as Id;
        let last = len.saturating_sub(1);
        Graph {
            form,
            members: (0..if matches!(form, Form::Flow | Form::PostDominators) { len } else { last }).collect(),
            root: if form == Form::PostDominators { last } else { 0 },
            flow: None,
            outgoing: Adjacency::new(edges, len, |edge| edge.from),
            incoming: OnceCell::new(),
            body,
        }
    }

    pub fn derive(self: &Rc<Self>, form: Form, edges: Vec<Edge>) -> Graph {
        Graph { flow: Some(self.clone()), ..Graph::new(form, self.body.clone(), edges) }
    }

    /// One more than the highest id that a node can have.
    pub fn id_limit(&self) -> usize {
        self.body.steps.len()
    }

    pub fn step(&self, id: Id) -> &Step {
        &self.body.steps[id as usize]
    }

    pub fn edges(&self) -> &[Edge] {
        &self.outgoing.edges
    }

    pub fn edges_from(&self, id: Id) -> &[Edge] {
        self.outgoing.of(id)
    }

    /// The successors of a node, or else its predecessors, in order.
    pub fn neighbours(&self, id: Id, forward: bool) -> impl DoubleEndedIterator<Item = Id> {
        let reverse = || {
            let mut edges = self.edges().to_vec();
            edges.sort_by_key(|edge| edge.to);
            Adjacency::new(edges, self.id_limit() as Id, |edge| edge.to)
        };
        let side = if forward { &self.outgoing } else { self.incoming.get_or_init(reverse) };
        side.of(id).iter().map(move |edge| if forward { edge.to } else { edge.from })
    }

    /// The nodes that a depth-first search reaches, as it enters them and as it leaves them.
    pub fn search(&self, roots: &[Id], forward: bool, highest_first: bool) -> Search {
        let mut search = Search::default();
        let mut seen = vec![false; self.id_limit()];
        let mut pending: Vec<_> = roots.iter().map(|root| (*root, false)).collect();
        while let Some((id, is_leaving)) = pending.pop() {
            if is_leaving {
                search.postorder.push(id);
            } else if !std::mem::replace(&mut seen[id as usize], true) {
                search.preorder.push(id);
                pending.push((id, true));
                let first = pending.len();
                pending.extend(self.neighbours(id, forward).map(|next| (next, false)));
                if !highest_first {
                    pending[first..].reverse();
                }
            }
        }
        search
    }

    /// The root, unless the graph is empty.
    pub fn roots(&self) -> &[Id] {
        if self.members.is_empty() { &[] } else { std::slice::from_ref(&self.root) }
    }

    pub fn vertex(self: &Rc<Self>, id: Id) -> Value {
        Value::Vertex(Vertex { graph: self.clone(), id })
    }
}

#[derive(Default)]
pub struct Search {
    pub preorder: Vec<Id>,
    pub postorder: Vec<Id>,
}

impl Adjacency {
    fn new(edges: Vec<Edge>, len: Id, end: fn(&Edge) -> Id) -> Adjacency {
        let mut starts = Vec::with_capacity(len as usize + 1);
        for (position, edge) in edges.iter().enumerate() {
            starts.resize(end(edge) as usize + 1, position as u32);
        }
        starts.resize(len as usize + 1, edges.len() as u32);
        Adjacency { edges, starts }
    }

    fn of(&self, id: Id) -> &[Edge] {
        &self.edges[self.starts[id as usize] as usize..self.starts[id as usize + 1] as usize]
    }
}

impl Step {
    pub fn new(kind: Kind, name: &'static str) -> Step {
        Step { kind, name, statement: None, expression: None, binds: "" }
    }

    pub fn is_control(&self) -> bool {
        self.kind == GraphNodeKind::CONTROL
    }

    /// The statement and then the expression, where there are any.
    pub fn code(&self) -> impl Iterator<Item = Node> {
        self.statement.into_iter().chain(self.expression)
    }
}

impl Label {
    pub fn text(&self) -> Str {
        match self {
            Label::Plain => Str::borrowed(""),
            Label::True => Str::borrowed("T"),
            Label::False => Str::borrowed("F"),
            Label::Back => Str::borrowed("B"),
            Label::Case(value) => prettyprint(*value),
            Label::Variable(name) => name.clone(),
        }
    }

    pub fn is_data(&self) -> bool {
        matches!(self, Label::Variable(_))
    }

    /// The name of the edge's `EdgeType`.
    pub fn dependence(&self) -> &'static str {
        if self.is_data() { "DATA" } else { "CONTROL" }
    }
}

/// A graph as a value. `normalize` replaces what it holds.
pub struct Handle(pub RefCell<Rc<Graph>>);

impl Handle {
    pub fn value(graph: impl Into<Rc<Graph>>) -> Value {
        Value::new_object(Handle(RefCell::new(graph.into())))
    }

    pub fn graph(value: &Value) -> Result<Rc<Graph>> {
        Ok(value.object::<Handle>()?.0.borrow().clone())
    }
}

impl Object for Handle {
    /// Program-dependence graphs and their slices are equal by content, so that they can be used to find clones.
    fn identity(&self) -> (usize, usize) {
        let graph = self.0.borrow();
        if !matches!(graph.form, Form::Program | Form::Slice) {
            return (Rc::as_ptr(&graph).addr(), usize::MAX);
        }
        let rank = |id: &Id| graph.members.partition_point(|member| member < id) as u64;
        let code = graph.members.iter().flat_map(|id| graph.step(*id).code()).map(Node::content_hash);
        let shape = graph.edges().iter().map(|edge| {
            let label = hash::bytes(edge.label.text().as_bytes());
            hash::mix(label, rank(&edge.from) << 32 | rank(&edge.to))
        });
        (code.fold(0, hash::mix) as usize, shape.fold(0, hash::mix) as usize)
    }
}

/// A node of a graph as a value.
#[derive(Clone)]
pub struct Vertex {
    pub graph: Rc<Graph>,
    pub id: Id,
}

impl Vertex {
    pub fn step(&self) -> &Step {
        self.graph.step(self.id)
    }

    /// The node, for a field that only one kind of graph has. A traversal can be run on any kind.
    pub fn of(value: &Value, form: Form) -> Result<&Vertex> {
        let vertex = value.vertex()?;
        if vertex.graph.form != form {
            let (expected, given) = (form.node_type(), vertex.graph.form.node_type());
            fail!("a traversal of {expected} was run on a graph whose nodes are {given}");
        }
        Ok(vertex)
    }
}

impl Form {
    pub fn node_type(self) -> &'static str {
        match self {
            Form::Flow => "CFGNode",
            Form::Control => "CDGNode",
            Form::Data => "DDGNode",
            Form::Program | Form::Slice => "PDGNode",
            Form::PostDominators => "TreeNode",
        }
    }
}
