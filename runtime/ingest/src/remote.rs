//! Git URLs, which the user's own git clones, with the user's credentials and settings.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use boa_fuse_job::hash;

use crate::text;

/// Whether git would take this for a URL: `scheme://host/path` or `user@host:path`.
pub fn is_url(text: &str) -> bool {
    text.contains("://") || text.split_once(':').is_some_and(|(host, _)| host.contains('@') && !host.contains('/'))
}

/// A URL without the name, password or token in it, which must not reach a dataset or a message.
pub fn public(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let authority = rest.split('/').next().unwrap_or_default();
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}

pub fn file_url(path: &Path) -> String {
    format!("file://{}", text::decode(path.as_os_str().as_encoded_bytes()))
}

/// The name of the folder in which a URL's clone is kept.
pub fn clone_name(url: &str) -> String {
    format!("{:016x}.git", hash::bytes(public(url).as_bytes()))
}

/// Makes a bare clone of the URL in `clones`, or brings it up to date, and says where it is.
pub fn clone(url: &str, clones: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(clones)?.join(clone_name(url));
    let context = || format!("cannot keep a clone in {}", clones.display());
    fs::create_dir_all(clones).with_context(context)?;
    let lock = fs::File::create(path.with_extension("lock")).with_context(context)?;
    lock.lock().with_context(context)?;

    // Unlike `git clone`, a fetch into an empty repository stores no credentials, and serves for updates too.
    let git = |arguments: &[&str]| git(&path, arguments, url);
    let advertised = git(&["ls-remote", "--symref", "--", url, "HEAD", "refs/heads/*"])?;
    let targets = || advertised.lines().filter_map(|line| line.split_once('\t'));
    let is_sha256 = targets().any(|(id, _)| id.len() == 64 && !id.starts_with("ref:"));
    let is_empty = advertised.is_empty();
    // A clone of nothing cannot know which hash the commits will have, so it is made anew while either side is empty.
    let has_branches = || git(&["for-each-ref", "--count=1"]).is_ok_and(|references| !references.is_empty());
    if path.exists() && (is_empty || !has_branches()) {
        fs::remove_dir_all(&path).with_context(context)?;
    }
    if !path.join("HEAD").exists() {
        let format = if is_sha256 { "--object-format=sha256" } else { "--object-format=sha1" };
        git(&["init", "--quiet", "--bare", "--template=", format])?;
    }
    git(&["config", "remote.origin.url", &public(url)])?;
    let mut fetch = vec!["fetch", "--quiet", "--prune", "--update-shallow", "--", url];
    fetch.extend(["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]);
    let head = targets().find(|(_, name)| *name == "HEAD").map(|(target, _)| target);
    fetch.extend(head.map(|_| "HEAD"));
    if !is_empty {
        git(&fetch)?;
    }
    match head.map(|head| head.strip_prefix("ref: ").ok_or(head)) {
        Some(Ok(branch)) => git(&["symbolic-ref", "--", "HEAD", branch])?,
        Some(Err(commit)) => git(&["update-ref", "--no-deref", "--", "HEAD", commit])?,
        None => String::new(),
    };
    Ok(path)
}

/// The user's git, set to work on one repository.
pub fn git_in(repository: &Path) -> Command {
    let mut command = Command::new("git");
    // A hook that runs boa-fuse has these set for its own repository.
    for name in ["GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"] {
        command.env_remove(name);
    }
    command.env("GIT_DIR", repository).stdin(Stdio::null());
    command
}

fn git(repository: &Path, arguments: &[&str], url: &str) -> Result<String> {
    let mut command = git_in(repository);
    command.env("GIT_DEFAULT_REF_FORMAT", "files").args(["-c", "gc.autoDetach=false"]).args(arguments);
    let output = command.output().context("cannot run git, which is needed to clone a URL")?;
    let complaint = text::decode(&output.stderr).replace(url, &public(url));
    let complaint = complaint.lines().find(|line| line.starts_with("fatal:")).unwrap_or(complaint.trim());
    ensure!(output.status.success(), "git cannot fetch {}: {complaint}", public(url));
    Ok(text::decode(&output.stdout).into())
}
