//! Plays a pack's own tests in a room, and says how they went.
//!
//! It must not hold any rule of the fight: it places bodies, plays the players' scripts and watches.

mod digest;
mod fight;
mod puppet;
mod referee;
mod results;
mod story;

use std::sync::Arc;

use aggro_pack::script::{Expectation, Test, open_ground};
use aggro_sim::brain::Registry;
use aggro_sim::content::Encounter;
use aggro_sim::math::Vec3;
use aggro_sim::pack::{Pack, PackData, Stage};
use fight::Fight;
use referee::Referee;
pub use results::{ExpectationResult, TestResult};
use story::Story;

/// The adds that may be alive at once in a test.
const MAX_ADDS: u16 = 96;

/// Runs every seed.
///
/// # Panics
/// Unless `pack` and `registry` are those of the check that gave `test`.
pub fn run(test: &Test, pack: &Pack, registry: &Registry) -> TestResult {
    let stage = stage_of(test, pack, registry);
    let counts: Vec<_> = (0..test.seeds).map(|seed| count(test, &stage, seed)).collect();
    let judge = |(index, expected): (usize, &Expectation)| {
        let holds = |seed: &u32| expected.times.contains(&counts[*seed as usize][index]);
        let held = (0..test.seeds).filter(holds).count() as u32;
        let too_seldom = held * 100 < expected.percent.start() * test.seeds;
        let passed = !too_seldom && held * 100 <= expected.percent.end() * test.seeds;
        let example = (0..test.seeds).find(|seed| !passed && holds(seed) != too_seldom);
        let explanation = example.map(|seed| explain(test, &stage, seed, index));
        let (text, place) = (expected.text.clone(), expected.place.clone());
        ExpectationResult { text, place, passed, held, explanation }
    };
    let expectations: Vec<_> = test.expectations.iter().enumerate().map(judge).collect();
    TestResult {
        name: test.name.clone(),
        place: test.place.clone(),
        passed: expectations.iter().all(|result| result.passed),
        seeds: test.seeds,
        expectations,
    }
}

/// How often each expectation's sign showed in one fight.
fn count(test: &Test, stage: &Stage, seed: u32) -> Vec<u32> {
    let (mut fight, mut referee) = (Fight::new(test, stage, seed), Referee::new(test));
    for _ in 0..test.ticks() {
        fight.step();
        referee.follow(&fight);
    }
    referee.counts().collect()
}

/// Plays one fight again, as far as the tick that settles one expectation.
fn explain(test: &Test, stage: &Stage, seed: u32, index: usize) -> String {
    let (mut fight, mut referee) = (Fight::new(test, stage, seed), Referee::new(test));
    let expected = &test.expectations[index];
    let (mut story, mut count) = (Story::new(test, expected), 0);
    while fight.now.0 < *expected.ticks.end() && count <= *expected.times.end() {
        fight.step();
        referee.follow(&fight);
        story.follow(&fight);
        count = referee.counts().nth(index).unwrap_or(0);
    }
    let seen = match count {
        0 => "never happened".to_owned(),
        1 => "happened once".to_owned(),
        _ => format!("happened {count} times"),
    };
    let (from, to) = (expected.ticks.start(), fight.now);
    format!("In seed {seed} it {seen} from tick {from} to {to}.\n{}", story.tell(&fight))
}

/// The pack cut down to this test's difficulty and level, with its encounter or else one that spawns nothing.
fn stage_of(test: &Test, pack: &Pack, registry: &Registry) -> Stage {
    let data = pack.data();
    let level = test.level.map_or_else(open_ground, |id| data.levels[id].clone());
    let mut content = data.difficulties[test.difficulty].clone();
    let bare = Encounter {
        name: "test".to_owned(),
        entrances: vec![Vec3::ZERO],
        attack_slots: test.attack_slots,
        max_adds: MAX_ADDS,
        ..Encounter::default()
    };
    let played = test.encounter.map(|id| {
        let own = content.encounters[id].clone();
        Encounter { level: bare.level, attack_slots: test.attack_slots.or(own.attack_slots), ..own }
    });
    content.encounters = vec![played.unwrap_or(bare)].into();
    let data = PackData { levels: vec![level].into(), difficulties: vec![content].into() };
    let pack = Pack::new(data, registry).expect("a part of a valid pack is valid");
    Stage::new(Arc::new(pack), None, None).expect("it has a difficulty and an encounter")
}
