//! Reads what a test expects, and refuses what could never show.

use std::ops::RangeInclusive;

use aggro_sim::brain::{Brain, BrainId, NodeId, NodeKind};
use aggro_sim::content::{BodyPart, Build, Content};
use aggro_sim::hit::Outcome;
use aggro_sim::id::{BodyId, EnemyId, KindId, PartId};
use aggro_sim::math::Len;

use super::read::Scope;
use super::{Expectation, Filter, Sign, Tally, Test, Who};
use crate::reading::{Fields, Settings};
use crate::report::Problem;
use crate::schema::blocks::scripts::expect;
use crate::schema::setting::{Defaulted, Optional};
use crate::schema::unit::{LENGTH, OFFSET, Quantity, Unit, choice, named, percent, whole};
use crate::syntax::{Node, Value};

/// The bodies that a sign can show on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bearer {
    Enemy,
    /// An enemy, unless `who` names a player.
    EnemyFirst,
    Any,
    Player,
}

const SIGNS: &[(Bearer, &str)] = &[
    (Bearer::Enemy, "action add break event far near node overlap phase row state target"),
    (Bearer::EnemyFirst, "evaded guarded hit missed parried death hurt motion"),
    (Bearer::EnemyFirst, "health health-points height in meter"),
    (Bearer::Any, "aid enemies modifier reaction resting shield zone"),
    (Bearer::Player, "class"),
];

pub fn sign_words() -> impl Iterator<Item = &'static str> {
    SIGNS.iter().flat_map(|(_, words)| words.split(' '))
}

const POINTS: Quantity<i32> = whole(0..=i32::MAX as i64);
/// A body that is this near a height is at it.
const HEIGHT_SLACK: Len = Len::mm(10);

/// One value, or `LOW..HIGH`, where an end that is left out is that of `all`.
fn range<T: Copy + PartialOrd>(
    unit: Quantity<T>,
    all: RangeInclusive<T>,
) -> impl Unit<Out = RangeInclusive<T>> {
    move |text: &str| {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let end =
            |text: &str, open| if text.trim().is_empty() { Ok(open) } else { unit.read(text) };
        let range = end(low, *all.start())?..=end(high, *all.end())?;
        if range.is_empty() {
            return Err(Problem::new(
                format!("`{text}` runs backwards"),
                "put the lower number first",
            ));
        }
        Ok(range)
    }
}

