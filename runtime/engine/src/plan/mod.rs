//! Decides which programs to fuse, cuts each job into tasks, and has them scheduled. Times are in seconds.

mod batch;
mod cost;
mod split;
mod timings;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use boa_fuse_dataset::{Dataset, Needs, ProjectBrief};
use boa_fuse_job::abi::Portion;
use boa_fuse_schedule::{self as schedule, Algorithm, Instance, Placer, Span};
use serde::{Deserialize, Serialize};

pub(crate) use cost::Estimate;
pub(crate) use timings::Timings;

use crate::{Aggregator, Options, Output};
use split::{Cut, Selected};

/// Planning may take this share of the expected run, or this time if that is more.
const PLANNING_SHARE: f64 = 0.02;
const PLANNING_TIME: Duration = Duration::from_millis(5);
/// A job with more pairs of a map and a reduce is planned without its transfers.
const MOST_TRANSFERS: usize = 512;
/// A shorter transfer counts as none, or the plan would start another task while a reduce waits for it.
const LEAST_TRANSFER: f64 = 20e-6;

/// Programs that may be fused.
#[derive(Clone)]
pub struct Group {
    pub dataset: Arc<Dataset<ProjectBrief>>,
    pub programs: Vec<Program>,
    /// Whether they must see all projects in order, in one map task.
    pub sequential: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// Its position in the library.
    pub id: u32,
    /// The path of its results in the destination, without an extension.
    pub name: String,
    pub outputs: Vec<Output>,
    pub needs: Needs,
    /// How much its waiting counts. Without one it is 1.
    pub weight: Option<f64>,
    /// How long after the run's start it may begin.
    pub release: f64,
    /// Of its text. Timings are remembered under it.
    pub digest: String,
    pub shape: Shape,
    /// Whether its statics can hold nodes.
    pub retains: bool,
    /// Whether portions of a project's revisions or snapshot can be mapped apart.
    pub is_divisible: bool,
    /// Whether it goes on after those portions, with the sums of what they counted.
    pub has_tail: bool,
}

/// What the compiler can say of a program's cost. A wildcard clause counts as one of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// Visitor clauses on projects, revisions, files and people.
    pub history_clauses: u32,
    /// Those on roots, namespaces, declarations and methods.
    pub declaration_clauses: u32,
    /// Those on statements, expressions, variables, types and modifiers.
    pub body_clauses: u32,
    /// Whether it builds control-flow or dependence graphs.
    pub uses_graphs: bool,
    /// Whether it reads commit messages, whose length differs widely between projects.
    pub reads_logs: bool,
    /// Whether it visits or reads any file.
    pub reads_files: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Plan {
    pub workers: usize,
    /// The one asked for, or a cheaper one if that would have taken too long.
    pub scheduler: Algorithm,
    pub jobs: Vec<Job>,
    pub planning_seconds: f64,
    /// The task graph, as `boa-fuse schedule` reads it.
    #[serde(skip)]
    pub instance: Instance,
    /// One for each job.
    #[serde(skip)]
    pub(crate) datasets: Vec<Arc<Dataset<ProjectBrief>>>,
}

/// Programs that are fused: each of its map tasks reads its splits once for all of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub programs: Vec<Program>,
    /// A position in the groups that were planned.
    pub group: usize,
    pub reason: Reason,
    pub dataset: PathBuf,
    pub dataset_digest: String,
    pub needs: Needs,
    pub weight: f64,
    pub release: f64,
    pub maps: Vec<MapTask>,
    /// One for each program. A large one is cut into pieces for all workers once its size is known.
    pub reduces: Vec<Slot>,
    pub completion: f64,
    pub(crate) estimates: Vec<Estimate>,
}

