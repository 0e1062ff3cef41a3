//! The built-ins of Boa's Python branch.

use boa_fuse_job::List;
use boa_fuse_job::builtins::python::{get_previous_file, getpythonimportmodules};
use boa_fuse_job::forest::{Builder, Forest};
use boa_fuse_job::schema::{ChangeKind, ChangedFile, CodeRepository, Namespace, NodeType, Revision};

use crate::{as_program, shown, string};

/// A forest that outlives the program, as one that a job reads does.
fn leaked(builder: Builder) -> &'static Forest<'static> {
    Box::leak(Box::new(Box::leak(Box::new(builder.finish())).forest()))
}

#[test]
fn imported_modules_are_absolute_and_listed_once() {
    let mut builder = Builder::default();
    let namespace = builder.open();
    for import in ["from .os a", "numpy as np", "from keras.layers Dense", "numpy.*"] {
        builder.text(Namespace::imports, import);
    }
    let namespace = builder.close(namespace, NodeType::Namespace, 0);
    let namespace = leaked(builder).node(namespace);
    as_program(move |program| {
        let list = |names: &[&str]| names.iter().map(|name| string(name)).collect::<List>();
        let found = getpythonimportmodules(program, namespace, &list(&["os", ".", "keras", "numpy"]));
        assert_eq!(shown(found), shown(Ok(list(&["numpy", "keras"]))));
        Ok(())
    });
}

#[test]
fn the_previous_file_is_found_by_first_parents_and_old_names() {
    let mut builder = Builder::default();
    let repository = builder.open();
    let changes = [
        (None, ChangeKind::ADDED, "a.py"),
        (Some(0), ChangeKind::MODIFIED, "a.py"),
        (Some(0), ChangeKind::ADDED, "b.py"),
        (Some(2), ChangeKind::RENAMED, "c.py"),
    ];
    for (parent, change, name) in changes {
        let (revision, file) = (builder.open(), builder.open());
        builder.edge(ChangedFile::change, change);
        builder.text(ChangedFile::name, name);
        builder.text(ChangedFile::previous_names, "a.py");
        let file = builder.close(file, NodeType::ChangedFile, 0);
        builder.edge(Revision::files, file);
        parent.into_iter().for_each(|parent| builder.number(Revision::parents, parent));
        let revision = builder.close(revision, NodeType::Revision, 0);
        builder.edge(CodeRepository::revisions, revision);
    }
    let repository = builder.close(repository, NodeType::CodeRepository, 0);
    let repository = leaked(builder).node(repository);
    as_program(move |program| {
        let changes = repository.nodes(CodeRepository::revisions).map(|revision| {
            let previous = get_previous_file(program, repository, revision, revision.node(Revision::files).unwrap());
            previous.unwrap().node().ok().map(|file| (file.text(ChangedFile::name), file.member(ChangedFile::change)))
        });
        let first = Some(("a.py", ChangeKind::ADDED));
        assert_eq!(changes.collect::<Vec<_>>(), [None, first, None, first]);
        Ok(())
    });
}
