//! Runs of attributes, calls and subscripts, which Boa keeps flat: in `a.b(x).c[i].d` the node is the VARACCESS of
//! `d`, and its operands are `a`, the call of `b`, `c` and the index `i`.

use boa_fuse_job::schema::ExpressionKind::*;
use boa_fuse_job::schema::{Expression, Role};
use tree_sitter::Node;

use super::Lowering;
use super::syntax::{exactly, field, has_token, parts, unwrapped};
use crate::front_end::{FrontEnd, Rejected, Result};

enum Step<'a, 't> {
    /// What starts a chain, other than a name.
    Value(Node<'t>),
    Name(&'a str),
    /// A node that [`Lowering::arguments`] can read.
    Call(Node<'t>),
    Index(Vec<Node<'t>>),
}

impl<'a> Lowering<'a> {
    pub(super) fn chain(&mut self, node: Node<'_>) -> Result<u32> {
        let steps = self.steps(node)?;
        self.flatten(&steps)
    }

    /// Python 2's `print` and `exec`, as the calls that they became.
    pub(super) fn statement_call(&mut self, statement: Node<'_>) -> Result<u32> {
        self.note_python_2(true);
        let name = if statement.kind() == "print_statement" { "print" } else { "exec" };
        self.flatten(&[Step::Name(name), Step::Call(statement)])
    }

    fn steps<'t>(&self, mut node: Node<'t>) -> Result<Vec<Step<'a, 't>>> {
        let mut steps = Vec::new();
        loop {
            // The grammar puts the star of `*a.b` around `a` alone.
            if matches!(node.kind(), "list_splat" | "type") {
                [node] = exactly(node)?;
                continue;
            }
            let (step, before) = match node.kind() {
                "attribute" | "member_type" => {
                    exactly(node).map(|[object, name]| (Step::Name(self.text(name)), object))?
                }
                "call" => (Step::Call(field(node, "arguments")?), field(node, "function")?),
                "generic_type" => exactly(node).map(|[name, arguments]| (Step::Index(parts(arguments)), name))?,
                "subscript" => (Step::Index(parts(node).split_off(1)), field(node, "value")?),
                _ => break,
            };
            steps.push(step);
            node = before;
        }
        let node = unwrapped(node);
        match node.kind() {
            "identifier" => steps.push(Step::Name(self.text(node))),
            "dotted_name" => steps.extend(parts(node).into_iter().rev().map(|name| Step::Name(self.text(name)))),
            _ => steps.push(Step::Value(node)),
        }
        steps.reverse();
        Ok(steps)
    }

    fn flatten(&mut self, steps: &[Step<'_, '_>]) -> Result<u32> {
        let mut links =
            steps.chunk_by(|step, next| matches!((step, next), (Step::Name(_) | Step::Call(_), Step::Call(_))));
        let last = links.next_back().ok_or(Rejected)?;
        let mut operands = links.map(|link| self.link(link, &[])).collect::<Result<Vec<_>>>()?;
        if let [Step::Index(_)] = last {
            operands.push(self.link(last, &[])?);
            return self.expression_node(ARRAYACCESS, |this| {
                this.add_all(Expression::expressions, &operands);
                Ok(())
            });
        }
        self.link(last, &operands)
    }

    /// One step, or a run of calls with the name before them, if there is one.
    fn link(&mut self, link: &[Step<'_, '_>], operands: &[u32]) -> Result<u32> {
        let kind = match link {
            [Step::Value(value)] => return self.expression(*value),
            [Step::Index(indices)] => return self.indices(indices),
            [Step::Name(_)] => VARACCESS,
            _ => METHODCALL,
        };
        self.expression_node(kind, |this| {
            this.add_all(Expression::expressions, operands);
            for step in link {
                match step {
                    Step::Name(name) if kind == VARACCESS => this.builder.text(Expression::variable, name),
                    Step::Name(name) => this.builder.text(Expression::method, name),
                    Step::Call(list) => this.add(Expression::method_args, |this| {
                        this.expression_node(CALLHOLDER, |this| this.arguments(Expression::expressions, *list))
                    })?,
                    Step::Value(_) | Step::Index(_) => return Err(Rejected),
                }
            }
            Ok(())
        })
    }

    pub(super) fn arguments(&mut self, role: Role, list: Node<'_>) -> Result {
        match list.kind() {
            "generator_expression" => self.add_expression(role, list),
            "exec_statement" => self.add_expressions(role, &exec_arguments(list)),
            _ => self.add_expressions(role, &parts(list)),
        }
    }

    /// An ARRAYINDEX holds an index, or the bounds that a slice has. Several are grouped in an OTHER.
    fn indices(&mut self, indices: &[Node<'_>]) -> Result<u32> {
        match indices {
            [slice] if matches!(unwrapped(*slice).kind(), "slice" | "constrained_type") => {
                self.operation(ARRAYINDEX, &parts(unwrapped(*slice)))
            }
            [_] => self.operation(ARRAYINDEX, indices),
            _ => self.expression_node(OTHER, |this| {
                indices.chunks(1).try_for_each(|index| this.add(Expression::expressions, |this| this.indices(index)))
            }),
        }
    }
}

/// The code and namespaces of `exec code in globals, locals`, which the grammar saw after a stand-in for the code.
fn exec_arguments(statement: Node<'_>) -> Vec<Node<'_>> {
    let split = |part: Node<'_>| part.kind() == "comparison_operator" && has_token(part, "in");
    parts(statement).into_iter().skip(1).flat_map(|part| if split(part) { parts(part) } else { vec![part] }).collect()
}
