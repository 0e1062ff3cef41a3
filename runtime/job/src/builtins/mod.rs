//! Boa's built-in functions. Each is a public Rust function whose documentation declares it:
//!
//! ```text
//! /// The value at a key, or a default.
//! ///
//! /// Boa: `lookup(map[K] of V, K, V): V`
//! pub fn lookup(map: &Map, key: &Value, default: Value) -> Value
//! ```
//!
//! That is all it takes: the checker, the code generator and the reference page read the `Boa:` lines, and the
//! first paragraph is the user's documentation. A function may have several such lines.
//!
//! | In a signature | Means |
//! | --- | --- |
//! | `K`, `V`, `T` | One type, the same throughout the call |
//! | `any`, `node`, `enum` | Any type; any node type of the schema; any enumeration |
//! | `Method\|Variable` | Either type |
//! | `string...` | Any number of further arguments |
//! | `int = 1`, `string = "UTC"`, `bool = false` | An argument that may be left out |
//! | `traversal of T`, `fixp` | A traversal that gives `T`; a test for a fixed point |
//! | `CFGNode.id: int` | A field. A type that is not in the schema exists by having fields |
//!
//! The [traits](crate::catalog::Trait) follow the signature, as in ``Boa: `add(set of V, V)` (Mutates)``.
//! Overloads are tried in the order of the files and functions, first exactly and then with ints widened to floats.
//!
//! | Rust type | Carries |
//! | --- | --- |
//! | `&Program` | Nothing: as the first parameter, it is the caller |
//! | `i64`, `f64`, `bool`, `Kind` | An int or time, a float, a bool, a member of an enumeration |
//! | `&str`, `&Str`, `Node` | A string or node, which the caller has checked to be defined |
//! | `&List`, `&Map`, `&Set`, `&Function` | An array, stack or queue; a map; a set; a `fixp` |
//! | `&Value`, `Value` | Anything, even undefined; graphs and traversals are [`Value::object`]s |
//! | `Key<'_>` | Anything that is only looked for in a map or set |
//! | `&[&str]`, `&[Value]` | The variadic arguments |
//!
//! A result is `()`, `i64`, `f64`, `bool`, `Kind`, `Str`, `Node`, `List`, `Map`, `Set` or `Value`, bare or in a
//! [`Result`](crate::Result). Only a `Value` may be undefined.
//!
//! A built-in never panics. It calls [`reserve`](crate::run::budget::reserve) before an allocation whose size the
//! program chooses, and [`Program::work`](crate::Program::work) for work that can grow faster than its input.
//!
//! [`Value::object`]: crate::Value::object

pub mod aliases;
pub mod casts;
pub mod checks;
pub mod containers;
pub mod display;
pub mod files;
pub mod float_text;
pub mod format;
pub mod graph;
pub mod history;
pub mod literals;
pub mod math;
pub mod metrics;
pub mod modifiers;
pub mod normal;
pub mod parsing;
pub mod pretty;
pub mod python;
pub mod regex;
pub mod strings;
pub mod time;
