//! How much of a dataset a job reads.

use serde::{Deserialize, Serialize};

/// A set of file versions. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    None,
    /// The files of the head snapshots.
    Head,
    All,
}

/// What a job reads. The default is the least: metadata and the names of the head snapshots' files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Needs {
    /// Without this, repositories load with no revisions.
    pub revisions: bool,
    /// The files whose `kind` and `ast` must be right, which takes a parse. It matters only to ingest.
    pub parsed: Level,
    /// The files whose syntax trees are loaded.
    pub trees: Level,
}

impl Needs {
    pub const ALL: Needs = Needs { revisions: true, parsed: Level::All, trees: Level::All };

    #[must_use]
    pub fn union(self, other: Needs) -> Needs {
        Needs {
            revisions: self.revisions || other.revisions,
            parsed: self.parsed.max(other.parsed),
            trees: self.trees.max(other.trees),
        }
    }
}
