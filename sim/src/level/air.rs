//! Moving through the air: on the wing, in a leap and in a fall.

use arrayvec::ArrayVec;

use super::{Bounds, Footing, Gates, Level, Point, Spot};
use crate::budget::{self, Limit, Mark, QUERY_STEPS};
use crate::math::{Len, Ratio, Vec3};

/// A long step is taken in at most this many parts.
const MAX_PARTS: i32 = 16;
/// The most walls that one part of a step slides along.
const MAX_CONTACTS: usize = 3;
/// How far a body may sink into a wall.
const SINK: i64 = Len::mm(5).wide();
/// Keeps a ray or a body's side off the surface that the body rests on.
const SKIN: Len = Len::mm(50);
/// Downward speed gained in each tick of a fall: 9.8 m/s².
const GRAVITY: Len = Len::from_raw(178);
/// How far a falling body drifts in a tick toward the floor that it will land on: 9 m/s.
const DRIFT: Len = Len::mm(150);
/// The point that a fall ends at is kept to 1/16 m, so that a spot stays small.
const PACKED_BITS: u32 = 12;

/// A body as the air sees it: an upright cylinder, and the gates that are in its way.
#[derive(Clone, Copy)]
pub(crate) struct Hull {
    pub radius: Len,
    pub height: Len,
    pub gates: Gates,
}

impl Hull {
    pub fn centre(self, feet: Vec3) -> Vec3 {
        feet + Vec3::up(self.height / 2)
    }
}

/// How far a triangle reaches into a hull's side, and the direction out of it.
#[derive(Clone, Copy, Default)]
struct Intrusion {
    depth: i64,
    away: Point,
}

pub(super) fn unpacked(to: [i16; 2]) -> Point {
    Point { x: i64::from(to[0]) << PACKED_BITS, z: i64::from(to[1]) << PACKED_BITS }
}

fn packed(at: Point) -> [i16; 2] {
    let round = |axis: i64| (axis + (1 << (PACKED_BITS - 1))) >> PACKED_BITS;
    [at.x, at.z].map(|axis| round(axis).clamp(-0x7fff, 0x7fff) as i16)
}

fn in_world(at: Vec3) -> Vec3 {
    at.map(|axis| axis.clamp(-Len::WORLD, Len::WORLD))
}

/// What is left of a convex outline on the side of the height `y` that `keeps` accepts.
fn clipped(outline: &[Vec3], y: Len, keeps: impl Fn(Len) -> bool) -> ArrayVec<Vec3, 6> {
    let mut kept = ArrayVec::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        if keeps(from.y) {
            kept.push(from);
        }
        if keeps(from.y) != keeps(to.y) {
            let share = Ratio::of((y - from.y).wide(), (to.y - from.y).wide());
            kept.push(Vec3 { y, ..from.lerp(to, share) });
        }
    }
    kept
}

/// The offset to `axis` from the nearest point of a triangle that lies between two heights, seen from
/// above.
fn offset_from(triangle: [Vec3; 3], axis: Point, low: Len, high: Len) -> Option<Point> {
    budget::spend(12);
    let slice = clipped(&clipped(&triangle, low, |y| y >= low), high, |y| y <= high);
    let corners = slice.iter().map(|corner| Point::from(*corner));
    let sides = corners.clone().zip(corners.cycle().skip(1));
    let turns = sides.clone().map(|(from, to)| (to - from).cross(axis - from).signum());
    if turns.clone().min() == Some(1) || turns.max() == Some(-1) {
        return Some(Point::default());
    }
    sides.map(|(from, to)| axis - axis.nearest_on(from, to)).min_by_key(|offset| offset.squared())
}

impl Level {
    /// The floor that a body stands on, flies over or will land on. Over a gap it is the nearest point
    /// of the last floor that the body was over.
    pub(crate) fn beneath(&self, spot: Spot) -> Spot {
        self.spot(self.place(spot))
    }

