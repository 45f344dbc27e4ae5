//! Everyone's place in a room, without their connections.

use aggro_protocol::item::{Closure, Epoch};
use aggro_protocol::mail::Allowance;
use aggro_sim::agent::Agent;
use aggro_sim::player::Player;
use aggro_sim::tick::{Tick, ticks_from_ms};
use serde::{Deserialize, Serialize};

use super::conduct::Conduct;
use super::departed::Departed;
use super::mail::Mailbox;
use super::orders::Withheld;
use super::remains::Remains;
use super::seat::Presence;
use super::spectators::{Spectator, SpectatorImage};
use super::stalls::Stalls;
use super::{Connections, Seat};
use crate::context::Context;
use crate::feed::Happening;

/// How long the enemies of a resumed room keep their targets and their threat for a player who has
/// yet to come back.
const AWAITED_TICKS: u32 = ticks_from_ms(3000);

/// A resumption passes over the ids that may have been given since the save, so that a message to
/// one of those players reaches no other. It skips from one to `ID_STRIDES` strides, by its own id,
/// so that two resumptions of one save seldom give the same ids either.
const ID_STRIDE: u32 = 64;
const ID_STRIDES: u64 = 251;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Image {
    seats: Vec<SeatImage>,
    spectators: Vec<SpectatorImage>,
    departed: Vec<(SeatImage, bool)>,
    backend_allowance: Allowance,
    next_player: u32,
    next_link: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct SeatImage {
    name: String,
    identity: [u8; 32],
    epoch: Epoch,
    standing: Standing,
    stalls: Stalls,
    withheld: Withheld,
    conduct: Conduct,
    mailbox: Mailbox,
}

#[derive(Clone, Serialize, Deserialize)]
enum Standing {
    Present(Remains),
    Absent { player: Player, since: Tick, awaited_until: Tick },
}

impl SeatImage {
    fn of(seat: &Seat) -> SeatImage {
        let standing = match &seat.presence {
            Presence::Present(mirror) => Standing::Present(Remains::copy(mirror)),
            Presence::Absent { player, since } => Standing::Absent {
                player: Player::clone(player),
                since: *since,
                awaited_until: seat.awaited_until,
            },
        };
        SeatImage {
            name: seat.name.clone(),
            identity: seat.identity,
            epoch: seat.epoch,
            standing,
            stalls: seat.stalls.image(),
            withheld: seat.withheld.clone(),
            conduct: seat.conduct.clone(),
            mailbox: seat.mailbox.image(),
        }
    }

    /// The seat of an absent player. The timeline that they had is closed, and is no stall of theirs.
    fn resume(self, cx: &mut Context) -> Seat {
        let SeatImage { name, identity, epoch, standing, stalls, withheld, conduct, mailbox } =
            self;
        let (player, since, awaited_until, remains) = match standing {
            Standing::Present(it) => (it.player.clone(), cx.now, cx.now + AWAITED_TICKS, Some(it)),
            Standing::Absent { player, since, awaited_until } => {
                (player, since, awaited_until, None)
            }
        };
        #[cfg(aggro_faults)]
        let awaited_until = match aggro_sim::faults::is(aggro_sim::faults::Fault::NoOneAwaited) {
            true => Tick(0),
            false => awaited_until,
        };
        let new = Seat::new(player, name, identity, since);
        let mut seat = Seat { epoch, awaited_until, stalls, withheld, conduct, mailbox, ..new };
        if let Some(remains) = remains {
            let (player, enemies) = (seat.name.clone(), seat.give_up(remains, cx));
            cx.publish(Happening::Absent { player, cause: Closure::Disconnected, enemies });
        }
        seat
    }
}

impl Image {
    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.seats.iter().flat_map(|seat| match &seat.standing {
            Standing::Present(remains) => remains.agents.as_slice(),
            Standing::Absent { .. } => &[],
        })
    }

    pub fn agents_mut(&mut self) -> impl Iterator<Item = &mut Agent> {
        self.seats.iter_mut().flat_map(|seat| match &mut seat.standing {
            Standing::Present(remains) => remains.agents.as_mut_slice(),
            Standing::Absent { .. } => &mut [],
        })
    }
}

impl Connections {
    pub fn image(&self) -> Image {
        let departed = self.departed.iter().map(|(seat, has_body)| (SeatImage::of(seat), has_body));
        Image {
            seats: self.seats.iter().map(SeatImage::of).collect(),
            spectators: self.spectators.iter().map(Spectator::image).collect(),
            departed: departed.collect(),
            backend_allowance: self.backend_allowance,
            next_player: self.next_player,
            next_link: self.next_link,
        }
    }

    /// Seats everyone as absent, and queues their enemies for the server.
    pub fn resume(image: Image, cx: &mut Context) -> Connections {
        let Image { seats, spectators, departed, backend_allowance, next_player, next_link } =
            image;
        let seats: Vec<_> = seats.into_iter().map(|seat| seat.resume(cx)).collect();
        let departed = departed.into_iter().map(|(seat, has_body)| (seat.resume(cx), has_body));
        let departed = Departed::from_seats(departed);
        let spectators = spectators.into_iter().map(|it| it.resume(cx.now)).collect();
        let strides = 1 + cx.resumed.map_or(0, |it| it.id % ID_STRIDES) as u32;
        let next_player = next_player.wrapping_add(strides * ID_STRIDE);
        let outputs = Default::default();
        Connections {
            seats,
            spectators,
            departed,
            backend_allowance,
            next_player,
            next_link,
            outputs,
            packet: Default::default(),
        }
    }
}
