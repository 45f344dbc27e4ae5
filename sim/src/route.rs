//! Finding the way: which step takes a body toward a goal during this tick.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::codec::encoded_as;
use crate::controller::Intent;
use crate::level::{
    Corner, Costs, Disc, Gates, Level, LinkId, MAX_CORNERS, Pass, Path, Place, Point, Query, Spot,
};
use crate::math::{Len, Vec3};
use crate::tick::Tick;

/// Ticks without progress after which a route gives up.
pub const PATIENCE: u32 = 120;
/// Ticks without progress after which a route looks for another way.
const RETRY: u32 = 30;
/// How far a goal that is out of reach may move before a way to it is looked for again.
const SHORE_DRIFT: Len = Len::mm(250);
/// Ticks between checks that the line ahead is still clear, and between plans for a moving goal.
const LOOK: u32 = 10;
/// A goal that is this far from the one planned for is another goal.
const NEW_GOAL: Len = Len::metres(4);
/// How far a goal may be above the floor, or below it, and be on that storey for certain.
const STOREY: Len = Len::metres(1);
/// Being this near to a point is being at it.
const NEAR: Len = Len::mm(20);
/// The least room that a corner is given.
const MIN_BERTH: i64 = Len::mm(150).wide();

/// The same for a body that has made no progress for this many ticks, and may be at a narrower gap.
const TIGHT_BERTH: i64 = Len::mm(20).wide();
const TIGHT_AFTER: u32 = 2 * RETRY;

/// Who is asking the way, as they stand at `now`.
#[derive(Clone, Copy)]
pub struct Walker<'a> {
    pub level: &'a Level,
    pub gates: Gates,
    pub spot: Spot,
    pub radius: Len,
    /// The longest step that the walker takes in a tick.
    pub speed: Len,
    /// Whether the walker takes jump links. The reference controller for players does not.
    pub jumps: bool,
    pub costs: Costs<'a>,
    pub now: Tick,
}

/// A route's answer for one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Take this step. It is zero during a jump, and while waiting for a search.
    Step(Vec3),
    Jump(LinkId),
    Arrived,
    GaveUp(GiveUp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GiveUp {
    NoPath,
    NoProgress,
}

impl Way {
    /// The intent that follows this answer, facing the direction of travel.
    #[inline]
    pub fn intent(self) -> Intent {
        match self {
            Way::Step(travel) if travel != Vec3::ZERO => {
                Intent { travel, face: Some(travel.heading()), ..Intent::default() }
            }
            Way::Jump(link) => Intent { jump: Some(link), ..Intent::default() },
            _ => Intent::default(),
        }
    }
}

/// What a body remembers of its way. Any value is safe to use, on any level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Route {
    asked: Tick,
    /// When the body last made progress.
    moved: Tick,
    planned: Tick,
    /// The digest of the gates, and the goal, that were planned for.
    gates: u32,
    goal: Vec3,
    /// Where the body last made progress.
    anchor: Vec3,
    /// Where the corners lead, and what happens there.
    end: Vec3,
    ending: Ending,
    /// Whether there is no way to the goal, so that this one leads only as near as it can.
    is_blocked: bool,
    /// Whether `end` is that of a leg, to which the route keeps until it is in sight.
    is_leg: bool,
    /// Whether the route needed a search when it was last asked, and had none to spare.
    is_waiting: bool,
    corners: ArrayVec<Corner, MAX_CORNERS>,
    /// The goal that a blocked route found no way to, and the nearest place to it that can be reached.
    shore: Option<[Vec3; 2]>,
}

encoded_as!(Route {
    goal,
    gates,
    corners,
    end,
    ending,
    is_blocked,
    shore,
    is_leg,
    is_waiting,
    planned,
    asked,
    anchor,
    moved
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Ending {
    #[default]
    Unplanned,
    /// The goal itself, which is followed as it moves.
    Goal,
    /// As near to the goal as the body can stand.
    Short,
    /// There are more corners to find.
    Cut,
    /// The end of one leg of a long way.
    Leg,
    Jump(LinkId),
    /// As near as the body can get to a goal that is out of reach.
    NoPath,
}

impl Walker<'_> {
    #[inline]
    fn digest(&self) -> u32 {
        self.level.digest(&self.gates)
    }

    #[inline]
    fn place(&self) -> Place {
        self.level.place(self.spot)
    }

    fn disc(&self) -> Disc<'_> {
        self.level.disc(self.radius, &self.gates).with(self.costs)
    }

    #[inline]
    fn is_within(&self, range: Len, of: Vec3) -> bool {
        let (at, range) = (self.spot.position, range.max(NEAR));
        at.flat().within(of.flat(), range) && (of.y - at.y).abs() <= range.max(STOREY * 2)
    }
}

