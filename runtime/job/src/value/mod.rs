//! Boa's values.
//!
//! Generated code keeps numbers, bools, kinds, strings and nodes in plain Rust variables. Containers hold [`Value`]s,
//! so that nothing here is generic and a job has little for `rustc` to do.

mod buffer;
mod closure;
mod cursor;
mod detach;
mod fields;
mod guard;
mod join;
mod key;
mod list;
mod map;
mod memo;
mod ruler;
mod table;
mod tally;
mod text;

use std::any::Any;
use std::mem::{ManuallyDrop, forget};
use std::rc::Rc;

pub use buffer::Str;
pub use closure::{Captures, Function, FunctionCode, Slot};
pub use cursor::Cursor;
pub(crate) use detach::Detacher;
pub use join::Join;
pub use key::Key;
pub use list::List;
pub use map::{Map, Set};
pub(crate) use memo::{Memos, Work};
pub(crate) use ruler::{forget_rulers, units};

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

/// The tag is a whole word, since reading a word that was just written as a byte stalls the processor.
#[derive(Default)]
#[repr(usize)]
pub enum Value {
    #[default]
    Undefined,
    Bool(bool),
    /// An int or a time.
    Int(i64),
    Float(f64),
    /// A member of an enumeration, with the names of all its members.
    Enum(Kind, Names),
    Node(Node),
    Str(Str),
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
    (taken { $($scalar:ident($plain:ty), $take:ident;)* } lent { $($variant:ident($ty:ty), $lend:ident;)* }) => {
        $(variants!($scalar($plain));)*
        $(variants!($variant($ty));)*

        impl Value {
            $(#[inline]
            pub fn $take(self) -> Result<$plain> {
                // There is nothing to free, so the caller need not look.
                if let Value::$scalar(value) = *ManuallyDrop::new(self) { Ok(value) } else { Err(Fault::undefined()) }
            })*

            $(#[inline]
            pub fn $lend(&self) -> Result<&$ty> {
                if let Value::$variant(value) = self { Ok(value) } else { Err(Fault::undefined()) }
            })*
        }
    };
    ($variant:ident($ty:ty)) => {
        impl From<$ty> for Value {
            #[inline]
            fn from(value: $ty) -> Value {
                Value::$variant(value)
            }
        }
    };
}

// The checker has proved each value's type, so a value of another variant can only be undefined.
variants! {
    taken { Bool(bool), bool; Int(i64), int; Float(f64), float; }
    lent { List(List), list; Map(Map), map; Set(Set), set; Vertex(Vertex), vertex; Function(Function), function; }
}

impl From<Str> for Value {
    #[inline]
    fn from(text: Str) -> Value {
        if text.is_defined() { Value::Str(text.into_kept()) } else { Value::Undefined }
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

    #[inline]
    pub fn kind(self) -> Result<Kind> {
        if let Value::Enum(kind, _) = *ManuallyDrop::new(self) { Ok(kind) } else { Err(Fault::undefined()) }
    }

    /// The string, which may be undefined.
    #[inline]
    pub fn into_str(self) -> Str {
        match self {
            Value::Str(text) => text,
            // As in `int`.
            undefined => {
                forget(undefined);
                Str::UNDEFINED
            }
        }
    }

    /// The node, which may be undefined.
    #[inline]
    pub fn into_node(self) -> Node {
        if let Value::Node(node) = *ManuallyDrop::new(self) { node } else { Node::undefined() }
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
    #[inline]
    pub fn has_item(&self, index: i64) -> bool {
        let is_defined = |list: &List| list.items().get(index as usize).is_some_and(Value::is_defined);
        matches!(self, Value::List(list) if is_defined(list))
    }

    /// For `def`: an entry of a map, undefined if the map or the entry is.
    pub fn try_entry(&self, key: Key<'_>) -> Value {
        if let Value::Map(map) = self { map.get(key) } else { Value::Undefined }
    }

    /// A hash that equal values share.
    pub(super) fn content_hash(&self) -> u64 {
        match self {
            Value::Undefined | Value::Function(_) => 0,
            Value::Bool(flag) => hash::mix(0, u64::from(*flag)),
            Value::Int(_) | Value::Str(_) => self.key().hash(),
            Value::Float(number) => hash::mix(0, canonical(*number)),
            Value::Enum(kind, _) => hash::mix(0, u64::from(*kind)),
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

/// Most values hold nothing that is counted. Copying or replacing such a one takes no call.
impl Value {
    #[inline]
    fn is_counted(&self) -> bool {
        use Value::*;
        match self {
            Undefined | Bool(_) | Int(_) | Float(_) | Enum(..) | Node(_) => false,
            Str(text) => !text.is_borrowed(),
            List(_) | Map(_) | Set(_) | Function(_) | Object(_) | Vertex(_) => true,
        }
    }

    /// Counts one more holder.
    fn retain(&self) {
        match self {
            Value::Undefined | Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Enum(..) | Value::Node(_) => {}
            Value::Str(text) => forget(text.clone()),
            Value::List(list) => forget(list.clone()),
            Value::Map(map) | Value::Set(Set(map)) => forget(map.clone()),
            Value::Function(function) => forget(function.clone()),
            Value::Object(object) => forget(object.clone()),
            Value::Vertex(vertex) => forget(vertex.clone()),
        }
    }

    #[inline]
    pub(crate) fn assign(&mut self, value: Value) {
        if self.is_counted() {
            self.release();
        }
        forget(std::mem::replace(self, value));
    }

    /// Drops it, with no call if there is nothing to free.
    #[inline]
    fn discard(self) {
        if !self.is_counted() {
            forget(self);
        }
    }

    /// Apart from `assign`, so that jobs do not inline it.
    fn release(&mut self) {
        *self = Value::Undefined;
    }
}

impl Clone for Value {
    #[inline]
    fn clone(&self) -> Value {
        if self.is_counted() {
            self.retain();
        }
        // SAFETY: Each clone in `retain` has the same bytes as its original, and the copy takes over its count.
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

#[cold]
fn outside(index: i64, len: usize) -> Fault {
    Fault::new(format!("index {index} is outside an array of length {len}"))
}
