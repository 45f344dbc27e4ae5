//! A pack's own tests as data: scripted encounters, and what is expected of them.

mod read;

use std::ops::RangeInclusive;

use aggro_sim::brain::{BrainId, NodeId, SignalId};
use aggro_sim::hit::Outcome;
use aggro_sim::id::{ClassId, DifficultyId, KindId, LevelId, MotionId};
use aggro_sim::level::Level;
use aggro_sim::math::{Angle, Len, Vec3};

pub(crate) use self::read::read;

/// One `test` declaration.
#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    /// `file:line`
    pub place: String,
    pub difficulty: DifficultyId,
    /// `None` is open, flat ground.
    pub level: Option<LevelId>,
    pub attack_slots: Option<u8>,
    pub seeds: u32,
    pub enemies: Vec<TestEnemy>,
    pub players: Vec<TestPlayer>,
    pub expectations: Vec<Expectation>,
}

impl Test {
    /// How long each fight lasts: until the last expectation's window closes.
    pub fn ticks(&self) -> u32 {
        self.expectations.iter().map(|expected| *expected.ticks.end()).max().unwrap_or(0)
    }
}

/// An enemy as the test begins.
#[derive(Clone, Debug)]
pub struct TestEnemy {
    pub name: String,
    pub kind: KindId,
    pub at: Vec3,
    pub facing: Option<Angle>,
    /// In percent of its kind's.
    pub health: i32,
}

/// A player, and what they do when.
#[derive(Clone, Debug)]
pub struct TestPlayer {
    pub name: String,
    pub class: ClassId,
    pub at: Vec3,
    /// In percent of their class's.
    pub health: u16,
    pub cues: Vec<Cue>,
}

#[derive(Clone, Debug)]
pub struct Cue {
    pub tick: u32,
    pub every: Option<u32>,
    pub deed: Deed,
}

#[derive(Clone, Copy, Debug)]
pub enum Deed {
    Begin(MotionId),
    Walk(Vec3),
    /// Keeps up with the nearest enemy, at this distance.
    Follow(Len),
}

#[derive(Clone, Debug)]
pub struct Expectation {
    /// The expectation as it was written.
    pub text: String,
    pub place: String,
    pub sign: Sign,
    /// The index of the enemy that the expectation is about; `None` is any.
    pub who: Option<usize>,
    pub ticks: RangeInclusive<u32>,
    /// How often the sign must show within those ticks.
    pub times: RangeInclusive<u32>,
    /// In how many percent of the seeds the expectation must hold.
    pub percent: RangeInclusive<u32>,
}

/// Something that an enemy does, or that is so of it.
#[derive(Clone, Debug)]
pub enum Sign {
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

/// The level of a test that names none.
pub fn open_ground() -> Level {
    Level::arena("open ground", Vec3::ground(200, 200))
}
