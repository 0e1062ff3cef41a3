//! A segment's file: a header and four parts made of [blocks](crate::block), of which a job reads only those that it needs.
//!
//! The header holds the length and checksum of each part, and its own checksum is the file's name.

use std::io::{Cursor, Read, Seek, SeekFrom};

use anyhow::{Context, Result, ensure};
use boa_fuse_job::forest::{Builder, Columns, Forest, Node};
use boa_fuse_job::schema::{CodeRepository, NodeType, Project};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::block::{self, Encoder, References};
use crate::statistics::{Sizes, file_versions, head_files, tree_of};
use crate::{FORMAT, Level, Needs, ProjectInfo, SegmentInfo, check_format};

const MAGIC: &[u8; 12] = b"boa-fuse seg";
const EXTENSION: &str = ".segment";
const PARTS: usize = 4;
const PREAMBLE_LENGTH: usize = MAGIC.len() + size_of::<u32>();
const HEADER_LENGTH: usize = PREAMBLE_LENGTH + PARTS * 2 * size_of::<u64>();

/// In the order of the file.
#[derive(Clone, Copy)]
enum Part {
    /// The history forest without revisions.
    Outline,
    History,
    HeadTrees,
    /// Continues the forest that `HeadTrees` begins.
    OtherTrees,
}

/// The projects of one segment, in memory.
#[derive(Default)]
pub struct Segment {
    pub history: Columns,
    /// As many of the trees as were asked for. A file whose tree lies past the end has it in the dataset only.
    pub trees: Columns,
    /// The `Project` nodes of `history`.
    pub projects: Vec<u32>,
}

impl Segment {
    /// Decodes the bytes of a segment's file.
    pub fn decode(bytes: &[u8], needs: Needs) -> Result<Segment> {
        let mut segment = Segment::default();
        segment.read::<ProjectInfo>(Cursor::new(bytes), None, needs, 1)?;
        Ok(segment)
    }

    /// Makes the checksums of a file agree with its parts, so that a fuzzer's changes reach the checks behind them.
    pub fn reseal(bytes: &mut [u8]) {
        let length = bytes.len() as u64;
        let Some((header, mut rest)) = bytes.split_first_chunk_mut() else { return };
        let Ok(extents) = extents(header, length) else { return };
        *header = make_header(extents.map(|extent| &*rest.split_off_mut(..extent.length as usize).unwrap_or_default()));
    }

    /// Calls `visit` with the history forest, joined to the trees.
    pub fn with_forest<T>(&self, visit: impl FnOnce(&Forest<'_>) -> T) -> T {
        visit(&Forest { trees: Some(&self.trees.forest()), ..self.history.forest() })
    }

    /// Reads every part, the outline too.
    pub(crate) fn is_damaged(bytes: &[u8], info: &SegmentInfo) -> bool {
        let fails = |needs| Segment::default().read(Cursor::new(bytes), Some(info), needs, 1).is_err();
        fails(Needs::default()) || fails(Needs::ALL)
    }

    pub(crate) fn read<P>(
        &mut self,
        mut file: impl Read + Seek,
        info: Option<&SegmentInfo<P>>,
        needs: Needs,
        threads: usize,
    ) -> Result<()> {
        self.projects.clear();
        let length = file.seek(SeekFrom::End(0))?;
        ensure!(length >= HEADER_LENGTH as u64, "it is damaged: it ends within its header");
        let mut header = [0; HEADER_LENGTH];
        file.rewind()?;
        file.read_exact(&mut header)?;
        let extents = extents(&header, length)?;
        ensure!(info.is_none_or(|info| info.file == file_name(&header)), "it is damaged: its name does not match");

        let mut read_part = |part: &Part| {
            let Extent { start, length, checksum } = extents[*part as usize];
            let mut bytes = vec![0; usize::try_from(length)?];
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(&mut bytes)?;
            ensure!(xxh3_64(&bytes) == checksum, "it is damaged: a checksum does not match");
            Ok(bytes)
        };
        let history_parts = [read_part(if needs.revisions { &Part::History } else { &Part::Outline })?];
        let tree_parts = [Part::HeadTrees, Part::OtherTrees][..needs.trees as usize].iter().map(read_part);
        let tree_parts = tree_parts.collect::<Result<Vec<_>>>()?;
        let Segment { history, trees, .. } = self;
        let [References { roots: projects, trees: roots }, _] =
            block::load([(&history_parts, history), (&tree_parts, trees)], threads).context("it is damaged")?;

        let is_listed = info.is_none_or(|info| info.projects.len() == projects.len());
        let are_projects = projects.iter().all(|index| has_type(history, *index, NodeType::Project) == Some(true));
        ensure!(is_listed && are_projects, "it is damaged: it does not hold the projects that it should");
        let is_tree = |root: u32| has_type(trees, root, NodeType::ASTRoot).unwrap_or(needs.trees < Level::All);
        let are_trees = needs.trees == Level::None || roots.into_iter().all(is_tree);
        ensure!(are_trees, "it is damaged: a file's tree is missing");
        self.projects = projects;
        Ok(())
    }
}

fn has_type(columns: &Columns, index: u32, ty: NodeType) -> Option<bool> {
    columns.tags.get(index as usize).map(|tag| tag >> 8 == ty as u16)
}

/// The bytes of a segment's file, and its entry in a manifest.
pub(crate) fn encode(history: Forest<'_>, projects: &[u32], trees: Forest<'_>) -> Result<(Vec<u8>, SegmentInfo)> {
    let nodes = || projects.iter().map(|index| history.node(*index));
    let mut distinct = vec![[0; 3]; projects.len()];

    let mut tree_encoder = Encoder::new(trees, &[]);
    for (project, distinct) in nodes().zip(&mut distinct) {
        distinct[1] = tree_encoder.add(head_files(project).filter_map(tree_of))?;
    }
    let head_trees = tree_encoder.finish_part(&[])?;
    for (project, distinct) in nodes().zip(&mut distinct) {
        distinct[2] = tree_encoder.add(file_versions(project).filter_map(tree_of))?;
    }
    let other_trees = tree_encoder.finish_part(&[])?;
    let tree_indices = tree_encoder.into_indices();

    let mut encoder = Encoder::new(history, &tree_indices);
    for (project, distinct) in projects.iter().zip(&mut distinct) {
        distinct[0] = encoder.add([*project])?;
    }
    let full_history = encoder.finish_part(projects)?;
    let outline = encode_outline(nodes(), &tree_indices)?;

    let parts: [&[u8]; PARTS] = [&outline, &full_history, &head_trees, &other_trees];
    let header = make_header(parts);
    let mut bytes = header.to_vec();
    parts.iter().for_each(|part| bytes.extend_from_slice(part));

    // The reader knows what a sound forest is, and nothing that it would refuse should reach the disk.
    let segment = Segment::decode(&bytes, Needs::ALL).context("the new segment does not read back")?;
    let projects = describe(&segment, distinct);
    let info = SegmentInfo { file: file_name(&header), bytes: bytes.len() as u64, projects };
    Ok((bytes, info))
}

fn encode_outline<'a>(projects: impl Iterator<Item = Node<'a>>, tree_indices: &[u32]) -> Result<Vec<u8>> {
    let mut outline = Builder::default();
    let projects: Vec<_> = projects.map(|project| copy_without_revisions(project, &mut outline)).collect();
    let mut encoder = Encoder::new(outline.forest(), tree_indices);
    encoder.add(projects.iter().copied())?;
    encoder.finish_part(&projects)
}

