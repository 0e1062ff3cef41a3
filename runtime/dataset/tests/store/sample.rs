//! Made-up projects.

use std::path::{Path, PathBuf};

use boa_fuse_dataset::{Dataset, Manifest, Pack, Segment, SegmentInfo, Writer};
use boa_fuse_job::forest::{Builder, Node, Target};
use boa_fuse_job::schema::*;
use fastrand::Rng;

pub const REVISIONS: usize = 6;

/// A project whose one file changes in each revision. Its content depends on its id alone.
pub fn project(id: &str) -> Pack {
    let mut pack = Pack::default();
    add_project(&mut pack, id);
    pack
}

pub fn add_project(pack: &mut Pack, id: &str) {
    let mut random = Rng::with_seed(id.bytes().map(u64::from).sum());
    let trees = (0..REVISIONS).map(|_| {
        let expression = expression(&mut pack.trees, &mut random, 4);
        tree(&mut pack.trees, expression)
    });
    let trees: Vec<_> = trees.collect();
    add_history(pack, id, &trees);
}

pub fn add_history(Pack { history, projects, .. }: &mut Pack, id: &str, trees: &[u32]) {
    let (project, repository) = (history.open(), history.open());
    for (position, tree) in (0..).zip(trees) {
        let (revision, file) = (history.open(), history.open());
        history.text(ChangedFile::name, "Größe.java");
        history.number(ChangedFile::key, position);
        history.edge(ChangedFile::change, ChangeKind::MODIFIED);
        history.flag(ChangedFile::ast, true);
        history.edge(ChangedFile::tree, *tree);
        let file = history.close(file, NodeType::ChangedFile, FileKind::SOURCE_JAVA_JLS8);
        history.edge(Revision::files, file);
        history.number(Revision::commit_date, i64::MIN + position);
        history.number(Revision::parents, position - 1);
        history.text(Revision::log, "");
        let revision = history.close(revision, NodeType::Revision, 0);
        history.edge(CodeRepository::revisions, revision);
        if position as usize == trees.len() - 1 {
            history.edge(CodeRepository::head_snapshot, file);
        }
    }
    let repository = history.close(repository, NodeType::CodeRepository, RepositoryKind::GIT);
    history.edge(Project::code_repositories, repository);
    history.text(Project::id, id);
    projects.push(history.close(project, NodeType::Project, ForgeKind::OTHER));
}

/// An `ASTRoot` that is two nodes deeper than its expression.
pub fn tree(trees: &mut Builder, expression: u32) -> u32 {
    let (root, namespace) = (trees.open(), trees.open());
    trees.edge(Namespace::expressions, expression);
    let namespace = trees.close(namespace, NodeType::Namespace, 0);
    trees.edge(ASTRoot::namespaces, namespace);
    trees.close(root, NodeType::ASTRoot, 0)
}

fn expression(trees: &mut Builder, random: &mut Rng, depth: usize) -> u32 {
    let open = trees.open();
    for _ in 0..random.usize(depth / 2..=depth) {
        let child = expression(trees, random, depth - 1);
        trees.edge(if random.bool() { Expression::expressions } else { Expression::method_args }, child);
    }
    trees.text(Expression::literal, &format!("é{}", random.u32(..20)));
    trees.close(open, NodeType::Expression, random.u32(..3))
}

/// All that a program can read from a node, by name and not by position.
pub fn describe(node: Node<'_>) -> String {
    let info = node.ty().info();
    let kind = info.kinds().map_or("", |kinds| kinds.info().names[node.kind() as usize]);
    let fields = node.edges().map(|(role, target)| {
        let field = info.fields.iter().find(|field| field.role == role).unwrap();
        let value = match (target, field.ty) {
            (Target::Node(child), _) => describe(child),
            (Target::Text(text), _) => text.to_owned(),
            (Target::Number(number), _) => number.to_string(),
            (Target::Inline(_), FieldType::Tree) => node.tree().map(describe).unwrap_or_default(),
            (Target::Inline(member), FieldType::Enum(kinds)) => kinds.info().names[member as usize].to_owned(),
            (Target::Inline(flag), _) => flag.to_string(),
        };
        format!(" {}={value}", field.name)
    });
    format!("({} {kind}{})", info.name, fields.collect::<String>())
}

pub fn describe_segment(segment: &Segment) -> Vec<String> {
    segment.with_forest(|forest| segment.projects.iter().map(|project| describe(forest.node(*project))).collect())
}

pub fn commit(writer: &Writer, segments: Vec<SegmentInfo>) {
    let mut manifest = Manifest { segments, ..Manifest::default() };
    manifest.rank_by_id();
    writer.commit(&manifest).unwrap();
}

/// Makes a folder hold one segment with one project.
pub fn dataset(folder: &Path, id: &str) -> Dataset {
    let writer = Writer::open(folder).unwrap();
    commit(&writer, vec![project(id).write(&writer).unwrap()]);
    writer.finish().unwrap();
    Dataset::open(folder).unwrap()
}

pub fn segment_path(dataset: &Dataset) -> PathBuf {
    dataset.path().join(&dataset.segments()[0].file)
}
