//! Folders of programs, one by one and fused, with and without the build, and beside reference Boa.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::measure::{Cost, alternate, at_once, boa_fuse, ensure_equal, fresh, programs, repeat, stem, time};

/// Time each folder of programs as one workload
#[derive(clap::Args)]
pub struct Workloads {
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    #[arg(long)]
    data: PathBuf,
    /// A shell command that runs the program "$1" in reference Boa on the same data, and prints its output
    #[arg(long, value_name = "COMMAND")]
    boa: Option<String>,
    /// Leave out the builds of the programs one by one, which take long
    #[arg(long)]
    quick: bool,
}

impl Workloads {
    pub fn examples() -> Workloads {
        let folders = ["fast", "medium", "slow"].map(|group| Path::new("examples").join(group)).into();
        Workloads { folders, data: "tests/fixture/boa-dataset".into(), boa: None, quick: false }
    }

    pub fn run(self, runs: usize) -> Result<()> {
        println!(
            "| Workload | Programs | One by one (s) | Fused (s) | Speed-up | One worker (s) | All against one | The machine, two against one | Peak (MB) | One by one with builds (s) | Fused with its build (s) | After an edit (s) |"
        );
        println!("|{}", " --- |".repeat(12));
        let peers = self.folders.iter().map(|folder| self.workload(folder, runs)).collect::<Result<Vec<_>>>()?;
        if self.boa.is_some() {
            println!(
                "\n| Workload | Boa, one by one (s) | Peak (MB) | Against fused | Against fused with its build | Outputs that differ |"
            );
            println!("|{}", " --- |".repeat(6));
            peers.iter().flatten().for_each(|row| println!("{row}"));
        }
        Ok(())
    }

    /// Prints the workload's row, and gives its row for the table of the peer.
    fn workload(&self, folder: &Path, runs: usize) -> Result<Option<String>> {
        let (scratch, originals) = (tempfile::tempdir()?, programs(folder)?);
        let [together, single, twin, apart, jobs] =
            ["fused", "one-worker", "twin", "alone", "jobs"].map(|name| scratch.path().join(name));
        let run = |files: &[PathBuf], out: &Path, options: &[&str]| {
            time(boa_fuse(files, &self.data, out).arg("--job-cache").arg(&jobs).args(options))
        };
        let each = |files: &[PathBuf]| {
            fresh(&apart)?;
            files.chunks(1).try_fold(Cost::default(), |cost, file| Ok(cost.then(run(file, &apart, &[])?)))
        };
        let files: Vec<_> = originals.iter().map(|file| scratch.path().join(stem(file) + ".boa")).collect();
        originals.iter().zip(&files).try_for_each(|(original, copy)| fs::copy(original, copy).map(drop))?;

        let built_apart = (!self.quick).then(|| repeat(1, || fresh(&jobs).and_then(|_| each(&files)))).transpose()?;
        let built = repeat(runs, || fresh(&jobs).and_then(|_| run(&files, fresh(&together)?, &[])))?;
        let mut on_one = || run(&files, fresh(&single)?, &["--workers=1"]);
        let mut on_all = || run(&files, fresh(&together)?, &[]);
        // Two runs that share nothing show how much a second core gives at this time.
        let mut twice = || {
            let (files, run, outs) = (&files, &run, [fresh(&single)?, fresh(&twin)?]);
            at_once(outs.map(|out| move || run(files, out, &["--workers=1"])))
        };
        let [one_by_one, one_worker, fused, two_runs] =
            alternate(runs, [&mut || each(&files), &mut on_one, &mut on_all, &mut twice])?;
        ensure_equal(&single, &apart)?;
        ensure_equal(&together, &apart)?;
        let mut edits = 0;
        let rebuilt = repeat(runs, || {
            edits += 1;
            fs::write(&files[0], format!("{}\nedit_{edits} := {edits};", fs::read_to_string(&originals[0])?))?;
            time(
                Command::new(env!("CARGO_BIN_EXE_boa-fuse"))
                    .args(&files)
                    .arg("--job-cache")
                    .arg(&jobs)
                    .arg("-q")
                    .stdout(std::process::Stdio::null()),
            )
        })?;
        println!(
            "| {} | {} | {:.3} | {:.3} | {:.1}x | {:.3} | {:.2}x | {:.2}x | {:.0} | {} | {:.2} | {:.2} |",
            stem(folder),
            files.len(),
            one_by_one.seconds,
            fused.seconds,
            one_by_one.seconds / fused.seconds,
            one_worker.seconds,
            one_worker.seconds / fused.seconds,
            2.0 * one_worker.seconds / two_runs.seconds,
            fused.megabytes,
            built_apart.map_or("-".to_owned(), |cost| format!("{:.1}", cost.seconds)),
            built.seconds,
            rebuilt.seconds,
        );
        let Some(command) = &self.boa else { return Ok(None) };
        let (Cost { seconds, megabytes }, differing) = peer(command, &originals, &together)?;
        let (running, building) = (seconds / fused.seconds, seconds / built.seconds);
        Ok(Some(format!(
            "| {} | {seconds:.1} | {megabytes:.0} | {running:.0}x | {building:.0}x | {} |",
            stem(folder),
            differing.join(", ")
        )))
    }
}

/// Runs each program once in Boa, and names those whose sorted lines are not ours.
fn peer(command: &str, programs: &[PathBuf], ours: &Path) -> Result<(Cost, Vec<String>)> {
    let sorted = |path: &Path| -> Result<Vec<String>> {
        let mut lines: Vec<_> = String::from_utf8_lossy(&fs::read(path)?).lines().map(str::to_owned).collect();
        lines.sort();
        Ok(lines)
    };
    let (mut cost, mut differing, output) = (Cost::default(), Vec::new(), tempfile::NamedTempFile::new()?);
    for program in programs {
        cost = cost.then(time(
            Command::new("sh").args(["-c", command, "sh"]).arg(program).stdout(fs::File::create(output.path())?),
        )?);
        if sorted(output.path())? != sorted(&ours.join(stem(program) + ".txt"))? {
            differing.push(stem(program));
        }
    }
    Ok((cost, differing))
}
