//! The members that were parsed lately, by their text.

use std::collections::BTreeMap;
use std::ops::Bound;

use boa_fuse_job::schema::{FileKind, Kind};

use super::Parser;
use super::members::{Member, Owner};
use crate::front_end::Result;

/// How much text is kept from one file to the next. Searches slow down as it grows.
const CAPACITY_BYTES: usize = 1 << 20;

/// Finds the member that a text starts with, without knowing where it ends.
///
/// A method or field ends at its `}` or `;` whatever follows, so no key is a prefix of another. The only key that a
/// text can start with is therefore the greatest that is not above it.
#[derive(Default)]
pub(crate) struct Memory {
    members: BTreeMap<Box<str>, Known>,
    bytes: usize,
    /// The text that the latest file found or added, which its next version will want.
    bytes_in_use: usize,
}

struct Known {
    surroundings: Surroundings,
    member: Member,
    level: Kind,
    /// The length of the text once its escapes are translated.
    length: usize,
}

/// All that the parse of a member depends on, besides its text.
#[derive(Clone, Copy, PartialEq)]
struct Surroundings {
    owner_kind: Kind,
    owner_name: u32,
    depth: usize,
}

impl Memory {
    /// Called between files, to forget everything once most of it is stale.
    pub(super) fn trim(&mut self) {
        if self.bytes > CAPACITY_BYTES.max(4 * self.bytes_in_use) {
            *self = Memory::default();
        }
        self.bytes_in_use = 0;
    }

    fn find(&self, text: &str, surroundings: Surroundings) -> Option<&Known> {
        let (key, known) = self.members.range::<str, _>((Bound::Unbounded, Bound::Included(text))).next_back()?;
        (known.surroundings == surroundings && text.starts_with(&**key)).then_some(known)
    }
}

impl Parser<'_> {
    /// Gives what [`member`](Self::member) would, and parses only if the text is new.
    pub(super) fn remembered_member(&mut self, owner: &Owner<'_>) -> Result<Member> {
        let start = self.tokens.current.start;
        let owner_name = self.builder.intern(owner.name);
        let surroundings = Surroundings { owner_kind: owner.kind, owner_name, depth: self.depth };
        let rest = self.source.written(start..self.source.translated().len());
        if let Some(known) = self.memory.find(rest, surroundings) {
            let (member, level, length) = (known.member.clone(), known.level, known.length);
            self.memory.bytes_in_use += length;
            self.tokens.skip_to(start + length);
            self.needs(level);
            return Ok(member);
        }
        let level_before = std::mem::replace(&mut self.level, FileKind::SOURCE_JAVA_JLS2);
        let member = self.member(owner)?;
        // A nested type is not kept whole, since its own members are.
        if !matches!(member, Member::Type(_)) {
            let (text, length) = (self.source.written(start..self.tokens.consumed), self.tokens.consumed - start);
            let known = Known { surroundings, member: member.clone(), level: self.level, length };
            self.memory.members.insert(text.into(), known);
            self.memory.bytes += text.len();
            self.memory.bytes_in_use += text.len();
        }
        self.needs(level_before);
        Ok(member)
    }
}
