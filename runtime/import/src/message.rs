//! Protobuf messages to nodes, as the schema table directs.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use boa_fuse_dataset::split_integer;
use boa_fuse_job::forest::Builder;
use boa_fuse_job::schema::{Class, EnumType, FieldInfo, FieldType, Kind, NodeType};

use crate::generation;

/// A field's value on the wire. Boa's schema has no others.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Integer(u64),
    Bytes(&'a [u8]),
}

/// Turns messages into the nodes of one forest.
pub trait Reader {
    fn builder(&mut self) -> &mut Builder;

    /// Opens a node, [fills](Self::fill) it and closes it.
    fn node(&mut self, ty: NodeType, message: &[u8]) -> Result<u32>;

    /// Whether `fill` is to pass over a field.
    fn skips(_ty: NodeType, _number: u32) -> bool {
        false
    }

    /// Adds the fields that a message sets to the open node, and gives its kind.
    fn fill(&mut self, ty: NodeType, mut message: &[u8]) -> Result<Kind> {
        let table = &TABLES[ty as usize];
        let (mut kind, mut seen) = (None, 0u64);
        while let Some((number, value)) = next_field(&mut message)? {
            if Self::skips(ty, number) {
                continue;
            }
            let Some(Some(field)) = table.fields.get(number as usize) else { bail!(generation::field(ty, number)) };
            ensure!(field.repeated || seen >> number & 1 == 0, generation::field(ty, number));
            seen |= 1 << number;
            match (field.ty, value) {
                (FieldType::Node(child), Value::Bytes(bytes)) => {
                    let child = self.node(child, bytes)?;
                    self.builder().edge(field.role, child);
                }
                (FieldType::Text, Value::Bytes(bytes)) => self.builder().text(field.role, text(bytes)?),
                (FieldType::Int | FieldType::Time, Value::Integer(value)) => {
                    self.builder().number(field.role, value as i64)
                }
                (FieldType::Bool, Value::Integer(value @ 0..=1)) => self.builder().flag(field.role, value == 1),
                (FieldType::Enum(kinds), Value::Integer(value)) => match (member(kinds, value)?, field.role.class()) {
                    (member, Class::Tag) => kind = Some(member),
                    (member, _) => self.builder().edge(field.role, member),
                },
                _ => bail!(generation::field(ty, number)),
            }
        }
        kind.or((!table.has_kind).then_some(0)).with_context(|| generation::missing(ty, "kind"))
    }
}

struct Table {
    /// By number.
    fields: [Option<&'static FieldInfo>; u64::BITS as usize],
    has_kind: bool,
}

static TABLES: LazyLock<Vec<Table>> = LazyLock::new(|| {
    let table = |ty: &NodeType| {
        let field = |number| ty.info().fields.iter().find(|field| number > 0 && field.number as usize == number);
        Table { fields: std::array::from_fn(field), has_kind: ty.info().kinds().is_some() }
    };
    NodeType::ALL.iter().map(table).collect()
});

fn member(kinds: EnumType, number: u64) -> Result<Kind> {
    let numbers = kinds.info().numbers;
    // Most enumerations are numbered from zero without gaps.
    let mut candidates = numbers.get(number as usize).into_iter().chain(numbers);
    let found = candidates.find(|(known, _)| u64::from(*known) == number);
    found.map(|(_, kind)| *kind).with_context(|| generation::member(kinds, number))
}

pub fn text(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).ok().context("it is damaged: a string is not UTF-8")
}

/// The first value of a field.
pub fn find(mut message: &[u8], wanted: u32) -> Result<Option<Value<'_>>> {
    while let Some((number, value)) = next_field(&mut message)? {
        if number == wanted {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

#[inline]
pub fn next_field<'a>(message: &mut &'a [u8]) -> Result<Option<(u32, Value<'a>)>> {
    if message.is_empty() {
        return Ok(None);
    }
    split_field(message).map(Some).context("it is damaged: a message is malformed")
}

#[inline]
fn split_field<'a>(message: &mut &'a [u8]) -> Option<(u32, Value<'a>)> {
    let key = u32::try_from(split_integer(message)?).ok()?;
    let integer = split_integer(message)?;
    let value = match key & 7 {
        0 => Value::Integer(integer),
        2 => Value::Bytes(message.split_off(..usize::try_from(integer).ok()?)?),
        _ => return None,
    };
    Some((key >> 3, value))
}
