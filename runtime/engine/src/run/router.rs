//! Routes each emit of a map task to the combiner of its program and output, and keeps the programs' faults.

use std::io;
use std::sync::{Arc, Weak};
use std::time::Duration;

use boa_fuse_job::abi::{self, Datum, Sink};
use boa_fuse_job::schema::Project;
use rustix::time::{ClockId, clock_gettime};

use super::partial::Partial;
use super::segments::Loaded;
use super::{Context, Member};
use crate::Failure;
use crate::combine::Combiner;
use crate::text::with_value;

pub struct Router<'a> {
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
    segment: Weak<Loaded>,
    /// The nodes of the split's projects that have not ended, from the last to the current one, with their ranks.
    projects: Vec<(u32, u32)>,
    rank: u32,
    /// The thread's CPU time when a program last told of its progress.
    last_progress: Duration,
    /// What a program is taking over.
    tallies: Vec<u8>,
}

/// One program's state in a task.
struct Lane<'a> {
    member: &'a Member<'a>,
    combiners: std::ops::Range<usize>,
    partial: Partial,
    /// What it has spilled during the current project.
    spilled: u64,
    /// The time between those of its calls of [`Sink::progress`] that no other program came between.
    busy: Duration,
    skips_project: bool,
}

impl Lane<'_> {
    fn has_failed(&self) -> bool {
        self.partial.faults.fatal.is_some()
    }
}

impl<'a> Router<'a> {
    /// For a portion, `cut` tells its project from all others.
    pub fn new(context: Context<'a>, members: &[&'a Member<'a>], cut: Option<u32>) -> Self {
        let ids = members.iter().map(|member| member.program.id as usize + 1).max().unwrap_or(0);
        let (mut routes, mut lanes, mut combiners, mut staged) = (vec![(0, 0); ids], vec![], vec![], vec![]);
        for (lane, &member) in members.iter().enumerate() {
            let first = combiners.len();
            routes[member.program.id as usize] = (lane, first);
            for (output, aggregator) in member.program.outputs.iter().zip(&member.aggregators) {
                let combiner = || aggregator.keep.combiner(output, context.options.skip_failed_projects, cut);
                let combiner = (!aggregator.side_effect).then(combiner);
                staged.extend(combiner.as_ref().filter(|it| it.is_staged()).map(|_| (lane, combiners.len())));
                combiners.push(combiner);
            }
            let partial = Partial::new(member.program);
            let combiners = first..combiners.len();
            lanes.push(Lane { member, combiners, partial, spilled: 0, busy: Duration::ZERO, skips_project: false });
        }
        Router {
            context,
            routes,
            lanes,
            combiners,
            staged,
            bytes: 0,
            most_bytes: context.options.combiner_bytes(),
            segment: Weak::new(),
            projects: Vec::new(),
            rank: 0,
            last_progress: Duration::ZERO,
            tallies: Vec::new(),
        }
    }

    /// Each project is a node of the segment, with its rank.
    pub fn begin(&mut self, segment: &Arc<Loaded>, projects: impl Iterator<Item = (u32, u32)>) {
        (self.segment, self.projects) = (Arc::downgrade(segment), projects.collect());
        self.projects.reverse();
        self.rank = self.projects.last().map_or(0, |(_, rank)| *rank);
    }

    pub fn have_all_failed(&self) -> bool {
        self.lanes.iter().all(Lane::has_failed)
    }

    pub fn stop_all(&mut self, rank: u32, failure: &Failure) {
        self.rank = rank;
        (0..self.lanes.len()).for_each(|lane| self.stop(lane, failure.clone()));
    }

    pub fn finish(mut self) -> Vec<Partial> {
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

    /// Ends a program for good. What it emits until it next tells of its progress is ignored.
    fn stop(&mut self, lane: usize, failure: Failure) {
        let lane = &mut self.lanes[lane];
        lane.partial.fail(self.rank, failure);
        self.combiners[lane.combiners.clone()].fill_with(|| None);
    }

    fn or_stop<T: Default>(&mut self, lane: usize, result: io::Result<T>) -> T {
        result.unwrap_or_else(|error| {
            self.stop(lane, Failure { project: self.project_name(), ..Failure::from(error) });
            T::default()
        })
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
            let spilled = self.spill_one(lane, position);
            self.or_stop(lane, spilled);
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
        let (loaded, (project, _)) = (self.segment.upgrade()?, self.projects.last()?);
        Some(loaded.segment.history.forest().node(*project).text(Project::name).to_owned())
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

    fn progress(&mut self, program: u32, is_unbroken: bool) -> bool {
        let now = Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
        let (lane, before) = (&mut self.lanes[self.routes[program as usize].0], self.last_progress);
        self.last_progress = now;
        if is_unbroken {
            lane.busy += now.saturating_sub(before);
        }
        !lane.has_failed() && lane.busy <= Duration::from_secs(self.context.options.settings.max_seconds)
    }

    fn hand_over(&mut self, program: u32, tallies: &[u8]) {
        let lane = self.routes[program as usize].0;
        let kept = self.lanes[lane].member.hand_over(self.rank, tallies);
        self.or_stop(lane, kept);
    }

    fn take_over(&mut self, program: u32) -> &[u8] {
        let lane = self.routes[program as usize].0;
        let taken = self.lanes[lane].member.take_over(self.rank);
        self.tallies = self.or_stop(lane, taken);
        &self.tallies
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
        self.lanes.iter_mut().for_each(|lane| (lane.spilled, lane.busy, lane.skips_project) = Default::default());
        self.projects.pop();
        self.rank = self.projects.last().map_or(self.rank, |(_, rank)| *rank);
    }
}
