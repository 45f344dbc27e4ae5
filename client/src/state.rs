//! How a client's connection stands.

/// The stage that a connection has reached. Games see `aggro_sdk::State`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Connecting,
    /// The player is in a room, and stays so through a stall.
    Playing,
    /// The connection was lost, and the client is making another by itself.
    Reconnecting,
    Ended,
}
