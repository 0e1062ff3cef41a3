//! `--engine spark` with a mock `spark-submit`. `.ci/spark` tests it on a real cluster.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;

use crate::support::{Outcome, Sandbox, checkout, files, fixture, fixture_repositories};

const COUNT: &str = "n: output sum of int; n << 1;";
const FAILING: &str = "n: output sum of int; n << 1 / (len(input.name) - len(input.name));";

#[test]
fn tasks_give_the_output_messages_and_status_of_a_local_run() {
    let (sandbox, data) = (Sandbox::new(), fixture());
    let programs = checkout("tests/cases/fusion").display().to_string();
    let arguments = [&programs, "-e", FAILING, "--data", &data, "--seed", "7", "--workers", "3"];
    let local = sandbox.run(arguments).fails(1, "`e` failed");
    let spark = act_as_spark(&sandbox, &arguments);
    assert_eq!((spark.code, spark.stderr, spark.stdout), (local.code, local.stderr, local.stdout));
}

#[test]
fn tasks_give_the_dataset_of_a_local_ingest() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.git/HEAD", "nonsense");
    let arguments = |out| ["ingest", fixture_repositories(), "broken.git", "--out", out];
    let local = sandbox.run(arguments("local")).fails(1, "broken was not ingested");
    let spark = act_as_spark(&sandbox, &arguments("spark"));
    assert_eq!((spark.code, spark.stderr), (local.code, local.stderr));
    assert_eq!(sandbox.read("spark/boa-fuse-dataset.json"), sandbox.read("local/boa-fuse-dataset.json"));
    assert_eq!(files(&sandbox.path("spark"), "segment").len(), files(&sandbox.path("local"), "segment").len());
}

#[test]
fn options_and_paths_stay_text() {
    let (sandbox, odd) = (Sandbox::new(), r#"a "b" \n $(c) {{d}} é"#);
    let property = format!("spark.note={odd}");
    let options = ["--master", "yarn", "--spark-conf", &property, "--spark-option", "--queue=x y"];
    act_as_spark(&sandbox, &[&["-e", COUNT, "--data", &fixture(), "--out", odd][..], &options].concat()).succeeds();
    let expected = format!("--conf\n{property}\n--queue=x y\n--master\nyarn\n--deploy-mode\nclient\n");
    assert!(sandbox.read("arguments").contains(&expected), "{}", sandbox.read("arguments"));
    assert_eq!(sandbox.read(&format!("{odd}/e.txt")), "n[] = 5\n");
    assert_eq!(fs::read_dir(sandbox.path(odd)).unwrap().count(), 1);
}

#[test]
fn a_failure_of_spark_is_named_and_leaves_no_old_result() {
    let cases = [
        ("echo 'JAVA_HOME is not set' >&2; exit 1", "Java is missing"),
        ("echo 'ERROR: All masters are unresponsive! Giving up.'; exit 1", "cannot reach the Spark master"),
        ("echo 'Unknown queue: x' >&2; exit 3", "Unknown queue: x"),
        (r#"for last; do :; done; printf 'no room' > "${last%/*}/failure"; exit 1"#, "error: no room\n"),
        ("exit 0", "cannot read Spark's result"),
    ];
    for (script, message) in cases {
        let sandbox = Sandbox::new();
        sandbox.write("spark-submit.sh", script).write("out/e.txt", "old");
        Outcome::of(&mut with_mock(&sandbox, &["-e", COUNT, "--data", &fixture(), "--out", "out"])).fails(1, message);
        assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 0, "{script}");
    }
}

#[test]
fn a_missing_spark_and_an_unreachable_master_are_named() {
    let (sandbox, data) = (Sandbox::new(), fixture());
    let command = || with_mock(&sandbox, &["-e", COUNT, "--data", &data]);
    Outcome::of(command().env("SPARK_HOME", sandbox.path("nowhere"))).fails(1, "Spark is missing");
    let master = format!("spark://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    Outcome::of(command().args(["--master", &master])).fails(1, &format!("cannot reach the Spark master {master}"));
}

#[test]
fn wrong_usage_is_refused() {
    let (sandbox, data) = (Sandbox::new(), fixture());
    sandbox.write("a.boa", COUNT);
    sandbox.run(["a.boa", "--data", &data, "--master", "yarn"]).fails(2, "need --engine spark");
    let refuses = |arguments: &[&str], message| Outcome::of(&mut with_mock(&sandbox, arguments)).fails(2, message);
    refuses(&["a.boa", "--data", &data, "--spark-conf", "spark.cores.max"], "`=`");
    refuses(&["a.boa", "--data", &data, "--spark-log", "a.boa"], "will not be replaced");
    refuses(&["a.boa", "--data", &data, "--trace", "trace.json"], "--trace is for local runs");
    refuses(&["ingest", &data, "--out", "dataset"], "convert it without --engine spark");
}

fn with_mock(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command();
    command.env("SPARK_HOME", checkout("tests/spark/mock")).args(arguments).args(["--engine", "spark"]);
    command
}

/// Runs boa-fuse with a mock that waits while this process does the driver's work.
fn act_as_spark(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    let script = r#"printf '%s\n' "$@" > new && mv new arguments; while [ -e spark-submit.sh ]; do sleep 0.1; done"#;
    sandbox.write("spark-submit.sh", script);
    let mut command = with_mock(sandbox, arguments);
    let running = std::thread::spawn(move || Outcome::of(&mut command));
    while !sandbox.path("arguments").exists() {
        assert!(!running.is_finished(), "{:?}", running.join());
        std::thread::sleep(Duration::from_millis(50));
    }
    drive(Path::new(sandbox.read("arguments").lines().last().unwrap()));
    fs::remove_file(sandbox.path("spark-submit.sh")).unwrap();
    running.join().unwrap()
}

#[derive(Deserialize)]
struct Settings {
    binary: PathBuf,
    work: PathBuf,
    library: Option<PathBuf>,
    folder: PathBuf,
    exchange: PathBuf,
    partitions: usize,
}

/// Does the map tasks last to first, since their order must not matter.
fn drive(script: &Path) {
    let script = fs::read_to_string(script).unwrap();
    let literal = script.lines().find_map(|line| line.split_once("json.loads(")?.1.strip_suffix("))")).unwrap();
    let settings: Settings = serde_json::from_str(&serde_json::from_str::<String>(literal).unwrap()).unwrap();
    if let Some(library) = &settings.library {
        fs::copy(library, settings.work.with_file_name(library.file_name().unwrap())).unwrap();
    }
    let task = |input: &[u8], option: Option<String>| {
        let folder = Sandbox::new();
        let input = File::open(folder.write("input", input).path("input")).unwrap();
        let mut command = folder.command();
        assert_eq!(Path::new(command.get_program()).canonicalize().unwrap(), settings.binary);
        Outcome::of(command.arg("spark-task").arg(&settings.work).args(option).stdin(input)).succeeds();
        folder
    };
    let mut blobs: BTreeMap<_, _> = (0..settings.partitions).map(|partition| (partition, Vec::new())).collect();
    for description in fs::read_to_string(settings.folder.join("tasks")).unwrap().lines().rev() {
        let folder = task(description.as_bytes(), None);
        for (partition, blobs) in &mut blobs {
            blobs.extend(fs::read(folder.path(&partition.to_string())).unwrap_or_default());
        }
    }
    for (partition, blobs) in blobs {
        let reduce = || fs::read(task(&blobs, Some(format!("--reduce={partition}"))).path("part")).unwrap();
        fs::write(settings.exchange.join(partition.to_string()), if partition == 0 { blobs.clone() } else { reduce() })
            .unwrap();
    }
}
