//! Putting projects into segments: one for each large project, and one for many small ones.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::Result;
use boa_fuse_dataset::{Level, Manifest, Needs, Pack, ProjectInfo, SegmentInfo, Writer, write_segment};
use boa_fuse_job::forest::Columns;
use boa_fuse_job::schema::{NodeType, Project};

use crate::Summary;
use crate::earlier::{self, Shelf, State};
use crate::text::counted;

/// The weight from which a project has a segment of its own.
const LARGE: usize = 1 << 15;

/// The weight at which small projects fill a segment.
const FULL: usize = 1 << 19;

/// A segment of fewer bytes is packed again with the next change, so that updates do not leave crumbs behind.
const CRUMB_BYTES: u64 = 32 << 10;

/// Projects in memory.
pub struct Part {
    pub history: Columns,
    pub trees: Columns,
    /// The node of each, with its [`State`].
    pub projects: Vec<(u32, serde_json::Value)>,
}

impl Part {
    fn weight(&self) -> usize {
        [&self.history, &self.trees].map(|columns| columns.targets.len() + columns.text.len() / 16).iter().sum()
    }
}

pub enum Outcome {
    Unchanged,
    Written(SegmentInfo),
    Small(Box<Part>),
}

pub struct Store<'a> {
    writer: &'a Writer,
    shelf: &'a Shelf<'a>,
    /// The places on the shelf of the projects that are unchanged.
    kept: BTreeSet<(usize, usize)>,
    /// The ids and the origins of the projects that were added.
    ids: HashSet<&'a str>,
    origins: HashSet<u64>,
    written: Vec<SegmentInfo>,
    waiting: Vec<Part>,
    waiting_weight: usize,
}

impl<'a> Store<'a> {
    pub fn new(writer: &'a Writer, shelf: &'a Shelf<'a>) -> Self {
        let (kept, ids, origins, written, waiting, waiting_weight) = Default::default();
        Store { writer, shelf, kept, ids, origins, written, waiting, waiting_weight }
    }

    /// The step that any thread may take. The rest is done in order, so that segments do not depend on timing.
    pub fn write_if_large(&self, mined: Option<Part>) -> Result<Outcome> {
        Ok(match mined {
            None => Outcome::Unchanged,
            Some(part) if part.weight() >= LARGE => Outcome::Written(self.write(&[part])?),
            Some(part) => Outcome::Small(part.into()),
        })
    }

    pub fn add(&mut self, id: &'a str, origin: u64, outcome: Outcome) -> Result<()> {
        self.ids.insert(id);
        self.origins.insert(origin);
        match outcome {
            Outcome::Unchanged => self.kept.extend(self.shelf.place(id)),
            Outcome::Written(segment) => self.written.push(segment),
            Outcome::Small(part) => self.pack(*part)?,
        }
        Ok(())
    }

    /// Unless they are pruned, the projects that nothing was added for stay.
    pub fn commit(mut self, prune: bool) -> Result<Summary> {
        let (shelf, notes) = (self.shelf, if prune { Vec::new() } else { self.keep_others() });
        let removed = shelf.projects().filter(|(place, it)| !self.kept.contains(place) && !self.ids.contains(&*it.id));
        let (unchanged, removed) = (self.kept.len(), removed.count());
        if shelf.is_committed
            && unchanged == shelf.projects().count()
            && self.written.is_empty()
            && self.waiting.is_empty()
        {
            return Ok(Summary { unchanged, notes, ..Summary::of(&shelf.segments) });
        }
        self.carry_over()?;
        let manifest = manifest(self.written, &shelf.lacks);
        self.writer.commit(&manifest)?;
        earlier::forget_notes(self.writer)?;
        Ok(Summary { unchanged, removed, notes, ..Summary::of(&manifest.segments) })
    }

    /// Keeps the projects that nothing was added for, unless they were added under another id. Gives notes for the
    /// user on them, and on those that the dataset loses unasked.
    fn keep_others(&mut self) -> Vec<String> {
        let is_unread = |project: &ProjectInfo| State::of(project).is_none_or(|it| !self.origins.contains(&it.origin));
        let (mut others, mut replaced) = (Vec::new(), Vec::new());
        for (place, project) in self.shelf.versions().filter(|(_, project)| is_unread(project)) {
            if !self.ids.contains(&*project.id) {
                if self.shelf.place(&project.id) == Some(place) {
                    self.kept.insert(place);
                    others.push(project);
                }
            } else if !self.kept.contains(&place) {
                replaced.push(project);
            }
        }
        let is_gone =
            |it: &&ProjectInfo| !self.ids.contains(&*it.id) && self.shelf.place(&it.id).is_none() && is_unread(it);
        let lost = self.shelf.lost.iter().flat_map(|segment| &segment.projects).filter(is_gone).collect();
        let notes = [
            ("kept", others, "that this ingest did not read", "--prune removes such projects"),
            (
                "replaced",
                replaced,
                "from another place that had the same id",
                "sources given together get distinct names",
            ),
            ("dropped", lost, "whose segment file is missing or cut", "ingest their sources again"),
        ];
        let notes = notes.into_iter().filter_map(|(verb, projects, which, advice)| {
            let (count, first) = (counted(projects.len(), "project"), &projects.first()?.name);
            Some(format!("{verb} {count} {which}, such as {first}; {advice}"))
        });
        notes.collect()
    }

