//! Going over every statement and expression of a program.

use super::{Binary, Block, Expr, Op, Program, Statement, VariableId};

impl Program {
    /// Every statement of the top level, the functions and the clauses, outer ones first.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.bodies().flatten().flat_map(Statement::nested)
    }

    /// The top level, and the body of each function and clause.
    pub fn bodies(&self) -> impl Iterator<Item = &Block> {
        let clauses = self.sites.iter().flat_map(|site| &site.clauses).map(|clause| &clause.body);
        [&self.main].into_iter().chain(self.functions.iter().map(|function| &function.body)).chain(clauses)
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let clauses = self.sites.iter_mut().flat_map(|site| &mut site.clauses).map(|clause| &mut clause.body);
        let functions = self.functions.iter_mut().map(|function| &mut function.body);
        [&mut self.main].into_iter().chain(functions).chain(clauses)
    }

    /// Has every block rewritten, and then the blocks that it has after that.
    pub fn rewrite_blocks(&mut self, rewrite: &mut impl FnMut(&mut Block)) {
        let mut blocks: Vec<_> = self.bodies_mut().collect();
        while let Some(block) = blocks.pop() {
            rewrite(block);
            blocks.extend(block.iter_mut().flat_map(|statement| statement.parts_mut().1));
        }
    }

    /// Has every expression rewritten, and then the operands that it has after that.
    pub fn rewrite_expressions(&mut self, rewrite: &mut impl FnMut(&mut Expr)) {
        let (mut blocks, mut expressions): (Vec<_>, _) = (self.bodies_mut().collect(), Vec::new());
        while let Some(block) = blocks.pop() {
            for (own, inner) in block.iter_mut().map(Statement::parts_mut) {
                expressions.extend(own);
                blocks.extend(inner);
            }
        }
        while let Some(expr) = expressions.pop() {
            rewrite(expr);
            // The chain of a remembered call is done with.
            let open = if matches!(expr.op, Op::Remembered(..)) { 1 } else { usize::MAX };
            expressions.extend(expr.operands.iter_mut().take(open));
        }
    }

    /// Every expression, outer ones first.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.statements().flat_map(Statement::expressions).flat_map(Expr::nested)
    }
}

