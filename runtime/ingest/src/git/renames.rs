//! Pairing the files that a commit adds with those that it deletes.
//!
//! Each added file takes the deleted file that is most like it: one of equal content if there is any, or else one that
//! is at least 60% alike. The closest heir of a deleted file is its rename, and the others are copies.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use boa_fuse_job::hash;
use boa_fuse_job::schema::ChangeKind;
use gix::ObjectId;

use super::diff::Change;
use super::objects::Cache;
use crate::history::{Blobs, File};
use crate::text;

/// How alike two files must be, in percent.
const THRESHOLD: usize = 60;

/// The most pairs that are compared one by one, as in git: 1,000 deleted files by 1,000 added ones.
const MAX_PAIRS: usize = 1_000_000;

#[derive(Default)]
pub struct Renames {
    /// A merge repeats the renames of its branch, so the same blobs come up again.
    sketches: Cache<ObjectId, Arc<Sketch>>,
}

/// An added file and the deleted file that it takes, by their positions among the changes.
struct Pair {
    added: usize,
    deleted: usize,
    score: usize,
}

impl Renames {
    pub fn detect(&mut self, changes: Vec<Change>, blobs: &mut impl Blobs) -> Result<Vec<File>> {
        let of_kind = |kind| (0..changes.len()).filter(|index| changes[*index].change == kind).collect::<Vec<_>>();
        let (mut added, mut deleted) = (of_kind(ChangeKind::ADDED), of_kind(ChangeKind::DELETED));
        if added.is_empty() || deleted.is_empty() {
            return Ok(changes.into_iter().map(Change::into_file).collect());
        }

        let mut pairs = equal_pairs(&changes, &added, &deleted);
        let paired: foldhash::HashSet<_> = pairs.iter().flat_map(|pair| [pair.added, pair.deleted]).collect();
        for files in [&mut added, &mut deleted] {
            files.retain(|index| !paired.contains(index) && !changes[*index].is_link);
        }
        if (1..=MAX_PAIRS).contains(&added.len().saturating_mul(deleted.len())) {
            pairs.extend(self.similar_pairs(&changes, &added, &deleted, blobs)?);
        }

        pairs.sort_by_key(|pair| (Reverse(pair.score), pair.added));
        let mut files: Vec<File> = changes.into_iter().map(Change::into_file).collect();
        let mut is_kept = vec![true; files.len()];
        for Pair { added, deleted, .. } in pairs {
            let is_first = std::mem::replace(&mut is_kept[deleted], false);
            files[added].change = if is_first { ChangeKind::RENAMED } else { ChangeKind::COPIED };
            files[added].previous_name = Some(files[deleted].name.clone());
        }
        Ok(files.into_iter().zip(is_kept).filter_map(|(file, is_kept)| is_kept.then_some(file)).collect())
    }

    fn similar_pairs(
        &mut self,
        changes: &[Change],
        added: &[usize],
        deleted: &[usize],
        blobs: &mut impl Blobs,
    ) -> Result<Vec<Pair>> {
        // The pieces of all deleted files, sorted, so that an added file meets only those that it shares.
        let (mut pieces, mut sizes) = (Vec::new(), Vec::new());
        for (source, index) in deleted.iter().enumerate() {
            let sketch = self.sketch(changes[*index].blob, blobs)?;
            pieces.extend(sketch.pieces.iter().map(|(piece, bytes)| (*piece, source as u32, *bytes)));
            sizes.push(sketch.size);
        }
        pieces.sort_unstable_by_key(|(piece, ..)| *piece);

        let mut pairs = Vec::new();
        for added in added {
            let sketch = self.sketch(changes[*added].blob, blobs)?;
            let mut shared = vec![0; deleted.len()];
            for (piece, bytes) in &sketch.pieces {
                let equal = &pieces[pieces.partition_point(|(other, ..)| other < piece)..];
                for (_, source, other_bytes) in equal.iter().take_while(|(other, ..)| other == piece) {
                    shared[*source as usize] += *bytes.min(other_bytes) as usize;
                }
            }
            let scores = deleted.iter().zip(shared).zip(&sizes).filter_map(|((deleted, shared), size)| {
                // The names count for one part in a hundred, to choose between files that are equally alike.
                let content = (shared * 10_000).checked_div(sketch.size.max(*size))?;
                let score = |names| (content * 99 + names * 100) / 10_000;
                (score(100) >= THRESHOLD).then(|| (*deleted, score(name_score(&changes[*deleted], &changes[*added]))))
            });
            pairs.extend(best(*added, scores).filter(|pair| pair.score >= THRESHOLD));
        }
        Ok(pairs)
    }

