//! A scratch forest of expressions, in which equal ones have one id and parentheses come where they are needed.

use std::collections::HashMap;

use crate::builtins::pretty;
use crate::forest::{Builder, Import, MAX_DEPTH};
use crate::run::budget::reserve;
use crate::schema::ExpressionKind::*;
use crate::schema::{Expression, Kind, NodeType, Role};
use crate::{Node, Program, Result, Str, fail};

pub type Id = u32;

/// About what a node costs in the built-ins that go on to read it.
const NODE_BYTES: usize = 64;

pub struct Terms<'a> {
    program: &'a Program,
    builder: Builder,
    texts: HashMap<Id, Str>,
}

impl<'a> Terms<'a> {
    pub fn new(program: &'a Program) -> Self {
        Terms { program, builder: Builder::default(), texts: HashMap::new() }
    }

    /// Makes one expression, which lasts until the project ends.
    pub fn build(program: &'a Program, build: &dyn Fn(&mut Terms<'a>) -> Result<Id>) -> Result<Node> {
        let mut terms = Terms::new(program);
        let root = build(&mut terms)?;
        Ok(terms.finish(&[root])?[0])
    }

    /// Keeps some expressions. Shared parts count each time, since whatever reads the result will meet them so.
    pub fn finish(self, roots: &[Id]) -> Result<Vec<Node>> {
        let forest = self.builder.forest();
        let mut shapes: Vec<(usize, usize)> = Vec::with_capacity(forest.tags.len());
        for index in 0..forest.tags.len() as Id {
            let children = forest.node(index).children().map(|child| shapes[child.index as usize]);
            let shape =
                children.fold((1usize, 1), |all, child| (all.0.saturating_add(child.0), all.1.max(child.1 + 1)));
            shapes.push(shape);
        }
        let (mut kept, mut seen, mut indices) = (Builder::default(), Import::default(), Vec::new());
        for root in roots {
            let (size, depth) = shapes[*root as usize];
            if depth > MAX_DEPTH {
                fail!("the expression would be nested more than {MAX_DEPTH} deep");
            }
            self.afford(size, size)?;
            indices.push(kept.import(forest.node(*root), &mut seen));
        }
        let forest = self.program.keep_columns(kept.finish());
        Ok(indices.into_iter().map(|index| forest.node(index)).collect())
    }

    /// Fails unless the program's budgets allow for that many more nodes and steps.
    pub fn afford(&self, nodes: usize, steps: usize) -> Result<()> {
        self.program.work(steps)?;
        reserve(nodes.saturating_mul(NODE_BYTES))
    }

    pub fn kind(&self, id: Id) -> Kind {
        self.builder.forest().node(id).kind()
    }

    pub fn operands(&self, id: Id) -> Vec<Id> {
        self.builder.forest().node(id).targets(Expression::expressions).to_vec()
    }

    /// The expression inside any parentheses.
    pub fn bare(&self, mut id: Id) -> Id {
        while self.kind(id) == PAREN
            && let Some(inner) = self.builder.forest().node(id).node(Expression::expressions)
        {
            id = inner.index;
        }
        id
    }

    pub fn text(&mut self, id: Id) -> Result<Str> {
        if let Some(text) = self.texts.get(&id) {
            return Ok(text.clone());
        }
        let text = Str::from(pretty::source(self.builder.forest().node(id)));
        self.program.work(text.len())?;
        self.texts.insert(id, text.clone());
        Ok(text)
    }

    pub fn copy(&mut self, node: Node) -> Id {
        self.builder.copy(node)
    }

    pub fn literal(&mut self, text: &str) -> Id {
        self.leaf(LITERAL, Expression::literal, text)
    }

    pub fn variable(&mut self, name: &str) -> Id {
        self.leaf(VARACCESS, Expression::variable, name)
    }

    fn leaf(&mut self, kind: Kind, role: Role, text: &str) -> Id {
        let open = self.builder.open();
        self.builder.text(role, text);
        self.builder.close(open, NodeType::Expression, kind)
    }

    pub fn operation(&mut self, kind: Kind, operands: &[Id]) -> Id {
        let open = self.builder.open();
        for (position, operand) in operands.iter().enumerate() {
            let operand = self.operand(kind, operands.len(), position, *operand);
            self.builder.edge(Expression::expressions, operand);
        }
        self.builder.close(open, NodeType::Expression, kind)
    }

    /// An infix operation, or its one operand.
    pub fn chain(&mut self, kind: Kind, operands: &[Id]) -> Id {
        if let [only] = operands { *only } else { self.operation(kind, operands) }
    }

    /// The expression, in parentheses if it needs them at that position among an operation's operands.
    pub fn operand(&mut self, parent: Kind, count: usize, position: usize, id: Id) -> Id {
        let (outer, inner) = (level(parent, count), self.level(id));
        let is_free = match (outer, inner) {
            (Level::Primary | Level::Other, _) | (_, Level::Primary) => true,
            (Level::Prefix, Level::Prefix) => parent == LOGICAL_NOT || parent != self.kind(id),
            _ if outer == inner => {
                position == 0 || parent == OP_ADD || parent == self.kind(id) && is_associative(parent)
            }
            _ => inner < outer,
        };
        if is_free { id } else { self.operation(PAREN, &[id]) }
    }

    /// A copy of a node with other operands and arguments.
    pub fn rebuild(&mut self, node: Node, operands: &[Id], arguments: &[Id]) -> Id {
        let open = self.builder.open();
        let is_operator = !matches!(level(node.kind(), operands.len()), Level::Primary | Level::Other);
        for (position, (old, &new)) in node.nodes(Expression::expressions).zip(operands).enumerate() {
            let operand = match self.level(new) {
                new_level if new_level == level(old.kind(), old.targets(Expression::expressions).len()) => new,
                _ if is_operator => self.operand(node.kind(), operands.len(), position, new),
                _ if old.kind() == PAREN => self.operation(PAREN, &[new]),
                _ => new,
            };
            self.builder.edge(Expression::expressions, operand);
        }
        arguments.iter().for_each(|argument| self.builder.edge(Expression::method_args, *argument));
        for (role, target) in node.edges() {
            if role != Expression::expressions && role != Expression::method_args {
                self.builder.copy_edge(role, target, Builder::copy);
            }
        }
        self.builder.close(open, NodeType::Expression, node.kind())
    }

    fn level(&self, id: Id) -> Level {
        level(self.kind(id), self.builder.forest().node(id).targets(Expression::expressions).len())
    }

    /// Every way to take one item from each list, in order.
    pub fn combinations(&self, lists: &[Vec<Id>]) -> Result<Vec<Vec<Id>>> {
        let count = lists.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let size = count.saturating_mul(lists.len());
        self.afford(size, size)?;
        let combination = |mut number: usize| {
            let mut chosen = vec![0; lists.len()];
            for (item, list) in chosen.iter_mut().zip(lists).rev() {
                (*item, number) = (list[number % list.len()], number / list.len());
            }
            chosen
        };
        Ok((0..count).map(combination).collect())
    }
}

