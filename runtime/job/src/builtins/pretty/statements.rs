//! Statements. Each starts where the caller has put it, and indents its own later lines.

use super::Printer;
use crate::forest::Node;
use crate::schema::Statement::{
    conditions, expressions, initializations, is_arrow, statements, type_declaration, updates, variable_declaration,
};
use crate::schema::StatementKind::*;

impl Printer {
    pub(super) fn statement(&mut self, node: Node<'_>) -> &mut Self {
        match node.kind() {
            EMPTY => self.put(";"),
            BLOCK => self.block(node),
            EXPRESSION | YIELD_IMPLICIT => self.list(node, expressions, ", ").put(";"),
            TYPEDECL => self.list(node, type_declaration, ""),
            RETURN => self.put("return").operand(node, " "),
            BREAK => self.put("break").operand(node, " "),
            CONTINUE => self.put("continue").operand(node, " "),
            THROW => self.put("throw").operand(node, " "),
            YIELD => self.put("yield").operand(node, " "),
            ASSERT => self.put("assert ").list(node, conditions, "").operand(node, " : "),
            LABEL => self.list(node, expressions, "").put(": ").list(node, statements, ""),
            CASE => self.put("case ").list(node, expressions, ", ").end_label(),
            DEFAULT => self.put("default").end_label(),
            SWITCH => {
                let outer = std::mem::replace(&mut self.has_arrows, node.flag(is_arrow));
                self.put("switch (").list(node, expressions, "").put(") ").block(node);
                self.has_arrows = outer;
                self
            }
            SYNCHRONIZED => self.put("synchronized (").list(node, expressions, "").put(") ").block(node),
            TRY => {
                self.put("try").enclosed(node, initializations, ["(", "; ", ")"]);
                self.enclosed(node, statements, [" ", "\n", "\n"])
            }
            CATCH => self.indent().put("catch (").list(node, variable_declaration, "").put(") ").block(node),
            FINALLY => self.indent().put("finally ").block(node),
            IF => {
                self.put("if (").list(node, conditions, "").put(")\n").lines(&mut node.nodes(statements).take(1));
                if node.count(statements) > 1 {
                    self.indent().put("else\n").lines(&mut node.nodes(statements).skip(1));
                }
                self
            }
            WHILE => self.put("while (").list(node, conditions, "").put(") ").block(node),
            DO => self.put("do\n").body(node).indent().put("while (").list(node, conditions, "").put(");"),
            FOREACH => self.element_header(node).indent().list(node, statements, ""),
            FOR if node.has(variable_declaration) => self.element_header(node).body(node),
            FOR => {
                self.put("for (").list(node, initializations, ", ").put("; ").list(node, conditions, "");
                self.put("; ").list(node, updates, ", ").put(")\n").body(node)
            }
            _ => self,
        }
    }

    /// Older datasets keep the collection among the conditions.
    fn element_header(&mut self, node: Node<'_>) -> &mut Self {
        self.put("for (").list(node, variable_declaration, "").put(" : ");
        self.list(node, expressions, "").list(node, conditions, "").put(")\n")
    }

    fn operand(&mut self, node: Node<'_>, before: &str) -> &mut Self {
        self.enclosed(node, expressions, [before, ", ", ""]).put(";")
    }

    fn end_label(&mut self) -> &mut Self {
        self.put(if self.has_arrows { " ->" } else { ":" })
    }

    fn block(&mut self, node: Node<'_>) -> &mut Self {
        self.put("{\n").body(node).indent().put("}")
    }

    fn body(&mut self, node: Node<'_>) -> &mut Self {
        self.lines(&mut node.nodes(statements))
    }
}
