//! Actions of an enemy that is on the players' side.

use super::movement::{PACE, stateless};
use crate::brain::{
    Action, Actor, Args, Hindrance, Number, Param, ParamKind, Registry, Sensor, Spec, Status, View,
};
use crate::id::MotionId;
use crate::math::Len;
use crate::tick::Tick;

pub(super) fn add_to(registry: Registry) -> Registry {
    registry.action::<Follow>().action::<Revive>()
}

/// A companion slows down over this distance. It hears of its player only a few times a second, and
/// would otherwise stop and start.
const EASING: Len = Len::metres(2);

struct Follow(Len, Number);
stateless!(
    Follow,
    Spec::new("follow", 1, "Keeps near its player, who is of its own faction.")
        .params(&[Param::new("within", ParamKind::LENGTH, "How near it keeps.").or("3m"), PACE])
        .sensors(&[Sensor::Friends])
        .lasts(30),
    |args| Follow(args.length("within"), args.number("pace")),
    |this, actor| {
        let view = actor.view();
        let Some(friend) = view.senses().friend else { return Status::Failed };
        let goal = friend.position.get();
        let gap = (view.position().distance(goal) - this.0).clamp(EASING / 3, EASING);
        let pace = Number((i64::from(this.1.0) * gap.wide() / EASING.wide()) as i32);
        match actor.walk_to(goal, this.0, pace) {
            Status::Failed => Status::Failed,
            _ => Status::Running,
        }
    },
    |_this, view| view.senses().friend.is_some(),
    "it had no player to follow"
);

struct Revive(MotionId, Len);

impl Action for Revive {
    const SPEC: Spec = Spec::new(
        "revive",
        1,
        "Runs to the nearest dead player of its own faction, and plays a motion there.",
    )
    .params(&[
        Param::new("motion", ParamKind::Motion, "A motion with a `revive` line."),
        Param::new("within", ParamKind::LENGTH, "How near it comes first.").or("1.2m"),
    ])
    .sensors(&[Sensor::Friends]);
    /// When the motion began.
    type State = Option<Tick>;

    fn new(args: &Args) -> Revive {
        Revive(args.motion("motion").unwrap_or_default(), args.length("within"))
    }

    fn ready(&self, view: &View) -> bool {
        view.senses().fallen.is_some() && view.can_begin(self.0)
    }

    fn hindrance(&self, view: &View) -> Option<Hindrance> {
        match view.senses().fallen {
            Some(_) => view.hindrance_to(self.0),
            None => Some(Hindrance::Own("no player lay dead")),
        }
    }

    fn enter(&self, _: &mut Actor) -> Option<Tick> {
        None
    }

    fn tick(&self, begun: &mut Option<Tick>, actor: &mut Actor) -> Status {
        if begun.is_none() {
            let Some(fallen) = actor.view().senses().fallen else { return Status::Failed };
            match actor.walk_to(fallen.position.get(), self.1, Number::whole(100)) {
                Status::Done => actor.face(fallen.position.get()),
                status => return status,
            }
        }
        actor.play(self.0, begun)
    }
}
