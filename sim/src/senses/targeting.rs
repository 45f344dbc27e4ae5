//! A kind's policy for choosing its target.

use std::cmp::Reverse;

use super::{LEAST_THREAT, Percept, Senses};
use crate::agent::{Agent, Focus};
use crate::content::{Policy, Sensors};
use crate::math::isqrt;
use crate::scene::Scene;
use crate::tick::TICKS_PER_SECOND;

pub(super) fn decay(senses: &mut Senses, sensors: &Sensors) {
    let share = u64::from(sensors.threat_decay) * u64::from(sensors.threat_interval.max(1));
    for contact in &mut senses.contacts {
        let lost = (u64::from(contact.threat) * share).div_ceil(100 * u64::from(TICKS_PER_SECOND));
        let left = u64::from(contact.threat).saturating_sub(lost) as u32;
        contact.threat = if left < LEAST_THREAT { 0 } else { left };
    }
}

/// Wishes for a taunter or the policy's target, unless the brain has chosen one. A foe that the
/// enemy has found no way to is chosen only if all the others are out of reach too, and one that
/// it has lost only if it perceives no other.
pub(super) fn choose(agent: &mut Agent, scene: &Scene) {
    let targeting = agent.data(scene.stage.content()).targeting;
    let (at, focus) = (agent.body.position(), agent.wish.unwrap_or(agent.focus));
    let strayed = targeting.leash.is_some_and(|leash| !at.within(agent.home.position, leash));
    let senses = &mut agent.senses;
    senses.returning |= strayed && focus.target.is_some();
    if senses.returning {
        senses.awaits_reset = targeting.resets;
        senses.contacts.clear();
    }
    if focus.by_brain {
        return;
    }
    let taunter = senses.taunter(scene.now).filter(|by| senses.contact(*by).is_some());
    if taunter.is_some() && targeting.policy != Policy::None {
        return agent.wish_for(Focus { target: taunter, ..Focus::default() });
    }

    let is_current = |contact: &Percept| focus.target == Some(contact.id);
    let score = |contact: &Percept| {
        let threat = if targeting.policy == Policy::Threat { contact.threat } else { 0 };
        (u64::from(threat), Reverse(contact.position.get().distance_squared(at)))
    };
    let candidates = senses.contacts.iter().filter(|contact| {
        targeting.policy != Policy::None
            && (contact.is_noticed() || (is_current(contact) && targeting.forget.is_none()))
            && at.within(contact.position.get(), targeting.give_up)
    });
    let has_choice = candidates.clone().any(|contact| contact.out_of_reach.is_none());
    let candidates = candidates.filter(|contact| !has_choice || contact.out_of_reach.is_none());
    let sees_any = candidates.clone().any(Percept::is_perceived);
    let candidates = candidates.filter(|contact| !sees_any || !contact.is_fading(scene.now));
    let best = candidates.clone().max_by_key(|contact| (score(contact), Reverse(contact.id)));
    let current = candidates.into_iter().find(|contact| is_current(contact));
    let beats = |rival: &Percept, holder: &Percept| {
        let ((threat, Reverse(near)), (held, Reverse(far))) = (score(rival), score(holder));
        let bar = 100 + u64::from(targeting.margin);
        if threat > 0 { threat * 100 > held * bar } else { isqrt(near) * bar < isqrt(far) * 100 }
    };
    let chosen = match best.zip(current) {
        Some((best, current)) if best.id == current.id || !beats(best, current) => Some(current),
        _ => best,
    };
    let target = chosen.map(|contact| contact.id);
    agent.wish_for(Focus { target, ..Focus::default() });
}
