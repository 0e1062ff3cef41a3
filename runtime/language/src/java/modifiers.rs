//! Modifiers and annotations (8.1.1, 9.7).

use boa_fuse_job::schema::FileKind::*;
use boa_fuse_job::schema::{Expression, ExpressionKind, Kind, Modifier, ModifierKind, NodeType, Visibility};

use super::Parser;
use super::lexer::Class;
use crate::front_end::{FrontEnd, Result};

#[derive(Default)]
pub(super) struct Modifiers {
    pub nodes: Vec<u32>,
    /// The level at which a method of an interface may have these.
    pub level_in_interface: Kind,
}

impl Parser<'_> {
    pub(super) fn modifiers(&mut self) -> Result<Modifiers> {
        let (mut modifiers, mut annotation_names) = (Modifiers::default(), Vec::new());
        loop {
            let node = if self.tokens.at("@") && self.tokens.is_name(1) {
                let annotation = self.annotation()?;
                annotation_names.extend(self.builder.forest().node(annotation).targets(Modifier::annotation_name));
                annotation
            } else if let Some(kind) = self.modifier_kind() {
                modifiers.level_in_interface = modifiers.level_in_interface.max(match self.tokens.text() {
                    "private" => SOURCE_JAVA_JLS9,
                    "static" => SOURCE_JAVA_JLS8,
                    _ => SOURCE_JAVA_JLS2,
                });
                self.keyword_modifier(kind)?
            } else {
                break;
            };
            modifiers.nodes.push(node);
        }
        annotation_names.sort_unstable();
        if annotation_names.windows(2).any(|pair: &[u32]| pair[0] == pair[1]) {
            self.needs(SOURCE_JAVA_JLS8);
        }
        Ok(modifiers)
    }

    /// The kind of the modifier whose keyword comes next, if one does.
    pub(super) fn modifier_kind(&mut self) -> Option<Kind> {
        Some(match self.tokens.text() {
            "public" | "private" | "protected" | "default" => ModifierKind::VISIBILITY,
            "abstract" => ModifierKind::ABSTRACT,
            "final" => ModifierKind::FINAL,
            "native" => ModifierKind::NATIVE,
            "static" => ModifierKind::STATIC,
            "strictfp" => ModifierKind::STRICTFP,
            "synchronized" => ModifierKind::SYNCHRONIZED,
            "transient" => ModifierKind::TRANSIENT,
            "volatile" => ModifierKind::VOLATILE,
            "sealed" if self.is_before_declaration(1) => ModifierKind::SEALED,
            "non" if self.tokens.is(1, "-") && self.tokens.is(2, "sealed") => ModifierKind::NON_SEALED,
            _ => return None,
        })
    }

    /// Whether a keyword or an annotation follows, which shows that the word before is no name.
    fn is_before_declaration(&mut self, distance: usize) -> bool {
        let next = self.tokens.peek(distance);
        next.class == Class::Fixed && next.text.starts_with(|first: char| first == '@' || first.is_ascii_alphabetic())
    }

    pub(super) fn keyword_modifier(&mut self, kind: Kind) -> Result<u32> {
        self.node(NodeType::Modifier, kind, |parser| {
            match parser.tokens.advance().text {
                "public" => parser.builder.edge(Modifier::visibility, Visibility::PUBLIC),
                "private" => parser.builder.edge(Modifier::visibility, Visibility::PRIVATE),
                "protected" => parser.builder.edge(Modifier::visibility, Visibility::PROTECTED),
                "default" => {
                    parser.needs(SOURCE_JAVA_JLS8);
                    parser.builder.edge(Modifier::visibility, Visibility::DEFAULT);
                }
                "sealed" => parser.needs(SOURCE_JAVA_JLS17),
                "non" => {
                    parser.needs(SOURCE_JAVA_JLS17);
                    parser.tokens.expect("-")?;
                    parser.tokens.expect("sealed")?;
                }
                keyword if kind == ModifierKind::OTHER => parser.builder.text(Modifier::other, keyword),
                _ => {}
            }
            Ok(())
        })
    }

    /// Passes the annotations inside a type, for which the schema has no place.
    pub(super) fn type_annotations(&mut self) -> Result {
        while self.tokens.at("@") {
            self.needs(SOURCE_JAVA_JLS8);
            self.annotation()?;
        }
        Ok(())
    }

    fn annotation(&mut self) -> Result<u32> {
        self.tokens.expect("@")?;
        let name = self.tokens.dotted_name()?;
        self.needs(if name == "SafeVarargs" { SOURCE_JAVA_JLS4 } else { SOURCE_JAVA_JLS3 });
        self.node(NodeType::Modifier, ModifierKind::ANNOTATION, |parser| {
            parser.builder.text(Modifier::annotation_name, &name);
            if !parser.tokens.eat("(") {
                return Ok(());
            }
            if parser.tokens.at(")") || parser.tokens.is(1, "=") {
                return parser.list(")", |parser| {
                    parser.builder.text(Modifier::annotation_members, parser.tokens.name()?);
                    parser.tokens.expect("=")?;
                    parser.add(Modifier::annotation_values, Self::element_value)
                });
            }
            parser.builder.text(Modifier::annotation_members, "value");
            parser.add(Modifier::annotation_values, Self::element_value)?;
            parser.tokens.expect(")")
        })
    }

    pub(super) fn element_value(&mut self) -> Result<u32> {
        match self.tokens.text() {
            "{" => self.array_initializer(Self::element_value),
            "@" => self.expression_node(ExpressionKind::ANNOTATION, |parser| {
                parser.add(Expression::annotation, |parser| parser.nested(Self::annotation))
            }),
            _ => self.expression(),
        }
    }
}
