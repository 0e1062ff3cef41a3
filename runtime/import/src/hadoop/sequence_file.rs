//! Version 6 of Hadoop's SequenceFile, with values that are `BytesWritable`.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::codec::{Codec, MAX_EXPANDED};

const VERSION: u8 = 6;
const LONG: &str = "org.apache.hadoop.io.LongWritable";
/// In place of a record's length, says that the sync marker follows.
const SYNC_ESCAPE: u32 = u32::MAX;
/// Records that are not in blocks are batched up to about this stored length.
const BATCH_BYTES: u64 = 32 << 10;
/// Far more than fit in the megabyte at which Hadoop ends a block.
const MAX_BLOCK_RECORDS: u64 = 1 << 22;
const LONGEST_VINT: usize = 9;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Number(i64),
    Text(Vec<u8>),
}

/// Some consecutive records.
#[derive(Default)]
pub struct Batch {
    pub keys: Vec<Key>,
    values: Vec<Range<usize>>,
    bytes: Vec<u8>,
}

impl Batch {
    pub fn value(&self, position: usize) -> &[u8] {
        &self.bytes[self.values[position].clone()]
    }

    pub fn values(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.values.len()).map(|position| self.value(position))
    }

    /// Takes these of its bytes as a value, which begins with its own length.
    fn push_value(&mut self, range: Range<usize>) -> Result<()> {
        let value = self.bytes.get(range.clone()).and_then(|value| value.split_first_chunk());
        let is_whole = value.is_some_and(|(length, rest)| u32::from_be_bytes(*length) as usize == rest.len());
        ensure!(is_whole, "it is damaged: a value has the wrong length");
        self.values.push(range.start + size_of::<u32>()..range.end);
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Layout {
    /// One record after another, perhaps each with its value compressed.
    Records(Option<Codec>),
    Blocks(Codec),
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Keys,
    KeysAndValues,
}

/// Reads a file in batches. For bytes in memory, give it a [`Cursor`].
pub struct SequenceFile<R> {
    input: Input<R>,
    has_text_keys: bool,
    layout: Layout,
    sync: [u8; 16],
}

impl<R: Read + Seek> SequenceFile<R> {
    pub fn new(reader: R) -> Result<Self> {
        Self::with_values(reader, "org.apache.hadoop.io.BytesWritable")
    }

    /// Opens the `index` of a MapFile, of which only the keys can be read.
    pub(super) fn index(reader: R) -> Result<Self> {
        Self::with_values(reader, LONG)
    }

    fn with_values(reader: R, value_class: &str) -> Result<Self> {
        let mut input = Input::new(reader)?;
        let [b'S', b'E', b'Q', version] = input.array()? else { bail!("it is damaged, or is not a SequenceFile") };
        ensure!(version == VERSION, "it is a SequenceFile of version {version}, and boa-fuse reads version {VERSION}");
        let (keys, values) = (input.name()?, input.name()?);
        let has_text_keys = keys == "org.apache.hadoop.io.Text";
        let is_boas = (has_text_keys || keys == LONG) && values == value_class;
        ensure!(is_boas, "it maps {keys:?} to {values:?}, as no file of Boa's does");
        let layout = match input.array()? {
            [0, 0] => Layout::Records(None),
            [1, 0] => Layout::Records(Some(Codec::named(&input.name()?)?)),
            [1, 1] => Layout::Blocks(Codec::named(&input.name()?)?),
            _ => bail!("it is damaged: its header names no kind of compression"),
        };
        for _metadata in 0..input.word()? {
            input.buffer()?;
            input.buffer()?;
        }
        Ok(SequenceFile { sync: input.array()?, input, has_text_keys, layout })
    }

    pub fn next_batch(&mut self) -> Result<Option<Batch>> {
        self.read(Wanted::KeysAndValues)
    }

    /// The keys of the next batch, without the cost of its values.
    pub fn next_keys(&mut self) -> Result<Option<Vec<Key>>> {
        Ok(self.read(Wanted::Keys)?.map(|batch| batch.keys))
    }

    /// Where the next batch begins.
    pub(crate) fn position(&self) -> u64 {
        self.input.position
    }

    pub(crate) fn seek(&mut self, position: u64) -> Result<()> {
        self.input.position = self.input.reader.seek(SeekFrom::Start(position))?;
        Ok(())
    }

    pub(crate) fn fraction_read(&self) -> f64 {
        self.input.position as f64 / self.input.length as f64
    }

    fn read(&mut self, wanted: Wanted) -> Result<Option<Batch>> {
        if self.input.is_empty() {
            return Ok(None);
        }
        let (mut batch, start) = (Batch::default(), self.position());
        match self.layout {
            Layout::Blocks(codec) => self.read_block(codec, wanted, &mut batch)?,
            Layout::Records(codec) => {
                while !self.input.is_empty() && self.position() - start < BATCH_BYTES {
                    self.read_record(codec, wanted, &mut batch)?;
                }
            }
        }
        Ok(Some(batch))
    }

    fn read_record(&mut self, codec: Option<Codec>, wanted: Wanted, batch: &mut Batch) -> Result<()> {
        let length = self.input.word()?;
        if length == SYNC_ESCAPE {
            return self.read_sync();
        }
        let key_length = self.input.word()?;
        let value_length = length.checked_sub(key_length).context("it is damaged: a key is longer than its record")?;
        let key = self.input.bytes(key_length.into())?;
        batch.keys.push(self.parse_key(&key)?);
        if wanted == Wanted::Keys {
            return self.input.skip(value_length.into());
        }
        let (start, stored) = (batch.bytes.len(), self.input.bytes(value_length.into())?);
        match codec {
            Some(codec) => codec.expand(&stored, MAX_EXPANDED.saturating_sub(start), &mut batch.bytes)?,
            None => batch.bytes.extend(stored),
        }
        batch.push_value(start..batch.bytes.len())
    }

    /// A block is the number of its records and four buffers: key lengths, keys, value lengths and values.
    fn read_block(&mut self, codec: Codec, wanted: Wanted, batch: &mut Batch) -> Result<()> {
        ensure!(self.input.word()? == SYNC_ESCAPE, "it is damaged: a block does not begin with the sync marker");
        self.read_sync()?;
        let count = self.input.vint()?;
        let (keys, ranges) = self.read_column(codec, count)?;
        batch.keys = ranges.into_iter().map(|range| self.parse_key(&keys[range])).collect::<Result<_>>()?;
        if wanted == Wanted::Keys {
            return (0..2).try_for_each(|_| self.input.vint().and_then(|length| self.input.skip(length)));
        }
        let ranges;
        (batch.bytes, ranges) = self.read_column(codec, count)?;
        ranges.into_iter().try_for_each(|range| batch.push_value(range))
    }

    /// Reads a buffer of lengths and a buffer of items. Gives the latter, and where each item is in it.
    fn read_column(&mut self, codec: Codec, count: u64) -> Result<(Vec<u8>, Vec<Range<usize>>)> {
        ensure!(count <= MAX_BLOCK_RECORDS, "it is damaged or too large: a block has {count} records");
        let (mut lengths, mut items, mut ranges, mut end) = (Vec::new(), Vec::new(), Vec::new(), 0usize);
        codec.expand(&self.input.buffer()?, count as usize * LONGEST_VINT, &mut lengths)?;
        let mut lengths = Input::new(Cursor::new(lengths))?;
        while !lengths.is_empty() {
            let start = end;
            end = end.saturating_add(usize::try_from(lengths.vint()?)?);
            ranges.push(start..end);
        }
        ensure!(end <= MAX_EXPANDED, "it is damaged or too large: a block has more than {MAX_EXPANDED} bytes");
        codec.expand(&self.input.buffer()?, end, &mut items)?;
        ensure!((ranges.len() as u64, items.len()) == (count, end), "it is damaged: a block's lengths do not agree");
        Ok((items, ranges))
    }

    fn read_sync(&mut self) -> Result<()> {
        ensure!(self.input.array()? == self.sync, "it is damaged: a sync marker does not match");
        Ok(())
    }

    fn parse_key(&self, bytes: &[u8]) -> Result<Key> {
        let mut input = Input::new(Cursor::new(bytes))?;
        let key = if self.has_text_keys {
            Key::Text(input.buffer()?)
        } else {
            Key::Number(i64::from_be_bytes(input.array()?))
        };
        ensure!(input.is_empty(), "it is damaged: a key has the wrong length");
        Ok(key)
    }
}

/// Hadoop's primitives. Every length is held to what is left before anything is allocated for it.
struct Input<R> {
    reader: R,
    position: u64,
    length: u64,
}

impl<R: Read + Seek> Input<R> {
    fn new(mut reader: R) -> Result<Self> {
        let length = reader.seek(SeekFrom::End(0))?;
        reader.rewind()?;
        Ok(Input { reader, position: 0, length })
    }

    fn is_empty(&self) -> bool {
        self.position >= self.length
    }

    fn advance(&mut self, count: u64) -> Result<()> {
        ensure!(count <= self.length.saturating_sub(self.position), "it is damaged: it ends too soon");
        self.position += count;
        Ok(())
    }

    fn skip(&mut self, count: u64) -> Result<()> {
        self.advance(count)?;
        Ok(self.reader.seek_relative(i64::try_from(count)?)?)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.advance(N as u64)?;
        let mut bytes = [0; N];
        self.reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn bytes(&mut self, count: u64) -> Result<Vec<u8>> {
        ensure!(count <= MAX_EXPANDED as u64, "it is damaged or too large: it has a buffer of {count} bytes");
        self.advance(count)?;
        let mut bytes = vec![0; count as usize];
        self.reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn word(&mut self) -> Result<u32> {
        self.array().map(u32::from_be_bytes)
    }

    /// A length or a count. The first byte is the number itself, or says how many big-endian bytes hold it.
    fn vint(&mut self) -> Result<u64> {
        match self.array()? {
            [small @ ..0x80] => Ok(small.into()),
            [first @ 0x88..0x90] => {
                (first..0x90).try_fold(0, |value, _| Ok(value << 8 | u64::from(self.array::<1>()?[0])))
            }
            _ => bail!("it is damaged: a length is negative"),
        }
    }

    fn buffer(&mut self) -> Result<Vec<u8>> {
        self.vint().and_then(|length| self.bytes(length))
    }

    fn name(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.buffer()?).chars().take(100).collect())
    }
}
