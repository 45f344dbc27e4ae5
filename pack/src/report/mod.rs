//! Errors and warnings: where each one is, how they are collected, and how they are shown.

mod diagnostic;
mod reporter;
mod source_text;
mod suggest;

pub use self::diagnostic::printable;
pub use self::diagnostic::{Diagnostic, Diagnostics, Severity};
pub use self::reporter::{Problem, Reporter, Span};
pub use self::suggest::{likest, nearest};