impl Route {
    /// The corners still to pass and then where they lead, unless the route is out of use at `now`.
    pub fn ahead<'a>(&'a self, level: &'a Level, now: Tick) -> impl Iterator<Item = Vec3> + 'a {
        let is_followed = now.since(self.asked) <= 1 && self.ending != Ending::Unplanned;
        let corners = self.corners.iter().map(|corner| Vec3::new(corner.x, self.end.y, corner.z));
        let corners = corners.map(|corner| level.nearest(corner).position);
        corners.chain([self.end]).filter(move |_| is_followed)
    }

    /// See [`Agent::preload`](crate::agent::Agent::preload).
    #[inline]
    pub(crate) fn preload(&self) -> u32 {
        self.asked.0 ^ self.corners.len() as u32
    }

    /// Whether there is a way to `goal`, if the route was planned for that very place.
    pub(crate) fn leads_to(&self, goal: Vec3) -> Option<bool> {
        (self.goal == goal && self.ending != Ending::Unplanned).then_some(!self.is_blocked)
    }

    /// Whether nothing is left of the way but a straight line to the goal.
    pub(crate) fn is_direct(&self) -> bool {
        self.corners.is_empty() && matches!(self.ending, Ending::Goal | Ending::Short)
    }

    /// Does not hold `now` against a way that leads somewhere, since others are in it.
    pub(crate) fn excuse(&mut self, now: Tick) {
        if self.ending != Ending::NoPath {
            self.moved = now;
        }
    }

    /// Whether the route was refused a search at `now`.
    pub(crate) fn awaits_search(&self, now: Tick) -> bool {
        self.is_waiting && self.asked == now
    }

    /// The way to within `range` of `goal`. Ask on every tick; the goal may move or change freely.
    /// With no way there, the route leads as near as it can, and then gives up.
    /// `searches` is the body's own budget of path searches for this tick.
    pub fn toward(&mut self, walker: Walker, goal: Vec3, range: Len, searches: &mut u8) -> Way {
        let (at, now) = (walker.spot.position, walker.now);
        let is_fresh = now.since(self.asked) > LOOK || walker.spot.is_in_flight();
        if is_fresh || walker.digest() != self.gates || !goal.within(self.goal, NEW_GOAL) {
            self.ending = Ending::Unplanned;
        }
        if is_fresh || !at.within(self.anchor, (walker.speed * 15).min(Len::metres(1))) {
            (self.anchor, self.moved) = (at, now);
        }
        (self.asked, self.is_waiting) = (now, false);
        if walker.spot.is_in_flight() {
            return Way::Step(Vec3::ZERO);
        }
        if self.is_stale(&walker, goal) {
            match self.ending {
                Ending::Cut if self.is_leg && self.corners.len() < 2 && *searches > 0 => {
                    *searches -= 1;
                    self.plan_rest_of_leg(&walker);
                }
                _ => self.plan(&walker, goal, range, searches),
            }
        }
        if self.is_waiting && matches!(self.ending, Ending::Unplanned | Ending::Cut | Ending::Leg) {
            self.moved = now;
        }
        let (patience, why) = match self.ending {
            // Others may be standing at the nearest place already.
            Ending::NoPath => (RETRY, GiveUp::NoPath),
            _ => (PATIENCE, GiveUp::NoProgress),
        };
        match self.follow(&walker, goal, range) {
            Way::Step(step) if now.since(self.moved) < patience => Way::Step(step),
            way => {
                self.moved = now;
                if let Way::Step(_) = way { Way::GaveUp(why) } else { way }
            }
        }
    }

    fn is_stale(&self, walker: &Walker, goal: Vec3) -> bool {
        let age = walker.now.since(self.planned);
        // The next leg is planned from halfway, so that the body need not stop or turn for it.
        let lead = walker.speed * age.clamp(LOOK, PATIENCE) as i32 + walker.radius * 2;
        match self.ending {
            Ending::Unplanned => true,
            Ending::Cut if self.corners.len() < 2 => true,
            Ending::Leg if self.corners.is_empty() && walker.is_within(lead, self.end) => true,
            _ if age >= RETRY && walker.now.since(self.moved) >= RETRY => true,
            _ if age < LOOK || goal == self.goal => false,
            _ if self.is_blocked && age < RETRY => false,
            // The nearer the goal, the more a small move of it matters.
            _ => {
                let drift = (goal - self.goal).map(|axis| axis * 8);
                drift.length_squared() >= (goal - walker.spot.position).length_squared()
            }
        }
    }

