//! A solo save: one player's fight by name, which opens after a patch to the pack and in later releases.
//!
//! Each part of the room has a `save.rs` with its own share of the format. The serde form of all of
//! these is stored, and docs/saves.md says how to change it.

mod file;
mod news;

use aggro_sim::dice::Dice;
use aggro_sim::pack::UnknownName;
use aggro_sim::save::{Impossible, SavedEnemy, SavedPlayer};
use aggro_sim::tick::Tick;
pub use file::{MAX_SAVE_BYTES, SAVE_FORMAT, seal, unseal};
pub(crate) use news::SavedNews;
use serde::{Deserialize, Serialize};

use crate::combat::SavedCombat;
use crate::encounter::SavedEncounter;
use crate::gear::Gear;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    #[error("this is not an Aggro save")]
    NotASave,
    #[error("the save is damaged: {0}")]
    Damaged(String),
    #[error(
        "the save has format {0}, and this build reads up to {SAVE_FORMAT}; it needs a later release \
         of Aggro"
    )]
    Newer(u32),
    #[error("the save is larger than the limit of {MAX_SAVE_BYTES} bytes")]
    TooLarge,
    #[error("the save cannot be played: {0}")]
    Encounter(UnknownName),
    #[error("only a fight that has its one player can be saved")]
    NotSolo,
}

impl From<Impossible> for SaveError {
    fn from(Impossible(what): Impossible) -> SaveError {
        SaveError::Damaged(format!("{what} is impossible"))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Save {
    pub encounter: String,
    pub difficulty: String,
    pub level: String,
    /// The last tick lived. Every other tick in the save is on the same clock.
    pub tick: Tick,
    pub dice: Dice,
    pub name: String,
    pub gear: Gear,
    pub player: SavedPlayer,
    /// In order of id.
    pub enemies: Vec<SavedEnemy>,
    pub progress: SavedEncounter,
    pub combat: SavedCombat,
    /// What had happened and had yet to reach the game.
    pub untold: Vec<SavedNews>,
}

impl Save {
    pub fn encode(&self) -> Result<Vec<u8>, SaveError> {
        let json = serde_json::to_vec(self).expect("a save's maps have text for keys");
        if json.len() > MAX_SAVE_BYTES { Err(SaveError::TooLarge) } else { Ok(seal(&json)) }
    }

    pub fn decode(bytes: &[u8]) -> Result<Save, SaveError> {
        serde_json::from_slice(&unseal(bytes)?).map_err(|error| {
            // The error's own words would quote the file, at any length.
            let at = error.column();
            SaveError::Damaged(format!("its content cannot be read at byte {at}"))
        })
    }
}
