//! What an enemy remembers of foes that it no longer perceives, and what it learns at second hand.

use serde::{Deserialize, Serialize};

use super::{Percept, Senses, hearing};
use crate::agent::Agent;
use crate::content::Content;
use crate::id::{BodyId, FactionId};
use crate::math::{Len, Vec3};
use crate::tick::Tick;
use crate::world::Rough;

/// A foe that an enemy is told of counts as noticed for this many ticks.
const TOLD_TICKS: u32 = 45;
/// A noise is worth looking into for this many ticks.
const NOISE_TICKS: u32 = 600;
/// A foe that has been lost for this many ticks gives way to one that is perceived.
const FADING_TICKS: u32 = 60;

/// Where something was last known to be, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Memory {
    pub place: Rough,
    pub tick: Tick,
}

/// An ally's word of where a foe is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tip {
    pub foe: BodyId,
    pub place: Rough,
}

/// A sound, which carries through walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Noise {
    pub by: BodyId,
    pub faction: FactionId,
    pub place: Vec3,
    pub range: Len,
    /// Whether its maker is at that place, as for a motion and unlike an impact.
    pub gives_away: bool,
}

impl Percept {
    pub(super) fn is_perceived(&self) -> bool {
        self.heard || (self.in_cone && self.clear)
    }

    /// Where an enemy that forgets last knew the body to be, if it does not perceive it now.
    pub(super) fn lost(&self) -> Option<Memory> {
        self.memory.filter(|_| !self.is_perceived())
    }

    pub(super) fn is_fading(&self, now: Tick) -> bool {
        self.lost().is_some_and(|memory| now.since(memory.tick) > FADING_TICKS)
    }
}

impl Senses {
    /// Where and when the enemy last knew a foe to be, if it has lost them since.
    pub(crate) fn lost(&self, foe: BodyId) -> Option<(Vec3, Tick)> {
        self.contact(foe)?.lost().map(|memory| (memory.place.get(), memory.tick))
    }

    /// The place of a recent noise that the enemy has not looked into.
    pub(crate) fn noise(&self, now: Tick) -> Option<Vec3> {
        self.noise.filter(|it| now.since(it.tick) < NOISE_TICKS).map(|it| it.place.get())
    }

    pub(crate) fn forget_noise(&mut self) {
        self.noise = None;
    }
}

/// Notes where each foe was perceived, and drops those that have been lost for `forget` ticks.
pub(super) fn refresh(senses: &mut Senses, forget: Option<u32>, now: Tick) {
    senses.contacts.retain(|contact| {
        contact.told.take_if(|told| now.since(*told) > TOLD_TICKS);
        let Some(forget) = forget else { return true };
        if contact.is_perceived() || std::mem::take(&mut contact.has_struck) {
            contact.memory = Some(Memory { place: contact.position, tick: now });
        }
        contact.lost().is_none_or(|memory| now.since(memory.tick) < forget)
    });
}

/// The enemy's word of its target, if it perceives them itself.
pub fn report(agent: &Agent) -> Option<Tip> {
    let contact = agent.senses.contact(agent.focus.target?)?;
    (contact.is_perceived() && agent.body.is_alive())
        .then_some(Tip { foe: contact.id, place: contact.position })
}

/// Whether the enemy has no target, or has lost the one that it has.
pub fn wants_tips(agent: &Agent) -> bool {
    let is_lost = |target| agent.senses.lost(target).is_some();
    agent.body.is_alive() && !agent.senses.returning && agent.focus.target.is_none_or(is_lost)
}

/// Makes the enemy notice a foe, as if it had heard them at that place.
pub(crate) fn tell(agent: &mut Agent, Tip { foe, place }: Tip, content: &Content, now: Tick) {
    if agent.senses.returning {
        return;
    }
    let memory = agent.data(content).targeting.forget.map(|_| Memory { place, tick: now });
    match agent.senses.contacts.iter_mut().find(|contact| contact.id == foe) {
        Some(contact) => (contact.told, contact.memory) = (Some(now), memory),
        None => {
            hearing::admit(agent, Percept { told: Some(now), memory, ..Percept::new(foe, place) })
        }
    }
    agent.senses.fresh = false;
}

pub(crate) fn hear(agent: &mut Agent, noise: &Noise, content: &Content, now: Tick) {
    let (kind, place) = (agent.data(content), noise.place.into());
    if kind.sensors.hearing == Len::ZERO
        || noise.by == BodyId::Enemy(agent.id)
        || !agent.body.position().within(noise.place, noise.range)
    {
        return;
    }
    agent.senses.noise = Some(Memory { place, tick: now });
    if noise.gives_away && noise.faction != kind.build.faction {
        tell(agent, Tip { foe: noise.by, place }, content, now);
    }
}