    fn sketch(&mut self, blob: ObjectId, blobs: &mut impl Blobs) -> Result<Arc<Sketch>> {
        if let Some(sketch) = self.sketches.find(&blob) {
            return Ok(sketch.clone());
        }
        let sketch = Arc::new(Sketch::of(blobs.read(&blob)?.unwrap_or_default()));
        self.sketches.keep(blob, sketch.clone(), size_of_val(&*sketch.pieces));
        Ok(sketch)
    }
}

fn equal_pairs(changes: &[Change], added: &[usize], deleted: &[usize]) -> Vec<Pair> {
    let mut groups = BTreeMap::<_, [Vec<usize>; 2]>::new();
    for (side, files) in [added, deleted].into_iter().enumerate() {
        for index in files {
            groups.entry((changes[*index].blob, changes[*index].is_link)).or_default()[side].push(*index);
        }
    }
    let mut pairs = Vec::new();
    for [mut added, mut deleted] in groups.into_values() {
        if added.len().saturating_mul(deleted.len()) <= MAX_PAIRS {
            pairs.extend(added.iter().filter_map(|added| {
                best(*added, deleted.iter().map(|deleted| (*deleted, name_score(&changes[*deleted], &changes[*added]))))
            }));
        } else {
            // In the order of their file names, the files of a folder that moved meet their old selves.
            for files in [&mut added, &mut deleted] {
                files.sort_by_key(|index| text::file_name(&changes[*index].name));
            }
            let sources = deleted.iter().cycle();
            pairs.extend(added.iter().zip(sources).map(|(&added, &deleted)| Pair { added, deleted, score: 0 }));
        }
    }
    pairs
}

/// The first of the deleted files with the highest score.
fn best(added: usize, scores: impl Iterator<Item = (usize, usize)>) -> Option<Pair> {
    scores.min_by_key(|(_, score)| Reverse(*score)).map(|(deleted, score)| Pair { added, deleted, score })
}

/// How alike two paths are, in percent: half by the ends of the file names, and half by both ends of the folders.
fn name_score(left: &Change, right: &Change) -> usize {
    fn split(path: &str) -> (&[u8], &[u8]) {
        path.as_bytes().split_at(path.len() - text::file_name(path).len())
    }
    fn shared<'a>(left: impl ExactSizeIterator<Item = &'a u8>, right: impl ExactSizeIterator<Item = &'a u8>) -> usize {
        let longer = left.len().max(right.len());
        (left.zip(right).take_while(|(left, right)| left == right).count() * 100).checked_div(longer).unwrap_or(100)
    }
    let ((left_folder, left_name), (right_folder, right_name)) = (split(&left.name), split(&right.name));
    let folders =
        shared(left_folder.iter(), right_folder.iter()) + shared(left_folder.iter().rev(), right_folder.iter().rev());
    (folders + 2 * shared(left_name.iter().rev(), right_name.iter().rev())) / 4
}

/// A file as a bag of pieces: its lines, cut at 64 bytes.
struct Sketch {
    /// The hash of each distinct piece, with the bytes of all its occurrences.
    pieces: Vec<(u32, u32)>,
    size: usize,
}

impl Sketch {
    fn of(content: &[u8]) -> Self {
        use gix::bstr::ByteSlice;
        let mut pieces = Vec::new();
        // A change of line ends alone does not make a file another.
        for line in content.lines() {
            let (whole, rest) = line.as_chunks::<64>();
            pieces.extend(whole.iter().map(|piece| (hash::bytes(piece) as u32, 64)));
            pieces.push((hash::bytes(rest) as u32, rest.len() as u32 + 1));
        }
        pieces.sort_unstable_by_key(|(piece, _)| *piece);
        pieces.dedup_by(|next, first| {
            first.1 += if next.0 == first.0 { next.1 } else { 0 };
            next.0 == first.0
        });
        Sketch { size: pieces.iter().map(|(_, bytes)| *bytes as usize).sum(), pieces }
    }
}
