//! Finding the repositories in the sources, and naming them.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use boa_fuse_language::Language;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::metadata::{Catalog, Metadata};
use crate::mine::digest;
use crate::{Selection, folder, remote, text};

/// What a user names as the data.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Source {
    /// A git repository, a folder of them, or a plain folder of source files.
    Path(PathBuf),
    Url(String),
}

/// A word of the command line is a URL if it looks like one and names no file.
impl<T: Into<OsString>> From<T> for Source {
    fn from(word: T) -> Self {
        let path = PathBuf::from(word.into());
        match path.to_str().filter(|word| remote::is_url(word) && !path.exists()) {
            Some(url) => Source::Url(url.to_owned()),
            None => Source::Path(path),
        }
    }
}

pub struct Listing {
    /// In the order of their ids.
    pub repositories: Vec<Repository>,
    /// What the user should know about how the sources were understood.
    pub notes: Vec<String>,
}

/// What becomes one project.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Repository {
    pub id: String,
    pub name: String,
    pub(crate) location: Location,
    pub(crate) metadata: Option<Box<Metadata>>,
}

impl Repository {
    /// A digest of where it is. A dataset holds this, so it must not depend on a password.
    pub(crate) fn origin(&self) -> u64 {
        match &self.location {
            Location::Url(url) => digest(Location::Url(remote::public(url))),
            path => digest(path),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Location {
    Git(PathBuf),
    Folder(PathBuf),
    Url(String),
}

/// Without a URL's credentials.
impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Location::Git(path) | Location::Folder(path) => path.display().fmt(out),
            Location::Url(url) => out.write_str(&remote::public(url)),
        }
    }
}

/// A repository before it has its name.
pub(crate) struct Found {
    location: Location,
    /// The parts of its path or URL, without `.git` at the end.
    pub parts: Vec<String>,
    /// How many of the last parts make its name.
    depth: usize,
}

pub fn list(sources: &[Source], selection: &Selection) -> Result<Listing> {
    ensure!(!sources.is_empty(), "there is no source to ingest");
    let (mut found, mut notes) = (Vec::new(), Vec::new());
    for source in sources {
        match source {
            Source::Url(url) => found.push(Found::new(Location::Url(url.clone()), &remote::public(url), 1)),
            Source::Path(path) => {
                search(path, &mut found, &mut notes).with_context(|| format!("cannot ingest {}", path.display()))?;
            }
        }
    }
    let mut seen = BTreeSet::new();
    found.retain(|found| seen.insert(found.location.clone()));

    let catalog = selection.metadata.as_deref().map(Catalog::read).transpose()?;
    let matches = catalog.as_ref().map_or_else(|| vec![None; found.len()], |catalog| catalog.matches(&found));
    let mut repositories = Vec::with_capacity(found.len());
    for ((name, found), metadata) in names(&found).into_iter().zip(found).zip(matches) {
        let name = metadata.and_then(Metadata::name).map_or(name, str::to_owned);
        let id = metadata.and_then(Metadata::id).unwrap_or_else(|| name.clone());
        repositories.push(Repository { id, name, location: found.location, metadata: metadata.cloned().map(Box::new) });
    }
    repositories.sort_by(|left, right| left.id.cmp(&right.id));
    if let Some([left, right]) = repositories.array_windows().find(|[left, right]| left.id == right.id) {
        bail!("{} and {} would both have the id {}", left.name, right.name, left.id);
    }
    let mut unmatched = repositories.iter().filter(|repository| catalog.is_some() && repository.metadata.is_none());
    if let Some(first) = unmatched.next() {
        let projects = text::counted(unmatched.count() + 1, "project");
        notes.push(format!("the metadata has no entry, or no single one, for {projects}, such as {}", first.name));
    }
    Ok(Listing { repositories, notes })
}

