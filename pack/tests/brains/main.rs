//! Brains, from their text to what they do.

mod actions;
mod custom;
mod expressions;
mod generated;
mod handoff;
mod machine;
mod messages;
mod reactive;
mod rig;
mod room;
mod search_tree;
mod senses;
mod shipped;
mod table;
mod warden;
