//! Rooms behind QUIC, on threads, with join tokens and an admin API.
//!
//! It must not know how packs are authored or what a room decides. A lobby thread does handshakes,
//! and then hands each connection to the worker thread that runs its room.

mod admin;
mod admission;
mod agones;
mod allowance;
mod archive;
mod config;
mod credentials;
mod directory;
mod error;
mod exchange;
mod hosted;
mod hub;
mod lobby;
mod metrics;
mod packs;
mod rooms;
mod server;
mod token;
mod upkeep;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use archive::{Archive, Tape};
pub use config::Config;
pub use error::{RoomError, StartError};
pub use rooms::{EnemyView, EventPage, PlayerView, RoomSummary, RoomView, Rooms};
pub use server::Server;
pub use token::{Claims, Percentages, Signer};

/// No lock is held while a room runs, so a room's panic leaves nothing half changed behind one.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