    /// The spot of a body whose feet are at `feet`. It is on the wing if it `flies` and is off the floor.
    pub fn spot_at(&self, feet: Vec3, flies: bool) -> Spot {
        let floor = self.floor_under(feet + Vec3::up(SKIN)).unwrap_or_else(|| self.nearest(feet));
        match floor.position.within(feet, SKIN) {
            true => floor,
            false if flies => Spot { position: feet, footing: Footing::Wing, ..floor },
            false => self.raised(floor, feet.y),
        }
    }

    /// A leap to the height `y` above `floor`, or the floor itself if that is no lower.
    fn raised(&self, floor: Spot, y: Len) -> Spot {
        match y > floor.position.y {
            true => {
                Spot { position: Vec3 { y, ..floor.position }, footing: Footing::Leap, ..floor }
            }
            false => floor,
        }
    }

    /// Moves a body that cannot fly. It keeps to where it could walk, and rises no higher than a ceiling.
    pub(crate) fn leap(&self, from: Spot, step: Vec3, hull: Hull) -> Spot {
        let floor = self.slide(from, step, hull.radius, hull.gates);
        let y = (from.position.y + step.y).min(Len::WORLD);
        if from.is_on_floor() && step.y <= Len::ZERO {
            return floor;
        }
        self.raised(floor, self.headroom(floor.position, y, hull))
    }

    /// The height nearest to `y` that a body could rise to from `feet`, under any ceiling.
    pub(crate) fn headroom(&self, feet: Vec3, y: Len, hull: Hull) -> Len {
        let (from, to) = (hull.centre(feet), Vec3 { y: y + hull.height + SKIN, ..feet });
        let ceiling = (y > feet.y).then(|| self.ray(from, to, hull.gates)).flatten();
        ceiling.map_or(y, |share| (from.lerp(to, share).y - hull.height - SKIN).max(feet.y))
    }

    /// Moves a body on the wing. It slides along walls, and floors and ceilings stop it.
    pub(crate) fn soar(&self, from: Spot, mut step: Vec3, hull: Hull) -> Spot {
        let longest = (hull.radius.min(hull.height / 2) / 2).max(Len::mm(10));
        let parts = (step.length().raw() / longest.raw()).saturating_add(1).min(MAX_PARTS);
        let (mut spot, start) = (Spot { footing: Footing::Wing, ..from }, Mark::now());
        for left in (1..=parts).rev() {
            if start.spent() >= QUERY_STEPS {
                budget::reach(Limit::Geometry);
                break;
            }
            let part = step.map(|axis| axis / left);
            step = step - part;
            let feet = self.pass_across(spot.position, part.flat(), hull);
            spot = self.rest(spot, self.pass_upward(feet, part.y, hull), hull);
        }
        spot
    }

    fn pass_across(&self, from: Vec3, step: Vec3, hull: Hull) -> Vec3 {
        if step == Vec3::ZERO {
            return from;
        }
        let mut to = in_world(from + step);
        let mut met = self.intrusion(to, hull);
        for _ in 0..MAX_CONTACTS {
            if met.depth <= SINK {
                break;
            }
            let out = met.away.scaled(met.depth, met.away.length()).at_height(Len::ZERO);
            to = in_world(to + out.limited(step.length()));
            met = self.intrusion(to, hull);
        }
        let is_clear = self.is_no_deeper(met, from, hull)
            && self.sees(hull.centre(from), hull.centre(to), hull.gates);
        if is_clear { to } else { from }
    }

    fn pass_upward(&self, from: Vec3, rise: Len, hull: Hull) -> Vec3 {
        if rise == Len::ZERO {
            return from;
        }
        let to = in_world(Vec3 { y: self.headroom(from, from.y + rise, hull), ..from });
        let is_clear = self.is_no_deeper(self.intrusion(to, hull), from, hull)
            && self.sees(hull.centre(from), hull.centre(to), hull.gates);
        if is_clear { to } else { from }
    }

    /// A body that took off from a tight place may still work itself out.
    fn is_no_deeper(&self, met: Intrusion, from: Vec3, hull: Hull) -> bool {
        met.depth <= SINK || met.depth <= self.intrusion(from, hull).depth
    }

