//! Running on some of the data's projects: those that match a pattern, and a sample of those.

use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};
use boa_fuse_dataset::Dataset;
use boa_fuse_engine::ProjectFilter;
use boa_fuse_ingest::Listing;
use gix_glob::wildmatch;

use super::Data;
use crate::cache::Key;

#[derive(Clone, Debug)]
pub struct Choice {
    /// With none, all projects match.
    pub globs: Vec<String>,
    pub sample: Option<Sample>,
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub size: NonZero<usize>,
    pub seed: u64,
}

#[derive(Clone, Copy)]
struct Project<'a> {
    id: &'a str,
    name: &'a str,
}

impl Choice {
    /// There is none if all projects run.
    pub fn new(globs: &[String], sample: Option<Sample>) -> Option<Choice> {
        (!globs.is_empty() || sample.is_some()).then(|| Choice { globs: globs.to_vec(), sample })
    }

    pub fn filter(self) -> ProjectFilter {
        let chosen = Mutex::new(HashMap::<PathBuf, HashSet<String>>::new());
        Arc::new(move |dataset, project| {
            let mut chosen = chosen.lock().unwrap_or_else(PoisonError::into_inner);
            let ids = chosen.entry(dataset.path().to_owned()).or_insert_with(|| self.ids(&projects(dataset)));
            ids.contains(&project.id)
        })
    }

    /// Refuses a pattern that matches no project.
    pub(super) fn check(&self, dataset: &Dataset, data: &Data) -> Result<()> {
        self.first_matches(&projects(dataset), data).map(drop)
    }

    /// Takes out the repositories that need not be read. One stays for each pattern, so that the same choice holds
    /// for what is left.
    pub(super) fn narrow(&self, listing: &mut Listing, data: &Data) -> Result<()> {
        let projects: Vec<_> = listing.repositories.iter().map(|it| Project { id: &it.id, name: &it.name }).collect();
        let mut ids = self.ids(&projects);
        ids.extend(self.first_matches(&projects, data)?);
        listing.repositories.retain(|repository| ids.contains(&repository.id));
        Ok(())
    }

    fn ids(&self, projects: &[Project<'_>]) -> HashSet<String> {
        let is_match = |it: &&Project<'_>| self.globs.is_empty() || self.globs.iter().any(|glob| it.matches(glob));
        let mut matches: Vec<_> = projects.iter().filter(is_match).collect();
        matches.sort_by_cached_key(|project| self.lot(project));
        let size = self.sample.map_or(usize::MAX, |sample| sample.size.get());
        matches.into_iter().take(size).map(|project| project.id.to_owned()).collect()
    }

    fn first_matches(&self, projects: &[Project<'_>], data: &Data) -> Result<Vec<String>> {
        let first = |glob: &String| match projects.iter().filter(|it| it.matches(glob)).min_by_key(|it| self.lot(it)) {
            Some(project) => Ok(project.id.to_owned()),
            None => {
                let names: Vec<_> = projects.iter().take(3).map(|project| project.name).collect();
                let (data, names) = (data.label(), names.join(", "));
                bail!("--project `{glob}` matches no name or id in {data}, which has projects such as {names}")
            }
        };
        self.globs.iter().map(first).collect()
    }

    /// A sample is the projects with the lowest lots, so a larger one contains a smaller one.
    fn lot(&self, project: &Project<'_>) -> Option<String> {
        self.sample.map(|sample| Key::default().with(sample.seed.to_le_bytes()).with(project.id).name())
    }
}

impl Project<'_> {
    fn matches(&self, glob: &str) -> bool {
        let is_match = |text: &str| text == glob || wildmatch(glob.into(), text.into(), wildmatch::Mode::empty());
        is_match(self.name) || is_match(self.id)
    }
}

fn projects(dataset: &Dataset) -> Vec<Project<'_>> {
    dataset.manifest().projects().map(|project| Project { id: &project.id, name: &project.name }).collect()
}
