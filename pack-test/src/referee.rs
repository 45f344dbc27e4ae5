//! Counts how often each expectation's sign shows.

use aggro_pack::script::{Expectation, Sign, Test};
use aggro_sim::agent::Agent;
use aggro_sim::brain::{Decision, Effect, Happening, NodeId, NodeKind, explain};
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::timeline::Event;

use crate::fight::Fight;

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
            let is_about = |enemy: EnemyId| expected.who.is_none_or(|who| who == enemy.0 as usize);
            let enemies = || fight.enemies().filter(|enemy| is_about(enemy.id));
            let events = fight.events.iter().filter_map(|event| subject(event, &expected.sign));
            let begun = events.filter(|enemy| is_about(*enemy)).count()
                + enemies().map(|enemy| beginnings(fight, enemy, &expected.sign)).sum::<usize>();
            let stands = enemies().any(|enemy| stands(fight, enemy, &expected.sign));
            *count += (begun as u32).max((stands && !*stood).into());
            *stood = stands;
        }
    }
}

/// The enemy of which `event` shows `sign`, if it does.
fn subject(event: &Event, sign: &Sign) -> Option<EnemyId> {
    match (event, sign) {
        (Event::Effect(enemy, Effect::Signal { signal, .. }), Sign::Event(wanted))
            if signal == wanted =>
        {
            Some(*enemy)
        }
        (Event::Effect(enemy, Effect::Spawn { .. }), Sign::Add) => Some(*enemy),
        (Event::Verdict(BodyId::Player(_), verdict), Sign::Verdict(wanted))
            if verdict.outcome == *wanted =>
        {
            verdict.attack.by.enemy()
        }
        (Event::Verdict(victim, verdict), Sign::Hurt) if verdict.damage > 0 => victim.enemy(),
        (Event::Died(body), Sign::Death) => body.enemy(),
        _ => None,
    }
}

fn beginnings(fight: &Fight, enemy: &Agent, sign: &Sign) -> usize {
    let content = fight.stage.content();
    match sign {
        Sign::Node(wanted) => {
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
        Sign::Motion(wanted) => enemy
            .body
            .playing
            .iter()
            .filter(|it| it.motion == *wanted && it.start == fight.now)
            .count(),
        _ => 0,
    }
}

fn stands(fight: &Fight, enemy: &Agent, sign: &Sign) -> bool {
    let gap =
        || fight.players().map(|player| player.position().distance(enemy.body.position())).min();
    match sign {
        Sign::Node(wanted) => {
            let seen = explain(enemy, fight.stage);
            seen.active.iter().any(|node| wanted.contains(&(seen.brain, *node)))
        }
        Sign::Motion(wanted) => enemy.body.playing.is_some_and(|playing| playing.motion == *wanted),
        Sign::Target(None) => enemy.focus.target.is_some(),
        Sign::Target(Some(player)) => {
            enemy.focus.target == Some(BodyId::Player(PlayerId(*player as u32)))
        }
        Sign::Near(range) => gap().is_some_and(|gap| gap <= *range),
        Sign::Far(range) => gap().is_some_and(|gap| gap >= *range),
        Sign::Event(_) | Sign::Verdict(_) | Sign::Hurt | Sign::Death | Sign::Add => false,
    }
}
