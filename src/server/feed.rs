//! What happens in a room, as its backend is told.

use aggro_room::feed as inner;
pub use aggro_room::feed::{Contact, Content, CursorExpired, Departure, Offence, Scope, Share};
use aggro_room::feed::{decimal, decimals};
use aggro_sdk::stable_enum;
use serde::Serialize;

use crate::event::Closure;
use crate::message::Failure;
use crate::node::Number;
use crate::{EnemyId, Tick};

/// One confirmed event. It serialises as the admin API's JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// The event's number in its room, which rises by one from 1.
    pub id: u64,
    pub tick: Tick,
    #[serde(flatten)]
    pub what: Happening,
}

impl Event {
    pub(super) fn of(event: inner::Event) -> Event {
        Event { id: event.id, tick: event.tick, what: event.what.into() }
    }
}

stable_enum! {
    /// What an [`Event`] reports.
    #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
    #[serde(tag = "type", rename_all = "snake_case")]
    #[non_exhaustive]
    pub enum Happening from inner::Happening {
        #[non_exhaustive]
        Joined { player: String },
        #[non_exhaustive]
        Left { player: String, reason: Departure },
        /// A timeline of the player's has started.
        #[non_exhaustive]
        Present { player: String },
        /// The player's timeline was closed, and the server took over this many enemies.
        #[non_exhaustive]
        Absent { player: String, cause: Closure, enemies: u32 },
        /// An enemy has a new master. `None` is the server.
        #[non_exhaustive]
        Handoff { enemy: EnemyId, epoch: u32, from: Option<String>, to: Option<String> },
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
            #[serde(serialize_with = "decimals")]
            point: [Number; 3],
        },
        #[non_exhaustive]
        Died { body: Who, shares: Vec<Share> },
        /// A dead player lives again, by a revival or a respawn.
        #[non_exhaustive]
        Revived { player: String },
        /// An enemy has appeared. `by` is the enemy whose add it is.
        #[non_exhaustive]
        Spawned { enemy: EnemyId, kind: String, by: Option<EnemyId> },
        /// A command, a victory or a reset has removed an enemy.
        #[non_exhaustive]
        Despawned { enemy: EnemyId },
        #[non_exhaustive]
        Phase { enemy: EnemyId, kind: String, phase: String },
        /// A game event that a brain emitted, or the kind of a gimmick that it used.
        #[non_exhaustive]
        Custom { enemy: EnemyId, name: String, #[serde(serialize_with = "decimal")] value: Number },
        /// An enemy could not get to where it was going. A room reports at most one a second.
        #[non_exhaustive]
        Stuck { enemy: EnemyId, kind: String },
        #[non_exhaustive]
        Gate { gate: String, closed: bool },
        Started,
        /// A wave has begun. Waves count from 1.
        #[non_exhaustive]
        Wave { wave: u16 },
        Won,
        Wiped,
        /// The encounter has been set up again.
        Reset,
        /// The player has stalled more than three times in a minute. A bad link and a lag switch look
        /// the same, so this is no offence. A room reports at most one a second for each player.
        #[non_exhaustive]
        Unstable { player: String, cause: Closure },
        /// The player's client did what no honest one does. A room reports at most one a second for
        /// each player, and `total` counts them all.
        #[non_exhaustive]
        Cheat { player: String, offence: Offence, total: u32 },
        /// A limit on a tick's work has put off or refused something of this body's. A room reports
        /// at most one a second for each limit, and `total` counts them all.
        #[non_exhaustive]
        Limit { limit: String, body: Who, total: u64 },
        /// A hit on an ally has given them this much health, besides any shield or modifier.
        #[non_exhaustive]
        Aided { giver: Who, receiver: Who, healed: i32 },
        /// A part of an enemy is broken or severed, which happens to it once.
        #[non_exhaustive]
        Broke { enemy: EnemyId, kind: String, part: String, by: Who },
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
        SpectatorJoined { spectator: String },
        #[non_exhaustive]
        SpectatorLeft { spectator: String, reason: Departure },
        /// The director has begun a rest, or ended one. The pressure on the party is in percent.
        #[non_exhaustive]
        Pace { resting: bool, pressure: u8 },
        /// An enemy's leash has brought it home, and made it whole again.
        #[non_exhaustive]
        Restored { enemy: EnemyId },
    /// The room goes on from a save, after a crash or a move to another server.
    Resumed,
    }
}

stable_enum! {
    /// A body by name. The name or the kind is missing if the body has since left the room.
    #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
    #[serde(untagged)]
    pub enum Who from inner::Who {
        Player { player: Option<String> },
        Enemy { enemy: EnemyId, kind: Option<String> },
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use aggro_client_sim::{Cheat, Conditions, Scenario, simulate};
    use aggro_room::Settings;
    use aggro_sim::pack::Stage;

    use super::*;

    /// Checks that `given` is in `served`, which may have gained fields that the stable type lacks.
    fn agrees(given: &serde_json::Value, served: &serde_json::Value) -> bool {
        match given.as_object() {
            Some(fields) => fields.iter().all(|(key, value)| agrees(value, &served[key])),
            None => given == served,
        }
    }

    #[test]
    fn an_event_serialises_as_the_admin_api_gives_it() {
        let pack = crate::pack::embedded(&Default::default()).unwrap();
        let stage = Stage::new(pack.into(), Some("skirmish"), None).unwrap();
        let scenario = Scenario {
            players: 4,
            seconds: 30,
            settings: Settings::default(),
            conditions: Conditions::rtt(60),
            dropouts: 1,
            cheat: "speed".parse::<Cheat>().ok(),
        };
        let (mut cursor, mut types) = (0, BTreeSet::new());
        simulate(stage, &scenario, |fight| {
            for event in fight.room.feed().after(cursor).unwrap() {
                cursor = event.id;
                let given = serde_json::to_value(Event::of(event.clone())).unwrap();
                let served = serde_json::to_value(event).unwrap();
                assert!(agrees(&given, &served), "{given} is not {served}");
                types.insert(given["type"].as_str().unwrap().to_owned());
            }
        })
        .unwrap();
        for expected in ["joined", "absent", "handoff", "hit", "died", "cheat"] {
            assert!(types.contains(expected), "no {expected} in {types:?}");
        }
    }

    #[test]
    fn a_custom_events_value_serialises_in_whole_units() {
        let custom =
            Happening::Custom { enemy: EnemyId(1), name: "loot".into(), value: Number(2500) };
        assert_eq!(serde_json::to_value(custom).unwrap()["value"], 2.5);
    }
}
