//! Steps a fight of honest clients, and holds it to every invariant but convergence.

use aggro_protocol::MAX_DATAGRAM;
use aggro_protocol::control::{Authority, CloseReason};
use aggro_room::feed::Happening;
use aggro_room::{Breach, Note, Room};
use aggro_sim::timeline::MAX_HELD_SHOTS;
use serde::Serialize;

use super::continuity::{Continuity, Likeness};
use super::ledger::Ledger;
use super::lives::Lives;
use super::mirrors::Mirrors;
use super::parts::Parts;
use super::periods::Periods;
use super::shares::Shares;
use crate::fight::{Client, Fight};
use crate::observer::Mismatch;

/// The first nine are the invariants of `docs/guarantees.md`, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    #[error("each enemy is on one timeline, and lives each tick once")]
    OneLife,
    #[error("an honest client's timeline equals its mirror")]
    Mirror,
    #[error("no hit contradicts the display, and no swing hits twice")]
    Fairness,
    #[error("damage is applied once, and a body dies once")]
    Damage,
    #[error("every action gets exactly one exit")]
    Exit,
    #[error("a room is a pure function of its inputs")]
    Purity,
    #[error("every queue has a bound")]
    Bound,
    #[error("once the network heals, every view and lease converges")]
    Convergence,
    #[error("an event that a backend may have read is never undone or told again")]
    Finality,
    #[error("a room that goes on from a save loses nothing that the save held")]
    Resumption,
    #[error("a kill's shares add up to the damage that was dealt")]
    Shares,
    #[error("an agent survives its encoding")]
    RoundTrip,
    #[error("an honest player is never accused")]
    Innocence,
    #[error("a game's message arrives once and in order, and only where it was sent")]
    Messages,
    #[error("a spectator is in no party, and masters nothing")]
    Spectators,
    #[error("a part breaks once")]
    PartBreaksOnce,
    #[error("a zone hits a body once in each period")]
    ZonePeriod,
    #[error("no ray is confirmed through a wall")]
    Walls,
    #[error("nothing panics")]
    NoPanic,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{detail} (the rule: {rule})")]
pub struct Flaw {
    pub rule: Rule,
    pub detail: String,
}

impl Rule {
    pub(super) fn broken(self, detail: impl ToString) -> Flaw {
        Flaw { rule: self, detail: detail.to_string() }
    }

    pub(super) fn require(self, holds: bool, detail: impl FnOnce() -> String) -> Result<(), Flaw> {
        if holds { Ok(()) } else { Err(self.broken(detail())) }
    }
}

/// What is known of the room's past, which goes back with it to a save.
#[derive(Clone, Default)]
pub(super) struct Books {
    pub lives: Lives,
    pub ledger: Ledger,
    parts: Parts,
    pub periods: Periods,
    shares: Shares,
    continuity: Continuity,
}

pub struct Checker {
    pub(super) books: Books,
    mirrors: Mirrors,
    /// An uncompensated room promises neither fair hits nor equal timelines.
    pub(super) is_fair: bool,
}

impl Checker {
    /// For a fight that no one has joined yet. From now on, reach its room only through `fight`.
    pub fn new(fight: &mut Fight) -> Checker {
        fight.twin = Some(Room::new(fight.room.stage().clone(), fight.room.settings().clone()));
        fight.room.keep_notes();
        let (books, mirrors) = Default::default();
        let is_fair = fight.room.settings().authority != Authority::Server;
        Checker { books, mirrors, is_fair }
    }

    /// Goes back to the `books` of a save, and holds the room that has just been resumed to them.
    pub(super) fn resume(
        &mut self,
        fight: &mut Fight,
        books: &Books,
        saved: &Likeness,
    ) -> Result<(), Flaw> {
        (self.books, self.mirrors) = (books.clone(), Mirrors::default());
        self.books.lives.resume();
        self.books.ledger.resume();
        let notes = fight.room.take_notes();
        self.books.continuity.resume(saved, &fight.room, &notes)?;
        self.review(fight, &notes)?;
        // Every enemy is now on the server's timeline, which obeys at once.
        let waiting = self.books.ledger.awaited_by();
        Rule::Resumption
            .require(waiting.is_none(), || format!("an order on its way to {waiting:?} was lost"))
    }

