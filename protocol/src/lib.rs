//! Aggro's messages and their encoding.
//!
//! It must not know about sockets, clocks or what a room decides. No input makes a decoder panic,
//! loop without bound or claim more memory than its stated limit.

mod bits;
pub mod control;
pub mod downlink;
pub mod handshake;
mod huffman;
pub mod item;
pub mod mail;
pub mod pose;
mod pose_codes;
mod prefix_code;
pub mod repeats;
mod reports;
mod row;
pub mod table;
pub mod uplink;

/// Rises whenever the bytes of any message change. Client and server must agree on it.
pub const PROTOCOL_VERSION: u32 = 4;
/// The largest datagram, in bytes. With QUIC's overhead it fits the smallest MTU that QUIC allows.
pub const MAX_DATAGRAM: usize = 1100;
/// Ticks between snapshots.
pub const SNAPSHOT_TICKS: u32 = 3;
/// Ticks between a client's packets.
pub const PACKET_TICKS: u32 = 2;
/// The longest round trip at which a client plays, in ticks: one second, and a fifth for jitter.
pub const MAX_ROUND_TRIP: u32 = 72;
/// Ticks by which a client's view trails its newest snapshot.
pub const VIEW_DELAY: u32 = 6;
/// Ticks by which the view may stray from [`VIEW_DELAY`], either way.
pub const VIEW_SLACK: u32 = 6;

/// Bytes that are not the message they should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed packet: {0}")]
pub struct Malformed(pub std::borrow::Cow<'static, str>);

impl From<&'static str> for Malformed {
    #[inline]
    fn from(cause: &'static str) -> Malformed {
        Malformed(cause.into())
    }
}
