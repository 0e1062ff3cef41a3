//! The kinds of file that a snapshot is asked for.

use crate::builtins::files::iskind;
use crate::schema::EnumType;
use crate::{Kind, List, Node, Value};

/// For each kind, whether it is wanted.
#[derive(Clone, PartialEq)]
pub struct Filter(Vec<bool>);

impl Filter {
    pub fn new(prefixes: &[&str]) -> Filter {
        let is_wanted = |kind: usize| prefixes.is_empty() || prefixes.iter().any(|prefix| iskind(prefix, kind as Kind));
        Filter((0..EnumType::FileKind.info().names.len()).map(is_wanted).collect())
    }

    pub fn select(&self, repository: Node, files: impl ExactSizeIterator<Item = u32>) -> List {
        let mut wanted = Vec::with_capacity(files.len());
        let files = files.map(|file| repository.forest.node(file));
        wanted.extend(files.filter(|file| self.0[file.kind() as usize]).map(Value::Node));
        wanted.shrink_to_fit();
        wanted.into()
    }
}
