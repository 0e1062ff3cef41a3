//! A program that has been checked: every name resolved, every conversion written out, every closure's captures known.

mod types;
mod walk;

use std::collections::BTreeSet;
use std::sync::Arc;

use boa_fuse_job::catalog::{Builtin, Trait};
use boa_fuse_job::run::Phase;
use boa_fuse_job::schema::{FieldInfo, Kind, NodeType};
pub use types::{Container, Member, Signature, Type, UserEnum};

use crate::source::Span;
pub use crate::syntax::ast::{Binary, Quantifier};

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The top-level statements.
    pub main: Block,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub sites: Vec<Site>,
    pub outputs: Vec<Output>,
    pub enums: Vec<Arc<UserEnum>>,
    /// The strings whose lengths and substrings are taken through a cursor.
    pub cursors: BTreeSet<VariableId>,
    /// Whether it may be given the same array of a snapshot's files as other programs.
    pub shares_snapshots: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariableId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SiteId(pub usize);

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    pub storage: Storage,
    /// Where it is first assigned to, after its declaration.
    pub reassigned: Option<Span>,
    /// What its declaration gives it, as far as later passes care.
    pub initial: Initial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Local,
    /// A local that an inner function or visitor uses.
    Captured,
    /// It lasts for one project.
    Global,
    /// It lasts from one project to the next.
    Static,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Initial {
    MaybeUndefined,
    Defined,
    /// The same in every project, and beyond the reach of any change.
    Constant,
    Function(FunctionId),
    Visitor(SiteId),
}

impl Variable {
    /// A variable that a rule adds, to hold the value of an expression.
    pub fn local(name: &str, value: &Expr, initial: Initial) -> Variable {
        let (name, ty, span) = (name.to_owned(), value.ty.clone(), value.span);
        Variable { name, ty, span, storage: Storage::Local, reassigned: None, initial }
    }

    /// What is known of its value at every use.
    pub fn value(&self) -> Initial {
        if self.reassigned.is_some() { Initial::MaybeUndefined } else { self.initial }
    }

    pub fn is_global(&self) -> bool {
        matches!(self.storage, Storage::Global | Storage::Static)
    }
}

/// A function, traversal or `fixp`.
#[derive(Clone, Debug)]
pub struct Function {
    pub parameters: Vec<VariableId>,
    pub result: Type,
    /// A traversal gives a `Value`, which may be undefined whatever its type.
    pub is_traversal: bool,
    pub captures: Vec<VariableId>,
    pub body: Block,
}

