//! The open clients. A handle is a serial number and is never reused, so a stale one finds nothing.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aggro_sdk::Client;

use crate::status::{AggroStatus, Answer, Fault, guard};

const MAX_OPEN: usize = 4096;

/// A player in a fight. Any thread may use it; calls on one client take turns.
pub struct AggroClient(());

struct Table {
    issued: usize,
    open: BTreeMap<usize, Arc<Mutex<Client>>>,
}

/// Locks the table. The lock is held only to look a client up, so that one client never holds up another.
fn table() -> MutexGuard<'static, Table> {
    static TABLE: Mutex<Table> = Mutex::new(Table { issued: 0, open: BTreeMap::new() });
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn not_open() -> Fault {
    AggroStatus::BadHandle.because("the client is null, closed, or was never opened")
}

pub(crate) fn insert(client: Client) -> Result<*mut AggroClient, Fault> {
    let mut table = table();
    let Some(serial) = table.issued.checked_add(1).filter(|_| table.open.len() < MAX_OPEN) else {
        return Err(AggroStatus::Other.because(format!("{MAX_OPEN} clients are open; close one")));
    };
    table.issued = serial;
    table.open.insert(serial, Arc::new(Mutex::new(client)));
    Ok(std::ptr::without_provenance_mut(serial))
}

/// Closes a client. A call under way on another thread finishes first, and then drops it.
pub(crate) fn remove(handle: *mut AggroClient) -> Answer {
    let removed = table().open.remove(&handle.addr());
    removed.map(|_| AggroStatus::Ok).ok_or_else(not_open)
}

/// Runs the body of an exported function that takes a client.
pub(crate) fn with(
    handle: *mut AggroClient,
    body: impl FnOnce(&mut Client) -> Answer,
) -> AggroStatus {
    guard(|| {
        let client = table().open.get(&handle.addr()).cloned().ok_or_else(not_open)?;
        let mut client = client.lock().map_err(|_| {
            AggroStatus::Panicked.because("an earlier call on this client panicked; close it")
        })?;
        body(&mut client)
    })
}
