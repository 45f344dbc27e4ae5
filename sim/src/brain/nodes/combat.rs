//! Actions that play motions.

use super::movement::{aim_at_subject, face_subject};
use crate::brain::{
    Action, Actor, Args, Hindrance, Number, ObjectKind, Param, ParamKind, Registry, Spec, Status,
    Unit, View,
};
use crate::id::{ModifierId, MotionId};
use crate::math::{Angle, Len, Vec3};
use crate::tick::Tick;

pub(super) fn add_to(registry: Registry) -> Registry {
    (registry.action::<Play>().action::<Attack>().action::<Shoot>())
        .action::<Dodge>()
        .action::<Guard>()
        .action::<PowerUp>()
}

const MOTION: Param = Param::new("motion", ParamKind::Motion, "The motion to play.");
const STRIKE: &[Param] = &[
    Param::new("motion", ParamKind::Attack, "The motion to play."),
    Param::new("range", ParamKind::LENGTH, "It cannot start from further away.").optional(),
    Param::new(
        "chain",
        ParamKind::Flag,
        "It is done at the first cancel window after its last hit, so that another can follow.",
    )
    .or("false"),
    Param::new(
        "angle",
        ParamKind::Number(Unit::Degrees, 0, 180),
        "It cannot start with the player further from straight ahead.",
    )
    .optional(),
    Param::new(
        "lead",
        ParamKind::Number(Unit::Percent, 0, 200),
        "How much of the player's movement it allows for, until the blow lands.",
    )
    .optional(),
];

fn motion(args: &Args) -> MotionId {
    args.motion("motion").unwrap_or_default()
}

/// Declares an action whose state is the tick at which its motion began.
macro_rules! plays {
    ($type:ident, $spec:expr, |$args:ident| $new:expr, |$checked:ident, $view:ident| $ready:expr,
        $hindrance:expr,
        |$this:ident, $begun:ident, $actor:ident| $tick:expr) => {
        impl Action for $type {
            const SPEC: Spec = $spec;
            type State = Option<Tick>;

            fn new($args: &Args) -> $type {
                $new
            }

            fn ready(&self, $view: &View) -> bool {
                let $checked = self;
                $ready
            }

            fn hindrance(&self, $view: &View) -> Option<Hindrance> {
                let $checked = self;
                $hindrance
            }

            fn enter(&self, _: &mut Actor) -> Option<Tick> {
                None
            }

            fn tick(&self, $begun: &mut Option<Tick>, $actor: &mut Actor) -> Status {
                let $this = self;
                $tick
            }
        }
    };
}

struct Play(MotionId);
plays!(
    Play,
    Spec::new("play", 1, "Plays a motion, turning to its target if the motion tracks.")
        .params(&[MOTION]),
    |args| Play(motion(args)),
    |this, view| view.can_begin(this.0),
    view.hindrance_to(this.0),
    |this, begun, actor| {
        face_subject(actor);
        actor.play(this.0, begun)
    }
);

struct Strike {
    motion: MotionId,
    range: Option<Len>,
    chain: bool,
    angle: Option<Angle>,
    lead: Option<Number>,
}

impl Strike {
    fn new(args: &Args) -> Strike {
        let range = args.optional_number("range").map(Number::length);
        let angle = args.optional_number("angle").map(Number::angle);
        let lead = args.optional_number("lead");
        Strike { motion: motion(args), range, chain: args.flag("chain"), angle, lead }
    }

    fn reaches(&self, view: &View) -> bool {
        let reaches =
            |range| view.subject().is_some_and(|it| view.position().within(it.position, range));
        self.range.is_none_or(reaches)
    }

    fn faces(&self, view: &View) -> bool {
        self.angle.is_none_or(|angle| {
            let gaze = view.body().aim.unwrap_or(view.facing());
            view.subject().is_some_and(|it| gaze.apart(view.heading_to(it.position)) <= angle)
        })
    }

    fn ready(&self, view: &View) -> bool {
        self.reaches(view)
            && view.subject().is_none_or(|it| !it.is_lost)
            && self.faces(view)
            && view.can_begin(self.motion)
    }

    fn hindrance(&self, view: &View) -> Option<Hindrance> {
        let target = view.subject()?;
        if target.is_lost {
            Some(Hindrance::Own("it had lost its target"))
        } else if !self.reaches(view) {
            let distance = (target.position - view.position()).length().into();
            Some(Hindrance::OutOfRange { distance, range: self.range?.into() })
        } else if !self.faces(view) {
            Some(Hindrance::NotFacing { most: self.angle?.into() })
        } else {
            view.hindrance_to(self.motion)
        }
    }

