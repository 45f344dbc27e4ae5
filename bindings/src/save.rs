//! Saving and loading solo play.

use std::ffi::c_char;

use aggro_sdk::{Client, ErrorKind};

use crate::handle::{AggroClient, with};
use crate::memory::{self, Out};
use crate::session::{load_pack, open};
use crate::status::{AggroStatus, guard};

/// Solo play only: saves the fight, and changes nothing. `size` gets the save's size. If that is over
/// `capacity`, nothing else is written and the status is AGGRO_STATUS_NOTHING: call again with more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_save(
    client: *mut AggroClient,
    bytes: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let (bytes, size) =
            unsafe { (Out::fixed(bytes, capacity, "bytes")?, Out::fixed(size, 1, "size")?) };
        let save = client.save().map_err(|error| match error.kind() {
            ErrorKind::BadRequest => AggroStatus::Unsupported.because(error),
            _ => error.into(),
        })?;
        size.fill([save.len()]);
        Ok(AggroStatus::ok_if(save.len() <= capacity && bytes.fill(save) > 0))
    })
}

/// Opens a new client, which goes on from what aggro_save() gave in this release or an earlier one.
/// `pack` is a file from `aggro build`, and may have been patched since: see aggro_load_notes().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_load(
    pack: *const u8,
    pack_size: usize,
    save: *const u8,
    save_size: usize,
    client: *mut *mut AggroClient,
) -> AggroStatus {
    let load = || {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let bytes = |from, size, what| unsafe { memory::bytes(from, size, what) };
        // An empty file is a damaged save, and many languages give null for an empty array.
        let save = if save_size == 0 { &[] } else { bytes(save, save_size, "save")? };
        Ok(Client::load(load_pack(bytes(pack, pack_size, "pack")?)?, save)?)
    };
    // SAFETY: the caller keeps the crate's contract for its pointers.
    guard(|| unsafe { open(client, load) })
}

/// What aggro_load() could not keep because the pack has changed: a line of text for each thing, and
/// then a zero. `size` and `capacity` work as in aggro_save(), and count the zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_load_notes(
    client: *mut AggroClient,
    text: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let (text, size) =
            unsafe { (Out::fixed(text, capacity, "text")?, Out::fixed(size, 1, "size")?) };
        let lines = client.load_notes().iter().flat_map(|note| note.bytes().chain([b'\n']));
        let lines: Vec<_> = lines.chain([0]).map(|byte| byte as c_char).collect();
        size.fill([lines.len()]);
        Ok(AggroStatus::ok_if(lines.len() <= capacity && text.fill(lines) > 0))
    })
}
