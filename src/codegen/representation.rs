//! How a value of each Boa type is held in Rust.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::{Generator, identifier};
use crate::ir::Type;
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Held {
    Unit,
    Bool,
    Int,
    Float,
    Kind,
    Str,
    Node,
    /// All that is shared by reference.
    Value,
}

impl Held {
    pub fn of(ty: &Type) -> Held {
        match ty {
            Type::Void | Type::Error => Held::Unit,
            Type::Bool => Held::Bool,
            Type::Int | Type::Time => Held::Int,
            Type::Float => Held::Float,
            Type::Enum(_) | Type::UserEnum(_) => Held::Kind,
            Type::String => Held::Str,
            Type::Node(_) => Held::Node,
            Type::Container(..)
            | Type::Map(..)
            | Type::Tuple(_)
            | Type::Function(_)
            | Type::Visitor
            | Type::Traversal(_)
            | Type::Fixp(_)
            | Type::Opaque(_) => Held::Value,
        }
    }

    pub fn is_copy(self) -> bool {
        !matches!(self, Held::Str | Held::Value)
    }

    /// The method that reads it from a `Slot`.
    pub fn reader(self) -> TokenStream {
        match self {
            Held::Bool => quote!(bool),
            Held::Int => quote!(int),
            Held::Float => quote!(float),
            Held::Kind => quote!(kind),
            Held::Str => quote!(str),
            Held::Node => quote!(node),
            Held::Unit | Held::Value => quote!(get),
        }
    }
}

impl ToTokens for Held {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Held::Unit => quote!(()),
            Held::Bool => quote!(bool),
            Held::Int => quote!(i64),
            Held::Float => quote!(f64),
            Held::Kind => quote!(Kind),
            Held::Str => quote!(Str),
            Held::Node => quote!(Node),
            Held::Value => quote!(Value),
        });
    }
}

/// Turns a plain value into a `Value`.
pub fn wrap(plain: TokenStream, ty: &Type) -> TokenStream {
    match Held::of(ty) {
        Held::Unit => quote!({ #plain; Value::Undefined }),
        Held::Bool => quote!(Value::Bool(#plain)),
        Held::Int => quote!(Value::Int(#plain)),
        Held::Float => quote!(Value::Float(#plain)),
        Held::Kind => {
            let names = member_names(ty);
            quote!(Value::Enum(#plain, #names))
        }
        Held::Str | Held::Node => quote!(Value::from(#plain)),
        Held::Value => plain,
    }
}

/// The slice of the names of an enumeration's members.
pub fn member_names(ty: &Type) -> TokenStream {
    match ty {
        Type::UserEnum(kinds) => format_ident!("ENUM_{}", kinds.id).into_token_stream(),
        _ => {
            let kinds = identifier(&ty.to_string());
            quote!(names(EnumType::#kinds))
        }
    }
}

impl Generator<'_> {
    /// Turns a `Value` into a plain value. Only strings, nodes and containers can stay undefined.
    pub(super) fn unwrap(&self, value: TokenStream, ty: &Type, span: Span) -> TokenStream {
        match Held::of(ty) {
            Held::Unit => quote!(drop(#value)),
            Held::Str => quote!(#value.into_str()),
            Held::Node => quote!(#value.into_node()),
            Held::Value => value,
            held @ (Held::Bool | Held::Int | Held::Float | Held::Kind) => {
                let reader = held.reader();
                self.at(span, quote!(#value.#reader()))
            }
        }
    }
}
