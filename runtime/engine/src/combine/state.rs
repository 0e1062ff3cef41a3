//! What is kept under one key, as a value and as bytes.

use std::collections::BinaryHeap;
use std::io;

use boa_fuse_job::abi::Datum;
use boa_fuse_job::bytes::compare;

use super::exact::ExactSum;
use crate::Scalar;
use crate::shuffle::BLOCK_BYTES;
use crate::shuffle::bytes::{put_bytes, put_number, put_signed, take_bytes, take_number, take_signed};
use crate::text::{from_ordered_bits, ordered_bits, to_float, with_value};

/// What the allocator takes for a small vector.
const ALLOCATION_BYTES: usize = 32;

/// The parts of a declaration that a state needs.
#[derive(Clone, Copy)]
pub struct Terms {
    pub value: Scalar,
    pub weight: Option<Scalar>,
    /// How many values are ranked, and from which end.
    pub keep: usize,
    pub rank: Rank,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rank {
    Greatest,
    Least,
}

/// `absorb` must be associative. It and `add` give the bytes by which the state grew on the heap.
pub trait State: Default + 'static {
    /// `data` is a whole emit, so it ends with the value and any weight. `project` is a rank, and never falls.
    fn add(&mut self, data: &[Datum<'_>], project: u32, terms: &Terms) -> usize;

    fn absorb(&mut self, later: Self, terms: &Terms) -> usize;

    fn encode(&self, bytes: &mut Vec<u8>);

    fn decode(bytes: &[u8]) -> io::Result<Self>;

    /// Gives a member and a state for one record, or as several if it can be large.
    fn records(
        &self,
        member: &[u8],
        buffer: &mut Vec<u8>,
        mut push: impl FnMut(&[u8], &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        buffer.clear();
        self.encode(buffer);
        push(member, buffer)
    }

    fn adds_up_to_zero(&self) -> bool {
        false
    }
}

#[inline]
fn last<'a>(data: &[Datum<'a>]) -> Datum<'a> {
    data[data.len() - 1]
}

#[derive(Default)]
pub struct Count(pub u64);

impl State for Count {
    #[inline]
    fn add(&mut self, _: &[Datum<'_>], _: u32, terms: &Terms) -> usize {
        self.absorb(Count(1), terms)
    }

    #[inline]
    fn absorb(&mut self, later: Self, _: &Terms) -> usize {
        self.0 += later.0;
        0
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        put_number(bytes, self.0);
    }

    fn decode(mut bytes: &[u8]) -> io::Result<Self> {
        take_number(&mut bytes).map(Count)
    }
}

/// The sum of the weights, or without them of the values.
#[derive(Default)]
pub struct Total<T> {
    pub sum: T,
    pub count: u64,
}

impl State for Total<i128> {
    #[inline]
    fn add(&mut self, data: &[Datum<'_>], _: u32, terms: &Terms) -> usize {
        self.absorb(Total { sum: last(data).as_int().into(), count: 1 }, terms)
    }

    #[inline]
    fn absorb(&mut self, later: Self, _: &Terms) -> usize {
        self.sum += later.sum;
        self.count += later.count;
        0
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        put_signed(bytes, self.sum);
        put_number(bytes, self.count);
    }

    fn decode(mut bytes: &[u8]) -> io::Result<Self> {
        Ok(Total { sum: take_signed(&mut bytes)?, count: take_number(&mut bytes)? })
    }

    fn adds_up_to_zero(&self) -> bool {
        self.sum as i64 == 0
    }
}

impl State for Total<ExactSum> {
    #[inline]
    fn add(&mut self, data: &[Datum<'_>], _: u32, _: &Terms) -> usize {
        self.count += 1;
        self.sum.add(last(data).as_float())
    }

    fn absorb(&mut self, later: Self, _: &Terms) -> usize {
        self.count += later.count;
        self.sum.absorb(later.sum)
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        self.sum.encode(bytes);
        put_number(bytes, self.count);
    }

    fn decode(mut bytes: &[u8]) -> io::Result<Self> {
        Ok(Total { sum: ExactSum::decode(&mut bytes)?, count: take_number(&mut bytes)? })
    }
}

/// The text of every value, each after its length. A mark with the project's rank comes before those of a project.
#[derive(Default)]
pub struct Sequence {
    items: Vec<u8>,
    project: u32,
}

/// Starts an item that is a mark. No text does.
const PROJECT_MARK: u8 = 0xff;

impl Sequence {
    #[inline]
    fn grow(&mut self, project: u32, append: impl FnOnce(&mut Vec<u8>)) -> usize {
        let before = self.items.capacity();
        append(&mut self.items);
        self.project = project;
        self.items.capacity() - before + if before == 0 { ALLOCATION_BYTES } else { 0 }
    }
}

impl State for Sequence {
    #[inline]
    fn add(&mut self, data: &[Datum<'_>], project: u32, terms: &Terms) -> usize {
        let is_first = self.items.is_empty() || self.project != project;
        self.grow(project, |items| {
            if is_first {
                let [a, b, c, d] = project.to_be_bytes();
                items.reserve(24);
                put_bytes(items, &[PROJECT_MARK, a, b, c, d]);
            }
            with_value(last(data), terms.value, |text| put_bytes(items, text));
        })
    }

    fn absorb(&mut self, later: Self, _: &Terms) -> usize {
        self.grow(later.project, |items| items.extend_from_slice(&later.items))
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.items);
    }

