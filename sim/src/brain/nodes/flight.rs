//! Actions that take off, hover and land.

use super::movement::{face_subject, stateless};
use crate::brain::{
    Action, Actor, Args, Hindrance, Number, Param, ParamKind, Registry, Spec, Status, View,
};
use crate::content::Flight;
use crate::id::MotionId;
use crate::math::{Len, Vec3};
use crate::tick::Tick;

pub(super) fn add_to(registry: Registry) -> Registry {
    registry.action::<TakeOff>().action::<Hover>().action::<Land>()
}

/// Being this near to a height or a place is being at it.
const NEAR: Len = Len::mm(50);

fn flight(view: &View) -> Option<Flight> {
    view.kind().build.flight
}

fn floor(view: &View) -> Len {
    view.level().beneath(view.spot()).position.y
}

/// Whether the body has stayed where it was on the last tick that asked, as `last` remembers it.
fn is_stopped(last: &mut Option<Vec3>, view: &View) -> bool {
    last.replace(view.position()) == Some(view.position())
}

struct TakeOff(Option<MotionId>);

impl Action for TakeOff {
    const SPEC: Spec = Spec::new(
        "take-off",
        1,
        "Leaves the floor and climbs to its altitude, or to a ceiling. It is done at once in the air.",
    )
    .params(&[Param::new("motion", ParamKind::Motion, "The motion that it leaves the floor in.")
        .optional()]);
    /// Whether there is nothing to do, when the motion began, and where the climb had got to.
    type State = (bool, Option<Tick>, Option<Vec3>);

    fn new(args: &Args) -> TakeOff {
        TakeOff(args.motion("motion"))
    }

    fn ready(&self, view: &View) -> bool {
        let can_begin = || self.0.map_or(view.is_free(), |motion| view.can_begin(motion));
        flight(view).is_some() && (view.spot().is_flying() || can_begin())
    }

    fn hindrance(&self, view: &View) -> Option<Hindrance> {
        match flight(view) {
            Some(_) => self.0.map_or(Some(Hindrance::Busy), |motion| view.hindrance_to(motion)),
            None => Some(Hindrance::Own("it has no `flight`")),
        }
    }

    fn enter(&self, actor: &mut Actor) -> Self::State {
        (actor.view().spot().is_flying(), None, None)
    }

    fn tick(&self, (is_up, begun, last): &mut Self::State, actor: &mut Actor) -> Status {
        if *is_up {
            return Status::Done;
        }
        face_subject(actor);
        let status = self.0.map_or(Status::Done, |motion| actor.play(motion, begun));
        let view = actor.view();
        let Some(flight) = flight(&view) else { return Status::Failed };
        if status != Status::Done {
            return status;
        }
        if view.body().playing.is_some() || view.spot().is_in_flight() {
            actor.intent().cancel = true;
            return Status::Running;
        }
        let goal = floor(&view) + flight.altitude;
        let is_flying = view.spot().is_flying();
        let height = Vec3::up(view.position().y);
        if (is_flying && height.y + NEAR >= goal) || last.replace(height) == Some(height) {
            return if is_flying { Status::Done } else { Status::Failed };
        }
        actor.intent().climb = Some(goal);
        Status::Running
    }
}

struct Hover(Option<Len>);
stateless!(
    Hover,
    Spec::new(
        "hover",
        1,
        "Holds its place in the air, facing its target. It cannot start on the floor."
    )
    .params(&[Param::new(
        "altitude",
        ParamKind::LENGTH,
        "The height to keep, in place of its own."
    )
    .optional()])
    .lasts(60),
    |args| Hover(args.optional_number("altitude").map(Number::length)),
    |this, actor| {
        let view = actor.view();
        if !view.spot().is_flying() {
            return Status::Failed;
        }
        actor.intent().climb = this.0.map(|altitude| floor(&view) + altitude);
        face_subject(actor);
        Status::Running
    },
    |_this, view| view.spot().is_flying(),
    "it was not in the air"
);

struct Land(Option<MotionId>);

impl Action for Land {
    const SPEC: Spec = Spec::new(
        "land",
        1,
        "Comes down on the floor below, or over a gap on the nearest. It is done at once on the floor.",
    )
    .params(&[Param::new("motion", ParamKind::Motion, "The motion that it plays once it is down.")
        .optional()]);
    /// Whether there is nothing to do, when the motion began, and where the descent had got to.
    type State = (bool, Option<Tick>, Option<Vec3>);

    fn new(args: &Args) -> Land {
        Land(args.motion("motion"))
    }

    fn enter(&self, actor: &mut Actor) -> Self::State {
        (actor.view().spot().is_on_floor(), None, None)
    }

    fn tick(&self, (is_down, begun, last): &mut Self::State, actor: &mut Actor) -> Status {
        let view = actor.view();
        if *is_down {
            return Status::Done;
        }
        if begun.is_some() || view.spot().is_on_floor() {
            return self.0.map_or(Status::Done, |motion| actor.play(motion, begun));
        }
        if view.body().playing.is_some() || !view.spot().is_flying() {
            actor.intent().cancel = view.spot().is_flying();
            return Status::Running;
        }
        let goal = view.level().landing(view.spot(), view.kind().build.hull(view.gates())).position;
        let (way, radius) = ((goal - view.position()).flat(), view.kind().build.radius);
        // Whatever stops the descent, such as the top of a wall, the body drops from there.
        let land = view.position().within(goal, NEAR) || is_stopped(last, &view);
        let is_above = way.within(Vec3::ZERO, radius);
        let height = if is_above { goal.y } else { goal.y.max(view.position().y) };
        let intent = actor.intent();
        (intent.travel, intent.climb, intent.land) = (way, Some(height), land);
        intent.face = (!is_above).then(|| way.heading());
        Status::Running
    }
}
