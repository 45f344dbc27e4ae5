//! How a player gets a seat and a connection, and gives them up.

use aggro_protocol::control::CloseReason;
use aggro_protocol::item::{Closure, Item, News};
use aggro_protocol::mail::Position;
use aggro_sim::id::PlayerId;
use aggro_sim::level::{Gates, Spot};
use aggro_sim::pack::UnknownName;
use aggro_sim::player::{Player, Stats};
use serde::{Deserialize, Serialize};

use super::link::Link;
use super::{Addressee, Connections, LinkId, Output, Seat};
use crate::context::Context;
use crate::feed::{Departure, Happening};
use crate::gear::{self, Gear, GearError};
use crate::work::Job;

/// The length of a player's name: 42 characters of Japanese, and all that fits a name in the C ABI.
pub const MAX_NAME_BYTES: usize = 127;

/// Who asks to join.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// Only an entry with the same name and identity can resume this player. A recording holds it,
    /// so pass the hash of a secret.
    pub identity: [u8; 32],
    /// Without one, the pack's first.
    pub class: Option<String>,
    pub stats: Stats,
    pub gear: Gear,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JoinError {
    #[error("the room is full: it takes {0} players")]
    Full(usize),
    #[error("the name {0:?} belongs to another player in this room")]
    NameTaken(String),
    #[error("a player's name has 1 to {MAX_NAME_BYTES} bytes, and no control characters")]
    BadName,
    #[error(transparent)]
    Class(#[from] UnknownName),
    #[error(transparent)]
    Gear(#[from] GearError),
    #[error("this server takes no spectators")]
    NoSpectators,
    #[error("the room is full: it takes {0} spectators")]
    SpectatorsFull(usize),
}

pub(super) fn check_name(name: &str) -> Result<(), JoinError> {
    let is_plain = (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control);
    if is_plain { Ok(()) } else { Err(JoinError::BadName) }
}

impl Connections {
    /// Seats a player at `entrance`, or ends the old connection of one who still has a seat. A
    /// refusal changes nothing.
    pub fn admit(
        &mut self,
        entry: &Entry,
        entrance: impl Fn(PlayerId, &Context) -> Spot,
        cx: &mut Context,
    ) -> Result<PlayerId, JoinError> {
        let name = &entry.name;
        if let Some(seat) = self.seat_named(name) {
            if seat.identity != entry.identity {
                return Err(JoinError::NameTaken(name.clone()));
            }
            let player = seat.id;
            self.hang_up(player, Some(CloseReason::Replaced), cx);
            return Ok(player);
        }
        check_name(name)?;
        if self.seats.len() >= cx.settings.max_players {
            return Err(JoinError::Full(cx.settings.max_players));
        }
        let content = cx.stage.content();
        let class = UnknownName::look_up(&content.classes, "class", entry.class.as_deref())?;
        let gear = gear::resolve(&entry.gear, content)?;
        let newcomer = |id| {
            let mut player = Player::new(content, id, class, entry.stats, entrance(id, cx));
            player.gear.clone_from(&gear);
            player
        };
        let returning = self.departed.reseat(entry, |seat| newcomer(seat.id), content, cx.now);
        let seat = returning.unwrap_or_else(|| {
            self.next_player += 1;
            let player = newcomer(PlayerId(self.next_player - 1));
            Seat::new(player, name.clone(), entry.identity, cx.now)
        });
        let id = seat.id;
        self.seats.insert(self.seats.partition_point(|other| other.id < id), seat);
        self.announce(News::Joined(id, name.clone()));
        cx.publish(Happening::Joined { player: name.clone() });
        Ok(id)
    }

    /// Makes a connection, which starts with who is here.
    pub(super) fn open_link(&mut self, cx: &Context) -> Link {
        let id = LinkId(self.next_link);
        self.next_link = self.next_link.wrapping_add(1);
        let mut link = Link::new(id, cx.now);
        for other in &self.seats {
            link.push(&Item::News(News::Joined(other.id, other.name.clone())));
        }
        link
    }

    /// Gives an absent player a new connection and a reset, and says where their letters stand.
    pub fn connect(&mut self, player: PlayerId, gates: Gates, cx: &Context) -> (LinkId, Position) {
        let link = self.open_link(cx);
        let (id, Some(seat)) = (link.id, self.seat_mut(player)) else {
            return (link.id, Position::default());
        };
        seat.link = Some(link);
        seat.offer_reset(None, gates);
        (id, seat.mailbox.channel.restart())
    }

    /// Ends a player's connection and their timeline. With a `reason`, the transport closes it.
    pub fn hang_up(&mut self, player: PlayerId, reason: Option<CloseReason>, cx: &mut Context) {
        let Some(seat) = self.seat_mut(player) else { return };
        let link = seat.link.take();
        seat.close(Closure::Disconnected, cx);
        self.outputs.extend(link.zip(reason).map(|(link, reason)| Output::Close(link.id, reason)));
    }

    /// Hangs up on a player, and gives up their seat once their enemies are safe and their orders
    /// applied.
    pub fn remove(
        &mut self,
        player: PlayerId,
        departure: Departure,
        reason: Option<CloseReason>,
        cx: &mut Context,
    ) {
        self.hang_up(player, reason, cx);
        cx.work.extend([Job::PassOnOrders(player), Job::Unseat(player, departure)]);
    }

    pub fn unseat(&mut self, player: PlayerId, reason: Departure, cx: &mut Context) {
        self.return_mail(Addressee::Player(player), cx);
        let Some(seat) = self.index(player).map(|index| self.seats.remove(index)) else { return };
        self.announce(News::Left(player));
        cx.publish(Happening::Left { player: seat.name.clone(), reason });
        self.departed.add(seat);
    }

    /// Whoever has left will be whole if they come back.
    pub fn forget_departed_bodies(&mut self) {
        self.departed.forget_bodies();
    }
}
