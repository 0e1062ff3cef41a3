//! Cuts a job into map tasks.

use anyhow::{Result, ensure};
use boa_fuse_dataset::{Dataset, ProjectBrief};
use boa_fuse_job::abi::Portion;
use boa_fuse_schedule::Placer;

use super::cost::{Estimate, Rates, Size, TASK};
use super::{MapTask, Slot, Split};
use crate::ProjectFilter;

/// Less work than this is not worth a task of its own.
const LEAST_SECONDS: f64 = 500e-6;
/// The last tasks of a job take this much of a worker's share, so the workers end about as far apart.
const LAST_SHARE: f64 = 0.04;
/// Unless a project is more than a worker's share, it is cut only if at most this much of its work cannot be.
const MOST_LEFT_WHOLE: f64 = 0.15;

/// Whether a program can run on portions of a project.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    Never,
    Freely,
    /// One more task must follow the portions.
    WithTail,
}

/// A project that the run takes.
pub struct Selected<'a> {
    segment: u32,
    position: u32,
    project: &'a ProjectBrief,
}

impl<'a> Selected<'a> {
    /// Segment by segment.
    pub fn all(dataset: &'a Dataset<ProjectBrief>, filter: Option<&ProjectFilter>) -> Result<Vec<Self>> {
        let (count, most) = (dataset.manifest().projects().count(), (u32::MAX / Split::RANKS) as usize);
        ensure!(count <= most, "{} has {count} projects, and a run can take {most}", dataset.path().display());
        let mut selected = Vec::with_capacity(count);
        for (info, segment) in dataset.segments().iter().zip(0..) {
            let projects = info.projects.iter().zip(0..);
            selected.extend(projects.map(|(project, position)| Selected { segment, position, project }));
        }
        if let Some(filter) = filter {
            let dataset = dataset.in_full()?;
            let info = |it: &Selected<'_>| &dataset.segments()[it.segment as usize].projects[it.position as usize];
            selected.retain(|project| filter(&dataset, info(project)));
        }
        Ok(selected)
    }
}

