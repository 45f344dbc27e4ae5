//! The physical state of an enemy or a player, and the motion that it plays.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::codec::encoded_as;
use crate::content::{Build, Content, CueKind, MAX_METERS, Modifier, Motion, Spent, WindowKind};
use crate::hurtbox::{Broken, Hurtboxes};
use crate::id::{MeterId, ModifierId, MotionId, PlayerId};
use crate::level::Spot;
use crate::math::{Angle, Len, Pitch, Vec3, narrow, percent_of};
use crate::shape::Cylinder;
use crate::tick::{TICKS_PER_SECOND, Tick};

/// The most modifiers on one body. One more replaces the oldest.
pub const MAX_MODIFIERS: usize = 4;
/// The slowest and fastest that a motion plays, in percent. At the fastest it skips every other
/// frame, which is why a hitbox or a window lasts at least two.
pub const RATES: std::ops::RangeInclusive<u8> = 50..=200;
/// A meter counts in these parts of a point, so that it regenerates a little every tick.
const METER_PARTS: i32 = TICKS_PER_SECOND as i32;

/// A part breaks when its wound has this many parts.
pub(crate) const WOUND_PARTS: u64 = 1 << 31;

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
    /// The scale of the motion's stretched travel, in parts of [`Playing::UNSTRETCHED`].
    pub stretch: u16,
    /// How far the motion's dive comes down, in centimetres.
    pub descent: i16,
}

impl Playing {
    pub const UNSTRETCHED: u16 = 256;

    pub fn new(motion: MotionId, start: Tick, rate: u8) -> Playing {
        Playing { motion, start, rate, stretch: Playing::UNSTRETCHED, descent: 0 }
    }

    #[inline]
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

#[derive(Clone, Debug, Default, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Wounds(pub Vec<u32>);

/// Most bodies have none, and on some processors the C library is very slow to compare two empty lists.
impl PartialEq for Wounds {
    fn eq(&self, other: &Wounds) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| a == b)
    }
}

/// Forced movement, by `step` each tick up to `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Push {
    pub step: Vec3,
    pub last: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Gauge {
    pub parts: i32,
    /// Ticks until the meter regenerates.
    pub wait: u16,
}

impl Gauge {
    pub fn full(max: i32) -> Gauge {
        Gauge { parts: max.saturating_mul(METER_PARTS), wait: 0 }
    }
}

/// A modifier that is active.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Applied {
    pub id: ModifierId,
    pub end: Tick,
    /// The player whose hit last applied the modifier.
    pub by: Option<PlayerId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Body {
    pub spot: Spot,
    pub playing: Option<Playing>,
    pub health: i32,
    pub max_health: i32,
    pub facing: Angle,
    pub aim: Option<Angle>,
    pub pitch: Pitch,
    /// The damage that the body deals before any modifier, in percent.
    pub might: u16,
    pub broken: Broken,
    pub push: Option<Push>,
    /// The points of damage that a shield has left to absorb, and the tick at which it ends.
    pub(crate) shield: Option<(i32, Tick)>,
    /// One gauge for each of the build's meters.
    pub(crate) gauges: ArrayVec<Gauge, MAX_METERS>,
    pub(crate) modifiers: ArrayVec<Applied, MAX_MODIFIERS>,
    /// The damage that each of the build's parts has taken, as a share of [`WOUND_PARTS`].
    pub(crate) wounds: Wounds,
}

encoded_as!(Body {
    spot,
    facing,
    aim,
    pitch,
    health,
    max_health,
    might,
    playing,
    push,
    gauges,
    modifiers,
    shield,
    broken,
    wounds
});

impl Body {
    pub fn new(build: &Build, spot: Spot, facing: Angle) -> Body {
        Body {
            spot,
            facing,
            aim: None,
            pitch: Pitch::LEVEL,
            health: build.health,
            max_health: build.health,
            might: 100,
            playing: None,
            push: None,
            gauges: build
                .meters
                .iter()
                .take(MAX_METERS)
                .map(|meter| Gauge::full(meter.max))
                .collect(),
            modifiers: ArrayVec::new(),
            shield: None,
            broken: Broken::default(),
            wounds: Wounds::default(),
        }
    }

