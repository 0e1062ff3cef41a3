//! Globals that a visitor uses as the locals of its nodes, so that nothing carries over in them.
//!
//! ```text
//! before Method -> { push(saved, n); n = 0; depth++; }
//! before Statement -> n += depth;
//! after Method -> { o << n; n = pop(saved); depth--; }
//! ```
//!
//! Each node leaves `depth` and `saved` as it found them, and overwrites `n` before it reads it.

use boa_fuse_job::run::Phase;
use boa_fuse_job::schema::{Kind, NodeType};

use super::assumed::Assumed;
use crate::ir::{Block, Clause, Container, Expr, Op, Program, Site, Statement, Type, VariableId};

/// What runs for a node of one type and kind, from its `before` clause to its `after` clause or its `stop`. The
/// children are walked somewhere between, and each of those has a passage of its own.
type Passage<'a> = Vec<&'a Statement>;

pub struct Scopes<'a> {
    program: &'a Program,
    passages: Vec<Passage<'a>>,
    /// All statements but those of the site.
    outside: Vec<&'a Statement>,
}

impl<'a> Scopes<'a> {
    pub fn new(program: &'a Program, site: &'a Site) -> Self {
        let mut passages = Vec::new();
        for &ty in NodeType::ALL {
            let clause = |phase| site.clauses.iter().find(|it| it.phase == phase && it.types.contains(&ty));
            let clauses = [clause(Phase::Before), clause(Phase::After)];
            let kinds = 0..ty.info().kinds().map_or(1, |kinds| kinds.info().names.len() as Kind);
            passages.extend(kinds.map(|kind| passage(program, clauses, kind)).filter(|it| !it.is_empty()));
        }
        passages.dedup_by(|left, right| {
            left.iter().copied().map(std::ptr::from_ref).eq(right.iter().copied().map(std::ptr::from_ref))
        });
        let others = program.bodies().filter(|body| !site.clauses.iter().any(|it| std::ptr::eq(&it.body, *body)));
        Scopes { program, passages, outside: others.flatten().flat_map(Statement::nested).collect() }
    }

    /// Whether it is an int, or a stack of scalars, whose changes each node takes back.
    pub fn restores(&self, id: VariableId) -> bool {
        let is_alone = match &self.program[id].ty {
            Type::Int => !self.outside.iter().any(|it| it.written() == Some(id)),
            Type::Container(Container::Stack, item) => item.is_scalar() && self.is_private(id) && self.starts_empty(id),
            _ => false,
        };
        is_alone && self.passages.iter().all(|passage| self.is_balanced(passage, id))
    }

    /// Whether it is an int that a node sets before anything can depend on its value.
    pub fn overwrites(&self, id: VariableId) -> bool {
        let is_sound = |passage: &Passage<'_>| {
            let mut is_set = false;
            passage.iter().all(|statement| {
                if self.saves(statement, id) {
                    // What comes back from the stack may be older than this node.
                    is_set &= statement.written().is_none();
                    return true;
                }
                let is_sound = statement.nested().all(|it| is_set || is_blind(it, id));
                is_set |= statement.written() == Some(id) && statement.step(id).is_none();
                is_sound
            })
        };
        self.program[id].ty == Type::Int && self.is_private(id) && self.passages.iter().all(is_sound)
    }

    fn is_balanced(&self, passage: &Passage<'_>, id: VariableId) -> bool {
        let height = passage.iter().try_fold(0, |height: i64, statement| match change(statement, id) {
            Some(change) => height.checked_add(change).filter(|height| *height >= 0),
            None => {
                let keeps = |it: &Statement| only_looks(it, id, &self.program[id].ty) && (height == 0 || !leaves(it));
                statement.nested().all(keeps).then_some(height)
            }
        });
        height == Some(0)
    }

    /// Whether it is `push(s, id)` or `id = pop(s)`, and that stack has no other use.
    fn saves(&self, statement: &Statement, id: VariableId) -> bool {
        saved_on(statement, id).is_some_and(|stack| {
            let mut all = self.passages.iter().flatten().flat_map(|it| it.nested());
            all.all(|it| !it.mentions(stack) || saved_on(it, id) == Some(stack)) && self.restores(stack)
        })
    }

    fn is_private(&self, id: VariableId) -> bool {
        !self.outside.iter().any(|it| it.mentions(id))
    }

    fn starts_empty(&self, id: VariableId) -> bool {
        self.outside
            .iter()
            .any(|it| matches!(it, Statement::Declare(declared, Expr { op: Op::Default, .. }) if *declared == id))
    }
}

