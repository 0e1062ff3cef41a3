//! What the engine costs, with programs that only emit: `cargo bench -p boa-fuse-engine -- CASE [WORKERS]`.
//! A process runs one case, so that its peak memory is that case's.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/engine/support.rs"]
mod support;

use std::fmt::Write;

use boa_fuse_job::abi::Datum as D;
use boa_fuse_job::hash::mix;
use boa_fuse_job::{Program, Result};
use support::{Study, project_number};

struct Case {
    name: &'static str,
    outputs: &'static [&'static str],
    projects: usize,
    segments: usize,
    stage: fn(&Program) -> Result<()>,
}

const USUAL: Case = Case { name: "", outputs: &[], projects: 10, segments: 10, stage: |_| Ok(()) };

const CASES: &[Case] = &[
    Case {
        name: "plain",
        outputs: &["a sum int", "b mean int", "c maximum 1 string int", "d minimum 1 string int"],
        stage: |program| {
            for number in 0..2_500_000 {
                let size = D::int(1 + number % 64);
                (0..2).for_each(|output| program.emit(output, &[size]));
                (2..4).for_each(|output| program.emit(output, &[D::text("project"), size]));
            }
            Ok(())
        },
        ..USUAL
    },
    Case {
        name: "keyed",
        outputs: &["a sum [string] int", "b top 10 string int"],
        stage: |program| {
            let names: Vec<String> = (0..5000).map(|number| format!("methodName{number}")).collect();
            for number in 0..2_500_000 {
                (0..2).for_each(|output| {
                    program.emit(output, &[D::text(&names[mix(0, number) as usize % 5000]), D::int(1)])
                });
            }
            Ok(())
        },
        ..USUAL
    },
    Case {
        name: "uses",
        outputs: &["USES collection [string] [string] [time] int"],
        stage: |program| {
            let project = format!("https://example.org/owner/project{}", project_number(program));
            let files: Vec<_> =
                (0..800).map(|number| format!("src/main/java/org/example/package/SomeClass{number}.java")).collect();
            for version in 0..20_000 {
                let (file, time) = (&files[mix(0, version) as usize % 800], (1 << 50) + version as i64 / 5);
                (0..5).for_each(|_| program.emit(0, &[D::text(&project), D::text(file), D::int(time), D::int(1)]));
            }
            Ok(())
        },
        ..USUAL
    },
    Case { name: "keys", outputs: &["a sum [string] int"], stage: |program| scatter(program, 10_000_000), ..USUAL },
    Case {
        name: "projects",
        outputs: &["a collection [string] int"],
        projects: 100_000,
        segments: 100,
        stage: |program| scatter(program, 10),
    },
];

/// Emits under keys that are drawn from 20 million.
fn scatter(program: &Program, count: i64) -> Result<()> {
    let mut key = String::new();
    for number in 0..count {
        key.clear();
        _ = write!(key, "key {}", program.random() % 20_000_000);
        program.emit(0, &[D::text(&key), D::int(number)]);
    }
    Ok(())
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some(case) = CASES.iter().find(|case| arguments.iter().any(|argument| argument == case.name)) else {
        return eprintln!("name a case: {}", CASES.iter().map(|case| case.name).collect::<Vec<_>>().join(", "));
    };
    let mut study = Study::new(case.projects, case.segments);
    study.options.workers = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(1);
    study.add("a", case.outputs, case.stage);
    let (planning, report) = (study.plan().planning_seconds, study.run());
    let reducing = report.tasks.iter().filter(|task| task.kind == boa_fuse_engine::TaskKind::Reduce);
    let reducing: f64 = reducing.map(|task| task.actual.seconds).sum();
    let bytes = study.path("a.txt").metadata().map_or(0, |metadata| metadata.len());
    println!(
        "{}: planned in {planning:.4} s, ran in {:.3} s (reducers {reducing:.3} s), wrote {bytes} bytes",
        case.name, report.seconds
    );
}
