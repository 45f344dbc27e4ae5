//! Finds out, through the store, where a room is that this server lacks.

use std::time::{Duration, Instant};

use aggro_protocol::handshake::{CloseCode, Errand, Whereabouts};

use crate::catalog::check_name;
use crate::cluster::{Answer, Question};
use crate::error::RoomError;
use crate::lock;
use crate::net::Close;
use crate::shared::{JoinRequest, Shared};

/// How long a join waits for the store, before it goes on as if there were none.
const STORE_WAIT: Duration = Duration::from_secs(1);
/// How long a client waits for a room that is moving here, or whose server may be dead.
const PARKING: Duration = Duration::from_secs(8);
/// The time between looks at such a room. The first adds to the pause of a move.
const FOLLOWING: Duration = Duration::from_millis(10);
const DOUBTING: Duration = Duration::from_millis(50);

pub(super) struct Locating {
    began: Instant,
    /// Only an answer to a question from this time on will do.
    since: Instant,
    is_parked: bool,
}

pub(super) enum Located {
    /// The room is on this server.
    Here,
    /// No other server has the room, as far as can be known.
    Nowhere,
    Waiting,
    /// The client is to be told that it waits for a room that is moving here.
    Parked,
    Elsewhere(Whereabouts),
}

impl Locating {
    pub fn new(now: Instant) -> Locating {
        Locating { began: now, since: now, is_parked: false }
    }

    pub fn poll(
        &mut self,
        shared: &Shared,
        request: &JoinRequest,
        now: Instant,
    ) -> Result<Located, Close> {
        let JoinRequest { room, resumes, errand, .. } = request;
        let Some(cluster) = &shared.cluster else { return Ok(Located::Nowhere) };
        check_name(room)?;
        if lock(&shared.directory).find(room).is_some() {
            return Ok(Located::Here);
        }
        if now < self.since {
            return Ok(Located::Waiting);
        }
        let follows = *errand == Some(Errand::Follow);
        let question = Question { reserves: request.may_create(&shared.config), prepares: follows };
        let patience = if *resumes { PARKING } else { STORE_WAIT };
        let answer = match cluster.is_up() {
            true => cluster.lookups.poll(room, question, self.since),
            false => Some(Answer::Unknown),
        };
        let may_park = now < self.began + PARKING;
        match answer.or((now >= self.since + patience).then_some(Answer::Unknown)) {
            None => Ok(Located::Waiting),
            Some(Answer::Unknown) if *resumes => Err(RoomError::Unsettled.into()),
            Some(Answer::Here) => Ok(Located::Here),
            Some(Answer::Free | Answer::Unknown) => Ok(Located::Nowhere),
            Some(Answer::Refused(cause)) => {
                let reason = format!("this server cannot resume the room {room:?}: {cause}");
                Err(Close(CloseCode::Incompatible, reason))
            }
            Some(Answer::At(_) | Answer::Doubtful(_)) if follows && may_park => {
                self.since = now + FOLLOWING;
                let is_told = std::mem::replace(&mut self.is_parked, true);
                Ok(if is_told { Located::Waiting } else { Located::Parked })
            }
            Some(Answer::Doubtful(_)) if may_park => {
                self.since = now + DOUBTING;
                Ok(Located::Waiting)
            }
            Some(Answer::At(owner) | Answer::Doubtful(owner)) => {
                Ok(Located::Elsewhere(owner.whereabouts))
            }
        }
    }
}
