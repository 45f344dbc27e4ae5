//! Rooms behind QUIC, on threads, with join tokens and an admin API.
//!
//! It must not know how packs are authored or what a room decides. A lobby thread does handshakes,
//! and then hands each connection to the worker thread that runs its room.
//!
//! A module uses only those above it in this table.
//!
//! | Module | Holds |
//! |---|---|
//! | `error`, `config`, `rate_limit`, `archive` | Errors, settings, rates, recordings |
//! | `compiler` | The compiler of generated levels that the program supplies, and its turns |
//! | `auth` | The certificate, join tokens and the admin token |
//! | `telemetry` | Metrics, and each thread's heartbeat |
//! | `net` | The UDP socket, and the routing of packets and connections to threads |
//! | `catalog` | Which rooms and packs exist |
//! | `saves`, `cluster` | Copies of rooms that wait to be written, and what is known of other servers |
//! | `shared` | One of each of the above for all threads, and the jobs that a worker takes |
//! | `lobby`, `worker` | The thread for handshakes, and the threads that tick rooms |
//! | `folder`, `store` | The threads that keep and resume rooms: in the state folder, or in Valkey |
//! | `backend` | Rooms as the game's backend sees them |
//! | `admin`, `agones` | The HTTP API, and the reports to a fleet |
//! | `server` | Starting and stopping the threads |

mod admin;
mod agones;
mod archive;
mod auth;
mod backend;
mod catalog;
mod cluster;
mod compiler;
mod config;
mod error;
mod folder;
mod lobby;
mod net;
mod rate_limit;
mod saves;
mod server;
mod shared;
mod store;
mod telemetry;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use archive::{Archive, Tape};
pub use auth::{Claims, Percentages, Signer};
pub use backend::{
    Accepted, EnemyView, EventPage, NewRoom, PlayerView, RayView, RoomSummary, RoomView, Rooms,
    SpectatorView, ZoneView,
};
pub use compiler::{CompiledLevel, LevelCompiler};
pub use config::{Authority, Config};
pub use error::{RoomError, StartError};
pub use server::Server;

/// Ignores poisoning: no lock is held while a room runs, so its panic leaves no shared state half
/// changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
