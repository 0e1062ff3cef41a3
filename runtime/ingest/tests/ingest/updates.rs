//! Bringing a dataset up to date.

use std::collections::BTreeMap;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use boa_fuse_dataset::{Level, Manifest, Needs, Writer};
use boa_fuse_job::forest::{Builder, Node};
use boa_fuse_job::schema::{ChangedFile, CodeRepository, NodeType, Project, Revision};

use crate::support::{Lab, Repository, class, delete, put};

fn two_commits(lab: &Lab, name: &str) -> Repository {
    let repository = lab.repository(name);
    repository.commit("root", &[put("A.java", class([1])), put("B.java", "class {")]);
    repository.commit("edit", &[put("A.java", class([2]))]);
    repository
}

#[test]
fn only_new_commits_are_read() {
    let lab = Lab::new();
    let [repository, _] = ["changing", "still"].map(|name| two_commits(&lab, name));
    lab.ingest();
    let summary = lab.ingest();
    assert_eq!(summary.to_string(), "2 projects, 4 commits, 6 file versions (2 did not parse); nothing new");

    // The new commit is older than the last, so positions shift.
    repository.clock.set(repository.clock.get() - 100_000);
    repository.commit_on("side", &["main~1"], "side", &[put("A.java", class([3]))]);
    let summary = lab.ingest();
    assert_eq!((summary.commits, summary.commits_read, summary.files_parsed, summary.unchanged), (5, 1, 1, 1));
    lab.assert_fresh();
    assert_eq!(lab.dataset().segments().len(), 1);
}

#[test]
fn a_rewritten_branch_is_noticed() {
    let lab = Lab::new();
    let repository = two_commits(&lab, "rewritten");
    lab.ingest();
    repository.commit_on("main", &["main~1"], "amended", &[delete("B.java")]);
    assert_eq!(lab.ingest().commits_read, 1);
    assert_eq!(lab.logs(), ["root", "amended"]);
    lab.assert_fresh();
}

#[test]
fn a_project_whose_id_changes_is_not_kept_twice() {
    let mut lab = Lab::new();
    two_commits(&lab, "only");
    lab.ingest();
    fs::write(lab.path("projects.json"), r#"[{"id": 7, "name": "only"}]"#).unwrap();
    lab.options.selection.metadata = Some(lab.path("projects.json"));
    assert_eq!(lab.ingest().projects, 1);
}

#[test]
fn a_source_that_is_gone_leaves_the_dataset_only_when_pruned() {
    let mut lab = Lab::new();
    let [gone, _] = ["gone", "kept"].map(|name| two_commits(&lab, name));
    lab.ingest();
    fs::remove_dir_all(gone.path).unwrap();
    let summary = lab.ingest();
    assert_eq!((summary.projects, summary.removed), (2, 0));
    assert!(summary.notes[0].contains("such as gone; --prune"));
    lab.options.prune = true;
    let summary = lab.ingest();
    assert_eq!((summary.projects, summary.removed, summary.commits_read), (1, 1, 0));
    lab.assert_fresh();
}

#[test]
fn a_deeper_need_parses_only_what_it_adds() {
    let mut lab = Lab::new();
    let repository = two_commits(&lab, "levels");
    let keys = |code: Node<'_>| -> Vec<_> {
        let files = code.nodes(CodeRepository::revisions).flat_map(|revision| revision.nodes(Revision::files));
        files.map(|file| file.number(ChangedFile::key)).collect()
    };
    let mut all_keys = Vec::new();
    for (level, files_parsed) in [(Level::None, 0), (Level::Head, 2), (Level::All, 1)] {
        lab.options.needs = Needs { revisions: true, parsed: level, trees: Level::None };
        assert_eq!(lab.ingest().files_parsed, files_parsed);
        assert_eq!(lab.dataset().manifest().parsed, level);
        lab.assert_fresh();
        all_keys.push(lab.read(keys));
    }
    assert!(all_keys.iter().all(|keys| *keys == all_keys[0] && !keys.contains(&0)));

    lab.options.needs = Needs::default();
    assert_eq!(lab.ingest().unchanged, 1);
    repository.commit("more", &[put("C.java", class([3]))]);
    assert_eq!(lab.ingest().files_parsed, 1);
    assert_eq!(lab.dataset().manifest().parsed, Level::All);
}

