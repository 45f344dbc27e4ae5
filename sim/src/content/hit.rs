//! What a hit deals, and what can carry it.

use serde::{Deserialize, Serialize};

use crate::id::{
    DamageTypeId, FactionId, HitId, MeterId, ModifierId, MotionId, ReactionId, ZoneId,
};
use crate::math::{Angle, Len, Vec3};

/// The one hit record, for enemies and players alike.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    pub damage: Vec<(DamageTypeId, i32)>,
    /// Points taken from the victim's meters. Poise damage is a drain of the meter `poise`.
    pub drains: Vec<(MeterId, i32)>,
    /// How far the victim is pushed away.
    pub knockback: Len,
    pub modifier: Option<ModifierId>,
    pub unguardable: bool,
    pub grab: Option<Grab>,
    /// Labels passed to the game, which may choose effects by them.
    pub tags: Vec<String>,
    #[serde(default)]
    pub through_walls: bool,
    /// The reaction that the victim plays, if it has one of that name.
    pub reaction: Option<ReactionId>,
    /// Threat beyond that of the damage, in points.
    #[serde(default)]
    pub threat: i32,
    /// Ticks for which the victim must target the attacker.
    pub taunt: Option<u16>,
    /// A hit on allies gives its modifier and what follows here, and does nothing else.
    #[serde(default)]
    pub affects: Affects,
    #[serde(default)]
    pub heal: i32,
    /// Points of damage to absorb, and the ticks for which they last.
    pub shield: Option<(i32, u32)>,
    /// Removes the modifiers that only make the body worse.
    #[serde(default)]
    pub cleanse: bool,
}

/// Whom a hit can touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Affects {
    /// Every faction but the wielder's.
    #[default]
    Foes,
    /// The wielder's faction.
    Allies,
}

impl Hit {
    pub fn is_aid(&self) -> bool {
        self.affects == Affects::Allies
    }

    /// Whether this hit, from a body of the faction `wielder`, can touch one of the faction `other`.
    pub fn reaches(&self, wielder: FactionId, other: FactionId) -> bool {
        (wielder == other) == self.is_aid()
    }
}

/// The enemy plays `motion`, and holds its master at `hold`, in its own space, until that ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grab {
    pub motion: MotionId,
    pub hold: Vec3,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Projectile {
    pub name: String,
    pub speed: Len,
    /// Downward speed gained each tick.
    pub gravity: Len,
    pub radius: Len,
    pub ticks: u16,
    pub hit: HitId,
    /// The zone that is left on the floor where the flight ends.
    pub on_impact: Option<ZoneId>,
    /// How far away the end of its flight is heard.
    pub noise: Option<Len>,
}

/// A shot that arrives in the tick in which it is fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ray {
    pub range: Len,
    pub radius: Len,
    /// The furthest that a pellet strays from the aim.
    pub spread: Angle,
    pub pellets: u8,
    pub falloff: Option<Falloff>,
    /// The bodies that a pellet passes through before the one that stops it.
    pub pierce: u8,
    pub hit: HitId,
}

/// A ray's damage falls evenly, from all of it at `from` to `percent` at its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Falloff {
    pub from: Len,
    pub percent: u8,
}

impl Ray {
    /// The share of its damage that the ray deals at `distance`, in percent.
    pub fn strength_at(&self, distance: Len) -> i32 {
        let Some(Falloff { from, percent }) = self.falloff.filter(|it| it.from < distance) else {
            return 100;
        };
        let (gone, span) = ((distance.min(self.range) - from).wide(), (self.range - from).wide());
        100 - ((100 - i64::from(percent)) * gone).checked_div(span).unwrap_or(0) as i32
    }
}

/// An upright cylinder that stays on the floor, and hits whoever is inside.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Zone {
    pub name: String,
    pub radius: Len,
    pub height: Len,
    /// Ticks for which the zone shows before it can hit, and then those for which it can.
    pub delay: u16,
    pub ticks: u16,
    /// The fewest ticks between two of its hits on one body.
    pub every: u16,
    /// Whether the zone ends at its first hit, as a trap does.
    pub once: bool,
    /// Whether a body that is in several zones of this name is hit by each.
    pub stacks: bool,
    pub hit: HitId,
}

/// A timed change to a body. Its factors are percentages, where 100 changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modifier {
    pub name: String,
    /// How long the modifier lasts. `None` is until death.
    pub ticks: Option<u32>,
    pub damage_dealt: u16,
    pub damage_taken: u16,
    pub speed: u16,
    /// How fast motions play.
    pub rate: u16,
    /// Health gained once a second. Negative is poison, which leaves at least one point.
    pub health_per_second: i32,
    pub spent: Option<Spent>,
}

/// What uses a modifier up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spent {
    /// A swing of the body's that hits, or any shot or zone that it launches.
    Dealing,
    Taking,
}

impl Modifier {
    /// Whether the modifier makes a body worse in some way, and better in none.
    pub fn is_harmful(&self) -> bool {
        let gains = [self.damage_dealt, self.speed, self.rate].map(|it| i32::from(it) - 100);
        let gains =
            gains.into_iter().chain([100 - i32::from(self.damage_taken), self.health_per_second]);
        gains.clone().any(|gain| gain < 0) && gains.into_iter().all(|gain| gain <= 0)
    }
}
