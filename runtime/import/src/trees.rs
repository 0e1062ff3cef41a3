//! The syntax trees of one project.

use std::collections::HashMap;
use std::fmt;

use anyhow::{Result, ensure};
use boa_fuse_job::forest::{Builder, Columns, MAX_DEPTH};
use boa_fuse_job::schema::NodeType;
use xxhash_rust::xxh3::xxh3_128;

use crate::message::Reader;

#[derive(Default)]
pub struct Trees {
    builder: Builder,
    depth: usize,
    /// The outermost methods read so far, by depth and digest. Most of a file's versions repeat most of them.
    methods: HashMap<(usize, u128), u32>,
    is_in_method: bool,
}

#[derive(Debug)]
struct TooDeep;

impl fmt::Display for TooDeep {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a tree is more than {MAX_DEPTH} deep")
    }
}

impl Trees {
    /// Reads an `ASTRoot`, unless it is too deep.
    pub fn read(&mut self, message: &[u8]) -> Result<Option<u32>> {
        (self.depth, self.is_in_method) = (0, false);
        let start = self.builder.open();
        let root = self.node(NodeType::ASTRoot, message);
        self.builder.abandon(start);
        ensure!(!self.builder.is_full(), "a project is too large for a segment");
        match root {
            Err(error) if error.is::<TooDeep>() => Ok(None),
            root => root.map(Some),
        }
    }

    pub fn finish(self) -> Columns {
        self.builder.finish()
    }

    fn build(&mut self, ty: NodeType, message: &[u8]) -> Result<u32> {
        ensure!(self.depth < MAX_DEPTH, TooDeep);
        self.depth += 1;
        let open = self.builder.open();
        let kind = self.fill(ty, message)?;
        self.depth -= 1;
        Ok(self.builder.close(open, ty, kind))
    }

    fn method(&mut self, message: &[u8]) -> Result<u32> {
        let key = (self.depth, xxh3_128(message));
        if let Some(method) = self.methods.get(&key) {
            return Ok(*method);
        }
        self.is_in_method = true;
        let method = self.build(NodeType::Method, message)?;
        self.is_in_method = false;
        self.methods.insert(key, method);
        Ok(method)
    }
}

impl Reader for Trees {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }

    fn node(&mut self, ty: NodeType, message: &[u8]) -> Result<u32> {
        if ty == NodeType::Method && !self.is_in_method { self.method(message) } else { self.build(ty, message) }
    }
}
