//! The manual's generated pages, written from the same descriptions that the checker reads.

mod nodes;
mod settings;

pub use self::nodes::reference;
pub use self::settings::settings_reference;
