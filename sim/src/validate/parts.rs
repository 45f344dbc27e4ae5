//! The rules on body parts, and on how motions move them.

use super::limits::*;
use super::motions::{run, shape};
use super::{Check, Part};
use crate::content::{Build, Content, MAX_PARTS, Motion};
use crate::shape::Shape;

pub(super) fn of_body(check: &mut Check, build: &Build, content: &Content) {
    if !check.count("parts", build.parts.len(), MAX_PARTS) {
        return;
    }
    for (index, part) in build.parts.iter().enumerate() {
        check.id("part", &content.parts, part.id);
        check.rule(build.parts[..index].iter().all(|it| it.id != part.id), "it has one part twice");
        round(check, part.shape);
        check.within("a part's factor", part.damage_taken, 0..=MAX_FACTOR);
        super::bodies::resistances(check, &part.resistances, content);
        let Some(breakage) = part.breakage else { continue };
        check.within("a part's health", breakage.health, 1..=MAX_POINTS);
        check.within("a broken part's factor", breakage.damage_taken, 0..=MAX_FACTOR);
        breakage.modifier.map(|modifier| check.id("modifier", &content.modifiers, modifier));
    }
    let is_gone = |part: &crate::content::BodyPart| part.breakage.is_some_and(|it| it.severs);
    let can_lose_all = !build.parts.is_empty() && build.parts.iter().all(is_gone);
    let hint = "add a part that does not sever, such as its trunk";
    check.advise(!can_lose_all, "with every part severed, nothing could hurt it", hint);
}

pub(super) fn of_motion(check: &mut Check, motion: &Motion, content: &Content) {
    if !check.count("poses", motion.poses.len(), MAX_POSES) {
        return;
    }
    for (index, track) in motion.poses.iter().enumerate() {
        check.part = Part::Pose(index);
        check.id("part", &content.parts, track.part);
        if !run(check, "pose", track.frames, motion) {
            continue;
        }
        let mut earlier = motion.poses[..index].iter();
        let clashes = earlier.any(|it| it.part == track.part && it.frames.overlaps(track.frames));
        check.advise(!clashes, "two poses hold one part at once", "give each its own frames");
        let counts = [1, usize::from(track.frames.last - track.frames.first) + 1];
        check.rule(counts.contains(&track.shapes.len()), "its shapes are not one per frame");
        track.shapes.iter().for_each(|each| round(check, *each));
    }
}

fn round(check: &mut Check, each: Shape) {
    check.rule(!matches!(each, Shape::Arc { .. }), "a part is a sphere or a capsule");
    shape(check, each);
}
