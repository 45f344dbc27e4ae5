//! Sight and wall rays, within each enemy's budget for a tick.

use super::{MAX_CONTACTS, Senses};
use crate::agent::Agent;
use crate::id::BodyId;
use crate::math::{Angle, Len, Ratio, Vec3};
use crate::pack::Stage;
use crate::scene::Scene;

/// The queue has a place for each percept, and then one for each direction of the wall sensor.
const PLACES: usize = MAX_CONTACTS + 8;
/// Where on a player an enemy looks, above their feet.
const CHEST: Len = Len::metres(1);

/// Whether no percept is known to await a ray, which saves reading them all in every tick. It is no
/// part of an enemy's state, so any two are equal.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub(super) struct Calm(pub bool);

impl PartialEq for Calm {
    fn eq(&self, _: &Calm) -> bool {
        true
    }
}

impl Senses {
    /// Whether it is certain that no ray is due.
    #[inline]
    pub(super) fn is_calm(&self) -> bool {
        self.calm.0 && self.walls_due == 0
    }

    /// One bit for each place in the queue that awaits a ray.
    #[inline]
    fn waiting(&self) -> u32 {
        let contacts = self.contacts.iter().rev();
        contacts.fold(0, |bits, contact| (bits << 1) | u32::from(contact.awaits_ray))
            | (u32::from(self.walls_due) << MAX_CONTACTS)
    }

    /// Rays that are due and have not had their turn.
    #[doc(hidden)]
    pub fn rays_waiting(&self) -> usize {
        self.waiting().count_ones() as usize
    }
}

fn eye(feet: Vec3, height: Len) -> Vec3 {
    feet + Vec3::up(height.scaled(9, 10))
}

/// Whether the enemy can see a foe, for a debugger. [`Senses::sees`] can be false of a foe in plain
/// sight, since an enemy that hears one casts no ray at them unless its brain asks.
pub fn is_in_sight(agent: &Agent, stage: &Stage, foe: BodyId) -> bool {
    let from = eye(agent.body.position(), agent.data(stage.content()).build.height);
    let is_open =
        |at: Vec3| stage.ground(agent.gates, agent.tick).ray(from, at + Vec3::up(CHEST)).is_none();
    let contact = agent.senses.contact(foe).filter(|it| it.in_cone);
    contact.is_some_and(|it| it.clear || (it.heard && is_open(it.position.get())))
}

/// Casts the rays whose turn it is, going on round the queue from where the last tick stopped.
/// Says whether a player came into sight.
pub(super) fn cast(agent: &mut Agent, scene: &Scene) -> bool {
    let waiting = agent.senses.waiting();
    agent.senses.calm = Calm(waiting == 0);
    if waiting == 0 {
        return false;
    }
    let (kind, level) = (agent.data(scene.stage.content()), scene.stage.level());
    let (feet, gates, senses) = (agent.body.position(), agent.gates_of(level), &mut agent.senses);
    let (mut budget, mut noticed) = (kind.sensors.rays.max(1), false);
    let first = usize::from(senses.turn) % PLACES;
    let mut queue = ((waiting | (waiting << PLACES)) >> first) & ((1 << PLACES) - 1);
    while queue != 0 {
        let place = (first + queue.trailing_zeros() as usize) % PLACES;
        queue &= queue - 1;
        if let Some(direction) = place.checked_sub(MAX_CONTACTS) {
            let from = feet + Vec3::up(kind.build.height / 2);
            let to = from + Vec3::along(Angle((direction as u16) << 13), kind.sensors.wall_range);
            let share = level.ray(from, to, gates).unwrap_or(Ratio::ONE);
            senses.walls.get_or_insert([u8::MAX; 8])[direction] =
                (share.0 >> 8).clamp(0, 255) as u8;
            senses.walls_due &= !(1 << direction);
        } else {
            let contact = &mut senses.contacts[place];
            let eye = eye(feet, kind.build.height);
            let chest = contact.position.get() + Vec3::up(CHEST);
            let clear = scene.stage.ground(gates, scene.now).ray(eye, chest).is_none();
            noticed |= clear && !contact.clear;
            (contact.clear, contact.awaits_ray) = (clear, false);
        }
        budget -= 1;
        if budget == 0 {
            senses.turn = place as u8 + 1;
            break;
        }
    }
    noticed
}
