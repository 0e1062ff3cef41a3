use boa_fuse_dataset::{Dataset, Level, Needs, Pack, Segment, Writer};
use boa_fuse_job::forest::{Forest, MAX_DEPTH, Node};
use boa_fuse_job::schema::{ASTRoot, CodeRepository, Expression, ExpressionKind, NodeType, Project, Revision};
use tempfile::tempdir;
use xxhash_rust::xxh3::xxh3_64;

use crate::sample::{self, REVISIONS, describe, describe_segment};

#[test]
fn a_segment_reads_back_as_it_was_written() {
    let (folder, mut segment) = (tempdir().unwrap(), Segment::default());
    for (id, threads) in [("a", 2), ("longer", 1), ("b", 2)] {
        let (pack, dataset) = (sample::project(id), sample::dataset(folder.path(), id));
        dataset.load_into(&dataset.segments()[0], Needs::ALL, threads, &mut segment).unwrap();
        let forest = Forest { trees: Some(&pack.trees.forest()), ..pack.history.forest() };
        assert_eq!(describe_segment(&segment), [describe(forest.node(pack.projects[0]))]);
    }
}

#[test]
fn the_bytes_depend_neither_on_garbage_nor_on_the_order_of_building() {
    let folder = tempdir().unwrap();
    let writer = Writer::open(folder.path()).unwrap();
    let mut cluttered = sample::project("garbage");
    cluttered.projects.clear();
    sample::add_project(&mut cluttered, "a");
    assert_eq!(cluttered.write(&writer).unwrap(), sample::project("a").write(&writer).unwrap());
}

#[test]
fn packing_keeps_each_file_with_its_tree() {
    let folder = tempdir().unwrap();
    let writer = Writer::open(folder.path()).unwrap();
    let (mut packed, mut direct) = (Pack::default(), Pack::default());
    for id in ["a", "b", "c"] {
        let project = sample::project(id);
        packed.add(project.history.forest(), &project.projects, project.trees.forest());
        sample::add_project(&mut direct, id);
    }
    assert_eq!(packed.write(&writer).unwrap(), direct.write(&writer).unwrap());
}

#[test]
fn only_what_a_job_needs_is_loaded() {
    let folder = tempdir().unwrap();
    let dataset = sample::dataset(folder.path(), "a");
    let count = |revisions, trees| {
        let segment = dataset.load(&dataset.segments()[0], Needs { revisions, trees, ..Needs::default() }).unwrap();
        segment.with_forest(|forest| {
            let repository = forest.node(segment.projects[0]).node(Project::code_repositories).unwrap();
            let files =
                repository.nodes(CodeRepository::revisions).flat_map(|revision| revision.nodes(Revision::files));
            let has_head_tree = repository.node(CodeRepository::head_snapshot).unwrap().tree().is_some();
            (files.clone().count(), files.filter_map(|file| file.tree()).count(), has_head_tree)
        })
    };
    assert_eq!(count(false, Level::None), (0, 0, false));
    assert_eq!(count(false, Level::Head), (0, 0, true));
    assert_eq!(count(true, Level::None), (REVISIONS, 0, false));
    assert_eq!(count(true, Level::Head), (REVISIONS, 1, true));
    assert_eq!(count(true, Level::All), (REVISIONS, REVISIONS, true));
}

/// A project whose one tree is a chain of this depth, in which each expression holds the next `width` times.
fn chain(depth: usize, width: usize) -> Pack {
    let mut pack = Pack::default();
    let innermost = (2..depth).fold(None, |inner, _| {
        let open = pack.trees.open();
        inner.into_iter().cycle().take(width).for_each(|inner| pack.trees.edge(Expression::expressions, inner));
        Some(pack.trees.close(open, NodeType::Expression, ExpressionKind::PAREN))
    });
    let tree = sample::tree(&mut pack.trees, innermost.unwrap());
    sample::add_history(&mut pack, "chain", &[tree]);
    pack
}

#[test]
fn trees_are_stored_up_to_the_greatest_depth() {
    let folder = tempdir().unwrap();
    let writer = Writer::open(folder.path()).unwrap();
    let info = chain(MAX_DEPTH, 1).write(&writer).unwrap();
    assert_eq!(info.projects[0].statistics.all_trees.logical, MAX_DEPTH as u64);
    let error = chain(MAX_DEPTH + 1, 1).write(&writer).unwrap_err();
    assert!(format!("{error:#}").contains("more than 20000 deep"), "{error:#}");
}