/// Why a job has just these programs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    WholeGroup,
    Sequential,
    SameRelease,
    /// With the estimated weighted completion times of the group's programs of this release.
    Weights {
        chosen: f64,
        all_fused: f64,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MapTask {
    /// Positions in the job's programs.
    pub programs: Vec<usize>,
    /// Only a sequential job has several in one task.
    pub splits: Vec<Split>,
    pub slot: Slot,
    /// For a portion, the position of the task that runs its project's [tail](Portion::TAIL), if there is one.
    pub tail: Option<usize>,
    /// The part of the slot that is not for loading.
    pub(crate) work: f64,
}

/// Some projects of one segment. Both are positions in the dataset's manifest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Split {
    pub segment: usize,
    pub projects: Vec<u32>,
    /// Of the revisions of its one project, unless it is the whole.
    #[serde(with = "PortionFields")]
    pub portion: Portion,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Portion")]
struct PortionFields {
    start: u32,
    end: u32,
}

impl Split {
    /// The ranks of one project: one for each unit, and one for its tail.
    pub(crate) const RANKS: u32 = Portion::UNITS + 1;

    /// The place of each of its projects in the order of all projects and portions.
    pub(crate) fn ranks(&self, dataset: &Dataset<ProjectBrief>) -> impl Iterator<Item = u32> {
        let projects = &dataset.segments()[self.segment].projects;
        self.projects.iter().map(|&project| projects[project as usize].rank * Split::RANKS + self.portion.start)
    }
}

/// Where and when a task runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub worker: usize,
    pub start: f64,
    pub seconds: f64,
}

pub fn plan(groups: Vec<Group>, options: &Options) -> Result<Plan> {
    let started = Instant::now();
    groups.iter().flat_map(|group| &group.programs).try_for_each(Program::check)?;
    let timings = Timings::read(options.timings.as_deref());
    let is_weighted = groups.iter().flat_map(|group| &group.programs).any(|program| program.weight.is_some());
    let (mut jobs, mut datasets) = (Vec::new(), Vec::new());
    for (position, group) in groups.into_iter().enumerate() {
        let dataset = group.dataset.clone();
        jobs.extend(jobs_of(position, group, is_weighted, &timings, options)?);
        datasets.resize(jobs.len(), dataset);
    }

    let workers = options.workers();
    let mut placer = Placer::new(workers);
    let instance = Instance { processors: workers, jobs: jobs.iter().map(|job| job.place(&mut placer)).collect() };
    let expected = jobs.iter().map(Job::seconds).sum::<f64>() / workers as f64;
    let budget = PLANNING_TIME.max(Duration::from_secs_f64(PLANNING_SHARE * expected));
    let planned = schedule::plan(&instance, options.scheduler, budget.saturating_sub(started.elapsed()))?.schedule;
    for ((job, placed), timed) in jobs.iter_mut().zip(&instance.jobs).zip(&planned.jobs) {
        let slot = |(task, span): (&schedule::Task, &Span)| Slot {
            worker: task.processor,
            start: span.start,
            seconds: task.time,
        };
        let maps = placed.maps.iter().zip(&timed.maps).map(slot);
        job.maps.iter_mut().zip(maps).for_each(|(map, slot)| map.slot = slot);
        job.reduces = placed.reduces.iter().zip(&timed.reduces).map(slot).collect();
        job.completion = timed.completion;
    }
    let planning_seconds = started.elapsed().as_secs_f64();
    Ok(Plan { workers, scheduler: planned.algorithm, jobs, planning_seconds, instance, datasets })
}

