//! What keeps a program out of a fused job: state that outlives a project, and side effects.
//!
//! The other two preconditions of task fusion hold by construction. Programs are grouped by their input, and they
//! cannot conflict, since each is a module of its own and every emit carries its program in the key.

use boa_fuse_job::catalog::Trait;

use super::uses::Uses;
use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::{Expr, Initial, Program, Statement, Storage, VariableId};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Obstacle {
    /// "no shared state" or "no side effects".
    pub precondition: &'static str,
    pub reason: String,
    pub span: Span,
}

impl Obstacle {
    pub fn diagnostic(&self, program: &str) -> Diagnostic {
        let title = format!("`{program}` runs as a job of its own, over the projects in order");
        Diagnostic::new(Severity::Note, self.span, title)
            .label(&self.reason)
            .note(format!("fusion needs {}", self.precondition))
    }
}

/// A `static` that would be the same in every project becomes an ordinary variable.
pub fn check(program: &mut Program) -> Vec<Obstacle> {
    let mut obstacles = statics(program);
    let effect = |reason, span| Obstacle { precondition: "no side effects", reason, span };
    let call = program.expressions().find(|expr| expr.has_trait(Trait::Effect)).map(|expr| expr.span);
    obstacles.extend(call.map(|span| effect("this call writes to standard error".to_owned(), span)));
    for output in program.outputs.iter().filter(|output| output.side_effect) {
        obstacles.push(effect(
            format!("a `{}` output writes to standard error", output.declaration.aggregator),
            output.span,
        ));
    }
    obstacles
}

fn statics(program: &mut Program) -> Vec<Obstacle> {
    let declarations = program.statements().filter_map(|statement| match statement {
        Statement::Declare(id, value) if program[*id].storage == Storage::Static => Some((*id, value.clone())),
        _ => None,
    });
    let declarations: Vec<_> = declarations.collect();
    if declarations.is_empty() {
        return Vec::new();
    }
    let (uses, mut obstacles) = (Uses::of(program), Vec::new());
    for (id, value) in declarations {
        match outlives(program, &uses, id, &value) {
            Some((what, span)) => {
                let reason = format!("the static `{}` {what}, so one project can affect the next", program[id].name);
                obstacles.push(Obstacle { precondition: "no shared state", reason, span });
            }
            None => program.variables[id.0].storage = Storage::Global,
        }
    }
    obstacles
}

fn outlives(program: &Program, uses: &Uses, id: VariableId, value: &Expr) -> Option<(&'static str, Span)> {
    let is_fixed = match program[id].initial {
        Initial::Function(function) => program.functions[function.0].captures.is_empty(),
        Initial::Visitor(site) => program.sites[site.0].captures.is_empty(),
        _ => value.is_constant(&program.variables),
    };
    let written = program[id].reassigned.or_else(|| uses.mutation(program, id));
    written
        .map(|span| ("is written here", span))
        .or((!is_fixed).then_some(("keeps what this is for the first project", value.span)))
}
