//! When a player's timeline starts, and when a stall ends it.

use aggro_protocol::control::CloseReason;
use aggro_protocol::item::Closure;
use aggro_sim::id::{BodyId, PlayerId};
use aggro_sim::level::Gates;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{EnemyOrder, Event, Timeline};

use super::link::Link;
use super::mirror::{MAX_LEAD, Mirror};
use super::remains::Remains;
use super::seat::Presence;
use super::{Connections, Seat};
use crate::baseline;
use crate::context::Context;
use crate::feed::{Departure, Happening};
use crate::settings::MAX_STALL_TICKS;
use crate::work::{Emitter, Job};

impl Connections {
    /// Closes a player's timeline if it has stalled, and removes the player if their time is up.
    pub fn check_presence(&mut self, player: PlayerId, cx: &mut Context) {
        let Some(seat) = self.seat_mut(player) else { return };
        if seat.conduct.deserves_kick(cx.settings.kick_after) {
            let reason = CloseReason::Kicked("it broke the rules of the game".to_owned());
            return self.remove(player, Departure::Kicked, Some(reason), cx);
        }
        if seat.link.as_ref().is_some_and(|link| link.items.is_overrun()) {
            return self.hang_up(player, Some(CloseReason::Backlog), cx);
        }
        let (Some(limit), now) = (cx.settings.stall_ticks, cx.now) else { return };
        match &seat.presence {
            Presence::Present(mirror) => {
                let patience = seat.link.as_ref().map_or(MAX_STALL_TICKS, Link::patience);
                let (limit, more) = (seat.stalls.limit(limit, now), cx.lateness.allowance(now));
                if let Some(cause) = mirror.stall(now, limit + more, patience + more) {
                    seat.close(cause, cx);
                }
            }
            Presence::Absent { since, .. } if now.since(*since) >= cx.settings.grace_ticks => {
                self.remove(player, Departure::TimedOut, Some(CloseReason::GraceOver), cx);
            }
            Presence::Absent { .. } => {}
        }
    }

    /// Removes every player who has no connection, as if their grace had run out.
    pub fn time_out(&mut self, cx: &mut Context) {
        let gone = self.seats.iter().filter(|seat| seat.link.is_none() && seat.has_client());
        for player in gone.map(Seat::id).collect::<Vec<_>>() {
            self.remove(player, Departure::TimedOut, None, cx);
        }
    }
}

impl Seat {
    /// Starts an absent player's timeline, and its stall clock, from a packet that holds the frames
    /// `first` to `last`. If they are too old, the player is offered another reset.
    pub(super) fn open_if_timely(
        &mut self,
        first: Tick,
        last: Tick,
        gates: Gates,
        cx: &mut Context,
    ) {
        let (Presence::Absent { since, .. }, now) = (&self.presence, cx.now) else { return };
        if first > now + MAX_LEAD {
            return;
        }
        let limit = cx.settings.stall_ticks.map(|limit| self.stalls.limit(limit, now));
        // No tick is lived twice, and little is lived in hindsight, when nothing can hit back.
        let is_old = first <= *since || now.since(first) > MAX_STALL_TICKS;
        if limit.is_some_and(|limit| is_old || now.since(last) + 1 >= limit) {
            self.offer_reset(None, gates);
            return self.count_stall(Closure::Behind, cx);
        }
        self.open(first, cx);
    }

    /// Starts the timeline of a player who has no client, from the room's next tick.
    pub fn open_scripted(&mut self, gates: Gates, cx: &mut Context) {
        self.is_scripted = true;
        self.offer_reset(None, gates);
        self.open(cx.now + 1, cx);
    }

    fn open(&mut self, first: Tick, cx: &mut Context) {
        let rules = baseline::mode(&cx.settings).rules;
        let timeline = Timeline::new(&cx.stage, rules, self.player().clone(), first);
        self.awaited_until = Tick(0);
        self.presence = Presence::Present(Box::new(Mirror::new(timeline, &cx.settings, cx.now)));
        cx.publish(Happening::Present { player: self.name.clone() });
        cx.work.push(Job::GreetTimeline(self.id));
    }

