//! Aggro's client for a Rust game: online and solo play, compiled packs, and the game's own nodes.
//!
//! The package `aggro` re-exports these same types, and adds the server, the pack compiler and the
//! command lines.
//!
//! ```no_run
//! use aggro_sdk::input::Controls;
//! use aggro_sdk::pack::Pack;
//! use aggro_sdk::{Client, Registry, SoloPlay, State};
//!
//! let pack = Pack::load(&std::fs::read("game.pack")?, &Registry::default())?;
//! let mut client = Client::solo(SoloPlay::new(pack))?;
//! while client.update() != State::Ended {
//!     client.drive(Controls::new([0.0, 1.0], None, None));
//!     println!("{} enemies", client.display().enemies.len());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Stability
//!
//! What these pages show keeps working in every later release. The crates beneath may change in any.
//!
//! An enum that can be matched in full, a struct that can be built and an array's length never
//! change. When the engine learns a finer distinction, such a type gives the nearest meaning that it
//! has, and the finer one arrives in a new field of a `#[non_exhaustive]` type.
//!
//! Ids, ticks, [`pack`] and [`node`] are deliberately the engine's own types, and so are the
//! `#[non_exhaustive]` types that hold nothing else. The rest are converted from the engine's.

#[cfg(aggro_faults)]
compile_error!(
    "planted faults are for the observer's tests, and must not be in a game or a server"
);

mod client;
pub mod command;
pub mod display;
pub mod event;
mod stable_enum;

pub use aggro_client::quic::Join;
pub use aggro_client::{Error, ErrorKind, Stats, input, message};
pub use aggro_sim::brain::Registry;
pub use aggro_sim::id::{
    EnemyId, HitId, MeterId, MotionId, PartId, PlayerId, ProjectileId, ZoneId,
};
pub use aggro_sim::stable::BodyId;
pub use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
pub use client::{Client, Focus, SoloPlay, State, Waiting};

/// Compiled content, as `aggro build` writes it.
///
/// These types are shared with the engine, so that a client and a server in one process can play
/// one loaded pack.
pub mod pack {
    pub use aggro_sim::pack::{Pack, PackError, PackHash, UnknownName};
}

/// What a game's own actions, conditions and finders are made of.
///
/// These types are shared with the engine, because a game's nodes run inside the simulation exactly
/// as the built-in ones do. The traits gain only methods that have a default.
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
