//! Rays against floors, blockers and closed gates.

use super::{Bounds, Gates, Geometry, Level, Point};
use crate::budget::Mark;
use crate::math::{Len, Ratio, Vec3};

/// Rays work in 1/256 m, where a product of three lengths fits 64 bits.
const COARSE_BITS: u32 = 8;

/// In a level with more triangles than this, a ray is followed piece by piece, nearest first.
const FEW_TRIANGLES: usize = 1024;
/// The length of a ray's first piece. Each later one ends four times as far away.
const FIRST_PIECE: i64 = Len::metres(8).wide();

type Coarse = [i64; 3];

fn coarse(at: Vec3) -> Coarse {
    let round = |axis: Len| {
        (axis.clamp(-Len::WORLD, Len::WORLD).wide() + (1 << (COARSE_BITS - 1))) >> COARSE_BITS
    };
    [round(at.x), round(at.y), round(at.z)]
}

fn minus(a: Coarse, b: Coarse) -> Coarse {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn cross(a: Coarse, b: Coarse) -> Coarse {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn dot(a: Coarse, b: Coarse) -> i64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// A triangle, as rays meet it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facet {
    corners: [[i32; 3]; 3],
    normal: Coarse,
}

impl Facet {
    pub fn new(triangle: [Vec3; 3]) -> Facet {
        let corners @ [a, b, c] = triangle.map(coarse);
        let corners = corners.map(|corner| corner.map(|axis| axis as i32));
        Facet { corners, normal: cross(minus(b, a), minus(c, a)) }
    }

    /// Whether the triangle is more of a wall than a floor or a ceiling.
    pub fn is_steep(&self) -> bool {
        self.normal[1].abs() < self.normal[0].abs().max(self.normal[2].abs())
    }

    /// Where the ray meets the triangle, from either side. The test is exact, so no ray slips
    /// between two triangles that share an edge. A ray that only starts on the triangle does not
    /// meet it.
    #[inline]
    fn meeting(&self, from: Coarse, span: Coarse) -> Option<Ratio> {
        let corner = |at: usize| minus(self.corners[at].map(i64::from), from);
        let (gap, reach) = (dot(self.normal, corner(0)), dot(self.normal, span));
        if (gap == 0) | ((gap ^ reach) < 0) | (gap.abs() > reach.abs()) {
            return None;
        }
        let inside = |p, q| dot(span, cross(corner(p), corner(q))).signum() != -gap.signum();
        (inside(0, 1) && inside(1, 2) && inside(2, 0)).then(|| Ratio::of(gap, reach))
    }
}

/// An upright wall from `a` to `b`, as two triangles.
pub fn wall(a: Vec3, b: Vec3, height: Len) -> [[Vec3; 3]; 2] {
    let top = |at: Vec3| Vec3 { y: (at.y + height).min(Len::WORLD), ..at };
    [[a, b, top(b)], [a, top(b), top(a)]]
}

impl Level {
    /// How far along the segment the first wall or floor lies, if there is one. A ray that runs out
    /// of steps is blocked where it starts, so that nothing is ever seen or shot through a wall.
    pub fn ray(&self, from: Vec3, to: Vec3, gates: Gates) -> Option<Ratio> {
        let (origin, line) = (Point::from(from), Point::from(to) - Point::from(from));
        let in_line = |bounds: &Bounds| {
            let Bounds { min, max } = bounds.grown(2 << COARSE_BITS);
            let centre = Point { x: (min[0] + max[0]) >> 1, z: (min[2] + max[2]) >> 1 };
            let breadth = (max[0] - min[0]) * line.z.abs() + (max[2] - min[2]) * line.x.abs();
            line.cross(centre - origin).abs() * 2 <= breadth
        };
        let (start, span) = (coarse(from), minus(coarse(to), coarse(from)));
        let (began, Geometry { blocker_tree, floor_tree, facets, polygons, .. }) =
            (Mark::now(), self.geometry());
        let is_large = facets.len() + polygons.len() > FEW_TRIANGLES;
        let length = line.x.abs().max(line.z.abs());
        let is_split = is_large && from.is_in_world() && to.is_in_world();
        let (mut near, mut gone) = (from, if is_split { FIRST_PIECE } else { length });
        let mut first = None::<Ratio>;
        loop {
            let is_last = gone * 2 >= length;
            let far = match is_last {
                true => to,
                false => from + (to - from).map(|axis| axis.scaled(gone as i32, length as i32)),
            };
            let reach = Bounds::around([near, far]).grown(2 << COARSE_BITS);
            let crossed = |bounds: &Bounds| bounds.overlaps(&reach) && in_line(bounds);
            let mut test = |facet: &Facet| {
                if let Some(share) = facet.meeting(start, span) {
                    first = Some(first.map_or(share, |first| first.min(share)));
                }
            };
            if !blocker_tree.query(began, crossed, |index| test(&facets[index]))
                || !floor_tree.query(began, crossed, |at| test(&Facet::new(self.corners(at))))
            {
                return Some(Ratio(0));
            }
            self.closed_gates(&gates, crossed, |triangle| test(&Facet::new(triangle)));
            if is_last || first.is_some_and(|share| share < Ratio::of(gone, length)) {
                return first;
            }
            (near, gone) = (far, gone * 4);
        }
    }

    /// Whether nothing lies between two points. Give eye or chest heights, not feet.
    pub fn sees(&self, from: Vec3, to: Vec3, gates: Gates) -> bool {
        self.ray(from, to, gates).is_none()
    }
}
