//! Tells one fight in words, to explain a failed expectation.

use std::collections::{BTreeMap, VecDeque};

use aggro_pack::script::{Expectation, Test};
use aggro_sim::agent::Agent;
use aggro_sim::brain::{Effect, Happening, NodeId, Number, explain};
use aggro_sim::id::{BodyId, EnemyId};
use aggro_sim::timeline::Event;

use crate::fight::Fight;
use crate::referee::decisions;

/// The latest lines of a story that are told.
const LINES: usize = 30;

pub struct Story<'a> {
    test: &'a Test,
    expected: &'a Expectation,
    lines: VecDeque<String>,
    forgotten: usize,
    targets: BTreeMap<EnemyId, BodyId>,
    names: BTreeMap<EnemyId, String>,
    /// How each enemy stood when it was last seen.
    standing: BTreeMap<EnemyId, Agent>,
}

impl<'a> Story<'a> {
    pub fn new(test: &'a Test, expected: &'a Expectation) -> Story<'a> {
        let (lines, targets, names, standing) = Default::default();
        Story { test, expected, lines, forgotten: 0, targets, names, standing }
    }

    fn name(&self, body: BodyId) -> String {
        match body {
            BodyId::Player(player) => self.test.players[player.0 as usize].name.clone(),
            BodyId::Enemy(enemy) => self.names.get(&enemy).cloned().unwrap_or_default(),
        }
    }

    fn say(&mut self, fight: &Fight, who: BodyId, what: impl std::fmt::Display) {
        self.lines.push_back(format!("{:>6}  {}: {what}", fight.now, self.name(who)));
        if self.lines.len() > LINES {
            self.lines.pop_front();
            self.forgotten += 1;
        }
    }

    pub fn follow(&mut self, fight: &Fight) {
        let content = fight.stage.content();
        for &(player, motion, began) in &fight.attempts {
            let verb = if began { "began" } else { "was not free to begin" };
            let what = format!("{verb} {}", content.motions[motion].name);
            self.say(fight, BodyId::Player(player), what);
        }
        for enemy in fight.enemies() {
            let index = enemy.id.0 as usize;
            let added = || format!("{} {index}", enemy.data(content).name);
            let name =
                || self.test.enemies.get(index).map_or_else(added, |placed| placed.name.clone());
            self.names.entry(enemy.id).or_insert_with(name);
            if self.expected.who.is_none_or(|who| who == index) {
                self.follow_enemy(fight, enemy);
            }
        }
        for event in &fight.events {
            match *event {
                Event::Verdict(victim, verdict) => {
                    let (outcome, victim) =
                        (format!("{:?}", verdict.outcome).to_lowercase(), self.name(victim));
                    self.say(
                        fight,
                        verdict.attack.by,
                        format!("attack on {victim}: {outcome}, {} damage", verdict.damage),
                    );
                }
                Event::Limit(body, limit) => {
                    self.say(fight, body, format!("reached the limit {}", limit.name()));
                }
                Event::Died(body) => self.say(fight, body, "died"),
                Event::Effect(enemy, Effect::Signal { signal, .. }) => {
                    self.say(
                        fight,
                        BodyId::Enemy(enemy),
                        format!("event {}", content.brains.signals[signal]),
                    );
                }
                Event::Effect(enemy, Effect::GaveUp(_)) => {
                    self.say(fight, BodyId::Enemy(enemy), "found no way to go")
                }
                _ => {}
            }
        }
    }

    fn follow_enemy(&mut self, fight: &Fight, enemy: &Agent) {
        let (content, who) = (fight.stage.content(), BodyId::Enemy(enemy.id));
        let before = match enemy.focus.target {
            Some(target) => self.targets.insert(enemy.id, target),
            None => self.targets.remove(&enemy.id),
        };
        if before != enemy.focus.target {
            let target = enemy.focus.target.map_or("no one".to_owned(), |target| self.name(target));
            self.say(fight, who, format!("targets {target}"));
        }
        let gap =
            fight.players().map(|player| player.position().distance(enemy.body.position())).min();
        let gap = gap.map_or(String::new(), |gap| {
            format!(", {} m from a player", Number(Number::from(gap).0 / 100 * 100))
        });
        for decision in decisions(fight, enemy) {
            let node = enemy.brain_data(content).describe(decision.node, content);
            let what = match decision.what {
                Happening::Entered => format!("began{gap}"),
                Happening::Exited(ending) => format!("{ending:?}").to_lowercase(),
                _ => "cut in".to_owned(),
            };
            self.say(fight, who, format!("{node} {what}"));
        }
        self.standing.insert(enemy.id, enemy.clone());
    }

    /// The story so far, and then each enemy's last reasons.
    pub fn tell(self, fight: &Fight) -> String {
        let (stage, content) = (fight.stage, fight.stage.content());
        let mut lines = vec!["  tick".to_owned()];
        lines.extend(
            (self.forgotten > 0).then(|| format!("     …  {} earlier lines", self.forgotten)),
        );
        lines.extend(self.lines.iter().cloned());
        for enemy in self.standing.values().take(4) {
            let (seen, brain) = (explain(enemy, stage), enemy.brain_data(content));
            let say = |node: &NodeId| brain.describe(*node, content);
            let path: Vec<_> = seen.active.iter().map(say).collect();
            let name = self.name(BodyId::Enemy(enemy.id));
            lines.push(format!("{name} at tick {}: {}", seen.tick, path.join(" > ")));
            lines.extend(seen.rejections.iter().take(LINES).map(|lost| {
                let why = lost.reason.describe(brain, content);
                format!("  passed over at tick {}: {}: {why}", lost.tick, say(&lost.node))
            }));
        }
        lines.join("\n")
    }
}
