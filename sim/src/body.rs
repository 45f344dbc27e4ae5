//! The physical state of an enemy or a player, and the motion that it plays.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::content::{Build, Content, CueKind, MAX_METERS, Modifier, Motion, WindowKind};
use crate::id::{MeterId, ModifierId, MotionId, PlayerId};
use crate::level::Spot;
use crate::math::{Angle, Len, Vec3, narrow, percent_of};
use crate::shape::Cylinder;
use crate::tick::{TICKS_PER_SECOND, Tick};

/// The most modifiers on one body. One more replaces the oldest.
pub const MAX_MODIFIERS: usize = 4;
/// The slowest and fastest that a motion plays, in percent. At the fastest it skips every other
/// frame, which is why a hitbox or a window lasts at least two.
pub const RATES: std::ops::RangeInclusive<u8> = 50..=200;
/// A meter counts in these parts of a point, so that it regenerates a little every tick.
const METER_PARTS: i32 = TICKS_PER_SECOND as i32;

/// Health in percent, rounded up so that only the dead have zero.
pub fn health_percent(health: i32, max: i32) -> u8 {
    (health.max(0) as u64 * 100).div_ceil(max.max(1) as u64).min(100) as u8
}

/// A motion under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Playing {
    pub motion: MotionId,
    /// The tick of frame 0.
    pub start: Tick,
    /// The playback rate, in percent.
    pub rate: u8,
}

impl Playing {
    pub fn frame(self, now: Tick) -> u16 {
        (u64::from(now.since(self.start)) * u64::from(self.rate) / 100).min(0xffff) as u16
    }

    /// The frames that are reached at `now` and were not before: none, one or two.
    pub fn new_frames(self, now: Tick) -> std::ops::RangeInclusive<u16> {
        let first = if now > self.start { self.frame(now - 1).saturating_add(1) } else { 0 };
        first..=self.frame(now)
    }

    /// The first tick at which `frame` has been reached.
    pub fn tick_of(self, frame: u16) -> Tick {
        self.start + (u32::from(frame) * 100).div_ceil(u32::from(self.rate.max(1)))
    }

    pub fn fits(self, content: &Content) -> bool {
        content.motions.has(self.motion) && RATES.contains(&self.rate)
    }
}

/// Forced movement, by `step` each tick up to `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Push {
    pub step: Vec3,
    pub last: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Gauge {
    parts: i32,
    /// Ticks until the meter regenerates.
    wait: u16,
}

/// A modifier that is active.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Applied {
    id: ModifierId,
    end: Tick,
    /// The player whose hit last applied the modifier.
    by: Option<PlayerId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    pub spot: Spot,
    pub facing: Angle,
    pub aim: Option<Angle>,
    pub health: i32,
    pub max_health: i32,
    /// The damage that the body deals before any modifier, in percent.
    pub might: u16,
    pub playing: Option<Playing>,
    pub push: Option<Push>,
    /// One gauge for each of the build's meters.
    gauges: ArrayVec<Gauge, MAX_METERS>,
    modifiers: ArrayVec<Applied, MAX_MODIFIERS>,
}

impl Body {
    pub fn new(build: &Build, spot: Spot, facing: Angle) -> Body {
        let full = |max: i32| Gauge { parts: max.saturating_mul(METER_PARTS), wait: 0 };
        Body {
            spot,
            facing,
            aim: None,
            health: build.health,
            max_health: build.health,
            might: 100,
            playing: None,
            push: None,
            gauges: build.meters.iter().take(MAX_METERS).map(|meter| full(meter.max)).collect(),
            modifiers: ArrayVec::new(),
        }
    }

    pub fn position(&self) -> Vec3 {
        self.spot.position
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub fn health_percent(&self) -> u8 {
        health_percent(self.health, self.max_health)
    }

    pub fn cylinder(&self, build: &Build) -> Cylinder {
        Cylinder { feet: self.position(), radius: build.radius, height: build.height }
    }

    /// The motion under way at `now`, and its frame.
    pub fn motion<'c>(&self, content: &'c Content, now: Tick) -> Option<(&'c Motion, u16)> {
        let playing = self.playing?;
        let (motion, frame) = (&content.motions[playing.motion], playing.frame(now));
        (frame < motion.frames).then_some((motion, frame))
    }

