//! The job's built-ins, with this crate as their host. Where Java defines an answer, the expected one is Java 17's.

mod containers;
mod history;
mod numbers;
mod patterns;
mod python;
mod source;
mod text;
mod times;

use std::cell::Cell;

use boa_fuse_job::abi::{Datum, Entry, Failure, Settings, Sink};
use boa_fuse_job::builtins::display;
use boa_fuse_job::forest::{Builder, Forest};
use boa_fuse_job::run::ProgramCode;
use boa_fuse_job::schema::NodeType;
use boa_fuse_job::{List, Program, Result, Str, services};
use boa_fuse_services::SERVICES;

fn lend_services() {
    services::install(&SERVICES);
}

fn string(text: &str) -> Str {
    text.to_owned().into()
}

/// The items in brackets, so that an empty array differs from one empty string.
fn shown(list: Result<List>) -> String {
    let list = list.unwrap();
    format!("{}[{}]", list.count(), &*display::array_text(&list).unwrap())
}

fn message<T>(result: Result<T>) -> String {
    result.err().expect("a fault").message().to_owned()
}

type Body = Box<dyn FnOnce(&Program) -> Result<()>>;

thread_local! {
    static BODY: Cell<Option<Body>> = const { Cell::new(None) };
    static PANIC: Cell<Option<Box<dyn std::any::Any + Send>>> = const { Cell::new(None) };
}

/// Runs a test as a program over one project.
fn on_project(forest: &Forest<'_>, project: u32, body: impl FnOnce(&Program) -> Result<()> + 'static) {
    fn stage(program: &Program) -> Result<()> {
        // A failed assertion cannot unwind through the job's C interface.
        let body = std::panic::AssertUnwindSafe(|| BODY.take().unwrap()(program).unwrap());
        PANIC.set(std::panic::catch_unwind(body).err());
        Ok(())
    }
    static CODE: ProgramCode = ProgramCode {
        stages: &[stage],
        sites: &[],
        tracked: &[],
        globals: 0,
        statics: 0,
        carries_over: false,
        retains: false,
        shares_snapshots: false,
        seed: 1,
    };
    static JOB: &[&ProgramCode] = &[&CODE];
    BODY.set(Some(Box::new(body)));
    // SAFETY: The program retains no nodes.
    unsafe { Entry::new(&JOB).start(&[0], &Settings::default(), &SERVICES).map(forest, &[project], &mut Silent) };
    assert!(BODY.take().is_none(), "the program did not run");
    if let Some(panic) = PANIC.take() {
        std::panic::resume_unwind(panic);
    }
}

fn as_program(body: impl FnOnce(&Program) -> Result<()> + 'static) {
    let mut builder = Builder::default();
    let project = builder.close(builder.open(), NodeType::Project, 0);
    on_project(&builder.forest(), project, body);
}

struct Silent;

impl Sink for Silent {
    fn emit(&mut self, _: u32, _: u32, _: &[Datum<'_>]) {}
    fn debug(&mut self, _: u32, _: &str) {}
    fn fail(&mut self, _: u32, _: &Failure<'_>) -> bool {
        false
    }
    fn end_project(&mut self) {}
}
