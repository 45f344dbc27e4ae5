//! What a game reacts to.

use aggro_client::event as inner;
use serde::{Deserialize, Serialize};

use crate::{BodyId, EnemyId, HitId, PlayerId, Tick, stable_enum};

stable_enum! {
    /// Something that has happened in the fight, from [`Client::poll_event`](crate::Client::poll_event).
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Event from inner::Event {
        /// An attack by or on this player has ended, on this screen. The same `id` later comes back
        /// confirmed or retracted.
        Predicted(contact: Contact),
        /// The server's verdict. A contact that was never predicted has an `id` of its own.
        Confirmed(contact: Contact),
        /// The server did not agree with a prediction.
        Retracted(contact: Contact),
        /// This player has become an enemy's master.
        Granted(enemy: EnemyId),
        /// This player is no longer an enemy's master.
        Released(enemy: EnemyId),
        /// The server closed this player's timeline. Play goes on from the server's copy.
        Reset(cause: Closure),
        Joined(player: PlayerId, name: String),
        Left(player: PlayerId),
        Died(body: BodyId),
        /// A dead player lives again, by a revival or a respawn.
        Revived(player: PlayerId),
        /// The encounter has begun. A new connection is told this, the wave, the phases and the
        /// ending.
        Started,
        /// A wave has begun. Waves count from 1.
        Wave(wave: u16),
        /// A boss has entered the named phase.
        Phase(enemy: EnemyId, name: String),
        Won,
        Wiped,
        /// The encounter has been set up again, and waits to start.
        Restarted,
        /// A game event, by the name that the pack gave it, with its value.
        Custom { enemy: EnemyId, name: String, thousandths: i32 },
    }
}

/// How one attack ended for one body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contact {
    /// Pairs a prediction with its confirmation or retraction.
    pub id: u64,
    pub attack: Attack,
    pub victim: BodyId,
    pub hit: HitId,
    pub outcome: Outcome,
    /// The health lost. It is zero in a prediction against an enemy that someone else runs.
    pub damage: i32,
    /// Whether the blow broke its victim's poise or guard. It is known when `damage` is.
    pub staggers: bool,
    /// Whether the server judged the attack against the player's last body, after too many stalls
    /// under attack.
    pub absent: bool,
}

#[doc(hidden)]
impl From<inner::Contact> for Contact {
    fn from(contact: inner::Contact) -> Contact {
        Contact {
            id: contact.id,
            attack: contact.attack.into(),
            victim: contact.victim.into(),
            hit: contact.hit,
            outcome: contact.outcome.into(),
            damage: contact.damage,
            staggers: contact.staggers,
            absent: contact.absent,
        }
    }
}

/// One hit group of one motion, or one projectile. It touches a body at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Attack {
    pub by: BodyId,
    /// When the motion began, or the projectile was launched.
    pub start: Tick,
    pub part: Part,
}

#[doc(hidden)]
impl From<inner::Attack> for Attack {
    /// Games key projectiles by this, so a new field must not make two live attacks convert alike.
    fn from(inner::Attack { by, start, part }: inner::Attack) -> Attack {
        Attack { by: by.into(), start, part: part.into() }
    }
}

stable_enum! {
    /// Which of a motion's attacks an [`Attack`] is.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
    pub enum Part from inner::Part {
        /// A group of hitboxes, by its number.
        Group(group: u8),
        /// A projectile, by its place among the motion's cues.
        Shot(cue: u8),
    }
}

stable_enum! {
    /// What an attack did to a body.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    pub enum Outcome from inner::Outcome {
        Hit,
        Evaded,
        Guarded,
        Parried,
        Missed,
    }
}

impl From<Outcome> for aggro_room::feed::Contact {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Guarded => Self::Guarded,
            Outcome::Parried => Self::Parried,
            Outcome::Hit | Outcome::Evaded | Outcome::Missed => Self::Hit,
        }
    }
}

stable_enum! {
    /// Why a player's timeline was closed.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
    #[serde(rename_all = "snake_case")]
    pub enum Closure from aggro_protocol::item::Closure {
        #[error("its frames fell behind")]
        Behind,
        #[error("it left a stimulus unapplied")]
        Unapplied,
        #[error("its view left the allowed window")]
        View,
        #[error("it differed from its mirror")]
        Desync,
        #[error("its connection ended")]
        Disconnected,
    }
}
