//! Confirms each verdict and death to the players concerned, and to the backend.

use aggro_protocol::item::{Item, News};
use aggro_sim::brain::Number;
use aggro_sim::content::Spent;
use aggro_sim::hazard::Strike;
use aggro_sim::hit::{Aid, Blow, Outcome, Part, Verdict};
use aggro_sim::id::{BodyId, EnemyId, PartId, PlayerId};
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

    /// Lands a strike that a player says touched a body, on a part of it, if their screen could have shown that.
    pub fn check_touch(
        &mut self,
        player: PlayerId,
        view: Tick,
        strike: &Strike,
        touched: (BodyId, Option<PartId>),
        timelines: &Timelines,
        cx: &mut Context,
    ) {
        self.rewind.check_touch(player, view, strike, touched, timelines, cx);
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
                    let at = verdict.at.filter(|_| !Blow::is_plain(verdict.attack, verdict.part));
                    seat.tell(&Item::Verdict(victim, Verdict { at, ..verdict }));
                }
            }
        }
        if matches!(verdict.outcome, Outcome::Hit | Outcome::Guarded | Outcome::Parried) {
            let content = cx.stage.content();
            let at = verdict.at.map(|at| at.get()).unwrap_or_default();
            cx.work.push(Job::Publish(Happening::Hit {
                attacker: timelines.who(attacker, cx),
                victim: timelines.who(victim, cx),
                outcome: verdict.outcome.into(),
                damage: verdict.damage,
                part: verdict.part.map(|part| content.parts[part].clone()),
                point: [at.x, at.y, at.z].map(Number::from),
            }));
        }
        if let (Some(enemy), Some(part), true) = (victim.enemy(), verdict.part, verdict.breaks) {
            report_break(enemy, part, attacker, timelines, cx);
        }
        spend_modifiers(emitter, victim, verdict, timelines, cx);
    }

    /// Tells the giver, the receiver and the backend of a hit on an ally.
    pub fn confirm_aid(&self, body: BodyId, aid: Aid, timelines: &mut Timelines, cx: &mut Context) {
        let giver = Some(aid.attack.by).filter(|giver| *giver != body);
        for player in giver.into_iter().chain([body]).filter_map(BodyId::player) {
            if let Some(seat) = timelines.connections.seat_mut(player) {
                seat.tell(&Item::Aid(body, aid));
            }
        }
        let (giver, receiver) = (timelines.who(aid.attack.by, cx), timelines.who(body, cx));
        cx.work.push(Job::Publish(Happening::Aided { giver, receiver, healed: aid.healed }));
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

fn report_break(
    enemy: EnemyId,
    part: PartId,
    by: BodyId,
    timelines: &mut Timelines,
    cx: &mut Context,
) {
    let Some(kind) = timelines.leases.get(enemy).map(|lease| lease.kind()) else { return };
    timelines.connections.announce(News::Broke(enemy, part));
    let (content, by) = (cx.stage.content(), timelines.who(by, cx));
    let (kind, part) = (content.kinds[kind].name.clone(), content.parts[part].clone());
    cx.work.push(Job::Publish(Happening::Broke { enemy, kind, part, by }));
}

/// Tells an enemy that its swing has hit someone who is judged elsewhere, if that uses up a modifier.
fn spend_modifiers(
    emitter: Emitter,
    victim: BodyId,
    verdict: Verdict,
    timelines: &Timelines,
    cx: &mut Context,
) {
    if let (BodyId::Enemy(enemy), Part::Group(_)) = (verdict.attack.by, verdict.attack.part)
        && matches!(verdict.outcome, Outcome::Hit | Outcome::Guarded)
        && !emitter
            .player()
            .is_some_and(|it| victim.player().is_some() && timelines.runs_on(it, enemy))
        && let Some(agent) = timelines.agent(enemy)
        && agent.body.would_spend(Spent::Dealing, cx.stage.content())
    {
        cx.work.push(Job::OrderEnemy(enemy, EnemyOrder::Landed));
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
