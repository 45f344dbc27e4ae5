//! Finds a pack's declarations by name, and reads their values, reporting each fault at its place.

mod context;
mod declarations;
mod fields;
pub mod models;
mod settings;

pub use self::context::Cx;
pub use self::declarations::Declarations;
pub use self::fields::Fields;
pub use self::models::Models;
pub use self::settings::Settings;
