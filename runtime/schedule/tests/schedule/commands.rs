//! The two commands, from their arguments to their output.

use std::{fs, io};

use anyhow::Result;
use boa_fuse_schedule::command::{Schedule, Simulate};
use clap::Parser;
use serde_json::{Value, json};

use crate::data;

#[derive(Parser)]
enum Command {
    Schedule(Schedule),
    Simulate(Simulate),
}

fn run_to(arguments: &[&str], output: &mut dyn io::Write) -> Result<()> {
    match Command::try_parse_from(["boa-fuse"].iter().chain(arguments))? {
        Command::Schedule(command) => command.run_to(output),
        Command::Simulate(command) => command.run_to(output),
    }
}

fn run(arguments: &[&str]) -> Result<String> {
    let mut output = Vec::new();
    run_to(arguments, &mut output)?;
    Ok(String::from_utf8(output)?)
}

fn schedule(instance: &str, flags: &[&str]) -> Result<String> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, instance)?;
    run(&[&["schedule", file.path().to_str().unwrap()], flags].concat())
}

fn one_job() -> Value {
    let (maps, reduces) = (json!([{"processor": 0, "time": 2}]), json!([{"processor": 1, "time": 3}]));
    let job = json!({"name": "a", "weight": 2, "release": 1, "maps": maps, "reduces": reduces, "transfers": [[4]]});
    json!({"processors": 2, "jobs": [job]})
}

#[test]
fn the_schedule_is_printed_as_start_times() {
    let printed: Value = serde_json::from_str(&schedule(&one_job().to_string(), &[]).unwrap()).unwrap();
    let job = json!({"completion": 10.0, "maps": [1.0], "reduces": [7.0], "transfers": [[3.0]]});
    assert_eq!(printed, json!({"algorithm": "h-mashers", "objective": 20.0, "lower_bound": 20.0, "jobs": [job]}));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let clean = format!("{:#}\n", one_job());
    assert_eq!(
        schedule(&format!("\u{feff}{}", clean.replace('\n', "\r\n")), &[]).unwrap(),
        schedule(&clean, &[]).unwrap()
    );
}

#[test]
fn a_malformed_instance_gets_a_message_that_names_the_field() {
    for (pointer, value, message) in [
        ("/processors", json!(0), "processors: expected 1 to 100000, found 0"),
        ("/processors", json!(1_u64 << 31), "processors: expected 1 to 100000"),
        ("/jobs/0/weight", json!("heavy"), "jobs[0].weight: invalid type: string"),
        ("/jobs/0/release", json!(-1), "jobs[0].release: expected 0 to 1e15, found -1"),
        ("/jobs/0/maps/0/time", json!(1e300), "jobs[0].maps[0].time: expected 0 to 1e15, found 1e300"),
        ("/jobs/0/maps/0", json!({"processor": 0}), "jobs[0].maps[0]: missing field `time`"),
        ("/jobs/0/maps/0", json!({"procesor": 0}), "unknown field `procesor`"),
        ("/jobs/0/reduces/0/processor", json!(2), "jobs[0].reduces[0].processor: expected 0 to 1, found 2"),
        ("/jobs/0/transfers", json!([]), "jobs[0].transfers: expected a row for each of 1 maps, found 0"),
        ("/jobs/0/transfers/0", json!([1, 2]), "jobs[0].transfers[0]: expected a time for each of 1 reduces, found 2"),
        ("/jobs/0/transfers/0/0", json!(-4), "jobs[0].transfers[0][0]: expected 0"),
    ] {
        let mut instance = one_job();
        *instance.pointer_mut(pointer).unwrap() = value;
        let error = format!("{:#}", schedule(&instance.to_string(), &[]).unwrap_err());
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn flags_that_cannot_apply_are_refused() {
    for (flags, message) in [
        (&["--epsilon", "0.5"][..], "--epsilon needs --lp columns"),
        (&["--lp", "columns", "--epsilon", "-1"], "expected a number, 0 or more"),
        (&["--algorithm", "exact"], "without transfers"),
    ] {
        let error = schedule(&one_job().to_string(), flags).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_closed_pipe_is_an_io_error() {
    let (_, mut pipe) = io::pipe().unwrap();
    let error = run_to(&["schedule", data("two-tiny.json").to_str().unwrap()], &mut pipe).unwrap_err();
    assert_eq!(error.downcast_ref::<io::Error>().unwrap().kind(), io::ErrorKind::BrokenPipe);
}

#[test]
fn a_chart_has_a_bar_for_each_resource_held_and_names_stay_text() {
    let mut instance = one_job();
    instance["jobs"][0]["name"] = json!("</text><script>&\u{0}");
    let chart = tempfile::NamedTempFile::new().unwrap();
    schedule(&instance.to_string(), &["--gantt", chart.path().to_str().unwrap()]).unwrap();
    let svg = fs::read_to_string(chart).unwrap();
    assert_eq!(svg.matches("<title>").count(), 4);
    assert!(svg.contains("processor 0 egress") && svg.contains("processor 1 ingress"));
    assert!(svg.contains("&lt;/text&gt;&lt;script&gt;&amp;\u{fffd}") && !svg.contains("<script"));
}

#[test]
fn a_simulation_repeats_from_its_seed_and_writes_csv_and_plots() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    let simulate = |seed| {
        run(&["simulate", "optimum", "--trials", "1", "--moves", "10", "--nodes", "10", "--seed", seed, "--out", out])
            .unwrap()
    };
    assert_eq!(simulate("1"), simulate("1"));
    assert_ne!(simulate("1"), simulate("2"));
    let csv = fs::read_to_string(folder.path().join("optimum.csv")).unwrap();
    assert!(csv.starts_with("jobs,lp,mares,h-mares,fifo,search,proven\n5,0."), "{csv}");
    assert_eq!(fs::read_to_string(folder.path().join("optimum.svg")).unwrap().matches("<polyline").count(), 5);
}
