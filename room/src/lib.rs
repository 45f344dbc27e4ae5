//! The authority over one fight: leases, mirrors, interest and the encounter.
//!
//! It must not know about sockets, clocks or threads, and it holds no floats. A room is a pure
//! function of its stage, its settings and the calls made on it, in their order.

#![deny(clippy::float_arithmetic)]

mod audit;
pub mod command;
mod consequences;
mod crossfire;
mod director;
mod effects;
pub mod feed;
mod hazards;
mod interest;
mod items;
mod lease;
mod link;
mod mirror;
mod orders;
mod presence;
pub mod record;
mod rewind;
mod room;
mod seat;
mod settings;
pub mod status;

pub use audit::{Breach, Note};
pub use director::Progress;
pub use link::LinkId;
pub use presence::{Entry, JoinError, MAX_NAME_BYTES};
pub use room::{Output, Room};
pub use settings::{MAX_STALL_TICKS, Settings};
