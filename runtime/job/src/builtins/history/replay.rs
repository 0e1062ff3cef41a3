//! The files at a revision, from the changes along its first parents.
//!
//! A replay leaves a checkpoint whenever it has passed as many changes as the last checkpoint has files. So the
//! checkpoints take about as much room as the history, and once they stand, a snapshot takes time in proportion to
//! its own size, in whatever order they are asked for.

use std::rc::Rc;

use super::{Revisions, Seen, name_id, origins};
use crate::schema::{ChangeKind, ChangedFile, Revision};

/// The most entries in all checkpoints, which take 64 MB. Past it they start afresh, twice as far apart.
const MOST_ENTRIES: usize = 8 << 20;

/// The fewest changes between checkpoints.
const LEAST_CHANGES: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub file: u32,
    name: u32,
}

/// The files, those changed last first.
type Snapshot = Rc<[Entry]>;

#[derive(Default)]
pub(super) struct Replay {
    /// By position.
    checkpoints: Vec<Option<Snapshot>>,
    entries: usize,
    doublings: u32,
    /// The last answer, which is the best start for a program that goes through the revisions in turn.
    latest: Option<(usize, Snapshot)>,
}

impl Replay {
    pub(super) fn snapshot(&mut self, revisions: Revisions, position: usize) -> Snapshot {
        self.checkpoints.resize(revisions.len(), None);
        let (mut path, mut next) = (Vec::new(), Some(position));
        let mut snapshot = loop {
            let Some(position) = next else { break Snapshot::default() };
            if let Some(known) = self.known(position) {
                break known.clone();
            }
            path.push(position);
            next = revisions.first_parent(position);
        };
        let (mut end, mut changes) = (path.len(), 0);
        for start in (0..path.len()).rev() {
            changes += 1 + revisions.get(path[start]).targets(Revision::files).len();
            let is_due = changes >= snapshot.len().max(LEAST_CHANGES) << self.doublings;
            if is_due || start == 0 {
                snapshot = apply(revisions, &path[start..end], &snapshot);
                (end, changes) = (start, 0);
            }
            if is_due {
                self.keep(path[start], &snapshot);
            }
        }
        self.latest = Some((position, snapshot.clone()));
        snapshot
    }

    fn known(&self, position: usize) -> Option<&Snapshot> {
        match &self.latest {
            Some((latest, snapshot)) if *latest == position => Some(snapshot),
            _ => self.checkpoints[position].as_ref(),
        }
    }

    fn keep(&mut self, position: usize, snapshot: &Snapshot) {
        if self.entries > MOST_ENTRIES {
            self.checkpoints.fill(None);
            (self.entries, self.doublings) = (0, self.doublings + 1);
        }
        self.entries += snapshot.len();
        self.checkpoints[position] = Some(snapshot.clone());
    }
}

/// The snapshot after a run of revisions, which are given newest first.
fn apply(revisions: Revisions, path: &[usize], base: &[Entry]) -> Snapshot {
    let (mut entries, mut settled) = (Vec::with_capacity(base.len()), Seen::default());
    for position in path {
        let files = revisions.get(*position).nodes(Revision::files);
        for file in files.clone().filter(|file| file.member(ChangedFile::change) != ChangeKind::DELETED) {
            let name = name_id(file);
            if settled.insert(name) {
                entries.push(Entry { file: file.index, name });
            }
        }
        // Names go only now, because the revision may have given one to another file.
        for (change, old_name) in files.flat_map(origins) {
            if matches!(change, ChangeKind::DELETED | ChangeKind::RENAMED) {
                settled.insert(old_name);
            }
        }
    }
    entries.extend(base.iter().filter(|entry| !settled.contains(entry.name)));
    entries.into()
}
