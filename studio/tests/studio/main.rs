//! The studio's server, called as its page calls it. The page itself is tested in `browser/`.

mod access;
mod editing;
mod fighting;
mod forms;
mod hunting;
mod renaming;
mod rig;
mod saving;
