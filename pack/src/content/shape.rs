//! The shapes of a hitbox or a part, from frame to frame.

use aggro_sim::content::Frames;
use aggro_sim::math::{Angle, Len, Ratio};
use aggro_sim::shape::Shape;

use super::Reader;
use crate::reading::Settings;
use crate::report::Problem;
use crate::schema::blocks::motions::{arc, capsule, keyframe, sphere};

/// A shape as it stands at one frame. An arc's heading is kept unwrapped, so that a sweep from
/// -120 to 120 degrees passes through the front.
#[derive(Clone, Copy)]
struct Keyframe {
    frame: Option<u16>,
    shape: Shape,
    heading: i64,
}

/// What has shapes.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Hitbox,
    /// A part, or a pose of one, which cannot be an arc.
    Part,
}

/// The shapes in a line's braces: one for each of its `frames`, or one for them all.
pub fn read<'a>(
    reader: &Reader<'a>,
    parent: &mut Settings<'a>,
    sort: Owner,
    frames: Option<Frames>,
) -> Option<Vec<Shape>> {
    let (before, owner) = (reader.cx.errors(), parent.span());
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
        reader.cx.error(span, Problem::new(message, hint));
        None
    };
    let keys = match (sorts.next(), sorts.next()) {
        _ if reader.cx.errors() > before => return None,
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
        return Some(vec![timed[0].1.shape]);
    }
    reader.cx.spend(owner, span)?;
    let at = |frame: u16| {
        let next = timed.partition_point(|key| key.0 < frame).clamp(1, gaps);
        let ((from, a), (to, b)) = (timed[next - 1], timed[next]);
        between(a, b, Ratio::of((frame.clamp(from, to) - from).into(), (to - from).into()))
    };
    Some((frames.first..=frames.last).map(at).collect())
}

fn arc(line: &mut Settings) -> Keyframe {
    let heading = line.get(arc::HEADING);
    let shape = Shape::Arc {
        base: line.get(arc::AT),
        radius: line.get(keyframe::RADIUS).unwrap_or_default(),
        height: line.get(arc::HEIGHT),
        heading: Angle(heading as u16),
        half_width: line.get(arc::SPAN),
    };
    Keyframe { frame: line.get(keyframe::FRAME), shape, heading }
}

fn capsule(line: &mut Settings) -> Keyframe {
    let radius = line.get(keyframe::RADIUS).unwrap_or_default();
    let [from, to] = [capsule::FROM, capsule::TO].map(|end| line.get(end).unwrap_or_default());
    Keyframe {
        frame: line.get(keyframe::FRAME),
        shape: Shape::Capsule { from, to, radius },
        heading: 0,
    }
}

fn sphere(line: &mut Settings) -> Keyframe {
    let radius = line.get(keyframe::RADIUS).unwrap_or_default();
    let centre = line.get(sphere::AT).unwrap_or_default();
    Keyframe {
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
