//! Hitbox shapes, and whether one touches a body.

use serde::{Deserialize, Serialize};

use crate::budget;
use crate::math::{Angle, Len, Ratio, Vec3};

/// A graze this shallow is a miss, so that rounding never makes a hit that the screen did not show.
pub(crate) const GRAZE: Len = Len::mm(1);

/// A volume in its owner's space (x right, y up from the feet, z forward), or once
/// [`placed`](Shape::placed), in the level's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Sphere {
        centre: Vec3,
        radius: Len,
    },
    Capsule {
        from: Vec3,
        to: Vec3,
        radius: Len,
    },
    /// A slice of an upright cylinder that stands on `base`, `half_width` either side of `heading`.
    Arc {
        base: Vec3,
        radius: Len,
        height: Len,
        heading: Angle,
        half_width: Angle,
    },
}

/// What can be hit: an upright cylinder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cylinder {
    pub feet: Vec3,
    pub radius: Len,
    pub height: Len,
}

impl Shape {
    /// The shape as held by a body at `position` with this `facing`.
    pub fn placed(self, position: Vec3, facing: Angle) -> Shape {
        let place = |local: Vec3| position + local.rotated(facing);
        match self {
            Shape::Sphere { centre, radius } => Shape::Sphere { centre: place(centre), radius },
            Shape::Capsule { from, to, radius } => {
                Shape::Capsule { from: place(from), to: place(to), radius }
            }
            Shape::Arc { base, radius, height, heading, half_width } => {
                let heading = heading + facing;
                Shape::Arc { base: place(base), radius, height, heading, half_width }
            }
        }
    }

    /// The furthest that an unplaced shape extends from its owner, along the ground.
    pub fn reach(self) -> Len {
        match self {
            Shape::Sphere { centre: at, radius } | Shape::Arc { base: at, radius, .. } => {
                at.flat().length() + radius
            }
            Shape::Capsule { from, to, radius } => {
                from.flat().length().max(to.flat().length()) + radius
            }
        }
    }

    /// The least and the greatest x of a placed shape.
    pub fn span_x(self) -> (Len, Len) {
        match self {
            Shape::Sphere { centre: at, radius } | Shape::Arc { base: at, radius, .. } => {
                (at.x - radius, at.x + radius)
            }
            Shape::Capsule { from, to, radius } => {
                (from.x.min(to.x) - radius, from.x.max(to.x) + radius)
            }
        }
    }

    /// The least and the greatest y of a placed shape.
    pub fn span_y(self) -> (Len, Len) {
        match self {
            Shape::Sphere { centre, radius } => (centre.y - radius, centre.y + radius),
            Shape::Capsule { from, to, radius } => {
                (from.y.min(to.y) - radius, from.y.max(to.y) + radius)
            }
            Shape::Arc { base, height, .. } => (base.y, base.y + height),
        }
    }

    /// The ends and the radius of a capsule that holds the shape, and is all of a round one.
    pub fn rod(self) -> (Vec3, Vec3, Len) {
        match self {
            Shape::Sphere { centre, radius } => (centre, centre, radius),
            Shape::Capsule { from, to, radius } => (from, to, radius),
            Shape::Arc { base, radius, height, .. } => (base, base + Vec3::up(height), radius),
        }
    }

    /// The point of the shape that is nearest to `point`, which is itself if it is inside.
    pub fn nearest(self, point: Vec3) -> Vec3 {
        budget::spend(4);
        let Shape::Arc { base, radius, height, heading, half_width } = self else {
            let (from, to, radius) = self.rod();
            let axis = from.lerp(to, point.share_along(from, to));
            return axis + (point - axis).limited(radius);
        };
        let offset = (point - base).flat();
        let turn = heading.to(offset.heading());
        let flat = if turn.unsigned_abs() <= half_width.0 {
            offset.limited(radius)
        } else {
            let edge = if turn > 0 { heading + half_width } else { heading - half_width };
            let tip = Vec3::along(edge, radius);
            tip * offset.share_along(Vec3::ZERO, tip)
        };
        base + flat + Vec3::up((point.y - base.y).min(height).max(Len::ZERO))
    }

    /// The point of the segment that is nearest to the shape, and how far from the shape it is.
    pub fn nearest_on(self, from: Vec3, to: Vec3) -> (Vec3, Len) {
        let within = |piece: Shape| {
            let at = |share: Ratio| from.lerp(to, share);
            let gap = |share: Ratio| piece.nearest(at(share)).distance(at(share));
            let share = if from == to { Ratio::ZERO } else { least(gap) };
            (at(share), gap(share))
        };
        match self {
            // The search needs a convex shape, which each half of a wide arc is.
            Shape::Arc { base, radius, height, heading, half_width }
                if half_width > Angle::QUARTER =>
            {
                let half_width = Angle(half_width.0.div_ceil(2));
                let [left, right] = [heading - half_width, heading + half_width].map(|heading| {
                    within(Shape::Arc { base, radius, height, heading, half_width })
                });
                if left.1 <= right.1 { left } else { right }
            }
            convex => within(convex),
        }
    }

