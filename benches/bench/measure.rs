//! Running commands, and what they cost.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    /// The peak of the process, or of the largest child that it waited for.
    pub megabytes: f64,
}

impl Cost {
    /// Of this and another command in turn.
    pub fn then(self, next: Cost) -> Cost {
        Cost { seconds: self.seconds + next.seconds, megabytes: self.megabytes.max(next.megabytes) }
    }
}

/// `boa-fuse` on programs, with the options that make all its runs give the same bytes.
pub fn boa_fuse(programs: impl IntoIterator<Item: AsRef<OsStr>>, data: &Path, out: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boa-fuse"));
    command
        .args(programs)
        .arg("--data")
        .arg(data)
        .arg("--out")
        .arg(out)
        .args(["--quiet", "--now=2024-01-01T00:00:00Z"]);
    command
}

pub fn time(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let usage = command.stdin(Stdio::null()).spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(usage.status.success(), "{command:?} ended with {}", usage.status);
    Ok(Cost { seconds, megabytes: usage.rusage.maxrss as f64 / 1e6 })
}

/// Of two commands side by side, until both have ended.
pub fn at_once([first, second]: [impl FnOnce() -> Result<Cost> + Send; 2]) -> Result<Cost> {
    std::thread::scope(|scope| {
        let second = scope.spawn(second);
        let (first, second) = (first()?, second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        Ok(Cost { seconds: first.seconds.max(second.seconds), megabytes: first.megabytes + second.megabytes })
    })
}

/// The median time and the highest peak, after one run that does not count.
pub fn repeat(runs: usize, mut once: impl FnMut() -> Result<Cost>) -> Result<Cost> {
    alternate(runs, [&mut once]).map(|[cost]| cost)
}

/// [`repeat`] for several ways by turns, so that a slow spell of the machine meets them all. The turns are shuffled,
/// so that none always finds the cores and the memory as one other left them.
pub fn alternate<const N: usize>(runs: usize, mut ways: [&mut dyn FnMut() -> Result<Cost>; N]) -> Result<[Cost; N]> {
    let (mut random, mut turns) = (fastrand::Rng::with_seed(0), Vec::from_iter(0..N));
    let mut round = || {
        let mut costs = [Cost::default(); N];
        random.shuffle(&mut turns);
        turns.iter().try_for_each(|&way| ways[way]().map(|cost| costs[way] = cost)).map(|()| costs)
    };
    round()?;
    let rounds = (0..runs.max(1)).map(|_| round()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|way| Cost {
        seconds: median(rounds.iter().map(|costs| costs[way].seconds).collect()),
        megabytes: rounds.iter().map(|costs| costs[way].megabytes).fold(0.0, f64::max),
    }))
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    f64::midpoint(samples[(samples.len() - 1) / 2], samples[samples.len() / 2])
}

/// Empties a folder, so that no run pays for removing the results of the one before.
pub fn fresh(folder: &Path) -> Result<&Path> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    Ok(folder)
}

pub fn programs(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| Ok(entry?.into_path()));
    let mut files = entries.collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "boa"));
    ensure!(!files.is_empty(), "there is no .boa file in {}", folder.display());
    Ok(files)
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn ensure_equal(left: &Path, right: &Path) -> Result<()> {
    let digests = |folder: &Path| -> Result<BTreeMap<_, _>> {
        let digest =
            |path: &Path| Ok((stem(path), blake3::Hasher::new().update_reader(fs::File::open(path)?)?.finalize()));
        fs::read_dir(folder)?.map(|entry| digest(&entry?.path())).collect()
    };
    let (left, right) = (digests(left)?, digests(right)?);
    let differing: Vec<_> =
        left.keys().chain(right.keys()).filter(|name| left.get(*name) != right.get(*name)).collect();
    ensure!(differing.is_empty(), "the outputs of {differing:?} differ");
    Ok(())
}