    /// Queues the end of a present player's timeline, after any verdicts that they owe.
    pub(super) fn close(&mut self, cause: Closure, cx: &mut Context) {
        if self.is_present() {
            self.judge_withheld(cx);
            cx.work.push(Job::EndTimeline(self.id, cause));
        }
    }

    /// Withholding the frame that holds a hit must not make a player immortal, so past the budget
    /// of stalls the attacks under way are judged against their last body.
    fn judge_withheld(&mut self, cx: &mut Context) {
        let (Presence::Present(mirror), stage) = (&mut self.presence, &cx.stage) else { return };
        if cx.lateness.excuses(cx.now) {
            return;
        }
        let unapplied: Vec<_> = mirror.unapplied().cloned().collect();
        mirror.timeline.hold_every_hazard(stage, &unapplied);
        if !mirror.timeline.is_under_attack(stage) || !self.stalls.spend(cx.now) {
            return;
        }
        cx.counters.stalls_past_budget += 1;
        cx.counters.absent_verdicts +=
            cx.work.gather(Emitter::Absent { player: self.id }, |events| {
                mirror.timeline.judge_absent(stage, events);
                let is_verdict = |it: &&Event| matches!(it, Event::Verdict(BodyId::Player(_), _));
                events.iter().filter(is_verdict).count() as u64
            });
    }

    /// Makes the player absent, and queues their enemies for the server as they stand.
    pub fn end_timeline(&mut self, cause: Closure, gates: Gates, cx: &mut Context) {
        if !self.is_present() {
            return;
        }
        let now = cx.now;
        let absent = Presence::Absent { player: Box::new(self.player().clone()), since: now };
        let Presence::Present(mirror) = std::mem::replace(&mut self.presence, absent) else {
            return;
        };
        let enemies = self.give_up(Remains::take(*mirror), cx);
        self.offer_reset(Some(cause), gates);

        let player = self.name.clone();
        tracing::info!(?player, epoch = self.epoch.0, enemies, "timeline closed: {cause}");
        cx.publish(Happening::Absent { player, cause, enemies });
        if cause != Closure::Desync {
            self.count_stall(cause, cx);
        }
        cx.counters.count_closure(cause);
        cx.counters.takeovers += u64::from(enemies);
    }

    /// Queues what a closed timeline has left, and gives the number of its enemies.
    pub(super) fn give_up(&mut self, remains: Remains, cx: &mut Context) -> u32 {
        let Remains { mut player, holder, agents, enemy_orders, player_orders } = remains;
        let (now, enemies) = (cx.now, agents.len() as u32);
        cx.work.extend(agents.into_iter().map(|agent| Job::TakeOver(Box::new(agent))));
        cx.work.extend(holder.map(|enemy| Job::OrderEnemy(enemy, EnemyOrder::LetGo)));
        cx.work.extend(enemy_orders.into_iter().map(|(enemy, order)| Job::Reissue(enemy, order)));
        // Passed on to the next timeline, a player's order could be put off for ever by stalling.
        cx.work.gather(Emitter::Server, |events| {
            for order in &player_orders {
                order.apply(&mut player, cx.stage.content(), now, events);
            }
        });
        self.presence = Presence::Absent { player: Box::new(player), since: now };
        enemies
    }

    /// Reports a player who keeps stalling, which a bad link does as well as a cheat.
    fn count_stall(&mut self, cause: Closure, cx: &mut Context) {
        if !cx.lateness.excuses(cx.now) && self.stalls.is_worth_reporting(cx.now) {
            cx.counters.unstable += 1;
            cx.publish(Happening::Unstable { player: self.name.clone(), cause });
        }
    }
}