    /// Puts a flier at `feet`, or on top of whatever is between those and its middle.
    fn rest(&self, mut spot: Spot, mut feet: Vec3, hull: Hull) -> Spot {
        let centre = hull.centre(feet);
        if let Some(floor) = self.floor_under(centre) {
            (spot.polygon, feet.y) = (floor.polygon, feet.y.max(floor.position.y));
        }
        let sole = feet + Vec3::up(SKIN.min(hull.height / 4));
        let top = self.ray(centre, sole, hull.gates).filter(|share| share.0 > 0);
        Spot { position: top.map_or(feet, |share| centre.lerp(sole, share)), ..spot }
    }

    /// The triangle that reaches furthest into a body's side. A floor counts only above the body's
    /// middle, so that the body can skim a slope.
    fn intrusion(&self, feet: Vec3, hull: Hull) -> Intrusion {
        let (axis, top) = (Point::from(feet), feet.y + hull.height);
        let aside = Vec3::new(hull.radius, Len::ZERO, hull.radius);
        let reach = Bounds::around([feet - aside, Vec3 { y: top, ..feet + aside }]);
        let mut deepest = Intrusion::default();
        let mut test = |triangle, is_steep: bool| {
            let low = if is_steep { (feet.y + SKIN * 2).min(top) } else { hull.centre(feet).y };
            let Some(away) = offset_from(triangle, axis, low, top) else { return };
            let depth = hull.radius.wide() - away.length();
            // Ties go by direction, so that the shape of the tree decides nothing.
            if (depth, away.x, away.z) > (deepest.depth, deepest.away.x, deepest.away.z) {
                deepest = Intrusion { depth, away };
            }
        };
        let (geometry, start) = (self.geometry(), Mark::now());
        let is_near = |bounds: &Bounds| bounds.overlaps(&reach);
        geometry.blocker_tree.query(start, is_near, |at| {
            test(self.data.blockers[at], geometry.facets[at].is_steep());
        });
        geometry.floor_tree.query(start, is_near, |at| test(self.corners(at), false));
        self.closed_gates(&hull.gates, is_near, |triangle| test(triangle, true));
        deepest
    }

    /// Where a body in the air would come down: on the floor below, or over a gap on the nearest that it
    /// can see, and clear of the edge.
    pub(crate) fn landing(&self, from: Spot, hull: Hull) -> Spot {
        let centre = hull.centre(from.position);
        let nearest = || {
            let is_seen = |it: &Spot| self.sees(centre, hull.centre(it.position), hull.gates);
            Some(self.nearest(from.position)).filter(is_seen)
        };
        let floor = from.is_flying().then(|| self.floor_under(centre).or_else(nearest)).flatten();
        let place = self.place(floor.unwrap_or(from));
        self.spot(self.push_clear(place, self.disc(hull.radius, &hull.gates)).0)
    }

    /// Starts the fall of a body that flies or leaps. Any other stays as it is.
    pub(crate) fn let_fall(&self, from: Spot, hull: Hull) -> Spot {
        if !from.is_flying() && !from.is_leaping() {
            return from;
        }
        let floor = self.landing(from, hull);
        let footing = Footing::Fall { to: packed(floor.position.into()), age: 0 };
        Spot { position: from.position, footing, ..floor }
    }

    /// The next tick of a fall. The body sinks no faster than lets it reach its floor, so it always lands.
    pub(super) fn fall(&self, from: Spot) -> Spot {
        let Footing::Fall { to, age } = from.footing else { return from };
        let (floor, age) = (self.beneath(from), age.saturating_add(1));
        let way = floor.position - from.position;
        let (ticks, drop) = (way.flat().length().raw() / DRIFT.raw(), GRAVITY * i32::from(age));
        if ticks == 0 && -way.y <= drop {
            return floor;
        }
        let mut position = from.position + way.flat().limited(DRIFT);
        let sunk = position + Vec3::up((way.y / (ticks + 1)).max(-drop));
        // A body above an obstacle slides off its top before it goes on down.
        if ticks == 0 || self.sees(position + Vec3::up(SKIN), sunk, Gates::default()) {
            position = sunk;
        }
        Spot { position, footing: Footing::Fall { to, age }, ..from }
    }
}
