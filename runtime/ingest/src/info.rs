//! What a dataset holds, from its manifest alone.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use boa_fuse_dataset::{Dataset, Level, ProjectInfo};
use serde::Serialize;

use crate::text::counted;
use crate::{Gap, Summary};

/// How many projects the text lists. The serialized form has them all.
const LISTED: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Info {
    /// In the dataset's order.
    pub projects: Vec<ProjectSummary>,
    pub commits: u64,
    pub file_versions: u64,
    pub parse_failures: u64,
    /// Which files were parsed. The languages and the failures are of those alone.
    pub parsed: Level,
    /// The source files at the heads, by language.
    pub languages: BTreeMap<String, u64>,
    pub bytes: u64,
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ProjectSummary {
    pub id: String,
    pub name: String,
    pub commits: u64,
    pub file_versions: u64,
    pub parse_failures: u64,
    pub head_files: u64,
}

pub fn info(dataset: &Dataset) -> Info {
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
    Info { projects, commits, file_versions, parse_failures, parsed, languages, bytes, gaps }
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

impl Display for Info {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let languages = self.languages.iter().map(|(name, files)| format!("{name} ({})", counted(*files, "file")));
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
        match self.bytes {
            ..1_000_000 => writeln!(out, "size            {:.1} kB", self.bytes as f64 / 1e3)?,
            _ => writeln!(out, "size            {:.1} MB", self.bytes as f64 / 1e6)?,
        }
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
