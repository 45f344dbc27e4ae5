//! What happens when an attack touches a body, in either direction.

use serde::{Deserialize, Serialize};

use crate::body::{Body, Push};
use crate::content::{Build, Content, Spent, WindowKind};
use crate::gear::Gear;
use crate::id::{BodyId, DamageTypeId, HitId, MeterId, MotionId, PartId};
use crate::math::{Angle, Vec3, percent_of};
use crate::tick::Tick;
use crate::world::Rough;

/// Ticks over which a knockback plays out.
const KNOCKBACK_TICKS: u32 = 10;
/// How far either side of its facing a body can guard or parry.
const FRONT: Angle = Angle::degrees(80);

/// One hit group of one motion, one shot, or one hit of a zone. It touches a body at most once.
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
    /// A projectile or a pellet, by its number among the motion's cues.
    Shot(u8),
    /// A zone by its cue's number, and one of its hits by the ticks since the attack's start.
    Zone {
        cue: u8,
        age: u16,
    },
}

impl Part {
    pub fn number(self) -> u8 {
        let (Part::Group(number) | Part::Shot(number) | Part::Zone { cue: number, .. }) = self;
        number
    }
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
    /// The part of the victim that the blow meets, if they have parts.
    pub part: Option<PartId>,
    /// The point of impact. `None` is the side of the victim that faces `from`.
    pub at: Option<Rough>,
}

impl Blow {
    pub fn new(attack: Attack, hit: HitId, power: u16, from: Vec3) -> Blow {
        let (parryable, ignores_iframes, part, at) = Default::default();
        Blow { attack, hit, power, from: from.into(), parryable, ignores_iframes, part, at }
    }

    /// Whether a swing met a body with no parts. Such a blow is sent without its point of impact, so
    /// that one swing into a crowd says the same of every victim and packs small.
    pub fn is_plain(attack: Attack, part: Option<PartId>) -> bool {
        part.is_none() && !matches!(attack.part, Part::Shot(_))
    }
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
    /// The damage that a shield took instead.
    pub shielded: i32,
    pub part: Option<PartId>,
    /// Whether the blow broke that part.
    pub breaks: bool,
    /// The point of impact. A miss has none.
    pub at: Option<Rough>,
}

impl Verdict {
    /// A verdict that did nothing to the body.
    pub fn new(attack: Attack, hit: HitId, outcome: Outcome) -> Verdict {
        let (damage, staggers, shielded, part, breaks, at) = Default::default();
        Verdict { attack, hit, outcome, damage, staggers, shielded, part, breaks, at }
    }
}

/// What a hit on an ally did. No stance turns one away, so it has no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aid {
    pub attack: Attack,
    pub hit: HitId,
    /// Health actually gained.
    pub healed: i32,
}

impl Aid {
    /// Gives a living body what a blow that affects allies carries.
    pub(crate) fn give(blow: &Blow, body: &mut Body, content: &Content, now: Tick) -> Aid {
        let (hit, before) = (&content.hits[blow.hit], body.health);
        if hit.cleanse {
            body.cleanse(content);
        }
        body.heal(hit.heal);
        if let Some((points, ticks)) = hit.shield {
            body.raise_shield(points, now + ticks);
        }
        if let Some(modifier) = hit.modifier {
            body.modify(modifier, None, content, now);
        }
        Aid { attack: blow.attack, hit: blow.hit, healed: body.health - before }
    }
}

/// The percent that a build takes off one type of damage, on one of its parts or else as a whole.
pub(crate) fn resistance(build: &Build, part: Option<PartId>, kind: DamageTypeId) -> i32 {
    let own = part.and_then(|id| build.part(id)).into_iter().flat_map(|(_, it)| &it.resistances);
    let mut all = own.chain(&build.resistances);
    all.find(|(known, _)| *known == kind).map_or(0, |(_, percent)| i32::from(*percent))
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
    pub gear: &'a Gear,
    pub now: Tick,
}

