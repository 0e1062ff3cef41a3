//! Reading references, in either of git's two formats.

use anyhow::{Context, Result, anyhow, ensure};
use gix::ObjectId;
use gix::bstr::ByteSlice;

use super::tips::parse_id;
use crate::{remote, text};

pub enum References<'a> {
    Files(&'a gix::Repository),
    /// Only git itself reads these. The commands that it is given run no hook, filter or other configured program.
    Reftable(&'a gix::Repository),
}

impl<'a> References<'a> {
    pub fn of(repository: &'a gix::Repository) -> Self {
        match repository.config_snapshot().string("extensions.refStorage") {
            Some(format) if format == "reftable" => References::Reftable(repository),
            _ => References::Files(repository),
        }
    }

    /// Sorted by name. A symbolic reference, such as origin/HEAD, is only another name for a branch, and is left out.
    pub fn under(&self, prefix: &str) -> Result<Vec<(String, ObjectId)>> {
        let mut found = Vec::new();
        match self {
            References::Files(repository) => {
                for reference in repository.references()?.prefixed(prefix)? {
                    let reference = reference.map_err(|error| anyhow!("cannot read a reference: {error}"))?;
                    let name = text::name(reference.name().as_bstr());
                    found.extend(reference.try_id().map(|id| (name.into(), id.detach())));
                }
            }
            References::Reftable(repository) => {
                let format = "--format=%(if)%(symref)%(then)%(else)%(objectname) %(refname)%(end)";
                let listing = ask_git(repository, &["for-each-ref", format, prefix])?.unwrap_or_default();
                for (id, name) in listing.lines().filter_map(|line| line.split_once_str(" ")) {
                    found.push((text::name(name).into(), parse_id(&text::decode(id))?));
                }
            }
        }
        found.sort();
        Ok(found)
    }

    /// `None` if HEAD names a branch that has no commit.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        match self {
            References::Files(repository) => {
                Ok(repository.head().context("cannot read HEAD")?.id().map(gix::Id::detach))
            }
            References::Reftable(_) => self.resolve("HEAD"),
        }
    }

    /// The object that a revision such as `v1.0~2` names, if any.
    pub fn resolve(&self, revision: &str) -> Result<Option<ObjectId>> {
        match self {
            References::Files(repository) => Ok(repository.rev_parse_single(revision).ok().map(gix::Id::detach)),
            References::Reftable(repository) => {
                let id = ask_git(repository, &["rev-parse", "--quiet", "--verify", "--end-of-options", revision])?;
                id.map(|id| parse_id(&text::decode(id.trim_ascii()))).transpose()
            }
        }
    }
}

/// What git prints, or `None` if it finds nothing.
fn ask_git(repository: &gix::Repository, arguments: &[&str]) -> Result<Option<Vec<u8>>> {
    let mut command = remote::git_in(repository.git_dir());
    // Every git that knows reftables also knows how not to fetch. A revision like `:path` would start the monitor.
    command.args(["--no-lazy-fetch", "--no-replace-objects", "-c", "core.fsmonitor=false"]).args(arguments);
    let output = command.output().context("cannot run git, which is needed to read reftables")?;
    let complaint = text::decode(&output.stderr);
    ensure!(matches!(output.status.code(), Some(0 | 1)), "git cannot read its references: {}", complaint.trim());
    Ok(output.status.success().then_some(output.stdout))
}
