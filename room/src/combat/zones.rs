//! The zones that lie in a room. They outlast whoever placed them, and every timeline.
//!
//! Each player's timeline judges a zone against that player. The room judges it against every enemy,
//! whoever masters that, so no handoff makes a zone hit twice in a period.

use std::collections::BTreeMap;

use aggro_protocol::item::Item;
use aggro_sim::agent::Agent;
use aggro_sim::budget::{Limit, Mark, SWEEP_STEPS};
use aggro_sim::content::WindowKind;
use aggro_sim::hazard::{Hazard, HazardId, PlacedZone, Shot};
use aggro_sim::hit::Attack;
use aggro_sim::id::{EnemyId, PlayerId, ZoneId};
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::Stimulus;
use serde::{Deserialize, Serialize};

use super::victims::Victims;
use crate::connections::{Connections, Spectator};
use crate::context::Context;
use crate::timelines::Timelines;
use crate::work::Job;

/// The most zones in a room at once.
pub(super) const MAX_ZONES: usize = 256;
/// The most projectiles in flight that will leave a zone.
const MAX_SEEDS: usize = 4096;
/// How long after a projectile's end its timeline may still report the zone that it left.
const REPORT_TICKS: u32 = 3 * TICKS_PER_SECOND;

/// A projectile that will leave a zone.
#[derive(Clone, Serialize, Deserialize)]
struct Seed {
    shot: Shot,
    last: Tick,
    /// The player whose timeline will place the zone. With `None`, the room does.
    owner: Option<PlayerId>,
}

/// What a body rests from after a hit: one zone, or every zone of a name that does not stack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Source {
    One(Attack),
    All(ZoneId),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Zones {
    /// The zone that has waited longest to be judged is first.
    pub lying: Vec<PlacedZone>,
    seeds: Vec<Seed>,
    /// The tick from which each enemy that a zone has hit can be hit by it again.
    resting: BTreeMap<(Source, EnemyId), Tick>,
}

impl Zones {
    pub fn lying(&self) -> &[PlacedZone] {
        &self.lying
    }

    /// Takes up a zone, and gives it to every timeline but that of `from`, which placed it.
    pub fn add(
        &mut self,
        from: Option<PlayerId>,
        zone: PlacedZone,
        connections: &mut Connections,
        cx: &mut Context,
    ) {
        self.seeds.retain(|seed| PlacedZone::attack_of(&seed.shot) != zone.attack);
        if self.lying.len() >= MAX_ZONES {
            return cx.work.push(Job::Limit(zone.attack.by, Limit::Zones));
        }
        self.lying.push(zone);
        connections.tell_spectators(&Item::Hazard(Hazard::Zone(zone)));
        let mut encoded = Vec::new();
        for seat in connections.seats_mut().iter_mut().filter(|seat| Some(seat.id()) != from) {
            seat.issue_hazard(Hazard::Zone(zone), &mut encoded, cx.now);
        }
    }

    /// Gives every zone to a timeline that has just started.
    pub fn show(&self, player: PlayerId, connections: &mut Connections, cx: &Context) {
        if let Some(seat) = connections.seat_mut(player) {
            self.lying
                .iter()
                .for_each(|it| seat.issue(Stimulus::Hazard(Hazard::Zone(*it)), cx.now));
        }
    }

    /// Gives every zone to a spectator's new connection.
    pub fn show_spectator(&self, spectator: &mut Spectator) {
        self.lying.iter().for_each(|zone| spectator.tell(&Item::Hazard(Hazard::Zone(*zone))));
    }

    /// Notes a shot that the timeline of `owner` has launched, if it will leave a zone.
    pub fn sow(&mut self, owner: Option<PlayerId>, shot: Shot, cx: &mut Context) {
        match shot.on_impact(cx.stage.content()) {
            None => {}
            Some(_) if self.seeds.len() < MAX_SEEDS => {
                self.seeds.push(Seed { shot, last: shot.last(), owner });
            }
            Some(_) => cx.work.push(Job::Limit(shot.attack.by, Limit::Zones)),
        }
    }

