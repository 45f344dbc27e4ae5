//! The studio's server, called as its page calls it. The page itself is tested in `browser/`.

mod access;
mod balancing;
mod editing;
mod fighting;
mod following;
mod forms;
mod hunting;
mod libreoffice;
mod pictures;
mod refusals;
mod renaming;
mod rig;
mod saving;
mod schema_walk;
