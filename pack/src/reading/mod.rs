//! Finds a pack's declarations by name, and reads their values, reporting each fault at its place.

mod context;
mod declarations;
mod fields;
mod settings;

pub use self::context::Cx;
pub use self::declarations::Declarations;
pub use self::fields::Fields;
pub use self::settings::Settings;
