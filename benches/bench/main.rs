//! The benchmark. `docs/performance.md` has the method; try `cargo bench --bench bench -- --help`.
//!
//! Every time is that of whole processes which write their results, and counts only if the outputs are equal.

mod direct;
mod measure;
mod scale;
mod schedule;
mod workloads;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// The direct scans get the allocator that `boa-fuse` has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// How often to repeat each measurement, after one run to warm up
    #[arg(long, global = true, default_value_t = 5)]
    runs: usize,
    /// Cargo passes this to every benchmark.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Command {
    Workloads(workloads::Workloads),
    Limit(direct::Limit),
    Schedule(schedule::Schedule),
    Scale(scale::Scale),
    #[command(hide = true)]
    Input(scale::Input),
    #[command(hide = true)]
    Scan(direct::Scan),
}

fn main() -> Result<()> {
    let Cli { command, runs, .. } = Cli::parse();
    match command.unwrap_or_else(|| Command::Workloads(workloads::Workloads::examples())) {
        Command::Workloads(workloads) => workloads.run(runs),
        Command::Limit(limit) => limit.run(runs),
        Command::Schedule(schedule) => schedule.run(runs),
        Command::Scale(scale) => scale.run(),
        Command::Input(input) => input.run(),
        Command::Scan(scan) => scan.run(),
    }
}
