//! What earlier ingests left in a dataset's folder, whether they ended or were interrupted.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{ErrorKind, Write};

use anyhow::{Context, Result, ensure};
use boa_fuse_dataset::{Level, Needs, ProjectInfo, Segment, SegmentInfo, Writer};
use boa_fuse_language::Language;
use serde::Deserialize;

use crate::mine::digest;

/// Lists the segments written since the last commit, one a line. Committing them would pass a part off as the whole.
const JOURNAL: &str = "boa-fuse-ingest.journal";

/// How a project was ingested. The manifest keeps this beside it, as its fields in order or by name.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct State {
    /// Another version of boa-fuse may make other trees of the same files.
    version: u64,
    /// A digest of where its repository is, by which it is known if its id changes.
    #[serde(default)]
    pub origin: u64,
    /// A digest of all that the project was made from.
    pub stamp: u64,
    /// A digest of all that a revision was made from, besides its commit.
    pub recipe: u64,
    pub parsed: Level,
    /// A bit for each field of `Project` that the sources did not give.
    pub lacks: u64,
    pub is_shallow: bool,
    /// How many objects were missing.
    pub missing: usize,
}

impl State {
    pub fn new(origin: u64, parsed: Level) -> Self {
        State { version: version(), origin, parsed, ..State::default() }
    }

    /// An array takes a quarter of an object's memory, and a manifest has one for each project.
    pub fn into_value(self) -> serde_json::Value {
        let State { version, origin, stamp, recipe, parsed, lacks, is_shallow, missing } = self;
        serde_json::json!([version, origin, stamp, recipe, parsed, lacks, is_shallow, missing])
    }

    /// `None` for a project that was not made here.
    pub fn of(project: &ProjectInfo) -> Option<State> {
        State::deserialize(&project.source).ok()
    }
}

fn version() -> u64 {
    digest((env!("CARGO_PKG_VERSION"), Language::ALL))
}

/// The segments in a dataset's folder that an ingest can build on.
pub struct Shelf<'a> {
    writer: &'a Writer,
    pub segments: Vec<SegmentInfo>,
    /// The segments of the last manifest whose files are gone or cut.
    pub lost: Vec<SegmentInfo>,
    /// The fields of `Project` that the last manifest lacked.
    pub lacks: BTreeSet<String>,
    /// Whether the segments are just those of the last manifest.
    pub is_committed: bool,
    /// The segment that has the latest version of each project, and its position there.
    places: HashMap<String, (usize, usize)>,
}

/// A project as an earlier ingest left it.
pub struct Earlier<'a> {
    writer: &'a Writer,
    segment: &'a SegmentInfo,
    pub position: usize,
    pub state: State,
}

impl<'a> Shelf<'a> {
    pub fn open(writer: &'a Writer) -> Result<Self> {
        let journal = fs::read(writer.path().join(JOURNAL)).unwrap_or_default();
        // A line that an interruption cut short does not parse.
        let noted = journal.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
        let shelf = Shelf::with(writer, noted.filter(|segment| writer.holds(segment)).collect())?;
        Ok(Shelf { is_committed: shelf.is_committed && journal.is_empty(), ..shelf })
    }

    /// The segments of the last manifest, and some that were written since.
    pub fn with(writer: &'a Writer, newer: Vec<SegmentInfo>) -> Result<Self> {
        for segment in &newer {
            ensure!(writer.holds(segment), "{} is not in {}", segment.file, writer.path().display());
        }
        let manifest = writer.manifest()?;
        let is_latest = manifest.is_some() && newer.is_empty();
        let manifest = manifest.unwrap_or_default();
        let (mut segments, lost): (Vec<_>, Vec<_>) = manifest.segments.into_iter().partition(|it| writer.holds(it));
        segments.extend(newer);
        let mut places = HashMap::new();
        for (index, segment) in segments.iter().enumerate() {
            let ids = segment.projects.iter().map(|project| project.id.clone());
            places.extend(ids.enumerate().map(|(position, id)| (id, (index, position))));
        }
        Ok(Shelf { writer, segments, is_committed: is_latest && lost.is_empty(), lost, lacks: manifest.lacks, places })
    }

    /// The project with this id, if this version of boa-fuse ingested it.
    pub fn find(&self, id: &str) -> Option<Earlier<'_>> {
        self.stored(id).filter(|earlier| earlier.state.version == version())
    }

    /// The project with this id, whatever made it.
    pub fn stored(&self, id: &str) -> Option<Earlier<'_>> {
        let (segment, position) = self.place(id)?;
        let segment = &self.segments[segment];
        let state = State::of(&segment.projects[position]).unwrap_or_default();
        Some(Earlier { writer: self.writer, segment, position, state })
    }

    pub fn place(&self, id: &str) -> Option<(usize, usize)> {
        self.places.get(id).copied()
    }

    /// The latest version of each project, with its place.
    pub fn projects(&self) -> impl Iterator<Item = ((usize, usize), &ProjectInfo)> {
        self.versions().filter(|(place, project)| self.place(&project.id) == Some(*place))
    }

    /// Like [`projects`](Self::projects), with the versions that a newer segment has overtaken.
    pub fn versions(&self) -> impl Iterator<Item = ((usize, usize), &ProjectInfo)> {
        self.segments.iter().enumerate().flat_map(|(index, segment)| {
            segment.projects.iter().enumerate().map(move |(position, project)| ((index, position), project))
        })
    }
}

/// Notes a new segment, so that an ingest that is interrupted need not make it again.
pub fn note(writer: &Writer, segment: &SegmentInfo) -> Result<()> {
    let (path, line) = (writer.path().join(JOURNAL), format!("\n{}", serde_json::to_string(segment)?));
    let append = || File::options().append(true).create(true).open(&path)?.write_all(line.as_bytes());
    append().with_context(|| format!("cannot write {}", path.display()))
}

pub fn forget_notes(writer: &Writer) -> Result<()> {
    let path = writer.path().join(JOURNAL);
    match fs::remove_file(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// The segment that a thread loaded last. Small projects that follow each other are often in the same one.
#[derive(Default)]
pub struct Loaded(Option<(String, Segment)>);

impl Loaded {
    pub fn load(&mut self, earlier: &Earlier<'_>) -> Result<&Segment> {
        let loaded = match self.0.take().filter(|(file, _)| *file == earlier.segment.file) {
            Some(loaded) => loaded,
            None => (earlier.segment.file.clone(), earlier.writer.load(earlier.segment, Needs::ALL)?),
        };
        Ok(&self.0.insert(loaded).1)
    }
}