    /// Plans a way to `goal`. The route stays as it is if that takes a search and there is none to
    /// spare.
    #[inline(never)]
    fn plan(&mut self, walker: &Walker, goal: Vec3, range: Len, searches: &mut u8) {
        let (level, from, disc) = (walker.level, walker.place(), walker.disc());
        let on_its_storey = |end: &Place| (level.spot(*end).position.y - goal.y).abs() <= STOREY;
        let line = disc.point().with(Costs::Ignored);
        let in_line = level.straight(from, goal.into(), line).filter(on_its_storey);
        let floor = in_line.unwrap_or_else(|| level.place(level.nearest(goal)));
        let to = level.push_clear(floor, disc).0;

        let (mut end, mut ending, mut is_blocked) = (to, Ending::Goal, false);
        let is_straight = || level.reaches(from, to, disc) && level.is_plain(from, to.at, disc);
        if (in_line.is_some() && walker.is_within(range, goal)) || is_straight() {
            self.corners.clear();
            self.is_leg = false;
        } else if let Some(left) = searches.checked_sub(1) {
            *searches = left;
            let jumper = walker.jumps.then_some(walker.radius);
            let path = self.search(walker, Query { from, to, disc, jumper }, goal);
            let reach = range + Len::from_raw((to.at - floor.at).length() as i32);
            (self.corners, end) = (path.corners, level.push_clear(path.end, disc).0);
            is_blocked =
                path.nearest != to && !level.spot(path.nearest).position.within(goal, reach);
            self.is_leg = path.is_leg && path.jump.is_none();
            ending = match path.jump {
                _ if path.is_cut => Ending::Cut,
                Some(link) => Ending::Jump(link),
                None if path.is_leg => Ending::Leg,
                None if is_blocked => Ending::NoPath,
                None => Ending::Goal,
            };
        } else {
            self.is_waiting = true;
            return;
        }
        self.is_blocked = is_blocked;
        self.end = level.spot(end).position;
        let is_exact = end == floor && end.at == goal.into();
        self.ending = if ending == Ending::Goal && !is_exact { Ending::Short } else { ending };
        (self.goal, self.gates, self.planned) = (goal, walker.digest(), walker.now);
    }

    /// To learn that there is no way takes a search of all that can be reached. So while the goal and
    /// the gates stay as they were, a blocked route is searched only toward the nearest place.
    fn search(&mut self, walker: &Walker, query: Query, goal: Vec3) -> Path {
        let level = walker.level;
        let is_doubtful = self.is_blocked && self.gates == walker.digest();
        self.shore = self.shore.filter(|[known, _]| is_doubtful && known.within(goal, SHORE_DRIFT));
        if let Some([_, shore]) = self.shore {
            let path = level.search(Query { to: level.place(level.nearest(shore)), ..query });
            // A body that cannot get there has been put somewhere else, and asks afresh next time.
            self.shore.take_if(|_| !level.spot(path.nearest).position.within(shore, SHORE_DRIFT));
            return path;
        }
        let path = if is_doubtful { level.search_doubtfully(query) } else { level.search(query) };
        self.shore = (path.nearest != query.to).then(|| [goal, level.spot(path.nearest).position]);
        path
    }

    /// Finds more corners of the leg that is under way. That is cheaper than to search for the goal
    /// again, and keeps a body from wavering between two ways that are about as long.
    #[inline(never)]
    fn plan_rest_of_leg(&mut self, walker: &Walker) {
        let (level, from, disc) = (walker.level, walker.place(), walker.disc());
        let (to, jumper) =
            (level.place(level.nearest(self.end)), walker.jumps.then_some(walker.radius));
        let path = level.search(Query { from, to, disc, jumper });
        self.ending = match path.jump {
            _ if path.nearest != to => Ending::Unplanned,
            _ if path.is_cut => Ending::Cut,
            Some(link) => Ending::Jump(link),
            None => Ending::Leg,
        };
        self.end = level.spot(level.push_clear(path.end, disc).0).position;
        (self.corners, self.is_leg, self.planned) = (path.corners, path.jump.is_none(), walker.now);
    }

    fn follow(&mut self, walker: &Walker, goal: Vec3, range: Len) -> Way {
        let end = if self.ending == Ending::Goal { goal } else { self.end };
        match self.ending {
            Ending::Unplanned => return Way::Step(Vec3::ZERO),
            _ if self.is_blocked && walker.is_within(range, goal) => return Way::Arrived,
            // A body that has run out of corners waits at the last for its next search.
            Ending::Cut if self.is_waiting && self.is_at_last_corner(walker) => {
                return Way::Step(Vec3::ZERO);
            }
            _ => {}
        }
        let mut is_due = walker.now.since(self.planned).is_multiple_of(LOOK);
        while !self.corners.is_empty() && self.is_round_corner(walker, end.into(), is_due) {
            self.corners.remove(0);
            is_due = true;
        }
        if self.corners.is_empty() {
            match self.ending {
                Ending::Jump(link) if walker.is_within(walker.radius / 2, end) => {
                    return Way::Jump(link);
                }
                Ending::Goal | Ending::Short if walker.is_within(range, goal) => {
                    return Way::Arrived;
                }
                Ending::NoPath if walker.is_within(walker.radius / 2, end) => {
                    return Way::GaveUp(GiveUp::NoPath);
                }
                Ending::Goal | Ending::Short if walker.is_within(NEAR, end) => {
                    let reach = range + walker.radius * 2 + STOREY / 2;
                    let is_close = goal.flat().within(end.flat(), reach);
                    return if is_close { Way::Arrived } else { Way::GaveUp(GiveUp::NoPath) };
                }
                _ => {}
            }
        }
        if is_due {
            self.look_ahead(walker, end.into());
        }
        let step = self.heading(0, walker, end.into()).at_height(Len::ZERO);
        Way::Step(step.limited(walker.speed))
    }

