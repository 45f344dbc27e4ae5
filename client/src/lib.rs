//! A player's side of a fight: clock sync, frames, interpolation, the display API and solo play.
//!
//! The [`Session`] must not know about sockets, threads or clocks: it is given the time and each
//! datagram, and returns what to send. Floats appear only in what a game gives it and reads from it.
//!
//! Games use `aggro-sdk`, which puts the stable API over this crate.

pub mod clock;
mod contact_frame;
pub mod display;
mod error;
pub mod event;
mod hazards;
mod inbox;
pub mod input;
mod mailbox;
pub mod message;
mod platforms;
mod play;
mod predictions;
#[cfg(feature = "quic")]
pub mod quic;
mod repeats;
mod replicas;
mod session;
mod solids;
mod solo;
mod spectator;
mod state;
pub mod telegraph;
mod touches;
mod track;
pub mod units;
mod velocity;
mod view;
mod waiting;

pub use error::{Error, ErrorKind};
pub use session::{Session, Stats};
pub use solo::{Solo, SoloError};
pub use state::State;
pub use waiting::Waiting;
