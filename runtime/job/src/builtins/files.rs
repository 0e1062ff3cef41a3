//! What a project and its files hold.

use crate::schema::{ChangedFile, EnumType, IssueRepository, NodeType, Project};
use crate::{Fault, Kind, Node, Result, Str};

/// The file's syntax tree, which is empty if the file was not parsed.
///
/// Boa: `getast(ChangedFile): ASTRoot` (Parses, Trees)
pub fn getast(file: Node) -> Result<Node> {
    file.tree().ok_or_else(|| Fault::new("the dataset was loaded without this file's syntax tree"))
}

/// The file's comments, where the dataset has them.
///
/// Boa: `getcomments(ChangedFile): CommentsRoot` (Parses)
pub fn getcomments(file: Node) -> Node {
    file.node_or_blank(ChangedFile::comments, NodeType::CommentsRoot)
}

/// The tracker's issues, where the dataset has them.
///
/// Boa: `getissues(IssueRepository): IssuesRoot`
pub fn getissues(tracker: Node) -> Node {
    tracker.node_or_blank(IssueRepository::issues, NodeType::IssuesRoot)
}

/// The file's key and name, as `12!!src/A.java`.
///
/// Boa: `url(ChangedFile): string` (Parses)
pub fn url(file: Node) -> Str {
    format!("{}!!{}", file.number(ChangedFile::key), file.text(ChangedFile::name)).into()
}

/// Whether the name of the kind starts with the text.
///
/// Boa: `iskind(string, FileKind): bool`
#[inline]
pub fn iskind(prefix: &str, kind: Kind) -> bool {
    EnumType::FileKind.info().names[kind as usize].starts_with(prefix)
}

/// Whether the file, or any that a revision changed, has a name that ends in a dot and this text, in any case.
///
/// Boa: `hasfiletype(Project|CodeRepository, string): bool` (Revisions, OldFiles)
/// Boa: `hasfiletype(Revision, string): bool` (OldFiles)
/// Boa: `hasfiletype(ChangedFile, string): bool`
pub fn hasfiletype(node: Node, ending: &str) -> bool {
    if node.ty() != NodeType::ChangedFile {
        return node.children().any(|child| hasfiletype(child, ending));
    }
    let name = node.text(ChangedFile::name);
    if !ending.is_ascii() {
        return name.to_lowercase().strip_suffix(&ending.to_lowercase()).is_some_and(|stem| stem.ends_with('.'));
    }
    let tail = &name.as_bytes()[name.len().saturating_sub(ending.len() + 1)..];
    matches!(tail, [b'.', rest @ ..] if rest.eq_ignore_ascii_case(ending.as_bytes()))
}

/// Whether the project is a fork: its `forked`.
///
/// Boa: `isfork(Project): bool` (Field=forked)
pub fn isfork(project: Node) -> bool {
    project.flag(Project::forked)
}

/// The project's `stars`.
///
/// Boa: `stars(Project): int` (Field=stars)
pub fn stars(project: Node) -> i64 {
    project.number(Project::stars)
}
