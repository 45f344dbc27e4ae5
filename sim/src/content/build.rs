//! Kinds of enemy and classes of player.

use serde::{Deserialize, Serialize};

use super::BodyPart;
use crate::brain::BrainId;
use crate::id::{
    DamageTypeId, FactionId, MeterId, ModifierId, MotionId, PartId, ReactionId, SquadId,
};
use crate::level::{AreaCost, Costs, Gates, Hull, Spot};
use crate::math::{Angle, Len};

/// The most meters on one body.
pub const MAX_METERS: usize = 6;

/// What enemies and players have in common.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    pub radius: Len,
    pub height: Len,
    pub health: i32,
    pub speed: Len,
    pub turn_rate: Angle,
    /// Bodies of one faction neither target nor harm each other.
    pub faction: FactionId,
    pub meters: Vec<Meter>,
    /// Percent taken off each type of damage. Negative is a weakness.
    pub resistances: Vec<(DamageTypeId, i16)>,
    /// The motion played on a stagger. A body without one cannot be staggered.
    pub stagger: Option<MotionId>,
    pub death: Option<MotionId>,
    /// The motion that the body plays for each reaction that a hit can ask of it.
    #[serde(default)]
    pub reactions: Vec<(ReactionId, MotionId)>,
    /// Only an enemy has any.
    #[serde(default)]
    pub parts: Vec<BodyPart>,
    /// Only an enemy flies.
    pub flight: Option<Flight>,
    /// Whether a motion's upward travel lifts an enemy that cannot fly.
    #[serde(default)]
    pub leaps: bool,
}

/// How an enemy flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flight {
    /// The longest level step in the air.
    pub speed: Len,
    /// The longest step up or down.
    pub climb: Len,
    /// The height above the floor that the enemy keeps.
    pub altitude: Len,
    /// The motion that repeats while the enemy falls. Without one, only its death brings it down.
    pub fall: Option<MotionId>,
    /// The motion that follows `fall`, on the floor.
    pub crash: Option<MotionId>,
}

impl Build {
    /// The longest level step of a body at `spot`, before any modifier.
    #[inline]
    pub(crate) fn speed_at(&self, spot: Spot) -> Len {
        self.flight.filter(|_| spot.is_flying()).map_or(self.speed, |flight| flight.speed)
    }

    pub(crate) fn hull(&self, gates: Gates) -> Hull {
        Hull { radius: self.radius, height: self.height, gates }
    }

    /// A part, and its place among the body's.
    pub fn part(&self, id: PartId) -> Option<(usize, &BodyPart)> {
        self.parts.iter().enumerate().find(|(_, part)| part.id == id)
    }

    pub fn reaction(&self, id: ReactionId) -> Option<MotionId> {
        self.reactions.iter().find(|(known, _)| *known == id).map(|(_, motion)| *motion)
    }

    /// The motions that a hit can force on the body, besides its stagger and its death.
    pub fn reaction_motions(&self) -> impl Iterator<Item = MotionId> {
        let breaks = self.parts.iter().filter_map(|part| part.breakage?.motion);
        let falls = self.flight.into_iter().flat_map(|it| [it.fall, it.crash]).flatten();
        self.reactions.iter().map(|(_, motion)| *motion).chain(breaks).chain(falls)
    }
}

/// A pool that starts full, such as poise, stamina, or resistance to bleeding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meter {
    pub id: MeterId,
    pub max: i32,
    pub regen_per_second: i32,
    /// Ticks after a drain before the meter regenerates.
    pub regen_delay: u16,
    /// What happens when a hit empties the meter, after which it is full again.
    pub depletion: Option<Depletion>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Depletion {
    pub stagger: bool,
    pub damage: i32,
    pub modifier: Option<ModifierId>,
    pub reaction: Option<ReactionId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    pub name: String,
    pub build: Build,
    /// The motions that a player may begin, by the names that the game knows them by.
    pub moves: Vec<(String, MotionId)>,
}

impl Class {
    pub fn motions(&self) -> impl Iterator<Item = MotionId> {
        self.moves.iter().map(|(_, motion)| *motion)
    }

    pub fn move_named(&self, name: &str) -> Option<MotionId> {
        self.moves.iter().find(|(known, _)| known == name).map(|(_, motion)| *motion)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kind {
    pub name: String,
    pub build: Build,
    /// How fast the enemy's aim turns, if it aims apart from its facing.
    pub aim_rate: Option<Angle>,
    pub brain: BrainId,
    pub sensors: Sensors,
    pub targeting: Targeting,
    /// Ticks from death until the body is removed.
    pub corpse_ticks: u16,
    /// Whether players cannot walk through the enemy while it lives.
    #[serde(default)]
    pub solid: bool,
    /// The squad that the enemy joins, unless its spawn names another.
    pub squad: Option<SquadId>,
    /// The enemy's own cost for these types of area, in place of the level's.
    #[serde(default)]
    pub area_costs: Vec<AreaCost>,
}

impl Kind {
    /// How the enemy regards a level's areas while it walks.
    #[inline]
    pub fn costs(&self) -> Costs<'_> {
        Costs::Heeded(&self.area_costs)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sensors {
    /// Ticks between refreshes of hearing, and between choices of a target.
    pub interval: u16,
    pub hearing: Len,
    pub sight: Len,
    pub sight_half_width: Angle,
    /// The share of threat lost each second, in percent.
    pub threat_decay: u8,
    pub sight_interval: u16,
    pub threat_interval: u16,
    pub wall_interval: u16,
    pub wall_range: Len,
    /// The most sight and wall rays that one enemy casts in a tick. The rest wait their turn.
    pub rays: u8,
}

/// How an enemy chooses its target, unless its brain does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Targeting {
    pub policy: Policy,
    /// By how many percent a rival must beat the current target.
    pub margin: u16,
    /// A target further away than this is given up.
    pub give_up: Len,
    /// An enemy further than this from home gives up and goes back.
    pub leash: Option<Len>,
    /// Whether an enemy that has passed its leash cannot be hurt, and is whole again at home.
    #[serde(default)]
    pub resets: bool,
    /// Ticks for which a foe that is neither seen nor heard is remembered, at its last known place.
    /// Without this the enemy always knows where its target is.
    pub forget: Option<u32>,
    /// Allies within this range take up the enemy's target.
    pub alert: Option<Len>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Policy {
    /// Only the brain chooses.
    None,
    Nearest,
    /// Whoever has dealt most damage lately, or failing that the nearest.
    Threat,
}
