//! Actions of an enemy that has no one in sight: its patrol, and its search for someone.

use super::movement::{PACE, stateless};
use crate::brain::{
    Action, Actor, Args, Hindrance, Number, ObjectKind, Param, ParamKind, Registry, Spec, Status,
    View,
};
use crate::budget;
use crate::duty::Round;
use crate::level::{PatrolRoute, Waypoint};
use crate::math::{Len, Vec3};
use crate::tick::Tick;

pub(super) fn add_to(registry: Registry) -> Registry {
    registry.action::<Patrol>().action::<Search>().action::<Investigate>()
}

const NEAR: Len = Len::mm(500);

struct Patrol(String, Number);

impl Patrol {
    /// The route that the enemy's spawn gave it, or else the one that this node names.
    fn route<'a>(&self, view: &View<'a>) -> Option<(u16, &'a PatrolRoute)> {
        let routes = view.level().routes();
        budget::spend(routes.len() / 2);
        let named = || routes.iter().position(|route| route.name == self.0).map(|at| at as u16);
        let index = view.duty().route.or_else(named)?;
        Some((index, routes.get(usize::from(index))?))
    }
}

/// How many steps a whole round of the route has.
fn steps(route: &PatrolRoute) -> usize {
    if route.loops { route.waypoints.len() } else { (2 * route.waypoints.len() - 2).max(1) }
}

fn waypoint(route: &PatrolRoute, step: u16) -> Waypoint {
    let step = usize::from(step) % steps(route);
    route.waypoints[if step < route.waypoints.len() { step } else { steps(route) - step }]
}

impl Action for Patrol {
    const SPEC: Spec = Spec::new(
        "patrol",
        1,
        "Walks to the next waypoint of a route, and waits there. Its home moves with it.",
    )
    .params(&[
        Param::new("route", ParamKind::Route, "The route, for an enemy whose spawn names none.")
            .optional(),
        PACE.or("50%"),
    ]);
    /// When it reached the waypoint.
    type State = Option<Tick>;

    fn new(args: &Args) -> Patrol {
        Patrol(args.text("route").to_owned(), args.number("pace"))
    }

    fn ready(&self, view: &View) -> bool {
        self.route(view).is_some()
    }

    fn hindrance(&self, _: &View) -> Option<Hindrance> {
        Some(Hindrance::Own("the level has no such route"))
    }

    fn enter(&self, actor: &mut Actor) -> Option<Tick> {
        let view = actor.view();
        let (index, route) = self.route(&view)?;
        if view.duty().round.is_none_or(|round| round.route != index) {
            budget::spend(route.waypoints.len());
            let gaps =
                route.waypoints.iter().map(|it| it.position.distance_squared(view.position()));
            let step = gaps.zip(0..).min()?.1;
            actor.duty().round = Some(Round { route: index, step });
        }
        None
    }

    fn tick(&self, reached: &mut Option<Tick>, actor: &mut Actor) -> Status {
        let Some(round) = actor.duty().round else { return Status::Failed };
        let Some(route) = actor.level().routes().get(usize::from(round.route)) else {
            return Status::Failed;
        };
        let stop = waypoint(route, round.step);
        let status = match *reached {
            None => actor.walk_to(stop.position, NEAR, self.1),
            Some(_) => Status::Done,
        };
        actor.settle_here();
        if status == Status::Done {
            stop.facing.into_iter().for_each(|facing| actor.turn_to(facing));
            if actor.now().since(*reached.get_or_insert(actor.now())) < stop.wait.into() {
                return Status::Running;
            }
        }
        // A waypoint that it cannot reach is passed over.
        if status != Status::Running {
            let step = ((usize::from(round.step) + 1) % steps(route)) as u16;
            actor.duty().round = Some(Round { step, ..round });
        }
        status
    }
}

struct Search(Len, Number);

impl Action for Search {
    const SPEC: Spec = Spec::new(
        "search",
        1,
        "Walks to where it lost the player, and then about that place. It is done when it finds them.",
    )
    .params(&[
        Param::new("radius", ParamKind::LENGTH, "How far from that place it looks.").or("6m"),
        PACE.or("70%"),
    ])
    .input(ObjectKind::Player);
    /// The last known place, and the place that it is walking to.
    type State = (Vec3, Vec3);

    fn new(args: &Args) -> Search {
        Search(args.length("radius"), args.number("pace"))
    }

    fn ready(&self, view: &View) -> bool {
        view.subject().is_some_and(|it| it.is_lost)
    }

    fn hindrance(&self, _: &View) -> Option<Hindrance> {
        Some(Hindrance::Own("it had not lost its target"))
    }

    fn enter(&self, actor: &mut Actor) -> (Vec3, Vec3) {
        let place = actor.view().subject().map(|it| it.position).unwrap_or_default();
        (place, place)
    }

    fn tick(&self, (known, goal): &mut (Vec3, Vec3), actor: &mut Actor) -> Status {
        let Some(player) = actor.view().subject() else { return Status::Failed };
        if !player.is_lost {
            return Status::Done;
        }
        if player.position != *known {
            (*known, *goal) = (player.position, player.position);
        }
        if actor.walk_to(*goal, NEAR, self.1) != Status::Running {
            *goal = actor.random_spot(actor.level().nearest(*known), self.0).position;
        }
        Status::Running
    }
}

struct Investigate(Len, Number);
stateless!(
    Investigate,
    Spec::new("investigate", 1, "Walks to the last noise that it heard, and then forgets it.")
        .params(&[
            Param::new("within", ParamKind::LENGTH, "It is done when it is this near.").or("1.5m"),
            PACE.or("70%"),
        ]),
    |args| Investigate(args.length("within"), args.number("pace")),
    |this, actor| {
        let noise = actor.view().senses().noise(actor.now());
        let status = noise.map_or(Status::Failed, |place| actor.walk_to(place, this.0, this.1));
        if status != Status::Running {
            actor.forget_noise();
        }
        status
    },
    |_this, view| view.senses().noise(view.now()).is_some(),
    "it had heard no noise"
);