    /// The room that the walker gives a corner.
    fn berth(&self, walker: &Walker) -> i64 {
        let is_stuck = walker.now.since(self.moved) >= TIGHT_AFTER;
        walker.disc().radius.max(if is_stuck { TIGHT_BERTH } else { MIN_BERTH })
    }

    fn is_at_last_corner(&self, walker: &Walker) -> bool {
        let is_near =
            |corner: &Corner| (corner.at() - walker.place().at).length() <= self.berth(walker) * 2;
        self.corners.len() < 2 && self.corners.iter().all(is_near)
    }

    /// The offset to the corner at `index`, or to `end` if there is no such corner.
    fn heading(&self, index: usize, walker: &Walker, end: Point) -> Point {
        let at = walker.place().at;
        self.corners.get(index).map_or(end - at, |corner| tangent(at, *corner, self.berth(walker)))
    }

    /// Whether the first corner is no longer in the way of what comes after it.
    #[inline(never)]
    fn is_round_corner(&self, walker: &Walker, end: Point, is_due: bool) -> bool {
        let Some(&corner) = self.corners.first() else { return false };
        let (from, berth) = (walker.place(), self.berth(walker));
        let next = self.corners.get(1).map_or(end, |next| next.at());
        let is_clear = || walker.level.straight(from, next, walker.disc()).is_some();
        if self.ending == Ending::Cut && self.corners.len() == 1 {
            return false;
        }
        if corner.pass == Pass::Over {
            let saves = || walker.level.is_worth_turning(from, corner.at(), next, walker.disc());
            return (corner.at() - from.at).length() <= NEAR.wide()
                || (is_due && is_clear() && !saves());
        }
        if self.corners.len() == 1 && (end - corner.at()).squared() < berth * berth {
            return is_clear();
        }
        let (own, onward) =
            (tangent(from.at, corner, berth * 15 / 16), self.heading(1, walker, end));
        own.cross(onward) * side(corner) <= 0 && own.dot(onward) > 0
    }

    /// Drops a way that the body has been pushed off, and adds a corner that it would brush.
    #[inline(never)]
    fn look_ahead(&mut self, walker: &Walker, end: Point) {
        let (from, berth) = (walker.place(), self.berth(walker));
        let to = self.corners.first().map_or(end, |corner| corner.at());
        let heading = self.heading(0, walker, end);
        // Two corners too close to pass between are not on opposite sides of the way.
        let contradicts = |corner: Corner, next: &Corner| {
            side(corner) == -side(*next) && (corner.at() - to).length() < berth * 2
        };
        let brushed = |corner: Corner| {
            let offset = corner.at() - from.at;
            (1..heading.squared()).contains(&offset.dot(heading))
                && heading.cross(offset) * side(corner) < heading.length() * (berth * 3 / 4)
                && corner.at() != to
                && !self.corners.first().is_some_and(|next| contradicts(corner, next))
                && (corner.at() - end).squared() >= berth * berth
        };
        match walker.level.look(from, to, walker.disc(), brushed) {
            Some(Some(corner)) => {
                if self.corners.is_full() {
                    self.corners.pop();
                    self.ending = Ending::Cut;
                }
                self.corners.insert(0, corner);
            }
            None if walker.now.since(self.planned) >= LOOK => self.ending = Ending::Unplanned,
            _ => {}
        }
    }
}

fn side(corner: Corner) -> i64 {
    match corner.pass {
        Pass::Left => 1,
        Pass::Right => -1,
        Pass::Over => 0,
    }
}

/// The offset from `at` to where it would touch a circle round `corner`. From on or inside the
/// circle, it is a short way along it.
fn tangent(at: Point, corner: Corner, radius: i64) -> Point {
    let (to, aside) = (corner.at() - at, radius * side(corner));
    if aside == 0 {
        return to;
    }
    let along = (to.squared() - radius * radius).max(0).isqrt();
    let length = along.max(radius / 2);
    let whole = to.squared().max(to.length() * radius);
    to.scaled(along * length, whole) - to.left().scaled(aside * length, whole)
}