fn copy_without_revisions(node: Node<'_>, builder: &mut Builder) -> u32 {
    let open = builder.open();
    for (role, target) in node.edges() {
        if (node.ty(), role) != (NodeType::CodeRepository, CodeRepository::revisions) {
            builder.copy_edge(role, target, |builder, child| copy_without_revisions(child, builder));
        }
    }
    builder.close(open, node.ty(), node.kind())
}

fn describe(segment: &Segment, distinct: Vec<[u64; 3]>) -> Vec<ProjectInfo> {
    let history = segment.history.forest();
    let sizes = Sizes::new(history, segment.trees.forest());
    let projects = segment.projects.iter().map(|index| history.node(*index));
    let describe = |(project, distinct): (Node<'_>, _)| ProjectInfo {
        id: project.text(Project::id).to_owned(),
        name: project.text(Project::name).to_owned(),
        rank: 0,
        statistics: sizes.statistics(project, distinct),
        source: serde_json::Value::Null,
    };
    projects.zip(distinct).map(describe).collect()
}

/// Where a part lies in the file.
#[derive(Clone, Copy, Default)]
struct Extent {
    start: u64,
    length: u64,
    checksum: u64,
}

fn make_header(parts: [&[u8]; PARTS]) -> [u8; HEADER_LENGTH] {
    let words = parts.iter().flat_map(|part| [part.len() as u64, xxh3_64(part)]);
    let bytes = MAGIC.iter().copied().chain(FORMAT.to_le_bytes()).chain(words.flat_map(u64::to_le_bytes));
    let mut header = [0; HEADER_LENGTH];
    header.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = byte);
    header
}

fn extents(header: &[u8; HEADER_LENGTH], file_length: u64) -> Result<[Extent; PARTS]> {
    let format = header.strip_prefix(MAGIC).and_then(|rest| rest.first_chunk());
    check_format(u32::from_le_bytes(*format.context("it is damaged, or is not a segment")?))?;
    let (mut extents, mut start) = ([Extent::default(); PARTS], HEADER_LENGTH as u64);
    for (extent, words) in extents.iter_mut().zip(header[PREAMBLE_LENGTH..].as_chunks().0.chunks(2)) {
        *extent = Extent { start, length: u64::from_le_bytes(words[0]), checksum: u64::from_le_bytes(words[1]) };
        start = start.saturating_add(extent.length);
    }
    ensure!(start == file_length, "it is damaged: it has {file_length} bytes, and its header says {start}");
    Ok(extents)
}

fn file_name(header: &[u8]) -> String {
    format!("{:032x}{EXTENSION}", xxh3_128(header))
}

pub(crate) fn is_file_name(name: &str) -> bool {
    name.strip_suffix(EXTENSION).is_some_and(|stem| stem.len() == 32 && stem.bytes().all(|b| b.is_ascii_hexdigit()))
}
