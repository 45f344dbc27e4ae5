//! What a room's backend is told.

#![allow(
    clippy::disallowed_types,
    reason = "serde's reader of tagged JSON names every kind of value"
)]

use aggro_protocol::item::Closure;
use aggro_sim::brain::Number;
use aggro_sim::hit::Outcome;
use aggro_sim::id::EnemyId;
use aggro_sim::player::Violation;
use aggro_sim::tick::Tick;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Content, Failure, Scope};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// Rises by one, from 1.
    pub id: u64,
    pub tick: Tick,
    #[serde(flatten)]
    pub what: Happening,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Happening {
    #[non_exhaustive]
    Joined {
        player: String,
    },
    #[non_exhaustive]
    Left {
        player: String,
        reason: Departure,
    },
    /// A timeline of the player's has started.
    #[non_exhaustive]
    Present {
        player: String,
    },
    /// The player's timeline was closed, and the server took over this many enemies.
    #[non_exhaustive]
    Absent {
        player: String,
        cause: Closure,
        enemies: u32,
    },
    /// An enemy has a new master. `None` is the server.
    #[non_exhaustive]
    Handoff {
        enemy: EnemyId,
        epoch: u32,
        from: Option<String>,
        to: Option<String>,
    },
    #[non_exhaustive]
    Hit {
        attacker: Who,
        victim: Who,
        outcome: Contact,
        damage: i32,
        /// The part of the victim that was hit, if it has parts.
        #[serde(skip_serializing_if = "Option::is_none")]
        part: Option<String>,
        /// The point of impact, in metres.
        #[serde(serialize_with = "decimals", deserialize_with = "read_decimals")]
        point: [Number; 3],
    },
    /// A hit on an ally has given them this much health, besides any shield or modifier.
    #[non_exhaustive]
    Aided {
        giver: Who,
        receiver: Who,
        healed: i32,
    },
    /// A part of an enemy is broken or severed, which happens to it once.
    #[non_exhaustive]
    Broke {
        enemy: EnemyId,
        kind: String,
        part: String,
        by: Who,
    },
    #[non_exhaustive]
    Died {
        body: Who,
        shares: Vec<Share>,
    },
    /// A dead player lives again, by a revival or a respawn.
    #[non_exhaustive]
    Revived {
        player: String,
    },
    /// `by` is the enemy whose add it is.
    #[non_exhaustive]
    Spawned {
        enemy: EnemyId,
        kind: String,
        by: Option<EnemyId>,
    },
    /// A command, a victory or a reset has removed an enemy.
    #[non_exhaustive]
    Despawned {
        enemy: EnemyId,
    },
    #[non_exhaustive]
    Phase {
        enemy: EnemyId,
        kind: String,
        phase: String,
    },
    /// A game event that a brain emitted, or the kind of a gimmick that it used.
    #[non_exhaustive]
    Custom {
        enemy: EnemyId,
        name: String,
        #[serde(serialize_with = "decimal", deserialize_with = "read_decimal")]
        value: Number,
    },
    /// An enemy could not get to where it was going. At most one a second for the room.
    #[non_exhaustive]
    Stuck {
        enemy: EnemyId,
        kind: String,
    },
    #[non_exhaustive]
    Gate {
        gate: String,
        closed: bool,
    },
    Started,
    /// Waves count from 1.
    #[non_exhaustive]
    Wave {
        wave: u16,
    },
    /// The director has begun a rest, or ended one. The pressure on the party is in percent.
    #[non_exhaustive]
    Pace {
        resting: bool,
        pressure: u8,
    },
    /// An enemy's leash has brought it home, and made it whole again.
    #[non_exhaustive]
    Restored {
        enemy: EnemyId,
    },
    Won,
    Wiped,
    /// The encounter has been set up again.
    Reset,
    /// The player has stalled more than three times in a minute. A bad link and a lag switch look the
    /// same, so this is no offence. At most one a second for each player.
    #[non_exhaustive]
    Unstable {
        player: String,
        cause: Closure,
    },
    /// At most one a second for each player; `total` counts them all.
    #[non_exhaustive]
    Cheat {
        player: String,
        offence: Offence,
        total: u32,
    },
    /// Something of this body's was put off or refused. At most one a second for each limit; `total`
    /// counts them all.
    #[non_exhaustive]
    Limit {
        limit: String,
        body: Who,
        total: u64,
    },
    /// A game's own message. Its sender is `player` or `spectator`, or with neither, the backend.
    #[non_exhaustive]
    Message {
        player: Option<String>,
        spectator: Option<String>,
        to: Scope,
        recipient: Option<String>,
        #[serde(flatten)]
        content: Content,
    },
    /// These messages of the backend's, by the ids of their events, did not reach a player or a
    /// spectator.
    #[non_exhaustive]
    Undelivered {
        player: Option<String>,
        spectator: Option<String>,
        messages: Vec<u64>,
        reason: Failure,
    },
    #[non_exhaustive]
    SpectatorJoined {
        spectator: String,
    },
    #[non_exhaustive]
    SpectatorLeft {
        spectator: String,
        reason: Departure,
    },
    /// The room goes on from a save, after a crash or a move to another server.
    Resumed,
}

