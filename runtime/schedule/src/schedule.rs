//! The answer: when each task runs.

use serde::{Serialize, Serializer};

use crate::graph::{Graph, Phase};
use crate::{Algorithm, Instance, Step, TaskRef};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Schedule {
    /// The algorithm that made it, which for a plan may not be the one asked for.
    pub algorithm: Algorithm,
    /// The sum over jobs of weight × completion time.
    pub objective: f64,
    pub lower_bound: Option<f64>,
    /// Whether [`Algorithm::Exact`] proved it optimal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proven: Option<bool>,
    pub jobs: Vec<JobSchedule>,
}

/// Laid out like the [`Job`](crate::Job) that it schedules.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct JobSchedule {
    pub completion: f64,
    pub maps: Vec<Span>,
    pub reduces: Vec<Span>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transfers: Option<Vec<Vec<Span>>>,
}

/// When a task runs. JSON holds only its start, since the instance has its time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub start: f64,
    pub end: f64,
}

impl Schedule {
    /// Lays out the `starts` of the graph's tasks like the instance. A task that has `started` keeps its span.
    pub(crate) fn assemble(
        algorithm: Algorithm,
        instance: &Instance,
        graph: &Graph,
        starts: &[f64],
        started: &impl Fn(TaskRef) -> Option<Span>,
    ) -> Self {
        let planned = |task: usize| Span { start: starts[task], end: starts[task] + graph.tasks[task].time };
        let mut jobs = Vec::with_capacity(graph.jobs.len());
        let mut objective = 0.0;
        for (index, (job, tasks)) in instance.jobs.iter().zip(&graph.jobs).enumerate() {
            let span = |step, planned| started(TaskRef { job: index, step }).unwrap_or(planned);
            let maps: Vec<_> =
                tasks.maps.clone().zip(0..).map(|(task, map)| span(Step::Map(map), planned(task))).collect();
            let reduces: Vec<_> = tasks
                .reduces
                .clone()
                .zip(0..)
                .map(|(task, reduce)| span(Step::Reduce(reduce), planned(task)))
                .collect();
            let transfers = job.transfers.is_some().then(|| {
                // The graph leaves out transfers of time 0, which happen as their map ends.
                let row = |(map, &Span { end, .. })| {
                    let instant = Span { start: end, end };
                    (0..reduces.len()).map(|reduce| span(Step::Transfer { map, reduce }, instant)).collect()
                };
                let mut rows: Vec<Vec<Span>> = maps.iter().enumerate().map(row).collect();
                for task in tasks.transfers() {
                    if let Phase::Transfer { map, reduce } = graph.tasks[task].phase {
                        let (map, reduce) = (map as usize, reduce as usize);
                        rows[map][reduce] = span(Step::Transfer { map, reduce }, planned(task));
                    }
                }
                rows
            });
            let completion = maps.iter().chain(&reduces).map(|span| span.end).fold(job.release, f64::max);
            objective += job.weight * completion;
            jobs.push(JobSchedule { completion, maps, reduces, transfers });
        }
        Self { algorithm, objective, lower_bound: None, proven: None, jobs }
    }

    /// When `task` runs, if the schedule has such a task.
    pub fn span(&self, task: TaskRef) -> Option<Span> {
        let job = self.jobs.get(task.job)?;
        match task.step {
            Step::Map(map) => job.maps.get(map),
            Step::Transfer { map, reduce } => job.transfers.as_ref()?.get(map)?.get(reduce),
            Step::Reduce(reduce) => job.reduces.get(reduce),
        }
        .copied()
    }

    /// Every task, job by job: maps, transfers, reduces.
    pub fn tasks(&self) -> impl Iterator<Item = (TaskRef, Span)> {
        self.jobs.iter().enumerate().flat_map(|(index, job)| {
            let maps = job.maps.iter().enumerate().map(|(map, span)| (Step::Map(map), span));
            let transfers = job.transfers.iter().flatten().enumerate().flat_map(|(map, row)| {
                row.iter().enumerate().map(move |(reduce, span)| (Step::Transfer { map, reduce }, span))
            });
            let reduces = job.reduces.iter().enumerate().map(|(reduce, span)| (Step::Reduce(reduce), span));
            maps.chain(transfers).chain(reduces).map(move |(step, &span)| (TaskRef { job: index, step }, span))
        })
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.start)
    }
}
