//! Counts how often each expectation's sign shows.

use aggro_pack::script::{Expectation, Filter, Sign, Tally, Test};
use aggro_sim::agent::Agent;
use aggro_sim::brain::{Decision, Effect, Happening, NodeId, NodeKind, explain};
use aggro_sim::hit::Attack;
use aggro_sim::id::{BodyId, MotionId, PartId, PlayerId};
use aggro_sim::timeline::Event;

use crate::fight::{Fight, Fighter};

pub struct Referee<'a> {
    expectations: &'a [Expectation],
    /// For each, the count so far and whether its sign stood at the last tick.
    tallies: Vec<(u32, bool)>,
}

/// What an enemy decided in the latest tick, in order.
pub fn decisions<'e>(fight: &Fight, enemy: &'e Agent) -> Vec<&'e Decision> {
    let all = enemy.tracer.get().into_iter().flat_map(|trace| trace.decisions().rev());
    // A blow that lands between two ticks is stamped with the later one.
    let recent = all.take_while(|decision| decision.tick >= fight.now);
    let mut recent: Vec<_> = recent.filter(|decision| decision.tick == fight.now).collect();
    recent.reverse();
    recent
}

impl<'a> Referee<'a> {
    pub fn new(test: &'a Test) -> Referee<'a> {
        Referee {
            expectations: &test.expectations,
            tallies: vec![(0, false); test.expectations.len()],
        }
    }

    pub fn counts(&self) -> impl Iterator<Item = u32> {
        self.tallies.iter().map(|(count, _)| *count)
    }

    /// A sign counts each time that it begins, and once if it already stands as the window opens.
    pub fn follow(&mut self, fight: &Fight) {
        for (expected, (count, stood)) in self.expectations.iter().zip(&mut self.tallies) {
            if !expected.ticks.contains(&fight.now.0) {
                continue;
            }
            let Expectation { sign, who, filter, .. } = expected;
            let told = fight.events.iter().filter_map(|event| subject(fight, event, sign, filter));
            let placed =
                fight.placed.iter().filter(|it| matches!(sign, Sign::Zone(id) if *id == it.zone));
            let subjects = told.chain(placed.map(|zone| zone.attack.by));
            let fighters = || fight.fighters().filter(|it| who.includes(it.id));
            let begun = subjects.filter(|body| who.includes(*body)).count()
                + fighters().map(|it| beginnings(fight, &it, sign)).sum::<usize>();
            let stands = fighters().any(|it| stands(fight, &it, sign).unwrap_or(false));
            *count += (begun as u32).max((stands && !*stood).into());
            *stood = stands;
        }
    }
}

/// The body of which `event` shows `sign`, if it does.
fn subject(fight: &Fight, event: &Event, sign: &Sign, filter: &Filter) -> Option<BodyId> {
    let passes = |attack: Attack, part: Option<PartId>, amount: i32| {
        filter.by.is_none_or(|by| by == attack.by)
            && filter.part.is_none_or(|wanted| part == Some(wanted))
            && filter.zone.is_none_or(|zone| fight.zone_of(attack) == Some(zone))
            && filter.amount.as_ref().is_none_or(|range| range.contains(&amount))
    };
    match (event, sign) {
        (Event::Effect(enemy, Effect::Signal { signal, .. }), Sign::Event(wanted)) => {
            (signal == wanted).then_some(BodyId::Enemy(*enemy))
        }
        (Event::Effect(enemy, Effect::Spawn { .. }), Sign::Add) => Some(BodyId::Enemy(*enemy)),
        (Event::Died(body), Sign::Death) => Some(*body),
        (Event::Aided(body, aid), Sign::Aid) => {
            passes(aid.attack, None, aid.healed).then_some(*body)
        }
        (Event::Verdict(victim, it), _) if passes(it.attack, it.part, it.damage) => match sign {
            Sign::Verdict(wanted) => {
                let concerns_a_player = victim.player().or(it.attack.by.player()).is_some();
                (it.outcome == *wanted && concerns_a_player).then_some(it.attack.by)
            }
            Sign::Hurt => (it.damage > 0).then_some(*victim),
            Sign::Break(part) => {
                (it.breaks && (part.is_none() || *part == it.part)).then_some(*victim)
            }
            _ => None,
        },
        _ => None,
    }
}

/// The motion that a body plays to show `sign`, if that is how it shows.
fn motion_of(fighter: &Fighter, sign: &Sign) -> Option<MotionId> {
    match sign {
        Sign::Motion(motion) => Some(*motion),
        Sign::Reaction(reaction) => fighter.build.reaction(*reaction),
        _ => None,
    }
}

fn beginnings(fight: &Fight, fighter: &Fighter, sign: &Sign) -> usize {
    let content = fight.stage.content();
    match (sign, fighter.enemy) {
        (Sign::Node(wanted), Some(enemy)) => {
            let (id, nodes) = (enemy.data(content).brain, &enemy.brain_data(content).nodes);
            // A row or a tree has no record of its own, so each action beneath it counts.
            let is_wanted = |decision: &&Decision| {
                let covers = |&(brain, node): &(_, NodeId)| {
                    let whole = || {
                        !matches!(nodes[node].kind, NodeKind::State(_) | NodeKind::Delegate { .. })
                    };
                    brain == id
                        && (node == decision.node
                            || (whole() && (node..nodes[node].end).contains(&decision.node)))
                };
                decision.what == Happening::Entered && wanted.iter().any(covers)
            };
            decisions(fight, enemy).into_iter().filter(is_wanted).count()
        }
        _ => {
            let begun = fighter.body.playing.filter(|it| it.start == fight.now);
            begun.is_some_and(|it| Some(it.motion) == motion_of(fighter, sign)).into()
        }
    }
}

/// Whether `sign` is so of a body now. It is `None` where the body cannot show it.
fn stands(fight: &Fight, fighter: &Fighter, sign: &Sign) -> Option<bool> {
    let Fighter { body, enemy, .. } = *fighter;
    let gap = || fight.players().map(|player| player.position().distance(body.position())).min();
    Some(match sign {
        Sign::Node(wanted) => {
            let seen = explain(enemy?, fight.stage);
            let mut active = seen.active.iter().chain(&seen.meanwhile);
            active.any(|node| wanted.contains(&(seen.brain, *node)))
        }
        Sign::Motion(_) | Sign::Reaction(_) => {
            // A motion that a late blow forces begins at the next tick, and is counted then.
            body.playing.filter(|it| it.start <= fight.now)?.motion == motion_of(fighter, sign)?
        }
        Sign::Target(None) => enemy?.focus.target.is_some(),
        Sign::Target(Some(player)) => {
            enemy?.focus.target? == BodyId::Player(PlayerId(*player as u32))
        }
        Sign::Near(range) => gap()? <= *range,
        Sign::Far(range) => gap()? >= *range,
        Sign::Modifier(wanted) => body.modifiers().any(|own| own == *wanted),
        Sign::Class(wanted) => fighter.player?.class == *wanted,
        Sign::Count(tally, range) => range.contains(&count(fighter, *tally)?),
        Sign::Height(range) => range.contains(&fighter.feet.y),
        Sign::In(area) => fight.stage.level().areas()[*area].contains(fighter.feet),
        Sign::Overlap => {
            let mut others =
                fight.fighters().filter(|it| it.id != fighter.id && it.body.is_alive());
            let reach = |other: &Fighter| (fighter.build.radius + other.build.radius).scaled(3, 4);
            body.is_alive() && others.any(|other| fighter.feet.within(other.feet, reach(&other)))
        }
        Sign::Enemies(range) => {
            range.contains(&(fight.enemies().filter(|it| it.body.is_alive()).count() as u32))
        }
        Sign::Resting => fight.is_resting(),
        Sign::Event(_) | Sign::Verdict(_) | Sign::Hurt | Sign::Death | Sign::Add => false,
        Sign::Break(_) | Sign::Aid | Sign::Zone(_) => false,
    })
}

pub fn count(Fighter { body, build, .. }: &Fighter, tally: Tally) -> Option<i32> {
    match tally {
        Tally::HealthPercent => Some(body.health_percent().into()),
        Tally::HealthPoints => Some(body.health),
        Tally::Shield => Some(body.shield()),
        Tally::Meter(meter) => body.meter(meter, build),
    }
}
