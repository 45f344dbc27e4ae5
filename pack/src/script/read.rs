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
use crate::limits::{MAX_TEST_LINES, MAX_TEST_PLAYERS, MAX_TEST_WORK};
use crate::reading::{Cx, Fields, Settings};
use crate::report::Problem;
use crate::schema::Block;
use crate::schema::blocks::scripts::{
    do_move, expect, follow, player, test, test_enemy, timed, walk,
};
use crate::schema::setting::{Defaulted, Setting};
use crate::schema::types::Place;
use crate::schema::unit::{LENGTH, Quantity, Unit, choice, named, percent, whole};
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
        let level = cx
            .settings(node, &test::BLOCK)
            .get_as(test::DIFFICULTY, named("difficulty", &data.difficulties));
        let declarations = &difficulties[usize::from(level.unwrap_or_default().0)].declarations;
        read_test(&Cx { declarations, ..*cx }, data, &ground, node)
    };
    nodes.into_iter().filter_map(one).collect()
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

/// What the lines of one test may refer to.
struct Scope<'a> {
    cx: &'a Cx<'a>,
    content: &'a Content,
    level: &'a Level,
}

fn read_test(cx: &Cx, data: &PackData, ground: &Level, node: &Node) -> Option<Test> {
    let (before, mut settings) = (cx.errors(), cx.settings(node, &test::BLOCK));
    settings.words(&test::NAME).next_arg();
    let difficulty = settings
        .get_as(test::DIFFICULTY, named("difficulty", &data.difficulties))
        .unwrap_or_default();
    let level = settings.get_as(test::LEVEL, named("level", &data.levels));
    let scope = Scope {
        cx,
        content: &data.difficulties[difficulty],
        level: level.map_or(ground, |id| &data.levels[id]),
    };
    let mut test = Test {
        name: node.title().to_owned(),
        place: cx.place(node.span()),
        difficulty,
        level,
        attack_slots: settings.get(test::ATTACK_SLOTS),
        seeds: settings.get(test::SEEDS),
        enemies: each(&mut settings, &test_enemy::BLOCK, |line| scope.enemy(line)),
        players: each(&mut settings, &player::BLOCK, |line| scope.player(line)),
        expectations: Vec::new(),
    };
    let (bodies_are_sound, lines) = (cx.errors() == before, settings.lines(&expect::BLOCK));
    let fault =
        |message: String, hint: &str| cx.error(node.title_span(), Problem::new(message, hint));
    if node.size() > MAX_TEST_LINES || test.players.len() > MAX_TEST_PLAYERS {
        let limit = format!(
            "a test may have at most {MAX_TEST_PLAYERS} players and {MAX_TEST_LINES} lines and settings"
        );
        fault(limit, "split it");
    } else if bodies_are_sound && (test.enemies.is_empty() || lines.is_empty()) {
        fault("a test needs an `enemy` and an `expect`".into(), "without both it could not fail");
    } else if bodies_are_sound {
        test.expectations =
            lines.into_iter().filter_map(|line| scope.expectation(&test, line)).collect();
    }
    settings.finish();
    let bodies = (test.enemies.len() + test.players.len()) as u64;
    if u64::from(test.seeds) * u64::from(test.ticks()) * bodies > MAX_TEST_WORK {
        let message = format!("seeds × ticks × bodies may be at most {MAX_TEST_WORK}");
        fault(message, "use fewer seeds, or a shorter `within`");
    }
    (cx.errors() == before).then_some(test)
}

fn each<'a, T>(
    settings: &mut Settings<'a>,
    block: &'static Block,
    read: impl FnMut(&mut Settings<'a>) -> Option<T>,
) -> Vec<T> {
    settings.each(block, read).into_iter().map(|(_, value)| value).collect()
}

