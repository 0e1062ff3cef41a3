//! The cache's bound, its listing and its clearing. Entries are made by `info`, which needs no `rustc`.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, SystemTime};

use boa_fuse::cache::{Cache, Key};

use crate::support::{Outcome, Sandbox, fixture_repositories};

fn command(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.command();
    command.env("BOA_FUSE_CACHE", sandbox.path("cache")).env_remove("BOA_FUSE_CACHE_SIZE");
    command
}

/// Makes an entry of a megabyte, last used some hours ago.
fn old_entry(sandbox: &Sandbox, shelf: &str, hours: u64) -> PathBuf {
    let key = Key::default().with(hours.to_string());
    let entry = Cache::at(&sandbox.path("cache")).unwrap().entry(shelf, &key).unwrap();
    fs::create_dir(&entry).unwrap();
    fs::write(entry.join("file"), vec![0; 1 << 20]).unwrap();
    let lease = File::open(sandbox.path(&format!("cache/boa-fuse-leases/{shelf}/{}", key.name()))).unwrap();
    // A child that another test is starting may still share the lock.
    lease.lock().unwrap();
    lease.set_modified(SystemTime::now() - Duration::from_hours(hours)).unwrap();
    lease.unlock().unwrap();
    entry
}

fn read_source(sandbox: &Sandbox, name: &str, bound: &str) -> Outcome {
    if !sandbox.path(name).exists() {
        sandbox.write(&format!("{name}/A.java"), "class A {}");
    }
    Outcome::of(command(sandbox).env("BOA_FUSE_CACHE_SIZE", bound).args(["info", name]))
}

#[test]
fn the_least_recently_used_entries_go_once_something_is_added() {
    let sandbox = Sandbox::new();
    let entries = [("jobs", 3), ("results", 2), ("builds", 1), ("runtime", 0)];
    let entries = entries.map(|(shelf, hours)| old_entry(&sandbox, shelf, hours));
    let left = || entries.each_ref().map(|entry| entry.exists());
    read_source(&sandbox, "first", "2.5MiB").succeeds();
    assert_eq!(left(), [false, false, true, true]);
    read_source(&sandbox, "second", "0").succeeds();
    assert_eq!(left(), [false, false, false, true], "what was just used stays");
    read_source(&sandbox, "second", "plenty").fails(1, "BOA_FUSE_CACHE_SIZE is `plenty`");
}

#[test]
fn what_a_process_uses_is_neither_evicted_nor_cleared() {
    let sandbox = Sandbox::new();
    let (entry, cache) = (old_entry(&sandbox, "jobs", 1), Cache::at(&sandbox.path("cache")).unwrap());
    let (key, scratch) = (Key::default().with("1"), cache.scratch().unwrap());
    cache.entry("jobs", &key).unwrap();
    let lease = File::open(sandbox.path(&format!("cache/boa-fuse-leases/jobs/{}", key.name()))).unwrap();
    lease.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    sandbox.write("cache/scratch/boa-fuse-scratch-killed/file", "");

    read_source(&sandbox, "source", "0").succeeds();
    assert!(!sandbox.path("cache/scratch/boa-fuse-scratch-killed").exists());
    Outcome::of(command(&sandbox).args(["cache", "clear"])).succeeds().says("kept 1 item");
    assert!(entry.exists() && scratch.path().exists());
}

#[test]
fn clearing_removes_what_is_listed_and_nothing_else() {
    let sandbox = Sandbox::new();
    let others = ["notes.txt", "clones/gson.git/HEAD", "results/d41d8cd98f00b204e9800998ecf8427e/a", "scratch/tmp1/a"];
    others.iter().for_each(|file| _ = sandbox.write(&format!("cache/{file}"), "mine"));
    let entry = old_entry(&sandbox, "results", 3);
    std::os::unix::fs::symlink(sandbox.path("cache/clones"), entry.join("link")).unwrap();
    Outcome::of(command(&sandbox).args(["info", &format!("file://{}/canal.git", fixture_repositories())])).succeeds();

    let rows = || {
        let listing = Outcome::of(command(&sandbox).arg("cache")).succeeds().stdout;
        assert!(listing.contains("bounded at 10.0 GiB"), "{listing}");
        listing.lines().skip(3).map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>()
    };
    let before = rows();
    assert!(before[0].starts_with("clones 1 ") && before[1].starts_with("datasets 1 "), "{before:?}");
    assert_eq!(before[2], "results 1 1.0 MiB 3 hours ago");

    Outcome::of(command(&sandbox).args(["cache", "clear"])).succeeds().says("removed 3 items");
    assert_eq!(rows(), ["total 0 0 B never"]);
    assert!(!entry.exists() && fs::read_dir(sandbox.path("cache/clones")).unwrap().count() == 1);
    others.iter().for_each(|file| assert_eq!(sandbox.read(&format!("cache/{file}")), "mine"));
}
