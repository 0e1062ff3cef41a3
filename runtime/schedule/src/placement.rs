//! Placement, which the paper takes as given.

use crate::Task;
use crate::order::ascending;

/// Places tasks one phase of one job at a time, remembering what each processor has been given.
///
/// A phase ends with its last task, so each is balanced on its own: longest task first, onto the lightest share, which
/// is within 4/3 of the best split. The heaviest share then goes to the processor with the least work so far.
#[derive(Clone, Debug)]
pub struct Placer {
    loads: Vec<f64>,
}

impl Placer {
    pub fn new(processors: usize) -> Self {
        Self { loads: vec![0.0; processors.max(1)] }
    }

    /// One task for each of `times`, in the same order.
    pub fn place(&mut self, times: &[f64]) -> Vec<Task> {
        let mut shares = vec![0.0_f64; self.loads.len()];
        let mut share_of = vec![0; times.len()];
        for task in ascending(times).into_iter().rev() {
            let lightest = (0..shares.len()).min_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or(0);
            shares[lightest] += times[task];
            share_of[task] = lightest;
        }
        let mut processor_of = vec![0; shares.len()];
        for (share, processor) in ascending(&shares).into_iter().rev().zip(ascending(&self.loads)) {
            processor_of[share] = processor;
            self.loads[processor] += shares[share];
        }
        times.iter().zip(share_of).map(|(&time, share)| Task { processor: processor_of[share], time }).collect()
    }
}
