//! Points a muzzle that is not at the body's middle.

use aggro_sim::content::{Content, CueKind, Motion};
use aggro_sim::id::MotionId;
use aggro_sim::math::Vec3;

use crate::units::{self, Point};

fn muzzle(motion: &Motion) -> Option<Vec3> {
    motion.cues.iter().find_map(|cue| match cue.kind {
        CueKind::Shoot { muzzle, .. } | CueKind::Ray { muzzle, .. } => Some(muzzle),
        _ => None,
    })
}

/// The aim and the pitch at which a body at `feet` fires `motion`, or what that releases, at `point`.
/// A motion with no shot is aimed from where a shot starts by default.
pub fn at(content: &Content, motion: MotionId, feet: Vec3, point: Point) -> Option<(f32, f32)> {
    let motion = content.motions.get(motion)?;
    let released = || motion.follow_ups().find_map(|next| muzzle(&content.motions[next]));
    let [right, up, ahead] =
        muzzle(motion).or_else(released).map_or([0.0, 1.25, 0.0], units::point);
    let [x, y, z] = units::point(units::vector(point) - feet);
    // The muzzle turns with the aim, so its line passes `right` to the side of the feet.
    let distance = x.hypot(z).max(right.abs()).max(f32::EPSILON);
    let along = (distance * distance - right * right).sqrt() - ahead;
    Some((x.atan2(z) - (right / distance).asin(), (y - up).atan2(along.max(0.0))))
}
