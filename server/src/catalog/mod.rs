//! What the server holds: its rooms and its packs.

mod directory;
mod downloads;
mod ended;
mod listing;
mod packs;

pub(crate) use directory::Directory;
pub(crate) use downloads::Downloads;
pub(crate) use listing::{Listing, Opening};
pub(crate) use packs::{Arrival, PackBytes, PackClaim, PackStore, parse_hash};
