//! Bodies and brains as a solo save stores them: by name, so that they fit a pack that has changed.
//!
//! The serde form of each `Saved` type is a stored format. docs/saves.md says how to change one.

mod body;
mod enemy;
mod player;

use serde::{Deserialize, Serialize};

pub use self::enemy::SavedEnemy;
pub use self::player::SavedPlayer;
use crate::content::MAX_NAME_BYTES;
use crate::id::{BodyId, EnemyId, Id, Named, PlayerId, Table};
use crate::level::Spot;
use crate::math::{Len, Vec3};
use crate::pack::Stage;
use crate::tick::Tick;

/// The one player of a solo fight.
pub const PLAYER: PlayerId = PlayerId(0);
/// The most notes of one load. One more then says how many were left out.
pub const MAX_NOTES: usize = 256;
/// A body that a changed floor moves further than this is worth a note.
const NOTABLE_MOVE: Len = Len::mm(250);

/// A save holds something that no fight could have left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impossible(pub &'static str);

/// Refuses a save unless `holds`. `what` names the thing that would be wrong.
pub fn require(holds: bool, what: &'static str) -> Result<(), Impossible> {
    if holds { Ok(()) } else { Err(Impossible(what)) }
}

/// A name from a save, quoted and short enough for a note.
pub fn quoted(name: &str) -> String {
    format!("{:?}", &name[..name.floor_char_boundary(2 * MAX_NAME_BYTES)])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SavedId {
    Player,
    Enemy(u32),
}

impl From<BodyId> for SavedId {
    fn from(body: BodyId) -> SavedId {
        body.enemy().map_or(SavedId::Player, |enemy| SavedId::Enemy(enemy.0))
    }
}

impl From<SavedId> for BodyId {
    fn from(body: SavedId) -> BodyId {
        match body {
            SavedId::Player => BodyId::Player(PLAYER),
            SavedId::Enemy(id) => BodyId::Enemy(EnemyId(id)),
        }
    }
}

/// Fits a save to a stage, and keeps a note of all that does not fit.
pub struct Loader<'a> {
    pub stage: &'a Stage,
    /// The last tick that the saved fight had lived. The loaded one goes on from it.
    pub now: Tick,
    notes: Vec<String>,
    left_out: usize,
}

impl<'a> Loader<'a> {
    pub fn new(stage: &'a Stage, now: Tick) -> Loader<'a> {
        Loader { stage, now, notes: Vec::new(), left_out: 0 }
    }

    /// Adds a note, unless the same one is there.
    pub fn note(&mut self, note: String) {
        match self.notes.contains(&note) {
            true => {}
            false if self.notes.len() < MAX_NOTES => self.notes.push(note),
            false => self.left_out += 1,
        }
    }

    /// Finds a name in one of the pack's tables. If it is gone, a note says so, and `then` what follows.
    pub fn find<I: Id, T: Named>(
        &mut self,
        table: &Table<I, T>,
        what: &str,
        name: &str,
        then: &str,
    ) -> Option<I> {
        let found = table.find(name);
        if found.is_none() {
            self.note(format!("the pack no longer has the {what} {}, so {then}", quoted(name)));
        }
        found
    }

    /// The floor at a saved position, or the nearest that the level still has.
    fn floor(&mut self, at: Vec3, whose: &str) -> Result<Spot, Impossible> {
        require(at.is_in_world(), "a place outside the world")?;
        let spot = self.stage.level().nearest(at);
        if !spot.position.within(at, NOTABLE_MOVE) {
            self.note(format!("the floor has changed, so {whose} has moved to the nearest floor"));
        }
        Ok(spot)
    }

    pub fn into_notes(mut self) -> Vec<String> {
        if self.left_out > 0 {
            self.notes.push(format!("{} more notes are left out", self.left_out));
        }
        self.notes
    }
}
