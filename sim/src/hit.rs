//! What happens when an attack touches a body, in either direction.

use serde::{Deserialize, Serialize};

use crate::body::{Body, Push};
use crate::content::{Build, Content, WindowKind};
use crate::id::{BodyId, HitId, MeterId};
use crate::math::{Angle, Vec3, percent_of};
use crate::tick::Tick;
use crate::world::Rough;

/// Ticks over which a knockback plays out.
const KNOCKBACK_TICKS: u32 = 10;
/// How far either side of its facing a body can guard or parry.
const FRONT: Angle = Angle::degrees(80);

/// One hit group of one motion, or one projectile. It touches a body at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Attack {
    pub by: BodyId,
    /// When the motion began, or the projectile was launched.
    pub start: Tick,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Part {
    Group(u8),
    /// A projectile, by its index among the motion's cues.
    Shot(u8),
}

/// An attack as it arrives at a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blow {
    pub attack: Attack,
    pub hit: HitId,
    /// The attacker's damage factor, in percent.
    pub power: u16,
    /// Where the blow comes from, for knockback and for an enemy's guard.
    pub from: Rough,
    pub parryable: bool,
    /// Whether lag compensation has found the victim open already, so that i-frames begun since do
    /// not save it.
    pub ignores_iframes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Hit,
    Evaded,
    Guarded,
    Parried,
    Missed,
}

/// How one attack ended for one body. The first touch decides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub attack: Attack,
    pub hit: HitId,
    pub outcome: Outcome,
    /// Health actually lost.
    pub damage: i32,
    /// Whether the blow broke the body's poise or its guard.
    pub staggers: bool,
}

/// How a body stood as a tick's blows arrived. All of them meet the same stance, so their order
/// cannot change a verdict.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    pub invulnerable: bool,
    pub armoured: bool,
    pub parrying: bool,
    pub guard: Option<(u8, Option<MeterId>)>,
}

impl Stance {
    pub fn of(body: &Body, content: &Content, now: Tick) -> Stance {
        let mut stance =
            Stance { invulnerable: false, armoured: false, parrying: false, guard: None };
        let motion = body.motion(content, now);
        for window in motion.into_iter().flat_map(|(motion, frame)| motion.windows_at(frame)) {
            match window {
                WindowKind::Invulnerable => stance.invulnerable = true,
                WindowKind::HyperArmour => stance.armoured = true,
                WindowKind::Parry => stance.parrying = true,
                WindowKind::Guard { absorb, meter } => stance.guard = Some((absorb, meter)),
                WindowKind::Tracking(_) | WindowKind::Cancel | WindowKind::Parryable => {}
            }
        }
        stance
    }
}

/// A body that is taking blows.
pub(crate) struct Victim<'a> {
    pub body: &'a mut Body,
    pub build: &'a Build,
    pub content: &'a Content,
    pub stance: Stance,
    /// Health cannot fall below this.
    pub floor: i32,
    pub now: Tick,
}

impl Victim<'_> {
    /// Takes a blow that comes from the direction `bearing`. The caller starts the stagger or death
    /// motion.
    pub fn suffer(&mut self, blow: &Blow, bearing: Angle) -> Verdict {
        let hit = &self.content.hits[blow.hit];
        let verdict = |outcome, damage, staggers| Verdict {
            attack: blow.attack,
            hit: blow.hit,
            outcome,
            damage,
            staggers,
        };
        let away = (self.body.position() - blow.from.get()).flat();
        let faced = self.body.facing.apart(bearing) <= FRONT;
        if self.stance.invulnerable && !blow.ignores_iframes {
            return verdict(Outcome::Evaded, 0, false);
        }
        if self.stance.parrying && blow.parryable && faced {
            return verdict(Outcome::Parried, 0, false);
        }

        let resisted = hit.damage.iter().map(|&(kind, points)| {
            let resistance = self.build.resistances.iter().find(|(known, _)| *known == kind);
            percent_of(points, 100 - resistance.map_or(0, |(_, percent)| i32::from(*percent)))
        });
        let taken = self.body.factor(self.content, |modifier| modifier.damage_taken);
        let damage = resisted.fold(0, i32::saturating_add);
        let mut damage = percent_of(percent_of(damage, blow.power.into()), taken).max(0);

        let guard = self.stance.guard.filter(|_| faced && !hit.unguardable && hit.grab.is_none());
        if let Some((absorb, meter)) = guard {
            let absorbed = percent_of(damage, absorb.into()).min(damage);
            let broken = meter.is_some_and(|meter| self.body.drain(meter, absorbed, self.build));
            return verdict(
                Outcome::Guarded,
                self.body.lose(damage - absorbed, self.floor),
                broken,
            );
        }

        let mut staggered = false;
        for &(meter, points) in &hit.drains {
            let known = self.build.meters.iter().find(|known| known.id == meter);
            let emptied = self.body.drain(meter, points, self.build);
            let Some(depletion) = known.and_then(|known| known.depletion).filter(|_| emptied)
            else {
                continue;
            };
            // Armour holds the meter at zero, so the first hit after it staggers.
            if depletion.stagger && self.stance.armoured {
                continue;
            }
            self.body.refill(meter, self.build);
            staggered |= depletion.stagger;
            damage = damage.saturating_add(depletion.damage);
            if let Some(modifier) = depletion.modifier {
                self.body.modify(modifier, blow.attack.by.player(), self.content, self.now);
            }
        }
        if let Some(modifier) = hit.modifier {
            self.body.modify(modifier, blow.attack.by.player(), self.content, self.now);
        }
        if hit.knockback.raw() != 0 && !self.stance.armoured {
            let step = Vec3::along(away.heading(), hit.knockback / KNOCKBACK_TICKS as i32);
            self.body.push = Some(Push { step, last: self.now + KNOCKBACK_TICKS });
        }
        verdict(Outcome::Hit, self.body.lose(damage, self.floor), staggered)
    }
}
