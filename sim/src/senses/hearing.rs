//! Copies who and what is near from the timeline's world.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::Contact;
use crate::brain::Sensor;
use crate::capsule::Capsule;
use crate::id::BodyId;
use crate::math::Vec3;
use crate::scene::Scene;
use crate::world::{Rough, Sighting, World};

impl Contact {
    pub(super) fn new(id: BodyId, position: Rough) -> Contact {
        let (heard, in_cone, clear, awaits_ray) = (false, false, false, false);
        let (health, on_ground, threat) = (100, true, 0);
        Contact { id, position, health, on_ground, threat, heard, in_cone, clear, awaits_ray }
    }

    fn update(&mut self, body: &Sighting) {
        (self.position, self.health, self.on_ground) = (body.position, body.health, body.on_ground);
    }
}

fn is_wanted(capsule: &Capsule, foe: BodyId) -> bool {
    capsule.focus.target == Some(foe) || capsule.wish.is_some_and(|wish| wish.target == Some(foe))
}

/// Adds a contact, in place of a lesser one if there is no room.
pub(super) fn admit(capsule: &mut Capsule, contact: Contact) {
    if capsule.senses.contacts.try_push(contact).is_ok() {
        return;
    }
    let rank = |contact: &Contact| {
        let distance = contact.position.get().distance_squared(capsule.body.position());
        (is_wanted(capsule, contact.id), contact.threat, contact.is_noticed(), Reverse(distance))
    };
    let least = capsule.senses.contacts.iter().map(rank).zip(0..).min();
    if let Some((_, at)) = least.filter(|(least, _)| *least < rank(&contact)) {
        capsule.senses.contacts[at] = contact;
    }
}

pub(super) fn refresh_foes(
    capsule: &mut Capsule,
    scene: &Scene,
    world: &World,
    listens: bool,
    looks: bool,
) {
    let kind = capsule.data(scene.stage.content());
    let (sensors, at) = (&kind.sensors, capsule.body.position());
    let gaze = capsule.body.aim.unwrap_or(capsule.body.facing);
    let always_looks = scene.stage.uses(capsule.kind, Sensor::LineOfSight);
    let master = scene.master.as_ref().map(Sighting::of_player);
    let others =
        world.bodies.iter().filter(|body| master.is_none_or(|master| master.id != body.id));
    let before = std::mem::take(&mut capsule.senses.contacts);
    let rivals = if scene.stage.has_rival_enemies() { scene.neighbours } else { &[] };
    for body in master.iter().chain(rivals).chain(others) {
        let is_foe = body.faction != kind.build.faction && body.health > 0;
        if !is_foe || capsule.senses.contact(body.id).is_some() {
            continue;
        }
        let known = before.iter().find(|contact| contact.id == body.id);
        let mut contact = known.copied().unwrap_or(Contact::new(body.id, body.position));
        contact.update(body);
        let position = body.position.get();
        let apart = at.distance_squared(position);
        if listens {
            contact.heard = sensors.hearing.raw() > 0 && apart <= sensors.hearing.squared();
        }
        if looks {
            contact.in_cone = apart <= sensors.sight.squared()
                && gaze.apart((position - at).heading()) <= sensors.sight_half_width;
            // A ray is spent only where its answer could matter.
            contact.awaits_ray = always_looks || (contact.in_cone && !contact.heard);
            contact.clear &= contact.awaits_ray;
        }
        let remembered = (contact.threat > 0 || is_wanted(capsule, body.id))
            && apart <= kind.targeting.give_up.squared();
        if contact.heard || contact.in_cone || remembered {
            admit(capsule, contact);
        }
    }
}

/// An enemy that the server runs has no master, so it follows its target's sighting closely.
pub(super) fn follow_target(capsule: &mut Capsule, world: &World) {
    let Some(target) = capsule.focus.target else { return };
    let contact = capsule.senses.contacts.iter_mut().find(|contact| contact.id == target);
    if let Some((contact, body)) = contact.zip(world.bodies.iter().find(|body| body.id == target)) {
        contact.update(body);
    }
}

pub(super) fn refresh_allies(capsule: &mut Capsule, scene: &Scene, world: &World) {
    let kind = capsule.data(scene.stage.content());
    let (me, at) = (BodyId::Enemy(capsule.id), capsule.body.position());
    let range = kind.sensors.hearing.max(kind.sensors.sight);
    let allies = &mut capsule.senses.allies;
    allies.clear();
    // An enemy that has just arrived may still be in the world too.
    for body in scene.neighbours.iter().chain(&world.bodies) {
        if body.id != me
            && body.id.enemy().is_some()
            && body.faction == kind.build.faction
            && at.within(body.position.get(), range)
            && allies.iter().all(|ally| ally.id != body.id)
        {
            keep_nearest(allies, *body, at, |ally| (ally.kind, ally.position.get()));
        }
    }
}

pub(super) fn refresh_items(capsule: &mut Capsule, scene: &Scene, world: &World) {
    let (sensors, at) = (&capsule.data(scene.stage.content()).sensors, capsule.body.position());
    let (all, known) = (scene.stage.level().items(), &mut capsule.senses.items);
    known.clear();
    for (id, item) in all.iter() {
        if at.within(item.position, sensors.hearing.max(sensors.sight))
            && !world.taken.contains(&id)
        {
            keep_nearest(known, id, at, |id| (&all[*id].kind, all[*id].position));
        }
    }
}

/// Keeps `list` in order of distance, with at most two of a kind, so that a crowd of one kind
/// cannot hide another.
fn keep_nearest<T, K: PartialEq, const N: usize>(
    list: &mut ArrayVec<T, N>,
    new: T,
    from: Vec3,
    describe: impl Fn(&T) -> (K, Vec3),
) {
    let distance = |entry: &T| describe(entry).1.distance_squared(from);
    let (kind, own) = (describe(&new).0, distance(&new));
    let place = list.partition_point(|entry| distance(entry) <= own);
    let second_alike = (0..list.len()).filter(|at| describe(&list[*at]).0 == kind).nth(1);
    match second_alike.or(list.is_full().then(|| N - 1)) {
        Some(spare) if spare < place => return,
        Some(spare) => _ = list.remove(spare),
        None => {}
    }
    list.insert(place, new);
}
