//! Confirms each verdict and death to the players concerned, and to the backend.

use aggro_protocol::item::{Item, News};
use aggro_sim::hazard::Strike;
use aggro_sim::hit::{Outcome, Verdict};
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::EnemyOrder;

use super::Combat;
use super::ledger::Ledger;
use crate::baseline;
use crate::context::Context;
use crate::feed::Happening;
use crate::timelines::Timelines;
use crate::work::{Emitter, Job};

impl Combat {
    /// Tests a player's strike against the enemies that they do not run, as they saw them at `view`.
    pub fn rewind_strike(
        &mut self,
        player: PlayerId,
        view: Tick,
        strike: &Strike,
        timelines: &Timelines,
        cx: &mut Context,
    ) {
        self.rewind.judge(player, view, strike, timelines, cx);
    }

    /// Lands a strike that a player says touched `enemy`, if their screen could have shown that.
    pub fn check_touch(
        &mut self,
        player: PlayerId,
        view: Tick,
        strike: &Strike,
        enemy: EnemyId,
        timelines: &Timelines,
        cx: &mut Context,
    ) {
        self.rewind.check_touch(player, view, strike, enemy, timelines, cx);
    }

    pub fn confirm(
        &mut self,
        emitter: Emitter,
        victim: BodyId,
        verdict: Verdict,
        timelines: &mut Timelines,
        cx: &mut Context,
    ) {
        let attacker = verdict.attack.by;
        match victim {
            BodyId::Player(_) => confirm_on_player(emitter, verdict, timelines, cx),
            BodyId::Enemy(enemy) => {
                self.credit(enemy, attacker.player(), verdict.damage, timelines);
                let seat = attacker.player().and_then(|id| timelines.connections.seat_mut(id));
                if let Some(seat) = seat {
                    seat.tell(&Item::Verdict(victim, verdict));
                }
            }
        }
        if matches!(verdict.outcome, Outcome::Hit | Outcome::Guarded | Outcome::Parried) {
            let (attacker, victim) = (timelines.who(attacker, cx), timelines.who(victim, cx));
            let (outcome, damage) = (verdict.outcome.into(), verdict.damage);
            cx.work.push(Job::Publish(Happening::Hit { attacker, victim, outcome, damage }));
        }
    }

    /// Counts damage to an enemy toward the share of `dealer`, or toward nobody's.
    pub fn credit(
        &mut self,
        enemy: EnemyId,
        dealer: Option<PlayerId>,
        damage: i32,
        timelines: &Timelines,
    ) {
        if timelines.leases.get(enemy).is_some() {
            let seat = dealer.and_then(|player| timelines.connections.seat(player));
            self.ledgers.entry(enemy).or_default().add(
                dealer,
                seat.map(|seat| seat.name()),
                damage,
            );
        }
    }

    pub fn report_death(&self, body: BodyId, timelines: &mut Timelines, cx: &mut Context) {
        let ledger = body.enemy().and_then(|enemy| self.ledgers.get(&enemy));
        let shares = ledger.map(Ledger::shares).unwrap_or_default();
        let died = Happening::Died { body: timelines.who(body, cx), shares };
        timelines.broadcast(died, News::Died(body), cx);
    }
}

fn confirm_on_player(
    emitter: Emitter,
    verdict: Verdict,
    timelines: &mut Timelines,
    cx: &mut Context,
) {
    let Some(seat) = emitter.player().and_then(|id| timelines.connections.seat_mut(id)) else {
        return;
    };
    let player = seat.id();
    cx.counters.count_verdict(verdict.outcome);
    seat.tell(&match emitter {
        Emitter::Absent { .. } => Item::AbsentVerdict(verdict),
        _ => Item::Verdict(BodyId::Player(player), verdict),
    });
    if verdict.damage > 0
        && let Some(hurt) = baseline::hurt_notice(&cx.settings, seat.player(), cx.stage.content())
    {
        seat.tell(&hurt);
    }
    if let (Outcome::Parried, Some(enemy)) = (verdict.outcome, verdict.attack.by.enemy())
        && !timelines.runs_on(player, enemy)
    {
        cx.work.push(Job::OrderEnemy(enemy, EnemyOrder::Parried));
    }
}
