//! A git repository's history.

mod commit;
mod diff;
mod graph;
mod objects;
mod references;
mod renames;
mod tips;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use boa_fuse_dataset::Level;
use boa_fuse_job::forest::Node;
use boa_fuse_job::schema::{CodeRepository, Project, Revision};
use foldhash::HashMap;
use gix::objs::{Kind, TreeRefIter};
use gix::{ObjectId, mailmap, oid};

use crate::earlier::State;
use crate::history::{Blobs, History};
use crate::mine::{Miner, Origin, digest};
use crate::{Pin, project, remote, text};
use commit::Commit;
use diff::Differ;
use graph::Vertex;
use objects::{Objects, Store};
use tips::Tips;

/// Neighbouring commits share most of their trees, so a thread compares a run of them.
const RUN: usize = 128;

pub struct Git<'a> {
    miner: &'a Miner<'a>,
    store: Store,
    tips: Tips,
    /// A pin says which commits count, whatever their dates.
    until: Option<i64>,
    /// The commits of a shallow clone whose parents were left out.
    shallow: BTreeSet<ObjectId>,
    url: String,
}

impl<'a> Git<'a> {
    pub fn open(path: &Path, pin: Option<&Pin>, miner: &'a Miner<'a>) -> Result<Self> {
        // Only the repository's own configuration is read. This build of gix runs no programs, so all may be trusted.
        let options = gix::open::Options::isolated().with_trust(gix::sec::Trust::Full);
        let repository = options.open(path).context("cannot open it as a git repository")?;
        let tips = pin.map_or_else(|| Tips::read(&repository, &miner.options.selection), Tips::pinned)?;
        let shallow = repository.shallow_commits()?.map(|commits| commits.iter().copied().collect());
        let url = match repository.config_snapshot().string("remote.origin.url") {
            Some(url) => remote::public(&text::decode(&url)),
            None => remote::file_url(path),
        };
        let (store, until) = (Store::new(&repository), miner.until.filter(|_| pin.is_none()));
        let git = Git { miner, store, tips, until, shallow: shallow.unwrap_or_default(), url };
        if pin.is_some() {
            let mut objects = git.store.objects();
            for id in git.tips.commits() {
                ensure!(objects.find(&id)?.is_some(), "it does not have the pinned commit {id}");
            }
        }
        Ok(git)
    }

    fn commit<'b>(&self, objects: &'b mut Objects<'_>, id: &oid) -> Result<Option<Commit<'b>>> {
        let mut commit = objects.get(id, Kind::Commit)?.map(|data| Commit::parse(id, data)).transpose()?;
        if let Some(commit) = commit.as_mut().filter(|_| self.shallow.contains(id)) {
            commit.parents.clear();
        }
        Ok(commit)
    }

    fn tree(&self, objects: &mut Objects<'_>, vertex: &Vertex) -> Result<ObjectId> {
        match vertex.tree {
            Some(tree) => Ok(tree),
            None => {
                Ok(self.commit(objects, &vertex.id)?.with_context(|| format!("commit {} is gone", vertex.id))?.tree)
            }
        }
    }

    /// The text of the `.mailmap` in a commit, if that is asked for.
    fn mailmap(&self, objects: &mut Objects<'_>, head: Option<ObjectId>) -> Result<Vec<u8>> {
        let Some(head) = head.filter(|_| self.miner.options.selection.mailmap) else { return Ok(Vec::new()) };
        let tree = self.commit(objects, &head)?.map(|commit| commit.tree);
        let tree = objects.tree(tree.as_deref())?;
        let mut entries = TreeRefIter::from_bytes(&tree, head.kind()).map_while(Result::ok);
        let Some(file) = entries.find(|entry| entry.filename == ".mailmap" && entry.mode.is_blob()) else {
            return Ok(Vec::new());
        };
        let text = objects.read(file.oid)?.unwrap_or_default();
        Ok(text.strip_prefix(text::BYTE_ORDER_MARK).unwrap_or(text).to_vec())
    }

    /// Finds the files of the commits that were read.
    fn compare(&self, vertices: &mut [Vertex]) -> Result<()> {
        // Packs store older trees as changes to newer ones.
        let new: Vec<_> = (0..vertices.len()).rev().filter(|position| vertices[*position].tree.is_some()).collect();
        self.miner.advance(|progress| progress.commits += new.len());
        let compare = |differ: &mut Differ<'_>, vertex: &Vertex| {
            let parent = vertex.revision.parents.first().map(|parent| &vertices[*parent]);
            let old = parent.map(|parent| self.tree(&mut differ.objects, parent)).transpose()?;
            let new = self.tree(&mut differ.objects, vertex)?;
            differ.revision(old.as_deref(), &new).with_context(|| format!("in commit {}", vertex.id))
        };
        let new_differ = || Differ::new(self.store.objects(), &self.miner.filter);
        let finished = self.miner.crew.map(&new.chunks(RUN).collect::<Vec<_>>(), new_differ, |differ, run| {
            let files = run.iter().map(|position| compare(differ, &vertices[*position])).collect::<Result<Vec<_>>>()?;
            self.miner.advance(|progress| progress.commits_read += run.len());
            Ok(files)
        })?;
        for (position, files) in new.iter().zip(finished.into_results().flatten()) {
            vertices[*position].revision.files = files;
        }
        Ok(())
    }
}

