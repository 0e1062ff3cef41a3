//! The fields of nodes, as programs index them and turn them into values.

use super::{Node, Str, Value, position};
use crate::forest::Target;
use crate::schema::{FieldType, NodeType, Role};
use crate::{Fault, Result};

impl Node {
    #[inline]
    pub fn defined(self) -> Result<Node> {
        if self.is_defined() { Ok(self) } else { Err(Fault::undefined()) }
    }

    pub fn node_at(self, role: Role, index: i64) -> Result<Node> {
        let targets = self.targets(role);
        Ok(self.forest.node(targets[position(index, targets.len())?]))
    }

    pub fn value_at(self, role: Role, index: i64) -> Result<Value> {
        let targets = self.targets(role);
        Ok(self.value(role, targets[position(index, targets.len())?]))
    }

    pub fn has_at(self, role: Role, index: i64) -> bool {
        (0..self.count(role)).contains(&index)
    }

    /// For `def`: a node in a field, undefined if it is not there.
    pub fn try_node(self, role: Role, index: i64) -> Node {
        let target = usize::try_from(index).ok().and_then(|index| self.targets(role).get(index));
        target.map_or(Node::undefined(), |target| self.forest.node(*target))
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
        Some(FieldType::Enum(kinds)) => Value::Enum(value, kinds.info().names),
        _ => Value::Bool(value != 0),
    }
}
