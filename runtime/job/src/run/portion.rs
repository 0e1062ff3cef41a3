//! Which revisions a portion of a project holds.

use crate::Node;
use crate::abi::Portion;
use crate::schema::{CodeRepository, Project, Revision};

/// The start and end of the portion among the revisions of each of the project's repositories, or `None` for all.
pub fn revisions(project: Node, portion: Portion) -> Option<(usize, usize)> {
    let mut repositories = project.nodes(Project::code_repositories);
    // Portions must follow each other in the order of the walk, so with several repositories the first takes all.
    let (Some(repository), None, false) = (repositories.next(), repositories.next(), portion == Portion::WHOLE) else {
        return (portion.start > 0).then_some((0, 0));
    };
    let mut total = 0;
    let starts = repository.nodes(CodeRepository::revisions).map(|revision| {
        let start = total;
        total += 1 + revision.count(Revision::files) as u64;
        start
    });
    let starts: Vec<u64> = starts.collect();
    let cut = |unit: u32| starts.partition_point(|start| start * u64::from(Portion::UNITS) < total * u64::from(unit));
    Some((cut(portion.start), cut(portion.end)))
}