    pub fn is_in(&self, window: WindowKind, content: &Content, now: Tick) -> bool {
        self.motion(content, now).is_some_and(|(motion, frame)| motion.is_open(window, frame))
    }

    /// Whether the body is in an attack, wind-up and recovery included.
    pub fn is_attacking(&self, content: &Content, now: Tick) -> bool {
        self.motion(content, now).is_some_and(|(motion, _)| motion.is_attack())
    }

    /// Whether the body plays no motion, or one that can be cancelled now.
    pub fn is_free(&self, content: &Content, now: Tick) -> bool {
        (self.motion(content, now))
            .is_none_or(|(motion, frame)| motion.is_open(WindowKind::Cancel, frame))
    }

    pub fn can_begin(&self, motion: MotionId, build: &Build, content: &Content, now: Tick) -> bool {
        let affords = |&(meter, cost): &(MeterId, i32)| {
            self.meter(meter, build).is_none_or(|points| points >= cost)
        };
        self.is_alive()
            && !self.spot.is_in_flight()
            && self.is_free(content, now)
            && content.motions.get(motion).is_some_and(|motion| motion.costs.iter().all(affords))
    }

    /// Pays for `motion` and plays it, if it can begin.
    pub fn begin(&mut self, motion: MotionId, build: &Build, content: &Content, now: Tick) -> bool {
        if !self.can_begin(motion, build, content, now) {
            return false;
        }
        for &(meter, cost) in &content.motions[motion].costs {
            self.drain(meter, cost, build);
        }
        let rate = self.factor(content, |modifier| modifier.rate);
        let rate = rate.clamp((*RATES.start()).into(), (*RATES.end()).into()) as u8;
        self.playing = Some(Playing { motion, start: now, rate });
        true
    }

    /// Plays `motion` whatever the body was doing.
    pub fn force(&mut self, motion: Option<MotionId>, now: Tick) {
        self.playing = motion.map(|motion| Playing { motion, start: now, rate: 100 });
    }

    /// Starts the tick `now`: ends what has run out, and refills the meters.
    pub fn advance(&mut self, build: &Build, content: &Content, now: Tick) {
        if self.motion(content, now).is_none() {
            self.playing = None;
        }
        self.push = self.push.filter(|push| now <= push.last);
        if !self.is_alive() {
            return;
        }
        for (gauge, meter) in self.gauges.iter_mut().zip(&build.meters) {
            match gauge.wait.checked_sub(1) {
                Some(wait) => gauge.wait = wait,
                None => {
                    let max = meter.max.saturating_mul(METER_PARTS);
                    gauge.parts = gauge.parts.saturating_add(meter.regen_per_second).min(max);
                }
            }
        }
        if !self.modifiers.is_empty() {
            self.modifiers.retain(|applied| now < applied.end);
        }
    }

    /// Applies the modifiers' `regen`, once a second. Poison leaves one point, or the `floor` if that
    /// is more. `lost` is told each dealer's part of what was lost, by the strength of their poison.
    pub(crate) fn regenerate(
        &mut self,
        content: &Content,
        now: Tick,
        floor: i32,
        mut lost: impl FnMut(Option<PlayerId>, i32),
    ) {
        if !self.regenerates_at(now) {
            return;
        }
        let rate = |it: &Applied| i64::from(content.modifiers[it.id].health_per_second);
        let gain = narrow(self.modifiers.iter().map(rate).sum());
        self.heal(gain);
        let mut left = i64::from(self.lose(gain.saturating_neg(), floor.max(1)));
        let poisons = self.modifiers.iter().filter(|applied| rate(applied) < 0);
        let mut strength: i64 = poisons.clone().map(rate).sum();
        for poison in poisons {
            let part = left * rate(poison) / strength;
            (left, strength) = (left - part, strength - rate(poison));
            if part > 0 {
                lost(poison.by, narrow(part));
            }
        }
    }

    pub(crate) fn regenerates_at(&self, now: Tick) -> bool {
        !self.modifiers.is_empty() && now.0.is_multiple_of(TICKS_PER_SECOND) && self.is_alive()
    }

