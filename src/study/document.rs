//! A study's TOML or JSON file, and messages that point into it.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_path_to_error::{Segment, Track};

use super::Inputs;
use super::substitute::Snippet;
use crate::console::Console;
use crate::diagnostic::Diagnostic;
use crate::source::{Source, Span};

pub struct Document {
    source: Arc<Source>,
    /// What its paths start from.
    pub folder: PathBuf,
}

impl Document {
    pub fn read(file: &Path, inputs: &mut Inputs) -> Result<Document> {
        Ok(Document { source: inputs.read(file)?, folder: file.parent().unwrap_or(file).to_owned() })
    }

    pub fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        let mut track = Track::new();
        let parsed = toml::Deserializer::parse(&self.source.text)
            .and_then(|parser| T::deserialize(serde_path_to_error::Deserializer::new(parser, &mut track)));
        parsed.map_err(|error| self.error(error.span().unwrap_or_default(), under_key(track, error.message())))
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let (mut track, mut parser) = (Track::new(), serde_json::Deserializer::from_str(&self.source.text));
        let parsed = T::deserialize(serde_path_to_error::Deserializer::new(&mut parser, &mut track));
        parsed.and_then(|value| parser.end().map(|()| value)).map_err(|error| {
            let (line, column, message) = (error.line(), error.column(), error.to_string());
            let message = message.trim_end_matches(&format!(" at line {line} column {column}"));
            self.error(self.source.span_at(line as u32, column as u32).range(), under_key(track, message))
        })
    }

    /// Where a JSON document first has this string.
    pub fn find(&self, string: &str) -> Range<usize> {
        let quoted = serde_json::Value::from(string).to_string();
        self.source.text.find(&quoted).map_or(0..0, |start| start..start + quoted.len())
    }

    /// A substitution's text. Messages point at it in the document, unless escapes make it differ from that.
    pub fn snippet(&self, name: &str, text: &str, place: Range<usize>) -> Snippet {
        match self.source.text[place.clone()].find(text).map(|offset| place.start + offset) {
            Some(start) => Snippet::new(self.source.clone(), Span::new(start, start + text.len())),
            None => Snippet::whole(Arc::new(Source::new(format!("{{@{name}@}} of {}", self.source.path), text))),
        }
    }

    pub fn error(&self, place: Range<usize>, message: impl Display) -> Error {
        Fault::error(Diagnostic::error(Span::new(place.start, place.end), format!("{message:#}")), &self.source)
    }

    pub fn unknown_dataset<'a>(
        &self,
        place: Range<usize>,
        name: &str,
        known: impl Iterator<Item = &'a String>,
    ) -> Error {
        let title = format!("the study has no dataset `{name}`");
        let diagnostic = Diagnostic::error(Span::new(place.start, place.end), title);
        Fault::error(diagnostic.suggest(name, known.map(String::as_str)), &self.source)
    }
}

fn under_key(track: Track, message: &str) -> String {
    let path = track.path();
    let keys = path.iter().filter_map(|segment| match segment {
        // The TOML parser passes on where a value stands under keys of its own.
        Segment::Map { key } if !key.starts_with("$__") => Some(key.as_str()),
        _ => None,
    });
    match keys.collect::<Vec<_>>().join(".") {
        key if key.is_empty() => message.to_owned(),
        key => format!("`{key}`: {message}"),
    }
}

/// A relative path that cannot lead out of the folder that it is joined to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Inside(pub String);

impl TryFrom<String> for Inside {
    type Error = String;

    fn try_from(path: String) -> Result<Inside, String> {
        let parts: Vec<_> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
        let is_barred = |part: &&str| *part == ".." || part.eq_ignore_ascii_case(".git");
        match path.starts_with('/') || parts.is_empty() || parts.iter().any(is_barred) {
            true => Err(format!("{path:?} must be a name, or a relative path without `..` and `.git`")),
            false => Ok(Inside(parts.join("/"))),
        }
    }
}

/// An error at a place in one of the user's files.
#[derive(Debug)]
pub struct Fault(Diagnostic, Arc<Source>);

impl Fault {
    pub fn error(diagnostic: Diagnostic, source: &Arc<Source>) -> Error {
        Fault(diagnostic, source.clone()).into()
    }
}

impl Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.1.place(self.0.span), self.0.title)
    }
}

impl std::error::Error for Fault {}

/// Shows an error, with the line at fault if it has one.
pub fn tell(console: &Console, error: &Error) {
    match error.downcast_ref() {
        Some(Fault(diagnostic, source)) => console.diagnostic(diagnostic, source),
        None => console.error(error),
    }
}
