//! Finds a room for a backend: on this server, or through the store.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::catalog::{Listing, check_name};
use crate::cluster::{Answer, Question};
use crate::error::RoomError;
use crate::lock;
use crate::shared::Shared;

/// How long a call waits for the store, or for the room of a dead server to be adopted.
const PATIENCE: Duration = Duration::from_secs(3);
const LOOK: Duration = Duration::from_millis(2);
/// The time between two questions about a room that is not settled.
const AGAIN: Duration = Duration::from_millis(50);

/// The room, if this server has it or can adopt it. If no server has it and the caller `reserves`
/// its name, no other can take that for a while.
pub(super) fn locate(
    shared: &Shared,
    name: &str,
    reserves: bool,
) -> Result<Option<Arc<Listing>>, RoomError> {
    let (began, question) = (Instant::now(), Question { reserves, prepares: false });
    let mut since = began;
    loop {
        let listed = lock(&shared.directory).find(name).filter(|it| !it.mark.get().is_lost);
        let Some(cluster) =
            shared.cluster.as_ref().filter(|_| listed.is_none() && check_name(name).is_ok())
        else {
            return Ok(listed);
        };
        if !cluster.is_up() || began.elapsed() >= PATIENCE {
            return Err(RoomError::Unsettled);
        }
        match (Instant::now() >= since)
            .then(|| cluster.lookups.poll(name, question, since))
            .flatten()
        {
            Some(Answer::Free) => return Ok(None),
            Some(Answer::At(owner)) => return Err(owner.into()),
            Some(Answer::Refused(_)) if reserves => return Err(RoomError::Exists(name.to_owned())),
            Some(Answer::Unknown | Answer::Refused(_)) => return Err(RoomError::Unsettled),
            Some(Answer::Here | Answer::Doubtful(_)) => since = Instant::now() + AGAIN,
            None => std::thread::sleep(LOOK),
        }
    }
}
