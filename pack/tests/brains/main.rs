//! Brains, from their text to what they do.

#![allow(dead_code)]
mod rig;
mod shipped;
mod warden;
