//! Attacks whose shape, path and timing are fixed, so that anyone can work them out.

mod launch;
mod shot;
mod strike;
mod swing;
mod zone;

pub(crate) use launch::Launcher;
use serde::{Deserialize, Serialize};
pub use shot::{Round, Shot};
pub(crate) use strike::Wielder;
pub use strike::{Approach, Strike};
pub use swing::Swing;
pub use zone::PlacedZone;

use crate::content::{Content, Hit};
use crate::hit::Attack;
use crate::id::{BodyId, EnemyId, FactionId};
use crate::math::{Len, Vec3};
use crate::pack::Stage;
use crate::tick::Tick;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hazard {
    Swing(Swing),
    Shot(Shot),
    Zone(PlacedZone),
}

/// An attacker commits at most one swing, and launches each of its shots and zones once, in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HazardId {
    Swing(EnemyId, Tick),
    Shot(Attack),
    Zone(Attack),
}

impl HazardId {
    pub fn attacker(self) -> BodyId {
        match self {
            HazardId::Swing(enemy, _) => BodyId::Enemy(enemy),
            HazardId::Shot(attack) | HazardId::Zone(attack) => attack.by,
        }
    }
}

impl Hazard {
    pub fn id(&self) -> HazardId {
        match self {
            Hazard::Swing(swing) => HazardId::Swing(swing.enemy, swing.tick),
            Hazard::Shot(shot) => HazardId::Shot(shot.attack),
            Hazard::Zone(zone) => HazardId::Zone(zone.attack),
        }
    }

    /// The faction of the hazard's wielder.
    pub fn faction(&self, content: &Content) -> FactionId {
        match self {
            Hazard::Swing(swing) => content.kinds[swing.kind].build.faction,
            Hazard::Shot(shot) => shot.faction,
            Hazard::Zone(zone) => zone.faction,
        }
    }

    /// Every hit that the hazard can deal.
    pub fn hits<'c>(&self, content: &'c Content) -> impl Iterator<Item = &'c Hit> + use<'c> {
        let (groups, only) = match self {
            Hazard::Swing(swing) => (&content.motions[swing.playing.motion].groups[..], None),
            Hazard::Shot(shot) => (&[][..], Some(shot.hit(content))),
            Hazard::Zone(zone) => (&[][..], Some(content.zones[zone.zone].hit)),
        };
        groups.iter().copied().chain(only).map(|hit| &content.hits[hit])
    }

    /// Whether the hazard can harm or aid a body of this faction.
    pub fn reaches(&self, faction: FactionId, content: &Content) -> bool {
        self.hits(content).any(|hit| hit.reaches(self.faction(content), faction))
    }

    /// The first and the last tick at which the hazard can hit.
    pub fn live(&self, content: &Content) -> (Tick, Tick) {
        match self {
            Hazard::Swing(swing) => swing.live(content),
            Hazard::Shot(shot) => (shot.attack.start, shot.last()),
            Hazard::Zone(zone) => (zone.armed(content), zone.last(content)),
        }
    }

    /// Whether the hazard ever comes within `margin` of `point`. The answer errs toward yes.
    pub fn passes_near(&self, point: Vec3, margin: Len, stage: &Stage) -> bool {
        let content = stage.content();
        let (nearest, reach) = match self {
            Hazard::Swing(swing) => (swing.spot.position, stage.reach(swing.playing.motion)),
            Hazard::Shot(shot) => {
                let (from, to) = (shot.origin.flat(), shot.position(shot.last(), content).flat());
                (from.lerp(to, point.flat().share_along(from, to)), shot.radius(content))
            }
            Hazard::Zone(zone) => (zone.centre, content.zones[zone.zone].radius),
        };
        nearest.flat().within(point.flat(), reach + margin)
    }

    /// Whether a hazard from outside this process refers only to what `stage` has.
    pub fn fits(&self, stage: &Stage) -> bool {
        let content = stage.content();
        match self {
            Hazard::Swing(swing) => {
                content.kinds.has(swing.kind)
                    && swing.playing.fits(content)
                    && swing.tick >= swing.playing.start
                    && stage.level().holds(swing.spot)
            }
            Hazard::Shot(shot) => match shot.round {
                Round::Projectile(projectile) => content.projectiles.has(projectile),
                Round::Ray(ray) => content.rays.has(ray) && shot.ticks == 0,
            },
            Hazard::Zone(zone) => content.zones.has(zone.zone),
        }
    }
}
