//! Putting projects into segments: one for each large project, and one for many small ones.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::Result;
use boa_fuse_dataset::{Level, Manifest, Needs, Pack, SegmentInfo, Writer, write_segment};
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
    /// The node of each, in the order of their ids, with its [`State`].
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
    /// The places of those that are kept or replaced.
    remaining: BTreeSet<(usize, usize)>,
    written: Vec<SegmentInfo>,
    waiting: Vec<Part>,
    waiting_weight: usize,
}

impl<'a> Store<'a> {
    pub fn new(writer: &'a Writer, shelf: &'a Shelf<'a>) -> Self {
        let (kept, remaining, written, waiting, waiting_weight) = Default::default();
        Store { writer, shelf, kept, remaining, written, waiting, waiting_weight }
    }

    /// The step that any thread may take. The rest is done in order, so that segments do not depend on timing.
    pub fn write_if_large(&self, mined: Option<Part>) -> Result<Outcome> {
        Ok(match mined {
            None => Outcome::Unchanged,
            Some(part) if part.weight() >= LARGE => Outcome::Written(self.write(&[part])?),
            Some(part) => Outcome::Small(part.into()),
        })
    }

    pub fn add(&mut self, id: &str, outcome: Outcome) -> Result<()> {
        let place = self.shelf.place(id);
        self.remaining.extend(place);
        match outcome {
            Outcome::Unchanged => self.kept.extend(place),
            Outcome::Written(segment) => self.written.push(segment),
            Outcome::Small(part) => self.pack(*part)?,
        }
        Ok(())
    }

    /// Keeps the projects that nothing was added for, unless they come from one of the origins under another id.
    /// Gives a note for the user, if there are any.
    pub fn keep_others(&mut self, origins: &HashSet<u64>) -> Option<String> {
        let project = |(segment, position): (usize, usize)| &self.shelf.segments[segment].projects[position];
        let others = self.shelf.ids().filter_map(|id| self.shelf.place(id)).filter(|it| !self.remaining.contains(it));
        let is_superseded = |place| State::of(project(place)).is_some_and(|state| origins.contains(&state.origin));
        let others: BTreeSet<_> = others.filter(|place| !is_superseded(*place)).collect();
        let (count, first) = (counted(others.len(), "project"), &project(*others.first()?).name);
        let note =
            format!("kept {count} that this ingest did not read, such as {first}; --prune removes such projects");
        self.kept.extend(&others);
        self.remaining.extend(others);
        Some(note)
    }

    pub fn commit(mut self) -> Result<Summary> {
        let (shelf, unchanged) = (self.shelf, self.kept.len());
        let removed = shelf.ids().len() - self.remaining.len();
        if shelf.is_committed && unchanged == shelf.ids().len() && self.written.is_empty() && self.waiting.is_empty() {
            return Ok(Summary { unchanged, ..Summary::of(&shelf.segments) });
        }

        for (index, info) in shelf.segments.iter().enumerate() {
            let kept: Vec<_> = self.kept.range((index, 0)..(index + 1, 0)).map(|(_, position)| *position).collect();
            if kept.len() == info.projects.len() && info.bytes >= CRUMB_BYTES {
                self.written.push(info.clone());
            } else if !kept.is_empty() {
                let segment = self.writer.load(info, Needs::ALL)?;
                let project = |position: &usize| (segment.projects[*position], info.projects[*position].source.clone());
                let projects = kept.iter().map(project).collect();
                self.pack(Part { history: segment.history, trees: segment.trees, projects })?;
            }
        }
        self.flush()?;

        let mut manifest = Manifest { parsed: Level::All, segments: self.written, ..Manifest::default() };
        let mut lacks = 0;
        for state in manifest.segments.iter().flat_map(|segment| &segment.projects).filter_map(State::of) {
            manifest.parsed = manifest.parsed.min(state.parsed);
            lacks |= state.lacks;
        }
        let fields = NodeType::Project.info().fields.iter().enumerate();
        manifest.lacks = fields.filter(|(bit, _)| lacks >> bit & 1 == 1).map(|(_, field)| field.name.into()).collect();
        manifest.rank_by_id();
        manifest.segments.sort_by_key(|segment| segment.projects.first().map(|project| project.rank));
        self.writer.commit(&manifest)?;
        earlier::forget_notes(self.writer)?;
        Ok(Summary { unchanged, removed, ..Summary::of(&manifest.segments) })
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
