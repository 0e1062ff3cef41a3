//! The files that differ between two trees.

use std::cmp::Ordering;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use boa_fuse_job::schema::{ChangeKind, Kind};
use gix::objs::TreeRefIter;
use gix::objs::tree::{EntryKind, EntryRef, name_order};
use gix::{ObjectId, oid};

use super::objects::Objects;
use super::renames::Renames;
use crate::history::File;
use crate::selection::PathFilter;
use crate::text;

/// Git's own limit on how deeply folders nest.
const MAX_FOLDER_DEPTH: usize = 2048;

/// The most entries that one comparison may meet. A few nested trees can name billions.
const MAX_ENTRIES: usize = 10_000_000;

/// A file that differs, with the content that it has, or had if it is deleted.
pub struct Change {
    pub name: Arc<str>,
    pub change: Kind,
    pub blob: ObjectId,
    pub is_link: bool,
}

impl Change {
    pub fn into_file(self) -> File {
        let has_content = !self.is_link && self.change != ChangeKind::DELETED;
        File::new(self.name, self.change, has_content.then_some(self.blob))
    }
}

pub struct Differ<'a> {
    pub objects: Objects<'a>,
    filter: &'a PathFilter,
    renames: Renames,
    names: foldhash::HashSet<Arc<str>>,
    path: Vec<u8>,
    entries: usize,
    changes: Vec<Change>,
}

impl<'a> Differ<'a> {
    pub fn new(objects: Objects<'a>, filter: &'a PathFilter) -> Self {
        let (renames, names, path, entries, changes) = Default::default();
        Differ { objects, filter, renames, names, path, entries, changes }
    }

    /// A revision's files, with renames found, sorted by name.
    pub fn revision(&mut self, old: Option<&oid>, new: &oid) -> Result<Vec<File>> {
        let changes = self.changes(old, new)?;
        let mut files = self.renames.detect(changes, &mut self.objects)?;
        files.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(files)
    }

    /// All the files of a tree, in git's order.
    pub fn snapshot(&mut self, tree: &oid) -> Result<Vec<File>> {
        let changes = self.changes(None, tree)?.into_iter();
        Ok(changes.map(|added| Change { change: ChangeKind::UNKNOWN, ..added }.into_file()).collect())
    }

    fn changes(&mut self, old: Option<&oid>, new: &oid) -> Result<Vec<Change>> {
        self.entries = 0;
        self.compare_trees(old, Some(new), 0)?;
        Ok(std::mem::take(&mut self.changes))
    }

    fn compare_trees(&mut self, old: Option<&oid>, new: Option<&oid>, depth: usize) -> Result<()> {
        let Some(either) = new.or(old) else { return Ok(()) };
        ensure!(depth <= MAX_FOLDER_DEPTH, "folders nest more than {MAX_FOLDER_DEPTH} deep");
        let (old_tree, new_tree) = (self.objects.tree(old)?, self.objects.tree(new)?);
        let (mut old_rest, mut new_rest) = (&*old_tree, &*new_tree);
        loop {
            let (old_entry, old_after) = first_entry(old_rest, old.unwrap_or(either))?;
            // Most entries are unchanged, and their bytes tell so.
            let old_bytes = &old_rest[..old_rest.len() - old_after.len()];
            if let Some(new_after) = new_rest.strip_prefix(old_bytes).filter(|_| old_entry.is_some()) {
                (old_rest, new_rest) = (old_after, new_after);
                continue;
            }
            let (new_entry, new_after) = first_entry(new_rest, either)?;
            let order = match (old_entry, new_entry) {
                (None, None) => return Ok(()),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (Some(old), Some(new)) => {
                    name_order(old.filename, old.mode.is_tree(), new.filename, new.mode.is_tree())
                }
            };
            old_rest = if order.is_le() { old_after } else { old_rest };
            new_rest = if order.is_ge() { new_after } else { new_rest };
            self.compare_entries(old_entry.filter(|_| order.is_le()), new_entry.filter(|_| order.is_ge()), depth)?;
        }
    }

    /// Compares entries of one name, of which both or neither are folders.
    fn compare_entries(&mut self, old: Option<EntryRef<'_>>, new: Option<EntryRef<'_>>, depth: usize) -> Result<()> {
        let Some(either) = new.or(old) else { return Ok(()) };
        self.entries += 1;
        ensure!(self.entries <= MAX_ENTRIES, "a commit has more than {MAX_ENTRIES} files and folders");
        let length = self.path.len();
        self.path.extend_from_slice(either.filename);
        if either.mode.is_tree() {
            self.path.push(b'/');
            self.compare_trees(old.map(|old| old.oid), new.map(|new| new.oid), depth + 1)?;
        } else if self.filter.keeps(&self.path) {
            let is_file = |entry: &EntryRef<'_>| entry.mode.kind() != EntryKind::Commit;
            match (old.filter(is_file), new.filter(is_file)) {
                (None, Some(new)) => self.record(ChangeKind::ADDED, new),
                (Some(old), None) => self.record(ChangeKind::DELETED, old),
                (Some(old), Some(new)) if old.oid != new.oid || old.mode.kind() != new.mode.kind() => {
                    self.record(ChangeKind::MODIFIED, new);
                }
                _ => {}
            }
        }
        self.path.truncate(length);
        Ok(())
    }

    fn record(&mut self, change: Kind, entry: EntryRef<'_>) {
        let name = text::name(&self.path);
        let name = self.names.get(&*name).cloned().unwrap_or_else(|| {
            let name = Arc::<str>::from(name);
            self.names.insert(name.clone());
            name
        });
        self.changes.push(Change { name, change, blob: entry.oid.to_owned(), is_link: entry.mode.is_link() });
    }
}

/// The first of a tree's entries, and the bytes after it.
fn first_entry<'a>(entries: &'a [u8], tree: &oid) -> Result<(Option<EntryRef<'a>>, &'a [u8])> {
    let mut entries = TreeRefIter::from_bytes(entries, tree.kind());
    let entry = entries.next().transpose().with_context(|| format!("tree {tree} is malformed"))?;
    Ok((entry, entries.remaining_bytes()))
}
