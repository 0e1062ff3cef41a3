//! A fixed number of threads, shared by loops that nest.
//!
//! Repositories are taken one to a thread. When none is left, the idle threads join the loops inside those that are
//! still being read. Unlike work stealing, this never starts a second repository on a thread that waits for its first,
//! so memory stays bounded by the number of workers.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::{Context, Result};

pub struct Crew {
    /// How many more threads may run. It is negative for a moment when a waiting thread wakes.
    idle: AtomicIsize,
}

/// What a loop made: its results in the order of the items, and the state of each thread that took part.
pub struct Finished<S, R> {
    pub states: Vec<S>,
    /// Each with the position of the state that it was made with.
    pub results: Vec<(usize, R)>,
}

impl<S, R> Finished<S, R> {
    pub fn into_results(self) -> impl Iterator<Item = R> {
        self.results.into_iter().map(|(_, result)| result)
    }
}

impl Crew {
    /// Runs `work` as the first of `workers` threads, all of which have the stack that a parser needs.
    pub fn run<R: Send>(workers: usize, work: impl FnOnce(&Crew) -> Result<R> + Send) -> Result<R> {
        let crew = Crew { idle: AtomicIsize::new(isize::try_from(workers.max(1) - 1).unwrap_or(isize::MAX / 2)) };
        thread::scope(|scope| {
            let first = worker().spawn_scoped(scope, || work(&crew)).context("cannot start a thread")?;
            first.join().unwrap_or_else(|panic| resume_unwind(panic))
        })
    }

    /// Applies `work` to each item, on this thread and any that fall idle. The first error ends the loop.
    pub fn map<T: Sync, S: Send, R: Send>(
        &self,
        items: &[T],
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &T) -> Result<R> + Sync,
    ) -> Result<Finished<S, R>> {
        let next = AtomicUsize::new(0);
        let take_part = |recruit: &mut dyn FnMut()| {
            let (mut state, mut results) = (new_state(), Vec::new());
            loop {
                let position = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(position) else { return Ok((state, results)) };
                recruit();
                let result = work(&mut state, item).inspect_err(|_| next.store(items.len(), Relaxed))?;
                results.push((position, result));
            }
        };
        let parts: Vec<Result<_>> = thread::scope(|scope| {
            let mut helpers = Vec::new();
            let own = take_part(&mut || {
                while next.load(Relaxed) < items.len() && helpers.len() + 1 < items.len() && self.hire() {
                    let help = || {
                        let part = take_part(&mut || ());
                        self.idle.fetch_add(1, Relaxed);
                        part
                    };
                    // If the system refuses a thread, the loop goes on with those that it has.
                    helpers.extend(worker().spawn_scoped(scope, help));
                }
            });
            self.idle.fetch_add(1, Relaxed);
            let helped = helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
            let parts = helped.chain([own]).collect();
            self.idle.fetch_sub(1, Relaxed);
            parts
        });

        let (mut states, mut results) = (Vec::new(), Vec::with_capacity(items.len()));
        for part in parts {
            let (state, made) = part?;
            results.extend(made.into_iter().map(|(position, result)| (position, (states.len(), result))));
            states.push(state);
        }
        results.sort_by_key(|(position, _)| *position);
        Ok(Finished { states, results: results.into_iter().map(|(_, result)| result).collect() })
    }

    fn hire(&self) -> bool {
        self.idle.try_update(Relaxed, Relaxed, |idle| (idle > 0).then(|| idle - 1)).is_ok()
    }
}

fn worker() -> thread::Builder {
    thread::Builder::new().name("ingest".into()).stack_size(boa_fuse_language::STACK_BYTES)
}
