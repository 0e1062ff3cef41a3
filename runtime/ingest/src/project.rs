//! A history as the nodes of a project, and back.

use std::sync::Arc;

use anyhow::{Result, ensure};
use boa_fuse_job::forest::{Builder, Node};
use boa_fuse_job::schema::{
    self, ChangeKind, ChangedFile, CodeRepository, FileKind, Kind, NodeType, Project, RepositoryKind,
};

use crate::earlier::State;
use crate::history::{File, History, Person, Place, Revision};
use crate::metadata::Metadata;
use crate::parse::{TOO_LARGE, Trees};
use crate::source::{Location, Repository};
use crate::store::Part;
use crate::text;

pub fn build(
    repository: &Repository,
    metadata: &Metadata,
    history: &History,
    trees: Trees,
    mut state: State,
) -> Result<Part> {
    let mut nodes = Nodes { builder: Builder::default(), trees: &trees };
    let kind = match repository.location {
        Location::Folder(_) => RepositoryKind::OTHER,
        Location::Git(_) | Location::Url(_) => RepositoryKind::GIT,
    };
    let code = nodes.repository(history, metadata.clone_url.as_deref().unwrap_or_default(), kind)?;

    let mut builder = nodes.builder;
    let open = builder.open();
    builder.edge(Project::code_repositories, code);
    builder.text(Project::id, &repository.id);
    builder.text(Project::name, &repository.name);
    let forge;
    (forge, state.lacks) = metadata.write(&mut builder);
    let project = builder.close(open, NodeType::Project, forge);
    Ok(Part { history: builder.finish(), trees: trees.columns, projects: vec![(project, state.into_value())] })
}

struct Nodes<'a> {
    builder: Builder,
    trees: &'a Trees,
}

impl Nodes<'_> {
    fn repository(&mut self, history: &History, url: &str, kind: Kind) -> Result<u32> {
        let open = self.builder.open();
        for (revision, previous) in history.revisions.iter().zip(history.previous_versions()) {
            ensure!(!self.builder.is_full(), TOO_LARGE);
            let revision = self.revision(revision, previous);
            self.builder.edge(CodeRepository::revisions, revision);
        }
        for file in &history.snapshot {
            let file = self.file(file, false, None);
            self.builder.edge(CodeRepository::head_snapshot, file);
        }
        for (references, names, positions) in [
            (&history.branches, CodeRepository::branch_names, CodeRepository::branches),
            (&history.tags, CodeRepository::tag_names, CodeRepository::tags),
        ] {
            for (name, position) in references {
                self.builder.text(names, name);
                self.builder.number(positions, *position as i64);
            }
        }
        if let Some(head) = history.head {
            self.builder.number(CodeRepository::head, head as i64);
        }
        self.builder.text(CodeRepository::url, url);
        Ok(self.builder.close(open, NodeType::CodeRepository, kind))
    }

    fn revision(&mut self, revision: &Revision, previous: Vec<Option<Place>>) -> u32 {
        use schema::Revision::{author, commit_date, committer, files, id, log, parents};
        let open = self.builder.open();
        for (file, previous) in revision.files.iter().zip(previous) {
            let file = self.file(file, !revision.parents.is_empty(), previous);
            self.builder.edge(files, file);
        }
        for (role, person) in [(author, &revision.author), (committer, &revision.committer)] {
            let person = self.person(person);
            self.builder.edge(role, person);
        }
        self.builder.text(id, &revision.id);
        self.builder.text(log, &revision.log);
        self.builder.number(commit_date, revision.time);
        revision.parents.iter().for_each(|parent| self.builder.number(parents, *parent as i64));
        self.builder.close(open, NodeType::Revision, 0)
    }

    fn person(&mut self, person: &Person) -> u32 {
        let open = self.builder.open();
        self.builder.text(schema::Person::username, &person.name);
        self.builder.text(schema::Person::email, &person.email);
        self.builder.close(open, NodeType::Person, 0)
    }

    fn file(&mut self, file: &File, has_parent: bool, previous: Option<Place>) -> u32 {
        let (builder, parsed) = (&mut self.builder, self.trees.parsed.get(&file.key));
        let root = parsed.and_then(|parsed| parsed.root);
        let open = builder.open();
        builder.text(ChangedFile::name, &file.name);
        if let Some(name) = &file.previous_name {
            builder.text(ChangedFile::previous_names, name);
        }
        builder.number(ChangedFile::key, file.key);
        if let Some((revision, index)) = previous {
            builder.number(ChangedFile::previous_versions, revision.into());
            builder.number(ChangedFile::previous_indices, index.into());
        }
        builder.edge(ChangedFile::change, file.change);
        builder.flag(ChangedFile::ast, root.is_some());
        if has_parent {
            builder.edge(ChangedFile::changes, file.change);
        }
        if let Some(root) = root {
            builder.edge(ChangedFile::tree, root);
        }
        builder.close(open, NodeType::ChangedFile, parsed.map_or_else(|| unparsed_kind(file), |parsed| parsed.kind))
    }
}

fn unparsed_kind(file: &File) -> Kind {
    match &*text::extension(&file.name) {
        _ if file.change == ChangeKind::DELETED => FileKind::OTHER,
        "txt" => FileKind::TEXT,
        "xml" => FileKind::XML,
        "jar" | "class" => FileKind::BINARY,
        _ => FileKind::OTHER,
    }
}

/// A stored revision, without its parents.
pub fn revision(node: Node<'_>) -> Revision {
    use schema::Revision::{author, commit_date, committer, files, id, log};
    let person = |role| {
        let person = node.node_or_blank(role, NodeType::Person);
        Person { name: person.text(schema::Person::username).into(), email: person.text(schema::Person::email).into() }
    };
    let file = |file: Node<'_>| File {
        name: file.text(ChangedFile::name).into(),
        change: file.member(ChangedFile::change),
        previous_name: file.texts(ChangedFile::previous_names).next().map(Arc::from),
        key: file.number(ChangedFile::key),
        blob: None,
    };
    Revision {
        id: node.text(id).into(),
        author: person(author),
        committer: person(committer),
        time: node.number(commit_date),
        log: node.text(log).into(),
        parents: Vec::new(),
        files: node.nodes(files).map(file).collect(),
    }
}
