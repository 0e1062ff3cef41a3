//! Types, which the schema keeps as text in one spelling (4.2 to 4.5).

use boa_fuse_job::schema::FileKind::*;
use boa_fuse_job::schema::{Expression, Kind, TypeKind};

use super::Parser;
use super::lexer::Class;
use crate::front_end::{FrontEnd, Result};

impl Parser<'_> {
    pub(super) fn type_of_kind(&mut self, kind: Kind) -> Result<u32> {
        let name = self.type_name()?;
        Ok(self.type_node(&name, kind))
    }

    pub(super) fn type_name(&mut self) -> Result<String> {
        let mut name = String::new();
        self.write_type(&mut name)?;
        Ok(name)
    }

    /// Types joined by `&` or `|`, of which more than one need a level.
    pub(super) fn joined_types(&mut self, operator: &str, level: Kind) -> Result<String> {
        let mut name = self.type_name()?;
        while self.tokens.eat(operator) {
            self.needs(level);
            name.extend([" ", operator, " "]);
            self.write_type(&mut name)?;
        }
        Ok(name)
    }

    fn write_type(&mut self, name: &mut String) -> Result {
        self.write_element_type(name)?;
        self.dimensions(name)
    }

    /// A type without its square brackets.
    pub(super) fn write_element_type(&mut self, name: &mut String) -> Result {
        self.type_annotations()?;
        if self.tokens.current.class == Class::Primitive {
            name.push_str(self.tokens.advance().text);
            return Ok(());
        }
        loop {
            name.push_str(self.tokens.name()?);
            if self.tokens.at("<") {
                self.nested(|parser| parser.write_type_arguments(name))?;
            }
            if !(self.tokens.at(".") && (self.tokens.is_name(1) || self.tokens.is(1, "@"))) {
                return Ok(());
            }
            name.push_str(self.tokens.advance().text);
            self.type_annotations()?;
        }
    }

    fn write_type_arguments(&mut self, name: &mut String) -> Result {
        name.push_str(self.tokens.advance().text);
        self.needs(if self.tokens.at(">") { SOURCE_JAVA_JLS4 } else { SOURCE_JAVA_JLS3 });
        let mut separator = "";
        self.list(">", |parser| {
            name.push_str(std::mem::replace(&mut separator, ", "));
            parser.type_annotations()?;
            if parser.tokens.eat("?") {
                name.push('?');
                if !matches!(parser.tokens.text(), "extends" | "super") {
                    return Ok(());
                }
                name.extend([" ", parser.tokens.advance().text, " "]);
            }
            parser.write_type(name)
        })?;
        name.push('>');
        Ok(())
    }

    /// Any empty pairs of square brackets.
    pub(super) fn dimensions(&mut self, name: &mut String) -> Result {
        while self.tokens.after_dimension(0).is_some() {
            self.type_annotations()?;
            name.extend([self.tokens.advance().text, self.tokens.advance().text]);
        }
        Ok(())
    }

    /// The type parameters of a declaration, if it has any.
    pub(super) fn type_parameters(&mut self) -> Result<Vec<u32>> {
        let mut parameters = Vec::new();
        self.angled(|parser| {
            parser.type_annotations()?;
            let mut name = parser.tokens.name()?.to_owned();
            if parser.tokens.eat("extends") {
                name.extend([" extends ", &parser.joined_types("&", SOURCE_JAVA_JLS3)?]);
            }
            parameters.push(parser.type_node(&name, TypeKind::GENERIC));
            Ok(())
        })?;
        Ok(parameters)
    }

    /// The explicit type arguments of a call, if it has any.
    pub(super) fn call_type_arguments(&mut self) -> Result {
        self.angled(|parser| {
            parser.add(Expression::generic_parameters, |parser| parser.type_of_kind(TypeKind::GENERIC))
        })
    }

    fn angled(&mut self, item: impl FnMut(&mut Self) -> Result) -> Result {
        if !self.tokens.eat("<") {
            return Ok(());
        }
        self.needs(SOURCE_JAVA_JLS3);
        self.separated(",", item)?;
        self.tokens.expect(">")
    }
}
