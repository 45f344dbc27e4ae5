//! Copies who and what is near from the timeline's world.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::{Calm, Percept};
use crate::agent::Agent;
use crate::brain::Sensor;
use crate::budget;
use crate::id::{BodyId, EnemyId, PlayerId};
use crate::math::{Len, Vec3};
use crate::scene::Scene;
use crate::world::{Rough, Sighting, World};

/// A foe that was out of reach, and has moved this far, is worth trying for again.
const NEW_PLACE: Len = Len::metres(4);

impl Percept {
    pub(super) fn new(id: BodyId, position: Rough) -> Percept {
        let (heard, in_cone, clear, awaits_ray) = (false, false, false, false);
        let (health, on_ground, threat) = (100, true, 0);
        let out_of_reach = None;
        Percept {
            id,
            position,
            health,
            on_ground,
            threat,
            heard,
            in_cone,
            clear,
            awaits_ray,
            out_of_reach,
            drift: Default::default(),
            memory: None,
            told: None,
            has_struck: false,
        }
    }

    fn update(&mut self, body: &Sighting) {
        (self.position, self.health, self.on_ground) = (body.position, body.health, body.on_ground);
        self.drift = body.drift;
        self.out_of_reach.take_if(|was| !was.get().within(body.position.get(), NEW_PLACE));
    }
}

fn is_wanted(agent: &Agent, foe: BodyId) -> bool {
    agent.focus.target == Some(foe) || agent.wish.is_some_and(|wish| wish.target == Some(foe))
}

/// Adds a percept, in place of a lesser one if there is no room.
pub(super) fn admit(agent: &mut Agent, contact: Percept) {
    if agent.senses.contacts.try_push(contact).is_ok() {
        return;
    }
    let rank = |contact: &Percept| {
        let distance = contact.position.get().distance_squared(agent.body.position());
        (is_wanted(agent, contact.id), contact.threat, contact.is_noticed(), Reverse(distance))
    };
    let least = agent.senses.contacts.iter().map(rank).zip(0..).min();
    if let Some((_, at)) = least.filter(|(least, _)| *least < rank(&contact)) {
        agent.senses.contacts[at] = contact;
    }
}

pub(super) fn refresh_foes(
    agent: &mut Agent,
    scene: &Scene,
    world: &World,
    listens: bool,
    looks: bool,
) {
    let kind = agent.data(scene.stage.content());
    let (sensors, at) = (&kind.sensors, agent.body.position());
    let gaze = agent.body.aim.unwrap_or(agent.body.facing);
    let always_looks = scene.stage.uses(agent.kind, Sensor::LineOfSight);
    let master = scene.master.as_ref().map(Sighting::of_player);
    let exact = master.map(|master| master.id);
    let before = std::mem::take(&mut agent.senses.contacts);
    let rivals = if scene.stage.has_rival_enemies() { scene.neighbours } else { &[] };
    let own = kind.build.faction;
    let (lower, rest) = rivals.split_at(rivals.partition_point(|body| body.faction < own));
    let higher = &rest[rest.partition_point(|body| body.faction == own)..];
    budget::spend((lower.len() + higher.len() + world.bodies.len()) / 2);
    // A stranger who is further away than this would not be kept.
    let mut horizon = sensors.hearing.max(sensors.sight).squared();
    // Most bodies are far away, and one bit tells that they are strangers.
    let targets = [agent.focus.target, agent.wish.and_then(|wish| wish.target)];
    let familiar = before.iter().map(|it| it.id).chain(targets.into_iter().flatten());
    let familiar = familiar.fold(0, |bits, id| bits | bit(id));
    let mut foes = 0;
    let mut meet = |body: &Sighting, apart: u64, horizon: &mut u64| {
        let position = body.position.get();
        let known = before.iter().find(|contact| contact.id == body.id);
        let is_too_far = apart > *horizon && known.is_none() && !is_wanted(agent, body.id);
        if is_too_far || agent.senses.contact(body.id).is_some() {
            return;
        }
        budget::spend(8);
        let mut contact = known.copied().unwrap_or(Percept::new(body.id, body.position));
        contact.update(body);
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
        let remembered = (contact.is_noticed() || is_wanted(agent, body.id))
            && apart <= kind.targeting.give_up.squared();
        if contact.heard || contact.in_cone || remembered {
            admit(agent, contact);
            let kept = &agent.senses.contacts;
            if kept.is_full() {
                // A stranger who is heard displaces a nearer body that is not yet noticed.
                let may_displace = listens && !kept.iter().all(Percept::is_noticed);
                let earshot = if may_displace { sensors.hearing.squared() } else { 0 };
                let distances = kept.iter().map(|it| at.distance_squared(it.position.get()));
                *horizon = distances.fold(earshot, u64::max).min(*horizon);
            }
        }
    };
    let lists = [(master.as_slice(), None), (lower, None), (higher, None), (&world.bodies, exact)];
    for (bodies, except) in lists {
        for body in bodies {
            if body.faction == own || body.health == 0 || Some(body.id) == except {
                continue;
            }
            foes += 1;
            let apart = at.distance_squared(body.position.get());
            if apart <= horizon || familiar & bit(body.id) != 0 {
                meet(body, apart, &mut horizon);
            }
        }
    }
    budget::spend(foes);
    agent.senses.calm = Calm(agent.senses.contacts.iter().all(|contact| !contact.awaits_ray));
}

