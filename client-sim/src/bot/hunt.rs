//! Going after an enemy: choosing it and a part of it, getting into place, and attacking.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, PI};

use aggro_client::display::Figure;
use aggro_client::input::Controls;
use aggro_client::units::{Point, metres};
use aggro_sim::dice::Dice;
use aggro_sim::id::MotionId;
use aggro_sim::tick::Tick;

use super::defence::REACTION;
use super::footwork::along;
use super::hands::Mark;
use super::kit::{Delivery, Kit, Move, Purpose};
use super::outlook::Outlook;
use super::{Limbs, between};
use crate::contact::{Target, distance, heading, hurtboxes, raised};

/// Ticks between two swings that are no combo, and between two shots.
const SWING_PACE: (u32, u32) = (35, 75);
const SHOT_PACE: (u32, u32) = (18, 40);
/// Ticks for which a bot keeps a weapon that it has drawn.
const LOYALTY: (u32, u32) = (300, 600);
/// The longest that a bot waits to use a boost or a trap again, in ticks.
const LONGEST_WAIT: u32 = 1200;
/// How high above its feet a swing is trusted to reach a part, in metres.
const OVERHEAD: f32 = 1.9;

#[derive(Default)]
pub(super) struct Hunt {
    /// What the bot is after, and when it will choose again.
    quarry: Option<Mark>,
    rethink: Tick,
    next_strike: Tick,
    /// Whether the bot has seen a line to its mark, and when it will notice a change.
    has_line: (bool, Tick),
    /// The tick before which each move is not used again.
    waits: BTreeMap<MotionId, Tick>,
    next_swap: Tick,
}

impl Hunt {
    pub fn pursue(&mut self, sees: &Outlook, danger: bool, limbs: &mut Limbs) -> Controls {
        let Some((quarry, mark)) = self.choose(sees, limbs.dice) else {
            return Controls::default();
        };
        let is_free = !danger && !limbs.hands.is_busy(sees);
        if is_free && let Some(controls) = self.prepare(quarry, sees, limbs) {
            return controls;
        }
        match sees.kit.attacks().next().map(|(_, delivery)| delivery) {
            Some(Delivery::Shot { best, range, .. }) => {
                self.shoot((quarry, mark), (best, range), is_free, sees, limbs)
            }
            usual => {
                let reach = usual.map_or(2.0, Delivery::range);
                self.swing((quarry, mark), reach, is_free, sees, limbs)
            }
        }
    }

