//! Files, types, members and modifiers.

use super::Printer;
use crate::forest::Node;
use crate::schema::{
    Declaration, EnumType, Expression, Method, Modifier, ModifierKind, Namespace, Role, StatementKind, Type, TypeKind,
    Variable,
};

impl Printer {
    pub(super) fn namespace(&mut self, node: Node<'_>) -> &mut Self {
        let name = node.text(Namespace::name);
        let is_module = node.nodes(Namespace::modifiers).any(|modifier| modifier.kind() == ModifierKind::MODULE);
        if !is_module && !name.is_empty() {
            self.modifiers(node, Namespace::modifiers).put("package ").put(name).put(";\n");
        }
        for import in node.texts(Namespace::imports) {
            self.put("import ").put(import).put(";\n");
        }
        if is_module {
            let (annotations, keywords) = node
                .nodes(Namespace::modifiers)
                .partition::<Vec<_>, _>(|modifier| modifier.kind() == ModifierKind::ANNOTATION);
            self.sequence(&mut annotations.into_iter().chain(keywords), ["", " ", " "]).put(name).put(" {\n");
            return self.enclosed(node, Namespace::expressions, ["\t", ";\n\t", ";\n"]).put("}\n");
        }
        self.enclosed(node, Namespace::variables, ["", ";\n", ";\n"]).list(node, Namespace::methods, "");
        self.list(node, Namespace::declarations, "")
    }

    pub(super) fn declaration(&mut self, node: Node<'_>) -> &mut Self {
        let (kind, name) = (node.kind(), node.text(Declaration::name));
        self.indent().modifiers(node, Declaration::modifiers).put(match kind {
            TypeKind::ANONYMOUS => "",
            TypeKind::INTERFACE => "interface ",
            TypeKind::ENUM => "enum ",
            TypeKind::ANNOTATION => "@interface ",
            TypeKind::IMMUTABLE => "record ",
            _ => "class ",
        });
        self.put(name).enclosed(node, Declaration::generic_parameters, ["<", ", ", ">"]);
        // A record's own fields are its components, and all others are static.
        let is_component = |field: &Node<'_>| {
            kind == TypeKind::IMMUTABLE
                && field.nodes(Variable::modifiers).all(|modifier| modifier.kind() != ModifierKind::STATIC)
        };
        let fields = node.nodes(Declaration::fields);
        if kind == TypeKind::IMMUTABLE {
            self.put("(").sequence(&mut fields.clone().filter(is_component), ["", ", ", ""]).put(")");
        }
        let is_extended = |parent: &Node<'_>| kind == TypeKind::INTERFACE || parent.kind() == TypeKind::CLASS;
        let parents = node.nodes(Declaration::parents);
        self.sequence(&mut parents.clone().filter(is_extended), [" extends ", ", ", ""]);
        self.sequence(&mut parents.filter(|parent| !is_extended(parent)), [" implements ", ", ", ""]);
        self.enclosed(node, Declaration::permits, [" permits ", ", ", ""]).put(" {\n");

        self.depth += 1;
        let is_constant = |field: &Node<'_>| !field.has(Variable::variable_type);
        let mut fields = fields.filter(|field| !is_component(field)).peekable();
        if kind == TypeKind::ENUM && !fields.peek().is_some_and(is_constant) && node.children().next().is_some() {
            self.indent().put(";\n");
        }
        while let Some(field) = fields.next() {
            let is_listed = is_constant(&field) && fields.peek().is_some_and(is_constant);
            self.indent().variable(field).put(if is_listed { ",\n" } else { ";\n" });
        }
        for method in node.nodes(Declaration::methods) {
            self.method(method, Some(name));
        }
        self.list(node, Declaration::nested_declarations, "");
        self.depth -= 1;
        self.indent().put("}\n")
    }

    /// A constructor takes the name of its owner, where that is known.
    pub(super) fn method(&mut self, node: Node<'_>, owner: Option<&str>) -> &mut Self {
        self.indent().modifiers(node, Method::modifiers).enclosed(node, Method::generic_parameters, ["<", ", ", "> "]);
        match (node.text(Method::name), owner) {
            ("<init>", Some(owner)) => self.put(owner),
            (name, _) => self.list(node, Method::return_type, "").put(" ").put(name),
        };
        self.put("(").list(node, Method::arguments, ", ").put(")");
        self.enclosed(node, Method::exception_types, [" throws ", ", ", ""]);
        match node.node(Method::statements) {
            None => self.put(";"),
            Some(value) if value.kind() == StatementKind::EXPRESSION => self.put(" default ").node(value),
            Some(_) => self.put("\n").indent().list(node, Method::statements, "\n"),
        }
        .put("\n")
    }

    pub(super) fn variable(&mut self, node: Node<'_>) -> &mut Self {
        self.modifiers(node, Variable::modifiers);
        if !type_name(node).is_empty() {
            self.put(type_name(node)).put(" ");
        }
        self.declarator(node, "")
    }

    /// A variable without its type.
    pub(super) fn declarator(&mut self, node: Node<'_>, dimensions: &str) -> &mut Self {
        self.put(node.text(Variable::name)).put(dimensions).enclosed(node, Variable::expressions, ["(", ", ", ")"]);
        let body = node.node(Variable::initializer).and_then(|creation| creation.node(Expression::anon_declaration));
        match body {
            Some(body) if !node.has(Variable::variable_type) => self.node(body),
            _ => self.enclosed(node, Variable::initializer, [" = ", "", ""]),
        }
    }

    pub(super) fn modifiers(&mut self, node: Node<'_>, role: Role) -> &mut Self {
        self.enclosed(node, role, ["", " ", " "])
    }

    pub(super) fn modifier(&mut self, node: Node<'_>) -> &mut Self {
        let (kinds, kind) = match node.kind() {
            ModifierKind::ANNOTATION => return self.annotation(node),
            ModifierKind::OTHER => return self.put(node.text(Modifier::other)),
            ModifierKind::NON_SEALED => return self.put("non-sealed"),
            ModifierKind::VISIBILITY => (EnumType::Visibility, node.member(Modifier::visibility)),
            ModifierKind::SCOPE => (EnumType::Scope, node.member(Modifier::scope)),
            kind => (EnumType::ModifierKind, kind),
        };
        self.put(&kinds.info().names[kind as usize].to_ascii_lowercase())
    }

    fn annotation(&mut self, node: Node<'_>) -> &mut Self {
        self.put("@").put(node.text(Modifier::annotation_name));
        let members = node.texts(Modifier::annotation_members).zip(node.nodes(Modifier::annotation_values));
        for (position, (member, value)) in members.enumerate() {
            self.put(if position == 0 { "(" } else { ", " }).put(member).put(" = ").node(value);
        }
        self.put(if node.has(Modifier::annotation_members) { ")" } else { "" })
    }
}

pub(super) fn type_name(variable: Node<'_>) -> &str {
    variable.node(Variable::variable_type).map_or("", |ty| ty.text(Type::name))
}
