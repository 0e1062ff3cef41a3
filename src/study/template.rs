//! `study-config.json`, the configuration of a study made from boalang/study-template.

use std::path::Path;

use anyhow::Result;
use boa_fuse_engine::Format;
use indexmap::IndexMap;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::derived::{ColumnTest, Csv, Derived, Making};
use super::document::{Document, Inside};
use super::substitute::{Name, Snippet, Substitutions, expand};
use super::{Inputs, Origin, Program, Study};

/// The one processor that comes with the template, and that is built in here.
const DUPLICATES: &str = "gendupes.py";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Configuration {
    datasets: IndexMap<String, String>,
    queries: IndexMap<String, Query>,
    #[serde(default)]
    substitutions: Vec<Substitution>,
    #[serde(rename = "analyses")]
    _analyses: Option<IgnoredAny>,
    #[serde(rename = "$schema")]
    _schema: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `query` and `dataset`")]
struct Query {
    query: String,
    dataset: String,
    #[serde(default)]
    substitutions: Vec<Substitution>,
    #[serde(default, deserialize_with = "csv")]
    csv: Option<CsvOptions>,
    #[serde(default)]
    processors: IndexMap<String, Processor>,
    /// How the template's first versions named their one processor.
    gendupes: Option<Processor>,
    #[serde(rename = "public")]
    _public: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a `target`")]
struct Substitution {
    target: Name,
    replacement: Option<String>,
    file: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with an `output`")]
struct Processor {
    output: String,
    #[serde(default, deserialize_with = "csv")]
    csv: Option<CsvOptions>,
    #[serde(default)]
    cacheclean: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CsvOptions {
    output: Inside,
    #[serde(default)]
    test: Vec<ColumnTest>,
    #[serde(default)]
    drop: Vec<usize>,
    header: Option<String>,
    index: Option<usize>,
}

pub fn load(file: &Path, inputs: &mut Inputs) -> Result<Study> {
    let document = Document::read(file, inputs)?;
    let Configuration { datasets, queries, substitutions: shared, .. } = document.json()?;
    let shared = substitutions(&shared, Substitutions::new(), &document, inputs)?;
    let mut programs = Vec::new();
    for (target, query) in &queries {
        if !datasets.contains_key(&query.dataset) {
            return Err(document.unknown_dataset(document.find(&query.dataset), &query.dataset, datasets.keys()));
        }
        let Some(name) = inside(target, &document)?.strip_suffix(".txt").map(|stem| format!("txt/{stem}")) else {
            return Err(document.error(document.find(target), "`queries`: the name of a result ends in .txt"));
        };
        let substitutions = substitutions(&query.substitutions, shared.clone(), &document, inputs)?;
        let path = document.folder.join("boa").join(&query.query);
        let source = inputs.read(&path).map_err(|error| document.error(document.find(&query.query), error));
        programs.push(Program {
            name,
            path,
            text: source.and_then(|source| expand(source, &substitutions)),
            dataset: query.dataset.clone(),
            weight: None,
            release: 0.0,
            derived: query.derived(&document)?,
        });
    }
    let datasets = datasets.into_keys().map(|name| (name, Origin::default())).collect();
    Ok(Study {
        out: document.folder.join("data"),
        format: Format::Text,
        now: None,
        datasets,
        is_template: true,
        programs,
    })
}

/// Adds a list of substitutions, of which the first for a target counts, to those that it inherits.
fn substitutions(
    list: &[Substitution],
    mut all: Substitutions,
    document: &Document,
    inputs: &mut Inputs,
) -> Result<Substitutions> {
    for Substitution { target: Name(name), replacement, file } in list.iter().rev() {
        let snippet = match (replacement, file) {
            (Some(text), _) => document.snippet(name, text, document.find(text)),
            (None, Some(file)) => {
                let source = inputs.read(&document.folder.join("boa/snippets").join(file));
                Snippet::whole(source.map_err(|error| document.error(document.find(file), error))?)
            }
            (None, None) => {
                let place = document.find(&format!("{{@{name}@}}"));
                return Err(document.error(place, "`substitutions`: this needs a `replacement` or a `file`"));
            }
        };
        all.insert(name.clone(), snippet);
    }
    Ok(all)
}

impl Query {
    fn derived(&self, document: &Document) -> Result<Vec<Derived>> {
        let mut derived = Vec::from_iter(self.csv.as_ref().map(|csv| csv.derived(false, &[])));
        let processors = self.processors.iter().map(|(script, processor)| (script.as_str(), processor));
        for (script, Processor { output, csv, cacheclean }) in
            processors.chain(self.gendupes.iter().map(|processor| (DUPLICATES, processor)))
        {
            if script != DUPLICATES {
                derived.push(Derived::ByScript { script: format!("bin/{script}"), output: output.clone() });
                continue;
            }
            let Some(file) = inside(output, document)?.strip_prefix("data/").map(str::to_owned) else {
                return Err(document.error(document.find(output), "`output`: a list of duplicates belongs in data/"));
            };
            derived.push(Derived::Made {
                file,
                making: Making { duplicates_only: true, csv: None },
                caches: Vec::new(),
            });
            derived.extend(csv.as_ref().map(|csv| csv.derived(true, cacheclean)));
        }
        Ok(derived)
    }
}

impl CsvOptions {
    fn derived(&self, duplicates_only: bool, cacheclean: &[String]) -> Derived {
        let CsvOptions { output: Inside(output), test, drop, header, index } = self;
        let csv = Csv { tests: test.clone(), dropped: drop.clone(), header: header.clone(), indices: *index };
        let stem = output.strip_suffix(".csv").unwrap_or(output);
        // With a backslash before it, a character of a pattern stands for itself.
        let stem: String = stem
            .chars()
            .flat_map(|character| "*?[\\".contains(character).then_some('\\').into_iter().chain([character]))
            .collect();
        let caches = [&[format!("{stem}.parquet"), format!("{stem}-deduped.parquet")], cacheclean].concat();
        Derived::Made { file: format!("csv/{output}"), making: Making { duplicates_only, csv: Some(csv) }, caches }
    }
}

fn inside(path: &str, document: &Document) -> Result<String> {
    Inside::try_from(path.to_owned()).map(|path| path.0).map_err(|error| document.error(document.find(path), error))
}

/// Takes a path for options with only an `output`. An untagged enum would lose which key is wrong.
fn csv<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<CsvOptions>, D::Error> {
    struct PathOrOptions;

    impl<'de> Visitor<'de> for PathOrOptions {
        type Value = CsvOptions;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a path, or an object with an `output`")
        }

        fn visit_str<E: de::Error>(self, path: &str) -> Result<CsvOptions, E> {
            let output = path.to_owned().try_into().map_err(E::custom)?;
            Ok(CsvOptions { output, test: Vec::new(), drop: Vec::new(), header: None, index: None })
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<CsvOptions, A::Error> {
            CsvOptions::deserialize(MapAccessDeserializer::new(map))
        }
    }

    deserializer.deserialize_any(PathOrOptions).map(Some)
}
