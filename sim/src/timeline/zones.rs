//! The zones that a timeline holds, and when each may next hit its player.

use serde::Serialize;

use crate::budget::{self, Limit};
use crate::content::{Content, MIN_WIND_UP};
use crate::controller::Ground;
use crate::hazard::{PlacedZone, Strike};
use crate::hit::Attack;
use crate::hurtbox::{Hurtboxes, Impact};
use crate::id::FactionId;
use crate::tick::Tick;

/// The most zones that a timeline's own player and enemies have at once.
const MAX_OWN_ZONES: usize = 64;
/// The most zones that a timeline holds in all. It is more than a room has, since some that have ended
/// there are still in view.
pub const MAX_HELD_ZONES: usize = 1024;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct HeldZone {
    pub zone: PlacedZone,
    /// Whether the zone was placed on this timeline, and so lies at its tick and not at the view's.
    pub own: bool,
    /// The player's tick from which the zone can hit them. It is `None` until the zone shows.
    pub armed: Option<Tick>,
    /// The player's tick before which the zone does not hit them again.
    rests_until: Tick,
    /// Whether this is the last frame that shows the zone.
    is_spent: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Zones {
    /// The player's faction.
    faction: FactionId,
    /// The timeline's first tick.
    first: Tick,
    held: Vec<HeldZone>,
}

impl Zones {
    pub fn new(faction: FactionId, first: Tick) -> Zones {
        Zones { faction, first, held: Vec::new() }
    }

    pub fn held(&self) -> &[HeldZone] {
        &self.held
    }

    /// Holds a zone, and says whether there was room for it.
    pub fn hold(&mut self, zone: PlacedZone, own: bool, content: &Content) -> bool {
        let most = if own { MAX_OWN_ZONES } else { MAX_HELD_ZONES - MAX_OWN_ZONES };
        if self.held.iter().filter(|held| held.own == own).count() >= most {
            budget::reach(Limit::Zones);
            return false;
        }
        // An older zone may have hit the player in the last tick of a timeline that was closed.
        let every = u32::from(content.zones[zone.zone].every);
        let mut rests_until = if zone.start < self.first { self.first + every } else { Tick(0) };
        if !content.zones[zone.zone].stacks {
            let alike = self.held.iter().filter(|held| held.zone.zone == zone.zone);
            rests_until = alike.fold(rests_until, |latest, held| latest.max(held.rests_until));
        }
        self.held.push(HeldZone { zone, own, armed: None, rests_until, is_spent: false });
        true
    }

    pub fn end(&mut self, attack: Attack) {
        self.held.retain(|held| held.zone.attack != attack);
    }

    pub fn forget_spent(&mut self) {
        self.held.retain(|held| !held.is_spent);
    }

    /// Brings the zones to the player's tick `now`, and lists those that hit their `body`. One that
    /// would harm waits out i-frames. `ended` is told of each trap that is sprung.
    pub fn sweep(
        &mut self,
        (now, view): (Tick, Tick),
        body: Option<(Hurtboxes, bool)>,
        ground: Ground,
        touching: &mut Vec<(Strike, Impact)>,
        mut ended: impl FnMut(Attack),
    ) {
        let content = ground.content;
        for index in 0..self.held.len() {
            let held = &mut self.held[index];
            let (zone, clock) = (held.zone, if held.own { now } else { view });
            let data = &content.zones[zone.zone];
            let hit = &content.hits[data.hit];
            if clock < zone.start {
                continue;
            }
            held.is_spent = clock >= zone.last(content);
            // However late a zone arrives, it shows for a wind-up before it hurts.
            let warning = if hit.is_aid() { 0 } else { MIN_WIND_UP.into() };
            let armed =
                *held.armed.get_or_insert(now + zone.armed(content).since(clock).max(warning));
            let is_due =
                armed.max(held.rests_until) <= now && hit.reaches(zone.faction, self.faction);
            #[cfg(aggro_faults)]
            let (is_honest, is_due) = (is_due, {
                let is_early = crate::faults::is_early(armed, held.rests_until, data.every, now);
                is_due || (is_early && hit.reaches(zone.faction, self.faction))
            });
            let Some((body, _)) = body.filter(|(_, evades)| is_due && (hit.is_aid() || !evades))
            else {
                continue;
            };
            let strike = zone.strike(now, content);
            #[cfg(aggro_faults)]
            let strike = crate::faults::swollen(strike);
            let Some(impact) = body.meet(&strike, ground) else { continue };
            #[cfg(aggro_faults)]
            crate::faults::note_timing(strike.blow.attack, body.feet, is_honest);
            touching.push((strike, impact));
            if data.once {
                held.is_spent = true;
                ended(zone.attack);
            }
            for (at, other) in self.held.iter_mut().enumerate() {
                if at == index || (!data.stacks && other.zone.zone == zone.zone) {
                    other.rests_until = now + data.every.into();
                }
            }
        }
    }
}
