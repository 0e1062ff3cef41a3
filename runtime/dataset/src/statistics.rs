//! What a project holds, for summaries and for estimates of a job's cost.

use std::collections::BTreeMap;

use boa_fuse_job::forest::{Forest, Node};
use boa_fuse_job::schema::{ChangeKind, ChangedFile, Class, CodeRepository, EnumType, Project, Revision, Role};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statistics {
    pub revisions: u64,
    /// Of all commit messages. The first datasets do not say.
    #[serde(default)]
    pub log_bytes: u64,
    /// The files of all revisions, deletions included.
    pub file_versions: u64,
    /// The file versions that have a syntax tree.
    pub parsed_versions: u64,
    /// The file versions, other than deletions, of a kind such as `SOURCE_JAVA_ERROR`.
    pub parse_failures: u64,
    pub head_files: u64,
    /// The files of the head snapshots, by the name of their `FileKind`.
    pub head_kinds: BTreeMap<String, u64>,
    pub history: NodeCounts,
    pub head_trees: NodeCounts,
    /// Its distinct nodes include those of `head_trees`.
    pub all_trees: NodeCounts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeCounts {
    /// The nodes stored. One that the projects of a segment share counts for only one of them.
    pub distinct: u64,
    /// The nodes that a walk meets.
    pub logical: u64,
}

pub(crate) fn revisions(project: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    project.nodes(Project::code_repositories).flat_map(|repository| repository.nodes(CodeRepository::revisions))
}

pub(crate) fn file_versions(project: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    revisions(project).flat_map(|revision| revision.nodes(Revision::files))
}

pub(crate) fn head_files(project: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    project.nodes(Project::code_repositories).flat_map(|repository| repository.nodes(CodeRepository::head_snapshot))
}

pub(crate) fn tree_of(file: Node<'_>) -> Option<u32> {
    file.targets(ChangedFile::tree).first().copied()
}

/// The number of nodes that a walk from each node of a segment meets.
pub(crate) struct Sizes {
    history: Vec<u64>,
    trees: Vec<u64>,
}

impl Sizes {
    pub fn new(history: Forest<'_>, trees: Forest<'_>) -> Sizes {
        Sizes { history: logical_sizes(history), trees: logical_sizes(trees) }
    }

    /// `distinct` counts the nodes stored for the project's history, head trees and other trees.
    pub fn statistics(&self, project: Node<'_>, distinct: [u64; 3]) -> Statistics {
        let kind = |file: Node<'_>| EnumType::FileKind.info().names[file.kind() as usize];
        let add_tree = |sum: u64, root: u32| sum.saturating_add(self.trees[root as usize]);
        let failed = |file: &Node<'_>| {
            kind(*file).ends_with("_ERROR") && file.member(ChangedFile::change) != ChangeKind::DELETED
        };
        let mut head_kinds = BTreeMap::new();
        head_files(project).for_each(|file| *head_kinds.entry(kind(file)).or_default() += 1);
        Statistics {
            revisions: revisions(project).count() as u64,
            log_bytes: revisions(project).map(|revision| revision.text(Revision::log).len() as u64).sum(),
            file_versions: file_versions(project).count() as u64,
            parsed_versions: file_versions(project).filter_map(tree_of).count() as u64,
            parse_failures: file_versions(project).filter(failed).count() as u64,
            head_files: head_files(project).count() as u64,
            head_kinds: head_kinds.into_iter().map(|(kind, count)| (kind.to_owned(), count)).collect(),
            history: NodeCounts { distinct: distinct[0], logical: self.history[project.index as usize] },
            head_trees: NodeCounts {
                distinct: distinct[1],
                logical: head_files(project).filter_map(tree_of).fold(0, add_tree),
            },
            all_trees: NodeCounts {
                distinct: distinct[1] + distinct[2],
                logical: file_versions(project).filter_map(tree_of).fold(0, add_tree),
            },
        }
    }
}

fn logical_sizes(forest: Forest<'_>) -> Vec<u64> {
    let mut sizes: Vec<u64> = Vec::with_capacity(forest.tags.len());
    for index in 0..forest.tags.len() as u32 {
        let (roles, targets) = forest.edges(index);
        let children = roles.iter().zip(targets).take_while(|(role, _)| Role(**role).class() == Class::Child);
        sizes.push(children.fold(1, |size, (_, child)| size.saturating_add(sizes[*child as usize])));
    }
    sizes
}