/// Java's precedence, tightest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Primary,
    Prefix,
    Product,
    Sum,
    Shift,
    Order,
    Equality,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    /// Casts, conditionals and the rest, which always get parentheses as operands.
    Other,
}

fn level(kind: Kind, operand_count: usize) -> Level {
    match kind {
        LITERAL | VARACCESS | METHODCALL | PAREN | ARRAYACCESS | ARRAYINIT | OP_INC | OP_DEC => Level::Primary,
        LOGICAL_NOT | BIT_NOT => Level::Prefix,
        OP_ADD | OP_SUB if operand_count == 1 => Level::Prefix,
        OP_MULT | OP_DIV | OP_MOD => Level::Product,
        OP_ADD | OP_SUB => Level::Sum,
        BIT_LSHIFT | BIT_RSHIFT | BIT_UNSIGNEDRSHIFT => Level::Shift,
        LT | GT | LTEQ | GTEQ => Level::Order,
        EQ | NEQ => Level::Equality,
        BIT_AND => Level::BitAnd,
        BIT_XOR => Level::BitXor,
        BIT_OR => Level::BitOr,
        LOGICAL_AND => Level::And,
        LOGICAL_OR => Level::Or,
        _ => Level::Other,
    }
}

fn is_associative(kind: Kind) -> bool {
    matches!(kind, OP_MULT | BIT_AND | BIT_XOR | BIT_OR | LOGICAL_AND | LOGICAL_OR)
}

pub fn is_comparison(kind: Kind) -> bool {
    matches!(level(kind, 2), Level::Order | Level::Equality)
}
