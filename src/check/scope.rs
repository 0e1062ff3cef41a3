//! What names mean.

use std::collections::HashMap;

use super::{Checker, builtins};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Initial, Op, Storage, Type, Variable, VariableId};
use crate::source::Span;
use crate::syntax::ast::Name;

#[derive(Clone)]
pub enum Meaning {
    /// With the number of frames around its declaration.
    Variable(VariableId, usize),
    Output(usize),
    Type(Type),
}

#[derive(Default)]
pub struct Scopes<'a> {
    /// For each name, its declarations from the outermost scope in.
    names: HashMap<&'a str, Vec<(Meaning, Span)>>,
    /// The names in order of declaration, and where each open scope starts among them.
    declared: Vec<&'a str>,
    starts: Vec<usize>,
}

impl<'a> Scopes<'a> {
    pub fn find(&self, name: &str) -> Option<&Meaning> {
        self.names.get(name)?.last().map(|(meaning, _)| meaning)
    }

    fn add(&mut self, name: Name<'a>, meaning: Meaning) {
        self.names.entry(name.text).or_default().push((meaning, name.span));
        self.declared.push(name.text);
    }

    pub fn is_top_level(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn visible(&self, wanted: fn(&Meaning) -> bool) -> impl Iterator<Item = &'a str> {
        self.declared.iter().copied().filter(move |name| self.find(name).is_some_and(wanted))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.starts.push(self.scopes.declared.len());
        let result = check(self);
        let Scopes { names, declared, starts } = &mut self.scopes;
        for name in declared.drain(starts.pop().unwrap_or_default()..) {
            names.get_mut(name).and_then(Vec::pop);
        }
        result
    }

    /// Gives a name its meaning. Only a parameter may hide an outer name.
    pub(super) fn bind(&mut self, name: Name<'a>, meaning: Meaning, is_parameter: bool) {
        let Scopes { names, declared, starts } = &self.scopes;
        let is_sibling = || declared[starts.last().copied().unwrap_or_default()..].contains(&name.text);
        if let Some((_, first)) = names.get(name.text).and_then(|meanings| meanings.last())
            && (!is_parameter || is_sibling())
        {
            let error = Diagnostic::error(name.span, format!("`{}` is already declared", name.text));
            self.report(error.related(*first, "first declared here").help("choose another name, or assign with `=`"));
        } else if matches!(name.text, "input" | "true" | "false") && !is_parameter {
            self.report(Diagnostic::error(name.span, format!("`{}` is predefined, and cannot be declared", name.text)));
        }
        self.scopes.add(name, meaning);
    }

    /// Brings a variable back into scope.
    pub(super) fn rebind(&mut self, name: Name<'a>, id: VariableId) {
        self.scopes.add(name, Meaning::Variable(id, self.frames.len()));
    }

    /// A variable that no name leads to.
    pub(super) fn temporary(&mut self, name: &str, ty: Type, span: Span) -> VariableId {
        let (storage, initial) = (Storage::Local, Initial::MaybeUndefined);
        self.program.variables.push(Variable { name: name.to_owned(), ty, span, storage, reassigned: None, initial });
        VariableId(self.program.variables.len() - 1)
    }

    pub(super) fn variable(&mut self, name: Name<'a>, ty: Type, is_parameter: bool) -> VariableId {
        let id = self.temporary(name.text, ty, name.span);
        if self.scopes.is_top_level() {
            self.program.variables[id.0].storage = Storage::Global;
        }
        self.bind(name, Meaning::Variable(id, self.frames.len()), is_parameter);
        id
    }

    /// Reads a variable that was declared inside that many frames. The frames in between capture it.
    pub(super) fn read(&mut self, id: VariableId, depth: usize, span: Span) -> Expr {
        let variable = &mut self.program.variables[id.0];
        if !variable.is_global() {
            for frame in &mut self.frames[depth..] {
                variable.storage = Storage::Captured;
                frame.captures.insert(id);
            }
        }
        Expr::leaf(Op::Variable(id), variable.ty.clone(), span)
    }

    pub(super) fn name(&mut self, Name { text, span }: Name<'a>) -> Expr {
        let float = |number| Expr::leaf(Op::Float(number), Type::Float, span);
        let error = |what: &str| Diagnostic::error(span, format!("`{text}` is {what}"));
        match (self.scopes.find(text), text) {
            (Some(&Meaning::Variable(id, depth)), _) => self.read(id, depth, span),
            (Some(Meaning::Output(_)), _) => {
                self.fail(error("an output, which has no value").help(format!("send it values with `{text} << ...`")))
            }
            (None, "input") => Expr::leaf(Op::Input, Type::Node(boa_fuse_job::schema::NodeType::Project), span),
            (None, "true" | "false") => Expr::leaf(Op::Bool(text == "true"), Type::Bool, span),
            (None, "PI") => float(std::f64::consts::PI),
            (None, "Inf" | "inf") => float(f64::INFINITY),
            (None, "NaN" | "nan") => float(f64::NAN),
            _ if self.find_type(text).is_some() => self.fail(error("a type, not a value")),
            _ if builtins::named(text).next().is_some() => {
                self.fail(error("a built-in function, which can only be called").help(format!("write `{text}(...)`")))
            }
            _ if self.is_hopeless() => super::poison(span),
            _ => {
                let known = self.scopes.visible(|meaning| matches!(meaning, Meaning::Variable(..)));
                let known = known.chain(["input", "true", "false"]).chain(Type::predefined().map(|(name, _)| name));
                let error = error("not declared").suggest(text, known);
                self.fail(error)
            }
        }
    }

    pub(super) fn find_type(&self, name: &str) -> Option<Type> {
        if let Some(Meaning::Type(ty)) = self.scopes.find(name) {
            return Some(ty.clone());
        }
        Type::named(name).or_else(|| match name {
            "traversal" => Some(Type::Traversal(Type::Void.into())),
            "fixp" => Some(Type::Fixp(Type::Void.into())),
            _ => builtins::opaque_types().find(|opaque| *opaque == name).map(Type::Opaque),
        })
    }
}
