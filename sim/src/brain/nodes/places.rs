//! Actions that choose a place by a query, and go there.

use super::movement::{PACE, face_subject};
use crate::brain::{
    Action, Actor, Args, Number, ObjectKind, Param, ParamKind, Registry, Spec, Status, Unit,
};
use crate::budget::Mark;
use crate::content::{Centre, Measure, Preference, Query};
use crate::id::QueryId;
use crate::math::{Angle, Len, Vec3};
use crate::query::Survey;

pub(super) fn add_to(registry: Registry) -> Registry {
    (registry.action::<Seek>().action::<TakeCover>().action::<Flank>())
        .action::<FindShot>()
        .action::<KeepDistance>()
}

/// An enemy tries no further point in a tick once it has spent this many steps on them.
const STEPS_PER_TICK: u64 = 1500;
/// The points that a built-in query tries.
const POINTS: u8 = 48;
const NEAR: Len = Len::mm(100);
const FAR: Number = Number(i32::MAX);
const YES: Number = Number(1000);

/// The best points so far, best first. Each is its penalty and then its number, in the low byte.
type Shortlist = [u32; 6];
const NO_POINT: u32 = u32::MAX;
/// The shortlist; the centre, the spin and the number of the next point; and the chosen place.
type Search = (Shortlist, (Vec3, Angle, u32), Option<Vec3>);

fn begin(query: &Query, actor: &mut Actor) -> Search {
    let view = actor.view();
    let centre = match query.around {
        Centre::Itself => None,
        Centre::Target => view.subject().map(|it| it.position),
        Centre::Home => Some(view.home().position),
    };
    let centre = centre.unwrap_or(view.position());
    ([NO_POINT; 6], (centre, actor.dice().angle(), 0), None)
}

/// Tries the query's points over as many ticks as that takes, and then walks to the best. A place
/// that has no way to it, or that another enemy chose first, gives way to the next best.
fn go_on(query: &Query, pace: Number, search: &mut Search, actor: &mut Actor) -> Status {
    let (shortlist, (centre, spin, next), goal) = search;
    let (survey, start) =
        (Survey { query, view: actor.view(), centre: *centre, spin: *spin }, Mark::now());
    while *next <= query.points.into() {
        if start.spent() >= STEPS_PER_TICK {
            face_subject(actor);
            return Status::Running;
        }
        if let Some(penalty) = survey.point(*next as u8).and_then(|it| survey.penalty(it.position))
        {
            shortlist[5] = shortlist[5].min(penalty.min(0xff_fffe) << 8 | *next);
            shortlist.sort_unstable();
        }
        *next += 1;
    }
    let me = survey.view.id().0;
    goal.take_if(|goal| survey.is_reserved(*goal, |other| other < me));
    while goal.is_none() && shortlist[0] != NO_POINT {
        let best = survey.point(std::mem::replace(&mut shortlist[0], NO_POINT) as u8);
        shortlist.rotate_left(1);
        *goal = best.map(|it| it.position).filter(|at| !survey.is_reserved(*at, |_| true));
    }
    let Some(place) = *goal else { return Status::Failed };
    let status = actor.walk_to(place, NEAR, pace);
    actor.duty().station = Some(place.into());
    if status == Status::Failed || actor.has_no_way_to(place) {
        (*goal, actor.duty().station) = (None, None);
        actor.travel(Vec3::ZERO);
        return Status::Running;
    }
    if status == Status::Done {
        face_subject(actor);
    }
    status
}

struct Seek(Option<QueryId>, Number);

impl Action for Seek {
    const SPEC: Spec = Spec::new(
        "seek",
        1,
        "Walks to the best place that a query finds. It fails if there is none.",
    )
    .params(&[Param::new("query", ParamKind::Query, "How the place is chosen."), PACE]);
    type State = Search;

    fn new(args: &Args) -> Seek {
        Seek(args.query("query"), args.number("pace"))
    }

    fn enter(&self, actor: &mut Actor) -> Search {
        begin(&actor.content().queries[self.0.unwrap_or_default()], actor)
    }

