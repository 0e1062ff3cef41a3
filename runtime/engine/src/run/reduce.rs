//! A program's reduce, in pieces that any workers can take: each is a range of the indices of one output.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::Member;
use crate::aggregator::{Finish, Group, Rows};
use crate::output::{self, Assembly, Sampler, Staged, Target};
use crate::shuffle::{self, Blob, Merge, Range, Run};
use crate::{Cell, Destination, Format, Options, Sample, lock, output_paths};

pub struct Reduction<'a> {
    member: &'a Member<'a>,
    options: &'a Options,
    runs: Vec<Vec<Run>>,
    /// Takes the place of the aggregators, for runs that hold finished rows.
    finish: Option<Finish>,
    pieces: Vec<Piece>,
    handed_out: AtomicUsize,
    files: Vec<Assembly>,
    error: Mutex<Option<io::Error>>,
}

struct Piece {
    output: usize,
    range: Range,
    file: usize,
    part: usize,
    sample: Mutex<(Vec<Vec<Cell<'static>>>, u64)>,
}

#[derive(Default)]
pub struct Reduced {
    pub files: Vec<PathBuf>,
    /// For standard output.
    pub held: Vec<Blob>,
    pub samples: Vec<Sample>,
}

impl<'a> Reduction<'a> {
    pub fn new(
        member: &'a Member<'a>,
        runs: Vec<Vec<Run>>,
        finish: Option<Finish>,
        options: &'a Options,
    ) -> io::Result<Self> {
        let narrow = |runs| shuffle::narrow(runs, options.merge_width(), &member.store);
        let runs: Vec<Vec<Run>> = runs.into_iter().map(narrow).collect::<Result<_, _>>()?;
        let printed = output::printed(&member.program.outputs);
        let mut pieces = Vec::<Piece>::new();
        for (position, &output) in printed.iter().enumerate() {
            let (file, first) = if options.format == Format::Text { (0, pieces.len()) } else { (position, 0) };
            let ranges =
                if options.format == Format::Parquet { vec![Range::default()] } else { shuffle::cut(&runs[output]) };
            let piece = |(range, part)| Piece { output, range, file, part, sample: Mutex::default() };
            pieces.extend(ranges.into_iter().zip(first..).map(piece));
        }
        let files = match options.destination {
            Destination::StandardOutput => printed.iter().map(|_| Ok(Target::Held(Vec::new()))).collect::<Vec<_>>(),
            Destination::Folder(_) => {
                paths(member, options).into_iter().map(|path| Staged::create(path).map(Target::File)).collect()
            }
        };
        let files = files.into_iter().map(|target| target.map(Assembly::new)).collect::<Result<_, _>>()?;
        Ok(Reduction { member, options, runs, finish, pieces, handed_out: 0.into(), files, error: Mutex::default() })
    }

    /// Hands out the pieces in order. There is at least one, even with nothing to do.
    pub fn next_piece(&self) -> Option<usize> {
        Some(self.handed_out.fetch_add(1, Relaxed)).filter(|piece| *piece < self.pieces.len().max(1))
    }

    /// Calls `written` for each piece that reaches its file, which a piece does only after those before it.
    pub fn reduce(&self, piece: usize, written: impl Fn()) {
        let is_wanted = lock(&self.error).is_none();
        if let Some(Err(error)) = self.pieces.get(piece).filter(|_| is_wanted).map(|piece| self.write(piece, written)) {
            lock(&self.error).get_or_insert(error);
        }
    }

    fn write(&self, piece: &Piece, written: impl Fn()) -> io::Result<()> {
        let (output, aggregator) = (&self.member.program.outputs[piece.output], self.member.aggregators[piece.output]);
        let (store, finish) = (&self.member.store, self.finish.unwrap_or(aggregator.finish));
        let group = Group::new(aggregator, output, Merge::new(&self.runs[piece.output], &piece.range)?, store);
        let produce = |rows: &mut dyn Rows| {
            if self.options.sample_rows == 0 {
                return group.reduce(finish, rows);
            }
            let headings = output::headings(output, aggregator);
            let mut sampler = Sampler::new(&headings, output.indices.len(), self.options.sample_rows, rows);
            group.reduce(finish, &mut sampler)?;
            *lock(&piece.sample) = sampler.into_rows();
            Ok(())
        };
        let mut part = self.files[piece.file].part(piece.part, store);
        output::write(self.options.format, (output, aggregator), piece.part == 0, &mut part, produce)?;
        part.finish(written)
    }

    /// Puts the files in place, once every piece is reduced.
    pub fn publish(self) -> io::Result<Reduced> {
        let mut reduced = Reduced { samples: self.samples(), ..Reduced::default() };
        self.error.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(()), Err)?;
        for file in self.files {
            match file.into_target() {
                Target::File(file) => reduced.files.push(file.publish()?),
                Target::Held(blobs) => reduced.held.extend(blobs),
            }
        }
        Ok(reduced)
    }

    fn samples(&self) -> Vec<Sample> {
        let sample = |pieces: &[Piece]| {
            let output = self.member.program.outputs[pieces[0].output].clone();
            let headings = output::headings(&output, self.member.aggregators[pieces[0].output]);
            let total_rows = pieces.iter().map(|piece| lock(&piece.sample).1).sum();
            let rows = pieces.iter().flat_map(|piece| std::mem::take(&mut lock(&piece.sample).0));
            Sample { output, headings, rows: rows.take(self.options.sample_rows).collect(), total_rows }
        };
        let outputs = self.pieces.chunk_by(|left, right| left.output == right.output);
        outputs.filter(|_| self.options.sample_rows > 0).map(sample).collect()
    }
}

/// Removes what could pass for the result of a program that has failed.
pub fn withdraw(member: &Member<'_>, options: &Options) -> io::Result<()> {
    let files = paths(member, options).into_iter().filter(|path| path.is_file());
    let remove =
        |path: PathBuf| std::fs::remove_file(&path).map_err(crate::explain("cannot remove the old result", &path));
    files.map(remove).fold(Ok(()), Result::and)
}

fn paths(member: &Member<'_>, options: &Options) -> Vec<PathBuf> {
    match &options.destination {
        Destination::StandardOutput => Vec::new(),
        Destination::Folder(folder) => {
            output_paths(folder, &member.program.name, &member.program.outputs, options.format)
        }
    }
}
