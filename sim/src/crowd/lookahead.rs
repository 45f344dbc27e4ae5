//! Tries headings on each side of the one that an enemy wants, for the one that gets it furthest.

use arrayvec::ArrayVec;

use super::Occupant;
use super::avoidance::Plan;
use super::steering::{MAX_NEIGHBOURS, Neighbour};
use crate::agent::Agent;
use crate::budget;
use crate::content::Build;
use crate::level::Point;
use crate::math::{Angle, Len, Ratio, Vec3, isqrt, narrow};
use crate::pack::Stage;

/// An enemy looks as far as it walks in this many ticks, within these limits.
const HORIZON_TICKS: i32 = 36;
const HORIZONS: (Len, Len) = (Len::metres(1), Len::metres(3));
/// A goal that is further away than this is as good as a direction.
const FAR: Len = Len::metres(8);
/// The degrees by which each pair of tries turns from the way, and how many pairs a queue allows.
const DEGREES: [i32; 9] = [8, 17, 27, 38, 50, 63, 77, 92, 110];
const QUEUE_PAIRS: usize = 4;
/// Straight on, and then each pair, with the turn to the right first.
static TURNS: [Turn; 1 + 2 * DEGREES.len()] = {
    let (mut turns, mut pair) = ([Turn::new(0); 1 + 2 * DEGREES.len()], 0);
    while pair < DEGREES.len() {
        turns[1 + 2 * pair] = Turn::new(DEGREES[pair]);
        turns[2 + 2 * pair] = Turn::new(-DEGREES[pair]);
        pair += 1;
    }
    turns
};
/// How far along a heading the level is asked for walls, and for how many headings.
const PROBE: Len = Len::mm(600);
const MAX_PROBES: u8 = 6;

/// A turn from the way, with its sine and cosine worked out.
#[derive(Clone, Copy)]
struct Turn {
    angle: Angle,
    sin: Ratio,
    cos: Ratio,
}

impl Turn {
    const fn new(degrees: i32) -> Turn {
        let angle = Angle::degrees(degrees);
        Turn { angle, sin: angle.sin(), cos: angle.cos() }
    }
}

/// What an enemy does about someone in its way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// It goes round, even if that takes it away from its goal for a while.
    GoRound,
    /// It takes only steps that bring it nearer, so that a ring comes to rest.
    Close,
    /// It keeps nearly to its line, and waits its turn.
    Queue,
}

#[inline]
fn length(offset: Point) -> i64 {
    isqrt(offset.squared() as u64) as i64
}

pub(super) struct Lookahead<'a> {
    agent: &'a Agent,
    stage: &'a Stage,
    build: &'a Build,
    near: &'a [Neighbour],
    /// How widely the enemy passes each of `near`, in raw units.
    berths: ArrayVec<i64, MAX_NEIGHBOURS>,
    pace: Len,
    /// How far away the goal is, and how much of that is left to walk.
    distance: Len,
    left: Len,
    horizon: Len,
}

