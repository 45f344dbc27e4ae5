//! What the room does about each event of a server-side timeline.

use aggro_protocol::control::Authority;
use aggro_protocol::item::{Item, News};
use aggro_sim::hit::{Outcome, Verdict};
use aggro_sim::id::{BodyId, EnemyId};
use aggro_sim::math::Len;
use aggro_sim::senses::SwingBegun;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{EnemyOrder, Event, Stimulus};

use crate::audit::Note;
use crate::feed::{Happening, Who};
use crate::room::Room;

/// How far beyond a swing's reach an enemy hears that it has begun.
const SWING_NOTICE: Len = Len::metres(3);

/// The timeline that gave some events.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Server,
    /// A mirror, at a frame whose player was viewing `view`.
    Mirror {
        seat: usize,
        view: Tick,
    },
    /// A mirror that is being judged without its player.
    Absent {
        seat: usize,
    },
}

impl Source {
    pub fn seat(self) -> Option<usize> {
        match self {
            Source::Server => None,
            Source::Mirror { seat, .. } | Source::Absent { seat } => Some(seat),
        }
    }
}

impl Room {
    /// Acts on `events` and empties it. No seat is added or removed meanwhile.
    pub(crate) fn absorb(&mut self, source: Source, events: &mut Vec<Event>) {
        let from = source.seat();
        for event in events.drain(..) {
            self.note(|_| Some(Note::Event(event.clone())));
            match event {
                Event::Granted(_) => {}
                Event::Released(agent) => self.hand_off(from, *agent),
                Event::Committed(hazard) => self.spread_hazard(from, hazard),
                Event::HazardEnded(hazard, at) => self.end_hazard(from, hazard, at),
                Event::Verdict(victim, verdict) => self.confirm(source, victim, verdict),
                Event::SwingBegun(swing) => self.spread_swing(swing),
                Event::Strike(strike) => {
                    if let Source::Mirror { seat, view } = source {
                        self.rewind(seat, view, &strike);
                    }
                }
                Event::Harmed(body, damage) => {
                    if let Some(lease) = body.enemy().and_then(|enemy| self.leases.get_mut(&enemy))
                    {
                        lease.ledger.add(None, damage);
                    }
                }
                Event::Died(body) => self.mourn(body),
                Event::Revived(player) => self.player_revived(player),
                Event::Raising { by, at, radius, percent } => self.raise(by, at, radius, percent),
                Event::Removed(enemy) => {
                    self.leases.remove(&enemy);
                    self.enemy_removed(enemy);
                }
                Event::Effect(enemy, effect) => self.serve_effect(enemy, effect),
                Event::Violation(violation) => {
                    if let (Some(seat), Authority::Target) = (from, self.settings.authority) {
                        self.flag(seat, violation.into());
                    }
                }
            }
        }
    }

    fn confirm(&mut self, source: Source, victim: BodyId, verdict: Verdict) {
        self.note_verdict(victim, verdict);
        let attacker = verdict.attack.by;
        match victim {
            BodyId::Player(_) => self.confirm_on_player(source, verdict),
            BodyId::Enemy(enemy) => {
                let seat = attacker.player().and_then(|player| self.seat_of(player));
                if let Some(lease) = self.leases.get_mut(&enemy) {
                    lease.ledger.add(seat.map(|seat| &self.seats[seat].name), verdict.damage);
                }
                if let Some(seat) = seat {
                    self.seats[seat].tell(&Item::Verdict(victim, verdict));
                }
                if attacker.player().is_some() && verdict.damage > 0 {
                    self.note_hurt(enemy);
                }
            }
        }
        if matches!(verdict.outcome, Outcome::Hit | Outcome::Guarded | Outcome::Parried) {
            let (attacker, victim) = (self.who(attacker), self.who(victim));
            let (outcome, damage) = (verdict.outcome.into(), verdict.damage);
            self.feed.push(self.tick, Happening::Hit { attacker, victim, outcome, damage });
        }
    }

    fn confirm_on_player(&mut self, source: Source, verdict: Verdict) {
        let Some(index) = source.seat() else { return };
        self.counters.count_verdict(verdict.outcome);
        let seat = &mut self.seats[index];
        seat.tell(&match source {
            Source::Absent { .. } => Item::AbsentVerdict(verdict),
            _ => Item::Verdict(BodyId::Player(seat.id), verdict),
        });
        if self.settings.authority == Authority::Server && verdict.damage > 0 {
            let (body, build) = (&seat.player().body, seat.player().build(self.stage.content()));
            let forced =
                body.playing.filter(|now| [build.stagger, build.death].contains(&Some(now.motion)));
            seat.tell(&Item::Hurt { health: body.health, forced });
        }
        if let (Outcome::Parried, Some(enemy)) = (verdict.outcome, verdict.attack.by.enemy())
            && !self.runs_on(index, enemy)
        {
            self.order_enemy(enemy, EnemyOrder::Parried);
        }
    }

    /// Whether a mirror ran this enemy, with its grant applied, during its latest frame.
    pub(crate) fn runs_on(&self, index: usize, enemy: EnemyId) -> bool {
        let seat = &self.seats[index];
        // One released by that frame has left the agents, and its lease has not yet moved.
        self.leases.get(&enemy).is_some_and(|lease| lease.master == Some(seat.id))
            && seat
                .mirror()
                .map(|mirror| mirror.timeline.agents())
                .is_some_and(|agents| agents.is_granted(enemy) || agents.get(enemy).is_none())
    }

    /// Tells each other timeline with an enemy nearby that a player has begun an attack.
    fn spread_swing(&mut self, swing: SwingBegun) {
        let range = self.stage.content().motions[swing.motion].reach() + SWING_NOTICE;
        let at = swing.position.get();
        self.own.notice_swing(&self.stage, swing);
        for seat in self.seats.iter_mut().filter(|seat| seat.id != swing.by) {
            let mut enemies = seat.mirror().into_iter().flat_map(|m| m.timeline.agents().iter());
            let is_near = enemies.any(|(enemy, _)| enemy.body.position().within(at, range));
            drop(enemies);
            if is_near {
                seat.issue(Stimulus::Swing(swing), self.tick);
            }
        }
    }

    fn mourn(&mut self, body: BodyId) {
        let lease = body.enemy().and_then(|enemy| self.leases.get(&enemy));
        let shares = lease.map(|lease| lease.ledger.shares()).unwrap_or_default();
        self.feed.push(self.tick, Happening::Died { body: self.who(body), shares });
        self.announce(News::Died(body));
        if body.player().is_some() {
            self.outdate_worlds();
        }
        self.body_died(body);
    }

    pub(crate) fn who(&self, body: BodyId) -> Who {
        match body {
            BodyId::Player(player) => Who::Player { player: self.name_of(Some(player)) },
            BodyId::Enemy(enemy) => {
                let kind = self.leases.get(&enemy).map(|lease| lease.kind);
                let kind = kind.map(|kind| self.stage.content().kinds[kind].name.clone());
                Who::Enemy { enemy, kind }
            }
        }
    }
}
