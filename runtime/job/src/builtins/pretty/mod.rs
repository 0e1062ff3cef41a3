//! Syntax trees as Java source. The layout is Boa's own, since programs compare and parse the text.

mod declarations;
mod expressions;
mod statements;

use crate::Str;
use crate::forest::Node;
use crate::schema::{ASTRoot, NodeType, Role, Type};

/// The node as Java source.
pub fn prettyprint(node: crate::Node) -> Str {
    match node.ty() {
        NodeType::Type => Str::borrowed(node.text(Type::name)),
        _ => source(node).into(),
    }
}

/// [`prettyprint`] for a node of any forest.
pub fn source(node: Node<'_>) -> String {
    let mut printer = Printer::default();
    printer.node(node);
    printer.text
}

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
    /// Whether the innermost switch has arrows after its labels.
    has_arrows: bool,
}

impl Printer {
    fn node(&mut self, node: Node<'_>) -> &mut Self {
        match node.ty() {
            NodeType::ASTRoot => self.list(node, ASTRoot::namespaces, ""),
            NodeType::Namespace => self.namespace(node),
            NodeType::Declaration => self.declaration(node),
            NodeType::Type => self.put(node.text(Type::name)),
            NodeType::Method => self.method(node, None),
            NodeType::Variable => self.variable(node),
            NodeType::Statement => self.statement(node),
            NodeType::Expression => self.expression(node),
            NodeType::Modifier => self.modifier(node),
            _ => self,
        }
    }

    #[inline(never)]
    fn put(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    fn indent(&mut self) -> &mut Self {
        self.text.extend(std::iter::repeat_n('\t', self.depth));
        self
    }

    /// One value of a field, if it is there.
    fn nth(&mut self, node: Node<'_>, role: Role, position: usize) -> &mut Self {
        match node.nodes(role).nth(position) {
            Some(child) => self.node(child),
            None => self,
        }
    }

    fn list(&mut self, node: Node<'_>, role: Role, separator: &str) -> &mut Self {
        self.enclosed(node, role, ["", separator, ""])
    }

    /// The values of a field, if it has any, with text before, between and after them.
    fn enclosed(&mut self, node: Node<'_>, role: Role, punctuation: [&str; 3]) -> &mut Self {
        self.sequence(&mut node.nodes(role), punctuation)
    }

    fn sequence(
        &mut self,
        nodes: &mut dyn Iterator<Item = Node<'_>>,
        [before, between, after]: [&str; 3],
    ) -> &mut Self {
        let Some(first) = nodes.next() else { return self };
        self.put(before).node(first);
        for node in nodes {
            self.put(between).node(node);
        }
        self.put(after)
    }

    /// Each node on a line of its own, one level deeper.
    fn lines(&mut self, nodes: &mut dyn Iterator<Item = Node<'_>>) -> &mut Self {
        self.depth += 1;
        for node in nodes {
            self.indent().node(node).put("\n");
        }
        self.depth -= 1;
        self
    }
}
