//! Reading a commit. Git stores what strict parsers refuse, such as a zone of +51800 or an author with no address.

use anyhow::{Context, Result};
use encoding_rs::Encoding;
use gix::bstr::ByteSlice;
use gix::{ObjectId, mailmap, oid};

use crate::history::{Person, Revision};
use crate::text;

pub struct Commit<'a> {
    pub tree: ObjectId,
    pub parents: Vec<ObjectId>,
    author: Signature<'a>,
    committer: Signature<'a>,
    encoding: Option<&'static Encoding>,
    message: &'a [u8],
}

impl<'a> Commit<'a> {
    pub fn parse(id: &oid, data: &'a [u8]) -> Result<Self> {
        let (headers, message) = data.split_once_str("\n\n").unwrap_or((data, b""));
        let (mut tree, mut parents, mut author, mut committer, mut encoding) = (None, Vec::new(), None, None, None);
        let malformed = || format!("commit {id} is malformed");
        for (name, value) in headers.lines().filter_map(|line| line.split_once_str(" ")) {
            match name {
                b"tree" => tree = tree.or(ObjectId::from_hex(value).ok()),
                b"parent" => parents.push(ObjectId::from_hex(value).ok().with_context(malformed)?),
                b"author" => author = author.or(Some(value)),
                b"committer" => committer = committer.or(Some(value)),
                b"encoding" => encoding = Encoding::for_label(value),
                _ => {}
            }
        }
        let [author, committer] = [author, committer].map(|line| Signature::parse(line.unwrap_or_default()));
        Ok(Commit { tree: tree.with_context(malformed)?, parents, author, committer, encoding, message })
    }

    /// The committer's time, in seconds since 1970.
    pub fn second(&self) -> i64 {
        self.committer.second
    }

    /// All but the parents and the files.
    pub fn revision(&self, id: &oid, mailmap: &mailmap::Snapshot) -> Revision {
        Revision {
            id: id.to_string(),
            author: self.person(&self.author, mailmap),
            committer: self.person(&self.committer, mailmap),
            time: self.second().saturating_mul(1_000_000),
            log: self.decode(self.message),
            ..Revision::default()
        }
    }

    fn person(&self, signature: &Signature<'_>, mailmap: &mailmap::Snapshot) -> Person {
        let (name, email) = (self.decode(signature.name), self.decode(signature.email));
        let written = gix::actor::SignatureRef { name: name.as_str().into(), email: email.as_str().into(), time: "" };
        let Some(mapped) = mailmap.try_resolve_ref(written) else { return Person { name, email } };
        let or = |mapped: Option<&gix::bstr::BStr>, written| mapped.map_or(written, |text| text::decode(text).into());
        Person { name: or(mapped.name, name), email: or(mapped.email, email) }
    }

    fn decode(&self, bytes: &[u8]) -> String {
        let declared =
            |encoding: &'static Encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes);
        self.encoding.and_then(declared).unwrap_or_else(|| text::decode(bytes)).into()
    }
}

struct Signature<'a> {
    name: &'a [u8],
    email: &'a [u8],
    second: i64,
}

impl<'a> Signature<'a> {
    /// Reads `name <email> second zone`, any part of which may be absent.
    fn parse(line: &'a [u8]) -> Self {
        let (name, rest) = line.split_once_str("<").unwrap_or((line, b""));
        let email = rest.split_once_str(">").map_or(rest, |(email, _)| email);
        let time = rest.rsplit_once_str(">").and_then(|(_, time)| time.fields_with(char::is_whitespace).next());
        let second = time.and_then(|time| time.to_str().ok()?.parse().ok()).unwrap_or(0);
        Signature { name: name.trim_ascii_end(), email, second }
    }
}
