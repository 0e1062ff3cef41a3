//! What the messages mean.

use boa_fuse_import::hadoop::Key;
use boa_fuse_job::forest::{MAX_DEPTH, Node};
use boa_fuse_job::schema::*;
use tempfile::tempdir;

use crate::Imported;
use crate::writing::{self, Layout, Record, integer, message, text};

/// Imports one project with these further fields, and one record for each of some maps.
fn import(fields: &[Vec<u8>], maps: &[(&str, Record)]) -> Result<Imported, String> {
    let source = tempdir().unwrap();
    let project = [text(1, "1"), text(2, "o/p"), integer(21, 2), fields.concat()].concat();
    writing::write(&source.path().join("projects.seq"), Layout::Plain, &[(Key::Text(b"1".into()), project)]);
    for (name, record) in maps {
        writing::write(&source.path().join(name).join("data"), Layout::Plain, std::slice::from_ref(record));
    }
    Imported::new(source.path())
}

/// A repository whose head snapshot is one file with these further fields.
fn repository(kind: i64, fields: &[Vec<u8>]) -> Vec<u8> {
    message(19, &[integer(2, 3), message(9, &[integer(1, 0), integer(2, kind), text(3, "f"), fields.concat()])])
}

fn parsed_file(kind: i64) -> Vec<u8> {
    repository(kind, &[integer(4, 7), integer(5, 1)])
}

fn tree(namespace: &[Vec<u8>]) -> (&'static str, Record) {
    ("ast", (Key::Number(7), message(1, namespace)))
}

fn file(project: Node<'_>) -> Node<'_> {
    project.node(Project::code_repositories).unwrap().node(CodeRepository::head_snapshot).unwrap()
}

#[test]
fn fields_keep_their_sign_and_whether_they_were_set() {
    import(&[integer(24, -1), integer(22, 0), text(6, "")], &[]).unwrap().with_first_project(|project| {
        assert_eq!((project.kind(), project.number(Project::stars)), (ForgeKind::GITHUB, -1));
        let roles = [Project::forked, Project::description, Project::donations, Project::homepage_url];
        assert_eq!(roles.map(|role| project.has(role)), [true, true, false, false]);
    });
}

#[test]
fn javascript_and_php_nodes_are_read() {
    let declaration = message(13, &[text(1, "x"), message(3, &[integer(1, 7), integer(11, 2)])]);
    let echo = message(4, &[integer(1, 32), message(9, &[integer(1, 76), integer(24, 1)])]);
    import(&[parsed_file(406)], &[tree(&[declaration, echo])]).unwrap().with_first_project(|project| {
        assert_eq!(file(project).kind(), FileKind::SOURCE_PHP7_0);
        let namespace = file(project).tree().unwrap().node(ASTRoot::namespaces).unwrap();
        let modifier = namespace.node(Namespace::variables).unwrap().node(Variable::modifiers).unwrap();
        assert_eq!((modifier.kind(), modifier.member(Modifier::scope)), (ModifierKind::SCOPE, Scope::LET));
        let echo = namespace.node(Namespace::statements).unwrap();
        let argument = echo.node(Statement::expressions).unwrap();
        assert_eq!((echo.kind(), argument.kind()), (StatementKind::ECHO, ExpressionKind::OP_CONCAT));
        assert!(argument.flag(Expression::dollar_sign));
    });
}

#[test]
fn comments_and_issues_are_joined_by_their_keys() {
    let comments = (Key::Text(b"7!!f".into()), message(1, &[integer(1, 1), text(2, "// why")]));
    let issues = (Key::Text(b"bugs".into()), message(1, &[integer(2, 8), text(5, "It hangs"), text(21, "Plan 9")]));
    let fields = [parsed_file(108), message(20, &[text(3, "bugs")]), message(20, &[text(3, "none")])];
    let imported = import(&fields, &[tree(&[]), ("comments", comments), ("issues", issues)]).unwrap();
    imported.with_first_project(|project| {
        let comment = file(project).node(ChangedFile::comments).unwrap().node(CommentsRoot::comments).unwrap();
        assert_eq!((comment.kind(), comment.text(Comment::value)), (CommentKind::LINE, "// why"));
        let mut trackers = project.nodes(Project::issue_repositories).map(|it| it.node(IssueRepository::issues));
        let issue = trackers.next().unwrap().unwrap().node(IssuesRoot::issues).unwrap();
        assert_eq!((issue.member(Issue::status), issue.text(Issue::summary)), (IssueStatus::CLOSED, "It hangs"));
        assert_eq!(trackers.next(), Some(None));
    });
}

#[test]
fn a_tree_past_the_greatest_depth_makes_an_error_file() {
    let import_of_depth = |depth: usize| {
        let parentheses = (3..depth).fold(integer(1, 1), |inner, _| [integer(1, 49), message(2, &[inner])].concat());
        import(&[parsed_file(108)], &[tree(&[message(6, &[parentheses])])]).unwrap()
    };
    let deepest = import_of_depth(MAX_DEPTH);
    assert_eq!(deepest.dataset.segments()[0].projects[0].statistics.head_trees.logical, MAX_DEPTH as u64);
    let too_deep = import_of_depth(MAX_DEPTH + 1);
    assert_eq!(too_deep.summary.too_deep, ["o/p: f"]);
    too_deep.with_first_project(|project| {
        assert_eq!((file(project).kind(), file(project).flag(ChangedFile::ast)), (FileKind::SOURCE_JAVA_ERROR, false));
    });
}

#[test]
fn other_generations_are_refused_by_name() {
    let old = "schema of 2015 to July 2018";
    let cases = [
        (integer(4, 1_000_000), "schema of 2013"),
        (repository(102, &[text(4, "key")]), old),
        (repository(102, &[integer(4, 7)]), old),
        (repository(102, &[integer(4, 7), message(5, &[])]), old),
        (repository(102, &[integer(4, 7), integer(5, 0), integer(8, -1)]), old),
        (parsed_file(115), "jlf-j16 branch"),
        (parsed_file(802), "Python branches"),
        (parsed_file(814), "Kotlin branch"),
        (integer(99, 1), "another generation of Boa's schema: field 99 of Project"),
        (text(2, "a second name"), "field 2 of Project"),
    ];
    for (field, expected) in cases {
        let error = import(&[field], &[tree(&[])]).err().unwrap();
        assert!(error.contains("projects.seq: ") && error.contains(expected), "{error}");
    }
}
