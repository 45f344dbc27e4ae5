//! One enemy's whole state, as plain data that can move between machines at any tick.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::body::Body;
use crate::brain::{Brain, BrainState, MAX_SHOWN, Tracer};
use crate::codec::encoded_as;
use crate::content::{Content, Kind};
use crate::course::Course;
use crate::crowd::Avoidance;
use crate::dice::Dice;
use crate::duty::Duty;
use crate::hit::Attack;
use crate::hurtbox::Hurtboxes;
use crate::id::{BodyId, EnemyId, KindId, PlayerId};
use crate::level::{Gates, Level, Spot};
use crate::math::{Angle, Len, Vec3, percent_of};
use crate::pack::Stage;
use crate::route::Route;
use crate::scene::Scene;
use crate::senses::Senses;
use crate::tick::Tick;
use crate::timeline::Ticket;
use crate::world::Rough;

/// The fields that most passes over a crowd read share the first cache line, and those that a tick
/// seldom reads come last.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Agent {
    pub id: EnemyId,
    pub kind: KindId,
    /// The last tick that the enemy lived.
    pub tick: Tick,
    /// The enemy keeps its master until this tick. On the server's timeline it is the tick since which
    /// the enemy has had none, which is its place in the queue for a grant.
    pub(crate) hold: Tick,
    pub focus: Focus,
    /// The focus that the enemy will take once it may. Until then it begins no attack.
    pub(crate) wish: Option<Focus>,
    pub(crate) swing: SwingState,
    pub tracer: Tracer,
    pub brain: BrainState,
    pub(crate) tumble: Option<Tumble>,
    pub body: Body,
    /// The enemy's place in the queue for an attack slot.
    pub(crate) ticket: Option<Ticket>,
    /// The tick at which the corpse is removed. `None` while the enemy lives.
    pub(crate) removal: Option<Tick>,
    pub(crate) avoidance: Avoidance,
    pub duty: Duty,
    /// The steps of work that the enemy has done beyond its own budget.
    pub(crate) debt: u32,
    /// The point that the enemy's rays and zones go to, which is fixed when its tracking ends.
    pub(crate) mark: Option<Rough>,
    /// How far ahead of its target the enemy aims in this tick.
    pub(crate) lead: Rough,
    pub dice: Dice,
    pub route: Route,
    pub senses: Senses,
    pub home: Spot,
    /// When it last gave up on a route.
    pub(crate) lost: Option<Tick>,
    /// A flier's way through the air, once it has needed one.
    pub(crate) course: Option<Box<Course>>,
    pub gates: Gates,
    /// Players' swings that have hit the enemy lately, so that none does twice.
    pub(crate) struck: ArrayVec<Attack, 12>,
}

encoded_as!(Agent {
    id, kind, tick, body, home, gates, dice, focus, wish, senses, duty, brain, route, course,
    avoidance, ticket, lost, tumble, swing, mark, lead, struck, hold, removal, debt
}; skipping tracer);

/// The flight of a body that has exploded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tumble {
    pub start: Tick,
    pub velocity: Vec3,
    pub spin: i16,
}

/// Downward speed gained each tick: 9.8 m/s².
const GRAVITY: Len = Len::from_raw(178);

/// Whom an enemy is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Focus {
    pub target: Option<BodyId>,
    /// Whether the brain chose the target, in which case the kind's policy leaves it alone.
    pub by_brain: bool,
    /// Whether mastership follows the target.
    pub handoff: bool,
}

impl Default for Focus {
    fn default() -> Focus {
        Focus { target: None, by_brain: false, handoff: true }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SwingState {
    /// The first and last tick of the swing that other players hold as a hazard.
    pub committed: Option<(Tick, Tick)>,
    /// The motion's hit groups that have their verdict on the master, one bit each.
    pub judged: u8,
}

impl Agent {
    /// An enemy that will live its first tick after `tick`.
    pub fn new(
        stage: &Stage,
        id: EnemyId,
        kind: KindId,
        spot: Spot,
        key: u64,
        tick: Tick,
    ) -> Agent {
        let data = &stage.content().kinds[kind];
        let mut dice = Dice::new(key);
        let facing: Angle = dice.angle();
        let mut body = Body::new(&data.build, spot, facing);
        body.aim = data.aim_rate.map(|_| facing);
        Agent {
            id,
            kind,
            tick,
            body,
            home: spot,
            gates: stage.level().initial_gates(),
            dice,
            focus: Focus::default(),
            wish: None,
            senses: Senses::default(),
            duty: Duty { squad: data.squad, ..Duty::default() },
            route: Route::default(),
            course: None,
            avoidance: Avoidance::default(),
            ticket: None,
            lost: None,
            tumble: None,
            tracer: Tracer::default(),
            brain: BrainState::new(stage, data.brain),
            swing: SwingState::default(),
            mark: None,
            lead: Rough::default(),
            struck: ArrayVec::new(),
            hold: tick,
            removal: None,
            debt: 0,
        }
    }

    #[inline]
    pub fn data<'c>(&self, content: &'c Content) -> &'c Kind {
        &content.kinds[self.kind]
    }

