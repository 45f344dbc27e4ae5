//! Where a motion takes its body on open ground, and whom it hits there.

use aggro_sim::content::{Build, Motion};
use aggro_sim::math::{Angle, Len, Vec3};
use aggro_sim::shape::{Cylinder, Shape};

/// How many places along one shape a target is tried at, before the furthest hit is narrowed down.
const TRIES: i32 = 64;

/// A motion that begins at the origin, facing +z, with nothing to track or to stretch to.
pub struct Course<'a> {
    motion: &'a Motion,
    /// The body's feet and facing at each frame.
    pub stands: Vec<(Vec3, Angle)>,
}

impl<'a> Course<'a> {
    pub fn of(motion: &'a Motion, build: Option<&Build>) -> Course<'a> {
        let lowest = match build {
            Some(build) if build.flight.is_some() => -Len::WORLD,
            _ => Len::ZERO,
        };
        let rises = build.is_none_or(|build| build.flight.is_some() || build.leaps);
        let highest = if rises { Len::WORLD } else { Len::ZERO };
        let (mut feet, mut facing) = (Vec3::ZERO, Angle::ZERO);
        let stand = |frame: usize| {
            facing = facing.turned(motion.turn.get(frame).copied().unwrap_or(0).into());
            feet += motion.root.get(frame).copied().unwrap_or_default().rotated(facing);
            feet = feet.map(|axis| axis.clamp(-Len::WORLD, Len::WORLD));
            feet.y = feet.y.clamp(lowest, highest);
            (feet, facing)
        };
        Course { motion, stands: (0..motion.frames.into()).map(stand).collect() }
    }

    /// Each live hitbox where it is, with its frame.
    fn strikes(&self) -> impl Iterator<Item = (u16, Shape)> {
        (0..).zip(&self.stands).flat_map(|(frame, &(feet, facing))| {
            self.motion.shapes_at(frame).map(move |(_, shape)| (frame, shape.placed(feet, facing)))
        })
    }

    /// The first frame on which a hitbox touches a target that stands still.
    pub fn first_hit(&self, target: Cylinder) -> Option<u16> {
        self.strikes().find(|(_, shape)| shape.touches(target)).map(|(frame, _)| frame)
    }

    /// The furthest straight ahead that a target of this size can stand and be hit.
    pub fn reach(&self, size: Cylinder) -> Option<Len> {
        let furthest = |best: Option<Len>, (_, shape): (u16, Shape)| {
            let hits =
                |z: &Len| shape.touches(Cylinder { feet: Vec3 { z: *z, ..Vec3::ZERO }, ..size });
            let (from, to, radius) = shape.rod();
            let far = from.z.max(to.z) + radius + size.radius;
            let near = (from.z.min(to.z) - radius - size.radius).max(best.unwrap_or_default());
            if near >= far {
                return best;
            }
            let step = (far - near) / TRIES;
            let Some(mut hit) = (0..TRIES).rev().map(|n| near + step * n).find(hits) else {
                return best;
            };
            let mut miss = far;
            while miss - hit > Len::mm(2) {
                let middle = hit + (miss - hit) / 2;
                *if hits(&middle) { &mut hit } else { &mut miss } = middle;
            }
            Some(hit)
        };
        self.strikes().fold(None, furthest)
    }
}
