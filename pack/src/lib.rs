//! Compiles authored files (KDL, sheets and meshes) to a pack, and tells the author every fault.
//!
//! It must not know about rooms or networks. What it makes depends only on what the files mean:
//! not on their names, order, layout or spelling.

mod balance;
mod brain;
mod compile;
mod content;
mod context;
mod declarations;
mod diagnostic;
mod difficulty;
mod fields;
mod kdl;
mod level;
pub mod limits;
mod manifest;
mod node;
pub mod outline;
mod overlay;
mod reference;
mod reporter;
mod script;
mod sheet;
mod shipped;
mod source;
mod text;
mod unit;
mod watch;

pub use brain::{BrainMap, BrainSyntax, Function, Site, Structure, brain_syntax};
pub use compile::{Checked, check, check_dir, load_dir};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use manifest::FORMAT;
pub use reference::reference;
pub use script::{ExpectationResult, Test, TestResult};
pub use shipped::{embedded, from_kdl};
pub use source::Sources;
pub use watch::{Watcher, Watching};
