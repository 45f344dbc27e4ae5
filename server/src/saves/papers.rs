//! What the server knows of a room that the room itself does not.

use std::collections::VecDeque;
use std::sync::Arc;

use aggro_room::command::{Command, Receipt};
use aggro_sim::codec;
use serde::{Deserialize, Serialize};

use crate::error::RoomError;

/// The keys that a room remembers, and the bytes of one.
const MAX_RECEIPTS: usize = 256;
const MAX_KEY_BYTES: usize = 128;

/// They are kept as JSON, so a later release may add to them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Papers {
    pub name: String,
    pub instance: u64,
    /// The ticks for which the room waits for its first player.
    pub wait: u32,
    pub has_had_players: bool,
    pub devices: Vec<Device>,
    pub receipts: Receipts,
}

/// The one device that may resume a client.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Device {
    pub name: String,
    pub spectates: bool,
    /// The hash of the client's secret, in hexadecimal.
    pub hash: String,
}

impl Papers {
    pub fn encode(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("papers have only strings for keys")
    }

    pub fn decode(bytes: &[u8]) -> Result<Papers, String> {
        serde_json::from_slice(bytes).map_err(|error| format!("its papers cannot be read: {error}"))
    }
}

/// The latest commands that came with a key, oldest first. A copy shares them.
#[derive(Clone, Default)]
pub(crate) struct Receipts(Arc<VecDeque<Keyed>>);

impl Serialize for Receipts {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Receipts {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Receipts, D::Error> {
        VecDeque::deserialize(input).map(|all| Receipts(all.into()))
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Keyed {
    key: String,
    command: u64,
    receipt: Receipt,
}

impl Receipts {
    /// The receipt that this key has had already, if any.
    pub fn find(&self, key: &str, command: &Command) -> Result<Option<Receipt>, RoomError> {
        if !(1..=MAX_KEY_BYTES).contains(&key.len()) || !key.bytes().all(|it| it.is_ascii_graphic())
        {
            return Err(RoomError::BadKey("a command's key has 1 to 128 visible ASCII characters"));
        }
        match self.0.iter().find(|keyed| keyed.key == key) {
            Some(keyed) if keyed.command != codec::checksum(command) => {
                Err(RoomError::BadKey("this key was used for another command in this room"))
            }
            found => Ok(found.map(|keyed| keyed.receipt.clone())),
        }
    }

    pub fn add(&mut self, key: String, command: &Command, receipt: Receipt) {
        let all = Arc::make_mut(&mut self.0);
        all.drain(..all.len().saturating_sub(MAX_RECEIPTS - 1));
        all.push_back(Keyed { key, command: codec::checksum(command), receipt });
    }
}
