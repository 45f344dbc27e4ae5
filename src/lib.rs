//! A deterministic, authoritative multiplayer server for enemy AI.
//!
//! - A game holds a [`Client`], online or solo.
//! - A game with nodes of its own adds them to a [`Registry`], and passes that to [`cli::run`] for
//!   every command of `aggro`.
//! - A backend can also embed a [`server::Server`].
//!
//! ```
//! use std::time::Duration;
//!
//! use aggro::input::Controls;
//! use aggro::{Client, Registry, SoloPlay};
//!
//! let pack = aggro::pack::embedded(&Registry::default())?;
//! let mut client = Client::solo(SoloPlay::new(pack))?;
//! for _frame in 0..120 {
//!     client.update_by(Duration::from_millis(16));
//!     client.drive(Controls::new([0.0, 1.0], None, None));
//! }
//! let display = client.display();
//! assert!(display.live && !display.enemies.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What these pages show is the whole stable API. A game that needs only the client can depend on
//! [`aggro_sdk`], which has the same types and says how they stay stable. The other crates beneath
//! this one may change in any release.

pub mod cli;
pub mod server;

pub use aggro_sdk::{
    BodyId, Client, EnemyId, Error, ErrorKind, Focus, HitId, Join, MeterId, MotionId, PlayerId,
    ProjectileId, Registry, SoloPlay, State, Stats, TICKS_PER_SECOND, Tick, Waiting, command,
    display, event, input, message, node,
};

/// Compiled content, and the compiler that makes it from a pack's folder.
///
/// The diagnostics are shared with the compiler, which has them only to face an author.
pub mod pack {
    pub use aggro_pack::{Diagnostic, Diagnostics, Severity, compile_level, embedded, load_dir};
    pub use aggro_sdk::pack::*;
}