    fn decode(bytes: &[u8]) -> io::Result<Self> {
        Ok(Sequence { items: bytes.to_vec(), project: 0 })
    }

    /// The project's rank is the member, so a merge puts the projects in order whichever tasks mapped them.
    fn records(
        &self,
        _: &[u8],
        _: &mut Vec<u8>,
        mut push: impl FnMut(&[u8], &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut rest, mut start, mut project) = (&self.items[..], &self.items[..], &[][..]);
        while !rest.is_empty() {
            let before = &start[..start.len() - rest.len()];
            if let [PROJECT_MARK, rank @ ..] = take_bytes(&mut rest)? {
                if !before.is_empty() {
                    push(project, before)?;
                }
                (start, project) = (rest, rank);
            } else if before.len() >= BLOCK_BYTES {
                push(project, before)?;
                start = &start[before.len()..];
            }
        }
        push(project, start)
    }
}

/// The text of the last weight, in the order of projects and emits.
#[derive(Default)]
pub struct Label {
    pub text: Vec<u8>,
    project: u32,
}

impl State for Label {
    fn add(&mut self, data: &[Datum<'_>], project: u32, terms: &Terms) -> usize {
        let label = |ty| Label { text: with_value(last(data), ty, <[u8]>::to_vec), project };
        terms.weight.map_or(0, |ty| self.absorb(label(ty), terms))
    }

    fn absorb(&mut self, later: Self, _: &Terms) -> usize {
        let bytes = |label: &Label| if label.text.is_empty() { 0 } else { label.text.len() + ALLOCATION_BYTES };
        let before = bytes(self);
        if later.project >= self.project {
            *self = later;
        }
        bytes(self).saturating_sub(before)
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        put_number(bytes, self.project.into());
        bytes.extend_from_slice(&self.text);
    }

    fn decode(mut bytes: &[u8]) -> io::Result<Self> {
        Ok(Label { project: take_number(&mut bytes)? as u32, text: bytes.to_vec() })
    }
}

/// The best values so far, each after its score. A lower score is better, and the worst is on top.
#[derive(Default)]
pub struct Best(BinaryHeap<(u64, Vec<u8>)>);

impl Best {
    #[inline]
    pub fn offer(&mut self, weight: f64, text: &[u8], terms: &Terms) -> usize {
        self.offer_scored(terms.rank.score(weight), text, terms.keep)
    }

    /// The values with their weights, best first.
    pub fn into_ranked(self, rank: Rank) -> impl Iterator<Item = (Vec<u8>, f64)> {
        let weight = move |score| rank.orient(from_ordered_bits(score, Scalar::Float).as_float());
        self.0.into_sorted_vec().into_iter().map(move |(score, text)| (text, weight(score)))
    }

    fn offer_scored(&mut self, score: u64, text: &[u8], keep: usize) -> usize {
        if self.0.len() < keep {
            self.0.push((score, text.to_vec()));
            return text.len() + 4 * ALLOCATION_BYTES;
        }
        let Some(mut worst) =
            self.0.peek_mut().filter(|worst| score.cmp(&worst.0).then_with(|| compare(text, &worst.1)).is_lt())
        else {
            return 0;
        };
        let before = worst.1.capacity();
        worst.0 = score;
        text.clone_into(&mut worst.1);
        worst.1.capacity() - before
    }
}

impl State for Best {
    #[inline]
    fn add(&mut self, data: &[Datum<'_>], _: u32, terms: &Terms) -> usize {
        let score = terms.rank.score(to_float(last(data), terms.weight.unwrap_or(Scalar::Int)));
        if self.0.len() == terms.keep && self.0.peek().is_some_and(|worst| score > worst.0) {
            return 0;
        }
        with_value(data[data.len() - 2], terms.value, |text| self.offer_scored(score, text, terms.keep))
    }

    fn absorb(&mut self, later: Self, terms: &Terms) -> usize {
        later.0.iter().map(|(score, text)| self.offer_scored(*score, text, terms.keep)).sum()
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        for (score, text) in &self.0 {
            put_number(bytes, *score);
            put_bytes(bytes, text);
        }
    }

    fn decode(mut bytes: &[u8]) -> io::Result<Self> {
        let mut best = Best::default();
        while !bytes.is_empty() {
            best.0.push((take_number(&mut bytes)?, take_bytes(&mut bytes)?.to_vec()));
        }
        Ok(best)
    }
}

impl Rank {
    #[inline]
    fn score(self, weight: f64) -> u64 {
        ordered_bits(Datum::float(self.orient(weight)), Scalar::Float)
    }

    /// Its own inverse. Either way, a negative zero becomes zero.
    #[inline]
    fn orient(self, weight: f64) -> f64 {
        if self == Rank::Greatest { 0.0 - weight } else { 0.0 + weight }
    }
}
