//! The shapes of a hitbox or a part, from frame to frame.

use aggro_sim::content::Frames;
use aggro_sim::math::{Angle, Len, Ratio};
use aggro_sim::shape::Shape;

use super::bones::Bones;
use super::rig::Rigging;
use crate::reading::{Cx, Settings};
use crate::report::Problem;
use crate::schema::blocks::motions::{arc, attached, capsule, keyframe, sphere};
use crate::syntax::Node;

/// A shape as it stands at one frame. An arc's heading is kept unwrapped, so that a sweep from
/// -120 to 120 degrees passes through the front.
#[derive(Clone, Copy)]
pub struct Keyframe<'a> {
    pub node: &'a Node,
    bones: Option<Bones<'a>>,
    frame: Option<u16>,
    pub shape: Shape,
    pub heading: i64,
}

/// What has shapes.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Hitbox,
    /// A part, or a pose of one, which cannot be an arc.
    Part,
}

/// Shapes as they are written: one for each of their `frames`, or one for them all.
pub struct Written<'a> {
    /// The bones in whose spaces they are.
    pub bones: Option<Bones<'a>>,
    pub shapes: Vec<Shape>,
    /// The lines that give them, each with its frame.
    pub keyframes: Vec<(u16, Keyframe<'a>)>,
    frames: Frames,
}

impl Written<'_> {
    /// The shapes in the body's own space.
    pub fn in_body(&self, cx: &Cx, rigging: &Rigging) -> Option<Vec<Shape>> {
        let Some(bones) = self.bones else { return Some(self.shapes.clone()) };
        bones.carry(cx, rigging.for_bone(cx, bones.0[0])?, &self.shapes, self.frames)
    }
}

/// The shapes in a line's braces.
pub fn read<'a>(
    cx: &Cx,
    parent: &mut Settings<'a>,
    sort: Owner,
    frames: Option<Frames>,
) -> Option<Written<'a>> {
    let (before, owner) = (cx.errors(), parent.span());
    let sorts = [
        if sort == Owner::Hitbox {
            parent.each(&arc::BLOCK, |line| Some(arc(line)))
        } else {
            Vec::new()
        },
        parent.each(&capsule::BLOCK, |line| Some(capsule(line))),
        parent.each(&sphere::BLOCK, |line| Some(sphere(line))),
    ];
    let mut sorts = sorts.into_iter().filter(|keys| !keys.is_empty());
    let fault = |span, message: &str, hint: &str| {
        cx.error(span, Problem::new(message, hint));
        None
    };
    let keys = match (sorts.next(), sorts.next()) {
        _ if cx.errors() > before => return None,
        (Some(keys), None) => keys,
        (None, _) if sort == Owner::Part => {
            let hint = "add `{ sphere at=\"0 1 0\" radius=0.5 }`, or a `capsule`";
            return fault(owner, &format!("`{}` needs a shape", parent.node().name.text), hint);
        }
        (Some(_), Some(other)) if sort == Owner::Part => {
            return fault(
                other[0].0,
                "a part is one sort of shape",
                "make the other a second part",
            );
        }
        (None, _) => {
            let hint = "add `{ arc radius=2 width=120 }`, or a `sphere` or a `capsule`";
            return fault(owner, "`hitbox` needs a shape", hint);
        }
        (Some(_), Some(other)) => {
            let hint = "for two shapes at once, write two hitboxes with the same `group`";
            return fault(other[0].0, "a hitbox's keyframes must all be one sort of shape", hint);
        }
    };

    let bones = keys[0].1.bones;
    if let Some((at, _)) = keys.iter().find(|(_, key)| key.bones != bones) {
        let hint = "for another bone, write a second hitbox with the same `group`";
        return fault(*at, "keyframes must all follow the same bones", hint);
    }

    let frames = frames?;
    let (span, gaps) = (usize::from(frames.last.saturating_sub(frames.first)), keys.len() - 1);
    let mut timed: Vec<(u16, Keyframe)> = Vec::new();
    for (index, (at, key)) in keys.into_iter().enumerate() {
        let frame = key.frame.unwrap_or(frames.first + (span * index / gaps.max(1)) as u16);
        if span > 0 && (!frames.contains(frame) || timed.last().is_some_and(|last| last.0 >= frame))
        {
            let word = &parent.node().name.text;
            let hint =
                format!("each needs a frame of its own, in order, within the {word}'s frames");
            return fault(at, "this keyframe is out of place", &hint);
        }
        timed.push((frame, key));
    }
    if gaps == 0 || span == 0 {
        return Some(Written { bones, shapes: vec![timed[0].1.shape], keyframes: timed, frames });
    }
    cx.spend(owner, span)?;
    let at = |frame: u16| {
        let next = timed.partition_point(|key| key.0 < frame).clamp(1, gaps);
        let ((from, a), (to, b)) = (timed[next - 1], timed[next]);
        between(a, b, Ratio::of((frame.clamp(from, to) - from).into(), (to - from).into()))
    };
    let shapes = (frames.first..=frames.last).map(at).collect();
    Some(Written { bones, shapes, keyframes: timed, frames })
}

