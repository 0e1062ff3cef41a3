//! The files that study-template makes from Boa's text, in the form that its analyses read.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use boa_fuse_engine::Output;
use fancy_regex::Regex;
use gix_glob::wildmatch;
use serde::{Deserialize, Serialize, Serializer};
use walkdir::WalkDir;

use super::files;

pub enum Derived {
    Made {
        /// In the study's folder of results.
        file: String,
        making: Making,
        /// Patterns of the files in which analyses keep what they have read of it.
        caches: Vec<String>,
    },
    /// It is left to the user, since a study's scripts are never run.
    ByScript { script: String, output: String },
}

#[derive(Serialize)]
pub struct Making {
    /// Whether to keep only the rows that share their first index with another.
    pub duplicates_only: bool,
    /// Without it, rows stay as they are.
    pub csv: Option<Csv>,
}

/// The columns are the output's name, its indices (an empty one if it has none) and the value.
#[derive(Serialize)]
pub struct Csv {
    pub tests: Vec<ColumnTest>,
    pub dropped: Vec<usize>,
    pub header: Option<String>,
    /// The most columns of indices. The default is what the first row's output declares.
    pub indices: Option<usize>,
}

/// A `][` ends the column only where its text so far, in lower case, matches.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct ColumnTest(usize, Regex);

impl Making {
    /// Turns the text of a program with these outputs into a new file.
    pub fn write(&self, text: &Path, outputs: &[Output], file: &Path) -> Result<()> {
        let mut rows: Box<dyn Iterator<Item = _>> = Box::new(rows(BufReader::new(File::open(text)?), outputs));
        if self.duplicates_only {
            rows = Box::new(duplicates(rows));
        }
        let mut file = BufWriter::new(File::create(file)?);
        match &self.csv {
            Some(csv) => csv.write(rows, outputs, &mut file)?,
            None => rows.try_for_each(|row| writeln!(file, "{}", row?))?,
        }
        Ok(file.flush()?)
    }
}

/// A line that starts with no output's name goes on with the row before it.
fn rows(text: impl BufRead, outputs: &[Output]) -> impl Iterator<Item = io::Result<String>> {
    let mut lines = text.split(b'\n').map(|line| String::from_utf8(line?).map_err(io::Error::other)).peekable();
    std::iter::from_fn(move || {
        Some(lines.next()?.map(|mut row| {
            let goes_on =
                |line: &io::Result<String>| line.as_ref().is_ok_and(|line| output_of(line, outputs).is_none());
            while let Some(Ok(line)) = lines.next_if(goes_on) {
                row.extend(["\n", &line]);
            }
            row
        }))
    })
}

fn output_of<'o>(row: &str, outputs: &'o [Output]) -> Option<&'o Output> {
    let (name, _) = row.split_once('[')?;
    outputs.iter().find(|output| output.name == name)
}

/// Rows are sorted, so those with the same first index are neighbours.
fn duplicates(rows: impl Iterator<Item = io::Result<String>>) -> impl Iterator<Item = io::Result<String>> {
    let key = |row: &io::Result<String>| Some(row.as_ref().ok()?.split(']').next()?.to_owned());
    let (mut rows, mut previous) = (rows.peekable(), None);
    std::iter::from_fn(move || {
        loop {
            let row = rows.next()?;
            let own = key(&row);
            let is_shared = own == previous || rows.peek().is_some_and(|next| key(next) == own);
            previous = own;
            if is_shared || row.is_err() {
                return Some(row);
            }
        }
    })
}

impl Csv {
    fn write(
        &self,
        rows: impl Iterator<Item = io::Result<String>>,
        outputs: &[Output],
        mut file: impl Write,
    ) -> Result<()> {
        if let Some(header) = &self.header {
            writeln!(file, "{header}")?;
        }
        let mut table = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).flexible(true).from_writer(file);
        let mut most = self.indices;
        for row in rows {
            // The template doubles this backslash, and its analyses have come to expect that.
            let row = row?.replace(r"\n", r"\\n");
            let declared = output_of(&row, outputs).map_or(1, |output| output.indices.len().max(1));
            let columns = self.split(&row, declared.min(*most.get_or_insert(declared)))?;
            let kept = columns.into_iter().enumerate().filter(|(column, _)| !self.dropped.contains(column));
            table.write_record(kept.map(|(_, text)| text))?;
        }
        Ok(table.flush()?)
    }

    fn split<'r>(&self, row: &'r str, indices: usize) -> Result<Vec<&'r str>> {
        let (name, mut rest) = row.split_once('[').unwrap_or((row, ""));
        let mut columns = vec![name];
        while columns.len() < indices
            && let Some(end) = self.end_of_column(columns.len(), rest)?
        {
            columns.push(&rest[..end]);
            rest = &rest[end + 2..];
        }
        let (last, value) = rest.split_once("] = ").unwrap_or((rest, ""));
        columns.extend([last, value]);
        Ok(columns)
    }

    fn end_of_column(&self, column: usize, rest: &str) -> Result<Option<usize>> {
        let test = self.tests.iter().rfind(|test| test.0 == column);
        for (end, _) in rest.match_indices("][") {
            if test.map_or(Ok(true), |test| test.1.is_match(rest[..end].to_lowercase().as_str()))? {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }
}

/// Removes the caches that are older than the file, since an analysis would prefer them to it.
pub fn clear_caches(out: &Path, file: &Path, patterns: &[String]) -> Result<()> {
    let folder = out.join("parquet");
    if patterns.is_empty() || !folder.is_dir() {
        return Ok(());
    }
    let matches = |pattern: &String, name: &Path| {
        let (pattern, name) = (format!("**/{pattern}"), name.as_os_str().as_encoded_bytes());
        wildmatch(pattern.as_str().into(), name.into(), wildmatch::Mode::NO_MATCH_SLASH_LITERAL)
    };
    let modified = |file: &Path| fs::metadata(file).and_then(|it| it.modified()).ok();
    for entry in WalkDir::new(&folder) {
        let cache = entry?.into_path();
        let name = cache.strip_prefix(&folder)?;
        let is_cache = name.extension().is_some_and(|extension| extension == "parquet")
            && patterns.iter().any(|pattern| matches(pattern, name));
        if is_cache && cache.is_file() && modified(file).is_none_or(|written| modified(&cache) <= Some(written)) {
            files::remove(&cache)?;
        }
    }
    Ok(())
}

impl TryFrom<String> for ColumnTest {
    type Error = String;

    fn try_from(test: String) -> Result<Self, String> {
        let parts = test.split_once(',').and_then(|(column, pattern)| Some((column.trim().parse().ok()?, pattern)));
        let (column, pattern) = parts.ok_or("expected a column's number, a comma and a regular expression")?;
        Ok(ColumnTest(column, Regex::new(pattern).map_err(|error| error.to_string())?))
    }
}

impl Serialize for ColumnTest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.0, self.1.as_str()).serialize(serializer)
    }
}