    pub fn touches(self, body: Cylinder) -> bool {
        budget::spend(1);
        match self {
            Shape::Sphere { centre, radius } => {
                centre.flat().within(body.feet.flat(), radius + body.radius)
                    && body.gap(centre) + GRAZE <= radius
            }
            Shape::Capsule { from, to, radius } => {
                let reach = radius + body.radius;
                let is_near =
                    |at: Len, a: Len, b: Len| a.min(b) - reach <= at && at <= a.max(b) + reach;
                is_near(body.feet.x, from.x, to.x)
                    && is_near(body.feet.z, from.z, to.z)
                    && from.y.min(to.y) - radius <= body.feet.y + body.height
                    && body.feet.y <= from.y.max(to.y) + radius
                    && body.gap(from.lerp(to, body.passing(from, to))) + GRAZE <= radius
            }
            Shape::Arc { base, radius, height, heading, half_width } => {
                let offset = (body.feet - base).flat();
                let girth = (body.radius - GRAZE).max(Len::ZERO);
                let touches_edge = |edge: Angle| {
                    budget::spend(4);
                    let tip = Vec3::along(edge, radius);
                    offset.within(tip * offset.share_along(Vec3::ZERO, tip), girth)
                };
                body.feet.y + GRAZE <= base.y + height
                    && base.y + GRAZE <= body.feet.y + body.height
                    && offset.within(Vec3::ZERO, radius + girth)
                    && (heading.apart(offset.heading()) <= half_width
                        || touches_edge(heading + half_width)
                        || touches_edge(heading - half_width))
            }
        }
    }
}

impl Cylinder {
    pub fn centre(self) -> Vec3 {
        self.feet + Vec3::up(self.height / 2)
    }

    /// The distance from the surface to `point`; zero inside.
    pub(crate) fn gap(self, point: Vec3) -> Len {
        budget::spend(4);
        let offset = point - self.feet;
        let out = (offset.flat().length() - self.radius).max(Len::ZERO);
        let above = (offset.y - self.height).max(-offset.y).max(Len::ZERO);
        Len::sqrt(out.squared() + above.squared())
    }

    /// The point of the cylinder that is nearest to `point`, which is itself if it is inside.
    pub fn nearest(self, point: Vec3) -> Vec3 {
        let offset = point - self.feet;
        let height = offset.y.min(self.height).max(Len::ZERO);
        self.feet + offset.flat().limited(self.radius) + Vec3::up(height)
    }

    /// How far along the segment it comes nearest to the cylinder.
    pub(crate) fn passing(self, from: Vec3, to: Vec3) -> Ratio {
        let passing = self.feet.flat().share_along(from.flat(), to.flat());
        if (self.feet.y..=self.feet.y + self.height).contains(&from.lerp(to, passing).y) {
            return passing;
        }
        least(|share| self.gap(from.lerp(to, share)))
    }
}

/// The share from 0 to 1 at which a convex `gap` is least, by a ternary search.
fn least(gap: impl Fn(Ratio) -> Len) -> Ratio {
    let (mut low, mut high) = (0, Ratio::ONE.0);
    while high - low > 8 {
        let third = (high - low) / 3;
        if gap(Ratio(low + third)) < gap(Ratio(high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
    Ratio(if gap(Ratio(low)) <= gap(Ratio(high)) { low } else { high })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body_at(x: i16, y: i16, z: i16) -> Cylinder {
        let feet = Vec3::new(Len::mm(x), Len::mm(y), Len::mm(z));
        Cylinder { feet, radius: Len::mm(500), height: Len::metres(2) }
    }

    const QUARTER_ARC: Shape = Shape::Arc {
        base: Vec3::ZERO,
        radius: Len::metres(2),
        height: Len::metres(1),
        heading: Angle::ZERO,
        half_width: Angle::degrees(45),
    };

    #[test]
    fn an_arc_hits_in_front_and_by_its_edge_but_not_behind_beyond_or_above() {
        assert!(QUARTER_ARC.touches(body_at(0, 0, 2490)));
        assert!(QUARTER_ARC.touches(body_at(1300, 0, 700)));
        assert!(!QUARTER_ARC.touches(body_at(1500, 0, 700)));
        assert!(!QUARTER_ARC.touches(body_at(0, 0, 2510)));
        assert!(!QUARTER_ARC.touches(body_at(0, 0, -600)));
        assert!(!QUARTER_ARC.touches(body_at(0, 1010, 1000)));
    }

    #[test]
    fn a_placed_shape_turns_with_its_owner() {
        let placed = QUARTER_ARC.placed(Vec3::ground(10, 0), Angle::QUARTER);
        assert!(placed.touches(body_at(12_000, 0, 0)));
        assert!(!placed.touches(body_at(10_000, 0, 2000)));
    }

    #[test]
    fn a_slanted_capsule_hits_where_it_comes_down() {
        let from = Vec3::new(Len::ZERO, Len::metres(6), Len::metres(-1));
        let stab = Shape::Capsule { from, to: Vec3::ground(0, 1), radius: Len::mm(100) };
        assert!(stab.touches(body_at(0, 0, 0)));
        assert!(!stab.touches(body_at(0, 0, -400)));
    }

    #[test]
    fn a_sphere_passes_over_a_head() {
        let at = |height| Shape::Sphere { centre: Vec3::up(Len::mm(height)), radius: Len::mm(300) };
        assert!(at(2290).touches(body_at(0, 0, 0)));
        assert!(!at(2310).touches(body_at(0, 0, 0)));
    }
}
