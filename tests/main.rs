//! Tests across crates and processes, over real QUIC on loopback.
//!
//! They run in real time on machines that may be busy, so each waits for a condition, with a
//! generous deadline, and none asserts how soon it came.

mod admin;
mod client;
mod commands;
mod crashes;
mod designer;
mod dropouts;
mod events;
mod fleet;
mod hostile;
mod http;
mod joining;
mod links;
mod lookup;
mod messages;
mod process;
mod recording;
mod rig;
mod runs;
#[cfg(unix)]
mod store;
mod tokens;
