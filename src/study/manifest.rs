//! `study.toml`

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use boa_fuse_engine::Format;
use boa_fuse_ingest::{Selection, Source, last_second};
use indexmap::IndexMap;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::document::{Document, Inside};
use super::files::resolve;
use super::substitute::{Name, Snippet, Substitutions, expand};
use super::{Inputs, Origin, Program, Study, template};
use crate::driver::{Amount, program_files};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    out: Option<Inside>,
    format: Option<Format>,
    now: Option<Spanned<Time>>,
    template: Option<Spanned<PathBuf>>,
    #[serde(default)]
    datasets: IndexMap<String, Spanned<DatasetTable>>,
    #[serde(default)]
    substitutions: SubstitutionTable,
    #[serde(default)]
    programs: Vec<ProgramTable>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table such as [datasets.NAME]")]
struct DatasetTable {
    sources: Strings,
    metadata: Option<PathBuf>,
    rev: Option<Spanned<String>>,
    until: Option<Spanned<Time>>,
    all_branches: bool,
    include: Strings,
    exclude: Strings,
    mailmap: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[programs]] table")]
struct ProgramTable {
    path: Spanned<PathBuf>,
    name: Option<Inside>,
    dataset: Option<Spanned<Strings>>,
    weight: Option<Amount>,
    release: Option<Amount>,
    #[serde(default)]
    substitutions: SubstitutionTable,
}

type SubstitutionTable = IndexMap<Name, Spanned<Replacement>>;

pub fn load(file: &Path, inputs: &mut Inputs) -> Result<Study> {
    let document = Document::read(file, inputs)?;
    let manifest: Manifest = document.toml()?;
    let mut study = match &manifest.template {
        Some(path) => manifest.template(path, &document, inputs)?,
        None => Study {
            out: document.folder.join(manifest.out.as_ref().map_or("results", |out| &out.0)),
            format: manifest.format.unwrap_or_default(),
            now: None,
            datasets: IndexMap::new(),
            is_template: false,
            programs: manifest.programs(&document, inputs)?,
        },
    };
    for (name, table) in &manifest.datasets {
        study.datasets.insert(name.clone(), table.get_ref().origin(&document)?);
    }
    if let Some(now) = &manifest.now {
        let time = boa_fuse_services::parse_time(&now.get_ref().0, "UTC");
        study.now = Some(time.map_err(|error| document.error(now.span(), format_args!("`now`: {error}")))?);
    }
    Ok(study)
}

impl Manifest {
    /// The template's study, for which the manifest only names the data.
    fn template(&self, path: &Spanned<PathBuf>, document: &Document, inputs: &mut Inputs) -> Result<Study> {
        if self.out.is_some() || self.format.is_some() || self.substitutions.len() + self.programs.len() > 0 {
            let message = "with a `template`, a manifest has only `datasets` and `now`; the template says the rest";
            return Err(document.error(path.span(), message));
        }
        let study = template::load(&document.folder.join(path.get_ref()), inputs)?;
        match self.datasets.iter().find(|(name, _)| !study.datasets.contains_key(*name)) {
            Some((name, table)) => Err(document.unknown_dataset(table.span(), name, study.datasets.keys())),
            None => Ok(study),
        }
    }

    fn programs(&self, document: &Document, inputs: &mut Inputs) -> Result<Vec<Program>> {
        if self.programs.is_empty() {
            return Err(document.error(0..0, "the study has no `programs`; add a [[programs]] table with a `path`"));
        }
        let shared = substitutions(&self.substitutions, Substitutions::new(), document, inputs)?;
        let path = |table: &ProgramTable| document.folder.join(table.path.get_ref());
        let with_own_table: HashSet<_> = self.programs.iter().map(|table| resolve(&path(table))).collect();
        let (mut programs, mut taken) = (Vec::new(), HashMap::new());
        for table in &self.programs {
            let (path, fault) = (path(table), |error| document.error(table.path.span(), error));
            let substitutions = substitutions(&table.substitutions, shared.clone(), document, inputs)?;
            let datasets = self.datasets_of(table, document)?;
            inputs.note(&path);
            let mut files = program_files(&path).map_err(fault)?;
            files.retain(|file| *file == path || !with_own_table.contains(&resolve(file)));
            for (file, dataset) in files.iter().flat_map(|file| datasets.iter().map(move |dataset| (file, dataset))) {
                let name = table.name_of(file, &path);
                let name = if datasets.len() > 1 { format!("{dataset}/{name}") } else { name };
                let Inside(name) = name.try_into().map_err(|error| document.error(table.path.span(), error))?;
                if let Some(other) = taken.insert(name.to_lowercase(), file.clone()) {
                    let message = format!("{} is named `{name}` already; give one a `name`", other.display());
                    return Err(document.error(table.path.span(), message));
                }
                programs.push(Program {
                    name,
                    path: file.clone(),
                    text: inputs.read(file).map_err(fault).and_then(|source| expand(source, &substitutions)),
                    dataset: dataset.clone(),
                    weight: table.weight.as_ref().map(|weight| weight.0),
                    release: table.release.as_ref().map_or(0.0, |release| release.0),
                    derived: Vec::new(),
                });
            }
        }
        Ok(programs)
    }

