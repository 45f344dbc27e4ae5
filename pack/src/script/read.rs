//! Reads `test` declarations against the compiled pack.

use aggro_sim::content::Content;
use aggro_sim::level::Level;
use aggro_sim::math::Vec3;
use aggro_sim::pack::PackData;

use super::{Test, TestEnemy, TestPlayer, open_ground};
use crate::layers::Difficulty;
use crate::limits::{MAX_TEST_LINES, MAX_TEST_PLAYERS, MAX_TEST_WORK};
use crate::reading::{Cx, Settings};
use crate::report::Problem;
use crate::schema::Block;
use crate::schema::blocks::scripts::{expect, player, test, test_enemy};
use crate::schema::setting::Setting;
use crate::schema::types::Place;
use crate::schema::unit::named;
use crate::syntax::Node;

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

/// What the lines of one test may refer to.
pub(super) struct Scope<'a> {
    pub cx: &'a Cx<'a>,
    pub content: &'a Content,
    pub level: &'a Level,
}

fn read_test(cx: &Cx, data: &PackData, ground: &Level, node: &Node) -> Option<Test> {
    let (before, mut settings) = (cx.errors(), cx.settings(node, &test::BLOCK));
    settings.words(&test::NAME).next_arg();
    let difficulty = settings
        .get_as(test::DIFFICULTY, named("difficulty", &data.difficulties))
        .unwrap_or_default();
    let encounters = &data.difficulties[difficulty].encounters;
    let encounter = settings.get_as(test::ENCOUNTER, named("encounter", encounters));
    let own_level = settings.get_as(test::LEVEL, named("level", &data.levels));
    let level = encounter.map(|id| encounters[id].level).or(own_level);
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
        encounter,
        attack_slots: settings.get(test::ATTACK_SLOTS),
        seeds: settings.get(test::SEEDS),
        enemies: each(&mut settings, &test_enemy::BLOCK, |line| scope.enemy(line)),
        players: Vec::new(),
        expectations: Vec::new(),
    };
    // A player's script may name any body, so every body is read before any script.
    let mut scripts = Vec::new();
    for node in settings.lines(&player::BLOCK) {
        let mut line = cx.settings(node, &player::BLOCK);
        test.players.push(scope.player(&mut line));
        scripts.push(line);
    }
    for (index, line) in scripts.into_iter().enumerate() {
        test.players[index].cues = line.read(|line| scope.cues(&test, index, line));
    }
    let (bodies_are_sound, lines) = (cx.errors() == before, settings.lines(&expect::BLOCK));
    let fault =
        |message: String, hint: &str| cx.error(node.title_span(), Problem::new(message, hint));
    if node.size() > MAX_TEST_LINES || test.players.len() > MAX_TEST_PLAYERS {
        let limit = format!(
            "a test may have at most {MAX_TEST_PLAYERS} players and {MAX_TEST_LINES} lines and settings"
        );
        fault(limit, "split it");
    } else if encounter.is_some() && (own_level.is_some() || !test.enemies.is_empty()) {
        let hint = "drop the test's `level` and `enemy` lines, or its `encounter`";
        fault("an encounter brings its own level and enemies".into(), hint);
    } else if bodies_are_sound && (test.bodies().next().is_none() || lines.is_empty()) {
        fault("a test needs a body and an `expect`".into(), "without both it could not fail");
    } else if bodies_are_sound {
        test.expectations =
            lines.into_iter().filter_map(|line| scope.expectation(&test, line)).collect();
    }
    settings.finish();
    let spawns = encounter.into_iter().flat_map(|id| encounters[id].all_spawns());
    let spawned: usize = spawns.map(|spawn| usize::from(spawn.count)).sum();
    let bodies = (test.enemies.len() + spawned + test.players.len()) as u64;
    if u64::from(test.seeds) * u64::from(test.ticks()) * bodies > MAX_TEST_WORK {
        let message = format!("seeds × ticks × bodies may be at most {MAX_TEST_WORK}");
        fault(message, "use fewer seeds, or a shorter `within`");
    }
    (cx.errors() == before).then_some(test)
}

pub(super) fn each<'a, T>(
    settings: &mut Settings<'a>,
    block: &'static Block,
    read: impl FnMut(&mut Settings<'a>) -> Option<T>,
) -> Vec<T> {
    settings.each(block, read).into_iter().map(|(_, value)| value).collect()
}

impl<'a> Scope<'a> {
    pub fn place<A>(&self, line: &mut Settings<'a>, setting: Setting<Place, A>) -> Option<Vec3> {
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

    /// A player with no script yet. A fault in the line has been reported, which drops the test.
    fn player(&self, line: &mut Settings<'a>) -> TestPlayer {
        let class = line.get_as(player::CLASS, named("class", &self.content.classes));
        TestPlayer {
            name: line.get(player::NAME),
            class: class.unwrap_or_default(),
            at: self.place(line, player::AT).unwrap_or_default(),
            facing: line.get(player::FACING),
            health: line.get(player::HEALTH),
            cues: Vec::new(),
        }
    }
}
