//! What a compiled pack holds. Durations are ticks, and speeds are per tick.

mod build;
mod encounter;
mod hit;
mod motion;
mod part;
mod tactics;

pub use build::{
    Build, Class, Depletion, Flight, Kind, MAX_METERS, Meter, Policy, Sensors, Targeting,
};
pub use encounter::{Beat, Encounter, Hiding, Pacing, Scaling, Spawn, Trigger, Win, Wipe};
pub use hit::{Affects, Falloff, Grab, Hit, Modifier, Projectile, Ray, Spent, Zone};
pub use motion::{
    Combo, Cue, CueKind, Frames, Hitbox, MAX_GROUPS, MIN_WIND_UP, Motion, Release, Stretch, Window,
    WindowKind,
};
pub use part::{BodyPart, Breakage, MAX_PARTS, PartTrack};
use serde::{Deserialize, Serialize};
pub use tactics::{
    Centre, MAX_CRITERIA, MAX_QUERY_POINTS, Measure, Preference, Query, Squad, SquadRole,
};

use crate::brain::Brains;
use crate::id::{
    ClassId, DamageTypeId, EncounterId, FactionId, HitId, KindId, MeterId, ModifierId, MotionId,
    PartId, ProjectileId, QueryId, RayId, ReactionId, RoleId, SquadId, Table, ZoneId, named,
};

/// Everything but the levels, at one difficulty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    /// The difficulty's name.
    pub name: String,
    pub factions: Table<FactionId, String>,
    pub meters: Table<MeterId, String>,
    pub damage_types: Table<DamageTypeId, String>,
    pub hits: Table<HitId, Hit>,
    pub modifiers: Table<ModifierId, Modifier>,
    pub projectiles: Table<ProjectileId, Projectile>,
    pub motions: Table<MotionId, Motion>,
    pub kinds: Table<KindId, Kind>,
    /// The classes of player. The first is the default.
    pub classes: Table<ClassId, Class>,
    /// The encounters. The first is the default.
    pub encounters: Table<EncounterId, Encounter>,
    pub brains: Brains,
    #[serde(default)]
    pub rays: Table<RayId, Ray>,
    #[serde(default)]
    pub zones: Table<ZoneId, Zone>,
    #[serde(default)]
    pub parts: Table<PartId, String>,
    #[serde(default)]
    pub reactions: Table<ReactionId, String>,
    #[serde(default)]
    pub queries: Table<QueryId, Query>,
    #[serde(default)]
    pub squads: Table<SquadId, Squad>,
    #[serde(default)]
    pub roles: Table<RoleId, String>,
    /// Scales how far every enemy leads its target, in percent.
    pub lead: Option<u16>,
}

impl Content {
    /// Every motion that a player can reach from these: themselves, and on by combos and charges.
    pub fn reachable(&self, from: impl Iterator<Item = MotionId>) -> Table<MotionId, bool> {
        let mut reached = Table::from(vec![false; self.motions.rows().len()]);
        let mut open: Vec<_> = from.collect();
        while let Some(id) = open.pop() {
            if self.motions.has(id) && !std::mem::replace(&mut reached[id], true) {
                open.extend(self.motions[id].follow_ups());
            }
        }
        reached
    }

    /// Whether each motion is one that a player of some class can begin.
    pub fn players_motions(&self) -> Table<MotionId, bool> {
        self.reachable(self.classes.rows().iter().flat_map(Class::motions))
    }
}

named!(Content, Modifier, Projectile, Zone, Motion, Kind, Class, Encounter, Query, Squad);

/// The greatest length of any name in a pack.
pub const MAX_NAME_BYTES: usize = 96;

/// Whether `text` can name something, and so be shown in a log or on a page.
pub fn is_name(text: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&text.len()) && !text.contains(char::is_control)
}
