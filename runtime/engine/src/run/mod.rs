//! Carries out a plan. A program's reduce becomes ready when its last map task ends, and a project's tail when its
//! last portion does.

mod cuts;
pub(crate) mod map;
mod member;
mod order;
pub(crate) mod partial;
mod pool;
pub(crate) mod printer;
pub(crate) mod reduce;
mod router;
pub(crate) mod segments;

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use boa_fuse_dataset::Segment;

use crate::plan::Timings;
use crate::{
    Algorithm, Destination, Failure, Format, Job, Library, Observer, Options, Plan, Program, ProgramReport, Report,
    Slot, TaskKind, TaskReport, lock, output,
};
pub(crate) use member::Member;
use partial::Partial;
use pool::{Pool, Ticket};
use printer::Printer;
use reduce::{Reduced, Reduction};
use segments::Segments;

/// The ratio between a planned and an actual time from which a plan is worth correcting.
const SURPRISE: f64 = 1.25;
/// How many pieces of a result may be under way. Any more would only wait in memory for their turn to be written.
const PIECES_PER_WORKER: usize = 2;

/// Runs every program to its end or failure. An error means that the run itself had to stop, as it does with
/// [`io::ErrorKind::BrokenPipe`] when standard output is closed.
pub fn run(library: &Library, plan: &Plan, options: &Options, observer: &dyn Observer) -> io::Result<Report> {
    check_destination(plan.jobs.iter().flat_map(|job| &job.programs), options)?;
    let memory = options.shuffle_memory();
    let members: Vec<Vec<Member<'_>>> =
        plan.jobs.iter().map(|job| Member::all(job, &memory)).collect::<Result<_, _>>()?;
    let run = Run::new(Context { library, options, observer }, plan, &members);
    for (job, planned) in plan.jobs.iter().enumerate() {
        let ready = (0..planned.maps.len()).filter(|map| run.jobs[job].portions_left[*map].load(SeqCst) == 0);
        ready.for_each(|map| run.add(job, map, Task::Map { job, map }));
        if planned.maps.is_empty() {
            (0..planned.programs.len()).for_each(|program| run.add_reduce(job, program));
        }
    }
    run.pool
        .run(plan.workers, options.settings.stack_bytes(), |worker, spare, task| run.perform(worker, spare, task))?;
    Ok(run.report())
}

/// What every task needs.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub library: &'a Library,
    pub options: &'a Options,
    pub observer: &'a dyn Observer,
}

struct Run<'a> {
    context: Context<'a>,
    plan: &'a Plan,
    jobs: Vec<JobState<'a>>,
    pool: Pool<Task<'a>>,
    printer: Mutex<Printer>,
    log: Mutex<Log>,
    planned_seconds: f64,
}

struct JobState<'a> {
    members: &'a [Member<'a>],
    segments: Segments<'a>,
    programs: Vec<Mutex<ProgramState>>,
    /// For each map, the portions that must end before it.
    portions_left: Vec<AtomicUsize>,
    /// The place of each map, and then of each reduce, in the order in which all tasks are taken.
    order: Vec<usize>,
}

#[derive(Default)]
struct ProgramState {
    /// Its place among all programs, by id.
    position: usize,
    partial: Partial,
    maps_left: usize,
    /// The time of its map tasks, but for loading.
    planned_work: f64,
    actual_work: f64,
    map_seconds: f64,
    reduce_seconds: f64,
    bytes: u64,
    has_shared: bool,
    report: Option<ProgramReport>,
}

#[derive(Default)]
struct Log {
    tasks: Vec<TaskReport>,
    planned_seconds: f64,
}

enum Task<'a> {
    Map { job: usize, map: usize },
    Reduce { job: usize, program: usize },
    Piece { job: usize, program: usize, piece: usize, reduction: Arc<Reduction<'a>> },
}