    pub fn step(&mut self, fight: &mut Fight) -> Result<(), Flaw> {
        if fight.room.settings().authority != Authority::Server {
            fight
                .clients
                .iter_mut()
                .for_each(|client| _ = client.checksums.get_or_insert_default());
        }
        fight.step();
        let notes = fight.room.take_notes();
        self.review(fight, &notes)
    }

    pub(super) fn review(&mut self, fight: &mut Fight, notes: &[Note]) -> Result<(), Flaw> {
        fight.room.audit().map_err(|breach| match breach {
            Breach::Lease(_) | Breach::Ticks(_) => Rule::OneLife.broken(breach),
            Breach::Bound { .. } => Rule::Bound.broken(breach),
        })?;
        Rule::Bound.require(fight.longest <= MAX_DATAGRAM, || {
            format!("a datagram had {} bytes", fight.longest)
        })?;
        let Books { lives, ledger, parts, periods, shares, continuity } = &mut self.books;
        lives.review(&fight.room)?;
        self.mirrors.review(&mut fight.clients, notes, fight.room.now())?;
        parts.review(&fight.room, notes)?;
        periods.review(&fight.room, notes)?;
        ledger.review(&fight.room, notes)?;
        shares.review(&fight.room, notes)?;
        continuity.review(&fight.room, notes)?;
        fight.clients.iter().try_for_each(|client| self.review_client(client))?;
        review_twin(fight)?;
        Rule::Innocence.require(fight.room.counters().offences == 0, || {
            let mut events = fight.room.feed().kept().map(|event| &event.what);
            format!("{:?}", events.find(|what| matches!(what, Happening::Cheat { .. })))
        })
    }

    fn review_client(&self, client: &Client) -> Result<(), Flaw> {
        let (name, observer) = (&client.entry.name, &client.participant.observer);
        if let Some(CloseReason::Malformed(cause)) = &client.close_reason {
            return Err(Rule::Innocence.broken(format!("{name} was cut off: {cause}")));
        }
        let shots = client.session.latest().shots.len();
        Rule::Bound
            .require(shots <= MAX_HELD_SHOTS, || format!("{name} is shown {shots} shots"))?;
        Rule::Fairness.require(observer.repeated == 0, || {
            format!("{name} was told of two verdicts on one attack")
        })?;
        let report = observer.report();
        Rule::Walls.require(report.rays_through_walls == 0, || {
            let ray = observer.findings().find(|it| it.flaw == Mismatch::RayThroughWall);
            format!("{name} shot through a wall: {ray:?}")
        })?;
        Rule::Fairness.require(!self.is_fair || report.unfair_hits == 0, || {
            let unfair = observer.findings().find(|finding| finding.flaw.is_unfair());
            let unfair = unfair.map(|it| format!("{:?}: {}", it.attack, it.flaw));
            format!("{name} took an unfair hit, by {}", unfair.unwrap_or_default())
        })
    }
}

/// For a fight in which only the server falters.
pub(super) fn review_pauses(fight: &Fight) -> Result<(), Flaw> {
    let it = fight.room.counters();
    let closed = it.closed_behind + it.closed_unapplied + it.closed_view;
    Rule::Innocence.require(closed + it.unstable + it.absent_verdicts == 0, || {
        format!("a player was blamed for a pause of the server's: {it:?}")
    })
}

fn review_twin(fight: &Fight) -> Result<(), Flaw> {
    let Some(twin) = &fight.twin else { return Ok(()) };
    let room = &fight.room;
    let mut agent_sets = room.agent_sets().zip(twin.agent_sets());
    let is_same = !fight.twins_differ
        && room.counters() == twin.counters()
        && room.feed().last() == twin.feed().last()
        && agent_sets.all(|(ours, theirs)| ours.0 == theirs.0 && ours.1.iter().eq(theirs.1.iter()));
    Rule::Purity.require(is_same, || "a second room given the same calls differs".to_owned())
}
