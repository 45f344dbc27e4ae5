//! Moving over the floor. Every move goes from polygon to neighbour, so none can leave the mesh.

use arrayvec::ArrayVec;

use super::polygon::Edge;
use super::{Costs, Gates, Level, Point, Spot};
use crate::budget::{self, Limit, Mark, QUERY_STEPS};
use crate::dice::Dice;
use crate::math::{Len, Vec3};

/// The most polygons that one straight line crosses before it counts as blocked.
const MAX_CROSSINGS: usize = 1024;
/// The most polygons searched for the walls around a body.
const MAX_AROUND: usize = 128;
/// A long step is taken in at most this many parts, so that it cannot jump a narrow gap.
const MAX_PARTS: i64 = 32;
const MIN_PART: i64 = Len::mm(125).wide();
/// How far a body may sink into a wall.
const SINK: i64 = Len::mm(1).wide();
/// The most walls that one step slides along, or is pushed out of.
const MAX_CONTACTS: usize = 4;
/// Larger bodies and ranges are treated as this large.
const MAX_RADIUS: Len = Len::metres(64);

/// A point inside a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(super) polygon: u32,
    pub at: Point,
}

/// A body as the mesh sees it.
#[derive(Clone, Copy)]
pub(crate) struct Disc<'a> {
    pub radius: i64,
    pub gates: &'a Gates,
    pub costs: Costs<'a>,
}

impl<'a> Disc<'a> {
    pub fn point(self) -> Disc<'a> {
        Disc { radius: 0, ..self }
    }

    pub fn with(self, costs: Costs<'a>) -> Disc<'a> {
        Disc { costs, ..self }
    }
}

