//! The problem: jobs whose tasks are already placed on processors.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

const MAX_PROCESSORS: usize = 100_000;
const MAX_JOBS: usize = 10_000;
/// Bounds every time and weight, so that no sum or product of them overflows.
const MAX_NUMBER: f64 = 1e15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    pub processors: usize,
    pub jobs: Vec<Job>,
}

/// A job's reduces wait for all of its maps, and each for its own transfers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Job {
    pub name: String,
    pub weight: f64,
    pub release: f64,
    pub maps: Vec<Task>,
    pub reduces: Vec<Task>,
    /// `transfers[map][reduce]` is how long a transfer holds the sender's egress port and the receiver's ingress port.
    /// `None` is the two-phase model, which costs nothing for a pair.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transfers: Option<Vec<Vec<f64>>>,
}

/// A map or a reduce. One of time 0 does not hold its processor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub processor: usize,
    pub time: f64,
}

/// Names one task of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskRef {
    pub job: usize,
    pub step: Step,
}

/// Names one task of a job, by its place in the job's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Map(usize),
    Transfer { map: usize, reduce: usize },
    Reduce(usize),
}

impl Instance {
    /// Reads and validates an instance. An error names the field at fault.
    pub fn from_json(text: &str) -> Result<Self> {
        let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
        let instance: Self = serde_path_to_error::deserialize(&mut json)?;
        json.end()?;
        instance.validate()?;
        Ok(instance)
    }

    pub fn validate(&self) -> Result<()> {
        let Self { processors, jobs } = self;
        ensure!(
            (1..=MAX_PROCESSORS).contains(processors),
            "processors: expected 1 to {MAX_PROCESSORS}, found {processors}"
        );
        ensure!(jobs.len() <= MAX_JOBS, "jobs: expected at most {MAX_JOBS}, found {}", jobs.len());
        jobs.iter().enumerate().try_for_each(|(index, job)| job.validate(index, *processors))
    }

    /// The two-phase instance in which each reduce spends its own time on fetching its input.
    pub fn with_transfers_folded(&self) -> Self {
        let fold = |job: &Job| {
            let mut reduces = job.reduces.clone();
            for row in job.transfer_rows() {
                reduces.iter_mut().zip(row).for_each(|(reduce, time)| reduce.time += time);
            }
            Job { name: job.name.clone(), maps: job.maps.clone(), reduces, transfers: None, ..*job }
        };
        Self { processors: self.processors, jobs: self.jobs.iter().map(fold).collect() }
    }
}

impl Job {
    /// One row a map, or none in the two-phase model.
    pub(crate) fn transfer_rows(&self) -> &[Vec<f64>] {
        self.transfers.as_deref().unwrap_or_default()
    }

    fn validate(&self, job: usize, processors: usize) -> Result<()> {
        check_number(self.weight, || format!("jobs[{job}].weight"))?;
        check_number(self.release, || format!("jobs[{job}].release"))?;
        for (phase, tasks) in [("maps", &self.maps), ("reduces", &self.reduces)] {
            for (index, &Task { processor, time }) in tasks.iter().enumerate() {
                check_number(time, || format!("jobs[{job}].{phase}[{index}].time"))?;
                ensure!(
                    processor < processors,
                    "jobs[{job}].{phase}[{index}].processor: expected 0 to {}, found {processor}",
                    processors - 1
                );
            }
        }
        let Some(rows) = &self.transfers else { return Ok(()) };
        let (maps, reduces) = (self.maps.len(), self.reduces.len());
        ensure!(
            rows.len() == maps,
            "jobs[{job}].transfers: expected a row for each of {maps} maps, found {}",
            rows.len()
        );
        for (map, row) in rows.iter().enumerate() {
            ensure!(
                row.len() == reduces,
                "jobs[{job}].transfers[{map}]: expected a time for each of {reduces} reduces, found {}",
                row.len()
            );
            for (reduce, &time) in row.iter().enumerate() {
                check_number(time, || format!("jobs[{job}].transfers[{map}][{reduce}]"))?;
            }
        }
        Ok(())
    }
}

fn check_number(value: f64, field: impl Fn() -> String) -> Result<()> {
    ensure!((0.0..=MAX_NUMBER).contains(&value), "{}: expected 0 to {MAX_NUMBER:e}, found {value:?}", field());
    Ok(())
}
