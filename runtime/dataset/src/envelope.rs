//! A manifest's file: `{"format":2,"checksum":"...","dataset":{...}}`. The checksum covers the very bytes of `dataset`.
//!
//! It is read as a stream, so that a reader holds only what it keeps of each project.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use anyhow::{Context, Result, ensure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::{FORMAT, check_format};

/// More than the envelope takes on either side of the dataset.
const MARGIN: u64 = 256;

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: u32,
    #[serde(default)]
    checksum: String,
    dataset: Option<T>,
}

pub fn write(dataset: &impl Serialize) -> Result<Vec<u8>> {
    let dataset: Box<RawValue> = to_raw_value(dataset)?;
    let checksum = format!("{:032x}", xxh3_128(dataset.get().as_bytes()));
    Ok(serde_json::to_vec(&Envelope { format: FORMAT, checksum, dataset: Some(dataset) })?)
}

pub fn read<T: DeserializeOwned>(mut file: impl Read + Seek) -> Result<T> {
    let (start, envelope) = head(&mut file).context("it is damaged")?;
    check_format(envelope.format)?;
    let end = end(&mut file).context("it is damaged")?;
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Hashed { bytes: file.take(end.saturating_sub(start)), hasher: Xxh3::new() };
    let dataset = serde_json::from_reader(BufReader::with_capacity(64 << 10, &mut bytes));
    io::copy(&mut bytes, &mut io::sink())?;
    let checksum = format!("{:032x}", bytes.hasher.digest128());
    ensure!(checksum == envelope.checksum, "it is damaged: its checksum does not match");
    dataset.context("it is damaged")
}

/// Where the dataset starts, which is at the second brace, and the envelope without it.
fn head(file: &mut (impl Read + Seek)) -> Result<(u64, Envelope<IgnoredAny>)> {
    file.rewind()?;
    let (mut bytes, mut head) = (BufReader::new(file.take(MARGIN)), Vec::new());
    bytes.read_until(b'{', &mut head)?;
    bytes.read_until(b'{', &mut head)?;
    let start = head.len().saturating_sub(1) as u64;
    if head.ends_with(b"{") {
        head.extend(b"}}");
    }
    Ok((start, serde_json::from_slice(&head)?))
}

/// Where the dataset ends, which is before the last brace.
fn end(file: &mut (impl Read + Seek)) -> Result<u64> {
    let (start, mut tail) = (file.seek(SeekFrom::End(0))?.saturating_sub(MARGIN), Vec::new());
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut tail)?;
    let inside = tail.trim_ascii_end().strip_suffix(b"}").context("it ends too soon")?;
    Ok(start + inside.trim_ascii_end().len() as u64)
}

struct Hashed<R> {
    bytes: R,
    hasher: Xxh3,
}

impl<R: Read> Read for Hashed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(buffer).inspect(|length| self.hasher.update(&buffer[..*length]))
    }
}
