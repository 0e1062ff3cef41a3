//! Random histories, against the plainest way to get each answer.

use std::collections::BTreeMap;

use boa_fuse_job::builtins::files::hasfiletype;
use boa_fuse_job::builtins::history::*;
use boa_fuse_job::forest::{Builder, Open};
use boa_fuse_job::schema::{ChangeKind, ChangedFile, CodeRepository, FileKind, NodeType, Project, Revision};
use boa_fuse_job::{Kind, List};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::on_project;

/// The key of each file, by name. Every change has a key of its own.
type Tree = BTreeMap<String, i64>;

struct Commit {
    parents: Vec<usize>,
    date: i64,
    tree: Tree,
    /// The key that each change replaced.
    replaced: Vec<Option<i64>>,
}

/// How far back the parents are, how wrong the clock is, and which names to change in which way.
type Step = (Vec<usize>, i64, BTreeMap<u8, u8>);

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let step = (prop::collection::vec(1..4usize, 1..3), -25..25i64, prop::collection::btree_map(0..60u8, 0..4u8, 0..6));
    prop::collection::vec(step, 1..120)
}

fn build(builder: &mut Builder, steps: &[Step]) -> (u32, Vec<Commit>) {
    let (mut commits, repository, mut key) = (Vec::<Commit>::new(), builder.open(), 0);
    for (position, (distances, skew, edits)) in steps.iter().enumerate() {
        let parents: Vec<_> = distances.iter().filter_map(|distance| position.checked_sub(*distance)).collect();
        let tree = parents.first().map_or_else(Tree::new, |parent| commits[*parent].tree.clone());
        // No two dates are equal.
        let mut commit = Commit {
            parents,
            date: (10 * position as i64 + skew) * 1000 + position as i64,
            tree,
            replaced: Vec::new(),
        };
        let revision = builder.open();
        for (name, edit) in edits {
            key += 1;
            let (old_name, file) = (format!("{name}.txt"), builder.open());
            let replaced = commit.tree.remove(&old_name);
            let (change, name) = match (replaced, edit) {
                (None, _) => (ChangeKind::ADDED, old_name.clone()),
                (_, 0) => (ChangeKind::DELETED, old_name.clone()),
                (_, 1) => (ChangeKind::RENAMED, format!("{key}.xml")),
                _ => (ChangeKind::MODIFIED, old_name.clone()),
            };
            if change == ChangeKind::RENAMED {
                builder.text(ChangedFile::previous_names, &old_name);
            }
            if change != ChangeKind::DELETED {
                commit.tree.insert(name.clone(), key);
            }
            builder.edge(ChangedFile::change, change);
            builder.text(ChangedFile::name, &name);
            builder.number(ChangedFile::key, key);
            let file = builder.close(file, NodeType::ChangedFile, kind_of(&name));
            builder.edge(Revision::files, file);
            commit.replaced.push(replaced);
        }
        builder.text(Revision::id, &format!("r{position}"));
        builder.number(Revision::commit_date, commit.date);
        commit.parents.iter().for_each(|parent| builder.number(Revision::parents, *parent as i64));
        let revision = builder.close(revision, NodeType::Revision, 0);
        builder.edge(CodeRepository::revisions, revision);
        commits.push(commit);
    }
    builder.number(CodeRepository::head, steps.len() as i64 - 1);
    (close_project(builder, repository), commits)
}

fn close_project(builder: &mut Builder, repository: Open) -> u32 {
    let (repository, project) = (builder.close(repository, NodeType::CodeRepository, 0), builder.open());
    builder.edge(Project::code_repositories, repository);
    builder.close(project, NodeType::Project, 0)
}

fn kind_of(name: &str) -> Kind {
    if name.ends_with("xml") { FileKind::XML } else { FileKind::TEXT }
}

fn as_tree(files: &List) -> Tree {
    let files: Vec<_> = files.items().iter().map(|file| file.node().unwrap()).collect();
    let tree: Tree =
        files.iter().map(|file| (file.text(ChangedFile::name).to_owned(), file.number(ChangedFile::key))).collect();
    assert_eq!(tree.len(), files.len());
    tree
}

