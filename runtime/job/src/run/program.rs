//! A program while it runs: its variables, its budgets, and its way to the outputs.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::budget::{self, METER, Meter, reserve};
use super::portion;
use super::scan::{self, Rider};
use super::task::Shared;
use super::visitor::{Flow, Site, Visitor};
use crate::abi::{Datum, Portion, Settings};
use crate::forest::{Builder, Columns, Forest};
use crate::schema::{NodeType, Project};
use crate::value::{Captures, Detacher, Memos, Slot, Work};
use crate::{Fault, Key, List, Node, Result, Value, fail, hash};

/// A compiled program.
pub struct ProgramCode {
    pub stages: &'static [Stage],
    pub sites: &'static [Site],
    /// The types whose `current` node the program asks for.
    pub tracked: &'static [NodeType],
    /// The number of global slots, of which the first `statics` keep their values between projects.
    pub globals: usize,
    pub statics: usize,
    /// Whether the statics can hold anything of a project. Constants cannot.
    pub carries_over: bool,
    /// Whether the statics can hold nodes, so that nothing may be freed before the task ends.
    pub retains: bool,
    /// Whether it changes no array of files, so that it needs no copy of a snapshot.
    pub shares_snapshots: bool,
    /// A digest of the program's text, which seeds its random numbers.
    pub seed: u64,
}

/// Some of a program's top-level statements. It may end with [`Program::request`].
pub type Stage = fn(&Program) -> Result<()>;

/// Steps between two looks at the budgets.
const SLICE: u64 = 16_384;

pub struct Program {
    pub(crate) code: &'static ProgramCode,
    /// The program's position in its job.
    pub(super) id: u32,
    shared: Rc<Shared>,
    first_lane: usize,
    globals: Box<[Slot]>,

    pub(super) touched: Cell<bool>,
    /// What a stage or a clause has asked to have visited, and for a stage, by which visitor.
    roots: Cell<Option<List>>,
    pub(super) requested: Cell<Value>,
    pub(super) fault: Cell<Option<Fault>>,
    /// Whether its later stages are left to the project's tail.
    pub(super) has_handed_over: Cell<bool>,
    /// The nodes of tracked types that enclose the one being visited.
    pub(super) path: RefCell<Vec<Node>>,

    running: Cell<bool>,
    /// Whether it has been running ever since the last look at the budgets.
    is_unbroken: Cell<bool>,
    /// What is left of the current slice, and the steps on this project with all of that slice.
    fuel: Cell<i64>,
    steps: Cell<u64>,
    depth: Cell<u64>,
    room: Cell<i64>,
    random: Cell<u64>,

    /// Captured variables that hold functions, and so may hold themselves.
    knots: RefCell<Vec<Weak<Slot>>>,
    made: RefCell<Vec<Rc<Made>>>,
    state: RefCell<Vec<(TypeId, Rc<dyn Any>)>>,
    memos: Memos,
}

/// Nodes that a built-in made.
struct Made {
    forest: Forest<'static>,
    _columns: Columns,
}

/// What generated code calls.
impl Program {
    /// Notes that the running clause did something that depends on more than its node, or that leaves a trace.
    #[inline]
    pub fn touch(&self) {
        self.touched.set(true);
    }

    pub fn input(&self) -> Node {
        self.touch();
        self.shared.project.get()
    }

    /// The nearest enclosing node of a type, or the undefined node.
    pub fn current(&self, ty: NodeType) -> Node {
        self.touch();
        self.path.borrow().iter().rev().find(|node| node.ty() == ty).copied().unwrap_or(Node::undefined())
    }

    #[inline]
    pub fn global(&self, index: usize) -> &Slot {
        self.touch();
        &self.globals[index]
    }

    /// A global that has the same value in every project, and that no clause can change.
    #[inline]
    pub fn constant(&self, index: usize) -> &Slot {
        &self.globals[index]
    }

