use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use boa_fuse_dataset::{Dataset, Needs};
use boa_fuse_ingest::{Options, Selection, Source, Summary, ingest};
use boa_fuse_job::forest::Node;
use boa_fuse_job::schema::{ChangeKind, ChangedFile, CodeRepository, EnumType, Project, Revision};
use tempfile::TempDir;

/// A temporary folder with repositories in `repos`, and their dataset in `out`.
pub struct Lab {
    folder: TempDir,
    pub options: Options,
}

impl Lab {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Lab { options: Options { workers: 2, ..Options::new(folder.path().join("clones")) }, folder }
    }

    pub fn with(selection: Selection) -> Self {
        let mut lab = Lab::new();
        lab.options.selection = selection;
        lab
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn repository(&self, name: &str) -> Repository {
        Repository::new(self.path("repos").join(name), &[])
    }

    pub fn ingest(&self) -> Summary {
        self.ingest_from(self.path("repos"))
    }

    pub fn ingest_from(&self, source: impl Into<Source>) -> Summary {
        ingest(&[source.into()], &self.path("out"), &self.options).unwrap()
    }

    pub fn refusal(&self, source: impl Into<Source>) -> String {
        format!("{:#}", ingest(&[source.into()], &self.path("out"), &self.options).unwrap_err())
    }

    pub fn dataset(&self) -> Dataset {
        Dataset::open(self.path("out")).unwrap()
    }

    /// Something of each project, by its name.
    pub fn projects<T>(&self, read: impl Fn(Node<'_>) -> T) -> BTreeMap<String, T> {
        projects(&self.dataset(), read)
    }

    /// Something of the only project's repository.
    pub fn read<T>(&self, read: impl Fn(Node<'_>) -> T) -> T {
        let mut projects = self.projects(|project| read(project.node(Project::code_repositories).unwrap()));
        assert_eq!(projects.len(), 1);
        projects.pop_first().unwrap().1
    }

    pub fn logs(&self) -> Vec<String> {
        self.read(|code| {
            code.nodes(CodeRepository::revisions).map(|revision| revision.text(Revision::log).into()).collect()
        })
    }

    /// The files of each revision, like `RENAMED b<-a, DELETED c`.
    pub fn changes(&self) -> Vec<String> {
        let describe = |file: Node<'_>| {
            let change = EnumType::ChangeKind.info().names[file.member(ChangedFile::change) as usize];
            let from: String = file.texts(ChangedFile::previous_names).map(|name| format!("<-{name}")).collect();
            format!("{change} {}{from}", file.text(ChangedFile::name))
        };
        let files = |revision: Node<'_>| revision.nodes(Revision::files).map(describe).collect::<Vec<_>>().join(", ");
        self.read(|code| code.nodes(CodeRepository::revisions).map(files).collect())
    }

    /// The files at the head, like `A.java SOURCE_JAVA_JLS2`.
    pub fn head(&self) -> Vec<String> {
        let describe = |file: Node<'_>| format!("{} {}", file.text(ChangedFile::name), kind(file));
        self.read(|code| code.nodes(CodeRepository::head_snapshot).map(describe).collect())
    }

    /// Checks that the dataset holds what a first ingest would give.
    #[track_caller]
    pub fn assert_fresh(&self) {
        let fresh = TempDir::new().unwrap();
        ingest(&[self.path("repos").into()], fresh.path(), &self.options).unwrap();
        assert_eq!(self.projects(content), projects(&Dataset::open(fresh.path()).unwrap(), content));
    }
}

fn projects<T>(dataset: &Dataset, read: impl Fn(Node<'_>) -> T) -> BTreeMap<String, T> {
    let mut projects = BTreeMap::new();
    for info in dataset.segments() {
        let segment = dataset.load(info, Needs::ALL).unwrap();
        segment.with_forest(|forest| {
            for project in segment.projects.iter().map(|project| forest.node(*project)) {
                assert!(projects.insert(project.text(Project::name).to_owned(), read(project)).is_none());
            }
        });
    }
    projects
}

/// Hashes of all that a program can read of a project.
pub fn content(project: Node<'_>) -> Vec<u64> {
    let code = project.node(Project::code_repositories).unwrap();
    let files = code.nodes(CodeRepository::revisions).flat_map(|revision| revision.nodes(Revision::files));
    let trees = files.chain(code.nodes(CodeRepository::head_snapshot)).map(|file| file.tree().unwrap());
    trees.chain([project]).map(Node::content_hash).collect()
}

pub fn kind(file: Node<'_>) -> &'static str {
    EnumType::FileKind.info().names[file.kind() as usize]
}

/// The last change to each file of each revision's snapshot, found by replaying first parents.
pub fn snapshots<'a>(code: Node<'a>) -> Vec<BTreeMap<&'a str, Node<'a>>> {
    let mut snapshots: Vec<BTreeMap<_, _>> = Vec::new();
    for revision in code.nodes(CodeRepository::revisions) {
        let parent = revision.numbers(Revision::parents).next();
        let mut files = parent.map(|parent| snapshots[parent as usize].clone()).unwrap_or_default();
        for file in revision.nodes(Revision::files) {
            match file.member(ChangedFile::change) {
                ChangeKind::DELETED => files.remove(file.text(ChangedFile::name)),
                ChangeKind::RENAMED => files.remove(file.text(ChangedFile::previous_names)),
                _ => None,
            };
            if file.member(ChangedFile::change) != ChangeKind::DELETED {
                files.insert(file.text(ChangedFile::name), file);
            }
        }
        snapshots.push(files);
    }
    snapshots
}

pub struct Repository {
    pub path: PathBuf,
    /// The time of the next commit. Each makes it a day later.
    pub clock: Cell<i64>,
}

impl Repository {
    pub fn new(path: PathBuf, options: &[&str]) -> Self {
        fs::create_dir_all(&path).unwrap();
        // The first commit is made at noon on 1 January 2020.
        let repository = Repository { path, clock: Cell::new(1_577_880_000) };
        repository.git(&[&["init", "--template=", "--initial-branch=main"], options].concat());
        repository
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        git(&self.path, arguments, b"")
    }

    pub fn url(&self) -> String {
        format!("file://{}", self.path.display())
    }

    /// Commits to `main`. The edits are in the language of `git fast-import`.
    pub fn commit(&self, log: &str, edits: &[Vec<u8>]) -> String {
        self.commit_on("main", &["main"], log, edits)
    }

    /// Parents that do not exist yet are left out.
    pub fn commit_on(&self, branch: &str, parents: &[&str], log: &str, edits: &[Vec<u8>]) -> String {
        let time = self.clock.replace(self.clock.get() + 86_400);
        let mut script = format!("commit refs/heads/{branch}\ncommitter Ann <ann@example.org> {time} +0000\n");
        script += &format!("data {}\n{log}\n", log.len());
        let parents = self.git(&[&["rev-list", "--no-walk=unsorted", "--ignore-missing"], parents, &["--"]].concat());
        for (position, parent) in parents.lines().enumerate() {
            script += &format!("{} {parent}\n", if position == 0 { "from" } else { "merge" });
        }
        git(&self.path, &["fast-import", "--force"], &[script.into_bytes(), edits.concat()].concat());
        self.git(&["rev-parse", branch])
    }

    /// Stores a commit of the empty tree with any headers, as the tip of `main`.
    pub fn raw_commit(&self, rest: &[u8]) {
        let parent = self.git(&["for-each-ref", "--format=parent %(objectname)%0a", "refs/heads/main"]);
        let start = format!("tree {}\n{parent}{}", self.git(&["mktree"]), if parent.is_empty() { "" } else { "\n" });
        let store = ["hash-object", "-w", "--literally", "-t", "commit", "--stdin"];
        let id = git(&self.path, &store, &[start.as_bytes(), rest].concat());
        fs::write(self.path.join(".git/refs/heads/main"), id + "\n").unwrap();
    }

    /// The file of a loose object.
    pub fn object(&self, revision: &str) -> PathBuf {
        let id = self.git(&["rev-parse", revision]);
        self.path.join(".git/objects").join(&id[..2]).join(&id[2..])
    }
}

pub fn git(folder: &Path, arguments: &[&str], input: &[u8]) -> String {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
    let mut command = Command::new("git");
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("GIT_CONFIG_NOSYSTEM", "1");
    command.args(["-c", "user.name=Ann", "-c", "user.email=ann@example.org", "-c", "core.fsync=none"]);
    let output = command.args(arguments).current_dir(folder).stdin(stdin).output().unwrap();
    assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

pub fn put(name: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Vec<u8> {
    put_as("100644", name, content)
}

pub fn put_as(mode: &str, name: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Vec<u8> {
    let length = format!("\ndata {}\n", content.as_ref().len());
    [format!("M {mode} inline ").as_bytes(), name.as_ref(), length.as_bytes(), content.as_ref(), b"\n"].concat()
}

pub fn delete(name: &str) -> Vec<u8> {
    format!("D {name}\n").into_bytes()
}

/// A class with one field a line.
pub fn class(fields: impl IntoIterator<Item = usize>) -> String {
    format!("class A {{\n{}}}\n", fields.into_iter().map(|field| format!("  int field{field};\n")).collect::<String>())
}
