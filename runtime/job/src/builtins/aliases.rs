//! Fields under the names that other versions of Boa gave them.

use crate::schema::{ASTRoot, Expression, Namespace, Project, Statement, Type};
use crate::{List, Node, Str, Value};

/// The imports of all the file's namespaces.
///
/// Boa: `ASTRoot.imports: array of string`
pub fn imports(root: Node) -> List {
    root.nodes(ASTRoot::namespaces)
        .flat_map(|namespace| namespace.texts(Namespace::imports))
        .map(Str::borrowed)
        .collect()
}

/// The first of `expressions`, or else of `conditions`, which were once one field.
///
/// Boa: `Statement.expression: Expression`
pub fn expression(statement: Node) -> Value {
    statement.nodes(Statement::expressions).chain(statement.nodes(Statement::conditions)).next().into()
}

/// The first of `conditions`.
///
/// Boa: `Statement.condition: Expression`
pub fn condition(statement: Node) -> Value {
    statement.nodes(Statement::conditions).next().into()
}

/// The same as `dollar_sign`.
///
/// Boa: `Expression.dolar_sign: bool`
pub fn dollar_sign(expression: Node) -> Value {
    expression.has(Expression::dollar_sign).then(|| expression.flag(Expression::dollar_sign)).into()
}

/// The same as `fully_qualified_name`.
///
/// Boa: `Type.qualified_name: string`
pub fn qualified_name(ty: Node) -> Str {
    Str::borrowed(ty.text(Type::fully_qualified_name))
}

/// The same as `programming_languages_locs`.
///
/// Boa: `Project.programing_languages_loc: array of int` (Field=programming_languages_locs)
pub fn language_sizes(project: Node) -> Value {
    project.array(Project::programming_languages_locs)
}

/// Always empty, since `revisions` holds every revision.
///
/// Boa: `CodeRepository.revision_keys: array of int`
pub fn revision_keys(_: Node) -> List {
    List::default()
}
