//! Who fights where, and what starts, wins and resets the fight.

use serde::{Deserialize, Serialize};

use crate::brain::{Number, RoomVariableId};
use crate::id::{KindId, LevelId, SquadId};
use crate::level::GateId;
use crate::math::{Len, Vec3};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encounter {
    pub name: String,
    pub level: LevelId,
    /// Players enter at these points, in turn.
    pub entrances: Vec<Vec3>,
    /// Ticks that a dead player waits to respawn; `None` is never.
    pub player_respawn: Option<u32>,
    /// How many enemies may attack one player at a time.
    pub attack_slots: Option<u8>,
    /// The enemies that are there before the encounter starts.
    pub spawns: Vec<Spawn>,
    pub start: Beat,
    /// The waves, in order. Each waits for the one before it.
    pub waves: Vec<Beat>,
    /// How the fight is won. Without this it has no end.
    pub win: Option<Win>,
    /// What follows when every player is dead. Without this the fight goes on.
    pub wipe: Option<Wipe>,
    pub per_player: Scaling,
    /// The most adds alive at once, whichever enemies called them.
    pub max_adds: u16,
    pub pacing: Option<Pacing>,
}

/// A director, which lets the party rest when it has been hard pressed. Pressure is in percent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pacing {
    /// The pressure at which a rest begins.
    pub peak: u8,
    /// A rest ends when the pressure has been at most `calm` for `rest` ticks.
    pub calm: u8,
    pub rest: u32,
    /// Between rests, one of these comes in turn in each `every` ticks, up to `most` living foes.
    pub spawns: Vec<Spawn>,
    pub every: u32,
    pub most: u16,
}

/// A spawn waits for a place that no player can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hiding {
    /// Ticks after which any place will do.
    pub timeout: Option<u32>,
}

impl Encounter {
    pub fn beats(&self) -> impl Iterator<Item = &Beat> {
        [&self.start].into_iter().chain(&self.waves).chain(self.win.iter().map(|win| &win.beat))
    }

    /// The encounter's opening spawns, those of each beat, and then its director's.
    pub fn all_spawns(&self) -> impl Iterator<Item = &Spawn> {
        let paced = self.pacing.iter().flat_map(|pacing| &pacing.spawns);
        self.spawns.iter().chain(self.beats().flat_map(|beat| &beat.spawns)).chain(paced)
    }
}

/// `count` enemies, scattered within `radius` of `at`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spawn {
    pub kind: KindId,
    pub count: u16,
    /// Extra enemies for each player after the first, in hundredths of an enemy.
    pub per_player: u16,
    pub at: Vec3,
    pub radius: Len,
    /// Ticks from an enemy's removal until another takes its place; `None` is never.
    pub respawn: Option<u32>,
    pub hiding: Option<Hiding>,
    /// The squad that the enemies join, in place of their kind's.
    pub squad: Option<SquadId>,
    /// The place among the level's routes of the one that they patrol.
    pub route: Option<u16>,
}

/// One step of a fight: its start, a wave, or its victory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Beat {
    /// The beat is set off when all of these triggers hold.
    pub when: Vec<Trigger>,
    /// Ticks of waiting after which the beat is set off whatever its triggers say.
    pub timeout: Option<u32>,
    /// Ticks from the beat being set off until it happens.
    pub delay: u32,
    /// Each gate that the beat moves, and whether that gate closes.
    pub gates: Vec<(GateId, bool)>,
    /// Unless empty, where players enter from then on.
    pub entrances: Vec<Vec3>,
    pub spawns: Vec<Spawn>,
}

/// Something that a beat waits for. Areas are numbered by their place in the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trigger {
    /// At least this many players are in play.
    Players(u8),
    /// A player in play is in this area.
    Enters(u16),
    /// Every player in play is in this area.
    Gathered(u16),
    /// A player has damaged a foe.
    Hurt,
    /// At most this many foes are alive or due to respawn. A win also waits for the last wave.
    Remaining(u16),
    /// An enemy of this kind has died, and no other is alive.
    Slain(KindId),
    /// A room variable is at least this.
    Variable(RoomVariableId, Number),
    /// The beat has waited this many ticks.
    After(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Win {
    pub beat: Beat,
    /// Ticks until the encounter is set up again; `None` is never.
    pub reset: Option<u32>,
}

/// What follows when every player is dead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wipe {
    /// Ticks for which every player must have been dead.
    pub after: Option<u32>,
    /// Ticks until the encounter is set up again; `None` is never.
    pub reset: Option<u32>,
}

/// What every foe gains for each player after the first, in percent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scaling {
    pub health: u16,
    pub damage: u16,
}
