//! Saying which other generation of Boa's schema explains what today's does not.
//!
//! The old generations give other meanings to numbers that are still in use, those of `FileKind` above all. But their
//! files lack the required flag `ast`, or hold integers in what is now `previous_names`, so none gets far. The later
//! branches add numbers, which are refused when met.

use boa_fuse_job::schema::{EnumType, NodeType};

const OF_2013: &str = "Boa's schema of 2013";
const OLD: &str = "Boa's schema of 2015 to July 2018, like its hosted datasets of 2015 and 2019";
const JAVA: &str = "the schema of Boa's jlf-j16 branch";
const PYTHON: &str = "the schema of Boa's Python branches";
const KOTLIN: &str = "the schema of Boa's Kotlin branch";
const PYTHON_OR_KOTLIN: &str = "the schema of Boa's Python or Kotlin branches";

/// For a field that is unknown, has the wrong type or is repeated.
#[cold]
pub fn field(ty: NodeType, number: u32) -> String {
    let generation = match (ty, number) {
        (NodeType::Project, 4) | (NodeType::Revision, 1) => Some(OF_2013),
        (NodeType::ChangedFile, 4 | 5 | 8) | (NodeType::Revision, 8) | (NodeType::IssueRepository, 2) => Some(OLD),
        (NodeType::ASTRoot | NodeType::Type, 2) => Some(OLD),
        (NodeType::ASTRoot, 6 | 7) | (NodeType::Type, 4) | (NodeType::Statement, 18) => Some(PYTHON),
        (NodeType::Expression, 12) => Some(KOTLIN),
        _ => None,
    };
    explain(generation, &format!("field {number} of {} is not what today's schema has", ty.info().name))
}

#[cold]
pub fn missing(ty: NodeType, name: &str) -> String {
    let generation = ((ty, name) == (NodeType::ChangedFile, "ast")).then_some(OLD);
    explain(generation, &format!("the required field {}.{name} is missing", ty.info().name))
}

#[cold]
pub fn member(kinds: EnumType, number: u64) -> String {
    let generation = match (kinds, number) {
        (EnumType::FileKind, 101) => Some(OLD),
        (EnumType::FileKind, 107 | 109..=115) => Some(JAVA),
        (EnumType::FileKind, 800) => Some(PYTHON_OR_KOTLIN),
        (EnumType::FileKind, 801 | 802) | (EnumType::ChangeKind, 10) => Some(PYTHON),
        (EnumType::FileKind, 810..=815) => Some(KOTLIN),
        _ => None,
    };
    explain(generation, &format!("today's schema has no {} {number}", kinds.info().name))
}

fn explain(generation: Option<&str>, evidence: &str) -> String {
    match generation {
        Some(name) => {
            format!("it follows {name}, and boa-fuse reads only today's ({evidence}); ingest the repositories instead")
        }
        None => format!("it is damaged, or follows another generation of Boa's schema: {evidence}"),
    }
}
