//! The fused map function: every program of a job over the projects of a split.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::AtomicU64;

use super::budget::METER;
use super::dispatch::{Bank, LANES};
use super::portion;
use super::program::{Program, ProgramCode};
use super::scan::{self, Rider};
use super::visitor::Visitor;
use crate::abi::{Portion, RawSink, Settings};
use crate::forest::Forest;
use crate::value::forget_rulers;
use crate::{Node, Value};

/// The stack that must stay free for a walk to the bottom of the deepest tree, and for built-ins there.
const STACK_RESERVE: usize = 64 << 20;

pub struct Task {
    /// The programs that have not failed for good.
    programs: Vec<Program>,
    shared: Rc<Shared>,
}

/// What the programs of a task have in common.
pub(super) struct Shared {
    pub settings: Settings,
    pub banks: Vec<Bank>,
    pub sink: Cell<RawSink>,
    pub project: Cell<Node>,
    pub trees: Cell<Option<&'static Forest<'static>>>,
    /// By bank and by node of `trees`, the lanes known to do nothing in that subtree. It may be empty.
    pub quiet: Cell<&'static [AtomicU64]>,
    /// The part of the project that the task was given, and the part that walks visit.
    pub assigned: Cell<Portion>,
    pub portion: Cell<Portion>,
    /// The start and the end of its revisions.
    pub revisions: Cell<[u32; 2]>,
    pub caches: RefCell<Vec<(TypeId, Rc<dyn Any>)>>,
    /// An address near the start of the thread's stack.
    stack: Cell<usize>,
}

impl Shared {
    pub fn is_stack_low(&self) -> bool {
        stack_address().abs_diff(self.stack.get()) + STACK_RESERVE > self.settings.stack_bytes()
    }
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// A visit that a program is waiting for.
struct Request<'a> {
    program: &'a Program,
    roots: Vec<Node>,
    visitor: Value,
}

impl Task {
    /// `chosen` holds positions in `job`.
    pub fn new(job: &[&'static ProgramCode], chosen: &[u32], settings: Settings) -> Task {
        let codes = chosen.iter().map(|id| job[*id as usize]);
        let sites: Vec<_> = codes.flat_map(|code| code.sites.iter().map(|site| (site, code.tracked))).collect();
        let shared = Rc::new(Shared {
            settings,
            banks: sites.chunks(LANES).map(Bank::new).collect(),
            sink: Cell::new(RawSink::NOWHERE),
            project: Cell::new(Node::undefined()),
            trees: Cell::default(),
            quiet: Cell::default(),
            assigned: Cell::new(Portion::WHOLE),
            portion: Cell::new(Portion::WHOLE),
            revisions: Cell::default(),
            caches: RefCell::default(),
            stack: Cell::default(),
        });
        let mut lanes = 0;
        let programs = chosen.iter().map(|&id| {
            let code = job[id as usize];
            lanes += code.sites.len();
            Program::new(code, id, lanes - code.sites.len(), shared.clone())
        });
        Task { programs: programs.collect(), shared }
    }

    pub fn banks(&self) -> usize {
        self.shared.banks.len()
    }

    /// Maps some projects of one segment.
    pub fn map(
        &mut self,
        (history, quiet): (&'static Forest<'static>, &'static [AtomicU64]),
        projects: &[u32],
        (portion, revisions): (Portion, [u32; 2]),
        sink: RawSink,
    ) {
        let shared = &*self.shared;
        shared.sink.set(sink);
        shared.trees.set(history.trees);
        shared.quiet.set(quiet);
        shared.assigned.set(portion);
        shared.stack.set(stack_address());
        for project in projects.iter().map(|index| history.node(*index)) {
            shared.project.set(project);
            let (portion, revisions) = portion::of(project, portion, revisions);
            shared.portion.set(portion);
            shared.revisions.set(revisions);
            self.programs.iter().for_each(|program| program.begin_project(project));
            run_stages(&self.programs, shared);
            self.programs.retain(|program| {
                let fault = program.fault.take();
                let goes_on = fault.as_ref().is_none_or(|fault| sink.fail(program.id, fault));
                program.within_budget(|| drop(fault));
                program.end_project();
                goes_on
            });
            shared.caches.take();
            forget_rulers();
            sink.end_project();
        }
        self.programs.iter().for_each(Program::end_segment);
        shared.quiet.take();
        shared.trees.set(None);
        shared.sink.set(RawSink::NOWHERE);
    }
}

/// Runs each program until it asks for a visit, serves all the requests, and goes on until every program has ended.
fn run_stages(programs: &[Program], shared: &Shared) {
    let mut remaining: Vec<_> = programs.iter().map(|program| (program, program.code.stages.iter())).collect();
    loop {
        let mut requests = Vec::new();
        remaining.retain_mut(|(program, stages)| {
            let request = next_request(program, stages);
            request.map(|request| requests.push(request)).is_some()
        });
        if requests.is_empty() {
            return;
        }
        while let Some(first) = requests.pop() {
            let bank = |request: &Request<'_>| rider(request).map(|rider| rider.program.lane(rider.visitor) / LANES);
            let joins = |other: &mut Request<'_>| {
                shared.settings.share_scans
                    && bank(other) == bank(&first)
                    && scan::same_roots(&other.roots, &first.roots)
            };
            let group: Vec<_> = requests.extract_if(.., joins).collect();
            let riders: Vec<_> = group.iter().chain([&first]).filter_map(rider).collect();
            scan::run(&riders, first.roots.iter().copied());
            for Request { program, visitor, .. } in group.into_iter().chain([first]) {
                program.within_budget(|| drop(visitor));
            }
        }
    }
}

fn next_request<'a>(program: &'a Program, stages: &mut std::slice::Iter<'_, super::Stage>) -> Option<Request<'a>> {
    for stage in stages {
        let earlier = program.fault.take().map_or(Ok(()), Err);
        if let Err(fault) = earlier.and_then(|()| METER.with(|meter| program.run(meter, || stage(program)))) {
            program.fault.set(Some(fault));
            return None;
        }
        if program.has_handed_over.take() {
            return None;
        }
        let visitor = program.requested.take();
        if visitor.is_defined() {
            return Some(Request { program, roots: program.take_roots(program.shared().portion.get()), visitor });
        }
    }
    None
}

fn rider<'a>(request: &'a Request<'_>) -> Option<Rider<'a>> {
    Some(Rider { program: request.program, visitor: request.visitor.object::<Visitor>().ok()? })
}
