//! Statements.

use boa_fuse_job::schema::StatementKind::*;
use boa_fuse_job::schema::{Expression, ExpressionKind, Kind, NodeType, Statement, TypeKind, Variable};
use tree_sitter::Node;

use super::Lowering;
use super::syntax::{exactly, field, has_token, items, parts, unwrapped};
use crate::front_end::{FrontEnd, Rejected, Result, require};

impl Lowering<'_> {
    pub(super) fn statement(&mut self, statement: Node<'_>) -> Result<u32> {
        let (kind, fields): (Kind, fn(&mut Self, Node<'_>) -> Result) = match statement.kind() {
            "if_statement" => return self.if_statement(statement),
            "while_statement" => (WHILE, Self::while_parts),
            "for_statement" => (FOREACH, Self::for_parts),
            "try_statement" => (TRY, Self::try_parts),
            "except_clause" => (CATCH, Self::except_parts),
            "finally_clause" => (FINALLY, Self::last_block),
            "with_statement" => (WITH, Self::with_parts),
            "match_statement" => (SWITCH, Self::match_parts),
            "case_clause" => (CASE, Self::case_parts),
            "assert_statement" => (ASSERT, Self::assert_parts),
            "raise_statement" => (RAISE, Self::raise_parts),
            "delete_statement" => (DEL, Self::delete_parts),
            "return_statement" => (RETURN, Self::operands),
            "global_statement" | "nonlocal_statement" => (GLOBAL, Self::global_parts),
            "break_statement" => (BREAK, Self::operands),
            "continue_statement" => (CONTINUE, Self::operands),
            "pass_statement" => (EMPTY, Self::operands),
            _ => (EXPRESSION, |this, statement| this.add_expression(Statement::expressions, statement)),
        };
        self.statement_node(kind, |this| fields(this, statement))
    }

    /// Each `elif` is an IF in the place of the one before's `else`.
    fn if_statement(&mut self, statement: Node<'_>) -> Result<u32> {
        let mut branches = Vec::new();
        let mut rest = None;
        for clause in [statement].into_iter().chain(parts(statement).into_iter().skip(2)) {
            match clause.child_by_field_name("condition") {
                Some(condition) => {
                    branches.push((self.expression(condition)?, self.block(field(clause, "consequence")?)?))
                }
                None => rest = Some(self.block(field(clause, "body")?)?),
            }
        }
        for (condition, block) in branches.into_iter().rev() {
            rest = Some(self.statement_node(IF, |this| {
                this.builder.edge(Statement::conditions, condition);
                this.builder.edge(Statement::statements, block);
                this.add_all(Statement::statements, rest.as_slice());
                Ok(())
            })?);
        }
        rest.ok_or(Rejected)
    }

    fn while_parts(&mut self, statement: Node<'_>) -> Result {
        self.add_expression(Statement::conditions, field(statement, "condition")?)?;
        self.body_and_else(statement)
    }

    fn for_parts(&mut self, statement: Node<'_>) -> Result {
        self.note_keyword(statement, "async");
        for target in items(field(statement, "left")?) {
            self.bind(target, None)?;
        }
        self.add_expression(Statement::conditions, field(statement, "right")?)?;
        self.body_and_else(statement)
    }

    /// The `else` block comes last, even after the FINALLY.
    fn try_parts(&mut self, statement: Node<'_>) -> Result {
        self.body(statement)?;
        let (others, handlers): (Vec<_>, _) =
            parts(statement).into_iter().skip(1).partition(|clause| clause.kind() == "else_clause");
        require(!handlers.is_empty())?;
        handlers.into_iter().try_for_each(|clause| self.add(Statement::statements, |this| this.statement(clause)))?;
        others.into_iter().try_for_each(|clause| self.body(clause))
    }

    fn except_parts(&mut self, clause: Node<'_>) -> Result {
        self.note_keyword(clause, "*");
        let mut header = parts(clause);
        header.pop();
        let has_comma = has_token(clause, ",");
        let (types, target) = match header[..] {
            [pair] if pair.kind() == "as_pattern" => exactly(pair).map(|[ty, target]| (vec![ty], Some(target)))?,
            // Since 3.14 this can also list two types, but far more code means the name that Python 2 binds.
            [ty, target] => (vec![ty], Some(target)),
            _ => (header, None),
        };
        self.note_python_2(has_comma && target.is_some());
        for ty in types {
            let role = if has_comma && target.is_none() {
                Statement::variable_declarations
            } else {
                Statement::variable_declaration
            };
            let ty = |this: &mut Self| this.computed_type(ty, TypeKind::CLASS);
            self.add(role, |this| this.node(NodeType::Variable, 0, |this| this.add(Variable::variable_type, ty)))?;
        }
        self.add_expressions(Statement::expressions, target.as_slice())?;
        self.last_block(clause)
    }

    fn with_parts(&mut self, statement: Node<'_>) -> Result {
        self.note_keyword(statement, "async");
        let [clause, _] = exactly(statement)?;
        for item in parts(clause).into_iter().map(unwrapped) {
            match self.with_item(item)? {
                (value, Some(target)) => self.bind(target, Some(value))?,
                (value, None) => self.builder.edge(Statement::expressions, value),
            }
        }
        self.body(statement)
    }

    /// A value and its target. The grammar gives the `as` of `a if b else c as d` to `c` alone.
    fn with_item<'t>(&mut self, item: Node<'t>) -> Result<(u32, Option<Node<'t>>)> {
        match (item.kind(), &parts(item)[..]) {
            ("as_pattern", [value, target]) => Ok((self.expression(*value)?, Some(*target))),
            ("conditional_expression", [first @ .., last]) => {
                let (last, target) = self.nested(|this| this.with_item(*last))?;
                let value = self.expression_node(ExpressionKind::CONDITIONAL, |this| {
                    this.add_expressions(Expression::expressions, first)?;
                    this.add(Expression::expressions, |_| Ok(last))
                })?;
                Ok((value, target))
            }
            _ => Ok((self.expression(item)?, None)),
        }
    }

    fn match_parts(&mut self, statement: Node<'_>) -> Result {
        let mut subjects = parts(statement);
        let cases = subjects.pop().map(parts).unwrap_or_default();
        self.add(Statement::expressions, |this| this.one_or_list(&subjects))?;
        cases.into_iter().try_for_each(|case| self.add(Statement::statements, |this| this.statement(case)))
    }

    fn case_parts(&mut self, clause: Node<'_>) -> Result {
        let mut patterns = parts(clause);
        patterns.retain(|part| part.kind() == "case_pattern");
        self.add(Statement::expressions, |this| this.one_or_list(&patterns))?;
        self.add_expressions(Statement::conditions, clause.child_by_field_name("guard").as_slice())?;
        self.last_block(clause)
    }

    fn assert_parts(&mut self, statement: Node<'_>) -> Result {
        let parts = parts(statement);
        let (condition, message) = parts.split_first().ok_or(Rejected)?;
        self.add_expression(Statement::conditions, *condition)?;
        self.add_expressions(Statement::expressions, message)
    }

    fn raise_parts(&mut self, statement: Node<'_>) -> Result {
        for part in parts(statement) {
            self.note_python_2(part.kind() == "expression_list");
            self.add_expressions(Statement::expressions, &items(part))?;
        }
        Ok(())
    }

    fn delete_parts(&mut self, statement: Node<'_>) -> Result {
        let [targets] = exactly(statement)?;
        self.add(Statement::expressions, |this| this.operation(ExpressionKind::OTHER, &items(targets)))
    }

    fn global_parts(&mut self, statement: Node<'_>) -> Result {
        self.note_keyword(statement, "nonlocal");
        self.operands(statement)
    }

    fn operands(&mut self, statement: Node<'_>) -> Result {
        self.add_expressions(Statement::expressions, &parts(statement))
    }

    /// Keeps a word that makes a variant of a statement, for which the schema has no kind.
    fn note_keyword(&mut self, statement: Node<'_>, keyword: &str) {
        if has_token(statement, keyword) {
            self.builder.text(Statement::names, keyword);
        }
    }

    fn bind(&mut self, target: Node<'_>, value: Option<u32>) -> Result {
        self.add(Statement::variable_declarations, |this| {
            this.node(NodeType::Variable, 0, |this| {
                this.add_all(Variable::initializer, value.as_slice());
                this.add_expression(Variable::computed_name, target)
            })
        })
    }

    fn body_and_else(&mut self, statement: Node<'_>) -> Result {
        self.body(statement)?;
        statement.child_by_field_name("alternative").map_or(Ok(()), |clause| self.body(clause))
    }

    fn body(&mut self, statement: Node<'_>) -> Result {
        self.add(Statement::statements, |this| this.block(field(statement, "body")?))
    }

    fn last_block(&mut self, clause: Node<'_>) -> Result {
        self.add(Statement::statements, |this| this.block(parts(clause).pop().ok_or(Rejected)?))
    }
}
