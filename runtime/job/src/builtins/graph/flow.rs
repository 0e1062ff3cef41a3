//! Control-flow graphs, built in one pass over the statements.

use std::mem::{replace, take};
use std::rc::Rc;

use super::model::{Body, Edge, Form, Graph, Handle, Id, Label, Step};
use crate::forest::Builder;
use crate::schema::{
    EnumType, Expression, ExpressionKind, GraphNodeKind, Method, NodeType, Statement, StatementKind, Variable,
};
use crate::{Node, Program, Result, Value};

/// A method's control-flow graph. It has no nodes if the method has no body, and is undefined if a `break` or
/// `continue` has nowhere to go.
///
/// Boa: `getcfg(Method): CFG`
pub fn getcfg(program: &Program, method: Node) -> Result<Value> {
    Ok(build(program, method, false)?.map_or(Value::Undefined, Handle::value))
}

/// With `assigns_parameters`, the body begins by assigning 1 to each parameter.
pub(super) fn build(program: &Program, method: Node, assigns_parameters: bool) -> Result<Option<Rc<Graph>>> {
    let steps = Vec::with_capacity(16);
    let mut flow = Flow {
        body: Body { method, steps, has_loop: false, has_branch: false, has_nested_branch: false },
        edges: Vec::with_capacity(16),
        loose: Vec::new(),
        jumps: Vec::new(),
        branch_depth: 0,
    };
    if method.has(Method::statements) {
        flow.add(Step::new(GraphNodeKind::ENTRY, "ENTRY"));
        if assigns_parameters {
            parameter_assignments(program, method).into_iter().for_each(|assignment| flow.expression(assignment));
        }
        method.nodes(Method::statements).for_each(|statement| flow.statement(statement, ""));
        flow.land(0, Jump::Exit);
        flow.add(Step::new(GraphNodeKind::ENTRY, "EXIT"));
    }
    program.work(flow.edges.len())?;
    Ok(flow.jumps.is_empty().then(|| Rc::new(Graph::new(Form::Flow, Rc::new(flow.body), flow.edges))))
}

fn parameter_assignments(program: &Program, method: Node) -> Vec<Node> {
    let mut builder = Builder::default();
    let mut assign = |parameter: Node| {
        let assignment = builder.open();
        let target = (ExpressionKind::VARACCESS, Expression::variable, parameter.text(Variable::name));
        for (kind, role, text) in [target, (ExpressionKind::LITERAL, Expression::literal, "1")] {
            let operand = builder.open();
            builder.text(role, text);
            let operand = builder.close(operand, NodeType::Expression, kind);
            builder.edge(Expression::expressions, operand);
        }
        builder.close(assignment, NodeType::Expression, ExpressionKind::ASSIGN)
    };
    let assignments: Vec<_> = method.nodes(Method::arguments).map(&mut assign).collect();
    let forest = program.keep_columns(builder.finish());
    assignments.into_iter().map(|index| forest.node(index)).collect()
}

struct Flow {
    body: Body,
    edges: Vec<Edge>,
    /// The edges that will lead to the next node.
    loose: Vec<(Id, Label)>,
    /// The nodes that jump to a place that has not been reached yet.
    jumps: Vec<(Id, Jump)>,
    branch_depth: u32,
}

/// Where a jump goes, with its label if it has one.
#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break(&'static str),
    Continue(&'static str),
    Exit,
}

