//! An enemy's parts, and the poses in which motions hold them.

use aggro_sim::content::{BodyPart, Breakage, Frames, PartTrack};

use super::Reader;
use super::body::resistances;
use super::bones::Fixing;
use super::rig::Rigging;
use super::shape::{self, Owner};
use crate::reading::Settings;
use crate::report::{Problem, Span};
use crate::schema::blocks::bodies::part;
use crate::schema::blocks::motions::pose;
use crate::schema::blocks::named;

/// An enemy's parts, in order of name.
pub fn parts<'a>(reader: &Reader<'a>, enemy: &mut Settings<'a>) -> Vec<BodyPart> {
    let (name, rigging) = (enemy.node().title(), Rigging::of_enemy(reader.cx, enemy));
    let read =
        |line: &mut Settings<'a>| one(reader, line, name, &rigging).map(|part| (part.id, part));
    reader.keyed(enemy, &part::BLOCK, read).into_values().collect()
}

fn one<'a>(
    reader: &Reader<'a>,
    line: &mut Settings<'a>,
    enemy: &str,
    rigging: &Rigging,
) -> Option<BodyPart> {
    let (names, name) = (&reader.names, line.get(named::NAME));
    let (health, damage_taken) = (line.get(part::HEALTH), line.get(part::DAMAGE_TAKEN));
    let (severs, broken) = (line.get(part::SEVERS), line.get(part::BROKEN_DAMAGE_TAKEN));
    let motion = line.get(part::ON_BREAK.among(&names.motions));
    let modifier = line.get(part::MODIFIER.among(&names.modifiers));
    if health.is_none() && (severs || broken.is_some() || motion.is_some() || modifier.is_some()) {
        let problem =
            Problem::new("this part never breaks, since it has no health", "add health=100");
        reader.cx.warning(line.span(), problem);
    }
    if severs && broken.is_some() {
        let why = "a severed part cannot be hit";
        let problem =
            Problem::idle(part::BROKEN_DAMAGE_TAKEN.name, why, "leave out one of the two");
        reader.cx.warning(line.span(), problem);
    }
    if line.node().children.iter().filter(|it| it.is("sphere") || it.is("capsule")).count() > 1 {
        let hint = "write a second part, or move this one with `pose` in a motion";
        reader.cx.error(line.span(), Problem::new("a part has one shape", hint));
    }
    let resistances = resistances(reader, line);
    let shapes = shape::read(reader.cx, line, Owner::Part, Some(Frames { first: 0, last: 0 }));
    let breakage = health.map(|health| {
        let damage_taken = broken.unwrap_or(damage_taken);
        Breakage { health, severs, damage_taken, motion, modifier }
    });
    let (id, written) = (names.parts.find(&name?)?, shapes?);
    let shape = *written.in_body(reader.cx, rigging)?.first()?;
    if let Some((bones, rig)) = written.bones.zip(rigging.ready()) {
        let fixing = Fixing { bones, shape: written.shapes[0], scale: rig.scale };
        reader.skeletons.borrow_mut().fixings.insert((enemy.to_owned(), id), fixing);
    }
    Some(BodyPart { id, shape, damage_taken, resistances, breakage })
}

/// A motion's poses, in order of part and then of frame.
pub fn poses<'a>(
    reader: &Reader<'a>,
    motion: &mut Settings<'a>,
    rigging: &Rigging,
) -> Vec<(Span, PartTrack)> {
    let mut tracks = motion.each(&pose::BLOCK, |line| {
        let part = line.get(pose::PART.among(&reader.names.parts));
        let (first, last) = (line.get(pose::FIRST), line.get(pose::LAST));
        let frames = first.zip(last).map(|(first, last)| Frames { first, last });
        let shapes = shape::read(reader.cx, line, Owner::Part, frames);
        Some(PartTrack {
            part: part?,
            frames: frames?,
            shapes: shapes?.in_body(reader.cx, rigging)?,
        })
    });
    tracks.sort_by_key(|(_, track)| (track.part, track.frames.first));
    tracks
}
