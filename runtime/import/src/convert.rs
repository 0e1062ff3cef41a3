//! Sharing the projects among workers. Each holds one project and one pack at a time, however large the source is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};
use std::{mem, thread};

use anyhow::{Context, Result};
use boa_fuse_dataset::{Pack, SegmentInfo, Writer};
use boa_fuse_job::forest::MAX_DEPTH;
use boa_fuse_job::schema::{Class, NodeType, Role};

use crate::Options;
use crate::hadoop::{self, OpenFile};
use crate::history::Projects;
use crate::source::Source;

/// Workers take projects in runs of this size, which fixes the segments whatever the number of workers.
const RUN_BYTES: usize = 256 << 10;
/// Decoding recurses, with large frames in a build without optimization.
const STACK_BYTES: usize = MAX_DEPTH * (8 << 10);

#[derive(Default)]
pub struct Converted {
    pub segments: Vec<SegmentInfo>,
    pub too_deep: Vec<String>,
    /// The fields that some project sets.
    project_roles: BTreeSet<Role>,
}

impl Converted {
    /// The metadata that no project has.
    pub fn lacking_fields(&self) -> BTreeSet<String> {
        let is_metadata = |role: Role| matches!(role.class(), Class::Text | Class::Number | Class::Inline);
        let fields = NodeType::Project.info().fields.iter();
        let lacking = fields.filter(|field| is_metadata(field.role) && !self.project_roles.contains(&field.role));
        lacking.map(|field| field.name.to_owned()).collect()
    }
}

pub fn convert(source: &Source, writer: &Writer, options: &Options<'_>) -> Result<Converted> {
    let file = hadoop::open(&source.projects).with_context(|| hadoop::cannot_read(&source.projects))?;
    let queue = Queue { file, messages: Vec::new().into_iter(), runs: 0, is_closed: false };
    let conversion = Conversion { source, writer, options, queue: Mutex::new(queue) };
    let runs = thread::scope(|scope| -> Result<_> {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || conversion.work());
        let workers: Vec<_> = (0..options.workers.max(1)).map(spawn).collect::<Result<_, _>>()?;
        let join = |worker: thread::ScopedJoinHandle<'_, _>| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        Ok(workers.into_iter().flat_map(join).collect::<BTreeMap<usize, Result<Converted>>>())
    })?;
    runs.into_values().try_fold(Converted::default(), |mut all, run| {
        let run = run?;
        all.segments.extend(run.segments);
        all.too_deep.extend(run.too_deep);
        all.project_roles.extend(run.project_roles);
        Ok(all)
    })
}

struct Conversion<'a> {
    source: &'a Source,
    writer: &'a Writer,
    options: &'a Options<'a>,
    queue: Mutex<Queue>,
}

impl Conversion<'_> {
    /// Converts runs until there are no more or one fails, and gives each with its position.
    fn work(&self) -> Vec<(usize, Result<Converted>)> {
        let (mut projects, mut results) = (Projects::new(self.source), Vec::new());
        loop {
            let Some((position, run)) = self.queue().next_run() else { return results };
            let run = run.with_context(|| hadoop::cannot_read(&self.source.projects));
            let result = run.and_then(|run| self.convert_run(run, &mut projects));
            self.queue().is_closed |= result.is_err();
            results.push((position, result));
        }
    }

    fn convert_run(&self, messages: Vec<Vec<u8>>, projects: &mut Projects<'_>) -> Result<Converted> {
        let (mut converted, mut pack) = (Converted::default(), Pack::default());
        let flush =
            |pack: &mut Pack| (!pack.projects.is_empty()).then(|| mem::take(pack).write(self.writer)).transpose();
        for message in messages {
            let project = projects.read(&message)?;
            let (history, trees) = (project.history.forest(), project.trees.forest());
            if Pack::fills_segment(history, trees) {
                converted.segments.extend(flush(&mut pack)?);
                converted.segments.push(self.writer.write_segment(history, &[project.root], trees)?);
            } else {
                pack.add(history, &[project.root], trees);
            }
            if pack.is_full() {
                converted.segments.extend(flush(&mut pack)?);
            }
            converted.project_roles.extend(history.edges(project.root).0.iter().map(|role| Role(*role)));
            converted.too_deep.extend(project.too_deep);
            if let Some(report) = self.options.progress {
                let fraction = self.queue().file.fraction_read();
                report(fraction);
            }
        }
        converted.segments.extend(flush(&mut pack)?);
        Ok(converted)
    }

    fn queue(&self) -> std::sync::MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The projects that no worker has taken yet.
struct Queue {
    file: OpenFile,
    messages: std::vec::IntoIter<Vec<u8>>,
    runs: usize,
    is_closed: bool,
}

impl Queue {
    fn next_run(&mut self) -> Option<(usize, Result<Vec<Vec<u8>>>)> {
        let run = self.read_run();
        self.is_closed |= run.is_err();
        self.runs += 1;
        (!run.as_ref().is_ok_and(Vec::is_empty)).then_some((self.runs, run))
    }

    fn read_run(&mut self) -> Result<Vec<Vec<u8>>> {
        let (mut run, mut bytes) = (Vec::new(), 0);
        while bytes < RUN_BYTES && !self.is_closed {
            if let Some(message) = self.messages.next() {
                bytes += message.len() + 1;
                run.push(message);
            } else if let Some(batch) = self.file.next_batch()? {
                self.messages = batch.values().map(<[u8]>::to_vec).collect::<Vec<_>>().into_iter();
            } else {
                break;
            }
        }
        Ok(run)
    }
}
