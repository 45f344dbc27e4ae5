//! The ways to get a pack: from files in memory, from a folder, from a watched folder, or built in.

mod compile;
mod shipped;
mod watch;

pub use self::compile::{Checked, check, check_dir, load_dir};
pub use self::shipped::{embedded, from_kdl};
pub use self::watch::{Watcher, Watching};
