//! The C ABI over [`aggro_sdk::Client`], and with it the C# package. It knows nothing of any
//! engine, and holds no game logic. `include/aggro.h` is generated from this crate, comments and all.
//!
//! The ABI only grows: by new functions, new enum values, and new fields at the end of a struct
//! whose size is passed. Zero in a new field must mean what the older library did, no struct may
//! have padding, and each release that adds anything raises [`AGGRO_ABI_VERSION`].
//!
//! # Safety
//!
//! Every function has the same contract. A pointer is null or valid for the size given with it, and
//! a string is null or ends in a zero byte. A handle may have any value.

#![allow(clippy::missing_safety_doc, reason = "the contract is stated once, above")]
#![allow(clippy::not_unsafe_ptr_arg_deref, reason = "a handle is looked up, never dereferenced")]

#[cfg(panic = "abort")]
compile_error!("the C ABI turns a panic into an error code, so it needs panic = \"unwind\"");

mod display;
mod event;
mod handle;
mod input;
mod memory;
mod message;
mod names;
mod read;
mod save;
mod session;
mod status;
mod volume;

pub use display::*;
pub use event::*;
pub use handle::AggroClient;
pub use input::*;
pub use message::*;
pub use names::*;
pub use read::*;
pub use save::*;
pub use session::*;
pub use status::{AggroStatus, aggro_last_error};
pub use volume::*;

/// A library whose aggro_abi_version() is this or higher has everything in this header.
pub const AGGRO_ABI_VERSION: u32 = 2;
pub const AGGRO_TICKS_PER_SECOND: u32 = 60;
/// Bytes that hold any name, with its closing zero.
pub const AGGRO_MAX_NAME: usize = 128;
/// The most bytes in one of the game's own messages.
pub const AGGRO_MAX_MESSAGE: usize = 1024;

const _: () = assert!(AGGRO_TICKS_PER_SECOND == aggro_sdk::TICKS_PER_SECOND);
const _: () = assert!(AGGRO_MAX_NAME > aggro_sim::content::MAX_NAME_BYTES);
const _: () = assert!(AGGRO_MAX_MESSAGE == aggro_sdk::message::MAX_MESSAGE_BYTES);

/// Zero is false, and anything else true.
pub type AggroBool = u32;

#[unsafe(no_mangle)]
pub extern "C" fn aggro_abi_version() -> u32 {
    AGGRO_ABI_VERSION
}
