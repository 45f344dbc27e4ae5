//! Where a body can be hurt, and the one test of whether a strike hurts it.
//!
//! A player's own timeline, their screen, the server's rewinding and fights between factions all call
//! [`Hurtboxes::meet`].

use serde::{Deserialize, Serialize};

use crate::body::Playing;
use crate::budget;
use crate::content::{Build, Content, MAX_PARTS, Motion};
use crate::controller::Ground;
use crate::hazard::{Approach, Strike};
use crate::id::PartId;
use crate::math::{Angle, Len, Ratio, Vec3};
use crate::shape::{Cylinder, GRAZE, Shape};
use crate::tick::Tick;

/// How high above its wielder's feet a swing looks for walls from, which is where a shot starts.
pub(crate) const SHOULDER: Len = Len::mm(1250);
/// A game's controller may hold this much of a body inside a wall, so that much is no target.
const WALL_DEPTH: Len = Len::mm(500);
/// Keeps the end of a line of sight off the floor that a body stands on.
const ANKLE: Len = Len::mm(50);

/// A body's broken parts, one bit each in the order of its build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Broken(pub u16);

const _: () = assert!(MAX_PARTS <= u16::BITS as usize);

impl Broken {
    pub fn has(self, index: usize) -> bool {
        index < MAX_PARTS && self.0 >> index & 1 == 1
    }

    pub(crate) fn with(self, index: usize) -> Broken {
        Broken(self.0 | 1 << (index % MAX_PARTS))
    }
}

/// Where a strike meets a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impact {
    /// `None` for a body that has no parts.
    pub part: Option<PartId>,
    pub at: Vec3,
    /// How far the strike had come. The least depth is met first.
    pub depth: Len,
}

/// A body as it can be hit at one tick: its parts where its motion holds them, or else its cylinder.
#[derive(Clone, Copy, Debug)]
pub struct Hurtboxes<'c> {
    pub build: &'c Build,
    pub feet: Vec3,
    pub facing: Angle,
    pub motion: Option<(&'c Motion, u16)>,
    pub broken: Broken,
}