impl Level {
    pub(crate) fn disc<'a>(&self, radius: Len, gates: &'a Gates) -> Disc<'a> {
        let radius = (radius - self.data.inset).clamp(Len::ZERO, MAX_RADIUS).wide();
        Disc { radius, gates, costs: Costs::Ignored }
    }

    /// Moves a body of this `radius` along the floor, sliding on walls. One that starts too close
    /// to a wall is also moved clear of it.
    pub fn slide(&self, from: Spot, step: Vec3, radius: Len, gates: Gates) -> Spot {
        self.slide_disc(from, step, self.disc(radius, &gates))
    }

    /// Slides a body, whose middle also stays off the floor that is forbidden to it.
    pub(crate) fn slide_disc(&self, from: Spot, step: Vec3, disc: Disc) -> Spot {
        let mut place = self.place(from);
        let to = place.at.moved(step);
        let edges = &self.polygon(place.polygon).edges;
        if edges.iter().all(|edge| edge.depth(to) >= disc.radius * edge.length) {
            return self.spot(Place { at: to, ..place });
        }
        let mut left = to - place.at;
        let (reach, longest) = (left.x.abs().max(left.z.abs()), (disc.radius / 2).max(MIN_PART));
        if reach > longest {
            let start = Mark::now();
            for parts in (2..=(reach / longest + 1).min(MAX_PARTS)).rev() {
                let part = left.scaled(1, parts);
                (place, left) = (self.step(place, part, disc), left - part);
                if start.spent() >= QUERY_STEPS {
                    budget::reach(Limit::Geometry);
                    return self.spot(place);
                }
            }
        }
        self.spot(self.step(place, left, disc))
    }

    fn step(&self, from: Place, step: Point, disc: Disc) -> Place {
        match self.push_clear(self.glide(from, from.at + step, disc), disc) {
            (to, sunk) if sunk <= SINK => to,
            // The body is wedged. A body that began that way may still work itself out.
            (to, sunk) if self.contact(from, disc).is_some_and(|(_, was)| sunk <= was) => to,
            _ => from,
        }
    }

    /// Moves a body out of the walls that it overlaps, and says how deep in one it still is.
    pub(crate) fn push_clear(&self, mut place: Place, disc: Disc) -> (Place, i64) {
        for _ in 0..MAX_CONTACTS {
            let Some((out, _)) = self.contact(place, disc) else { return (place, 0) };
            place = self.glide(place, place.at + out, disc);
        }
        (place, self.contact(place, disc).map_or(0, |(_, sunk)| sunk))
    }

    /// The shortest move out of the wall that a body is deepest in, and its length.
    fn contact(&self, place: Place, disc: Disc) -> Option<(Point, i64)> {
        let (wall, edge) = self.wall_within(place, disc.radius - SINK, disc.gates)?;
        let (away, distance) = (place.at - wall, (place.at - wall).length());
        let sunk = disc.radius - distance;
        Some(match distance {
            ..SINK => (edge.span.left().scaled(sunk, edge.length), sunk),
            _ => (away.scaled(sunk, distance), sunk),
        })
    }

    /// The nearest point of a wall. Only neighbours are searched, so other storeys do not count.
    fn wall_within(&self, place: Place, range: i64, gates: &Gates) -> Option<(Point, &Edge)> {
        let point = Disc { radius: 0, gates, costs: Costs::Ignored };
        let mut around = ArrayVec::<u32, MAX_AROUND>::new();
        around.push(place.polygon);
        let (mut searched, mut nearest, mut least) = (0, None, i64::MAX);
        while let Some(&polygon) = around.get(searched) {
            searched += 1;
            budget::spend(4 + around.len() / 16);
            for edge in &self.polygon(polygon).edges {
                if !edge.is_within(range, place.at) {
                    continue;
                }
                if let Some(beyond) = self.passage(polygon, edge, point) {
                    if !around.is_full() && !around.contains(&beyond) {
                        around.push(beyond);
                    }
                    continue;
                }
                let wall = place.at.nearest_on(edge.from, edge.to());
                if (wall - place.at).squared() < least {
                    (nearest, least) = (Some((wall, edge)), (wall - place.at).squared());
                }
            }
        }
        nearest
    }

    /// Moves a point, sliding along the walls that it meets.
    fn glide(&self, mut from: Place, mut to: Point, disc: Disc) -> Place {
        for _ in 0..MAX_CONTACTS {
            let (stop, wall) = self.trace(from, to, disc.point(), |_| {});
            let Some(wall) = wall else { return stop };
            let along = wall.span.scaled((to - stop.at).dot(wall.span), wall.span.squared());
            // The slide is aimed a hair inward, or rounding would meet the same wall again.
            (from, to) = (stop, stop.at + along + wall.span.left().scaled(4, wall.length));
        }
        from
    }

    /// Follows a straight line, telling `crossing` of each edge that it passes. Gives where it
    /// ends, and the edge that stopped it if that is short of `to`.
    pub(super) fn trace(
        &self,
        from: Place,
        to: Point,
        disc: Disc,
        mut crossing: impl FnMut(&Edge),
    ) -> (Place, Option<&Edge>) {
        let (line, mut polygon) = (to - from.at, from.polygon);
        for _ in 0..MAX_CROSSINGS {
            budget::spend(3);
            let inside = self.polygon(polygon);
            let exits = inside.edges.iter().filter(|edge| {
                edge.depth(to) < 0
                    && line.cross(edge.from - from.at) <= 0
                    && line.cross(edge.to() - from.at) >= 0
            });
            // A line through a corner has two exits, and takes the one that is open.
            let open = |edge: &Edge| self.passage(polygon, edge, disc);
            let Some(exit) = exits.max_by_key(|edge| open(edge).is_some()) else {
                return (if inside.contains(to) { Place { polygon, at: to } } else { from }, None);
            };
            let Some(beyond) = open(exit) else {
                let before = exit.depth(from.at).max(0);
                let stop = from.at + line.scaled(before, before - exit.depth(to));
                return (inside.inside(stop).map_or(from, |at| Place { polygon, at }), Some(exit));
            };
            crossing(exit);
            polygon = beyond;
        }
        (from, None)
    }

    /// Where the straight line to `to` ends, if it gets there through gaps that a body fits.
    pub(crate) fn straight(&self, from: Place, to: Point, disc: Disc) -> Option<Place> {
        Some(self.trace(from, to, disc, |_| {}).0).filter(|end| end.at == to)
    }

    /// Whether the straight line from `from` ends at `to` itself, and not on another storey.
    pub(crate) fn reaches(&self, from: Place, to: Place, disc: Disc) -> bool {
        let is_there = |end| self.spot(end).position.within(self.spot(to).position, Len::mm(20));
        self.straight(from, to.at, disc).is_some_and(is_there)
    }

    /// The nearest point of a wall, a ledge or a closed gate, if one is within `range`.
    pub fn nearest_wall(&self, at: Spot, range: Len, gates: Gates) -> Option<Vec3> {
        let range = range.clamp(Len::ZERO, MAX_RADIUS).wide();
        let (wall, _) = self.wall_within(self.place(at), range, &gates)?;
        Some(wall.at_height(at.position.y))
    }

    /// A random place within `range` of `around`, to which a body of this `radius` can walk. It
    /// may lie round a corner or up a stair.
    pub fn random_spot(
        &self,
        around: Spot,
        range: Len,
        radius: Len,
        gates: Gates,
        dice: &mut Dice,
    ) -> Spot {
        self.random_spot_for(around, range, self.disc(radius, &gates), dice)
    }

    pub(crate) fn random_spot_for(
        &self,
        around: Spot,
        range: Len,
        disc: Disc,
        dice: &mut Dice,
    ) -> Spot {
        let start = self.place(around);
        let (mut place, began) = (start, Mark::now());
        for _ in (0..4).take_while(|_| began.spent() < QUERY_STEPS) {
            budget::spend(16);
            let to = Point::from(around.position + dice.in_disc(range));
            let stop = self.trace(place, to, disc, |_| {}).0;
            // Backing off first keeps a body that was stopped at a gap on its own side of it.
            let back = place.at - stop.at;
            let back = back.scaled(disc.radius.min(back.length()), back.length());
            let rest = if stop.at == to { stop } else { self.glide(stop, stop.at + back, disc) };
            let (clear, sunk) = self.push_clear(rest, disc);
            let in_range = (clear.at - start.at).length() <= range.wide();
            if sunk <= SINK && in_range && self.straight(place, clear.at, disc) == Some(clear) {
                place = clear;
                if stop.at == to {
                    break;
                }
            }
        }
        self.spot(place)
    }
}
