//! Operators and assignments. A run of them nests to the left.

use boa_fuse_job::schema::ExpressionKind::*;
use boa_fuse_job::schema::{Expression, Kind, NodeType, Variable};
use tree_sitter::Node;

use super::Lowering;
use super::syntax::{children, exactly, field, has_token, parts};
use crate::front_end::{FrontEnd, Rejected, Result, assignment_kind};

impl Lowering<'_> {
    pub(super) fn operator(&mut self, node: Node<'_>) -> Result<u32> {
        match node.kind() {
            "binary_operator" if is_and_or_xor(node) => self.ands_and_xors(node),
            "binary_operator" | "boolean_operator" | "comparison_operator" | "augmented_assignment" => self.infix(node),
            "union_type" => self.union(node),
            "unary_operator" | "not_operator" | "await" => self.prefix(node),
            "conditional_expression" => self.conditional(exactly(node)?),
            "assignment" => self.assignment(node),
            "named_expression" | "keyword_argument" | "type_alias_statement" => self.operation(ASSIGN, &parts(node)),
            "as_pattern" => exactly(node).and_then(|[value, target]| self.operation(ASSIGN, &[target, value])),
            "constrained_type" => self.operation(OTHER, &parts(node)),
            _ => Err(Rejected),
        }
    }

    /// The grammar binds `:=` tighter than `if`, and Python does the opposite.
    fn conditional(&mut self, [value, condition, otherwise]: [Node<'_>; 3]) -> Result<u32> {
        if value.kind() != "named_expression" {
            return self.operation(CONDITIONAL, &[value, condition, otherwise]);
        }
        let [name, value] = exactly(value)?;
        let (name, value) = (self.expression(name)?, self.operation(CONDITIONAL, &[value, condition, otherwise])?);
        self.binary(name, "=", value)
    }

    fn infix(&mut self, node: Node<'_>) -> Result<u32> {
        let children = children(node);
        let (first, rest) = children.split_first().ok_or(Rejected)?;
        let mut left = self.expression(*first)?;
        for [operator, right] in rest.as_chunks().0 {
            let (operator, right) = (operator.kind(), self.expression(*right)?);
            self.note_python_2(operator == "<>");
            left = self.binary(left, operator, right)?;
        }
        Ok(left)
    }

    /// An operator that has no kind, such as `@`, is an OTHER with its symbol as the literal.
    fn binary(&mut self, left: u32, operator: &str, right: u32) -> Result<u32> {
        let kind = binary_kind(operator).or_else(|| assignment_kind(operator));
        self.around(left, kind.unwrap_or(OTHER), |this| {
            this.builder.edge(Expression::expressions, right);
            if kind.is_none() {
                this.builder.text(Expression::literal, operator);
            }
            Ok(())
        })
    }

    /// The grammar binds `^` tighter than `&`, and Python does the opposite, so a run of them is grouped anew.
    fn ands_and_xors(&mut self, node: Node<'_>) -> Result<u32> {
        let (mut pending, mut terms) = (vec![("^", node)], Vec::new());
        while let Some((operator, operand)) = pending.pop() {
            if is_and_or_xor(operand) {
                let [left, right] = exactly(operand)?;
                let between = if field(operand, "operator")?.kind() == "&" { "&" } else { "^" };
                pending.extend([(between, right), (operator, left)]);
                continue;
            }
            let operand = self.expression(operand)?;
            match terms.last_mut() {
                Some(term) if operator == "&" => *term = self.binary(*term, operator, operand)?,
                _ => terms.push(operand),
            }
        }
        let (first, rest) = terms.split_first().ok_or(Rejected)?;
        rest.iter().try_fold(*first, |left, right| self.binary(left, "^", *right))
    }

    /// The grammar can nest the `|`s of an annotation to the right.
    fn union(&mut self, node: Node<'_>) -> Result<u32> {
        let (mut pending, mut union) = (vec![node], None);
        while let Some(part) = pending.pop() {
            if matches!(part.kind(), "type" | "union_type") || part.kind() == "binary_operator" && has_token(part, "|")
            {
                pending.extend(parts(part).into_iter().rev());
            } else {
                let member = self.expression(part)?;
                union = Some(union.map_or(Ok(member), |left| self.binary(left, "|", member))?);
            }
        }
        union.ok_or(Rejected)
    }

    /// The operator is a literal before its operand.
    fn prefix(&mut self, node: Node<'_>) -> Result<u32> {
        let [operator, operand] = children(node).try_into().map_err(|_| Rejected)?;
        let operator = self.literal(if operator.kind() == "not" { "!" } else { operator.kind() });
        self.around(operator, UNARY, |this| this.add_expression(Expression::expressions, operand))
    }

    fn assignment(&mut self, node: Node<'_>) -> Result<u32> {
        let (target, ty) = (field(node, "left")?, node.child_by_field_name("type"));
        let Some(mut value) = node.child_by_field_name("right") else { return self.declaration(target, ty) };
        let mut left = self.expression(target)?;
        while value.kind() == "assignment" {
            let next = self.expression(field(value, "left")?)?;
            left = self.binary(left, "=", next)?;
            value = field(value, "right")?;
        }
        self.around(left, ASSIGN, |this| {
            this.annotation(Expression::new_type, ty)?;
            this.add_expression(Expression::expressions, value)
        })
    }

    /// An annotated name without a value.
    fn declaration(&mut self, target: Node<'_>, ty: Option<Node<'_>>) -> Result<u32> {
        let variable = self.node(NodeType::Variable, 0, |this| {
            this.annotation(Variable::variable_type, ty)?;
            this.add_expression(Variable::computed_name, target)
        })?;
        self.expression_node(VARDECL, |this| this.add(Expression::variable_decls, |_| Ok(variable)))
    }
}

fn is_and_or_xor(node: Node<'_>) -> bool {
    node.child_by_field_name("operator").is_some_and(|operator| matches!(operator.kind(), "&" | "^"))
}

fn binary_kind(operator: &str) -> Option<Kind> {
    Some(match operator {
        "+" => OP_ADD,
        "-" => OP_SUB,
        "*" => OP_MULT,
        "/" => OP_DIV,
        "//" => OP_INT_DIV,
        "%" => OP_MOD,
        "**" => OP_POW,
        "&" => BIT_AND,
        "|" => BIT_OR,
        "^" => BIT_XOR,
        "<<" => BIT_LSHIFT,
        ">>" => BIT_RSHIFT,
        "and" => LOGICAL_AND,
        "or" => LOGICAL_OR,
        "==" => EQ,
        "!=" | "<>" => NEQ,
        "<" => LT,
        "<=" => LTEQ,
        ">" => GT,
        ">=" => GTEQ,
        "in" => IN,
        "not in" => NOT_IN,
        "is" => IS,
        "is not" => IS_NOT,
        _ => return None,
    })
}
