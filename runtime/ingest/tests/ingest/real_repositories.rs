//! Inputs that have broken mining tools.

use std::fs;

use boa_fuse_ingest::{Gap, Selection};
use boa_fuse_job::schema::{ChangedFile, CodeRepository, Person, Revision};

use crate::support::{Lab, Repository, class, delete, git, kind, put, put_as, snapshots};

#[test]
fn links_and_submodules_are_not_source() {
    let lab = Lab::new();
    let repository = lab.repository("links");
    let submodule = |name: &str| format!("M 160000 {} {name}\n", "1".repeat(40)).into_bytes();
    let source = class([1]);
    repository.commit("root", &[submodule("m.java"), put("a.java", &source), put("b.java", class([2]))]);
    repository.commit("swap", &[put_as("120000", "a.java", &source), submodule("b.java"), put("m.java", "")]);
    lab.ingest();
    assert_eq!(lab.changes(), ["ADDED a.java, ADDED b.java", "MODIFIED a.java, DELETED b.java, ADDED m.java"]);
    assert_eq!(lab.head(), ["a.java OTHER", "m.java SOURCE_JAVA_JLS2"]);
}

#[test]
fn files_that_are_not_utf8_are_kept_and_parsed() {
    let lab = Lab::new();
    let files = [put(b"\xE9.java", b"class A {} // caf\xE9"), put(b"\xE8.java", "\u{feff}class B {}")];
    lab.repository("bytes").commit("root", &files);
    lab.ingest();
    assert_eq!(lab.head(), [r"\xE8.java SOURCE_JAVA_JLS2", r"\xE9.java SOURCE_JAVA_JLS2"]);
}

#[test]
fn people_and_messages_that_are_not_utf8_are_kept() {
    let lab = Lab::new();
    let repository = lab.repository("bytes");
    repository.raw_commit(b"author Ren\xE9 <r@x> 1 +0000\ncommitter C <c@x> 1 +0000\n\ncaf\xE9\n");
    repository.raw_commit(b"author Ren\xE9 <r@x> 2 +0000\ncommitter C <c@x> 2 +0000\nencoding ISO-8859-1\n\ncaf\xE9\n");
    repository.raw_commit(b"author Nobody\ncommitter <> 3 +0000\n");
    lab.ingest();
    assert_eq!(lab.logs(), ["caf\\xE9\n", "café\n", ""]);
    lab.read(|code| {
        let authors = code.nodes(CodeRepository::revisions).filter_map(|revision| revision.node(Revision::author));
        assert!(authors.map(|author| author.text(Person::username)).eq([r"Ren\xE9", "René", "Nobody"]));
    });
}

#[test]
fn odd_times_are_kept() {
    let lab = Lab::new();
    let repository = lab.repository("times");
    for time in ["1312735823 +51800", "0 +0000", "-86400 -0100", "5000000000", "soon +0000"] {
        repository.raw_commit(format!("author A <a@x> {time}\ncommitter A <a@x> {time}\n\n").as_bytes());
    }
    lab.ingest();
    lab.read(|code| {
        let times = code.nodes(CodeRepository::revisions).map(|revision| revision.number(Revision::commit_date));
        assert!(times.eq([1_312_735_823, 0, -86_400, 5_000_000_000, 0].map(|second| second * 1_000_000)));
    });
}

/// A repository outside those that the lab ingests, with three versions of a file.
fn upstream(lab: &Lab) -> Repository {
    let upstream = Repository::new(lab.path("upstream"), &[]);
    upstream.git(&["config", "uploadpack.allowFilter", "true"]);
    for version in 1..=3 {
        upstream.commit(&version.to_string(), &[put("A.java", class([version]))]);
    }
    upstream
}

#[test]
fn a_shallow_clone_is_mined_and_can_be_deepened() {
    let lab = Lab::new();
    git(&lab.path(""), &["clone", "--depth=2", &upstream(&lab).url(), "repos/clone"], b"");
    let summary = lab.ingest();
    assert_eq!(summary.gaps, [Gap { name: "clone".into(), is_shallow: true, missing_objects: 0 }]);
    assert!(summary.warnings().collect::<String>().starts_with("clone is a shallow clone"));
    assert_eq!(lab.changes(), ["ADDED A.java", "MODIFIED A.java"]);

    git(&lab.path("repos/clone"), &["fetch", "--unshallow"], b"");
    assert_eq!(lab.ingest().gaps, []);
    lab.assert_fresh();
}

#[test]
fn a_partial_clone_is_mined_and_nothing_is_fetched() {
    let lab = Lab::new();
    git(&lab.path(""), &["clone", "--filter=blob:none", &upstream(&lab).url(), "repos/clone"], b"");
    let objects = || git(&lab.path("repos/clone"), &["count-objects", "-v"], b"");
    let before = objects();
    let summary = lab.ingest();
    assert_eq!((summary.commits, summary.parse_failures, summary.gaps[0].missing_objects), (3, 2, 2));
    assert_eq!(lab.head(), ["A.java SOURCE_JAVA_JLS2"]);
    assert_eq!(objects(), before);
    assert_eq!(lab.ingest().unchanged, 1);

    git(&lab.path("repos/clone"), &["log", "--patch"], b"");
    assert_eq!(lab.ingest().parse_failures, 0);
    lab.assert_fresh();
}