fn jobs_of(position: usize, group: Group, is_weighted: bool, timings: &Timings, options: &Options) -> Result<Vec<Job>> {
    let Group { dataset, programs, sequential } = group;
    let projects = Selected::all(&dataset, options.projects.as_ref())?;
    let size = split::size(&projects);
    let estimated = programs.into_iter().map(|program| (Estimate::new(&program, size, timings), program)).collect();
    let batches = batch::choose(estimated, size, is_weighted, options.workers());
    let job = |(members, reason): (Vec<(Estimate, Program)>, Reason)| {
        let (estimates, programs): (Vec<Estimate>, Vec<Program>) = members.into_iter().unzip();
        let in_order = sequential || programs.iter().any(|program| program.retains);
        // A project that is skipped loses all its emits, so it must end in one task.
        let cut = |program: &Program| match program.has_tail {
            _ if !program.is_divisible || options.skip_failed_projects => Cut::Never,
            true if options.is_distributed => Cut::Never,
            true => Cut::WithTail,
            false => Cut::Freely,
        };
        let cuts: Vec<_> = programs.iter().map(cut).collect();
        let maps = match in_order {
            true => vec![split::in_order(&projects, &estimates)],
            false => split::balanced(&projects, &estimates, &cuts, options.workers()),
        };
        Job {
            group: position,
            reason: if in_order { Reason::Sequential } else { reason },
            dataset: dataset.path().to_owned(),
            dataset_digest: dataset.manifest().digest(),
            needs: programs.iter().map(|program| program.needs).fold(Needs::default(), Needs::union),
            weight: programs.iter().map(Program::weight).sum(),
            release: programs.iter().map(|program| program.release).fold(0.0, f64::max),
            maps,
            reduces: estimates.iter().map(|estimate| Slot { seconds: estimate.reduce, ..Slot::default() }).collect(),
            completion: 0.0,
            programs,
            estimates,
        }
    };
    Ok(batches.into_iter().map(job).collect())
}

impl Job {
    /// The estimated time of all its tasks together.
    pub fn seconds(&self) -> f64 {
        self.maps.iter().map(|map| &map.slot).chain(&self.reduces).map(|slot| slot.seconds).sum()
    }

    /// The first program's name, and how many others there are.
    pub fn name(&self) -> String {
        match &self.programs[..] {
            [only] => only.name.clone(),
            [first, others @ ..] => format!("{} and {} more", first.name, others.len()),
            [] => String::new(),
        }
    }

    /// Counts the maps, and then the reduces.
    pub(crate) fn slot(&self, task: usize) -> Slot {
        self.maps.get(task).map_or_else(|| self.reduces[task - self.maps.len()], |map| map.slot)
    }

    fn place(&self, placer: &mut Placer) -> schedule::Job {
        let maps = placer.place(&self.maps.iter().map(|map| map.slot.seconds).collect::<Vec<_>>());
        let reduces = placer.place(&self.reduces.iter().map(|slot| slot.seconds).collect::<Vec<_>>());
        let all_maps: f64 = maps.iter().map(|map| map.time).sum();
        let row = |(map, placed): (&MapTask, &schedule::Task)| {
            let transfer = |program: usize| {
                let moves = reduces[program].processor != placed.processor && map.programs.contains(&program);
                let seconds = self.estimates[program].transfer() * placed.time / all_maps;
                if moves && seconds >= LEAST_TRANSFER { seconds } else { 0.0 }
            };
            (0..reduces.len()).map(transfer).collect()
        };
        let rows = || self.maps.iter().zip(&maps).map(row).collect();
        let transfers = (maps.len() * reduces.len() <= MOST_TRANSFERS).then(rows);
        schedule::Job { name: self.name(), weight: self.weight, release: self.release, maps, reduces, transfers }
    }
}

impl Program {
    pub(crate) fn weight(&self) -> f64 {
        self.weight.unwrap_or(1.0)
    }

    pub(crate) fn aggregators(&self) -> Result<Vec<&'static Aggregator>> {
        let check =
            |output: &Output| output.check().map_err(|error| anyhow!(error).context(format!("output {}", output.name)));
        self.outputs.iter().map(check).collect::<Result<_>>().with_context(|| format!("program {}", self.name))
    }

    fn check(&self) -> Result<()> {
        for (what, number) in [("weight", self.weight()), ("release time", self.release)] {
            ensure!((0.0..=1e9).contains(&number), "the {what} of {} must be from 0 to 1e9, not {number}", self.name);
        }
        self.aggregators().map(drop)
    }
}

impl Slot {
    pub fn end(&self) -> f64 {
        self.start + self.seconds
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::WholeGroup => write!(formatter, "all that can be fused"),
            Reason::Sequential => write!(formatter, "one task, over the projects in order"),
            Reason::SameRelease => write!(formatter, "all that can be fused and are released at this time"),
            Reason::Weights { chosen, all_fused } => write!(
                formatter,
                "chosen by weight: a weighted completion time of about {chosen:.3} s, \
                 against {all_fused:.3} s if all were fused"
            ),
        }
    }
}
