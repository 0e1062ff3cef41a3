//! What any good command line does, and the ways of trying things out.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};

use crate::support::{BINARY, Outcome, Sandbox, checkout, fixture, fixture_repositories};

/// Most tests share this program, so that it is built once.
const NAMES: &str = "names: output collection of string;\n# A comment.\nnames << input.name;\n";

fn as_windows_saves(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

fn commands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.run(["--help"]).succeeds().stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    lines.map(|line| line.split_whitespace().next().unwrap().to_owned()).filter(|name| name != "help").collect()
}

#[test]
fn every_command_has_short_help_with_an_example() {
    let sandbox = Sandbox::new();
    let commands = commands(&sandbox);
    assert!(commands.len() >= 10, "{commands:?}");
    for command in commands.iter().map(String::as_str).chain(["", "cache clear"]) {
        let help = sandbox.run(command.split_whitespace().chain(["--help"])).succeeds().stdout;
        let examples = help.split_once("\nExample").unwrap_or_else(|| panic!("no example in:\n{help}")).1;
        assert!(examples.contains(&format!("  boa-fuse {command}")), "{help}");
        assert!(help.lines().count() <= 90, "{help}");
    }
}

#[test]
fn completions_know_the_commands_and_options() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish"] {
        let script = sandbox.run(["completions", shell]).succeeds().stdout;
        assert!(commands(&sandbox).iter().all(|command| script.contains(command)) && script.contains("sample"));
    }
}

#[test]
fn quiet_leaves_only_errors() {
    let (sandbox, data) = (Sandbox::new(), fixture());
    let run = ["-e", NAMES, "--data", &data, "--out", "out"];
    sandbox.run(run).succeeds().says("ran 1 program");
    assert_eq!(sandbox.run(run.into_iter().chain(["--quiet"])).succeeds().stderr, "");
    assert_eq!(sandbox.read("out/e.txt").lines().count(), 5);
    assert_eq!(sandbox.run(["-q", "check", "-e", NAMES]).succeeds().stderr, "");
    sandbox.run(["check", "-q", "-e", "oops;"]).fails(1, "-e:1:1");
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_terminal_gets_colour_and_only_without_no_color() {
    let sandbox = Sandbox::new();
    let on_terminal = |no_color: &str| {
        let mut script = Command::new("script");
        script.args(["-qc", "\"$BINARY\" check -e 'oops;'", "/dev/null"]).env("BINARY", BINARY).env("SHELL", "/bin/sh");
        let shown = Outcome::of(script.env("NO_COLOR", no_color)).stdout;
        assert!(shown.contains("oops"), "{shown}");
        shown
    };
    assert!(on_terminal("").contains('\x1b'));
    assert!(!on_terminal("1").contains('\x1b'));
    assert!(!sandbox.run(["check", "-e", "oops;"]).stderr.contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let (sandbox, data) = (Sandbox::new(), fixture());
    sandbox.write("A.java", "class A {}");
    let commands: [&[&str]; 7] = [
        &["-e", NAMES, "--data", &data],
        &["explain", "-e", NAMES],
        &["info", &data],
        &["ast", "A.java"],
        &["cache"],
        &["completions", "bash"],
        &["--help"],
    ];
    for command in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::of(sandbox.command().args(command).arg("--quiet").stdout(Stdio::from(writer)));
        assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""), "{command:?}");
    }
}

#[test]
fn programs_and_metadata_may_be_as_windows_saves_them() {
    let (sandbox, metadata) =
        (Sandbox::new(), std::fs::read_to_string(checkout("tests/fixture/projects.json")).unwrap());
    sandbox.write("clean.boa", NAMES).write("clean.json", &metadata);
    sandbox.write("saved/NAMES.BOA", as_windows_saves(NAMES)).write("saved.json", as_windows_saves(&metadata));
    let run = |program, metadata| {
        sandbox.run([program, "--data", fixture_repositories(), "--metadata", metadata]).succeeds().stdout
    };
    let clean = run("clean.boa", "clean.json");
    assert!(clean.contains("harbour/almanac"), "{clean}");
    assert_eq!(run("saved", "saved.json"), clean);

    sandbox.write("broken.boa", as_windows_saves("x := 1;\ny := z;\n"));
    sandbox.run(["check", "broken.boa"]).fails(1, "broken.boa:2:6");
}

