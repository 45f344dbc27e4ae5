//! What a room remembers of the players who have left, so that leaving clears no slate.

use std::collections::VecDeque;

use aggro_sim::content::Content;
use aggro_sim::player::Player;
use aggro_sim::tick::Tick;

use super::seat::Presence;
use super::{Entry, Seat};

/// Players remembered. Beyond this, the one who left longest ago would come back as new.
const MAX_DEPARTED: usize = 1024;

struct Record {
    seat: Seat,
    /// Whether the seat's body belongs to the current attempt at the encounter.
    has_body: bool,
}

/// In order of leaving.
#[derive(Default)]
pub(super) struct Departed(VecDeque<Record>);

impl Departed {
    pub fn add(&mut self, seat: Seat) {
        if self.0.len() == MAX_DEPARTED
            && let Some(Record { seat, .. }) = self.0.pop_front()
        {
            tracing::warn!(player = ?seat.name, "forgotten: {MAX_DEPARTED} others have left since");
        }
        self.0.push_back(Record { seat, has_body: true });
    }

    /// Each seat in order of leaving, and whether its body belongs to the current attempt.
    pub fn iter(&self) -> impl Iterator<Item = (&Seat, bool)> {
        self.0.iter().map(|record| (&record.seat, record.has_body))
    }

    pub fn from_seats(seats: impl Iterator<Item = (Seat, bool)>) -> Departed {
        Departed(seats.map(|(seat, has_body)| Record { seat, has_body }).collect())
    }

    /// The encounter has been set up again, which makes every player whole.
    pub fn forget_bodies(&mut self) {
        self.0.iter_mut().for_each(|record| record.has_body = false);
    }

    /// The old seat of a player who comes back as `newcomer` would: with the class, stats and gear
    /// of `entry`, and at an entrance. Their wounds, their offences and their stalls are as they were.
    pub fn reseat(
        &mut self,
        entry: &Entry,
        newcomer: impl FnOnce(&Seat) -> Player,
        content: &Content,
        now: Tick,
    ) -> Option<Seat> {
        let is_them =
            |it: &Record| it.seat.name == entry.name && it.seat.identity == entry.identity;
        let Record { mut seat, has_body } = self.0.remove(self.0.iter().position(is_them)?)?;
        let mut player = Box::new(newcomer(&seat));
        if has_body {
            inherit(&mut player, seat.player(), content, now);
        }
        seat.presence = Presence::Absent { player, since: now };
        Some(seat)
    }
}

/// Gives `player` the share of health that `old` had, and its meters and modifiers if the class is
/// the same. A dead player lies where they fell, for an ally to revive.
fn inherit(player: &mut Player, old: &Player, content: &Content, now: Tick) {
    let (entrance, max_health) = (player.body.spot, player.body.max_health);
    if player.class == old.class {
        player.body.clone_from(&old.body);
    }
    (player.body.health, player.body.max_health) = (old.body.health, old.body.max_health);
    player.body.resize(max_health);
    player.body.push = None;
    let is_alive = player.body.is_alive();
    player.body.force(player.build(content).death.filter(|_| !is_alive), now);
    player.place(if is_alive { entrance } else { old.body.spot }, now);
}