    /// The enemy to go after. Half the time, the bot prefers one that targets another player.
    fn choose<'a>(&mut self, sees: &Outlook<'a>, dice: &mut Dice) -> Option<(&'a Figure, Mark)> {
        let kept = self.quarry.and_then(|mark| Some((sees.figure(mark.body)?, mark)));
        let kept = kept.filter(|(enemy, _)| enemy.health > 0);
        if kept.is_some() && sees.display.tick < self.rethink {
            return kept;
        }
        let steals = dice.below(2) == 0;
        let cost = |enemy: &&Figure| {
            let is_anothers = enemy.target.is_some_and(|target| target != sees.me.id);
            sees.distance(enemy.position) + if steals && !is_anothers { 15.0 } else { 0.0 }
        };
        let quarry = sees.living_foes().min_by(|a, b| cost(a).total_cmp(&cost(b)));
        self.quarry = quarry.map(|enemy| pick_part(enemy, sees, dice));
        self.rethink = sees.display.tick + between(dice, (90, 240));
        quarry.zip(self.quarry)
    }

    /// A move that readies the bot to fight, if one is due.
    fn prepare(&mut self, quarry: &Figure, sees: &Outlook, limbs: &mut Limbs) -> Option<Controls> {
        let (now, usual) = (sees.display.tick, sees.kit.attacks().next());
        let away = (sees.distance(quarry.position) - metres(sees.build(quarry).radius)).max(0.1);
        let is_dry = usual.is_some_and(|(motion, _)| !sees.affords(motion, 1));
        let can_reload = |it: &Move| match it.purpose {
            Purpose::Reload { meter, from } => {
                let mut meters = sees.build(sees.me).meters.iter();
                meters.any(|it| it.id == meter && sees.points(meter) < it.max)
                    && from.is_none_or(|from| sees.points(from) > 0)
            }
            _ => false,
        };
        // How badly a weapon suits the distance: the ratio of that to its best, whichever way round.
        let misfit = |usual: Option<(MotionId, Delivery)>| {
            usual.map_or(f32::MAX, |(_, it)| (away / it.best()).max(it.best() / away))
        };
        let is_due = |it: &&Move| match it.purpose {
            Purpose::Reload { .. } => can_reload(it) && (is_dry || !self.has_line.0),
            Purpose::Swap(class) if self.next_swap <= now => {
                (is_dry && !sees.kit.moves.iter().any(can_reload))
                    || misfit(Kit::of(class, sees.content).attacks().next()) < misfit(usual)
            }
            Purpose::Taunt(delivery) => {
                away < delivery.range() * 0.8 && quarry.target.is_some_and(|it| it != sees.me.id)
            }
            Purpose::Boost(_) => usual.is_some_and(|(_, it)| away < it.best() + 6.0),
            Purpose::Attack(zone @ Delivery::Zone { .. }) => {
                away < zone.range() + if quarry.target == Some(sees.me.id) { 6.0 } else { 0.0 }
            }
            _ => false,
        };
        let is_rested = |it: &&Move| self.waits.get(&it.motion).is_none_or(|until| *until <= now);
        let ready = sees.kit.moves.iter().filter(is_rested).filter(is_due);
        let Move { motion, purpose } = *ready.into_iter().find(|it| sees.can_begin(it.motion))?;
        let wait = match purpose {
            Purpose::Boost(ticks) | Purpose::Attack(Delivery::Zone { ticks, .. }) => ticks,
            Purpose::Taunt(_) => LOYALTY.1,
            _ => 0,
        };
        self.waits.insert(motion, now + wait.min(LONGEST_WAIT));
        Some(match purpose {
            Purpose::Taunt(delivery) | Purpose::Attack(delivery) => {
                limbs.hands.begin((motion, delivery), Mark::on(quarry), sees, limbs.dice)
            }
            _ => {
                if matches!(purpose, Purpose::Swap(_)) {
                    self.next_swap = now + between(limbs.dice, LOYALTY);
                }
                Controls::new([0.0; 2], None, Some(motion))
            }
        })
    }

    /// Begins the usual attack, or one time in three another that reaches as far as `away`.
    fn attack(
        &mut self,
        mark: Mark,
        away: f32,
        sees: &Outlook,
        limbs: &mut Limbs,
    ) -> Option<Controls> {
        if sees.display.tick < self.next_strike {
            return None;
        }
        let mut ready = (sees.kit.attacks())
            .filter(|(motion, delivery)| away <= delivery.range() && sees.can_begin(*motion));
        let others = ready.clone().count().checked_sub(1)? as u32;
        let is_varied = others > 0 && limbs.dice.below(3) == 0;
        let chosen =
            ready.nth(if is_varied { 1 + limbs.dice.below(others) as usize } else { 0 })?;
        let pace = if matches!(chosen.1, Delivery::Swing { .. }) { SWING_PACE } else { SHOT_PACE };
        self.next_strike = sees.display.tick + between(limbs.dice, pace);
        Some(limbs.hands.begin(chosen, mark, sees, limbs.dice))
    }

    fn swing(
        &mut self,
        (quarry, mark): (&Figure, Mark),
        reach: f32,
        is_free: bool,
        sees: &Outlook,
        limbs: &mut Limbs,
    ) -> Controls {
        let (goal, girth, is_level) = nearest_spot(quarry, mark, sees);
        if sees.distance(goal) <= reach * 0.7 + girth && is_level {
            let face = Some(heading(sees.me.position, goal));
            let begun = is_free.then(|| {
                let next = combo(sees, limbs.hands.pressed);
                let next = next.map(|action| Controls::new([0.0; 2], None, Some(action)));
                next.or_else(|| self.attack(mark, 0.0, sees, limbs))
            });
            return Controls::new([0.0; 2], face, begun.flatten().and_then(|it| it.action));
        }
        if sees.me.animation.is_some() {
            return Controls::default();
        }
        self.approach(goal, sees, limbs)
    }

    fn shoot(
        &mut self,
        (quarry, mark): (&Figure, Mark),
        (best, range): (f32, f32),
        is_free: bool,
        sees: &Outlook,
        limbs: &mut Limbs,
    ) -> Controls {
        let (now, point) = (sees.display.tick, mark.point(sees).unwrap_or(quarry.position));
        if self.has_line.1 <= now {
            self.has_line = (sees.has_line_to(point), now + REACTION.1);
        }
        let (away, ahead) = (distance(sees.eye(), point), heading(sees.me.position, point));
        let is_close = away <= (best * 2.0).min(range * 0.9);
        if is_free
            && self.has_line.0
            && is_close
            && let Some(it) = self.attack(mark, away, sees, limbs)
        {
            return it;
        }
        if !self.has_line.0 || sees.distance(point) > best * 1.2 {
            return self.approach(quarry.position, sees, limbs);
        }
        // A healing circle that is near is worth standing in. Otherwise the bot circles, or backs off.
        let refuge = sees.display.zones.iter().find(|field| {
            let heals = sees.content.hits[sees.content.zones[field.zone].hit].heal > 0;
            let is_ours = sees.figure(field.attack.by).is_some_and(|it| !sees.is_foe(it));
            heals
                && is_ours
                && sees.me.health < sees.me.max_health
                && sees.distance(field.centre) < 8.0
        });
        let side = if self.rethink.0.is_multiple_of(2) { FRAC_PI_2 } else { -FRAC_PI_2 };
        let travel = match refuge {
            Some(field) => limbs.feet.toward(field.centre, sees).unwrap_or_default(),
            None if sees.distance(point) < best * 0.7 => along(ahead + PI + side / 3.0),
            None => along(ahead + side).map(|axis| axis * 0.4),
        };
        Controls::new(travel, Some(ahead), None)
    }

    fn approach(&mut self, goal: Point, sees: &Outlook, limbs: &mut Limbs) -> Controls {
        let travel = limbs.feet.toward(goal, sees);
        if travel.is_none() {
            self.rethink = self.rethink.min(sees.display.tick + 20);
        }
        Controls::new(travel.unwrap_or_default(), None, None)
    }
}