#[test]
fn an_interrupted_ingest_resumes() {
    let mut lab = Lab::new();
    for name in ["a", "b"] {
        lab.repository(name).commit("large", &[put("A.java", class(0..20_000))]);
    }
    lab.options.workers = 1;
    lab.options.progress = Box::new(|progress| assert!(progress.repositories_done < 2, "interrupted"));
    assert!(catch_unwind(AssertUnwindSafe(|| lab.ingest())).is_err());
    assert!(!boa_fuse_dataset::is_dataset(lab.path("out")));

    lab.options.progress = Box::new(|_| ());
    let summary = lab.ingest();
    assert_eq!((summary.projects, summary.unchanged, summary.commits_read), (2, 1, 1));
    lab.assert_fresh();
}

#[test]
fn a_lost_segment_is_made_again() {
    let lab = Lab::new();
    two_commits(&lab, "lost");
    lab.ingest();
    fs::remove_file(lab.path("out").join(&lab.dataset().segments()[0].file)).unwrap();
    assert_eq!(lab.ingest().commits_read, 2);
    lab.assert_fresh();
}

#[test]
fn a_lost_segment_that_no_source_makes_again_is_named() {
    let lab = Lab::new();
    let [lost, other] = ["lost", "other"].map(|name| two_commits(&lab, name));
    lab.ingest_from(lost.path);
    fs::remove_file(lab.path("out").join(&lab.dataset().segments()[0].file)).unwrap();
    let notes = lab.ingest_from(other.path).notes;
    assert_eq!(
        notes,
        ["dropped 1 project whose segment file is missing or cut, such as lost; ingest their sources again"]
    );
}

#[test]
fn a_repository_joins_imported_projects_that_are_not_in_order() {
    let (lab, mut builder, mut random) = (Lab::new(), Builder::default(), fastrand::Rng::with_seed(1));
    let projects = ["z", "a"].map(|id| {
        let open = builder.open();
        [Project::id, Project::name].into_iter().for_each(|role| builder.text(role, id));
        builder.text(Project::description, &(0..50_000).map(|_| random.alphanumeric()).collect::<String>());
        builder.close(open, NodeType::Project, 0)
    });
    let writer = Writer::open(lab.path("out")).unwrap();
    let segments = vec![writer.write_segment(builder.forest(), &projects, Builder::default().forest()).unwrap()];
    let mut manifest = Manifest { segments, lacks: ["main_language".into()].into(), ..Manifest::default() };
    manifest.rank_as_listed();
    writer.commit(&manifest).and_then(|()| writer.finish()).unwrap();

    two_commits(&lab, "m");
    lab.ingest();
    let ranks: BTreeMap<_, _> = lab.dataset().manifest().projects().map(|it| (it.rank, it.id.clone())).collect();
    assert!(ranks.values().eq(["a", "m", "z"]));
    assert!(lab.dataset().manifest().lacks.contains("main_language"));
}

#[test]
fn the_bytes_do_not_depend_on_the_workers() {
    let mut lab = Lab::new();
    for name in ["a", "b", "c"] {
        let files: Vec<_> = (0..40).map(|file| put(format!("{name}{file}.java"), class(file..50))).collect();
        lab.repository(name).commit("root", &files);
    }
    let [one, many] = [1, 7].map(|workers| {
        lab.options.workers = workers;
        lab.ingest();
        let manifest = lab.dataset().manifest().clone();
        fs::remove_dir_all(lab.path("out")).unwrap();
        manifest
    });
    assert_eq!(one, many);
}
