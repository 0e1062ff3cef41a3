//! Which revisions, and which files of a snapshot, a portion of a project holds.

use std::collections::VecDeque;

use crate::abi::Portion;
use crate::schema::{NodeType, Project};
use crate::{Node, Value};

/// What walks visit, of a portion and the revisions that the host has for it. Portions must follow each other in the
/// order of the walk, so with several repositories the first takes all.
pub fn of(project: Node, portion: Portion, revisions: [u32; 2]) -> (Portion, [u32; 2]) {
    match (project.count(Project::code_repositories), portion.start) {
        (1, _) => (portion, revisions),
        (_, 0) => (Portion::WHOLE, [0, u32::MAX]),
        _ => (Portion { start: 0, end: 0 }, [0, 0]),
    }
}

/// Its part of the defined roots of a walk, if they are files. Any others are cut further down.
pub fn roots(roots: &VecDeque<Value>, portion: Portion) -> Vec<Node> {
    let node = |root: &Value| if let Value::Node(node) = root { Some(*node) } else { None };
    let are_files = roots.iter().find_map(node).is_some_and(|root| root.ty() == NodeType::ChangedFile);
    let Portion { start, end } = if are_files { portion } else { Portion::WHOLE };
    let [start, end] = [start, end].map(|unit| roots.len() * unit as usize / Portion::UNITS as usize);
    let mut nodes = Vec::with_capacity(end - start);
    nodes.extend(roots.range(start..end).filter_map(node));
    nodes
}