    /// Ends a zone on every timeline, or cuts short the flight of a projectile that will leave one.
    pub fn end(&mut self, id: HazardId, at: Tick, connections: &mut Connections, cx: &Context) {
        for seed in self.seeds.iter_mut().filter(|seed| HazardId::Shot(seed.shot.attack) == id) {
            seed.last = seed.last.min(at - 1);
        }
        if let Some(index) = self.lying.iter().position(|it| HazardId::Zone(it.attack) == id) {
            self.lying.remove(index);
            connections.tell_spectators(&Item::HazardEnd(id, at));
            for seat in connections.seats_mut() {
                seat.issue(Stimulus::HazardEnd(id, at), cx.now);
            }
        }
    }

    pub fn clear(&mut self, connections: &mut Connections, cx: &Context) {
        self.seeds.clear();
        while let Some(zone) = self.lying.last() {
            self.end(HazardId::Zone(zone.attack), cx.now, connections, cx);
        }
    }

    /// Takes over the projectiles of a timeline that has been closed.
    pub fn adopt_seeds(&mut self, player: PlayerId) {
        self.seeds.iter_mut().for_each(|seed| _ = seed.owner.take_if(|owner| *owner == player));
    }

    /// Places the zones of the projectiles that have landed with no timeline to do so.
    pub fn sprout(&mut self, timelines: &mut Timelines, cx: &mut Context) {
        let (stage, now, gates) = (cx.stage.clone(), cx.now, timelines.leases.world().gates);
        let ground = stage.ground(gates, cx.now);
        let landed = self.seeds.extract_if(.., |seed| seed.owner.is_none() && seed.last <= now);
        let zones: Vec<_> = landed
            .filter_map(|seed| PlacedZone::left_by(&seed.shot, seed.last, ground, now))
            .collect();
        zones.into_iter().for_each(|zone| self.add(None, zone, &mut timelines.connections, cx));
        self.seeds.retain(|seed| now <= seed.last + REPORT_TICKS);
    }

    /// Hits each enemy that stands in a zone and has rested from it. The zones that this tick's steps
    /// do not reach go first in the next.
    pub fn judge(&mut self, timelines: &Timelines, cx: &mut Context) {
        let (stage, now) = (cx.stage.clone(), cx.now);
        let content = stage.content();
        self.lying.retain(|zone| now <= zone.last(content));
        self.resting.retain(|_, until| now < *until);
        let concerns_enemies = |zone: &PlacedZone| {
            let hit = &content.hits[content.zones[zone.zone].hit];
            zone.armed(content) <= now
                && (hit.is_aid() || zone.attack.by.player().is_some() || stage.has_rival_enemies())
        };
        if !self.lying.iter().any(concerns_enemies) {
            return;
        }
        let (victims, start, mut judged) =
            (Victims::gather(timelines, &stage, cx.now), Mark::now(), 0);
        let has_steps = || start.spent() < SWEEP_STEPS;
        for zone in self.lying.iter().take_while(|_| has_steps()) {
            judged += 1;
            if !concerns_enemies(zone) {
                continue;
            }
            let (data, strike) = (&content.zones[zone.zone], zone.strike(now, content));
            let source =
                if data.stacks { Source::One(zone.attack) } else { Source::All(zone.zone) };
            let is_open = |it: &Agent| {
                !self.resting.contains_key(&(source, it.id))
                    && (content.hits[data.hit].is_aid()
                        || !it.body.is_in(WindowKind::Invulnerable, content, it.tick))
            };
            let mut met: Vec<_> =
                victims.touched(strike, is_open).take_while(|_| has_steps()).collect();
            if data.once && !met.is_empty() {
                met.sort_by_key(|(victim, impact)| (impact.depth, victim.agent.id));
                met.truncate(1);
                cx.work.push(Job::EndHazard(HazardId::Zone(zone.attack), now + 1));
            }
            let placer = zone.attack.by.player().and_then(|id| timelines.connections.seat(id));
            for (victim, impact) in met.into_iter().take_while(|_| has_steps()) {
                self.resting.insert((source, victim.agent.id), now + data.every.into());
                let (blow, build) =
                    (strike.blow_at(impact, content), &victim.agent.data(content).build);
                victim.send(
                    placer.map_or(blow, |it| it.player().gear.sharpen(blow, build, content)),
                    cx,
                );
            }
        }
        if let Some(late) = self.lying.get(judged) {
            cx.work.push(Job::Limit(late.attack.by, Limit::Crossfire));
        }
        self.lying.rotate_left(judged);
    }
}
