//! The options that decide what a dataset holds.

use std::path::PathBuf;

use anyhow::{Context, Result};
use gix::bstr::ByteSlice;
use gix::glob::pattern::Case;
use gix::glob::{Pattern, wildmatch};
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

/// Which commits and files of the sources are mined, and what is known of their projects.
#[derive(clap::Args, Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Selection {
    /// GitHub's JSON for the repositories, matched to them by `full_name` or `name`
    #[arg(long, value_name = "FILE")]
    pub metadata: Option<PathBuf>,
    /// Mine only this branch, tag or commit, and its ancestors
    #[arg(long, value_name = "REV", conflicts_with = "all_branches")]
    pub rev: Option<String>,
    /// Leave out commits made after this day or time, such as 2020-12-31 or 2020-12-31T18:00:00+01:00
    #[arg(long, value_name = "DATE", value_parser = |text: &str| last_second(text).map(|_| text.to_owned()))]
    pub until: Option<String>,
    /// Mine remote-tracking branches as well as local ones
    #[arg(long)]
    pub all_branches: bool,
    /// Keep only the files that match this pattern, written as in .gitignore (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Leave out the files that match this pattern (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Name authors and committers as each repository's .mailmap does
    #[arg(long)]
    pub mailmap: bool,
}

/// The last second that a day or time covers, since 1970. Without an offset it is in UTC.
pub fn last_second(text: &str) -> Result<i64> {
    let civil = || match text.contains(':') {
        true => text.parse::<DateTime>(),
        false => text.parse::<Date>().map(|day| day.at(23, 59, 59, 0)),
    };
    let time = text.parse::<jiff::Timestamp>().or_else(|_| Offset::UTC.to_timestamp(civil()?));
    let time = time.ok().with_context(|| format!("`{text}` is not a date like 2020-12-31 or 2020-12-31T18:00:00Z"))?;
    Ok(time.as_second())
}

/// The patterns of `--include` and `--exclude`.
#[derive(Hash)]
pub(crate) struct PathFilter {
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
}

impl PathFilter {
    pub fn new(selection: &Selection) -> Result<Self> {
        let parse = |glob: &String| {
            let anchored = glob.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(glob);
            Pattern::from_bytes_without_negation(anchored.as_bytes())
                .with_context(|| format!("`{glob}` is not a pattern of files"))
        };
        let parse_all = |globs: &[String]| globs.iter().map(parse).collect::<Result<_>>();
        Ok(PathFilter { include: parse_all(&selection.include)?, exclude: parse_all(&selection.exclude)? })
    }

    pub fn keeps(&self, path: &[u8]) -> bool {
        (self.include.is_empty() || matches(&self.include, path)) && !matches(&self.exclude, path)
    }
}

/// Whether a pattern matches the file or a folder above it.
fn matches(patterns: &[Pattern], path: &[u8]) -> bool {
    patterns.iter().any(|pattern| {
        path.find_iter("/").chain([path.len()]).any(|end| {
            let (prefix, mode) = (path[..end].as_bstr(), wildmatch::Mode::NO_MATCH_SLASH_LITERAL);
            let name_start = prefix.rfind_byte(b'/').map(|slash| slash + 1);
            pattern.matches_repo_relative_path(prefix, name_start, Some(end < path.len()), Case::Sensitive, mode)
        })
    })
}
