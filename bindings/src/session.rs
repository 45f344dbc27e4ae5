//! A client's life: opening, updating and closing it.

use std::ffi::c_char;
use std::sync::OnceLock;
use std::time::Duration;

use aggro_sdk::command::{Command, CommandError, Refusal};
use aggro_sdk::pack::Pack;
use aggro_sdk::{Client, Join, Registry, SoloPlay};

use crate::AggroBool;
use crate::handle::{self, AggroClient, with};
use crate::memory::{self, Given, Out, Versioned};
use crate::status::{AggroStatus, Answer, Fault, guard};

static REGISTRY: OnceLock<Registry> = OnceLock::new();

/// For a game's own build of this library: clients opened from now on have these nodes. Only the
/// first call counts.
pub fn use_registry(registry: Registry) {
    _ = REGISTRY.set(registry);
}

fn registry() -> Registry {
    REGISTRY.get().cloned().unwrap_or_default()
}

pub(crate) fn load_pack(bytes: &[u8]) -> Result<Pack, Fault> {
    Pack::load(bytes, &registry()).map_err(|error| {
        let is_build = error.needs_another_build();
        if is_build { AggroStatus::Incompatible } else { AggroStatus::Pack }.because(error)
    })
}

/// Where to play, and as whom. All but `server` may be left zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AggroJoin {
    /// The server's address, as HOST:PORT.
    pub server: *const c_char,
    /// PEM text: the server's own certificate, or that of the authority that issued it. Without
    /// it, the server's must be from a public authority.
    pub certificate: *const c_char,
    /// A join token from the game's backend. It names the room and the player, so `room` and `name`
    /// can be left out.
    pub token: *const c_char,
    pub room: *const c_char,
    pub name: *const c_char,
    /// The encounter and difficulty of a room that this join creates, and the player's class.
    /// Each that is null is the pack's default.
    pub encounter: *const c_char,
    pub difficulty: *const c_char,
    pub class_name: *const c_char,
    /// A folder in which downloaded packs are kept between runs.
    pub cache_dir: *const c_char,
    /// Random bytes that the game has stored, with which a player who has no token can take their
    /// place again after a crash.
    pub secret: [u8; 32],
    /// How long to try for the first connection (6,000), and for another once it is lost (30,000).
    pub connect_ms: u32,
    pub reconnect_ms: u32,
    /// Whether to watch a room that is open, and not to play. A token can settle this too.
    pub spectator: AggroBool,
    /// Must be zero.
    pub reserved: u32,
}

/// A fight for one, with no server. All but the pack may be left zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AggroSolo {
    /// The seed of the room's dice. Zero is a random one.
    pub seed: u64,
    /// The bytes of a file from `aggro build`. They are copied.
    pub pack: *const u8,
    pub pack_size: usize,
    pub name: *const c_char,
    pub encounter: *const c_char,
    pub difficulty: *const c_char,
    pub class_name: *const c_char,
}

impl Versioned for AggroJoin {
    const FIRST_SIZE: usize = 9 * size_of::<usize>() + 40;
}

impl Versioned for AggroSolo {
    const FIRST_SIZE: usize = 6 * size_of::<usize>() + 8;
}

// SAFETY: the struct holds only numbers and raw pointers.
unsafe impl Given for AggroJoin {}
// SAFETY: the struct holds only numbers and raw pointers.
unsafe impl Given for AggroSolo {}

impl AggroJoin {
    unsafe fn connect(self) -> Result<Client, Fault> {
        if self.reserved != 0 {
            return Err(memory::too_new("join"));
        }
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let text = |from, what| unsafe { memory::text(from, what) };
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let mut join = Join::new(unsafe { memory::needed_text(self.server, "server")? });
        join.certificate = text(self.certificate, "certificate")?;
        join.token = text(self.token, "token")?;
        join.room = text(self.room, "room")?;
        join.name = text(self.name, "name")?;
        join.encounter = text(self.encounter, "encounter")?;
        join.difficulty = text(self.difficulty, "difficulty")?;
        join.class = text(self.class_name, "class_name")?;
        join.cache_dir = text(self.cache_dir, "cache_dir")?.map(Into::into);
        join.spectator = self.spectator != 0;
        join.registry = registry();
        if self.secret != [0; 32] {
            join.secret = self.secret;
        }
        let time = |ms: u32| (ms > 0).then(|| Duration::from_millis(ms.into()));
        join.connect_for = time(self.connect_ms).unwrap_or(join.connect_for);
        join.reconnect_for = time(self.reconnect_ms).unwrap_or(join.reconnect_for);
        Ok(Client::connect(join)?)
    }
}

