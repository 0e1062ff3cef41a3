//! Reading and writing variables. A local is a Rust variable, and any other is a `Slot`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::representation::{Held, wrap};
use super::{Generator, number};
use crate::ir::{Expr, FunctionId, Initial, Storage, Type, VariableId};

impl Generator<'_> {
    /// The number keeps it apart from Rust's keywords and from every other name.
    pub(super) fn name(&self, id: VariableId) -> Ident {
        format_ident!("{}_v{}", self.program[id].name, id.0)
    }

    /// The function that a global always holds. It is called directly, and needs no slot.
    pub(super) fn known_function(&self, id: VariableId) -> Option<FunctionId> {
        match self.program[id].value() {
            Initial::Function(function) if self.program[id].storage == Storage::Global => {
                Some(function).filter(|function| self.program.functions[function.0].captures.is_empty())
            }
            _ => None,
        }
    }

    /// Whether its slot keeps its value while the statement's own expressions are worked out.
    pub(super) fn is_steady(&self, id: VariableId) -> bool {
        let is_left_alone = self.body.lone.as_ref().is_some_and(|it| it.written != Some(id));
        matches!(self.program[id].value(), Initial::Defined | Initial::Constant)
            || is_left_alone && self.known_function(id).is_none()
    }

    /// The variable's slot, if it has one.
    pub(super) fn slot(&self, id: VariableId) -> Option<TokenStream> {
        let (variable, name) = (&self.program[id], self.name(id));
        let is_constant = match variable.value() {
            Initial::Visitor(site) => self.program.sites[site.0].captures.is_empty(),
            initial => initial == Initial::Constant,
        };
        match (variable.storage, self.capture_position(id)) {
            (Storage::Local, _) => None,
            (Storage::Captured, Some(position)) => Some(quote!(p.captured(captures, #position))),
            (Storage::Captured, None) => Some(quote!(#name)),
            (Storage::Global | Storage::Static, _) if is_constant => Some(quote!(p.constant(#name))),
            (Storage::Global | Storage::Static, _) => Some(quote!(p.global(#name))),
        }
    }

    fn capture_position(&self, id: VariableId) -> Option<proc_macro2::Literal> {
        self.body.captures.binary_search(&id).ok().map(number)
    }

    /// The slots that a new closure keeps.
    pub(super) fn captures(&self, captured: &[VariableId]) -> TokenStream {
        let slots = captured.iter().map(|id| match (self.capture_position(*id), self.name(*id)) {
            (Some(position), _) => quote!(captures[#position].clone()),
            (None, name) => quote!(#name.clone()),
        });
        quote!(&[#(#slots),*])
    }

    pub(super) fn read(&mut self, id: VariableId) -> TokenStream {
        let (held, name) = (Held::of(&self.program[id].ty), self.name(id));
        let reader = held.reader();
        match (self.known_function(id), self.slot(id)) {
            (Some(function), _) => self.closure(function, &self.program[id].ty),
            (None, Some(slot)) => quote!(#slot.#reader()),
            (None, None) if held.is_copy() => quote!(#name),
            (None, None) => quote!(#name.clone()),
        }
    }

    /// Reads a `Value`, and leaves the variable undefined.
    pub(super) fn take(&self, id: VariableId) -> TokenStream {
        let name = self.name(id);
        self.slot(id).map_or(quote!(std::mem::take(&mut #name)), |slot| quote!(#slot.replace(Value::Undefined)))
    }

    pub(super) fn write(&self, id: VariableId, value: TokenStream) -> TokenStream {
        let (ty, name) = (&self.program[id].ty, self.name(id));
        match self.slot(id) {
            None => quote!(#name = #value;),
            Some(slot) if Held::of(ty) == Held::Int => quote!(#slot.set_int(#value);),
            Some(slot) => {
                let value = wrap(value, ty);
                quote!(#slot.set(#value);)
            }
        }
    }

    pub(super) fn cursor(&self, id: VariableId) -> Option<Ident> {
        self.program.cursors.contains(&id).then(|| format_ident!("{}_cursor", self.name(id)))
    }

    pub(super) fn declare_cursor(&self, id: VariableId) -> Option<TokenStream> {
        self.cursor(id).map(|cursor| quote!(let #cursor = Cursor::default();))
    }

    pub(super) fn declaration(&mut self, id: VariableId, value: &Expr) -> TokenStream {
        if self.known_function(id).is_some() {
            return TokenStream::new();
        }
        let value = self.plain(value);
        self.declare(id, value)
    }

    pub(super) fn declare(&self, id: VariableId, value: TokenStream) -> TokenStream {
        let (variable, name) = (&self.program[id], self.name(id));
        match variable.storage {
            Storage::Local => {
                let (held, cursor) = (Held::of(&variable.ty), self.declare_cursor(id));
                quote!(let mut #name: #held = #value; #cursor)
            }
            // The slot comes first, since a function may capture the variable that it is assigned to.
            Storage::Captured => {
                let may_cycle = variable.ty.contains(&mut |ty: &Type| ty.is_closure());
                let write = self.write(id, value);
                quote!(let #name = p.slot(#may_cycle); #write)
            }
            Storage::Global | Storage::Static => self.write(id, value),
        }
    }
}