/// A range that leaves out some of `all`, so that a body could be outside it.
fn narrow<T: Copy + PartialOrd>(
    unit: Quantity<T>,
    all: RangeInclusive<T>,
) -> impl Unit<Out = RangeInclusive<T>> {
    move |text: &str| {
        let read = range(unit, all.clone()).read(text)?;
        let problem = || Problem::new(format!("`{text}` takes in every value"), "narrow it");
        if read == all { Err(problem()) } else { Ok(read) }
    }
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
    pub fn expectation(&self, test: &Test, node: &'a Node) -> Option<Expectation> {
        let (cx, mut settings) = (self.cx, self.cx.settings(node, &expect::BLOCK));
        let bodies: Vec<_> = test.bodies().collect();
        let only = settings.get_as(expect::WHO, choice("body of this test", &bodies));
        let line = settings.words(&expect::SIGN);
        let never = node.title() == "no" && line.next_arg().is_some();
        let words = SIGNS
            .iter()
            .flat_map(|(bearer, words)| words.split(' ').map(move |word| (word, (word, *bearer))));
        let words: Vec<_> = words.collect();
        let word = line.arg("something to expect", choice("thing to expect", &words));
        let sign = word.and_then(|(word, bearer)| {
            let who = who(test, word, bearer, only).map_err(|it| cx.error(node.span(), it)).ok()?;
            Some((self.sign(test, who, word, line)?, who))
        });
        line.rest().first().filter(|_| sign.is_some()).into_iter().for_each(|extra| {
            cx.error(
                extra.span,
                Problem::new("this word is one too many", "write a setting as key=value"),
            );
        });
        let filter = self.filter(test, sign.as_ref(), &mut settings);
        let (after, within) = (settings.get(expect::AFTER), settings.get(expect::WITHIN));
        let times = match never {
            true => 0..=0,
            false => {
                get_range(&mut settings, expect::TIMES, range(whole(0..=100_000), 0..=u32::MAX))
            }
        };
        let percent = get_range(&mut settings, expect::PERCENT, range(percent(0..=100), 0..=100));
        settings.finish();
        if percent == (0..=100) || times == (0..=u32::MAX) {
            cx.error(node.span(), Problem::new("this could never fail", "narrow its range"));
        }
        let args = node.args.iter().map(|arg| format!(" {}", arg.text));
        let settings = node.settings().map(|it| format!(" {}={}", it.name.text, it.title()));
        let text = format!("expect{}", args.chain(settings).collect::<String>());
        let (place, ticks, (sign, who)) =
            (cx.place(node.span()), after.max(1)..=after + within, sign?);
        Some(Expectation { text, place, sign, who, filter, ticks, times, percent })
    }

    /// Reads the settings that pick out some hits or aids, each of which suits only some signs.
    fn filter(&self, test: &Test, sign: Option<&(Sign, Who)>, line: &mut Settings<'a>) -> Filter {
        fn written<'a, T>(
            line: &mut Settings<'a>,
            it: Optional<T>,
        ) -> (&'static str, Option<&'a Value>) {
            (it.name, line.value(&it))
        }
        let (by, part) = (written(line, expect::BY), written(line, expect::PART));
        let (zone, amount) = (written(line, expect::ZONE), written(line, expect::AMOUNT));
        let Some((sign, who)) = sign else { return Filter::default() };
        let cx = self.cx;
        let (suited, victims) = match sign {
            Sign::Hurt => ("by part zone amount", *who),
            Sign::Verdict(_) if matches!(who, Who::Only(BodyId::Player(_))) => {
                ("part zone amount", Who::AnyEnemy)
            }
            Sign::Verdict(_) => ("zone amount", *who),
            Sign::Aid => ("by zone amount", *who),
            Sign::Break(_) => ("by zone", *who),
            _ => ("", *who),
        };
        let suits = |(key, value): (&str, Option<&'a Value>)| {
            let is_suited = suited.split(' ').any(|it| it == key);
            if let (Some(value), false) = (value, is_suited) {
                let hint =
                    format!("it picks out some hits, as in `expect hurt {key}={}`", value.text);
                cx.error(value.span, Problem::new(format!("this sign takes no `{key}`"), hint));
            }
            value.filter(|_| is_suited)
        };
        let bodies: Vec<_> = test.bodies().collect();
        Filter {
            by: suits(by).and_then(|it| cx.read(it, choice("body of this test", &bodies))),
            part: suits(part).and_then(|it| cx.read(it, self.part(test, victims, |_| true))),
            zone: suits(zone).and_then(|it| cx.read(it, named("zone", &self.content.zones))),
            amount: suits(amount).and_then(|it| cx.read(it, narrow(POINTS, 0..=i32::MAX))),
        }
    }

    /// Every build that one of `who` may have. An add can be of any kind, and a player change class.
    fn builds(&self, test: &Test, who: Who) -> Vec<&'a Build> {
        let content = self.content;
        let kinds = content.kinds.rows().iter().map(|kind| &kind.build);
        let classes = content.classes.rows().iter().map(|class| &class.build);
        match who {
            Who::Only(BodyId::Enemy(id)) => {
                vec![&content.kinds[test.enemies[id.0 as usize].kind].build]
            }
            Who::Only(BodyId::Player(_)) => classes.collect(),
            Who::AnyEnemy => kinds.collect(),
            Who::Anyone => kinds.chain(classes).collect(),
        }
    }

    /// The kinds of those of `who` that the test places, or that its encounter spawns.
    fn kinds(&self, test: &Test, who: Who) -> Vec<KindId> {
        let placed = test.enemies.iter().zip(0..);
        let placed = placed.filter(|(_, id)| who.includes(BodyId::Enemy(EnemyId(*id))));
        let spawns = test.encounter.iter().flat_map(|id| self.content.encounters[*id].all_spawns());
        placed.map(|(enemy, _)| enemy.kind).chain(spawns.map(|spawn| spawn.kind)).collect()
    }

    /// The name of a part that one of `who` has, and that `is_fit`.
    pub fn part(
        &self,
        test: &Test,
        who: Who,
        is_fit: fn(&BodyPart) -> bool,
    ) -> impl Unit<Out = PartId> {
        let (names, builds) = (&self.content.parts, self.builds(test, who));
        move |name: &str| {
            let parts = || builds.iter().flat_map(|build| &build.parts);
            let alike = || parts().filter(|part| names[part.id] == name);
            alike().find(|part| is_fit(part)).map(|part| part.id).ok_or_else(|| {
                match alike().next() {
                    Some(_) => {
                        Problem::new(format!("`{name}` never breaks"), "give the part a `health`")
                    }
                    None => Problem::unknown("part", name, parts().map(|it| names[it.id].as_str())),
                }
            })
        }
    }

    fn sign(&self, test: &Test, who: Who, word: &str, line: &mut Fields) -> Option<Sign> {
        let (content, points) = (self.content, narrow(POINTS, 0..=i32::MAX));
        let require = |line: &Fields, name: &str, has: &dyn Fn(&Build) -> bool| {
            let is_had = self.builds(test, who).into_iter().any(has);
            if !is_had {
                let message = format!("no body that this is about has the {word} `{name}`");
                self.cx
                    .error(line.span(), Problem::new(message, "name one that has it with who=…"));
            }
            is_had.then_some(())
        };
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
            "overlap" => Sign::Overlap,
            "in" => {
                let areas = self.level.areas().iter().map(|area| area.name.as_str());
                Sign::In(line.arg("an area", choice("area", &areas.zip(0..).collect::<Vec<_>>()))?)
            }
            "enemies" => {
                let count = narrow(whole(0..=100_000), 0..=u32::MAX);
                Sign::Enemies(line.arg("a count, or a range", count)?)
            }
            "resting"
                if test.encounter.is_none_or(|id| content.encounters[id].pacing.is_none()) =>
            {
                let hint = "give the test an `encounter` that has one";
                self.cx.error(line.span(), Problem::new("`resting` needs a `director`", hint));
                return None;
            }
            "resting" => Sign::Resting,
            "death" => Sign::Death,
            "add" => Sign::Add,
            "aid" => Sign::Aid,
            "break" if line.args_left() == 0 => Sign::Break(None),
            "break" => {
                let breakable = self.part(test, who, |part| part.breakage.is_some());
                Sign::Break(Some(line.arg("a part", breakable)?))
            }
            "zone" => Sign::Zone(line.arg("a zone", named("zone", &content.zones))?),
            "class" => Sign::Class(line.arg("a class", named("class", &content.classes))?),
            "modifier" => {
                Sign::Modifier(line.arg("a modifier", named("modifier", &content.modifiers))?)
            }
            "reaction" => {
                let id = line.arg("a reaction", named("reaction", &content.reactions))?;
                require(line, &content.reactions[id], &|build| build.reaction(id).is_some())?;
                Sign::Reaction(id)
            }
            "meter" => {
                let id = line.arg("a meter", named("meter", &content.meters))?;
                require(line, &content.meters[id], &|it| it.meters.iter().any(|it| it.id == id))?;
                Sign::Count(Tally::Meter(id), line.arg("its points, or a range of them", points)?)
            }
            "shield" if line.args_left() == 0 => Sign::Count(Tally::Shield, 1..=i32::MAX),
            "shield" => Sign::Count(Tally::Shield, line.arg("its points", points)?),
            "health" => {
                let share = narrow(percent(0..=100), 0..=100);
                Sign::Count(Tally::HealthPercent, line.arg("a percentage, or a range", share)?)
            }
            "health-points" => {
                Sign::Count(Tally::HealthPoints, line.arg("points, or a range", points)?)
            }
            "height" => {
                let range =
                    line.arg("a height, or a range", narrow(OFFSET, -Len::WORLD..=Len::WORLD))?;
                Sign::Height(*range.start() - HEIGHT_SLACK..=*range.end() + HEIGHT_SLACK)
            }
            _ => {
                let brains =
                    self.kinds(test, who).into_iter().map(|kind| content.kinds[kind].brain);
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

/// Whom the sign `word` is about, when `who=` names `only`.
fn who(test: &Test, word: &str, bearer: Bearer, only: Option<BodyId>) -> Result<Who, Problem> {
    let about = |whom: &str, hint: &str| Problem::new(format!("`{word}` is about {whom}"), hint);
    match (bearer, only) {
        (Bearer::Enemy, Some(BodyId::Player(_))) => Err(about("an enemy", "`who` names a player")),
        (Bearer::Player, Some(BodyId::Enemy(_))) => Err(about("a player", "`who` names an enemy")),
        (_, Some(body)) => Ok(Who::Only(body)),
        (Bearer::Player, None) if test.players.is_empty() => {
            Err(about("a player", "add a `player`"))
        }
        (Bearer::Any | Bearer::Player, None) => Ok(Who::Anyone),
        (_, None) if !test.enemies.is_empty() || test.encounter.is_some() => Ok(Who::AnyEnemy),
        (Bearer::Enemy, None) => Err(about("an enemy", "add an `enemy`")),
        (Bearer::EnemyFirst, None) => {
            Err(about("an enemy", "add an `enemy`, or name a player with who=…"))
        }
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