pub fn size(projects: &[Selected<'_>]) -> Size {
    projects.iter().map(|it| Size::of(it.project)).sum()
}

/// One task for all projects, in the dataset's order.
pub fn in_order(projects: &[Selected<'_>], estimates: &[Estimate]) -> MapTask {
    let mut ranked: Vec<&Selected<'_>> = projects.iter().collect();
    ranked.sort_by_key(|it| it.project.rank);
    let splits = ranked.chunk_by(|left, right| left.segment == right.segment).map(|some| split(some.iter().copied()));
    let (rates, size) = (Rates::of(estimates), size(projects));
    task((0..estimates.len()).collect(), splits.collect(), rates.load(size), rates.work(size))
}

/// Tasks that get shorter towards the end, so that the workers end together even if the estimates are wrong.
///
/// A segment that is too long for one task is cut by projects, then by revisions for the programs that allow it, and
/// for the rest by programs, which costs a scan for each part.
pub fn balanced(projects: &[Selected<'_>], estimates: &[Estimate], cuts: &[Cut], workers: usize) -> Vec<MapTask> {
    let rates = Rates::of(estimates);
    let mut pace = Pace::new(rates.map(size(projects)), workers);
    let segments = projects.chunk_by(|left, right| left.segment == right.segment);
    let mut segments: Vec<_> = segments.map(|segment| (rates.map(size(segment)), segment)).collect();
    segments.sort_by(|left, right| right.0.total_cmp(&left.0));

    let mut tasks = Vec::<MapTask>::new();
    for (_, mut rest) in segments {
        // The first task loads the segment for all.
        let mut load = rates.load(size(rest));
        pace.left -= load;
        while let Some(projects) = take_stretch(&mut rest, &rates, pace.most()) {
            let size = size(projects);
            let parts =
                (rates.map(size) / pace.fair_share - 0.05).ceil().min(rates.work(size) / LEAST_SECONDS) as usize;
            // Tallies must be added up, and programs that need the whole project take a second scan.
            let is_cut =
                |program: &usize| cuts[*program] == Cut::Freely || cuts[*program] == Cut::WithTail && parts > 1;
            let (mut cut, mut whole): (Vec<_>, Vec<_>) = (0..estimates.len()).partition(is_cut);
            let work_of =
                |programs: &[usize]| Rates::of(programs.iter().map(|&program| &estimates[program])).work(size);
            let is_cheap = work_of(&whole) <= MOST_LEFT_WHOLE * rates.work(size);
            let portions = pace.take(rates.work(size), projects.len() == 1 && (parts > 1 || is_cheap));
            if portions.len() == 1 {
                (cut, whole) = (Vec::new(), (0..estimates.len()).collect());
            }
            let tailed: Vec<_> = cut.iter().copied().filter(|&program| cuts[program] == Cut::WithTail).collect();
            let whole = share_out(whole, estimates, parts).into_iter().map(|programs| (programs, Portion::WHOLE));
            let cut = portions.iter().map(|portion| (cut.clone(), *portion)).chain([(tailed, Portion::TAIL)]);
            for (programs, portion) in whole.chain(cut).filter(|(programs, _)| !programs.is_empty()) {
                if portion == Portion::TAIL {
                    let tail = Some(tasks.len());
                    tasks.iter_mut().rev().take(portions.len()).for_each(|task| task.tail = tail);
                }
                let work = work_of(&programs) * f64::from(portion.end - portion.start) / f64::from(Portion::UNITS);
                let split = Split { portion, ..split(projects.iter()) };
                tasks.push(task(programs, vec![split], std::mem::take(&mut load), work));
            }
        }
    }
    tasks
}

/// Guided self-scheduling: a task may take half of a worker's share of the work that is left.
struct Pace {
    left: f64,
    workers: f64,
    fair_share: f64,
}

impl Pace {
    fn new(seconds: f64, workers: usize) -> Pace {
        Pace { left: seconds, workers: workers as f64, fair_share: seconds / workers as f64 }
    }

    fn most(&self) -> f64 {
        match self.workers > 1.0 {
            true => (self.left / self.workers / 2.0).max(LAST_SHARE * self.fair_share).max(LEAST_SECONDS),
            false => f64::INFINITY,
        }
    }

    /// Uses up the work of some projects, and gives the portions in which to do it.
    fn take(&mut self, work: f64, may_cut: bool) -> Vec<Portion> {
        let (unit, mut start, mut portions) = (work / f64::from(Portion::UNITS), 0, Vec::new());
        while start < Portion::UNITS {
            let (fitting, rest) = ((self.most() / unit).max(1.0), Portion::UNITS - start);
            let units = if may_cut && f64::from(rest) > 1.5 * fitting { fitting as u32 } else { rest };
            portions.push(Portion { start, end: start + units });
            self.left -= unit * f64::from(units);
            start += units;
        }
        portions
    }
}

/// The first projects whose work adds up to at most `most`, or one project that has more.
fn take_stretch<'a, 'p>(projects: &mut &'a [Selected<'p>], rates: &Rates, most: f64) -> Option<&'a [Selected<'p>]> {
    let mut work = 0.0;
    let fitting = projects.iter().take_while(|it| {
        work += rates.work(Size::of(it.project));
        work <= most
    });
    let count = fitting.count().max(1);
    projects.split_off(..count)
}

/// Deals the programs into `parts` sets of about equal work.
fn share_out(programs: Vec<usize>, estimates: &[Estimate], parts: usize) -> Vec<Vec<usize>> {
    if parts <= 1 {
        return vec![programs];
    }
    let placed = Placer::new(parts).place(&programs.iter().map(|&program| estimates[program].own).collect::<Vec<_>>());
    let mut sets = vec![Vec::new(); parts];
    programs.into_iter().zip(placed).for_each(|(program, task)| sets[task.processor].push(program));
    sets
}

fn split<'a>(projects: impl Iterator<Item = &'a Selected<'a>> + Clone) -> Split {
    let segment = projects.clone().next().map_or(0, |project| project.segment as usize);
    Split { segment, projects: projects.map(|project| project.position).collect(), portion: Portion::WHOLE }
}

fn task(programs: Vec<usize>, splits: Vec<Split>, load: f64, work: f64) -> MapTask {
    MapTask { programs, splits, slot: Slot { seconds: TASK + load + work, ..Slot::default() }, tail: None, work }
}
