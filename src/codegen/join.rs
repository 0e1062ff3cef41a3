//! `+` on strings and arrays. An assignment leaves that, or a `union`, to its target, which can often grow in place.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use crate::ir::{Expr, Op, Type};

impl Generator<'_> {
    pub(super) fn concat(&mut self, sum: &Expr) -> TokenStream {
        let (of, parts) = (if sum.ty == Type::String { quote!(Str) } else { quote!(List) }, self.parts(&sum.operands));
        self.at(sum.span, quote!(#of::concat(#parts)))
    }

    /// The assignment, if the target may gain from joining the parts itself.
    pub(super) fn join(&mut self, target: &Expr, sum: &Expr) -> Option<TokenStream> {
        let is_union = sum.calls("union");
        let (first, rest) = sum.operands.split_first().filter(|_| is_union || matches!(sum.op, Op::Concat))?;
        let (owner, position, culprit) = match (&target.op, &target.operands[..]) {
            (&Op::Variable(id), _) => match (self.slot(id), self.name(id)) {
                (None, name) if sum.ty == Type::String => {
                    let is_own = |part: &Expr| part.variable() == Some(id);
                    let rest = (is_own(first) && !rest.iter().any(is_own)).then(|| self.parts(rest))?;
                    return Some(self.attempt(sum, quote!(#name.append(#rest))));
                }
                (slot, name) => (slot.unwrap_or(quote!(#name)), None, sum),
            },
            (Op::Entry, [map, key]) => (self.container(map, "map"), Some(self.key(key)), sum),
            (_, parts) => (self.container(&parts[0], "list"), Some(self.plain(&parts[1])), target),
        };
        let join = if sum.ty == Type::String {
            let (first, rest) = (self.plain(first), self.parts(rest));
            quote!(Join::Texts(#first, #rest))
        } else {
            let parts = self.parts(&sum.operands);
            if is_union { quote!(Join::Sets(#parts)) } else { quote!(Join::Lists(#parts)) }
        };
        let position = position.iter();
        Some(self.attempt(culprit, quote!(#owner.join(#(#position,)* #join))))
    }

    /// A slice of `&str`, `List` or `Set`.
    fn parts(&mut self, parts: &[Expr]) -> TokenStream {
        let parts = parts.iter().map(|part| {
            if part.ty == Type::String {
                return self.joined(part);
            }
            // The block ends its temporaries, which would count as holders.
            let container = self.container(part, if part.ty.array_item().is_some() { "list" } else { "set" });
            quote!({ #container.clone() })
        });
        quote!(&[#(#parts),*])
    }
}