fn passage<'a>(program: &Program, clauses: [Option<&'a Clause>; 2], kind: Kind) -> Passage<'a> {
    fn unfold<'a>(block: &'a Block, assumed: Option<&Assumed>, passage: &mut Passage<'a>) {
        for statement in block {
            match statement {
                Statement::Block(block) => unfold(block, assumed, passage),
                Statement::If(condition, then, otherwise)
                    if let Some(holds) = assumed.and_then(|it| it.test(condition)) =>
                {
                    unfold(if holds { then } else { otherwise }, assumed, passage)
                }
                _ => passage.push(statement),
            }
        }
    }
    let mut passage = Vec::new();
    for clause in clauses.into_iter().flatten() {
        let node = clause.node.filter(|node| program[*node].reassigned.is_none());
        unfold(&clause.body, node.map(|node| Assumed { node, kind }).as_ref(), &mut passage);
    }
    passage.truncate(passage.iter().position(|it| leaves(it)).map_or(usize::MAX, |end| end + 1));
    passage
}

fn leaves(statement: &Statement) -> bool {
    matches!(statement, Statement::Stop | Statement::Redirect(_) | Statement::Return(_))
}

/// By how much the statement changes an int, or the height of a stack.
fn change(statement: &Statement, id: VariableId) -> Option<i64> {
    let is_pop = |call: &Expr| call.calls("pop") && call.operands[0].variable() == Some(id);
    match (statement, statement.step(id)) {
        (_, Some((sign, Expr { op: Op::Int(amount), .. }))) => amount.checked_mul(sign),
        (Statement::Evaluate(call), _) if let Some([stack, item]) = call.arguments("push") => {
            (stack.variable() == Some(id) && reads_only(item, id)).then_some(1)
        }
        (Statement::Evaluate(call) | Statement::Declare(_, call), _) => is_pop(call).then_some(-1),
        (Statement::Assign(target, call), _) => (is_pop(call) && !target.mentions(id)).then_some(-1),
        _ => None,
    }
}

/// Whether the statement itself leaves the variable as it is, and gives a stack no other name.
fn only_looks(statement: &Statement, id: VariableId, ty: &Type) -> bool {
    statement.written() != Some(id) && (ty.is_scalar() || statement.expressions().iter().all(|it| reads_only(it, id)))
}

fn reads_only(expr: &Expr, stack: VariableId) -> bool {
    let looks = !expr.mutates() && expr.ty.is_scalar() && matches!(expr.op, Op::Builtin(_) | Op::Length);
    let is_safe = |operand: &Expr| looks && operand.variable().is_some() || reads_only(operand, stack);
    expr.variable() != Some(stack) && expr.operands.iter().all(is_safe)
}

/// Whether the statement itself does the same whatever the int's value, but for what it makes of that int.
fn is_blind(statement: &Statement, id: VariableId) -> bool {
    match (statement, statement.step(id)) {
        (_, Some((_, amount))) => !amount.mentions(id),
        (Statement::Assign(target, value), _) if target.variable() == Some(id) => !value.mentions(id),
        _ => !statement.mentions(id),
    }
}

/// The stack of `push(stack, id)` or `id = pop(stack)`.
fn saved_on(statement: &Statement, id: VariableId) -> Option<VariableId> {
    let (stack, int) = match statement {
        Statement::Evaluate(call) if let Some([stack, int]) = call.arguments("push") => (stack, int),
        Statement::Assign(int, call) => (call.arguments("pop")?.first()?, int),
        _ => return None,
    };
    stack.variable().filter(|_| int.variable() == Some(id))
}
