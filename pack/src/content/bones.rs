//! Shapes and muzzles that follow bones.

use std::collections::BTreeMap;
use std::rc::Rc;

use aggro_sim::content::{Content, Frames, Motion, PartTrack};
use aggro_sim::id::PartId;
use aggro_sim::math::Vec3;
use aggro_sim::shape::Shape;

use super::rig::{Rig, Rigging};
use super::roles::Roles;
use crate::limits::MAX_ROLES;
use crate::reading::{Cx, Settings};
use crate::report::Problem;
use crate::schema::blocks::motions::{attached, shoot};
use crate::syntax::Value;

/// The bones that a shape's two ends follow.
#[derive(Clone, Copy)]
pub struct Bones<'a>(pub [&'a Value; 2]);

impl PartialEq for Bones<'_> {
    fn eq(&self, other: &Bones) -> bool {
        self.0.map(|it| &it.text) == other.0.map(|it| &it.text)
    }
}

impl Bones<'_> {
    /// Takes `shapes` from the bones' spaces to the body's. It is given, and gives, one shape for each
    /// of `frames` or one for them all.
    pub fn carry(self, cx: &Cx, rig: &Rig, shapes: &[Shape], frames: Frames) -> Option<Vec<Shape>> {
        let local = |frame: u16| shapes[usize::from(frame - frames.first).min(shapes.len() - 1)];
        // Frames past the motion's end are reported with their line.
        let all = frames.first..=frames.last.max(frames.first);
        let from = rig.track(cx, self.0[0], all.clone().map(|it| (it, local(it).rod().0)))?;
        let to = match shapes.first()? {
            Shape::Capsule { .. } => {
                rig.track(cx, self.0[1], all.clone().map(|it| (it, local(it).rod().1)))?
            }
            _ => from.clone(),
        };
        let shape = |(frame, (from, to))| match local(frame) {
            Shape::Capsule { radius, .. } => Shape::Capsule { from, to, radius },
            other => Shape::Sphere { centre: from, radius: other.rod().2 },
        };
        let mut carried: Vec<_> = all.zip(from.into_iter().zip(to)).map(shape).collect();
        if carried.iter().all(|shape| *shape == carried[0]) {
            carried.truncate(1);
        }
        Some(carried)
    }
}

/// Where a `shoot` or a `ray` starts, in the body's own space.
pub fn muzzle(cx: &Cx, rigging: &Rigging, line: &mut Settings, frame: Option<u16>) -> Vec3 {
    let written = line.given(shoot::MUZZLE);
    let Some(bone) = line.value(&attached::BONE) else {
        return written.unwrap_or_else(|| shoot::MUZZLE.default());
    };
    let offset = [(frame.unwrap_or(0), written.unwrap_or_default())];
    let track = rigging.for_bone(cx, bone).and_then(|rig| rig.track(cx, bone, offset.into_iter()));
    track.map_or(Vec3::ZERO, |points| points[0])
}

/// A part that is fixed to bones.
#[derive(Clone, Copy, PartialEq)]
pub struct Fixing<'a> {
    pub bones: Bones<'a>,
    /// The part in those bones' spaces.
    pub shape: Shape,
    /// The scale of its enemy's model.
    pub scale: f64,
}

/// What it takes to move parts with clips, once it is known which enemies play which motions.
#[derive(Default)]
pub struct Skeletons<'a> {
    /// By motion.
    pub clips: BTreeMap<String, Rc<Rig>>,
    /// By enemy and part.
    pub fixings: BTreeMap<(String, PartId), Fixing<'a>>,
}

impl Skeletons<'_> {
    /// Gives each motion that has a clip the poses of the parts of those who play it.
    pub fn pose_parts(&self, cx: &Cx, content: &mut Content) {
        let Some(first) = self.fixings.values().next().filter(|_| !self.clips.is_empty()) else {
            return;
        };
        let Some(roles) = Roles::of(content) else {
            let message =
                format!("parts cannot follow bones where bodies play over {MAX_ROLES} motions");
            return cx.error(first.bones.0[0].span, message);
        };
        for (id, by) in roles.0.iter() {
            let Some(rig) = self.clips.get(&content.motions[id].name) else { continue };
            let mut parts = BTreeMap::new();
            for kind in by.kinds.iter().map(|kind| &content.kinds[*kind]) {
                for part in &kind.build.parts {
                    let fixing = self.fixings.get(&(kind.name.clone(), part.id));
                    let (other, theirs) = *parts.entry(part.id).or_insert((&kind.name, fixing));
                    let (name, part) = (&kind.name, &content.parts[part.id]);
                    if theirs != fixing {
                        let message = format!(
                            "`{other}` and `{name}` both play this, and each has its own `{part}`"
                        );
                        let hint = "give one of them a motion that extends this one";
                        cx.error(rig.span, Problem::new(message, hint));
                    } else if let Some(fixing) = fixing.filter(|it| it.scale != rig.scale) {
                        let message =
                            format!("`{name}` plays this, and its model is at another scale");
                        let hint = format!("give the motion scale={} too", fixing.scale);
                        cx.error(rig.span, Problem::new(message, hint));
                    }
                }
            }
            let motion = &mut content.motions[id];
            for (part, fixing) in parts.into_iter().filter_map(|(id, it)| Some((id, it.1?))) {
                let track = |frames| {
                    let shapes = fixing.bones.carry(cx, rig, &[fixing.shape], frames)?;
                    Some(PartTrack { part, frames, shapes })
                };
                let tracks: Vec<_> = unposed(motion, part).into_iter().filter_map(track).collect();
                motion.poses.extend(tracks);
            }
            motion.poses.sort_by_key(|track| (track.part, track.frames.first));
        }
    }
}

/// The runs of frames in which no `pose` holds a part. A pose lasts at least two frames.
fn unposed(motion: &Motion, part: PartId) -> Vec<Frames> {
    let held = motion.poses.iter().filter(|track| track.part == part).map(|track| track.frames);
    let (mut runs, mut first) = (Vec::new(), 0);
    for next in held.chain([Frames { first: motion.frames, last: motion.frames }]) {
        if next.first >= first + 2 {
            runs.push(Frames { first, last: next.first - 1 });
        }
        first = next.last + 1;
    }
    runs
}
