//! The very commits that a dataset was made from, so that it can be made again.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use boa_fuse_dataset::{Dataset, Needs};
use boa_fuse_job::forest::Node;
use boa_fuse_job::schema::{CodeRepository, Project, Revision};
use serde::{Deserialize, Serialize};

/// By project id.
pub type Pins = BTreeMap<String, Pin>;

/// The ids of the commits at which one repository's history ends.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pin {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub branches: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tags: BTreeMap<String, String>,
    /// Commits that neither the head nor a branch leads to, such as those merged only after `--until`.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub others: BTreeSet<String>,
}

/// The pins that make [`ingest`](crate::ingest) give the projects of this dataset again.
pub fn pins(dataset: &Dataset) -> Result<Pins> {
    let mut pins = Pins::new();
    for info in dataset.segments() {
        let segment = dataset.load(info, Needs { revisions: true, ..Needs::default() })?;
        let history = segment.history.forest();
        for project in segment.projects.iter().map(|project| history.node(*project)) {
            let pin = project.node(Project::code_repositories).map(pin).unwrap_or_default();
            pins.insert(project.text(Project::id).to_owned(), pin);
        }
    }
    Ok(pins)
}

fn pin(repository: Node<'_>) -> Pin {
    let revisions: Vec<_> = repository.nodes(CodeRepository::revisions).collect();
    let id = |position: i64| Some(revisions.get(usize::try_from(position).ok()?)?.text(Revision::id).to_owned());
    let references = |names, positions| {
        let references = repository.texts(names).zip(repository.numbers(positions));
        references.filter_map(|(name, position)| Some((name.to_owned(), id(position)?))).collect()
    };
    let head = repository.number(CodeRepository::head);
    let parents = revisions.iter().flat_map(|revision| revision.numbers(Revision::parents));
    let reached: BTreeSet<_> = parents.chain(repository.numbers(CodeRepository::branches)).chain([head]).collect();
    Pin {
        head: id(head),
        branches: references(CodeRepository::branch_names, CodeRepository::branches),
        tags: references(CodeRepository::tag_names, CodeRepository::tags),
        others: (0..revisions.len() as i64).filter(|position| !reached.contains(position)).filter_map(id).collect(),
    }
}
