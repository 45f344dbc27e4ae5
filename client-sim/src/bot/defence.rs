//! Dodging, guarding and parrying, with a human's timing.

use std::f32::consts::{FRAC_PI_2, PI};

use aggro_client::event::Attack;
use aggro_client::input::Controls;
use aggro_sim::dice::Dice;
use aggro_sim::tick::Tick;

use super::between;
use super::kit::Purpose;
use super::outlook::Outlook;
use super::threat::{Horizons, Threat, threats};
use crate::contact::heading;

/// Ticks from first seeing an attack until it can be answered: 200 to 330 ms.
pub(super) const REACTION: (u32, u32) = (12, 20);
/// A bot begins no strike when an attack that it has noticed lands within this many ticks.
const CAUTION: f32 = 28.0;

/// How one attack will be met.
#[derive(Clone, Copy)]
struct Answer {
    attack: Attack,
    action: Purpose,
    /// Ticks before the attack lands at which to act. Negative is too late.
    lead: f32,
    ready: Tick,
    /// The way to dodge, from the direction of the attacker.
    bearing: f32,
    given: bool,
}

#[derive(Default)]
pub(super) struct Defence {
    answers: Vec<Answer>,
    horizons: Horizons,
}

impl Defence {
    /// The answer that is due, if any, and whether an attack is about to land.
    pub fn answer(&mut self, sees: &Outlook, dice: &mut Dice) -> (Option<Controls>, bool) {
        let (now, mut due, mut danger) = (sees.display.tick, None, false);
        self.answers.retain(|answer| now.since(answer.ready) < 240 && answer.ready < now + 60);
        self.horizons.learn(sees.session.stage());
        for threat in threats(sees, &self.horizons) {
            let known = self.answers.iter().position(|answer| answer.attack == threat.attack);
            let at = known.unwrap_or_else(|| {
                self.answers.push(plan(&threat, sees, dice));
                self.answers.len() - 1
            });
            let answer = &mut self.answers[at];
            if answer.given || now < answer.ready {
                continue;
            }
            danger |= threat.ticks < CAUTION;
            let motion = sees.kit.find(answer.action).filter(|it| sees.session.can_begin(*it));
            if due.is_none() && motion.is_some() && threat.ticks <= answer.lead + 1.0 {
                answer.given = true;
                let face = heading(sees.me.position, threat.from) + answer.bearing;
                due = Some(Controls::new([0.0; 2], Some(face), motion));
            }
        }
        (due, danger)
    }
}

fn plan(threat: &Threat, sees: &Outlook, dice: &mut Dice) -> Answer {
    let has = |purpose| sees.kit.find(purpose).is_some();
    let (action, wind_up) = match dice.below(100) {
        0..30 if threat.parryable && has(Purpose::Parry) => (Purpose::Parry, 2.0),
        30..42 if threat.guardable && has(Purpose::Guard) => (Purpose::Guard, 4.0),
        _ if threat.guardable && !has(Purpose::Dodge) => (Purpose::Guard, 4.0),
        _ => (Purpose::Dodge, 0.0),
    };
    let lead = match dice.below(100) {
        0..50 => between(dice, (0, 3)) as f32,
        50..85 => between(dice, (4, 9)) as f32,
        _ => -(between(dice, (1, 5)) as f32),
    };
    let bearings = [FRAC_PI_2, -FRAC_PI_2, PI, 0.6, -0.6];
    let bearing = if action == Purpose::Dodge { bearings[dice.below(5) as usize] } else { 0.0 };
    let ready = sees.display.tick + between(dice, REACTION);
    Answer { attack: threat.attack, action, lead: lead + wind_up, ready, bearing, given: false }
}
