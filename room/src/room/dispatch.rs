//! Gives each queued job to the parts that it concerns.

use aggro_sim::id::BodyId;
use aggro_sim::timeline::Event;

use super::Room;
use crate::encounter;
use crate::feed::Happening;
use crate::notes::Note;
use crate::timelines::Timelines;
use crate::work::{Emitter, Job};

impl Room {
    /// Does every queued job, and those that they lead to.
    pub(super) fn settle(&mut self) {
        while let Some(job) = self.cx.work.pop() {
            self.perform(job);
        }
    }

    fn perform(&mut self, job: Job) {
        let Room { cx, timelines, combat, director, snapshots, limits, .. } = self;
        let Timelines { connections, leases } = timelines;
        let gates = leases.world().gates;
        match job {
            Job::Event(emitter, event) => self.handle_event(emitter, event),
            Job::Publish(what) => cx.publish(what),
            Job::Limit(body, limit) => limits.report(body, limit, timelines, cx),

            Job::OrderPlayer(player, order) => {
                if let Some(seat) = connections.seat_mut(player) {
                    seat.order(order, gates, cx);
                }
            }
            Job::GreetTimeline(player) => {
                leases.send_world(player, connections, snapshots, cx);
                leases.outdate_worlds();
                combat.show_zones(player, connections, cx);
            }
            Job::EndTimeline(player, cause) => {
                if let Some(seat) = connections.seat_mut(player) {
                    seat.end_timeline(cause, gates, cx);
                }
                combat.forget_timeline(player);
                // The enemies that the server now takes over must not go on chasing this player.
                leases.outdate_worlds();
                leases.refresh_server_world(connections, snapshots.poses(), cx);
            }
            Job::PassOnOrders(player) => {
                if let Some(seat) = connections.seat_mut(player) {
                    seat.pass_on_orders(gates, cx);
                }
            }
            Job::Unseat(player, departure) => {
                connections.unseat(player, departure, cx);
                combat.forget_player(player);
            }

            Job::OrderEnemy(enemy, order) => {
                cx.notes.add(|| Note::Enemy(enemy, order));
                leases.route_order(enemy, order, connections, cx);
            }
            Job::Reissue(enemy, order) => {
                cx.counters.reissued_orders += 1;
                leases.route_order(enemy, order, connections, cx);
            }
            Job::Recall(player, enemy) => {
                let orders = connections.seat_mut(player).map(|seat| seat.recall(enemy));
                cx.work.extend(orders.into_iter().flatten().map(|it| Job::Reissue(enemy, it)));
            }
            Job::TakeOver(agent) => leases.take_over(*agent, connections, cx),

            Job::EndHazard(hazard, at) => {
                connections.show_hazard_end(hazard, at, cx);
                combat.end_hazard(None, hazard, at, connections, cx);
            }

            Job::Despawn(enemy) => director.despawn(enemy, cx),
            Job::PlayVictory => director.play_victory(timelines, cx),
            Job::Restart => {
                combat.clear_zones(connections, cx);
                director.begin(timelines, cx);
            }
        }
    }

    fn handle_event(&mut self, emitter: Emitter, event: Event) {
        let Room { cx, timelines, combat, director, snapshots, recorder, limits } = self;
        let (from, Timelines { connections, leases }) = (emitter.player(), &mut *timelines);
        cx.notes.add(|| Note::Event(event.clone()));
        connections.show_event(&event, cx);
        match event {
            Event::Granted(_) => {}
            Event::Released(agent) => {
                leases.hand_off(from, *agent, connections, snapshots, cx);
            }
            Event::SwingBegun(swing) => combat.spread_swing(swing, timelines, cx),
            Event::Committed(hazard) => {
                recorder.add_hazard(&hazard, cx);
                combat.spread_hazard(from, hazard, timelines, cx);
            }
            Event::HazardEnded(hazard, at) => combat.end_hazard(from, hazard, at, connections, cx),
            Event::Strike(strike) => {
                if let Emitter::Mirror { player, view } = emitter {
                    combat.rewind_strike(player, view, &strike, timelines, cx);
                }
            }
            Event::Touched(strike, body, part) => {
                if let Emitter::Mirror { player, view } = emitter {
                    combat.check_touch(player, view, &strike, (body, part), timelines, cx);
                }
            }
            Event::Verdict(victim, verdict) => {
                recorder.add_verdict(victim, verdict, cx);
                combat.confirm(emitter, victim, verdict, timelines, cx);
                if let (BodyId::Enemy(enemy), BodyId::Player(_), 1..) =
                    (victim, verdict.attack.by, verdict.damage)
                {
                    director.note_hurt(enemy);
                }
            }
            Event::Aided(body, aid) => combat.confirm_aid(body, aid, timelines, cx),
            Event::Harmed(body, damage) => {
                if let BodyId::Enemy(enemy) = body {
                    combat.credit(enemy, None, damage, timelines);
                }
            }
            Event::Poisoned { enemy, by, lost } => {
                combat.credit(enemy, by, lost, timelines);
                if by.is_some() {
                    director.note_hurt(enemy);
                }
            }
            Event::Limit(body, limit) => limits.report(body, limit, timelines, cx),
            Event::Died(body) => {
                combat.report_death(body, timelines, cx);
                director.note_death(body, timelines, cx);
            }
            Event::Revived(player) => director.note_revival(player, timelines, cx),
            Event::Raising { by, at, radius, percent } => {
                encounter::raise_allies(by, at, radius, percent, timelines, cx);
            }
            Event::Noise(noise) if from.is_some() => leases.hear(&noise, cx),
            Event::Noise(_) => {}
            Event::Restored(enemy) => {
                combat.forget_enemy(enemy);
                cx.publish(Happening::Restored { enemy });
            }
            Event::Removed(enemy) => {
                leases.remove(enemy);
                combat.forget_enemy(enemy);
                director.note_removal(enemy, cx);
            }
            Event::Effect(enemy, effect) => director.serve_effect(enemy, effect, timelines, cx),
            Event::Violation(violation) => {
                if let Some(seat) = from.and_then(|player| connections.seat_mut(player)) {
                    seat.flag(violation.into(), cx);
                }
            }
        }
    }
}
