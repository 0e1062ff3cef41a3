//! What an ingest tells its user.

use std::fmt::{self, Display, Formatter};

use boa_fuse_dataset::{ProjectInfo, SegmentInfo};
use serde::{Deserialize, Serialize};

use crate::earlier::State;
use crate::text::counted;

/// How far an ingest has come. The totals of commits and files grow as repositories are opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub repositories: usize,
    pub repositories_done: usize,
    pub commits: usize,
    pub commits_read: usize,
    pub files: usize,
    pub files_parsed: usize,
}

/// It is displayed as one line of counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The projects that the dataset now holds. The next three figures are theirs.
    pub projects: usize,
    pub commits: u64,
    pub file_versions: u64,
    /// The file versions that are marked as errors.
    pub parse_failures: u64,
    /// The projects that were up to date already.
    pub unchanged: usize,
    /// The projects that the dataset held and holds no longer.
    pub removed: usize,
    /// The commits that this ingest read.
    pub commits_read: usize,
    /// The distinct file versions that this ingest parsed.
    pub files_parsed: usize,
    /// The repositories that were left out.
    pub failures: Vec<Failure>,
    pub gaps: Vec<Gap>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub name: String,
    pub cause: String,
}

/// What a repository did not have. The rest of it was mined.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Gap {
    pub name: String,
    pub is_shallow: bool,
    /// How many of the commits, trees and blobs that were needed are missing.
    pub missing_objects: usize,
}

impl Summary {
    /// What these segments hold.
    pub fn of(segments: &[SegmentInfo]) -> Self {
        let mut summary = Summary::default();
        for project in segments.iter().flat_map(|segment| &segment.projects) {
            summary.projects += 1;
            summary.commits += project.statistics.revisions;
            summary.file_versions += project.statistics.file_versions;
            summary.parse_failures += project.statistics.parse_failures;
            summary.gaps.extend(Gap::of(project));
        }
        summary.gaps.sort_by(|left, right| left.name.cmp(&right.name));
        summary
    }

    /// What a user should hear besides the counts and the failures.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.gaps.iter().map(Gap::to_string).chain(self.notes.iter().cloned())
    }
}

impl Failure {
    /// Puts the chain of causes on one line.
    pub fn new(name: &str, error: &anyhow::Error) -> Self {
        let mut causes: Vec<_> = error.chain().map(|cause| cause.to_string().replace('\n', " ")).collect();
        causes.dedup();
        Failure { name: name.to_owned(), cause: causes.join(": ") }
    }

    /// The error of an ingest that left out every repository.
    pub(crate) fn of_all(failures: &[Failure]) -> anyhow::Error {
        anyhow::Error::msg(failures.iter().map(Failure::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl Gap {
    fn of(project: &ProjectInfo) -> Option<Gap> {
        let state = State::of(project).filter(|state| state.is_shallow || state.missing > 0)?;
        Some(Gap { name: project.name.clone(), is_shallow: state.is_shallow, missing_objects: state.missing })
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (projects, commits) = (counted(self.projects, "project"), counted(self.commits, "commit"));
        write!(out, "{projects}, {commits}, {}", counted(self.file_versions, "file version"))?;
        if self.parse_failures > 0 {
            write!(out, " ({} did not parse)", self.parse_failures)?;
        }
        if self.unchanged == self.projects {
            write!(out, "; nothing new")?;
        } else {
            let (commits, files) = (counted(self.commits_read, "commit"), counted(self.files_parsed, "file"));
            write!(out, "; read {commits} and parsed {files}")?;
        }
        if self.removed > 0 {
            write!(out, "; removed {}", counted(self.removed, "project"))?;
        }
        Ok(())
    }
}

impl Display for Failure {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{} was not ingested: {}", self.name, self.cause)
    }
}

impl Display for Gap {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let shallow = self.is_shallow.then(|| "is a shallow clone, so its older commits are missing".to_owned());
        let missing = (self.missing_objects > 0)
            .then(|| format!("is missing {}, and is mined without", counted(self.missing_objects, "object")));
        write!(out, "{} {}", self.name, shallow.into_iter().chain(missing).collect::<Vec<_>>().join("; it "))
    }
}
