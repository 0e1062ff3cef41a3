//! The commits at which a repository's history ends.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use gix::objs::{Kind, TagRefIter};
use gix::{ObjectId, oid};

use super::objects::Objects;
use super::references::References;
use crate::{Pin, Selection};

/// How many tags may point at one another.
const MAX_TAG_DEPTH: usize = 64;

#[derive(Clone, Default, Hash)]
pub struct Tips {
    pub head: Option<ObjectId>,
    /// Sorted by name, as are the tags.
    pub branches: Vec<(String, ObjectId)>,
    /// These bring in no commits.
    pub tags: Vec<(String, ObjectId)>,
    /// Commits that count though no branch leads to them.
    others: BTreeSet<ObjectId>,
}

impl Tips {
    /// Reads references alone, and no object unless `--rev` needs one.
    pub fn read(repository: &gix::Repository, selection: &Selection) -> Result<Self> {
        let references = References::of(repository);
        let (branches, tags) = (references.under("refs/heads/")?, references.under("refs/tags/")?);
        let mut tips = Tips { branches, tags, ..Tips::default() };
        if let Some(rev) = &selection.rev {
            let id = references.resolve(rev)?.with_context(|| format!("it has no revision `{rev}`"))?;
            let commit = repository.find_object(id).and_then(gix::Object::peel_to_commit);
            let commit = commit.ok().with_context(|| format!("it has no commit `{rev}`"))?.id;
            tips.head = Some(commit);
            tips.branches.retain(|(_, id)| *id == commit);
        } else {
            tips.head = references.head()?;
            if selection.all_branches {
                tips.branches.extend(references.under("refs/remotes/")?);
            }
        }
        Ok(tips)
    }

    pub fn pinned(pin: &Pin) -> Result<Self> {
        let parse_all = |references: &BTreeMap<String, String>| {
            references.iter().map(|(name, id)| Ok((name.clone(), parse_id(id)?))).collect::<Result<_>>()
        };
        Ok(Tips {
            head: pin.head.as_deref().map(parse_id).transpose()?,
            branches: parse_all(&pin.branches)?,
            tags: parse_all(&pin.tags)?,
            others: pin.others.iter().map(|id| parse_id(id)).collect::<Result<_>>()?,
        })
    }

    /// Follows annotated tags to what they mark. A remote-tracking branch may be one too.
    pub fn peeled(mut self, objects: &mut Objects<'_>) -> Result<Self> {
        for (name, id) in self.tags.iter_mut().chain(&mut self.branches) {
            for _ in 0..MAX_TAG_DEPTH {
                let Some((Kind::Tag, data)) = objects.find(id)? else { break };
                *id = TagRefIter::from_bytes(data, id.kind())
                    .target_id()
                    .with_context(|| format!("cannot read {name}"))?;
            }
        }
        Ok(self)
    }

    /// Leaves out the commits after a second. Branches move back along their first parents.
    pub fn rewind(
        &mut self,
        until: i64,
        mut time_and_parents: impl FnMut(&oid) -> Result<Option<(i64, Vec<ObjectId>)>>,
    ) -> Result<()> {
        // For each commit, the first along its first parents that is early enough.
        let mut moved = foldhash::HashMap::<ObjectId, Option<ObjectId>>::default();
        let mut pending = self.commits();
        self.others.clear();
        while let Some(start) = pending.pop() {
            let (mut next, mut passed) = (Some(start), Vec::new());
            let end = loop {
                let Some(id) = next else { break None };
                if let Some(end) = moved.get(&id) {
                    break *end;
                }
                moved.insert(id, None);
                passed.push(id);
                let Some((second, parents)) = time_and_parents(&id)? else { break None };
                if second <= until {
                    break Some(id);
                }
                next = parents.first().copied();
                pending.extend(parents.iter().skip(1));
            };
            moved.extend(passed.into_iter().map(|id| (id, end)));
            self.others.extend(end);
        }
        self.head = self.head.and_then(|head| moved[&head]);
        self.branches.retain_mut(|(_, id)| moved[&*id].inspect(|end| *id = *end).is_some());
        Ok(())
    }

    /// The commits whose ancestors count.
    pub fn commits(&self) -> Vec<ObjectId> {
        self.branches.iter().map(|(_, id)| id).chain(&self.head).chain(&self.others).copied().collect()
    }
}

pub fn parse_id(text: &str) -> Result<ObjectId> {
    ObjectId::from_hex(text.as_bytes()).ok().with_context(|| format!("`{text}` is not the id of a commit"))
}
