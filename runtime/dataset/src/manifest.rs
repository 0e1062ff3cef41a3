//! The one file of a dataset that changes: which segments it has, and in what order its projects come.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Seek};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::{Level, NodeCounts, Statistics, envelope, segment};

/// `P` is what is kept of each project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest<P = ProjectInfo> {
    /// The files that were parsed, in every project.
    pub parsed: Level,
    /// The fields of `Project` that the sources did not give.
    pub lacks: BTreeSet<String>,
    pub segments: Vec<SegmentInfo<P>>,
    /// What the maker of the dataset needs to bring it up to date, under keys of its own choice.
    pub sources: BTreeMap<String, serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SegmentInfo<P = ProjectInfo> {
    /// The file's name in the dataset's folder, which is made from its content.
    pub file: String,
    pub bytes: u64,
    /// In the order of [`Segment::projects`](crate::Segment::projects), which is also that of their ranks.
    pub projects: Vec<P>,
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

/// What a run needs to know of a project, in 36 bytes: its rank, and roughly how much it holds.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(from = "ProjectInfo")]
pub struct ProjectBrief {
    pub rank: u32,
    head_files: f32,
    log_bytes: f32,
    nodes: [[f32; 2]; 3],
}

/// A project as a manifest lists it.
pub trait Listed: DeserializeOwned {
    fn rank(&self) -> u32;
}

impl Listed for ProjectInfo {
    fn rank(&self) -> u32 {
        self.rank
    }
}

impl Listed for ProjectBrief {
    fn rank(&self) -> u32 {
        self.rank
    }
}

impl From<ProjectInfo> for ProjectBrief {
    fn from(ProjectInfo { rank, statistics, .. }: ProjectInfo) -> Self {
        let Statistics { head_files, log_bytes, history, head_trees, all_trees, .. } = statistics;
        let nodes = [history, head_trees, all_trees].map(|nodes| [nodes.distinct as f32, nodes.logical as f32]);
        ProjectBrief { rank, head_files: head_files as f32, log_bytes: log_bytes as f32, nodes }
    }
}

impl ProjectBrief {
    pub fn head_files(&self) -> u64 {
        self.head_files as u64
    }

    pub fn log_bytes(&self) -> u64 {
        self.log_bytes as u64
    }

    /// Of its history, its head trees and all its trees.
    pub fn nodes(&self) -> [NodeCounts; 3] {
        self.nodes.map(|[distinct, logical]| NodeCounts { distinct: distinct as u64, logical: logical as u64 })
    }
}

impl Default for Manifest {
    fn default() -> Self {
        Manifest { parsed: Level::None, lacks: BTreeSet::new(), segments: Vec::new(), sources: BTreeMap::new() }
    }
}

impl Manifest {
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

    pub fn encode(&self) -> Result<Vec<u8>> {
        self.check()?;
        envelope::write(self)
    }
}

impl<P: Listed> Manifest<P> {
    pub fn read(file: impl Read + Seek) -> Result<Self> {
        let manifest: Self = envelope::read(file)?;
        manifest.check().context("it is damaged")?;
        Ok(manifest)
    }

    /// The projects, segment by segment.
    pub fn projects(&self) -> impl Iterator<Item = &P> {
        self.segments.iter().flat_map(|segment| &segment.projects)
    }

    /// Changes whenever anything changes that a program can read.
    pub fn digest(&self) -> String {
        let mut segments: Vec<_> = self.segments.iter().collect();
        segments.sort_by_key(|segment| segment.projects.first().map(P::rank));
        let mut hasher = Xxh3::new();
        for segment in segments {
            hasher.update(segment.file.as_bytes());
            segment.projects.iter().for_each(|project| hasher.update(&project.rank().to_le_bytes()));
        }
        format!("{:032x}", hasher.digest128())
    }

    fn check(&self) -> Result<()> {
        let mut taken = vec![false; self.projects().count()];
        for SegmentInfo { file, projects, .. } in &self.segments {
            ensure!(segment::is_file_name(file), "{file:?} is not the name of a segment");
            ensure!(projects.is_sorted_by_key(P::rank), "the projects of {file} are out of order");
            for project in projects {
                let slot = taken.get_mut(project.rank() as usize).filter(|taken| !**taken);
                *slot.with_context(|| format!("a project of {file} has no rank of its own"))? = true;
            }
        }
        Ok(())
    }
}
