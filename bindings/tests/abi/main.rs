//! The C ABI, called as C would call it. `.ci/bindings` runs it from C and C#, against a server.

#![allow(clippy::undocumented_unsafe_blocks, reason = "each is a call with local buffers")]

mod faults;
mod header;
mod play;
mod rig;
