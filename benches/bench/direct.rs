//! The limit for generated code: the programs of `examples/paper`, each written by hand as a scan of the store.
//!
//! A child comes before its parents, so one pass over the columns gives a count for every distinct subtree.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use boa_fuse_dataset::{Dataset, Level, Needs, Segment};
use boa_fuse_job::builtins::{files::iskind, float_text};
use boa_fuse_job::forest::{Forest, Node, tag};
use boa_fuse_job::schema::{CodeRepository, Declaration, Expression, ExpressionKind, NodeType, Project, TypeKind};
use clap::ValueEnum;

use crate::measure::{alternate, boa_fuse, ensure_equal, fresh, time};

/// Time the fusion paper's three programs beside scans written by hand
#[derive(clap::Args)]
pub struct Limit {
    /// A boa-fuse dataset
    #[arg(long)]
    data: PathBuf,
}

/// One direct scan, as a process of its own.
#[derive(clap::Args)]
pub struct Scan {
    question: Question,
    data: PathBuf,
    out: PathBuf,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Question {
    Fields,
    Classes,
    This,
}

/// The numerator and denominator of a mean, and the uses of `this` that no method has claimed yet.
#[derive(Clone, Copy, Default)]
struct Tally {
    total: u64,
    count: u64,
    loose: u64,
}

impl Limit {
    pub fn run(self, runs: usize) -> Result<()> {
        println!("| Program | Direct scan (ms) | Generated (ms) | Ratio |\n|{}", " --- |".repeat(4));
        let scratch = tempfile::tempdir()?;
        let [direct, generated] = ["direct", "generated"].map(|name| scratch.path().join(name));
        for name in Question::value_variants().iter().map(|question| question.name()) {
            let program = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("examples/paper/{name}.boa"));
            let mut job = || time(&mut boa_fuse([&program], &self.data, fresh(&generated)?));
            let mut scan = || {
                time(Command::new(std::env::current_exe()?).args(["scan", &name]).arg(&self.data).arg(fresh(&direct)?))
            };
            let [ours, limit] = alternate(runs, [&mut job, &mut scan])?.map(|cost| cost.seconds);
            ensure_equal(&direct, &generated)?;
            println!("| {name} | {:.1} | {:.1} | {:.2} |", limit * 1e3, ours * 1e3, ours / limit);
        }
        Ok(())
    }
}

impl Scan {
    pub fn run(self) -> Result<()> {
        let (dataset, next) = (Dataset::open(&self.data)?, AtomicUsize::new(0));
        let work = || -> Result<Tally> {
            let (mut tally, mut segment) = (Tally::default(), Segment::default());
            while let Some(info) = dataset.segments().get(next.fetch_add(1, Ordering::Relaxed)) {
                let needs = Needs { revisions: false, parsed: Level::Head, trees: Level::Head };
                dataset.load_into(info, needs, 1, &mut segment)?;
                tally = tally.plus(segment.with_forest(|history| self.question.ask(history, &segment.projects)));
            }
            Ok(tally)
        };
        let tally = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..std::thread::available_parallelism()?.get()).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .try_fold(Tally::default(), |all, worker| anyhow::Ok(all.plus(worker.join().expect("no scan panics")?)))
        })?;
        let output = ["fields_per_class", "classes_per_project", "this_per_method"][self.question as usize];
        let line = format!("{output}[] = {}\n", float_text::plain(tally.total as f64 / tally.count as f64));
        Ok(fs::write(self.out.join(self.question.name() + ".txt"), line)?)
    }
}

impl Question {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn ask(self, history: &Forest<'_>, projects: &[u32]) -> Tally {
        let mut tallies: Vec<Tally> = Vec::with_capacity(history.trees.map_or(0, |trees| trees.tags.len()));
        for node in history.trees.iter().flat_map(|trees| (0..trees.tags.len() as u32).map(|index| trees.node(index))) {
            let below = node.children().fold(Tally::default(), |sum, child| sum.plus(tallies[child.index as usize]));
            tallies.push(self.add(node, below));
        }
        let repositories = projects.iter().flat_map(|project| history.node(*project).nodes(Project::code_repositories));
        let files = repositories.flat_map(|repository| repository.nodes(CodeRepository::head_snapshot));
        let roots = files.filter(|file| iskind("SOURCE_JAVA_JLS", file.kind())).filter_map(Node::tree);
        let tally = roots.fold(Tally::default(), |sum, root| sum.plus(tallies[root.index as usize]));
        if let Question::Classes = self { Tally { count: projects.len() as u64, ..tally } } else { tally }
    }

    fn add(self, node: Node<'_>, below: Tally) -> Tally {
        const CLASS: u16 = tag(NodeType::Declaration, TypeKind::CLASS);
        const LITERAL: u16 = tag(NodeType::Expression, ExpressionKind::LITERAL);
        const METHOD: u16 = tag(NodeType::Method, 0);
        let Tally { total, count, loose } = below;
        match (self, node.tag()) {
            (Question::Fields, CLASS) => {
                Tally { total: total + node.count(Declaration::fields) as u64, count: count + 1, loose }
            }
            (Question::Classes, CLASS) => Tally { total: total + 1, ..below },
            (Question::This, LITERAL) if node.text(Expression::literal) == "this" => {
                Tally { loose: loose + 1, ..below }
            }
            (Question::This, METHOD) => Tally { total: total + loose, count: count + 1, loose: 0 },
            _ => below,
        }
    }
}

impl Tally {
    fn plus(self, other: Tally) -> Tally {
        Tally { total: self.total + other.total, count: self.count + other.count, loose: self.loose + other.loose }
    }
}
