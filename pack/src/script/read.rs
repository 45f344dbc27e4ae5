//! Reads `test` declarations against the compiled pack.

use std::ops::RangeInclusive;

use aggro_sim::brain::{Brain, BrainId, NodeId, NodeKind};
use aggro_sim::content::Content;
use aggro_sim::hit::Outcome;
use aggro_sim::level::Level;
use aggro_sim::math::Vec3;
use aggro_sim::pack::PackData;

use super::{Cue, Deed, Expectation, Sign, Test, TestEnemy, TestPlayer, open_ground};
use crate::layers::Difficulty;
use crate::limits::{
    MAX_TEST_LINES, MAX_TEST_PLAYERS, MAX_TEST_SEEDS, MAX_TEST_TICKS, MAX_TEST_WORK,
};
use crate::reading::{Cx, Fields};
use crate::report::Problem;
use crate::schema::unit::{
    self, ANGLE, LENGTH, Quantity, Unit, choice, named, percent, ticks, whole,
};
use crate::syntax::Node;

const SIGNS: &[&str] = &[
    "action", "add", "death", "evaded", "event", "far", "guarded", "hit", "hurt", "missed",
    "motion", "near", "node", "parried", "phase", "row", "state", "target",
];

/// Every test that has no fault, in the order in which they were written.
pub fn read(cx: &Cx, data: &PackData, difficulties: &[Difficulty]) -> Vec<Test> {
    let (mut nodes, ground): (Vec<_>, _) = (cx.declarations.all("test").collect(), open_ground());
    nodes.sort_by_key(|node| node.span());
    let one = |node: &Node| {
        let level = cx.fields(node).get("difficulty", named("difficulty", &data.difficulties));
        let declarations = &difficulties[usize::from(level.unwrap_or_default().0)].declarations;
        test(&Cx { declarations, ..*cx }, data, &ground, node)
    };
    nodes.into_iter().filter_map(one).collect()
}

fn time(least: i64) -> Quantity<u32> {
    ticks(least..=MAX_TEST_TICKS.into())
}

/// One value, or `LOW..HIGH`, either end of which may be left out.
fn range(unit: Quantity<u32>, most: u32) -> impl Unit<Out = RangeInclusive<u32>> {
    move |text: &str| {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let end =
            |text: &str, open| if text.trim().is_empty() { Ok(open) } else { unit.read(text) };
        let range = end(low, 0)?..=end(high, most)?;
        if range.is_empty() {
            return Err(Problem::new(
                format!("`{text}` runs backwards"),
                "put the lower number first",
            ));
        }
        Ok(range)
    }
}

struct Setting<'a> {
    cx: &'a Cx<'a>,
    content: &'a Content,
    level: &'a Level,
}

fn test(cx: &Cx, data: &PackData, ground: &Level, node: &Node) -> Option<Test> {
    let (before, mut fields) = (cx.errors(), cx.fields(node));
    fields.next_arg();
    let difficulty =
        fields.get("difficulty", named("difficulty", &data.difficulties)).unwrap_or_default();
    let level = fields.get("level", named("level", &data.levels));
    let setting = Setting {
        cx,
        content: &data.difficulties[difficulty],
        level: level.map_or(ground, |id| &data.levels[id]),
    };
    let mut test = Test {
        name: node.title().to_owned(),
        place: cx.place(node.span()),
        difficulty,
        level,
        attack_slots: fields.get("attack-slots", whole(1..=255)),
        seeds: fields.get_or("seeds", whole(1..=MAX_TEST_SEEDS.into()), "10"),
        enemies: setting.lines(&mut fields, "enemy", |line| setting.enemy(line)),
        players: setting.lines(&mut fields, "player", |line| setting.player(line)),
        expectations: Vec::new(),
    };
    let (cast_is_whole, lines) = (cx.errors() == before, fields.all("expect"));
    let fault =
        |message: String, hint: &str| cx.error(node.title_span(), Problem::new(message, hint));
    if node.size() > MAX_TEST_LINES || test.players.len() > MAX_TEST_PLAYERS {
        let limit = format!(
            "a test may have at most {MAX_TEST_PLAYERS} players and {MAX_TEST_LINES} lines and settings"
        );
        fault(limit, "split it");
    } else if cast_is_whole && (test.enemies.is_empty() || lines.is_empty()) {
        fault("a test needs an `enemy` and an `expect`".into(), "without both it could not fail");
    } else if cast_is_whole {
        test.expectations =
            lines.into_iter().filter_map(|line| setting.expectation(&test, line)).collect();
    }
    fields.finish();
    let bodies = (test.enemies.len() + test.players.len()) as u64;
    if u64::from(test.seeds) * u64::from(test.ticks()) * bodies > MAX_TEST_WORK {
        let message = format!("seeds × ticks × bodies may be at most {MAX_TEST_WORK}");
        fault(message, "use fewer seeds, or a shorter `within`");
    }
    (cx.errors() == before).then_some(test)
}

