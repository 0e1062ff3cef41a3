//! Takes named programs through the whole pipeline, telling the [`Console`] of each problem and going on with the rest.

mod choice;
mod data;
mod entries;
mod execute;
mod outputs;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use boa_fuse_engine::{Options, Shape};
use boa_fuse_job::schema::NodeType;
pub use choice::{Choice, Sample};
pub use data::{Data, repair_copy};
pub use entries::{discover, program_files, read_source};
pub use execute::{Bound, Outcome, by_input, fusion_groups, unexplained_failures};
pub use outputs::{find_input, inputs};

use crate::build::Builder;
use crate::cache::Cache;
use crate::console::Console;
use crate::diagnostic::Diagnostic;
use crate::fuse::{self, Prepared, Rules};
use crate::ir::{Op, Type};
use crate::source::Source;
use crate::{check, syntax};

/// The stack that a thread needs to compile a program of the deepest nesting allowed.
pub const STACK_BYTES: usize = 64 << 20;

/// Fewer programs than this are not worth a thread.
const LEAST_SHARE: usize = 4;

pub struct Driver<'a> {
    pub console: &'a Console,
    pub cache: Cache,
    /// Where jobs are kept, if not in `cache`.
    pub job_cache: Option<Cache>,
    pub rules: Rules,
    pub options: Options,
    /// The projects to run on, if not all. `options` has its filter.
    pub choice: Option<Choice>,
}

/// A program as the user named it.
#[derive(Clone)]
pub struct Entry {
    /// Unique in a run. It is the path of the results, without an extension.
    pub name: String,
    pub source: Arc<Source>,
    /// The file that it was read from.
    pub path: Option<PathBuf>,
    pub data: Option<Data>,
    pub weight: Option<f64>,
    /// Seconds after the run's start.
    pub release: f64,
}

/// A weight or a release time that the user gave.
#[derive(serde::Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(pub f64);

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (0.0..=1e9).contains(&number).then_some(Amount(number)).ok_or("the number must be from 0 to 1e9")
    }
}

pub struct Compiled {
    pub entry: Entry,
    pub prepared: Prepared,
}

/// Parses, checks and prepares one program. It is there unless one of the diagnostics is an error.
pub fn prepare(source: &Source, rules: Rules) -> (Option<Prepared>, Vec<Diagnostic>) {
    match syntax::parse(source) {
        Ok(statements) => {
            let (program, diagnostics) = check::check(&statements, &source.text);
            (program.map(|program| fuse::prepare(program, rules)), diagnostics)
        }
        Err(error) => (None, vec![error]),
    }
}

impl Driver<'_> {
    /// The programs without errors. The others lose their earlier results.
    pub fn compile(&self, entries: Vec<Entry>) -> Vec<Compiled> {
        let has_company = entries.len() > 1;
        let results = self.prepare_all(&entries);
        let compile = |(entry, (prepared, diagnostics)): (Entry, (Option<Prepared>, Vec<Diagnostic>))| {
            let obstacles = prepared.iter().filter(|_| has_company).flat_map(|prepared| &prepared.obstacles);
            for diagnostic in diagnostics.into_iter().chain(obstacles.map(|obstacle| obstacle.diagnostic(&entry.name)))
            {
                self.console.diagnostic(&diagnostic, &entry.source);
            }
            if prepared.is_none() {
                self.discard_results(&entry);
            }
            Some(Compiled { entry, prepared: prepared? })
        };
        entries.into_iter().zip(results).filter_map(compile).collect()
    }

    /// On all workers, since this is much of a run whose job is built.
    fn prepare_all(&self, entries: &[Entry]) -> Vec<(Option<Prepared>, Vec<Diagnostic>)> {
        let rules = self.rules;
        let work = move |share: &[Entry]| share.iter().map(|entry| prepare(&entry.source, rules)).collect::<Vec<_>>();
        let mut shares = entries.chunks(entries.len().div_ceil(self.options.workers.max(1)).max(LEAST_SHARE));
        std::thread::scope(|scope| {
            let own = shares.next().unwrap_or_default();
            let spawn =
                |share| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || work(share));
            let others: Vec<_> = shares.map(|share| (share, spawn(share))).collect();
            let others = others.into_iter().flat_map(|(share, thread)| match thread {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => work(share),
            });
            work(own).into_iter().chain(others).collect()
        })
    }

    /// The one library of all the programs, whichever jobs they run in.
    pub fn build(&self, programs: &[Compiled]) -> Result<PathBuf> {
        let jobs = self.job_cache.as_ref().unwrap_or(&self.cache);
        Builder { cache: &self.cache, jobs, console: self.console, rules: self.rules }.build(programs)
    }
}

impl Compiled {
    /// What the engine needs to know of the program at a position of the library.
    fn describe(&self, position: usize) -> boa_fuse_engine::Program {
        let Compiled { entry, prepared } = self;
        boa_fuse_engine::Program {
            id: position as u32,
            name: entry.name.clone(),
            outputs: prepared.program.outputs.iter().map(|output| output.declaration.clone()).collect(),
            needs: prepared.needs,
            weight: entry.weight,
            release: entry.release,
            digest: blake3::hash(entry.source.text.as_bytes()).to_string(),
            shape: self.shape(),
            is_divisible: prepared.is_divisible,
            has_tail: prepared.tallies().is_some(),
            retains: prepared.retains_segments(),
        }
    }

    fn shape(&self) -> Shape {
        use NodeType::*;
        let program = &self.prepared.program;
        let clauses_on = |types: &[NodeType]| {
            let clauses = program.sites.iter().flat_map(|site| &site.clauses);
            clauses.filter(|clause| clause.types.iter().any(|ty| types.contains(ty))).count() as u32
        };
        Shape {
            history_clauses: clauses_on(&[Project, CodeRepository, Revision, ChangedFile, Person]),
            declaration_clauses: clauses_on(&[ASTRoot, Namespace, Declaration, Method]),
            body_clauses: clauses_on(&[Statement, Expression, Variable, Type, Modifier]),
            uses_graphs: program.expressions().any(|expr| matches!(expr.ty, self::Type::Opaque(_))),
            reads_logs: program.expressions().any(|expr| matches!(expr.op, Op::Field(field) if field.name == "log")),
            reads_files: clauses_on(&[ChangedFile]) > 0
                || program.expressions().any(|expr| expr.ty == self::Type::Node(ChangedFile)),
        }
    }
}
