//! What a game reacts to.

use std::ffi::c_char;

use aggro_sdk::event::{Closure, Contact, Event, Outcome};
use aggro_sdk::{BodyId, Client};

use crate::display::{AggroAttack, AggroBody, AggroVec3};
use crate::handle::{AggroClient, with};
use crate::memory::{self, Out, Versioned};
use crate::message::AggroSendFailure;
use crate::names::number;
use crate::status::AggroStatus;
use crate::{AGGRO_MAX_MESSAGE, AGGRO_MAX_NAME, AggroBool};

#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AggroEventKind {
    #[default]
    None = 0,
    /// An attack by or on this player has ended, on this screen. The same `contact` later comes
    /// back confirmed or retracted. In all three, `body` is the victim and `value` the damage.
    Predicted = 1,
    /// The server's verdict. A contact that was never predicted has a `contact` of its own.
    Confirmed = 2,
    Retracted = 3,
    /// This player has become the master of `body`, or has ceased to be.
    Granted = 4,
    Released = 5,
    /// The server closed this player's timeline, and play goes on from its copy. `text` is why:
    /// behind, unapplied, view, desync or disconnected.
    Reset = 6,
    /// The player `body` has joined, with the name `text`.
    Joined = 7,
    Left = 8,
    Died = 9,
    /// A dead player lives again, by a revival or a respawn.
    Revived = 10,
    /// The encounter has begun. A new connection is told this, the wave, the phases and the ending.
    Started = 11,
    /// The wave `value` has begun. Waves count from 1.
    Wave = 12,
    /// The boss `body` has entered the phase named `text`.
    Phase = 13,
    Won = 14,
    Wiped = 15,
    /// The encounter has been set up again, and waits to start.
    Restarted = 16,
    /// The enemy `body` gave the pack's signal named `text`, with `value` in thousandths.
    Custom = 17,
    /// The server's word that `hit`, by or on this player, has reached the ally `body`, and healed `value`.
    Aided = 18,
    /// The `part` of the enemy `body`, named `text`, is broken or severed, which happens to it once.
    Broke = 19,
    /// One pellet of a ray by `body` has come into view, from `muzzle` to `point`. Draw its tracer.
    Fired = 20,
    /// The game's own message has arrived, in the first `value` bytes of `data`. The server vouches
    /// that `body` sent it, and nobody is the backend. The sender may have put anything in it.
    Message = 21,
    /// This client's `message` did not reach the player `body`, or if that is nobody, perhaps the room.
    Undelivered = 22,
    /// `value` messages for this client were dropped here, because too many were waiting.
    MessagesMissed = 23,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AggroOutcome {
    #[default]
    None = 0,
    Hit = 1,
    Evaded = 2,
    Guarded = 3,
    Parried = 4,
    Missed = 5,
}

/// Something that has happened in the fight. Fields that its kind does not use are zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AggroEvent {
    pub kind: AggroEventKind,
    pub value: i32,
    pub body: AggroBody,
    pub contact: u64,
    pub attack: AggroAttack,
    pub outcome: AggroOutcome,
    /// Which of the pack's hits the attack dealt: equal hits have equal ids.
    pub hit: u32,
    /// Whether the server judged the attack against the player's last body, after too many stalls.
    pub absent: AggroBool,
    pub text: [c_char; AGGRO_MAX_NAME],
    /// The part of `body` that was met, if it has parts, by its id in AGGRO_NAMES_PARTS.
    pub part: u32,
    /// The point of impact, to within 4 cm. A miss has none, nor has a hit on a body that is not shown.
    pub has_point: AggroBool,
    pub point: AggroVec3,
    pub muzzle: AggroVec3,
    /// The damage that a shield took instead. It and the next two are known when the damage is.
    pub shielded: i32,
    /// Whether the blow broke its victim's poise or guard, and whether it broke `part`.
    pub staggers: AggroBool,
    pub breaks: AggroBool,
    /// Whether the attack is one hit of a zone.
    pub by_zone: AggroBool,
    /// Whether a ray can hurt this player.
    pub hostile: AggroBool,
    /// The number that aggro_send_message() gave, and why that message was undelivered.
    pub message: u32,
    pub failure: AggroSendFailure,
    /// Whether a message was for this client alone.
    pub is_private: AggroBool,
    /// A message's bytes. One of AGGRO_MAX_MESSAGE bytes has no zero after it.
    pub data: [u8; AGGRO_MAX_MESSAGE],
}

impl Versioned for AggroEvent {
    const FIRST_SIZE: usize = 184;
}

impl Default for AggroEvent {
    fn default() -> AggroEvent {
        AggroEvent::new(AggroEventKind::None, None, 0, "")
    }
}

impl AggroEvent {
    fn new(kind: AggroEventKind, body: Option<BodyId>, value: i32, text: &str) -> AggroEvent {
        AggroEvent {
            kind,
            value,
            body: body.map(Into::into).unwrap_or_default(),
            text: memory::name(text),
            // SAFETY: the struct holds only numbers, and enums that have a zero.
            ..unsafe { std::mem::zeroed() }
        }
    }

