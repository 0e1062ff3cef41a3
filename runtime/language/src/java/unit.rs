//! Files, imports and modules (7.3 to 7.7).

use boa_fuse_job::schema::FileKind::*;
use boa_fuse_job::schema::{Expression, ExpressionKind, Kind, Method, ModifierKind, Namespace, NodeType, TypeKind};

use super::Parser;
use super::members::{Member, Owner};
use crate::front_end::{FrontEnd, Rejected, Result, require};

impl Parser<'_> {
    pub(super) fn compilation_unit(&mut self) -> Result<u32> {
        self.node(NodeType::Namespace, 0, |parser| {
            let package = parser.package()?;
            while parser.tokens.at("import") || parser.tokens.at(";") {
                if !parser.tokens.eat(";") {
                    parser.import()?;
                }
            }
            let keyword = parser.tokens.after_annotations(0);
            let keyword = keyword + usize::from(parser.tokens.is(keyword, "open"));
            if package.is_empty() && parser.tokens.is(keyword, "module") {
                return parser.module();
            }
            parser.builder.text(Namespace::name, &package);
            parser.top_level_members(&package)
        })
    }

    fn package(&mut self) -> Result<String> {
        let keyword = self.tokens.after_annotations(0);
        if !self.tokens.is(keyword, "package") {
            return Ok(String::new());
        }
        let annotations = self.modifiers()?;
        self.add_all(Namespace::modifiers, &annotations.nodes);
        self.tokens.expect("package")?;
        let name = self.tokens.dotted_name()?;
        self.tokens.expect(";")?;
        Ok(name)
    }

    fn import(&mut self) -> Result {
        self.tokens.expect("import")?;
        let prefix = if self.tokens.eat("static") {
            self.needs(SOURCE_JAVA_JLS3);
            "static "
        } else if self.tokens.at("module") && self.tokens.is_name(1) {
            self.tokens.advance();
            self.needs(SOURCE_JAVA_JLS25);
            "module "
        } else {
            ""
        };
        let mut name = self.tokens.dotted_name()?;
        name.insert_str(0, prefix);
        if self.tokens.eat(".") {
            self.tokens.expect("*")?;
            name.push_str(".*");
        }
        self.builder.text(Namespace::imports, &name);
        self.tokens.expect(";")
    }

    /// Types, or also methods and fields in a compact source file, which must have a `main` and no package (8.1.8).
    fn top_level_members(&mut self, package: &str) -> Result {
        let owner = Owner { kind: TypeKind::OTHER, name: "", qualified_name: Some(package) };
        let (mut is_compact, mut has_main) = (false, false);
        while !self.tokens.at_end() {
            if self.tokens.eat(";") {
                continue;
            }
            let member = self.member(&owner)?;
            is_compact |= !matches!(member, Member::Type(_));
            match member {
                Member::Type(declaration) => self.builder.edge(Namespace::declarations, declaration),
                Member::Fields(fields) => self.add_all(Namespace::variables, &fields),
                Member::Method(method) => {
                    has_main |= self.builder.forest().node(method).text(Method::name) == "main";
                    self.builder.edge(Namespace::methods, method);
                }
            }
        }
        if is_compact {
            self.needs(SOURCE_JAVA_JLS25);
        }
        require(!is_compact || has_main && package.is_empty())
    }

    fn module(&mut self) -> Result {
        self.needs(SOURCE_JAVA_JLS9);
        let annotations = self.modifiers()?;
        if self.tokens.at("open") {
            self.add(Namespace::modifiers, |parser| parser.keyword_modifier(ModifierKind::OTHER))?;
        }
        self.add(Namespace::modifiers, |parser| parser.keyword_modifier(ModifierKind::MODULE))?;
        self.add_all(Namespace::modifiers, &annotations.nodes);
        let name = self.tokens.dotted_name()?;
        self.builder.text(Namespace::name, &name);
        self.braced(|parser| {
            parser.add(Namespace::expressions, Self::directive)?;
            parser.tokens.expect(";")
        })
    }

    fn directive(&mut self) -> Result<u32> {
        match self.tokens.advance().text {
            "requires" => self.requires(),
            "exports" => self.package_directive(ExpressionKind::EXPORTS),
            "opens" => self.package_directive(ExpressionKind::OPENS),
            "uses" => self.expression_node(ExpressionKind::USES, |parser| parser.service_type("service")),
            "provides" => self.expression_node(ExpressionKind::PROVIDES, |parser| {
                parser.service_type("service")?;
                parser.tokens.expect("with")?;
                parser.separated(",", |parser| parser.service_type("implementations"))
            }),
            _ => Err(Rejected),
        }
    }

    /// An expression has room for one modifier, so the first of two goes on the module's name.
    fn requires(&mut self) -> Result<u32> {
        let mut modifiers = Vec::new();
        while modifiers.len() < 2 && !matches!(self.tokens.peek(1).text, ";" | ".") {
            modifiers.push(match self.tokens.text() {
                "static" => self.keyword_modifier(ModifierKind::STATIC)?,
                "transitive" => self.keyword_modifier(ModifierKind::TRANSITIVE)?,
                _ => return Err(Rejected),
            });
        }
        self.expression_node(ExpressionKind::REQUIRES, |parser| {
            parser.add_all(Expression::annotation, modifiers.pop().as_slice());
            parser.directive_name(ExpressionKind::MODULE_NAME, &modifiers)
        })
    }

    fn package_directive(&mut self, kind: Kind) -> Result<u32> {
        self.expression_node(kind, |parser| {
            parser.directive_name(ExpressionKind::PACKAGE_NAME, &[])?;
            if parser.tokens.eat("to") {
                parser.separated(",", |parser| parser.directive_name(ExpressionKind::MODULE_NAME, &[]))?;
            }
            Ok(())
        })
    }

    fn directive_name(&mut self, kind: Kind, modifier: &[u32]) -> Result {
        let (open, name) = (self.builder.open(), self.tokens.dotted_name()?);
        self.builder.text(Expression::variable, &name);
        self.add_all(Expression::annotation, modifier);
        let node = self.builder.close(open, NodeType::Expression, kind);
        self.builder.edge(Expression::expressions, node);
        Ok(())
    }

    fn service_type(&mut self, part: &str) -> Result {
        let (open, name) = (self.builder.open(), self.tokens.dotted_name()?);
        self.builder.text(Expression::literal, &name);
        self.builder.text(Expression::variable, part);
        let node = self.builder.close(open, NodeType::Expression, ExpressionKind::NAMESPACENAME);
        self.builder.edge(Expression::expressions, node);
        Ok(())
    }
}
