//! A pack's files: finding them, reading them within the limits, and decoding their text.

pub mod asset;
pub mod source;
pub mod text;

pub use self::source::{Sources, extension};
