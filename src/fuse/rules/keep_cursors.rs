//! ```text
//! for (i := 0; i < len(text); i++)             cursor := the start of text;
//!     o << substring(text, i, i + 1);    =>    for (i := 0; i < cursor.len(); i++) o << cursor.substring(i, i + 1);
//! ```
//!
//! Positions count UTF-16 units, and a cursor remembers how they line up with the bytes near the last one. Sound for
//! a local that is never assigned to.

use std::collections::BTreeSet;

use crate::ir::{Block, Expr, Program, Statement, Storage, VariableId};

pub fn apply(program: &mut Program) -> usize {
    let mut search = Search { declared_within: vec![0; program.variables.len()], texts: BTreeSet::new() };
    program.bodies().for_each(|body| search.block(body, 0));
    search.texts.retain(|id| program[*id].storage == Storage::Local && program[*id].reassigned.is_none());
    program.cursors = search.texts;
    program.cursors.len()
}

struct Search {
    /// By variable, the number of loops around its declaration.
    declared_within: Vec<usize>,
    /// The variables that outlast a loop which takes substrings of them.
    texts: BTreeSet<VariableId>,
}

impl Search {
    fn block(&mut self, block: &Block, outer_loops: usize) {
        for statement in block {
            let loops = outer_loops + usize::from(matches!(statement, Statement::Loop(_) | Statement::Quantified(_)));
            if let Statement::Declare(id, _) = statement {
                self.declared_within[id.0] = loops;
            }
            let calls = statement.expressions().into_iter().flat_map(Expr::nested).filter(|it| it.calls("substring"));
            let texts = calls.filter_map(|call| call.operands[0].variable());
            self.texts.extend(texts.filter(|id| self.declared_within[id.0] < loops));
            statement.blocks().into_iter().for_each(|block| self.block(block, loops));
        }
    }
}
