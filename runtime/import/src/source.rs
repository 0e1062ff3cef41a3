//! The files of a dataset of Boa's.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::hadoop::{self, MapFile};

pub const PROJECTS: &str = "projects.seq";
const MAPS: [&str; 4] = ["ast/data", "commit/data", "comments/data", "issues/data"];

pub struct Source {
    pub projects: PathBuf,
    /// Each `ASTRoot`, by its file's `key`.
    pub trees: MapFile,
    /// Each `Revision` that its repository holds only by key.
    pub revisions: MapFile,
    /// Each `CommentsRoot`, by `key!!name`.
    pub comments: MapFile,
    /// Each `IssuesRoot`, by its tracker's `key`.
    pub issues: MapFile,
}

impl Source {
    pub fn open(folder: &Path) -> Result<Source> {
        let [trees, revisions, comments, issues] = MAPS.map(|name| MapFile::open(folder.join(name)));
        let projects = folder.join(PROJECTS);
        Ok(Source { projects, trees: trees?, revisions: revisions?, comments: comments?, issues: issues? })
    }

    /// Once every project is read, whether more seem to have followed. Boa writes all files in one order, so the last
    /// tree and revision are the last project's, unless its generator gave up on that one or someone took a sample.
    pub fn seems_cut_short(&self) -> bool {
        (self.trees.has_unused_end() || self.revisions.has_unused_end()) && !hadoop::has_checksums(&self.projects)
    }
}

/// Changes when the source does, or the code that converts it.
pub fn stamp(folder: &Path) -> Result<Value> {
    ensure!(crate::is_boa_dataset(folder), "{} is not a dataset of Boa's: it has no {PROJECTS}", folder.display());
    let path = folder.canonicalize().with_context(|| format!("cannot read {}", folder.display()))?;
    let describe = |name: &str| {
        let metadata = folder.join(name).metadata().ok()?;
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Some((name.to_owned(), json!({ "bytes": metadata.len(), "modified": modified })))
    };
    let files: serde_json::Map<_, _> = [PROJECTS].into_iter().chain(MAPS).filter_map(describe).collect();
    Ok(json!({ "importer": env!("CARGO_PKG_VERSION"), "path": path.to_string_lossy(), "files": files }))
}
