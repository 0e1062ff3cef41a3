//! Combiners: what a map task keeps of the emits to one output, until it writes that as a run.

mod exact;
mod keys;
mod state;

use std::io;

use boa_fuse_job::abi::Datum;

pub use exact::ExactSum;
pub use state::{Best, Count, Label, Rank, State, Terms, Total};

use crate::shuffle::{Record, Run, RunWriter, Store};
use crate::{Output, Scalar};
use keys::{Keys, Role};
use state::Sequence;

/// What an aggregator needs to know about the emits to one index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Their [`Total`]. As in Boa, a project adds nothing to an int without indices if it adds zero.
    Sum,
    /// Their [`Total`].
    Mean,
    /// Their [`Sequence`].
    All,
    /// The [`Best`] of them.
    Best(Rank),
    /// A [`Count`] for each value, in the order of their text.
    Texts,
    /// A [`Count`] for each value, from the least.
    Numbers,
    /// A [`Total`] of the weights for each value.
    Weights(Rank),
    /// A [`Label`] for each value.
    Labels,
}

pub trait Combiner {
    /// Gives the bytes by which the combiner grew.
    fn emit(&mut self, data: &[Datum<'_>], project: u32) -> usize;

    fn bytes(&self) -> usize;

    /// Whether it must be told when a project ends.
    fn is_staged(&self) -> bool;

    /// Keeps the current project's emits, or drops them.
    fn end_project(&mut self, keep: bool);

    /// Turns what it holds into a run, and gives the bytes of the part that the current project may have made.
    fn spill(&mut self, store: &Store) -> io::Result<u64>;

    fn finish(self: Box<Self>, store: &Store) -> io::Result<Vec<Run>>;
}

impl Keep {
    pub fn terms(self, output: &Output) -> Terms {
        Terms {
            value: output.value.ty,
            weight: output.weight.as_ref().map(|weight| weight.ty),
            keep: output.arguments.first().map_or(usize::MAX, |&count| count as usize),
            rank: if let Keep::Best(rank) | Keep::Weights(rank) = self { rank } else { Rank::Greatest },
        }
    }

    /// Only a `staged` combiner can drop a project's emits. For a portion, `cut` tells its project from all others.
    pub fn combiner(self, output: &Output, staged: bool, cut: Option<u32>) -> Box<dyn Combiner> {
        let terms = self.terms(output);
        let mut columns: Vec<_> = output.indices.iter().map(|index| (index.ty, Role::Index)).collect();
        if let Some((_, role)) = columns.last_mut() {
            *role = Role::LastIndex;
        }
        match self {
            Keep::Sum | Keep::Mean | Keep::All | Keep::Best(_) => {}
            Keep::Texts | Keep::Weights(_) | Keep::Labels => columns.push((terms.value, Role::TextMember)),
            Keep::Numbers => columns.push((terms.value, Role::NumberMember)),
        }
        let is_by_project = self == Keep::Sum && columns.is_empty() && terms.value == Scalar::Int;
        let (skips_zero, member) =
            (is_by_project && cut.is_none(), cut.filter(|_| is_by_project).map(u32::to_be_bytes));
        let setup = Setup { columns, terms, staged: staged || skips_zero, skips_zero, member };
        match self {
            Keep::Sum | Keep::Mean | Keep::Weights(_) if terms.adds_floats() => setup.start::<Total<ExactSum>>(),
            Keep::Sum | Keep::Mean | Keep::Weights(_) => setup.start::<Total<i128>>(),
            Keep::All => setup.start::<Sequence>(),
            Keep::Best(_) => setup.start::<Best>(),
            Keep::Texts | Keep::Numbers => setup.start::<Count>(),
            Keep::Labels => setup.start::<Label>(),
        }
    }
}

impl Terms {
    pub fn adds_floats(&self) -> bool {
        self.weight.unwrap_or(self.value) == Scalar::Float
    }
}

struct Setup {
    columns: Vec<(Scalar, Role)>,
    terms: Terms,
    staged: bool,
    skips_zero: bool,
    /// A portion cannot tell whether its project adds zero, so it keeps its sum under the project for the reducer.
    member: Option<[u8; 4]>,
}

impl Setup {
    fn start<S: State>(self) -> Box<dyn Combiner> {
        let (current, earlier) = (self.table::<S>(), self.table());
        Box::new(Tables { setup: self, current, earlier, runs: Vec::new(), earlier_runs: 0 })
    }

    fn table<S>(&self) -> Table<S> {
        Table { keys: Keys::new(&self.columns), states: Vec::new(), state_bytes: 0 }
    }
}

struct Tables<S> {
    setup: Setup,
    current: Table<S>,
    /// If the combiner is staged, what the projects that have ended left, and how many of the runs are theirs.
    earlier: Table<S>,
    earlier_runs: usize,
    runs: Vec<Run>,
}

impl<S: State> Combiner for Tables<S> {
    fn emit(&mut self, data: &[Datum<'_>], project: u32) -> usize {
        self.current.update(data, |state| state.add(data, project, &self.setup.terms))
    }

    fn bytes(&self) -> usize {
        self.current.bytes() + self.earlier.bytes()
    }

    fn is_staged(&self) -> bool {
        self.setup.staged
    }

    fn end_project(&mut self, keep: bool) {
        if !keep {
            self.runs.truncate(self.earlier_runs);
        }
        self.earlier_runs = self.runs.len();
        if self.current.states.is_empty() {
            return;
        }
        let current = std::mem::replace(&mut self.current, self.setup.table());
        if !keep || (self.setup.skips_zero && current.states.iter().all(S::adds_up_to_zero)) {
            return;
        }
        if self.earlier.states.is_empty() {
            self.earlier = current;
            return;
        }
        let mut data = Vec::new();
        for (key, later) in current.states.into_iter().enumerate() {
            current.keys.get(key, &mut data);
            self.earlier.update(&data, |state| state.absorb(later, &self.setup.terms));
        }
    }

    fn spill(&mut self, store: &Store) -> io::Result<u64> {
        // Before the current project's first run, `earlier` is emptied, and it stays so until that project ends.
        if let Some(run) = std::mem::replace(&mut self.earlier, self.setup.table()).into_run(&self.setup, store)? {
            self.runs.push(run);
            self.earlier_runs += 1;
        }
        if self.setup.skips_zero {
            return Ok(0);
        }
        let run = std::mem::replace(&mut self.current, self.setup.table()).into_run(&self.setup, store)?;
        let bytes = run.as_ref().map_or(0, Run::bytes);
        self.runs.extend(run);
        Ok(bytes)
    }

    fn finish(mut self: Box<Self>, store: &Store) -> io::Result<Vec<Run>> {
        self.spill(store)?;
        Ok(self.runs)
    }
}

struct Table<S> {
    keys: Keys,
    states: Vec<S>,
    state_bytes: usize,
}

impl<S: State> Table<S> {
    /// Changes the state under the key that `data` starts with, and gives the bytes by which the table grew.
    #[inline]
    fn update(&mut self, data: &[Datum<'_>], change: impl FnOnce(&mut S) -> usize) -> usize {
        let before = self.bytes();
        let key = self.keys.intern(data);
        if key == self.states.len() {
            self.states.push(S::default());
            self.state_bytes += size_of::<S>();
        }
        self.state_bytes += change(&mut self.states[key]);
        self.bytes() - before
    }

    #[inline]
    fn bytes(&self) -> usize {
        self.keys.bytes + self.state_bytes
    }

    fn into_run(self, setup: &Setup, store: &Store) -> io::Result<Option<Run>> {
        if self.states.is_empty() {
            return Ok(None);
        }
        let (mut writer, mut buffer) = (RunWriter::new(store), Vec::new());
        self.keys.in_order(|key, index, member| {
            let member = setup.member.as_ref().map_or(member, |project| project);
            self.states[key].records(member, &mut buffer, |member, state| writer.push(Record { index, member, state }))
        })?;
        writer.finish().map(Some)
    }
}
