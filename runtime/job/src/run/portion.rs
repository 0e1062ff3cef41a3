//! Which files of a snapshot a portion of a project holds. The host says which revisions.

use crate::Node;
use crate::abi::Portion;
use crate::schema::{NodeType, Project};

/// Portions must follow each other in the order of the walk, so with several repositories the first takes all.
pub fn of(project: Node, portion: Portion) -> Portion {
    match (project.count(Project::code_repositories), portion.start) {
        (1, _) => portion,
        (_, 0) => Portion::WHOLE,
        _ => Portion { start: 0, end: 0 },
    }
}

/// Its part of the roots of a walk, if they are files. Any others are cut further down.
pub fn roots(roots: &[Node], portion: Portion) -> &[Node] {
    let cut = |unit: u32| roots.len() * unit as usize / Portion::UNITS as usize;
    let are_files = roots.first().is_some_and(|root| root.ty() == NodeType::ChangedFile);
    if are_files { &roots[cut(portion.start)..cut(portion.end)] } else { roots }
}
