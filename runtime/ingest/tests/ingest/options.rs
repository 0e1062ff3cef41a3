//! Choosing commits and files.

use boa_fuse_ingest::{Selection, pins};
use boa_fuse_job::schema::{CodeRepository, Person, Revision};

use crate::support::{Lab, Repository, content, delete, put};

/// Commits on 1 to 5 January 2020. The side branch is merged last, and then deleted.
fn merged(lab: &Lab) -> Repository {
    let repository = lab.repository("merged");
    repository.commit("root", &[put("a", "1")]);
    repository.commit("main", &[put("b", "2")]);
    repository.git(&["tag", "-am", "first", "v1"]);
    repository.commit_on("side", &["main~1"], "side", &[put("c", "3")]);
    repository.commit_on("side", &["side"], "later", &[put("d", "4")]);
    repository.commit_on("main", &["main", "side"], "merge", &[put("c", "3"), put("d", "4")]);
    repository.git(&["branch", "-D", "side"]);
    repository
}

#[test]
fn rev_chooses_the_head_and_its_ancestors() {
    let mut lab = Lab::new();
    merged(&lab);
    for (rev, logs) in [("v1", &["root", "main"][..]), ("main^2", &["root", "side", "later"])] {
        lab.options.selection.rev = Some(rev.into());
        lab.ingest();
        assert_eq!(lab.logs(), logs);
        lab.assert_fresh();
    }
    lab.options.selection.rev = Some("v2".into());
    assert_eq!(lab.refusal(lab.path("repos")), "merged was not ingested: it has no revision `v2`");
    assert_eq!(lab.logs().len(), 3);
}

#[test]
fn until_keeps_what_git_log_would_and_moves_the_head_back() {
    let mut lab = Lab::new();
    merged(&lab);
    for (until, logs, head) in [
        ("2020-01-03", &["root", "main", "side"][..], &["a OTHER", "b OTHER"][..]),
        ("2020-01-02T12:59:59+01:00", &["root"], &["a OTHER"]),
        ("2020-01-02 12:00", &["root", "main"], &["a OTHER", "b OTHER"]),
        ("2019-12-31", &[], &[]),
    ] {
        lab.options.selection.until = Some(until.into());
        lab.ingest();
        assert_eq!(lab.logs(), logs);
        assert_eq!(lab.head(), head);
    }
    lab.options.selection.until = Some("last week".into());
    assert!(lab.refusal(lab.path("repos")).starts_with("`last week` is not a date"));
}

#[test]
fn pins_give_the_same_project_after_the_repository_moves_on() {
    let mut lab = Lab::with(Selection { until: Some("2020-01-03".into()), ..Selection::default() });
    let repository = merged(&lab);
    lab.ingest();
    let before = lab.projects(content);
    lab.options.pins = serde_json::from_str(&serde_json::to_string(&pins(&lab.dataset()).unwrap()).unwrap()).unwrap();
    lab.options.selection = Selection::default();

    repository.commit_on("new", &["main"], "new", &[put("e", "5")]);
    repository.git(&["tag", "-d", "v1"]);
    std::fs::remove_dir_all(lab.path("out")).unwrap();
    lab.ingest();
    assert_eq!(lab.projects(content), before);

    lab.options.pins.get_mut("merged").unwrap().head = Some("1".repeat(40));
    assert!(lab.refusal(lab.path("repos")).contains("does not have the pinned commit 1111"));
}

#[test]
fn patterns_choose_files() {
    let mut lab = Lab::new();
    let repository = lab.repository("globs");
    let names = ["A.java", "src/B.java", "src/c.txt", "src/test/D.java", "test/E.java"];
    repository.commit("root", &names.map(|name| put(name, name)));
    repository.commit("move", &[delete("test/E.java"), put("src/E.java", "test/E.java")]);
    for (include, exclude, changes) in [
        ("*.java", "test", ["ADDED A.java, ADDED src/B.java", "ADDED src/E.java"]),
        ("./src/", "src/*.java", ["ADDED src/c.txt, ADDED src/test/D.java", ""]),
        ("**/test/**", "/src", ["ADDED test/E.java", "DELETED test/E.java"]),
    ] {
        lab.options.selection =
            Selection { include: vec![include.into()], exclude: vec![exclude.into()], ..Selection::default() };
        lab.ingest();
        assert_eq!(lab.changes(), changes);
    }
}

#[test]
fn the_mailmap_at_the_head_applies_on_request() {
    let mut lab = Lab::new();
    let repository = lab.repository("people");
    repository.commit("root", &[put(".mailmap", "\u{feff}Ann Smith <smith@example.org> <ANN@example.org>\r\n")]);
    let first_author = |lab: &Lab| {
        lab.ingest();
        lab.read(|code| {
            let author = code.node(CodeRepository::revisions).unwrap().node(Revision::author).unwrap();
            format!("{} <{}>", author.text(Person::username), author.text(Person::email))
        })
    };
    assert_eq!(first_author(&lab), "Ann <ann@example.org>");
    lab.options.selection.mailmap = true;
    assert_eq!(first_author(&lab), "Ann Smith <smith@example.org>");
    repository.commit("marry", &[put(".mailmap", "Ann Jones <ann@example.org>\n")]);
    assert_eq!(first_author(&lab), "Ann Jones <ann@example.org>");
}
