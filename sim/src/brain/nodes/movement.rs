//! Actions that stand, turn and walk.

use crate::brain::{
    Action, Actor, Args, Number, ObjectKind, Param, ParamKind, Registry, Spec, Status, Unit, View,
};
use crate::math::{Angle, Len, Vec3};

pub(super) fn add_to(registry: Registry) -> Registry {
    (registry.action::<Idle>().action::<Todo>().action::<Wander>().action::<Chase>())
        .action::<Face>()
        .action::<Aim>()
        .action::<Strafe>()
        .action::<Retreat>()
        .action::<GoHome>()
        .action::<GoTo>()
        .action::<ApproachAlly>()
}

pub(super) const PACE: Param =
    Param::new("pace", ParamKind::Number(Unit::Percent, 1, 100), "The share of its speed to use.")
        .or("100%");

const fn within(default: &'static str) -> Param {
    Param::new("within", ParamKind::LENGTH, "It is done when it is this near.").or(default)
}

/// How near to get, and how fast.
#[derive(Clone, Copy)]
struct Walk {
    within: Len,
    pace: Number,
}

impl Walk {
    fn new(args: &Args) -> Walk {
        Walk { within: args.length("within"), pace: args.number("pace") }
    }

    fn to(self, goal: Option<Vec3>, actor: &mut Actor) -> Status {
        goal.map_or(Status::Failed, |goal| actor.walk_to(goal, self.within, self.pace))
    }

    fn to_subject(self, actor: &mut Actor) -> Status {
        self.to(actor.view().subject().map(|subject| subject.position), actor)
    }
}

/// Declares an action that keeps no state.
macro_rules! stateless {
    ($type:ident, $spec:expr, |$args:ident| $new:expr, |$this:ident, $actor:ident| $tick:expr
        $(, |$checked:ident, $view:ident| $ready:expr, $otherwise:literal)?) => {
        impl Action for $type {
            const SPEC: Spec = $spec;
            type State = ();

            fn new($args: &Args) -> $type {
                $new
            }

            $(fn ready(&self, $view: &View) -> bool {
                let $checked = self;
                $ready
            }

            fn hindrance(&self, _: &View) -> Option<$crate::brain::Hindrance> {
                Some($crate::brain::Hindrance::Own($otherwise))
            })?

            fn enter(&self, _: &mut Actor) {}

            fn tick(&self, (): &mut (), $actor: &mut Actor) -> Status {
                let $this = self;
                $tick
            }
        }
    };
}
pub(super) use stateless;

struct Idle;
stateless!(Idle, Spec::new("idle", 1, "Stands still.").lasts(30), |_args| Idle, |_this, _actor| {
    Status::Running
});

struct Todo;
stateless!(
    Todo,
    Spec::new("todo", 1, "Stands in for an unfinished action, with a warning. It stands still.")
        .params(&[Param::new("note", ParamKind::Text, "What is still to do.").optional()])
        .lasts(30),
    |_args| Todo,
    |_this, _actor| Status::Running
);

struct Wander {
    radius: Len,
    square: bool,
    around_home: bool,
    walk: Walk,
}

impl Action for Wander {
    const SPEC: Spec = Spec::new("wander", 1, "Walks to a random place.").params(&[
        Param::new("radius", ParamKind::LENGTH, "How far away the place may be.").or("8m"),
        Param::new("around", ParamKind::Choice(&["home", "here"]), "The centre of the range.")
            .or("home"),
        Param::new("shape", ParamKind::Choice(&["disc", "square"]), "The shape of the range.")
            .or("disc"),
        within("0.5m"),
        PACE,
    ]);
    type State = Vec3;

    fn new(args: &Args) -> Wander {
        let (square, around_home) = (args.text("shape") == "square", args.text("around") == "home");
        Wander { radius: args.length("radius"), square, around_home, walk: Walk::new(args) }
    }

    fn enter(&self, actor: &mut Actor) -> Vec3 {
        let centre = if self.around_home { actor.view().home() } else { actor.view().body().spot };
        if !self.square {
            return actor.random_spot(centre, self.radius).position;
        }
        let [x, z] = [(); 2].map(|()| self.radius * 2 * actor.dice().ratio() - self.radius);
        actor.view().level().nearest(centre.position + Vec3::new(x, Len::ZERO, z)).position
    }

    fn tick(&self, goal: &mut Vec3, actor: &mut Actor) -> Status {
        self.walk.to(Some(*goal), actor)
    }
}

struct Chase(Walk);
stateless!(
    Chase,
    Spec::new("chase", 1, "Runs to the player.")
        .params(&[within("1.5m"), PACE])
        .input(ObjectKind::Player),
    |args| Chase(Walk::new(args)),
    |this, actor| {
        let status = this.0.to_subject(actor);
        if status == Status::Done {
            face_subject(actor);
        }
        status
    }
);

struct ApproachAlly(Walk);
stateless!(
    ApproachAlly,
    Spec::new("approach-ally", 1, "Runs to the ally.")
        .params(&[within("3m"), PACE])
        .input(ObjectKind::Ally),
    |args| ApproachAlly(Walk::new(args)),
    |this, actor| this.0.to_subject(actor)
);

struct GoHome(Walk);
stateless!(
    GoHome,
    Spec::new("go-home", 1, "Walks to where it was spawned.").params(&[within("1m"), PACE]),
    |args| GoHome(Walk::new(args)),
    |this, actor| this.0.to(Some(actor.view().home().position), actor)
);

