//! A room and one session in one process, joined by a queue.

use std::sync::Arc;
use std::time::Duration;

use aggro_protocol::SNAPSHOT_TICKS;
use aggro_room::save::SaveError;
use aggro_room::{Entry, JoinError, LinkId, Loaded, Output, Room, Settings};
use aggro_sim::pack::{Pack, Stage, UnknownName};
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
    /// The last of the feed's events that a snapshot has carried to the session.
    told: u64,
}

impl Solo {
    /// Opens a room and joins it. Nothing stalls in solo play, whatever `settings` say.
    pub fn new(stage: Stage, settings: Settings, entry: &Entry) -> Result<Solo, SoloError> {
        let pack = stage.pack().clone();
        let mut room = Room::new(stage, Settings { stall_ticks: None, ..settings });
        let (link, welcome) = room.join(entry)?;
        let session = Session::new(&welcome, pack)?;
        Ok(Solo { room, link, session, now: Duration::ZERO, lived: 0, told: 0 })
    }

    /// Goes on from a save, and gives a note for each thing in it that `pack` no longer has.
    pub fn load(pack: Arc<Pack>, save: &[u8]) -> Result<(Solo, Vec<String>), SaveError> {
        let settings = Settings { stall_ticks: None, ..Settings::default() };
        let Loaded { room, link, welcome, notes } = Room::load(pack.clone(), save, settings)?;
        let session = Session::new(&welcome, pack).map_err(SaveError::Encounter)?;
        let mut solo = Solo { room, link, session, now: Duration::ZERO, lived: 0, told: 0 };
        // The first snapshot carries the save's untold news, which a second save would otherwise lose.
        solo.advance(Duration::from_secs(SNAPSHOT_TICKS.into()) / TICKS_PER_SECOND);
        Ok((solo, notes))
    }

    /// The fight as the room has confirmed it. Saving changes nothing.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        self.room.save(self.told)
    }

    /// Sends what the session has made, and runs the room for `elapsed`. Gives the time to pass to
    /// the session until the next call.
    pub fn advance(&mut self, elapsed: Duration) -> Duration {
        if let Some(packet) = self.session.poll_transmit(self.now) {
            self.room.handle_datagram(self.link, packet);
        }
        if let Some(letters) = self.session.poll_mail(self.now) {
            self.room.handle_datagram(self.link, &letters);
        }
        self.now += elapsed.min(MAX_STEP);
        let due = (self.now.as_nanos() * u128::from(TICKS_PER_SECOND) / 1_000_000_000) as u64;
        while self.lived < due {
            self.lived += 1;
            self.room.tick();
            if self.room.now().0.is_multiple_of(SNAPSHOT_TICKS) {
                self.told = self.room.feed().last();
            }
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
