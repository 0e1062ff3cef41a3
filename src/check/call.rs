//! Calls of the program's functions, of built-ins, and of the few forms that only look like calls.

use super::scope::Meaning;
use super::{Checker, builtins, poison};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Op, Statement, Type};
use crate::plural::count;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Name};

/// The overloads that an error lists.
const SHOWN_OVERLOADS: usize = 8;

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, callee: &ast::Expr<'a>, arguments: &[ast::Expr<'a>], span: Span) -> Expr {
        if let Some(name) = self.builtin_name(callee) {
            return self.builtin(name, arguments, span);
        }
        let function = self.value(callee);
        let Type::Function(signature) = function.ty.clone() else {
            arguments.iter().for_each(|argument| _ = self.value(argument));
            return match function.ty {
                Type::Error => poison(span),
                ty => self.fail(Diagnostic::error(callee.span, format!("`{ty}` is not a function"))),
            };
        };
        if arguments.len() != signature.parameters.len() {
            let wanted = count(signature.parameters.len(), "argument");
            let error = Diagnostic::error(span, format!("this function takes {wanted}, not {}", arguments.len()));
            self.report(error.note(format!("its type is `{}`", function.ty)));
        }
        let arguments =
            arguments.iter().zip(&signature.parameters).map(|(it, parameter)| self.typed(it, &parameter.ty));
        Expr::new(Op::Call, [function].into_iter().chain(arguments).collect(), signature.result.clone(), span)
    }

    /// The callee's name, unless it is one of the program's functions. Other variables hide no built-in.
    pub(super) fn builtin_name(&self, callee: &ast::Expr<'a>) -> Option<Name<'a>> {
        let ExprKind::Name(name) = callee.kind else { return None };
        let Some(Meaning::Variable(id, _)) = self.scopes.find(name.text) else { return Some(name) };
        let is_builtin =
            || matches!(name.text, "def" | "current" | "visit") || builtins::named(name.text).next().is_some();
        (!matches!(self.program[*id].ty, Type::Function(_) | Type::Error) && is_builtin()).then_some(name)
    }

    fn builtin(&mut self, name: Name<'a>, arguments: &[ast::Expr<'a>], span: Span) -> Expr {
        match (name.text, arguments) {
            ("def", [operand]) => return Expr::new(Op::IsDefined, vec![self.value(operand)], Type::Bool, span),
            ("current", [operand]) => return self.current(operand, span),
            ("regex", [operand, base @ ..]) => return self.regex(operand, base, span),
            ("def" | "current" | "regex", _) => {
                return self.fail(Diagnostic::error(span, format!("`{}` takes one argument", name.text)));
            }
            ("visit", _) => return self.fail(Diagnostic::error(span, "`visit` is a statement, and has no result")),
            _ => {}
        }
        let mut values: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
        if name.text == "getvalue" && values.len() == 1 {
            values.push(self.running_traversal(span));
        }
        if builtins::named(name.text).next().is_none() {
            let known =
                builtins::names().chain(self.scopes.visible(|meaning| matches!(meaning, Meaning::Variable(..))));
            let error = Diagnostic::error(name.span, format!("there is no function `{}`", name.text));
            let error =
                error.suggest(name.text, known.chain(["def", "visit", "current"]).filter(|it| !it.contains('.')));
            return self.fail(error);
        }
        if values.iter().any(|value| value.ty.has_error()) {
            return poison(span);
        }
        if name.text == "len" && matches!(&values[..], [list] if list.ty.array_item().is_some()) {
            return Expr::new(Op::Length, values, Type::Int, span);
        }
        // As in Boa, this cast does not use its operand, which may therefore be undefined.
        if name.text == "string" && matches!(&values[..], [text] if text.ty == Type::String) {
            return values.remove(0);
        }
        match builtins::resolve(name.text, &mut values, span) {
            Some(call) => {
                match name.text {
                    "match" | "matchstrs" | "matchposns" => self.check_pattern(call.operands.first()),
                    "split" | "splitn" | "splitall" => self.check_pattern(call.operands.get(1)),
                    "traverse" => self.check_traversed_graph(&call),
                    _ => {}
                }
                call
            }
            None => self.fail(no_overload(name, &values, span)),
        }
    }

    /// The cast that a built-in of the type's name makes. Without one, the value comes back.
    pub(super) fn cast(&self, value: Expr, ty: &Type) -> Result<Expr, Expr> {
        let (span, mut arguments) = (value.span, vec![value]);
        builtins::resolve(&ty.to_string(), &mut arguments, span).ok_or_else(|| arguments.remove(0))
    }

    /// A faulty regular expression is better found now than after a long run.
    fn check_pattern(&mut self, pattern: Option<&Expr>) {
        if let Some(Expr { op: Op::String(pattern), span, .. }) = pattern
            && let Err(why) = boa_fuse_services::check_regex(pattern)
        {
            self.report(Diagnostic::error(*span, why));
        }
    }

    fn current(&mut self, operand: &ast::Expr<'a>, span: Span) -> Expr {
        let ty = if let ExprKind::Name(name) = operand.kind { self.named_type(name) } else { Type::Void };
        match ty {
            Type::Node(node) => Expr::leaf(Op::Current(node), ty, span),
            Type::Error => poison(span),
            _ => self.fail(Diagnostic::error(operand.span, "`current` takes a node type, as in `current(Method)`")),
        }
    }

    /// A pattern for the literals of a type.
    fn regex(&mut self, operand: &ast::Expr<'a>, base: &[ast::Expr<'a>], span: Span) -> Expr {
        let name = if let ExprKind::Name(name) = operand.kind { name.text } else { "" };
        let pattern = match (name, base) {
            ("int", []) => "[-+]?(0[xX][0-9a-fA-F]+|[0-9]+)",
            ("int", [ast::Expr { kind: ExprKind::Int(8), .. }]) => "[-+]?[0-7]+",
            ("int", [ast::Expr { kind: ExprKind::Int(10), .. }]) => "[-+]?[0-9]+",
            ("int", [ast::Expr { kind: ExprKind::Int(16), .. }]) => "[-+]?(0[xX])?[0-9a-fA-F]+",
            ("float", []) => r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?",
            _ => {
                return self
                    .fail(Diagnostic::error(span, "`regex` takes `float`, or `int` with a base of 8, 10 or 16"));
            }
        };
        Expr::leaf(Op::String(pattern.to_owned()), Type::String, span)
    }

    pub(super) fn visit(&mut self, arguments: &[ast::Expr<'a>], span: Span) -> Statement {
        let (node, visitor) = match arguments {
            [node] => (self.value(node), self.running_visitor(span)),
            [node, visitor] => (self.value(node), self.typed(visitor, &Type::Visitor)),
            _ => (self.fail(Diagnostic::error(span, "`visit` takes a node and a visitor")), poison(span)),
        };
        if !matches!(node.ty, Type::Node(_) | Type::Error) {
            let error =
                Diagnostic::error(node.span, "only a node can be visited").label(format!("this is `{}`", node.ty));
            self.report(match node.ty.array_item() {
                Some(_) => error.help("visit its items with `foreach (i: int; def(items[i])) visit(items[i]);`"),
                None => error,
            });
        }
        Statement::Visit(node, visitor)
    }
}

fn no_overload(name: Name<'_>, arguments: &[Expr], span: Span) -> Diagnostic {
    let found: Vec<_> = arguments.iter().map(|argument| argument.ty.to_string()).collect();
    let error = Diagnostic::error(span, format!("`{}` cannot take these arguments", name.text));
    let error = error.label(format!("found `({})`", found.join(", ")));
    builtins::named(name.text)
        .take(SHOWN_OVERLOADS)
        .fold(error, |error, builtin| error.note(format!("expected `{}`", builtin.signature)))
}
