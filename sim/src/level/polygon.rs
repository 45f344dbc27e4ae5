//! The floor's triangles, joined to their neighbours.

use std::collections::BTreeMap;

use super::{Gates, LevelData, LevelError, Point};
use crate::math::{Len, Vec3, narrow};

/// Fractional bits of a slope.
const SLOPE_BITS: u32 = 24;

/// One side of a polygon, which has the polygon on its left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: Point,
    pub span: Point,
    pub length: i64,
    /// The polygon on the other side. `None` is a wall or a ledge.
    pub beyond: Option<u16>,
    /// The gates that bar the edge, one bit each.
    pub gates: u32,
    /// The diameter of the widest body that can cross.
    pub width: i32,
    /// Whether a wall touches the edge's start, and its end.
    pub walled: [bool; 2],
}

impl Edge {
    pub fn to(&self) -> Point {
        self.from + self.span
    }

    /// How far `at` is on the inner side, times the edge's length.
    pub fn depth(&self, at: Point) -> i64 {
        self.span.cross(at - self.from)
    }

    /// The polygon that a body of this `radius` enters by crossing, if it can.
    pub fn passage(&self, radius: i64, gates: Gates) -> Option<u16> {
        self.beyond.filter(|_| self.gates & gates.0 == 0 && radius * 2 <= i64::from(self.width))
    }

    /// The polygon on the other side, unless a gate can bar the way to it.
    pub fn ungated(&self) -> Option<u16> {
        self.beyond.filter(|_| self.gates == 0)
    }

