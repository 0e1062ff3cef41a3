//! Boa's values.
//!
//! Generated code keeps numbers, bools, kinds, strings and nodes in plain Rust variables. Containers hold [`Value`]s,
//! so that nothing here is generic and a job has little for `rustc` to do.

mod closure;
mod detach;
mod fields;
mod list;
mod map;
mod table;
mod text;

use std::any::Any;
use std::mem::forget;
use std::rc::Rc;

pub use closure::{Captures, Function, FunctionCode, Slot};
pub(crate) use detach::Detacher;
pub use list::List;
pub use map::{Map, Set};
pub use text::Str;

use crate::builtins::graph::Vertex;
use crate::run::budget::{BYTES_PER_STEP, afford};
pub use crate::schema::Kind;
use crate::{Fault, Result, hash};

/// A node as programs hold it. Its forest outlives the project that is being mapped, and no value does.
pub type Node = crate::forest::Node<'static>;

/// The names of an enumeration's members, behind one word.
pub type Names = &'static &'static [&'static str];

/// A string of more bytes than this costs much more to read or copy than to hold.
const LONG_TEXT: usize = 256;

#[derive(Default)]
pub enum Value {
    #[default]
    Undefined,
    Bool(bool),
    /// An int or a time.
    Int(i64),
    Float(f64),
    /// A member of an enumeration, with the names of all its members.
    Enum(Kind, Names),
    Str(Str),
    Node(Node),
    /// An array, stack, queue or tuple.
    List(List),
    Map(Map),
    Set(Set),
    Function(Function),
    /// A visitor, a traversal, a graph or one of its edges.
    Object(Rc<dyn Object>),
    /// A node of a graph. Traversals make too many for each to be an object.
    Vertex(Vertex),
}

const _: () = assert!(size_of::<Value>() <= 24);

/// A value whose workings only its built-ins know.
pub trait Object: Any {
    /// Objects are equal when this is.
    fn identity(&self) -> (usize, usize) {
        (std::ptr::from_ref(self).addr(), 0)
    }
}

macro_rules! variants {
    ($($variant:ident($ty:ty) $(, $get:ident -> $result:ty = |$inner:ident| $take:expr)?;)*) => {$(
        impl From<$ty> for Value {
            #[inline]
            fn from(value: $ty) -> Value {
                Value::$variant(value)
            }
        }

        $(impl Value {
            #[inline]
            pub fn $get(&self) -> Result<$result> {
                match self {
                    Value::$variant($inner) => Ok($take),
                    _ => Err(Fault::undefined()),
                }
            }
        })?
    )*};
}

// The checker has proved each value's type, so a value of another variant can only be undefined.
variants! {
    Bool(bool), bool -> bool = |value| *value;
    Int(i64), int -> i64 = |value| *value;
    Float(f64), float -> f64 = |value| *value;
    List(List), list -> &List = |value| value;
    Map(Map), map -> &Map = |value| value;
    Set(Set), set -> &Set = |value| value;
    Vertex(Vertex), vertex -> &Vertex = |value| value;
    Function(Function), function -> &Function = |value| value;
}

impl From<Str> for Value {
    fn from(text: Str) -> Value {
        if text.is_defined() { Value::Str(text) } else { Value::Undefined }
    }
}

impl From<Node> for Value {
    #[inline]
    fn from(node: Node) -> Value {
        if node.is_defined() { Value::Node(node) } else { Value::Undefined }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Undefined, Into::into)
    }
}

impl Value {
    pub fn new_object(object: impl Object) -> Value {
        Value::Object(Rc::new(object))
    }

    #[inline]
    pub fn is_defined(&self) -> bool {
        !matches!(self, Value::Undefined)
    }

    pub fn kind(&self) -> Result<Kind> {
        if let Value::Enum(kind, _) = self { Ok(*kind) } else { Err(Fault::undefined()) }
    }

    /// The string, which may be undefined.
    #[inline]
    pub fn into_str(self) -> Str {
        if let Value::Str(text) = self { text } else { Str::UNDEFINED }
    }

    /// The node, which may be undefined.
    #[inline]
    pub fn into_node(self) -> Node {
        if let Value::Node(node) = self { node } else { Node::undefined() }
    }

    #[inline]
    pub fn text(&self) -> Result<&str> {
        if let Value::Str(text) = self { Ok(text) } else { Err(Fault::undefined()) }
    }

    pub fn node(&self) -> Result<Node> {
        if let Value::Node(node) = self { Ok(*node) } else { Err(Fault::undefined()) }
    }

    pub fn object<T: Object>(&self) -> Result<&T> {
        match self {
            Value::Object(object) => (&**object as &dyn Any).downcast_ref().ok_or_else(Fault::undefined),
            _ => Err(Fault::undefined()),
        }
    }

    /// For `def`: an item of a list, undefined if the list or the item is.
    pub fn try_item(&self, index: i64) -> Value {
        let item = |list: &List| list.items().get(usize::try_from(index).ok()?).cloned();
        if let Value::List(list) = self { item(list).unwrap_or_default() } else { Value::Undefined }
    }