fn search(path: &Path, found: &mut Vec<Found>, notes: &mut Vec<String>) -> Result<()> {
    let root = path.canonicalize()?;
    ensure!(root.is_dir(), "it is not a folder or a git repository");
    ensure!(!boa_fuse_dataset::is_dataset(&root), "it is a dataset already");
    let spelled = |path: &Path| text::name(path.as_os_str().as_encoded_bytes()).replace(std::path::MAIN_SEPARATOR, "/");
    let (before, mut has_files, mut sources) = (found.len(), false, 0_usize);
    let mut links = Vec::new();
    let mut walk = WalkDir::new(&root).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if error.depth() == 0 => bail!(error),
            Err(error) => {
                notes.push(format!("a folder was not searched: {error}"));
                continue;
            }
        };
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let is_repository = !entry.file_type().is_file() && is_repository(path);
        if is_repository {
            found.push(Found::new(Location::Git(path.canonicalize()?), &spelled(path), entry.depth().max(1)));
        } else if entry.file_type().is_file() {
            has_files = true;
            sources += usize::from(Language::of(&entry.file_name().to_string_lossy()).is_some());
        } else if !is_folder && path.canonicalize().is_ok_and(|target| target.is_dir() && !target.starts_with(&root)) {
            links.push(path.to_owned());
        }
        if is_folder && (is_repository || folder::is_dataset(&entry)) {
            walk.skip_current_dir();
        }
    }
    // Such a link can lead anywhere, even to all that is above the source.
    let unfollowed = links.first().map(|first| {
        let (links, first) = (text::counted(links.len(), "link"), first.display());
        format!("did not follow {links} to a folder elsewhere, such as {first}; give it as a source to have it read")
    });
    notes.extend(unfollowed.clone());
    if found.len() == before {
        let unfollowed = unfollowed.map(|note| format!("; {note}")).unwrap_or_default();
        ensure!(has_files, "it holds no git repository and no file{unfollowed}");
        if sources == 0 {
            notes.push(format!("{} holds no git repository, and no source file that can be parsed", path.display()));
        }
        found.push(Found::new(Location::Folder(root.clone()), &spelled(&root), 1));
    } else if sources > 0 {
        let sources = text::counted(sources, "source file");
        notes.push(format!("{} is taken as a folder of repositories, without {sources} outside them", path.display()));
    }
    Ok(())
}

/// Whether a folder is meant to be a repository. A damaged one counts, so that it is reported and not passed over.
fn is_repository(path: &Path) -> bool {
    let parts = || ["HEAD", "objects", "refs"].iter().filter(|part| path.join(part).exists()).count();
    let is_named_so = path.extension().is_some_and(|extension| extension == "git") && path.is_dir();
    path.join(".git").exists() || parts() >= if is_named_so { 1 } else { 3 }
}

impl Found {
    fn new(location: Location, spelled: &str, depth: usize) -> Self {
        let spelled = spelled.trim_end_matches('/');
        let separators: &[char] = if matches!(location, Location::Url(_)) { &['/', ':'] } else { &['/'] };
        let parts = spelled.strip_suffix(".git").unwrap_or(spelled).split(separators).filter(|part| !part.is_empty());
        Found { location, parts: parts.map(str::to_owned).collect(), depth }
    }

    /// The last parts of the path.
    pub fn tail(&self, depth: usize) -> String {
        self.parts[self.parts.len().saturating_sub(depth)..].join("/")
    }
}

/// Each repository's path from its source, with as many folders before it as tell it from the others.
fn names(found: &[Found]) -> Vec<String> {
    let mut names: Vec<_> = found.iter().map(|found| found.tail(found.depth)).collect();
    let mut extra = 0;
    loop {
        let mut owners = HashMap::<&str, Vec<usize>>::new();
        names.iter().enumerate().for_each(|(index, name)| owners.entry(name).or_default().push(index));
        let clashing: Vec<_> = owners.into_values().filter(|owners| owners.len() > 1).flatten().collect();
        extra += 1;
        if clashing.iter().all(|index| found[*index].depth + extra > found[*index].parts.len()) {
            // What still clashes differs in `.git` alone.
            for index in clashing {
                names[index] = found[index].location.to_string();
            }
            return names;
        }
        clashing.into_iter().for_each(|index| names[index] = found[index].tail(found[index].depth + extra));
    }
}
