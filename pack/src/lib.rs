//! Compiles authored files (KDL, sheets and meshes) to a pack, and tells the author every fault.
//!
//! It must not know about rooms or networks. What it makes depends only on what the files mean:
//! not on their names, order, layout or spelling.
//!
//! Each folder uses only those before it: `report`, `files`, `syntax`, `schema`, `reading`, `sheet`,
//! `layers`, then the compilers `level`, `brain`, `content` and `script`, the warnings of `idle`, `load`, and last `import` and `picture`.

mod brain;
mod content;
mod files;
mod idle;
mod import;
mod layers;
mod level;
pub mod limits;
mod load;
mod metres;
pub mod outline;
pub mod picture;
mod reading;
mod reference;
mod report;
pub mod schema;
pub mod script;
mod sheet;
mod syntax;

pub use brain::{BrainMap, BrainSyntax, Function, Site, Structure, brain_syntax};
pub use files::Sources;
pub use import::{ImportOptions, Imported, import};
pub use level::{BakeProgress, Floors, on_bake_progress};
pub use load::{
    Checked, Watcher, Watching, check, check_again, check_cached, check_dir, embedded, from_kdl,
    load_dir,
};
pub use load::{check_level, compile_level};
pub use reference::{reference, settings_reference};
pub use report::{Diagnostic, Diagnostics, Severity, printable};
pub use schema::blocks::pack::FORMAT;
