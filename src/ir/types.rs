//! The types of Boa values.

use std::fmt;
use std::sync::Arc;

use boa_fuse_job::schema::{EnumType, FieldInfo, FieldType, NodeType};

pub use crate::syntax::ast::Container;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Of an expression whose error has been reported. It fits everywhere, so that one mistake gets one message.
    Error,
    /// Of a call without a result, and of the items of `{}`.
    Void,
    Bool,
    Int,
    Float,
    Time,
    String,
    Enum(EnumType),
    UserEnum(Arc<UserEnum>),
    Node(NodeType),
    Container(Container, Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    Tuple(Arc<[Member]>),
    Function(Arc<Signature>),
    Visitor,
    /// With the type of the value that it gives each node.
    Traversal(Arc<Type>),
    Fixp(Arc<Type>),
    /// A graph or one of its parts, known only through built-ins.
    Opaque(&'static str),
}

#[derive(Debug, PartialEq)]
pub struct UserEnum {
    /// Its position in the program.
    pub id: usize,
    pub name: String,
    pub members: Vec<String>,
}

/// A tuple's field or a function's parameter. Its name is no part of the type's identity.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: Option<String>,
    pub ty: Type,
}

impl PartialEq for Member {
    fn eq(&self, other: &Member) -> bool {
        self.ty == other.ty
    }
}

#[derive(Debug, PartialEq)]
pub struct Signature {
    pub parameters: Vec<Member>,
    pub result: Type,
}

impl Type {
    pub fn array(item: Type) -> Type {
        Type::Container(Container::Array, Arc::new(item))
    }

    pub fn of_field(field: &FieldInfo) -> Type {
        let one = match field.ty {
            FieldType::Text => Type::String,
            FieldType::Int => Type::Int,
            FieldType::Time => Type::Time,
            FieldType::Bool => Type::Bool,
            FieldType::Enum(kinds) => Type::Enum(kinds),
            FieldType::Node(ty) => Type::Node(ty),
            FieldType::Tree => Type::Node(NodeType::ASTRoot),
        };
        if field.repeated { Type::array(one) } else { one }
    }

    /// A basic type, or one of the schema's.
    pub fn named(name: &str) -> Option<Type> {
        Type::predefined().find(|(known, _)| *known == name).map(|(_, ty)| ty)
    }

    pub fn predefined() -> impl Iterator<Item = (&'static str, Type)> {
        let basic = [
            ("int", Type::Int),
            ("string", Type::String),
            ("bool", Type::Bool),
            ("float", Type::Float),
            ("time", Type::Time),
            ("visitor", Type::Visitor),
        ];
        let nodes = NodeType::ALL.iter().map(|ty| (ty.info().name, Type::Node(*ty)));
        basic.into_iter().chain(nodes).chain(EnumType::ALL.iter().map(|kinds| (kinds.info().name, Type::Enum(*kinds))))
    }

    pub fn array_item(&self) -> Option<&Type> {
        if let Type::Container(Container::Array, item) = self { Some(item) } else { None }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Type::Int | Type::Float | Type::Time)
    }

    pub fn is_enum(&self) -> bool {
        matches!(self, Type::Enum(_) | Type::UserEnum(_))
    }

    /// Whether a value is held by no reference and points nowhere but, for a string, to its text.
    pub fn is_scalar(&self) -> bool {
        self.is_number() || self.is_enum() || matches!(self, Type::Bool | Type::String)
    }

    /// Whether a variable that is declared without a value is undefined. Others are zero or empty.
    pub fn default_is_undefined(&self) -> bool {
        let is_empty = matches!(self, Type::Container(..) | Type::Map(..)) && self.array_item().is_none();
        !is_empty && (*self == Type::String || !self.is_scalar())
    }

    pub fn is_graph_node(&self) -> bool {
        matches!(self, Type::Opaque(name) if name.ends_with("Node"))
    }

    /// Whether a value can run code, and so hold variables.
    pub fn is_closure(&self) -> bool {
        matches!(self, Type::Function(_) | Type::Visitor | Type::Traversal(_) | Type::Fixp(_))
    }

    /// Whether the test holds for this type or one that it is made of.
    pub fn contains(&self, test: &mut impl FnMut(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Type::Container(_, inner) | Type::Traversal(inner) | Type::Fixp(inner) => inner.contains(test),
                Type::Map(key, value) => key.contains(test) || value.contains(test),
                Type::Tuple(members) => members.iter().any(|member| member.ty.contains(test)),
                Type::Function(signature) => {
                    signature.parameters.iter().any(|member| member.ty.contains(test))
                        || signature.result.contains(test)
                }
                _ => false,
            }
    }

    pub fn has_error(&self) -> bool {
        self.contains(&mut |ty| *ty == Type::Error)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |members: &[Member]| members.iter().map(Member::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Type::Error => formatter.write_str("?"),
            Type::Void => formatter.write_str("nothing"),
            Type::Bool => formatter.write_str("bool"),
            Type::Int => formatter.write_str("int"),
            Type::Float => formatter.write_str("float"),
            Type::Time => formatter.write_str("time"),
            Type::String => formatter.write_str("string"),
            Type::Enum(kinds) => formatter.write_str(kinds.info().name),
            Type::UserEnum(kinds) => formatter.write_str(&kinds.name),
            Type::Node(ty) => formatter.write_str(ty.info().name),
            Type::Container(container, item) => {
                write!(formatter, "{} of {item}", format!("{container:?}").to_lowercase())
            }
            Type::Map(key, value) => write!(formatter, "map[{key}] of {value}"),
            Type::Tuple(members) => write!(formatter, "{{{}}}", list(members)),
            Type::Function(signature) => match &signature.result {
                Type::Void => write!(formatter, "function({})", list(&signature.parameters)),
                result => write!(formatter, "function({}): {result}", list(&signature.parameters)),
            },
            Type::Visitor => formatter.write_str("visitor"),
            Type::Traversal(value) => write!(formatter, "traversal of {value}"),
            Type::Fixp(value) => write!(formatter, "fixp of {value}"),
            Type::Opaque(name) => formatter.write_str(name),
        }
    }
}

impl fmt::Display for Member {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(formatter, "{name}: {}", self.ty),
            None => self.ty.fmt(formatter),
        }
    }
}
