//! What a checked program needs before it can join others: its [preconditions](Obstacle), the [rules](Rule) that
//! make it cheap to share a scan with, and the data that it reads.

mod assumed;
mod needs;
mod preconditions;
mod rules;
mod scans;
mod scopes;
mod state;
mod tallies;
mod uses;

use boa_fuse_dataset::Needs;
pub use needs::metadata_reads;
pub use preconditions::Obstacle;
pub use rules::{Rule, Rules};
pub use scans::{SharedScan, shared_scans};

use crate::ir::{Program, Statement, Storage, Type, VariableId};

/// A program that is ready for code generation.
pub struct Prepared {
    pub program: Program,
    /// Why it must run as a job of its own, over the projects in order. It can be fused if there is none.
    pub obstacles: Vec<Obstacle>,
    pub needs: Needs,
    /// Whether portions of a project's revisions or snapshot can be mapped apart.
    pub is_divisible: bool,
    /// The rules that changed it, each with the number of places.
    pub applied: Vec<(Rule, usize)>,
}

pub fn prepare(mut program: Program, rules: Rules) -> Prepared {
    rules::mark_constants(&mut program);
    let obstacles = preconditions::check(&mut program);
    let applied = rules.apply(&mut program);
    let needs = if rules.has(Rule::ReadLess) { needs::needs(&program) } else { Needs::ALL };
    let is_divisible =
        rules.has(Rule::SplitProjects) && obstacles.is_empty() && rules::split_projects::apply(&mut program);
    Prepared { program, obstacles, needs, is_divisible, applied }
}

impl Prepared {
    /// If it is divisible and goes on after its walk, the variables that its portions add up.
    pub fn tallies(&self) -> Option<&[VariableId]> {
        self.program.main.iter().find_map(|it| if let Statement::Gather(ids) = it { Some(&ids[..]) } else { None })
    }

    /// Whether its statics can point into segments, which must then stay in memory.
    pub fn retains_segments(&self) -> bool {
        let points = &mut |ty: &Type| ty.is_closure() || matches!(ty, Type::Node(_) | Type::Opaque(_));
        self.program
            .variables
            .iter()
            .any(|variable| variable.storage == Storage::Static && variable.ty.contains(points))
    }
}
