//! A large project's revisions, or the files of its snapshot, are dealt out to several workers, each of which runs the
//! program on its portion.
//!
//! ```text
//! date: time; seen: set of string;
//! visit(input, visitor {
//!     before r: Revision -> { date = r.commit_date; add(seen, r.author.email); }
//!     before m: Modifier -> uses[date] << 1;
//! });                                        =>      gather(seen);
//! people << len(seen);
//! ```
//!
//! Sound if the program has one walk, emits nothing before it or above those revisions or files, and [carries](carried)
//! only tallies over from one to the next. What follows the walk is its tail, which runs once, with their sums.

use boa_fuse_job::catalog::Trait;
use boa_fuse_job::run::Phase;
use boa_fuse_job::schema::NodeType::{ChangedFile, CodeRepository, Person, Project};

use crate::fuse::state::{carried, is_above_revisions, is_inert};
use crate::ir::{Clause, Op, Program, Site, Statement, Type};

/// Gives whether the program can be divided.
pub fn apply(program: &mut Program) -> bool {
    let requests = |statement: &Statement| statement.nested().any(|it| matches!(it, Statement::Request(..)));
    let end = program.main.iter().rposition(requests).map_or(0, |walk| walk + 1);
    let (head, tail) = program.main.split_at(end);
    let Some(site) = only_walk(program, head).filter(|site| site.captures.is_empty()) else { return false };
    let may_divide = site.clauses.iter().all(stays_under_revisions)
        && !program.expressions().any(|expr| expr.has_trait(Trait::Stateful))
        && !program.statements().any(walks_from_above);
    let Some(tallies) = may_divide.then(|| carried(program, site, head, tail)).flatten() else { return false };
    if !tail.is_empty() {
        program.main.insert(end, Statement::Gather(tallies));
    }
    true
}

/// The visitor of the walk of the project or of some files with which `head` ends, if it does nothing else that shows.
fn only_walk<'a>(program: &'a Program, head: &[Statement]) -> Option<&'a Site> {
    let (last, preamble) = head.split_last()?;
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

/// Such a walk would be cut into portions again.
fn walks_from_above(statement: &Statement) -> bool {
    matches!(statement, Statement::Visit(root, _) if matches!(root.ty, Type::Node(Project | CodeRepository)))
}