    fn tick(&self, begun: &mut Option<Tick>, actor: &mut Actor) -> Status {
        let view = actor.view();
        let is_spent = |frame| {
            let motion = &view.content().motions[self.motion];
            motion.hitboxes.iter().all(|hitbox| hitbox.frames.last < frame)
                && motion.cues.iter().all(|cue| cue.frame < frame)
        };
        if self.chain && view.is_free() && actor.frame(self.motion, *begun).is_some_and(is_spent) {
            return Status::Done;
        }
        if let Some(share) = self.lead {
            actor.lead(self.motion, actor.frame(self.motion, *begun).unwrap_or(0), share);
        }
        actor.play(self.motion, begun)
    }
}

struct Attack(Strike);
plays!(
    Attack,
    Spec::new("attack", 1, "Swings at the player. It cannot start without an attack slot.")
        .params(STRIKE)
        .input(ObjectKind::Player),
    |args| Attack(Strike::new(args)),
    |this, view| this.0.ready(view),
    this.0.hindrance(view),
    |this, begun, actor| {
        face_subject(actor);
        this.0.tick(begun, actor)
    }
);

struct Shoot(Strike);
plays!(
    Shoot,
    Spec::new("shoot", 1, "Fires at the player. A body with an aim turns only that.")
        .params(STRIKE)
        .input(ObjectKind::Player),
    |args| Shoot(Strike::new(args)),
    |this, view| this.0.ready(view),
    this.0.hindrance(view),
    |this, begun, actor| {
        aim_at_subject(actor);
        this.0.tick(begun, actor)
    }
);

/// Where the incoming attack comes from, or failing that where the player is.
fn danger(view: &View) -> Option<Vec3> {
    let incoming = view.senses().incoming(view.now()).map(|incoming| incoming.from.get());
    incoming.or_else(|| Some(view.subject()?.position))
}

struct Dodge {
    motion: MotionId,
    /// The turn from the direction of the danger to that of the dodge. `None` is either side.
    way: Option<Angle>,
}

impl Action for Dodge {
    const SPEC: Spec = Spec::new(
        "dodge",
        1,
        "Plays a motion facing an incoming attack, or else the player, and steers as far as it allows.",
    )
    .params(&[
        MOTION,
        Param::new("direction", ParamKind::Choice(&["back", "side", "left", "right"]), "Where to steer.")
            .or("back"),
    ]);
    type State = (Option<Tick>, Angle, Angle);

    fn new(args: &Args) -> Dodge {
        let way = match args.text("direction") {
            "side" => None,
            "left" => Some(-90),
            "right" => Some(90),
            _ => Some(180),
        };
        Dodge { motion: motion(args), way: way.map(Angle::degrees) }
    }

    fn ready(&self, view: &View) -> bool {
        view.can_begin(self.motion)
    }

    fn hindrance(&self, view: &View) -> Option<Hindrance> {
        view.hindrance_to(self.motion)
    }

    fn enter(&self, actor: &mut Actor) -> Self::State {
        let view = actor.view();
        let toward = danger(&view).map_or(view.body().facing, |danger| view.heading_to(danger));
        let way =
            self.way.unwrap_or_else(|| Angle::degrees(actor.dice().below(2) as i32 * 180 + 90));
        (None, toward, toward + way)
    }

    fn tick(&self, (begun, toward, way): &mut Self::State, actor: &mut Actor) -> Status {
        let status = actor.play(self.motion, begun);
        if status == Status::Running {
            actor.intent().travel = Vec3::along(*way, actor.view().speed());
            actor.intent().face = Some(*toward);
        }
        status
    }
}

struct Guard(MotionId);
plays!(
    Guard,
    Spec::new(
        "guard",
        1,
        "Plays a guard or a parry, facing an incoming attack or else the player."
    )
    .params(&[MOTION]),
    |args| Guard(motion(args)),
    |this, view| view.can_begin(this.0),
    view.hindrance_to(this.0),
    |this, begun, actor| {
        danger(&actor.view()).into_iter().for_each(|danger| actor.face(danger));
        actor.play(this.0, begun)
    }
);

struct PowerUp {
    modifier: ModifierId,
    motion: Option<MotionId>,
}
plays!(
    PowerUp,
    Spec::new("power-up", 1, "Gains a modifier, unless it is interrupted first.").params(&[
        Param::new("modifier", ParamKind::Modifier, "What it gains."),
        MOTION.optional(),
    ]),
    |args| PowerUp {
        modifier: args.modifier("modifier").unwrap_or_default(),
        motion: args.motion("motion")
    },
    |this, view| this.motion.is_none_or(|motion| view.can_begin(motion)),
    view.hindrance_to(this.motion?),
    |this, begun, actor| {
        let status = this.motion.map_or(Status::Done, |motion| actor.play(motion, begun));
        if status == Status::Done {
            actor.modify(this.modifier);
        }
        status
    }
);