fn current_at(commits: &[Commit], tip: usize, time: i64) -> i64 {
    let mut is_reached: Vec<_> = (0..=tip).map(|position| position == tip).collect();
    for position in (0..=tip).rev() {
        if is_reached[position] && commits[position].date > time {
            commits[position].parents.iter().for_each(|parent| is_reached[*parent] = true);
        }
    }
    let stops = (0..=tip).filter(|position| is_reached[*position] && commits[*position].date <= time);
    stops.max_by_key(|position| commits[*position].date).map_or(-1, |position| position as i64)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn answers_do_not_depend_on_the_order_of_asking(steps in steps(), stride in 0..3usize) {
        let mut builder = Builder::default();
        let (project, commits) = build(&mut builder, &steps);
        on_project(&builder.forest(), project, move |program| {
            let (repository, count) = (program.input().node(Project::code_repositories).unwrap(), commits.len());
            // Forwards, backwards, or in leaps.
            for position in (0..count).map(|turn| turn * [1, count - 1, 127][stride] % count) {
                let (commit, revision) = (&commits[position], getrevision(repository, position as i64)?);
                assert_eq!(as_tree(&snapshot_of(program, repository, revision, &[])?), commit.tree);
                let mut markup = commit.tree.clone();
                markup.retain(|name, _| kind_of(name) == FileKind::XML);
                assert_eq!(as_tree(&snapshot_of(program, repository, revision, &["X", "BINARY"])?), markup);

                for (file, replaced) in revision.nodes(Revision::files).zip(&commit.replaced) {
                    let previous = as_tree(&getpreviousversion(program, repository, file));
                    assert_eq!(Vec::from_iter(previous.into_values()), replaced.as_slice());
                    assert_eq!(hasfiletype(file, "XML"), file.kind() == FileKind::XML);
                }
                assert_eq!(position_of_id(program, repository, &format!("r{position}")), position as i64);
                for time in [commit.date, commit.date - 1] {
                    assert_eq!(position_at(program, repository, time), current_at(&commits, count - 1, time));
                }
            }
            for tip in 0..count {
                assert_eq!(position_from(program, repository, tip as i64, 200_000), current_at(&commits, tip, 200_000));
            }
            assert_eq!(getsnapshotbyid(program, repository, "none", &[])?.count(), 0);
            assert!(getsnapshotbyindex(program, repository, count as i64, &[]).is_err());
            Ok(())
        });
    }
}

#[test]
fn a_recorded_previous_version_is_sought_on_every_branch() {
    let mut builder = Builder::default();
    let repository = builder.open();
    // Two branches change the file, a merge lists nothing, and the last change points to the merge.
    for (position, parents) in [&[][..], &[0], &[0], &[1, 2], &[3]].into_iter().enumerate() {
        let revision = builder.open();
        parents.iter().for_each(|parent| builder.number(Revision::parents, *parent));
        if parents.len() < 2 {
            let file = builder.open();
            builder.text(ChangedFile::name, "a.txt");
            builder.number(ChangedFile::key, position as i64);
            builder.edge(ChangedFile::change, ChangeKind::MODIFIED);
            parents.iter().for_each(|parent| builder.number(ChangedFile::previous_versions, *parent));
            let file = builder.close(file, NodeType::ChangedFile, FileKind::TEXT);
            builder.edge(Revision::files, file);
        }
        let revision = builder.close(revision, NodeType::Revision, 0);
        builder.edge(CodeRepository::revisions, revision);
    }
    let project = close_project(&mut builder, repository);
    on_project(&builder.forest(), project, |program| {
        let repository = program.input().node(Project::code_repositories).unwrap();
        let previous =
            getpreviousversion(program, repository, getrevision(repository, 4)?.node(Revision::files).unwrap());
        let keys: Vec<_> = previous.items().iter().map(|file| file.node().unwrap().number(ChangedFile::key)).collect();
        assert_eq!(keys, [2, 1]);
        Ok(())
    });
}
