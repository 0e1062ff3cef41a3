mod containers;
mod messages;
mod writing;

use std::path::{Path, PathBuf};

use boa_fuse_dataset::{Dataset, Needs};
use boa_fuse_import::{Options, Summary, import};
use boa_fuse_job::forest::Node;
use tempfile::{TempDir, tempdir};

/// What Boa's generator makes of five small repositories, with their revisions `inline` or `keyed`.
fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

struct Imported {
    dataset: Dataset,
    summary: Summary,
    _folder: TempDir,
}

impl Imported {
    /// An error is given as the user would see it.
    fn new(source: &Path) -> Result<Imported, String> {
        let folder = tempdir().unwrap();
        let summary = import(source, folder.path(), &Options::default()).map_err(|error| format!("{error:#}"))?;
        Ok(Imported { dataset: Dataset::open(folder.path()).unwrap(), summary, _folder: folder })
    }

    fn digest(&self) -> String {
        self.dataset.manifest().digest()
    }

    fn with_first_project(&self, visit: impl FnOnce(Node<'_>)) {
        let segment = self.dataset.load(&self.dataset.segments()[0], Needs::ALL).unwrap();
        segment.with_forest(|forest| visit(forest.node(segment.projects[0])));
    }
}
