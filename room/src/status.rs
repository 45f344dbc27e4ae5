//! A room as an operator reads it.

use aggro_protocol::item::Closure;
use aggro_sim::codec;
use aggro_sim::hit::Outcome;
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::math::{Angle, Vec3};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Timeline;
use serde::Serialize;

use crate::room::Room;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub tick: Tick,
    pub players: Vec<PlayerStatus>,
    /// In order of id.
    pub enemies: Vec<EnemyStatus>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerStatus {
    pub id: PlayerId,
    pub name: String,
    pub present: bool,
    pub health: i32,
    pub position: Vec3,
    pub facing: Angle,
    /// From a snapshot to its acknowledgement. `None` without a connection.
    pub round_trip_ms: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnemyStatus {
    pub id: EnemyId,
    pub kind: String,
    /// A player's name; `None` is the server.
    pub master: Option<String>,
    /// A player's name; `None` if its target is no player.
    pub target: Option<String>,
    pub health: i32,
    pub position: Vec3,
    pub facing: Angle,
}

/// Totals since the room began.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counters {
    /// Grants issued.
    pub handoffs: u64,
    /// Enemies taken from closed timelines.
    pub takeovers: u64,
    /// Releases that went to the server because their receiver was absent or backed up.
    pub deferred_grants: u64,
    /// Orders that followed an enemy to its next timeline.
    pub reissued_orders: u64,
    pub rewound_hits: u64,
    pub hazards: u64,
    /// Times that a swing was not judged further because its master lagged.
    pub held_back_hazards: u64,
    /// Verdicts on players.
    pub hits: u64,
    pub evades: u64,
    pub guards: u64,
    pub parries: u64,
    pub misses: u64,
    pub absent_verdicts: u64,
    pub stalls_past_budget: u64,
    /// Timelines closed, by cause.
    pub closed_behind: u64,
    pub closed_unapplied: u64,
    pub closed_view: u64,
    pub closed_disconnected: u64,
    pub desyncs: u64,
    pub offences: u64,
    /// Times that a player was reported for stalling more than three times in a minute.
    pub unstable: u64,
    /// Times that an enemy found no path, or made no progress along one.
    pub routes_given_up: u64,
    /// Packets with frames of a closed timeline.
    pub stale_packets: u64,
    /// Datagram payload.
    pub bytes_in: u64,
    pub bytes_out: u64,
}

impl Counters {
    pub(crate) fn count_verdict(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Hit => &mut self.hits,
            Outcome::Evaded => &mut self.evades,
            Outcome::Guarded => &mut self.guards,
            Outcome::Parried => &mut self.parries,
            Outcome::Missed => &mut self.misses,
        } += 1;
    }

    pub(crate) fn count_closure(&mut self, cause: Closure) {
        *match cause {
            Closure::Behind => &mut self.closed_behind,
            Closure::Unapplied => &mut self.closed_unapplied,
            Closure::View => &mut self.closed_view,
            Closure::Disconnected => &mut self.closed_disconnected,
            Closure::Desync => &mut self.desyncs,
        } += 1;
    }
}

impl Room {
    pub fn status(&self) -> Status {
        let players = self.seats.iter().map(|seat| PlayerStatus {
            id: seat.id,
            name: seat.name.clone(),
            present: seat.mirror().is_some(),
            health: seat.player().body.health,
            position: seat.player().position(),
            facing: seat.player().body.facing,
            round_trip_ms: seat.link.as_ref().map(|link| link.round_trip_ms()),
        });
        let enemies = self.leases.iter().filter_map(|(id, lease)| {
            let agent = self.agent(*id)?;
            Some(EnemyStatus {
                id: *id,
                kind: agent.data(self.stage.content()).name.clone(),
                master: self.name_of(lease.master),
                target: self.name_of(agent.focus.target.and_then(BodyId::player)),
                health: agent.body.health,
                position: agent.body.position(),
                facing: agent.body.facing,
            })
        });
        Status { tick: self.tick, players: players.collect(), enemies: enemies.collect() }
    }

    /// Of everyone who has a place, present or not.
    pub fn player_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.seats.iter().map(|seat| seat.name.as_str())
    }

    pub fn enemy_count(&self) -> usize {
        self.leases.len()
    }

    /// The server's copy of a present player's timeline.
    pub fn mirror(&self, player: PlayerId) -> Option<&Timeline> {
        Some(&self.seats[self.seat_of(player)?].mirror()?.timeline)
    }

    /// A digest of every player and enemy, and of who masters what.
    pub fn state_hash(&self) -> u64 {
        let room = (self.tick, self.dice, self.feed.last(), &self.own.world, &self.director);
        let start = codec::checksum(&room);
        let players = (self.seats.iter())
            .fold(start, |sum, seat| codec::checksum(&(sum, seat.epoch, seat.player())));
        self.agent_sets().fold(players, |sum, (master, agents)| {
            agents.iter().fold(sum, |sum, enemy| codec::checksum(&(sum, master, enemy)))
        })
    }
}
