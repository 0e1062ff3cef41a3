//! Sources that have the id of a project from another place.

use std::fs;

use boa_fuse_dataset::Writer;
use boa_fuse_ingest::{Source, commit, ingest, ingest_one, list};

use crate::support::{Lab, Repository, class, git, put};

/// A repository whose only commit is its own.
fn unrelated(lab: &Lab, name: &str) -> Repository {
    let repository = lab.repository(name);
    repository.commit(name, &[put("A.java", class([1]))]);
    repository
}

#[test]
fn an_unrelated_repository_replaces_a_project_only_when_pruning() {
    let mut lab = Lab::new();
    let [ann, bob, other] = ["ann/utils", "bob/utils", "other"].map(|name| unrelated(&lab, name));
    lab.ingest_from(&ann.path);
    fs::remove_dir_all(&ann.path).unwrap();
    for source in [Source::from(&bob.path), bob.url().into()] {
        let refusal = lab.refusal(source);
        assert!(["ann/utils", "bob/utils", "--metadata", "--prune"].iter().all(|it| refusal.contains(it)), "{refusal}");
        assert_eq!(lab.logs(), ["ann/utils"]);
    }
    let summary = ingest(&[(&bob.path).into(), other.path.into()], &lab.path("out"), &lab.options).unwrap();
    assert_eq!((summary.projects, summary.failures.len()), (2, 1));

    lab.options.prune = true;
    lab.ingest_from(&bob.path);
    assert_eq!(lab.logs(), ["bob/utils"]);
}

#[test]
fn a_cluster_refuses_an_unrelated_repository_too() {
    let lab = Lab::new();
    let [ann, bob, other] = ["ann/utils", "bob/utils", "other"].map(|name| unrelated(&lab, name));
    lab.ingest_from(&ann.path);
    let listing = list(&[bob.path.into(), other.path.into()], &lab.options.selection).unwrap();
    for (prune, failures) in [(false, 1), (true, 0)] {
        let writer = Writer::open(lab.path("out")).unwrap();
        let mined =
            listing.repositories.iter().map(|it| (it, Ok(ingest_one(it, writer.path(), &lab.options).unwrap())));
        let mined = mined.collect();
        let summary = commit(writer, mined, prune).unwrap();
        assert_eq!((summary.projects, summary.failures.len()), (2, failures));
        assert_eq!(lab.projects(|project| format!("{project:?}").contains("ann/utils"))["utils"], !prune);
    }
}

#[test]
fn a_repository_updates_its_project_when_rewritten_moved_or_cloned_again() {
    let lab = Lab::new();
    let mut repository = unrelated(&lab, "ann/utils");
    lab.ingest_from(&repository.path);
    repository.git(&["update-ref", "-d", "refs/heads/main"]);
    for log in ["root", "draft"] {
        repository.commit(log, &[]);
    }
    lab.ingest_from(&repository.path);
    assert_eq!(lab.logs(), ["root", "draft"]);

    fs::rename(lab.path("repos/ann"), lab.path("repos/moved")).unwrap();
    repository.path = lab.path("repos/moved/utils");
    repository.commit_on("main", &["main~1"], "amended", &[]);
    lab.ingest_from(&repository.path);
    assert_eq!(lab.logs(), ["root", "amended"]);

    // This clone has no commit in common with the project.
    repository.commit("latest", &[]);
    git(&lab.path(""), &["clone", "--depth=1", &repository.url(), "again/utils"], b"");
    lab.ingest_from(lab.path("again/utils"));
    assert_eq!(lab.logs(), ["latest"]);
}

#[test]
fn a_fork_replaces_a_project_only_if_it_has_all_its_commits() {
    let lab = Lab::new();
    let [ann, bob] = ["ann/utils", "bob/utils"].map(|name| lab.repository(name));
    assert_eq!(ann.commit("root", &[]), bob.commit("root", &[]));
    ann.commit("hers", &[]);
    ann.commit_on("draft", &["main"], "unmerged", &[]);
    bob.commit("his", &[]);
    lab.ingest_from(&ann.path);
    assert!(lab.refusal(&bob.path).contains("would replace another project"));

    bob.git(&["fetch", &ann.url(), "main:hers"]);
    assert!(lab.refusal(&bob.path).contains("would replace another project"));

    bob.git(&["fetch", &ann.url(), "draft:draft"]);
    assert!(lab.ingest_from(&bob.path).notes[0].starts_with("replaced 1 project from another place"));
}

#[test]
fn a_plain_folder_is_known_by_its_files() {
    let lab = Lab::new();
    for (owner, fields) in [("ann", [1, 2, 3]), ("bob", [1, 5, 6])] {
        for (name, field) in ["A", "B", "C"].into_iter().zip(fields) {
            lab.write(&format!("{owner}/src/{name}.java"), class([field]));
        }
    }
    lab.ingest_from(lab.path("ann/src"));
    fs::rename(lab.path("ann"), lab.path("moved")).unwrap();
    assert!(lab.refusal(lab.path("bob/src")).contains("would replace another project"));
    lab.write("moved/src/C.java", class([4]));
    assert_eq!(lab.ingest_from(lab.path("moved/src")).files_parsed, 1);
}
