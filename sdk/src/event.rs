//! What a game reacts to.

use aggro_client::event as inner;
use aggro_client::units::point;
use serde::{Deserialize, Serialize};

use crate::message::{Message, Undelivered};
use crate::node::Vec3;
use crate::{BodyId, EnemyId, HitId, PartId, PlayerId, Tick, stable_enum};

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
        /// The server's word that a hit on an ally, by or on this player, has reached this body.
        Aided(body: BodyId, aid: Aid),
        /// A part of an enemy is broken or severed, which happens to it once.
        Broke(enemy: EnemyId, part: PartId),
        /// A ray has come into view. It lasts one tick, so draw its tracer from this.
        Fired(beam: Beam),
        /// A game's own message has arrived.
        Message(message: Message),
        /// One of this client's messages did not reach one of its recipients.
        Undelivered(failure: Undelivered),
        /// This many messages for this client were dropped here, because too many were waiting.
        MessagesMissed(count: u32),
    }
}

/// What a hit on an ally did. Its shield shows in the receiver's figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Aid {
    pub attack: Attack,
    pub hit: HitId,
    /// The health gained.
    pub healed: i32,
}

#[doc(hidden)]
impl From<inner::Aid> for Aid {
    fn from(inner::Aid { attack, hit, healed }: inner::Aid) -> Aid {
        Aid { attack: attack.into(), hit, healed }
    }
}

/// One pellet of a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Beam {
    pub attack: Attack,
    pub hit: HitId,
    /// Whether the ray can hurt this player.
    pub hostile: bool,
    ends: [Vec3; 2],
}

impl Beam {
    pub fn muzzle(&self) -> [f32; 3] {
        point(self.ends[0])
    }

    /// Where a wall, a body or its range stopped the ray.
    pub fn end(&self) -> [f32; 3] {
        point(self.ends[1])
    }
}

#[doc(hidden)]
impl From<inner::Beam> for Beam {
    fn from(inner::Beam { attack, hit, from, to, hostile }: inner::Beam) -> Beam {
        Beam { attack: attack.into(), hit, hostile, ends: [from, to] }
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
    /// The damage that a shield took instead. It is known when `damage` is.
    pub shielded: i32,
    /// The part of the victim that was met, if it has parts.
    pub part: Option<PartId>,
    /// Whether the blow broke that part. It is known when `damage` is.
    pub breaks: bool,
    /// Whether the attack is one hit of a zone.
    pub by_zone: bool,
    at: Option<Vec3>,
}

impl Contact {
    /// The point of impact, to within 4 cm. A miss has none, nor has a hit on a body that is not
    /// displayed.
    pub fn point(&self) -> Option<[f32; 3]> {
        self.at.map(point)
    }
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
            shielded: contact.shielded,
            part: contact.part,
            breaks: contact.breaks,
            by_zone: matches!(contact.attack.part, inner::Part::Zone { .. }),
            at: contact.at,
        }
    }
}

/// One hit group of one motion, one shot, or one hit of a zone. It touches a body at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Attack {
    pub by: BodyId,
    /// When the motion began, the shot was launched, or the zone hit.
    pub start: Tick,
    pub part: Part,
}

#[doc(hidden)]
impl From<inner::Attack> for Attack {
    /// Games key projectiles by this, so a new field must not make two live attacks convert alike.
    fn from(inner::Attack { by, start, part }: inner::Attack) -> Attack {
        let age = if let inner::Part::Zone { age, .. } = part { age } else { 0 };
        Attack { by: by.into(), start: start + age.into(), part: part.into() }
    }
}

stable_enum! {
    /// Which of a motion's attacks an [`Attack`] is.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
    pub enum Part from inner::Part {
        /// A group of hitboxes, by its number.
        Group(group: u8),
        /// A projectile, a pellet or a zone, by its place among the motion's cues.
        Shot(cue: u8),
    }
    else { inner::Part::Zone { cue, .. } => Part::Shot(cue), }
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
