//! The tree that authored text becomes, and the KDL parser that makes it. Nothing here knows what
//! a word means.

pub mod kdl;
mod node;

pub use self::node::{NODE_BYTES, Node, Value, lines};
