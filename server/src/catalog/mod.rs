//! What the server holds: its rooms and its packs.

mod directory;
mod listing;
mod packs;

pub(crate) use directory::{Directory, ENDED_EVENTS};
pub(crate) use listing::Listing;
pub(crate) use packs::PackStore;
