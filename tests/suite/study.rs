//! `boa-fuse study`, and the tutorial.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::docs::{blocks, page, shell};
use crate::support::{Outcome, Sandbox, checkout, fixture, fixture_repositories, shared_cache};

const COUNT: &str = "n: output sum of int;\nn << {@step@};\n";
const NAMES: &str = "names: output collection of name: string;\nnames << input.name;\n";

/// A study of the fixture. Its cache has results and datasets of its own, and shares what is slow to build.
fn study(manifest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("cache")).unwrap();
    for shelf in ["runtime", "jobs"] {
        let shared = boa_fuse::cache::Cache::at(&shared_cache()).unwrap().shelf(shelf).unwrap();
        std::os::unix::fs::symlink(shared, sandbox.path("cache").join(shelf)).unwrap();
    }
    sandbox.write("queries/count.boa", COUNT).write("queries/names.boa", NAMES);
    sandbox.write("study.toml", manifest.replace("FIXTURE", &fixture()));
    sandbox
}

const PLAIN: &str = "\
[datasets.all]
sources = 'FIXTURE'
[substitutions]
step = 1
[[programs]]
path = 'queries'
";

fn command(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.command();
    command.env("BOA_FUSE_CACHE", sandbox.path("cache")).arg("study").args(arguments.split_whitespace());
    command
}

fn run(sandbox: &Sandbox, arguments: &str) -> Outcome {
    Outcome::of(&mut command(sandbox, arguments))
}

fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    assert!(sandbox.read(file).contains(old));
    sandbox.write(file, sandbox.read(file).replace(old, new));
}

fn git(sandbox: &Sandbox, arguments: &str) {
    let mut git = Command::new("git");
    git.current_dir(sandbox.path("")).args(["-c", "user.name=A", "-c", "user.email=a@example.org"]);
    Outcome::of(git.args(arguments.split('|'))).succeeds();
}

fn clone(sandbox: &Sandbox, name: &str, folder: &str) {
    git(sandbox, &format!("clone|-q|{}/{name}.git|{folder}", fixture_repositories()));
}

/// Changes a byte in the middle of each file of a shelf's entries that has this ending.
fn damage(sandbox: &Sandbox, shelf: &str, ending: &str) {
    let files = walkdir::WalkDir::new(sandbox.path("cache").join(shelf)).min_depth(2).into_iter().flatten();
    let files: Vec<_> = files.filter(|file| file.file_name().to_string_lossy().ends_with(ending)).collect();
    assert!(!files.is_empty());
    for file in files {
        let mut bytes = fs::read(file.path()).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(file.path(), bytes).unwrap();
    }
}

#[test]
fn the_tutorial_leads_from_clones_to_a_plot() {
    let (sandbox, tutorial) = (study(""), page("tutorial.md"));
    std::os::unix::fs::symlink(checkout("tests"), sandbox.path("tests")).unwrap();
    let outcome = shell(&sandbox, &blocks(&tutorial, "sh").concat()).succeeds();
    for shown in blocks(&tutorial, "text") {
        assert!(outcome.stdout.contains(shown) || outcome.stderr.contains(shown.trim()), "{shown}\n{outcome:#?}");
    }
    let page = sandbox.read("first-study/report.html");
    assert!(page.contains("commits by year") && page.contains("uses by kind") && page.contains("<polyline"));
}

/// The manifest and the commands of the manual's study, and those of its study-template folder.
fn documented_studies() -> [(String, String); 2] {
    let page = page("studies.md");
    let [manifests, commands] = ["toml", "sh"].map(|mark| <[_; 2]>::try_from(blocks(&page, mark)).unwrap());
    [0, 1].map(|study| (manifests[study].to_owned(), commands[study].to_owned()))
}

