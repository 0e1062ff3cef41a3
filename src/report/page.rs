//! Fills the template, which escapes all but the style sheet, the script and the Gantt chart.

use std::collections::BTreeSet;

use anyhow::Result;
use boa_fuse_schedule::gantt;
use handlebars::{Handlebars, handlebars_helper};
use serde_json::{Value, json};

use super::chart::Chart;
use super::{Comparison, Job, Program, Report, Table};
use crate::cache::Key;
use crate::plural::count;

/// How many of a program's skipped projects are named.
const MOST_SKIPPED: usize = 20;

handlebars_helper!(duration_helper: |seconds: f64| duration(seconds));
handlebars_helper!(fixed_helper: |number: f64, decimals: u64| format!("{number:.*}", decimals as usize));
handlebars_helper!(count_helper: |number: u64, noun: str| count(number as usize, noun));

pub fn render(report: &Report) -> Result<String> {
    let Report { title, programs, jobs, seconds, .. } = report;
    let data: BTreeSet<_> = programs.iter().filter_map(|program| program.data.as_deref()).collect();
    let mut page = json!({
        "title": title,
        "data": Vec::from_iter(&data),
        "version": env!("CARGO_PKG_VERSION"),
        "seconds": seconds,
        "failed": programs.iter().filter(|program| program.failure.is_some()).count(),
        "kept": programs.iter().filter(|program| program.is_kept).count(),
        "programs": programs.iter().map(program).collect::<Value>(),
        "jobs": jobs.iter().zip(1..).map(|(it, number)| job(it, number, programs)).collect::<Value>(),
        "gantt": gantt(report),
        "time": time(programs),
        "comparison": report.comparison.as_ref().map(comparison),
        "style": include_str!("page.css"),
        "script": include_str!("page.js"),
    });
    // Only our script may run. No text in the page can know a digest of the page.
    page["nonce"] = Key::default().with(page.to_string()).name().into();

    let mut templates = Handlebars::new();
    templates.set_prevent_indent(true);
    templates.register_helper("duration", Box::new(duration_helper));
    templates.register_helper("fixed", Box::new(fixed_helper));
    templates.register_helper("count", Box::new(count_helper));
    templates.register_partial("chart", include_str!("chart.hbs"))?;
    templates.register_template_string("page", include_str!("page.hbs"))?;
    Ok(templates.render("page", &page)?)
}

fn program(program: &Program) -> Value {
    json!({
        "name": program.name,
        "data": program.data,
        "text": program.text.trim_end(),
        "failure": program.failure,
        "skipped": program.skipped.len(),
        "first_skipped": program.skipped.iter().take(MOST_SKIPPED).collect::<Vec<_>>(),
        "is_kept": program.is_kept,
        "tables": program.tables.iter().map(table).collect::<Value>(),
    })
}

fn table(table: &Table) -> Value {
    let arguments: Vec<_> = table.output.arguments.iter().map(f64::to_string).collect();
    let is_scalar = table.columns.len() == 1 && table.total_rows == 1;
    json!({
        "name": table.output.name,
        "aggregator": table.output.aggregator,
        "arguments": arguments.join(", "),
        "scalar": is_scalar.then(|| table.rows.first()),
        "columns": table.columns,
        "rows": table.rows,
        "total_rows": table.total_rows,
        "is_cut": table.is_cut(),
        "chart": Chart::of(table),
    })
}

fn job(job: &Job, number: usize, programs: &[Program]) -> Value {
    let members = || programs.iter().enumerate().filter(|(_, program)| job.programs.contains(&program.name));
    json!({
        "number": number,
        "reason": job.reason,
        "projects": job.projects,
        "data": members().find_map(|(_, program)| program.data.as_ref()),
        "programs": members().map(|(position, it)| json!({"position": position, "name": it.name})).collect::<Value>(),
        "obstacles": members().flat_map(|(_, program)| &program.obstacles).collect::<Vec<_>>(),
    })
}

/// The plan above the run, on one axis.
fn gantt(Report { tasks, seconds, .. }: &Report) -> Option<String> {
    let (unit, scale) = if *seconds < 2.0 { ("milliseconds", 1e3) } else { ("seconds", 1.0) };
    let planned = tasks.iter().filter_map(|task| Some((false, task.planned?, task)));
    let mut slots: Vec<_> = planned.chain(tasks.iter().map(|task| (true, task.actual, task))).collect();
    slots.sort_by_key(|(is_actual, slot, task)| (*is_actual, slot.worker, task.job, !task.is_map));
    let scaled = |seconds: f64| (seconds * scale * 1e3).round() / 1e3;
    let bars = slots.into_iter().map(|(is_actual, slot, task)| gantt::Bar {
        lane: format!("{}, worker {}", if is_actual { "actual" } else { "planned" }, slot.worker),
        start: scaled(slot.start),
        end: scaled(slot.end()),
        label: task.label.clone(),
        group: format!("job {} {}", task.job + 1, if task.is_map { "maps" } else { "reduces" }),
    });
    (!tasks.is_empty()).then(|| gantt::svg("Planned and actual tasks", unit, &bars.collect::<Vec<_>>()))
}

fn time(programs: &[Program]) -> Option<Chart> {
    let ran = || programs.iter().filter(|program| !program.is_kept);
    let bars = ran().filter_map(|Program { name, seconds, is_estimated, .. }| {
        seconds.map(|it| (name.clone(), it, format!("{}{}", if *is_estimated { "≈ " } else { "" }, duration(it))))
    });
    let mut bars: Vec<_> = bars.collect();
    bars.sort_by(|left, right| right.1.total_cmp(&left.1));
    let caption = match ran().any(|program| program.is_estimated) {
        true => "The time of all workers. ≈ marks a program's share of fused tasks, by its estimated cost.",
        false => "The time of all workers.",
    };
    (!bars.is_empty()).then(|| Chart::bars(caption.to_owned(), bars))
}

fn comparison(comparison: &Comparison) -> Value {
    let Comparison { one_by_one, fused, speed_up, .. } = comparison;
    let chart = |what: &str, speed_up: f64, apart: f64, together: f64| {
        let bars = [("one by one", apart), ("fused", together)];
        let bars = bars.map(|(label, seconds)| (label.to_owned(), seconds, duration(seconds)));
        Chart::bars(format!("{what}: a speed-up of {speed_up:.2}×"), bars.into())
    };
    let mut value = json!(comparison);
    value["charts"] = json!([
        chart("Running", speed_up.running, one_by_one.running, fused.running),
        chart("Building", speed_up.building, one_by_one.building, fused.building),
        chart("Both", speed_up.total, one_by_one.total(), fused.total()),
    ]);
    value
}

fn duration(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{seconds:.2} s"),
        0.01.. => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{:.2} ms", seconds * 1e3),
    }
}
