//! The version of a file that a change replaced.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::{Revisions, Seen, name_id, origins};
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
            match recorded.next() {
                _ if matches!(change, ChangeKind::ADDED | ChangeKind::COPIED) => {}
                Some(start) => found.extend(self.last_on_each_path(name, start)),
                None => found.extend(self.parent_of(file).and_then(|parent| self.last_on_first_parents(name, parent))),
            }
        }
        let versions = found.into_iter().map(|file| self.revisions.repository.forest.node(file));
        versions.filter(|file| file.member(ChangedFile::change) != ChangeKind::DELETED).collect()
    }

    /// The first parent of the earliest revision that holds the change.
    fn parent_of(&self, file: Node) -> Option<usize> {
        let &[found, position, _] = self.by_file.get(self.by_file.partition_point(|change| change[0] < file.index))?;
        self.revisions.first_parent(position as usize).filter(|_| found == file.index)
    }

    fn last_on_first_parents(&self, name: u32, position: usize) -> Option<u32> {
        let place = self.lineages[position].start;
        let is_ancestor = |(changed, _): &(usize, u32)| self.lineages[*changed].contains(&place);
        self.changes_back_from(name, position).find(is_ancestor).map(|(_, file)| file)
    }

    /// The datasets that record where to look do not repeat a branch's changes in its merge.
    fn last_on_each_path(&self, name: u32, start: i64) -> Vec<u32> {
        let (mut found, mut reached, mut frontier) = (Vec::new(), Seen::default(), BinaryHeap::new());
        frontier.extend(self.revisions.position(start));
        while let Some(position) = frontier.pop() {
            match self.changes_back_from(name, position).next() {
                Some((changed, file)) if changed == position => found.push(file),
                Some(_) => {
                    frontier.extend(self.revisions.parents(position).filter(|parent| reached.insert(*parent as u32)))
                }
                None => break,
            }
        }
        found
    }

    /// The positions and nodes of the changes to a name, on any branch.
    fn changes_back_from(&self, name: u32, position: usize) -> impl Iterator<Item = (usize, u32)> {
        let end = self.by_name.partition_point(|change| *change <= [name, position as u32, u32::MAX]);
        let changes = self.by_name[..end].iter().rev().take_while(move |change| change[0] == name);
        changes.map(|&[_, position, file]| (position as usize, file))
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
