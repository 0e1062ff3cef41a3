//! The hidden `.NAME.crc` that Hadoop writes beside a file. Nothing else guards data that is plain or in Snappy.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Result, ensure};

const MAGIC: &[u8; 4] = b"crc\0";
const HEADER_LENGTH: u64 = 8;

/// After the magic come the length of a chunk, and the CRC-32 of each chunk.
pub fn verify(path: &Path) -> Result<()> {
    let name = name(path);
    let Ok(sums) = File::open(path.with_file_name(&name)) else { return Ok(()) };
    ensure!(matches(File::open(path)?, sums)?, "it is damaged: it does not match the checksums in {name}");
    Ok(())
}

pub fn has_checksums(path: &Path) -> bool {
    path.with_file_name(name(path)).is_file()
}

fn name(path: &Path) -> String {
    format!(".{}.crc", path.file_name().unwrap_or_default().display())
}

fn matches(data: File, sums: File) -> Result<bool> {
    let (data_length, sums_length) = (data.metadata()?.len(), sums.metadata()?.len());
    let (mut data, mut sums) = (BufReader::with_capacity(1 << 16, data), BufReader::new(sums));
    let mut next_word = || {
        let mut word = [0; 4];
        sums.read_exact(&mut word).map(|()| word)
    };
    if sums_length < HEADER_LENGTH || next_word()? != *MAGIC {
        return Ok(false);
    }
    let chunk_length = u64::from(u32::from_be_bytes(next_word()?)).max(1);
    let chunks = data_length.div_ceil(chunk_length);
    if sums_length != HEADER_LENGTH + 4 * chunks {
        return Ok(false);
    }
    let mut chunk = Vec::new();
    for _ in 0..chunks {
        chunk.clear();
        data.by_ref().take(chunk_length).read_to_end(&mut chunk)?;
        if crc32fast::hash(&chunk).to_be_bytes() != next_word()? {
            return Ok(false);
        }
    }
    Ok(true)
}
