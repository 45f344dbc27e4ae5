//! The deterministic simulation: maths, combat, brains, and the timeline that a master and the
//! server both run.
//!
//! It must not know about networks, files, clocks or threads, and it holds no floats. The same
//! inputs give the same bits on every target.

#![deny(clippy::float_arithmetic)]

pub mod agent;
pub mod aim;
pub mod body;
pub mod brain;
pub mod budget;
pub mod codec;
pub mod content;
pub mod controller;
mod course;
pub mod crowd;
pub mod dice;
pub mod duty;
#[cfg(aggro_faults)]
pub mod faults;
pub mod gear;
pub mod hazard;
pub mod hit;
pub mod hurtbox;
pub mod id;
pub mod level;
pub mod math;
mod movement_check;
mod moves;
pub mod pack;
pub mod player;
mod query;
mod riding;
pub mod route;
pub mod save;
pub mod scene;
pub mod senses;
pub mod shape;
pub mod solid;
pub mod stable;
pub mod tick;
pub mod timeline;
pub mod validate;
pub mod world;

/// Rises whenever the same inputs give different state. Client and server must agree on it.
pub const SIM_REVISION: u32 = 5;
