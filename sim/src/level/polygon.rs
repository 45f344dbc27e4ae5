//! The floor's triangles, joined to their neighbours.

use std::collections::BTreeMap;

use super::{GateId, LevelData, LevelError, Point, TerrainId};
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
    pub beyond: Option<u32>,
    /// Which of the level's sets of gates bars the edge. Zero is none.
    pub bar: u32,
    /// Whether the polygon on the other side has another terrain.
    pub is_border: bool,
    /// The diameter of the widest body that can cross.
    pub width: i32,
    /// Whether a wall touches the edge's start, and its end.
    pub walled: [bool; 2],
    /// Whether a border between terrains does.
    pub bordered: [bool; 2],
}

impl Edge {
    pub fn to(&self) -> Point {
        self.from + self.span
    }

    /// How far `at` is on the inner side, times the edge's length.
    pub fn depth(&self, at: Point) -> i64 {
        self.span.cross(at - self.from)
    }

    /// The polygon on the other side, unless a gate or a border lies between.
    pub fn alike(&self) -> Option<u32> {
        self.beyond.filter(|_| self.bar == 0 && !self.is_border)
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
    pub terrain: Option<TerrainId>,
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
            let (length, width) = (span.length(), i32::MAX);
            let [walled, bordered] = [[false; 2]; 2];
            Edge {
                from,
                span,
                length,
                beyond: None,
                bar: 0,
                is_border: false,
                width,
                walled,
                bordered,
            }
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
        Some(Polygon { edges, terrain: None, base, slope, lowest, highest })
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

/// Every side of every triangle, as its two vertices and its number, in order. The number is three
/// times the triangle's, and the side's.
struct Sides(Vec<([u32; 2], u32)>);

impl Sides {
    /// An error is the first triangle that has no area, or has a side that an earlier one has.
    fn new(data: &LevelData) -> Result<Sides, LevelError> {
        let has_area = |corners: &[u32; 3]| {
            let [a, b, c] =
                corners.map(|at| data.vertices.get(at as usize).copied().map(Point::from));
            a.zip(b).zip(c).is_some_and(|((a, b), c)| (b - a).cross(c - a) > 0)
        };
        let sound = data.triangles.iter().take_while(|corners| has_area(corners));
        let mut sides = Vec::with_capacity(data.triangles.len() * 3);
        sides.extend(sound.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).zip(0_u32..));
        sides.sort_unstable_by_key(|(ends, _)| key(*ends));
        let shared = sides.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1);
        let second = |same: &[([u32; 2], u32)]| {
            let first = same.iter().map(|side| side.1).min();
            same.iter().map(|side| side.1).filter(|number| Some(*number) > first).min()
        };
        match (shared.filter_map(second).min(), sides.len() / 3) {
            (Some(number), _) => Err(LevelError::Overlap(number as usize / 3)),
            (None, sound) if sound < data.triangles.len() => Err(LevelError::BadTriangle(sound)),
            (None, _) => Ok(Sides(sides)),
        }
    }

    /// The triangle and the side that run between two vertices.
    fn find(&self, ends: [u32; 2]) -> Option<(usize, usize)> {
        let at = self.0.binary_search_by_key(&key(ends), |(own, _)| key(*own)).ok()?;
        Some((self.0[at].1 as usize / 3, self.0[at].1 as usize % 3))
    }

    fn both_ways(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = (usize, usize)> {
        [[a, b], [b, a]].into_iter().filter_map(|way| self.find(way))
    }
}

fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

/// Finds the fault that [`join`] would, in a small part of its time.
pub(super) fn check(data: &LevelData) -> Result<(), LevelError> {
    Sides::new(data).map(drop)
}

/// Joins the triangles of checked `data` along the edges that they share. Also gives the sets of gates
/// that edges refer to.
pub(super) fn join(data: &LevelData) -> Result<(Vec<Polygon>, Vec<Vec<GateId>>), LevelError> {
    let sides = Sides::new(data)?;
    let mut polygons = Vec::with_capacity(data.triangles.len());
    for (index, corners) in data.triangles.iter().enumerate() {
        let polygon = Polygon::new(corners.map(|corner| data.vertices[corner as usize]));
        polygons.push(polygon.ok_or(LevelError::BadTriangle(index))?);
    }
    for &(triangle, terrain) in &data.patches {
        polygons[triangle as usize].terrain = Some(terrain);
    }
    let mut walled = vec![false; data.vertices.len()];
    let mut bordered = walled.clone();
    for &([a, b], number) in &sides.0 {
        let (own, side) = (number as usize / 3, number as usize % 3);
        if let Some((beyond, _)) = sides.find([b, a]) {
            let is_border = polygons[own].terrain != polygons[beyond].terrain;
            let edge = &mut polygons[own].edges[side];
            (edge.beyond, edge.is_border) = (Some(beyond as u32), is_border);
            bordered[a as usize] |= is_border;
        } else {
            (walled[a as usize], walled[b as usize]) = (true, true);
        }
    }
    for (polygon, corners) in polygons.iter_mut().zip(&data.triangles) {
        for (side, edge) in polygon.edges.iter_mut().enumerate() {
            let ends = [side, (side + 1) % 3].map(|end| corners[end] as usize);
            (edge.walled, edge.bordered) =
                (ends.map(|end| walled[end]), ends.map(|end| bordered[end]));
            if edge.walled == [true; 2] {
                edge.width = narrow(edge.length);
            }
        }
    }
    for &(ends, width) in &data.narrows {
        for (index, side) in sides.both_ways(ends) {
            let edge = &mut polygons[index].edges[side];
            edge.width = edge.width.min(width.raw().max(0));
        }
    }
    let bars = bar(&mut polygons, &sides, data);
    Ok((polygons, bars))
}

/// Gives each edge under a gate the number of its set of gates. Equal sets have one number.
fn bar(polygons: &mut [Polygon], sides: &Sides, data: &LevelData) -> Vec<Vec<GateId>> {
    let undirected = |&([a, b], gate): &([u32; 2], GateId)| ([a.min(b), a.max(b)], gate);
    let mut thresholds: Vec<_> = data.thresholds.iter().map(undirected).collect();
    thresholds.sort_unstable();
    thresholds.dedup();
    let mut numbers = BTreeMap::from([(Vec::new(), 0)]);
    for over in thresholds.chunk_by(|a, b| a.0 == b.0) {
        for (index, side) in sides.both_ways(over[0].0) {
            let (gates, next) = (over.iter().map(|it| it.1).collect(), numbers.len() as u32);
            polygons[index].edges[side].bar = *numbers.entry(gates).or_insert(next);
        }
    }
    let mut bars: Vec<_> = numbers.into_iter().collect();
    bars.sort_unstable_by_key(|(_, number)| *number);
    bars.into_iter().map(|(gates, _)| gates).collect()
}
