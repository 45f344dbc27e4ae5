//! Confirmed events, in order, for the game's backend to read by cursor.

use std::collections::VecDeque;

use aggro_protocol::item::Closure;
use aggro_sim::brain::Number;
use aggro_sim::hit::Outcome;
use aggro_sim::id::EnemyId;
use aggro_sim::player::Violation;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use serde::{Serialize, Serializer, ser};

/// Players whose damage to one enemy is kept by name. Any more count as nobody's.
const MAX_SHARES: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// Rises by one, from 1.
    pub id: u64,
    pub tick: Tick,
    #[serde(flatten)]
    pub what: Happening,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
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
        #[serde(serialize_with = "decimal")]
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
}

fn decimal<S: Serializer>(number: &Number, out: S) -> Result<S::Ok, S::Error> {
    let exact: serde_json::Number = number.to_string().parse().map_err(ser::Error::custom)?;
    exact.serialize(out)
}

/// A body by name. The name or the kind is missing if the body has since left the room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Who {
    Player { player: Option<String> },
    Enemy { enemy: EnemyId, kind: Option<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Departure {
    Quit,
    TimedOut,
    Kicked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// `None` is damage that no player dealt.
    pub player: Option<String>,
    pub damage: u64,
    pub percent: u8,
}

/// The damage that one enemy has taken, by dealer.
#[derive(Default)]
pub(crate) struct Ledger(Vec<(Option<String>, u64)>);

impl Ledger {
    pub fn add(&mut self, player: Option<&String>, damage: i32) {
        let Ok(damage @ 1..) = u64::try_from(damage) else { return };
        let find = |player| self.0.iter().position(|(known, _)| known.as_ref() == player);
        let player = player.filter(|_| self.0.len() < MAX_SHARES || find(player).is_some());
        match find(player) {
            Some(at) => self.0[at].1 += damage,
            None => self.0.push((player.cloned(), damage)),
        }
    }

    pub fn shares(&self) -> Vec<Share> {
        let total: u64 = self.0.iter().map(|(_, damage)| damage).sum();
        // Rounding the running sum, rather than each share, leaves no remainder.
        let (mut so_far, mut given) = (0, 0);
        let share = |(player, damage): &(Option<String>, u64)| {
            so_far += damage;
            let percent = ((so_far * 100 + total / 2) / total) as u8 - given;
            given += percent;
            Share { player: player.clone(), damage: *damage, percent }
        };
        self.0.iter().map(share).collect()
    }
}

/// A reader has fallen behind the events that are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("events before {oldest} are no longer kept; read again after {}", oldest - 1)]
pub struct CursorExpired {
    pub oldest: u64,
}

pub struct Feed {
    events: VecDeque<Event>,
    kept: usize,
    last: u64,
    /// When a stuck enemy may next be reported.
    stuck_due: Tick,
}

impl Feed {
    pub(crate) fn new(kept: usize) -> Feed {
        Feed { events: VecDeque::new(), kept: kept.max(1), last: 0, stuck_due: Tick(0) }
    }

    pub(crate) fn push(&mut self, tick: Tick, what: Happening) {
        if self.events.len() == self.kept {
            self.events.pop_front();
        }
        self.last += 1;
        self.events.push_back(Event { id: self.last, tick, what });
    }

    pub(crate) fn may_report_stuck(&mut self, now: Tick) -> bool {
        let is_due = self.stuck_due <= now;
        if is_due {
            self.stuck_due = now + TICKS_PER_SECOND;
        }
        is_due
    }

    /// The id of the newest event; zero before the first.
    pub fn last(&self) -> u64 {
        self.last
    }

    /// Every event that is still kept.
    pub fn kept(&self) -> impl Iterator<Item = &Event> {
        self.events.iter()
    }

    /// The events after the one whose id is `cursor`.
    pub fn after(&self, cursor: u64) -> Result<impl Iterator<Item = &Event>, CursorExpired> {
        let dropped = self.last - self.events.len() as u64;
        let skip = cursor.min(self.last).checked_sub(dropped);
        Ok(self.events.range(skip.ok_or(CursorExpired { oldest: dropped + 1 })? as usize..))
    }
}