/// Writes a number in whole units, as `2.5`, where its own serde form is in thousandths.
pub fn decimal<S: Serializer>(number: &Number, out: S) -> Result<S::Ok, S::Error> {
    let exact: serde_json::Number = number.to_string().parse().map_err(ser::Error::custom)?;
    exact.serialize(out)
}

pub fn decimals<S: Serializer>(numbers: &[Number; 3], out: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Exact(#[serde(serialize_with = "decimal")] Number);
    numbers.map(Exact).serialize(out)
}

fn read_decimal<'de, D: Deserializer<'de>>(input: D) -> Result<Number, D::Error> {
    let text = serde_json::Number::deserialize(input)?.to_string();
    Number::parse(&text).ok_or_else(|| de::Error::custom("a number is out of range"))
}

fn read_decimals<'de, D: Deserializer<'de>>(input: D) -> Result<[Number; 3], D::Error> {
    #[derive(Deserialize)]
    struct Exact(#[serde(deserialize_with = "read_decimal")] Number);
    Ok(<[Exact; 3]>::deserialize(input)?.map(|exact| exact.0))
}

/// A body by name. The name or the kind is missing if the body has since left the room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum Who {
    Player { player: Option<String> },
    Enemy { enemy: EnemyId, kind: Option<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Departure {
    Quit,
    TimedOut,
    Kicked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Contact {
    Hit,
    Guarded,
    Parried,
}

impl From<Outcome> for Contact {
    fn from(outcome: Outcome) -> Contact {
        match outcome {
            Outcome::Guarded => Contact::Guarded,
            Outcome::Parried => Contact::Parried,
            _ => Contact::Hit,
        }
    }
}

/// Something that no honest client does, however bad its link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Offence {
    Speed,
    OffFloor,
    /// A move that the player's class, meters or current motion do not allow.
    Action,
    /// A verdict that differs from the mirror's.
    Verdict,
    Checksum,
    /// A frame that leaves out stimuli which the client has acknowledged, or applies unsent ones.
    Stimulus,
    /// A view that goes back, or past the newest snapshot that the client has acknowledged.
    View,
    /// A frame of a timeline that the client knew to be closed.
    Epoch,
}

impl From<Violation> for Offence {
    fn from(violation: Violation) -> Offence {
        match violation {
            Violation::Speed => Offence::Speed,
            Violation::OffFloor => Offence::OffFloor,
            Violation::Action => Offence::Action,
        }
    }
}

/// One player's part in a kill. The percentages of a kill add up to 100.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Share {
    /// `None` is damage that no player dealt.
    pub player: Option<String>,
    pub damage: u64,
    pub percent: u8,
}
