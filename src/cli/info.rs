//! `boa-fuse info`

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::{self, Display, Formatter};

use anyhow::Result;
use boa_fuse_dataset::{Dataset, Level, Needs, ProjectInfo};
use boa_fuse_ingest::{Gap, Selection, Summary};
use bytesize::ByteSize;
use clap::Args;
use serde::Serialize;

use super::options::plain_driver;
use crate::console::Console;
use crate::driver::Data;
use crate::plural::count;

/// Show a dataset's projects, commits, languages, parse failures and size
#[derive(Args)]
#[command(after_help = "Example:\n  boa-fuse info corpus/")]
pub struct Info {
    /// Anything that --data takes
    #[arg(value_name = "DATA", required = true)]
    sources: Vec<OsString>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    selection: Selection,
}

impl Info {
    pub fn run(self, console: &Console) -> Result<()> {
        let dataset = plain_driver(console, None)?.open(&Data::new(self.sources, &self.selection), Needs::ALL)?;
        let info = contents(&dataset);
        super::print(if self.json { serde_json::to_string_pretty(&info)? } else { info.to_string() }.trim_end())
    }
}

/// How many projects the text lists. The serialized form has them all.
const LISTED: usize = 50;

/// What a dataset holds, from its manifest alone.
#[derive(Serialize)]
struct Contents {
    /// In the dataset's order.
    projects: Vec<ProjectSummary>,
    commits: u64,
    file_versions: u64,
    parse_failures: u64,
    /// Which files were parsed. The languages and the failures are of those alone.
    parsed: Level,
    /// The source files at the heads, by language.
    languages: BTreeMap<String, u64>,
    bytes: u64,
    gaps: Vec<Gap>,
}

#[derive(Serialize)]
struct ProjectSummary {
    id: String,
    name: String,
    commits: u64,
    file_versions: u64,
    parse_failures: u64,
    head_files: u64,
}

fn contents(dataset: &Dataset) -> Contents {
    let Summary { commits, file_versions, parse_failures, gaps, .. } = Summary::of(dataset.segments());
    let mut projects: Vec<_> = dataset.manifest().projects().collect();
    projects.sort_by_key(|project| project.rank);
    let mut languages = BTreeMap::new();
    for (kind, files) in projects.iter().flat_map(|project| &project.statistics.head_kinds) {
        if let Some(language) = language(kind) {
            *languages.entry(language.to_owned()).or_default() += files;
        }
    }
    let summarize = |ProjectInfo { id, name, statistics, .. }: &ProjectInfo| ProjectSummary {
        id: id.clone(),
        name: name.clone(),
        commits: statistics.revisions,
        file_versions: statistics.file_versions,
        parse_failures: statistics.parse_failures,
        head_files: statistics.head_files,
    };
    let (projects, parsed) = (projects.into_iter().map(summarize).collect(), dataset.manifest().parsed);
    let bytes = dataset.segments().iter().map(|segment| segment.bytes).sum();
    Contents { projects, commits, file_versions, parse_failures, parsed, languages, bytes, gaps }
}

/// The language of a file kind such as `SOURCE_JAVA_JLS8`.
fn language(kind: &str) -> Option<&str> {
    let word = kind.strip_prefix("SOURCE_").or(kind.strip_prefix("Source_"))?.split('_').next()?;
    Some(match word.trim_end_matches(char::is_numeric) {
        "JAVA" => "Java",
        "PY" => "Python",
        "JS" => "JavaScript",
        other => other,
    })
}

impl Display for Contents {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let languages =
            self.languages.iter().map(|(name, files)| format!("{name} ({})", count(*files as usize, "file")));
        let languages = languages.reduce(|list, next| format!("{list}, {next}"));
        let parsed = match self.parsed {
            Level::None => "no file",
            Level::Head => "the files at the heads",
            Level::All => "every file version",
        };
        writeln!(out, "projects        {}", self.projects.len())?;
        writeln!(out, "commits         {}", self.commits)?;
        writeln!(out, "file versions   {}", self.file_versions)?;
        writeln!(out, "parsed          {parsed}")?;
        writeln!(out, "parse failures  {}", self.parse_failures)?;
        writeln!(out, "languages       {}", languages.as_deref().unwrap_or("none parsed"))?;
        writeln!(out, "size            {}", ByteSize(self.bytes).display().si())?;
        write!(out, "\n{:>9} {:>14} {:>15}  project", "commits", "file versions", "parse failures")?;
        for ProjectSummary { name, commits, file_versions, parse_failures, .. } in self.projects.iter().take(LISTED) {
            write!(out, "\n{commits:>9} {file_versions:>14} {parse_failures:>15}  {name}")?;
        }
        if self.projects.len() > LISTED {
            write!(out, "\nand {} more", self.projects.len() - LISTED)?;
        }
        self.gaps.iter().try_for_each(|gap| write!(out, "\n{gap}"))
    }
}
