//! The names that generated code uses.

pub use std::rc::Rc;

pub use crate::abi::Datum;
pub use crate::automaton::Automaton;
pub use crate::run::{Clause, Flow, Phase, ProgramCode, Site, Visitor};
pub use crate::schema::{self, EnumType, NodeType};
pub use crate::value::{Captures, Cursor, Join, Names, Slot};
pub use crate::{Function, Key, Kind, List, Map, Node, Program, Result, Set, Str, Value, at, builtins, call};

#[inline]
pub fn divide(dividend: i64, divisor: i64) -> Result<i64> {
    if divisor == 0 { Err(division_by_zero()) } else { Ok(dividend.wrapping_div(divisor)) }
}

#[inline]
pub fn remainder(dividend: i64, divisor: i64) -> Result<i64> {
    if divisor == 0 { Err(division_by_zero()) } else { Ok(dividend.wrapping_rem(divisor)) }
}

#[cold]
#[inline(never)]
fn division_by_zero() -> crate::Fault {
    crate::Fault::new("division by zero")
}

/// The names of the members of one of the schema's enumerations.
pub fn names(kinds: EnumType) -> Names {
    &kinds.info().names
}

pub fn name(names: Names, kind: Kind) -> &'static str {
    names[kind as usize]
}

/// Takes an argument of a function that was called as a value.
#[inline]
pub fn argument(arguments: &mut [Value], position: usize) -> Value {
    arguments.get_mut(position).map_or_default(std::mem::take)
}

/// Runs part of a long block, which is thereby a function of its own.
#[inline(never)]
pub fn apart(part: &mut dyn FnMut() -> Result<()>) -> Result<()> {
    part()
}

pub fn new_list() -> Value {
    Value::List(List::default())
}

pub fn new_map() -> Value {
    Value::Map(Map::default())
}

pub fn new_set() -> Value {
    Value::Set(Set::default())
}

/// An item of a table that is written out in a program. Data costs `rustc` far less than code.
pub enum Literal {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'static str),
}

/// A container of literals. `of` is [`List::of`], [`Set::of`] or [`Map::of`].
pub fn table(of: fn(Vec<Value>) -> Value, literals: &'static [Literal]) -> Value {
    let values = literals.iter().map(|literal| match *literal {
        Literal::Bool(flag) => Value::Bool(flag),
        Literal::Int(number) => Value::Int(number),
        Literal::Float(number) => Value::Float(number),
        Literal::Text(text) => Value::Str(Str::borrowed(text)),
    });
    of(values.collect())
}
