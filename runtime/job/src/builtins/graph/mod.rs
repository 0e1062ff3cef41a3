//! Graphs of a method, and traversals over them.
//!
//! Every kind of graph is one [`model::Graph`]: [`flow`] builds it from statements, and [`dependence`] and
//! [`slice`] derive the others. A node has the same id in all the graphs of its method.

pub mod dependence;
pub mod dot;
pub mod fields;
pub mod flow;
mod model;
pub mod slice;
pub mod traverse;
pub mod variables;

pub use traverse::traversal;

pub use model::Vertex;
