//! A study: many programs over a few datasets, of which only those that changed run again.
//!
//! ```text
//! study.toml --manifest--+
//!                        +--> Study --Runner--> results, files derived from them, and a Record
//! study-config.json --template
//! ```
//!
//! Nothing that a study's files name is ever executed, other than its Boa programs.

mod data;
mod derived;
mod document;
mod files;
mod inputs;
mod kept;
mod manifest;
mod pass;
mod program;
mod record;
mod run;
mod substitute;
mod template;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use boa_fuse_engine::Format;
use boa_fuse_ingest::{Selection, Source};
pub use document::tell;
use indexmap::IndexMap;
pub use inputs::Inputs;
pub use pass::Pass;
use program::Program;
pub use record::Record;
pub use run::Runner;

const MANIFEST: &str = "study.toml";
const TEMPLATE: &str = "study-config.json";

pub struct Study {
    /// The folder of the results.
    pub out: PathBuf,
    pub format: Format,
    /// What `now()` gives, in microseconds since 1970.
    pub now: Option<i64>,
    pub datasets: IndexMap<String, Origin>,
    /// Whether it follows study-template, whose analyses expect Boa's text.
    pub is_template: bool,
    programs: Vec<Program>,
}

/// Where a dataset comes from. It has no sources until the user has named some.
#[derive(Clone, Default)]
pub struct Origin {
    pub sources: Vec<Source>,
    pub selection: Selection,
}

impl Study {
    /// Reads a manifest, a template's configuration, or the one of these that a folder holds.
    pub fn load(path: &Path, inputs: &mut Inputs) -> Result<Study> {
        let mut file = path.to_owned();
        if path.is_dir() {
            let candidates = [MANIFEST, TEMPLATE].map(|name| path.strip_prefix(".").unwrap_or(path).join(name));
            candidates.iter().for_each(|file| inputs.note(file));
            let Some(found) = candidates.into_iter().find(|file| file.exists()) else {
                bail!("there is neither a {MANIFEST} nor a {TEMPLATE} in {}", std::path::absolute(path)?.display());
            };
            file = found;
        }
        match file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            true => template::load(&file, inputs),
            false => manifest::load(&file, inputs),
        }
    }

    /// Where the study writes its [`Record`].
    pub fn record_path(&self) -> PathBuf {
        self.out.join("study-record.json")
    }
}
