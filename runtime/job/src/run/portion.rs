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
    let node = |root: &Value| root.node().ok();
    let are_files = roots.iter().find_map(node).is_some_and(|root| root.ty() == NodeType::ChangedFile);
    let Portion { start, end } = if are_files { portion } else { Portion::WHOLE };
    let [start, end] = [start, end].map(|unit| roots.len() * unit as usize / Portion::UNITS as usize);
    let mut nodes = Vec::with_capacity(end - start);
    nodes.extend(roots.range(start..end).filter_map(node));
    nodes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forest::Builder;

    fn project(repositories: usize) -> Node {
        let mut builder = Builder::default();
        let repository = builder.close(builder.open(), NodeType::CodeRepository, 0);
        let open = builder.open();
        (0..repositories).for_each(|_| builder.edge(Project::code_repositories, repository));
        let root = builder.close(open, NodeType::Project, 0);
        Box::leak(Box::new(Box::leak(Box::new(builder.finish())).forest())).node(root)
    }

    #[test]
    fn only_a_project_with_one_repository_is_cut() {
        let (first, second) = (Portion { start: 0, end: 64 }, Portion { start: 64, end: 128 });
        assert_eq!(of(project(1), second, [5, 9]), (second, [5, 9]));
        assert_eq!(of(project(2), first, [0, 5]), (Portion::WHOLE, [0, u32::MAX]));
        assert_eq!(of(project(2), second, [5, 9]), (Portion { start: 0, end: 0 }, [0, 0]));
    }
}