    fn of_contact(kind: AggroEventKind, contact: Contact) -> AggroEvent {
        AggroEvent {
            contact: contact.id,
            attack: contact.attack.into(),
            outcome: match contact.outcome {
                Outcome::Hit => AggroOutcome::Hit,
                Outcome::Evaded => AggroOutcome::Evaded,
                Outcome::Guarded => AggroOutcome::Guarded,
                Outcome::Parried => AggroOutcome::Parried,
                Outcome::Missed => AggroOutcome::Missed,
            },
            hit: number(contact.hit),
            absent: contact.absent.into(),
            part: contact.part.map_or(0, number),
            has_point: contact.point().is_some().into(),
            point: contact.point().unwrap_or_default().into(),
            shielded: contact.shielded,
            staggers: contact.staggers.into(),
            breaks: contact.breaks.into(),
            by_zone: contact.by_zone.into(),
            ..AggroEvent::new(kind, Some(contact.victim), contact.damage, "")
        }
    }

    /// The ABI's form of an event, or `None` if the ABI has no kind for it.
    fn of(event: Event, client: &Client) -> Option<AggroEvent> {
        use AggroEventKind as Kind;
        let (enemy, player) = (|id| Some(BodyId::Enemy(id)), |id| Some(BodyId::Player(id)));
        let about = |kind, body| AggroEvent::new(kind, body, 0, "");
        Some(match event {
            Event::Predicted(contact) => AggroEvent::of_contact(Kind::Predicted, contact),
            Event::Confirmed(contact) => AggroEvent::of_contact(Kind::Confirmed, contact),
            Event::Retracted(contact) => AggroEvent::of_contact(Kind::Retracted, contact),
            Event::Granted(id) => about(Kind::Granted, enemy(id)),
            Event::Released(id) => about(Kind::Released, enemy(id)),
            Event::Reset(cause) => AggroEvent::new(Kind::Reset, None, 0, word(cause)),
            Event::Joined(id, name) => AggroEvent::new(Kind::Joined, player(id), 0, &name),
            Event::Left(id) => about(Kind::Left, player(id)),
            Event::Died(body) => about(Kind::Died, Some(body)),
            Event::Revived(id) => about(Kind::Revived, player(id)),
            Event::Started => about(Kind::Started, None),
            Event::Wave(wave) => AggroEvent::new(Kind::Wave, None, wave.into(), ""),
            Event::Phase(id, name) => AggroEvent::new(Kind::Phase, enemy(id), 0, &name),
            Event::Won => about(Kind::Won, None),
            Event::Wiped => about(Kind::Wiped, None),
            Event::Restarted => about(Kind::Restarted, None),
            Event::Custom { enemy: id, name, thousandths } => {
                AggroEvent::new(Kind::Custom, enemy(id), thousandths, &name)
            }
            Event::Aided(body, aid) => AggroEvent {
                attack: aid.attack.into(),
                hit: number(aid.hit),
                ..AggroEvent::new(Kind::Aided, Some(body), aid.healed, "")
            },
            Event::Broke(id, part) => AggroEvent {
                part: number(part),
                ..AggroEvent::new(Kind::Broke, enemy(id), 0, client.part_name(part).unwrap_or(""))
            },
            Event::Fired(beam) => AggroEvent {
                attack: beam.attack.into(),
                hit: number(beam.hit),
                has_point: true.into(),
                point: beam.end().into(),
                muzzle: beam.muzzle().into(),
                hostile: beam.hostile.into(),
                ..about(Kind::Fired, Some(beam.attack.by))
            },
            Event::Message(message) => AggroEvent {
                value: message.data.len() as i32,
                is_private: message.is_private.into(),
                data: std::array::from_fn(|at| message.data.get(at).copied().unwrap_or(0)),
                ..about(Kind::Message, message.from.and_then(player))
            },
            Event::Undelivered(lost) => AggroEvent {
                message: lost.id.0,
                failure: lost.cause.into(),
                ..about(Kind::Undelivered, lost.player.and_then(player))
            },
            Event::MessagesMissed(count) => AggroEvent::new(
                Kind::MessagesMissed,
                None,
                count.try_into().unwrap_or(i32::MAX),
                "",
            ),
            _ => return None,
        })
    }
}

fn word(cause: Closure) -> &'static str {
    match cause {
        Closure::Behind => "behind",
        Closure::Unapplied => "unapplied",
        Closure::View => "view",
        Closure::Desync => "desync",
        Closure::Disconnected => "disconnected",
    }
}

/// Takes the oldest event, or gives nothing. Only the newest 4,096 wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_poll_event(
    client: *mut AggroClient,
    event: *mut AggroEvent,
    size: usize,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let out = unsafe { Out::sized(event, size, 1, "event")? };
        let events = std::iter::from_fn(|| Some(AggroEvent::of(client.poll_event()?, client)));
        out.give(events.flatten().next())
    })
}
