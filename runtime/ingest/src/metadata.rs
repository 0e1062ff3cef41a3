//! What is known of a project besides its history: GitHub's JSON, and failing that, what git knows.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use boa_fuse_job::forest::Builder;
use boa_fuse_job::schema::{ForgeKind, Kind, NodeType, Project, Role};
use indexmap::IndexMap;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use crate::history::{Blobs, History};
use crate::source::{Found, Repository};
use crate::text;

/// GitHub's description of a repository, with the answer of its languages API as `language_list`.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Metadata {
    id: Option<Id>,
    name: Option<String>,
    full_name: Option<String>,
    html_url: Option<String>,
    pub clone_url: Option<String>,
    #[serde(deserialize_with = "null_as_empty", skip_serializing_if = "Option::is_none")]
    homepage: Option<String>,
    #[serde(deserialize_with = "null_as_empty", skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    created_at: Option<Timestamp>,
    language: Option<String>,
    language_list: Option<Languages>,
    fork: Option<bool>,
    forks_count: Option<i64>,
    stargazers_count: Option<i64>,
    size: Option<i64>,
    topics: Option<Vec<String>>,
    #[serde(deserialize_with = "null_as_empty", skip_serializing_if = "Option::is_none")]
    license: Option<License>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a number or a string as an id")]
enum Id {
    Number(u64),
    Text(String),
}

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
struct License {
    name: Option<String>,
}

/// The bytes in each language, in the order given.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Languages(IndexMap<String, i64>);

impl std::hash::Hash for Languages {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.as_slice().hash(hasher);
    }
}

/// GitHub's `null` says that a repository has none, where an absent field says nothing.
fn null_as_empty<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    Option::deserialize(deserializer).map(|value| Some(value.unwrap_or_default()))
}

impl Metadata {
    pub fn id(&self) -> Option<String> {
        self.id.as_ref().map(|id| match id {
            Id::Number(number) => number.to_string(),
            Id::Text(text) => text.clone(),
        })
    }

    pub fn name(&self) -> Option<&str> {
        self.full_name.as_deref().or(self.name.as_deref())
    }

    /// A repository's metadata, with the gaps filled from its URL and history.
    pub fn complete(repository: &Repository, url: String, history: &History, blobs: &mut impl Blobs) -> Result<Self> {
        let mut metadata = repository.metadata.as_deref().cloned().unwrap_or_default();
        let clone_url = metadata.clone_url.get_or_insert(metadata.html_url.clone().unwrap_or(url));
        metadata.html_url.get_or_insert_with(|| home_page(clone_url));
        let first = history.revisions.first().and_then(|first| Timestamp::from_microsecond(first.time).ok());
        metadata.created_at = metadata.created_at.or(first);
        let languages = metadata.language_list.take().map_or_else(|| languages(history, blobs), Ok)?;
        let largest = languages.0.iter().min_by_key(|(_, bytes)| std::cmp::Reverse(**bytes));
        metadata.language.get_or_insert_with(|| largest.map(|(name, _)| name.clone()).unwrap_or_default());
        Ok(Metadata { language_list: Some(languages), ..metadata })
    }

    /// Adds the fields to an open project. Gives its kind, and a bit for each field of the schema that is not known.
    pub fn write(&self, builder: &mut Builder) -> (Kind, u64) {
        let mut known: Vec<Role> = vec![Project::code_repositories, Project::id, Project::name, Project::kind];
        // An empty repository has no date, and nothing could give it one.
        known.extend([Project::created_date, Project::programming_languages, Project::programming_languages_locs]);
        for (role, text) in [
            (Project::project_url, &self.html_url),
            (Project::homepage_url, &self.homepage),
            (Project::description, &self.description),
            (Project::main_language, &self.language),
        ] {
            known.extend(text.as_ref().map(|_| role));
            builder.text(role, text.as_deref().unwrap_or_default());
        }
        for (role, number) in [
            (Project::created_date, self.created_at.map(Timestamp::as_microsecond)),
            (Project::forks, self.forks_count),
            (Project::stars, self.stargazers_count),
            (Project::size, self.size),
        ] {
            known.extend(number.inspect(|number| builder.number(role, *number)).map(|_| role));
        }
        known.extend(self.fork.inspect(|fork| builder.flag(Project::forked, *fork)).map(|_| Project::forked));
        known.extend(self.topics.as_ref().map(|_| Project::topics));
        self.topics.iter().flatten().for_each(|topic| builder.text(Project::topics, topic));
        known.extend(self.license.as_ref().map(|_| Project::licenses));
        self.license.iter().flat_map(|license| &license.name).for_each(|name| builder.text(Project::licenses, name));
        for (name, bytes) in self.language_list.iter().flat_map(|languages| &languages.0) {
            builder.text(Project::programming_languages, name);
            builder.number(Project::programming_languages_locs, *bytes);
        }

        let is_on_github = self.html_url.as_ref().is_some_and(|url| url.starts_with("https://github.com/"));
        let kind = if is_on_github || self.name().is_some() { ForgeKind::GITHUB } else { ForgeKind::OTHER };
        let fields = NodeType::Project.info().fields.iter().enumerate();
        (kind, fields.filter(|(_, field)| !known.contains(&field.role)).map(|(bit, _)| 1 << bit).sum())
    }
}

