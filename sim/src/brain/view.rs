//! What a node can read.

use super::plain::Plain;
use super::{CallId, Claim, Mind, Number, Slot, Subject, VariableRef};
use crate::agent::Agent;
use crate::body::Body;
use crate::content::{Content, Kind};
use crate::duty::Duty;
use crate::id::{BodyId, EnemyId, MeterId, MotionId, PlayerId};
use crate::level::{Gates, ItemId, Level, Spot};
use crate::math::{Angle, Len, Vec3};
use crate::scene::Scene;
use crate::senses::{Sensed, Senses};
use crate::stable;
use crate::tick::Tick;
use crate::world::Rough;

/// Something that a finder gives, and nodes beneath it are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub enum Object {
    Player(PlayerId),
    /// An enemy of another faction. To a node that needs a player, it is one.
    Foe(EnemyId),
    Ally(EnemyId),
    Item(ItemId),
}

/// A target is never an ally.
impl From<stable::BodyId> for Object {
    fn from(body: stable::BodyId) -> Object {
        match body {
            stable::BodyId::Player(player) => Object::Player(player),
            stable::BodyId::Enemy(enemy) => Object::Foe(enemy),
        }
    }
}

#[doc(hidden)]
impl From<BodyId> for Object {
    fn from(body: BodyId) -> Object {
        stable::BodyId::from(body).into()
    }
}

impl Object {
    pub fn body(self) -> Option<stable::BodyId> {
        self.body_id().map(Into::into)
    }

    pub(crate) fn body_id(self) -> Option<BodyId> {
        match self {
            Object::Player(player) => Some(BodyId::Player(player)),
            Object::Foe(enemy) | Object::Ally(enemy) => Some(BodyId::Enemy(enemy)),
            Object::Item(_) => None,
        }
    }
}

/// An object or none, in two slots.
pub(super) struct Kept(pub Option<Object>);

impl Plain for Kept {
    const WORDS: usize = 2;

    fn load(words: &[i32]) -> Kept {
        Kept(match <(u32, u32)>::load(words) {
            (1, id) => Some(Object::Player(PlayerId(id))),
            (2, id) => Some(Object::Ally(EnemyId(id))),
            (3, id) => Some(Object::Item(ItemId(id as u8))),
            (4, id) => Some(Object::Foe(EnemyId(id))),
            _ => None,
        })
    }

    fn store(&self, words: &mut [i32]) {
        let pair: (u32, u32) = match self.0 {
            None => (0, 0),
            Some(Object::Player(player)) => (1, player.0),
            Some(Object::Ally(enemy)) => (2, enemy.0),
            Some(Object::Item(item)) => (3, item.0.into()),
            Some(Object::Foe(enemy)) => (4, enemy.0),
        };
        pair.store(words);
    }
}

/// One enemy as a node sees it: its own state, the level and its master's body, and nothing else.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) agent: &'a Agent,
    pub(super) scene: &'a Scene<'a>,
    pub(super) mind: Mind<'a>,
    pub(super) subject: Subject,
}

