//! Appending a block to a forest, and checking on the way all that walks take for granted.

use std::io::Cursor;
use std::mem;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use boa_fuse_job::forest::{Columns, MAX_DEPTH};
use boa_fuse_job::schema::{Class, FieldType, NodeInfo, NodeType, Role};

use super::bytes::Input;
use super::{Counts, STREAMS, Stream, least_stored_length, width};

/// Holds the scratch memory of decoding, which is worth keeping from one block to the next.
#[derive(Default)]
pub struct Decoder {
    zstd: zstd::bulk::Decompressor<'static>,
    streams: [Vec<u8>; STREAMS],
    shapes: Vec<Shape>,
    runs: Vec<Run>,
    /// The depth of the tree under each node of the forest.
    depths: Vec<u16>,
    /// The nodes that wait for their fresh edge.
    orphans: Vec<u32>,
}

struct Shape {
    tag: u16,
    fresh_children: u32,
    runs: Range<u32>,
}

/// Edges of one role whose targets have one source.
#[derive(Clone, Copy)]
struct Run {
    role: u8,
    source: Source,
    count: u32,
}

#[derive(Clone, Copy)]
enum Source {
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

impl Decoder {
    /// Empties a forest, for blocks to be appended to it.
    pub fn begin(&mut self, columns: &mut Columns) {
        let Columns { tags, starts, roles, targets, text_starts, text, numbers } = columns;
        tags.clear();
        starts.truncate(1);
        roles.clear();
        targets.clear();
        text_starts.truncate(1);
        text.clear();
        numbers.clear();
        self.depths.clear();
    }

    /// Gives the block's roots, unchecked.
    pub fn append(&mut self, block: &[u8], columns: &mut Columns) -> Result<Vec<u32>> {
        let mut input = Input(block);
        let counts =
            Counts { nodes: input.small()?, edges: input.small()?, texts: input.small()?, numbers: input.small()? };
        let length = self.decompress(input, block.len(), &mut columns.text)?;
        // Everything counted takes at least a byte of some stream.
        let is_possible =
            [counts.nodes, counts.edges, counts.texts, counts.numbers].iter().all(|count| *count <= length);
        ensure!(is_possible, "a block counts more than it holds");
        let longest = (columns.tags.len() + counts.nodes).max(columns.roles.len() + counts.edges);
        ensure!(longest.max(columns.text.len()) < u32::MAX as usize, "a forest is too large");

        let (first_text, first_number) = (columns.text_starts.len() - 1, columns.numbers.len());
        self.append_texts_and_numbers(counts, columns)?;
        self.read_shapes()?;
        self.append_nodes(counts, first_text as u32, first_number as u32, columns)?;

        let mut roots = Input(&self.streams[Stream::Roots as usize]);
        std::iter::from_fn(|| (!roots.0.is_empty()).then(|| roots.small())).collect()
    }

    /// Fills the streams, but for the text, which goes straight to its place. Gives their whole length.
    fn decompress(&mut self, mut input: Input<'_>, stored_length: usize, text: &mut String) -> Result<usize> {
        self.streams.iter_mut().for_each(Vec::clear);
        self.streams[Stream::Text as usize] = mem::take(text).into_bytes();
        let mut total = 0usize;
        for stream in &mut self.streams {
            let (length, frame_length) = (input.small()?, input.small()?);
            total = total.saturating_add(length);
            ensure!(least_stored_length(total) <= stored_length, "a stream is too long for its block");
            stream.try_reserve_exact(length)?;
            let end = stream.len() as u64;
            let mut output = Cursor::new(stream);
            output.set_position(end);
            let written = self.zstd.decompress_to_buffer(input.take(frame_length)?, &mut output)?;
            ensure!(written == length, "a stream has the wrong length");
        }
        *text = String::from_utf8(mem::take(&mut self.streams[Stream::Text as usize]))?;
        Ok(total)
    }

