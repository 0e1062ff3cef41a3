//! What the tests that inject faults share.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::support::{Outcome, Sandbox, checkout, files, shared_cache};

/// Reads every level of the data, and has a row for each project.
pub const CENSUS: &str =
    "nodes: output sum[string] of int; visit(input, visitor { before _ -> nodes[input.name] << 1; });";

/// A sandbox with `census.boa` and a cache of its own, which a test may wreck.
pub struct Lab(Sandbox);

impl Lab {
    pub fn new() -> Lab {
        let sandbox = Sandbox::new();
        sandbox.write("census.boa", CENSUS);
        Lab(sandbox)
    }

    /// Makes a command use this cache, and the stand-in for `rustc`.
    pub fn equip(&self, mut command: Command) -> Command {
        command.current_dir(self.path("")).env("BOA_FUSE_CACHE", self.path("cache"));
        command.env("RUSTC", checkout("tests/fixture/rustc")).env("RUSTC_LOG", self.path("rustc.log"));
        command.env("JOB_LIBRARY", job_library());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.equip(self.0.command());
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// What `census.boa` prints.
    #[track_caller]
    pub fn census(&self, data: &str) -> String {
        let answer = self.run(&["census.boa", "--data", data]).succeeds().stdout;
        assert!(answer.starts_with("nodes["), "{answer}");
        answer
    }

    /// How many crates of a type have been built.
    pub fn builds(&self, crate_type: &str) -> usize {
        self.read("rustc.log").lines().filter(|line| line.strip_prefix("--crate-type=") == Some(crate_type)).count()
    }
}

impl Deref for Lab {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

/// This version's job library in the shared cache, which is the one that a build is given.
fn job_library() -> &'static Path {
    static LIBRARY: OnceLock<PathBuf> = OnceLock::new();
    LIBRARY.get_or_init(|| {
        let sandbox = Sandbox::new();
        let arguments = ["-e", "n: output sum of int; n << 1;", "--job-cache"];
        sandbox.run(arguments.into_iter().chain(["first"])).succeeds();
        let mut command = sandbox.command();
        command.env("RUSTC", checkout("tests/fixture/rustc")).env("RUSTC_LOG", sandbox.path("log"));
        Outcome::of(command.args(arguments).arg("second")).succeeds();
        let is_given = |library: &PathBuf| sandbox.read("log").contains(library.to_str().unwrap());
        files(&shared_cache().join("runtime"), "rlib").into_iter().find(is_given).unwrap()
    })
}

/// The files under a folder, hidden ones too, by their paths from it.
pub fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let paths = walkdir::WalkDir::new(folder).into_iter().flatten().map(|entry| entry.into_path());
    let read = |path: PathBuf| Some((path.strip_prefix(folder).ok()?.display().to_string(), fs::read(path).ok()?));
    paths.filter_map(read).collect()
}

pub fn names(folder: &Path) -> Vec<String> {
    contents(folder).into_keys().collect()
}

pub fn copy_folder(from: &Path, sandbox: &Sandbox, to: &str) {
    contents(from).iter().for_each(|(name, bytes)| _ = sandbox.write(&format!("{to}/{name}"), bytes));
}
