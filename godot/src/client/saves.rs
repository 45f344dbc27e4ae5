//! Saving and loading solo play.

use aggro_sdk::{Client, ErrorKind};
use godot::global::Error;
use godot::prelude::*;

use super::AggroClient;
use super::connection::Ending;
use crate::{refuse, text};

#[godot_api(secondary)]
impl AggroClient {
    /// The solo fight as bytes for the game to store, which [method load_solo] opens in this release and
    /// in any later one. Saving changes nothing. With no solo fight, it prints an error and is empty.
    #[func]
    fn save_solo(&self) -> PackedByteArray {
        let why = match self.client.as_ref().map(Client::save) {
            Some(Ok(save)) => return save.into(),
            Some(Err(error)) => error.to_string(),
            None => "there is no fight".to_owned(),
        };
        refuse(Error::ERR_UNAVAILABLE, format!("save_solo() failed: {why}"));
        PackedByteArray::new()
    }

    /// Leaves any fight, and goes on from what [method save_solo] gave. The pack may have been patched
    /// since: see [member load_notes]. If the save is refused, [member load_error] says why, nothing is
    /// printed, and any fight goes on.
    #[func(gd_self)]
    fn load_solo(mut this: Gd<Self>, save: PackedByteArray) -> Error {
        let mut node = this.bind_mut();
        (node.load_notes, node.load_error) = Default::default();
        match node.solo_pack().and_then(|pack| Ok(Client::load(pack, save.as_slice())?)) {
            Ok(client) => {
                node.load_notes = client.load_notes().iter().map(|note| text(note)).collect();
                drop(node);
                Self::start(this, |_| Ok(client))
            }
            Err(Ending(kind, why)) => {
                node.load_error = text(&why);
                match kind {
                    ErrorKind::Save => Error::ERR_FILE_CORRUPT,
                    ErrorKind::Incompatible => Error::ERR_FILE_UNRECOGNIZED,
                    _ => Error::ERR_DOES_NOT_EXIST,
                }
            }
        }
    }
}
