//! What weights and the scheduler buy in real runs: the sum over programs of weight × the time until its result is there.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use crate::measure::{boa_fuse, ensure_equal, fresh, median, programs, stem, time};

/// Measure weighted completion time, with the programs shuffled and given weights from 1 to 100
#[derive(clap::Args)]
pub struct Schedule {
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Each program gets one of these, at random
    #[arg(long, required = true)]
    data: Vec<PathBuf>,
    /// The number of shuffles, each with weights of its own
    #[arg(long, default_value_t = 3)]
    seeds: u64,
}

struct Arrival {
    /// `PROGRAM@DATA`.
    argument: String,
    name: String,
    weight: f64,
}

impl Schedule {
    pub fn run(self, runs: usize) -> Result<()> {
        println!("| Seed | One by one | All fused | By weight, FIFO | By weight, H-MASHERS |\n|{}", " --- |".repeat(5));
        let files = self.folders.iter().map(|folder| programs(folder)).collect::<Result<Vec<_>>>()?.concat();
        for seed in 0..self.seeds {
            let mut rng = fastrand::Rng::with_seed(seed);
            let arrival = |file: &PathBuf| {
                let data = &self.data[rng.usize(..self.data.len())];
                let weight = 100f64.powf(rng.f64()).round();
                Arrival { argument: format!("{}@{}", file.display(), data.display()), name: stem(file), weight }
            };
            let mut arrivals: Vec<_> = files.iter().map(arrival).collect();
            rng.shuffle(&mut arrivals);
            println!("| {seed} | {} |", self.compare(&arrivals, runs)?.join(" | "));
        }
        Ok(())
    }

    /// The weighted mean completion time of each way to run, in milliseconds.
    fn compare(&self, arrivals: &[Arrival], runs: usize) -> Result<Vec<String>> {
        let scratch = tempfile::tempdir()?;
        let weights: Vec<_> = arrivals.iter().map(|it| format!("--weight={}={}", it.name, it.weight)).collect();
        let fifo = [&weights[..], &["--scheduler=fifo".to_owned()]].concat();
        let ways = [(1, &[][..]), (arrivals.len(), &[]), (arrivals.len(), &fifo), (arrivals.len(), &weights)];
        let cells = ways.into_iter().enumerate().map(|(way, (at_once, options))| {
            let out = scratch.path().join(way.to_string());
            let once = |_| {
                let start = fresh(&out).map(|_| SystemTime::now())?;
                for batch in arrivals.chunks(at_once) {
                    time(boa_fuse(batch.iter().map(|it| &it.argument), &self.data[0], &out).args(options))?;
                }
                weighted_mean(arrivals, &out, start)
            };
            // The first two runs build the job, and teach the planner what the programs cost.
            let samples = (0..runs.max(1) + 2).map(once).collect::<Result<Vec<_>>>()?;
            ensure_equal(&scratch.path().join("0"), &out)?;
            Ok(format!("{:.0} ms", median(samples[2..].to_vec()) * 1e3))
        });
        cells.collect()
    }
}

/// A result is there when its file gets its name, which sets the file's change time.
fn weighted_mean(arrivals: &[Arrival], out: &Path, start: SystemTime) -> Result<f64> {
    let weighted = |arrival: &Arrival| {
        let metadata = out.join(format!("{}.txt", arrival.name)).metadata()?;
        let end =
            SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime().cast_unsigned(), metadata.ctime_nsec() as u32);
        Ok(arrival.weight * end.duration_since(start).unwrap_or_default().as_secs_f64())
    };
    Ok(arrivals.iter().map(weighted).sum::<Result<f64>>()? / arrivals.iter().map(|arrival| arrival.weight).sum::<f64>())
}
