//! What the languages share in making nodes.

use std::borrow::Cow;

use boa_fuse_job::forest::{Builder, MAX_DEPTH};
use boa_fuse_job::schema::{Expression, ExpressionKind, Kind, NodeType, Role, Type};

use crate::Failure;

/// The source breaks its grammar or a limit. Rules carry no place, since the state of the parse knows it.
pub(crate) struct Rejected;

pub(crate) type Result<T = (), E = Rejected> = std::result::Result<T, E>;

pub(crate) fn require(condition: bool) -> Result {
    if condition { Ok(()) } else { Err(Rejected) }
}

/// The state of one file's parse. Its rules either return a node, or add fields to the node that their caller has open.
pub(crate) trait FrontEnd: Sized {
    fn builder(&mut self) -> &mut Builder;

    /// How many recursive rules are under way.
    fn depth(&mut self) -> &mut usize;

    /// Runs a rule that can reach itself. Every cycle of rules goes through here, which bounds the stack.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        require(*self.depth() < MAX_DEPTH)?;
        *self.depth() += 1;
        let result = rule(self);
        *self.depth() -= 1;
        result
    }

    /// Makes a node from the fields that a rule adds.
    fn node(&mut self, ty: NodeType, kind: Kind, fields: impl FnOnce(&mut Self) -> Result) -> Result<u32> {
        let open = self.builder().open();
        fields(self)?;
        Ok(self.builder().close(open, ty, kind))
    }

    fn statement_node(&mut self, kind: Kind, fields: impl FnOnce(&mut Self) -> Result) -> Result<u32> {
        self.node(NodeType::Statement, kind, fields)
    }

    fn expression_node(&mut self, kind: Kind, fields: impl FnOnce(&mut Self) -> Result) -> Result<u32> {
        self.node(NodeType::Expression, kind, fields)
    }

    /// An expression whose first operand is already made.
    fn around(&mut self, first: u32, kind: Kind, rest: impl FnOnce(&mut Self) -> Result) -> Result<u32> {
        self.expression_node(kind, |front_end| {
            front_end.builder().edge(Expression::expressions, first);
            rest(front_end)
        })
    }

    /// A node whose only field is a text.
    fn leaf(&mut self, ty: NodeType, kind: Kind, role: Role, text: &str) -> u32 {
        let open = self.builder().open();
        self.builder().text(role, text);
        self.builder().close(open, ty, kind)
    }

    fn literal(&mut self, text: &str) -> u32 {
        self.leaf(NodeType::Expression, ExpressionKind::LITERAL, Expression::literal, text)
    }

    fn type_node(&mut self, name: &str, kind: Kind) -> u32 {
        self.leaf(NodeType::Type, kind, Type::name, name)
    }

    /// Adds a rule's node to a field of the open node.
    fn add(&mut self, role: Role, rule: impl FnOnce(&mut Self) -> Result<u32>) -> Result {
        let node = rule(self)?;
        self.builder().edge(role, node);
        Ok(())
    }

    fn add_all(&mut self, role: Role, nodes: &[u32]) {
        nodes.iter().for_each(|node| self.builder().edge(role, *node));
    }

    fn add_type(&mut self, role: Role, name: &str, kind: Kind) {
        let node = self.type_node(name, kind);
        self.builder().edge(role, node);
    }
}

/// The failure of a text at an offset.
pub(crate) fn failure_at(text: &str, offset: usize) -> Failure {
    let line_ends = memchr::memchr2_iter(b'\n', b'\r', &text.as_bytes()[..offset]);
    Failure { line: Some(1 + line_ends.filter(|end| !text[*end..].starts_with("\r\n")).count()) }
}

/// Java and Python both read CR and CRLF as LF, even inside a literal.
pub(crate) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// The kind of `=`, or of an operator that ends with it.
pub(crate) fn assignment_kind(operator: &str) -> Option<Kind> {
    use ExpressionKind::*;
    Some(match operator {
        "=" => ASSIGN,
        "+=" => ASSIGN_ADD,
        "-=" => ASSIGN_SUB,
        "*=" => ASSIGN_MULT,
        "**=" => ASSIGN_POW,
        "/=" => ASSIGN_DIV,
        "//=" => ASSIGN_INT_DIV,
        "%=" => ASSIGN_MOD,
        "^=" => ASSIGN_BITXOR,
        "&=" => ASSIGN_BITAND,
        "|=" => ASSIGN_BITOR,
        "<<=" => ASSIGN_LSHIFT,
        ">>=" => ASSIGN_RSHIFT,
        ">>>=" => ASSIGN_UNSIGNEDRSHIFT,
        _ => return None,
    })
}
