//! Hitboxes: their shapes from frame to frame, and the groups in which they hit.

use std::collections::BTreeMap;

use aggro_sim::content::{Frames, Hit, Hitbox};
use aggro_sim::id::HitId;
use aggro_sim::math::{Angle, Len, Ratio};
use aggro_sim::shape::Shape;

use super::motion::frames;
use super::{Reader, hit};
use crate::reading::Settings;
use crate::report::{Problem, Span};
use crate::schema::blocks::motions::{arc, capsule, hitbox, keyframe, sphere};

/// A shape as it stands at one frame. An arc's heading is kept unwrapped, so that a sweep from
/// -120 to 120 degrees passes through the front.
#[derive(Clone, Copy)]
struct Keyframe {
    frame: Option<u16>,
    shape: Shape,
    heading: i64,
}

/// A motion's hitboxes in order of frame, and what each of their groups deals.
pub fn read<'a>(
    reader: &Reader<'a>,
    motion: &mut Settings<'a>,
) -> (Vec<(Span, Hitbox)>, Vec<HitId>) {
    let mut lines = motion.each(&hitbox::BLOCK, |line| {
        let (frames, group) = (frames(line), line.get(hitbox::GROUP));
        let (hit, shapes) = (hit::read(reader, line), shapes(reader, line, frames));
        Some((frames?, group, hit, shapes?))
    });
    lines.sort_by_key(|(_, (frames, ..))| (frames.first, frames.last));

    let mut groups: Vec<(Span, Hit)> = Vec::new();
    let (mut hitboxes, mut named) = (Vec::new(), BTreeMap::new());
    for (span, (frames, name, hit, shapes)) in lines {
        let group = name.map_or(groups.len(), |name| *named.entry(name).or_insert(groups.len()));
        match groups.get_mut(group) {
            None => groups.push((span, hit)),
            Some((_, dealt)) if *dealt == Hit::default() => *dealt = hit,
            Some((_, dealt)) if hit == Hit::default() || hit == *dealt => {}
            Some((first, _)) => {
                let hint =
                    format!("give the damage once; it is also at {}", reader.cx.place(*first));
                reader.cx.error(span, Problem::new("the hitboxes of a group deal one hit", hint));
            }
        }
        hitboxes.push((span, Hitbox { group: group.min(255) as u8, frames, shapes }));
    }
    let intern = |(span, hit)| {
        hit::warn_if_harmless(reader, span, &hit);
        reader.hits.borrow_mut().id(hit)
    };
    (hitboxes, groups.into_iter().map(intern).collect())
}

fn shapes<'a>(
    reader: &Reader<'a>,
    hitbox: &mut Settings<'a>,
    frames: Option<Frames>,
) -> Option<Vec<Shape>> {
    let (before, owner) = (reader.cx.errors(), hitbox.span());
    let sorts = [
        hitbox.each(&arc::BLOCK, |line| Some(arc(line))),
        hitbox.each(&capsule::BLOCK, |line| Some(capsule(line))),
        hitbox.each(&sphere::BLOCK, |line| Some(sphere(line))),
    ];
    let mut sorts = sorts.into_iter().filter(|keys| !keys.is_empty());
    let fault = |span, message: &str, hint: &str| {
        reader.cx.error(span, Problem::new(message, hint));
        None
    };
    let keys = match (sorts.next(), sorts.next()) {
        _ if reader.cx.errors() > before => return None,
        (Some(keys), None) => keys,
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
            let hint = "each needs a frame of its own, in order, within the hitbox's frames";
            return fault(at, "this keyframe is out of place", hint);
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
