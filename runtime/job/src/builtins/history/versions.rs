//! The version of a file that a change replaced.

use std::ops::Range;

use super::{Revisions, name_id, origins};
use crate::Node;
use crate::schema::{ChangeKind, ChangedFile, Revision};

pub(super) struct Versions {
    revisions: Revisions,
    /// Every change, as the id of its name, the position of its revision, and its node. Sorted.
    by_name: Vec<[u32; 3]>,
    /// The same, as node, position and name.
    by_file: Vec<[u32; 3]>,
    /// The places of each revision and its descendants, in a preorder of the tree of first parents.
    lineages: Vec<Range<usize>>,
}

impl Versions {
    pub(super) fn new(revisions: Revisions) -> Versions {
        let mut by_name = Vec::new();
        for position in 0..revisions.len() {
            let files = revisions.get(position).nodes(Revision::files);
            by_name.extend(files.map(|file| [name_id(file), position as u32, file.index]));
        }
        let mut by_file: Vec<_> = by_name.iter().map(|&[name, position, file]| [file, position, name]).collect();
        by_name.sort_unstable();
        by_file.sort_unstable();
        Versions { revisions, by_name, by_file, lineages: lineages(revisions) }
    }

    pub(super) fn previous(&self, file: Node) -> Vec<Node> {
        // Only some datasets say where to look. In the others, a change is against its revision's first parent.
        let mut recorded = file.numbers(ChangedFile::previous_versions);
        let mut found = Vec::new();
        for (change, name) in origins(file) {
            let start = recorded.next().map_or_else(|| self.parent_of(file), |start| self.revisions.position(start));
            if let Some(start) = start.filter(|_| !matches!(change, ChangeKind::ADDED | ChangeKind::COPIED)) {
                found.extend(self.version_at(name, start));
            }
        }
        found
    }

    /// The first parent of the earliest revision that holds the change.
    fn parent_of(&self, file: Node) -> Option<usize> {
        let &[found, position, _] = self.by_file.get(self.by_file.partition_point(|change| change[0] < file.index))?;
        self.revisions.first_parent(position as usize).filter(|_| found == file.index)
    }

    fn version_at(&self, name: u32, position: usize) -> Option<Node> {
        let end = self.by_name.partition_point(|change| *change <= [name, position as u32, u32::MAX]);
        let mut earlier = self.by_name[..end].iter().rev().take_while(|change| change[0] == name);
        let last = earlier.find(|change| self.lineages[change[1] as usize].contains(&self.lineages[position].start))?;
        Some(self.revisions.repository.forest.node(last[2]))
            .filter(|file| file.member(ChangedFile::change) != ChangeKind::DELETED)
    }
}

fn lineages(revisions: Revisions) -> Vec<Range<usize>> {
    let mut sizes = vec![1; revisions.len()];
    for position in (0..revisions.len()).rev() {
        if let Some(parent) = revisions.first_parent(position) {
            sizes[parent] += sizes[position];
        }
    }
    // Each range starts with its own place, and grows as its children take theirs.
    let (mut lineages, mut end_of_roots) = (Vec::<Range<usize>>::new(), 0);
    for (position, size) in sizes.into_iter().enumerate() {
        let end = revisions.first_parent(position).map_or(&mut end_of_roots, |parent| &mut lineages[parent].end);
        let start = std::mem::replace(end, *end + size);
        lineages.push(start..start + 1);
    }
    lineages
}
