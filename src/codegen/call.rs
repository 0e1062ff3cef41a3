//! Calls of built-ins and of the program's own functions.

use boa_fuse_job::catalog::Builtin;
use boa_fuse_services::tabulate_regex;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::representation::Held;
use super::{Generator, identifier};
use crate::ir::{Expr, Op, Statement, Storage, VariableId};
use crate::source::Span;

impl Generator<'_> {
    /// Each argument is passed in the form that the Rust function's parameter asks for.
    pub(super) fn builtin(&mut self, builtin: &Builtin, call: &Expr) -> TokenStream {
        let (mut operands, mut arguments) = (call.operands.iter(), Vec::new());
        for &parameter in builtin.parameters {
            arguments.extend(match parameter {
                "&Program" => Some(quote!(p)),
                "&[&str]" | "&[Value]" => {
                    let form = if parameter == "&[&str]" { "&str" } else { "Value" };
                    let rest: Vec<_> = operands.by_ref().map(|operand| self.argument(form, operand)).collect();
                    Some(quote!(&[#(#rest),*]))
                }
                _ => operands.next().map(|operand| self.argument(parameter, operand)),
            });
        }
        let path = builtin.module.split("::").chain([builtin.function]).map(identifier);
        let mut value = match call.operands.first().and_then(|text| self.cursor_of(text)) {
            Some(cursor) if call.calls("length") || call.calls("substring") => {
                let method = identifier(builtin.function);
                quote!(#cursor.#method(#(#arguments),*))
            }
            _ => quote!(builtins::#(#path)::*(#(#arguments),*)),
        };
        let fallible = builtin.result.strip_circumfix("Result<", '>');
        if fallible.is_some() {
            value = self.at(call.span, value);
        }
        match fallible.unwrap_or(builtin.result) {
            variant @ ("List" | "Map" | "Set") => {
                let variant = identifier(variant);
                quote!(Value::#variant(#value))
            }
            _ => value,
        }
    }

    pub(super) fn character(&mut self, text: &Expr, position: &Expr, span: Span) -> TokenStream {
        let (cursor, text, position) = (self.cursor_of(text), self.argument("&Str", text), self.plain(position));
        let function = cursor.map_or(quote!(Str::character), |cursor| quote!(#cursor.character));
        self.at(span, quote!(#function(#text, #position)))
    }

    fn cursor_of(&self, text: &Expr) -> Option<Ident> {
        self.cursor(text.variable()?)
    }

    fn argument(&mut self, parameter: &str, operand: &Expr) -> TokenStream {
        match parameter {
            "&str" => self.text(operand),
            "&Str" => {
                let text = self.place_of(operand, true);
                if self.may_be_undefined(operand) {
                    self.at(operand.span, quote!(#text.defined()))
                } else {
                    quote!(&#text)
                }
            }
            "Node" => self.node(operand),
            "&List" | "&Map" | "&Set" | "&Function" => self.container(operand, &parameter[1..].to_lowercase()),
            "&Value" => self.borrowed(operand),
            "Key<'_>" => self.key(operand),
            "Value" => self.boxed(operand),
            _ => self.plain(operand),
        }
    }

    /// The table is made here and not by its rule, which runs even when the job is already built.
    pub(super) fn tabulated(&mut self, id: VariableId, text: &Expr, call: &Expr) -> TokenStream {
        let pattern = call.nested().find_map(|it| if let Op::String(pattern) = &it.op { Some(pattern) } else { None });
        let (declaration, name, call) = (self.declaration(id, text), self.name(id), self.plain(call));
        let Some(table) = pattern.and_then(|pattern| tabulate_regex(pattern)) else {
            return quote!(({ #declaration let verdict = #call; verdict }));
        };
        let (classes, rows) = (Literal::byte_string(&table.classes), Literal::byte_string(&table.rows));
        let width = table.width;
        quote!(({
            #declaration
            let automaton = Automaton { classes: #classes, rows: #rows, width: #width };
            let verdict = match automaton.verdict(&#name) { Some(verdict) => verdict, None => #call };
            verdict
        }))
    }

    /// Whether nothing could tell that, in `x = f(x)`, the container has left `x` during the call. Then `f` can grow it.
    pub(super) fn can_hand_over(&self, id: VariableId, call: &Expr) -> bool {
        let (Op::Call, [callee, arguments @ ..]) = (&call.op, &call.operands[..]) else { return false };
        let Some(function) = callee.variable().and_then(|id| self.known_function(id)) else { return false };
        let mut body = self.program.functions[function.0].body.iter().flat_map(Statement::nested);
        let mut seeing = arguments.iter().filter(|it| it.mentions(id) || it.may_run_code());
        // A static outlasts a project in which the call fails.
        (Held::of(&call.ty) == Held::Value && self.program[id].storage != Storage::Static)
            && seeing.next().is_some_and(|only| only.variable() == Some(id) && seeing.next().is_none())
            && !body.any(|statement| statement.mentions(id) || statement.may_run_code())
    }

    /// Gives a plain value if the function is known, and a `Value` if not.
    pub(super) fn call(&mut self, call: &Expr, handed_over: Option<VariableId>) -> TokenStream {
        let (callee, arguments, place) = (&call.operands[0], &call.operands[1..], self.place(call.span));
        if let Some(function) = callee.variable().and_then(|id| self.known_function(id)) {
            let name = self.function_name(function);
            let arguments = arguments.iter().map(|argument| match handed_over {
                Some(id) if argument.variable() == Some(id) => self.take(id),
                _ => self.plain(argument),
            });
            return quote!(call!(p, #place, #name(p, &[], #(#arguments),*)));
        }
        let (function, arguments) =
            (self.container(callee, "function"), arguments.iter().map(|argument| self.boxed(argument)));
        quote!(call!(p, #place, #function.call(p, &mut [#(#arguments),*])))
    }
}
