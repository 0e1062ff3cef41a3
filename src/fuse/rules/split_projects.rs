//! A large project's revisions are dealt out to several workers, each of which runs the program on its portion.
//!
//! ```text
//! date: time;
//! visit(input, visitor {
//!     before r: Revision -> date = r.commit_date;
//!     before m: Modifier -> uses[date] << 1;
//! });
//! ```
//!
//! Sound if the program emits only under revisions, in one walk that is the last thing it does, and nothing carries
//! over from one revision to the next: each global that the walk writes is set anew at every revision or every
//! file, and is read only under there.

use boa_fuse_engine::Scalar;
use boa_fuse_job::catalog::Trait;
use boa_fuse_job::run::Phase;
use boa_fuse_job::schema::NodeType::{self, ChangedFile, CodeRepository, Person, Project, Revision};

use crate::fuse::uses::Uses;
use crate::ir::{Clause, Expr, Initial, Op, Program, Site, Statement, Type, VariableId};

pub fn allows(program: &Program) -> bool {
    let Some(site) = only_walk(program).filter(|site| site.captures.is_empty()) else { return false };
    let is_stateful = |expr: &Expr| expr.has_trait(Trait::Stateful);
    if !site.clauses.iter().all(stays_under_revisions) || program.expressions().any(is_stateful) {
        return false;
    }
    let (uses, mut globals) =
        (Uses::of(program), (0..program.variables.len()).map(VariableId).filter(|id| program[*id].is_global()));
    program.statements().all(|statement| adds_up(program, statement))
        && globals.all(|id| {
            !hides_state(program, id) && uses.mutation(program, id).is_none() && is_set_anew(program, site, id)
        })
}

/// The visitor of the walk of the project with which the program ends, if it does nothing else that shows.
fn only_walk(program: &Program) -> Option<&Site> {
    let (last, preamble) = program.main.split_last()?;
    let (requests, others): (Vec<_>, Vec<_>) = last.nested().partition(|it| matches!(it, Statement::Request(..)));
    let [Statement::Request(roots @ Expr { op: Op::Items, .. }, visitor)] = requests[..] else { return None };
    let is_alone = preamble.iter().flat_map(Statement::nested).chain(others).all(is_inert) && !roots.may_run_code();
    program.site_of(visitor).filter(|_| is_alone && roots.ty == Type::array(Type::Node(Project)))
}

/// Whether the statement itself can be repeated for each portion without a trace.
fn is_inert(statement: &Statement) -> bool {
    !matches!(statement, Statement::Emit(..) | Statement::Visit(..) | Statement::Request(..) | Statement::Redirect(_))
        && !statement.expressions().into_iter().any(Expr::may_run_code)
}

/// A project's developers are outside its revisions too.
fn stays_under_revisions(clause: &Clause) -> bool {
    let is_above = clause.types.iter().any(|ty| matches!(ty, Project | CodeRepository));
    let is_preamble = || clause.phase == Phase::Before && clause.body.iter().flat_map(Statement::nested).all(is_inert);
    !clause.types.contains(&Person) && (!is_above || is_preamble())
}

/// Whether the statement gives the same whichever portion it is in. A walk from above the files would be cut into
/// portions again, and an unindexed int sum ignores a project whose emits cancel out.
fn adds_up(program: &Program, statement: &Statement) -> bool {
    match statement {
        Statement::Visit(root, _) => !matches!(root.ty, Type::Node(Project | CodeRepository)),
        Statement::Emit(output, data) => {
            let output = &program.outputs[*output].declaration;
            let can_cancel = output.aggregator == "sum" && output.indices.is_empty() && output.value.ty == Scalar::Int;
            !can_cancel || matches!(data[0].op, Op::Int(0..0x1_0000_0000) | Op::Length)
        }
        _ => true,
    }
}

/// A closure can hold variables, and a traversal values, that outlast a revision.
fn hides_state(program: &Program, id: VariableId) -> bool {
    let is_known = matches!(program[id].value(), Initial::Function(_) | Initial::Visitor(_));
    !is_known && program[id].ty.contains(&mut |ty| ty.is_closure() || matches!(ty, Type::Opaque(_)))
}

fn is_set_anew(program: &Program, site: &Site, id: VariableId) -> bool {
    let writes = |statement: &&Statement| match statement {
        Statement::Assign(target, _) => target.variable() == Some(id),
        Statement::Append(target, _) => *target == id,
        _ => false,
    };
    let mentions =
        |statement: &&Statement| writes(statement) || statement.expressions().iter().any(|it| it.mentions(id));
    let count = |block: &[Statement], test: &dyn Fn(&&Statement) -> bool| {
        block.iter().flat_map(Statement::nested).filter(test).count()
    };
    if program[id].reassigned.is_none() || program.statements().filter(writes).count() == count(&program.main, &writes)
    {
        return true;
    }
    let users: Vec<_> = site.clauses.iter().filter(|clause| count(&clause.body, &mentions) > 0).collect();
    let mentions_in_walk: usize = users.iter().map(|clause| count(&clause.body, &mentions)).sum();
    let is_private =
        program.statements().filter(mentions).count() == count(&program.main, &mentions) + mentions_in_walk;
    is_private
        && [Revision, ChangedFile].into_iter().any(|scope| {
            let is_under = |ty: &NodeType| *ty == scope || scope.descendants().contains(ty);
            let mut openers = site.clauses.iter().filter(|it| it.phase == Phase::Before && it.types.contains(&scope));
            // Another walk with this visitor could get under the scope without passing its clause.
            let may_bypass = |clause: &Clause| {
                !clause.types.iter().all(is_under) && !clause.body.iter().flat_map(Statement::nested).all(is_inert)
            };
            users.iter().all(|clause| clause.types.iter().all(is_under))
                && !site.clauses.iter().any(may_bypass)
                && openers.any(|opener| assigns_first(&opener.body, id, &mentions))
        })
}

/// Whether the variable is assigned, from other values, before anything else can depend on it.
fn assigns_first(body: &[Statement], id: VariableId, mentions: &dyn Fn(&&Statement) -> bool) -> bool {
    let matters = |statement: &&Statement| statement.nested().any(|inner| mentions(&inner) || !is_inert(inner));
    matches!(
        body.iter().find(matters),
        Some(first @ Statement::Assign(target, value)) if target.variable() == Some(id) && !value.mentions(id) && is_inert(first)
    )
}
