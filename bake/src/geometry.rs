//! Points and triangles in millimetres, and the grid of cells that is laid over them.

use aggro_sim::math::{Len, Vec3};

pub type Point = [f64; 3];
pub type Triangle = [Point; 3];

pub fn millimetres(length: Len) -> f64 {
    (f64::from(length.raw()) / 65.536).round() + 0.0
}

pub fn point(at: Vec3) -> Point {
    [at.x, at.y, at.z].map(millimetres)
}

pub fn position(at: Point) -> Vec3 {
    let length = |axis: f64| Len::from_raw((axis.round() * 65.536).round() as i32);
    let [x, y, z] = at.map(|axis| length(axis).clamp(-Len::WORLD, Len::WORLD));
    Vec3::new(x, y, z)
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The vector of length one along `a`, or zero.
pub fn unit(a: Point) -> Point {
    let length = dot(a, a).sqrt();
    if length > 0.0 { [a[0] / length, a[1] / length, a[2] / length] } else { a }
}

/// Points out of the triangle's front, and is twice its area long.
pub fn normal([a, b, c]: Triangle) -> Point {
    cross(minus(b, a), minus(c, a))
}

/// Whether a triangle rises by at most `gradient` for each unit along the ground, whichever way it faces.
pub fn is_gentle(triangle: Triangle, gradient: f64) -> bool {
    let [x, y, z] = normal(triangle);
    y != 0.0 && x * x + z * z <= y * y * gradient * gradient
}

/// Square cells, seen from above. On the grid, the middle of a cell has a whole x and z, and y is still
/// in millimetres.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The side of a cell.
    pub cell: f64,
    /// The middle of the first cell, in cells from the level's origin.
    pub first: [f64; 2],
    /// The number of cells along x and z.
    pub size: [usize; 2],
}

impl Grid {
    pub fn to_grid(self, [x, y, z]: Point) -> Point {
        [x / self.cell - self.first[0], y, z / self.cell - self.first[1]]
    }

    pub fn to_world(self, [x, y, z]: Point) -> Point {
        [(x + self.first[0]) * self.cell, y, (z + self.first[1]) * self.cell]
    }

    pub fn columns(self) -> usize {
        self.size[0] * self.size[1]
    }

    /// The index of the column that holds a point of the grid.
    pub fn column(self, x: f64, z: f64) -> Option<usize> {
        let (x, z) = (x + 0.5, z + 0.5);
        let is_inside = x >= 0.0 && z >= 0.0 && x < self.size[0] as f64 && z < self.size[1] as f64;
        is_inside.then(|| x as usize + z as usize * self.size[0])
    }

    /// Gives each column whose middle a triangle on the grid covers, and the triangle's height there.
    pub fn cover(self, triangle: Triangle, mut each: impl FnMut(usize, f64)) {
        /// A middle that is on an edge belongs to the triangles on both sides.
        const MARGIN: f64 = 1e-6;
        let ([a, b, c], [across, up, along]) = (triangle, normal(triangle));
        if up == 0.0 {
            return;
        }
        let whole = |low: f64, high: f64, count: usize| {
            (low - MARGIN).ceil() as usize..((high + MARGIN + 1.0) as usize).min(count)
        };
        let (near, far) = (a[2].min(b[2]).min(c[2]), a[2].max(b[2]).max(c[2]));
        let gradient = [-across / up, -along / up];
        for row in whole(near, far, self.size[1]) {
            let (z, mut low, mut high) = ((row as f64).clamp(near, far), f64::MAX, f64::MIN);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if from[2] != to[2] && (from[2] - z) * (to[2] - z) <= 0.0 {
                    let x = from[0] + (to[0] - from[0]) * (z - from[2]) / (to[2] - from[2]);
                    (low, high) = (low.min(x), high.max(x));
                }
            }
            let base = a[1] + (z - a[2]) * gradient[1];
            for x in whole(low, high, self.size[0]) {
                each(x + row * self.size[0], base + (x as f64 - a[0]) * gradient[0]);
            }
        }
    }
}
