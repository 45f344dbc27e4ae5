//! The observer's own geometry. It uses floats, and shares no code with what gives verdicts.

use aggro_client::units::{Point, metres, point, radians, turn};
use aggro_sim::content::Build;
use aggro_sim::shape::Shape;

/// The greatest distance between the points that are tested along a capsule.
const SAMPLE_METRES: f32 = 0.004;

/// A body's hurtbox: an upright cylinder.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub feet: Point,
    pub radius: f32,
    pub height: f32,
}

pub(crate) fn ground_distance(a: Point, b: Point) -> f32 {
    let (x, z) = (a[0] - b[0], a[2] - b[2]);
    (x * x + z * z).sqrt()
}

pub(crate) fn heading(from: Point, to: Point) -> f32 {
    (to[0] - from[0]).atan2(to[2] - from[2])
}

impl Target {
    pub fn of(feet: Point, build: &Build) -> Target {
        Target { feet, radius: metres(build.radius), height: metres(build.height) }
    }

    /// The part of the body that lies at least `depth` inside it, if any does.
    pub fn shrunk(self, depth: f32) -> Option<Target> {
        let ([x, y, z], radius, height) =
            (self.feet, self.radius - depth, self.height - 2.0 * depth);
        (radius >= 0.0 && height >= 0.0).then_some(Target {
            feet: [x, y + depth, z],
            radius,
            height,
        })
    }

    fn gap(self, at: Point) -> f32 {
        let out = (ground_distance(at, self.feet) - self.radius).max(0.0);
        let off = (at[1] - self.feet[1] - self.height).max(self.feet[1] - at[1]).max(0.0);
        out.hypot(off)
    }

    pub fn meets_capsule(self, from: Point, to: Point, radius: f32) -> bool {
        let length = ground_distance(from, to).hypot(to[1] - from[1]);
        if ground_distance(from, self.feet) > length + radius + self.radius {
            return false;
        }
        let samples = ((length / SAMPLE_METRES) as u32).clamp(1, 8192);
        (0..=samples).any(|sample| {
            let share = sample as f32 / samples as f32;
            self.gap([0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share)) <= radius
        })
    }

    /// Whether `shape` touches the body, when held by a wielder at `origin` with this `facing`.
    pub fn meets(self, shape: Shape, origin: Point, facing: f32) -> bool {
        let (sin, cos) = facing.sin_cos();
        let place = |local| {
            let [x, y, z] = point(local);
            [origin[0] + x * cos + z * sin, origin[1] + y, origin[2] + z * cos - x * sin]
        };
        match shape {
            Shape::Sphere { centre, radius } => self.gap(place(centre)) <= metres(radius),
            Shape::Capsule { from, to, radius } => {
                self.meets_capsule(place(from), place(to), metres(radius))
            }
            Shape::Arc { base, radius, height, heading: middle, half_width } => {
                let (base, radius) = (place(base), metres(radius));
                let distance = ground_distance(base, self.feet);
                let off = turn(facing + radians(middle), heading(base, self.feet)).abs();
                // The body's offset is measured along and across the slice's nearest direction.
                let (across, along) = (off - radians(half_width)).max(0.0).sin_cos();
                let (across, along) = (across * distance, along * distance);
                across.hypot(along - along.clamp(0.0, radius)) <= self.radius
                    && self.feet[1] <= base[1] + metres(height)
                    && base[1] <= self.feet[1] + self.height
            }
        }
    }
}
