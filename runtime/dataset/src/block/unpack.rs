//! Decompressing a block, and checking its shapes against the schema.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use boa_fuse_job::schema::{Class, FieldType, NodeInfo, NodeType, Role};

use super::bytes::Input;
use super::stored::Stored;
use super::{STREAMS, Stream};

/// A block whose streams are decompressed and whose shapes are checked. Its memory is worth keeping for the next.
#[derive(Default)]
pub(super) struct Unpacked {
    zstd: zstd::bulk::Decompressor<'static>,
    /// But for the text.
    streams: [Vec<u8>; STREAMS],
    pub shapes: Vec<Shape>,
    pub runs: Vec<Run>,
}

pub(super) struct Shape {
    pub tag: u16,
    pub fresh_children: u32,
    pub runs: Range<u32>,
}

/// Edges of one role whose targets have one source.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub role: u8,
    pub source: Source,
    pub count: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    FreshNode(NodeType),
    OldNode(NodeType),
    FreshText,
    OldText,
    FreshNumber,
    OldNumber,
    /// A value below this limit.
    Inline(u16),
    Tree,
}

impl Unpacked {
    /// The block's text goes straight to its place in the forest.
    pub fn fill(&mut self, block: &Stored<'_>, text: &mut [u8]) -> Result<()> {
        for (id, (frame, stream)) in block.frames.iter().zip(&mut self.streams).enumerate() {
            let written = if id == Stream::Text as usize {
                self.zstd.decompress_to_buffer(frame.bytes, text)?
            } else {
                stream.clear();
                stream.try_reserve(frame.length)?;
                self.zstd.decompress_to_buffer(frame.bytes, stream)?
            };
            ensure!(written == frame.length, "a stream has the wrong length");
        }
        self.read_shapes()
    }

    pub fn stream(&self, stream: Stream) -> Input<'_> {
        Input(&self.streams[stream as usize])
    }

    fn read_shapes(&mut self) -> Result<()> {
        self.shapes.clear();
        self.runs.clear();
        let mut input = Input(&self.streams[Stream::Shapes as usize]);
        while !input.0.is_empty() {
            let tag: u16 = input.small()?;
            let info = NodeType::ALL.get(usize::from(tag >> 8)).context("a node has an unknown type")?.info();
            let kinds = info.kinds().map_or(1, |kinds| kinds.info().names.len());
            ensure!(usize::from(tag & 0xff) < kinds, "a node of type {} has an unknown kind", info.name);
            let (first, mut fresh_children, mut previous) = (self.runs.len() as u32, 0u32, None);
            for _ in 0..input.unsigned()? {
                let run = read_run(&mut input, info, previous)?;
                if let Source::FreshNode(_) = run.source {
                    fresh_children = fresh_children.checked_add(run.count).context("a node has too many children")?;
                }
                previous = Some(run.role);
                self.runs.push(run);
            }
            self.shapes.push(Shape { tag, fresh_children, runs: first..self.runs.len() as u32 });
        }
        Ok(())
    }
}

fn read_run(input: &mut Input<'_>, info: &NodeInfo, previous_role: Option<u8>) -> Result<Run> {
    let (role, word): (u8, u64) = (input.small()?, input.unsigned()?);
    let (count, is_fresh) = (u32::try_from(word >> 1)?, word & 1 == 1);
    let field = info.fields.iter().find(|field| field.role == Role(role) && field.role.class() != Class::Tag);
    let field = field.with_context(|| format!("a node of type {} has an unknown field", info.name))?;
    let is_single = count == 1 && previous_role != Some(role);
    let is_sound = previous_role <= Some(role) && count > 0 && (field.repeated || is_single);
    ensure!(is_sound, "{}.{} is out of order or has the wrong number of values", info.name, field.name);
    let source = match (field.ty, is_fresh) {
        (FieldType::Node(ty), true) => Source::FreshNode(ty),
        (FieldType::Node(ty), false) => Source::OldNode(ty),
        (FieldType::Text, true) => Source::FreshText,
        (FieldType::Text, false) => Source::OldText,
        (FieldType::Int | FieldType::Time, true) => Source::FreshNumber,
        (FieldType::Int | FieldType::Time, false) => Source::OldNumber,
        (FieldType::Bool, false) => Source::Inline(2),
        (FieldType::Enum(kinds), false) => Source::Inline(kinds.info().names.len() as u16),
        (FieldType::Tree, false) => Source::Tree,
        (FieldType::Bool | FieldType::Enum(_) | FieldType::Tree, true) => bail!("an inline value is marked fresh"),
    };
    Ok(Run { role, source, count })
}
