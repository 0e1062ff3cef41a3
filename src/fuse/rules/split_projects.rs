//! A large project's revisions, or the files of its snapshot, are dealt out to several workers, each of which runs the
//! program on its portion.
//!
//! ```text
//! date: time;
//! visit(input, visitor {
//!     before r: Revision -> date = r.commit_date;
//!     before m: Modifier -> uses[date] << 1;
//! });
//! ```
//!
//! Sound if the program emits only under those revisions or files, in one walk that is the last thing it does, and
//! nothing carries [over](carries_over) from one to the next.

use boa_fuse_engine::Scalar;
use boa_fuse_job::catalog::Trait;
use boa_fuse_job::run::Phase;
use boa_fuse_job::schema::NodeType::{ChangedFile, CodeRepository, Person, Project};

use crate::fuse::state::{carries_over, is_above_revisions, is_inert};
use crate::ir::{Clause, Op, Program, Site, Statement, Type};

pub fn allows(program: &Program) -> bool {
    let Some(site) = only_walk(program).filter(|site| site.captures.is_empty()) else { return false };
    site.clauses.iter().all(stays_under_revisions)
        && !program.expressions().any(|expr| expr.has_trait(Trait::Stateful))
        && program.statements().all(|statement| adds_up(program, statement))
        && !carries_over(program, site)
}

/// The visitor of the walk of the project or of some files with which the program ends, if it does nothing else that shows.
fn only_walk(program: &Program) -> Option<&Site> {
    let (last, preamble) = program.main.split_last()?;
    let (requests, others): (Vec<_>, Vec<_>) = last.nested().partition(|it| matches!(it, Statement::Request(..)));
    let [Statement::Request(roots, visitor)] = requests[..] else { return None };
    let is_cut = match roots.op {
        Op::Items => roots.ty == Type::array(Type::Node(Project)),
        _ => roots.ty == Type::array(Type::Node(ChangedFile)),
    };
    let is_alone = preamble.iter().flat_map(Statement::nested).chain(others).all(is_inert) && !roots.may_run_code();
    program.site_of(visitor).filter(|_| is_alone && is_cut)
}

/// A project's developers are outside its revisions too.
fn stays_under_revisions(clause: &Clause) -> bool {
    let mut statements = clause.body.iter().flat_map(Statement::nested);
    let mut is_preamble =
        || clause.phase == Phase::Before && statements.all(|it| is_inert(it) || matches!(it, Statement::Redirect(_)));
    !clause.types.contains(&Person) && (!is_above_revisions(clause) || is_preamble())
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
