//! Statements.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Lifetime;

use super::body::{Lone, STATEMENTS_PER_STAGE};
use super::expression::role;
use super::representation::{Held, member_names};
use super::{Generator, number};
use crate::ir::{Block, Expr, Loop, Op, Quantified, Quantifier, Statement, Storage};

impl Generator<'_> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> TokenStream {
        if statements.len() <= STATEMENTS_PER_STAGE {
            return statements.iter().map(|statement| self.statement(statement)).collect();
        }
        let runs = statements.chunk_by(|left, right| is_separable(left) && is_separable(right));
        let parts = runs.flat_map(|run| run.chunks(STATEMENTS_PER_STAGE)).map(|part| (part.len(), self.block(part)));
        parts.map(|(length, code)| if length > 1 { quote!(apart(&mut || { #code Ok(()) })?;) } else { code }).collect()
    }

    fn statement(&mut self, statement: &Statement) -> TokenStream {
        let lone = (!statement.may_run_code()).then(|| Lone { written: statement.written() });
        let outer = std::mem::replace(&mut self.body.lone, lone);
        let code = self.translate(statement);
        self.body.lone = outer;
        code
    }

    fn translate(&mut self, statement: &Statement) -> TokenStream {
        match statement {
            Statement::Declare(id, value) => self.declaration(*id, value),
            Statement::Once(id, block) => {
                let (slot, block) = (self.slot(*id), self.block(block));
                quote!(if !#slot.get().is_defined() { #block })
            }
            Statement::Assign(target, value) => self.assignment(target, value),
            Statement::Emit(output, data) => {
                let indices = self.program.outputs[*output].declaration.indices.len();
                let (output, data) =
                    (number(*output), data.iter().enumerate().map(|(at, datum)| self.datum(datum, at < indices)));
                quote!(p.emit(#output, &[#(#data),*]);)
            }
            Statement::Evaluate(expr) => {
                // A result that is thrown away may be undefined.
                let expr = self.boxed_if_native(expr, false).unwrap_or_else(|| self.plain(expr));
                quote!(let _ = #expr;)
            }
            Statement::Block(block) => {
                let block = self.block(block);
                quote!({ #block })
            }
            Statement::If(condition, then, otherwise) => {
                let (condition, then, rest) = (self.plain(condition), self.block(then), self.block(otherwise));
                match &otherwise[..] {
                    [] => quote!(if #condition { #then }),
                    [Statement::If(..)] => quote!(if #condition { #then } else #rest),
                    _ => quote!(if #condition { #then } else { #rest }),
                }
            }
            Statement::Loop(looped) => self.looped(looped),
            Statement::Quantified(quantified) => self.quantified(quantified),
            Statement::Switch(subject, cases) => self.switch(subject, cases),
            Statement::Break | Statement::Continue => {
                let label =
                    if matches!(statement, Statement::Break) { &self.body.break_to } else { &self.body.continue_to };
                quote!(break #label;)
            }
            Statement::Return(value) => self.returned(value.as_ref()),
            Statement::Stop => quote!(return Ok(Flow::Stop);),
            Statement::Visit(root, Expr { op: Op::RunningVisitor(_), .. }) => {
                let node = self.node(root);
                self.attempt(root, quote!(p.visit(#node, visitor)))
            }
            Statement::Visit(root, visitor) => {
                let (node, visitor) = (self.node(root), self.borrowed(visitor));
                self.attempt(root, quote!(p.visit_with(#node, #visitor)))
            }
            Statement::Request(roots, visitor) => {
                let (roots, value) = (self.container(roots, "list"), self.plain(visitor));
                let request = self.attempt(visitor, quote!(p.request(#roots, #value)));
                quote!(#request return Ok(());)
            }
            Statement::Redirect(roots) => {
                let roots = self.container(roots, "list");
                quote!(return Ok(p.redirect(#roots));)
            }
            Statement::Gather(tallies) => {
                let tallies = tallies.iter().map(|id| self.name(*id));
                quote!(if !p.gather(&[#(#tallies),*])? { return Ok(()); })
            }
        }
    }

    /// A local container is moved, and may grow first.
    fn returned(&mut self, value: Option<&Expr>) -> TokenStream {
        let program = self.program;
        let is_local = |it: &&Expr| {
            Held::of(&it.ty) == Held::Value && it.variable().is_some_and(|id| program[id].storage == Storage::Local)
        };
        if let Some(sum) = value
            && let Some(local) = sum.operands.iter().find(is_local)
            && let Some(join) = self.join(local, sum)
        {
            return [join, self.returned(Some(local))].into_iter().collect();
        }
        let value = match value {
            Some(value) if is_local(&value) => self.place_of(value, false),
            Some(value) if self.body.returns_value => self.boxed(value),
            Some(value) => self.plain(value),
            None if self.body.returns_value => quote!(Value::Undefined),
            None => quote!(()),
        };
        quote!(return Ok(#value);)
    }

    /// A statement that can fail.
    pub(super) fn attempt(&self, culprit: &Expr, result: TokenStream) -> TokenStream {
        let value = self.at(culprit.span, result);
        quote!(#value;)
    }

    fn assignment(&mut self, target: &Expr, value: &Expr) -> TokenStream {
        match (&target.op, &target.operands[..]) {
            _ if let Some(join) = self.join(target, value) => join,
            (Op::Variable(id), _) => {
                let value =
                    if self.can_hand_over(*id, value) { self.call(value, Some(*id)) } else { self.plain(value) };
                self.write(*id, value)
            }
            (Op::Entry, [map, key]) if matches!(value.op, Op::Increase) => {
                let (map, key, amount) = (self.container(map, "map"), self.key(key), self.plain(&value.operands[0]));
                self.attempt(value, quote!(#map.add(#key, #amount)))
            }
            (Op::Entry, [map, key]) => {
                let (map, key, value) = (self.container(map, "map"), self.key(key), self.boxed(value));
                quote!(#map.insert(#key, #value);)
            }
            (_, [list, index])
                if Held::of(&value.ty) == Held::Int
                    && (value.variable().is_some() || !self.may_be_undefined(value)) =>
            {
                let (list, index, value) = (self.container(list, "list"), self.plain(index), self.plain(value));
                self.attempt(target, quote!(#list.set_int(#index, #value)))
            }
            (_, parts) => {
                let (list, index, value) =
                    (self.container(&parts[0], "list"), self.plain(&parts[1]), self.boxed(value));
                self.attempt(target, quote!(#list.set(#index, #value)))
            }
        }
    }

    /// Boa joins the indices of an emit as it joins strings, so one that is undefined is no fault.
    fn datum(&mut self, datum: &Expr, is_index: bool) -> TokenStream {
        let held = Held::of(&datum.ty);
        let value = match held {
            Held::Str if is_index => self.joined(datum),
            Held::Str => self.text(datum),
            _ => self.plain(datum),
        };
        match held {
            Held::Str => quote!(Datum::text(#value)),
            Held::Float => quote!(Datum::float(#value)),
            Held::Bool => quote!(Datum::int(#value as i64)),
            Held::Kind => {
                let names = member_names(&datum.ty);
                quote!(Datum::text(name(#names, #value)))
            }
            _ => quote!(Datum::int(#value)),
        }
    }

    fn label(&mut self, role: &str) -> Lifetime {
        self.labels += 1;
        Lifetime::new(&format!("'{role}_{}", self.labels), proc_macro2::Span::call_site())
    }

    /// Writes code in which `break`, and `continue` if a label is given for it, leave the labelled blocks.
    fn within<T>(&mut self, end: &Lifetime, pass: Option<&Lifetime>, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.body.break_to.replace(end.clone()), self.body.continue_to.clone());
        self.body.continue_to = pass.cloned().or(outer.1.clone());
        let code = write(self);
        (self.body.break_to, self.body.continue_to) = outer;
        code
    }

    fn looped(&mut self, Loop { condition, body, step, span }: &Loop) -> TokenStream {
        let (end, pass, count) = (self.label("loop"), self.label("pass"), self.at(*span, quote!(p.step())));
        let condition = condition.as_ref().map_or(quote!(true), |condition| self.plain(condition));
        let (body, step) = self.within(&end, Some(&pass), |generator| (generator.block(body), generator.block(step)));
        quote!(#end: while #condition { #count; #pass: { #body } #step })
    }

    fn quantified(
        &mut self,
        Quantified { quantifier, index, ranges, item, bind, condition, body }: &Quantified,
    ) -> TokenStream {
        let (end, pass, count) = (self.label("loop"), self.label("pass"), self.at(condition.span, quote!(p.step())));
        let (mut start, position) = (self.declare(*index, quote!(0)), self.read(*index));
        let advance = self.write(*index, quote!(i64::wrapping_add(#position, 1)));
        let (mut lengths, mut bind) = (Vec::new(), self.block(bind));
        if let (Some(item), Op::Field(field), [owner]) = (item, &ranges[0].op, &ranges[0].operands[..]) {
            let (node, role) = (self.node(owner), role(field, owner));
            start.extend(quote!(let owner: Node = #node; let items = owner.targets(#role);));
            lengths.push(quote!(items.len() as i64));
            bind.extend(self.declare(*item, quote!(owner.forest.node(items[#position as usize]))));
        }
        lengths.extend(ranges[lengths.len()..].iter().map(|range| self.length(range)));
        let (in_range, condition) = (quote!(#((#position < #lengths))&&*), self.plain(condition));
        if *quantifier == Quantifier::Ifall {
            let body = self.block(body);
            return quote!({
                #start
                let mut all = true;
                while all && #in_range { #count; #bind all = #condition; #advance }
                if all { #body }
            });
        }
        let body = self.within(&end, Some(&pass), |generator| generator.block(body));
        let once = (*quantifier == Quantifier::Exists).then(|| quote!(break #end;));
        quote!({ #start #end: while #in_range { #count; #bind if #condition { #pass: { #body #once } } #advance } })
    }

    /// Finds the case to start at, and runs every case from there on.
    fn switch(&mut self, subject: &Expr, cases: &[(Vec<Expr>, Block)]) -> TokenStream {
        let is_text = Held::of(&subject.ty) == Held::Str;
        let mut value = |expr: &Expr| if is_text { self.text(expr) } else { self.plain(expr) };
        let subject = value(subject);
        let arms = cases.iter().enumerate().map(|(position, (labels, _))| {
            let (position, values) = (number(position), labels.iter().map(&mut value).collect::<Vec<_>>());
            match labels {
                _ if labels.is_empty() => quote!(_ => #position),
                _ if labels.iter().all(Expr::is_literal) => quote!(#(#values)|* => #position),
                _ => quote!(subject if #(subject == #values)||* => #position),
            }
        });
        let arms: Vec<_> = arms.collect();
        let end = self.label("switch");
        let blocks = self
            .within(&end, None, |generator| cases.iter().map(|(_, block)| generator.block(block)).collect::<Vec<_>>());
        let positions = (0..cases.len()).map(number);
        quote!(#end: { let case: u32 = match #subject { #(#arms),* }; #(if case <= #positions { #blocks })* })
    }
}

/// Whether a statement of a long block does the same in a closure.
fn is_separable(statement: &Statement) -> bool {
    use Statement::*;
    let jumps = |it: &Statement| matches!(it, Break | Continue | Return(_) | Stop | Request(..) | Redirect(_));
    !matches!(statement, Declare(..)) && !statement.nested().any(jumps)
}