#[test]
fn missing_commits_and_trees_leave_the_rest() {
    let lab = Lab::new();
    let repository = lab.repository("holes");
    repository.commit("lost", &[put("a", "1")]);
    repository.commit("kept", &[put("b", "2")]);
    repository.commit("last", &[put("lost/c", "3"), put("d", "4")]);
    for object in [repository.object("main~2"), repository.object("main:lost")] {
        fs::remove_file(object).unwrap();
    }
    assert_eq!(lab.ingest().gaps[0].missing_objects, 2);
    assert_eq!(lab.changes(), ["ADDED a, ADDED b", "ADDED d"]);
}

#[test]
fn an_empty_repository_is_a_project() {
    let lab = Lab::new();
    lab.repository("empty");
    assert_eq!(lab.ingest().projects, 1);
    assert_eq!((lab.logs().len(), lab.head().len()), (0, 0));
}

#[test]
fn a_detached_or_unborn_head_is_mined() {
    let lab = Lab::new();
    let repository = lab.repository("detached");
    repository.commit("root", &[put("a", "1")]);
    repository.git(&["checkout", "--detach", &repository.commit_on("side", &["main"], "detached", &[put("b", "2")])]);
    repository.git(&["branch", "-D", "side"]);
    lab.ingest();
    assert_eq!(lab.head(), ["a OTHER", "b OTHER"]);

    repository.git(&["symbolic-ref", "HEAD", "refs/heads/never-made"]);
    lab.ingest();
    assert_eq!(lab.head(), ["a OTHER"]);
}

#[test]
fn a_worktree_has_its_own_head() {
    let lab = Lab::new();
    let upstream = upstream(&lab);
    upstream.git(&["worktree", "add", "-b", "older", "../repos/tree", "main~1"]);
    lab.ingest();
    assert_eq!(lab.logs(), ["1", "2", "3"]);
    assert_eq!(lab.read(|code| code.number(CodeRepository::head)), 1);
}

#[test]
fn sha256_is_mined() {
    let lab = Lab::new();
    let repository = Repository::new(lab.path("repos/long"), &["--object-format=sha256"]);
    repository.commit("root", &[put("a/A.java", class([1]))]);
    let id = repository.commit("move", &[delete("a"), put("b/A.java", class([1]))]);
    for source in [repository.path.display().to_string(), repository.url()] {
        lab.ingest_from(source);
        assert_eq!(lab.changes(), ["ADDED a/A.java", "RENAMED b/A.java<-a/A.java"]);
        lab.read(|code| assert_eq!(code.nodes(CodeRepository::revisions).nth(1).unwrap().text(Revision::id), id));
    }
}

#[test]
fn references_are_read_in_either_format() {
    // Git 2.46 brought the `refs` command, and has reftables.
    let knows_reftables = git(".".as_ref(), &["--list-cmds=builtins"], b"").lines().any(|command| command == "refs");
    let formats: &[&[&str]] = if knows_reftables { &[&[], &["--ref-format=reftable"]] } else { &[&[]] };
    for format in formats {
        let mut lab = Lab::new();
        let repository = Repository::new(lab.path("repos/references"), format);
        assert_eq!(lab.ingest().commits, 0);
        repository.commit("root", &[put("a", "1")]);
        repository.git(&["tag", "-am", "first", "v1"]);
        let update = [b"create refs/heads/caf\xE9 ", repository.commit("next", &[]).as_bytes(), b"\n"].concat();
        git(&repository.path, &["update-ref", "--stdin"], &update);
        repository.git(&["symbolic-ref", "refs/heads/alias", "refs/heads/main"]);
        lab.ingest();
        let branches: Vec<_> = lab.read(|code| code.texts(CodeRepository::branch_names).map(str::to_owned).collect());
        assert_eq!(branches, [r"refs/heads/caf\xE9", "refs/heads/main"]);
        lab.options.selection.rev = Some("v1".into());
        lab.ingest();
        assert_eq!(lab.logs(), ["root"]);
    }
}

#[test]
fn remote_tracking_branches_count_only_on_request() {
    let mut lab = Lab::new();
    let upstream = upstream(&lab);
    upstream.commit_on("side", &["main"], "side", &[]);
    git(&lab.path(""), &["clone", &upstream.url(), "repos/clone"], b"");
    assert_eq!(lab.ingest().commits, 3);
    lab.options.selection = Selection { all_branches: true, ..Selection::default() };
    assert_eq!(lab.ingest().commits, 4);
    let branches = ["refs/heads/main", "refs/remotes/origin/main", "refs/remotes/origin/side"];
    lab.read(|code| assert!(code.texts(CodeRepository::branch_names).eq(branches)));
}

