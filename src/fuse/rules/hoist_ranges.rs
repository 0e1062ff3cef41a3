//! ```text
//! foreach (i: int; def(keys(m)[i]))            range := keys(m);
//!     o << keys(m)[i];                   =>    foreach (i: int; def(range[i])) o << range[i];
//!
//! foreach (i: int; def(r.files[i]))            foreach (i: int, item in r.files; def(item))
//!     o << r.files[i].name;              =>        o << item.name;
//! ```
//!
//! Sound for a quantifier's first range, which is worked out before anything else, if it depends on nothing that the
//! quantifier can change. Without it, a loop over a built-in's array takes quadratic time, and one over a field's nodes
//! searches for the field at each mention.

use crate::ir::{Block, Expr, Initial, Op, Program, Statement, Type, Variable, VariableId};

pub fn apply(program: &mut Program) -> usize {
    let mut variables = std::mem::take(&mut program.variables);
    let before = variables.len();
    program.bodies_mut().for_each(|body| hoist(body, &mut variables));
    program.variables = variables;
    program.variables.len() - before
}

fn hoist(block: &mut Block, variables: &mut Vec<Variable>) {
    for statement in block {
        let declaration = match steady_range(statement, variables).cloned() {
            Some(range @ Expr { op: Op::Builtin(_), .. }) => Some(hoist_array(statement, range, variables)),
            Some(range) => {
                name_item(statement, &range, variables);
                None
            }
            None => None,
        };
        statement.parts_mut().1.into_iter().for_each(|block| hoist(block, variables));
        if let Some(declaration) = declaration {
            *statement = Statement::Block(vec![declaration, std::mem::replace(statement, Statement::Break)]);
        }
    }
}

/// Gives the array's declaration. Only items are read through the variable, so the array gets no second holder.
fn hoist_array(statement: &mut Statement, range: Expr, variables: &mut Vec<Variable>) -> Statement {
    let id = VariableId(variables.len());
    let read = Expr::leaf(Op::Variable(id), range.ty.clone(), range.span);
    variables.push(Variable::local("range", &range, Initial::Defined));
    rewrite_items(statement, &range, &|item| item.operands[0] = read.clone());
    if let Statement::Quantified(quantified) = statement {
        quantified.ranges[0] = read;
    }
    Statement::Declare(id, range)
}

fn name_item(statement: &mut Statement, range: &Expr, variables: &mut Vec<Variable>) {
    let (Statement::Quantified(quantified), Some(ty @ Type::Node(_))) = (&mut *statement, range.ty.array_item()) else {
        return;
    };
    let (index, id) = (quantified.index, VariableId(variables.len()));
    if variables[index.0].reassigned.is_some() {
        return;
    }
    quantified.item = Some(id);
    variables.push(Variable::local("item", &Expr::leaf(Op::Variable(id), ty.clone(), range.span), Initial::Defined));
    rewrite_items(statement, range, &|item| {
        if item.operands[1].variable() == Some(index) {
            *item = Expr::leaf(Op::Variable(id), ty.clone(), item.span);
        }
    });
}

fn steady_range<'a>(statement: &'a Statement, variables: &[Variable]) -> Option<&'a Expr> {
    let Statement::Quantified(quantified) = statement else { return None };
    let range = quantified.ranges.first()?;
    let is_costly =
        matches!(range.op, Op::Builtin(it) if it.result.contains("List")) || matches!(range.op, Op::Field(_));
    // Only an expression without effects is the same as itself.
    let is_candidate = is_costly && range.is_same_as(range) && !range.may_run_code();
    let changes = |statement: &Statement| may_change(statement, range, variables);
    (is_candidate && !statement.nested().any(changes)).then_some(range)
}

/// Whether the statement itself may change the array, or what it is made from.
fn may_change(statement: &Statement, range: &Expr, variables: &[Variable]) -> bool {
    let holds = |ty: &Type| !ty.is_scalar() && range.any(&mut |part| part.ty.contains(&mut |held| held == ty));
    let is_fixed = |part: &Expr| {
        // No built-in changes a node of a graph, and the array itself is within nobody's reach.
        let is_immutable = part.ty.is_scalar() || matches!(part.ty, Type::Node(_)) || part.ty.is_graph_node();
        is_immutable && part.variable().is_none_or(|id| variables[id.0].reassigned.is_none())
    };
    let is_open_to_others = || !range.operands.iter().flat_map(Expr::nested).all(is_fixed);
    let mutates = |expr: &Expr| expr.mutates() && expr.operands.iter().any(|it| holds(&it.ty));
    let writes = match statement {
        Statement::Assign(target, _) => match target.variable() {
            Some(id) => range.mentions(id),
            None => holds(&target.operands[0].ty),
        },
        _ => false,
    };
    writes
        || statement.expressions().into_iter().flat_map(Expr::nested).any(mutates)
        || statement.may_run_code() && is_open_to_others()
}

/// Has each item of the range rewritten that the statement mentions.
fn rewrite_items(statement: &mut Statement, range: &Expr, rewrite: &impl Fn(&mut Expr)) {
    fn within(expr: &mut Expr, range: &Expr, rewrite: &impl Fn(&mut Expr)) {
        if matches!(expr.op, Op::Item) && expr.operands[0].is_same_as(range) {
            rewrite(expr);
        }
        expr.operands.iter_mut().for_each(|operand| within(operand, range, rewrite));
    }
    let (expressions, blocks) = statement.parts_mut();
    expressions.into_iter().for_each(|expr| within(expr, range, rewrite));
    blocks.into_iter().flatten().for_each(|statement| rewrite_items(statement, range, rewrite));
}
