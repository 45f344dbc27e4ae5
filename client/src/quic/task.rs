//! Work that would hold up a frame.

use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};

use crate::error::{Error, ErrorKind};

pub(super) struct Task<T>(Receiver<Result<T, Error>>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce() -> Result<T, Error> + Send + 'static) -> Task<T> {
        let (done, result) = sync_channel(1);
        // A thread that cannot start drops the sender, which `poll` reports.
        _ = std::thread::Builder::new().name("aggro-load".into()).spawn(move || done.send(work()));
        Task(result)
    }

    pub fn poll(&self) -> Result<Option<T>, Error> {
        match self.0.try_recv() {
            Ok(result) => result.map(Some),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => {
                Err(Error::new(ErrorKind::Other, "a background thread failed"))
            }
        }
    }
}
