//! Whether anything that a walk does under one revision, or one file of a snapshot, can show under the next.
//!
//! Only globals last that long. One that the walk changes does no harm if a `before` clause assigns or clears it
//! first thing, and it is used only from there to the end of that clause's node. Nor does one that is
//! [scoped](Scopes) by nodes, or a [tally](tallies).

use std::cell::LazyCell;

use boa_fuse_job::catalog::Trait;
use boa_fuse_job::run::Phase;
use boa_fuse_job::schema::NodeType::{self, ChangedFile, CodeRepository, Project, Revision};

use super::scopes::Scopes;
use super::tallies;
use super::uses::{Uses, is_flat};
use crate::ir::{Clause, Expr, Op, Program, Site, Statement, Type, VariableId};

/// The tallies, if nothing else carries over. `site` is the visitor of the walk with which `head` ends, and `tail` is
/// the rest of the top level. The head, and the clauses above the revisions, must be [inert](is_inert) but for asking
/// for files to be walked.
pub fn carried(program: &Program, site: &Site, head: &[Statement], tail: &[Statement]) -> Option<Vec<VariableId>> {
    let walk = Walk::new(program, site);
    let [head_code, tail_code] = [head, tail].map(|part| part.iter().flat_map(Statement::nested).collect::<Vec<_>>());
    let outer = site.clauses.iter().filter(|clause| is_above_revisions(clause));
    let walked: Vec<_> = walk.statements().collect();
    let is_tally = |id| {
        // These run again for each portion.
        let mut repeated = head_code.iter().copied().chain(outer.clone().flat_map(statements));
        head.iter().any(|statement| tallies::starts(statement, id))
            && !repeated.any(|statement| statement.mentions(id))
            && tallies::only_add(program, &walked, id)
    };
    let scopes = LazyCell::new(|| Scopes::new(program, site));
    let is_left_behind = |id| {
        (walk.resets(id) || scopes.overwrites(id)) && !tail_code.iter().any(|it| it.mentions(id) || it.may_run_code())
    };
    let is_later = |id| tail_code.iter().any(|it| matches!(it, Statement::Declare(declared, _) if *declared == id));
    let mut found = Vec::new();
    for id in (0..program.variables.len()).map(VariableId).filter(|id| program[*id].is_global() && !is_later(*id)) {
        if walk.hides_state(id) || walk.changes(id) && !is_left_behind(id) && !scopes.restores(id) {
            found.push(is_tally(id).then_some(id)?);
        }
    }
    Some(found)
}

/// Whether the statement itself neither emits nor runs any other code.
pub fn is_inert(statement: &Statement) -> bool {
    !matches!(statement, Statement::Emit(..)) && !statement.may_run_code()
}

pub fn is_above_revisions(clause: &Clause) -> bool {
    clause.types.iter().any(is_outer)
}

fn is_outer(ty: &NodeType) -> bool {
    matches!(ty, Project | CodeRepository)
}

/// The code that runs under revisions.
struct Walk<'a> {
    program: &'a Program,
    clauses: Vec<&'a Clause>,
    /// The statements of all functions and other visitors, any of which a clause that runs code may reach.
    helpers: Vec<&'a Statement>,
    /// Whether it can get to files straight from above.
    skips_revisions: bool,
    uses: Uses,
}

impl<'a> Walk<'a> {
    fn new(program: &'a Program, site: &'a Site) -> Self {
        let clauses: Vec<_> = site.clauses.iter().filter(|clause| !clause.types.iter().all(is_outer)).collect();
        let outer = site.clauses.iter().filter(|clause| is_above_revisions(clause)).flat_map(statements);
        let skips_revisions = outer.chain(program.main.iter().flat_map(Statement::nested)).any(|statement| {
            matches!(statement, Statement::Request(roots, _) | Statement::Redirect(roots) if roots.ty == Type::array(Type::Node(ChangedFile)))
        });
        let others = program.sites.iter().filter(|other| !std::ptr::eq(*other, site)).flat_map(|site| &site.clauses);
        let functions = program.functions.iter().flat_map(|function| &function.body).flat_map(Statement::nested);
        let helpers: Vec<_> = functions.chain(others.flat_map(statements)).collect();
        let walked = clauses.iter().copied().flat_map(statements).chain(helpers.iter().copied());
        Walk { program, uses: Uses::of(program).with_changes_by(walked), clauses, helpers, skips_revisions }
    }