/// A part to go for. The odds favour a weak one, and one that can still be broken.
fn pick_part(enemy: &Figure, sees: &Outlook, dice: &mut Dice) -> Mark {
    let weights = sees.build(enemy).parts.iter().enumerate().map(|(index, part)| {
        let (factor, appeal) = match part.breakage {
            Some(_) if !enemy.broken.has(index) => (part.damage_taken, 4),
            Some(breakage) if breakage.severs => (0, 0),
            Some(breakage) => (breakage.damage_taken, 1),
            None => (part.damage_taken, 1),
        };
        (part.id, u32::from(factor).pow(2) * appeal)
    });
    let total: u32 = weights.clone().map(|(_, weight)| weight).sum();
    let (roll, mut sum) = (if total > 0 { dice.below(total) } else { 0 }, 0);
    let part = weights.into_iter().find_map(|(part, weight)| {
        sum += weight;
        (roll < sum).then_some(part)
    });
    Mark { body: enemy.id, part }
}

/// The point to swing at, how thick the body is there, and whether it is at a height to be hit. The
/// marked part is preferred to one that is up to 3 m nearer.
fn nearest_spot(quarry: &Figure, mark: Mark, sees: &Outlook) -> (Point, f32, bool) {
    let (feet, build) = (sees.me.position, sees.build(quarry));
    let parts = hurtboxes(quarry, build, sees.content).filter_map(|(part, body)| {
        let Target::Part(rod) = body else { return None };
        let at = rod.nearest(raised(feet, 1.0));
        let is_level = (-rod.radius..OVERHEAD + rod.radius).contains(&(at[1] - feet[1]));
        let cost = sees.distance(at) - rod.radius - if part == mark.part { 3.0 } else { 0.0 };
        is_level.then_some((cost, [at[0], quarry.position[1], at[2]], rod.radius))
    });
    match parts.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, at, radius)) => (at, radius, true),
        None => {
            let is_level = build.parts.is_empty() && (quarry.position[1] - feet[1]).abs() < 1.2;
            (quarry.position, metres(build.radius), is_level)
        }
    }
}

/// The move to begin for the next motion of a combo, if one is open.
fn combo(sees: &Outlook, pressed: Option<MotionId>) -> Option<MotionId> {
    let now = sees.me.animation?;
    let combos = sees.content.motions[now.motion].combos.iter();
    let mut buttons = (combos.filter(|combo| combo.frames.contains((now.frame + now.rate) as u16)))
        .filter_map(|combo| {
            combo.on.as_ref().map_or(pressed, |name| sees.session.move_named(name))
        });
    buttons.find(|button| sees.session.can_begin(*button))
}