impl Origin for Git<'_> {
    fn stamp(&self, earlier: Option<&State>) -> Result<u64> {
        // Missing objects can arrive with no change to any reference.
        let objects = earlier.filter(|state| state.missing > 0).map(|_| self.store.count()).transpose()?;
        Ok(digest((&self.tips, self.until, &self.shallow, self.miner.options.selection.mailmap, objects)))
    }

    fn history(&self, earlier: Option<(Node<'_>, &State)>, state: &mut State) -> Result<History> {
        let mut objects = self.store.objects();
        let mut tips = self.tips.clone().peeled(&mut objects)?;
        if let Some(until) = self.until {
            tips.rewind(until, |id| {
                Ok(self.commit(&mut objects, id)?.map(|commit| (commit.second(), commit.parents)))
            })?;
        }
        let mailmap = self.mailmap(&mut objects, tips.head)?;
        state.is_shallow = !self.shallow.is_empty();
        state.recipe = digest((&self.miner.filter, &mailmap, &self.shallow));
        let mailmap = mailmap::Snapshot::from_bytes(&mailmap);

        // A stored revision does not say where its files' contents are, so it serves only if they need no parse.
        let serves = |old: &State| {
            old.recipe == state.recipe && old.missing == 0 && (state.parsed < Level::All || old.parsed == Level::All)
        };
        let stored = Stored::new(earlier.filter(|(_, old)| serves(old)).map(|(project, _)| project))?;
        let mut vertices = graph::ancestors(&tips.commits(), |id| match stored.vertex(id) {
            Some(vertex) => Ok(Some(vertex)),
            None => Ok(self.commit(&mut objects, &id)?.map(|commit| Vertex {
                id,
                tree: Some(commit.tree),
                revision: commit.revision(&id, &mailmap),
                parents: commit.parents,
            })),
        })?;
        if let (Some(tip), []) = (tips.commits().first(), &*vertices) {
            bail!("its commits are missing, such as {tip}");
        }
        self.compare(&mut vertices)?;

        let positions: HashMap<_, _> = vertices.iter().map(|vertex| vertex.id).zip(0..).collect();
        let place = |references: Vec<(String, ObjectId)>| {
            references.into_iter().filter_map(|(name, id)| Some((name, *positions.get(&id)?))).collect()
        };
        // HEAD may name a branch that was never made. Then the latest commit stands in.
        let head = tips.head.and_then(|head| positions.get(&head).copied()).or(vertices.len().checked_sub(1));
        let tree = head.map(|head| self.tree(&mut objects, &vertices[head])).transpose()?;
        let snapshot = tree.map(|tree| Differ::new(objects, &self.miner.filter).snapshot(&tree)).transpose()?;
        Ok(History {
            head,
            branches: place(tips.branches),
            tags: place(tips.tags),
            snapshot: snapshot.unwrap_or_default(),
            revisions: vertices.into_iter().map(|vertex| vertex.revision).collect(),
        })
    }

    fn blobs(&self) -> impl Blobs {
        self.store.objects()
    }

    fn missing(&self) -> usize {
        self.store.missing()
    }

    fn url(&self) -> String {
        self.url.clone()
    }
}

/// The revisions of an earlier project. A commit's id vouches for all that it reaches, so they cannot be stale.
struct Stored<'a> {
    ids: Vec<ObjectId>,
    revisions: HashMap<ObjectId, Node<'a>>,
}

impl<'a> Stored<'a> {
    fn new(project: Option<Node<'a>>) -> Result<Self> {
        let repository = project.and_then(|project| project.node(Project::code_repositories));
        let nodes = repository.into_iter().flat_map(|repository| repository.nodes(CodeRepository::revisions));
        let ids = nodes.clone().map(|node| tips::parse_id(node.text(Revision::id))).collect::<Result<Vec<_>>>()?;
        Ok(Stored { revisions: ids.iter().copied().zip(nodes).collect(), ids })
    }

    fn vertex(&self, id: ObjectId) -> Option<Vertex> {
        let node = *self.revisions.get(&id)?;
        let parents = node.numbers(Revision::parents).map(|parent| self.ids.get(parent as usize).copied());
        Some(Vertex { id, parents: parents.collect::<Option<_>>()?, tree: None, revision: project::revision(node) })
    }
}