/// One of 64 bits, which several bodies may share.
#[inline]
fn bit(id: BodyId) -> u64 {
    let (BodyId::Player(PlayerId(number)) | BodyId::Enemy(EnemyId(number))) = id;
    1 << (number % 64)
}

/// An enemy that the server runs has no master, so it follows its target's sighting closely.
pub(super) fn follow_target(agent: &mut Agent, world: &World) {
    let Some(target) = agent.focus.target else { return };
    let contact = agent.senses.contacts.iter_mut().find(|contact| contact.id == target);
    if let Some((contact, body)) = contact.zip(world.bodies.iter().find(|body| body.id == target)) {
        contact.update(body);
    }
}

pub(super) fn refresh_allies(agent: &mut Agent, scene: &Scene, world: &World) {
    let kind = agent.data(scene.stage.content());
    let (me, at) = (BodyId::Enemy(agent.id), agent.body.position());
    let range = kind.sensors.hearing.max(kind.sensors.sight);
    let allies = &mut agent.senses.allies;
    allies.clear();
    budget::spend(scene.neighbours.len() + world.bodies.len());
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

/// Finds the player whom a companion was given, or else the nearest, and the nearest who is dead.
pub(super) fn refresh_friends(agent: &mut Agent, scene: &Scene, world: &World) {
    let (faction, at) = (agent.data(scene.stage.content()).build.faction, agent.body.position());
    let master = scene.master.as_ref().map(Sighting::of_player);
    let players = master.iter().chain(&world.bodies);
    let players = players.filter(|body| body.id.player().is_some() && body.faction == faction);
    budget::spend(world.bodies.len());
    let rank = |body: &&Sighting| {
        (body.id.player() != agent.duty.posting.friend, at.distance_squared(body.position.get()))
    };
    let friend = players.clone().filter(|body| body.health > 0).min_by_key(rank).copied();
    let fallen = players.filter(|body| body.health == 0).min_by_key(|body| rank(body).1).copied();
    (agent.senses.friend, agent.senses.fallen) = (friend, fallen);
}

pub(super) fn refresh_items(agent: &mut Agent, scene: &Scene, world: &World) {
    let (sensors, at) = (&agent.data(scene.stage.content()).sensors, agent.body.position());
    let (all, known) = (scene.stage.level().items(), &mut agent.senses.items);
    known.clear();
    budget::spend(all.rows().len() * (2 + world.taken.len() / 128));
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
    let second_alike = (0..list.len()).filter(|at| describe(&list[*at]).0 == kind).nth(1);
    match second_alike.or(list.is_full().then(|| N - 1)) {
        Some(spare) if distance(&list[spare]) <= own => return,
        Some(spare) => _ = list.remove(spare),
        None => {}
    }
    list.insert(list.partition_point(|entry| distance(entry) <= own), new);
}