fn arc<'a>(line: &mut Settings<'a>) -> Keyframe<'a> {
    let heading = line.get(arc::HEADING);
    let shape = Shape::Arc {
        base: line.get(arc::AT),
        radius: line.get(keyframe::RADIUS).unwrap_or_default(),
        height: line.get(arc::HEIGHT),
        heading: Angle(heading as u16),
        half_width: line.get(arc::SPAN),
    };
    Keyframe { node: line.node(), bones: None, frame: line.get(keyframe::FRAME), shape, heading }
}

fn capsule<'a>(line: &mut Settings<'a>) -> Keyframe<'a> {
    let radius = line.get(keyframe::RADIUS).unwrap_or_default();
    let (bone, to_bone) = (line.value(&attached::BONE), line.value(&capsule::TO_BONE));
    match (bone, to_bone) {
        (None, None) => [capsule::FROM, capsule::TO].iter().for_each(|end| line.require(end)),
        (None, Some(_)) => line.require(&attached::BONE),
        (Some(_), None) => line.require(&capsule::TO),
        (Some(_), Some(_)) => {}
    }
    let [from, to] = [capsule::FROM, capsule::TO].map(|end| line.get(end).unwrap_or_default());
    Keyframe {
        node: line.node(),
        bones: bone.map(|bone| Bones([bone, to_bone.unwrap_or(bone)])),
        frame: line.get(keyframe::FRAME),
        shape: Shape::Capsule { from, to, radius },
        heading: 0,
    }
}

fn sphere<'a>(line: &mut Settings<'a>) -> Keyframe<'a> {
    let radius = line.get(keyframe::RADIUS).unwrap_or_default();
    let bone = line.value(&attached::BONE);
    if bone.is_none() {
        line.require(&sphere::AT);
    }
    let centre = line.get(sphere::AT).unwrap_or_default();
    Keyframe {
        node: line.node(),
        bones: bone.map(|bone| Bones([bone; 2])),
        frame: line.get(keyframe::FRAME),
        shape: Shape::Sphere { centre, radius },
        heading: 0,
    }
}

fn between(a: Keyframe, b: Keyframe, share: Ratio) -> Shape {
    let length = |a: Len, b: Len| a + (b - a) * share;
    let angle = |a: i64, b: i64| Angle((a + (((b - a) * i64::from(share.0)) >> 16)) as u16);
    match (a.shape, b.shape) {
        (Shape::Sphere { centre, radius }, Shape::Sphere { centre: c, radius: r }) => {
            Shape::Sphere { centre: centre.lerp(c, share), radius: length(radius, r) }
        }
        (Shape::Capsule { from, to, radius }, Shape::Capsule { from: f, to: t, radius: r }) => {
            let (from, to) = (from.lerp(f, share), to.lerp(t, share));
            Shape::Capsule { from, to, radius: length(radius, r) }
        }
        (
            Shape::Arc { base, radius, height, half_width, .. },
            Shape::Arc { base: at, radius: r, height: h, half_width: w, .. },
        ) => Shape::Arc {
            base: base.lerp(at, share),
            radius: length(radius, r),
            height: length(height, h),
            heading: angle(a.heading, b.heading),
            half_width: angle(half_width.0.into(), w.0.into()),
        },
        (only, _) => only,
    }
}