impl<'a> Run<'a> {
    fn new(context: Context<'a>, plan: &'a Plan, members: &'a [Vec<Member<'a>>]) -> Self {
        let state = |((job, dataset), members): ((&'a Job, &'a Arc<_>), &'a Vec<_>)| {
            let state =
                |program| Mutex::new(ProgramState { partial: Partial::new(program), ..ProgramState::default() });
            let programs: Vec<_> = job.programs.iter().map(state).collect();
            job.maps.iter().flat_map(|map| &map.programs).for_each(|&program| lock(&programs[program]).maps_left += 1);
            let segments = Segments::new(dataset, job, &job.maps, context.options);
            let mut portions_left: Vec<_> = job.maps.iter().map(|_| AtomicUsize::default()).collect();
            job.maps.iter().filter_map(|map| map.tail).for_each(|tail| *portions_left[tail].get_mut() += 1);
            JobState { members, segments, programs, portions_left, order: vec![0; job.maps.len() + job.reduces.len()] }
        };
        let mut jobs: Vec<_> = plan.jobs.iter().zip(&plan.datasets).zip(members).map(state).collect();

        for (order, (job, task)) in order::of_tasks(&plan.jobs).into_iter().enumerate() {
            jobs[job].order[task] = order;
        }

        let mut programs: Vec<_> = jobs.iter().flat_map(|job| job.members.iter().zip(&job.programs)).collect();
        programs.sort_by_key(|(member, _)| member.program.id);
        programs.into_iter().enumerate().for_each(|(position, (_, state))| lock(state).position = position);

        let planned_seconds = plan.jobs.iter().map(Job::seconds).sum();
        Run {
            context,
            plan,
            jobs,
            pool: Pool::new(),
            printer: Mutex::default(),
            log: Mutex::default(),
            planned_seconds,
        }
    }

    /// Only the algorithms whose guarantee rests on it keep a task for its worker and its time. Under the others, a
    /// free worker takes the ready task that was planned first, which is the plan itself while the estimates hold.
    fn add(&self, job: usize, position: usize, task: Task<'a>) {
        let (planned, order) = (&self.plan.jobs[job], self.jobs[job].order[position]);
        let is_strict = matches!(self.plan.scheduler, Algorithm::Mares | Algorithm::Mashers | Algorithm::DMashers);
        let slot = planned.slot(position);
        let ticket = match task {
            Task::Piece { piece, .. } => Ticket { order: (order, piece), not_before: 0.0, worker: None },
            _ if is_strict => Ticket { order: (order, 0), not_before: slot.start, worker: Some(slot.worker) },
            _ => Ticket { order: (order, 0), not_before: planned.release, worker: None },
        };
        self.pool.add(ticket, task);
    }

    fn add_reduce(&self, job: usize, program: usize) {
        self.add(job, self.plan.jobs[job].maps.len() + program, Task::Reduce { job, program });
    }

    fn perform(&self, worker: usize, spare: &mut Option<Segment>, task: Task<'a>) -> io::Result<()> {
        let start = self.pool.now();
        let (job, kind, label, planned) = self.describe(&task);
        match task {
            Task::Map { job, map } => self.map(job, map, spare),
            Task::Reduce { job, program } => self.reduce(job, program)?,
            Task::Piece { job, program, piece, reduction } => {
                self.reduce_piece(job, program, piece, reduction, start)?
            }
        }
        let actual = Slot { worker, start, seconds: self.pool.now() - start };
        let mut log = lock(&self.log);
        log.tasks.push(TaskReport { job, kind, label, planned, actual });
        log.planned_seconds += planned.map_or(0.0, |slot| slot.seconds);
        self.context.observer.progress((log.planned_seconds / self.planned_seconds).min(1.0));
        Ok(())
    }

    fn describe(&self, task: &Task<'_>) -> (usize, TaskKind, String, Option<Slot>) {
        let (Task::Map { job, .. } | Task::Reduce { job, .. } | Task::Piece { job, .. }) = *task;
        let planned = &self.plan.jobs[job];
        match *task {
            Task::Map { map, .. } => {
                (job, TaskKind::Map, format!("map {map} of {}", planned.name()), Some(planned.maps[map].slot))
            }
            Task::Reduce { program, .. } | Task::Piece { program, .. } => {
                let slot = matches!(task, Task::Reduce { .. }).then_some(planned.reduces[program]);
                (job, TaskKind::Reduce, format!("reduce {}", planned.programs[program].name), slot)
            }
        }
    }

    fn map(&self, job: usize, map: usize, spare: &mut Option<Segment>) {
        let (planned, state, start) = (&self.plan.jobs[job], &self.jobs[job], self.pool.now());
        let task = &planned.maps[map];
        // A program that has failed still runs on earlier projects, since the first failure is the one to report.
        let rank = task.splits.first().and_then(|split| split.ranks(state.segments.dataset).next()).unwrap_or(0);
        let is_wanted = |program: &usize| !lock(&state.programs[*program]).partial.has_failed_by(rank);
        let wanted: Vec<usize> = task.programs.iter().copied().filter(is_wanted).collect();
        let members: Vec<_> = wanted.iter().map(|&program| &state.members[program]).collect();
        let (partials, work) = map::map(self.context, &members, (&state.segments, &task.splits), spare);

        let own = |program: usize| planned.estimates[program].own.max(f64::MIN_POSITIVE);
        let (seconds, all) = (self.pool.now() - start, wanted.iter().copied().map(own).sum::<f64>());
        for (&program, partial) in wanted.iter().zip(partials) {
            let mut state = lock(&state.programs[program]);
            state.partial.absorb(partial);
            state.planned_work += task.work;
            state.actual_work += work;
            state.map_seconds += seconds * (own(program) / all);
            state.has_shared |= wanted.len() > 1;
        }
        if let Some(tail) = task.tail.filter(|tail| state.portions_left[*tail].fetch_sub(1, SeqCst) == 1) {
            self.add(job, tail, Task::Map { job, map: tail });
        }
        for &program in &task.programs {
            let mut state = lock(&state.programs[program]);
            state.maps_left -= 1;
            if state.maps_left == 0 {
                self.add_reduce(job, program);
            }
        }
    }

    fn reduce(&self, job: usize, program: usize) -> io::Result<()> {
        let start = self.pool.now();
        let mut state = lock(&self.jobs[job].programs[program]);
        state.bytes = state.partial.bytes();
        let (runs, fatal) = (std::mem::take(&mut state.partial.runs), state.partial.faults.fatal.take());
        drop(state);
        let reduction = match fatal {
            Some((_, failure)) => Err(failure),
            None => Reduction::new(&self.jobs[job].members[program], runs, None, self.context.options)
                .map_err(Failure::from),
        };
        let reduction = match reduction {
            Ok(reduction) => Arc::new(reduction),
            Err(failure) => return self.end(job, program, Err(failure), start),
        };
        let first = reduction.next_piece().unwrap_or(0);
        (1..PIECES_PER_WORKER * self.plan.workers).for_each(|_| self.add_piece(job, program, &reduction));
        self.reduce_piece(job, program, first, reduction, start)
    }

    fn add_piece(&self, job: usize, program: usize, reduction: &Arc<Reduction<'a>>) {
        if let Some(piece) = reduction.next_piece() {
            let task = Task::Piece { job, program, piece, reduction: reduction.clone() };
            self.add(job, self.plan.jobs[job].maps.len() + program, task);
        }
    }

    fn reduce_piece(
        &self,
        job: usize,
        program: usize,
        piece: usize,
        reduction: Arc<Reduction<'a>>,
        start: f64,
    ) -> io::Result<()> {
        reduction.reduce(piece, || self.add_piece(job, program, &reduction));
        let now = self.pool.now();
        lock(&self.jobs[job].programs[program]).reduce_seconds += now - start;
        Arc::into_inner(reduction)
            .map_or(Ok(()), |all| self.end(job, program, all.publish().map_err(Failure::from), now))
    }

    fn end(&self, job: usize, program: usize, result: Result<Reduced, Failure>, start: f64) -> io::Result<()> {
        let mut state = lock(&self.jobs[job].programs[program]);
        let faults = std::mem::take(&mut state.partial.faults);
        let (mut report, held) = self.jobs[job].members[program].conclude(result, faults, self.context.options);
        lock(&self.printer).print(state.position, held, &mut io::stdout())?;
        report.completion = self.pool.now();
        state.reduce_seconds += report.completion - start;
        (report.seconds, report.is_estimated) = (state.map_seconds + state.reduce_seconds, state.has_shared);
        self.context.observer.ended(state.report.insert(report));
        Ok(())
    }

    fn report(&self) -> Report {
        if let Some(folder) = self.context.options.timings.as_ref().filter(|_| self.is_surprising()) {
            _ = self.timings(Timings::read(Some(folder))).write(folder);
        }
        let states = self.jobs.iter().flat_map(|job| &job.programs);
        let mut programs: Vec<_> = states.filter_map(|state| lock(state).report.take()).collect();
        programs.sort_by_key(|program| program.id);
        let mut tasks = std::mem::take(&mut lock(&self.log).tasks);
        tasks.sort_by(|left, right| left.actual.start.total_cmp(&right.actual.start));
        Report { programs, tasks, seconds: self.pool.now() }
    }

    /// Whether a program took another time than planned. Rewriting the timings for less would slow every quick run.
    fn is_surprising(&self) -> bool {
        let estimates = self.plan.jobs.iter().flat_map(|job| &job.estimates);
        estimates.zip(self.jobs.iter().flat_map(|job| &job.programs).map(lock)).any(|(estimate, state)| {
            let (planned, actual) = (state.planned_work + estimate.reduce, state.actual_work + state.reduce_seconds);
            planned.max(actual) > SURPRISE * planned.min(actual)
        })
    }

    /// Programs that shared their tasks get the same correction. They come apart as later runs group them otherwise.
    fn timings(&self, mut timings: Timings) -> Timings {
        for (planned, job) in self.plan.jobs.iter().zip(&self.jobs) {
            if job.programs.iter().any(|state| lock(state).report.as_ref().is_none_or(|report| report.result.is_err()))
            {
                continue;
            }
            for (estimate, state) in planned.estimates.iter().zip(job.programs.iter().map(lock)) {
                if state.planned_work > 0.0 {
                    let correction = estimate.correction * state.actual_work / state.planned_work;
                    timings.set(&estimate.key, correction, state.reduce_seconds, state.bytes);
                }
            }
        }
        timings
    }
}

pub(crate) fn check_destination<'a>(programs: impl Iterator<Item = &'a Program>, options: &Options) -> io::Result<()> {
    match &options.destination {
        Destination::Folder(folder) => {
            std::fs::create_dir_all(folder).map_err(crate::explain("cannot write to", folder))
        }
        Destination::StandardOutput => match programs.map(|program| output::printed(&program.outputs).len()).sum() {
            tables @ 2_usize.. if options.format != Format::Text => {
                let message =
                    format!("standard output can take one table, and there are {tables}; name a folder with --out");
                Err(io::Error::new(io::ErrorKind::InvalidInput, message))
            }
            _ => Ok(()),
        },
    }
}
