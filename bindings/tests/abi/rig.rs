//! A solo client, driven through the ABI.

use std::ffi::{CStr, CString, c_char};
use std::ptr::null_mut;

use aggro_c::*;
use aggro_sim::brain::{Args, Condition, Number, Registry, Spec, View};

pub const DUEL: &str = r#"
    motion swing 40 { tracking 0 14; hitbox 20 24 damage=10 knockback=1 { arc radius=2 width=120 } }
    enemy grunt health=30 { brain melee }
    brain melee { reactive { if has-target { first { attack swing range=2; chase within=1.5 } }; idle } }
    encounter duel { entrance 3 4; spawn grunt { at 3 7 } }
"#;

pub const HUNT: &str = include_str!("../hunt/pack.kdl");

/// A game's own node, with a bug.
struct Broken;

impl Condition for Broken {
    const SPEC: Spec = Spec::new("broken", 1, "Panics.");

    fn new(_: &Args) -> Broken {
        Broken
    }

    fn read(&self, _: &View) -> Option<Number> {
        panic!("a node's bug")
    }
}

pub fn compile(kdl: &str) -> Vec<u8> {
    let registry = Registry::default().condition::<Broken>();
    use_registry(registry.clone());
    aggro_pack::from_kdl(kdl, &registry).unwrap_or_else(|faults| panic!("{faults}")).bytes().into()
}

pub fn solo(pack: &[u8]) -> AggroSolo {
    AggroSolo { seed: 1, pack: pack.as_ptr(), pack_size: pack.len(), ..zeroed() }
}

/// Only for the ABI's structs.
pub fn zeroed<T: Copy>() -> T {
    unsafe { std::mem::zeroed() }
}

pub fn string(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }.to_str().unwrap().to_owned()
}

#[track_caller]
pub fn ok(status: AggroStatus) {
    assert_eq!(status, AggroStatus::Ok, "{}", string(aggro_last_error()));
}

#[track_caller]
pub fn fails(status: AggroStatus, expected: AggroStatus, words: &str) {
    let message = string(aggro_last_error());
    assert!(status == expected && message.contains(words), "{status:?}: {message}");
}

type ReadOne<T> = unsafe extern "C" fn(*mut AggroClient, *mut T, usize) -> AggroStatus;
type ReadList<T> =
    unsafe extern "C" fn(*mut AggroClient, *mut T, usize, usize, *mut usize) -> AggroStatus;

type ReadListOf<T> = unsafe extern "C" fn(
    *mut AggroClient,
    *const AggroBody,
    *mut T,
    usize,
    usize,
    *mut usize,
) -> AggroStatus;

/// Asks a list for its count, and then for that many.
fn whole<T: Copy + Default>(read: impl Fn(*mut T, usize, *mut usize) -> AggroStatus) -> Vec<T> {
    let mut count = 0;
    ok(read(null_mut(), 0, &mut count));
    let mut list = vec![T::default(); count];
    ok(read(list.as_mut_ptr(), count, &mut count));
    list
}

pub struct Game(pub *mut AggroClient);

impl Game {
    pub fn open(kdl: &str) -> Game {
        Game::open_at(kdl, c"")
    }

    pub fn open_at(kdl: &str, encounter: &CStr) -> Game {
        let (pack, mut client) = (compile(kdl), null_mut());
        let solo = AggroSolo { encounter: encounter.as_ptr(), ..solo(&pack) };
        ok(unsafe { aggro_solo(&solo, size_of_val(&solo), &mut client) });
        Game(client)
    }

    /// The duel, once play has started.
    pub fn playing() -> Game {
        let game = Game::open(DUEL);
        game.stand_until(|| game.frame().live != 0 && !game.list(aggro_read_enemies).is_empty());
        game
    }

    pub fn step(&self, controls: AggroControls) -> bool {
        let mut began = 0;
        ok(aggro_update(self.0, 1.0 / 60.0));
        ok(unsafe { aggro_drive(self.0, &controls, size_of_val(&controls), &mut began) });
        began != 0
    }

    #[track_caller]
    pub fn stand_until(&self, mut is_done: impl FnMut() -> bool) {
        assert!((0..600).any(|_| {
            self.step(zeroed());
            is_done()
        }));
    }

    pub fn one<T: Default>(&self, read: ReadOne<T>) -> Option<T> {
        let mut value = T::default();
        let status = unsafe { read(self.0, &mut value, size_of::<T>()) };
        (status != AggroStatus::Nothing).then(|| ok(status)).map(|()| value)
    }

    pub fn frame(&self) -> AggroFrame {
        self.one(aggro_read_frame).unwrap()
    }

    pub fn list<T: Copy + Default>(&self, read: ReadList<T>) -> Vec<T> {
        whole(|list, capacity, count| unsafe {
            read(self.0, list, size_of::<T>(), capacity, count)
        })
    }

    pub fn list_of<T: Copy + Default>(
        &self,
        read: ReadListOf<T>,
        body: *const AggroBody,
    ) -> Vec<T> {
        whole(|list, capacity, count| unsafe {
            read(self.0, body, list, size_of::<T>(), capacity, count)
        })
    }

    pub fn events(&self) -> Vec<AggroEvent> {
        std::iter::from_fn(|| self.one(aggro_poll_event)).collect()
    }

    pub fn name(&self, list: AggroNames, id: u32) -> Option<String> {
        let mut name = [0; AGGRO_MAX_NAME];
        let status = unsafe { aggro_name(self.0, list as u32, id, name.as_mut_ptr()) };
        (status == AggroStatus::Ok).then(|| string(name.as_ptr()))
    }

    pub fn command(&self, json: &str) -> AggroStatus {
        let json = CString::new(json).unwrap();
        unsafe { aggro_command(self.0, json.as_ptr(), null_mut(), 0, null_mut()) }
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        aggro_close(self.0);
    }
}