    /// Adds the kept projects to what was written: in their own segments, or else packed anew.
    fn carry_over(&mut self) -> Result<()> {
        for (index, info) in self.shelf.segments.iter().enumerate() {
            let kept: Vec<_> = self.kept.range((index, 0)..(index + 1, 0)).map(|(_, position)| *position).collect();
            // An import keeps the order of Boa's dataset.
            let is_by_id = info.projects.is_sorted_by_key(|project| &project.id);
            if kept.len() == info.projects.len() && info.bytes >= CRUMB_BYTES && is_by_id {
                self.written.push(info.clone());
            } else if !kept.is_empty() {
                let segment = self.writer.load(info, Needs::ALL)?;
                let project = |position: &usize| (segment.projects[*position], info.projects[*position].source.clone());
                let projects = kept.iter().map(project).collect();
                self.pack(Part { history: segment.history, trees: segment.trees, projects })?;
            }
        }
        self.flush()
    }

    fn pack(&mut self, part: Part) -> Result<()> {
        self.waiting_weight += part.weight();
        self.waiting.push(part);
        if self.waiting_weight >= FULL { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        if !self.waiting.is_empty() {
            self.written.push(self.write(&self.waiting)?);
        }
        (self.waiting, self.waiting_weight) = Default::default();
        Ok(())
    }

    fn write(&self, parts: &[Part]) -> Result<SegmentInfo> {
        let segment = write(self.writer.path(), parts)?;
        earlier::note(self.writer, &segment)?;
        Ok(segment)
    }
}

/// An imported project does not say what it lacks, so it is taken to lack what its dataset did.
fn manifest(segments: Vec<SegmentInfo>, lacked: &BTreeSet<String>) -> Manifest {
    let mut manifest = Manifest { parsed: Level::All, segments, ..Manifest::default() };
    let (mut lacks, mut has_imports) = (0, false);
    for state in manifest.segments.iter().flat_map(|segment| &segment.projects).map(State::of) {
        match state {
            Some(state) => (manifest.parsed, lacks) = (manifest.parsed.min(state.parsed), lacks | state.lacks),
            None => has_imports = true,
        }
    }
    let fields = NodeType::Project.info().fields.iter().enumerate();
    let lacking = fields.filter(|(bit, field)| lacks >> bit & 1 == 1 || has_imports && lacked.contains(field.name));
    manifest.lacks = lacking.map(|(_, field)| field.name.into()).collect();
    manifest.rank_by_id();
    manifest.segments.sort_by_key(|segment| segment.projects.first().map(|project| project.rank));
    manifest
}

/// Writes the projects of these parts as one segment, in the order of their ids.
pub fn write(folder: &Path, parts: &[Part]) -> Result<SegmentInfo> {
    let forests: Vec<_> = parts.iter().map(|part| (part.history.forest(), part.trees.forest())).collect();
    let mut projects = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        projects.extend(part.projects.iter().map(|(node, state)| (index, *node, state)));
    }
    projects.sort_by_key(|(part, node, _)| forests[*part].0.node(*node).text(Project::id));
    let nodes = |run: &[(usize, u32, _)]| run.iter().map(|(_, node, _)| *node).collect::<Vec<_>>();

    let mut segment = if let [(history, trees)] = forests[..] {
        write_segment(folder, history, &nodes(&projects), trees)?
    } else {
        let mut pack = Pack::default();
        for run in projects.chunk_by(|left, right| left.0 == right.0) {
            let (history, trees) = forests[run[0].0];
            pack.add(history, &nodes(run), trees);
        }
        write_segment(folder, pack.history.forest(), &pack.projects, pack.trees.forest())?
    };
    for (project, (_, _, state)) in segment.projects.iter_mut().zip(projects) {
        project.source = state.clone();
    }
    Ok(segment)
}
