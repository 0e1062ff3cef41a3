//! The modifiers and annotations of declarations.

use crate::schema::{Declaration, Method, Modifier, ModifierKind, Namespace, NodeType, Variable, Visibility};
use crate::{Kind, Node, Value};

/// Whether it has a modifier of the kind.
///
/// Boa: `has_modifier(Declaration|Method|Variable|Namespace, ModifierKind): bool`
pub fn has_modifier(node: Node, kind: Kind) -> bool {
    modifiers(node).any(|modifier| modifier.kind() == kind)
}

/// Whether it has a modifier that gives this visibility.
///
/// Boa: `has_visibility(Declaration|Method|Variable|Namespace, Visibility): bool`
pub fn has_visibility(node: Node, visibility: Kind) -> bool {
    modifiers(node).any(|modifier| {
        modifier.kind() == ModifierKind::VISIBILITY && modifier.member(Modifier::visibility) == visibility
    })
}

/// Whether it has any annotation.
///
/// Boa: `has_annotation(Declaration|Method|Variable|Namespace): bool`
pub fn has_any_annotation(node: Node) -> bool {
    has_modifier(node, ModifierKind::ANNOTATION)
}

/// Whether it has an annotation with exactly this name.
///
/// Boa: `has_annotation(Declaration|Method|Variable|Namespace, string): bool`
pub fn has_annotation(node: Node, name: &str) -> bool {
    annotation(node, name).is_some()
}

/// The first annotation with exactly this name. It is undefined if there is none.
///
/// Boa: `get_annotation(Declaration|Method|Variable|Namespace, string): Modifier`
pub fn get_annotation(node: Node, name: &str) -> Value {
    annotation(node, name).into()
}

/// Whether it is marked `final`.
///
/// Boa: `has_modifier_final(Declaration|Method|Variable|Namespace): bool`
pub fn has_modifier_final(node: Node) -> bool {
    has_modifier(node, ModifierKind::FINAL)
}

/// Whether it is marked `static`.
///
/// Boa: `has_modifier_static(Declaration|Method|Variable|Namespace): bool`
pub fn has_modifier_static(node: Node) -> bool {
    has_modifier(node, ModifierKind::STATIC)
}

/// Whether it is marked `synchronized`.
///
/// Boa: `has_modifier_synchronized(Declaration|Method|Variable|Namespace): bool`
pub fn has_modifier_synchronized(node: Node) -> bool {
    has_modifier(node, ModifierKind::SYNCHRONIZED)
}

/// Whether it is marked `public`.
///
/// Boa: `has_modifier_public(Declaration|Method|Variable|Namespace): bool`
pub fn has_modifier_public(node: Node) -> bool {
    has_visibility(node, Visibility::PUBLIC)
}

/// Whether it is marked `private`.
///
/// Boa: `has_modifier_private(Declaration|Method|Variable|Namespace): bool`
pub fn has_modifier_private(node: Node) -> bool {
    has_visibility(node, Visibility::PRIVATE)
}

/// Whether it is marked `protected`.
///
/// Boa: `has_modifier_protected(Declaration|Method|Variable|Namespace): bool`
pub fn has_modifier_protected(node: Node) -> bool {
    has_visibility(node, Visibility::PROTECTED)
}

/// Whether it is marked as visible in its namespace. Java has no such mark.
///
/// Boa: `has_modifier_namespace(Declaration|Method|Variable|Namespace): bool`
pub fn has_modifier_namespace(node: Node) -> bool {
    has_visibility(node, Visibility::NAMESPACE)
}

fn annotation(node: Node, name: &str) -> Option<Node> {
    modifiers(node).find(|modifier| {
        modifier.kind() == ModifierKind::ANNOTATION && modifier.text(Modifier::annotation_name) == name
    })
}

fn modifiers(node: Node) -> impl Iterator<Item = Node> {
    node.nodes(match node.ty() {
        NodeType::Declaration => Declaration::modifiers,
        NodeType::Method => Method::modifiers,
        NodeType::Variable => Variable::modifiers,
        _ => Namespace::modifiers,
    })
}