#[test]
fn a_forest_that_compresses_very_well_is_not_taken_for_a_bomb() {
    let folder = tempdir().unwrap();
    let info = chain(4, 1_000_000).write(&Writer::open(folder.path()).unwrap()).unwrap();
    let counts = info.projects[0].statistics.head_trees;
    assert_eq!((counts.distinct, counts.logical), (4, 1_000_003));
}

/// A tree whose nodes take many blocks, and refer to the nodes and texts of earlier ones.
fn many_blocks(depth: usize) -> Pack {
    let mut pack = Pack::default();
    let open = pack.trees.open();
    let leaf = pack.trees.close(open, NodeType::Expression, ExpressionKind::LITERAL);
    let innermost = (3..depth).fold(leaf, |inner, level| {
        let open = pack.trees.open();
        pack.trees.edge(Expression::expressions, inner);
        (0..50).for_each(|_| pack.trees.edge(Expression::method_args, leaf));
        pack.trees.text(Expression::method, &format!("é{}", level % 3 + level / 1000));
        pack.trees.close(open, NodeType::Expression, ExpressionKind::METHODCALL)
    });
    let tree = sample::tree(&mut pack.trees, innermost);
    sample::add_history(&mut pack, "blocks", &[tree]);
    pack
}

#[test]
fn any_number_of_threads_load_the_deepest_tree_of_many_blocks() {
    let (folder, pack, mut segment) = (tempdir().unwrap(), many_blocks(MAX_DEPTH), Segment::default());
    let (writer, written) = (Writer::open(folder.path()).unwrap(), rows(pack.trees.forest()));
    sample::commit(&writer, vec![pack.write(&writer).unwrap()]);
    let dataset = Dataset::open(folder.path()).unwrap();
    for threads in [1, 2, 7] {
        dataset.load_into(&dataset.segments()[0], Needs::ALL, threads, &mut segment).unwrap();
        assert!(rows(segment.trees.forest()) == written, "with {threads} threads");
    }
    let error = many_blocks(MAX_DEPTH + 1).write(&writer).unwrap_err();
    assert!(format!("{error:#}").contains("more than 20000 deep"), "{error:#}");
}

#[test]
fn a_child_of_the_wrong_type_is_found_in_an_earlier_block() {
    let (folder, mut pack) = (tempdir().unwrap(), many_blocks(12_000));
    let (root, leaf) = (pack.trees.open(), 0);
    pack.trees.edge(ASTRoot::namespaces, leaf);
    let tree = pack.trees.close(root, NodeType::ASTRoot, 0);
    sample::add_history(&mut pack, "wrong", &[tree]);
    let error = pack.write(&Writer::open(folder.path()).unwrap()).unwrap_err();
    assert!(format!("{error:#}").contains("a child that it cannot have"), "{error:#}");
}

/// Each expression's tag, children and method, in the order of the forest.
fn rows(forest: Forest<'_>) -> Vec<(u16, Vec<u32>, String)> {
    let nodes = (0..forest.tags.len() as u32).map(|index| forest.node(index));
    let row = |node: Node<'_>| {
        (node.tag(), node.children().map(|child| child.index).collect(), node.text(Expression::method).to_owned())
    };
    nodes.filter(|node| node.ty() == NodeType::Expression).map(row).collect()
}

#[test]
fn a_dataset_of_format_2_opens_whole() {
    let dataset = Dataset::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-2")).unwrap();
    let segment = dataset.load(&dataset.segments()[0], Needs::ALL).unwrap();
    assert!(rows(segment.trees.forest()) == rows(many_blocks(12_000).trees.forest()));
}

/// If this fails, datasets that users have would be misread: the format changed, or the schema other than at the ends.
#[test]
fn a_dataset_of_format_1_opens_whole() {
    let dataset = Dataset::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1")).unwrap();
    let projects = dataset.manifest().projects();
    let projects: Vec<_> = projects.map(|project| (project.name.as_str(), project.statistics.revisions)).collect();
    assert_eq!(
        projects,
        [
            ("harbour/almanac", 9),
            ("meadow/beehive", 11),
            ("harbour/canal", 9),
            ("shore/driftwood", 9),
            ("hearth/ember", 3)
        ]
    );
    let digests = [Needs::default(), Needs::ALL].map(|needs| {
        let segment = dataset.load(&dataset.segments()[0], needs).unwrap();
        xxh3_64(describe_segment(&segment).concat().as_bytes())
    });
    assert_eq!(digests, [0x763c_7bab_0f36_7955, 0xae51_f4b8_741f_e695]);
}
