//! Operators, casts and lambdas (15.14 to 15.27).

use boa_fuse_job::schema::ExpressionKind::*;
use boa_fuse_job::schema::FileKind::{SOURCE_JAVA_JLS8, SOURCE_JAVA_JLS11, SOURCE_JAVA_JLS22};
use boa_fuse_job::schema::{Expression, Kind, NodeType, TypeKind, Variable};

use super::Parser;
use crate::front_end::{FrontEnd, Result, assignment_kind, require};

#[derive(Clone, Copy, PartialEq)]
struct Operator {
    kind: Kind,
    /// A higher one binds tighter.
    precedence: u8,
    tokens: usize,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<u32> {
        self.with_case_label(false, |parser| parser.nested(Self::lambda_or_assignment))
    }

    /// Runs a rule directly inside a `case` label, where an arrow ends the label, or else anywhere but there.
    pub(super) fn with_case_label(&mut self, is_inside: bool, rule: fn(&mut Self) -> Result<u32>) -> Result<u32> {
        let outer = std::mem::replace(&mut self.in_case_label, is_inside);
        let result = rule(self);
        self.in_case_label = outer;
        result
    }

    fn lambda_or_assignment(&mut self) -> Result<u32> {
        if self.tokens.at_lambda() {
            return self.lambda();
        }
        let target = self.conditional()?;
        let Some(kind) = assignment_kind(self.tokens.text()) else { return Ok(target) };
        require(matches!(self.kind_of(target), VARACCESS | ARRAYACCESS | PAREN))?;
        self.tokens.advance();
        self.around(target, kind, |parser| parser.add(Expression::expressions, Self::expression))
    }

    pub(super) fn conditional(&mut self) -> Result<u32> {
        let condition = self.binary(0)?;
        if !self.tokens.eat("?") {
            return Ok(condition);
        }
        self.around(condition, CONDITIONAL, |parser| {
            parser.add(Expression::expressions, Self::expression)?;
            parser.tokens.expect(":")?;
            parser.add(Expression::expressions, |parser| parser.lambda_or(Self::conditional))
        })
    }

    fn lambda_or(&mut self, rule: fn(&mut Self) -> Result<u32>) -> Result<u32> {
        let rule = if !self.in_case_label && self.tokens.at_lambda() { Self::lambda } else { rule };
        self.nested(rule)
    }

    /// The operators that bind tighter than a precedence. A run of one operator is one node.
    fn binary(&mut self, precedence: u8) -> Result<u32> {
        let mut left = self.unary()?;
        while let Some(operator) = self.operator().filter(|operator| operator.precedence > precedence) {
            left = self.around(left, operator.kind, |parser| {
                if parser.tokens.eat("instanceof") {
                    return parser.compared_type();
                }
                while parser.operator() == Some(operator) {
                    for _ in 0..operator.tokens {
                        parser.tokens.advance();
                    }
                    parser.add(Expression::expressions, |parser| {
                        parser.nested(|parser| parser.binary(operator.precedence))
                    })?;
                }
                Ok(())
            })?;
        }
        Ok(left)
    }

    fn operator(&mut self) -> Option<Operator> {
        let first = self.tokens.current;
        let mut is_joined =
            |distance| self.tokens.is(distance, ">") && self.tokens.peek(distance).start == first.start + distance;
        let (kind, precedence) = match first.text {
            "||" => (LOGICAL_OR, 1),
            "&&" => (LOGICAL_AND, 2),
            "|" => (BIT_OR, 3),
            "^" => (BIT_XOR, 4),
            "&" => (BIT_AND, 5),
            "==" => (EQ, 6),
            "!=" => (NEQ, 6),
            "<" => (LT, 7),
            "<=" => (LTEQ, 7),
            ">=" => (GTEQ, 7),
            "instanceof" => (TYPECOMPARE, 7),
            ">" if !is_joined(1) => (GT, 7),
            ">" if !is_joined(2) => return Some(Operator { kind: BIT_RSHIFT, precedence: 8, tokens: 2 }),
            ">" => return Some(Operator { kind: BIT_UNSIGNEDRSHIFT, precedence: 8, tokens: 3 }),
            "<<" => (BIT_LSHIFT, 8),
            "+" => (OP_ADD, 9),
            "-" => (OP_SUB, 9),
            "*" => (OP_MULT, 10),
            "/" => (OP_DIV, 10),
            "%" => (OP_MOD, 10),
            _ => return None,
        };
        Some(Operator { kind, precedence, tokens: 1 })
    }

    fn unary(&mut self) -> Result<u32> {
        let kind = match self.tokens.text() {
            "(" if self.tokens.at_cast() => return self.cast(),
            "+" => OP_ADD,
            "-" => OP_SUB,
            "++" => OP_INC,
            "--" => OP_DEC,
            "!" => LOGICAL_NOT,
            "~" => BIT_NOT,
            _ => return self.postfix(),
        };
        self.tokens.advance();
        // The least int and long are literals only with their sign (3.10.1).
        let operand = self.tokens.current;
        if kind == OP_SUB && matches!(operand.text, "2147483648" | "9223372036854775808L" | "9223372036854775808l") {
            self.tokens.advance();
            return Ok(self.literal(&["-", operand.text].concat()));
        }
        self.expression_node(kind, |parser| parser.add(Expression::expressions, |parser| parser.nested(Self::unary)))
    }

    fn cast(&mut self) -> Result<u32> {
        self.expression_node(CAST, |parser| {
            parser.tokens.expect("(")?;
            let name = parser.joined_types("&", SOURCE_JAVA_JLS8)?;
            parser.add_type(Expression::new_type, &name, TypeKind::OTHER);
            parser.tokens.expect(")")?;
            parser.add(Expression::expressions, |parser| parser.lambda_or(Self::unary))
        })
    }

    fn lambda(&mut self) -> Result<u32> {
        self.needs(SOURCE_JAVA_JLS8);
        self.expression_node(LAMBDA, |parser| {
            if parser.tokens.eat("(") {
                let is_typed = !matches!(parser.tokens.peek(1).text, "," | ")");
                let rule = if is_typed { Self::typed_binding } else { Self::untyped_binding };
                parser.list(")", |parser| parser.add(Expression::variable_decls, rule))?;
            } else {
                parser.builder.flag(Expression::no_parens, true);
                parser.add(Expression::variable_decls, Self::untyped_binding)?;
            }
            parser.tokens.expect("->")?;
            if parser.tokens.at("{") {
                parser.add(Expression::statements, Self::block)
            } else {
                parser.add(Expression::expressions, Self::expression)
            }
        })
    }

    /// A variable of a lambda or a pattern, where `_` never was a name.
    pub(super) fn typed_binding(&mut self) -> Result<u32> {
        let modifiers = self.modifiers()?;
        let ty = self.local_type(modifiers)?;
        if ty.kind == TypeKind::INFERRED {
            self.needs(SOURCE_JAVA_JLS11);
        }
        self.note_unnamed();
        self.parameter_of(&ty)
    }

    pub(super) fn untyped_binding(&mut self) -> Result<u32> {
        self.note_unnamed();
        self.node(NodeType::Variable, 0, |parser| {
            parser.builder.text(Variable::name, parser.tokens.name()?);
            parser.add_type(Variable::variable_type, "", TypeKind::OTHER);
            Ok(())
        })
    }

    fn note_unnamed(&mut self) {
        if self.tokens.at("_") {
            self.needs(SOURCE_JAVA_JLS22);
        }
    }
}
