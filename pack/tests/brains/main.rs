//! Brains, from their text to what they do.

mod actions;
mod custom;
mod expressions;
mod forged;
mod generated;
mod handoff;
mod machine;
mod messages;
mod parallel;
mod reactive;
mod reasons;
mod rig;
mod room;
mod search_tree;
mod second_thoughts;
mod senses;
mod shipped;
mod table;
mod utility;
mod warden;