#[test]
fn the_documented_manifest_runs() {
    let [(manifest, commands), _] = documented_studies();
    let sandbox = study(&manifest);
    clone(&sandbox, "almanac", "clones/java/almanac");
    clone(&sandbox, "beehive", "clones/android/beehive");
    fs::copy(checkout("tests/fixture/projects.json"), sandbox.path("projects.json")).unwrap();
    sandbox.run(["ingest", fixture_repositories(), "--out", "python.fuse"]).succeeds();
    let starred = "n: output sum of projects: int;\nif (input.stars >= {@min-stars@}) n << 1;";
    sandbox.write("snippets/escape.boa", "").write("queries/count.boa", starred).write("extra/lambdas.boa", starred);
    shell(&sandbox, &commands).succeeds().says("ran 5 programs").says("lacks `stars`").says("verified 5 files");
    assert!(sandbox.path("results/python/names/names.parquet").exists());

    run(&sandbox, "--format csv").succeeds();
    assert_eq!(sandbox.read("results/java/count/n.csv"), "projects\n2\n");
    assert_eq!(sandbox.read("results/rq2/lambdas/n.csv"), "projects\n1\n");
    assert!(!sandbox.path("results/python/names/names.parquet").exists());
    run(&sandbox, "--format csv").succeeds().says("ran 0 programs").says("lacks `stars`");
}

#[test]
fn only_what_changed_runs_again() {
    let sandbox = study(PLAIN);
    run(&sandbox, "").succeeds().says("ran 2 programs as 1 job and kept 0");
    run(&sandbox, "--workers 1").succeeds().says("ran 0 programs and kept 2");
    edit(&sandbox, "study.toml", "step = 1", "step = 2");
    run(&sandbox, "").succeeds().says("ran 1 program as 1 job and kept 1");
    assert_eq!(sandbox.read("results/count.txt"), "n[] = 10\n");
    edit(&sandbox, "study.toml", "step = 2", "step = 1");
    run(&sandbox, "--report page.html").succeeds().says("kept 2");
    assert_eq!(sandbox.read("results/count.txt"), "n[] = 5\n");
    assert!(sandbox.read("page.html").contains("meadow/beehive"));
    for setting in ["--fresh", "--seed 1", "--format jsonl", "--max-steps 1000", "--skip-failed-projects"] {
        run(&sandbox, setting).succeeds().says("kept 0");
    }
}

#[test]
fn a_choice_of_projects_is_kept_apart_and_recorded() {
    for sources in [&fixture(), fixture_repositories()] {
        let sandbox = study(&PLAIN.replace("FIXTURE", sources));
        for (choice, projects) in [("", 5), ("--project *al*", 2), ("--sample 3 --seed 4", 3)] {
            run(&sandbox, choice).succeeds().says("kept 0");
            run(&sandbox, choice).succeeds().says("kept 2");
            assert_eq!(sandbox.read("results/count.txt"), format!("n[] = {projects}\n"));
        }
        run(&sandbox, "--verify").succeeds();
    }
}

#[test]
fn the_time_matters_only_to_programs_that_read_it() {
    let sandbox = study(PLAIN);
    sandbox.write("queries/count.boa", "years: output set of int;\nyears << yearof(now());");
    run(&sandbox, "").succeeds();
    run(&sandbox, "").succeeds().says("ran 1 program as 1 job and kept 1");
    run(&sandbox, "--verify").succeeds();
    edit(&sandbox, "study.toml", "[datasets.all]", "now = 1999-06-01\n[datasets.all]");
    run(&sandbox, "").succeeds();
    run(&sandbox, "").succeeds().says("kept 2");
    assert_eq!(sandbox.read("results/count.txt"), "years[] = 1999\n");
    run(&sandbox, "--now 2001-06-01").succeeds();
    assert_eq!(sandbox.read("results/count.txt"), "years[] = 2001\n");
}

#[test]
fn damage_is_noticed() {
    let sandbox = study(&PLAIN.replace("FIXTURE", fixture_repositories()));
    run(&sandbox, "").succeeds();
    sandbox.write("results/count.txt", "n[] = 6\n");
    run(&sandbox, "").succeeds().says("kept 2");
    assert_eq!(sandbox.read("results/count.txt"), "n[] = 5\n");
    for file in ["0", "index.json"] {
        damage(&sandbox, "results", file);
        fs::remove_dir_all(sandbox.path("results")).unwrap();
        run(&sandbox, "").succeeds().says("is damaged").says("kept 0");
        assert_eq!(sandbox.read("results/count.txt"), "n[] = 5\n");
        run(&sandbox, "").succeeds().says("kept 2");
    }
    damage(&sandbox, "datasets", ".segment");
    sandbox
        .write("queries/count.boa", "n: output sum of int;\nvisit(input, visitor { before r: Revision -> n << 1; });");
    run(&sandbox, "").succeeds();
    assert_eq!(sandbox.read("results/count.txt"), "n[] = 41\n");
}

