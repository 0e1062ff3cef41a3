//! The commits that count, in the order of `git rev-list --date-order --reverse`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::{Result, ensure};
use foldhash::HashMap;
use gix::ObjectId;

use crate::history::Revision;

/// A commit as it was read, or as an earlier ingest stored it.
pub struct Vertex {
    pub id: ObjectId,
    pub parents: Vec<ObjectId>,
    /// Known only for a commit that was read, whose files are still to be found.
    pub tree: Option<ObjectId>,
    pub revision: Revision,
}

/// The ancestors of the tips, oldest first, with the positions of their parents. Commits that `load` lacks are left out.
pub fn ancestors(tips: &[ObjectId], mut load: impl FnMut(ObjectId) -> Result<Option<Vertex>>) -> Result<Vec<Vertex>> {
    let (mut vertices, mut found) = (Vec::new(), HashMap::<ObjectId, Option<usize>>::default());
    let mut pending: Vec<_> = tips.iter().rev().copied().collect();
    while let Some(id) = pending.pop() {
        if let std::collections::hash_map::Entry::Vacant(entry) = found.entry(id) {
            let vertex = load(id)?;
            entry.insert(vertex.is_some().then_some(vertices.len()));
            pending.extend(vertex.iter().flat_map(|vertex| &vertex.parents));
            vertices.extend(vertex);
        }
    }
    for vertex in &mut vertices {
        vertex.revision.parents = vertex.parents.iter().filter_map(|parent| found[parent]).collect();
    }

    let positions = date_order(&vertices)?;
    for vertex in &mut vertices {
        vertex.revision.parents.iter_mut().for_each(|parent| *parent = positions[*parent]);
    }
    vertices.sort_by_cached_key(|vertex| found[&vertex.id].map(|index| positions[index]));
    Ok(vertices)
}

/// The position of each vertex. From the end, it is the latest whose children are all placed, or the first to be so.
fn date_order(vertices: &[Vertex]) -> Result<Vec<usize>> {
    let mut children = vec![0_u32; vertices.len()];
    vertices.iter().flat_map(|vertex| &vertex.revision.parents).for_each(|parent| children[*parent] += 1);
    let mut arrivals = 0..;
    let mut entry = |index: usize| (vertices[index].revision.time, Reverse::<Option<u64>>(arrivals.next()), index);
    let mut ready: BinaryHeap<_> = (0..vertices.len()).filter(|index| children[*index] == 0).map(&mut entry).collect();

    let (mut positions, mut unplaced) = (vec![0; vertices.len()], vertices.len());
    while let Some((_, _, index)) = ready.pop() {
        unplaced -= 1;
        positions[index] = unplaced;
        for parent in &vertices[index].revision.parents {
            children[*parent] -= 1;
            if children[*parent] == 0 {
                ready.push(entry(*parent));
            }
        }
    }
    ensure!(unplaced == 0, "a commit is its own ancestor");
    Ok(positions)
}
