//! Tells one fight in words, to explain a failed expectation.

use std::collections::BTreeMap;

use aggro_pack::script::{Expectation, Sign, Test, Who};
use aggro_sim::agent::Agent;
use aggro_sim::brain::{Effect, Ending, Happening, NodeId, Number, explain};
use aggro_sim::hit::{Attack, Verdict};
use aggro_sim::id::{BodyId, EnemyId};
use aggro_sim::timeline::Event;

use crate::digest::{Digest, Line};
use crate::fight::Fight;
use crate::puppet::Attempt;
use crate::referee::{count, decisions};

/// The most entries in each list that follows the story.
const REASONS: usize = 30;

pub struct Story<'a> {
    test: &'a Test,
    expected: &'a Expectation,
    lines: Digest,
    targets: BTreeMap<EnemyId, BodyId>,
    names: BTreeMap<EnemyId, String>,
    /// How each enemy stood when it was last seen.
    standing: BTreeMap<EnemyId, Agent>,
    /// The least and the most of the number that is expected, for each body in the window so far.
    extremes: BTreeMap<BodyId, (i64, i64)>,
}

/// The name of the zone that `attack` is a hit of, or else `other`.
fn source<'f>(fight: &Fight<'f>, attack: Attack, other: &'f str) -> &'f str {
    fight.zone_of(attack).map_or(other, |zone| &fight.stage.content().zones[zone].name)
}