#[test]
fn a_failed_program_leaves_no_result() {
    let sandbox = study(&format!("format = 'csv'\n{PLAIN}"));
    let faults: [(&[u8], _); 4] = [
        (b"n: output sum of int;\nn << 1 / (len(input.name) * 0);", "queries/count.boa:2:"),
        (b"other: output sum of int;\nother << nothing;", "queries/count.boa:2:10"),
        (b"n: output sum of int;\nn << {@stop@};", "did you mean `step`?"),
        (b"\xff\xfen\0", "not UTF-8"),
    ];
    for (program, message) in faults {
        run(sandbox.write("queries/count.boa", COUNT), "").succeeds();
        assert!(sandbox.path("results/count/n.csv").exists());
        run(sandbox.write("queries/count.boa", program), "").fails(1, message).says("1 failed");
        assert!(!sandbox.path("results/count/n.csv").exists() && sandbox.path("results/names/names.csv").exists());
        assert!(!sandbox.read("results/study-record.json").contains("count"));
    }
}

#[test]
fn messages_point_at_what_the_user_wrote() {
    let sandbox = study(&PLAIN.replace("step = 1", "step = { file = 'step.boa' }\ninner = '1 + wrong'"));
    sandbox.write("queries/names.boa", COUNT);
    let outcome = run(sandbox.write("step.boa", "\n1 +\n  missing\n"), "").fails(1, "step.boa:3:3");
    assert_eq!(outcome.stderr.matches("step.boa:3:3").count(), 1);
    run(sandbox.write("step.boa", "{@inner@}"), "").fails(1, "study.toml:5:14");
    run(sandbox.write("step.boa", "1 + {@step@}"), "").fails(1, "step.boa:1:5").says("contain itself");
    run(sandbox.write("step.boa", "{@step@} {@step@}"), "").fails(1, "longer than");
}

#[test]
fn a_wrong_manifest_is_told_by_key_and_line() {
    for (old, new, key, line) in [
        ("path =", "wieght = 2\npath =", "unknown field `wieght`", 6),
        ("path =", "weight = -2\npath =", "`programs.weight`: the number must be", 6),
        ("path =", "release = 'soon'\npath =", "`programs.release`: invalid type", 6),
        ("path =", "dataset = 'al'\npath =", "did you mean `all`?", 6),
        ("path =", "name = '../up'\npath =", "`programs.name`", 6),
        ("'queries'", "'nowhere'", "cannot read nowhere", 6),
        ("'queries'", "'queries'\n[[programs]]\npath = 'queries'", "named `count` already", 8),
        ("sources =", "until = 'May'\nsources =", "`until`: `May` is not a date", 2),
        ("sources =", "exclude = 3\nsources =", "`datasets.all.exclude`: expected a string or a list", 2),
        ("step = 1", "step = { path = 'a' }", "`substitutions.step`: expected", 4),
        ("step = 1", "step = 1\nstep = 2", "duplicate key", 5),
        ("[datasets.all]", "format = 'xml'\n[datasets.all]", "`format`: unknown variant `xml`", 1),
        ("[datasets.all]", "now = 'then'\n[datasets.all]", "`now`", 1),
        ("[datasets.all]", "out = '/tmp'\n[datasets.all]", "`out`", 1),
    ] {
        run(&study(&PLAIN.replace(old, new)), "").fails(1, key).says(&format!("study.toml:{line}:"));
    }
    run(&study(PLAIN), "--data other=x").fails(2, "no dataset `other`; it has all");
    run(&study(PLAIN), "queries").fails(1, "neither a study.toml nor");
}

#[test]
fn results_never_replace_inputs() {
    let sandbox = study(&format!("out = 'notes'\n{}", PLAIN.replace("step = 1", "step = { file = 'count.txt' }")));
    std::os::unix::fs::symlink(".", sandbox.path("notes")).unwrap();
    run(sandbox.write("count.txt", "1"), "").fails(1, "notes/count.txt is an input");
    assert_eq!(sandbox.read("count.txt"), "1");

    let sandbox = study(&format!("out = 'code'\n{}", PLAIN.replace("FIXTURE", "code")));
    run(sandbox.write("code/names.txt", "mine"), "").fails(1, "among the study's data");
    assert_eq!(sandbox.read("code/names.txt"), "mine");
}