    fn tick(&self, search: &mut Search, actor: &mut Actor) -> Status {
        go_on(&actor.content().queries[self.0.unwrap_or_default()], self.1, search, actor)
    }
}

/// Declares an action that runs a query of its own.
macro_rules! built_in {
    ($type:ident, $name:literal, $doc:literal, $params:expr, |$args:ident| $query:expr) => {
        struct $type(Query, Number);

        impl Action for $type {
            const SPEC: Spec = Spec::new($name, 1, $doc).params($params).input(ObjectKind::Player);
            type State = Search;

            fn new($args: &Args) -> $type {
                $type($query, $args.number("pace"))
            }

            fn enter(&self, actor: &mut Actor) -> Search {
                begin(&self.0, actor)
            }

            fn tick(&self, search: &mut Search, actor: &mut Actor) -> Status {
                go_on(&self.0, self.1, search, actor)
            }
        }
    };
}

/// A query that prefers a short walk, besides `wishes`.
fn query(
    around: Centre,
    (inner, outer): (Len, Len),
    requirements: &[(Measure, Number, Number)],
    wishes: &[(Measure, Number, u8)],
) -> Query {
    let wishes = wishes.iter().chain(&[(Measure::Walk, Number::ZERO, 1)]);
    let preferences = wishes.map(|&(measure, best, weight)| Preference { measure, best, weight });
    Query {
        name: String::new(),
        around,
        inner,
        outer,
        points: POINTS,
        markers: None,
        requirements: requirements.into(),
        preferences: preferences.collect(),
    }
}

/// The distances a fifth to each side of `distance`.
fn band(distance: Len) -> (Len, Len) {
    (distance.scaled(4, 5), distance.scaled(6, 5))
}

const RADIUS: Param =
    Param::new("radius", ParamKind::Number(Unit::Metres, 1, 100), "How far away the place may be.")
        .or("12m");
const DISTANCE: Param = Param::new(
    "distance",
    ParamKind::Number(Unit::Metres, 1, 200),
    "How far from the player to stand, within a fifth.",
);

built_in!(
    TakeCover,
    "take-cover",
    "Runs to the nearest place that the player cannot see. It fails if there is none.",
    &[RADIUS, PACE],
    |args| query(
        Centre::Itself,
        (Len::ZERO, args.length("radius")),
        &[(Measure::Range, Number::whole(3), FAR), (Measure::Cover, YES, YES)],
        &[(Measure::Exposure, Number::ZERO, 1)],
    )
);

built_in!(
    FindShot,
    "find-shot",
    "Runs to the nearest place with a clear shot at the player. It fails if there is none.",
    &[
        RADIUS,
        Param::new("range", ParamKind::LENGTH, "The longest shot that will do.").or("40m"),
        PACE
    ],
    |args| query(
        Centre::Itself,
        (Len::ZERO, args.length("radius")),
        &[(Measure::Range, Number::whole(2), args.number("range")), (Measure::ClearShot, YES, YES)],
        &[],
    )
);

built_in!(
    Flank,
    "flank",
    "Runs to the player's side or back, in sight of them. It fails if there is no such place.",
    &[
        DISTANCE.or("5m"),
        Param::new(
            "angle",
            ParamKind::Number(Unit::Degrees, 0, 180),
            "How far round from the player's facing: 180 is behind."
        )
        .or("120"),
        PACE,
    ],
    |args| query(
        Centre::Target,
        band(args.length("distance")),
        &[
            (Measure::Flank, Number(args.number("angle").0 * 2 / 3), FAR),
            (Measure::ClearShot, YES, YES)
        ],
        &[(Measure::Flank, args.number("angle"), 8)],
    )
);

built_in!(
    KeepDistance,
    "keep-distance",
    "Runs to the nearest place that far from the player, in sight of them if it can be.",
    &[DISTANCE.or("10m"), PACE],
    |args| query(
        Centre::Target,
        band(args.length("distance")),
        &[],
        &[(Measure::ClearShot, YES, 1)]
    )
);
