//! The stages of a run one by one, with bytes between them, for a cluster to call.
//!
//! ```text
//! map(job, tasks) --> a blob for each partition      reduce(job, one partition's blobs) --> a part
//! join(jobs, all parts) --> the files of a local run
//! ```
//!
//! A [`Job`] travels as JSON. Blobs and parts may come in any order, and may be joined end to end. They carry the
//! programs' failures too, so an error here means that the stage itself should be tried again.

use std::io::{self, BufRead, Read, Write};

use anyhow::{Context as _, ensure};
use boa_fuse_dataset::Dataset;
use boa_fuse_job::hash;

use crate::aggregator::{Group, Rows};
use crate::run::partial::Partial;
use crate::run::printer::Printer;
use crate::run::reduce::Reduction;
use crate::run::segments::Segments;
use crate::run::{self, Context, Member};
use crate::shuffle::bytes::{damaged, put_bytes, take_bytes};
use crate::shuffle::{self, Block, Merge, Range, Record, Run, RunWriter, Store};
use crate::{Failure, Job, Library, MapTask, Observer, Options, ProgramReport};

/// Refuses a destination that [`join`] could not write, before any work is done.
pub fn check(jobs: &[Job], options: &Options) -> io::Result<()> {
    run::check_destination(jobs.iter().flat_map(|job| &job.programs), options)
}

/// Runs some of the job's map tasks in turn, and writes a blob to each of the `partitions`.
pub fn map(
    library: &Library,
    (job, tasks): (&Job, &[MapTask]),
    options: &Options,
    observer: &dyn Observer,
    partitions: &mut [impl Write],
) -> anyhow::Result<()> {
    let path = job.dataset.display();
    let dataset = Dataset::open_as(&job.dataset)
        .with_context(|| format!("cannot read the dataset {path}, which every node needs at this path"))?;
    ensure!(
        dataset.manifest().digest() == job.dataset_digest,
        "{path} is not the dataset that the run was planned for"
    );
    ensure!(!partitions.is_empty(), "there is no partition");
    let all = Member::all(job, &options.shuffle_memory())?;
    let mut partials: Vec<_> = job.programs.iter().map(Partial::new).collect();
    let work = || {
        let (context, mut spare) = (Context { library, options, observer }, None);
        let segments = Segments::new(&dataset, job, tasks, options);
        for task in tasks {
            let members: Vec<_> = task.programs.iter().map(|&program| &all[program]).collect();
            let (mapped, _) = run::map::map(context, &members, (&segments, &task.splits), &mut spare);
            task.programs.iter().zip(mapped).for_each(|(&program, partial)| partials[program].absorb(partial));
        }
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(options.settings.stack_bytes()).spawn_scoped(scope, work).map(drop)
    })?;
    for (program, partial) in partials.into_iter().enumerate() {
        write_faults(program, &partial, &mut partitions[0])?;
        for (output, runs) in partial.runs.into_iter().enumerate() {
            let runs = partition((program, output), runs, partitions.len(), &all[program].store, options)?;
            runs.iter().zip(&mut *partitions).try_for_each(|(run, blob)| write_run(program, output, run, blob))?;
        }
    }
    Ok(partitions.iter_mut().try_for_each(Write::flush)?)
}

/// Reduces the blobs of one partition to a part, which holds finished rows.
pub fn reduce(
    job: &Job,
    blobs: impl IntoIterator<Item: BufRead>,
    options: &Options,
    mut part: impl Write,
) -> io::Result<()> {
    let members = Member::all(job, &options.shuffle_memory())?;
    for (program, (member, mut partial)) in members.iter().zip(read(&members, blobs)?).enumerate() {
        for (position, runs) in std::mem::take(&mut partial.runs).into_iter().enumerate() {
            let (output, aggregator) = (&member.program.outputs[position], member.aggregators[position]);
            let (runs, all) = (shuffle::narrow(runs, options.merge_width(), &member.store)?, Range::default());
            let mut rows = Recorder { writer: RunWriter::new(&member.store), index: Vec::new(), cells: Vec::new() };
            let group = Group::new(aggregator, output, Merge::new(&runs, &all)?, &member.store);
            match group.reduce(aggregator.finish, &mut rows) {
                Ok(()) => write_run(program, position, &rows.writer.finish()?, &mut part)?,
                Err(error) if error.kind() == io::ErrorKind::InvalidInput => partial.fail(u32::MAX, error.into()),
                Err(error) => return Err(error),
            }
        }
        write_faults(program, &partial, &mut part)?;
    }
    part.flush()
}

