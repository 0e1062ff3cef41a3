//! Workers that take tasks in a given order. A task may add further ones.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::lock;

/// A task's place in the order, and what holds it back.
#[derive(Clone, Copy)]
pub struct Ticket {
    pub order: (usize, usize),
    pub not_before: f64,
    pub worker: Option<usize>,
}

pub struct Pool<T> {
    started: Instant,
    queue: Mutex<Queue<T>>,
    changed: Condvar,
}

struct Queue<T> {
    ready: BTreeMap<(usize, usize), (Ticket, T)>,
    running: usize,
    error: Option<io::Error>,
}

impl<T: Send> Pool<T> {
    pub fn new() -> Self {
        let queue = Queue { ready: BTreeMap::new(), running: 0, error: None };
        Pool { started: Instant::now(), queue: Mutex::new(queue), changed: Condvar::new() }
    }

    pub fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    pub fn add(&self, ticket: Ticket, task: T) {
        lock(&self.queue).ready.insert(ticket.order, (ticket, task));
        self.changed.notify_all();
    }

    /// Runs until no task is left, or one gives an error. Each worker has an `L` of its own.
    pub fn run<L: Default>(
        &self,
        workers: usize,
        stack_bytes: usize,
        work: impl Fn(usize, &mut L, T) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let serve = |worker| {
            let mut local = L::default();
            while let Some((task, _running)) = self.take(worker) {
                work(worker, &mut local, task).unwrap_or_else(|error| self.stop(error));
            }
        };
        std::thread::scope(|scope| {
            for worker in 0..workers {
                let thread = std::thread::Builder::new().name(format!("worker {worker}")).stack_size(stack_bytes);
                if let Err(error) = thread.spawn_scoped(scope, move || serve(worker)) {
                    return self.stop(io::Error::new(error.kind(), format!("cannot start worker {worker}: {error}")));
                }
            }
        });
        lock(&self.queue).error.take().map_or(Ok(()), Err)
    }

    fn take(&self, worker: usize) -> Option<(T, Running<'_, T>)> {
        let mut queue = lock(&self.queue);
        while queue.error.is_none() && (queue.running > 0 || !queue.ready.is_empty()) {
            let tickets = queue.ready.values().map(|(ticket, _)| ticket);
            let (mine, now) = (tickets.filter(|ticket| ticket.worker.is_none_or(|it| it == worker)), self.now());
            if let Some(order) = mine.clone().find(|ticket| ticket.not_before <= now).map(|ticket| ticket.order) {
                queue.running += 1;
                return queue.ready.remove(&order).map(|(_, task)| (task, Running(self)));
            }
            let wait = Duration::from_secs_f64(mine.map(|ticket| ticket.not_before - now).fold(3600.0, f64::min));
            queue = self.changed.wait_timeout(queue, wait).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    fn stop(&self, error: io::Error) {
        lock(&self.queue).error.get_or_insert(error);
        self.changed.notify_all();
    }
}

/// Ends a task when dropped, so that a panic leaves no worker waiting.
struct Running<'a, T>(&'a Pool<T>);

impl<T> Drop for Running<'_, T> {
    fn drop(&mut self) {
        let mut queue = lock(&self.0.queue);
        queue.running -= 1;
        if queue.running == 0 && queue.ready.is_empty() {
            self.0.changed.notify_all();
        }
    }
}