    pub fn captured<'a>(&self, captures: &'a Captures, index: usize) -> &'a Slot {
        self.touch();
        &captures[index]
    }

    /// A slot for a variable that inner functions use. `may_cycle` says that it can hold such a function.
    pub fn slot(&self, may_cycle: bool) -> Rc<Slot> {
        let slot = Rc::new(Slot::default());
        if may_cycle {
            let mut knots = self.knots.borrow_mut();
            if knots.len() == knots.capacity() {
                knots.retain(|knot| knot.strong_count() > 0);
                let len = knots.len();
                knots.reserve(len);
            }
            knots.push(Rc::downgrade(&slot));
        }
        slot
    }

    /// The value of one of its numbered expressions, which depends on the key alone.
    pub fn remembered(&self, number: usize, key: Key<'_>, work: Work<'_>) -> Result<Value> {
        self.memos.recall(number, key, work)
    }

    /// Sends the indices, the value and any weight of one emit to an output.
    pub fn emit(&self, output: u32, data: &[Datum<'_>]) {
        self.touch();
        self.shared.sink.get().emit(self.id, output, data);
    }

    /// Counts one pass of a loop.
    #[inline]
    pub fn step(&self) -> Result<()> {
        self.spend(1);
        if self.fuel.get() < 0 { self.refuel() } else { Ok(()) }
    }

    /// Counts a call. [`leave`](Self::leave) ends it, unless the program fails first.
    pub fn enter(&self) -> Result<()> {
        let (depth, settings) = (self.depth.get() + 1, self.settings());
        if depth > settings.max_depth {
            fail!("calls are nested more than {} deep; raise the limit with --max-depth", settings.max_depth);
        }
        if self.shared.is_stack_low() {
            fail!("calls and visits are nested too deeply for the stack; raise the limit with --max-depth");
        }
        self.depth.set(depth);
        self.step()
    }

    #[inline]
    pub fn leave(&self) {
        self.depth.set(self.depth.get() - 1);
    }

    pub fn visit(&self, node: Node, visitor: &Visitor) -> Result<()> {
        self.enter()?;
        let touched = self.touched.get();
        scan::run(&[Rider { program: self, visitor }], std::iter::once(node));
        self.touched.set(touched | self.touched.get());
        self.leave();
        self.fault.take().map_or(Ok(()), Err)
    }

    pub fn visit_with(&self, node: Node, visitor: &Value) -> Result<()> {
        self.visit(node, visitor.object()?)
    }

    /// Ends a stage by asking for the nodes of an array to be visited before the next one.
    pub fn request(&self, roots: &List, visitor: Value) -> Result<()> {
        visitor.object::<Visitor>()?;
        self.roots.set(Some(roots.clone()));
        self.requested.set(visitor);
        Ok(())
    }

    /// Ends a `before` clause by asking for the nodes of an array to be visited in place of the children.
    pub fn redirect(&self, roots: &List) -> Flow {
        self.roots.set(Some(roots.clone()));
        Flow::Redirect
    }

    /// Follows a walk that only adds to these globals, and gives whether the program goes on. A portion hands them over
    /// and ends, and the [tail](Portion::TAIL) adds up all that were handed over.
    pub fn gather(&self, tallies: &[usize]) -> Result<bool> {
        let (sink, slots) = (self.shared.sink.get(), || tallies.iter().map(|index| &self.globals[*index]));
        match self.shared.assigned.get() {
            Portion::WHOLE => {}
            Portion::TAIL => {
                while sink.take_over(self.id, |mut bytes| slots().try_for_each(|slot| slot.add_tally(&mut bytes)))? {
                    reserve(0)?;
                }
            }
            _ => budget::unmetered(|| {
                let mut bytes = Vec::new();
                slots().for_each(|slot| slot.peek().write_tally(&mut bytes));
                sink.hand_over(self.id, &bytes);
                self.has_handed_over.set(true);
            }),
        }
        Ok(!self.has_handed_over.get())
    }
}

/// What built-ins call.
impl Program {
    pub fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    /// Writes a line to standard error.
    pub fn debug(&self, text: &str) {
        self.touch();
        self.shared.sink.get().debug(self.id, text);
    }

    /// The next 64 bits of the stream that belongs to this program and project.
    pub fn random(&self) -> u64 {
        self.touch();
        self.random.set(self.random.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        hash::mix(hash::mix(0, self.random.get()), self.code.seed)
    }

    /// Turns a builder's node into one that lasts until the project ends.
    pub fn keep(&self, builder: Builder, root: u32) -> Node {
        self.keep_columns(builder.finish()).node(root)
    }

    pub fn keep_columns(&self, columns: Columns) -> &'static Forest<'static> {
        // SAFETY: The view points into the vectors' heap memory, which stays put when they move into `made`.
        let forest = unsafe { std::mem::transmute::<Forest<'_>, Forest<'static>>(columns.forest()) };
        let made = Rc::new(Made { forest, _columns: columns });
        // SAFETY: `made` is freed only after every value that the program holds.
        let forest = unsafe { &*std::ptr::from_ref(&made.forest) };
        self.made.borrow_mut().push(made);
        forest
    }

    /// This program's own `T`, which starts afresh with each project.
    pub fn state<T: Default + 'static>(&self) -> Rc<T> {
        self.touch();
        find_or_default(&self.state)
    }

    /// A `T` that all programs share until the project ends. It may only remember answers that depend on the
    /// dataset alone; fill it within [`budget::unmetered`].
    pub fn cache<T: Default + 'static>(&self) -> Rc<T> {
        budget::unmetered(|| find_or_default(&self.shared.caches))
    }

    /// Counts work that a built-in did, or is about to do.
    pub fn work(&self, steps: usize) -> Result<()> {
        self.spend(steps.min(1 << 60) as i64);
        self.step()
    }
}

fn find_or_default<T: Default + 'static>(items: &RefCell<Vec<(TypeId, Rc<dyn Any>)>>) -> Rc<T> {
    let known = items.borrow().iter().find(|(id, _)| *id == TypeId::of::<T>()).map(|(_, item)| item.clone());
    known.and_then(|item| item.downcast().ok()).unwrap_or_else(|| {
        let item = Rc::new(T::default());
        items.borrow_mut().push((TypeId::of::<T>(), item.clone()));
        item
    })
}

