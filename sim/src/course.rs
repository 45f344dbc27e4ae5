//! Finding the way through the air: straight if it is clear, over what is in the way if there is room,
//! and otherwise above the way that a walker would take.

use serde::{Deserialize, Serialize};

use crate::level::Hull;
use crate::math::{Len, Vec3};
use crate::route::{GiveUp, PATIENCE, Route, Walker, Way};
use crate::tick::Tick;

/// Ticks between plans.
const LOOK: u32 = 15;
/// Ticks without progress after which a flier looks for a higher way.
const RETRY: u32 = 30;
/// The heights above its own altitude at which a flier looks for a way over, in metres.
const RISES: [i32; 6] = [0, 2, 5, 10, 20, 40];
/// How far above the floor a flier skims to pass under something.
const SKIM: Len = Len::mm(300);
/// How far a flier that follows the floor looks ahead for a lintel, beyond its own radius.
const AHEAD: Len = Len::metres(3);
/// Being this near to a point is being at it.
const NEAR: Len = Len::mm(50);

/// Who is asking the way. The walker's spot is on the wing.
#[derive(Clone, Copy)]
pub(crate) struct Flier<'a> {
    pub walker: Walker<'a>,
    pub hull: Hull,
    pub altitude: Len,
}

/// What a flier remembers of its way. Any value is safe to use, on any level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Course {
    /// The height at which the straight line to the goal is clear, if there is one.
    height: Option<Len>,
    /// The height at which the flier last got stuck. Only higher ways are tried from then on.
    stuck: Option<Len>,
    planned: Tick,
    asked: Tick,
    /// Where and when the flier last made progress.
    anchor: Vec3,
    moved: Tick,
}

impl Flier<'_> {
    fn feet(&self) -> Vec3 {
        self.walker.spot.position
    }

    fn sees(&self, from: Vec3, to: Vec3) -> bool {
        self.walker.level.sees(from, to, self.hull.gates)
    }

    /// The height that the flier keeps over `floor`, under any ceiling there.
    fn cruise(&self, floor: Vec3) -> Len {
        self.walker.level.headroom(floor, floor.y + self.altitude, self.hull)
    }

    /// Whether the flier's feet and head both have a clear line to above `goal`, at the height `y`.
    fn is_clear_at(&self, y: Len, goal: Vec3) -> bool {
        [y + NEAR, y + self.hull.height]
            .into_iter()
            .all(|y| self.sees(Vec3 { y, ..self.feet() }, Vec3 { y, ..goal }))
    }

    /// The best height at which to fly straight to above `goal`, of those over `stuck`.
    fn straight_height(&self, goal: Vec3, stuck: Option<Len>) -> Option<Len> {
        let floor = self.walker.level.beneath(self.walker.spot).position;
        let (here, there) = (self.cruise(floor), self.cruise(goal));
        let over = RISES.map(|rise| here.max(there) + Len::metres(rise));
        let under = [here.min(there), floor.y.max(goal.y) + SKIM];
        let is_open = |end: Vec3, y: Len| {
            let top = Vec3 { y: if y > end.y { y + self.hull.height } else { y + NEAR }, ..end };
            self.sees(self.hull.centre(end), top)
        };
        let mut heights = over.into_iter().chain(under).filter(|y| Some(*y) > stuck);
        heights
            .find(|y| is_open(self.feet(), *y) && is_open(goal, *y) && self.is_clear_at(*y, goal))
    }
}

impl Course {
    /// Which way the flier is taking, if it is on its way at `now`.
    pub fn describe(&self, now: Tick) -> Option<&'static str> {
        let way = match (self.height, self.stuck) {
            (Some(_), None) => "flies straight there",
            (Some(_), Some(_)) => "was stuck, and tries higher",
            (None, _) => "follows a walker's way",
        };
        (self.asked != Tick(0) && now.since(self.asked) <= 1).then_some(way)
    }

    /// The way to within `range` of `goal`, seen from above, and the height to make for meanwhile. Ask
    /// on every tick. `route` and `searches` serve for a way that must follow the floor.
    pub fn toward(
        &mut self,
        flier: Flier,
        (goal, range): (Vec3, Len),
        route: &mut Route,
        searches: &mut u8,
    ) -> (Way, Option<Len>) {
        let (at, now) = (flier.feet(), flier.walker.now);
        let is_fresh = now.since(self.asked) > LOOK || self.asked == Tick(0);
        let is_near = at.flat().within(goal.flat(), range.max(NEAR));
        if is_near && flier.sees(flier.hull.centre(at), goal + Vec3::up(SKIM)) {
            *self = Course::default();
            return (Way::Arrived, None);
        }
        let stride = (flier.walker.speed * 10).min(Len::mm(250));
        if is_fresh || !at.within(self.anchor, stride) {
            (self.anchor, self.moved) = (at, now);
        }
        let is_stuck = self.height.is_some() && now.since(self.moved) >= RETRY;
        if is_fresh {
            self.stuck = None;
        } else if is_stuck {
            (self.stuck, self.moved) = (self.height, now);
        }
        if is_fresh || is_stuck || now.since(self.planned) >= LOOK {
            (self.height, self.planned) = (flier.straight_height(goal, self.stuck), now);
        }
        self.asked = now;
        let (way, height) = match self.height {
            Some(y) => (Way::Step((goal - at).flat().limited(flier.walker.speed)), Some(y)),
            None if now.since(self.moved) >= PATIENCE => (Way::GaveUp(GiveUp::NoProgress), None),
            None => along_floor(flier, (goal, range), route, searches),
        };
        if !matches!(way, Way::Step(_)) {
            *self = Course::default();
        }
        (way, height)
    }
}

/// Follows the way that a walker would take, and ducks under what hangs across it.
fn along_floor(
    flier: Flier,
    (goal, range): (Vec3, Len),
    route: &mut Route,
    searches: &mut u8,
) -> (Way, Option<Len>) {
    let (at, spot) = (flier.feet(), flier.walker.level.beneath(flier.walker.spot));
    let back = (spot.position - at).flat();
    let way = match back.within(Vec3::ZERO, flier.hull.radius) {
        true => route.toward(Walker { spot, jumps: false, ..flier.walker }, goal, range, searches),
        false => Way::Step(back.limited(flier.walker.speed)),
    };
    let Way::Step(step) = way else { return (way, None) };
    let ahead = at + step.with_length(flier.hull.radius + AHEAD);
    let (high, low) = (flier.cruise(spot.position), spot.position.y + SKIM);
    // The line under a lintel may be short, where the way turns just beyond it.
    let near = at + step.with_length(flier.hull.radius + SKIM);
    let ducks = |to| !flier.is_clear_at(high, to) && flier.is_clear_at(low, to);
    (way, Some(if ducks(ahead) || ducks(near) { low } else { high }))
}
