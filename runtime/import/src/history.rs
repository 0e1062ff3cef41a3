//! One project's message, joined with the revisions, trees, comments and issues that it holds by key.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use boa_fuse_job::forest::{Builder, Columns};
use boa_fuse_job::schema::{ChangedFile, CodeRepository, EnumType, FileKind, IssueRepository, Kind, NodeType};

use crate::generation;
use crate::hadoop::{Key, Lookup, cannot_read, in_file};
use crate::message::{self, Reader, Value};
use crate::source::Source;
use crate::trees::Trees;

/// A field of `CodeRepository` that programs never see.
const REVISION_KEYS: u32 = 10;

/// Reads one project after another.
pub struct Projects<'a> {
    path: &'a Path,
    trees: Lookup<'a>,
    revisions: Lookup<'a>,
    comments: Lookup<'a>,
    issues: Lookup<'a>,
}

pub struct Project {
    pub history: Columns,
    pub root: u32,
    pub trees: Columns,
    pub too_deep: Vec<String>,
}

impl<'a> Projects<'a> {
    pub fn new(source: &'a Source) -> Self {
        let Source { projects, trees, revisions, comments, issues } = source;
        let [trees, revisions, comments, issues] = [trees, revisions, comments, issues].map(Lookup::new);
        Projects { path: projects, trees, revisions, comments, issues }
    }

    pub fn read(&mut self, message: &[u8]) -> Result<Project> {
        let path = self.path;
        let (builder, trees, roots, too_deep) = Default::default();
        let mut history = History { maps: self, builder, trees, roots, too_deep };
        let root = in_file(path, history.node(NodeType::Project, message))?;
        let name = text_field(NodeType::Project, "name", message).unwrap_or_default();
        let too_deep = history.too_deep.iter().map(|file| format!("{name}: {file}")).collect();
        Ok(Project { history: history.builder.finish(), root, trees: history.trees.finish(), too_deep })
    }
}

struct History<'a, 'source> {
    maps: &'a mut Projects<'source>,
    builder: Builder,
    trees: Trees,
    /// The tree of each key met so far, or `None` if it is too deep.
    roots: HashMap<i64, Option<u32>>,
    too_deep: Vec<String>,
}

impl Reader for History<'_, '_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }

    fn node(&mut self, ty: NodeType, message: &[u8]) -> Result<u32> {
        ensure!(!self.builder.is_full(), "a project is too large for a segment");
        let open = self.builder.open();
        let mut kind = self.fill(ty, message)?;
        match ty {
            NodeType::CodeRepository => self.add_keyed_revisions(message)?,
            NodeType::ChangedFile => kind = self.complete_file(message, kind)?,
            NodeType::IssueRepository => self.add_issues(message)?,
            _ => {}
        }
        Ok(self.builder.close(open, ty, kind))
    }

    fn skips(ty: NodeType, number: u32) -> bool {
        match ty {
            NodeType::CodeRepository => number == REVISION_KEYS,
            NodeType::ChangedFile => number == field_number(ty, "ast"),
            _ => false,
        }
    }
}

impl History<'_, '_> {
    fn add_keyed_revisions(&mut self, mut repository: &[u8]) -> Result<()> {
        let ty = NodeType::CodeRepository;
        let is_inline = message::find(repository, field_number(ty, "revisions"))?.is_some();
        while let Some(field) = message::next_field(&mut repository)? {
            let key = match field {
                (REVISION_KEYS, Value::Integer(key)) if !is_inline => key as i64,
                (REVISION_KEYS, _) => bail!(generation::field(ty, REVISION_KEYS)),
                _ => continue,
            };
            let path = self.maps.revisions.path();
            let message = self.maps.revisions.require(key)?.to_vec();
            let revision = in_file(path, self.node(NodeType::Revision, &message))?;
            self.builder.edge(CodeRepository::revisions, revision);
        }
        Ok(())
    }

    /// Adds `ast`, the tree and the comments. Gives the file's kind, which changes if its tree is too deep.
    fn complete_file(&mut self, file: &[u8], kind: Kind) -> Result<Kind> {
        let ty = NodeType::ChangedFile;
        let (has_tree, key) = (integer_field(ty, "ast", file)? != 0, integer_field(ty, "key", file)?);
        let name = text_field(ty, "name", file)?;
        if !self.maps.comments.map.is_empty() && message::find(file, field_number(ty, "comments"))?.is_none() {
            let path = self.maps.comments.path();
            if let Some(message) = self.maps.comments.get(&Key::Text(format!("{key}!!{name}").into_bytes()))? {
                let message = message.to_vec();
                let comments = in_file(path, self.node(NodeType::CommentsRoot, &message))?;
                self.builder.edge(ChangedFile::comments, comments);
            }
        }
        let tree = if has_tree { self.tree(key, name)? } else { None };
        self.builder.flag(ChangedFile::ast, tree.is_some());
        if let Some(tree) = tree {
            self.builder.edge(ChangedFile::tree, tree);
        }
        Ok(if has_tree && tree.is_none() { error_kind(kind) } else { kind })
    }

    fn tree(&mut self, key: i64, name: &str) -> Result<Option<u32>> {
        if let Some(root) = self.roots.get(&key) {
            return Ok(*root);
        }
        let path = self.maps.trees.path();
        let root = self.trees.read(self.maps.trees.require(key)?).with_context(|| cannot_read(path))?;
        if root.is_none() {
            self.too_deep.push(name.to_owned());
        }
        self.roots.insert(key, root);
        Ok(root)
    }

    fn add_issues(&mut self, tracker: &[u8]) -> Result<()> {
        let key = Key::Text(text_field(NodeType::IssueRepository, "key", tracker)?.into());
        let path = self.maps.issues.path();
        if let Some(message) = self.maps.issues.get(&key)?.map(<[u8]>::to_vec) {
            let issues = in_file(path, self.node(NodeType::IssuesRoot, &message))?;
            self.builder.edge(IssueRepository::issues, issues);
        }
        Ok(())
    }
}

/// The kind of a file of the same language that did not parse. Boa numbers it with the round hundred.
fn error_kind(kind: Kind) -> Kind {
    let numbers = EnumType::FileKind.info().numbers;
    let hundred = numbers.iter().find(|(_, known)| *known == kind).map(|(number, _)| number / 100 * 100);
    numbers.iter().find(|(number, _)| Some(*number) == hundred).map_or(FileKind::OTHER, |(_, kind)| *kind)
}

fn field_number(ty: NodeType, name: &str) -> u32 {
    ty.info().field(name).map_or(0, |field| field.number)
}

fn integer_field(ty: NodeType, name: &str, message: &[u8]) -> Result<i64> {
    match required_field(ty, name, message)? {
        Value::Integer(value) => Ok(value as i64),
        Value::Bytes(_) => bail!(generation::field(ty, field_number(ty, name))),
    }
}

fn text_field<'a>(ty: NodeType, name: &str, message: &'a [u8]) -> Result<&'a str> {
    match required_field(ty, name, message)? {
        Value::Bytes(bytes) => message::text(bytes),
        Value::Integer(_) => bail!(generation::field(ty, field_number(ty, name))),
    }
}

fn required_field<'a>(ty: NodeType, name: &str, message: &'a [u8]) -> Result<Value<'a>> {
    message::find(message, field_number(ty, name))?.with_context(|| generation::missing(ty, name))
}
