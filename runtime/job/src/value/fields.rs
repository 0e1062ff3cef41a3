//! The fields of nodes, as programs index them and turn them into values.

use super::{Node, Str, Value, outside};
use crate::forest::Target;
use crate::schema::{FieldType, NodeType, Role};
use crate::{Fault, Result};

impl Node {
    #[inline]
    pub fn defined(self) -> Result<Node> {
        if self.is_defined() { Ok(self) } else { Err(Fault::undefined()) }
    }

    pub fn node_at(self, role: Role, index: i64) -> Result<Node> {
        Ok(self.forest.node(self.required_item(role, index)?))
    }

    pub fn value_at(self, role: Role, index: i64) -> Result<Value> {
        Ok(self.value(role, self.required_item(role, index)?))
    }

    pub fn has_at(self, role: Role, index: i64) -> bool {
        self.item(role, index).is_some()
    }

    /// For `def`: a node in a field, undefined if it is not there.
    pub fn try_node(self, role: Role, index: i64) -> Node {
        self.item(role, index).map_or(Node::undefined(), |target| self.forest.node(target))
    }

    #[inline]
    fn item(self, role: Role, index: i64) -> Option<u32> {
        self.target_at(role, usize::try_from(index).ok()?)
    }

    #[inline]
    fn required_item(self, role: Role, index: i64) -> Result<u32> {
        self.item(role, index).ok_or_else(|| outside(index, self.targets(role).len()))
    }

    /// A new array of a field's values.
    pub fn array(self, role: Role) -> Value {
        Value::List(self.targets(role).iter().map(|target| self.value(role, *target)).collect())
    }

    fn value(self, role: Role, target: u32) -> Value {
        match self.resolve(role, target) {
            Target::Node(node) => Value::Node(node),
            Target::Text(text) => Value::Str(Str::borrowed(text)),
            Target::Number(number) => Value::Int(number),
            Target::Inline(value) => inline_value(self.ty(), role, value),
        }
    }
}

fn inline_value(owner: NodeType, role: Role, value: u32) -> Value {
    match owner.info().fields.iter().find(|field| field.role == role).map(|field| field.ty) {
        Some(FieldType::Enum(kinds)) => Value::Enum(value, &kinds.info().names),
        _ => Value::Bool(value != 0),
    }
}
