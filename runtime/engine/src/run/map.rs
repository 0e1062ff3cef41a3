//! A map task: runs programs over splits, and routes each emit to the combiner of its program and output.

use std::io;
use std::time::Instant;

use boa_fuse_dataset::{ProjectInfo, Segment};
use boa_fuse_job::abi::{self, Datum, Sink};

use super::partial::Partial;
use super::segments::Segments;
use super::{Context, Member};
use crate::combine::Combiner;
use crate::text::with_value;
use crate::{Failure, Split};

/// Gives a partial result for each member, and the seconds that were not spent on loading.
pub fn map(
    context: Context<'_>,
    members: &[&Member<'_>],
    (segments, splits): (&Segments<'_>, &[Split]),
    spare: &mut Option<Segment>,
) -> (Vec<Partial>, f64) {
    let (started, mut loading) = (Instant::now(), 0.0);
    let ids: Vec<u32> = members.iter().map(|member| member.program.id).collect();
    let retains = members.iter().any(|member| member.program.retains);
    let mut router = Router::new(context, members);
    let mut retained = Vec::new();
    let mut mapper = context.library.entry.start(&ids, &context.options.settings, &boa_fuse_services::SERVICES);
    for split in splits {
        if router.lanes.iter().all(Lane::has_failed) {
            segments.pass(split.segment);
            continue;
        }
        let infos = &segments.dataset.segments()[split.segment].projects;
        router.begin(split.projects.iter().map(|&project| &infos[project as usize]).map(|it| (it, split.rank(it))));
        mapper.portion = split.portion;
        let before = Instant::now();
        let loaded = segments.take(split.segment, spare, retains);
        loading += before.elapsed().as_secs_f64();
        let segment = match loaded {
            Ok(segment) => segment,
            Err(error) => {
                let failure = Failure { message: format!("{error:#}"), ..Failure::default() };
                (0..members.len()).for_each(|lane| router.stop(lane, failure.clone()));
                continue;
            }
        };
        let projects: Vec<u32> = split.projects.iter().map(|&project| segment.projects[project as usize]).collect();
        // SAFETY: If a program retains nodes, the segment goes to `retained`, which is dropped after the mapper.
        segment.with_forest(|forest| unsafe { mapper.map(forest, &projects, &mut router) });
        if retains {
            retained.push(segment);
        } else if let Some(segment) = std::sync::Arc::into_inner(segment) {
            *spare = Some(segment);
        }
    }
    drop(mapper);
    (router.finish(), started.elapsed().as_secs_f64() - loading)
}

struct Router<'a> {
    context: Context<'a>,
    /// By program id: its lane, and the first of its combiners.
    routes: Vec<(usize, usize)>,
    lanes: Vec<Lane<'a>>,
    /// There is none for a side effect, or once the program has failed.
    combiners: Vec<Option<Box<dyn Combiner>>>,
    /// The lane and position of each combiner that must be told when a project ends.
    staged: Vec<(usize, usize)>,
    /// What the combiners hold, or more.
    bytes: usize,
    most_bytes: usize,
    /// The split's projects that have not ended, from the last to the current one, with their ranks.
    projects: Vec<(&'a ProjectInfo, u32)>,
    rank: u32,
}

/// One program's state in a task.
struct Lane<'a> {
    member: &'a Member<'a>,
    combiners: std::ops::Range<usize>,
    partial: Partial,
    /// What it has spilled during the current project.
    spilled: u64,
    skips_project: bool,
}

impl Lane<'_> {
    fn has_failed(&self) -> bool {
        self.partial.faults.fatal.is_some()
    }
}

impl<'a> Router<'a> {
    fn new(context: Context<'a>, members: &[&'a Member<'a>]) -> Self {
        let ids = members.iter().map(|member| member.program.id as usize + 1).max().unwrap_or(0);
        let (mut routes, mut lanes, mut combiners, mut staged) = (vec![(0, 0); ids], vec![], vec![], vec![]);
        for (lane, &member) in members.iter().enumerate() {
            let first = combiners.len();
            routes[member.program.id as usize] = (lane, first);
            for (output, aggregator) in member.program.outputs.iter().zip(&member.aggregators) {
                let combiner = || aggregator.keep.combiner(output, context.options.skip_failed_projects);
                let combiner = (!aggregator.side_effect).then(combiner);
                staged.extend(combiner.as_ref().filter(|it| it.is_staged()).map(|_| (lane, combiners.len())));
                combiners.push(combiner);
            }
            let partial = Partial::new(member.program);
            lanes.push(Lane { member, combiners: first..combiners.len(), partial, spilled: 0, skips_project: false });
        }
        let most_bytes = context.options.combiner_bytes();
        Router { context, routes, lanes, combiners, staged, bytes: 0, most_bytes, projects: Vec::new(), rank: 0 }
    }