impl<'a> Lookahead<'a> {
    /// `goal` is a place that the enemy's way leads straight to, and how near is near enough.
    pub fn new(
        agent: &'a Agent,
        stage: &'a Stage,
        near: &'a [Neighbour],
        pace: Len,
        goal: Option<(Vec3, Len)>,
    ) -> Lookahead<'a> {
        let measure = |(goal, range): (Vec3, Len)| {
            let distance = (goal - agent.body.position()).flat().length();
            (distance.min(range + FAR), (distance - range).clamp(Len::mm(1), FAR))
        };
        let (distance, left) = goal.map_or((FAR, FAR), measure);
        let build = &agent.data(stage.content()).build;
        // The berth leaves a ring loose enough for one to be let through it.
        let berth =
            |it: &Neighbour| (it.clearance.wide() * 7 / 6).min(length(it.offset.into()) - 64);
        let berths = near.iter().map(berth).collect();
        let horizon = (pace * HORIZON_TICKS).clamp(HORIZONS.0, HORIZONS.1);
        Lookahead { agent, stage, build, near, berths, pace, distance, left, horizon }
    }

    /// Whom the enemy would meet first if it kept to its way.
    pub fn blocker(&self) -> Option<Occupant> {
        let (way, most) = (self.agent.avoidance.way, self.horizon.min(self.left));
        self.run(way, most, |_| true)?.1.map(|it| it.body)
    }

    /// How far the enemy gets along `heading`, up to `most`, if everyone keeps their step, and who
    /// stops it. The search gives up as soon as someone cuts the run to a length that is not `worth` it.
    #[inline]
    fn run(
        &self,
        heading: Angle,
        most: Len,
        worth: impl Fn(Len) -> bool,
    ) -> Option<(Len, Option<&'a Neighbour>)> {
        budget::spend(self.near.len());
        let (step, mut run) = (Vec3::along(heading, self.pace), (most, None));
        let own_speed = length(step.into());
        for (other, &berth) in self.near.iter().zip(&self.berths) {
            let (offset, closing) =
                (Point::from(other.offset), Point::from(step - other.body.step));
            if offset.dot(closing) <= 0 {
                continue;
            }
            let speed =
                if other.body.step == Vec3::ZERO { own_speed } else { length(closing) }.max(1);
            if offset.cross(closing).abs() >= berth * speed {
                continue;
            }
            let (along, aside) = (offset.dot(closing) / speed, offset.cross(closing) / speed);
            let gap = (along - isqrt((berth * berth - aside * aside) as u64) as i64).max(0);
            let free = Len::from_raw(narrow(gap * self.pace.wide() / speed));
            if free < run.0 {
                run = worth(free).then_some((free, Some(other)))?;
            }
        }
        Some(run)
    }

    /// What a `run` at this `turn` from the way is worth.
    #[inline]
    fn merit(&self, manner: Manner, turn: Turn, run: Len) -> Len {
        if manner == Manner::GoRound {
            return (run * turn.cos + run.scaled(3, 5)).scaled(5, 8);
        }
        let short = (run * turn.sin).squared() + (self.distance - run * turn.cos).squared();
        (self.distance - Len::sqrt(short)).min(self.left)
    }

    /// The longest run at this `turn` from the way that is of any use.
    fn longest(&self, manner: Manner, turn: Turn) -> Len {
        match manner {
            Manner::GoRound => self.horizon.min(self.left.max(self.build.radius * 2)),
            _ => self.horizon.min(self.distance * turn.cos).max(Len::ZERO),
        }
    }

    fn is_walled(&self, heading: Angle, run: Len) -> bool {
        let (spot, step) = (self.agent.body.spot, Vec3::along(heading, run.min(PROBE)));
        let ground =
            self.stage.ground(self.agent.gates_of(self.stage.level()), self.agent.tick + 1);
        let reached = ground.moved(spot, step, self.build).position;
        !(reached - spot.position).flat().within(step, Len::mm(40))
    }

    /// The best plan, and the ticks for which it is clear. Ties go to the side that the enemy is
    /// already passing on, or else to its right, so that two who meet head on pass each other.
    pub fn plan(&self, manner: Manner) -> (Plan, u8) {
        let (way, before) = (self.agent.avoidance.way, self.agent.avoidance.plan);
        let (is_leftward, loyalty) = match before {
            Plan::Aside(heading) => (way.to(heading) < 0, 35),
            _ => (false, 95),
        };
        // It takes more to start than to keep going, or a ring would never stop shuffling.
        let least =
            (self.build.radius / if before == Plan::Wait { 2 } else { 6 }).min(self.left / 2);
        let pairs = if manner == Manner::Queue { QUEUE_PAIRS } else { DEGREES.len() };
        let (mut best, mut probes) = ((least, Plan::Wait, Len::ZERO), 0);
        for index in 0..1 + 2 * pairs {
            let is_swapped = is_leftward && index > 0;
            let turn = TURNS[if is_swapped { ((index - 1) ^ 1) + 1 } else { index }];
            let weight = if index > 0 && index.is_multiple_of(2) { loyalty } else { 100 };
            let heading = way + turn.angle;
            let merit = |run| self.merit(manner, turn, run).scaled(weight, 100);
            let longest = self.longest(manner, turn);
            if merit(longest) <= best.0 || probes == MAX_PROBES {
                continue;
            }
            let Some((run, _)) = self.run(heading, longest, |run| merit(run) > best.0) else {
                continue;
            };
            if index == 0 {
                best = (merit(run), Plan::Straight, run);
            } else if self.is_walled(heading, run) {
                probes += 1;
            } else {
                best = (merit(run), Plan::Aside(heading), run);
            }
        }
        (best.1, (best.2.raw() / self.pace.raw().max(1)).clamp(0, 255) as u8)
    }
}
