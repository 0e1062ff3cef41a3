//! Visitors, as generated code describes and makes them.

use crate::schema::{Kind, NodeType};
use crate::value::{Captures, Object};
use crate::{Node, Program, Result, Value};

/// One `visitor { ... }` in a program's text.
pub struct Site {
    pub clauses: &'static [Clause],
}

pub struct Clause {
    pub phase: Phase,
    pub ty: NodeType,
    /// The only kinds of node for which the clause does anything, if the compiler could tell.
    pub kinds: Option<&'static [Kind]>,
    pub code: ClauseCode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Before,
    After,
}

pub type ClauseCode = fn(&Program, &Visitor, Node) -> Result<Flow>;

/// How a clause ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Stop,
    /// Stop, after visiting the nodes given to [`Program::redirect`].
    Redirect,
}

/// A site with the variables that it captured.
pub struct Visitor {
    /// The site's position in its program.
    pub(super) site: usize,
    pub captures: Box<Captures>,
}

impl Object for Visitor {}

impl Visitor {
    pub fn value(site: usize, captures: &Captures) -> Value {
        Value::new_object(Visitor { site, captures: captures.into() })
    }

    pub fn to_value(&self) -> Value {
        Visitor::value(self.site, &self.captures)
    }
}