impl<'a> Story<'a> {
    pub fn new(test: &'a Test, expected: &'a Expectation) -> Story<'a> {
        let (lines, targets, names, standing, extremes) = Default::default();
        Story { test, expected, lines, targets, names, standing, extremes }
    }

    fn name(&self, body: BodyId) -> String {
        match body {
            BodyId::Player(player) => self.test.players[player.0 as usize].name.clone(),
            BodyId::Enemy(enemy) => self.names.get(&enemy).cloned().unwrap_or_default(),
        }
    }

    fn say(&mut self, fight: &Fight, who: BodyId, what: impl std::fmt::Display) {
        self.tell_of(fight, who, what, "", false);
    }

    fn tell_of(
        &mut self,
        fight: &Fight,
        who: BodyId,
        what: impl std::fmt::Display,
        detail: &str,
        is_routine: bool,
    ) {
        let (gist, detail) = (format!("{}: {what}", self.name(who)), detail.to_owned());
        let is_in_window = self.expected.ticks.contains(&fight.now.0);
        self.lines.add(Line { tick: fight.now, gist, detail, is_in_window, is_routine });
    }

    pub fn follow(&mut self, fight: &Fight) {
        let content = fight.stage.content();
        for &Attempt { player, name, began } in &fight.attempts {
            let me = fight.players().find(|it| it.id == player);
            let playing = me.and_then(|it| it.body.playing).filter(|it| it.start == fight.now);
            let motion = playing.map(|it| it.motion).filter(|_| began == Some(true));
            let motion = motion.or_else(|| me?.data(content).move_named(name));
            let motion = motion.map_or(name, |motion| &content.motions[motion].name);
            let what = match began {
                Some(true) => format!("began {motion}"),
                Some(false) => format!("was not free to begin {motion}, or could not pay for it"),
                None => format!("is of a class that has no move {name}"),
            };
            self.say(fight, BodyId::Player(player), what);
        }
        for enemy in fight.enemies() {
            let index = enemy.id.0 as usize;
            let added = || format!("{} {index}", enemy.data(content).name);
            let name =
                || self.test.enemies.get(index).map_or_else(added, |placed| placed.name.clone());
            self.names.entry(enemy.id).or_insert_with(name);
            let is_other = |who| matches!(who, Who::Only(BodyId::Enemy(only)) if only != enemy.id);
            if !is_other(self.expected.who) {
                self.follow_enemy(fight, enemy);
            }
        }
        for zone in &fight.placed {
            self.say(fight, zone.attack.by, format!("placed {}", content.zones[zone.zone].name));
        }
        self.measure(fight);
        for event in &fight.events {
            match *event {
                Event::Verdict(victim, verdict) => {
                    self.say(fight, verdict.attack.by, self.describe(fight, victim, verdict));
                }
                Event::Aided(body, aid) => {
                    let (source, ally) = (source(fight, aid.attack, "aid"), self.name(body));
                    let what = format!("{source} on {ally}: {} healed", aid.healed);
                    self.say(fight, aid.attack.by, what);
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

    fn describe(&self, fight: &Fight, victim: BodyId, verdict: Verdict) -> String {
        let (source, victim) = (source(fight, verdict.attack, "attack"), self.name(victim));
        let outcome = format!("{:?}", verdict.outcome).to_lowercase();
        let mut said = format!("{source} on {victim}: {outcome}, {} damage", verdict.damage);
        if let Some(part) = verdict.part {
            said += &format!(" to its {}", fight.stage.content().parts[part]);
        }
        if verdict.breaks {
            said += ", which broke";
        }
        if verdict.shielded > 0 {
            said += &format!(", and {} to a shield", verdict.shielded);
        }
        said
    }

    /// Keeps the extremes of the number that is expected, in thousandths.
    fn measure(&mut self, fight: &Fight) {
        let Expectation { sign, who, ticks, .. } = self.expected;
        for it in fight.fighters().filter(|it| who.includes(it.id) && ticks.contains(&fight.now.0))
        {
            let value = match sign {
                Sign::Count(tally, _) => count(&it, *tally).map(|it| i64::from(it) * 1000),
                Sign::Height(_) => Some(Number::from(it.feet.y).0.into()),
                _ => None,
            };
            if let Some(value) = value {
                let (least, most) = self.extremes.entry(it.id).or_insert((value, value));
                (*least, *most) = (value.min(*least), value.max(*most));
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
            let brain = enemy.brain_data(content);
            let (node, what) =
                (brain.describe(decision.node, content), decision.describe(brain, content));
            let is_start = decision.what == Happening::Entered;
            let is_routine = is_start || decision.what == Happening::Exited(Ending::Done);
            let detail = if is_start { gap.as_str() } else { "" };
            self.tell_of(fight, who, format!("{node} {what}"), detail, is_routine);
        }
        self.standing.insert(enemy.id, enemy.clone());
    }

    /// The story so far, and then each enemy's last reasons.
    pub fn tell(self, fight: &Fight) -> String {
        let (stage, content) = (fight.stage, fight.stage.content());
        let mut lines = vec!["  tick".to_owned()];
        lines.extend(self.lines.tell());
        for (body, (least, most)) in self.extremes.iter().take(REASONS) {
            let [least, most] = [*least, *most].map(|it| it as f64 / 1000.0);
            lines.push(format!("{} was at {least} to {most} in that window", self.name(*body)));
        }
        for enemy in self.standing.values().take(4) {
            let (seen, brain) = (explain(enemy, stage), enemy.brain_data(content));
            let say = |node: &NodeId| brain.describe(*node, content);
            let path: Vec<_> = seen.active.iter().map(say).collect();
            let name = self.name(BodyId::Enemy(enemy.id));
            lines.push(format!("{name} at tick {}: {}", seen.tick, path.join(" > ")));
            if let Some(second) = seen.meanwhile.get(1..).filter(|path| !path.is_empty()) {
                let path: Vec<_> = second.iter().map(say).collect();
                lines.push(format!("  meanwhile: {}", path.join(" > ")));
            }
            lines.extend(seen.scores.iter().take(REASONS).map(|score| {
                let sum = score.describe(brain, content);
                format!("  scored at tick {}: {}: {sum}", score.tick, say(&score.node))
            }));
            lines.extend(seen.rejections.iter().take(REASONS).map(|lost| {
                let why = lost.reason.describe(brain, content);
                format!("  passed over at tick {}: {}: {why}", lost.tick, say(&lost.node))
            }));
        }
        lines.join("\n")
    }
}