    fn statements(&self) -> impl Iterator<Item = &'a Statement> {
        self.clauses.iter().copied().flat_map(statements).chain(self.helpers.iter().copied())
    }

    /// Of the closures, only one that is written out and captures nothing is known to hold no variables.
    fn hides_state(&self, id: VariableId) -> bool {
        let captures = match self.fixed_value(id) {
            Some(&Op::Function(function)) => &self.program.functions[function.0].captures,
            Some(&Op::Visitor(site)) => &self.program.sites[site.0].captures,
            _ => return self.program[id].ty.contains(&mut |ty| ty.is_closure()),
        };
        !captures.is_empty()
    }

    fn changes(&self, id: VariableId) -> bool {
        let ty = &self.program[id].ty;
        match (self.fixed_value(id), ty) {
            (Some(Op::Function(body)), Type::Traversal(_)) => self.program.functions[body.0].result != Type::Void,
            (Some(Op::Function(_) | Op::Visitor(_)), _) => false,
            (Some(Op::Default | Op::Items | Op::Pairs), _) if is_flat(ty) => {
                self.uses.mutation(self.program, id).is_some()
            }
            // Any other may hold a container that is changed under another name.
            _ => self.writes(id) || ty.contains(&mut |part| self.uses.is_changed(part)),
        }
    }

    fn resets(&self, id: VariableId) -> bool {
        let is_in_helpers = self.helpers.iter().any(|statement| statement.mentions(id));
        let may_use = |statement: &Statement| statement.mentions(id) || is_in_helpers && statement.may_run_code();
        let users = self.clauses.iter().filter(|clause| statements(clause).any(may_use));
        let types: Vec<_> = users.flat_map(|clause| &clause.types).collect();
        let openers = self.clauses.iter().filter(|it| it.phase == Phase::Before && self.opens_with_reset(it, id));
        let mut scopes = openers.flat_map(|opener| &opener.types);
        scopes.any(|scope| types.iter().all(|ty| *ty == scope || self.always_encloses(*scope, **ty)))
    }

    /// Whether the walk can get to a node of a type only through one of the scope's.
    fn always_encloses(&self, scope: NodeType, ty: NodeType) -> bool {
        let is_under = |ty: &NodeType| *ty == scope || scope.descendants().contains(ty);
        // Another walk with this visitor could get under the scope without passing its clause.
        let may_bypass =
            |clause: &&Clause| !clause.types.iter().all(is_under) && statements(clause).any(Statement::may_run_code);
        (scope == ChangedFile || scope == Revision && !self.skips_revisions)
            && is_under(&ty)
            && !self.clauses.iter().any(may_bypass)
    }

    /// Whether the variable is cleared, or assigned from other values, before anything can depend on it.
    fn opens_with_reset(&self, clause: &Clause, id: VariableId) -> bool {
        let matters = |statement: &&Statement| statement.nested().any(|it| it.mentions(id) || it.may_run_code());
        clause.body.iter().find(matters).filter(|first| !first.may_run_code()).is_some_and(|first| match first {
            Statement::Assign(target, value) => target.variable() == Some(id) && !value.mentions(id),
            // One that is assigned too may share its container with another variable, or not.
            Statement::Evaluate(call) if call.has_trait(Trait::Empties) => {
                call.operands[0].variable() == Some(id) && !self.writes(id)
            }
            _ => false,
        })
    }

    fn writes(&self, id: VariableId) -> bool {
        self.program[id].reassigned.is_some() && self.statements().any(|statement| statement.written() == Some(id))
    }

    /// What the declaration gives a variable that is no scalar and is never assigned to.
    fn fixed_value(&self, id: VariableId) -> Option<&Op> {
        let variable = &self.program[id];
        let mut statements = self.program.main.iter().flat_map(Statement::nested);
        let declared = |statement: &'a Statement| match statement {
            Statement::Declare(declared, Expr { op, .. }) if *declared == id => Some(op),
            _ => None,
        };
        (!variable.ty.is_scalar() && variable.reassigned.is_none()).then(|| statements.find_map(declared))?
    }
}

fn statements(clause: &Clause) -> impl Iterator<Item = &Statement> {
    clause.body.iter().flat_map(Statement::nested)
}
