//! Literals, names, calls, creation and method references (15.8 to 15.14).

use boa_fuse_job::schema::ExpressionKind::*;
use boa_fuse_job::schema::FileKind::{
    SOURCE_JAVA_JLS3, SOURCE_JAVA_JLS4, SOURCE_JAVA_JLS8, SOURCE_JAVA_JLS9, SOURCE_JAVA_JLS15,
};
use boa_fuse_job::schema::{Expression, NodeType, Role, TypeKind};

use super::Parser;
use super::lexer::Class;
use crate::front_end::{FrontEnd, Rejected, Result, require, with_line_feeds};

impl Parser<'_> {
    /// A primary, with all that selects from it or follows it.
    pub(super) fn postfix(&mut self) -> Result<u32> {
        let mut operand = self.primary()?;
        loop {
            operand = match self.tokens.text() {
                "." => self.selection(operand),
                "[" => self.around(operand, ARRAYACCESS, |parser| parser.bracketed("[", "]")),
                "::" => self.around(operand, METHOD_REFERENCE, Self::referenced_method),
                operator @ ("++" | "--") => {
                    self.around(operand, if operator == "++" { OP_INC } else { OP_DEC }, |parser| {
                        parser.builder.flag(Expression::is_postfix, true);
                        parser.tokens.expect(operator)
                    })
                }
                _ => return Ok(operand),
            }?;
        }
    }

    fn primary(&mut self) -> Result<u32> {
        let token = self.tokens.current;
        match (token.class, token.text) {
            (Class::Number | Class::Quoted, _) | (_, "true" | "false" | "null") => Ok(self.written_literal()),
            (_, "(") => self.expression_node(PAREN, |parser| parser.bracketed("(", ")")),
            (_, "new") => self.creation(None),
            (_, "switch") => self.switch_expression(),
            (_, "<") => self.constructor_call(None),
            (_, "this" | "super") if self.tokens.is(1, "(") => self.constructor_call(None),
            (_, "this" | "super") => self.this_or_super(String::new()),
            _ if self.tokens.at_type_operand() => self.type_operand(),
            (Class::Name, _) if self.tokens.is(1, "(") => self.expression_node(METHODCALL, |parser| parser.call("")),
            (Class::Name, _) => self.names(),
            _ => Err(Rejected),
        }
    }

    fn written_literal(&mut self) -> u32 {
        let token = self.tokens.advance();
        let written = self.source.written(token.start..token.end());
        match token.text.as_bytes() {
            [b'"', b'"', b'"', ..] => {
                self.needs(SOURCE_JAVA_JLS15);
                return self.literal(&with_line_feeds(written));
            }
            _ if token.class != Class::Number => {}
            [b'0', b'b' | b'B', ..] => self.needs(SOURCE_JAVA_JLS4),
            digits if digits.contains(&b'_') => self.needs(SOURCE_JAVA_JLS4),
            _ if token.text.contains(['p', 'P']) => self.needs(SOURCE_JAVA_JLS3),
            _ => {}
        }
        self.literal(written)
    }

    fn bracketed(&mut self, opening: &str, closing: &str) -> Result {
        self.tokens.expect(opening)?;
        self.add(Expression::expressions, Self::expression)?;
        self.tokens.expect(closing)
    }

    /// A run of names is one node, up to a method's.
    fn names(&mut self) -> Result<u32> {
        let (mut name, mut is_dotted) = (self.tokens.name()?.to_owned(), false);
        while self.tokens.at(".") && self.tokens.is_name(1) && !self.tokens.is(2, "(") {
            name.extend([self.tokens.advance().text, self.tokens.advance().text]);
            is_dotted = true;
        }
        if self.tokens.at(".") && matches!(self.tokens.peek(1).text, "this" | "super") && !self.tokens.is(2, "(") {
            name.push_str(self.tokens.advance().text);
            return self.this_or_super(name);
        }
        self.expression_node(VARACCESS, |parser| {
            parser.builder.text(Expression::variable, &name);
            if is_dotted {
                parser.builder.flag(Expression::is_member_access, true);
            }
            Ok(())
        })
    }

    /// `qualifier` is empty or ends with a dot.
    fn this_or_super(&mut self, qualifier: String) -> Result<u32> {
        let is_this = self.tokens.at("this");
        let name = qualifier + self.tokens.advance().text;
        if is_this {
            return Ok(self.literal(&name));
        }
        if self.tokens.at("::") {
            return self.expression_node(METHOD_REFERENCE, |parser| {
                parser.builder.text(Expression::literal, &name);
                parser.referenced_method()
            });
        }
        self.tokens.expect(".")?;
        if self.at_call() {
            return self.expression_node(METHODCALL, |parser| parser.call(&(name + ".")));
        }
        let receiver = self.literal(&name);
        self.field_access(receiver)
    }

    fn type_operand(&mut self) -> Result<u32> {
        let name = self.type_name()?;
        if self.tokens.eat(".") {
            self.tokens.expect("class")?;
            return Ok(self.literal(&(name + ".class")));
        }
        self.expression_node(METHOD_REFERENCE, |parser| {
            parser.add_type(Expression::new_type, &name, TypeKind::OTHER);
            parser.referenced_method()
        })
    }

    fn referenced_method(&mut self) -> Result {
        self.needs(SOURCE_JAVA_JLS8);
        self.tokens.expect("::")?;
        self.call_type_arguments()?;
        let name = if self.tokens.eat("new") { "new" } else { self.tokens.name()? };
        self.builder.text(Expression::method, name);
        Ok(())
    }

    fn selection(&mut self, receiver: u32) -> Result<u32> {
        self.tokens.expect(".")?;
        if self.tokens.at("new") {
            self.creation(Some(receiver))
        } else if self.tokens.after_type_arguments(0).is_some_and(|name| self.tokens.is(name, "super")) {
            self.constructor_call(Some(receiver))
        } else if self.at_call() {
            self.around(receiver, METHODCALL, |parser| parser.call(""))
        } else {
            self.field_access(receiver)
        }
    }

    fn field_access(&mut self, receiver: u32) -> Result<u32> {
        self.around(receiver, VARACCESS, |parser| {
            parser.builder.text(Expression::variable, parser.tokens.name()?);
            parser.builder.flag(Expression::is_member_access, true);
            Ok(())
        })
    }

    fn at_call(&mut self) -> bool {
        self.tokens.at("<") || self.tokens.is(1, "(")
    }

    fn call(&mut self, name_prefix: &str) -> Result {
        self.call_type_arguments()?;
        self.builder.text(Expression::method, &[name_prefix, self.tokens.name()?].concat());
        self.arguments(Expression::method_args)
    }

    /// `this(...)` or `super(...)`, which is a whole statement (8.8.7.1).
    fn constructor_call(&mut self, outer: Option<u32>) -> Result<u32> {
        self.expression_node(METHODCALL, |parser| {
            parser.add_all(Expression::expressions, outer.as_slice());
            parser.call_type_arguments()?;
            match parser.tokens.advance().text {
                "this" => parser.builder.text(Expression::method, "<init>"),
                "super" => parser.builder.text(Expression::method, "super"),
                _ => return Err(Rejected),
            }
            parser.arguments(Expression::method_args)?;
            require(parser.tokens.at(";"))
        })
    }

    pub(super) fn arguments(&mut self, role: Role) -> Result {
        self.tokens.expect("(")?;
        self.list(")", |parser| parser.add(role, Self::expression))
    }

    fn creation(&mut self, outer: Option<u32>) -> Result<u32> {
        let (open, mut name) = (self.builder.open(), String::new());
        self.add_all(Expression::expressions, outer.as_slice());
        self.tokens.expect("new")?;
        self.call_type_arguments()?;
        self.write_element_type(&mut name)?;
        if !self.tokens.at("(") {
            self.array_creation(name)?;
            return Ok(self.builder.close(open, NodeType::Expression, NEWARRAY));
        }
        self.add_type(Expression::new_type, &name, TypeKind::CLASS);
        self.arguments(Expression::method_args)?;
        if self.tokens.at("{") {
            if name.ends_with("<>") {
                self.needs(SOURCE_JAVA_JLS9);
            }
            self.add(Expression::anon_declaration, Self::anonymous_class)?;
        }
        Ok(self.builder.close(open, NodeType::Expression, NEW))
    }

    fn array_creation(&mut self, mut name: String) -> Result {
        let has_sizes = self.tokens.after_dimension(0).is_none();
        while self.tokens.after_dimension(0).is_none() && matches!(self.tokens.text(), "[" | "@") {
            self.type_annotations()?;
            self.bracketed("[", "]")?;
            name.push_str("[]");
        }
        self.dimensions(&mut name)?;
        self.add_type(Expression::new_type, &name, TypeKind::ARRAY);
        if has_sizes {
            return require(name.ends_with(']'));
        }
        self.add(Expression::expressions, |parser| parser.array_initializer(Self::variable_initializer))
    }

    pub(super) fn variable_initializer(&mut self) -> Result<u32> {
        if self.tokens.at("{") { self.array_initializer(Self::variable_initializer) } else { self.expression() }
    }

    pub(super) fn array_initializer(&mut self, element: fn(&mut Self) -> Result<u32>) -> Result<u32> {
        self.expression_node(ARRAYINIT, |parser| {
            parser.tokens.expect("{")?;
            let mut has_more = !parser.tokens.eat(",");
            while has_more && !parser.tokens.at("}") {
                parser.add(Expression::expressions, |parser| parser.nested(element))?;
                has_more = parser.tokens.eat(",");
            }
            parser.tokens.expect("}")
        })
    }
}