fn chosen(data: &str, options: &[&str]) -> BTreeSet<String> {
    let names = Sandbox::new().run([&["-e", NAMES, "--data", data], options].concat()).succeeds().stdout;
    names.lines().map(|line| line.trim_start_matches("names[] = ").to_owned()).collect()
}

#[test]
fn projects_are_chosen_by_name_or_id() {
    let names = chosen(&fixture(), &["--project", "harbour/*", "--project", "4202"]);
    assert_eq!(Vec::from_iter(names), ["harbour/almanac", "harbour/canal", "meadow/beehive"]);
    for data in [&fixture(), fixture_repositories()] {
        let run = Sandbox::new().run(["-e", NAMES, "--data", data, "--project", "*canal", "--project", "kanal"]);
        assert_eq!(run.fails(1, "`kanal` matches no name or id").stdout, "");
    }
}

#[test]
fn a_sample_follows_from_the_seed_and_the_ids() {
    let (data, metadata) = (fixture(), checkout("tests/fixture/projects.json").display().to_string());
    let sample = |size: &str, seed: &str| chosen(&data, &["--sample", size, "--seed", seed]);
    let two = sample("2", "0");
    assert!(two.len() == 2 && two.is_subset(&sample("3", "0")) && sample("9", "0").len() == 5);
    assert!(["1", "2", "3"].iter().any(|seed| sample("2", seed) != two));
    assert_eq!(chosen(fixture_repositories(), &["--sample", "2", "--metadata", &metadata]), two);
    assert_eq!(chosen(&data, &["--sample", "1", "--project", "*canal", "--project", "*ember"]).len(), 1);
}

#[test]
fn repositories_that_are_left_out_are_not_read() {
    let sandbox = Sandbox::new();
    sandbox.write("damaged.git/HEAD", "nonsense");
    let run = ["-e", NAMES, "--data", fixture_repositories(), "--data", "damaged.git"];
    assert_eq!(sandbox.run(run.into_iter().chain(["--project", "canal"])).succeeds().stdout, "names[] = canal\n");
    assert_eq!(sandbox.run(run).fails(1, "damaged").stdout.lines().count(), 5);
}

#[test]
fn ast_shows_fields_and_kinds_as_programs_write_them() {
    let sandbox = Sandbox::new();
    sandbox.write("A.java", "class A { String s = \"a\"; }").write("b.PY", "def f():\n  pass\n");
    let tree = sandbox.run(["ast", "A.java"]).succeeds().stdout;
    assert!(
        tree.contains("    declarations[0]: Declaration\n      kind: TypeKind.CLASS\n      name: \"A\"\n"),
        "{tree}"
    );
    assert!(tree.contains(r#"literal: "\"a\"""#), "{tree}");
    assert!(sandbox.run(["ast", "b.PY"]).succeeds().stdout.contains("name: \"f\""));

    sandbox.write("Broken.java", "class {");
    sandbox.run(["ast", "Broken.java"]).fails(1, "Broken.java does not parse as Java");
    sandbox.run(["ast", "Missing.java"]).fails(1, "cannot read Missing.java");
    sandbox.run(["ast", "notes.txt"]).fails(1, "Java or Python");
}

#[test]
fn info_counts_what_the_data_holds() {
    let sandbox = Sandbox::new();
    sandbox.write("tool/A.java", "class A {}").write("tool/B.java", "class {").write("tool/README", "");
    let text = sandbox.run(["info", "tool"]).succeeds().stdout;
    let (sizes, lines): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with("size"));
    let expected = "\
projects        1
commits         1
file versions   3
parsed          every file version
parse failures  1
languages       Java (2 files)

  commits  file versions  parse failures  project
        1              3               1  tool";
    assert_eq!(lines.join("\n"), expected);
    assert!(sizes[0].ends_with('B'));
}