    fn begin(&mut self, projects: impl DoubleEndedIterator<Item = (&'a ProjectInfo, u32)>) {
        self.projects = projects.rev().collect();
        self.rank = self.projects.last().map_or(0, |(_, rank)| *rank);
    }

    fn finish(mut self) -> Vec<Partial> {
        for position in 0..self.lanes.len() {
            let lane = &mut self.lanes[position];
            let combiners = self.combiners[lane.combiners.clone()].iter_mut();
            let runs = combiners.map(|combiner| combiner.take().map_or(Ok(vec![]), |it| it.finish(&lane.member.store)));
            match runs.collect() {
                Ok(runs) => lane.partial.runs = runs,
                Err(error) => self.stop(position, Failure::from(error)),
            }
        }
        self.lanes.into_iter().map(|lane| lane.partial).collect()
    }

    /// Ends a program for good. It may run on, but what it emits is ignored.
    fn stop(&mut self, lane: usize, failure: Failure) {
        let lane = &mut self.lanes[lane];
        lane.partial.fail(self.rank, failure);
        self.combiners[lane.combiners.clone()].fill_with(|| None);
    }

    /// Spills the largest combiners until half of the room is free.
    #[cold]
    fn spill(&mut self) {
        let held = |lane: usize| self.lanes[lane].combiners.clone().map(move |position| (lane, position));
        let sized =
            |(lane, position): (usize, usize)| Some((self.combiners[position].as_ref()?.bytes(), lane, position));
        let mut sizes: Vec<_> = (0..self.lanes.len()).flat_map(held).filter_map(sized).collect();
        sizes.sort_unstable();
        self.bytes = sizes.iter().map(|size| size.0).sum();
        while self.bytes > self.most_bytes / 2
            && let Some((bytes, lane, position)) = sizes.pop()
        {
            self.bytes -= bytes;
            if let Err(error) = self.spill_one(lane, position) {
                self.stop(lane, Failure { project: self.project_name(), ..Failure::from(error) });
            }
        }
    }

    fn spill_one(&mut self, lane: usize, position: usize) -> io::Result<()> {
        let (lane, most) = (&mut self.lanes[lane], self.context.options.max_emitted_bytes);
        lane.spilled += self.combiners[position].as_mut().map_or(Ok(0), |it| it.spill(&lane.member.store))?;
        if lane.spilled <= most {
            return Ok(());
        }
        let message =
            format!("the program emitted more than {most} bytes on one project; raise the limit with --max-emitted");
        Err(io::Error::other(message))
    }

    #[cold]
    fn log(&self, lane: usize, output: usize, data: &[Datum<'_>]) {
        let lane = &self.lanes[lane];
        if lane.has_failed() {
            return;
        }
        let output = &lane.member.program.outputs[output];
        let columns = output.indices.iter().chain([&output.value]).chain(&output.weight);
        let text = |(datum, ty)| with_value(datum, ty, |text| String::from_utf8_lossy(text).into_owned());
        let mut parts: Vec<String> = data.iter().copied().zip(columns.map(|column| column.ty)).map(text).collect();
        parts.rotate_right(usize::from(output.weight.is_some()));
        self.context.observer.debug(lane.member.program, &parts.join(": "));
    }

    fn project_name(&self) -> Option<String> {
        self.projects.last().map(|(project, _)| project.name.clone())
    }
}

impl Sink for Router<'_> {
    #[inline]
    fn emit(&mut self, program: u32, output: u32, data: &[Datum<'_>]) {
        let (lane, first) = self.routes[program as usize];
        let Some(combiner) = &mut self.combiners[first + output as usize] else {
            return self.log(lane, output as usize, data);
        };
        self.bytes += combiner.emit(data, self.rank);
        if self.bytes > self.most_bytes {
            self.spill();
        }
    }

    fn debug(&mut self, program: u32, text: &str) {
        self.context.observer.debug(self.lanes[self.routes[program as usize].0].member.program, text);
    }

    fn fail(&mut self, program: u32, failure: &abi::Failure<'_>) -> bool {
        let lane = self.routes[program as usize].0;
        let failure = Failure {
            message: failure.message.get().to_owned(),
            position: Some((failure.line, failure.column)),
            project: self.project_name(),
            file: Some(failure.file.get()).filter(|file| !file.is_empty()).map(str::to_owned),
        };
        let goes_on = self.context.options.skip_failed_projects && !self.lanes[lane].has_failed();
        if goes_on {
            self.lanes[lane].skips_project = true;
            self.lanes[lane].partial.faults.skipped.push((self.rank, failure));
        } else {
            self.stop(lane, failure);
        }
        goes_on
    }

    fn end_project(&mut self) {
        for &(lane, position) in &self.staged {
            if let Some(combiner) = &mut self.combiners[position] {
                combiner.end_project(!self.lanes[lane].skips_project);
            }
        }
        self.lanes.iter_mut().for_each(|lane| (lane.spilled, lane.skips_project) = (0, false));
        self.projects.pop();
        self.rank = self.projects.last().map_or(self.rank, |(_, rank)| *rank);
    }
}
