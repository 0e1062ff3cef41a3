//! Finding and replacing the variables of an expression.

use std::collections::HashMap;

use super::terms::{Id, Terms, is_comparison};
use crate::schema::ExpressionKind::*;
use crate::schema::{Expression, Kind};
use crate::{Key, List, Map, Node, Program, Result, Value};

const RECEIVER: &str = "$RECEIVER$";
const ARGUMENT: &str = "$ARG$";

/// Every way to write the expression with `$RECEIVER$` for a call's receiver, and `$ARG$0`, `$ARG$1` and so on for
/// its arguments.
///
/// Boa: `converttosymbolicname(Expression, Expression, array of Expression): array of Expression`
pub fn converttosymbolicname(program: &Program, expression: Node, receiver: &Value, arguments: &List) -> Result<List> {
    let mut symbols = vec![(receiver.clone().into_node(), RECEIVER.to_owned())];
    for (position, argument) in arguments.items().iter().enumerate() {
        symbols.push((argument.clone().into_node(), format!("{ARGUMENT}{position}")));
    }
    let mut terms = Terms::new(program);
    let spellings = spellings(&mut terms, expression, &symbols)?;
    Ok(terms.finish(&spellings)?.into_iter().collect())
}

fn spellings(terms: &mut Terms<'_>, node: Node, symbols: &[(Node, String)]) -> Result<Vec<Id>> {
    let kind = node.kind();
    if !is_transparent(kind) && !matches!(kind, VARACCESS | METHODCALL | ARRAYACCESS | OP_INC | OP_DEC) {
        return Ok(vec![terms.copy(node)]);
    }
    let matching = symbols.iter().filter(|(meaning, _)| *meaning == node);
    let mut found: Vec<_> = matching.map(|(_, symbol)| terms.variable(symbol)).collect();
    if kind == VARACCESS {
        if let Some((head, rest)) = node.text(Expression::variable).split_once('.') {
            let is_head =
                |meaning: Node| meaning.text(Expression::variable) == head && !meaning.has(Expression::expressions);
            let matching = symbols.iter().filter(|(meaning, _)| is_head(*meaning));
            found.extend(matching.map(|(_, symbol)| terms.variable(&format!("{symbol}.{rest}"))));
        }
        return Ok(if found.is_empty() { vec![terms.copy(node)] } else { found });
    }
    // An assignment stands for its value.
    let parts = node.nodes(Expression::expressions).chain(node.nodes(Expression::method_args));
    let parts = parts.skip(usize::from(kind == ASSIGN)).map(|part| spellings(terms, part, symbols));
    let parts = parts.collect::<Result<Vec<_>>>()?;
    if kind == ASSIGN {
        return Ok([found, parts.concat()].concat());
    }
    for parts in terms.combinations(&parts)? {
        let (operands, arguments) = parts.split_at(node.targets(Expression::expressions).len());
        found.push(terms.rebuild(node, operands, arguments));
    }
    Ok(found)
}

/// The expression with each variable that is a key of the map replaced by its value. Calls are left as they are.
///
/// Boa: `assignlatestvalue(Expression, map[Expression] of Expression): Expression`
pub fn assignlatestvalue(program: &Program, expression: Node, values: &Map) -> Result<Node> {
    Terms::build(program, &|terms| Ok(replaced(terms, expression, values, &mut HashMap::new())))
}

/// `copies` is by the forest and index of a value, which may be large and stand for many variables.
fn replaced(terms: &mut Terms<'_>, node: Node, values: &Map, copies: &mut HashMap<(usize, u32), Id>) -> Id {
    match node.kind() {
        VARACCESS => match values.get(Value::from(node).key()).node() {
            Ok(value) => *copies
                .entry((std::ptr::from_ref(value.forest).addr(), value.index))
                .or_insert_with(|| terms.copy(value)),
            Err(_) => terms.copy(node),
        },
        kind if is_transparent(kind) => {
            let mut replace =
                |role| node.nodes(role).map(|part| replaced(terms, part, values, copies)).collect::<Vec<_>>();
            let (operands, arguments) = (replace(Expression::expressions), replace(Expression::method_args));
            terms.rebuild(node, &operands, &arguments)
        }
        _ => terms.copy(node),
    }
}

/// The kinds inside which variables are replaced.
fn is_transparent(kind: Kind) -> bool {
    is_comparison(kind)
        || matches!(kind, OP_ADD | OP_SUB | OP_MULT | OP_DIV | OP_MOD | PAREN | ASSIGN | NEW)
        || matches!(kind, LOGICAL_AND | LOGICAL_OR | LOGICAL_NOT)
}

/// The variables among the operands, at any depth, that are not symbolic names.
///
/// Boa: `getnoargsvariables(Expression): array of Expression`
pub fn getnoargsvariables(expression: Node) -> List {
    let (variables, mut pending) = (List::default(), vec![expression]);
    while let Some(node) = pending.pop() {
        let name = node.text(Expression::variable);
        let is_argument = name.strip_prefix(ARGUMENT).is_some_and(|position| position.parse::<u64>().is_ok());
        if node.kind() != VARACCESS {
            pending.extend(node.nodes(Expression::expressions).rev());
        } else if name != RECEIVER && !is_argument {
            variables.items_mut().push_back(node.into());
        }
    }
    variables
}

/// The values at the keys 0, 1 and so on, as many as the map has keys.
///
/// Boa: `converttoarray(map[int] of Expression): array of Expression`
pub fn converttoarray(map: &Map) -> List {
    (0..map.count()).map(|position| map.get(Key::Int(position))).collect()
}
