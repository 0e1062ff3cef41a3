//! Blocks and statements (14).

use boa_fuse_job::schema::FileKind::*;
use boa_fuse_job::schema::StatementKind::*;
use boa_fuse_job::schema::{Expression, ExpressionKind, Kind, Role, Statement, TypeKind};

use super::Parser;
use super::lexer::Class;
use super::members::VariableType;
use crate::front_end::{FrontEnd, Result, assignment_kind, require};

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Result<u32> {
        self.statement_node(BLOCK, Self::block_statements)
    }

    fn block_statements(&mut self) -> Result {
        self.braced(|parser| parser.add(Statement::statements, Self::block_statement))
    }

    /// A block that may call another constructor, which came first until Java 25 (8.8.7).
    pub(super) fn constructor_body(&mut self) -> Result<u32> {
        let mut level = SOURCE_JAVA_JLS2;
        self.statement_node(BLOCK, |parser| {
            parser.braced(|parser| {
                let statement = parser.block_statement()?;
                if parser.calls_constructor(statement) {
                    parser.needs(level);
                }
                level = SOURCE_JAVA_JLS25;
                parser.builder.edge(Statement::statements, statement);
                Ok(())
            })
        })
    }

    fn calls_constructor(&self, statement: u32) -> bool {
        let forest = self.builder.forest();
        let expression = forest.node(statement).node(Statement::expressions);
        expression.is_some_and(|call| matches!(call.text(Expression::method), "<init>" | "super"))
    }

    /// A statement, or a declaration of a local type or variable.
    pub(super) fn block_statement(&mut self) -> Result<u32> {
        if !self.at_local_declaration() {
            return self.statement();
        }
        let modifiers = self.modifiers()?;
        if self.tokens.at_type_declaration() {
            let declaration = |parser: &mut Self| parser.type_declaration(&modifiers, None);
            return self.statement_node(TYPEDECL, |parser| parser.add(Statement::type_declaration, declaration));
        }
        let ty = self.local_type(modifiers)?;
        self.terminated(EXPRESSION, |parser| parser.add(Statement::expressions, |parser| parser.local_variables(&ty)))
    }

    fn at_local_declaration(&mut self) -> bool {
        match self.tokens.text() {
            "synchronized" | "yield" => false,
            _ => self.modifier_kind().is_some() || self.tokens.at_type_declaration() || self.tokens.at_variable(),
        }
    }

    fn local_variables(&mut self, ty: &VariableType) -> Result<u32> {
        self.expression_node(ExpressionKind::VARDECL, |parser| {
            let variables = parser.declarators(ty)?;
            parser.add_all(Expression::variable_decls, &variables);
            Ok(())
        })
    }

    pub(super) fn statement(&mut self) -> Result<u32> {
        self.nested(|parser| match parser.tokens.text() {
            "{" => parser.block(),
            ";" => parser.terminated(EMPTY, |_| Ok(())),
            "if" => parser.after_keyword(IF, Self::if_parts),
            "while" => parser.after_keyword(WHILE, Self::condition_and_body),
            "do" => parser.after_keyword(DO, Self::do_parts),
            "for" => parser.for_statement(),
            "switch" => parser.switch(EXPRESSION),
            "try" => parser.after_keyword(TRY, Self::try_parts),
            "synchronized" => parser.after_keyword(SYNCHRONIZED, Self::synchronized_parts),
            "assert" => parser.after_keyword(ASSERT, Self::assert_parts),
            "break" => parser.after_keyword(BREAK, Self::jump_target),
            "continue" => parser.after_keyword(CONTINUE, Self::jump_target),
            "return" if parser.tokens.is(1, ";") => parser.after_keyword(RETURN, |parser| parser.tokens.expect(";")),
            "return" => parser.after_keyword(RETURN, Self::operand),
            "throw" => parser.after_keyword(THROW, Self::operand),
            "yield" if parser.at_yield() => {
                parser.needs(SOURCE_JAVA_JLS14);
                parser.after_keyword(YIELD, Self::operand)
            }
            _ if parser.tokens.is_name(0) && parser.tokens.is(1, ":") => parser.statement_node(LABEL, |parser| {
                parser.label()?;
                parser.tokens.advance();
                parser.body()
            }),
            _ => parser.terminated(EXPRESSION, |parser| parser.add(Statement::expressions, Self::statement_expression)),
        })
    }

    fn after_keyword(&mut self, kind: Kind, parts: fn(&mut Self) -> Result) -> Result<u32> {
        self.tokens.advance();
        self.statement_node(kind, parts)
    }

    /// A statement that ends with a semicolon.
    pub(super) fn terminated(&mut self, kind: Kind, fields: impl FnOnce(&mut Self) -> Result) -> Result<u32> {
        let statement = self.statement_node(kind, fields)?;
        self.tokens.expect(";")?;
        Ok(statement)
    }

    /// An expression that may stand as a statement (14.8).
    pub(super) fn statement_expression(&mut self) -> Result<u32> {
        use ExpressionKind::{ASSIGN, ASSIGN_UNSIGNEDRSHIFT, METHODCALL, NEW, OP_DEC, OP_INC};
        let expression = self.expression()?;
        require(matches!(
            self.kind_of(expression),
            ASSIGN..=ASSIGN_UNSIGNEDRSHIFT | METHODCALL | NEW | OP_INC | OP_DEC
        ))?;
        Ok(expression)
    }

    /// Older code has variables and methods named `yield`, and a switch expression is the only place for the keyword.
    fn at_yield(&mut self) -> bool {
        let next = self.tokens.peek(1);
        match next.text {
            "(" => self.in_switch_expression,
            "++" | "--" => !self.tokens.is(2, ";"),
            "." | "[" | ":" => false,
            text => next.class != Class::Fixed || assignment_kind(text).is_none(),
        }
    }

    fn body(&mut self) -> Result {
        self.add(Statement::statements, Self::statement)
    }

    /// An expression in the parentheses that a statement requires.
    pub(super) fn header(&mut self, role: Role) -> Result {
        self.tokens.expect("(")?;
        self.add(role, Self::expression)?;
        self.tokens.expect(")")
    }

    fn operand(&mut self) -> Result {
        self.add(Statement::expressions, Self::expression)?;
        self.tokens.expect(";")
    }

    fn condition_and_body(&mut self) -> Result {
        self.header(Statement::conditions)?;
        self.body()
    }

    fn if_parts(&mut self) -> Result {
        self.condition_and_body()?;
        if self.tokens.eat("else") { self.body() } else { Ok(()) }
    }

    fn do_parts(&mut self) -> Result {
        self.body()?;
        self.tokens.expect("while")?;
        self.header(Statement::conditions)?;
        self.tokens.expect(";")
    }

    fn synchronized_parts(&mut self) -> Result {
        self.header(Statement::expressions)?;
        self.block_statements()
    }

    fn assert_parts(&mut self) -> Result {
        self.add(Statement::conditions, Self::expression)?;
        if self.tokens.eat(":") { self.operand() } else { self.tokens.expect(";") }
    }

    fn jump_target(&mut self) -> Result {
        if !self.tokens.at(";") {
            self.label()?;
        }
        self.tokens.expect(";")
    }

    fn label(&mut self) -> Result {
        let name = self.tokens.name()?;
        self.add(Statement::expressions, |parser| Ok(parser.literal(name)))
    }

    fn for_statement(&mut self) -> Result<u32> {
        self.tokens.advance();
        self.tokens.expect("(")?;
        let variable_type = self.optional_local_type()?;
        let mut after_name = 1;
        while let Some(next) = self.tokens.after_dimension(after_name) {
            after_name = next;
        }
        match variable_type {
            Some(ty) if self.tokens.is(after_name, ":") => self.statement_node(FOREACH, |parser| {
                parser.needs(SOURCE_JAVA_JLS3);
                parser.add(Statement::variable_declaration, |parser| parser.parameter_of(&ty))?;
                parser.tokens.expect(":")?;
                parser.add(Statement::expressions, Self::expression)?;
                parser.tokens.expect(")")?;
                parser.body()
            }),
            _ => self.statement_node(FOR, |parser| parser.for_parts(variable_type)),
        }
    }

    fn for_parts(&mut self, variable_type: Option<VariableType>) -> Result {
        if let Some(ty) = variable_type {
            self.add(Statement::initializations, |parser| parser.local_variables(&ty))?;
            self.tokens.expect(";")?;
        } else {
            self.list(";", |parser| parser.add(Statement::initializations, Self::statement_expression))?;
        }
        if !self.tokens.at(";") {
            self.add(Statement::conditions, Self::expression)?;
        }
        self.tokens.expect(";")?;
        self.list(")", |parser| parser.add(Statement::updates, Self::statement_expression))?;
        self.body()
    }

    /// The modifiers and type of a variable, if one is declared here.
    fn optional_local_type(&mut self) -> Result<Option<VariableType>> {
        let modifiers = self.modifiers()?;
        let is_declared = !modifiers.nodes.is_empty() || self.tokens.at_variable();
        is_declared.then(|| self.local_type(modifiers)).transpose()
    }

    fn try_parts(&mut self) -> Result {
        let has_resources = self.tokens.eat("(");
        if has_resources {
            self.resources()?;
        }
        self.add(Statement::statements, Self::block)?;
        require(has_resources || matches!(self.tokens.text(), "catch" | "finally"))?;
        while self.tokens.at("catch") {
            self.add(Statement::statements, |parser| parser.after_keyword(CATCH, Self::catch_parts))?;
        }
        if self.tokens.at("finally") {
            self.add(Statement::statements, |parser| parser.after_keyword(FINALLY, Self::block_statements))?;
        }
        Ok(())
    }

    fn resources(&mut self) -> Result {
        loop {
            let (level, resource) = match self.optional_local_type()? {
                Some(ty) => (SOURCE_JAVA_JLS4, self.local_variables(&ty)?),
                None => (SOURCE_JAVA_JLS9, self.expression()?),
            };
            self.needs(level);
            self.builder.edge(Statement::initializations, resource);
            if !self.tokens.eat(";") || self.tokens.at(")") {
                return self.tokens.expect(")");
            }
        }
    }

    fn catch_parts(&mut self) -> Result {
        self.tokens.expect("(")?;
        let modifiers = self.modifiers()?;
        let ty = VariableType { modifiers, name: self.joined_types("|", SOURCE_JAVA_JLS4)?, kind: TypeKind::CLASS };
        self.add(Statement::variable_declaration, |parser| parser.parameter_of(&ty))?;
        self.tokens.expect(")")?;
        self.block_statements()
    }
}
