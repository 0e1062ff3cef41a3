//! The items of a program's module: a Rust function for each stage, function and clause.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Lifetime;

use super::representation::{Held, wrap};
use super::{Generator, identifier, number};
use crate::ir::{Clause, Function, FunctionId, Initial, Site, Statement, Storage, Type, VariableId};

/// LLVM takes more than linear time in the size of a function.
pub const STATEMENTS_PER_STAGE: usize = 48;

#[derive(Default)]
pub struct Context<'a> {
    /// In ascending order.
    pub captures: &'a [VariableId],
    pub returns_value: bool,
    /// The statement that is being written, if it runs no other code.
    pub lone: Option<Lone>,
    pub break_to: Option<Lifetime>,
    pub continue_to: Option<Lifetime>,
}

/// A statement during which no variable changes but the one that it assigns to.
pub struct Lone {
    pub written: Option<VariableId>,
}

impl<'a> Generator<'a> {
    /// The names of the stages, and all items.
    pub(super) fn items(&mut self) -> (Vec<Ident>, TokenStream) {
        let (program, mut items, mut stages) = (self.program, TokenStream::new(), Vec::new());
        let may_request = |statement: &Statement| statement.nested().any(|it| matches!(it, Statement::Request(..)));
        for statements in program.main.split_inclusive(may_request).flat_map(|part| part.chunks(STATEMENTS_PER_STAGE)) {
            let (name, body) = (format_ident!("stage_{}", stages.len()), self.block(statements));
            items.extend(quote!(fn #name(p: &Program) -> Result<()> { #body Ok(()) }));
            stages.push(name);
        }
        let sites: Vec<_> =
            program.sites.iter().enumerate().map(|(id, site)| self.site(id, site, &mut items)).collect();
        items.extend(quote!(const SITES: &[Site] = &[#(#sites),*];));
        for (id, function) in program.functions.iter().enumerate() {
            items.extend(self.function(FunctionId(id), function));
        }
        for id in std::mem::take(&mut self.thunks) {
            items.extend(self.thunk(id));
        }
        for kinds in &program.enums {
            // An enumeration without members still has a default value.
            let (name, members) = (format_ident!("ENUM_{}", kinds.id), &kinds.members);
            let blank = members.is_empty().then_some("");
            items.extend(quote!(const #name: Names = &[#(#members,)* #blank].as_slice();));
        }
        (stages, items)
    }

    fn site(&mut self, id: usize, site: &'a Site, items: &mut TokenStream) -> TokenStream {
        let mut rows = Vec::new();
        for clause in site.clauses.iter().filter(|clause| !clause.types.is_empty()) {
            let phase = identifier(&format!("{:?}", clause.phase));
            let name =
                format_ident!("visitor_{id}_{}_{}", phase.to_string().to_lowercase(), clause.types[0].info().name);
            items.extend(self.clause(&name, site, clause));
            for info in clause.types.iter().map(|ty| ty.info()) {
                let (ty, kinds) = (identifier(info.name), clause.kinds.as_ref().zip(info.kinds()));
                let kinds = kinds.map_or(quote!(None), |(wanted, kinds)| {
                    let wanted = wanted.iter().map(|kind| self.kind(*kind, &Type::Enum(kinds)));
                    quote!(Some(&[#(#wanted),*]))
                });
                rows.push(quote!(Clause { phase: Phase::#phase, ty: NodeType::#ty, kinds: #kinds, code: #name }));
            }
        }
        quote!(Site { clauses: &[#(#rows),*] })
    }

    fn clause(&mut self, name: &Ident, site: &'a Site, clause: &Clause) -> TokenStream {
        self.body = Context { captures: &site.captures, ..Context::default() };
        let captures = (!site.captures.is_empty()).then(|| quote!(let captures: &Captures = &visitor.captures;));
        let node = clause.node.map(|id| self.declare(id, quote!(node)));
        let body = self.block(&clause.body);
        quote! {
            fn #name(p: &Program, visitor: &Visitor, node: Node) -> Result<Flow> { #captures #node #body Ok(Flow::Continue) }
        }
    }

    fn function(&mut self, id: FunctionId, function: &'a Function) -> TokenStream {
        self.body =
            Context { captures: &function.captures, returns_value: function.is_traversal, ..Context::default() };
        let (mut parameters, mut slots) = (Vec::new(), TokenStream::new());
        for &parameter in &function.parameters {
            let (mut name, held) = (self.name(parameter), Held::of(&self.program[parameter].ty));
            if self.program[parameter].storage == Storage::Captured {
                name = format_ident!("{name}_given");
                slots.extend(self.declare(parameter, name.to_token_stream()));
            }
            slots.extend(self.declare_cursor(parameter));
            parameters.push(quote!(mut #name: #held));
        }
        let (name, body) = (self.function_name(id), self.block(&function.body));
        let (result, end) = match Held::of(&function.result) {
            _ if function.is_traversal => (Held::Value, quote!(Ok(Value::Undefined))),
            Held::Unit => (Held::Unit, quote!(Ok(()))),
            // The checker has seen that every path returns, but Rust may not.
            held => (held, quote!(Err(boa_fuse_job::Fault::undefined()))),
        };
        quote!(fn #name(p: &Program, captures: &Captures, #(#parameters),*) -> Result<#result> { #slots #body #end })
    }

    pub(super) fn function_name(&self, id: FunctionId) -> Ident {
        let holder = self.program.variables.iter().find(|variable| variable.initial == Initial::Function(id));
        format_ident!("{}_f{}", holder.map_or("function", |variable| &variable.name), id.0)
    }

    /// A function, traversal or `fixp` as a value.
    pub(super) fn closure(&mut self, id: FunctionId, ty: &Type) -> TokenStream {
        if !self.thunks.contains(&id) {
            self.thunks.push(id);
        }
        let function = &self.program.functions[id.0];
        let (thunk, captures) = (format_ident!("thunk_{}", id.0), self.captures(&function.captures));
        match ty {
            Type::Traversal(_) => {
                let values = self.value_type(&function.result);
                quote!(builtins::graph::traversal(Function::over_values(#values, #thunk, #captures)))
            }
            Type::Fixp(_) => {
                let values = self.value_type(&self.program[function.parameters[0]].ty);
                quote!(Value::Function(Function::over_values(#values, #thunk, #captures)))
            }
            _ => quote!(Value::Function(Function::new(#thunk, #captures))),
        }
    }

    fn value_type(&mut self, ty: &'a Type) -> Literal {
        number(self.value_types.iter().position(|known| *known == ty).unwrap_or_else(|| {
            self.value_types.push(ty);
            self.value_types.len() - 1
        }))
    }

    fn thunk(&self, id: FunctionId) -> TokenStream {
        let (function, thunk, name) =
            (&self.program.functions[id.0], format_ident!("thunk_{}", id.0), self.function_name(id));
        let arguments = function.parameters.iter().enumerate().map(|(position, parameter)| {
            let (position, parameter) = (number(position), &self.program[*parameter]);
            self.unwrap(quote!(argument(arguments, #position)), &parameter.ty, parameter.span)
        });
        let result = quote!(#name(p, captures, #(#arguments),*)?);
        let result = if function.is_traversal { result } else { wrap(result, &function.result) };
        quote!(fn #thunk(p: &Program, captures: &Captures, arguments: &mut [Value]) -> Result<Value> { Ok(#result) })
    }
}
