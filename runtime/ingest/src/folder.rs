//! A plain folder of source files, as a history of one revision.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use boa_fuse_job::forest::Node;
use boa_fuse_job::schema::ChangeKind;
use boa_fuse_language::Language;
use gix::{ObjectId, oid};
use walkdir::WalkDir;
#[cfg(unix)]
use walkdir::os::unix::MetadataExt;

use crate::earlier::State;
use crate::history::{Blobs, File, History, MAX_BLOB_BYTES, Revision};
use crate::mine::{Miner, Origin, digest};
use crate::{Pin, remote, text};

pub struct Folder<'a> {
    miner: &'a Miner<'a>,
    path: &'a Path,
    pin: Option<&'a Pin>,
    /// Sorted by name.
    entries: Vec<Entry>,
    /// The position of the entry that has each content.
    contents: OnceLock<foldhash::HashMap<ObjectId, usize>>,
}

#[derive(Hash)]
struct Entry {
    name: Arc<str>,
    path: PathBuf,
    is_link: bool,
    size: u64,
    times: Times,
}

/// When a file was modified, and where the system says so, when it was really written: a copy can keep the first.
#[derive(Hash)]
struct Times(Option<SystemTime>, [i64; 2]);

impl Times {
    fn of(metadata: &walkdir::Metadata) -> Self {
        #[cfg(unix)]
        let written = [metadata.ctime(), metadata.ctime_nsec()];
        #[cfg(not(unix))]
        let written = [0; 2];
        Times(metadata.modified().ok(), written)
    }
}

impl<'a> Folder<'a> {
    pub fn open(path: &'a Path, pin: Option<&'a Pin>, miner: &'a Miner<'a>) -> Result<Self> {
        let selection = &miner.options.selection;
        ensure!(
            selection.rev.is_none() && selection.until.is_none(),
            "it is not a git repository, so it has no commits for --rev or --until to choose from"
        );
        let mut entries = Vec::new();
        // The dataset that is being written may lie in the folder.
        let is_content =
            |entry: &walkdir::DirEntry| entry.file_name() != ".git" && entry.path() != miner.out && !is_dataset(entry);
        for entry in WalkDir::new(path).into_iter().filter_entry(is_content) {
            let entry = entry?;
            let name = gix::path::to_unix_separators_on_windows(gix::bstr::BStr::new(
                entry.path().strip_prefix(path)?.as_os_str().as_encoded_bytes(),
            ));
            let is_link = entry.file_type().is_symlink();
            if (is_link || entry.file_type().is_file()) && miner.filter.keeps(&name) {
                let (name, metadata) = (text::name(&name).into(), entry.metadata()?);
                let (size, times) = (metadata.len(), Times::of(&metadata));
                entries.push(Entry { name, path: entry.into_path(), is_link, size, times });
            }
        }
        entries.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(Folder { miner, path, pin, entries, contents: OnceLock::new() })
    }
}

pub fn is_dataset(entry: &walkdir::DirEntry) -> bool {
    entry.file_type().is_dir() && boa_fuse_dataset::is_dataset(entry.path())
}

impl Origin for Folder<'_> {
    fn stamp(&self, _: Option<&State>) -> Result<u64> {
        Ok(digest(&self.entries))
    }

    fn history(&self, _: Option<(Node<'_>, &State)>, _: &mut State) -> Result<History> {
        let blobs = self.miner.crew.map(&self.entries, || (), |(), entry| entry.blob())?;
        let blobs: Vec<_> = blobs.into_results().collect();
        self.contents.get_or_init(|| blobs.iter().copied().zip(0..).collect());
        let files = |change| {
            let entries = self.entries.iter().zip(&blobs);
            entries.map(move |(entry, blob)| File::new(entry.name.clone(), change, (!entry.is_link).then_some(*blob)))
        };

        // The revision has no time, and an id made of its files, so that every copy of the folder gives the same.
        let listing: String =
            self.entries.iter().zip(&blobs).map(|(entry, blob)| format!("{blob}{}\0", entry.name)).collect();
        let id = blob_id(listing.as_bytes())?.to_string();
        ensure!(
            self.pin.is_none_or(|pin| pin.head.as_ref() == Some(&id)),
            "its files have changed since it was pinned"
        );
        Ok(History {
            revisions: vec![Revision { id, files: files(ChangeKind::ADDED).collect(), ..Revision::default() }],
            head: Some(0),
            snapshot: files(ChangeKind::UNKNOWN).collect(),
            ..History::default()
        })
    }

    fn blobs(&self) -> impl Blobs {
        Contents { folder: self, buffer: Vec::new() }
    }

    fn missing(&self) -> usize {
        0
    }

    fn url(&self) -> String {
        remote::file_url(self.path)
    }
}

impl Entry {
    /// The id that git would give a source file. Of any other, only the size is ever seen.
    fn blob(&self) -> Result<ObjectId> {
        let is_source = !self.is_link && Language::of(&self.name).is_some() && self.size <= MAX_BLOB_BYTES;
        blob_id(&if is_source { self.read()? } else { format!("\0{}", self.size).into_bytes() })
    }

    fn read(&self) -> Result<Vec<u8>> {
        fs::read(&self.path).with_context(|| format!("cannot read {}", self.path.display()))
    }
}

fn blob_id(content: &[u8]) -> Result<ObjectId> {
    Ok(gix::objs::compute_hash(gix::hash::Kind::Sha1, gix::objs::Kind::Blob, content)?)
}

struct Contents<'a> {
    folder: &'a Folder<'a>,
    buffer: Vec<u8>,
}

impl<'a> Contents<'a> {
    fn entry(&self, blob: &oid) -> Option<&'a Entry> {
        Some(&self.folder.entries[*self.folder.contents.get()?.get(&blob.to_owned())?])
    }
}

impl Blobs for Contents<'_> {
    fn read(&mut self, blob: &oid) -> Result<Option<&[u8]>> {
        let Some(entry) = self.entry(blob).filter(|entry| entry.size <= MAX_BLOB_BYTES) else { return Ok(None) };
        self.buffer = entry.read()?;
        // Later ingests trust that a tree is that of its key.
        ensure!(blob_id(&self.buffer)? == blob, "{} changed while it was read", entry.path.display());
        Ok(Some(&self.buffer))
    }

    fn size(&mut self, blob: &oid) -> Result<Option<u64>> {
        Ok(self.entry(blob).map(|entry| entry.size))
    }
}
