//! A real room and a real session, joined by a perfect link.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use aggro_client::Session;
use aggro_client::input::Controls;
use aggro_client::message::Recipient;
use aggro_protocol::SNAPSHOT_TICKS;
use aggro_protocol::control::Welcome;
use aggro_room::command::{Audience, Command};
use aggro_room::{Entry, LinkId, Output, Room, Settings};
use aggro_sim::brain::Registry;
use aggro_sim::id::PlayerId;
use aggro_sim::pack::{Pack, Stage};

pub const ARENA_TEXT: &str = include_str!("arena.kdl");
pub const TICK: Duration = Duration::from_nanos(16_666_667);

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::default);
pub static ARENA: LazyLock<Arc<Pack>> = LazyLock::new(|| {
    let pack = aggro_pack::from_kdl(ARENA_TEXT, &REGISTRY);
    Arc::new(pack.unwrap_or_else(|faults| panic!("{faults}")))
});

pub struct Pair {
    pub room: Room,
    pub link: LinkId,
    pub welcome: Welcome,
    pub session: Session,
    pub now: Duration,
    /// Every datagram so far.
    pub up: Vec<Vec<u8>>,
    pub down: Vec<Vec<u8>>,
}

impl Pair {
    pub fn new(pack: &Arc<Pack>, settings: Settings) -> Pair {
        Pair::open(pack, settings, false)
    }

    /// With `watches`, the session is a spectator's, and the player stands idle.
    pub fn open(pack: &Arc<Pack>, settings: Settings, watches: bool) -> Pair {
        let stage = Stage::new(pack.clone(), None, None).expect("a pack has an encounter");
        let mut room = Room::new(stage, settings);
        let entry = Entry { name: "ann".to_owned(), ..Entry::default() };
        let mut joined = room.join(&entry);
        if watches {
            joined = room.spectate(&entry);
        }
        let (link, welcome) = joined.expect("the room is empty");
        let session = Session::new(&welcome, pack.clone()).expect("the pack is the room's");
        let (now, up, down) = Default::default();
        Pair { room, link, welcome, session, now, up, down }
    }

    /// From one snapshot to the next. `play` submits the ticks that are due.
    pub fn step(&mut self, play: impl FnOnce(&mut Session, Duration)) {
        play(&mut self.session, self.now);
        let packet = self.session.poll_transmit(self.now).map(<[u8]>::to_vec);
        let packets = [packet, self.session.poll_mail(self.now)];
        for bytes in packets.into_iter().flatten() {
            self.room.handle_datagram(self.link, &bytes);
            self.up.push(bytes);
        }
        self.now += TICK * SNAPSHOT_TICKS;
        for bytes in self.tick_room() {
            self.session.handle_datagram(self.now, &bytes).expect("a room sends what is sound");
            self.down.push(bytes);
        }
    }

    /// Gives the datagrams for the session.
    pub fn tick_room(&mut self) -> Vec<Vec<u8>> {
        let mut datagrams = Vec::new();
        for _ in 0..SNAPSHOT_TICKS {
            self.room.tick();
            while let Some(output) = self.room.poll_output() {
                match output {
                    Output::Datagram(link, bytes) if link == self.link => datagrams.push(bytes),
                    _ => {}
                }
            }
            assert_eq!(self.room.audit(), Ok(()));
        }
        datagrams
    }

    /// Has the session write to each sort of recipient that it may, and the backend to everyone.
    pub fn chat(&mut self) {
        for to in [Recipient::Backend, Recipient::Everyone, Recipient::Player(PlayerId(7))] {
            _ = self.session.send_message(self.now, to, b"hello");
        }
        _ = self.room.command(&Command::Message { to: Audience::Everyone, data: vec![255; 200] });
    }

    pub fn play(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.step(fight));
    }
}

/// Edges forward, strikes, and reads all that a game would.
pub fn fight(session: &mut Session, now: Duration) {
    session.drive(now, Controls::new([0.0, 0.1], None, session.move_named("strike")));
    while session.poll_event().is_some() {}
    session.display(now);
    let figures = session.latest().enemies.iter().chain(&session.latest().players);
    std::hint::black_box(figures.flat_map(|figure| session.hitboxes(figure)).count());
}
