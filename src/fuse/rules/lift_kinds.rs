//! ```text
//! before s: Statement ->                     before s: Statement of kind TRY ->
//!     if (s.kind == TRY && ...) ...    =>        if (s.kind == TRY && ...) ...
//! ```
//!
//! Sound for each kind with which the clause evaluates nothing but tests of its node's `kind`, and ends.

use boa_fuse_job::schema::Kind;

use crate::fuse::assumed::Assumed;
use crate::ir::{Block, Expr, Program, Statement};

pub fn apply(program: &mut Program) -> usize {
    let mut lifted = 0;
    for clause in program.sites.iter_mut().flat_map(|site| &mut site.clauses) {
        let node = clause.node.filter(|node| program.variables[node.0].reassigned.is_none());
        let (Some(node), Some(kinds)) = (node, clause.types.first().and_then(|ty| ty.info().kinds())) else { continue };
        let all = 0..kinds.info().names.len() as Kind;
        let wanted: Vec<_> =
            all.clone().filter(|kind| Assumed { node, kind: *kind }.run(&clause.body).is_none()).collect();
        if wanted.len() < all.len() {
            clause.kinds = Some(wanted);
            lifted += 1;
        }
    }
    lifted
}

#[derive(PartialEq)]
enum End {
    FallsThrough,
    Breaks,
}

impl Assumed {
    /// How the statements end, if they do nothing at all.
    fn run<'a>(&self, statements: impl IntoIterator<Item = &'a Statement>) -> Option<End> {
        for statement in statements {
            let end = match statement {
                Statement::Block(block) => self.run(block)?,
                Statement::If(condition, then, otherwise) => {
                    self.run(if self.test(condition)? { then } else { otherwise })?
                }
                Statement::Switch(subject, cases) => self.switch(subject, cases).map(|_| End::FallsThrough)?,
                Statement::Break => End::Breaks,
                _ => return None,
            };
            if end == End::Breaks {
                return Some(end);
            }
        }
        Some(End::FallsThrough)
    }

    fn switch(&self, subject: &Expr, cases: &[(Vec<Expr>, Block)]) -> Option<End> {
        let subject = self.kind(subject)?;
        for (position, (labels, _)) in cases.iter().enumerate() {
            let labels = labels.iter().map(|label| self.kind(label)).collect::<Option<Vec<_>>>()?;
            if labels.is_empty() || labels.contains(&subject) {
                return self.run(cases[position..].iter().flat_map(|(_, block)| block));
            }
        }
        None
    }
}
