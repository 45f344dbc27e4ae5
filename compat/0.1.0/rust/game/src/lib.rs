//! An action and a condition of a game's own. The game's server and its clients must both be built
//! with [`registry`].

use aggro::Registry;
use aggro::node::{
    Action, Actor, Args, Condition, Len, Number, ObjectKind, Param, ParamKind, Spec, Status, Unit,
    Vec3, View,
};

pub fn registry() -> Registry {
    Registry::default().action::<Charge>().condition::<Surrounded>()
}

/// The parameters of one use of the action, which every enemy that reaches it shares.
struct Charge {
    overshoot: Len,
}

impl Action for Charge {
    // Raise the revision whenever the behaviour changes, so that an older client is refused.
    const SPEC: Spec =
        Spec::new("charge", 1, "Runs straight through where the player was. It fails at a wall.")
            .params(&[Param::new(
                "overshoot",
                ParamKind::Number(Unit::Metres, 0, 50),
                "How far past that it runs.",
            )
            .or("3")])
            .input(ObjectKind::Player);

    /// Where it is running to. This travels with the enemy, so the charge goes on when its master
    /// changes or drops.
    type State = Vec3;

    fn new(args: &Args) -> Charge {
        Charge { overshoot: args.length("overshoot") }
    }

    fn enter(&self, actor: &mut Actor) -> Vec3 {
        let view = actor.view();
        let mark = view.subject().map_or(view.position(), |player| player.position);
        mark + Vec3::along(view.heading_to(mark), self.overshoot)
    }

    fn tick(&self, goal: &mut Vec3, actor: &mut Actor) -> Status {
        let view = actor.view();
        let step = (*goal - view.position()).flat().limited(view.speed());
        if step.length() < Len::mm(1) {
            return Status::Done;
        }
        if view.step(step).within(view.position(), step.length() / 2) {
            return Status::Failed;
        }
        actor.face(*goal);
        actor.travel(step);
        Status::Running
    }
}

struct Surrounded {
    within: Len,
}

impl Condition for Surrounded {
    const SPEC: Spec =
        Spec::new("surrounded", 1, "Whether there are players on two opposite sides of it.")
            .params(&[
                Param::new("within", ParamKind::LENGTH, "Only players this near count.").or("5")
            ]);

    fn new(args: &Args) -> Surrounded {
        Surrounded { within: args.length("within") }
    }

    fn read(&self, view: &View) -> Option<Number> {
        let offsets = || {
            let all = view.players().map(|player| (player.position - view.position()).flat());
            all.filter(|offset| offset.length() <= self.within)
        };
        Some(offsets().any(|a| offsets().any(|b| a.dot(b) < 0)).into())
    }
}
