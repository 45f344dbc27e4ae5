//! Points, rotations and transforms.
//!
//! A pack's hash depends on each operation here and on its order, so they are not left to a library
//! that may change them.

pub type Point = [f64; 3];
/// `x y z w`
pub type Quaternion = [f64; 4];

pub fn add<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    std::array::from_fn(|n| a[n] + b[n])
}

pub fn sub<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    std::array::from_fn(|n| a[n] - b[n])
}

pub fn scaled<const N: usize>(a: [f64; N], factor: f64) -> [f64; N] {
    a.map(|it| it * factor)
}

pub fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    (0..N).fold(0.0, |sum, n| sum + a[n] * b[n])
}

pub fn length<const N: usize>(a: [f64; N]) -> f64 {
    dot(a, a).sqrt()
}

/// `a` at length 1, or zero if it has no length.
pub fn unit<const N: usize>(a: [f64; N]) -> [f64; N] {
    let length = length(a);
    if length > 0.0 { a.map(|it| it / length) } else { a }
}

pub fn lerp<const N: usize>(a: [f64; N], b: [f64; N], share: f64) -> [f64; N] {
    add(a, scaled(sub(b, a), share))
}

/// `point` turned about y, from +z toward +x.
pub fn turned([x, y, z]: Point, radians: f64) -> Point {
    let (sin, cos) = libm::sincos(radians);
    [x * cos + z * sin, y, z * cos - x * sin]
}

/// The rotation that is `share` of the short way from `a` to `b`.
pub(crate) fn slerp(a: Quaternion, b: Quaternion, share: f64) -> Quaternion {
    let (a, b) = (unit(a), unit(b));
    let b = if dot(a, b) < 0.0 { scaled(b, -1.0) } else { b };
    if dot(a, b) > 0.999_999 {
        return lerp(a, b, share);
    }
    let angle = libm::acos(dot(a, b));
    unit(add(scaled(a, libm::sin((1.0 - share) * angle)), scaled(b, libm::sin(share * angle))))
}

/// A space within another: its axes, which carry its scale, and its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub axes: [Point; 3],
    pub origin: Point,
}

impl Transform {
    pub const IDENTITY: Transform =
        Transform { axes: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], origin: [0.0; 3] };

    pub(crate) fn of(origin: Point, rotation: Quaternion, scale: Point) -> Transform {
        let [x, y, z, w] = unit(rotation);
        let axes = [
            [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)],
            [2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)],
            [2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)],
        ];
        Transform { axes: std::array::from_fn(|n| scaled(axes[n], scale[n])), origin }
    }

    /// From sixteen numbers, a column at a time.
    pub(crate) fn of_matrix(matrix: [f64; 16]) -> Transform {
        let column = |n: usize| [matrix[4 * n], matrix[4 * n + 1], matrix[4 * n + 2]];
        Transform { axes: std::array::from_fn(column), origin: column(3) }
    }

    fn along(&self, [x, y, z]: Point) -> Point {
        add(add(scaled(self.axes[0], x), scaled(self.axes[1], y)), scaled(self.axes[2], z))
    }

    /// Where a point of this space is in the outer one.
    pub fn place(&self, point: Point) -> Point {
        add(self.origin, self.along(point))
    }

    /// Where a space within this one is in the outer one.
    pub(crate) fn then(&self, inner: &Transform) -> Transform {
        Transform { axes: inner.axes.map(|it| self.along(it)), origin: self.place(inner.origin) }
    }

    /// The same space with axes of length 1.
    pub fn unscaled(&self) -> Transform {
        Transform { axes: self.axes.map(unit), origin: self.origin }
    }

    /// How far along each axis a point of the outer space is, in the outer space's units.
    pub fn measure(&self, point: Point) -> Point {
        self.axes.map(|axis| dot(unit(axis), sub(point, self.origin)))
    }

    pub(crate) fn is_mirrored(&self) -> bool {
        let [a, b, c] = self.axes;
        dot([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]], c)
            < 0.0
    }

    /// The turn about y that has brought it from `before`, and the cosine of its tilt since then.
    pub(crate) fn yaw_since(&self, before: &Transform) -> (f64, f64) {
        let [x, y, z] = [0, 1, 2].map(|n| self.unscaled().along(before.axes.map(|it| unit(it)[n])));
        (libm::atan2(z[0] - x[2], x[0] + z[2]), y[1])
    }
}
