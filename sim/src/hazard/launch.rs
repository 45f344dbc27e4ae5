//! Turns a motion's cues into shots and zones, for enemies and players alike.

use super::zone::floor_for;
use super::{Hazard, PlacedZone, Round, Shot, Wielder};
use crate::budget::{self, Limit, Mark, QUERY_STEPS};
use crate::codec;
use crate::content::{CueKind, Projectile};
use crate::controller::Ground;
use crate::dice::Dice;
use crate::hit::{Attack, Part};
use crate::hurtbox::SHOULDER;
use crate::id::{ProjectileId, RayId, ZoneId};
use crate::level::Bounds;
use crate::math::{Angle, Len, Pitch, Ratio, Vec3};
use crate::tick::Tick;

/// How far short of a wall a ray or an aimed zone stops, which is more than a ray's rounding.
const STANDOFF: Len = Len::mm(20);

/// A body whose motion has reached a cue.
#[derive(Clone, Copy)]
pub(crate) struct Launcher<'a> {
    /// The wielder, facing along its aim.
    pub wielder: Wielder,
    /// The pitch to fire at, for want of a mark.
    pub pitch: Pitch,
    /// The point that an enemy fires at.
    pub mark: Option<Vec3>,
    /// Whether the wielder is on the wing, and so may fire down more steeply than a throw can.
    pub is_flying: bool,
    pub ground: Ground<'a>,
    pub now: Tick,
}

