//! Telling a repository that has moved from another one that has the same id.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use boa_fuse_dataset::Segment;
use boa_fuse_job::forest::Node;
use boa_fuse_job::schema::{ChangedFile, CodeRepository, NodeType, Project, RepositoryKind, Revision};

use crate::earlier::{Loaded, Shelf};
use crate::metadata::home_page;
use crate::source::Repository;

/// The project that has a repository's id, though it came from another place.
pub struct Namesake<'a> {
    repository: &'a Repository,
    segment: &'a Segment,
    position: usize,
}

impl<'a> Namesake<'a> {
    pub fn find(repository: &'a Repository, shelf: &Shelf<'_>, loaded: &'a mut Loaded) -> Result<Option<Self>> {
        let stored = shelf.stored(&repository.id).filter(|stored| stored.state.origin != repository.origin());
        let Some(stored) = stored else { return Ok(None) };
        Ok(Some(Namesake { repository, segment: loaded.load(&stored)?, position: stored.position }))
    }

    /// Refuses the repository's project unless it is a new version of this one.
    pub fn admit(&self, project: Node<'_>) -> Result<()> {
        let history = self.segment.history.forest();
        let (old, new) = (code(history.node(self.segment.projects[self.position])), code(project));
        let (url, place) = (old.text(CodeRepository::url), self.repository.location.to_string());
        let is_at = |other: &str| address(other) == address(url);
        ensure!(
            is_at(&place) || is_at(new.text(CodeRepository::url)) || has_all_commits(new, old) || has_moved(old, new),
            "{place} would replace another project with the id `{}`, which came from {url}. To keep both, ingest them \
             together, give them ids with --metadata, or rename one. --prune replaces it, and also removes every \
             project that is not among the sources",
            self.repository.id
        );
        Ok(())
    }
}

fn code(project: Node<'_>) -> Node<'_> {
    project.node_or_blank(Project::code_repositories, NodeType::CodeRepository)
}

/// What the spellings of one URL or path have in common.
fn address(url: &str) -> String {
    let page = home_page(url.trim_end_matches('/'));
    page.trim_start_matches("file://").trim_end_matches(".git").trim_end_matches('/').to_owned()
}

fn commits(code: Node<'_>) -> impl Iterator<Item = &str> {
    code.nodes(CodeRepository::revisions).map(|revision| revision.text(Revision::id))
}

/// Whether nothing is lost with the old history. A fork may have its head, and lack its other branches.
fn has_all_commits(new: Node<'_>, old: Node<'_>) -> bool {
    let known: HashSet<_> = commits(new).collect();
    commits(old).all(|commit| known.contains(commit))
}

/// A fork has much in common with its original too, but leaves that in its place.
fn has_moved(old: Node<'_>, new: Node<'_>) -> bool {
    let path = old.text(CodeRepository::url).strip_prefix("file://");
    if path.is_none_or(|path| Path::new(path).exists()) {
        return false;
    }
    if old.kind() == RepositoryKind::OTHER {
        // A plain folder has no commits to share.
        let (old, new) = (sources(old), sources(new));
        return 2 * old.intersection(&new).count() > old.len();
    }
    let known: HashSet<_> = commits(old).collect();
    commits(new).any(|commit| known.contains(commit))
}

/// The names and the contents of the source files at the head.
fn sources(code: Node<'_>) -> HashSet<(&str, i64)> {
    let files = code.nodes(CodeRepository::head_snapshot);
    let files = files.map(|file| (file.text(ChangedFile::name), file.number(ChangedFile::key)));
    files.filter(|(_, key)| *key != 0).collect()
}
