//! Hadoop's compression codecs.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

/// The most that one record or block may expand to.
pub const MAX_EXPANDED: usize = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub enum Codec {
    Zlib,
    Gzip,
    Bzip2,
    Snappy,
}

impl Codec {
    pub fn named(class: &str) -> Result<Codec> {
        Ok(match class.strip_prefix("org.apache.hadoop.io.compress.") {
            Some("DefaultCodec" | "DeflateCodec") => Codec::Zlib,
            Some("GzipCodec") => Codec::Gzip,
            Some("BZip2Codec") => Codec::Bzip2,
            Some("SnappyCodec") => Codec::Snappy,
            _ => bail!("it is compressed with {class:?}, and boa-fuse reads zlib, gzip, bzip2 and Snappy"),
        })
    }

    /// Appends at most `limit` bytes. The output grows with what really comes, never by what the input claims.
    pub fn expand(self, input: &[u8], limit: usize, output: &mut Vec<u8>) -> Result<()> {
        let end = output.len() + limit;
        let mut drain = |decoder: &mut dyn Read| Ok(decoder.take(limit as u64 + 1).read_to_end(output).map(drop)?);
        let result = match self {
            Codec::Zlib => drain(&mut flate2::bufread::ZlibDecoder::new(input)),
            Codec::Gzip => drain(&mut flate2::bufread::GzDecoder::new(input)),
            Codec::Bzip2 => drain(&mut bzip2::bufread::BzDecoder::new(input)),
            Codec::Snappy => expand_snappy(input, end, output),
        };
        result.context("it is damaged")?;
        ensure!(output.len() <= end, "it is damaged or too large: a buffer expands to more than {limit} bytes");
        Ok(())
    }
}

/// Hadoop frames Snappy in its own way: a block's expanded length, then chunks, each after its stored length.
fn expand_snappy(mut input: &[u8], end: usize, output: &mut Vec<u8>) -> Result<()> {
    /// Snappy's densest code copies 64 bytes for 3.
    const MAX_RATIO: usize = 22;
    let split_length = |input: &mut &[u8]| -> Result<usize> {
        let (word, rest) = input.split_first_chunk().context("a Snappy block is cut short")?;
        *input = rest;
        Ok(u32::from_be_bytes(*word) as usize)
    };
    while !input.is_empty() && output.len() <= end {
        let block_end = output.len().saturating_add(split_length(&mut input)?);
        while output.len() < block_end && output.len() <= end {
            let stored = split_length(&mut input)?;
            let chunk = input.split_off(..stored).context("a Snappy chunk is cut short")?;
            let (start, length) = (output.len(), snap::raw::decompress_len(chunk)?);
            ensure!(length <= (block_end - start).min(stored * MAX_RATIO), "a Snappy chunk has the wrong length");
            output.resize(start + length, 0);
            snap::raw::Decoder::new().decompress(chunk, &mut output[start..])?;
        }
    }
    Ok(())
}
