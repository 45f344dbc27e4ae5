//! QUIC, driven in batches by the caller's own loop: a server's room thread, or a game's frame.
//!
//! It must not know about rooms, sessions or async runtimes. Nothing here waits, and nothing is sent
//! until the caller flushes, so every acknowledgement rides on a packet that was going anyway.

mod dial;
mod peer;
pub mod relay;
mod socket;
pub mod tls;
mod tuning;

pub use dial::Dial;
pub use peer::{Ending, Peer};
pub use socket::Socket;
pub use tuning::{IDLE_TIMEOUT, server_config};
