//! Switches and patterns (14.11, 14.30, 15.28).

use boa_fuse_job::schema::FileKind::*;
use boa_fuse_job::schema::StatementKind::{CASE, DEFAULT, EXPRESSION, SWITCH, YIELD_IMPLICIT};
use boa_fuse_job::schema::{Expression, ExpressionKind, Kind, Statement, TypeKind, Variable};

use super::Parser;
use crate::front_end::{FrontEnd, Result, require};

impl Parser<'_> {
    pub(super) fn switch_expression(&mut self) -> Result<u32> {
        self.needs(SOURCE_JAVA_JLS14);
        let outer = std::mem::replace(&mut self.in_switch_expression, true);
        let switch = |parser: &mut Self| parser.nested(|parser| parser.switch(YIELD_IMPLICIT));
        let expression =
            self.expression_node(ExpressionKind::STATEMENT, |parser| parser.add(Expression::statements, switch));
        self.in_switch_expression = outer;
        expression
    }

    /// A switch, whose labels are siblings of its code. `result` is the statement for an expression after an arrow.
    pub(super) fn switch(&mut self, result: Kind) -> Result<u32> {
        self.tokens.expect("switch")?;
        self.statement_node(SWITCH, |parser| {
            parser.header(Statement::expressions)?;
            let mut has_arrows = None;
            parser.braced(|parser| {
                if !matches!(parser.tokens.text(), "case" | "default") {
                    require(has_arrows == Some(false))?;
                    return parser.add(Statement::statements, Self::block_statement);
                }
                parser.switch_label()?;
                let is_arrow = parser.tokens.eat("->");
                require(*has_arrows.get_or_insert(is_arrow) == is_arrow)?;
                if is_arrow {
                    parser.add(Statement::statements, |parser| parser.rule_body(result))
                } else {
                    parser.tokens.expect(":")
                }
            })?;
            if has_arrows == Some(true) {
                parser.needs(SOURCE_JAVA_JLS14);
                parser.builder.flag(Statement::is_arrow, true);
            }
            Ok(())
        })
    }

    fn rule_body(&mut self, result: Kind) -> Result<u32> {
        if result == EXPRESSION || matches!(self.tokens.text(), "{" | "throw") {
            return self.statement();
        }
        self.terminated(result, |parser| parser.add(Statement::expressions, Self::expression))
    }

    /// `case null, default` is a CASE and then a DEFAULT.
    fn switch_label(&mut self) -> Result {
        if self.tokens.eat("case") {
            self.add(Statement::statements, |parser| parser.statement_node(CASE, Self::case_items))?;
            if !self.tokens.eat(",") {
                return Ok(());
            }
        }
        self.add(Statement::statements, |parser| {
            parser.statement_node(DEFAULT, |parser| parser.tokens.expect("default"))
        })
    }

    fn case_items(&mut self) -> Result {
        self.add(Statement::expressions, Self::case_item)?;
        while self.tokens.at(",") && !self.tokens.is(1, "default") {
            self.tokens.advance();
            self.needs(SOURCE_JAVA_JLS14);
            self.add(Statement::expressions, Self::case_item)?;
        }
        Ok(())
    }

    fn case_item(&mut self) -> Result<u32> {
        if self.tokens.at("null") {
            self.needs(SOURCE_JAVA_JLS21);
            return self.expression_node(ExpressionKind::NULL_PATTERN, |parser| parser.tokens.expect("null"));
        }
        if !self.at_pattern() {
            if self.tokens.text().starts_with('"') {
                self.needs(SOURCE_JAVA_JLS4);
            }
            return self.with_case_label(true, Self::conditional);
        }
        self.needs(SOURCE_JAVA_JLS21);
        let pattern = self.pattern()?;
        if !self.tokens.eat("when") {
            return Ok(pattern);
        }
        self.expression_node(ExpressionKind::GUARDED_PATTERN, |parser| {
            parser.add(Expression::expressions, |parser| parser.with_case_label(true, Self::conditional))?;
            parser.builder.edge(Expression::expressions, pattern);
            Ok(())
        })
    }

    /// What follows `instanceof`. A pattern is a second operand, and its type is the one compared with.
    pub(super) fn compared_type(&mut self) -> Result {
        if !self.at_pattern() {
            return self.add(Expression::new_type, |parser| parser.type_of_kind(TypeKind::OTHER));
        }
        self.needs(SOURCE_JAVA_JLS16);
        let pattern = self.pattern()?;
        self.builder.edge(Expression::expressions, pattern);
        let forest = self.builder.forest();
        let pattern = forest.node(pattern);
        let variable_type = || pattern.node(Expression::variable_decls)?.node(Variable::variable_type);
        let ty = pattern.node(Expression::new_type).or_else(variable_type).map(|ty| ty.index);
        self.add_all(Expression::new_type, ty.as_slice());
        Ok(())
    }

    fn at_pattern(&mut self) -> bool {
        let first = self.tokens.after_annotations(0);
        self.tokens.is(first, "final") || self.tokens.at_variable() || self.tokens.at_record_pattern()
    }

    fn pattern(&mut self) -> Result<u32> {
        if self.tokens.at_record_pattern() {
            self.needs(SOURCE_JAVA_JLS21);
            return self.expression_node(ExpressionKind::PATTERN, |parser| {
                parser.add(Expression::new_type, |parser| parser.type_of_kind(TypeKind::OTHER))?;
                parser.tokens.expect("(")?;
                parser.list(")", |parser| parser.add(Expression::expressions, |parser| parser.nested(Self::pattern)))
            });
        }
        self.expression_node(ExpressionKind::TYPE_PATTERN, |parser| {
            parser.add(Expression::variable_decls, |parser| {
                if parser.tokens.at("_") { parser.untyped_binding() } else { parser.typed_binding() }
            })
        })
    }
}
