//! Expressions. A tree has no parentheses, so they are put back by precedence.

use boa_fuse_job::forest::Node;
use boa_fuse_job::schema::Expression::{
    expressions, has_from, literal, method, method_args, new_type, variable, variable_decls,
};
use boa_fuse_job::schema::ExpressionKind::*;

use super::Printer;

/// How tightly an expression binds, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Statement,
    /// Items with commas between them.
    List,
    /// `name=value`.
    Argument,
    Lambda,
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
    Power,
    Await,
    Atom,
}

impl Printer {
    pub(super) fn expression(&mut self, node: Node<'_>, place: Level) -> &mut Self {
        let operands = node.nodes(expressions);
        match (node.kind(), place) {
            (ASSIGN, Level::Statement) => {
                self.sequence(operands.clone().take(1), [""; 3], Level::Statement).field(node, ": ", new_type);
                self.sequence(operands.skip(1), [" = ", "", ""], Level::Statement)
            }
            (ASSIGN, Level::Argument) => self.sequence(operands, ["", "=", ""], Level::Lambda),
            (ASSIGN, _) => self.sequence(operands, ["(", " := ", ")"], Level::Lambda),
            _ if level(node) < place => self.put("(").bare(node).put(")"),
            _ => self.bare(node),
        }
    }

    fn bare(&mut self, node: Node<'_>) -> &mut Self {
        let (operands, own) = (node.nodes(expressions), level(node));
        let (first, rest) = (operands.clone().take(1), operands.clone().skip(1));
        if let Some((symbol, _, tighter)) = operator(node) {
            let (left, right) = if node.kind() == OP_POW { (Level::Await, Level::Sign) } else { (own, tighter) };
            return self.sequence(first, ["", "", " "], left).put(symbol).sequence(rest, [" ", "", ""], right);
        }
        match node.kind() {
            LITERAL => self.put(node.text(literal)),
            VARACCESS | METHODCALL | ARRAYACCESS => self.chain(node),
            CALLHOLDER => self.put("(").sequence(operands, ["", ", ", ""], Level::Argument).put(")"),
            PATTERN => {
                self.field(node, "", new_type).put("(").sequence(operands, ["", ", ", ""], Level::Argument).put(")")
            }
            ARRAYINDEX if operands.len() == 0 => self.put(":"),
            ARRAYINDEX => self.sequence(operands, ["", ":", ""], Level::Lambda),
            TUPLE => self.put("(").items(node).put(if operands.len() == 1 { ",)" } else { ")" }),
            NEWARRAY => self.put("[").items(node).put("]"),
            SET => self.put("{").items(node).put("}"),
            DICT => {
                self.put("{");
                for (position, entry) in operands.enumerate() {
                    self.put(if position > 0 { ", " } else { "" }).entry(entry);
                }
                self.put("}")
            }
            GENERATOR => first.fold(self.put("("), Self::items).put(")"),
            ARRAY_COMPREHENSION => self.sequence(operands, [""; 3], Level::Lambda),
            FOR_LIST => first.fold(self, |printer, targets| printer.field(targets, " for ", expressions)).sequence(
                rest,
                [" in ", " if ", ""],
                Level::Or,
            ),
            CONDITIONAL => {
                self.sequence(operands.clone().take(2), ["", " if ", " else "], Level::Or);
                self.sequence(operands.skip(2), [""; 3], Level::Lambda)
            }
            LAMBDA => self.put("lambda").field(node, " ", variable_decls).field(node, ": ", expressions),
            UNARY => {
                let symbol = match own {
                    Level::Not => "not ",
                    Level::Await => "await ",
                    _ => prefix(node),
                };
                self.sequence(rest, [symbol, "", ""], own)
            }
            YIELD => {
                let value = operands.filter(|value| value.kind() != EMPTY);
                self.put(if node.flag(has_from) { "yield from" } else { "yield" }).sequence(
                    value,
                    [" ", "", ""],
                    Level::List,
                )
            }
            VARDECL => self.field(node, "", variable_decls),
            _ => self.items(node),
        }
    }

    fn items(&mut self, node: Node<'_>) -> &mut Self {
        self.field(node, "", expressions)
    }

