//! Actions that walk to an item, claim it from the room, and do something with it.
//!
//! Each holds the item only while it runs, so none depends on which action came before.

use super::movement::PACE;
use crate::brain::{
    Action, Actor, Args, Claim, Effect, Hindrance, Number, Object, ObjectKind, Param, ParamKind,
    Registry, Spec, Status, View,
};
use crate::id::{ModifierId, MotionId};
use crate::math::{Len, percent_of};
use crate::tick::{TICKS_PER_SECOND, Tick};

pub(super) fn add_to(registry: Registry) -> Registry {
    registry.action::<Fetch>().action::<Throw>().action::<UseGimmick>()
}

/// How long to wait for the room's answer, or for leave to throw.
const PATIENCE: u32 = 3 * TICKS_PER_SECOND;
const REACH: Param = Param::new("reach", ParamKind::LENGTH, "How near it must get.").or("1.2m");

/// What every action on an item does: get there, claim the item, and play a motion.
struct Errand {
    reach: Len,
    pace: Number,
    motion: Option<MotionId>,
}

/// When the enemy claimed the item, and when its motion began.
type Progress = (Option<Tick>, Option<Tick>);

impl Errand {
    fn new(args: &Args, motion: &str) -> Errand {
        Errand {
            reach: args.length("reach"),
            pace: args.number("pace"),
            motion: args.motion(motion),
        }
    }

    fn tick(&self, (claimed, begun): &mut Progress, actor: &mut Actor) -> Status {
        let view = actor.view();
        let (claim, item) = (view.claim(), view.subject());
        match (*claimed, claim) {
            (None, _) => {
                let Some((Object::Item(id), at)) = item.map(|item| (item.object, item.position))
                else {
                    return Status::Failed;
                };
                if view.spot().is_flying() {
                    return Status::Failed;
                }
                let status = actor.walk_to(at, self.reach, self.pace);
                if status != Status::Done {
                    return status;
                }
                actor.claim(id);
                *claimed = Some(actor.now());
                Status::Running
            }
            (Some(since), Some(Claim::Waiting)) if actor.now().since(since) < PATIENCE => {
                Status::Running
            }
            (_, Some(Claim::Granted)) => {
                item.into_iter().for_each(|item| actor.face(item.position));
                self.motion.map_or(Status::Done, |motion| actor.play(motion, begun))
            }
            _ => Status::Failed,
        }
    }
}

struct Fetch {
    errand: Errand,
    heal: Number,
    modifier: Option<ModifierId>,
}

impl Action for Fetch {
    const SPEC: Spec = Spec::new("fetch", 1, "Goes to the item and uses it up.")
        .params(&[
            Param::new("motion", ParamKind::Motion, "Played before the item takes effect.")
                .optional(),
            Param::new("heal", ParamKind::PERCENT, "The share of its full health that it gains.")
                .or("0%"),
            Param::new("modifier", ParamKind::Modifier, "What else it gains.").optional(),
            REACH,
            PACE,
        ])
        .input(ObjectKind::Item);
    type State = Progress;

    fn new(args: &Args) -> Fetch {
        let errand = Errand::new(args, "motion");
        Fetch { errand, heal: args.number("heal"), modifier: args.modifier("modifier") }
    }

    fn enter(&self, _: &mut Actor) -> Progress {
        (None, None)
    }

    fn tick(&self, progress: &mut Progress, actor: &mut Actor) -> Status {
        let status = self.errand.tick(progress, actor);
        if status == Status::Done {
            actor.consume();
            actor.heal(percent_of(actor.view().body().max_health, self.heal.units()));
            self.modifier.into_iter().for_each(|modifier| actor.modify(modifier));
        }
        status
    }
}

struct Throw {
    errand: Errand,
    motion: MotionId,
}

impl Action for Throw {
    const SPEC: Spec =
        Spec::new("throw", 1, "Goes to the item, picks it up and throws it at its target.")
            .params(&[
                Param::new("motion", ParamKind::Attack, "The throw, which launches a projectile."),
                Param::new("pick-up", ParamKind::Motion, "Played before the throw.").optional(),
                REACH,
                PACE,
            ])
            .input(ObjectKind::Item);
    /// The errand's progress, when the errand was done, and when the throw began.
    type State = (Progress, Option<Tick>, Option<Tick>);

    fn new(args: &Args) -> Throw {
        Throw {
            errand: Errand::new(args, "pick-up"),
            motion: args.motion("motion").unwrap_or_default(),
        }
    }

    fn ready(&self, view: &View) -> bool {
        view.target().is_some()
    }

    fn hindrance(&self, _: &View) -> Option<Hindrance> {
        Some(Hindrance::Own("it had no target"))
    }

    fn enter(&self, _: &mut Actor) -> Self::State {
        ((None, None), None, None)
    }

    fn tick(&self, (progress, armed, begun): &mut Self::State, actor: &mut Actor) -> Status {
        if armed.is_none() {
            match self.errand.tick(progress, actor) {
                Status::Done => *armed = Some(actor.now()),
                status => return status,
            }
        }
        let target = actor.view().target();
        target.into_iter().for_each(|target| actor.face(target.position));
        let view = actor.view();
        if begun.is_none() {
            let Some(target) = target else { return Status::Failed };
            let faces = view.body().facing.apart(view.heading_to(target.position)).0 < 1 << 12;
            if !faces || !view.can_begin(self.motion) {
                let gives_up = armed.is_some_and(|since| view.now().since(since) > PATIENCE);
                return if gives_up { Status::Failed } else { Status::Running };
            }
        }
        let release = view.content().motions[self.motion].wind_up();
        let status = actor.play(self.motion, begun);
        if status == Status::Done
            || actor.frame(self.motion, *begun).is_some_and(|frame| Some(frame) >= release)
        {
            actor.consume();
        }
        status
    }
}

struct UseGimmick {
    errand: Errand,
    /// Each gate, and whether it is closed.
    gates: [(String, bool); 2],
}

impl Action for UseGimmick {
    const SPEC: Spec = Spec::new(
        "use-gimmick",
        1,
        "Goes to an item such as a lever, and works it. The game hears of it, and it rests until it respawns.",
    )
    .params(&[
        Param::new("motion", ParamKind::Motion, "Played before it takes effect.").optional(),
        Param::new("opens", ParamKind::Gate, "A gate that it opens.").optional(),
        Param::new("closes", ParamKind::Gate, "A gate that it closes.").optional(),
        REACH,
        PACE,
    ])
    .input(ObjectKind::Item);
    type State = Progress;

    fn new(args: &Args) -> UseGimmick {
        let gates =
            [(args.text("opens").to_owned(), false), (args.text("closes").to_owned(), true)];
        UseGimmick { errand: Errand::new(args, "motion"), gates }
    }

    fn enter(&self, _: &mut Actor) -> Progress {
        (None, None)
    }

    fn tick(&self, progress: &mut Progress, actor: &mut Actor) -> Status {
        let status = self.errand.tick(progress, actor);
        let item = actor.view().subject().map(|item| item.object);
        if let (Status::Done, Some(Object::Item(item))) = (status, item) {
            actor.emit(Effect::Gimmick(item));
            for (name, closed) in &self.gates {
                if let Some(gate) = actor.view().level().gates().find(name) {
                    actor.emit(Effect::Gate { gate, closed: *closed });
                }
            }
            actor.consume();
        }
        status
    }
}
