//! A run's planned and actual times in Chrome's trace format, which Perfetto opens.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::Report;

const PROCESSES: [(u32, &str); 2] = [(1, "planned"), (2, "actual")];

impl Report {
    /// Has a process for the plan and one for the run, each with a thread for each worker.
    pub fn trace(&self) -> Value {
        let mut events = Vec::from(PROCESSES.map(|(process, label)| name("process_name", process, 0, label)));
        let mut threads = BTreeSet::new();
        for task in &self.tasks {
            for ((process, _), slot) in PROCESSES.into_iter().zip([task.planned, Some(task.actual)]) {
                let Some(slot) = slot else { continue };
                let thread = process as usize * 100_000 + slot.worker;
                if threads.insert(thread) {
                    events.push(name("thread_name", process, thread, &format!("worker {}", slot.worker)));
                }
                // Both ends are rounded, so that neighbours cannot come to overlap.
                let [start, end] = [slot.start, slot.end()].map(|seconds| (seconds * 1e6).round() as u64);
                events.push(json!({
                    "ph": "X", "name": task.label, "cat": task.kind, "pid": process, "tid": thread,
                    "ts": start, "dur": end - start, "args": {"job": task.job},
                }));
            }
        }
        json!({"traceEvents": events, "displayTimeUnit": "ms"})
    }
}

fn name(what: &str, process: u32, thread: usize, name: &str) -> Value {
    json!({"ph": "M", "name": what, "pid": process, "tid": thread, "args": {"name": name}})
}