#[test]
fn exact_renames_are_found_among_thousands() {
    let lab = Lab::new();
    let repository = lab.repository("flood");
    // Of every five files, two are equal to each other, and two change entirely as they move.
    let files = |folder: &'static str| {
        (0..5000).map(move |file| match file % 5 {
            0 => put(format!("{folder}/{file}"), file.to_string()),
            1 | 2 => put(format!("{folder}/{file}"), "equal"),
            _ => put(format!("{folder}/{file}"), format!("{folder} {file}")),
        })
    };
    repository.commit("root", &files("old").collect::<Vec<_>>());
    repository.commit("move", &files("new").chain([delete("old")]).collect::<Vec<_>>());
    lab.ingest();
    let changes = lab.changes().remove(1);
    assert_eq!(["RENAMED", "ADDED", "DELETED"].map(|change| changes.matches(change).count()), [3000, 2000, 2000]);
    assert!(changes.contains("RENAMED new/4995<-old/4995,") && changes.contains("RENAMED new/21<-old/21,"));
}

#[test]
fn extreme_files_are_parsed_or_counted() {
    let lab = Lab::new();
    let field = |value: String| format!("class A {{ int a = {value}; }}");
    let nested = |depth| field(format!("{}1{}", "(".repeat(depth), ")".repeat(depth)));
    let files = [
        put("Abyss.java", nested(200_000)),
        put("Deep.java", nested(10_000)),
        put("Large.java", field(format!("\"{}\"", "x".repeat(10 << 20)))),
        put("Sum.java", field(["1"; 10_000].join(" + "))),
    ];
    lab.repository("extreme").commit("root", &files);
    assert_eq!(lab.ingest().parse_failures, 1);
    let parsed = ["Deep", "Large", "Sum"].map(|name| format!("{name}.java SOURCE_JAVA_JLS2"));
    assert_eq!(lab.head()[1..], parsed);
}

#[test]
fn corrupt_repositories_are_named_and_the_rest_ingested() {
    let lab = Lab::new();
    let [_, blob, head, pack, gone] = ["good", "blob", "head", "pack", "gone"].map(|name| {
        let repository = lab.repository(name);
        repository.commit("root", &[put("A.java", class(0..50))]);
        repository
    });
    let overwrite = |path, bytes: &[u8]| fs::remove_file(&path).and_then(|()| fs::write(&path, bytes)).unwrap();
    overwrite(blob.object("main:A.java"), b"noise");
    overwrite(head.path.join(".git/HEAD"), b"noise");
    fs::remove_file(gone.object("main")).unwrap();
    pack.git(&["repack", "-ad"]);
    let mut packs = fs::read_dir(pack.path.join(".git/objects/pack")).unwrap().map(|entry| entry.unwrap().path());
    let path = packs.find(|path| path.extension().unwrap() == "pack").unwrap();
    overwrite(path.clone(), &fs::read(path).unwrap()[..100]);

    let summary = lab.ingest();
    assert!(summary.failures.iter().map(|failure| &failure.name).eq(["blob", "gone", "head", "pack"]), "{summary:?}");
    assert!(summary.failures[0].to_string().starts_with("blob was not ingested: cannot read object"), "{summary:?}");
    assert!(lab.projects(|_| ()).keys().eq(["good"]));
}

#[test]
fn older_versions_leave_the_snapshot() {
    let lab = Lab::new();
    let repository = lab.repository("stale");
    repository.commit("root", &[put("A.java", class([1])), put("B.java", class([2]))]);
    repository.commit("next", &[put("A.java", "class {"), delete("B.java"), put("C.java", class([2]))]);
    lab.ingest();
    lab.read(|code| {
        let files =
            snapshots(code).remove(1).into_iter().map(|(name, file)| (name, kind(file), file.flag(ChangedFile::ast)));
        assert!(files.eq([("A.java", "SOURCE_JAVA_ERROR", false), ("C.java", "SOURCE_JAVA_JLS2", true)]));
    });
}

#[test]
fn nothing_in_a_repository_is_executed() {
    let lab = Lab::with(Selection { mailmap: true, rev: Some("main".into()), ..Selection::default() });
    let repository = lab.repository("configured");
    repository.commit("root", &[put(".gitattributes", "* filter=f diff=f"), put("A.java", class(0..9))]);
    repository.commit("move", &[delete("A.java"), put("B.java", class(1..9))]);
    let touch = format!("touch {}", lab.path("executed").display());
    for key in ["core.fsmonitor", "core.pager", "filter.f.smudge", "filter.f.clean", "diff.f.textconv", "diff.external"]
    {
        repository.git(&["config", key, &touch]);
    }
    repository.git(&["config", "diff.renames", "false"]);
    lab.ingest();
    assert_eq!(lab.changes()[1], "RENAMED B.java<-A.java");
    assert!(!lab.path("executed").exists());
}
