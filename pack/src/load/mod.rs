//! The ways to get a pack: from files in memory, from a folder, from a watched folder, from
//! another pack and a generated level, or built in.

mod against;
mod cache;
mod compile;
mod shipped;
mod watch;

pub use self::against::{check_level, compile_level};
pub use self::compile::{Checked, check, check_again, check_cached, check_dir, load_dir};
pub use self::shipped::{embedded, from_kdl};
pub use self::watch::{Watcher, Watching};
