//! Expressions. Parentheses are nodes, so no precedence is needed.

use super::Printer;
use super::declarations::type_name;
use crate::Kind;
use crate::forest::Node;
use crate::schema::Expression::{
    annotation, anon_declaration, expressions, generic_parameters, is_postfix, literal, method, method_args, new_type,
    statements, variable, variable_decls,
};
use crate::schema::ExpressionKind::*;
use crate::schema::{NodeType, Type, Variable};

impl Printer {
    pub(super) fn expression(&mut self, node: Node<'_>) -> &mut Self {
        let (kind, operands) = (node.kind(), node.count(expressions));
        let operator = operator(kind);
        match kind {
            OP_INC | OP_DEC if node.flag(is_postfix) => self.list(node, expressions, "").put(operator),
            OP_ADD | OP_SUB | OP_INC | OP_DEC | LOGICAL_NOT | BIT_NOT if operands == 1 => {
                self.prefixed(node, operator.trim())
            }
            LOGICAL_AND | LOGICAL_OR => self.enclosed(node, expressions, ["(", operator, ")"]),
            PAREN => self.enclosed(node, expressions, ["(", "", ")"]),
            LITERAL | NAMESPACENAME => self.put(node.text(literal)),
            VARACCESS => self.receiver(node).put(node.text(variable)),
            METHODCALL => self.receiver(node).type_arguments(node).put(node.text(method)).arguments(node),
            METHOD_REFERENCE => {
                self.list(node, expressions, "").list(node, new_type, "").put(node.text(literal));
                self.put("::").type_arguments(node).put(node.text(method))
            }
            NEW => {
                self.receiver(node).put("new ").list(node, new_type, "").type_arguments(node).arguments(node);
                self.list(node, anon_declaration, "")
            }
            NEWARRAY => self.new_array(node),
            ARRAYINIT => self.put("{").list(node, expressions, ", ").put("}"),
            ARRAYACCESS => self.list(node, expressions, "[").put("]"),
            CAST => self.enclosed(node, new_type, ["(", "", ")"]).list(node, expressions, ""),
            CONDITIONAL => self.nth(node, expressions, 0).put(" ? ").others(node, ["", " : ", ""]),
            TYPECOMPARE if operands == 1 => self.list(node, expressions, "").put(operator).list(node, new_type, ""),
            ANNOTATION => self.list(node, annotation, ""),
            VARDECL | TYPE_PATTERN => self.variables(node),
            LAMBDA => {
                self.put("(").list(node, variable_decls, ", ").put(") -> ");
                self.list(node, statements, "").list(node, expressions, "")
            }
            STATEMENT => self.list(node, statements, ""),
            NULL_PATTERN => self.put("null"),
            PATTERN => self.list(node, new_type, "").put("(").list(node, expressions, ", ").put(")"),
            GUARDED_PATTERN => self.nth(node, expressions, 1).put(" when ").nth(node, expressions, 0),
            REQUIRES => {
                // The first of two modifiers is on the name.
                let name = node.node_or_blank(expressions, NodeType::Expression);
                self.put(operator).modifiers(name, annotation).modifiers(node, annotation).node(name)
            }
            EXPORTS | OPENS | USES | PROVIDES => {
                self.put(operator).nth(node, expressions, 0);
                self.others(node, [if kind == PROVIDES { " with " } else { " to " }, ", ", ""])
            }
            MODULE_NAME | PACKAGE_NAME => self.put(node.text(variable)),
            _ if operator.is_empty() => self,
            _ => self.list(node, expressions, operator),
        }
    }

    fn prefixed(&mut self, node: Node<'_>, operator: &str) -> &mut Self {
        let start = self.put(operator).text.len();
        self.list(node, expressions, "");
        // `- -x` is not `--x`.
        if matches!(operator, "+" | "-") && self.text[start..].starts_with(operator) {
            self.text.insert(start, ' ');
        }
        self
    }

    /// The operands after the first.
    fn others(&mut self, node: Node<'_>, punctuation: [&str; 3]) -> &mut Self {
        self.sequence(&mut node.nodes(expressions).skip(1), punctuation)
    }

    fn receiver(&mut self, node: Node<'_>) -> &mut Self {
        self.enclosed(node, expressions, ["", ".", "."])
    }

    fn type_arguments(&mut self, node: Node<'_>) -> &mut Self {
        self.enclosed(node, generic_parameters, ["<", ", ", ">"])
    }

    fn arguments(&mut self, node: Node<'_>) -> &mut Self {
        self.put("(").list(node, method_args, ", ").put(")")
    }

    fn new_array(&mut self, node: Node<'_>) -> &mut Self {
        let ty = node.node(new_type).map_or("", |ty| ty.text(Type::name));
        if node.node(expressions).is_some_and(|first| first.kind() == ARRAYINIT) {
            return self.put("new ").put(ty).put(" ").list(node, expressions, "");
        }
        let (element, dimensions) = ty.split_at(ty.trim_end_matches("[]").len());
        let unsized_dimensions = dimensions.get(2 * node.targets(expressions).len()..).unwrap_or("");
        self.put("new ").put(element).enclosed(node, expressions, ["[", "][", "]"]).put(unsized_dimensions)
    }

    /// The variables of one declaration. Those with more dimensions than the others carry them after the name.
    fn variables(&mut self, node: Node<'_>) -> &mut Self {
        let Some(first) = node.node(variable_decls) else { return self };
        let ty = node.nodes(variable_decls).map(type_name).min_by_key(|ty| ty.len()).unwrap_or("");
        self.modifiers(first, Variable::modifiers).put(ty).put(if ty.is_empty() { "" } else { " " });
        for (position, declared) in node.nodes(variable_decls).enumerate() {
            self.put(if position > 0 { ", " } else { "" });
            self.declarator(declared, type_name(declared).strip_prefix(ty).unwrap_or(""));
        }
        self
    }
}

/// What stands between the operands, or before them.
fn operator(kind: Kind) -> &'static str {
    match kind {
        OP_ADD => " + ",
        OP_SUB => " - ",
        OP_MULT => " * ",
        OP_DIV => " / ",
        OP_MOD => " % ",
        OP_INC => "++",
        OP_DEC => "--",
        BIT_LSHIFT => " << ",
        BIT_RSHIFT => " >> ",
        BIT_UNSIGNEDRSHIFT => " >>> ",
        BIT_AND => " & ",
        BIT_OR => " | ",
        BIT_XOR => " ^ ",
        BIT_NOT => "~",
        LOGICAL_NOT => "!",
        LOGICAL_AND => " && ",
        LOGICAL_OR => " || ",
        EQ => " == ",
        NEQ => " != ",
        LT => " < ",
        GT => " > ",
        LTEQ => " <= ",
        GTEQ => " >= ",
        TYPECOMPARE => " instanceof ",
        NULLCOALESCE => " ?? ",
        ASSIGN => " = ",
        ASSIGN_ADD => " += ",
        ASSIGN_SUB => " -= ",
        ASSIGN_MULT => " *= ",
        ASSIGN_DIV => " /= ",
        ASSIGN_MOD => " %= ",
        ASSIGN_BITXOR => " ^= ",
        ASSIGN_BITAND => " &= ",
        ASSIGN_BITOR => " |= ",
        ASSIGN_LSHIFT => " <<= ",
        ASSIGN_RSHIFT => " >>= ",
        ASSIGN_UNSIGNEDRSHIFT => " >>>= ",
        REQUIRES => "requires ",
        EXPORTS => "exports ",
        OPENS => "opens ",
        USES => "uses ",
        PROVIDES => "provides ",
        _ => "",
    }
}
