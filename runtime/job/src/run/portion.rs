//! Cutting a project's revisions into portions of about equal work.

use crate::Node;
use crate::abi::Portion;
use crate::schema::{CodeRepository, Project, Revision};

/// The start and end of the portion among the revisions of each of the project's repositories, or `None` for all.
pub fn revisions(project: Node, portion: Portion) -> Option<(usize, usize)> {
    let mut repositories = project.nodes(Project::code_repositories);
    // Portions must follow each other in the order of the walk, so with several repositories the first takes all.
    let (Some(repository), None, 2..) = (repositories.next(), repositories.next(), portion.count) else {
        return (portion.index > 0).then_some((0, 0));
    };
    let mut total = 0;
    let starts = repository.nodes(CodeRepository::revisions).map(|revision| {
        let start = total;
        total += 1 + revision.nodes(Revision::files).map(|file| 1 + file.tree().map_or(0, members)).sum::<u64>();
        start
    });
    let starts: Vec<u64> = starts.collect();
    let cut = |index: u32| starts.partition_point(|start| start * u64::from(portion.count) < total * u64::from(index));
    Some((cut(portion.index), cut(portion.index + 1)))
}

/// The members of a file's top-level declarations stand for its size.
fn members(root: Node) -> u64 {
    let declarations = root.children().flat_map(Node::children);
    declarations.map(|declaration| declaration.forest.edges(declaration.index).0.len() as u64).sum()
}
