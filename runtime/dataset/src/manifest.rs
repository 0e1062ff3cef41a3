//! The one file of a dataset that changes: which segments it has, and in what order its projects come.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::{FORMAT, Level, Statistics, check_format, segment};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The files that were parsed, in every project.
    pub parsed: Level,
    /// The fields of `Project` that the sources did not give.
    pub lacks: BTreeSet<String>,
    pub segments: Vec<SegmentInfo>,
    /// What the maker of the dataset needs to bring it up to date, under keys of its own choice.
    pub sources: BTreeMap<String, serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SegmentInfo {
    /// The file's name in the dataset's folder, which is made from its content.
    pub file: String,
    pub bytes: u64,
    /// In the order of [`Segment::projects`](crate::Segment::projects), which is also that of their ranks.
    pub projects: Vec<ProjectInfo>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectInfo {
    pub id: String,
    pub name: String,
    /// The project's position in the dataset. [`Manifest::rank_by_id`] or [`Manifest::rank_as_listed`] sets it.
    pub rank: u32,
    pub statistics: Statistics,
    /// Like [`Manifest::sources`], for this project.
    #[serde(default, skip_serializing_if = "serde_json::Value::is_null")]
    pub source: serde_json::Value,
}

/// The file itself. The checksum covers the very bytes of `dataset`.
#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: u32,
    #[serde(default)]
    checksum: String,
    #[serde(borrow)]
    dataset: Option<&'a RawValue>,
}

impl Manifest {
    /// The projects, segment by segment.
    pub fn projects(&self) -> impl Iterator<Item = &ProjectInfo> {
        self.segments.iter().flat_map(|segment| &segment.projects)
    }

    /// Orders the projects by id. Those of each segment must have been written in that order.
    pub fn rank_by_id(&mut self) {
        let mut projects: Vec<_> = self.segments.iter_mut().flat_map(|segment| &mut segment.projects).collect();
        projects.sort_by(|left, right| left.id.cmp(&right.id));
        projects.into_iter().zip(0..).for_each(|(project, rank)| project.rank = rank);
    }

    /// Orders the projects segment by segment.
    pub fn rank_as_listed(&mut self) {
        let projects = self.segments.iter_mut().flat_map(|segment| &mut segment.projects);
        projects.zip(0..).for_each(|(project, rank)| project.rank = rank);
    }

    /// Changes whenever anything changes that a program can read.
    pub fn digest(&self) -> String {
        let mut segments: Vec<_> = self.segments.iter().collect();
        segments.sort_by_key(|segment| segment.projects.first().map(|project| project.rank));
        let mut hasher = Xxh3::new();
        for segment in segments {
            hasher.update(segment.file.as_bytes());
            segment.projects.iter().for_each(|project| hasher.update(&project.rank.to_le_bytes()));
        }
        format!("{:032x}", hasher.digest128())
    }

    pub fn decode(bytes: &[u8]) -> Result<Manifest> {
        let envelope: Envelope = serde_json::from_slice(bytes).context("it is damaged")?;
        check_format(envelope.format)?;
        let dataset = envelope.dataset.filter(|dataset| checksum(dataset) == envelope.checksum);
        let dataset = dataset.context("it is damaged: its checksum does not match")?;
        let manifest: Manifest = serde_json::from_str(dataset.get()).context("it is damaged")?;
        manifest.check().context("it is damaged")?;
        Ok(manifest)
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        self.check()?;
        let dataset = to_raw_value(self)?;
        Ok(serde_json::to_vec(&Envelope { format: FORMAT, checksum: checksum(&dataset), dataset: Some(&dataset) })?)
    }

    fn check(&self) -> Result<()> {
        let mut taken = vec![false; self.projects().count()];
        for SegmentInfo { file, projects, .. } in &self.segments {
            ensure!(segment::is_file_name(file), "{file:?} is not the name of a segment");
            ensure!(projects.is_sorted_by_key(|project| project.rank), "the projects of {file} are out of order");
            for ProjectInfo { name, rank, .. } in projects {
                let slot = taken.get_mut(*rank as usize).filter(|taken| !**taken);
                *slot.with_context(|| format!("project {name:?} has no rank of its own"))? = true;
            }
        }
        Ok(())
    }
}

fn checksum(dataset: &RawValue) -> String {
    format!("{:032x}", xxh3_128(dataset.get().as_bytes()))
}