    pub fn is_within(&self, range: i64, of: Point) -> bool {
        if self.depth(of).abs() >= range * self.length {
            return false;
        }
        match (of - self.from).dot(self.span) {
            ..=0 => (of - self.from).squared() < range * range,
            along if along >= self.span.squared() => (of - self.to()).squared() < range * range,
            _ => true,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Polygon {
    pub edges: [Edge; 3],
    /// The height of the first corner, and the rise along each axis.
    base: i64,
    slope: Point,
    lowest: i64,
    highest: i64,
}

impl Polygon {
    /// Makes a polygon, or `None` unless the corners turn left.
    fn new(corners: [Vec3; 3]) -> Option<Polygon> {
        let edges = [0, 1, 2].map(|index| {
            let from = Point::from(corners[index]);
            let span = Point::from(corners[(index + 1) % 3]) - from;
            let (length, walled) = (span.length(), [false; 2]);
            Edge { from, span, length, beyond: None, gates: 0, width: i32::MAX, walled }
        });
        let (u, v) = (edges[0].span, edges[2].from - edges[0].from);
        let area = Some(u.cross(v)).filter(|area| *area > 0)?;
        let [base, b, c] = corners.map(|corner| corner.y.wide());
        let rise = |times_area: i64| {
            ((i128::from(times_area) << SLOPE_BITS) / i128::from(area)).clamp(-1 << 31, 1 << 31)
                as i64
        };
        let slope = Point {
            x: rise((b - base) * v.z - (c - base) * u.z),
            z: rise((c - base) * u.x - (b - base) * v.x),
        };
        let (lowest, highest) = (base.min(b).min(c), base.max(b).max(c));
        Some(Polygon { edges, base, slope, lowest, highest })
    }

    pub fn contains(&self, at: Point) -> bool {
        self.edges.iter().all(|edge| edge.depth(at) >= 0)
    }

    /// The point of this polygon's surface that is straight above or below `at`.
    pub fn surface(&self, at: Point) -> Vec3 {
        if self.lowest == self.highest {
            return at.at_height(Len::from_raw(self.base as i32));
        }
        let rise =
            (self.slope.dot(at - self.edges[0].from) + (1 << (SLOPE_BITS - 1))) >> SLOPE_BITS;
        at.at_height(Len::from_raw(narrow((self.base + rise).clamp(self.lowest, self.highest))))
    }

    /// A point inside, next to one that rounding may have left just outside.
    pub fn inside(&self, at: Point) -> Option<Point> {
        if self.contains(at) {
            return Some(at);
        }
        let [a, b, c] = self.edges.map(|edge| edge.from - at);
        let inward = (a + b + c).scaled(1, 3);
        let mut tries = (0..20).rev().map(|shift| at + inward.scaled(1, 1 << shift));
        tries.find(|point| self.contains(*point))
    }

    /// The point inside that is nearest to `at`.
    pub fn nearest(&self, at: Point) -> Point {
        let outside = self.edges.iter().filter(|edge| edge.depth(at) < 0);
        let rims = outside.map(|edge| at.nearest_on(edge.from, edge.to()));
        (rims.min_by_key(|rim| (*rim - at).squared()))
            .map_or(at, |rim| self.inside(rim).unwrap_or(self.edges[0].from))
    }
}

/// Finds the fault that [`join`] would, in a small part of its time when there is none.
pub(super) fn check(data: &LevelData) -> Result<(), LevelError> {
    let has_area = |corners: &[u16; 3]| {
        let [a, b, c] =
            corners.map(|at| data.vertices.get(usize::from(at)).copied().map(Point::from));
        a.zip(b).zip(c).is_some_and(|((a, b), c)| (b - a).cross(c - a) > 0)
    };
    let mut edges = Vec::with_capacity(data.triangles.len() * 3);
    for [a, b, c] in data.triangles.iter().map(|corners| corners.map(u32::from)) {
        edges.extend([a << 16 | b, b << 16 | c, c << 16 | a]);
    }
    edges.sort_unstable();
    if data.triangles.iter().all(has_area) && edges.is_sorted_by(|a, b| a < b) {
        return Ok(());
    }
    join(data).map(drop)
}

/// Joins the triangles of checked `data` along the edges that they share.
pub(super) fn join(data: &LevelData) -> Result<Vec<Polygon>, LevelError> {
    let ends = |corners: &[u16; 3], side: usize| [corners[side], corners[(side + 1) % 3]];
    let mut polygons = Vec::with_capacity(data.triangles.len());
    let mut owners = BTreeMap::new();
    for (index, corners) in data.triangles.iter().enumerate() {
        let [a, b, c] = corners.map(|corner| data.vertices.get(usize::from(corner)).copied());
        let polygon = a.zip(b).zip(c).and_then(|((a, b), c)| Polygon::new([a, b, c]));
        polygons.push(polygon.ok_or(LevelError::BadTriangle(index))?);
        if (0..3).any(|side| owners.insert(ends(corners, side), (index, side)).is_some()) {
            return Err(LevelError::Overlap(index));
        }
    }
    let mut walled = vec![false; data.vertices.len()];
    for &[a, b] in owners.keys().filter(|[a, b]| !owners.contains_key(&[*b, *a])) {
        walled[usize::from(a)] = true;
        walled[usize::from(b)] = true;
    }
    for (&[a, b], &(index, side)) in &owners {
        let edge = &mut polygons[index].edges[side];
        edge.beyond = owners.get(&[b, a]).map(|(beyond, _)| *beyond as u16);
        edge.walled = [a, b].map(|end| walled[usize::from(end)]);
        if edge.walled == [true; 2] {
            edge.width = narrow(edge.length);
        }
    }
    let both_ways =
        |[a, b]: [u16; 2]| [[a, b], [b, a]].into_iter().filter_map(|way| owners.get(&way));
    for &(ends, width) in &data.narrows {
        for &(index, side) in both_ways(ends) {
            let edge = &mut polygons[index].edges[side];
            edge.width = edge.width.min(width.raw().max(0));
        }
    }
    for &(ends, gate) in &data.thresholds {
        for &(index, side) in both_ways(ends) {
            polygons[index].edges[side].gates |= Gates::default().with(gate, true).0;
        }
    }
    Ok(polygons)
}
