//! Killed processes, full disks, Ctrl-C and neighbours leave the dataset, the cache and the results whole.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process, kill_process_group, test_kill_process};

use crate::faults::{CENSUS, Lab, contents, names};
use crate::support::{BINARY, Outcome, fixture, fixture_repositories};

/// Writes about 1.5 MB.
const ROWS: &str = "rows: output collection of int; for (i := 0; i < 20000; i++) rows << i;";

#[test]
fn a_killed_ingest_leaves_the_old_dataset_or_the_new() {
    let (lab, mut random) = (Lab::new(), Rng::with_seed(1));
    let (old_source, new_source) = (format!("{}/ember.git", fixture_repositories()), fixture_repositories());
    let ingest = |source: &str| lab.command(&["ingest", source, "--out=dataset", "--prune"]);
    let (old, new) = (lab.census(&old_source), lab.census(new_source));
    for _ in 0..6 {
        Outcome::of(&mut ingest(&old_source)).succeeds();
        let whole = duration(ingest(new_source));
        Outcome::of(&mut ingest(&old_source)).succeeds();
        kill_within(ingest(new_source), whole, &mut random);
        let found = lab.census("dataset");
        assert!(found == old || found == new, "{found}");
    }
    Outcome::of(&mut ingest(new_source)).succeeds();
    assert_eq!(lab.census("dataset"), new);
    assert!(names(&lab.path("dataset")).iter().all(|name| !name.starts_with('.')));
}

#[test]
fn a_killed_build_leaves_a_cache_that_works() {
    let (lab, data, mut random) = (Lab::new(), fixture(), Rng::with_seed(2));
    let (answer, run) = (lab.census(&data), || lab.command(&["census.boa", "--data", &data]));
    let edit = |number: u32| _ = lab.write("census.boa", format!("{CENSUS} edit := {number};"));
    edit(0);
    let whole = duration(run());
    for number in 1..5 {
        edit(number);
        kill_within(run(), whole, &mut random);
        assert_eq!(lab.census(&data), answer);
    }
}

#[test]
fn a_killed_run_leaves_the_old_result_or_the_new() {
    let (lab, data, mut random) = (Lab::new(), fixture(), Rng::with_seed(3));
    let run = || lab.command(&["-e", ROWS, "--data", &data, "--out=out", "--memory=1MB"]);
    Outcome::of(&mut run()).succeeds();
    let (whole, new) = (duration(run()), lab.read("out/e.txt"));
    for _ in 0..8 {
        lab.write("out/e.txt", "old");
        kill_within(run(), whole, &mut random);
        assert!(["old", &new].contains(&lab.read("out/e.txt").as_str()));
    }
    Outcome::of(&mut run()).succeeds();
    assert!(lab.read("out/e.txt") == new);
}

#[test]
fn a_full_disk_fails_only_what_does_not_fit() {
    let (lab, data) = (Lab::new(), fixture());
    let arguments = ["census.boa", "-e", ROWS, "--data", &data, "--out=out"];
    lab.run(&arguments).succeeds();
    let whole = contents(&lab.path("out"));
    for (memory, message) in [("--memory=1GB", "cannot write out/e.txt"), ("--memory=100kB", "cannot write scratch")] {
        with_small_files(&lab, 64, &[&arguments[..], &[memory]].concat()).fails(1, "`e` failed").says(message);
        assert_eq!(names(&lab.path("out")), ["census.txt"]);
        lab.run(&arguments).succeeds();
        assert!(contents(&lab.path("out")) == whole);
    }
}

#[test]
fn a_full_disk_spoils_neither_a_dataset_nor_the_cache() {
    let (lab, data) = (Lab::new(), fixture());
    lab.run(&["ingest", &format!("{}/ember.git", fixture_repositories()), "--out=dataset"]).succeeds();
    let old = lab.census("dataset");
    for source in [fixture_repositories(), &data] {
        with_small_files(&lab, 2, &["ingest", source, "--out=dataset", "--prune"]).fails(1, "cannot write dataset/");
        assert_eq!(lab.census("dataset"), old);
    }
    lab.write("census.boa", format!("{CENSUS} edit := 1;"));
    with_small_files(&lab, 64, &["census.boa", "--data=dataset"]).fails(1, "rustc could not build");
    assert_eq!(lab.census("dataset"), old);
}

