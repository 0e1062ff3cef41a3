//! Expressions. A caller asks for the form that it needs, so that nothing is copied or checked without cause.

use boa_fuse_job::schema::{Class, FieldInfo, FieldType, Kind};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::representation::{Held, wrap};
use super::{Generator, identifier, number};
use crate::ir::{Binary, Container, Expr, Op, Storage, Type};

impl Generator<'_> {
    /// The value as its type is [`Held`]. A string, node or container may be undefined.
    pub(super) fn plain(&mut self, expr: &Expr) -> TokenStream {
        if let Some(item) = self.unboxed_item(expr) {
            return item;
        }
        let is_used_now = !matches!(Held::of(&expr.ty), Held::Str | Held::Node | Held::Value);
        if let Some(value) = self.boxed_if_native(expr, is_used_now) {
            return self.unwrap(value, &expr.ty, expr.span);
        }
        match (&expr.op, &expr.operands[..]) {
            (Op::Bool(flag), _) => quote!(#flag),
            (Op::Int(number), _) => quote!(#number),
            (Op::Float(number), _) => float(*number),
            (Op::String(text), _) => quote!(Str::borrowed(#text)),
            (Op::Kind(kind), _) => self.kind(*kind, &expr.ty),
            (Op::Default, _) => default(&expr.ty),
            (Op::Input, _) => quote!(p.input()),
            (Op::Variable(id), _) => self.read(*id),
            (Op::Current(ty), _) => {
                let ty = identifier(ty.info().name);
                quote!(p.current(NodeType::#ty))
            }
            (Op::Field(field), [owner]) => self.field(field, owner),
            (Op::Item, [Expr { op: Op::Field(field), operands, .. }, index]) => {
                let (node, role, index) = (self.node(&operands[0]), role(field, &operands[0]), self.plain(index));
                self.at(expr.span, quote!(#node.node_at(#role, #index)))
            }
            (Op::Slice, [list, start, end]) => {
                let (list, start, end) = (self.container(list, "list"), self.plain(start), self.plain(end));
                self.at(expr.span, quote!(#list.slice(#start, #end)))
            }
            (Op::Items | Op::Pairs, items) => self.literal_container(&expr.ty, items),
            (Op::Negate | Op::Not | Op::Convert, [operand]) => self.unary(expr, operand),
            (Op::Binary(operator), [left, right]) => self.binary(*operator, left, right),
            (Op::Concat, _) => self.concat(expr),
            (Op::IsDefined, [operand]) => self.is_defined(operand),
            (Op::Length, [list]) => self.length(list),
            (Op::CountOf(operation), [left, right]) => {
                let (left, right) = (self.container(left, "set"), self.container(right, "set"));
                let count = identifier(&format!("count_{operation}"));
                quote!(#left.#count(#right))
            }
            (Op::Search, [list, start, sought]) => {
                let (list, start, sought) = (self.container(list, "list"), self.plain(start), self.key(sought));
                quote!(#list.search(#start, #sought))
            }
            (Op::Character, [text, position]) => self.character(text, position, expr.span),
            (Op::Builtin(builtin), _) => self.builtin(builtin, expr),
            (Op::Tabulated(id), [text, call]) => self.tabulated(*id, text, call),
            (Op::Call, _) => self.call(expr, None),
            (Op::Function(id), _) => self.closure(*id, &expr.ty),
            (Op::Visitor(site), _) => {
                let (id, captures) = (number(site.0), self.captures(&self.program.sites[site.0].captures));
                quote!(Visitor::value(#id, #captures))
            }
            (Op::RunningVisitor(_), _) => quote!(visitor.to_value()),
            (op, operands) => unreachable!("the checker makes no {op:?} with {} operands", operands.len()),
        }
    }

    /// An int or a string, straight out of its array.
    fn unboxed_item(&mut self, expr: &Expr) -> Option<TokenStream> {
        let held @ (Held::Int | Held::Str) = Held::of(&expr.ty) else { return None };
        let ((list, index), reader) = (self.list_and_index(expr)?, identifier(&format!("{}_at", held.reader())));
        Some(self.at(expr.span, quote!(#list.#reader(#index))))
    }

    /// Those of an item of an array or tuple that is neither a field of a node nor [`listed`].
    fn list_and_index(&mut self, expr: &Expr) -> Option<(TokenStream, TokenStream)> {
        let (Op::Item, [list, index]) = (&expr.op, &expr.operands[..]) else { return None };
        (!matches!(list.op, Op::Field(_)) && listed(list, index).is_none())
            .then(|| (self.container(list, "list"), self.plain(index)))
    }

    /// The value as a `Value`, which may be undefined.
    pub(super) fn boxed(&mut self, expr: &Expr) -> TokenStream {
        // A string is boxed anew, which parts a slice from its block.
        let native = if expr.ty == Type::String { None } else { self.boxed_if_native(expr, false) };
        native.unwrap_or_else(|| wrap(self.plain(expr), &expr.ty))
    }

    /// The `Value` of an expression that gives one by nature. With `is_required`, a missing key is named in a fault.
    pub(super) fn boxed_if_native(&mut self, expr: &Expr, is_required: bool) -> Option<TokenStream> {
        Some(match (&expr.op, &expr.operands[..]) {
            (Op::Item, [Expr { op: Op::Field(_), .. }, _]) if Held::of(&expr.ty) == Held::Node => return None,
            (Op::Item, [Expr { op: Op::Field(field), operands, .. }, index]) => {
                let (node, role, index) = (self.node(&operands[0]), role(field, &operands[0]), self.plain(index));
                self.at(expr.span, quote!(#node.value_at(#role, #index)))
            }
            (Op::Item, [list, index]) if let Some((variant, method)) = listed(list, index) => {
                let (container, index) = (self.container(&list.operands[0], variant), self.plain(index));
                self.at(expr.span, quote!(#container.#method(#index)))
            }
            _ if let Some((list, index)) = self.list_and_index(expr) => self.at(expr.span, quote!(#list.get(#index))),
            (Op::Entry, [map, key]) => {
                let (map, key) = (self.container(map, "map"), self.key(key));
                if is_required { self.at(expr.span, quote!(#map.require(#key))) } else { quote!(#map.get(#key)) }
            }
            (Op::Opened, [map, key]) => {
                let (map, key, start) = (self.container(map, "map"), self.key(key), default(&expr.ty));
                quote!(#map.open(#key, || #start))
            }
            (Op::Builtin(builtin), _) if builtin.result.contains("Value") => self.builtin(builtin, expr),
            (Op::Remembered(memo, id), [input, chain]) => {
                let (memo, key, chain) = (number(*memo), self.key(input), self.boxed(chain));
                let declaration = self.declare(*id, self.unwrap(quote!(key), &input.ty, input.span));
                self.at(expr.span, quote!(p.remembered(#memo, #key, &|key| { #declaration Ok(#chain) })))
            }
            (Op::Call, [callee, ..]) if callee.variable().and_then(|id| self.known_function(id)).is_none() => {
                self.call(expr, None)
            }
            _ => return None,
        })
    }

    /// A `&Value`.
    pub(super) fn borrowed(&mut self, expr: &Expr) -> TokenStream {
        let value = if Held::of(&expr.ty) == Held::Value { self.place_of(expr, false) } else { self.boxed(expr) };
        quote!(&#value)
    }

    /// A `Key`.
    pub(super) fn key(&mut self, expr: &Expr) -> TokenStream {
        let value = match Held::of(&expr.ty) {
            Held::Str | Held::Value => self.place_of(expr, false),
            Held::Int => match self.boxed_if_native(expr, false) {
                Some(value) => value,
                None => {
                    let number = self.plain(expr);
                    return quote!(Key::Int(#number));
                }
            },
            _ => self.boxed(expr),
        };
        quote!(#value.key())
    }

    /// The plain value, for a method that takes it by reference.
    pub(super) fn place_of(&mut self, expr: &Expr, is_required: bool) -> TokenStream {
        match expr.variable() {
            Some(id) if self.program[id].storage == Storage::Local => self.name(id).into_token_stream(),
            // It can be used where it lies.
            Some(id) if Held::of(&expr.ty) == Held::Value && self.is_steady(id) => {
                let slot = self.slot(id);
                quote!((*#slot.peek()))
            }
            _ if matches!(expr.op, Op::Item) => self.plain(expr),
            _ => match self.boxed_if_native(expr, is_required) {
                Some(value) => self.unwrap(value, &expr.ty, expr.span),
                None => self.plain(expr),
            },
        }
    }

    /// A reference to a `list`, `map`, `set` or `function`.
    pub(super) fn container(&mut self, expr: &Expr, variant: &str) -> TokenStream {
        let variant = identifier(variant);
        if let Some((list, index)) = self.list_and_index(expr) {
            let item = self.at(expr.span, quote!(#list.container_at(#index, Value::#variant)));
            return quote!((&#item));
        }
        let value = self.place_of(expr, true);
        self.at(expr.span, quote!(#value.#variant()))
    }

    /// A node that is defined.
    pub(super) fn node(&mut self, expr: &Expr) -> TokenStream {
        let node = self.place_of(expr, true);
        if self.may_be_undefined(expr) { self.at(expr.span, quote!(#node.defined())) } else { node }
    }

    /// The `&str` of a string that is defined.
    pub(super) fn text(&mut self, expr: &Expr) -> TokenStream {
        match (&expr.op, &expr.operands[..]) {
            (Op::String(text), _) => quote!(#text),
            (Op::Field(field), [owner]) => {
                let (node, role) = (self.node(owner), role(field, owner));
                quote!(#node.text(#role))
            }
            _ => {
                let text = self.place_of(expr, true);
                if self.may_be_undefined(expr) {
                    self.at(expr.span, quote!(#text.text()))
                } else {
                    quote!(#text.as_str())
                }
            }
        }
    }

    /// The `&str` that a string adds to a concatenation.
    pub(super) fn joined(&mut self, expr: &Expr) -> TokenStream {
        if !self.may_be_undefined(expr) {
            return self.text(expr);
        }
        let text = self.place_of(expr, false);
        quote!(#text.joined())
    }

    pub(super) fn may_be_undefined(&self, expr: &Expr) -> bool {
        expr.may_be_undefined(&self.program.variables)
    }

    pub(super) fn length(&mut self, list: &Expr) -> TokenStream {
        if let (Op::Field(field), [owner]) = (&list.op, &list.operands[..]) {
            let (node, role) = (self.node(owner), role(field, owner));
            return quote!(#node.count(#role));
        }
        let list = self.container(list, "list");
        quote!(#list.count())
    }

    pub(super) fn kind(&self, kind: Kind, ty: &Type) -> TokenStream {
        let Type::Enum(kinds) = ty else { return quote!(#kind) };
        let (kinds, kind) = (identifier(kinds.info().name), identifier(kinds.info().names[kind as usize]));
        quote!(schema::#kinds::#kind)
    }

    fn field(&mut self, field: &FieldInfo, owner: &Expr) -> TokenStream {
        let (node, role) = (self.node(owner), role(field, owner));
        match field.ty {
            _ if field.repeated => quote!(#node.array(#role)),
            _ if field.role.class() == Class::Tag => quote!(#node.kind()),
            FieldType::Text => quote!(Str::borrowed(#node.text(#role))),
            FieldType::Int | FieldType::Time => quote!(#node.number(#role)),
            FieldType::Bool => quote!(#node.flag(#role)),
            FieldType::Enum(_) => quote!(#node.member(#role)),
            FieldType::Node(_) | FieldType::Tree => {
                let ty = identifier(&Type::of_field(field).to_string());
                quote!(#node.node_or_blank(#role, NodeType::#ty))
            }
        }
    }

    fn literal_container(&mut self, ty: &Type, items: &[Expr]) -> TokenStream {
        let of = match ty {
            Type::Map(..) => quote!(Map::of),
            Type::Container(Container::Set, _) => quote!(Set::of),
            _ => quote!(List::of),
        };
        let literals = items.iter().map(|item| match &item.op {
            Op::Bool(flag) => Some(quote!(Literal::Bool(#flag))),
            Op::Int(number) => Some(quote!(Literal::Int(#number))),
            Op::Float(number) if number.is_finite() => Some(quote!(Literal::Float(#number))),
            Op::String(text) => Some(quote!(Literal::Text(#text))),
            _ => None,
        });
        if let Some(literals) = literals.collect::<Option<Vec<_>>>() {
            return quote!(table(#of, &[#(#literals),*]));
        }
        let items = items.iter().map(|item| self.boxed(item));
        quote!(#of(vec![#(#items),*]))
    }

    fn unary(&mut self, expr: &Expr, operand: &Expr) -> TokenStream {
        let (operand, held) = (self.plain(operand), Held::of(&expr.ty));
        match expr.op {
            Op::Convert => quote!((#operand as #held)),
            Op::Negate if held == Held::Int => quote!(i64::wrapping_neg(#operand)),
            Op::Negate => quote!((-#operand)),
            _ => quote!((!#operand)),
        }
    }

    fn binary(&mut self, operator: Binary, left: &Expr, right: &Expr) -> TokenStream {
        let symbol: TokenStream = operator.spelling().parse().unwrap_or_default();
        let (held, divisor) = (Held::of(&left.ty), right.span);
        let is_equality = matches!(operator, Binary::Equal | Binary::NotEqual);
        // An undefined string may be compared for equality.
        let is_by_value = is_equality && (self.may_be_undefined(left) || self.may_be_undefined(right));
        let is_by_call = held == Held::Str && !is_by_value && !left.is_literal() && !right.is_literal();
        let [left, right] = [left, right].map(|operand| match held {
            Held::Str if !is_by_value => self.text(operand),
            Held::Str | Held::Value => self.place_of(operand, false),
            _ => self.plain(operand),
        });
        match (held, operator) {
            (Held::Str, _) if !is_equality => quote!(((Str::order(#left, #right) as i8) #symbol 0)),
            (_, Binary::Equal) if is_by_call => quote!(Str::same(#left, #right)),
            (_, Binary::NotEqual) if is_by_call => quote!((!Str::same(#left, #right))),
            (Held::Int, Binary::Add) => quote!(i64::wrapping_add(#left, #right)),
            (Held::Int, Binary::Subtract) => quote!(i64::wrapping_sub(#left, #right)),
            (Held::Int, Binary::Multiply) => quote!(i64::wrapping_mul(#left, #right)),
            (Held::Int, Binary::Divide) => self.at(divisor, quote!(divide(#left, #right))),
            (Held::Int, Binary::Remainder) => self.at(divisor, quote!(remainder(#left, #right))),
            (Held::Int, Binary::ShiftLeft) => quote!(i64::wrapping_shl(#left, #right as u32)),
            (Held::Int, Binary::ShiftRight) => quote!(i64::wrapping_shr(#left, #right as u32)),
            _ => quote!((#left #symbol #right)),
        }
    }
}

/// The path of a field's constant.
pub fn role(field: &FieldInfo, owner: &Expr) -> TokenStream {
    let (owner, field) = (identifier(&owner.ty.to_string()), identifier(field.name));
    quote!(schema::#owner::#field)
}

/// For an item of `keys` or `values`, which needs no array: the kind of container, and its method.
fn listed(list: &Expr, index: &Expr) -> Option<(&'static str, TokenStream)> {
    let Op::Builtin(builtin) = list.op else { return None };
    match index.changes_nothing().then_some(builtin.function)? {
        "keys" => Some(("map", quote!(nth_key))),
        "map_values" => Some(("map", quote!(nth_value))),
        "set_values" => Some(("set", quote!(0.nth_key))),
        _ => None,
    }
}

fn float(number: f64) -> TokenStream {
    if number.is_finite() && number.is_sign_positive() {
        return Literal::f64_suffixed(number).into_token_stream();
    }
    let bits = number.to_bits();
    quote!(f64::from_bits(#bits))
}

fn default(ty: &Type) -> TokenStream {
    match (Held::of(ty), ty) {
        (Held::Unit, _) => quote!(()),
        (Held::Bool, _) => quote!(false),
        (Held::Int | Held::Kind, _) => quote!(0),
        (Held::Float, _) => quote!(0.0),
        (Held::Str, _) => quote!(Str::UNDEFINED),
        (Held::Node, _) => quote!(Node::undefined()),
        (Held::Value, _) if ty.default_is_undefined() => quote!(Value::Undefined),
        (Held::Value, Type::Map(..)) => quote!(new_map()),
        (Held::Value, Type::Container(Container::Set, _)) => quote!(new_set()),
        (Held::Value, _) => quote!(new_list()),
    }
}
