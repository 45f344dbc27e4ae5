//! QUIC, driven in batches by the caller's own loop: a server's room thread, or a game's frame.
//!
//! It must not know about rooms, sessions or async runtimes. No socket waits, and nothing is
//! sent until the caller flushes, so every acknowledgement rides on a packet that was going anyway.
//!
//! Each [`Peer`] has a QUIC endpoint to itself, so connections share no state and need no lock. A
//! server finds a packet's connection with an [`IdCodec`], and makes new ones with a [`Listener`].

mod bind;
mod dial;
pub mod download;
mod id;
mod listener;
mod peer;
pub mod relay;
mod socket;
pub mod tls;
mod tuning;
mod wait;

pub use bind::listen_tcp;
pub use dial::Dial;
pub use id::{IdCodec, PeerId};
pub use listener::{Attempt, Listener};
pub use peer::{Ending, Peer};
pub use socket::{Packet, Socket};
pub use tuning::{IDLE_TIMEOUT, server_config};
pub use wait::park_within;
