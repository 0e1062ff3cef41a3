//! Literals, displays, comprehensions and the patterns that look like them.

use boa_fuse_job::schema::ExpressionKind::*;
use boa_fuse_job::schema::{Expression, Kind, NodeType, Role, TypeKind};
use tree_sitter::Node;

use super::Lowering;
use super::syntax::{children, exactly, field, has_token, items, parts, unwrapped};
use crate::front_end::{FrontEnd, Rejected, Result};

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> Result<u32> {
        if node.kind() == "case_pattern" && has_token(node, "-") {
            return Ok(self.literal(&self.name(node)));
        }
        let node = unwrapped(node);
        self.nested(|this| match node.kind() {
            "identifier" => Ok(this.variable(this.text(node))),
            "string" => this.strings(&[node]),
            "concatenated_string" => this.strings(&parts(node)),
            "integer" | "float" => Ok(this.number(node)),
            "attribute" | "call" | "subscript" | "generic_type" | "member_type" | "dotted_name" => this.chain(node),
            "print_statement" | "exec_statement" => this.statement_call(node),
            "expression_statement" if !has_token(node, ",") => this.one_or_list(&parts(node)),
            "expression_statement" | "expression_list" | "pattern_list" | "pair" => this.operation(OTHER, &parts(node)),
            "tuple" | "tuple_pattern" => this.operation(TUPLE, &parts(node)),
            "list" | "list_pattern" => this.operation(NEWARRAY, &parts(node)),
            "set" => this.operation(SET, &parts(node)),
            "dictionary" => this.dictionary(node),
            "list_comprehension" => this.comprehension(NEWARRAY, node),
            "set_comprehension" => this.comprehension(SET, node),
            "dictionary_comprehension" => this.comprehension(DICT, node),
            "generator_expression" => {
                let list = this.comprehension(NEWARRAY, node)?;
                this.around(list, GENERATOR, |_| Ok(()))
            }
            "lambda" => this.lambda(node),
            "yield" => this.yield_expression(node),
            "class_pattern" => this.class_pattern(node),
            "dict_pattern" | "union_pattern" | "keyword_pattern" => this.compound_pattern(node),
            "true" | "false" | "none" | "ellipsis" | "complex_pattern" => Ok(this.literal(this.text(node))),
            // What is left of a pattern here is `_` or `*_`.
            "case_pattern" | "splat_pattern" | "_" => Ok(this.variable("_")),
            _ => this.operator(node),
        })
    }

    pub(super) fn add_expression(&mut self, role: Role, node: Node<'_>) -> Result {
        self.add(role, |this| this.expression(node))
    }

    pub(super) fn add_expressions(&mut self, role: Role, nodes: &[Node<'_>]) -> Result {
        nodes.iter().try_for_each(|node| self.add_expression(role, *node))
    }

    pub(super) fn operation(&mut self, kind: Kind, operands: &[Node<'_>]) -> Result<u32> {
        self.expression_node(kind, |this| this.add_expressions(Expression::expressions, operands))
    }

    /// Several expressions with commas between them are an OTHER.
    pub(super) fn one_or_list(&mut self, items: &[Node<'_>]) -> Result<u32> {
        if let [item] = items { self.expression(*item) } else { self.operation(OTHER, items) }
    }

    pub(super) fn variable(&mut self, name: &str) -> u32 {
        self.leaf(NodeType::Expression, VARACCESS, Expression::variable, name)
    }

    fn number(&mut self, number: Node<'_>) -> u32 {
        let text = self.text(number);
        let is_old_octal = text.starts_with('0') && text.parse::<u128>().is_ok_and(|value| value > 0);
        self.note_python_2(is_old_octal || text.ends_with(['l', 'L']));
        self.literal(text)
    }

    /// Adjacent strings are one literal. What an f-string evaluates becomes its operands.
    fn strings(&mut self, strings: &[Node<'_>]) -> Result<u32> {
        self.expression_node(LITERAL, |this| {
            let mut literal = String::new();
            for string in strings {
                let text = this.text(*string);
                let is_raw_unicode = text.get(..2).is_some_and(|prefix| prefix.eq_ignore_ascii_case("ur"));
                this.note_python_2(is_raw_unicode || text.starts_with('`'));
                literal.push_str(text);
                this.replacement_fields(*string)?;
            }
            this.builder.text(Expression::literal, &literal);
            Ok(())
        })
    }

    fn replacement_fields(&mut self, string: Node<'_>) -> Result {
        for part in parts(string) {
            if matches!(part.kind(), "interpolation" | "format_expression") {
                self.add_expression(Expression::expressions, field(part, "expression")?)?;
                if let Some(format) = part.child_by_field_name("format_specifier") {
                    self.nested(|this| this.replacement_fields(format))?;
                }
            }
        }
        Ok(())
    }

    /// Each entry is an OTHER, with a key and a value or with what `**` unpacks.
    fn dictionary(&mut self, dictionary: Node<'_>) -> Result<u32> {
        self.expression_node(DICT, |this| {
            let entry = |entry| move |this: &mut Self| this.operation(OTHER, &parts(entry));
            parts(dictionary).into_iter().try_for_each(|part| this.add(Expression::expressions, entry(part)))
        })
    }

    /// A display of one ARRAY_COMPREHENSION, which holds the element and a FOR_LIST for each `for` with its `if`s.
    fn comprehension(&mut self, display: Kind, node: Node<'_>) -> Result<u32> {
        let parts = parts(node);
        let (element, clauses) = parts.split_first().ok_or(Rejected)?;
        let element = self.expression(*element)?;
        let comprehension = self.around(element, ARRAY_COMPREHENSION, |this| {
            let mut loops = clauses.chunk_by(|_, next| next.kind() == "if_clause");
            loops.try_for_each(|clauses| {
                this.add(Expression::expressions, |this| this.for_list(clauses[0], &clauses[1..]))
            })
        })?;
        self.around(comprehension, display, |_| Ok(()))
    }

    fn for_list(&mut self, clause: Node<'_>, conditions: &[Node<'_>]) -> Result<u32> {
        let parts = parts(clause);
        let (targets, source) = parts.split_first().ok_or(Rejected)?;
        self.note_python_2(source.len() > 1);
        let targets = self.operation(OTHER, &items(*targets))?;
        self.around(targets, FOR_LIST, |this| {
            this.add(Expression::expressions, |this| this.one_or_list(source))?;
            this.add_expressions(Expression::expressions, conditions)
        })
    }

    fn lambda(&mut self, lambda: Node<'_>) -> Result<u32> {
        self.expression_node(LAMBDA, |this| {
            if let Some(parameters) = lambda.child_by_field_name("parameters") {
                this.parameters(Expression::variable_decls, parameters)?;
            }
            this.add_expression(Expression::expressions, field(lambda, "body")?)
        })
    }

    fn yield_expression(&mut self, node: Node<'_>) -> Result<u32> {
        let value = match exactly(node) {
            Ok([value]) => self.expression(value),
            Err(_) => self.operation(EMPTY, &[]),
        }?;
        self.around(value, YIELD, |this| {
            if has_token(node, "from") {
                this.builder.flag(Expression::has_from, true);
            }
            Ok(())
        })
    }

    fn class_pattern(&mut self, pattern: Node<'_>) -> Result<u32> {
        let parts = parts(pattern);
        let (class, arguments) = parts.split_first().ok_or(Rejected)?;
        self.expression_node(PATTERN, |this| {
            this.add_type(Expression::new_type, &this.name(*class), TypeKind::CLASS);
            this.add_expressions(Expression::expressions, arguments)
        })
    }

    /// The grammar gives `_` and a number's sign no node of their own here, so this goes by the tokens.
    fn compound_pattern(&mut self, pattern: Node<'_>) -> Result<u32> {
        let tokens = children(pattern);
        let operands = |this: &mut Self, kind, tokens: &[Node<'_>]| {
            this.expression_node(kind, |this| {
                tokens.split(|token| matches!(token.kind(), "|" | "=" | ":")).try_for_each(|operand| {
                    this.add(Expression::expressions, |this| match operand {
                        [_sign, number] => Ok(this.literal(&["-", this.text(*number)].concat())),
                        _ => this.one_or_list(operand),
                    })
                })
            })
        };
        match pattern.kind() {
            "union_pattern" => operands(self, BIT_OR, &tokens),
            "keyword_pattern" => operands(self, ASSIGN, &tokens),
            _ => self.expression_node(DICT, |this| {
                let mut entries =
                    tokens.split(|token| matches!(token.kind(), "{" | "," | "}")).filter(|entry| !entry.is_empty());
                entries.try_for_each(|entry| this.add(Expression::expressions, |this| operands(this, OTHER, entry)))
            }),
        }
    }
}