#[test]
fn ctrl_c_ends_a_build_with_its_compiler() {
    let (lab, id) = (Lab::new(), "compiler-id");
    let child = start(lab.command(&["census.boa"]).env("RUSTC_HANGS", lab.path(id)));
    let compiler = wait_for(|| Pid::from_raw(fs::read_to_string(lab.path(id)).ok()?.trim().parse().ok()?));
    interrupt(child);
    wait_for(|| test_kill_process(compiler).err());
    assert_eq!(fs::read_dir(lab.path("cache/scratch")).unwrap().count(), 0);
    lab.census(&fixture());
}

#[test]
fn ctrl_c_ends_a_run_and_keeps_the_finished_results() {
    let (lab, data) = (Lab::new(), fixture());
    let endless = r#"c: output collection of int; debug("alone"); for (i := 0; true; i++) if (i < 99999) c << i;"#;
    let options = ["--out=out", "--memory=100kB", "--workers=2", "--max-steps=1000000000000"];
    let child = start(lab.command(&["census.boa", "-e", endless, "--data", &data]).args(options));
    wait_for(|| fs::metadata(lab.path("out/census.txt")).ok());
    interrupt(child);
    assert_eq!(names(&lab.path("out")), ["census.txt"]);
    assert_eq!(fs::read_dir(lab.path("cache/scratch")).unwrap().count(), 0);
}

#[test]
fn processes_share_a_cache_and_a_dataset() {
    let (lab, all) = (Lab::new(), fixture_repositories());
    let together = |commands: &[&[&str]]| {
        std::thread::scope(|scope| {
            let threads: Vec<_> = commands.iter().map(|it| scope.spawn(|| lab.run(it).succeeds().stdout)).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect::<Vec<_>>()
        })
    };
    let (census, one) = (["census.boa", "--data", all], format!("{all}/ember.git"));
    let answers = together(&[&census, &census, &census, &["ingest", all, "--out=dataset"]]);
    let whole = lab.census("dataset");
    assert_eq!(answers[..3], [whole.as_str(); 3]);
    assert_eq!((lab.builds("rlib"), lab.builds("cdylib")), (1, 1));

    let (part, census) = (lab.census(&one), ["census.boa", "--data=dataset"]);
    for _ in 0..3 {
        let ingests = [["ingest", &one, "--out=dataset", "--prune"], ["ingest", all, "--out=dataset", "--prune"]];
        let answers = together(&[&census, &census, &ingests[0], &ingests[1], &["cache", "clear"]]);
        assert!(answers[..2].iter().all(|answer| [&whole, &part].contains(&answer)), "{answers:?}");
    }
}

fn duration(mut command: Command) -> Duration {
    let started = Instant::now();
    Outcome::of(&mut command).succeeds();
    started.elapsed()
}

fn start(command: &mut Command) -> Child {
    command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// Kills a command and its children at some point of the time that it takes.
fn kill_within(mut command: Command, whole: Duration, random: &mut Rng) {
    let mut child = start(&mut command);
    std::thread::sleep(whole.mul_f64(random.f64()));
    _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    child.wait().unwrap();
}

fn interrupt(mut child: Child) {
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(wait_for(|| child.try_wait().unwrap()).code(), Some(130));
}

#[track_caller]
fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let mut looks = (0..4000).map(|_| std::thread::sleep(Duration::from_millis(10)));
    looks.find_map(|()| look()).expect("it happens in the end")
}

/// Runs `boa-fuse` so that a write fails once its file has that many blocks of 512 bytes.
fn with_small_files(lab: &Lab, blocks: u32, arguments: &[&str]) -> Outcome {
    let script = format!(r#"trap "" XFSZ; ulimit -f {blocks}; exec "$@""#);
    Outcome::of(lab.equip(Command::new("sh")).args(["-c", &script, "sh", BINARY]).args(arguments))
}
