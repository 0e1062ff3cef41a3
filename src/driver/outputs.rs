//! The files in the folder of results: none may be an input, and none may outlast its program's failure.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use boa_fuse_engine::{Destination, Format};
use clap::ValueEnum;

use super::{Compiled, Driver, Entry};

impl Driver<'_> {
    /// The files that a program writes. They follow from its text alone, so that one with errors has them too.
    pub fn result_files(&self, entry: &Entry) -> Vec<PathBuf> {
        self.result_files_as(entry, self.options.format)
    }

    fn result_files_as(&self, entry: &Entry, format: Format) -> Vec<PathBuf> {
        let Destination::Folder(folder) = &self.options.destination else { return Vec::new() };
        let file = |name: &str| folder.join(format!("{name}.{}", format.extension()));
        match format {
            Format::Text => vec![file(&entry.name)],
            _ => crate::syntax::output_names(&entry.source.text)
                .map(|output| file(&format!("{}/{output}", entry.name)))
                .collect(),
        }
    }

    /// Removes what an earlier run of a program wrote in any format, which could pass for the result of this one.
    pub fn discard_results(&self, entry: &Entry) {
        let files: Vec<_> =
            Format::value_variants().iter().flat_map(|format| self.result_files_as(entry, *format)).collect();
        for file in files
            .iter()
            .filter(|file| file.is_file())
            .filter(|file| !inputs(entry).any(|input| is_same_file(input, file)))
        {
            match std::fs::remove_file(file) {
                Err(error) if file.exists() => {
                    self.console.error(format_args!("cannot remove {}: {error}", file.display()))
                }
                _ => {}
            }
        }
    }

    pub(super) fn protect_inputs(&self, programs: &[Compiled]) -> Result<()> {
        let files = programs.iter().flat_map(|program| self.result_files(&program.entry));
        let existing: Vec<_> = files.filter_map(|file| file.canonicalize().ok()).collect();
        let inputs = programs.iter().filter(|_| !existing.is_empty()).flat_map(|program| inputs(&program.entry));
        match inputs.filter_map(|input| input.canonicalize().ok()).find(|input| existing.contains(input)) {
            Some(input) => {
                bail!("the results would replace {}, which is an input; choose another --out", input.display())
            }
            None => Ok(()),
        }
    }
}

/// The files that the user named for a program.
pub fn inputs(entry: &Entry) -> impl Iterator<Item = &Path> {
    let data = entry.data.iter().flat_map(|data| data.paths().chain(data.selection.metadata.as_deref()));
    entry.path.as_deref().into_iter().chain(data)
}

pub fn is_same_file(left: &Path, right: &Path) -> bool {
    left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
}
