//! The order of commits, their files, and renames.

use boa_fuse_job::forest::Node;
use boa_fuse_job::schema::{ChangeKind, ChangedFile, CodeRepository, Revision};

use crate::support::{Lab, class, delete, put, put_as, snapshots};

#[test]
fn random_histories_agree_with_git() {
    const NAMES: [&str; 8] = ["a", "a/B.java", "a.java", "a-b/C.java", "a/b/c", "a/b", "D.java", "e/f/g/H.java"];
    for mut seed in 1..=3_u64 {
        let mut random = |below: usize| {
            seed = boa_fuse_job::hash::mix(seed, 1);
            seed as usize % below
        };
        let lab = Lab::new();
        let repository = lab.repository("random");
        let mut ids = vec![repository.commit("first", &[put("D.java", class(0..9))])];
        for step in 0..25 {
            let mut edit = || match (NAMES[random(NAMES.len())], random(8)) {
                (name, 0..=2) => delete(name),
                (name, 3) => put_as("120000", name, "target"),
                (name, _) => put(name, class(random(6)..10)),
            };
            let edits = [edit(), edit(), edit()];
            let parents: Vec<_> =
                (0..=random(3) / 2).map(|_| &*ids[ids.len() - 1 - random(ids.len().min(4))]).collect();
            // Clocks are skewed, but no two commits are made in the same second.
            repository.clock.set(1_000_000 + random(50) as i64 * 100 + step);
            ids.push(repository.commit_on(&format!("b{step}"), &parents, "next", &edits));
        }
        lab.ingest();

        lab.read(|code| {
            let revisions: Vec<_> = code.nodes(CodeRepository::revisions).collect();
            let ids: Vec<_> = revisions.iter().map(|revision| revision.text(Revision::id)).collect();
            assert_eq!(ids.join("\n"), repository.git(&["rev-list", "--branches", "--date-order", "--reverse"]));
            let snapshots = snapshots(code);
            for (revision, (id, snapshot)) in revisions.iter().zip(ids.iter().zip(&snapshots)) {
                let names: Vec<_> = snapshot.keys().copied().collect();
                assert_eq!(names.join("\n"), repository.git(&["ls-tree", "-r", "--name-only", id]));
                for file in revision.nodes(Revision::files) {
                    let older = || &snapshots[revision.number(Revision::parents) as usize];
                    let expected = match file.member(ChangedFile::change) {
                        ChangeKind::ADDED | ChangeKind::COPIED => None,
                        ChangeKind::RENAMED => Some(older()[file.text(ChangedFile::previous_names)]),
                        _ => Some(older()[file.text(ChangedFile::name)]),
                    };
                    assert_eq!(previous_version(&revisions, file), expected);
                }
            }
        });
    }
}

fn previous_version<'a>(revisions: &[Node<'a>], file: Node<'a>) -> Option<Node<'a>> {
    let revision = revisions[file.numbers(ChangedFile::previous_versions).next()? as usize];
    revision.nodes(Revision::files).nth(file.number(ChangedFile::previous_indices) as usize)
}

#[test]
fn a_merge_repeats_its_branch() {
    let lab = Lab::new();
    let repository = lab.repository("merge");
    repository.commit("root", &[put("a", "1")]);
    repository.commit_on("side", &["main"], "side", &[put("b", "2")]);
    repository.commit("mode", &[put_as("100755", "a", "1")]);
    repository.commit_on("main", &["main", "side"], "merge", &[put("b", "2")]);
    lab.ingest();
    assert_eq!(lab.changes(), ["ADDED a", "ADDED b", "MODIFIED a", "ADDED b"]);
}

#[test]
fn the_closest_heir_is_the_rename() {
    let lab = Lab::new();
    let repository = lab.repository("renames");
    repository
        .commit("root", &[put("x/Old.java", class(0..20)), put("stays", class(50..70)), put("gone", class(80..90))]);
    repository
        .commit("equal", &[delete("x/Old.java"), put("a/New.java", class(0..20)), put("y/Old.java", class(0..20))]);
    repository.commit("alike", &[delete("y/Old.java"), put("b", class(5..20)), put("c", class(1..20))]);
    repository.commit("unlike", &[delete("gone"), put("half", class(85..95)), put("copy", class(50..70))]);
    repository.commit("line ends", &[delete("half"), put("crlf", class(85..95).replace('\n', "\r\n"))]);
    lab.ingest();
    let expected = [
        "COPIED a/New.java<-x/Old.java, RENAMED y/Old.java<-x/Old.java",
        "COPIED b<-y/Old.java, RENAMED c<-y/Old.java",
        "ADDED copy, DELETED gone, ADDED half",
        "RENAMED crlf<-half",
    ];
    assert_eq!(lab.changes()[1..], expected);
}

#[test]
fn tags_are_peeled_and_bring_in_no_commits() {
    let lab = Lab::new();
    let repository = lab.repository("tags");
    repository.commit("root", &[put("a", "1")]);
    repository.git(&["tag", "-am", "first", "annotated"]);
    repository.git(&["tag", "-am", "again", "nested", "annotated"]);
    repository.git(&["tag", "tree", "main^{tree}"]);
    repository.commit("second", &[]);
    repository.git(&["tag", "light"]);
    repository.git(&["tag", "stray", &repository.commit_on("side", &["main"], "stray", &[])]);
    repository.git(&["branch", "-D", "side"]);
    lab.ingest();
    assert_eq!(lab.logs(), ["root", "second"]);
    lab.read(|code| {
        let tags: Vec<_> = code.texts(CodeRepository::tag_names).zip(code.numbers(CodeRepository::tags)).collect();
        assert_eq!(tags, [("refs/tags/annotated", 0), ("refs/tags/light", 1), ("refs/tags/nested", 0)]);
    });
}