    /// Takes up to `points` of health, but none below `floor`, and gives how many it took. All damage
    /// goes through here.
    pub(crate) fn lose(&mut self, points: i32, floor: i32) -> i32 {
        let lost = points.min(self.health.saturating_sub(floor)).max(0);
        self.health -= lost;
        lost
    }

    /// The cues that the body's motion reaches at `now`, each with its place in the motion's list.
    pub fn cues<'c>(
        &self,
        content: &'c Content,
        now: Tick,
    ) -> impl Iterator<Item = (u8, CueKind)> + use<'c> {
        self.playing.into_iter().flat_map(move |playing| {
            let due = playing.new_frames(now);
            let cues = (0..=u8::MAX).zip(&content.motions[playing.motion].cues);
            cues.filter(move |(_, cue)| due.contains(&cue.frame)).map(|(at, cue)| (at, cue.kind))
        })
    }

    pub fn heal(&mut self, points: i32) {
        if self.is_alive() {
            self.health = self.health.saturating_add(points.max(0)).min(self.max_health);
        }
    }

    /// Changes the body's maximum health. Its health keeps the same share of that, to the nearest
    /// point.
    pub fn resize(&mut self, max_health: i32) {
        let (old, new) = (i64::from(self.max_health.max(1)), i64::from(max_health.max(1)));
        if self.is_alive() {
            self.health = ((i64::from(self.health) * new + old / 2) / old).clamp(1, new) as i32;
        }
        self.max_health = new as i32;
    }

    /// The whole points in a meter, if the body has it.
    pub fn meter(&self, meter: MeterId, build: &Build) -> Option<i32> {
        let index = build.meters.iter().position(|known| known.id == meter)?;
        Some(self.gauges.get(index)?.parts / METER_PARTS)
    }

    /// Takes `points` from a meter, and says whether that left it empty.
    pub(crate) fn drain(&mut self, meter: MeterId, points: i32, build: &Build) -> bool {
        let mut pairs = self.gauges.iter_mut().zip(&build.meters);
        let Some((gauge, known)) = pairs.find(|(_, known)| known.id == meter) else { return false };
        gauge.parts = gauge.parts.saturating_sub(points.saturating_mul(METER_PARTS)).max(0);
        gauge.wait = known.regen_delay;
        gauge.parts == 0
    }

    pub(crate) fn refill(&mut self, meter: MeterId, build: &Build) {
        for (gauge, known) in self.gauges.iter_mut().zip(&build.meters) {
            if known.id == meter {
                gauge.parts = known.max.saturating_mul(METER_PARTS);
            }
        }
    }

    pub fn modifiers(&self) -> impl Iterator<Item = ModifierId> {
        self.modifiers.iter().map(|applied| applied.id)
    }

    /// Adds a modifier, or starts its time again. What it takes from now on is `by`'s damage.
    pub fn modify(&mut self, id: ModifierId, by: Option<PlayerId>, content: &Content, now: Tick) {
        self.modifiers.retain(|applied| applied.id != id);
        if self.modifiers.is_full() {
            self.modifiers.remove(0);
        }
        let end = content.modifiers[id].ticks.map_or(Tick::NEVER, |ticks| now + ticks);
        self.modifiers.push(Applied { id, end, by });
    }

    /// The product of one factor of all the body's modifiers, in percent.
    pub fn factor(&self, content: &Content, of: impl Fn(&Modifier) -> u16) -> i32 {
        self.modifiers().fold(100, |all, id| percent_of(all, of(&content.modifiers[id]).into()))
    }

    /// The body's factor on the damage that it deals, in percent.
    pub fn power(&self, content: &Content) -> u16 {
        let factor = self.factor(content, |modifier| modifier.damage_dealt);
        percent_of(factor, self.might.into()).clamp(0, 0xffff) as u16
    }

    /// The body's top speed: `base` with its modifiers applied.
    pub fn speed(&self, base: Len, content: &Content) -> Len {
        base.scaled(self.factor(content, |modifier| modifier.speed), 100)
    }

    /// Whether a body from outside this process refers only to what `content` has.
    pub fn fits(&self, content: &Content) -> bool {
        self.playing.is_none_or(|playing| playing.fits(content))
            && self.modifiers().all(|id| content.modifiers.has(id))
            && self.max_health > 0
    }
}
