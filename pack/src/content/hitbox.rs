//! Hitboxes, and the groups in which they hit.

use std::collections::BTreeMap;

use aggro_sim::content::{Hit, Hitbox};
use aggro_sim::id::HitId;

use super::motion::frames;
use super::rig::Rigging;
use super::shape::{self, Owner};
use super::{Reader, hit};
use crate::reading::Settings;
use crate::report::{Problem, Span};
use crate::schema::blocks::motions::hitbox;

/// A motion's hitboxes in order of frame, and what each of their groups deals.
pub fn read<'a>(
    reader: &Reader<'a>,
    motion: &mut Settings<'a>,
    rigging: &Rigging,
) -> (Vec<(Span, Hitbox)>, Vec<HitId>) {
    let mut lines = motion.each(&hitbox::BLOCK, |line| {
        let (frames, group) = (frames(line), line.get(hitbox::GROUP));
        let (hit, shapes) =
            (hit::read(reader, line), shape::read(reader.cx, line, Owner::Hitbox, frames));
        Some((frames?, group, hit, shapes?.in_body(reader.cx, rigging)?))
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
        hit::warn_if_idle(reader, span, &hit);
        reader.hits.borrow_mut().id(hit)
    };
    (hitboxes, groups.into_iter().map(intern).collect())
}
