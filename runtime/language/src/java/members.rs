//! Methods, constructors, initializers, fields and other variables (8.3 to 8.8, 9.3, 9.4, 14.4).

use boa_fuse_job::schema::FileKind::*;
use boa_fuse_job::schema::{Kind, Method, NodeType, Statement, StatementKind, TypeKind, Variable};

use super::Parser;
use super::modifiers::Modifiers;
use crate::front_end::{FrontEnd, Result, require};

/// The type whose members are being parsed. The kind is `OTHER` for the top level of a file.
pub(super) struct Owner<'a> {
    pub kind: Kind,
    pub name: &'a str,
    /// `None` for a local or anonymous type, and for the types inside one.
    pub qualified_name: Option<&'a str>,
}

#[derive(Clone)]
pub(super) enum Member {
    Type(u32),
    Method(u32),
    Fields(Vec<u32>),
}

/// What the variables of one declaration share.
pub(super) struct VariableType {
    pub modifiers: Modifiers,
    pub name: String,
    pub kind: Kind,
}

impl Parser<'_> {
    pub(super) fn member(&mut self, owner: &Owner<'_>) -> Result<Member> {
        let modifiers = self.modifiers()?;
        if self.tokens.at_type_declaration() {
            return self.type_declaration(&modifiers, owner.qualified_name).map(Member::Type);
        }
        if self.tokens.after_type(0).is_some_and(|name| self.tokens.is_name(name) && !self.tokens.is(name + 1, "(")) {
            let ty = VariableType { modifiers, name: self.type_name()?, kind: TypeKind::OTHER };
            let fields = self.declarators(&ty)?;
            self.tokens.expect(";")?;
            return Ok(Member::Fields(fields));
        }
        if owner.kind == TypeKind::INTERFACE {
            self.needs(modifiers.level_in_interface);
        }
        let method = self.node(NodeType::Method, 0, |parser| {
            parser.add_all(Method::modifiers, &modifiers.nodes);
            let type_parameters = parser.type_parameters()?;
            parser.add_all(Method::generic_parameters, &type_parameters);
            if parser.tokens.at("{") {
                require(type_parameters.is_empty())?;
                parser.initializer(owner)
            } else if parser.tokens.is_name(0) && matches!(parser.tokens.peek(1).text, "(" | "{") {
                parser.constructor(owner)
            } else {
                parser.method(owner)
            }
        });
        method.map(Member::Method)
    }

    fn initializer(&mut self, owner: &Owner<'_>) -> Result {
        require(!matches!(owner.kind, TypeKind::INTERFACE | TypeKind::ANNOTATION | TypeKind::OTHER))?;
        self.builder.text(Method::name, "<clinit>");
        self.add_type(Method::return_type, "void", TypeKind::PRIMITIVE);
        self.add(Method::statements, Self::block)
    }

    fn constructor(&mut self, owner: &Owner<'_>) -> Result {
        require(self.tokens.name()? == owner.name)?;
        self.builder.text(Method::name, "<init>");
        let is_compact = owner.kind == TypeKind::IMMUTABLE && self.tokens.at("{");
        if !is_compact {
            self.parameters()?;
            self.throws()?;
        }
        self.add(Method::statements, Self::constructor_body)
    }

    fn method(&mut self, owner: &Owner<'_>) -> Result {
        let mut return_type = self.type_name()?;
        self.builder.text(Method::name, self.tokens.name()?);
        self.parameters()?;
        self.dimensions(&mut return_type)?;
        self.add_type(Method::return_type, &return_type, TypeKind::OTHER);
        self.throws()?;
        if owner.kind == TypeKind::ANNOTATION && self.tokens.eat("default") {
            let value = |parser: &mut Self| parser.add(Statement::expressions, Self::element_value);
            self.add(Method::statements, |parser| parser.statement_node(StatementKind::EXPRESSION, value))?;
        } else if self.tokens.at("{") {
            return self.add(Method::statements, Self::block);
        }
        self.tokens.expect(";")
    }

    fn throws(&mut self) -> Result {
        if self.tokens.eat("throws") {
            self.types(Method::exception_types, TypeKind::CLASS)?;
        }
        Ok(())
    }

    fn parameters(&mut self) -> Result {
        self.tokens.expect("(")?;
        let mut rule = if self.tokens.at_receiver() { Self::receiver } else { Self::parameter };
        self.list(")", |parser| parser.add(Method::arguments, std::mem::replace(&mut rule, Self::parameter)))
    }

    fn receiver(&mut self) -> Result<u32> {
        self.needs(SOURCE_JAVA_JLS8);
        self.node(NodeType::Variable, 0, |parser| {
            parser.add(Variable::variable_type, |parser| parser.type_of_kind(TypeKind::OTHER))?;
            while !parser.tokens.eat("this") {
                parser.tokens.name()?;
                parser.tokens.expect(".")?;
            }
            parser.builder.text(Variable::name, "this");
            Ok(())
        })
    }

    pub(super) fn parameter(&mut self) -> Result<u32> {
        let ty = VariableType { modifiers: self.modifiers()?, name: self.type_name()?, kind: TypeKind::OTHER };
        self.parameter_of(&ty)
    }

    /// The rest of a variable that has no initializer, and may be variadic.
    pub(super) fn parameter_of(&mut self, ty: &VariableType) -> Result<u32> {
        self.type_annotations()?;
        let is_variadic = self.tokens.eat("...");
        if is_variadic {
            self.needs(SOURCE_JAVA_JLS3);
        }
        self.node(NodeType::Variable, 0, |parser| parser.variable(ty, if is_variadic { "..." } else { "" }))
    }

    /// The type of a local variable, which may be left to inference.
    pub(super) fn local_type(&mut self, modifiers: Modifiers) -> Result<VariableType> {
        let name = self.type_name()?;
        let kind = if name == "var" { TypeKind::INFERRED } else { TypeKind::OTHER };
        if kind == TypeKind::INFERRED {
            self.needs(SOURCE_JAVA_JLS10);
        }
        Ok(VariableType { modifiers, name, kind })
    }

    pub(super) fn declarators(&mut self, ty: &VariableType) -> Result<Vec<u32>> {
        let mut variables = Vec::new();
        self.separated(",", |parser| {
            variables.push(parser.node(NodeType::Variable, 0, |parser| {
                parser.variable(ty, "")?;
                if parser.tokens.eat("=") {
                    parser.add(Variable::initializer, Self::variable_initializer)?;
                }
                Ok(())
            })?);
            Ok(())
        })?;
        Ok(variables)
    }

    /// A name, and any brackets after it, which move onto the type.
    fn variable(&mut self, ty: &VariableType, type_suffix: &str) -> Result {
        self.builder.text(Variable::name, self.tokens.name()?);
        self.add_all(Variable::modifiers, &ty.modifiers.nodes);
        let mut type_name = ty.name.clone();
        self.dimensions(&mut type_name)?;
        self.add_type(Variable::variable_type, &(type_name + type_suffix), ty.kind);
        Ok(())
    }
}