#[test]
fn a_record_brings_back_the_very_commits() {
    let sandbox =
        study(&PLAIN.replace("FIXTURE", "clones").replace("= 1", "= 'len(input.code_repositories[0].revisions)'"));
    clone(&sandbox, "ember", "clones/ember");
    run(&sandbox, "--verify").fails(1, "cannot read the study's record");
    run(&sandbox, "--seed 7").succeeds();
    let record = sandbox.read("results/study-record.json");

    git(&sandbox, "-C|clones/ember|commit|--allow-empty|-m|Later");
    clone(&sandbox, "canal", "clones/canal");
    run(&sandbox, "--out latest").succeeds().says("kept 0");
    assert_eq!(sandbox.read("latest/count.txt"), "n[] = 13\n");
    run(&sandbox, "--verify").succeeds().says("verified 2 files of 2 programs");
    run(&sandbox, "--pinned --fresh").succeeds();
    assert_eq!(sandbox.read("results/count.txt"), "n[] = 3\n");

    edit(&sandbox, "queries/count.boa", "<<", "<< 1 +");
    run(&sandbox, "--verify").fails(1, "count.txt differs").says("the text of `count` differs");
    fs::remove_dir_all(sandbox.path("clones/canal")).unwrap();
    run(&sandbox, "--pinned --record latest/study-record.json").fails(1, "lacks the recorded commits");
    assert_eq!(sandbox.read("results/count.txt"), "n[] = 3\n");
    assert_eq!(sandbox.read("results/study-record.json"), record);
}

#[test]
fn watching_reruns_on_save_and_outlasts_errors() {
    struct Watcher(Child);
    impl Drop for Watcher {
        fn drop(&mut self) {
            _ = (self.0.kill(), self.0.wait());
        }
    }
    let sandbox = study(PLAIN);
    let mut watcher = Watcher(command(&sandbox, "--watch").stderr(Stdio::piped()).spawn().unwrap());
    let (stderr, (sender, lines)) = (BufReader::new(watcher.0.stderr.take().unwrap()), mpsc::channel());
    std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let hear = |text: &str| while !lines.recv_timeout(Duration::from_secs(600)).unwrap().contains(text) {};
    let save =
        |file: &str, text: &str| fs::rename(sandbox.write("saving", text).path("saving"), sandbox.path(file)).unwrap();

    hear("ran 2 programs");
    let manifest = sandbox.read("study.toml");
    save("study.toml", "[[programs");
    hear("study.toml:1:");
    save("study.toml", &manifest.replace("step = 1", "step = 2"));
    hear("ran 1 program as 1 job and kept 1");
    assert_eq!(sandbox.read("results/count.txt"), "n[] = 10\n");
    save("queries/new.boa", "n: output sum of int; n << 3;");
    hear("ran 1 program as 1 job and kept 2");
    assert_eq!(sandbox.read("results/new.txt"), "n[] = 15\n");
}

const TEMPLATE: &str = r#"{
  "datasets": {"main": "2022 Jan/Java", "unused": "2022 Feb/Python"},
  "queries": {
    "java/odd.txt": {
      "query": "queries/odd.boa", "dataset": "main",
      "substitutions": [{"target": "{@who@}", "replacement": "\"hearth/ember\""}],
      "csv": {"output": "java/odd.csv", "test": ["1,\\.java$"], "drop": [0], "header": "file,n,text"}
    },
    "java/owners.txt": {
      "query": "queries/owners.boa", "dataset": "main", "csv": "java/owners.csv",
      "processors": {
        "gendupes.py": {"output": "data/txt/java/dupes.txt", "csv": "java/dupes.csv", "cacheclean": ["java/*-deduped.parquet"]},
        "other.py": {"output": "data/txt/other.txt"}
      }
    }
  },
  "substitutions": [{"target": "{@who@}", "replacement": "nobody"}, {"target": "{@only@}", "file": "only.boa"}],
  "analyses": {"rq1.py": {"input": ["java/odd.csv"]}}
}"#;