    #[inline]
    pub fn position(&self) -> Vec3 {
        self.spot.position
    }

    /// How far the body's motion is heard, if `now` is its first frame to hit, or else its first.
    pub(crate) fn noise(&self, content: &Content, now: Tick) -> Option<Len> {
        let (playing, (motion, _)) = self.playing.zip(self.motion(content, now))?;
        motion.noise.filter(|_| playing.new_frames(now).contains(&motion.wind_up().unwrap_or(0)))
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub fn health_percent(&self) -> u8 {
        health_percent(self.health, self.max_health)
    }

    #[inline]
    pub fn cylinder(&self, build: &Build) -> Cylinder {
        Cylinder { feet: self.position(), radius: build.radius, height: build.height }
    }

    /// Where the body can be hurt at `now`.
    pub fn hurtboxes<'c>(
        &self,
        build: &'c Build,
        content: &'c Content,
        now: Tick,
    ) -> Hurtboxes<'c> {
        let whole = Hurtboxes::standing(build, self.position(), self.facing);
        let playing = self.playing.filter(|_| !build.parts.is_empty());
        Hurtboxes { broken: self.broken, ..whole.playing(playing, now, content) }
    }

    /// The motion under way at `now`, and its frame.
    #[inline]
    pub fn motion<'c>(&self, content: &'c Content, now: Tick) -> Option<(&'c Motion, u16)> {
        let playing = self.playing?;
        let (motion, frame) = (&content.motions[playing.motion], playing.frame(now));
        (frame < motion.frames).then_some((motion, frame))
    }

    pub fn is_in(&self, window: WindowKind, content: &Content, now: Tick) -> bool {
        self.motion(content, now).is_some_and(|(motion, frame)| motion.is_open(window, frame))
    }

    /// Whether the body is in an attack, wind-up and recovery included.
    #[inline]
    pub fn is_attacking(&self, content: &Content, now: Tick) -> bool {
        self.motion(content, now).is_some_and(|(motion, _)| motion.is_attack())
    }

    /// Whether the body plays no motion, or one that can be cancelled now.
    #[inline]
    pub fn is_free(&self, content: &Content, now: Tick) -> bool {
        (self.motion(content, now))
            .is_none_or(|(motion, frame)| motion.is_open(WindowKind::Cancel, frame))
    }

    /// Whether the body is playing a reaction, which a stagger does not cut short.
    pub(crate) fn is_reacting(&self, build: &Build, content: &Content, now: Tick) -> bool {
        let playing = self.playing.filter(|_| self.motion(content, now).is_some());
        playing.is_some_and(|it| build.reaction_motions().any(|motion| motion == it.motion))
    }

    /// Whether the body is fit to play `motion` and can pay for it, whatever it is playing now.
    pub(crate) fn affords(&self, motion: MotionId, build: &Build, content: &Content) -> bool {
        let affords = |&(meter, cost): &(MeterId, i32)| {
            self.meter(meter, build).is_none_or(|points| points >= cost)
        };
        self.is_alive()
            && !self.spot.is_in_flight()
            && content.motions.get(motion).is_some_and(|motion| motion.costs.iter().all(affords))
    }

    pub fn can_begin(&self, motion: MotionId, build: &Build, content: &Content, now: Tick) -> bool {
        self.is_free(content, now) && self.affords(motion, build, content)
    }

    /// Pays for `motion` and plays it, if it can begin.
    pub fn begin(&mut self, motion: MotionId, build: &Build, content: &Content, now: Tick) -> bool {
        let can_begin = self.can_begin(motion, build, content, now);
        if can_begin {
            self.pay_and_play(motion, build, content, now);
        }
        can_begin
    }

    pub(crate) fn pay_and_play(
        &mut self,
        motion: MotionId,
        build: &Build,
        content: &Content,
        now: Tick,
    ) {
        for &(meter, cost) in &content.motions[motion].costs {
            self.drain(meter, cost, build);
        }
        let rate = self.factor(content, |modifier| modifier.rate);
        let rate = rate.clamp((*RATES.start()).into(), (*RATES.end()).into()) as u8;
        self.playing = Some(Playing::new(motion, now, rate));
    }

    /// Plays `motion` whatever the body was doing.
    pub fn force(&mut self, motion: Option<MotionId>, now: Tick) {
        self.playing = motion.map(|motion| Playing::new(motion, now, 100));
    }

    /// Starts the tick `now`: ends what has run out, and refills the meters.
    #[inline]
    pub fn advance(&mut self, build: &Build, content: &Content, now: Tick) {
        if self.playing.is_some() && self.motion(content, now).is_none() {
            self.playing = None;
        }
        self.push.take_if(|push| now > push.last);
        self.shield.take_if(|(_, end)| now >= *end);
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

    #[inline]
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

    /// The cues that the body's motion reaches at `now`, each with the number of its first attack.
    pub fn cues<'c>(
        &self,
        content: &'c Content,
        now: Tick,
    ) -> impl Iterator<Item = (u8, CueKind)> + use<'c> {
        self.playing.into_iter().flat_map(move |playing| {
            let (due, mut next) = (playing.new_frames(now), 0_u8);
            content.motions[playing.motion].cues.iter().filter_map(move |cue| {
                let number = next;
                next = next.wrapping_add(cue.kind.numbers(content));
                due.contains(&cue.frame).then_some((number, cue.kind))
            })
        })
    }

    /// Plays a cue that concerns no one but the body itself. It passes over any other.
    pub(crate) fn play_own_cue(
        &mut self,
        cue: CueKind,
        build: &Build,
        content: &Content,
        now: Tick,
    ) {
        match cue {
            CueKind::Heal(points) => self.heal(points),
            CueKind::Modifier(modifier) => self.modify(modifier, None, content, now),
            CueKind::Refill { meter, points, from } => self.transfer(meter, points, from, build),
            _ => {}
        }
    }

    pub fn shield(&self) -> i32 {
        self.shield.map_or(0, |(points, _)| points)
    }

    /// Gives the body a shield, unless the one that it has is stronger.
    pub(crate) fn raise_shield(&mut self, points: i32, end: Tick) {
        if points >= self.shield() {
            self.shield = Some((points, end));
        }
    }

    /// Takes what it can of `damage` from the shield, and gives how much that was.
    pub(crate) fn absorb(&mut self, damage: i32) -> i32 {
        let absorbed = damage.min(self.shield()).max(0);
        self.shield =
            self.shield.map(|(points, end)| (points - absorbed, end)).filter(|it| it.0 > 0);
        absorbed
    }

    /// Counts damage to the part at `index` of the build, and says whether that has just broken it.
    pub(crate) fn wound(&mut self, index: usize, damage: i32, build: &Build) -> bool {
        let Some(breakage) = build.parts[index].breakage.filter(|_| !self.broken.has(index)) else {
            return false;
        };
        // A share outlives any scaling of the body's health, and rounding up never leaves a sliver.
        let health =
            i64::from(breakage.health) * i64::from(self.max_health) / i64::from(build.health);
        let share = (damage.max(0) as u64 * WOUND_PARTS).div_ceil(health.max(1) as u64);
        self.wounds.0.resize(build.parts.len(), 0);
        self.wounds.0[index] = (u64::from(self.wounds.0[index]) + share).min(WOUND_PARTS) as u32;
        let breaks = u64::from(self.wounds.0[index]) == WOUND_PARTS;
        if breaks {
            self.broken = self.broken.with(index);
        }
        breaks
    }

    /// The health of the part at `index` of the build, in percent, which is zero once it is broken.
    pub fn part_health(&self, index: usize) -> u8 {
        let wound = self.wounds.0.get(index).map_or(0, |wound| u64::from(*wound));
        (WOUND_PARTS.saturating_sub(wound) * 100).div_ceil(WOUND_PARTS) as u8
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

    /// Adds up to `points` whole points to a meter, or fills it. They come out of the meter `from`, if
    /// there is one, and so are no more than that holds.
    pub(crate) fn transfer(
        &mut self,
        meter: MeterId,
        points: Option<i32>,
        from: Option<MeterId>,
        build: &Build,
    ) {
        let Some(index) = build.meters.iter().position(|known| known.id == meter) else { return };
        let (max, own) = (build.meters[index].max, self.meter(meter, build).unwrap_or(0));
        let stock = from.and_then(|from| self.meter(from, build));
        let moved = points.into_iter().chain(stock).fold(max - own, i32::min).max(0);
        if let Some(gauge) = self.gauges.get_mut(index) {
            let parts = gauge.parts.saturating_add(moved.saturating_mul(METER_PARTS));
            gauge.parts = parts.min(max.saturating_mul(METER_PARTS));
        }
        from.filter(|_| moved > 0).map(|from| self.drain(from, moved, build));
    }

    /// Changes the body's meters from one build's to another's. `stowed` keeps the level of every meter
    /// that the body has had, so that changing back refills nothing.
    pub(crate) fn change_meters(
        &mut self,
        old: &Build,
        new: &Build,
        stowed: &mut Vec<(MeterId, Gauge)>,
    ) {
        stowed.retain(|(id, _)| old.meters.iter().all(|meter| meter.id != *id));
        stowed.extend(old.meters.iter().map(|meter| meter.id).zip(self.gauges.drain(..)));
        self.gauges.extend(new.meters.iter().take(MAX_METERS).map(|meter| {
            let full = Gauge::full(meter.max);
            let kept = stowed.iter().find(|(id, _)| *id == meter.id);
            kept.map_or(full, |(_, kept)| Gauge { parts: kept.parts.min(full.parts), ..*kept })
        }));
    }

    /// Whether the body has a modifier that `cause` uses up.
    pub fn would_spend(&self, cause: Spent, content: &Content) -> bool {
        self.modifiers().any(|id| content.modifiers[id].spent == Some(cause))
    }

    pub(crate) fn spend(&mut self, cause: Spent, content: &Content) {
        self.modifiers.retain(|applied| content.modifiers[applied.id].spent != Some(cause));
    }

    pub(crate) fn cleanse(&mut self, content: &Content) {
        self.modifiers.retain(|applied| !content.modifiers[applied.id].is_harmful());
    }

    #[inline]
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
    #[inline]
    pub fn factor(&self, content: &Content, of: impl Fn(&Modifier) -> u16) -> i32 {
        self.modifiers().fold(100, |all, id| percent_of(all, of(&content.modifiers[id]).into()))
    }

    /// The body's factor on the damage that it deals, in percent.
    pub fn power(&self, content: &Content) -> u16 {
        let factor = self.factor(content, |modifier| modifier.damage_dealt);
        percent_of(factor, self.might.into()).clamp(0, 0xffff) as u16
    }

    /// The body's top speed: `base` with its modifiers applied.
    #[inline]
    pub fn speed(&self, base: Len, content: &Content) -> Len {
        if self.modifiers.is_empty() {
            return base;
        }
        base.scaled(self.factor(content, |modifier| modifier.speed), 100)
    }

    /// Whether a body from outside this process refers only to what `content` has.
    pub fn fits(&self, content: &Content) -> bool {
        self.playing.is_none_or(|playing| playing.fits(content))
            && self.modifiers().all(|id| content.modifiers.has(id))
            && self.max_health > 0
            && self.wounds.0.len() <= crate::content::MAX_PARTS
    }
}
