//! The authority over one fight: connections, leases, combat, the encounter and the feed.
//!
//! It must not know about sockets, clocks or threads, and it holds no floats. A room is a pure
//! function of its stage, its settings and the calls made on it, in their order.
//!
//! Each part keeps its fields to its own folder, and calls only the parts before it in this list:
//! `feed`, `connections`, `leases`, `combat` and `encounter`, `snapshots`. To reach a later part, or
//! to set off anything that has consequences of its own, it queues a job (`work`).

#![deny(clippy::float_arithmetic)]

mod baseline;
mod combat;
pub mod command;
mod connections;
mod context;
mod counters;
mod encounter;
pub mod feed;
pub mod gear;
mod grid;
mod lateness;
mod leases;
mod limits;
mod nearest;
mod notes;
pub mod record;
mod room;
pub mod save;
mod settings;
mod snapshots;
pub mod status;
mod timelines;
mod work;

pub use connections::{Entry, JoinError, LinkId, MAX_NAME_BYTES, Output};
pub use encounter::Progress;
pub use lateness::{MAX_CATCH_UP, NOTABLE_LATENESS};
pub use notes::Note;
pub use room::{
    Breach, IMAGE_FORMAT, Image, ImageError, Loaded, Placement, Resume, Room, ScriptedRoom,
};
pub use settings::{MAX_STALL_TICKS, Settings};
