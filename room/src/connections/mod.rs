//! The players: their seats, their connections, and the mirror of each one's timeline. Also the
//! spectators, and the messages that pass between them all.

mod conduct;
mod departed;
mod frames;
mod image;
mod joining;
mod link;
mod mail;
mod mirror;
mod orders;
mod presence;
mod remains;
mod save;
mod seat;
mod spectators;
mod stalls;
mod stream;

use std::collections::VecDeque;

use aggro_protocol::control::CloseReason;
use aggro_protocol::item::{Item, News};
use aggro_protocol::mail::Allowance;
use aggro_protocol::pose::Pose;
use aggro_protocol::uplink::Uplink;
use aggro_sim::id::PlayerId;
use departed::Departed;
pub(crate) use image::Image;
pub use joining::{Entry, JoinError, MAX_NAME_BYTES};
pub use link::LinkId;
pub(crate) use mail::Addressee;
pub(crate) use seat::Seat;
pub(crate) use spectators::Spectator;

use crate::context::Context;

/// What a room asks of its transport.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    Datagram(LinkId, Vec<u8>),
    Close(LinkId, CloseReason),
}

#[derive(Default)]
pub(crate) struct Connections {
    /// In order of id.
    seats: Vec<Seat>,
    spectators: Vec<Spectator>,
    departed: Departed,
    backend_allowance: Allowance,
    next_player: u32,
    next_link: u32,
    outputs: VecDeque<Output>,
    /// The latest packet from a player, whose lists the next one reuses.
    packet: Uplink,
}

impl Connections {
    /// Everyone who has a place, present or not, in order of id.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn seats_mut(&mut self) -> &mut [Seat] {
        &mut self.seats
    }

    fn index(&self, player: PlayerId) -> Option<usize> {
        self.seats.binary_search_by_key(&player, Seat::id).ok()
    }

    pub fn seat(&self, player: PlayerId) -> Option<&Seat> {
        self.index(player).map(|index| &self.seats[index])
    }

    pub fn seat_mut(&mut self, player: PlayerId) -> Option<&mut Seat> {
        self.index(player).map(|index| &mut self.seats[index])
    }

    pub fn seat_named(&self, name: &str) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.name == name)
    }

    /// The player whose connection this is, until it ends.
    pub fn player_on(&self, link: LinkId) -> Option<PlayerId> {
        let is_theirs = |seat: &&Seat| seat.link.as_ref().is_some_and(|own| own.id == link);
        self.seats.iter().find(is_theirs).map(Seat::id)
    }

    pub fn name(&self, player: Option<PlayerId>) -> Option<String> {
        Some(self.seat(player?)?.name.clone())
    }

    pub fn announce(&mut self, news: News) {
        let item = Item::News(news);
        self.seats.iter_mut().for_each(|seat| seat.tell(&item));
        self.tell_spectators(&item);
    }

    /// Sends a player their unacknowledged items, and a snapshot of these weighted poses.
    pub fn transmit(&mut self, player: PlayerId, poses: &[(&Pose, u32)], cx: &mut Context) {
        let Some(seat) = self.index(player).map(|index| &mut self.seats[index]) else { return };
        let frames = seat.mirror().map(|mirror| (seat.epoch, mirror.newest_frame()));
        let Some(link) = &mut seat.link else { return };
        let is_sent = link.transmit(frames, poses, &mut seat.mailbox, &mut self.outputs, cx);
        if let Some(mirror) = seat.mirror_mut().filter(|_| is_sent) {
            mirror.note_snapshot(cx.now);
        }
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }
}
