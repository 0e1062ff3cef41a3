//! Enumerations, containers and nodes as text, and their hashes.

use std::fmt::Write;

use super::{float_text, strings};
use crate::forest::Target;
use crate::run::budget::reserve;
use crate::schema::{Class, FieldInfo, FieldType};
use crate::{Fault, Kind, List, Node, Result, Str, Value};

/// The name of a member of an enumeration.
///
/// Boa: `string(enum): string`
pub fn member_name(member: &Value) -> Result<Str> {
    match member {
        Value::Enum(kind, names) => Ok(Str::borrowed(names[*kind as usize])),
        _ => Err(Fault::undefined()),
    }
}

/// The hash of the member's name.
///
/// Boa: `hash(enum): int`
pub fn member_hash(member: &Value) -> Result<i64> {
    Ok(strings::hash(&member_name(member)?))
}

/// The items with commas between them: `1, 2`.
///
/// Boa: `string(array of V): string` (Prints)
pub fn array_text(list: &List) -> Result<Str> {
    let mut text = String::new();
    write_items(&mut text, list)?;
    Ok(text.into())
}

/// The items in brackets, as `[1, 2]`, or for a map `{a=1, b=2}`.
///
/// Boa: `string(set of V|stack of V|queue of V): string` (Prints)
/// Boa: `string(map[K] of V): string` (Prints)
pub fn value_text(value: &Value) -> Result<Str> {
    let mut text = String::new();
    write_value(&mut text, value)?;
    Ok(text.into())
}

/// The node as JSON, on one line if the second argument is true.
///
/// Boa: `string(Project|CodeRepository, bool = false): string` (Revisions, OldFiles, Parses)
/// Boa: `string(Revision, bool = false): string` (OldFiles, Parses)
/// Boa: `string(ChangedFile, bool = false): string` (Parses)
/// Boa: `string(node, bool = false): string`
pub fn json(node: Node, is_compact: bool) -> Result<Str> {
    let mut text = String::new();
    Json { text: &mut text, is_compact, depth: 0 }.node(node)?;
    Ok(text.into())
}

/// A hash that equal nodes share.
///
/// Boa: `hash(Project|CodeRepository): int` (Revisions, OldFiles, Parses)
/// Boa: `hash(Revision): int` (OldFiles, Parses)
/// Boa: `hash(ChangedFile): int` (Parses)
/// Boa: `hash(node): int`
pub fn node_hash(node: Node) -> i64 {
    i64::from(node.content_hash() as i32)
}

/// Writes a value as Java does inside a container.
fn write_value(text: &mut String, value: &Value) -> Result<()> {
    match value {
        Value::Undefined => text.push_str("null"),
        Value::Bool(flag) => _ = write!(text, "{flag}"),
        Value::Int(number) => _ = write!(text, "{number}"),
        Value::Float(number) => text.push_str(&float_text::java(*number)),
        Value::Enum(..) => text.push_str(&member_name(value)?),
        Value::Str(string) => text.push_str(string),
        Value::Node(node) => Json { text, is_compact: true, depth: 0 }.node(*node)?,
        Value::List(list) => {
            text.push('[');
            write_items(text, list)?;
            text.push(']');
        }
        Value::Set(set) => write_value(text, &set.0.keys().into())?,
        Value::Map(map) => {
            text.push('{');
            for (position, key) in map.keys().items().iter().enumerate() {
                text.push_str(if position > 0 { ", " } else { "" });
                write_value(text, key)?;
                text.push('=');
                write_value(text, &map.get(key.key()))?;
            }
            text.push('}');
        }
        Value::Function(_) | Value::Object(_) | Value::Vertex(_) => {
            return Err(Fault::new("a function or graph has no text"));
        }
    }
    // Shared parts can make the text far larger than the value.
    reserve(0)
}

fn write_items(text: &mut String, list: &List) -> Result<()> {
    for (position, item) in list.items().iter().enumerate() {
        text.push_str(if position > 0 { ", " } else { "" });
        write_value(text, item)?;
    }
    Ok(())
}

struct Json<'a> {
    text: &'a mut String,
    is_compact: bool,
    depth: usize,
}

impl Json<'_> {
    /// Writes the fields that are set, in the order of their numbers in Boa's datasets.
    fn node(&mut self, node: Node) -> Result<()> {
        let (mut fields, order) = (Vec::new(), |field: &FieldInfo| field.number.wrapping_sub(1));
        for field in node.ty().info().fields {
            if field.ty != FieldType::Tree && (field.role.class() == Class::Tag || node.has(field.role)) {
                fields.insert(fields.partition_point(|other| order(other) <= order(field)), *field);
            }
        }
        self.open('{');
        for (position, field) in fields.iter().enumerate() {
            self.next(position);
            self.string(field.name);
            self.text.push_str(if self.is_compact { ":" } else { ": " });
            self.field(node, field)?;
        }
        self.close('}');
        reserve(0)
    }

    fn field(&mut self, node: Node, field: &FieldInfo) -> Result<()> {
        if field.role.class() == Class::Tag {
            self.inline(field, node.kind());
            return Ok(());
        }
        if field.repeated {
            self.open('[');
        }
        for (position, target) in node.targets(field.role).iter().enumerate() {
            if field.repeated {
                self.next(position);
            }
            match node.resolve(field.role, *target) {
                Target::Node(child) => self.node(child)?,
                Target::Text(text) => self.string(text),
                Target::Number(number) => _ = write!(self.text, "{number}"),
                Target::Inline(value) => self.inline(field, value),
            }
        }
        if field.repeated {
            self.close(']');
        }
        Ok(())
    }

    fn inline(&mut self, field: &FieldInfo, value: Kind) {
        match field.ty {
            FieldType::Enum(kinds) => self.string(kinds.info().names[value as usize]),
            _ => _ = write!(self.text, "{}", value != 0),
        }
    }

    fn string(&mut self, string: &str) {
        self.text.push('"');
        for character in string.chars() {
            match character {
                '"' | '\\' | '\n' | '\r' | '\t' => self.text.extend(character.escape_default()),
                '\u{8}' => self.text.push_str("\\b"),
                '\u{c}' => self.text.push_str("\\f"),
                ' '..='\u{ffff}' => self.text.push(character),
                _ => character.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(self.text, "\\u{unit:04x}")),
            }
        }
        self.text.push('"');
    }

    fn open(&mut self, bracket: char) {
        self.text.push(bracket);
        self.depth += 1;
    }

    /// Starts the item at a position of an object or array.
    fn next(&mut self, position: usize) {
        if position > 0 {
            self.text.push(',');
        }
        self.break_line();
    }

    fn close(&mut self, bracket: char) {
        self.depth -= 1;
        self.break_line();
        self.text.push(bracket);
    }

    fn break_line(&mut self) {
        if !self.is_compact {
            self.text.push('\n');
            self.text.extend(std::iter::repeat_n("   ", self.depth));
        }
    }
}