impl Victim<'_> {
    /// Takes a blow that comes from the direction `bearing`, and gives the reaction that it asks for.
    /// The caller starts that motion, or the stagger or the death.
    pub fn suffer(&mut self, blow: &Blow, bearing: Angle) -> (Verdict, Option<MotionId>) {
        let hit = &self.content.hits[blow.hit];
        let side = || {
            let body = self.body.cylinder(self.build);
            body.nearest(Vec3 { y: body.centre().y, ..blow.from.get() }).into()
        };
        let (part, at) = (blow.part, Some(blow.at.unwrap_or_else(side)));
        let mut verdict = Verdict { part, at, ..Verdict::new(blow.attack, blow.hit, Outcome::Hit) };
        let faced = self.body.facing.apart(bearing) <= FRONT;
        if self.stance.invulnerable && !blow.ignores_iframes {
            return (Verdict { outcome: Outcome::Evaded, ..verdict }, None);
        }
        if self.stance.parrying && blow.parryable && faced {
            return (Verdict { outcome: Outcome::Parried, ..verdict }, None);
        }

        let mut damage = self.damage(blow);
        self.body.spend(Spent::Taking, self.content);
        let guard = self.stance.guard.filter(|_| faced && !hit.unguardable && hit.grab.is_none());
        let mut reaction = None;
        if let Some((absorb, meter)) = guard {
            let absorbed = percent_of(damage, absorb.into()).min(damage);
            verdict.outcome = Outcome::Guarded;
            verdict.staggers = meter.is_some_and(|it| self.body.drain(it, absorbed, self.build));
            damage -= absorbed;
        } else {
            reaction = self.take_effects(blow, &mut damage, &mut verdict.staggers);
        }
        verdict.shielded = self.body.absorb(damage);
        damage -= verdict.shielded;
        verdict.damage = self.body.lose(damage, self.floor);

        if let Some((index, part)) = part.and_then(|id| self.build.part(id))
            && let Some(breakage) = part.breakage
            && self.body.wound(index, damage, self.build)
        {
            (verdict.breaks, reaction) = (true, breakage.motion.or(reaction));
            if let Some(modifier) = breakage.modifier {
                self.body.modify(modifier, blow.attack.by.player(), self.content, self.now);
            }
        }
        verdict.staggers &=
            reaction.is_none() && !self.body.is_reacting(self.build, self.content, self.now);
        (verdict, reaction)
    }

    /// A blow's damage after every factor and resistance, and before any guard or shield.
    fn damage(&self, blow: &Blow) -> i32 {
        let resisted = self.content.hits[blow.hit].damage.iter().map(|&(kind, points)| {
            let points = percent_of(points, 100 - resistance(self.build, blow.part, kind));
            percent_of(points, 100 - self.gear.resistance(kind))
        });
        let on_part = blow.part.and_then(|id| self.build.part(id)).map_or(100, |(index, part)| {
            let broken = part.breakage.filter(|_| self.body.broken.has(index));
            broken.map_or(part.damage_taken, |breakage| breakage.damage_taken)
        });
        let taken = self.body.factor(self.content, |modifier| modifier.damage_taken);
        let factors = [blow.power.into(), taken, on_part.into()];
        factors.into_iter().fold(resisted.fold(0, i32::saturating_add), percent_of).max(0)
    }

    /// Applies all that an unguarded blow does besides its damage, and gives its reaction.
    fn take_effects(
        &mut self,
        blow: &Blow,
        damage: &mut i32,
        staggers: &mut bool,
    ) -> Option<MotionId> {
        let (hit, by) = (&self.content.hits[blow.hit], blow.attack.by.player());
        let mut reaction = hit.reaction.and_then(|id| self.build.reaction(id));
        for &(meter, points) in &hit.drains {
            let known = self.build.meters.iter().find(|known| known.id == meter);
            let emptied = self.body.drain(meter, points, self.build);
            let Some(depletion) = known.and_then(|known| known.depletion).filter(|_| emptied)
            else {
                continue;
            };
            // Armour holds the meter at zero, so the first hit after it staggers.
            if (depletion.stagger || depletion.reaction.is_some()) && self.stance.armoured {
                continue;
            }
            self.body.refill(meter, self.build);
            *staggers |= depletion.stagger;
            *damage = damage.saturating_add(depletion.damage);
            reaction = depletion.reaction.and_then(|id| self.build.reaction(id)).or(reaction);
            if let Some(modifier) = depletion.modifier {
                self.body.modify(modifier, by, self.content, self.now);
            }
        }
        if let Some(modifier) = hit.modifier {
            self.body.modify(modifier, by, self.content, self.now);
        }
        if hit.knockback.raw() != 0 && !self.stance.armoured {
            let away = (self.body.position() - blow.from.get()).flat();
            let step = Vec3::along(away.heading(), hit.knockback / KNOCKBACK_TICKS as i32);
            self.body.push = Some(Push { step, last: self.now + KNOCKBACK_TICKS });
        }
        reaction.filter(|_| !self.stance.armoured)
    }
}
