//! The C ABI, called as C would call it. `.ci/bindings` runs it from C and C#.

#![allow(clippy::undocumented_unsafe_blocks, reason = "each is a call with local buffers")]

mod company;
mod faults;
mod header;
mod hunt;
mod play;
mod rig;
mod saves;
