//! One walk for many visitors, each with its own `stop`.
//!
//! Equal subtrees are one node, and most clauses look at most nodes without doing anything. So the walk notes for
//! each subtree which visitors got through it without [touching](Program::touch) anything outside their clauses.
//! What they did depended on the subtree alone and left no trace, so they skip it from then on, on all workers.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::budget::{METER, Meter};
use super::dispatch::{Bank, LANES, Lanes};
use super::visitor::{Flow, Visitor};
use crate::abi::Portion;
use crate::bytes::ones;
use crate::forest::Forest;
use crate::schema::{ChangedFile, CodeRepository, NodeType};
use crate::{Fault, Node, Program};

/// A visitor in a scan.
#[derive(Clone, Copy)]
pub struct Rider<'a> {
    pub program: &'a Program,
    pub visitor: &'a Visitor,
}

/// Walks the roots with visitors of different programs whose lanes are in one bank. Faults go to the programs.
pub fn run(riders: &[Rider<'_>], roots: impl Iterator<Item = Node>) {
    let Some(&first) = riders.first() else { return };
    let lane = |rider: &Rider<'_>| rider.program.lane(rider.visitor) % LANES;
    let (mut seats, alone);
    let (seats, first_lane): (&[_], _) = if riders.len() == 1 {
        alone = [first];
        (&alone, lane(&first))
    } else {
        seats = [first; LANES];
        riders.iter().for_each(|rider| seats[lane(rider)] = *rider);
        (&seats, 0)
    };
    let shared = first.program.shared();
    let bank = first.program.lane(first.visitor) / LANES;
    let (trees, quiet) = (shared.trees.get(), shared.quiet.get());
    let nodes = trees.map_or(0, |trees| trees.tags.len());
    let (bank, quiet) = (&shared.banks[bank], quiet.get(bank * nodes..(bank + 1) * nodes).unwrap_or_default());
    let lanes = riders.iter().fold(0, |lanes, rider| lanes | 1 << lane(rider));
    METER.with(|meter| {
        let (portion, revisions) = (shared.portion.get(), shared.revisions.get());
        let mut scan = Scan { bank, seats, first_lane, trees, quiet, meter, portion, revisions, failed: 0, nodes: 0 };
        let touched = roots.fold(0, |touched, root| touched | scan.enter(root, lanes & !scan.failed));
        for rider in riders {
            rider.program.touched.set(touched & 1 << lane(rider) != 0);
        }
        // Only a program's own scan counts against it, or its limit would depend on the company that it keeps.
        if first.program.is_running() {
            first.program.spend(scan.nodes);
        }
    });
}

struct Scan<'a> {
    bank: &'a Bank,
    /// By lane, from `first_lane` on.
    seats: &'a [Rider<'a>],
    first_lane: usize,
    /// The forest that `quiet` is about.
    trees: Option<&'static Forest<'static>>,
    quiet: &'a [AtomicU64],
    meter: &'a Meter,
    portion: Portion,
    revisions: [u32; 2],
    failed: Lanes,
    nodes: i64,
}

impl<'a> Scan<'a> {
    /// Visits a node of any forest, and gives the lanes that touched something.
    fn enter(&mut self, node: Node, lanes: Lanes) -> Lanes {
        let is_remembered = self.trees.is_some_and(|trees| std::ptr::eq(trees, node.forest));
        self.descend(node, lanes, if is_remembered { self.quiet } else { &[] })
    }

    #[inline(always)]
    fn descend(&mut self, node: Node, lanes: Lanes, quiet: &'a [AtomicU64]) -> Lanes {
        let memory = quiet.get(node.index as usize);
        let awake = lanes & !memory.map_or(0, |memory| memory.load(Relaxed));
        if awake == 0 {
            return 0;
        }
        let touched = self.visit(node, awake, quiet);
        if let Some(memory) = memory.filter(|_| awake & !touched != 0) {
            // If two workers write at once, what one of them learnt is only learnt again.
            memory.store(memory.load(Relaxed) | awake & !touched, Relaxed);
        }
        touched
    }

