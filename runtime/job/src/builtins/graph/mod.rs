//! Control-flow and dependence graphs, and traversals of them.
