//! What a compiled pack holds. Durations are ticks, and speeds are per tick.

mod build;
mod encounter;
mod hit;
mod motion;

pub use build::{Build, Class, Depletion, Kind, MAX_METERS, Meter, Policy, Sensors, Targeting};
pub use encounter::{Beat, Encounter, Scaling, Spawn, Trigger, Win, Wipe};
pub use hit::{Grab, Hit, Modifier, Projectile};
pub use motion::{
    Cue, CueKind, Frames, Hitbox, MAX_GROUPS, MIN_WIND_UP, Motion, Window, WindowKind,
};
use serde::{Deserialize, Serialize};

use crate::brain::Brains;
use crate::id::{
    ClassId, DamageTypeId, EncounterId, FactionId, HitId, KindId, MeterId, ModifierId, MotionId,
    ProjectileId, Table, named,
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
}

named!(Content, Modifier, Projectile, Motion, Kind, Class, Encounter);

/// The greatest length of any name in a pack.
pub const MAX_NAME_BYTES: usize = 96;

/// Whether `text` can name something, and so be shown in a log or on a page.
pub fn is_name(text: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&text.len()) && !text.contains(char::is_control)
}
