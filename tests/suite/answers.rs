//! Programs beside their answers. Most answers are reference Boa's; a `differs-` case says why its own is not.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Sandbox, checkout, files, fixture, fixture_repositories};

/// Runs all programs of a folder as one job, and compares each result with the `.out` file beside its program.
fn assert_answers(folder: &str, options: &[&str]) {
    let (sandbox, folder) = (Sandbox::new(), checkout(folder));
    sandbox.run([&[folder.to_str().unwrap(), "--out", "out"], options].concat()).succeeds();
    let programs = files(&folder, "boa");
    assert!(!programs.is_empty());
    for program in programs {
        let is_loose = fs::read_to_string(&program).unwrap().contains("significant digits");
        let result = sandbox.path("out").join(program.file_name().unwrap()).with_extension("txt");
        assert_eq!(lines(&result, is_loose), lines(&program.with_extension("out"), is_loose), "{}", program.display());
    }
}

/// Sorted, since the reference gives some values no order. With `is_loose`, numbers keep 9 digits.
fn lines(path: &Path, is_loose: bool) -> Vec<String> {
    let round = |word: &str| match word.trim_end_matches(',').parse::<f64>() {
        Ok(number) if is_loose => format!("{:.8e}", (number * 1e12).round() / 1e12 + 0.0),
        _ => word.to_owned(),
    };
    let text = fs::read_to_string(path).unwrap();
    let mut lines: Vec<_> =
        text.split('\n').map(|line| line.split(' ').map(round).collect::<Vec<_>>().join(" ")).collect();
    lines.sort();
    lines
}

fn sample() -> String {
    checkout("examples/data").display().to_string()
}

#[test]
fn the_language_and_its_built_ins_give_the_expected_answers() {
    assert_answers("tests/cases/answers", &["--data", &sample()]);
}

#[test]
fn the_answers_are_the_same_with_every_rule_off() {
    assert_answers("tests/cases/answers", &["--data", &sample(), "--no-rules"]);
    assert_answers("tests/fixture/programs", &["--data", &fixture(), "--no-rules"]);
}

#[test]
fn datasets_of_boa_give_its_answers() {
    for dataset in [fixture(), fixture() + "-keyed"] {
        assert_answers("tests/fixture/programs", &["--data", &dataset]);
    }
}

#[test]
fn git_repositories_give_the_answers_of_boa() {
    let metadata = checkout("tests/fixture/projects.json");
    assert_answers(
        "tests/fixture/programs",
        &["--data", fixture_repositories(), "--metadata", metadata.to_str().unwrap()],
    );
}

/// Each program with the `name:line:` that its first line says is at fault.
fn faults(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    files(folder, "boa").into_iter().map(|program| {
        let text = fs::read_to_string(&program).unwrap();
        let line = text.trim_start_matches("# line ").split(':').next().unwrap();
        let place = format!("{}:{line}:", program.file_name().unwrap().display());
        (program, place)
    })
}

#[test]
fn faulty_programs_are_refused_at_their_line() {
    for (program, place) in faults(&checkout("tests/cases/reject")) {
        Sandbox::new().run([Path::new("check"), &program]).fails(1, &place);
    }
}

#[test]
fn programs_that_fail_name_their_line_and_leave_no_output() {
    let (sandbox, folder) = (Sandbox::new(), checkout("tests/cases/fails"));
    sandbox.run([Path::new("check"), &folder]).succeeds();
    let outcome = sandbox.run([folder.to_str().unwrap(), "--data", &sample(), "--out", "out"]);
    faults(&folder).fold(outcome, |outcome, (_, place)| outcome.fails(1, &place));
    assert!(fs::read_dir(sandbox.path("out")).into_iter().flatten().next().is_none());
}

#[test]
fn the_examples_give_their_answers() {
    let sandbox = Sandbox::new();
    let run = |rules: &[&str]| {
        sandbox.run([&[checkout("examples").to_str().unwrap(), "--data", &fixture()], rules].concat()).succeeds()
    };
    let outcome = run(&[]);
    assert_eq!(outcome.stderr, "");
    assert_eq!(outcome.stdout, run(&["--no-rules"]).stdout);
    insta::assert_snapshot!(outcome.stdout);
}
