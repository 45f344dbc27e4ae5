//! What the room does for each effect of a brain.

use aggro_protocol::item::{Item, News};
use aggro_sim::brain::{Effect, Number, RoomVariableId};
use aggro_sim::budget::Limit;
use aggro_sim::id::{BodyId, EnemyId, Id};
use aggro_sim::level::GateId;

use super::{Director, Origin, free_places};
use crate::connections::Connections;
use crate::context::Context;
use crate::feed::Happening;
use crate::leases::Leases;
use crate::timelines::Timelines;
use crate::work::Job;

/// A game event is not sent to a player who has this many bytes of load, so that a brain
/// that emits one on every tick cannot cost them their connection. The feed has them all.
const NEWS_LOAD: usize = 4096;

impl Director {
    pub fn serve_effect(
        &mut self,
        enemy: EnemyId,
        effect: Effect,
        timelines: &mut Timelines,
        cx: &mut Context,
    ) {
        let Timelines { connections, leases } = timelines;
        // An enemy that a reset despawned must not touch the new fight while its order travels.
        let Some(lease) = leases.get(enemy).filter(|_| self.is_enlisted(enemy)) else { return };
        let stage = cx.stage.clone();
        let (brains, items) = (&stage.content().brains, stage.level().items());
        let kind = &stage.content().kinds[lease.kind()];
        match effect {
            Effect::Spawn { kind, spot, cap } => {
                if !self.allows_add(enemy, cap, cx) {
                    return;
                }
                if free_places(leases, cx) > 0 {
                    self.spawn(kind, spot, Origin::Add(enemy), leases, cx);
                } else {
                    cx.work.push(Job::Limit(BodyId::Enemy(enemy), Limit::Enemies));
                }
            }
            Effect::SetVariable { variable, value } => set_variable(variable, value, leases),
            Effect::AddToVariable { variable, amount } => {
                let old = leases.world().variables[variable.index()];
                set_variable(variable, Number(old.0.saturating_add(amount.0)), leases);
            }
            Effect::Signal { signal, value } => {
                emit(enemy, &brains.signals[signal], value, connections, cx);
            }
            Effect::Gimmick(item) => emit(enemy, &items[item].kind, Number::ZERO, connections, cx),
            Effect::Phase(phase) => {
                if let Some(phase) = brains.brains[kind.brain].phases.get(usize::from(phase)) {
                    let (kind, phase) = (kind.name.clone(), phase.name.clone());
                    let news = News::Phase(enemy, phase.clone());
                    timelines.broadcast(Happening::Phase { enemy, kind, phase }, news, cx);
                }
            }
            Effect::Claim { item, ticket } => self.attempt.items.claim(enemy, item, ticket),
            Effect::Dropped(item) => self.attempt.items.give_up(enemy, item, cx.now),
            Effect::Consumed(item) => {
                let back = cx.now + items[item].respawn.unwrap_or(u32::MAX);
                self.attempt.items.give_up(enemy, item, back);
            }
            Effect::Gate { gate, closed } => move_gate(gate, closed, leases, cx),
            // The enemy's pose shows the flight, and its death is reported as any other.
            Effect::Exploded { .. } => {}
            Effect::GaveUp(why) => {
                tracing::debug!(%enemy, ?why, "an enemy gave up its route");
                cx.counters.routes_given_up += 1;
                if cx.feed.may_report_stuck(cx.now) {
                    cx.publish(Happening::Stuck { enemy, kind: kind.name.clone() });
                }
            }
        }
    }
}

pub(crate) fn set_variable(variable: RoomVariableId, value: Number, leases: &mut Leases) {
    if leases.world().variables[variable.index()] != value {
        leases.change_world().variables[variable.index()] = value;
    }
}

pub(crate) fn move_gate(gate: GateId, closed: bool, leases: &mut Leases, cx: &mut Context) {
    let gates = leases.world().gates;
    if gates.is_closed(gate) != closed {
        leases.change_world().gates = gates.with(gate, closed);
        let gate = cx.stage.level().gates()[gate].name.clone();
        cx.publish(Happening::Gate { gate, closed });
    }
}

/// Tells the backend and the players of a game event.
fn emit(enemy: EnemyId, name: &str, value: Number, players: &mut Connections, cx: &mut Context) {
    cx.publish(Happening::Custom { enemy, name: name.to_owned(), value });
    let item = Item::News(News::Custom(enemy, name.to_owned(), value));
    for seat in players.seats_mut() {
        if seat.load().is_some_and(|load| load < NEWS_LOAD) {
            seat.tell(&item);
        }
    }
    players.show_spectators(&item, cx);
}
