//! A session over QUIC, driven by the game's own frames.
//!
//! It has no runtime and never waits. Looking up a host and loading a pack, which may take long,
//! each get a thread for as long as they last.

mod addresses;
mod attempt;
mod cache;
mod caller;
mod connection;
mod join;
mod task;

pub use addresses::Resolver;
pub use connection::{Connection, Traffic};
pub use join::Join;