    fn entry(&mut self, entry: Node<'_>) -> &mut Self {
        let mut parts = entry.nodes(expressions);
        match entry.kind() {
            ARRAY_COMPREHENSION => {
                parts.next().into_iter().fold(self, Self::entry).sequence(parts, [""; 3], Level::Lambda)
            }
            _ => self.put(if parts.len() == 1 { "**" } else { "" }).sequence(parts, ["", ": ", ""], Level::Lambda),
        }
    }

    /// A run of attributes, calls and subscripts, whose earlier links are the operands of the last.
    fn chain(&mut self, node: Node<'_>) -> &mut Self {
        let is_named = |link: Node<'_>| link.has(variable) || link.has(method);
        for (position, link) in node.nodes(expressions).enumerate() {
            let is_index = link.kind() == ARRAYINDEX || link.kind() == OTHER && position > 0;
            if is_index {
                self.put("[").bare(link).put("]");
            } else {
                self.put(if position > 0 && is_named(link) { "." } else { "" }).expression(link, Level::Atom);
            }
        }
        self.put(if node.has(expressions) && is_named(node) { "." } else { "" });
        self.put(node.text(variable)).put(node.text(method)).sequence(node.nodes(method_args), [""; 3], Level::Atom)
    }
}

fn level(node: Node<'_>) -> Level {
    match node.kind() {
        _ if let Some((_, level, _)) = operator(node) => level,
        YIELD => Level::Statement,
        OTHER => Level::List,
        LAMBDA => Level::Lambda,
        CONDITIONAL => Level::Conditional,
        UNARY if prefix(node) == "!" => Level::Not,
        UNARY if prefix(node) == "await" => Level::Await,
        UNARY => Level::Sign,
        _ => Level::Atom,
    }
}

fn prefix(unary: Node<'_>) -> &str {
    unary.node(expressions).map_or("", |operator| operator.text(literal))
}

/// A binary operator, with its level and the next tighter one.
fn operator(node: Node<'_>) -> Option<(&str, Level, Level)> {
    let comparison = |symbol| (symbol, Level::Comparison, Level::BitOr);
    let product = |symbol| (symbol, Level::Product, Level::Sign);
    let assignment = |symbol| (symbol, Level::Statement, Level::Statement);
    Some(match node.kind() {
        LOGICAL_OR => ("or", Level::Or, Level::And),
        LOGICAL_AND => ("and", Level::And, Level::Not),
        EQ => comparison("=="),
        NEQ => comparison("!="),
        LT => comparison("<"),
        LTEQ => comparison("<="),
        GT => comparison(">"),
        GTEQ => comparison(">="),
        IN => comparison("in"),
        NOT_IN => comparison("not in"),
        IS => comparison("is"),
        IS_NOT => comparison("is not"),
        BIT_OR => ("|", Level::BitOr, Level::BitXor),
        BIT_XOR => ("^", Level::BitXor, Level::BitAnd),
        BIT_AND => ("&", Level::BitAnd, Level::Shift),
        BIT_LSHIFT => ("<<", Level::Shift, Level::Sum),
        BIT_RSHIFT => (">>", Level::Shift, Level::Sum),
        OP_ADD => ("+", Level::Sum, Level::Product),
        OP_SUB => ("-", Level::Sum, Level::Product),
        OP_MULT => product("*"),
        OP_DIV => product("/"),
        OP_INT_DIV => product("//"),
        OP_MOD => product("%"),
        OP_POW => ("**", Level::Power, Level::Await),
        ASSIGN_ADD => assignment("+="),
        ASSIGN_SUB => assignment("-="),
        ASSIGN_MULT => assignment("*="),
        ASSIGN_DIV => assignment("/="),
        ASSIGN_INT_DIV => assignment("//="),
        ASSIGN_MOD => assignment("%="),
        ASSIGN_POW => assignment("**="),
        ASSIGN_BITAND => assignment("&="),
        ASSIGN_BITOR => assignment("|="),
        ASSIGN_BITXOR => assignment("^="),
        ASSIGN_LSHIFT => assignment("<<="),
        ASSIGN_RSHIFT => assignment(">>="),
        OTHER if node.text(literal) == "@" => product("@"),
        OTHER if node.has(literal) => assignment(node.text(literal)),
        _ => return None,
    })
}
