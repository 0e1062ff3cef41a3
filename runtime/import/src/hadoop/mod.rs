//! Hadoop's containers, as Boa uses them: records from a number or a text to bytes.

mod codec;
mod crc;
mod map_file;
mod sequence_file;

use std::fmt;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub(crate) use crc::has_checksums;
pub(crate) use map_file::{Lookup, MapFile};
pub use sequence_file::{Batch, Key, SequenceFile};

pub(crate) type OpenFile = SequenceFile<BufReader<File>>;

/// Opens a file, after checking it against Hadoop's checksums if they came with it.
pub(crate) fn open(path: &Path) -> Result<OpenFile> {
    crc::verify(path)?;
    reopen(path)
}

fn reopen(path: &Path) -> Result<OpenFile> {
    SequenceFile::new(BufReader::new(File::open(path)?))
}

/// The context of an error that names the file at fault.
#[derive(Debug)]
pub(crate) struct CannotRead(PathBuf);

impl fmt::Display for CannotRead {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "cannot read {}", self.0.display())
    }
}

pub(crate) fn cannot_read(path: &Path) -> CannotRead {
    CannotRead(path.to_owned())
}

/// Blames a file for an error, unless another one that it led to has been blamed.
pub(crate) fn in_file<T>(path: &Path, result: Result<T>) -> Result<T> {
    result.map_err(|error| if error.is::<CannotRead>() { error } else { error.context(cannot_read(path)) })
}