impl AggroSolo {
    unsafe fn start(self) -> Result<Client, Fault> {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let text = |from, what| unsafe { memory::text(from, what) };
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let bytes = unsafe { memory::bytes(self.pack, self.pack_size, "pack")? };
        let mut play = SoloPlay::new(load_pack(bytes)?);
        play.name = text(self.name, "name")?.unwrap_or(play.name);
        play.encounter = text(self.encounter, "encounter")?;
        play.difficulty = text(self.difficulty, "difficulty")?;
        play.class = text(self.class_name, "class_name")?;
        if self.seed != 0 {
            play.seed = self.seed;
        }
        Ok(Client::solo(play)?)
    }
}

/// Writes the new client's handle to `to`, or null if `make` fails.
pub(crate) unsafe fn open(
    to: *mut *mut AggroClient,
    make: impl FnOnce() -> Result<Client, Fault>,
) -> Answer {
    // SAFETY: the caller keeps the crate's contract for its pointers.
    let out = unsafe { Out::fixed(to, 1, "client")? };
    out.fill([std::ptr::null_mut()]);
    out.give(Some(handle::insert(make()?)?))
}

/// Starts to connect, and returns at once. Later failures end the client: see aggro_ending().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_connect(
    join: *const AggroJoin,
    size: usize,
    client: *mut *mut AggroClient,
) -> AggroStatus {
    // SAFETY: the caller keeps the crate's contract for its pointers.
    guard(|| unsafe { open(client, || memory::read(join, size, "join")?.connect()) })
}

/// Starts solo play. It checks the whole pack first, so open a large one on a loading thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_solo(
    solo: *const AggroSolo,
    size: usize,
    client: *mut *mut AggroClient,
) -> AggroStatus {
    // SAFETY: the caller keeps the crate's contract for its pointers.
    guard(|| unsafe { open(client, || memory::read(solo, size, "solo")?.start()) })
}

/// Leaves the room, and frees the client.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_close(client: *mut AggroClient) -> AggroStatus {
    guard(|| handle::remove(client))
}

/// Begins a frame by taking in what has arrived. Solo play moves on by `seconds`, up to 0.25;
/// online play keeps real time.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_update(client: *mut AggroClient, seconds: f32) -> AggroStatus {
    with(client, |client| {
        let elapsed = Duration::try_from_secs_f32(seconds)
            .map_err(|_| AggroStatus::BadArgument.because(format!("`seconds` is {seconds}")))?;
        client.update_by(elapsed);
        Ok(AggroStatus::Ok)
    })
}

/// The failure that has ended the client, or AGGRO_STATUS_OK while it goes on.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_ending(client: *mut AggroClient) -> AggroStatus {
    with(client, |client| client.error().map_or(Ok(AggroStatus::Ok), |why| Err(why.clone().into())))
}

/// Drops the connection for a new one, as a game may on a change of network, or tries again after
/// ending as unreachable. A lost connection is replaced without this. Solo play ignores it.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_reconnect(client: *mut AggroClient) -> AggroStatus {
    with(client, |client| {
        client.reconnect();
        Ok(AggroStatus::Ok)
    })
}

/// Pauses or resumes solo play. Online it is unsupported.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_set_paused(client: *mut AggroClient, paused: AggroBool) -> AggroStatus {
    with(client, |client| match client.set_paused(paused != 0) {
        true => Ok(AggroStatus::Ok),
        false => Err(AggroStatus::Unsupported.because("only solo play pauses")),
    })
}

/// Solo play only: runs a command of the admin API. `spawned` gets the ids of the first `capacity`
/// enemies that it spawned, and `count`, which may be null, how many there were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_command(
    client: *mut AggroClient,
    json: *const c_char,
    spawned: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> AggroStatus {
    let refused = |error: CommandError| match error.kind {
        Refusal::Busy => AggroStatus::Unavailable.because(error),
        Refusal::Invalid | Refusal::NotFound => AggroStatus::BadRequest.because(error),
    };
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let (json, spawned, count) = unsafe {
            (
                memory::needed_text(json, "json")?,
                Out::fixed(spawned, capacity, "spawned")?,
                Out::fixed(count, (!count.is_null()).into(), "count")?,
            )
        };
        let command = Command::from_json(json.as_bytes()).map_err(refused)?;
        let receipt = client.command(&command).ok_or_else(|| {
            AggroStatus::Unsupported.because("online, a command goes to the server's admin API")
        })?;
        count.give(Some(spawned.fill(receipt.map_err(refused)?.enemies.iter().map(|id| id.0))))
    })
}
