//! Post-dominators, and the graphs of control and data dependence (Ferrante, Ottenstein and Warren, 1987).

use std::collections::HashSet;
use std::rc::Rc;

use super::model::{Edge, Form, Graph, Handle, Id, Label};
use super::{flow, variables};
use crate::{Node, Program, Result, Str, Value};

/// A method's post-dominator tree, whose root is the exit.
///
/// Boa: `getpdtree(Method): PDTree`
pub fn getpdtree(program: &Program, method: Node) -> Result<Value> {
    derive(flow::build(program, method, false)?, |flow| {
        let parents = post_dominators(program, flow)?.into_iter().zip(0..).filter(|(from, to)| from != to);
        Ok(flow
            .derive(Form::PostDominators, parents.map(|(from, to)| Edge { from, to, label: Label::Plain }).collect()))
    })
}

/// A control-dependence graph: each node is a successor of the tests that decide whether it runs.
///
/// Boa: `getcdg(Method): CDG`
/// Boa: `getcdg(CFG): CDG`
pub fn getcdg(program: &Program, source: &Value) -> Result<Value> {
    derive(flow_of(program, source)?, |flow| Ok(flow.derive(Form::Control, control_edges(program, flow)?)))
}

/// A data-dependence graph: each node is a successor of the assignments that it may read, or else of the entry.
///
/// Boa: `getddg(Method): DDG`
/// Boa: `getddg(CFG): DDG`
pub fn getddg(program: &Program, source: &Value) -> Result<Value> {
    derive(flow_of(program, source)?, |flow| {
        let mut edges = data_edges(program, flow)?;
        let mut depends = vec![false; flow.id_limit()];
        edges.iter().for_each(|edge| depends[edge.to as usize] |= edge.from != edge.to);
        let free = (1..flow.id_limit().saturating_sub(1)).filter(|id| !depends[*id]);
        edges.extend(free.map(|id| Edge { from: 0, to: id as Id, label: Label::Plain }));
        Ok(flow.derive(Form::Data, edges))
    })
}

/// A program-dependence graph, of control and data together. With `true`, each parameter is assigned in a node of
/// its own.
///
/// Boa: `getpdg(Method, bool = false): PDG`
pub fn getpdg(program: &Program, method: Node, assigns_parameters: bool) -> Result<Value> {
    derive(flow::build(program, method, assigns_parameters)?, |flow| program_graph(program, flow))
}

pub(super) fn program_graph(program: &Program, flow: &Rc<Graph>) -> Result<Graph> {
    let mut edges = control_edges(program, flow)?;
    edges.append(&mut data_edges(program, flow)?);
    Ok(flow.derive(Form::Program, edges))
}

fn flow_of(program: &Program, source: &Value) -> Result<Option<Rc<Graph>>> {
    match source {
        Value::Node(method) => flow::build(program, *method, false),
        _ => Handle::graph(source).map(Some),
    }
}

fn derive(flow: Option<Rc<Graph>>, build: impl FnOnce(&Rc<Graph>) -> Result<Graph>) -> Result<Value> {
    flow.map_or(Ok(Value::Undefined), |flow| build(&flow).map(Handle::value))
}

/// Each node's immediate post-dominator, by the method of Cooper, Harvey and Kennedy. The exit is its own. Every
/// node reaches the exit, since every loop has an edge that leaves it.
fn post_dominators(program: &Program, flow: &Graph) -> Result<Vec<Id>> {
    const UNKNOWN: Id = Id::MAX;
    let Some(&exit) = flow.members.last() else { return Ok(Vec::new()) };
    let order = flow.search(&[exit], false, true).postorder;
    let mut rank = vec![0; flow.id_limit()];
    order.iter().enumerate().for_each(|(position, id)| rank[*id as usize] = position);
    let mut parents = vec![UNKNOWN; flow.id_limit()];
    parents[exit as usize] = exit;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        program.work(flow.edges().len())?;
        for &id in order.iter().rev().skip(1) {
            let known = flow.neighbours(id, true).filter(|next| parents[*next as usize] != UNKNOWN);
            let meeting = known.reduce(|mut left, mut right| {
                while left != right {
                    let lower = if rank[left as usize] < rank[right as usize] { &mut left } else { &mut right };
                    *lower = parents[*lower as usize];
                }
                left
            });
            let parent = meeting.unwrap_or(exit);
            changed |= std::mem::replace(&mut parents[id as usize], parent) != parent;
        }
    }
    Ok(parents)
}

/// An edge out of a test decides the nodes from its target up to the test's post-dominator. The entry counts as a
/// test of whether the method runs.
fn control_edges(program: &Program, flow: &Graph) -> Result<Vec<Edge>> {
    let parents = post_dominators(program, flow)?;
    let mut edges = Vec::new();
    for &Edge { from, mut to, ref label } in flow.edges() {
        let (end, label) = match label {
            _ if from == 0 => (parents.len() as Id - 1, &Label::True),
            Label::Plain => (parents[from as usize], &Label::False),
            _ => (parents[from as usize], label),
        };
        while to != end {
            program.step()?;
            edges.push(Edge { from, to, label: label.clone() });
            to = parents[to as usize];
        }
    }
    Ok(edges)
}

/// Searches back from each use to the nearest assignments.
fn data_edges(program: &Program, flow: &Graph) -> Result<Vec<Edge>> {
    let definitions: Vec<Str> = flow.body.steps.iter().map(variables::defined).collect();
    let assigned: HashSet<&str> = definitions.iter().map(|name| &**name).filter(|name| !name.is_empty()).collect();
    let (mut edges, mut pending) = (Vec::new(), Vec::new());
    let (mut seen_in, mut search) = (vec![0; flow.id_limit()], 0u64);
    for &to in &flow.members {
        for name in variables::used(flow.step(to)).into_iter().filter(|name| assigned.contains(name)) {
            search += 1;
            pending.extend(flow.neighbours(to, false));
            while let Some(from) = pending.pop() {
                program.step()?;
                if std::mem::replace(&mut seen_in[from as usize], search) == search {
                    continue;
                }
                if *definitions[from as usize] == *name {
                    edges.push(Edge { from, to, label: Label::Variable(Str::borrowed(name)) });
                } else {
                    pending.extend(flow.neighbours(from, false));
                }
            }
        }
    }
    Ok(edges)
}