impl Flow {
    /// `label` is the one that stands before the statement, or nothing.
    fn statement(&mut self, statement: Node, label: &'static str) {
        use StatementKind::*;
        let first = statement.node(Statement::expressions);
        let plain = |name| Step { statement: Some(statement), ..Step::new(GraphNodeKind::OTHER, name) };
        let target = || first.map_or("", |label| label.text(Expression::literal));
        let or = |name: &'static str, default| if name.is_empty() { default } else { name };
        match statement.kind() {
            EMPTY => {}
            BLOCK => self.block(statement),
            EXPRESSION | YIELD_IMPLICIT => first.into_iter().for_each(|expression| self.expression(expression)),
            IF => self.branch(statement, Self::conditional),
            SWITCH => self.branch(statement, Self::switch),
            FOR | FOREACH | FORIN | WHILE => self.head_tested_loop(statement, label),
            DO => self.tail_tested_loop(statement, label),
            TRY => self.attempt(statement),
            RETURN => self.jump(Step { expression: first, ..plain("END[return]") }, Jump::Exit),
            THROW | RAISE => {
                self.body.has_branch = true;
                self.jump(plain("END[throw]"), Jump::Exit);
            }
            BREAK => self.jump(plain(or(target(), "[BREAK]")), Jump::Break(target())),
            CONTINUE => self.jump(plain(or(target(), "[CONTINUE]")), Jump::Continue(target())),
            LABEL => {
                let mark = self.jumps.len();
                statement.nodes(Statement::statements).for_each(|inner| self.statement(inner, target()));
                self.land(mark, Jump::Break(target()));
            }
            CASE | DEFAULT => {
                self.add(plain(first.map_or("default", |value| or(target(), value.text(Expression::variable)))));
                self.block(statement);
            }
            SYNCHRONIZED | WITH => {
                self.add(Step { expression: first, ..Step::new(GraphNodeKind::OTHER, "") });
                self.block(statement);
            }
            kind => {
                self.add(plain(EnumType::StatementKind.info().names[kind as usize]));
                self.block(statement);
            }
        }
    }

    fn block(&mut self, parent: Node) {
        parent.nodes(Statement::statements).for_each(|statement| self.statement(statement, ""));
    }

    fn expression(&mut self, expression: Node) {
        let step = match (expression.kind(), expression.text(Expression::method)) {
            (ExpressionKind::METHODCALL, "super") => Step::new(GraphNodeKind::METHOD, "<init>"),
            (ExpressionKind::METHODCALL, name) => Step::new(GraphNodeKind::METHOD, name),
            (ExpressionKind::NEW, _) => Step::new(GraphNodeKind::METHOD, "$new$"),
            (kind, _) => Step::new(GraphNodeKind::OTHER, EnumType::ExpressionKind.info().names[kind as usize]),
        };
        self.add(Step { expression: Some(expression), ..step });
    }

    fn branch(&mut self, statement: Node, build: fn(&mut Self, Node)) {
        self.body.has_branch = true;
        self.body.has_nested_branch |= self.branch_depth > 0;
        self.branch_depth += 1;
        build(self, statement);
        self.branch_depth -= 1;
    }

    fn conditional(&mut self, statement: Node) {
        let test = self.add(control("IF", statement.node(Statement::conditions)));
        let mut arms = statement.nodes(Statement::statements);
        let (mut ends, mut taken) = (Vec::new(), [false; 2]);
        for (taken, label) in taken.iter_mut().zip([Label::True, Label::False]) {
            *taken = self.arm(test, label, arms.next());
            ends.append(&mut self.loose);
        }
        match taken {
            [true, true] => {}
            [false, true] => ends.push((test, Label::True)),
            [_, false] => ends.push((test, Label::Plain)),
        }
        self.loose = ends;
    }

    /// Adds the statement that one edge of a test leads to. If it makes no node, nothing is left loose.
    fn arm(&mut self, test: Id, label: Label, statement: Option<Node>) -> bool {
        let first = self.next_id();
        self.loose.clear();
        self.loose.push((test, label));
        statement.into_iter().for_each(|statement| self.statement(statement, ""));
        if self.next_id() == first {
            self.loose.clear();
        }
        self.next_id() > first
    }

    fn switch(&mut self, statement: Node) {
        let (mark, test) = (self.jumps.len(), self.add(control("SWITCH", statement.node(Statement::expressions))));
        let (mut has_default, mut falls_through) = (false, true);
        self.loose.clear();
        for inner in statement.nodes(Statement::statements) {
            if matches!(inner.kind(), StatementKind::CASE | StatementKind::DEFAULT) {
                // Neither Java's arrows nor Python's cases, which hold their own code, fall through.
                if !replace(
                    &mut falls_through,
                    !statement.flag(Statement::is_arrow) && !inner.has(Statement::statements),
                ) {
                    self.jumps.extend(self.loose.drain(..).map(|(id, _)| (id, Jump::Break(""))));
                }
                has_default |= inner.kind() == StatementKind::DEFAULT;
                self.loose.push((test, inner.node(Statement::expressions).map_or(Label::Plain, Label::Case)));
            }
            self.statement(inner, "");
        }
        if !has_default {
            self.loose.push((test, Label::Plain));
        }
        self.land(mark, Jump::Break(""));
    }