/// A setting that is one number or a range of them, or else its declared default.
fn get_range<T>(
    line: &mut Settings,
    setting: Defaulted<T>,
    unit: impl Unit<Out = RangeInclusive<u32>>,
) -> RangeInclusive<u32> {
    let default = setting.default_text().and_then(|text| unit.read(text).ok());
    line.get_as(setting, unit).or(default).expect("a declared default is a value of its type")
}

impl<'a> Scope<'a> {
    fn place<A>(&self, line: &mut Settings<'a>, setting: Setting<Place, A>) -> Option<Vec3> {
        let (span, values) = line.values(&setting)?;
        crate::level::place(self.cx, self.level, span, values)
    }

    fn enemy(&self, line: &mut Settings<'a>) -> Option<TestEnemy> {
        let kind = line.get_as(test_enemy::KIND, named("enemy", &self.content.kinds));
        let (at, name) = (self.place(line, test_enemy::AT), line.get(test_enemy::NAME));
        let (facing, health) = (line.get(test_enemy::FACING), line.get(test_enemy::HEALTH));
        let name = name.or_else(|| Some(self.content.kinds[kind?].name.clone()))?;
        Some(TestEnemy { name, kind: kind?, at: at?, facing, health })
    }

    fn player(&self, line: &mut Settings<'a>) -> Option<TestPlayer> {
        let class = line.get_as(player::CLASS, named("class", &self.content.classes));
        let class = class.unwrap_or_default();
        let moves = self.content.classes[class].moves.iter();
        let moves: Vec<_> = moves.map(|(name, id)| (name.as_str(), *id)).collect();
        let mut cues = Vec::new();
        let mut add = |block, deed: &dyn Fn(&mut Settings<'a>) -> Option<Deed>| {
            cues.extend(each(line, block, |cue| {
                let (deed, tick) = (deed(cue), cue.get(timed::AFTER).max(1));
                let every = cue.get(timed::EVERY);
                Some(Cue { tick, every, deed: deed? })
            }));
        };
        add(&do_move::BLOCK, &|cue| {
            cue.get_as(do_move::MOVE, choice("move", &moves)).map(Deed::Begin)
        });
        add(&walk::BLOCK, &|cue| self.place(cue, walk::PLACE).map(Deed::Walk));
        add(&follow::BLOCK, &|cue| Some(Deed::Follow(cue.get(follow::RANGE))));
        let (name, at) = (line.get(player::NAME), self.place(line, player::AT));
        let health = line.get(player::HEALTH);
        Some(TestPlayer { name, class, at: at?, health, cues })
    }

    fn expectation(&self, test: &Test, node: &'a Node) -> Option<Expectation> {
        let (cx, mut settings) = (self.cx, self.cx.settings(node, &expect::BLOCK));
        let enemies: Vec<_> =
            test.enemies.iter().map(|enemy| enemy.name.as_str()).zip(0..).collect();
        let who = settings.get_as(expect::WHO, choice("enemy of this test", &enemies));
        let line = settings.words(&expect::SIGN);
        let never = node.title() == "no" && line.next_arg().is_some();
        let words: Vec<_> = SIGNS.iter().map(|word| (*word, *word)).collect();
        let word = line.arg("something to expect", choice("thing to expect", &words));
        let sign = word.and_then(|word| self.sign(test, who, word, line));
        line.rest().first().filter(|_| sign.is_some()).into_iter().for_each(|extra| {
            cx.error(
                extra.span,
                Problem::new("this word is one too many", "write a setting as key=value"),
            );
        });
        let (after, within) = (settings.get(expect::AFTER), settings.get(expect::WITHIN));
        let times = match never {
            true => 0..=0,
            false => get_range(&mut settings, expect::TIMES, range(whole(0..=100_000), u32::MAX)),
        };
        let percent = get_range(&mut settings, expect::PERCENT, range(percent(0..=100), 100));
        settings.finish();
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
                let enemies = test
                    .enemies
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| who.is_none_or(|who| who == *index));
                let brains = enemies.map(|(_, enemy)| content.kinds[enemy.kind].brain);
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
