//! What an executor does. A task runs in an empty folder of its own, and leaves its files there.
//!
//! If it ends in an error, Spark tries it again. So a program's or a repository's own failure travels as data.

use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{ingest, run};

/// The partition that reaches the submitting machine as it was written.
pub(super) const NOTES: usize = 0;

/// What all tasks of an application share.
#[derive(Serialize, Deserialize)]
pub(super) enum Work {
    Run(run::Work),
    Ingest(ingest::Work),
}

/// Does the map task that standard input describes.
pub fn map(work: &Path) -> Result<()> {
    match read(work)? {
        Work::Run(run) => run.map(&serde_json::from_reader(std::io::stdin().lock())?, work),
        Work::Ingest(ingest) => ingest.mine(&serde_json::from_reader(std::io::stdin().lock())?),
    }
}

/// Reduces the blobs of a partition, which come on standard input, to the file `part`.
pub fn reduce(work: &Path, partition: usize) -> Result<()> {
    match read(work)? {
        Work::Run(run) => run.reduce(partition, std::io::stdin().lock(), create("part")?),
        Work::Ingest(_) => bail!("an ingest has nothing to reduce"),
    }
}

fn read(work: &Path) -> Result<Work> {
    let read = || -> Result<Work> { Ok(serde_json::from_slice(&std::fs::read(work)?)?) };
    read().with_context(|| format!("cannot read {}", work.display()))
}

pub(super) fn create(name: impl ToString) -> Result<BufWriter<File>> {
    Ok(BufWriter::new(File::create(name.to_string()).context("cannot write to Spark's local folder")?))
}

/// Writes a value as one line of JSON.
pub(super) fn write_line(value: &impl Serialize, out: &mut impl Write) -> Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    Ok(out.write_all(b"\n")?)
}

pub(super) fn read_lines<T: DeserializeOwned>(file: BufReader<File>) -> impl Iterator<Item = Result<T>> {
    serde_json::Deserializer::from_reader(file).into_iter().map(|line| line.context("the tasks' notes are damaged"))
}