impl<'c> Hurtboxes<'c> {
    /// A whole body that plays no motion.
    pub fn standing(build: &'c Build, feet: Vec3, facing: Angle) -> Hurtboxes<'c> {
        Hurtboxes { build, feet, facing, motion: None, broken: Broken::default() }
    }

    /// The same body, as far into `playing` as it is at `tick`.
    pub fn playing(self, playing: Option<Playing>, tick: Tick, content: &'c Content) -> Self {
        let motion = playing.map(|it| (&content.motions[it.motion], it.frame(tick)));
        Hurtboxes { motion, ..self }
    }

    pub fn cylinder(&self) -> Cylinder {
        Cylinder { feet: self.feet, radius: self.build.radius, height: self.build.height }
    }

    /// Each part that has not been severed, placed in the level.
    pub fn parts(self) -> impl Iterator<Item = (PartId, Shape)> {
        self.build.parts.iter().enumerate().filter_map(move |(index, part)| {
            if self.broken.has(index) && part.breakage.is_some_and(|breakage| breakage.severs) {
                return None;
            }
            budget::spend(4 + self.motion.map_or(0, |(motion, _)| motion.poses.len() / 4));
            let posed = self.motion.and_then(|(motion, frame)| motion.pose_at(part.id, frame));
            #[cfg(aggro_faults)]
            let posed = posed.filter(|_| !crate::faults::is(crate::faults::Fault::PosesIgnored));
            Some((part.id, posed.unwrap_or(part.shape).placed(self.feet, self.facing)))
        })
    }

    /// Where `strike` first touches the body, with nothing solid in between.
    #[inline]
    pub fn meet(&self, strike: &Strike, ground: Ground) -> Option<Impact> {
        if self.build.parts.is_empty() {
            return self.meet_part(strike, None, Len::ZERO, ground);
        }
        let impacts = self.parts().filter_map(|part| on_part(strike, part, Len::ZERO, ground));
        impacts.min_by_key(|impact| impact.depth)
    }

    /// Where `strike` touches one part, or with `None` the cylinder of a body that has none, if that
    /// is grown by `margin` all round. Walls are tested against the body at its true size.
    #[inline]
    pub fn meet_part(
        &self,
        strike: &Strike,
        part: Option<PartId>,
        margin: Len,
        ground: Ground,
    ) -> Option<Impact> {
        match part {
            None if self.build.parts.is_empty() => {
                on_cylinder(strike, self.cylinder(), margin, ground)
            }
            None => None,
            Some(id) => on_part(strike, self.parts().find(|(it, _)| *it == id)?, margin, ground),
        }
    }
}

#[inline]
fn on_cylinder(strike: &Strike, body: Cylinder, margin: Len, ground: Ground) -> Option<Impact> {
    let grown = Cylinder {
        feet: body.feet - Vec3::up(margin),
        radius: body.radius + margin,
        height: body.height + margin * 2,
    };
    if !strike.shape.touches(grown) {
        return None;
    }
    let (source, depth, at) = match strike.approach {
        Approach::From { feet, .. } => {
            let (low, high) = strike.shape.span_y();
            let at = body.nearest(Vec3 { y: (feet.y + SHOULDER).min(high).max(low), ..feet });
            (None, feet.distance(at), at)
        }
        Approach::Along(_) => {
            let (from, to, _) = strike.shape.rod();
            let entry = entry(strike.shape, body.passing(from, to), |point| body.gap(point));
            (Some(entry), from.distance(entry), body.nearest(entry))
        }
    };
    let core = Cylinder {
        feet: body.feet + Vec3::up(ANKLE),
        radius: (body.radius - WALL_DEPTH).max(Len::ZERO),
        height: (body.height - ANKLE).max(Len::ZERO),
    };
    is_clear(strike, source, core.nearest(at), ground).then_some(Impact { part: None, at, depth })
}

fn on_part(
    strike: &Strike,
    (id, shape): (PartId, Shape),
    margin: Len,
    ground: Ground,
) -> Option<Impact> {
    let ((from, to, radius), (start, end, width)) = (shape.rod(), strike.shape.rod());
    let (middle, reach) = (from.lerp(to, Ratio(Ratio::ONE.0 / 2)), radius + margin);
    let passing = start.lerp(end, middle.share_along(start, end));
    if !passing.within(middle, middle.distance(to) + reach + width + GRAZE) {
        return None;
    }
    let (axis, gap) = strike.shape.nearest_on(from, to);
    if gap + GRAZE > reach {
        return None;
    }
    let (source, depth, at) = match strike.approach {
        Approach::From { feet, .. } => {
            // Of the surface that lies inside the swing, the side that faces the wielder is struck.
            let shoulder = feet + Vec3::up(SHOULDER);
            let inside = strike.shape.nearest(shape.nearest(shoulder));
            let is_on_part = shape.nearest(inside).within(inside, Len::mm(10));
            let at = shape.nearest(if is_on_part { inside } else { strike.shape.nearest(axis) });
            (None, shoulder.distance(at), at)
        }
        Approach::Along(_) => {
            let gap = |point: Vec3| shape.nearest(point).distance(point);
            let entry = entry(strike.shape, axis.share_along(start, end), gap);
            (Some(entry), start.distance(entry), shape.nearest(entry))
        }
    };
    is_clear(strike, source, at, ground).then_some(Impact { part: Some(id), at, depth })
}

/// Where a shot's centre is as it first touches a convex body, to which it comes nearest at the share
/// `passing` of its path. A shot that only comes near is taken at its nearest.
fn entry(shot: Shape, passing: Ratio, gap: impl Fn(Vec3) -> Len) -> Vec3 {
    let (from, to, radius) = shot.rod();
    let (mut clear, mut touching) = (-1, passing.0);
    while touching - clear > 1 {
        let middle = (clear + touching).div_euclid(2);
        if gap(from.lerp(to, Ratio(middle))) <= radius {
            touching = middle;
        } else {
            clear = middle;
        }
    }
    from.lerp(to, Ratio(touching))
}

/// Whether no wall, floor, closed gate or platform lies between a strike and `target`. A shot has got as far as
/// `source`. A swing comes from its wielder's shoulder, or over what a tall wielder can reach over.
fn is_clear(strike: &Strike, source: Option<Vec3>, target: Vec3, ground: Ground) -> bool {
    let sees = |from, to| ground.ray(from, to).is_none();
    match strike.approach {
        _ if ground.content.hits[strike.blow.hit].through_walls => true,
        #[cfg(aggro_faults)]
        _ if crate::faults::ignores_walls(strike.blow.attack) => true,
        Approach::Along(_) => source.is_none_or(|source| sees(source, target)),
        Approach::From { feet, height } => {
            let tall = height.scaled(7, 10);
            let [low, high] = [tall.min(SHOULDER), tall].map(|height| feet + Vec3::up(height));
            sees(low, target) || (tall > SHOULDER + ANKLE && sees(low, high) && sees(high, target))
        }
    }
}