    fn visit(&mut self, node: Node, mut lanes: Lanes, quiet: &'a [AtomicU64]) -> Lanes {
        self.nodes += 1;
        let tag = usize::from(node.tag());
        let (ty, [before, after]) = (tag >> 8, self.bank.wanted[tag]);
        let (tracking, failed_before) = (lanes & self.bank.tracked[ty], self.failed);
        ones(tracking).for_each(|lane| self.rider(lane).program.path.borrow_mut().push(node));

        let mut touched = 0;
        if lanes & before != 0 {
            let stopped;
            (touched, stopped) = self.clauses(node, lanes & before, ty, 0);
            lanes &= !stopped;
        }
        let inside = lanes & self.bank.below[ty];
        if inside != 0 && ty == NodeType::CodeRepository as usize {
            touched |= self.enter_revisions(node, inside);
        } else if inside != 0 {
            for child in node.children() {
                touched |= self.descend(child, inside & !self.failed, quiet);
            }
            if ty == NodeType::ChangedFile as usize {
                touched |= self.enter_tree(node, inside);
            }
        }

        ones(tracking).for_each(|lane| _ = self.rider(lane).program.path.borrow_mut().pop());
        if lanes & after & !self.failed != 0 {
            touched |= self.clauses(node, lanes & after & !self.failed, ty, 1).0;
        }
        if self.failed != failed_before && ty == NodeType::ChangedFile as usize {
            self.blame(node, self.failed & !failed_before);
        }
        touched
    }

    #[inline(never)]
    fn enter_revisions(&mut self, repository: Node, lanes: Lanes) -> Lanes {
        let [start, end] = self.revisions.map(|position| position as usize);
        let revisions = repository.nodes(CodeRepository::revisions).take(end).skip(start);
        revisions.fold(0, |touched, revision| touched | self.descend(revision, lanes & !self.failed, &[]))
    }

    #[inline(never)]
    fn enter_tree(&mut self, file: Node, lanes: Lanes) -> Lanes {
        match file.tree() {
            Some(root) => self.enter(root, lanes),
            None => {
                let fault = || Fault::new("a syntax tree was not loaded; this is a bug in boa-fuse");
                ones(lanes).for_each(|lane| self.fail(lane, fault()));
                lanes
            }
        }
    }

    /// Runs the lanes' clauses for a node. Gives those that touched something, and those that are done with it.
    #[inline(never)]
    fn clauses(&mut self, node: Node, lanes: Lanes, ty: usize, phase: usize) -> (Lanes, Lanes) {
        let (mut touched, mut stopped, mut redirected) = (0, 0, 0);
        for lane in ones(lanes) {
            let (Rider { program, visitor }, Some(code)) = (self.rider(lane), self.bank.clauses[lane][ty][phase])
            else {
                continue;
            };
            program.touched.set(false);
            match program.run(self.meter, || code(program, visitor, node)) {
                Ok(Flow::Continue) => {}
                Ok(Flow::Stop) => stopped |= 1 << lane,
                Ok(Flow::Redirect) => redirected |= 1 << lane,
                Err(fault) => self.fail(lane, fault),
            }
            touched |= Lanes::from(program.touched.get()) << lane;
        }
        if redirected != 0 {
            // A revision lies within the portion as a whole.
            touched |= self
                .redirect(redirected, if ty == NodeType::Revision as usize { Portion::WHOLE } else { self.portion });
        }
        (touched | lanes & self.failed, stopped | redirected | self.failed)
    }

    /// Walks the nodes that the lanes asked for in place of the children, once for each distinct list.
    #[cold]
    fn redirect(&mut self, lanes: Lanes, portion: Portion) -> Lanes {
        let mut groups: Vec<(Vec<Node>, Lanes)> = Vec::new();
        for lane in ones(lanes) {
            let roots = self.rider(lane).program.take_roots(portion);
            match groups.iter_mut().find(|(known, _)| same_roots(known, &roots)) {
                Some((_, group)) => *group |= 1 << lane,
                None => groups.push((roots, 1 << lane)),
            }
        }
        let mut touched = 0;
        for (roots, group) in groups {
            for root in roots {
                touched |= self.enter(root, group & !self.failed);
            }
        }
        touched
    }

    #[cold]
    fn fail(&mut self, lane: usize, fault: Fault) {
        self.rider(lane).program.fault.set(Some(fault));
        self.failed |= 1 << lane;
    }

    /// Notes the file in the faults of the lanes.
    #[cold]
    fn blame(&self, file: Node, lanes: Lanes) {
        for program in ones(lanes).map(|lane| self.rider(lane).program) {
            let mut fault = program.fault.take();
            if let Some(fault) = &mut fault {
                fault.0.file.get_or_insert_with(|| file.text(ChangedFile::name).to_owned());
            }
            program.fault.set(fault);
        }
    }

    #[inline]
    fn rider(&self, lane: usize) -> Rider<'a> {
        self.seats[lane - self.first_lane]
    }
}

pub fn same_roots(left: &[Node], right: &[Node]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left.is(*right))
}
