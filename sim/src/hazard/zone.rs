//! A zone that lies on a floor.

use serde::{Deserialize, Serialize};

use super::{Approach, Shot, Strike};
use crate::content::Content;
use crate::controller::Ground;
use crate::hit::{Attack, Blow, Part};
use crate::id::{FactionId, ZoneId};
use crate::level::Level;
use crate::math::{Angle, Len, Vec3};
use crate::shape::Shape;
use crate::tick::Tick;

/// How far above a point its floor may be, as on a slope.
const RISE: Len = Len::metres(1);
/// How far to the side of a point its floor may be, as at a wall that the mesh stands back from.
const ASIDE: Len = Len::metres(2);
/// How far below its centre a zone reaches, for those who stand downhill.
const SINK: Len = Len::mm(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlacedZone {
    /// The cue that placed the zone, or that launched the projectile which left it.
    pub attack: Attack,
    /// The faction of whoever placed it.
    pub faction: FactionId,
    pub zone: ZoneId,
    pub centre: Vec3,
    /// When the zone appears.
    pub start: Tick,
    pub power: u16,
}

/// The floor on which a zone that is put at `point` lies. Over a pit there is none.
pub(super) fn floor_for(point: Vec3, level: &Level) -> Option<Vec3> {
    let beside = || {
        let nearest = level.nearest(point);
        Some(nearest).filter(|spot| spot.position.flat().within(point.flat(), ASIDE))
    };
    level.floor_under(point + Vec3::up(RISE)).or_else(beside).map(|spot| spot.position)
}

impl PlacedZone {
    /// The zone that appears at `now` where `shot` was at its tick `last`, if it leaves one.
    pub fn left_by(shot: &Shot, last: Tick, ground: Ground, now: Tick) -> Option<PlacedZone> {
        let zone = shot.on_impact(ground.content)?;
        let centre = floor_for(shot.position(last, ground.content), ground.level)?;
        let attack = PlacedZone::attack_of(shot);
        Some(PlacedZone {
            attack,
            faction: shot.faction,
            zone,
            centre,
            start: now,
            power: shot.power,
        })
    }

    /// The attack of the zone that `shot` would leave.
    pub fn attack_of(shot: &Shot) -> Attack {
        Attack { part: Part::Zone { cue: shot.attack.part.number(), age: 0 }, ..shot.attack }
    }

    /// The first tick at which the zone can hit.
    pub fn armed(&self, content: &Content) -> Tick {
        self.start + content.zones[self.zone].delay.into()
    }

    pub fn last(&self, content: &Content) -> Tick {
        self.armed(content) + content.zones[self.zone].ticks.into() - 1
    }

    pub fn shape(&self, content: &Content) -> Shape {
        let data = &content.zones[self.zone];
        Shape::Arc {
            base: self.centre - Vec3::up(SINK),
            radius: data.radius,
            height: data.height + SINK,
            heading: Angle::ZERO,
            half_width: Angle::HALF,
        }
    }

    /// The zone as it hits someone at their tick `now`. Each such hit is an attack of its own.
    pub fn strike(&self, now: Tick, content: &Content) -> Strike {
        let data = &content.zones[self.zone];
        let (cue, age) = (self.attack.part.number(), now.since(self.attack.start) as u16);
        let attack = Attack { part: Part::Zone { cue, age }, ..self.attack };
        Strike {
            shape: self.shape(content),
            blow: Blow::new(attack, data.hit, self.power, self.centre),
            approach: Approach::From { feet: self.centre, height: Len::metres(1) },
            faction: self.faction,
            ray: None,
        }
    }
}