    /// Reads a word of each cache line that the others need to know of the enemy. A pass would meet
    /// those lines one after another and wait for memory at each, whereas these reads all wait together.
    #[inline]
    pub(crate) fn preload_outside(&self) -> u32 {
        let flags = [self.ticket.is_some(), self.duty.station.is_some()];
        let words = self.id.0 ^ self.body.health as u32 ^ self.avoidance.preload();
        flags.iter().fold(words, |sum, flag| sum ^ u32::from(*flag))
    }

    /// The same, for each line that the enemy's own tick uses.
    #[inline]
    pub(crate) fn preload(&self) -> u32 {
        let body = &self.body;
        let counts = (body.gauges.len() ^ body.modifiers.len() ^ self.brain.preload()) as u32;
        let parts = self.senses.preload() ^ self.route.preload() ^ self.preload_outside();
        counts ^ parts ^ self.debt ^ u32::from(self.tumble.is_some())
    }

    /// The enemy's gates, which are quicker to copy for knowing how few `level` has.
    #[inline]
    pub(crate) fn gates_of(&self, level: &Level) -> Gates {
        level.own_gates(&self.gates)
    }

    /// Where the enemy can be hurt, as it stands at its own tick.
    pub fn hurtboxes<'c>(&self, content: &'c Content) -> Hurtboxes<'c> {
        self.body.hurtboxes(&self.data(content).build, content, self.tick)
    }

    pub fn brain_data<'c>(&self, content: &'c Content) -> &'c Brain {
        &content.brains.brains[self.data(content).brain]
    }

    /// The variables that are part of the enemy's pose, in its brain's order and in thousandths.
    pub fn shown(&self, stage: &Stage) -> [i32; MAX_SHOWN] {
        self.brain.shown(self.brain_data(stage.content()))
    }

    /// How high above its spot an explosion has thrown the enemy.
    #[inline]
    pub fn lift(&self) -> Len {
        self.tumble.map_or(Len::ZERO, |tumble| {
            let age = self.tick.since(tumble.start).min(0x7fff) as i32;
            (tumble.velocity.y * age - (GRAVITY * age).scaled(age, 2)).max(Len::ZERO)
        })
    }

    /// Sets the enemy's health and the damage that it deals, in percent of its kind's.
    pub fn scale(&mut self, health: u16, damage: u16, content: &Content) {
        let is_above_floor = self.body.health >= self.health_floor(content).max(1);
        self.body.resize(percent_of(self.data(content).build.health, health.into()));
        if is_above_floor {
            // Rounding must not take the enemy through its floor.
            self.body.health = self.body.health.max(self.health_floor(content));
        }
        self.body.might = damage;
    }

    /// The health below which no damage takes the enemy, until its next phases have begun.
    pub(crate) fn health_floor(&self, content: &Content) -> i32 {
        self.brain.health_floor(self.brain_data(content), self.body.max_health)
    }

    /// Makes the enemy as it was spawned, where it stands. Its brain must be running no action.
    pub(crate) fn restore(&mut self, stage: &Stage) {
        let (data, old) = (self.data(stage.content()), &self.body);
        let mut body = Body::new(&data.build, old.spot, old.facing);
        body.resize(old.max_health);
        (body.aim, body.might) = (old.aim, old.might);
        (self.body, self.brain) = (body, BrainState::new(stage, data.brain));
    }

    pub(crate) fn wish_for(&mut self, focus: Focus) {
        self.wish = (focus != self.focus).then_some(focus);
    }

    /// Takes the focus that the enemy wishes for, if it may. A wish that keeps the target is always
    /// granted.
    #[inline]
    pub(crate) fn retarget(&mut self, scene: &Scene) {
        let Some(wish) = self.wish else { return };
        if scene.may_retarget || (Focus { by_brain: wish.by_brain, ..self.focus }) == wish {
            self.ticket = self.ticket.filter(|_| wish.target == self.focus.target);
            (self.focus, self.wish) = (wish, None);
        }
    }

    /// Who should master the enemy, given its current `master`. `None` is the server.
    #[inline]
    pub fn rightful_master(&self, master: Option<PlayerId>) -> Option<PlayerId> {
        match self.focus.target {
            Some(_) if !self.focus.handoff => master,
            target => target.and_then(BodyId::player),
        }
    }

    /// Whether an agent from outside this process refers only to what `stage` has.
    pub fn fits(&self, stage: &Stage) -> bool {
        let (content, level) = (stage.content(), stage.level());
        content.kinds.get(self.kind).is_some_and(|kind| self.brain.fits(stage, kind.brain))
            && self.body.fits(content)
            && self.senses.fits(stage)
            && level.holds(self.body.spot)
            && level.holds(self.home)
    }
}
