//! `SIGKILL` at seeded points. What is left must be whole, old or new, and the next run must succeed.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process_group};

use super::{Bench, CENSUS, inputs, succeed};
use crate::measure::{fresh, time};

impl Bench {
    pub(super) fn kills(&self) -> Result<()> {
        let mut killer = Killer { random: Rng::with_seed(8), hits: 0 };
        self.kill_ingests(&mut killer, 70)?;
        self.kill_builds(&mut killer, 130)?;
        self.kill_runs(&mut killer, 200)?;
        println!("| {} kills of ingests, builds and runs | | |", killer.hits);
        Ok(())
    }

    fn kill_ingests(&self, killer: &mut Killer, until: usize) -> Result<()> {
        let (tiny, dataset) = (self.tiny_projects(100)?, self.path("ingested"));
        let mut ingest = self.command();
        ingest.args(["ingest", "--quiet", "--prune", "--out"]).args([&dataset, &self.scale.repositories]);
        let seconds = time(&mut ingest)?.seconds;
        let (old, new) = (self.census(&tiny)?, self.census(&dataset)?);
        while killer.hits < until {
            inputs::repeat(&tiny, 1, fresh(&dataset)?)?;
            killer.kill(&mut ingest, seconds)?;
            ensure!([old, new].contains(&self.census(&dataset)?), "a killed ingest left a third answer");
            succeed(&mut ingest)?;
            ensure!(self.census(&dataset)? == new, "the ingest after a kill gave a wrong answer");
        }
        Ok(())
    }

    fn kill_builds(&self, killer: &mut Killer, until: usize) -> Result<()> {
        let tiny = self.tiny_projects(100)?;
        let mut edits = (0..).map(|edit| {
            let mut run = self.run(&tiny);
            run.args(["-e", &format!("{CENSUS} n << {edit};")]);
            (run, 100 * (inputs::NODES_PER_PROJECT + edit))
        });
        let seconds = edits.next().map_or(Ok(0.0), |(mut run, _)| time(&mut run).map(|cost| cost.seconds))?;
        while killer.hits < until
            && let Some((mut run, answer)) = edits.next()
        {
            killer.kill(&mut run, seconds)?;
            succeed(&mut run)?;
            ensure!(self.sum("e")? == answer, "the build after a kill gave a wrong answer");
        }
        Ok(())
    }

    fn kill_runs(&self, killer: &mut Killer, until: usize) -> Result<()> {
        let program = "r: output collection[string] of int; for (i := 0; i < 10000; i++) r[input.id] << i;";
        let (mut run, result) = (self.run(&self.tiny_projects(100)?), self.path("out/e.txt"));
        succeed(run.args(["-e", program, "--memory=4MB"]))?;
        let (seconds, new) = (time(&mut run)?.seconds, fs::read(&result)?);
        while killer.hits < until {
            fs::write(&result, "old")?;
            killer.kill(&mut run, seconds)?;
            ensure!([b"old", &new[..]].contains(&&fs::read(&result)?[..]), "a killed run left part of a result");
            succeed(&mut run)?;
            ensure!(fs::read(&result)? == new, "the run after a kill gave a wrong answer");
        }
        Ok(())
    }

    fn census(&self, data: &Path) -> Result<u64> {
        succeed(self.run(data).args(["-e", CENSUS]))?;
        self.sum("e")
    }
}

struct Killer {
    random: Rng,
    /// The kills that came before the command's own end.
    hits: usize,
}

impl Killer {
    /// Kills a command and its children at some point of the seconds that it takes.
    fn kill(&mut self, command: &mut Command, seconds: f64) -> Result<()> {
        let mut child = command.process_group(0).spawn()?;
        std::thread::sleep(Duration::from_secs_f64(seconds * self.random.f64()));
        _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        self.hits += usize::from(child.wait()?.code().is_none());
        Ok(())
    }
}
