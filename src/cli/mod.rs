//! The command line. Results go to standard output, and all else to standard error.

mod ast;
mod cache;
mod check;
mod compare;
mod explain;
mod info;
mod ingest;
pub mod options;
mod run;
mod spark;
mod study;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};

use anyhow::Result;
use boa_fuse_schedule::command::{Schedule, Simulate};
use clap::{ArgAction, CommandFactory, Parser, Subcommand};

use crate::console::Console;

const EXAMPLES: &str = "\
Examples:
  boa-fuse a.boa b.boa --data ~/src/gson --out results/   Run two programs, fused, on a clone
  boa-fuse queries/ --data clones/ --out results/ --format csv
  boa-fuse -e 'n: output sum of int; n << 1;' --data clones/
  boa-fuse queries/ --data clones/ --sample 5 --report report.html
  boa-fuse a.boa b.boa                                    Only check, fuse and build

Exit status: 0 if all was done, 1 if a program or an input failed, 2 for wrong usage.";

/// Runs Boa programs on your own git repositories, fused into one native job
#[derive(Parser)]
#[command(name = "boa-fuse", version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(subcommand_negates_reqs = true, args_conflicts_with_subcommands = true, disable_help_flag = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Run,
    /// Show only errors
    #[arg(short, long, global = true, help_heading = "General")]
    quiet: bool,
    /// Print help; `boa-fuse help [COMMAND]` also explains the values of options
    #[arg(short, long, global = true, help_heading = "General", action = ArgAction::HelpShort)]
    help: Option<bool>,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Explain(explain::Explain),
    Compare(compare::Compare),
    Study(study::Study),
    Ingest(ingest::Ingest),
    Info(info::Info),
    Ast(ast::Ast),
    Cache(cache::Cache),
    #[command(
        after_help = "Example:\n  boa-fuse a.boa --data clones/ --task-graph graph.json\n  boa-fuse schedule graph.json"
    )]
    Schedule(Schedule),
    #[command(after_help = "Example:\n  boa-fuse simulate --seed 1")]
    Simulate(Simulate),
    SparkTask(spark::SparkTask),
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  boa-fuse completions bash > ~/.local/share/bash-completion/completions/boa-fuse"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Wrong usage that clap cannot see.
#[derive(Debug)]
pub struct Usage(pub String);

impl std::fmt::Display for Usage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// Gives the exit status.
pub fn main() -> u8 {
    let Cli { command, run, quiet, .. } = Cli::parse_from(arguments());
    let console = Console::new(quiet);
    let result = crate::interrupt::install().map_err(Into::into).and_then(|()| match command {
        None => run.run(&console),
        Some(Command::Check(check)) => check.run(&console),
        Some(Command::Explain(explain)) => explain.run(&console),
        Some(Command::Compare(compare)) => compare.run(&console),
        Some(Command::Study(study)) => study.run(&console),
        Some(Command::Ingest(ingest)) => ingest.run(&console),
        Some(Command::Info(info)) => info.run(&console),
        Some(Command::Ast(ast)) => ast.run(),
        Some(Command::Cache(cache)) => cache.run(&console),
        Some(Command::Schedule(schedule)) => schedule.run(),
        Some(Command::Simulate(simulate)) => simulate.run(),
        Some(Command::SparkTask(task)) => task.run(),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "boa-fuse", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    });
    let is_closed_pipe = |error: &anyhow::Error| {
        error
            .chain()
            .any(|cause| cause.downcast_ref::<std::io::Error>().is_some_and(|it| it.kind() == ErrorKind::BrokenPipe))
    };
    let error = result.err().filter(|error| !is_closed_pipe(error)).inspect(|error| console.error(error));
    if error.is_some_and(|error| error.is::<Usage>()) { 2 } else { u8::from(console.take_failure()) }
}

/// A command must be the first word, or it is taken for a program, so `--quiet` is moved behind it.
fn arguments() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    if let [_, flag, word, ..] = &words[..]
        && (flag == "-q" || flag == "--quiet")
        && word.to_str().is_some_and(Command::has_subcommand)
    {
        words.swap(1, 2);
    }
    words
}

/// Writes a result and a line end. Unlike `println!`, it does not panic on a closed pipe.
pub fn print(result: impl std::fmt::Display) -> Result<()> {
    Ok(std::io::stdout().write_all(format!("{result}\n").as_bytes())?)
}