/// What the task and the scan call.
impl Program {
    pub(super) fn new(code: &'static ProgramCode, id: u32, first_lane: usize, shared: Rc<Shared>) -> Program {
        Program {
            code,
            id,
            first_lane,
            globals: std::iter::repeat_with(Slot::default).take(code.globals).collect(),
            touched: Cell::default(),
            roots: Cell::default(),
            requested: Cell::default(),
            fault: Cell::default(),
            has_handed_over: Cell::default(),
            path: RefCell::default(),
            running: Cell::default(),
            is_unbroken: Cell::default(),
            fuel: Cell::default(),
            steps: Cell::default(),
            depth: Cell::default(),
            room: Cell::new(i64::try_from(shared.settings.max_bytes).unwrap_or(i64::MAX).min(i64::MAX / 2)),
            random: Cell::default(),
            knots: RefCell::default(),
            made: RefCell::default(),
            state: RefCell::default(),
            memos: Memos::default(),
            shared,
        }
    }

    pub(super) fn shared(&self) -> &Shared {
        &self.shared
    }

    pub(super) fn lane(&self, visitor: &Visitor) -> usize {
        self.first_lane + visitor.site
    }

    /// A portion's part of the nodes that it has asked to have visited.
    pub(super) fn take_roots(&self, portion: Portion) -> Vec<Node> {
        let Some(roots) = self.roots.take() else { return Vec::new() };
        let nodes = portion::roots(&roots.items(), portion);
        self.within_budget(|| drop(roots));
        nodes
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.get()
    }

    /// Runs some of this program's code, with its allocations charged to it.
    #[inline]
    pub(super) fn run<T>(&self, meter: &Meter, code: impl FnOnce() -> Result<T>) -> Result<T> {
        let was_running = self.running.replace(true);
        let outer = if was_running { 0 } else { meter.room.replace(self.room.get()) };
        let result = self.step().and_then(|()| meter.paid_by(Some(self), code));
        if !was_running {
            self.room.set(meter.room.replace(outer));
            self.running.set(false);
            self.is_unbroken.set(false);
        }
        result
    }

    #[inline]
    pub(super) fn spend(&self, steps: i64) {
        self.fuel.set(self.fuel.get().wrapping_sub(steps));
    }

    /// The fault waits for the end of the stage or visit, unless the next step meets the limit again before that.
    #[inline]
    pub(super) fn afford(&self, steps: usize) -> bool {
        let Err(fault) = self.work(steps) else { return true };
        self.touch();
        self.fault.set(Some(fault));
        false
    }

    #[cold]
    #[inline(never)]
    fn refuel(&self) -> Result<()> {
        let Settings { max_steps, max_seconds, .. } = *self.settings();
        let steps = self.steps.get().saturating_add(self.fuel.get().unsigned_abs());
        if steps > max_steps {
            fail!("the program took more than {max_steps} steps on one project; raise the limit with --max-steps");
        }
        if !self.shared.sink.get().progress(self.id, self.is_unbroken.replace(true)) {
            fail!("the program took more than {max_seconds} s on one project; raise the limit with --max-seconds");
        }
        reserve(0)?;
        self.begin_slice(steps);
        Ok(())
    }

    fn begin_slice(&self, steps: u64) {
        let slice = SLICE.min(self.settings().max_steps - steps);
        self.fuel.set(slice as i64);
        self.steps.set(steps + slice);
    }

    pub(super) fn begin_project(&self, project: Node) {
        self.begin_slice(0);
        self.depth.set(0);
        self.random.set(hash::mix(self.settings().seed, hash::bytes(project.text(Project::id).as_bytes())));
    }

    /// Drops all that the program holds but its statics.
    pub(super) fn end_project(&self) {
        self.within_budget(|| {
            self.globals[self.code.statics..].iter().for_each(|slot| slot.set(Value::Undefined));
            drop((self.roots.take(), self.requested.take(), self.state.take()));
            self.memos.clear();
            if !self.code.retains {
                self.knots.take().iter().filter_map(Weak::upgrade).for_each(|slot| slot.set(Value::Undefined));
            }
            if !self.code.carries_over {
                self.made.take();
            }
        });
    }

    /// Makes the statics independent of a segment that is about to be freed.
    pub(super) fn end_segment(&self) {
        if self.code.retains || !self.code.carries_over {
            return;
        }
        self.within_budget(|| {
            let mut detacher = Detacher::default();
            for slot in &self.globals[..self.code.statics] {
                let mut value = slot.replace(Value::Undefined);
                detacher.detach(&mut value);
                slot.set(value);
            }
            self.made.take();
        });
    }

    /// Runs work that makes or frees the program's values, so that its count of memory stays right.
    pub(super) fn within_budget(&self, work: impl FnOnce()) {
        if self.is_running() {
            return work();
        }
        let outer = METER.with(|meter| meter.room.replace(self.room.get()));
        work();
        self.room.set(METER.with(|meter| meter.room.replace(outer)));
    }
}