/// Writes the results of all jobs. `parts` gives the parts of the job at a position. The reports hold no times.
pub fn join<Parts: IntoIterator<Item: BufRead>>(
    jobs: &[Job],
    mut parts: impl FnMut(usize) -> io::Result<Parts>,
    options: &Options,
) -> io::Result<Vec<ProgramReport>> {
    check(jobs, options)?;
    let ids = || jobs.iter().flat_map(|job| &job.programs).map(|program| program.id);
    let (memory, mut printer, mut reports) = (options.shuffle_memory(), Printer::default(), Vec::new());
    for (position, job) in jobs.iter().enumerate() {
        let members = Member::all(job, &memory)?;
        for (member, Partial { runs, mut faults }) in members.iter().zip(read(&members, parts(position)?)?) {
            let write = || {
                let reduction = Reduction::new(member, runs, Some(replay), options)?;
                std::iter::from_fn(|| reduction.next_piece()).for_each(|piece| reduction.reduce(piece, || ()));
                reduction.publish()
            };
            let result =
                faults.fatal.take().map_or_else(|| write().map_err(Failure::from), |(_, failure)| Err(failure));
            let (report, held) = member.conclude(result, faults, options);
            printer.print(ids().filter(|id| *id < report.id).count(), held, &mut io::stdout())?;
            reports.push(report);
        }
    }
    reports.sort_by_key(|report| report.id);
    Ok(reports)
}

/// Routes each record by its composite key: program, output and index.
fn partition(
    key: (usize, usize),
    runs: Vec<Run>,
    count: usize,
    store: &Store,
    options: &Options,
) -> io::Result<Vec<Run>> {
    let (runs, all) = (shuffle::narrow(runs, options.merge_width(), store)?, Range::default());
    let mut writers: Vec<_> = (0..count).map(|_| RunWriter::new(store)).collect();
    let (mut merge, seed) = (Merge::new(&runs, &all)?, hash::mix(hash::mix(0, key.0 as u64), key.1 as u64));
    while let Some(record) = merge.peek() {
        writers[(hash::mix(seed, hash::bytes(record.index)) % count as u64) as usize].push(record)?;
        merge.advance()?;
    }
    writers.into_iter().map(RunWriter::finish).collect()
}

/// Keeps each row as a record, for [`replay`].
struct Recorder<'a> {
    writer: RunWriter<'a>,
    index: Vec<u8>,
    cells: Vec<u8>,
}

impl Rows for Recorder<'_> {
    fn begin(&mut self, index: &[u8]) -> io::Result<()> {
        index.clone_into(&mut self.index);
        Ok(())
    }

    fn row(&mut self, cells: &[&[u8]]) -> io::Result<()> {
        self.cells.clear();
        cells.iter().for_each(|cell| put_bytes(&mut self.cells, cell));
        self.writer.push(Record { index: &self.index, member: &[], state: &self.cells })
    }
}

fn replay(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    group.each_state(|mut state| {
        let cells = std::iter::from_fn(|| (!state.is_empty()).then(|| take_bytes(&mut state)));
        rows.row(&cells.collect::<Result<Vec<_>, _>>()?)
    })
}

// A frame is five words (kind, program, output, length, checksum) and then that many bytes.
const FAULTS: u64 = 0;
const FIRST_BLOCK: u64 = 1;
const NEXT_BLOCK: u64 = 2;

fn write_faults(program: usize, Partial { faults, .. }: &Partial, out: &mut impl Write) -> io::Result<()> {
    if faults.fatal.is_none() && faults.skipped.is_empty() {
        return Ok(());
    }
    write_frame([FAULTS, program as u64, 0], &serde_json::to_vec(faults)?, out)
}

fn write_run(program: usize, output: usize, run: &Run, out: &mut impl Write) -> io::Result<()> {
    run.blocks.iter().enumerate().try_for_each(|(position, block)| {
        let kind = if position == 0 { FIRST_BLOCK } else { NEXT_BLOCK };
        write_frame([kind, program as u64, output as u64], &block.records.read()?, out)
    })
}

fn write_frame(head: [u64; 3], bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
    let words = [head[0], head[1], head[2], bytes.len() as u64, checksum(head, bytes)];
    out.write_all(words.map(u64::to_le_bytes).as_flattened())?;
    out.write_all(bytes)
}

fn checksum(head: [u64; 3], bytes: &[u8]) -> u64 {
    head.into_iter().fold(hash::bytes(bytes), hash::mix)
}

fn read(members: &[Member<'_>], inputs: impl IntoIterator<Item: BufRead>) -> io::Result<Vec<Partial>> {
    let mut partials: Vec<_> = members.iter().map(|member| Partial::new(member.program)).collect();
    let mut bytes = Vec::new();
    for mut input in inputs {
        while !input.fill_buf()?.is_empty() {
            let mut words = [[0; 8]; 5];
            input.read_exact(words.as_flattened_mut()).map_err(|_| damaged())?;
            let [kind, program, output, length, expected] = words.map(u64::from_le_bytes);
            bytes.clear();
            (&mut input).take(length).read_to_end(&mut bytes)?;
            let is_whole = checksum([kind, program, output], &bytes) == expected;
            let partial = partials.get_mut(program as usize).filter(|_| is_whole).ok_or_else(damaged)?;
            if kind == FAULTS {
                partial.absorb(Partial { runs: Vec::new(), faults: serde_json::from_slice(&bytes)? });
            } else if partial.faults.fatal.is_none() {
                let runs = partial.runs.get_mut(output as usize).ok_or_else(damaged)?;
                runs.extend((kind == FIRST_BLOCK).then(Run::default));
                runs.last_mut().ok_or_else(damaged)?.blocks.push(Block::new(&bytes, &members[program as usize].store)?);
            }
        }
    }
    Ok(partials)
}
