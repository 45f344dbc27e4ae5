//! A room and one session in one process, joined by a queue.

use std::time::Duration;

use aggro_room::{Entry, JoinError, LinkId, Output, Room, Settings};
use aggro_sim::pack::{Stage, UnknownName};
use aggro_sim::tick::TICKS_PER_SECOND;

use crate::session::Session;

/// The most that one call moves the clock, so that a hitch is not played back at speed.
const MAX_STEP: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SoloError {
    #[error(transparent)]
    Join(#[from] JoinError),
    #[error(transparent)]
    Unknown(#[from] UnknownName),
}

/// Solo play. Its clock moves only in [`advance`](Solo::advance), so not calling that is a pause.
pub struct Solo {
    room: Room,
    link: LinkId,
    session: Session,
    now: Duration,
    lived: u64,
}

impl Solo {
    /// Opens a room and joins it. Nothing stalls in solo play, whatever `settings` say.
    pub fn new(stage: Stage, settings: Settings, entry: &Entry) -> Result<Solo, SoloError> {
        let pack = stage.pack().clone();
        let mut room = Room::new(stage, Settings { stall_ticks: None, ..settings });
        let (link, welcome) = room.join(entry)?;
        let session = Session::new(&welcome, pack)?;
        Ok(Solo { room, link, session, now: Duration::ZERO, lived: 0 })
    }

    /// Sends what the session has made, and runs the room for `elapsed`. Gives the time to pass to
    /// the session until the next call.
    pub fn advance(&mut self, elapsed: Duration) -> Duration {
        let packets = [self.session.poll_transmit(self.now), self.session.poll_mail(self.now)];
        for packet in packets.into_iter().flatten() {
            self.room.handle_datagram(self.link, &packet);
        }
        self.now += elapsed.min(MAX_STEP);
        let due = (self.now.as_nanos() * u128::from(TICKS_PER_SECOND) / 1_000_000_000) as u64;
        while self.lived < due {
            self.lived += 1;
            self.room.tick();
        }
        while let Some(output) = self.room.poll_output() {
            let fault = match output {
                Output::Datagram(_, bytes) => {
                    self.session.handle_datagram(self.now, &bytes).err().map(Into::into)
                }
                Output::Close(_, close_reason) => Some(close_reason),
            };
            if let Some(fault) = fault {
                tracing::error!("solo play has ended: {fault}");
            }
        }
        self.now
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    pub fn room(&self) -> &Room {
        &self.room
    }

    /// The room, for the game to give commands to.
    pub fn room_mut(&mut self) -> &mut Room {
        &mut self.room
    }
}