    fn datasets_of(&self, table: &ProgramTable, document: &Document) -> Result<Vec<String>> {
        let known: Vec<_> = self.datasets.keys().cloned().collect();
        let Some(names) = table.dataset.as_ref().filter(|names| !names.get_ref().0.is_empty()) else {
            return match known.len() {
                0 => Err(document.error(table.path.span(), "there is no data; add a [datasets.NAME] with `sources`")),
                1 => Ok(known),
                _ => Err(document.error(table.path.span(), "the study has several datasets; choose with `dataset`")),
            };
        };
        match names.get_ref().0.iter().find(|name| !known.contains(name)) {
            Some(name) => Err(document.unknown_dataset(names.span(), name, known.iter())),
            None => Ok(names.get_ref().0.clone()),
        }
    }
}

impl ProgramTable {
    /// A file's stem, or its path in the table's folder.
    fn name_of(&self, file: &Path, path: &Path) -> String {
        let own = self.name.as_ref().map(|name| PathBuf::from(&name.0));
        let name = match file.strip_prefix(path).ok().filter(|_| file != path) {
            Some(relative) => own.unwrap_or_default().join(relative.with_extension("")),
            None => own.unwrap_or_else(|| file.file_stem().unwrap_or_default().into()),
        };
        name.to_string_lossy().into_owned()
    }
}

impl DatasetTable {
    fn origin(&self, document: &Document) -> Result<Origin> {
        if let Some(rev) = self.rev.as_ref().filter(|_| self.all_branches) {
            return Err(document.error(rev.span(), "`rev` and `all-branches` exclude each other"));
        }
        if let Some(until) = &self.until {
            last_second(&until.get_ref().0)
                .map_err(|error| document.error(until.span(), format_args!("`until`: {error}")))?;
        }
        let source = |word: &String| match (Source::from(word), document.folder.join(word)) {
            (Source::Url(url), path) if !path.exists() => Source::Url(url),
            (_, path) => Source::Path(path),
        };
        let selection = Selection {
            metadata: self.metadata.as_ref().map(|file| document.folder.join(file)),
            rev: self.rev.as_ref().map(|rev| rev.get_ref().clone()),
            until: self.until.as_ref().map(|until| until.get_ref().0.clone()),
            all_branches: self.all_branches,
            include: self.include.0.clone(),
            exclude: self.exclude.0.clone(),
            mailmap: self.mailmap,
        };
        Ok(Origin { sources: self.sources.0.iter().map(source).collect(), selection })
    }
}

/// Adds a table's substitutions to those that it inherits.
fn substitutions(
    table: &SubstitutionTable,
    mut all: Substitutions,
    document: &Document,
    inputs: &mut Inputs,
) -> Result<Substitutions> {
    for (Name(name), replacement) in table {
        let snippet = match replacement.get_ref() {
            Replacement::Text(text) => document.snippet(name, text, replacement.span()),
            Replacement::File(file) => Snippet::whole(
                inputs.read(&document.folder.join(file)).map_err(|error| document.error(replacement.span(), error))?,
            ),
        };
        all.insert(name.clone(), snippet);
    }
    Ok(all)
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
enum Replacement {
    Text(String),
    File(String),
}

impl TryFrom<Value> for Replacement {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let replacement = match value {
            Value::String(text) => Some(Replacement::Text(text)),
            Value::Integer(number) => Some(Replacement::Text(number.to_string())),
            Value::Float(number) => Some(Replacement::Text(format!("{number:?}"))),
            Value::Boolean(truth) => Some(Replacement::Text(truth.to_string())),
            Value::Table(table) if table.len() == 1 => {
                table.get("file").and_then(Value::as_str).map(|file| Replacement::File(file.to_owned()))
            }
            _ => None,
        };
        replacement.ok_or(r#"expected a string, a number, a boolean or { file = "PATH" }"#)
    }
}

#[derive(Default, Deserialize)]
#[serde(from = "OneOrMany")]
struct Strings(Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl From<OneOrMany> for Strings {
    fn from(strings: OneOrMany) -> Self {
        match strings {
            OneOrMany::One(string) => Strings(vec![string]),
            OneOrMany::Many(strings) => Strings(strings),
        }
    }
}

/// A date or time, with or without quotes.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Time(String);

impl TryFrom<Value> for Time {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(text) => Ok(Time(text)),
            Value::Datetime(time) => Ok(Time(time.to_string())),
            _ => Err("expected a date such as 2020-12-31 or 2020-12-31T18:00:00Z"),
        }
    }
}