/// Where forges show the repository that has this URL.
pub fn home_page(url: &str) -> String {
    let web = match url.split_once("://") {
        Some(("http" | "https", _)) => url.to_owned(),
        Some(("git" | "ssh", rest)) if !rest.contains(':') => format!("https://{rest}"),
        None if crate::remote::is_url(url) => {
            format!("https://{}", url.split_once('@').map_or(url, |(_, rest)| rest).replacen(':', "/", 1))
        }
        _ => return url.to_owned(),
    };
    web.strip_suffix(".git").unwrap_or(&web).to_owned()
}

/// GitHub's names for languages that are not parsed, with their files' extensions.
const OTHER_LANGUAGES: &[(&str, &[&str])] = &[
    ("C", &["c", "h"]),
    ("C#", &["cs"]),
    ("C++", &["cc", "cpp", "cxx", "hpp"]),
    ("CSS", &["css"]),
    ("Go", &["go"]),
    ("Groovy", &["groovy"]),
    ("HTML", &["htm", "html"]),
    ("JavaScript", &["js", "jsx", "mjs"]),
    ("Jupyter Notebook", &["ipynb"]),
    ("Kotlin", &["kt"]),
    ("PHP", &["php"]),
    ("Ruby", &["rb"]),
    ("Rust", &["rs"]),
    ("Scala", &["scala"]),
    ("Shell", &["bash", "sh"]),
    ("Swift", &["swift"]),
    ("TypeScript", &["ts", "tsx"]),
];

/// The languages of the files at the head, the largest first.
fn languages(history: &History, blobs: &mut impl Blobs) -> Result<Languages> {
    let mut sizes = BTreeMap::<&str, u64>::new();
    for file in &history.snapshot {
        let extension = text::extension(&file.name);
        let other = || OTHER_LANGUAGES.iter().find(|(_, known)| known.contains(&&*extension)).map(|(name, _)| *name);
        let language = boa_fuse_language::Language::of(&file.name).map(|language| language.name()).or_else(other);
        if let Some((language, blob)) = language.zip(file.blob) {
            let sum = sizes.entry(language).or_default();
            *sum = sum.saturating_add(blobs.size(&blob)?.unwrap_or(0));
        }
    }
    let mut languages: IndexMap<_, _> =
        sizes.into_iter().map(|(name, bytes)| (name.to_owned(), bytes as i64)).collect();
    languages.sort_by(|_, left, _, right| right.cmp(left));
    Ok(Languages(languages))
}

/// The entries of a metadata file.
pub struct Catalog(Vec<Metadata>);

impl Catalog {
    /// Reads objects and arrays of them, one after another, as GitHub's API gives a repository or pages of them.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || -> Result<_> {
            let bytes = std::fs::read(path)?;
            let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
            match text.trim_start().starts_with('[') {
                true => Ok(values::<Vec<Metadata>>(&text)?.concat()),
                false => values(&text),
            }
        };
        let entries = read().with_context(|| format!("cannot read the metadata in {}", path.display()))?;
        let are_named = entries.iter().all(|entry| entry.name().is_some());
        anyhow::ensure!(are_named, "an entry of {} has neither `name` nor `full_name`", path.display());
        Ok(Catalog(entries))
    }

    /// The entry of each repository: by `owner/name` if its path ends so, or else by a name that leaves no doubt.
    pub fn matches(&self, found: &[Found]) -> Vec<Option<&Metadata>> {
        let (mut matches, mut is_taken) = (vec![None; found.len()], vec![false; self.0.len()]);
        let mut pair = |of_entry: fn(&Metadata) -> Option<String>, of_found: fn(&Found) -> String| {
            let mut sides = HashMap::<String, [Vec<usize>; 2]>::new();
            for (index, entry) in self.0.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
                of_entry(entry).inspect(|name| sides.entry(name.to_lowercase()).or_default()[0].push(index));
            }
            for (index, found) in found.iter().enumerate().filter(|(index, _)| matches[*index].is_none()) {
                sides.entry(of_found(found).to_lowercase()).or_default()[1].push(index);
            }
            for [entries, found] in sides.values() {
                // Pages of an API can repeat an entry.
                let is_one = entries.iter().all(|entry| self.0[*entry].full_name == self.0[entries[0]].full_name);
                if let (Some(entry), [found], true) = (entries.last(), &found[..], is_one) {
                    matches[*found] = Some(&self.0[*entry]);
                    entries.iter().for_each(|entry| is_taken[*entry] = true);
                }
            }
        };
        pair(|entry| entry.full_name.clone(), |found| found.tail(2));
        pair(
            |entry| entry.name.clone().or(entry.name().map(|name| text::file_name(name).into())),
            |found| found.tail(1),
        );
        matches
    }
}

/// JSON values, one after another. An error names the field at fault.
fn values<T: DeserializeOwned>(text: &str) -> Result<Vec<T>> {
    struct Traced<T>(T);
    impl<'de, T: Deserialize<'de>> Deserialize<'de> for Traced<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            serde_path_to_error::deserialize(deserializer).map(Traced).map_err(serde::de::Error::custom)
        }
    }
    serde_json::Deserializer::from_str(text).into_iter::<Traced<T>>().map(|value| Ok(value?.0)).collect()
}
