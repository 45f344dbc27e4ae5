//! How far one room's saves have got. A backend is told only what lies before this mark.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::lock;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Kept {
    /// The number of the newest save that nothing can undo, and its last event.
    pub serial: u64,
    pub event: u64,
    /// The last event that has been written, even if it has yet to reach the disk.
    pub written: u64,
    /// Whether that save holds the room's end.
    pub has_ended: bool,
    /// Whether another server has the room, so that no later save will be kept.
    pub is_lost: bool,
}

#[derive(Default)]
pub(crate) struct Mark {
    kept: Mutex<Kept>,
    changed: Condvar,
    wants_whole: AtomicBool,
}

impl Mark {
    pub fn get(&self) -> Kept {
        *lock(&self.kept)
    }

    pub fn update(&self, change: impl FnOnce(&mut Kept)) {
        change(&mut lock(&self.kept));
        self.changed.notify_all();
    }

    /// Waits until the mark `is_far_enough`, the room is lost or the time is up.
    pub fn wait(&self, most: Duration, is_far_enough: impl Fn(&Kept) -> bool) -> Kept {
        let is_short = |kept: &mut Kept| !is_far_enough(kept) && !kept.is_lost;
        let waited = self.changed.wait_timeout_while(lock(&self.kept), most, is_short);
        *waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// Asks the room for a save with every event that it still has.
    pub fn ask_for_whole(&self) {
        self.wants_whole.store(true, SeqCst);
    }

    pub fn wants_whole(&self) -> bool {
        self.wants_whole.load(SeqCst)
    }

    pub fn take_wish_for_whole(&self) -> bool {
        self.wants_whole.swap(false, SeqCst)
    }
}
