//! A program as it was written.

use boa_fuse_job::run::Phase;

use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub span: Span,
}

type Body<'a> = Box<Statement<'a>>;

#[derive(Debug)]
pub enum StatementKind<'a> {
    Block(Vec<Statement<'a>>),
    Type(Name<'a>, Type<'a>),
    Declare {
        is_static: bool,
        name: Name<'a>,
        ty: Option<Type<'a>>,
        value: Option<Expr<'a>>,
    },
    /// `=`, or with an operator `+=` and the like.
    Assign {
        target: Expr<'a>,
        operator: Option<Binary>,
        value: Expr<'a>,
    },
    Emit {
        target: Expr<'a>,
        value: Expr<'a>,
        weight: Option<Expr<'a>>,
    },
    Evaluate(Expr<'a>),
    If {
        condition: Expr<'a>,
        then: Body<'a>,
        otherwise: Option<Body<'a>>,
    },
    /// `for` or `while`.
    Loop {
        start: Option<Body<'a>>,
        condition: Option<Expr<'a>>,
        step: Option<Body<'a>>,
        body: Body<'a>,
    },
    Do {
        body: Body<'a>,
        condition: Expr<'a>,
    },
    Quantified {
        quantifier: Quantifier,
        name: Name<'a>,
        ty: Type<'a>,
        condition: Expr<'a>,
        body: Body<'a>,
    },
    /// The last case is the default, and has no labels.
    Switch {
        subject: Expr<'a>,
        cases: Vec<(Vec<Expr<'a>>, Vec<Statement<'a>>)>,
    },
    Return(Option<Expr<'a>>),
    Break,
    Continue,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Foreach,
    Exists,
    Ifall,
}

#[derive(Debug)]
pub struct Type<'a> {
    pub kind: TypeKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum TypeKind<'a> {
    Named(Name<'a>),
    Container(Container, Box<Type<'a>>),
    Map(Box<Type<'a>>, Box<Type<'a>>),
    Tuple(Vec<Component<'a>>),
    Enum(Vec<Name<'a>>),
    Function(Box<Signature<'a>>),
    Output(Box<Output<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Array,
    Stack,
    Queue,
    Set,
}

#[derive(Debug)]
pub struct Component<'a> {
    pub name: Option<Name<'a>>,
    pub ty: Type<'a>,
}

#[derive(Debug)]
pub struct Signature<'a> {
    pub parameters: Vec<(Name<'a>, Type<'a>)>,
    pub result: Option<Type<'a>>,
}

#[derive(Debug)]
pub struct Output<'a> {
    pub aggregator: Name<'a>,
    pub arguments: Vec<Expr<'a>>,
    pub indices: Vec<Component<'a>>,
    pub value: Component<'a>,
    pub weight: Option<Component<'a>>,
    pub format: Option<Span>,
}

#[derive(Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

type Operand<'a> = Box<Expr<'a>>;

#[derive(Debug)]
pub enum ExprKind<'a> {
    Int(i64),
    Float(f64),
    Time(i64),
    String(String),
    Name(Name<'a>),
    /// `{a, b}`: an array, a tuple, or whatever container is expected.
    Items(Vec<Expr<'a>>),
    /// `{key: value}`.
    Pairs(Vec<(Expr<'a>, Expr<'a>)>),
    Field(Operand<'a>, Name<'a>),
    Index(Operand<'a>, Operand<'a>),
    Slice(Operand<'a>, Operand<'a>, Operand<'a>),
    Call(Operand<'a>, Vec<Expr<'a>>),
    Unary(Unary, Operand<'a>),
    /// With the span of the operator.
    Binary(Binary, Span, Operand<'a>, Operand<'a>),
    Function(Box<Type<'a>>, Body<'a>),
    Traversal(Box<Signature<'a>>, Body<'a>),
    /// The signature has one parameter, whose type the second name shares.
    Fixp(Box<Signature<'a>>, Name<'a>, Body<'a>),
    Visitor(Vec<Clause<'a>>),
}

#[derive(Debug)]
pub struct Clause<'a> {
    pub phase: Phase,
    pub name: Option<Name<'a>>,
    /// Empty for the wildcard.
    pub types: Vec<Name<'a>>,
    /// Of all before the arrow.
    pub span: Span,
    pub body: Statement<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Plus,
    Minus,
    Complement,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    BitOr,
    BitXor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Binary {
    /// Each operator with its spelling and precedence. Arithmetic has Java's levels, and comparisons bind looser.
    const TABLE: [(Binary, &str, u8); 20] = [
        (Binary::Or, "||", 1),
        (Binary::Or, "or", 1),
        (Binary::And, "&&", 2),
        (Binary::And, "and", 2),
        (Binary::Equal, "==", 3),
        (Binary::NotEqual, "!=", 3),
        (Binary::Less, "<", 3),
        (Binary::LessOrEqual, "<=", 3),
        (Binary::Greater, ">", 3),
        (Binary::GreaterOrEqual, ">=", 3),
        (Binary::BitOr, "|", 4),
        (Binary::BitXor, "^", 5),
        (Binary::BitAnd, "&", 6),
        (Binary::ShiftLeft, "<<", 7),
        (Binary::ShiftRight, ">>", 7),
        (Binary::Add, "+", 8),
        (Binary::Subtract, "-", 8),
        (Binary::Multiply, "*", 9),
        (Binary::Divide, "/", 9),
        (Binary::Remainder, "%", 9),
    ];

    /// The operator with that spelling, and its precedence.
    pub fn spelt(text: &str) -> Option<(Binary, u8)> {
        Self::TABLE.iter().find(|(_, spelling, _)| *spelling == text).map(|(operator, _, level)| (*operator, *level))
    }

    pub fn spelling(self) -> &'static str {
        Self::TABLE.iter().find(|(operator, ..)| *operator == self).map_or("", |(_, spelling, _)| spelling)
    }
}
