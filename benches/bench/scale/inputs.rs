//! Large datasets, written without repositories.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use boa_fuse_dataset::{Dataset, Level, Manifest, Pack, Writer};
use boa_fuse_job::schema::*;

/// A project, its repository, a revision, a file, its tree, a namespace and a class.
pub const NODES_PER_PROJECT: u64 = 7;

/// Write a dataset of tiny projects, whose ids count from 0
#[derive(clap::Args)]
pub struct Input {
    projects: u64,
    out: PathBuf,
}

impl Input {
    pub fn run(self) -> Result<()> {
        let (writer, mut pack) = (Writer::open(self.out)?, Pack::default());
        let mut manifest = Manifest { parsed: Level::All, ..Manifest::default() };
        for id in 0..self.projects {
            add_project(&mut pack, id);
            // Segments have one size however many there are. A few projects are spread too, as if they were large.
            if (id + 1) % self.projects.div_ceil(10).min(1000) == 0 || id + 1 == self.projects {
                manifest.segments.push(std::mem::take(&mut pack).write(&writer)?);
            }
        }
        manifest.rank_as_listed();
        writer.commit(&manifest)?;
        writer.finish()
    }
}

fn add_project(Pack { history, trees, projects }: &mut Pack, id: u64) {
    let (root, namespace, class) = (trees.open(), trees.open(), trees.open());
    trees.text(Declaration::name, &format!("Class{id}"));
    let class = trees.close(class, NodeType::Declaration, TypeKind::CLASS);
    trees.edge(Namespace::declarations, class);
    let namespace = trees.close(namespace, NodeType::Namespace, 0);
    trees.edge(ASTRoot::namespaces, namespace);
    let root = trees.close(root, NodeType::ASTRoot, 0);

    let (project, repository, revision, file) = (history.open(), history.open(), history.open(), history.open());
    history.text(ChangedFile::name, &format!("Class{id}.java"));
    history.flag(ChangedFile::ast, true);
    history.edge(ChangedFile::tree, root);
    let file = history.close(file, NodeType::ChangedFile, FileKind::SOURCE_JAVA_JLS8);
    history.edge(Revision::files, file);
    let revision = history.close(revision, NodeType::Revision, 0);
    history.edge(CodeRepository::revisions, revision);
    let repository = history.close(repository, NodeType::CodeRepository, RepositoryKind::GIT);
    history.edge(Project::code_repositories, repository);
    history.text(Project::id, &id.to_string());
    history.text(Project::name, &format!("owner/project-{id}"));
    projects.push(history.close(project, NodeType::Project, ForgeKind::OTHER));
}

/// Makes a dataset that lists each segment of another several times. A run loads each listing anew.
pub fn repeat(original: &Path, times: usize, out: &Path) -> Result<()> {
    let (dataset, writer) = (Dataset::open(original)?, Writer::open(out)?);
    for segment in dataset.segments() {
        fs::copy(original.join(&segment.file), out.join(&segment.file))?;
    }
    let segments = std::iter::repeat_n(dataset.segments(), times).flatten().cloned().collect();
    let mut manifest = Manifest { segments, ..dataset.manifest().clone() };
    manifest.rank_as_listed();
    writer.commit(&manifest)?;
    writer.finish()
}
