//! Cuts a job into map tasks.

use boa_fuse_dataset::Dataset;
use boa_fuse_job::abi::Portion;
use boa_fuse_schedule::Placer;

use super::cost::{Estimate, Rates, Size, TASK};
use super::{MapTask, Slot, Split};
use crate::ProjectFilter;

/// Less work than this is not worth a task of its own.
const LEAST_SECONDS: f64 = 500e-6;

/// A project that the run takes.
pub struct Selected {
    segment: usize,
    position: u32,
    rank: u32,
    pub size: Size,
}

impl Selected {
    /// Segment by segment.
    pub fn all(dataset: &Dataset, filter: Option<&ProjectFilter>) -> Vec<Selected> {
        let mut selected = Vec::new();
        for (segment, info) in dataset.segments().iter().enumerate() {
            for (project, position) in info.projects.iter().zip(0..) {
                if filter.is_none_or(|filter| filter(dataset, project)) {
                    selected.push(Selected {
                        segment,
                        position,
                        rank: project.rank,
                        size: Size::of(&project.statistics),
                    });
                }
            }
        }
        selected
    }
}

/// One task for all projects, in the dataset's order.
pub fn in_order(projects: &[Selected], estimates: &[Estimate]) -> MapTask {
    let mut ranked: Vec<&Selected> = projects.iter().collect();
    ranked.sort_by_key(|project| project.rank);
    let splits = ranked.chunk_by(|left, right| left.segment == right.segment).map(|some| split(some.iter().copied()));
    let (rates, size) = (Rates::of(estimates), size(projects));
    task((0..estimates.len()).collect(), splits.collect(), rates.load(size), rates.work(size))
}

/// A task for each segment. One that would keep the other workers waiting is cut by projects, then by revisions for
/// the `divisible` programs, and for the rest by programs, which costs a scan for each part. The longest come first, so that a wrong estimate does the least harm.
pub fn balanced(projects: &[Selected], estimates: &[Estimate], divisible: &[bool], workers: usize) -> Vec<MapTask> {
    let rates = Rates::of(estimates);
    let fair_share = rates.map(size(projects)) / workers as f64;
    let mut tasks = Vec::new();
    for segment in projects.chunk_by(|left, right| left.segment == right.segment) {
        let most = if workers == 1 { f64::INFINITY } else { (fair_share / 4.0).max(LEAST_SECONDS) };
        // The first task loads the segment for all.
        let mut load = rates.load(size(segment));
        for projects in stretches(segment, &rates, most) {
            let size = size(projects);
            let parts = (rates.map(size) / fair_share - 0.05).ceil().min(rates.work(size) / LEAST_SECONDS) as usize;
            let portions = if projects.len() == 1 { parts.clamp(1, Split::PORTIONS as usize) as u32 } else { 1 };
            let (cut, whole): (Vec<_>, Vec<_>) = (0..estimates.len()).partition(|&it| divisible[it] && portions > 1);
            let cut = (0..portions).map(|index| (cut.clone(), Portion { index, count: portions }));
            let whole = share_out(whole, estimates, parts).into_iter().map(|programs| (programs, Portion::WHOLE));
            for (programs, portion) in cut.chain(whole).filter(|(programs, _)| !programs.is_empty()) {
                let work = Rates::of(programs.iter().map(|&program| &estimates[program])).work(size);
                let split = Split { portion, ..split(projects.iter()) };
                tasks.push(task(programs, vec![split], std::mem::take(&mut load), work / f64::from(portion.count)));
            }
        }
    }
    // Tasks that share a segment stay together, so that it is soon freed.
    let mut longest = vec![0.0_f64; projects.last().map_or(0, |project| project.segment + 1)];
    let segment = |task: &MapTask| task.splits[0].segment;
    tasks.iter().for_each(|task| longest[segment(task)] = longest[segment(task)].max(task.slot.seconds));
    tasks.sort_by(|left, right| {
        let by_segment = longest[segment(right)].total_cmp(&longest[segment(left)]);
        by_segment.then(segment(left).cmp(&segment(right))).then(right.slot.seconds.total_cmp(&left.slot.seconds))
    });
    tasks
}

/// Neighbours whose work adds up to at most `most`, or one project that has more.
fn stretches<'a>(mut projects: &'a [Selected], rates: &Rates, most: f64) -> impl Iterator<Item = &'a [Selected]> {
    std::iter::from_fn(move || {
        let mut work = 0.0;
        let fitting = projects.iter().take_while(|project| {
            work += rates.work(project.size);
            work <= most
        });
        let count = fitting.count().max(1);
        projects.split_off(..count)
    })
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

fn size(projects: &[Selected]) -> Size {
    projects.iter().map(|project| project.size).sum()
}

fn split<'a>(projects: impl Iterator<Item = &'a Selected> + Clone) -> Split {
    let segment = projects.clone().next().map_or(0, |project| project.segment);
    Split { segment, projects: projects.map(|project| project.position).collect(), portion: Portion::WHOLE }
}

fn task(programs: Vec<usize>, splits: Vec<Split>, load: f64, work: f64) -> MapTask {
    MapTask { programs, splits, slot: Slot { seconds: TASK + load + work, ..Slot::default() }, work }
}
