//! `def(...)`, which is false if any field, item or entry on the way to the value is missing.

use boa_fuse_job::schema::Class;
use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::expression::role;
use super::representation::Held;
use crate::ir::{Expr, Op};

impl Generator<'_> {
    pub(super) fn is_defined(&mut self, expr: &Expr) -> TokenStream {
        match (&expr.op, &expr.operands[..]) {
            (Op::Field(field), [owner]) => {
                let (node, role) = (self.probe_node(owner), role(field, owner));
                if field.repeated || field.role.class() == Class::Tag {
                    quote!(#node.is_defined())
                } else {
                    quote!(#node.has(#role))
                }
            }
            (Op::Item, [Expr { op: Op::Field(field), operands, .. }, index]) => {
                let (node, role, index) = (self.probe_node(&operands[0]), role(field, &operands[0]), self.plain(index));
                quote!(#node.has_at(#role, #index))
            }
            (Op::Item, [list, index]) => {
                let (list, index) = (self.probe(list), self.plain(index));
                quote!(#list.has_item(#index))
            }
            _ => {
                let value = self.probe(expr);
                quote!(#value.is_defined())
            }
        }
    }

    /// A `Node` that may be undefined.
    fn probe_node(&mut self, expr: &Expr) -> TokenStream {
        let (field, owner, index) = match (&expr.op, &expr.operands[..]) {
            (Op::Field(field), [owner]) => (field, owner, None),
            (Op::Item, [Expr { op: Op::Field(field), operands, .. }, index]) => (field, &operands[0], Some(index)),
            (Op::Item | Op::Entry, _) => {
                let value = self.probe(expr);
                return quote!(#value.into_node());
            }
            _ => return self.plain(expr),
        };
        let (node, role) = (self.probe_node(owner), role(field, owner));
        let index = index.map_or(quote!(0), |index| self.plain(index));
        quote!(#node.try_node(#role, #index))
    }

    /// A `Value` that may be undefined.
    fn probe(&mut self, expr: &Expr) -> TokenStream {
        match (&expr.op, &expr.operands[..]) {
            (Op::Item, [list, index]) => {
                let (list, index) = (self.probe(list), self.plain(index));
                quote!(#list.try_item(#index))
            }
            (Op::Entry, [map, key]) => {
                let (map, key) = (self.probe(map), self.key(key));
                quote!(#map.try_entry(#key))
            }
            _ if Held::of(&expr.ty) == Held::Value => self.place_of(expr, false),
            _ => self.boxed(expr),
        }
    }
}
