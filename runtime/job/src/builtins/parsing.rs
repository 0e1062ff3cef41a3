//! From source text to nodes and back, in the language that the program has chosen.

use std::cell::Cell;

use crate::abi::{RawForest, Text};
use crate::forest::Builder;
use crate::schema::FileKind;
use crate::services::{self, Answer, Request, Syntax};
use crate::{Kind, List, Map, Node, Program, Result, Str, Value};

#[derive(Default)]
struct Language(Cell<Option<Kind>>);

/// What the program has parsed. Nodes last until the project ends, so the same text is not kept twice.
#[derive(Default)]
struct Parsed(Map);

/// The language of `parse`, `parseexpression` and `prettyprint`. Each project starts with `SOURCE_JAVA_JLS8`.
///
/// Boa: `getlang(): FileKind` (Stateful)
pub fn getlang(program: &Program) -> Kind {
    program.state::<Language>().0.get().unwrap_or(FileKind::SOURCE_JAVA_JLS8)
}

/// Sets the language: Python for a `SOURCE_PY` kind, and Java for any other.
///
/// Boa: `setlang(FileKind)` (Stateful)
pub fn setlang(program: &Program, kind: Kind) {
    program.state::<Language>().0.set(Some(kind));
}

fn is_python(program: &Program) -> bool {
    super::files::iskind("SOURCE_PY", getlang(program))
}

/// The syntax tree of a source file. It is empty if the text is not valid.
///
/// Boa: `parse(string): ASTRoot` (Stateful)
pub fn parse(program: &Program, source: &Str) -> Result<Node> {
    parse_as(program, source, if is_python(program) { Syntax::PythonFile } else { Syntax::JavaFile })
}

/// The syntax tree of an expression. Its kind is `OTHER` if the text is not valid.
///
/// Boa: `parseexpression(string): Expression` (Stateful)
pub fn parseexpression(program: &Program, source: &Str) -> Result<Node> {
    parse_as(program, source, if is_python(program) { Syntax::PythonExpression } else { Syntax::JavaExpression })
}

/// The node as source text: Java, unless `setlang` has chosen Python.
///
/// Boa: `prettyprint(ASTRoot|Namespace|Declaration|Type|Method): string` (Stateful)
/// Boa: `prettyprint(Variable|Statement|Expression|Modifier): string` (Stateful)
pub fn prettyprint(program: &Program, node: Node) -> Result<Str> {
    if is_python(program) {
        return services::text(&Request::PrintPython { forest: RawForest::new(node.forest), root: node.index });
    }
    Ok(super::pretty::prettyprint(node))
}

fn parse_as(program: &Program, source: &Str, syntax: Syntax) -> Result<Node> {
    let (parsed, key) = (program.state::<Parsed>(), List::of(vec![Value::Int(syntax as i64), source.clone().into()]));
    if let Some(node) = parsed.0.find(key.key()) {
        return node.node();
    }
    program.work(source.len())?;
    let node = services::ask(&Request::Parse { source: Text::new(source), syntax }, |answer| {
        let Answer::Tree { forest, root } = answer else { return None };
        let mut builder = Builder::default();
        let root = builder.copy(forest.get().node(root));
        Some(program.keep(builder, root))
    })?;
    parsed.0.insert(key.key(), node.into());
    Ok(node)
}
