//! Compares each frame that a mirror executes with the same frame on its client.

use std::collections::{BTreeMap, VecDeque};

use aggro_protocol::item::Epoch;
use aggro_room::Note;
use aggro_sim::id::PlayerId;
use aggro_sim::tick::Tick;

use super::{Flaw, Rule};
use crate::fight::Client;

/// No mirror executes a frame as old as this.
const KEPT_TICKS: u32 = 180;

/// The checksums of the frames that each player has made and no mirror has executed.
#[derive(Default)]
pub(super) struct Mirrors(BTreeMap<PlayerId, VecDeque<(Epoch, Tick, u32)>>);

impl Mirrors {
    pub fn review(
        &mut self,
        clients: &mut [Client],
        notes: &[Note],
        now: Tick,
    ) -> Result<(), Flaw> {
        for client in clients {
            if let Some(checksums) = client.checksums.as_mut().filter(|sums| !sums.is_empty()) {
                self.0.entry(client.session.player()).or_default().extend(checksums.drain(..));
            }
        }
        for note in notes {
            let Note::Frame { player, epoch, tick, checksum } = *note else { continue };
            let Some(made) = self.0.get_mut(&player) else { continue };
            let at = made.iter().position(|frame| (frame.0, frame.1) == (epoch, tick));
            let own = at.and_then(|at| made.drain(..=at).next_back()).map(|(.., sum)| sum);
            Rule::Mirror.require(own == Some(checksum), || {
                format!("player {player} has {own:x?} at frame {tick}, and its mirror {checksum:x}")
            })?;
        }
        for made in self.0.values_mut() {
            while made.pop_front_if(|(_, tick, _)| now.since(*tick) > KEPT_TICKS).is_some() {}
        }
        Ok(())
    }
}
