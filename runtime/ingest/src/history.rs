//! A repository's history, between reading it and storing it.

use std::sync::Arc;

use anyhow::Result;
use boa_fuse_job::hash;
use boa_fuse_job::schema::{ChangeKind, Kind};
use boa_fuse_language::Language;
use gix::{ObjectId, oid};

#[derive(Default)]
pub struct History {
    /// Parents come before their children.
    pub revisions: Vec<Revision>,
    /// Positions among the revisions, as are those of the branches and tags.
    pub head: Option<usize>,
    pub branches: Vec<(String, usize)>,
    pub tags: Vec<(String, usize)>,
    /// The files at the head.
    pub snapshot: Vec<File>,
}

#[derive(Default)]
pub struct Revision {
    pub id: String,
    pub author: Person,
    pub committer: Person,
    /// Microseconds since 1970.
    pub time: i64,
    pub log: String,
    pub parents: Vec<usize>,
    /// What differs from the first parent, sorted by name.
    pub files: Vec<File>,
}

#[derive(Default)]
pub struct Person {
    pub name: String,
    pub email: String,
}

#[derive(Clone)]
pub struct File {
    pub name: Arc<str>,
    pub change: Kind,
    pub previous_name: Option<Arc<str>>,
    /// Stands for the content and the language of a source file. It is zero for any other.
    pub key: i64,
    /// Where the content is, unless the file is deleted, a link, or taken over from an earlier ingest.
    pub blob: Option<ObjectId>,
}

impl File {
    pub fn new(name: Arc<str>, change: Kind, blob: Option<ObjectId>) -> Self {
        let key = blob.zip(Language::of(&name)).map_or(0, |(blob, language)| {
            let key = hash::mix(hash::bytes(blob.as_bytes()), hash::bytes(language.name().as_bytes()));
            (key >> 1).max(1) as i64
        });
        File { name, change, previous_name: None, key, blob }
    }

    /// The name under which the first parent has the version that this one replaces.
    pub fn replaces(&self) -> Option<&str> {
        match self.change {
            ChangeKind::MODIFIED | ChangeKind::DELETED => Some(&self.name),
            ChangeKind::RENAMED => self.previous_name.as_deref(),
            _ => None,
        }
    }
}

/// Where the contents of files come from. Each thread has its own.
pub trait Blobs: Send {
    /// `None` if the blob is missing, or too large to hold.
    fn read(&mut self, blob: &oid) -> Result<Option<&[u8]>>;

    fn size(&mut self, blob: &oid) -> Result<Option<u64>>;
}

/// Files larger than this are never read.
pub const MAX_BLOB_BYTES: u64 = boa_fuse_language::MAX_SOURCE_BYTES as u64;

/// A file by the position of its revision, and its own position there.
pub type Place = (u32, u32);

impl History {
    /// For each file of each revision, the last change along first parents to the version that it replaces.
    pub fn previous_versions(&self) -> Vec<Vec<Option<Place>>> {
        enum Step<'a> {
            Enter(usize),
            Restore(&'a str, Option<Place>),
        }
        // First parents form a forest. One table serves a depth-first walk of it, if each branch undoes its changes.
        let (mut children, mut steps) = (vec![Vec::new(); self.revisions.len()], Vec::new());
        for (position, revision) in self.revisions.iter().enumerate() {
            match revision.parents.first() {
                Some(parent) => children[*parent].push(position),
                None => steps.push(Step::Enter(position)),
            }
        }
        let mut latest = foldhash::HashMap::<&str, Option<Place>>::default();
        let mut previous = vec![Vec::new(); self.revisions.len()];
        while let Some(step) = steps.pop() {
            match step {
                Step::Restore(name, place) => drop(latest.insert(name, place)),
                Step::Enter(position) => {
                    let files = &self.revisions[position].files;
                    previous[position] = files.iter().map(|file| *latest.get(file.replaces()?)?).collect();
                    for (index, file) in files.iter().enumerate() {
                        let older = latest.insert(&file.name, Some((position as u32, index as u32)));
                        steps.push(Step::Restore(&file.name, older.flatten()));
                    }
                    steps.extend(children[position].iter().map(|child| Step::Enter(*child)));
                }
            }
        }
        previous
    }
}
