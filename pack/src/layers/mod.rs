//! Works out what each declaration says at each difficulty, once `extends`, `difficulty` blocks and
//! balance sheets are laid over it.

pub mod balance;
pub mod difficulty;
mod manifest;
mod overlay;

pub use self::difficulty::Difficulty;
pub use self::manifest::Manifest;
