//! What the server holds: its rooms and its packs.

mod directory;
mod downloads;
mod ended;
mod listing;
mod mark;
mod packs;

pub(crate) use directory::{Directory, check_name};
pub(crate) use downloads::Downloads;
pub(crate) use ended::EndedRoom;
pub(crate) use listing::{Life, Listing, Opening};
pub(crate) use mark::{Kept, Mark};
pub(crate) use packs::{Arrival, PackBytes, PackClaim, PackStore, parse_hash};