    fn append_texts_and_numbers(&self, counts: Counts, columns: &mut Columns) -> Result<()> {
        let mut lengths = Input(&self.streams[Stream::TextLengths as usize]);
        let mut end = columns.text_starts.last().map_or(0, |end| *end as usize);
        columns.text_starts.reserve_exact(counts.texts);
        for _ in 0..counts.texts {
            end = end.saturating_add(lengths.small()?);
            ensure!(columns.text.is_char_boundary(end), "a text ends in the wrong place");
            columns.text_starts.push(end as u32);
        }
        let mut numbers = Input(&self.streams[Stream::Numbers as usize]);
        columns.numbers.reserve_exact(counts.numbers);
        for _ in 0..counts.numbers {
            columns.numbers.push(numbers.signed()?);
        }
        Ok(())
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

    fn append_nodes(&mut self, counts: Counts, mut text: u32, mut number: u32, columns: &mut Columns) -> Result<()> {
        let Decoder { streams, shapes, runs, depths, orphans, .. } = self;
        let Columns { tags, starts, roles, targets, text_starts, numbers, .. } = columns;
        let [mut nodes, mut old_nodes, mut old_texts, mut values] =
            [Stream::Nodes, Stream::OldNodes, Stream::OldTexts, Stream::Values].map(|id| Input(&streams[id as usize]));
        let (first_node, mut edge, mut tree) = (tags.len(), roles.len(), 0i64);
        let (node_count, edge_count, text_count) =
            (first_node + counts.nodes, edge + counts.edges, text_starts.len() - 1);
        let (node_width, text_width) = (width(node_count), width(text_count));
        let (tags, depths, starts) = (grow(tags, node_count), grow(depths, node_count), grow(starts, node_count + 1));
        let (roles, targets) = (grow(roles, edge_count), grow(targets, edge_count));
        orphans.clear();

        for node in first_node..node_count {
            let shape = shapes.get(nodes.small::<usize>()?).context("a node has an unknown shape")?;
            let adopted = orphans.len().checked_sub(shape.fresh_children as usize).context("a child is missing")?;
            let (mut orphan, mut depth) = (adopted, 0);
            let mut child = |index: u32, ty: NodeType| {
                let is_sound = (index as usize) < node && tags[index as usize] >> 8 == ty as u16;
                ensure!(is_sound, "a node has a child that it cannot have");
                depth = depth.max(depths[index as usize]);
                Ok(index)
            };
            for &Run { role, source, count } in &runs[shape.runs.start as usize..shape.runs.end as usize] {
                ensure!(count as usize <= edge_count - edge, "a block has more edges than it counts");
                for _ in 0..count {
                    roles[edge] = role;
                    targets[edge] = match source {
                        Source::FreshNode(ty) => child(orphans[advance(&mut orphan)], ty)?,
                        Source::OldNode(ty) => child(old_nodes.fixed(node_width)?, ty)?,
                        Source::FreshText => advance(&mut text),
                        Source::OldText => below(old_texts.fixed(text_width)?, text)?,
                        Source::FreshNumber => advance(&mut number),
                        Source::OldNumber => below(values.small()?, number)?,
                        Source::Inline(limit) => below(values.small()?, limit.into())?,
                        Source::Tree => {
                            tree = tree.wrapping_add(values.signed()?);
                            u32::try_from(tree)?
                        }
                    };
                    edge += 1;
                }
            }
            ensure!(usize::from(depth) < MAX_DEPTH, "a tree is more than {MAX_DEPTH} deep");
            (tags[node], depths[node], starts[node + 1]) = (shape.tag, depth + 1, edge as u32);
            orphans.truncate(adopted);
            orphans.push(node as u32);
        }
        let is_whole = (edge, text as usize, number as usize) == (edge_count, text_count, numbers.len());
        ensure!(is_whole, "a block does not hold what it counts");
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

fn grow<T: Copy + Default>(column: &mut Vec<T>, length: usize) -> &mut [T] {
    column.reserve_exact(length - column.len());
    column.resize(length, T::default());
    column
}

/// Steps a counter, and gives what it was.
#[inline]
fn advance<T: Copy + From<u8> + std::ops::Add<Output = T>>(counter: &mut T) -> T {
    mem::replace(counter, *counter + T::from(1))
}

#[inline]
fn below(value: u32, limit: u32) -> Result<u32> {
    ensure!(value < limit, "an edge leads nowhere");
    Ok(value)
}
