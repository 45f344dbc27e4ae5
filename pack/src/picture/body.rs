//! The shapes of a motion and of the enemy that plays it, as they are written.

use aggro_sim::brain::Registry;
use aggro_sim::content::{Content, Frames};
use aggro_sim::id::MotionId;
use aggro_sim::shape::Shape;

use super::figure::Figure;
use super::{Mark, Measure, at_default, degrees, lines, metres, point, site};
use crate::Site;
use crate::content::motion::frames;
use crate::content::rig::Rigging;
use crate::content::roles::{Performers, Roles};
use crate::content::shape::{self, Keyframe, Owner};
use crate::files::Sources;
use crate::reading::{Cx, Settings};
use crate::schema::blocks::bodies::{enemy, part};
use crate::schema::blocks::motions::{arc, capsule, hitbox, keyframe, motion, pose, sphere};
use crate::schema::blocks::named;

#[derive(Default)]
#[non_exhaustive]
pub struct Body {
    /// The motion's length, if that can be read.
    pub frames: Option<u16>,
    /// In order of frame.
    pub hitboxes: Vec<Track>,
    pub poses: Vec<Track>,
    pub parts: Vec<Track>,
    /// The motion's model, or else the enemy's.
    pub figure: Option<Figure>,
    /// Whether the motion has a model, so that its shapes can follow bones.
    pub is_motion_rigged: bool,
    pub is_enemy_rigged: bool,
}

/// A hitbox, a pose or a part.
#[non_exhaustive]
pub struct Track {
    /// The part, for a part or a pose.
    pub name: String,
    /// Where its word is.
    pub site: Site,
    pub frames: Frames,
    /// The bones in whose spaces its two ends are written.
    pub bones: Option<[String; 2]>,
    pub keyframes: Vec<(u16, Mark)>,
}

/// The classes and the enemies that play a motion.
pub fn performers(content: &Content, motion: MotionId) -> (Vec<&str>, Vec<&str>) {
    let by = Roles::of(content).map_or_else(Performers::default, |roles| roles.0[motion].clone());
    let classes = by.classes.iter().map(|id| content.classes[*id].name.as_str());
    (classes.collect(), by.kinds.iter().map(|id| content.kinds[*id].name.as_str()).collect())
}

/// A motion, an enemy or both, by name.
pub fn body(
    sources: &Sources,
    registry: &Registry,
    motion: Option<&str>,
    enemy: Option<&str>,
) -> Option<Body> {
    at_default(sources, registry, |cx| {
        let (mut body, mut rig) = (Body::default(), None);
        if let Some(name) = enemy {
            let node = cx.declarations.get(enemy::BLOCK.word, name)?;
            rig = Rigging::of_enemy(cx, &mut cx.settings(node, &enemy::BLOCK)).ready().cloned();
            body.is_enemy_rigged = rig.is_some();
            let always = Frames { first: 0, last: 0 };
            let parts = lines(node, part::BLOCK.word).map(|it| cx.settings(it, &part::BLOCK));
            body.parts.extend(parts.filter_map(|mut it| track(cx, &mut it, Owner::Part, always)));
        }
        if let Some(name) = motion {
            let node = cx.declarations.get(motion::BLOCK.word, name)?;
            let mut settings = cx.settings(node, &motion::BLOCK);
            settings.value(&named::NAME);
            let length = settings.get(motion::FRAMES);
            let own = Rigging::of_motion(cx, &mut settings, length).ready().cloned();
            body.is_motion_rigged = own.is_some();
            body.frames = length.or(own.as_ref().map(|rig| rig.frames()));
            rig = own.or(rig);
            body.hitboxes.extend(lines(node, hitbox::BLOCK.word).filter_map(|node| {
                let mut line = cx.settings(node, &hitbox::BLOCK);
                let frames = frames(&mut line)?;
                track(cx, &mut line, Owner::Hitbox, frames)
            }));
            body.hitboxes.sort_by_key(|track| (track.frames.first, track.frames.last));
            body.poses.extend(lines(node, pose::BLOCK.word).filter_map(|node| {
                let mut line = cx.settings(node, &pose::BLOCK);
                line.value(&pose::PART);
                let frames = Frames { first: line.get(pose::FIRST)?, last: line.get(pose::LAST)? };
                track(cx, &mut line, Owner::Part, frames)
            }));
        }
        body.figure = rig.map(|rig| Figure::of(&rig));
        Some(body)
    })
}

fn track(cx: &Cx, line: &mut Settings, owner: Owner, frames: Frames) -> Option<Track> {
    let (node, written) = (line.node(), shape::read(cx, line, owner, Some(frames))?);
    Some(Track {
        name: if owner == Owner::Part { node.title().to_owned() } else { String::new() },
        site: site(cx, node.span()),
        frames,
        bones: written.bones.map(|bones| bones.0.map(|bone| bone.text.clone())),
        keyframes: written.keyframes.iter().map(|(frame, key)| (*frame, mark(cx, key))).collect(),
    })
}

fn mark(cx: &Cx, key: &Keyframe) -> Mark {
    let measure = |name, numbers: &[f64]| Measure::of_setting(cx, key.node, name, numbers);
    let mut measures = match key.shape {
        Shape::Sphere { centre, .. } => vec![measure(sphere::AT.name, &point(centre))],
        Shape::Capsule { from, to, .. } => {
            vec![measure(capsule::FROM.name, &point(from)), measure(capsule::TO.name, &point(to))]
        }
        Shape::Arc { base, height, half_width, .. } => vec![
            measure(arc::AT.name, &point(base)),
            measure(arc::HEIGHT.name, &[metres(height)]),
            measure(arc::HEADING.name, &[degrees(key.heading)]),
            measure(arc::SPAN.name, &[degrees(2 * i64::from(half_width.0))]),
        ],
    };
    measures.push(measure(keyframe::RADIUS.name, &[metres(key.shape.rod().2)]));
    Mark::new(cx, key.node, measures)
}