impl<'a> Setting<'a> {
    fn lines<T>(
        &self,
        fields: &mut Fields<'a>,
        key: &'a str,
        read: impl Fn(&mut Fields<'a>) -> Option<T>,
    ) -> Vec<T> {
        fields.each(key, read).into_iter().map(|(_, value)| value).collect()
    }

    fn place(&self, line: &mut Fields<'a>) -> Option<Vec3> {
        let values = line.rest();
        crate::level::place(self.cx, self.level, line.span(), values)
    }

    fn at(&self, line: &mut Fields<'a>) -> Option<Vec3> {
        line.require("at");
        self.lines(line, "at", |at| self.place(at)).pop()
    }

    fn enemy(&self, line: &mut Fields<'a>) -> Option<TestEnemy> {
        let kind = line.arg("a kind of enemy", named("enemy", &self.content.kinds));
        let (at, name, facing) =
            (self.at(line), line.get("name", unit::name), line.get("facing", ANGLE));
        let health = line.get_or("health", percent(1..=100), "100");
        let name = name.or_else(|| Some(self.content.kinds[kind?].name.clone()))?;
        Some(TestEnemy { name, kind: kind?, at: at?, facing, health })
    }

    fn player(&self, line: &mut Fields<'a>) -> Option<TestPlayer> {
        let class = line.get("class", named("class", &self.content.classes)).unwrap_or_default();
        let moves: Vec<_> = self.content.classes[class]
            .moves
            .iter()
            .map(|(name, id)| (name.as_str(), *id))
            .collect();
        let mut cues = Vec::new();
        let mut add = |key, deed: &dyn Fn(&mut Fields<'a>) -> Option<Deed>| {
            cues.extend(self.lines(line, key, |cue| {
                let (deed, tick) = (deed(cue), cue.get_or("after", time(0), "0").max(1));
                let every = cue.get("every", time(1));
                Some(Cue { tick, every, deed: deed? })
            }));
        };
        add("do", &|cue| {
            cue.arg("a move of the player's class", choice("move", &moves)).map(Deed::Begin)
        });
        add("walk", &|cue| self.place(cue).map(Deed::Walk));
        add("follow", &|cue| Some(Deed::Follow(cue.get_or("range", LENGTH, "1.5"))));
        let (name, at) = (line.get_or("name", unit::name, "player"), self.at(line));
        let health = line.get_or("health", percent(1..=60_000), "100");
        Some(TestPlayer { name, class, at: at?, health, cues })
    }

    fn expectation(&self, test: &Test, node: &'a Node) -> Option<Expectation> {
        let (cx, mut line) = (self.cx, self.cx.fields(node));
        let never = node.title() == "no" && line.next_arg().is_some();
        let enemies: Vec<_> =
            test.enemies.iter().map(|enemy| enemy.name.as_str()).zip(0..).collect();
        let who = line.get("who", choice("enemy of this test", &enemies));
        let words: Vec<_> = SIGNS.iter().map(|word| (*word, *word)).collect();
        let word = line.arg("something to expect", choice("thing to expect", &words));
        let sign = word.and_then(|word| self.sign(test, who, word, &mut line));
        line.rest().first().filter(|_| sign.is_some()).into_iter().for_each(|extra| {
            cx.error(
                extra.span,
                Problem::new("this word is one too many", "write a setting as key=value"),
            );
        });
        let (after, within) =
            (line.get_or("after", time(0), "0"), line.get_or("within", time(1), "5s"));
        let times = match never {
            true => 0..=0,
            false => line.get("times", range(whole(0..=100_000), u32::MAX)).unwrap_or(1..=u32::MAX),
        };
        let percent = line.get("percent", range(percent(0..=100), 100)).unwrap_or(100..=100);
        line.finish();
        if percent == (0..=100) || times == (0..=u32::MAX) {
            cx.error(node.span(), Problem::new("this could never fail", "narrow its range"));
        }
        let args = node.args.iter().map(|arg| format!(" {}", arg.text));
        let settings = node.settings().map(|it| format!(" {}={}", it.name.text, it.title()));
        let text = format!("expect{}", args.chain(settings).collect::<String>());
        let (place, ticks) = (cx.place(node.span()), after.max(1)..=after + within);
        Some(Expectation { text, place, sign: sign?, who, ticks, times, percent })
    }

    fn sign(&self, test: &Test, who: Option<usize>, word: &str, line: &mut Fields) -> Option<Sign> {
        let content = self.content;
        Some(match word {
            "motion" => Sign::Motion(line.arg("a motion", named("motion", &content.motions))?),
            "event" => Sign::Event(line.arg("an event", named("event", &content.brains.signals))?),
            "near" | "far" if test.players.is_empty() => {
                self.cx.error(
                    line.span(),
                    Problem::new(format!("`{word}` measures to a player"), "add a `player`"),
                );
                return None;
            }
            "near" => Sign::Near(line.arg("a distance", LENGTH)?),
            "far" => Sign::Far(line.arg("a distance", LENGTH)?),
            "target" if line.args_left() == 0 => Sign::Target(None),
            "target" => {
                let players: Vec<_> =
                    test.players.iter().map(|it| it.name.as_str()).zip(0..).collect();
                Sign::Target(Some(line.arg("a player", choice("player of this test", &players))?))
            }
            "hit" => Sign::Verdict(Outcome::Hit),
            "evaded" => Sign::Verdict(Outcome::Evaded),
            "guarded" => Sign::Verdict(Outcome::Guarded),
            "parried" => Sign::Verdict(Outcome::Parried),
            "missed" => Sign::Verdict(Outcome::Missed),
            "hurt" => Sign::Hurt,
            "death" => Sign::Death,
            "add" => Sign::Add,
            _ => {
                let cast = test
                    .enemies
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| who.is_none_or(|who| who == *index));
                let brains = cast.map(|(_, enemy)| content.kinds[enemy.kind].brain);
                let known: Vec<_> = brains.flat_map(|brain| labels(content, brain, word)).collect();
                Sign::Node(line.arg("a name", |name: &str| {
                    let found = known.iter().filter(|(label, _)| *label == name).map(|(_, at)| *at);
                    let labels = known.iter().map(|(label, _)| *label);
                    let unknown =
                        || Problem::unknown(&format!("{word} of this enemy:"), name, labels);
                    Some(found.collect::<Vec<_>>())
                        .filter(|found| !found.is_empty())
                        .ok_or_else(unknown)
                })?)
            }
        })
    }
}

/// Each node of a brain that is a `word`, with what it can be called.
fn labels<'c>(content: &'c Content, id: BrainId, word: &str) -> Vec<(&'c str, (BrainId, NodeId))> {
    let brain: &Brain = &content.brains.brains[id];
    let is_sort = |node: NodeId| match brain.nodes[node].kind {
        _ if word == "node" => true,
        NodeKind::Action { .. } => word == "action",
        NodeKind::State(_) => matches!(word, "state" | "phase"),
        NodeKind::Row(_) => word == "row",
        _ => false,
    };
    let words = brain.nodes.iter().map(|(node, _)| (node, brain.word(node, content)));
    let actions =
        words.filter(|(node, _)| matches!(brain.nodes[*node].kind, NodeKind::Action { .. }));
    let all = actions.chain(brain.names.iter().map(|(node, name)| (*node, name.as_str())));
    all.filter(|(node, _)| is_sort(*node)).map(|(node, name)| (name, (id, node))).collect()
}
