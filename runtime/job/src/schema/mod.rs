//! Boa's schema, written once for the checker, the store, the importers and the code generator.
//!
//! Stored datasets hold the positions of types, fields and kinds, so new rows go at the end of their lists.

/// Declares enumerations: `NAME | ALIAS = number`. The number is Boa's, and is left out where Boa's datasets have none.
macro_rules! enums {
    ($($(#[doc = $doc:literal])* $name:ident { $($kind:ident $(| $alias:ident)* $(= $number:literal)?),* $(,)? })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum EnumType { $($name),* }

        impl EnumType {
            pub const ALL: &[EnumType] = &[$(EnumType::$name),*];
        }

        static ENUMS: &[EnumInfo] = &[$(EnumInfo {
            name: stringify!($name),
            doc: concat!($($doc),*),
            names: &[$(stringify!($kind)),*],
            aliases: &[$($((stringify!($alias), $name::$kind),)*)*],
            numbers: &[$($(($number, $name::$kind),)?)*],
        }),*];

        $($(#[doc = $doc])*
        #[allow(non_snake_case, non_camel_case_types, non_upper_case_globals, clippy::upper_case_acronyms)]
        pub mod $name {
            enum Position { $($kind),* }
            $(pub const $kind: crate::schema::Kind = Position::$kind as crate::schema::Kind;)*
        })*

        impl EnumType {
            pub fn info(self) -> &'static EnumInfo {
                &ENUMS[self as usize]
            }
        }
    };
}

/// Declares node types: `name: how Type = number`, where `how` is a constructor of [`FieldInfo`].
macro_rules! nodes {
    ($($(#[doc = $doc:literal])* $name:ident { $($field:ident: $how:ident $ty:ident $(($of:ident))? = $number:literal),* $(,)? })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[allow(clippy::upper_case_acronyms)]
        pub enum NodeType { $($name),* }

        impl NodeType {
            pub const ALL: &[NodeType] = &[$(NodeType::$name),*];

            pub fn info(self) -> &'static NodeInfo {
                static NODES: &[NodeInfo] =
                    &[$(NodeInfo { name: stringify!($name), doc: concat!($($doc),*), fields: &$name::FIELDS }),*];
                &NODES[self as usize]
            }
        }

        $($(#[doc = $doc])*
        #[allow(non_snake_case, non_camel_case_types, non_upper_case_globals, unused_imports)]
        pub mod $name {
            use crate::schema::{EnumType::*, FieldInfo, FieldType, NodeType::*, Role, unraw, with_roles};
            enum Position { $($field),* }
            pub(super) const FIELDS: [FieldInfo; [$($number),*].len()] =
                with_roles([$(FieldInfo::$how(unraw(stringify!($field)), FieldType::$ty $(($of))?, $number)),*]);
            $(pub const $field: Role = FIELDS[Position::$field as usize].role;)*
        })*
    };
}

mod kinds;
mod nodes;

pub use kinds::*;
pub use nodes::{NodeType, *};

/// A member of an enumeration, by its position there.
pub type Kind = u32;

pub struct EnumInfo {
    pub name: &'static str,
    pub doc: &'static str,
    /// By [`Kind`].
    pub names: &'static [&'static str],
    pub aliases: &'static [(&'static str, Kind)],
    /// The numbers in Boa's own datasets.
    pub numbers: &'static [(u32, Kind)],
}

impl EnumInfo {
    pub fn kind(&self, name: &str) -> Option<Kind> {
        let alias = || self.aliases.iter().find(|(alias, _)| *alias == name).map(|(_, kind)| *kind);
        self.names.iter().position(|known| *known == name).map(|kind| kind as Kind).or_else(alias)
    }
}

pub struct NodeInfo {
    pub name: &'static str,
    pub doc: &'static str,
    pub fields: &'static [FieldInfo],
}

impl NodeInfo {
    pub fn field(&self, name: &str) -> Option<&'static FieldInfo> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The enumeration of the kind in this type's tags.
    pub fn kinds(&self) -> Option<EnumType> {
        self.fields.iter().find_map(|field| match field.ty {
            FieldType::Enum(kinds) if field.role.class() == Class::Tag => Some(kinds),
            _ => None,
        })
    }
}

impl NodeType {
    /// The types of the nodes that a walk meets directly under this one.
    pub fn children(self) -> impl Iterator<Item = NodeType> {
        self.info().fields.iter().filter_map(|field| match (field.role.class(), field.ty) {
            (Class::Child, FieldType::Node(ty)) => Some(ty),
            (Class::Tree, _) => Some(NodeType::ASTRoot),
            _ => None,
        })
    }

    /// The types that a walk can meet anywhere under this one.
    pub fn descendants(self) -> Vec<NodeType> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(ty) = pending.pop() {
            for child in ty.children() {
                if !found.contains(&child) {
                    found.push(child);
                    pending.push(child);
                }
            }
        }
        found
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldInfo {
    pub name: &'static str,
    pub ty: FieldType,
    pub repeated: bool,
    pub role: Role,
    /// The field's number in Boa's own datasets, or 0 where they have none.
    pub number: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    Text,
    Int,
    /// Microseconds since 1970.
    Time,
    Bool,
    Enum(EnumType),
    Node(NodeType),
    /// A file's syntax tree, which lives in another forest. Programs reach it by walking, or with `getast`.
    Tree,
}

/// Which field of its node an edge fills. The top three bits are its [`Class`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Role(pub u8);

/// What the target of an edge means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A node that walks visit. These edges come first, in the order of the walk.
    Child,
    /// A node that walks pass by.
    Link,
    /// An index into the forest's texts.
    Text,
    /// An index into the forest's numbers.
    Number,
    /// A bool or a [`Kind`], as it is.
    Inline,
    /// An `ASTRoot` in the forest of trees.
    Tree,
    /// No edge: the field is the kind in the node's tag.
    Tag,
}

impl Role {
    #[inline]
    pub const fn class(self) -> Class {
        match self.0 >> 5 {
            0 => Class::Child,
            1 => Class::Link,
            2 => Class::Text,
            3 => Class::Number,
            4 => Class::Inline,
            5 => Class::Tree,
            _ => Class::Tag,
        }
    }
}

impl FieldInfo {
    const fn one(name: &'static str, ty: FieldType, number: u32) -> Self {
        let class = match ty {
            FieldType::Node(_) => Class::Link,
            FieldType::Text => Class::Text,
            FieldType::Int | FieldType::Time => Class::Number,
            FieldType::Bool | FieldType::Enum(_) => Class::Inline,
            FieldType::Tree => Class::Tree,
        };
        FieldInfo { name, ty, repeated: false, role: Role((class as u8) << 5), number }
    }

    const fn many(name: &'static str, ty: FieldType, number: u32) -> Self {
        FieldInfo { repeated: true, ..Self::one(name, ty, number) }
    }

    const fn child(name: &'static str, ty: FieldType, number: u32) -> Self {
        FieldInfo { role: Role((Class::Child as u8) << 5), ..Self::one(name, ty, number) }
    }

    const fn children(name: &'static str, ty: FieldType, number: u32) -> Self {
        FieldInfo { repeated: true, ..Self::child(name, ty, number) }
    }

    const fn tag(name: &'static str, ty: FieldType, number: u32) -> Self {
        FieldInfo { role: Role((Class::Tag as u8) << 5), ..Self::one(name, ty, number) }
    }
}

/// Numbers the fields of each class in order.
const fn with_roles<const N: usize>(mut fields: [FieldInfo; N]) -> [FieldInfo; N] {
    let (mut used, mut position) = ([0; 8], 0);
    while position < N {
        let class = fields[position].role.class() as usize;
        assert!(used[class] < 32, "a node type has room for 32 fields of a class");
        fields[position].role.0 += used[class];
        used[class] += 1;
        position += 1;
    }
    fields
}

/// The name of a field that Rust spells `r#name`.
const fn unraw(name: &str) -> &str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
}
