//! The built-ins that Boa's Python branch adds.

use super::history::getrevision;
use crate::schema::{ASTRoot, ChangeKind, ChangedFile, Namespace, NodeType, Revision};
use crate::{List, Node, Program, Result, Value};

/// Those of the names with which an absolute import of a Python file starts. An import counts for its first match.
///
/// Boa: `getpythonimportmodules(ASTRoot|Namespace, array of string): array of string`
pub fn getpythonimportmodules(program: &Program, file: Node, names: &List) -> Result<List> {
    let namespace = match file.ty() {
        NodeType::ASTRoot => file.node_or_blank(ASTRoot::namespaces, NodeType::Namespace),
        _ => file,
    };
    let (names, mut found) = (names.items(), Vec::<&Value>::new());
    for import in namespace.texts(Namespace::imports) {
        program.work(names.len())?;
        let module = import.strip_prefix("from ").unwrap_or(import);
        let is_imported = |name: &&Value| name.text().is_ok_and(|name| module.starts_with(name));
        let name = names.iter().find(is_imported).filter(|name| !module.starts_with('.') && !found.contains(name));
        found.extend(name);
    }
    Ok(found.into_iter().cloned().collect())
}

/// The last change to a file before a revision, by first parents, or undefined. A rename goes by the old name.
///
/// Boa: `get_previous_file(CodeRepository, Revision, ChangedFile): ChangedFile` (Revisions, OldFiles, Parses)
pub fn get_previous_file(program: &Program, repository: Node, mut revision: Node, file: Node) -> Result<Value> {
    let is_renamed = file.member(ChangedFile::change) == ChangeKind::RENAMED;
    let name = file.text(if is_renamed { ChangedFile::previous_names } else { ChangedFile::name });
    while let Some(parent) = revision.numbers(Revision::parents).next() {
        revision = getrevision(repository, parent)?;
        let mut files = revision.nodes(Revision::files);
        program.work(files.len() + 1)?;
        if let Some(previous) = files.find(|file| file.text(ChangedFile::name) == name) {
            return Ok(previous.into());
        }
    }
    Ok(None::<Node>.into())
}
