//! Normal forms of expressions.
