//! From an [`ast`] to a typed [`Program`], with every error found in one pass.

mod builtins;
mod call;
mod closure;
mod convert;
mod declaration;
mod expression;
mod legacy;
mod operator;
mod output;
mod quantifier;
mod scope;
mod statement;

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::{Expr, FunctionId, Op, Program, Type, VariableId};
use crate::source::Span;
use crate::syntax::ast;

/// Messages past this many would only bury the first ones.
const MAX_DIAGNOSTICS: usize = 100;

/// The program is there unless one of the diagnostics is an error.
pub fn check<'a>(statements: &[ast::Statement<'a>], text: &'a str) -> (Option<Program>, Vec<Diagnostic>) {
    let mut checker = Checker { text, is_python: legacy::is_python(text), ..Checker::default() };
    checker.program.main = checker.statements(statements);
    checker.warn_of_split_kinds();
    let Checker { program, mut diagnostics, .. } = checker;
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    let is_sound = diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
    (is_sound.then_some(program), diagnostics)
}

#[derive(Default)]
struct Checker<'a> {
    text: &'a str,
    program: Program,
    diagnostics: Vec<Diagnostic>,
    scopes: scope::Scopes<'a>,
    /// The functions and clauses around the code being checked, outermost first.
    frames: Vec<closure::Frame>,
    /// What `break` and `continue` would leave.
    jumps: statement::Jumps,
    /// By output, the types that emits must have.
    outputs: Vec<output::Shape>,
    /// The variables that were declared with a traversal.
    traversals: HashMap<VariableId, FunctionId>,
    is_python: bool,
}

impl Checker<'_> {
    fn report(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.len() < MAX_DIAGNOSTICS || diagnostic.severity == Severity::Error && !self.is_hopeless() {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Whether there are so many errors that no more will be shown.
    fn is_hopeless(&self) -> bool {
        self.diagnostics.len() >= MAX_DIAGNOSTICS && self.diagnostics.iter().any(|it| it.severity == Severity::Error)
    }

    /// Reports an error, and gives an expression to stand in for the faulty one.
    fn fail(&mut self, diagnostic: Diagnostic) -> Expr {
        let span = diagnostic.span;
        self.report(diagnostic);
        poison(span)
    }
}

/// Stands for an expression whose error has been reported.
fn poison(span: Span) -> Expr {
    Expr::leaf(Op::Default, Type::Error, span)
}
