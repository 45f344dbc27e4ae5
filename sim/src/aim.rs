//! Points a player's muzzle, which is not at their body's middle, at a place.

use crate::content::{Content, CueKind, Motion, Projectile};
use crate::hurtbox::SHOULDER;
use crate::math::{Angle, Len, Pitch, Ratio, Vec3};

/// How often a lob's drop is worked out again from its new path. Each round leaves a fraction of the error.
const ROUNDS: usize = 12;

/// Where a motion's first shot starts, and its projectile unless it is a ray.
fn first_shot<'c>(motion: &Motion, content: &'c Content) -> Option<(Vec3, Option<&'c Projectile>)> {
    motion.cues.iter().find_map(|cue| match cue.kind {
        CueKind::Shoot { muzzle, projectile, .. } => {
            Some((muzzle, Some(&content.projectiles[projectile])))
        }
        CueKind::Ray { muzzle, .. } => Some((muzzle, None)),
        _ => None,
    })
}

/// The aim and the pitch at which a player at `feet` fires `motion`, or what that leads to, at `point`.
/// Without a shot, they aim from the shoulder, as an aimed zone is placed.
pub fn at(content: &Content, motion: Option<&Motion>, feet: Vec3, point: Vec3) -> (Angle, Pitch) {
    let shot = motion.and_then(|motion| {
        let later = || motion.follow_ups().find_map(|it| first_shot(&content.motions[it], content));
        first_shot(motion, content).or_else(later)
    });
    let ((muzzle, projectile), offset) = (shot.unwrap_or((Vec3::up(SHOULDER), None)), point - feet);
    // The muzzle turns with the aim, so its line passes to one side of the feet.
    let along = Len::sqrt(offset.flat().length_squared().saturating_sub(muzzle.x.squared()));
    let heading = offset.heading().turned(Angle::of(muzzle.x, along).to(Angle::ZERO).into());
    let straight = Vec3::new(Len::ZERO, offset.y - muzzle.y, (along - muzzle.z).max(Len::ZERO));
    (heading, Pitch::of(projectile.map_or(straight, |it| lob(it, straight))))
}

/// The point above `goal` that a projectile must be sent at, to fall on it. One that cannot get so
/// far is sent at 45°.
fn lob(projectile: &Projectile, goal: Vec3) -> Vec3 {
    let highest = goal.y.max(Len::ZERO) + goal.z;
    (0..ROUNDS).fold(goal, |raised, _| {
        let ticks = Ratio::of(raised.length().wide(), projectile.speed.wide());
        Vec3 { y: (goal.y + (projectile.gravity * ticks) * ticks / 2).min(highest), ..goal }
    })
}