fn template(save: impl Fn(&str) -> String) -> Sandbox {
    let sandbox = study("");
    fs::remove_file(sandbox.path("study.toml")).unwrap();
    let odd = "o: output collection[string][int] of string;\n{@only@}\no[\"a][b.JAVA\"][1] << \"x][\\\"y\\\"\\nz\";\n";
    let owners = "o: output collection[string] of string;\no[splitall(input.name, `/`)[0]] << input.name;\n";
    sandbox
        .write("study-config.json", save(TEMPLATE))
        .write("boa/snippets/only.boa", save("if (input.name == {@who@})\n"));
    sandbox.write("boa/queries/odd.boa", save(odd)).write("boa/queries/owners.boa", save(owners));
    std::os::unix::fs::symlink(fixture(), sandbox.path("fixture")).unwrap();
    sandbox
}

#[test]
fn a_template_gets_the_files_that_its_analyses_expect() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for sandbox in [template(str::to_owned), template(windows)] {
        run(&sandbox, "").fails(1, "--data main=PATH");
        sandbox.write("data/parquet/java/rq1-deduped.parquet", "").write("data/parquet/java/mine.parquet", "");
        run(&sandbox, "--data main=fixture").succeeds().says("does not run bin/other.py");
        assert_eq!(sandbox.read("data/csv/java/odd.csv"), "file,n,text\n\"a][b.JAVA\",\"1\",\"x][\"\"y\"\"\nz\"\n");
        assert_eq!(sandbox.read("data/csv/java/owners.csv").lines().count(), 5);
        assert_eq!(
            sandbox.read("data/txt/java/dupes.txt"),
            "o[harbour] = harbour/almanac\no[harbour] = harbour/canal\n"
        );
        assert!(sandbox.read("data/csv/java/dupes.csv").starts_with("\"o\",\"harbour\",\"harbour/almanac\"\n"));
        assert!(!sandbox.path("data/parquet/java/rq1-deduped.parquet").exists());
        assert!(sandbox.path("data/parquet/java/mine.parquet").exists());

        sandbox.write("study.toml", windows("template = 'study-config.json'\n[datasets.main]\nsources = 'fixture'\n"));
        edit(&sandbox, "study-config.json", "\"drop\": [0]", "\"drop\": [0, 1, 3]");
        run(&sandbox, "").succeeds().says("ran 0 programs");
        assert_eq!(sandbox.read("data/csv/java/odd.csv"), "file,n,text\n\"1\"\n");
        run(&sandbox, "--verify").succeeds().says("verified 6 files");

        edit(&sandbox, "boa/snippets/only.boa", "name", "nmae");
        run(&sandbox, "").fails(1, "boa/snippets/only.boa:1:11");
        assert!(!sandbox.path("data/csv/java/odd.csv").exists() && !sandbox.path("data/txt/java/odd.txt").exists());
    }
}

#[test]
fn the_documented_template_runs() {
    let [_, (manifest, commands)] = documented_studies();
    let sandbox = template(|text| text.replace("\"main\"", "\"kotlin\"").replace("unused", "python"));
    clone(&sandbox, "ember", "clones/java/ember");
    fs::copy(checkout("tests/fixture/projects.json"), sandbox.path("java.json")).unwrap();
    shell(&sandbox, &commands).succeeds().says("ran 2 programs");
    run(sandbox.write("study.toml", manifest), "").succeeds().says("kept 2");
}

#[test]
fn a_wrong_template_is_told_by_key_and_line() {
    for (old, new, message, line) in [
        ("\"drop\"", "\"dorp\"", "unknown field `dorp`", 7),
        ("[0]", "[\"0\"]", "`queries.java/odd.txt.csv.drop`: invalid type", 7),
        ("1,\\\\.java$", "1,(", "csv.test`", 7),
        ("\"java/owners.csv\"", "\"../../study-config.json\"", "relative path without", 10),
        ("data/txt/java/dupes.txt", "bin/gendupes.py", "belongs in data/", 12),
        ("\"main\", \"csv\"", "\"mian\", \"csv\"", "did you mean `main`?", 10),
        ("only.boa", "lost.boa", "cannot read boa/snippets/lost.boa", 17),
    ] {
        let sandbox = template(|text| text.replace(old, new));
        run(&sandbox, "--data main=fixture").fails(1, message).says(&format!("study-config.json:{line}:"));
    }
    let sandbox = template(|text| text.replace("java/dupes.txt", "java/owners.txt"));
    run(&sandbox, "--data main=fixture").fails(1, "would write data/txt/java/owners.txt twice");
}