impl Launcher<'_> {
    /// Gives `launched` each hazard of the cue whose first attack has this `number`.
    pub fn launch(self, number: u8, cue: CueKind, mut launched: impl FnMut(Hazard)) {
        match cue {
            CueKind::Shoot { projectile, muzzle, spread } => {
                launched(Hazard::Shot(self.projectile(number, projectile, muzzle, spread)));
            }
            CueKind::Ray { ray, muzzle } => {
                for pellet in 0..self.ground.content.rays[ray].pellets {
                    launched(Hazard::Shot(self.pellet(number.wrapping_add(pellet), ray, muzzle)));
                }
            }
            CueKind::Zone { zone, at, aimed } => {
                self.zone(number, zone, at, aimed).map(Hazard::Zone).into_iter().for_each(launched);
            }
            _ => {}
        }
    }

    /// A shot that has not left its muzzle, and whether it can. A muzzle that pokes through a wall
    /// does not put the shot on its far side.
    fn loaded(self, number: u8, round: Round, muzzle: Vec3) -> Result<Shot, Shot> {
        let Wielder { by, faction, position, facing, power, .. } = self.wielder;
        let origin = position + muzzle.rotated(facing);
        let attack = Attack { by, start: self.now, part: Part::Shot(number) };
        let velocity = Vec3::along(facing, Len::mm(1));
        let shot = Shot { attack, faction, round, origin, velocity, ticks: 0, power };
        let chamber = Vec3 { y: origin.y, ..position };
        match self.wall(shot, chamber, origin) {
            None => Ok(shot),
            Some(_) => Err(Shot { origin: chamber, ..shot }),
        }
    }

    /// How far along the segment lies the first wall that stops `shot`.
    fn wall(self, shot: Shot, from: Vec3, to: Vec3) -> Option<Ratio> {
        self.is_stoppable(shot).then(|| self.ground.ray(from, to))?
    }

    fn is_stoppable(self, shot: Shot) -> bool {
        #[cfg(aggro_faults)]
        if crate::faults::ignores_walls(shot.attack) {
            return false;
        }
        !self.ground.content.hits[shot.hit(self.ground.content)].through_walls
    }

    /// The ticks for which a projectile flies before it meets a platform, as both of them move.
    fn short_of_platforms(self, shot: Shot) -> u16 {
        let (platforms, start) = (self.ground.level.platforms().rows(), Mark::now());
        if platforms.is_empty() || !self.is_stoppable(shot) {
            return shot.ticks;
        }
        let ways: Vec<_> = platforms.iter().map(|it| (it, it.bounds())).collect();
        let is_stopped = |age: &u16| {
            budget::spend(2 + ways.len() / 4);
            let ticks = [*age, age + 1].map(|age| self.now + age.into());
            let ends = ticks.map(|tick| shot.position(tick, self.ground.content));
            let chord = Bounds::around(ends);
            let met = ways.iter().filter(|(_, way)| way.overlaps(&chord)).any(|(platform, _)| {
                let [from, to] = [0, 1].map(|end| ends[end] - platform.position(ticks[end]));
                platform.meeting(from, to).is_some()
            });
            let is_spent = start.spent() >= QUERY_STEPS;
            if is_spent {
                budget::reach(Limit::Geometry);
            }
            met || is_spent
        };
        (0..shot.ticks).find(is_stopped).unwrap_or(shot.ticks)
    }

    /// Fires along the aim, pitched to come down on the mark if there is one.
    fn projectile(self, number: u8, id: ProjectileId, muzzle: Vec3, spread: Angle) -> Shot {
        let (data, heading) = (&self.ground.content.projectiles[id], self.wielder.facing + spread);
        let mut shot = match self.loaded(number, Round::Projectile(id), muzzle) {
            Ok(shot) => shot,
            Err(jammed) => return jammed,
        };
        shot.ticks = data.ticks;
        shot.velocity = self.mark.map_or(self.pitch.along(heading, data.speed), |mark| {
            let range = (mark - shot.origin).flat().length().max(Len::metres(1));
            let flight = Ratio::of(range.wide(), data.speed.wide());
            let climb = (mark.y - shot.origin.y).scaled(data.speed.raw(), range.raw());
            let climb = climb + data.gravity * flight / 2;
            if data.gravity == Len::ZERO && climb.abs() > data.speed {
                return Pitch::of(mark - shot.origin).along(heading, data.speed);
            }
            if self.is_flying && climb < -data.speed {
                return plunge(mark - shot.origin, heading, data);
            }
            Vec3::along(heading, data.speed) + Vec3::up(climb.clamp(-data.speed, data.speed))
        });

        // A curved flight is tested in short chords, and a straight one in a single ray.
        let chord = if data.gravity == Len::ZERO { data.ticks.max(1) } else { 6 };
        let start = Mark::now();
        for from in (0..data.ticks).step_by(chord.into()) {
            if start.spent() >= QUERY_STEPS {
                budget::reach(Limit::Geometry);
                return Shot { ticks: from, ..shot };
            }
            budget::spend(8);
            let span = chord.min(data.ticks - from);
            let at = |age: u16| shot.position(self.now + age.into(), self.ground.content);
            let wall = || self.ground.level.ray(at(from), at(from + span), self.ground.gates);
            if let Some(share) = self.is_stoppable(shot).then(wall).flatten() {
                shot.ticks = from + ((i64::from(span) * i64::from(share.0)) >> 16) as u16;
                break;
            }
        }
        Shot { ticks: self.short_of_platforms(shot), ..shot }
    }

    /// One pellet, which strays by dice that its attack alone decides, so that a client and its
    /// mirror agree.
    fn pellet(self, number: u8, id: RayId, muzzle: Vec3) -> Shot {
        let data = &self.ground.content.rays[id];
        let shot = match self.loaded(number, Round::Ray(id), muzzle) {
            Ok(shot) => shot,
            Err(jammed) => return jammed,
        };
        let heading = self.wielder.facing;
        let pitch = self.mark.map_or(self.pitch, |mark| Pitch::of(mark - shot.origin));
        let mut span = pitch.along(heading, data.range);
        if data.spread != Angle::ZERO {
            budget::spend(32);
            let mut dice = Dice::new(codec::checksum(&shot.attack));
            // The root spreads the pellets evenly over the cone's base.
            let stray = Angle(((u32::from(data.spread.0) * dice.roll().isqrt()) >> 16) as u16);
            let (aside, roll) = (data.range * stray.sin(), dice.angle());
            span = span * stray.cos()
                + Vec3::along(heading + Angle::QUARTER, aside * roll.cos())
                + Pitch(pitch.0.wrapping_add(Pitch::UP.0)).along(heading, aside * roll.sin());
        }
        let velocity = match self.wall(shot, shot.origin, shot.origin + span) {
            Some(share) => span.with_length((data.range * share - STANDOFF).max(Len::mm(1))),
            None => span,
        };
        Shot { velocity, ..shot }
    }

    fn zone(self, cue: u8, zone: ZoneId, at: Vec3, aimed: Option<Len>) -> Option<PlacedZone> {
        let Wielder { by, faction, position, facing, power, .. } = self.wielder;
        let (Ground { level, gates, .. }, eye) = (self.ground, position + Vec3::up(SHOULDER));
        let span = match (aimed, self.mark) {
            (Some(range), Some(mark)) => (mark - eye).limited(range),
            (Some(range), None) => self.pitch.along(facing, range),
            (None, _) => at.rotated(facing),
        };
        let reached = level.ray(eye, eye + span, gates).map_or(span, |share| {
            span.with_length((span.length() * share - STANDOFF).max(Len::ZERO))
        });
        let centre = floor_for(eye + reached, level)?;
        let attack = Attack { by, start: self.now, part: Part::Zone { cue, age: 0 } };
        Some(PlacedZone { attack, faction, zone, centre, start: self.now, power })
    }
}

/// The first step of a projectile that is fired down at its full speed, and forward only as fast as
/// brings it to `offset`.
fn plunge(offset: Vec3, heading: Angle, data: &Projectile) -> Vec3 {
    let drop = -offset.y;
    let gained = (data.gravity.wide() * drop.wide() * 2).unsigned_abs();
    let mean = (data.speed + Len::sqrt(data.speed.squared() + gained)) / 2;
    let forward = offset.flat().length().scaled(mean.raw(), drop.raw()).min(data.speed);
    Vec3::along(heading, forward) - Vec3::up(data.speed)
}
