//! Assignments and control flow.

use boa_fuse_job::run::Phase;

use super::Checker;
use super::closure::Role;
use super::scope::Meaning;
use crate::diagnostic::Diagnostic;
use crate::ir::{Binary, Block, Expr, Loop, Op, Statement, Type};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, StatementKind};

#[derive(Clone, Copy, Default)]
pub struct Jumps {
    can_break: bool,
    can_continue: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn statements(&mut self, statements: &[ast::Statement<'a>]) -> Block {
        statements.iter().filter_map(|statement| self.statement(statement)).collect()
    }

    /// A statement in a scope of its own.
    pub(super) fn body(&mut self, body: &ast::Statement<'a>) -> Block {
        let statements = if let StatementKind::Block(block) = &body.kind { block } else { std::slice::from_ref(body) };
        self.scoped(|checker| checker.statements(statements))
    }

    pub(super) fn loop_body(&mut self, body: &ast::Statement<'a>) -> Block {
        let outer = std::mem::replace(&mut self.jumps, Jumps { can_break: true, can_continue: true });
        let body = self.body(body);
        self.jumps = outer;
        body
    }

    fn statement(&mut self, statement: &ast::Statement<'a>) -> Option<Statement> {
        let span = statement.span;
        Some(match &statement.kind {
            StatementKind::Block(_) => Statement::Block(self.body(statement)),
            StatementKind::Type(name, ty) => {
                self.type_declaration(*name, ty);
                return None;
            }
            StatementKind::Declare { is_static, name, ty, value } => {
                self.declaration(*is_static, *name, ty.as_ref(), value.as_ref())?
            }
            StatementKind::Assign { target, operator, value } => self.assignment(target, *operator, value)?,
            StatementKind::Emit { target, value, weight } => self.emit(target, value, weight.as_ref(), span)?,
            StatementKind::Evaluate(expr) => match &expr.kind {
                ExprKind::Call(callee, arguments)
                    if self.builtin_name(callee).is_some_and(|name| name.text == "visit") =>
                {
                    self.visit(arguments, span)
                }
                _ => Statement::Evaluate(self.expression(expr)),
            },
            StatementKind::If { condition, then, otherwise } => Statement::If(
                self.typed(condition, &Type::Bool),
                self.body(then),
                otherwise.as_ref().map(|otherwise| self.body(otherwise)).unwrap_or_default(),
            ),
            StatementKind::Loop { start, condition, step, body } => self.scoped(|checker| {
                let start = start.as_ref().and_then(|start| checker.statement(start));
                let condition = condition.as_ref().map(|condition| checker.typed(condition, &Type::Bool));
                let condition = condition.filter(|condition| !matches!(condition.op, Op::Bool(true)));
                let step = step.as_ref().map(|step| checker.body(step)).unwrap_or_default();
                let looped = Statement::Loop(Loop { condition, body: checker.loop_body(body), step, span });
                Statement::Block(start.into_iter().chain([looped]).collect())
            }),
            StatementKind::Do { body, condition } => {
                let (body, condition) = (self.loop_body(body), self.typed(condition, &Type::Bool));
                let step = match condition.op {
                    Op::Bool(true) => Vec::new(),
                    _ => vec![Statement::If(condition, Vec::new(), vec![Statement::Break])],
                };
                Statement::Loop(Loop { condition: None, body, step, span })
            }
            StatementKind::Quantified { quantifier, name, ty, condition, body } => {
                self.scoped(|checker| checker.quantified(*quantifier, *name, ty, condition, body))
            }
            StatementKind::Switch { subject, cases } => self.switch(subject, cases),
            StatementKind::Return(value) => self.result(value.as_ref(), span),
            StatementKind::Break if self.jumps.can_break => Statement::Break,
            StatementKind::Continue if self.jumps.can_continue => Statement::Continue,
            StatementKind::Stop if matches!(self.role(), Some(Role::Clause(Phase::Before, ..))) => Statement::Stop,
            StatementKind::Break => self.misplaced(span, "`break` belongs in a loop, a quantifier or a `switch`"),
            StatementKind::Continue => self.misplaced(span, "`continue` belongs in a loop or a quantifier"),
            StatementKind::Stop => self.misplaced(span, "`stop` belongs in a `before` clause of a visitor"),
        })
    }

    /// Moves an expression into a new variable, and gives the declaration.
    pub(super) fn evaluate_once(&mut self, expr: &mut Expr) -> Statement {
        let id = self.temporary("part", expr.ty.clone(), expr.span);
        let read = Expr::leaf(Op::Variable(id), expr.ty.clone(), expr.span);
        Statement::Declare(id, std::mem::replace(expr, read))
    }

    fn role(&self) -> Option<Role> {
        self.frames.last().map(|frame| frame.role.clone())
    }

    fn misplaced(&mut self, span: Span, title: &str) -> Statement {
        Statement::Evaluate(self.fail(Diagnostic::error(span, title)))
    }

    fn result(&mut self, value: Option<&ast::Expr<'a>>, span: Span) -> Statement {
        let expected = match self.role() {
            Some(Role::Function(result) | Role::Traversal(result, _)) => result,
            Some(Role::Clause(..)) => {
                return self.misplaced(span, "a visitor's clause cannot `return`; `stop` ends a `before`");
            }
            None => return self.misplaced(span, "`return` belongs in a function"),
        };
        Statement::Return(match (value, expected) {
            (None, Type::Void | Type::Error) => None,
            (None, ty) => Some(self.fail(Diagnostic::error(span, format!("this function must return `{ty}`")))),
            (Some(value), Type::Void) => {
                let error = Diagnostic::error(value.span, "this function is declared without a result");
                Some(self.fail(error.help("name the result's type after the parameters, as in `function(): int`")))
            }
            (Some(value), ty) => Some(self.typed(value, &ty)),
        })
    }

    fn switch(
        &mut self,
        subject: &ast::Expr<'a>,
        cases: &[(Vec<ast::Expr<'a>>, Vec<ast::Statement<'a>>)],
    ) -> Statement {
        let mut subject = self.value(subject);
        if !subject.ty.is_enum() && !matches!(subject.ty, Type::Int | Type::String | Type::Error) {
            let error = Diagnostic::error(subject.span, "a `switch` takes an int, a string or an enumeration");
            subject = self.fail(error.label(format!("this is `{}`", subject.ty)));
        }
        let can_break = std::mem::replace(&mut self.jumps.can_break, true);
        let cases = cases.iter().map(|(labels, body)| {
            let labels = labels.iter().map(|label| self.typed(label, &subject.ty)).collect();
            (labels, self.scoped(|checker| checker.statements(body)))
        });
        let cases = cases.collect();
        self.jumps.can_break = can_break;
        Statement::Switch(subject, cases)
    }

    fn assignment(
        &mut self,
        target: &ast::Expr<'a>,
        operator: Option<Binary>,
        value: &ast::Expr<'a>,
    ) -> Option<Statement> {
        let (root, _) = super::output::unindexed(target);
        if let ExprKind::Name(name) = root.kind
            && let Some(Meaning::Output(_)) = self.scopes.find(name.text)
        {
            self.report(
                Diagnostic::error(target.span, "an output cannot be assigned to").help("send it a value with `<<`"),
            );
            return None;
        }
        let (mut target, mut value) = (self.value(target), self.value(value));
        match &target.op {
            Op::Variable(id) => _ = self.program.variables[id.0].reassigned.get_or_insert(target.span),
            Op::Item | Op::Entry if !matches!(target.operands[0].op, Op::Field(_)) => {}
            _ if target.ty == Type::Error => return None,
            Op::Item | Op::Field(_) | Op::Input | Op::Builtin(_) => {
                return Some(self.misplaced(target.span, "the input and its nodes cannot be changed"));
            }
            _ => {
                return Some(
                    self.misplaced(target.span, "only a variable, an item or a field of a tuple can be assigned to"),
                );
            }
        }
        let mut block = Vec::new();
        if let Some(operator) = operator {
            // The target is both read and written, and its parts must be evaluated once.
            block.extend(
                target.operands.iter_mut().filter(|part| !part.is_literal()).map(|part| self.evaluate_once(part)),
            );
            value = self.binary(operator, target.span.to(value.span), target.clone(), value);
        }
        let value = self.convert(value, &target.ty);
        block.push(Statement::Assign(target, value));
        if block.len() == 1 { block.pop() } else { Some(Statement::Block(block)) }
    }
}