impl<'a> View<'a> {
    pub(super) fn about(&self, call: CallId) -> View<'a> {
        View { subject: self.mind.brain.calls[call].subject, ..*self }
    }

    #[inline]
    pub fn now(&self) -> Tick {
        self.scene.now
    }

    #[inline]
    pub fn id(&self) -> EnemyId {
        self.agent.id
    }

    #[inline]
    pub(crate) fn content(&self) -> &'a Content {
        self.scene.stage.content()
    }

    #[inline]
    pub(crate) fn level(&self) -> &'a Level {
        self.scene.stage.level()
    }

    #[inline]
    pub(crate) fn kind(&self) -> &'a Kind {
        self.agent.data(self.content())
    }

    pub(crate) fn body(&self) -> &'a Body {
        &self.agent.body
    }

    pub(crate) fn duty(&self) -> &'a Duty {
        &self.agent.duty
    }

    pub(crate) fn stations(&self) -> &'a [(EnemyId, Rough)] {
        self.scene.stations
    }

    /// The way that a foe faces. Only the master's is known, so any other is taken to face the enemy.
    pub(crate) fn facing_of(&self, foe: Sensed) -> Angle {
        let master =
            self.scene.master.filter(|it| foe.object == Object::Player(it.id) && !foe.is_lost);
        master.map_or_else(|| (self.position() - foe.position).heading(), |master| master.facing)
    }

    #[inline]
    pub fn position(&self) -> Vec3 {
        self.agent.body.position()
    }

    pub fn facing(&self) -> Angle {
        self.agent.body.facing
    }

    /// The enemy's health, in percent.
    pub fn health(&self) -> u8 {
        self.agent.body.health_percent()
    }

    /// The points in one of the enemy's meters, if it has that one.
    pub fn meter(&self, meter: MeterId) -> Option<i32> {
        self.body().meter(meter, &self.kind().build)
    }

    /// Where the enemy stands.
    #[inline]
    pub fn spot(&self) -> Spot {
        self.agent.body.spot
    }

    /// The floor at a marker, if the level has one of that name.
    pub fn marker(&self, name: &str) -> Option<Spot> {
        self.level().marker(name).map(|marker| self.level().nearest(marker.position))
    }

    /// Where the enemy was spawned.
    pub fn home(&self) -> Spot {
        self.agent.home
    }

    #[inline]
    pub(crate) fn gates(&self) -> Gates {
        self.agent.gates_of(self.level())
    }

    /// Where a step would take the enemy, sliding on walls.
    pub fn step(&self, step: Vec3) -> Vec3 {
        let (spot, build) = (self.spot(), &self.kind().build);
        match spot.is_flying() {
            true => self.level().soar(spot, step.flat(), build.hull(self.gates())).position,
            false => self.level().slide(spot, step, build.radius, self.gates()).position,
        }
    }

    /// Whether a point is within `range`, which for an enemy on the wing is measured on the level.
    pub(crate) fn is_near(&self, point: Vec3, range: Len) -> bool {
        let y = if self.spot().is_flying() { point.y } else { self.position().y };
        Vec3 { y, ..self.position() }.within(point, range)
    }

    /// Whether the enemy's master has applied its grant, or it has none.
    pub fn is_settled(&self) -> bool {
        !self.scene.is_catching_up()
    }

    /// The longest step that the enemy takes in a tick.
    #[inline]
    pub fn speed(&self) -> Len {
        self.body().speed(self.kind().build.speed_at(self.spot()), self.content())
    }

    pub fn senses(&self) -> &'a Senses {
        &self.agent.senses
    }

    pub fn phase(&self) -> u8 {
        self.agent.brain.phase
    }

    pub fn get(&self, variable: VariableRef) -> Number {
        let variable = self.mind.brain.variables.get(usize::from(variable.0));
        variable.map_or(Number::ZERO, |variable| self.agent.brain.get(variable.slot))
    }

    /// The enemy's target, whatever this node is about.
    #[inline(always)]
    pub fn target(&self) -> Option<Sensed> {
        crate::senses::recall_foe(self.agent, self.scene, self.agent.focus.target?)
    }

    /// What this node is about: the object passed down to it, or else the target.
    #[inline(always)]
    pub fn subject(&self) -> Option<Sensed> {
        self.resolve(self.subject)
    }

    #[inline(always)]
    pub(super) fn resolve(&self, subject: Subject) -> Option<Sensed> {
        match subject {
            Subject::Target => self.target(),
            Subject::Passed(slot) => self.passed(slot),
        }
    }

    #[inline(never)]
    fn passed(&self, slot: Slot) -> Option<Sensed> {
        self.sense(self.agent.brain.get::<Kept>(slot).0?)
    }

    /// What the enemy knows of an object, unless that has disappeared.
    #[inline]
    pub fn sense(&self, object: Object) -> Option<Sensed> {
        crate::senses::recall(self.agent, self.scene, object)
    }

    /// Every player, and enemy of another faction, that the enemy has noticed.
    pub fn players(&self) -> impl Iterator<Item = Sensed> {
        self.senses().foes().filter_map(|foe| self.sense(foe.into()))
    }

    /// The nearest allies. The node's spec must ask for [`Sensor::Allies`](super::Sensor).
    pub fn allies(&self) -> impl Iterator<Item = Sensed> {
        self.senses().allies().filter_map(|ally| self.sense(Object::Ally(ally)))
    }

    /// The nearest free items. The node's spec must ask for [`Sensor::Items`](super::Sensor).
    pub fn items(&self) -> impl Iterator<Item = Sensed> {
        self.senses().items().filter_map(|item| self.sense(Object::Item(item)))
    }

    /// How the enemy's request for an item stands, if it has made one.
    pub fn claim(&self) -> Option<Claim> {
        self.agent.brain.claim.map(|(_, claim)| claim)
    }

    pub fn heading_to(&self, point: Vec3) -> Angle {
        let offset = (point - self.position()).flat();
        if offset == Vec3::ZERO { self.body().facing } else { offset.heading() }
    }

    /// Whether the body plays no motion, or one that can be cancelled now, and is not in mid-jump.
    #[inline]
    pub fn is_free(&self) -> bool {
        let body = self.body();
        !body.spot.is_in_flight()
            && (body.playing.is_none() || body.is_free(self.content(), self.now()))
    }

    /// Whether `motion` would begin now: the body is free and can pay for it, and for an attack,
    /// the enemy is settled with its master and has an attack slot.
    pub fn can_begin(&self, motion: MotionId) -> bool {
        let content = self.content();
        self.is_free()
            && self.body().can_begin(motion, &self.kind().build, content, self.now())
            && (!content.motions[motion].is_attack() || self.scene.ask_to_attack(self.agent))
    }

    /// Whether the enemy is settled with its master and has an attack slot.
    pub fn may_attack(&self) -> bool {
        self.scene.may_attack(self.agent)
    }
}
