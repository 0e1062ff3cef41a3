//! Classes, interfaces, enums, records and annotations (8.1, 8.9, 8.10, 9.1, 9.6).

use boa_fuse_job::schema::FileKind::*;
use boa_fuse_job::schema::{Declaration, Expression, ExpressionKind, Kind, NodeType, Role, TypeKind, Variable};

use super::Parser;
use super::members::{Member, Owner};
use super::modifiers::Modifiers;
use crate::front_end::{FrontEnd, Rejected, Result, require};

/// Each nested type repeats the names around it, so without a limit their text could grow quadratically.
const MAX_QUALIFIED_NAME_BYTES: usize = 4096;

impl Parser<'_> {
    /// A named type after its modifiers. `scope` is the qualified name of its package or owner, unless it is local.
    pub(super) fn type_declaration(&mut self, modifiers: &Modifiers, scope: Option<&str>) -> Result<u32> {
        let kind = self.type_keyword()?;
        if scope.is_none() && matches!(kind, TypeKind::ENUM | TypeKind::INTERFACE) {
            self.needs(SOURCE_JAVA_JLS16);
        }
        let name = self.tokens.name()?;
        let qualified_name =
            scope.map(|scope| if scope.is_empty() { name.to_owned() } else { [scope, name].join(".") });
        let owner = Owner { kind, name, qualified_name: qualified_name.as_deref() };
        require(owner.qualified_name.map_or(0, str::len) <= MAX_QUALIFIED_NAME_BYTES)?;
        self.node(NodeType::Declaration, kind, |parser| {
            parser.builder.text(Declaration::name, name);
            parser.builder.text(Declaration::fully_qualified_name, owner.qualified_name.unwrap_or(""));
            parser.add_all(Declaration::modifiers, &modifiers.nodes);
            parser.type_header(kind)?;
            parser.type_body(&owner)
        })
    }

    pub(super) fn anonymous_class(&mut self) -> Result<u32> {
        self.node(NodeType::Declaration, TypeKind::ANONYMOUS, |parser| {
            parser.builder.text(Declaration::name, "");
            parser.type_body(&Owner { kind: TypeKind::ANONYMOUS, name: "", qualified_name: None })
        })
    }

    fn type_keyword(&mut self) -> Result<Kind> {
        let (kind, level) = match self.tokens.advance().text {
            "class" => (TypeKind::CLASS, SOURCE_JAVA_JLS2),
            "interface" => (TypeKind::INTERFACE, SOURCE_JAVA_JLS2),
            "enum" => (TypeKind::ENUM, SOURCE_JAVA_JLS3),
            "record" => (TypeKind::IMMUTABLE, SOURCE_JAVA_JLS16),
            "@" if self.tokens.eat("interface") => (TypeKind::ANNOTATION, SOURCE_JAVA_JLS3),
            _ => return Err(Rejected),
        };
        self.needs(level);
        Ok(kind)
    }

    fn type_header(&mut self, kind: Kind) -> Result {
        if kind == TypeKind::ANNOTATION {
            return Ok(());
        }
        let type_parameters = self.type_parameters()?;
        self.add_all(Declaration::generic_parameters, &type_parameters);
        if kind == TypeKind::IMMUTABLE {
            self.tokens.expect("(")?;
            self.list(")", |parser| parser.add(Declaration::fields, Self::parameter))?;
        }
        if kind == TypeKind::CLASS && self.tokens.eat("extends") {
            self.add(Declaration::parents, |parser| parser.type_of_kind(TypeKind::CLASS))?;
        }
        if self.tokens.eat(if kind == TypeKind::INTERFACE { "extends" } else { "implements" }) {
            self.types(Declaration::parents, TypeKind::INTERFACE)?;
        }
        if self.tokens.eat("permits") {
            self.needs(SOURCE_JAVA_JLS17);
            self.types(Declaration::permits, TypeKind::OTHER)?;
        }
        Ok(())
    }

    pub(super) fn types(&mut self, role: Role, kind: Kind) -> Result {
        self.separated(",", |parser| parser.add(role, |parser| parser.type_of_kind(kind)))
    }

    fn type_body(&mut self, owner: &Owner<'_>) -> Result {
        self.nested(|parser| {
            parser.tokens.expect("{")?;
            if owner.kind == TypeKind::ENUM {
                parser.enum_constants(owner.name)?;
            }
            while !parser.tokens.eat("}") {
                if parser.tokens.eat(";") {
                    continue;
                }
                // A local type is remembered as part of the member around it.
                let is_local = owner.qualified_name.is_none();
                match if is_local { parser.member(owner) } else { parser.remembered_member(owner) }? {
                    Member::Type(declaration) => parser.builder.edge(Declaration::nested_declarations, declaration),
                    Member::Method(method) => parser.builder.edge(Declaration::methods, method),
                    Member::Fields(fields) => parser.add_all(Declaration::fields, &fields),
                }
            }
            Ok(())
        })
    }

    fn enum_constants(&mut self, enum_name: &str) -> Result {
        let at_end = |parser: &Self| matches!(parser.tokens.text(), ";" | "}");
        if !self.tokens.eat(",") {
            while !at_end(self) {
                self.add(Declaration::fields, |parser| parser.enum_constant(enum_name))?;
                if !self.tokens.eat(",") {
                    break;
                }
            }
        }
        require(at_end(self))
    }

    /// A constant with a body is initialized with an anonymous subclass of its enum (8.9.1).
    fn enum_constant(&mut self, enum_name: &str) -> Result<u32> {
        self.node(NodeType::Variable, 0, |parser| {
            let modifiers = parser.modifiers()?;
            parser.add_all(Variable::modifiers, &modifiers.nodes);
            parser.builder.text(Variable::name, parser.tokens.name()?);
            if parser.tokens.at("(") {
                parser.arguments(Variable::expressions)?;
            }
            if parser.tokens.at("{") {
                let creation = parser.expression_node(ExpressionKind::NEW, |parser| {
                    parser.add_type(Expression::new_type, enum_name, TypeKind::CLASS);
                    parser.add(Expression::anon_declaration, Self::anonymous_class)
                })?;
                parser.builder.edge(Variable::initializer, creation);
            }
            Ok(())
        })
    }
}
