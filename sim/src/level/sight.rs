//! Rays against floors, blockers and closed gates.

use super::{Bounds, Gates, Level, Point};
use crate::math::{Len, Ratio, Vec3};

/// Rays work in 1/256 m, where a product of three lengths fits 64 bits.
const COARSE_BITS: u32 = 8;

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

/// Where the ray meets a triangle, from either side. It is exact, so no ray slips between two that
/// share an edge. A ray that only starts on the triangle does not meet it.
fn meeting(from: Coarse, span: Coarse, triangle: [Vec3; 3]) -> Option<Ratio> {
    let [a, b, c] = triangle.map(|corner| minus(coarse(corner), from));
    let normal = cross(minus(b, a), minus(c, a));
    let (gap, reach) = (dot(normal, a), dot(normal, span));
    if gap == 0 || gap.signum() != reach.signum() || gap.abs() > reach.abs() {
        return None;
    }
    let inside = |p, q| dot(span, cross(p, q)).signum() != -gap.signum();
    (inside(a, b) && inside(b, c) && inside(c, a)).then(|| Ratio::of(gap, reach))
}

/// An upright wall from `a` to `b`, as two triangles.
pub fn wall(a: Vec3, b: Vec3, height: Len) -> [[Vec3; 3]; 2] {
    let top = |at: Vec3| Vec3 { y: (at.y + height).min(Len::WORLD), ..at };
    [[a, b, top(b)], [a, top(b), top(a)]]
}

impl Level {
    /// How far along the segment the first wall or floor lies, if there is one.
    pub fn ray(&self, from: Vec3, to: Vec3, gates: Gates) -> Option<Ratio> {
        let reach = Bounds::around([from, to]).grown(2 << COARSE_BITS);
        let (origin, line) = (Point::from(from), Point::from(to) - Point::from(from));
        let crossed = |bounds: &Bounds| {
            let Bounds { min, max } = bounds.grown(2 << COARSE_BITS);
            let centre = Point { x: (min[0] + max[0]) >> 1, z: (min[2] + max[2]) >> 1 };
            let breadth = (max[0] - min[0]) * line.z.abs() + (max[2] - min[2]) * line.x.abs();
            bounds.overlaps(&reach) && line.cross(centre - origin).abs() * 2 <= breadth
        };
        let (start, span) = (coarse(from), minus(coarse(to), coarse(from)));
        let mut first = None;
        let mut test =
            |triangle| first = meeting(start, span, triangle).into_iter().chain(first).min();
        self.blocker_tree.visit(crossed, |index| test(self.data.blockers[index]));
        self.floor_tree.visit(crossed, |index| test(self.corners(index)));
        for (_, gate) in self.data.gates.iter().filter(|(id, _)| gates.is_closed(*id)) {
            wall(gate.from, gate.to, gate.height).into_iter().for_each(&mut test);
        }
        first
    }

    /// Whether nothing lies between two points. Give eye or chest heights, not feet.
    pub fn sees(&self, from: Vec3, to: Vec3, gates: Gates) -> bool {
        self.ray(from, to, gates).is_none()
    }
}