impl Statement {
    /// This statement and all within it.
    pub fn nested(&self) -> impl Iterator<Item = &Statement> {
        preorder(self, |statement, pending| pending.extend(statement.blocks().into_iter().flatten().rev()))
    }

    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Statement::Once(_, block) | Statement::Block(block) => vec![block],
            Statement::If(_, then, otherwise) => vec![then, otherwise],
            Statement::Loop(looped) => vec![&looped.body, &looped.step],
            Statement::Quantified(quantified) => vec![&quantified.bind, &quantified.body],
            Statement::Switch(_, cases) => cases.iter().map(|(_, block)| block).collect(),
            _ => Vec::new(),
        }
    }

    /// The expressions of this statement itself.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Statement::Declare(_, expr)
            | Statement::Evaluate(expr)
            | Statement::If(expr, ..)
            | Statement::Redirect(expr) => vec![expr],
            Statement::Assign(left, right) | Statement::Visit(left, right) | Statement::Request(left, right) => {
                vec![left, right]
            }
            Statement::Emit(_, data) => data.iter().collect(),
            Statement::Loop(looped) => looped.condition.iter().collect(),
            Statement::Quantified(quantified) => quantified.ranges.iter().chain([&quantified.condition]).collect(),
            Statement::Switch(subject, cases) => {
                [subject].into_iter().chain(cases.iter().flat_map(|(labels, _)| labels)).collect()
            }
            Statement::Return(value) => value.iter().collect(),
            Statement::Once(..) | Statement::Block(_) | Statement::Gather(_) => Vec::new(),
            Statement::Break | Statement::Continue | Statement::Stop => Vec::new(),
        }
    }

    /// The [`expressions`](Self::expressions) and the [`blocks`](Self::blocks), for a rewrite.
    pub fn parts_mut(&mut self) -> (Vec<&mut Expr>, Vec<&mut Block>) {
        use Statement::*;
        match self {
            Declare(_, expr) | Evaluate(expr) | Redirect(expr) => (vec![expr], Vec::new()),
            Assign(left, right) | Visit(left, right) | Request(left, right) => (vec![left, right], Vec::new()),
            Emit(_, data) => (data.iter_mut().collect(), Vec::new()),
            Return(value) => (value.iter_mut().collect(), Vec::new()),
            Once(_, block) | Block(block) => (Vec::new(), vec![block]),
            If(condition, then, otherwise) => (vec![condition], vec![then, otherwise]),
            Loop(super::Loop { condition, body, step, .. }) => (condition.iter_mut().collect(), vec![body, step]),
            Quantified(super::Quantified { ranges, bind, condition, body, .. }) => {
                (ranges.iter_mut().chain([condition]).collect(), vec![bind, body])
            }
            Switch(subject, cases) => {
                let (labels, blocks): (Vec<_>, _) = cases.iter_mut().map(|(labels, block)| (labels, block)).unzip();
                ([subject].into_iter().chain(labels.into_iter().flatten()).collect(), blocks)
            }
            Break | Continue | Stop | Gather(_) => Default::default(),
        }
    }

    /// The variable that the statement itself assigns to.
    pub fn written(&self) -> Option<VariableId> {
        if let Statement::Assign(target, _) = self { target.variable() } else { None }
    }

    /// The sign and the amount of `id = id + amount` or `id = id - amount`.
    pub fn step(&self, id: VariableId) -> Option<(i64, &Expr)> {
        let Statement::Assign(target, Expr { op: Op::Binary(op), operands, .. }) = self else { return None };
        let sign = [(Binary::Add, 1), (Binary::Subtract, -1)].into_iter().find(|(known, _)| known == op)?.1;
        (target.variable() == Some(id) && operands[0].variable() == Some(id)).then_some((sign, &operands[1]))
    }

    /// Whether the statement itself reads the variable or assigns to it.
    pub fn mentions(&self, id: VariableId) -> bool {
        self.written() == Some(id) || self.expressions().iter().any(|expr| expr.mentions(id))
    }

    /// Whether the statement itself can start a walk, or call one of the program's functions or traversals.
    pub fn may_run_code(&self) -> bool {
        matches!(self, Statement::Visit(..) | Statement::Request(..) | Statement::Redirect(_))
            || self.expressions().into_iter().any(Expr::may_run_code)
    }

    /// Whether control can go on to the next statement.
    pub fn can_complete(&self) -> bool {
        let completes = |block: &Block| block.iter().all(Statement::can_complete);
        match self {
            Statement::Return(_)
            | Statement::Stop
            | Statement::Redirect(_)
            | Statement::Break
            | Statement::Continue => false,
            Statement::Block(block) => completes(block),
            Statement::If(_, then, otherwise) => completes(then) || completes(otherwise),
            Statement::Loop(looped) => {
                let reaches_step = completes(&looped.body) || jumps(&looped.body, &Statement::Continue);
                looped.condition.is_some()
                    || jumps(&looped.body, &Statement::Break)
                    || reaches_step && jumps(&looped.step, &Statement::Break)
            }
            Statement::Switch(_, cases) => {
                cases.iter().any(|(_, block)| jumps(block, &Statement::Break))
                    || cases.last().is_none_or(|(_, block)| completes(block))
            }
            _ => true,
        }
    }
}

/// Whether a `break` or `continue` leaves the block.
fn jumps(block: &Block, jump: &Statement) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Break | Statement::Continue => std::mem::discriminant(statement) == std::mem::discriminant(jump),
        Statement::Loop(_) => false,
        Statement::Quantified(quantified) if quantified.quantifier != super::Quantifier::Ifall => false,
        Statement::Switch(..) if matches!(jump, Statement::Break) => false,
        _ => statement.blocks().into_iter().any(|block| jumps(block, jump)),
    })
}

impl Expr {
    /// This expression and all within it.
    pub fn nested(&self) -> impl Iterator<Item = &Expr> {
        preorder(self, |expr, pending| pending.extend(expr.operands.iter().rev()))
    }
}

fn preorder<'a, T>(root: &'a T, expand: impl Fn(&'a T, &mut Vec<&'a T>)) -> impl Iterator<Item = &'a T> {
    let (mut root, mut pending) = (Some(root), Vec::new());
    std::iter::from_fn(move || root.take().or_else(|| pending.pop()).inspect(|item| expand(item, &mut pending)))
}
