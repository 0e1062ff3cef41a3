//! Programs written for Boa's datasets of 2015 and 2019, whose schema had fewer kinds.

use boa_fuse_job::schema::{EnumType, Kind, Modifier, ModifierKind, StatementKind};

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Op, Type};
use crate::syntax;

/// A kind that once covered others too, and those others.
const SPLITS: [(EnumType, Kind, &[Kind]); 3] = [
    (EnumType::StatementKind, StatementKind::FOR, &[StatementKind::FOREACH]),
    (EnumType::StatementKind, StatementKind::CASE, &[StatementKind::DEFAULT]),
    (EnumType::ModifierKind, ModifierKind::OTHER, OTHER_MODIFIERS),
];

const OTHER_MODIFIERS: &[Kind] =
    &[ModifierKind::NATIVE, ModifierKind::STRICTFP, ModifierKind::TRANSIENT, ModifierKind::VOLATILE];

/// Whether the program, outside its comments, names anything that only Python has.
pub fn is_python(text: &str) -> bool {
    let names = ["SOURCE_PY", "\"py\"", ".py", "ExpressionKind.TUPLE", "ExpressionKind.DICT", "FOR_LIST", "CALLHOLDER"];
    text.contains("ARRAYINDEX") && {
        let code: String = syntax::tokens(text).collect();
        names.iter().any(|name| code.contains(name)) || code.contains("ARRAYACCESS")
    }
}

impl Checker<'_> {
    /// `ARRAYINDEX` was the name of Java's `a[i]`, and is now that of the part between Python's brackets.
    pub(super) fn renamed_kind<'n>(&self, kinds: EnumType, name: &'n str) -> &'n str {
        if (kinds, name) == (EnumType::ExpressionKind, "ARRAYINDEX") && !self.is_python { "ARRAYACCESS" } else { name }
    }

    pub(super) fn warn_of_split_kinds(&mut self) {
        let mut warnings = Vec::new();
        for (kinds, old, newer) in SPLITS {
            let is_one_of = |expr: &Expr, wanted: &[Kind]| match expr.op {
                Op::Kind(kind) => expr.ty == Type::Enum(kinds) && wanted.contains(&kind),
                _ => false,
            };
            // The text of such a modifier was in `other`.
            let reads_other = |expr: &Expr| matches!(expr.op, Op::Field(field) if field.name == "other" && field.role == Modifier::other);
            let is_old = |expr: &&Expr| is_one_of(expr, &[old]) || kinds == EnumType::ModifierKind && reads_other(expr);
            if let Some(mention) = self.program.expressions().find(is_old)
                && !self.program.expressions().any(|expr| is_one_of(expr, newer))
            {
                let name = |kind: &Kind| format!("`{}`", kinds.info().names[*kind as usize]);
                let newer = newer.iter().map(name).collect::<Vec<_>>().join(", ");
                let title =
                    format!("{} does not cover {newer}, as it did in Boa's datasets of 2015 and 2019", name(&old));
                warnings.push(
                    Diagnostic::warning(mention.span, title)
                        .help(format!("if you mean {newer} too, test for that as well")),
                );
            }
        }
        warnings.into_iter().for_each(|warning| self.report(warning));
    }
}
