//! A player who sees only the display: it approaches, strikes, steals aggro, and answers an attack
//! after a human reaction time, often at the last moment and sometimes too late.

use std::f32::consts::{FRAC_PI_2, PI};

use aggro_client::Session;
use aggro_client::display::{Display, Figure};
use aggro_client::event::Attack;
use aggro_client::input::Controls;
use aggro_client::units::{self, metres};
use aggro_sim::dice::Dice;
use aggro_sim::id::{BodyId, ClassId, KindId};
use aggro_sim::level::Gates;
use aggro_sim::route::{Route, Walker, Way};
use aggro_sim::tick::Tick;

use crate::contact::{ground_distance, heading};
use crate::threat::{Threat, threats};

/// Ticks from first seeing an attack until it can be answered: 200 to 330 ms.
const REACTION: (u32, u32) = (12, 20);
/// A bot begins no strike when an attack that it has noticed lands within this many ticks.
const CAUTION: f32 = 28.0;

/// How one attack will be met.
#[derive(Clone, Copy)]
struct Answer {
    attack: Attack,
    action: &'static str,
    /// Ticks before the attack lands at which to act. Negative is too late.
    lead: f32,
    ready: Tick,
    /// The way to dodge, from the direction of the attacker.
    bearing: f32,
    given: bool,
}

pub struct Bot {
    dice: Dice,
    answers: Vec<Answer>,
    /// The enemy that the bot is after, and when it will choose again.
    quarry: Option<BodyId>,
    rethink: Tick,
    next_strike: Tick,
    /// Where the bot aims the move that it has just begun, and until when.
    aim: Option<(f32, Tick)>,
    route: Route,
}

impl Bot {
    pub fn new(seed: u64) -> Bot {
        let (rethink, next_strike, route) = Default::default();
        Bot {
            dice: Dice::new(seed),
            answers: Vec::new(),
            quarry: None,
            rethink,
            next_strike,
            aim: None,
            route,
        }
    }

    /// What to do at the tick after the one displayed.
    pub fn decide(&mut self, session: &Session) -> Controls {
        let display = session.latest();
        let Some(me) = display.me.as_ref().map(|me| &me.figure).filter(|me| me.health > 0) else {
            return Controls::default();
        };
        let (defence, danger) = self.defend(me, session);
        let mut controls = defence.unwrap_or_else(|| self.hunt(me, session, danger));
        if controls.action.is_some() {
            self.aim = controls.face.map(|face| (face, display.tick + 3));
        } else if let Some((face, _)) = self.aim.filter(|(_, until)| display.tick < *until) {
            controls.face = Some(face);
        }
        controls
    }

    fn between(&mut self, (low, high): (u32, u32)) -> u32 {
        low + self.dice.below(high - low + 1)
    }

    /// The answer that is due, if any, and whether an attack is about to land.
    fn defend(&mut self, me: &Figure, session: &Session) -> (Option<Controls>, bool) {
        let (display, mut due, mut danger) = (session.latest(), None, false);
        self.answers.retain(|answer| {
            display.tick.since(answer.ready) < 240 && answer.ready < display.tick + 60
        });
        for threat in threats(me, display, session.stage().content()) {
            let known = self.answers.iter().position(|answer| answer.attack == threat.attack);
            let at = known.unwrap_or_else(|| {
                let answer = self.plan(&threat, display.tick);
                self.answers.push(answer);
                self.answers.len() - 1
            });
            let answer = &mut self.answers[at];
            if answer.given || display.tick < answer.ready {
                continue;
            }
            danger |= threat.ticks < CAUTION;
            let motion =
                session.move_named(answer.action).filter(|motion| session.can_begin(*motion));
            if due.is_none() && motion.is_some() && threat.ticks <= answer.lead + 1.0 {
                answer.given = true;
                let face = heading(me.position, threat.from) + answer.bearing;
                due = Some(Controls::new([0.0; 2], Some(face), motion));
            }
        }
        (due, danger)
    }

    fn plan(&mut self, threat: &Threat, now: Tick) -> Answer {
        let (action, wind_up) = match self.dice.below(100) {
            0..30 if threat.parryable => ("parry", 2.0),
            30..42 if threat.guardable => ("guard", 4.0),
            _ => ("dodge", 0.0),
        };
        let lead = match self.dice.below(100) {
            0..50 => self.between((0, 3)) as f32,
            50..85 => self.between((4, 9)) as f32,
            _ => -(self.between((1, 5)) as f32),
        };
        let bearings = [FRAC_PI_2, -FRAC_PI_2, PI, 0.6, -0.6];
        let bearing = if action == "dodge" { bearings[self.dice.below(5) as usize] } else { 0.0 };
        let ready = now + self.between(REACTION);
        Answer { attack: threat.attack, action, lead: lead + wind_up, ready, bearing, given: false }
    }

    /// The enemy to go after. Half the time, the bot prefers one that targets another player.
    fn choose<'d>(&mut self, me: &Figure, display: &'d Display) -> Option<&'d Figure> {
        let living = || display.enemies.iter().filter(|enemy| enemy.health > 0);
        let kept =
            self.quarry.and_then(|id| display.enemies.binary_search_by_key(&id, |it| it.id).ok());
        let kept = kept.map(|at| &display.enemies[at]).filter(|enemy| enemy.health > 0);
        if kept.is_some() && display.tick < self.rethink {
            return kept;
        }
        let steals = self.dice.below(2) == 0;
        let cost = |enemy: &&Figure| {
            let is_anothers = enemy.target.is_some_and(|target| target != me.id);
            ground_distance(enemy.position, me.position)
                + if steals && !is_anothers { 15.0 } else { 0.0 }
        };
        let quarry = living().min_by(|a, b| cost(a).total_cmp(&cost(b)));
        self.quarry = quarry.map(|enemy| enemy.id);
        self.rethink = display.tick + self.between((90, 240));
        quarry
    }

    fn hunt(&mut self, me: &Figure, session: &Session, danger: bool) -> Controls {
        let (display, stage) = (session.latest(), session.stage());
        let (content, level) = (stage.content(), stage.level());
        let Some(quarry) = self.choose(me, display) else { return Controls::default() };
        let build = &content.classes[ClassId(me.kind as u8)].build;
        let strike = session.move_named("strike");
        let reach = strike.map_or(2.0, |strike| metres(content.motions[strike].reach()));
        let range = reach * 0.7 + metres(content.kinds[KindId(quarry.kind)].build.radius);
        let is_level = (quarry.position[1] - me.position[1]).abs() < 1.2;
        if is_level && ground_distance(me.position, quarry.position) <= range {
            let is_ready = !danger && display.tick >= self.next_strike;
            let action = strike.filter(|strike| is_ready && session.can_begin(*strike));
            if action.is_some() {
                self.next_strike = display.tick + self.between((35, 75));
            }
            return Controls::new([0.0; 2], Some(heading(me.position, quarry.position)), action);
        }
        if me.animation.is_some() {
            return Controls::default();
        }

        let walker = Walker {
            level,
            gates: Gates(display.gates),
            spot: level.nearest(units::vector(me.position)),
            radius: build.radius,
            speed: build.speed,
            jumps: false,
            now: display.tick,
        };
        match self.route.toward(walker, units::vector(quarry.position), units::length(0.5), &mut 1)
        {
            Way::Step(step) => {
                let travel = [step.x, step.z].map(|axis| metres(axis) / metres(build.speed));
                Controls::new(travel, None, None)
            }
            Way::Jump(_) | Way::Arrived | Way::GaveUp(_) => {
                self.rethink = self.rethink.min(display.tick + 20);
                Controls::default()
            }
        }
    }
}
