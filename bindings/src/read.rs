//! Copying the display into the caller's memory.

use aggro_sdk::display::Figure;
use aggro_sdk::{BodyId, Client, Focus};

use crate::AggroBool;
use crate::display::{
    AggroBody, AggroFigure, AggroFrame, AggroPlatform, AggroShot, AggroStats, AggroVec3, AggroZone,
};
use crate::handle::{AggroClient, with};
use crate::memory::{self, Out, Versioned};
use crate::status::{AggroStatus, Answer};
use crate::volume::{AggroHitbox, AggroHurtbox, AggroTelegraph};

/// The figures that are shown, this player's first: all of them, or only that of one body.
fn figures(client: &Client, only: Option<BodyId>) -> impl Iterator<Item = &Figure> {
    let display = client.display();
    let me = display.me.iter().map(|me| &me.figure);
    let all = me.chain(&display.players).chain(&display.enemies);
    all.filter(move |figure| only.is_none_or(|body| body == figure.id))
}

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
        let hitboxes = figures(client, None).flat_map(|figure| {
            client.hitboxes(figure).filter_map(|volume| AggroHitbox::of(figure.id, volume))
        });
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { copy((list, size, capacity), count, hitboxes) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_zones(
    client: *mut AggroClient,
    list: *mut AggroZone,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> AggroStatus {
    with(client, |client| {
        let zones = client.display().zones.iter().map(AggroZone::of);
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { copy((list, size, capacity), count, zones) }
    })
}

/// The id of each closed gate, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_closed_gates(
    client: *mut AggroClient,
    list: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let (out, count) =
            unsafe { (Out::fixed(list, capacity, "list")?, Out::fixed(count, 1, "count")?) };
        let ids = client.display().closed_gates().map(|index| u32::from(index) + 1);
        count.give(Some(out.fill(ids)))
    })
}

/// The hitboxes that are still to come in the motion of `body`, soonest first. If `body` is null,
/// those of every figure that is shown, which is slower in a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_telegraphs(
    client: *mut AggroClient,
    body: *const AggroBody,
    list: *mut AggroTelegraph,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let only = unsafe { memory::body(body)? };
        let telegraphs = figures(client, only).flat_map(|figure| {
            client.telegraphs(figure).filter_map(|it| AggroTelegraph::of(figure.id, it))
        });
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { copy((list, size, capacity), count, telegraphs) }
    })
}

/// The parts of `body` in order of name, or if that is null, those of every enemy that is shown. Most
/// bodies have none, and none has more than 16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_parts(
    client: *mut AggroClient,
    body: *const AggroBody,
    list: *mut AggroHurtbox,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let only = unsafe { memory::body(body)? };
        let parts = figures(client, only)
            .flat_map(|figure| client.parts(figure).map(|it| AggroHurtbox::of(figure.id, it)));
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { copy((list, size, capacity), count, parts) }
    })
}

/// Every platform of the level, in order of id. With `latest`, they are where the last tick left them,
/// as a game's physics needs between two calls of aggro_submit(). Otherwise they are smooth, for drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_platforms(
    client: *mut AggroClient,
    latest: AggroBool,
    list: *mut AggroPlatform,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> AggroStatus {
    with(client, |client| {
        let display = if latest != 0 { client.latest() } else { client.display() };
        let platforms = display.platforms.iter().map(AggroPlatform::of);
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { copy((list, size, capacity), count, platforms) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_read_stats(
    client: *mut AggroClient,
    stats: *mut AggroStats,
    size: usize,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { Out::sized(stats, size, 1, "stats")? }.give(Some(AggroStats::of(client.stats())))
    })
}

/// Says what a spectator is shown the enemies around: a body, or a point such as a free camera's.
/// With both null, it is the first player who is alive. It does nothing for a player.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_watch(
    client: *mut AggroClient,
    body: *const AggroBody,
    point: *const AggroVec3,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let focus = match unsafe { (memory::body(body)?, memory::point(point)?) } {
            (None, None) => Focus::Party,
            (Some(body), None) => Focus::Body(body),
            (None, Some(point)) => Focus::Point(point),
            _ => return Err(AggroStatus::BadArgument.because("give `body` or `point`, not both")),
        };
        client.watch(focus);
        Ok(AggroStatus::Ok)
    })
}
