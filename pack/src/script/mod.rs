//! A pack's own tests: scripted encounters, and what is expected of them.

mod fight;
mod read;
mod referee;
mod story;

use std::ops::RangeInclusive;
use std::sync::Arc;

use aggro_sim::brain::{BrainId, NodeId, Registry, SignalId};
use aggro_sim::content::Encounter;
use aggro_sim::hit::Outcome;
use aggro_sim::id::{ClassId, DifficultyId, KindId, LevelId, MotionId};
use aggro_sim::level::Level;
use aggro_sim::math::{Angle, Len, Vec3};
use aggro_sim::pack::{Pack, PackData, Stage};
use serde::Serialize;

use self::fight::Fight;
pub(crate) use self::read::read;
use self::referee::Referee;
use self::story::Story;
use crate::report::printable;

/// One `test` declaration.
#[derive(Clone, Debug)]
pub struct Test {
    name: String,
    /// `file:line`
    place: String,
    difficulty: DifficultyId,
    /// `None` is open, flat ground.
    level: Option<LevelId>,
    attack_slots: Option<u8>,
    seeds: u32,
    enemies: Vec<TestEnemy>,
    players: Vec<TestPlayer>,
    expectations: Vec<Expectation>,
}

/// An enemy as the test begins.
#[derive(Clone, Debug)]
struct TestEnemy {
    name: String,
    kind: KindId,
    at: Vec3,
    facing: Option<Angle>,
    /// In percent.
    health: i32,
}

/// A player, and what they do when.
#[derive(Clone, Debug)]
struct TestPlayer {
    name: String,
    class: ClassId,
    at: Vec3,
    /// In percent of their class's.
    health: u16,
    cues: Vec<Cue>,
}

#[derive(Clone, Debug)]
struct Cue {
    tick: u32,
    every: Option<u32>,
    deed: Deed,
}

#[derive(Clone, Copy, Debug)]
enum Deed {
    Begin(MotionId),
    Walk(Vec3),
    /// Keeps up with the nearest enemy, at this distance.
    Follow(Len),
}

#[derive(Clone, Debug)]
struct Expectation {
    /// As it was written.
    text: String,
    place: String,
    sign: Sign,
    /// The index of the enemy that it is about; `None` is any.
    who: Option<usize>,
    ticks: RangeInclusive<u32>,
    /// How often the sign must show within those ticks.
    times: RangeInclusive<u32>,
    /// In how many percent of the seeds it must be so.
    percent: RangeInclusive<u32>,
}

/// Something that an enemy does, or that is so of it.
#[derive(Clone, Debug)]
enum Sign {
    /// One of these nodes is active.
    Node(Vec<(BrainId, NodeId)>),
    Motion(MotionId),
    Event(SignalId),
    /// One of its attacks ends so for a player.
    Verdict(Outcome),
    Hurt,
    Death,
    /// It targets this player, or any.
    Target(Option<usize>),
    Near(Len),
    Far(Len),
    Add,
}

/// How a test went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    pub name: String,
    /// `file:line`
    pub place: String,
    pub passed: bool,
    pub seeds: u32,
    pub expectations: Vec<ExpectationResult>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExpectationResult {
    pub text: String,
    pub place: String,
    pub passed: bool,
    /// The seeds in which it held.
    pub held: u32,
    /// For a failure: what was seen, and the decisions in a seed that shows it.
    pub explanation: Option<String>,
}

impl Test {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Runs every seed.
    ///
    /// # Panics
    /// Unless `pack` and `registry` are those of the check that gave this test.
    pub fn run(&self, pack: &Pack, registry: &Registry) -> TestResult {
        let stage = self.stage(pack, registry);
        let counts: Vec<_> = (0..self.seeds).map(|seed| self.count(&stage, seed)).collect();
        let judge = |(index, expected): (usize, &Expectation)| {
            let holds = |seed: &u32| expected.times.contains(&counts[*seed as usize][index]);
            let held = (0..self.seeds).filter(holds).count() as u32;
            let too_seldom = held * 100 < expected.percent.start() * self.seeds;
            let passed = !too_seldom && held * 100 <= expected.percent.end() * self.seeds;
            let example = (0..self.seeds).find(|seed| !passed && holds(seed) != too_seldom);
            let explanation = example.map(|seed| self.explain(&stage, seed, index));
            let (text, place) = (expected.text.clone(), expected.place.clone());
            ExpectationResult { text, place, passed, held, explanation }
        };
        let expectations: Vec<_> = self.expectations.iter().enumerate().map(judge).collect();
        TestResult {
            name: self.name.clone(),
            place: self.place.clone(),
            passed: expectations.iter().all(|result| result.passed),
            seeds: self.seeds,
            expectations,
        }
    }

    fn ticks(&self) -> u32 {
        self.expectations.iter().map(|expected| *expected.ticks.end()).max().unwrap_or(0)
    }

    /// How often each expectation's sign showed in one fight.
    fn count(&self, stage: &Stage, seed: u32) -> Vec<u32> {
        let (mut fight, mut referee) = (Fight::new(self, stage, seed), Referee::new(self));
        for _ in 0..self.ticks() {
            fight.step();
            referee.follow(&fight);
        }
        referee.counts().collect()
    }

    /// Plays one fight again, as far as the tick that settles one expectation.
    fn explain(&self, stage: &Stage, seed: u32, index: usize) -> String {
        let (mut fight, mut referee) = (Fight::new(self, stage, seed), Referee::new(self));
        let expected = &self.expectations[index];
        let (mut story, mut count) = (Story::new(self, expected), 0);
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

    /// The pack cut down to this test's difficulty and level, with an encounter that spawns nothing.
    fn stage(&self, pack: &Pack, registry: &Registry) -> Stage {
        let data = pack.data();
        let level = self.level.map_or_else(open_ground, |id| data.levels[id].clone());
        let mut content = data.difficulties[self.difficulty].clone();
        let bare = Encounter {
            name: "test".to_owned(),
            entrances: vec![Vec3::ZERO],
            attack_slots: self.attack_slots,
            ..Encounter::default()
        };
        content.encounters = vec![bare].into();
        let data = PackData { levels: vec![level].into(), difficulties: vec![content].into() };
        let pack = Pack::new(data, registry).expect("a part of a valid pack is valid");
        Stage::new(Arc::new(pack), None, None).expect("it has a difficulty and an encounter")
    }
}

/// One line for a pass, and the reasons for a failure.
impl std::fmt::Display for TestResult {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut lines =
            vec![format!("{}  {}", if self.passed { "ok    " } else { "FAILED" }, self.name)];
        for ExpectationResult { text, place, held, explanation, .. } in &self.expectations {
            let Some(explanation) = explanation else { continue };
            lines.push(format!("  {place}: {text}"));
            let percent = f64::from(*held) * 100.0 / f64::from(self.seeds);
            lines.push(format!("  It held in {held} of {} seeds ({percent:.1}%).", self.seeds));
            lines.extend(explanation.lines().map(|line| format!("  {line}")));
        }
        f.write_str(&lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"))
    }
}

fn open_ground() -> Level {
    Level::arena("open ground", Vec3::ground(200, 200))
}