    /// Whether [`try_item`](Self::try_item) is defined.
    pub fn has_item(&self, index: i64) -> bool {
        let is_defined = |list: &List| list.items().get(index as usize).is_some_and(Value::is_defined);
        matches!(self, Value::List(list) if is_defined(list))
    }

    /// For `def`: an entry of a map, undefined if the map or the entry is.
    pub fn try_entry(&self, key: &Value) -> Value {
        if let Value::Map(map) = self { map.get(key) } else { Value::Undefined }
    }

    /// A hash that equal values share.
    #[inline]
    pub fn content_hash(&self) -> u64 {
        // Most keys are strings.
        if let Value::Str(text) = self { hash::bytes(text.as_bytes()) } else { self.any_hash() }
    }

    #[inline]
    pub(super) fn is_key(&self, key: &Value) -> bool {
        match (self, key) {
            (Value::Str(left), Value::Str(right)) => {
                std::ptr::eq(left.as_str(), right.as_str()) || left.as_str() == right.as_str()
            }
            _ => self == key,
        }
    }

    fn any_hash(&self) -> u64 {
        match self {
            Value::Undefined | Value::Function(_) => 0,
            Value::Bool(flag) => hash::mix(0, u64::from(*flag)),
            Value::Int(number) => hash::mix(0, *number as u64),
            Value::Float(number) => hash::mix(0, canonical(*number)),
            Value::Enum(kind, _) => hash::mix(0, u64::from(*kind)),
            Value::Str(text) => hash::bytes(text.as_bytes()),
            Value::Node(node) => node.content_hash(),
            Value::List(list) => list.content_hash(),
            Value::Map(map) | Value::Set(Set(map)) => map.content_hash(),
            Value::Object(object) => hash::mix(hash::mix(0, object.identity().0 as u64), object.identity().1 as u64),
            Value::Vertex(Vertex { graph, id }) => {
                hash::mix(hash::mix(0, Rc::as_ptr(graph).addr() as u64), u64::from(*id))
            }
        }
    }

    /// Counts the steps of hashing or comparing this item of a container, and gives whether the program may go on.
    /// Items can be shared, so that may take exponentially longer than making the container did.
    #[inline]
    pub(crate) fn is_affordable(&self) -> bool {
        match self {
            Value::List(list) => afford(list.items().len()),
            Value::Map(map) | Value::Set(Set(map)) => afford(map.count() as usize),
            Value::Str(text) if text.len() > LONG_TEXT => afford(text.len() / BYTES_PER_STEP as usize),
            Value::Node(_) | Value::Object(_) => afford(0),
            _ => true,
        }
    }

    /// Replaces a container that has other holders by a copy.
    #[inline]
    pub(crate) fn unshare(&mut self) {
        match self {
            Value::List(list) => list.unshare(),
            Value::Map(map) | Value::Set(Set(map)) => map.unshare(),
            _ => {}
        }
    }
}

impl Str {
    /// A clone as a value.
    pub fn to_value(&self) -> Value {
        if self.is_defined() { Value::Str(self.clone()) } else { Value::Undefined }
    }
}

/// A derived clone writes field by field, and the next move of the value would stall on those narrow writes.
impl Clone for Value {
    fn clone(&self) -> Value {
        match self {
            Value::Undefined | Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Enum(..) | Value::Node(_) => {}
            Value::Str(text) => text.retain(),
            Value::List(list) => forget(list.clone()),
            Value::Map(map) | Value::Set(Set(map)) => forget(map.clone()),
            Value::Function(function) => forget(function.clone()),
            Value::Object(object) => forget(object.clone()),
            Value::Vertex(vertex) => forget(vertex.clone()),
        }
        // SAFETY: Each of those clones has the same bytes as its original, and the copy takes over its count.
        unsafe { std::ptr::read(self) }
    }
}

/// Equality of content, as containers use it: NaN equals itself there, and the two zeros differ.
impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Undefined, Value::Undefined) => true,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Int(left), Value::Int(right)) => left == right,
            (Value::Float(left), Value::Float(right)) => canonical(*left) == canonical(*right),
            (Value::Enum(left, _), Value::Enum(right, _)) => left == right,
            (Value::Str(left), Value::Str(right)) => left == right,
            (Value::Node(left), Value::Node(right)) => left == right,
            (Value::List(left), Value::List(right)) => left == right,
            (Value::Map(left), Value::Map(right)) | (Value::Set(Set(left)), Value::Set(Set(right))) => left == right,
            (Value::Function(left), Value::Function(right)) => left.is(right),
            (Value::Object(left), Value::Object(right)) => left.identity() == right.identity(),
            (Value::Vertex(left), Value::Vertex(right)) => left.id == right.id && Rc::ptr_eq(&left.graph, &right.graph),
            _ => false,
        }
    }
}

fn canonical(number: f64) -> u64 {
    if number.is_nan() { f64::NAN.to_bits() } else { number.to_bits() }
}

/// The position that a program's index means among `len` items.
#[inline]
pub fn position(index: i64, len: usize) -> Result<usize> {
    usize::try_from(index).ok().filter(|position| *position < len).ok_or_else(|| outside(index, len))
}

#[cold]
fn outside(index: i64, len: usize) -> Fault {
    Fault::new(format!("index {index} is outside an array of length {len}"))
}
