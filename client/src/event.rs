//! What a session reports. `aggro-sdk` converts these to types of its own, so they are free to change.

pub use aggro_protocol::item::Closure;
use aggro_protocol::item::News;
pub use aggro_sim::hit::{Aid, Attack, Outcome, Part};
use aggro_sim::id::{BodyId, EnemyId, HitId, PartId, PlayerId};
use aggro_sim::math::Vec3;

use crate::message::{Message, Undelivered};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// An attack by or on this player has ended, on this screen. The same `id` later comes back
    /// confirmed or retracted.
    Predicted(Contact),
    /// The server's verdict. A contact that was never predicted has an `id` of its own.
    Confirmed(Contact),
    Retracted(Contact),
    /// This player has become an enemy's master.
    Granted(EnemyId),
    Released(EnemyId),
    /// The server closed this player's timeline. Play goes on from the server's copy.
    Reset(Closure),
    Joined(PlayerId, String),
    Left(PlayerId),
    Died(BodyId),
    /// A dead player lives again, by a revival or a respawn.
    Revived(PlayerId),
    /// The encounter has begun. A new connection is told this, the wave, the phases and the ending.
    Started,
    /// Waves count from 1.
    Wave(u16),
    /// A boss has entered the named phase.
    Phase(EnemyId, String),
    Won,
    Wiped,
    /// The encounter has been set up again, and waits to start.
    Restarted,
    /// A game event, by the name that the pack gave it, with its value.
    Custom {
        enemy: EnemyId,
        name: String,
        thousandths: i32,
    },
    /// The server's word that a hit on an ally, by or on this player, has reached this body.
    Aided(BodyId, Aid),
    /// A part of an enemy is broken or severed.
    Broke(EnemyId, PartId),
    /// A ray has come into view.
    Fired(Beam),
    /// A game's own message has arrived.
    Message(Message),
    /// One of this client's messages did not reach one of its recipients.
    Undelivered(Undelivered),
    /// This many messages for this client were dropped here, because too many were waiting.
    MessagesMissed(u32),
}

/// One pellet of a ray, from its muzzle to what stopped it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beam {
    pub attack: Attack,
    pub hit: HitId,
    pub from: Vec3,
    pub to: Vec3,
    /// Whether the ray can hurt this player.
    pub hostile: bool,
}

/// How one attack ended for one body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contact {
    pub id: u64,
    pub attack: Attack,
    pub victim: BodyId,
    pub hit: HitId,
    pub outcome: Outcome,
    /// The health lost. It is zero in a prediction against an enemy that someone else runs.
    pub damage: i32,
    /// Whether the blow broke its victim's poise or guard. It is known when `damage` is.
    pub staggers: bool,
    /// Whether the server judged the attack against the player's last body, after too many stalls.
    pub absent: bool,
    /// The damage that a shield took instead. It is known when `damage` is.
    pub shielded: i32,
    /// The part of the victim that was met, if it has parts.
    pub part: Option<PartId>,
    /// Whether the blow broke that part. It is known when `damage` is.
    pub breaks: bool,
    /// The point of impact. A miss has none, nor has a hit on a body that is not on screen.
    pub at: Option<Vec3>,
}

impl From<News> for Event {
    fn from(news: News) -> Event {
        match news {
            News::Joined(player, name) => Event::Joined(player, name),
            News::Left(player) => Event::Left(player),
            News::Died(body) => Event::Died(body),
            News::Phase(enemy, name) => Event::Phase(enemy, name),
            News::Broke(enemy, part) => Event::Broke(enemy, part),
            News::Won => Event::Won,
            News::Wiped => Event::Wiped,
            News::Custom(enemy, name, value) => Event::Custom { enemy, name, thousandths: value.0 },
            News::Revived(player) => Event::Revived(player),
            News::Started => Event::Started,
            News::Wave(wave) => Event::Wave(wave),
            News::Reset => Event::Restarted,
        }
    }
}
