//! The paper's synthetic workload (section V.A).

use fastrand::Rng;

use crate::{Instance, Job, Task};

/// A family of random instances. Times are 1 to 10, releases 1 to 20 and weights 1 to the number of jobs.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    pub processors: usize,
    pub jobs: usize,
    /// A job's mean number of maps. It has from half to one and a half times as many.
    pub maps: usize,
    pub reduces: usize,
    /// A transfer between processors takes a third of its map's and reduce's times. All times and releases are then
    /// tripled, which keeps them whole and changes no ratio.
    pub transfers: bool,
}

impl Workload {
    pub fn generate(&self, seed: u64) -> Instance {
        let mut random = Rng::with_seed(seed);
        Instance { processors: self.processors, jobs: (0..self.jobs).map(|job| self.job(job, &mut random)).collect() }
    }

    fn job(&self, index: usize, random: &mut Rng) -> Job {
        let scale = if self.transfers { 3 } else { 1 };
        // Draws are 32-bit so that a seed means the same on every platform.
        let mut between = |least: usize, most: usize| random.u32(least as u32..=most as u32) as usize;
        let (weight, release) = (between(1, self.jobs) as f64, (scale * between(1, 20)) as f64);
        let [maps, reduces] = [self.maps, self.reduces].map(|mean| -> Vec<Task> {
            (0..between(mean - mean / 2, mean + mean / 2))
                .map(|_| Task { processor: between(1, self.processors) - 1, time: (scale * between(1, 10)) as f64 })
                .collect()
        });
        let transfer = |map: &Task, reduce: &Task| {
            if map.processor == reduce.processor { 0.0 } else { (map.time + reduce.time) / 3.0 }
        };
        let row = |map| reduces.iter().map(|reduce| transfer(map, reduce)).collect();
        let transfers = self.transfers.then(|| maps.iter().map(row).collect());
        Job { name: format!("j{index}"), weight, release, maps, reduces, transfers }
    }
}
