//! What an action can do.

use super::parallel::Side;
use super::{
    Amount, Claim, Effect, Mind, Number, Object, Operator, SignalId, Status, Subject, VariableRef,
    View,
};
use crate::agent::{Agent, Tumble};
use crate::budget;
use crate::content::Content;
use crate::controller::Intent;
use crate::course::Flier;
use crate::crowd::Errand;
use crate::dice::Dice;
use crate::duty::Duty;
use crate::id::{KindId, ModifierId, MotionId};
use crate::level::{Costs, ItemId, Level, Spot};
use crate::math::{Angle, Len, Vec3};
use crate::route::{Walker, Way};
use crate::scene::Scene;
use crate::tick::Tick;

/// One enemy, for the length of one call to an action.
pub struct Actor<'a> {
    pub(super) agent: &'a mut Agent,
    pub(super) scene: &'a Scene<'a>,
    pub(super) mind: Mind<'a>,
    pub(super) subject: Subject,
    pub(super) intent: &'a mut Intent,
    pub(super) side: Side,
    /// Path searches left in this tick.
    pub(super) searches: u8,
}

impl<'a> Actor<'a> {
    #[inline]
    pub fn view(&self) -> View<'_> {
        View { agent: self.agent, scene: self.scene, mind: self.mind, subject: self.subject }
    }

    #[inline]
    pub fn now(&self) -> Tick {
        self.scene.now
    }

    pub(crate) fn content(&self) -> &'a Content {
        self.scene.stage.content()
    }

    pub(crate) fn level(&self) -> &'a Level {
        self.scene.stage.level()
    }

    pub(crate) fn duty(&mut self) -> &mut Duty {
        &mut self.agent.duty
    }

    /// Makes the place where the enemy stands its home.
    pub(crate) fn settle_here(&mut self) {
        if self.agent.body.spot.is_on_floor() {
            self.agent.home = self.agent.body.spot;
        }
    }

    pub(crate) fn forget_noise(&mut self) {
        self.agent.senses.forget_noise();
    }

    /// Whether the walk to `goal` has found that it can get only part of the way.
    pub(crate) fn has_no_way_to(&self, goal: Vec3) -> bool {
        self.agent.route.leads_to(goal) == Some(false)
    }

    /// What the body is asked to do during this tick.
    pub(crate) fn intent(&mut self) -> &mut Intent {
        self.intent
    }

    /// Takes this step during this tick. It is shortened to the body's speed.
    pub fn travel(&mut self, step: Vec3) {
        self.intent.travel = step;
    }

    /// Turns the body toward a heading, at its own rate.
    #[inline]
    pub fn turn_to(&mut self, heading: Angle) {
        self.intent.face = Some(heading);
    }

    pub fn dice(&mut self) -> &mut Dice {
        &mut self.agent.dice
    }

    /// Works out an amount. An amount that is absent, or about someone who is not there, is zero.
    pub fn roll(&mut self, amount: Amount) -> Number {
        let mut dice = self.agent.dice;
        let number = amount.0.and_then(|expr| self.view().draw(expr, &mut dice));
        self.agent.dice = dice;
        number.unwrap_or_default()
    }

    /// Turns the body and its aim toward a point.
    pub fn face(&mut self, point: Vec3) {
        let heading = Some(self.view().heading_to(point));
        (self.intent.face, self.intent.aim) = (heading, heading);
    }

    /// Takes one step of the way to within `range` of `goal`, at `pace` percent of its speed. It is
    /// done on arriving, or on coming as near as those who stand there allow. If there is no way, it
    /// goes as near as it can and then fails. An enemy on the wing flies there, and `range` is then
    /// measured on the level.
    pub fn walk_to(&mut self, goal: Vec3, range: Len, pace: Number) -> Status {
        if self.side == (Side::Second { may_walk: false }) {
            return Status::Running;
        }
        let (content, level, now) = (self.content(), self.level(), self.now());
        let (kind, spot) = (self.agent.data(content), self.agent.body.spot);
        let speed = self.agent.body.speed(kind.build.speed_at(spot), content);
        let (radius, speed) = (kind.build.radius, speed.scaled(pace.0, 100_000));
        let gates = self.agent.gates_of(level);
        let costs = if spot.is_flying() { Costs::Ignored } else { kind.costs() };
        let walker = Walker { level, gates, spot, radius, speed, jumps: true, costs, now };
        let (build, route) = (&kind.build, &mut self.agent.route);
        let (way, has_way) = if let Some(flight) = build.flight.filter(|_| spot.is_flying()) {
            let flier = Flier { walker, hull: build.hull(walker.gates), altitude: flight.altitude };
            let course = self.agent.course.get_or_insert_default();
            let way;
            (way, self.intent.climb) =
                course.toward(flier, (goal, range), route, &mut self.searches);
            (way, Some(!matches!(way, Way::GaveUp(_))))
        } else {
            let way = route.toward(walker, goal, range, &mut self.searches);
            (way, if way == Way::Arrived { Some(true) } else { route.leads_to(goal) })
        };
        let subject = self.view().subject().filter(|it| it.position == goal);
        let quarry = subject.filter(|it| !matches!(it.object, Object::Ally(_)));
        let quarry = quarry.and_then(|it| it.object.body_id());
        if let Some((foe, has_way)) = quarry.zip(has_way) {
            self.agent.senses.note_reach(foe, has_way);
        }
        self.agent.duty.station.take_if(|it| !it.get().within(goal, Len::metres(1)));
        let velocity = subject.map(|it| it.velocity).unwrap_or_default();
        let is_direct = spot.is_on_floor() && self.agent.route.is_direct();
        self.intent.errand = Some(Errand { goal, range, quarry, velocity, is_direct });
        match way {
            Way::Arrived => Status::Done,
            Way::Step(_) if self.agent.avoidance.is_crowded_out_of(goal) => Status::Done,
            Way::GaveUp(why) => {
                // Standing before a closed gate would otherwise report on every try.
                if self.agent.lost.replace(now).is_none_or(|last| now.since(last) > REPORT_GAP) {
                    self.emit(Effect::GaveUp(why));
                }
                Status::Failed
            }
            way => {
                let Intent { travel, face, jump, .. } = way.intent();
                (self.intent.travel, self.intent.face, self.intent.jump) = (travel, face, jump);
                Status::Running
            }
        }
    }

    /// A place within `range` of `around`, to which the enemy could walk from there.
    pub fn random_spot(&mut self, around: Spot, range: Len) -> Spot {
        if budget::is_spent() {
            return around;
        }
        let (level, agent) = (self.scene.stage.level(), &mut *self.agent);
        let kind = agent.data(self.scene.stage.content());
        let disc = level.disc(kind.build.radius, &agent.gates).with(kind.costs());
        level.random_spot_for(around, range, disc, &mut agent.dice)
    }

    /// Plays a motion from start to end. Call it on every tick with the same `begun`, at first
    /// `None`. It fails if the motion cannot begin, and in the second child of a `parallel`.
    pub fn play(&mut self, motion: MotionId, begun: &mut Option<Tick>) -> Status {
        let view = self.view();
        match *begun {
            Some(_) if self.frame(motion, *begun).is_some() => Status::Running,
            Some(_) => Status::Done,
            None if self.side != Side::First => Status::Failed,
            None if view.can_begin(motion) => {
                (self.intent.begin, *begun) = (Some(motion), Some(self.now()));
                Status::Running
            }
            None if view.is_free() => Status::Failed,
            None => Status::Running,
        }
    }

    /// The frame that `motion` has reached, if it is still playing since `begun`.
    pub fn frame(&self, motion: MotionId, begun: Option<Tick>) -> Option<u16> {
        let playing = self.agent.body.playing?;
        (playing.motion == motion && Some(playing.start) == begun)
            .then(|| playing.frame(self.now()))
    }

    /// Sends an effect to the room. An enemy that is between masters holds its effects until it has
    /// one.
    pub(crate) fn emit(&mut self, effect: Effect) {
        if effect.fits(self.scene.stage) {
            self.agent.brain.post(effect);
        }
    }

    /// Sends a game event to every player, and to the backend.
    pub fn signal(&mut self, signal: SignalId, value: Number) {
        self.emit(Effect::Signal { signal, value });
    }

    /// Calls an add, unless `cap` of this enemy's are alive.
    pub fn spawn(&mut self, kind: KindId, spot: Spot, cap: u8) {
        let level = self.scene.stage.level();
        let is_aloft = !spot.is_on_floor() && level.holds(spot);
        let spot = if is_aloft { level.beneath(spot) } else { spot };
        self.emit(Effect::Spawn { kind, spot, cap });
    }

    /// Sets a variable. A room's variable changes only once the room has heard.
    pub fn set(&mut self, variable: VariableRef, value: Number) {
        let Some(known) = self.mind.brain.variables.get(usize::from(variable.0)) else { return };
        match known.room {
            Some(variable) => self.emit(Effect::SetVariable { variable, value }),
            None => self.agent.brain.set(known.slot, value),
        }
    }

    pub fn add(&mut self, variable: VariableRef, amount: Number) {
        let known = self.mind.brain.variables.get(usize::from(variable.0));
        match known.and_then(|known| known.room) {
            Some(variable) => self.emit(Effect::AddToVariable { variable, amount }),
            None => self.set(variable, Operator::Add.apply(self.view().get(variable), amount)),
        }
    }

    pub fn heal(&mut self, points: i32) {
        self.agent.body.heal(points);
        self.agent.tracer.count_heal();
    }

    pub fn modify(&mut self, modifier: ModifierId) {
        let content = self.scene.stage.content();
        if content.modifiers.has(modifier) {
            self.agent.body.modify(modifier, None, content, self.scene.now);
        }
    }

    /// Asks the room for an item; [`View::claim`] gives the answer. Whatever an action still holds
    /// when it exits is dropped. The second child of a `parallel` cannot ask.
    pub fn claim(&mut self, item: ItemId) {
        self.let_go(Effect::Dropped);
        if self.side == Side::First && self.scene.stage.level().items().has(item) {
            let state = &mut self.agent.brain;
            (state.ticket, state.claim) =
                (state.ticket.wrapping_add(1), Some((item, Claim::Waiting)));
            state.post(Effect::Claim { item, ticket: state.ticket });
        }
    }

    /// Uses up the item that the enemy holds.
    pub fn consume(&mut self) {
        if self.agent.brain.holding().is_some() {
            self.let_go(Effect::Consumed);
        }
    }

    #[inline]
    pub(super) fn let_go(&mut self, how: fn(ItemId) -> Effect) {
        if let Some((item, claim)) = self.agent.brain.claim.take_if(|_| self.side == Side::First) {
            if claim != Claim::Refused {
                self.agent.brain.post(how(item));
            }
            if claim == Claim::Refused || how(item) == Effect::Consumed(item) {
                self.agent.senses.forget_item(item);
            }
        }
    }

    /// Throws the body and ends its life. It is removed after `ticks`. This works once, and only
    /// while the enemy [is settled](View::is_settled).
    pub fn explode(&mut self, velocity: Vec3, spin: Angle, ticks: u32) {
        if self.agent.tumble.is_some() || !self.view().is_settled() {
            return;
        }
        let (now, spin) = (self.now(), spin.0 as i16);
        self.agent.tumble = Some(Tumble { start: now, velocity, spin });
        self.agent.removal = Some(now + ticks);
        self.emit(Effect::Exploded { velocity, spin });
    }
}

/// Ticks that must pass without an enemy giving up on a route before it reports doing so again.
const REPORT_GAP: u32 = 600;
