//! The optimisations. Each is valid for any program that meets its condition, and can be turned off by name.

mod add_in_place;
mod compare_characters;
mod constant_tables;
mod count_sets;
mod fold_insertions;
mod hoist_ranges;
mod keep_cursors;
mod lift_kinds;
mod open_entries;
mod remember_calls;
mod search_arrays;
mod share_scans;
pub mod split_projects;
mod tabulate_patterns;

use clap::ValueEnum;
pub use constant_tables::mark_constants;

use crate::ir::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Rule {
    /// Turn runs of literal insertions into one literal container
    FoldInsertions,
    /// Build containers that never change once for each task, not for each project
    ConstantTables,
    /// Work out the array or field that a quantifier ranges over once, not in every pass
    HoistRanges,
    /// Search an array for a string or an int in one go, not by a pass of a quantifier for each item
    SearchArrays,
    /// Call a clause only for the kinds of node that its `kind` tests let through
    LiftKinds,
    /// Walk the same roots once for all visitors, the files of a snapshot included
    ShareScans,
    /// Count a union, intersection or difference, or the keys or values of a map or set, without building them
    CountSets,
    /// Add to a count in a map with one search for its key
    AddInPlace,
    /// Find or start a map's inner map or set with one search for its key
    OpenEntries,
    /// Remember the place in a string whose characters a loop goes over
    KeepCursors,
    /// Compare substrings of one character without making them
    CompareCharacters,
    /// Match short texts against a literal pattern by a table in the job
    TabulatePatterns,
    /// Work out a pattern, a format or a date once for each distinct string or number
    RememberCalls,
    /// Skip a subtree in which a visitor once did nothing, wherever it occurs again
    SkipQuietSubtrees,
    /// Ingest and load only the levels of the dataset that the programs can reach
    ReadLess,
    /// Deal the revisions or the snapshot of a large project out to several workers, where only counts carry over between them
    SplitProjects,
}

impl Rule {
    /// In the order in which they apply: a table must be a literal before it can be a constant, and the other rules do not
    /// look into a remembered call.
    pub fn all() -> &'static [Rule] {
        Rule::value_variants()
    }

    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub fn summary(self) -> String {
        self.to_possible_value().and_then(|value| Some(value.get_help()?.to_string())).unwrap_or_default()
    }

    /// Gives the number of places that changed.
    fn rewrite(self, program: &mut Program) -> usize {
        match self {
            Rule::FoldInsertions => fold_insertions::apply(program),
            Rule::ConstantTables => constant_tables::apply(program),
            Rule::HoistRanges => hoist_ranges::apply(program),
            Rule::SearchArrays => search_arrays::apply(program),
            Rule::LiftKinds => lift_kinds::apply(program),
            Rule::ShareScans => share_scans::apply(program),
            Rule::CountSets => count_sets::apply(program),
            Rule::AddInPlace => add_in_place::apply(program),
            Rule::OpenEntries => open_entries::apply(program),
            Rule::KeepCursors => keep_cursors::apply(program),
            Rule::CompareCharacters => compare_characters::apply(program),
            Rule::TabulatePatterns => tabulate_patterns::apply(program),
            Rule::RememberCalls => remember_calls::apply(program),
            // These are carried out by the scan, the store and the planner.
            Rule::SkipQuietSubtrees | Rule::ReadLess | Rule::SplitProjects => 0,
        }
    }
}

/// The rules that are on, which by default are all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    off: u32,
}

impl Rules {
    pub fn without(rules: &[Rule]) -> Rules {
        Rules { off: rules.iter().fold(0, |off, rule| off | 1 << *rule as u32) }
    }

    pub fn has(self, rule: Rule) -> bool {
        self.off & 1 << rule as u32 == 0
    }

    pub(super) fn apply(self, program: &mut Program) -> Vec<(Rule, usize)> {
        let counts = Rule::all().iter().filter(|rule| self.has(**rule)).map(|rule| (*rule, rule.rewrite(program)));
        counts.filter(|(_, places)| *places > 0).collect()
    }
}