struct GoTo(String, Walk);
stateless!(
    GoTo,
    Spec::new("go-to", 1, "Walks to one of the level's markers.").params(&[
        Param::new("marker", ParamKind::Marker, "Where to go."),
        within("0.5m"),
        PACE,
    ]),
    |args| GoTo(args.text("marker").to_owned(), Walk::new(args)),
    |this, actor| this
        .1
        .to(actor.view().level().marker(&this.0).map(|marker| marker.position), actor),
    |this, view| view.level().marker(&this.0).is_some(),
    "the level has no such marker"
);

/// Turns toward the subject, and gives the heading.
pub(super) fn face_subject(actor: &mut Actor) -> Option<Angle> {
    let position = actor.view().subject()?.position;
    actor.face(position);
    actor.intent().face
}

struct Face(Angle);
stateless!(
    Face,
    Spec::new("face", 1, "Turns to the player.")
        .params(&[Param::new(
            "within",
            ParamKind::Number(Unit::Degrees, 0, 180),
            "It is done when it faces this nearly.",
        )
        .or("5")])
        .input(ObjectKind::Player),
    |args| Face(args.number("within").angle()),
    |this, actor| match face_subject(actor) {
        Some(heading) if actor.view().body().facing.apart(heading) > this.0 => Status::Running,
        Some(_) => Status::Done,
        None => Status::Failed,
    }
);

struct Aim;
stateless!(
    Aim,
    Spec::new("aim", 1, "Stands and keeps its aim on the player, or faces them if it has no aim.")
        .input(ObjectKind::Player)
        .lasts(60),
    |_args| Aim,
    |_this, actor| {
        aim_at_subject(actor);
        Status::Running
    }
);

/// A body with a turret turns only that.
pub(super) fn aim_at_subject(actor: &mut Actor) {
    face_subject(actor);
    if actor.view().body().aim.is_some() {
        actor.intent().face = None;
    }
}

/// Steps along `heading` with no route, and gives where it will get to, unless a wall stops it.
fn sidestep(actor: &mut Actor, heading: Angle, pace: Number) -> Option<Vec3> {
    let view = actor.view();
    let step = Vec3::along(heading, view.speed().scaled(pace.0, 100_000));
    let reached =
        Some(view.step(step)).filter(|to| !view.position().within(*to, step.length() / 3));
    actor.intent().travel = step;
    reached
}

struct Strafe {
    leftward: Option<bool>,
    distance: Option<Len>,
    pace: Number,
}

impl Action for Strafe {
    const SPEC: Spec =
        Spec::new("strafe", 1, "Circles the player, facing them, and turns back at a wall.")
            .params(&[
                Param::new(
                    "side",
                    ParamKind::Choice(&["either", "left", "right"]),
                    "Which way to start.",
                )
                .or("either"),
                Param::new("distance", ParamKind::LENGTH, "The distance to edge toward.")
                    .optional(),
                PACE.or("60%"),
            ])
            .input(ObjectKind::Player)
            .lasts(60);
    type State = bool;

    fn new(args: &Args) -> Strafe {
        let side = args.text("side");
        Strafe {
            leftward: (side != "either").then_some(side == "left"),
            distance: args.optional_number("distance").map(Number::length),
            pace: args.number("pace"),
        }
    }

    fn enter(&self, actor: &mut Actor) -> bool {
        self.leftward.unwrap_or_else(|| actor.dice().below(2) == 0)
    }

    fn tick(&self, leftward: &mut bool, actor: &mut Actor) -> Status {
        let (view, slack) = (actor.view(), Len::mm(500));
        let Some(player) = view.subject() else { return Status::Failed };
        let near = |range| view.is_near(player.position, range);
        let degrees = match self.distance {
            Some(distance) if !near(distance + slack) => 50,
            Some(distance) if near((distance - slack).max(Len::ZERO)) => 130,
            _ => 90,
        };
        let heading = face_subject(actor).unwrap_or_default();
        let aside = Angle::degrees(if *leftward { -degrees } else { degrees });
        *leftward ^= sidestep(actor, heading + aside, self.pace).is_none();
        Status::Running
    }
}

struct Retreat {
    distance: Len,
    pace: Number,
    backward: bool,
}
stateless!(
    Retreat,
    Spec::new("retreat", 1, "Moves away from the player. It fails when it is cornered.")
        .params(&[
            Param::new("distance", ParamKind::LENGTH, "It is done when it is this far away.")
                .or("6m"),
            Param::new("backward", ParamKind::Flag, "Whether it keeps facing the player.")
                .or("true"),
            PACE,
        ])
        .input(ObjectKind::Player),
    |args| Retreat {
        distance: args.length("distance"),
        pace: args.number("pace"),
        backward: args.flag("backward")
    },
    |this, actor| {
        let view = actor.view();
        let Some(player) = view.subject() else { return Status::Failed };
        if !view.is_near(player.position, this.distance) {
            return Status::Done;
        }
        let gap = view.position().distance_squared(player.position);
        let widens = |to: Vec3| to.distance_squared(player.position) > gap;
        let toward = face_subject(actor).unwrap_or_default();
        let mut ways = [180, 125, -125].map(|degrees| toward + Angle::degrees(degrees)).into_iter();
        let Some(way) = ways.find(|way| sidestep(actor, *way, this.pace).is_some_and(widens))
        else {
            return Status::Failed;
        };
        if !this.backward {
            actor.intent().face = Some(way);
        }
        Status::Running
    }
);
