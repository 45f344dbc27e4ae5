//! Copying the display into the caller's memory.

use crate::display::{AggroFigure, AggroFrame, AggroHitbox, AggroShot};
use crate::handle::{AggroClient, with};
use crate::memory::{Out, Versioned};
use crate::status::{AggroStatus, Answer};

unsafe fn copy<T: Versioned>(
    (to, size, capacity): (*mut T, usize, usize),
    count: *mut usize,
    values: impl Iterator<Item = T>,
) -> Answer {
    // SAFETY: the caller keeps the crate's contract for its pointers.
    let (out, count) =
        unsafe { (Out::sized(to, size, capacity, "list")?, Out::fixed(count, 1, "count")?) };
    count.give(Some(out.fill(values)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_frame(
    client: *mut AggroClient,
    frame: *mut AggroFrame,
    size: usize,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { Out::sized(frame, size, 1, "frame")? }.give(Some(AggroFrame::of(client)))
    })
}

/// This client's player, or nothing until play starts. Like the lists below, it is made when the
/// frame's last tick has been lived, and lies between two ticks so as to be smooth at any rate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_me(
    client: *mut AggroClient,
    me: *mut AggroFigure,
    size: usize,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let out = unsafe { Out::sized(me, size, 1, "me")? };
        out.give(client.display().me.as_ref().map(|me| AggroFigure::of_avatar(me, client)))
    })
}

/// The other players, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_players(
    client: *mut AggroClient,
    list: *mut AggroFigure,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> AggroStatus {
    with(client, |client| {
        let players = client.display().players.iter().map(|it| AggroFigure::of(it, client));
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { copy((list, size, capacity), count, players) }
    })
}

/// The enemies, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_enemies(
    client: *mut AggroClient,
    list: *mut AggroFigure,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> AggroStatus {
    with(client, |client| {
        let enemies = client.display().enemies.iter().map(|it| AggroFigure::of(it, client));
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { copy((list, size, capacity), count, enemies) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_shots(
    client: *mut AggroClient,
    list: *mut AggroShot,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> AggroStatus {
    with(client, |client| {
        let shots = client.display().shots.iter().map(AggroShot::of);
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { copy((list, size, capacity), count, shots) }
    })
}

/// The live hitboxes of every figure that is shown, this player's included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_hitboxes(
    client: *mut AggroClient,
    list: *mut AggroHitbox,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> AggroStatus {
    with(client, |client| {
        let display = client.display();
        let me = display.me.iter().map(|me| &me.figure);
        let hitboxes = me.chain(&display.players).chain(&display.enemies).flat_map(|figure| {
            client.hitboxes(figure).filter_map(|volume| AggroHitbox::of(figure.id, volume))
        });
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { copy((list, size, capacity), count, hitboxes) }
    })
}
