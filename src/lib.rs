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
//! What these pages show is the whole stable API. The crates beneath it may change in any release.

pub mod cli;

pub use aggro_client::quic::Join;
pub use aggro_client::{Client, Error, ErrorKind, SoloPlay, State, Stats, display, event, input};
pub use aggro_sim::brain::Registry;
pub use aggro_sim::id::{BodyId, EnemyId, HitId, MeterId, MotionId, PlayerId, ProjectileId};
pub use aggro_sim::tick::{TICKS_PER_SECOND, Tick};

/// Compiled content.
pub mod pack {
    pub use aggro_pack::{Diagnostic, Diagnostics, Severity, embedded, load_dir};
    pub use aggro_sim::pack::{Pack, PackError, PackHash, UnknownName};
}

/// What a game's own actions, conditions and finders are made of.
pub mod node {
    pub use aggro_sim::brain::{
        Action, Actor, Amount, Args, Claim, Condition, Finder, Number, Object, ObjectKind, Param,
        ParamKind, Plain, Sensor, SignalId, Spec, Status, Unit, VariableRef, View,
    };
    pub use aggro_sim::dice::Dice;
    pub use aggro_sim::id::{KindId, ModifierId};
    pub use aggro_sim::level::{ItemId, Spot};
    pub use aggro_sim::math::{Angle, Len, Ratio, Vec3};
    pub use aggro_sim::senses::{Incoming, Sensed, Senses};
    pub use aggro_sim::world::Rough;
}

/// What the game's backend can ask of a room.
pub mod command {
    pub use aggro_room::command::{Command, CommandError, Place, Receipt, Refusal, Target};
}

/// A server inside the game's own backend.
pub mod server {
    pub use aggro_protocol::control::Authority;
    pub use aggro_server::{
        Claims, Config, EnemyView, EventPage, Percentages, PlayerView, RoomError, RoomSummary,
        RoomView, Rooms, Server, Signer, StartError,
    };

    /// What happens in a room, as its backend is told.
    pub mod feed {
        pub use aggro_room::feed::{
            Contact, CursorExpired, Departure, Event, Happening, Offence, Share, Who,
        };
    }
}
