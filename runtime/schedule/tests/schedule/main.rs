//! One test binary, so that it links once.

mod commands;
mod planning;
mod properties;
mod reference;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use boa_fuse_schedule::{Instance, Job, Schedule, Span, Task};

fn data(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/instances").join(file)
}

fn instance(name: &str) -> Instance {
    Instance::from_json(&std::fs::read_to_string(data(&format!("{name}.json"))).unwrap()).unwrap()
}

/// A job that is only maps of these times, all on processor 0.
fn maps_only(weight: f64, release: f64, times: &[f64]) -> Job {
    let maps = times.iter().map(|&time| Task { processor: 0, time }).collect();
    Job { name: "job".into(), weight, release, maps, reduces: Vec::new(), transfers: None }
}

fn at_most(value: f64, limit: f64) -> bool {
    value <= limit + 1e-9 * limit.abs()
}

#[track_caller]
fn assert_close(value: f64, expected: f64, what: &str) {
    assert!((value - expected).abs() <= 1e-6 * expected.abs().max(1e-3), "{what}: {value}, expected {expected}");
}

/// Checks a schedule against the model's rules, sharing no code with the schedulers.
fn assert_feasible(instance: &Instance, schedule: &Schedule) {
    let algorithm = schedule.algorithm;
    let mut held: HashMap<(&str, usize), Vec<Span>> = HashMap::new();
    let mut run = |span: Span, time: f64, ready: f64, resources: &[(&'static str, usize)]| {
        assert!(at_most(ready, span.start), "{algorithm}: {span:?} is ready only at {ready}");
        assert_close(span.end, span.start + time, "end");
        for &resource in resources.iter().filter(|_| time > 0.0) {
            held.entry(resource).or_default().push(span);
        }
        span.end
    };
    let mut objective = 0.0;
    assert_eq!(instance.jobs.len(), schedule.jobs.len());
    for (job, plan) in instance.jobs.iter().zip(&schedule.jobs) {
        let mut completion = job.release;
        for (map, task) in job.maps.iter().enumerate() {
            completion = completion.max(run(plan.maps[map], task.time, job.release, &[("processor", task.processor)]));
        }
        let maps_end = completion;
        for (reduce, task) in job.reduces.iter().enumerate() {
            let mut ready = maps_end;
            for (map, row) in job.transfers.iter().flatten().enumerate() {
                let ports = [("egress", job.maps[map].processor), ("ingress", task.processor)];
                let span = plan.transfers.as_ref().unwrap()[map][reduce];
                ready = ready.max(run(span, row[reduce], plan.maps[map].end, &ports));
            }
            completion = completion.max(run(plan.reduces[reduce], task.time, ready, &[("processor", task.processor)]));
        }
        assert_close(plan.completion, completion, "completion");
        objective += job.weight * completion;
    }
    for (resource, mut spans) in held {
        spans.sort_by(|a, b| a.start.total_cmp(&b.start));
        assert!(spans.is_sorted_by(|a, b| at_most(a.end, b.start)), "{algorithm}: overlap on {resource:?}: {spans:?}");
    }
    assert_close(schedule.objective, objective, "objective");
}
