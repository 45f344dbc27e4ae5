//! A pack's own tests as data: scripted encounters, and what is expected of them.

mod cues;
mod read;
mod signs;

use std::ops::RangeInclusive;

use aggro_sim::brain::{BrainId, NodeId, SignalId};
use aggro_sim::hit::Outcome;
use aggro_sim::id::{
    BodyId, ClassId, DifficultyId, EncounterId, EnemyId, KindId, LevelId, MeterId, ModifierId,
    MotionId, PartId, PlayerId, ReactionId, ZoneId,
};
use aggro_sim::level::Level;
use aggro_sim::math::{Angle, Len, Pitch, Vec3};
use aggro_sim::timeline::PlayerOrder;

pub(crate) use self::read::read;
pub(crate) use self::signs::sign_words;

/// One `test` declaration.
#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    /// `file:line`
    pub place: String,
    pub difficulty: DifficultyId,
    /// `None` is open, flat ground.
    pub level: Option<LevelId>,
    pub encounter: Option<EncounterId>,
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

    /// Each body's name and id, the enemies first. A room numbers them in the order of their lines.
    pub fn bodies(&self) -> impl Iterator<Item = (&str, BodyId)> {
        let enemies = self.enemies.iter().zip(0..);
        let players = self.players.iter().zip(0..);
        (enemies.map(|(it, id)| (it.name.as_str(), BodyId::Enemy(EnemyId(id)))))
            .chain(players.map(|(it, id)| (it.name.as_str(), BodyId::Player(PlayerId(id)))))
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
    pub facing: Option<Angle>,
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

#[derive(Clone, Debug)]
pub enum Deed {
    /// Presses the button of the move of this name, and holds it for so many ticks.
    Begin {
        name: String,
        hold: u32,
    },
    Walk(Vec3),
    /// Keeps up with the nearest enemy, at this distance.
    Follow(Len),
    /// Aims at a mark. Without a pitch, the shot is pitched to meet it.
    Aim(Mark, Option<Pitch>),
    /// Is given an order by the backend.
    Order(PlayerOrder),
}

/// What a player aims at.
#[derive(Clone, Copy, Debug)]
pub enum Mark {
    /// A body or else the nearest enemy, and one of its parts or else its middle.
    Body(Option<BodyId>, Option<PartId>),
    Point(Vec3),
}

/// Whom an expectation is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    AnyEnemy,
    Anyone,
    Only(BodyId),
}

impl Who {
    pub fn includes(self, body: BodyId) -> bool {
        match self {
            Who::AnyEnemy => body.enemy().is_some(),
            Who::Anyone => true,
            Who::Only(only) => only == body,
        }
    }
}

/// What a hit or an aid must be like, to count. `None` is any.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub by: Option<BodyId>,
    pub part: Option<PartId>,
    pub zone: Option<ZoneId>,
    pub amount: Option<RangeInclusive<i32>>,
}

#[derive(Clone, Debug)]
pub struct Expectation {
    /// The expectation as it was written.
    pub text: String,
    pub place: String,
    pub sign: Sign,
    pub who: Who,
    pub filter: Filter,
    pub ticks: RangeInclusive<u32>,
    /// How often the sign must show within those ticks.
    pub times: RangeInclusive<u32>,
    /// In how many percent of the seeds the expectation must hold.
    pub percent: RangeInclusive<u32>,
}

/// Something that a body does, or that is so of it.
#[derive(Clone, Debug)]
pub enum Sign {
    /// One of these nodes is active.
    Node(Vec<(BrainId, NodeId)>),
    Motion(MotionId),
    Event(SignalId),
    /// One of its attacks ends so: an enemy's for a player, or a player's for an enemy.
    Verdict(Outcome),
    Hurt,
    Death,
    /// It targets this player, or any.
    Target(Option<usize>),
    Near(Len),
    Far(Len),
    Add,
    /// This part of it breaks, or any.
    Break(Option<PartId>),
    /// A hit on an ally reaches it.
    Aid,
    /// A zone of its own appears.
    Zone(ZoneId),
    Reaction(ReactionId),
    Modifier(ModifierId),
    Class(ClassId),
    Count(Tally, RangeInclusive<i32>),
    /// Its feet are this high in the level.
    Height(RangeInclusive<Len>),
    /// It is in the level's area with this index.
    In(usize),
    /// It is inside another living body by over a quarter of their radii.
    Overlap,
    /// This many enemies are alive. This sign and the next are the room's, and no body's.
    Enemies(RangeInclusive<u32>),
    Resting,
}

/// A whole number that a body has.
#[derive(Clone, Copy, Debug)]
pub enum Tally {
    HealthPercent,
    HealthPoints,
    Shield,
    Meter(MeterId),
}

/// The level of a test that names none.
pub fn open_ground() -> Level {
    Level::arena("open ground", Vec3::ground(200, 200))
}