    fn head_tested_loop(&mut self, statement: Node, label: &'static str) {
        self.body.has_loop = true;
        statement.nodes(Statement::initializations).for_each(|expression| self.expression(expression));
        let name = if statement.kind() == StatementKind::WHILE { "WHILE" } else { "FOR" };
        let subject = statement.node(Statement::conditions).or(statement.node(Statement::expressions));
        let variable = statement.node(Statement::variable_declaration);
        let variable = variable.or(statement.node(Statement::variable_declarations));
        let binds = variable.map_or("", |variable| variable.text(Variable::name));
        let (mark, test) = (self.jumps.len(), self.add(Step { binds, ..control(name, subject) }));

        self.loose[0].1 = Label::True;
        let mut parts = statement.nodes(Statement::statements);
        parts.next().into_iter().for_each(|body| self.statement(body, ""));
        self.land_continues(mark, label);
        statement.nodes(Statement::updates).for_each(|expression| self.expression(expression));
        let ends = self.loose.drain(..).filter(|(from, _)| *from != test);
        self.edges.extend(ends.map(|(from, _)| Edge { from, to: test, label: Label::Back }));

        self.land(mark, Jump::Break(""));
        let mut breaks = replace(&mut self.loose, vec![(test, Label::Plain)]);
        // Python's `else` runs unless the loop was left by `break`.
        parts.for_each(|otherwise| self.statement(otherwise, ""));
        self.loose.append(&mut breaks);
    }

    fn tail_tested_loop(&mut self, statement: Node, label: &'static str) {
        self.body.has_loop = true;
        let (mark, first) = (self.jumps.len(), self.next_id());
        self.block(statement);
        self.land_continues(mark, label);
        let test = self.add(control("DO", statement.node(Statement::conditions)));
        if first != test {
            self.edges.push(Edge { from: test, to: first, label: Label::True });
        }
        self.land(mark, Jump::Break(""));
    }

    /// A `try` branches to its body and to each `catch`. All of them, and the returns in them, go on to `finally`.
    fn attempt(&mut self, statement: Node) {
        let (mark, test) = (self.jumps.len(), self.add(Step { statement: Some(statement), ..control("TRY", None) }));
        let mut parts = statement.nodes(Statement::statements);
        let has_body = self.arm(test, Label::True, parts.next());
        let of_kind = |kind| parts.clone().filter(move |part| part.kind() == kind);
        let (mut passed, mut caught) = (take(&mut self.loose), Vec::new());
        for handler in of_kind(StatementKind::CATCH) {
            self.arm(test, Label::False, Some(handler));
            caught.append(&mut self.loose);
        }
        if !has_body {
            passed.push((test, if self.next_id() > test + 1 { Label::True } else { Label::Plain }));
        }
        self.loose = passed;
        // Python's `else` follows the body alone.
        of_kind(StatementKind::BLOCK).for_each(|otherwise| self.block(otherwise));
        self.loose.append(&mut caught);
        for finally in of_kind(StatementKind::FINALLY) {
            self.land(mark, Jump::Exit);
            self.statement(finally, "");
        }
    }

    fn jump(&mut self, step: Step, jump: Jump) {
        let id = self.add(step);
        self.loose.clear();
        self.jumps.push((id, jump));
    }

    /// Makes the jumps of one kind since `mark` lead to the next node.
    fn land(&mut self, mark: usize, jump: Jump) {
        let landed = self.jumps.extract_if(mark.., |(_, other)| *other == jump);
        self.loose.extend(landed.map(|(id, _)| (id, Label::Plain)));
    }

    fn land_continues(&mut self, mark: usize, label: &'static str) {
        self.land(mark, Jump::Continue(""));
        self.land(mark, Jump::Continue(label));
    }

    fn add(&mut self, step: Step) -> Id {
        let to = self.next_id();
        self.body.steps.push(step);
        self.edges.extend(self.loose.drain(..).map(|(from, label)| Edge { from, to, label }));
        self.loose.push((to, Label::Plain));
        to
    }

    fn next_id(&self) -> Id {
        self.body.steps.len() as Id
    }
}

fn control(name: &'static str, expression: Option<Node>) -> Step {
    Step { expression, ..Step::new(GraphNodeKind::CONTROL, name) }
}