/// One `visitor { ... }`.
#[derive(Clone, Debug)]
pub struct Site {
    pub clauses: Vec<Clause>,
    pub captures: Vec<VariableId>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub phase: Phase,
    pub types: Vec<NodeType>,
    pub node: Option<VariableId>,
    /// The only kinds for which the body does anything, where a rule has found them.
    pub kinds: Option<Vec<Kind>>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub declaration: boa_fuse_engine::Output,
    pub side_effect: bool,
    pub span: Span,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub enum Statement {
    Declare(VariableId, Expr),
    /// Runs the block, which declares the variable, if that has not happened yet in the variable's lifetime.
    Once(VariableId, Block),
    /// To a variable, an item or an entry.
    Assign(Expr, Expr),
    /// To an output, by its position: the indices, the value and any weight.
    Emit(usize, Vec<Expr>),
    Evaluate(Expr),
    Block(Block),
    If(Expr, Block, Block),
    Loop(Loop),
    Quantified(Quantified),
    /// The last case is the default. Control falls from each case into the next.
    Switch(Expr, Vec<(Vec<Expr>, Block)>),
    Break,
    Continue,
    Return(Option<Expr>),
    Stop,
    /// A node and a visitor.
    Visit(Expr, Expr),
    /// Ends a top-level statement with a shared scan: an array of nodes, and a visitor.
    Request(Expr, Expr),
    /// `stop`, with a shared scan of an array of nodes in place of the children.
    Redirect(Expr),
    /// Follows a walk that may be cut into portions. Each hands over these variables and ends, and a last one goes on
    /// with their sums.
    Gather(Vec<VariableId>),
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// Tested before each pass.
    pub condition: Option<Expr>,
    pub body: Block,
    /// Runs after each pass, also after `continue`.
    pub step: Block,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Quantified {
    pub quantifier: Quantifier,
    /// It counts from 0 while it is below the length of every range.
    pub index: VariableId,
    pub ranges: Vec<Expr>,
    /// If the first range is a field that is looked up only once, the local that holds its node at the index.
    pub item: Option<VariableId>,
    /// Runs before each test of the condition.
    pub bind: Block,
    pub condition: Expr,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub op: Op,
    pub operands: Vec<Expr>,
    pub ty: Type,
    pub span: Span,
}

/// Operands are evaluated once, from left to right.
#[derive(Clone, Debug)]
pub enum Op {
    Bool(bool),
    /// An int or a time.
    Int(i64),
    Float(f64),
    String(String),
    Kind(Kind),
    /// The value of a variable of this type that is declared without one.
    Default,
    Input,
    Variable(VariableId),
    Current(NodeType),
    Field(&'static FieldInfo),
    /// Of an array or a tuple.
    Item,
    Entry,
    /// An entry that is a map or a set. An empty one is put there if the key is new.
    Opened,
    Slice,
    /// An array, stack, queue, set or tuple of the operands.
    Items,
    /// A map of operands that are keys and values by turns.
    Pairs,
    Negate,
    /// Logical for a bool, and of each bit for an int.
    Not,
    /// On two operands of one type.
    Binary(Binary),
    /// Joins any number of strings or arrays.
    Concat,
    /// Between ints, times and floats.
    Convert,
    IsDefined,
    /// Of an array or a map.
    Length,
    /// The length of the `union`, `intersect` or `difference` of two sets.
    CountOf(&'static str),
    /// The code of the `substring` of a string from a position to the next.
    Character,
    /// Of an array, from a position in it: the next at which the item is the third operand, is undefined, or is the last.
    Search,
    /// As the value that an entry is given: the operand more than it had, or than zero.
    Increase,
    Builtin(&'static Builtin),
    /// The second operand, a `match` of a literal with the variable, with the first as that.
    Tabulated(VariableId),
    /// The second operand, which depends on the variable alone, with the first as that. It has a number in its program.
    Remembered(usize, VariableId),
    /// The first operand is the function.
    Call,
    Function(FunctionId),
    Visitor(SiteId),
    /// The visitor whose clause this is.
    RunningVisitor(SiteId),
}

impl Expr {
    pub fn new(op: Op, operands: Vec<Expr>, ty: Type, span: Span) -> Expr {
        Expr { op, operands, ty, span }
    }

    pub fn leaf(op: Op, ty: Type, span: Span) -> Expr {
        Expr::new(op, Vec::new(), ty, span)
    }

    /// Puts a new variable in place of the part that the positions of operands lead to, and makes that part and this
    /// expression the two operands of `op`.
    pub fn bind(&mut self, path: &[usize], variables: &mut Vec<Variable>, op: impl FnOnce(VariableId) -> Op) {
        let place = path.iter().fold(&mut *self, |call, position| &mut call.operands[*position]);
        let initial = if place.may_be_undefined(variables) { Initial::MaybeUndefined } else { Initial::Defined };
        let id = VariableId(variables.len());
        variables.push(Variable::local("input", place, initial));
        let input = std::mem::replace(place, Expr::leaf(Op::Variable(id), place.ty.clone(), place.span));
        let outer = Expr::new(op(id), vec![input], self.ty.clone(), self.span);
        let inner = std::mem::replace(self, outer);
        self.operands.push(inner);
    }

    pub fn variable(&self) -> Option<VariableId> {
        if let Op::Variable(id) = self.op { Some(id) } else { None }
    }

    /// Whether the test holds for this expression or any operand, however deep.
    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || self.operands.iter().any(|operand| operand.any(test))
    }

    pub fn mentions(&self, variable: VariableId) -> bool {
        self.any(&mut |expr| expr.variable() == Some(variable))
    }

    /// Whether it is a call of a built-in that has the trait.
    pub fn has_trait(&self, wanted: Trait) -> bool {
        matches!(self.op, Op::Builtin(builtin) if builtin.traits.contains(&wanted))
    }

    /// Whether it is a call of the built-in that has this name in Rust.
    pub fn calls(&self, function: &str) -> bool {
        matches!(self.op, Op::Builtin(builtin) if builtin.function == function)
    }

    /// Its operands, if it [`calls`](Self::calls) the built-in.
    pub fn arguments(&self, function: &str) -> Option<&[Expr]> {
        self.calls(function).then_some(&self.operands)
    }

    /// Whether it is the entry of this map at this key.
    pub fn is_entry_at(&self, place: &[Expr]) -> bool {
        matches!(self.op, Op::Entry) && self.operands.iter().zip(place).all(|(left, right)| left.is_same_as(right))
    }

    /// Whether a change to this container can alter the way to it, or the other expressions.
    pub fn can_be_seen_by<'a>(&'a self, others: impl IntoIterator<Item = &'a Expr>) -> bool {
        let (mut outer, mut parts) = (self, Vec::from_iter(others));
        while let (Op::Entry | Op::Item, [container, key]) = (&outer.op, &outer.operands[..]) {
            parts.push(key);
            outer = container;
        }
        let mut parts = parts.into_iter().chain(&outer.operands).flat_map(Expr::nested);
        parts.any(|part| part.ty.contains(&mut |ty| *ty == self.ty))
    }

    /// Whether it may itself change a container among its operands.
    pub fn mutates(&self) -> bool {
        matches!(self.op, Op::Opened) || self.has_trait(Trait::Mutates)
    }

    /// Whether nothing comes of it but its value, or a fault.
    pub fn changes_nothing(&self) -> bool {
        !self.may_run_code() && !self.any(&mut Expr::has_effect)
    }

    fn has_effect(&self) -> bool {
        self.mutates() || self.has_trait(Trait::Effect) || self.has_trait(Trait::Stateful)
    }

    /// Whether the two give equal values if nothing is changed between them, and nothing else comes of either.
    pub fn is_same_as(&self, other: &Expr) -> bool {
        let is_same_op = match (&self.op, &other.op) {
            (Op::Int(left), Op::Int(right)) => left == right,
            (Op::String(left), Op::String(right)) => left == right,
            (Op::Variable(left), Op::Variable(right)) => left == right,
            (Op::Current(left), Op::Current(right)) => left == right,
            (Op::Field(left), Op::Field(right)) => left == right,
            (Op::Builtin(left), Op::Builtin(right)) => left.signature == right.signature && !self.has_effect(),
            (Op::Binary(left), Op::Binary(right)) => left == right,
            (Op::Input, Op::Input) | (Op::Item, Op::Item) | (Op::Entry, Op::Entry) | (Op::Concat, Op::Concat) => true,
            _ => false,
        };
        let mut pairs = self.operands.iter().zip(&other.operands);
        is_same_op && self.operands.len() == other.operands.len() && pairs.all(|(left, right)| left.is_same_as(right))
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.op, Op::Bool(_) | Op::Int(_) | Op::Float(_) | Op::String(_) | Op::Kind(_))
    }

    /// Whether it can call one of the program's functions or traversals.
    pub fn may_run_code(&self) -> bool {
        self.any(&mut |expr| !expr.mutates() && expr.operands.iter().any(|it| it.ty.is_closure()))
    }

    /// Whether a string, node or container may come out undefined.
    pub fn may_be_undefined(&self, variables: &[Variable]) -> bool {
        match self.op {
            Op::Variable(id) => variables[id.0].value() == Initial::MaybeUndefined,
            Op::Item => !matches!(self.operands[0].op, Op::Field(_)),
            Op::Builtin(builtin) => builtin.result.contains("Value"),
            Op::Default => self.ty.default_is_undefined(),
            Op::Current(_) | Op::Entry | Op::Opened | Op::Call => true,
            _ => false,
        }
    }

    /// Whether the value is the same whenever and wherever it is worked out, and nothing else comes of that.
    pub fn is_constant(&self, variables: &[Variable]) -> bool {
        !self.any(&mut |expr| match expr.op {
            Op::Variable(id) => variables[id.0].value() != Initial::Constant,
            Op::Builtin(builtin) => !builtin.only_computes(),
            Op::Input | Op::Current(_) | Op::Call | Op::Function(_) | Op::Visitor(_) | Op::RunningVisitor(_) => true,
            _ => false,
        })
    }
}

impl Program {
    /// The one site that a visitor can come from, if that is known.
    pub fn site_of(&self, visitor: &Expr) -> Option<&Site> {
        match (&visitor.op, visitor.variable().map(|id| self[id].value())) {
            (&Op::Visitor(site) | &Op::RunningVisitor(site), _) | (_, Some(Initial::Visitor(site))) => {
                Some(&self.sites[site.0])
            }
            _ => None,
        }
    }
}

impl std::ops::Index<VariableId> for Program {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0]
    }
}
