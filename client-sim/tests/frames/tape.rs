//! What each client of a real fight received and did, frame by frame, so that one can be played again
//! with nothing else running. A session is a pure function of these.

use std::sync::Arc;
use std::time::Duration;

use aggro_client::Session;
use aggro_client::display::Source;
use aggro_client::input::Input;
use aggro_client_sim::{Conditions, Pilot, Pipe, TICK};
use aggro_pack::Sources;
use aggro_protocol::control::Welcome;
use aggro_room::{Entry, LinkId, Output, Room, Settings};
use aggro_sim::pack::Stage;

/// The players of each fight.
pub const PLAYERS: u64 = 8;

/// One rendered frame.
#[derive(Default)]
pub struct Frame {
    pub now: Duration,
    pub datagrams: Vec<Vec<u8>>,
    /// The input of each tick that was due.
    pub inputs: Vec<Input>,
    /// How many bodies were shown that the player runs, and how many that others do.
    pub own: usize,
    pub others: usize,
}

pub struct Tape {
    stage: Stage,
    welcome: Welcome,
    pub frames: Vec<Frame>,
}

impl Tape {
    /// The session as it was before the first frame.
    pub fn session(&self) -> Session {
        Session::new(&self.welcome, self.stage.pack().clone()).unwrap()
    }
}

/// A fight in which the first player runs 100 enemies and sees 256 other bodies. No player dies, since
/// that would release their enemies.
pub fn two_camps() -> Stage {
    let knight = include_str!("../../../packs/default/player.kdl");
    let sources = Sources::embedded()
        .with("player.kdl", knight.replacen("health=100", "health=60000", 1))
        .with("camps.kdl", include_str!("camps.kdl"));
    let pack = aggro_pack::check(&sources, &Default::default()).into_result();
    let pack = pack.unwrap_or_else(|faults| panic!("{faults}"));
    Stage::new(Arc::new(pack), Some("camps"), None).unwrap()
}

struct Player {
    link: LinkId,
    session: Session,
    pilot: Pilot,
    up: Pipe,
    down: Pipe,
    tape: Tape,
}

impl Player {
    fn render(&mut self, now: Duration) {
        let (session, mut frame) = (&mut self.session, Frame { now, ..Frame::default() });
        while let Some(bytes) = self.down.receive(now) {
            session.handle_datagram(now, &bytes).unwrap();
            frame.datagrams.push(bytes);
        }
        for _ in 0..session.due(now) {
            let input = self.pilot.input(session);
            session.submit(input);
            frame.inputs.push(input);
        }
        while session.poll_event().is_some() {}
        let display = session.display(now);
        frame.own = display.enemies.iter().filter(|it| it.source == Source::Own).count();
        frame.others = display.enemies.len() - frame.own + display.players.len();
        if let Some(packet) = session.poll_transmit(now) {
            self.up.send(now, packet.to_vec());
        }
        self.tape.frames.push(frame);
    }
}

/// Plays `stage` for so many `ticks`, over a round trip of 50 ms, and gives each player's tape. Each
/// draws a frame every `frame_ticks`, and is the bot whose seed is their index.
pub fn record(stage: &Stage, ticks: u32, frame_ticks: u32) -> Vec<Tape> {
    let mut room = Room::new(stage.clone(), Settings::default());
    let join = |seed| {
        let entry = Entry { name: format!("bot-{seed}"), ..Entry::default() };
        let (link, welcome) = room.join(&entry).unwrap();
        let tape = Tape { stage: stage.clone(), welcome, frames: Vec::new() };
        let [up, down] = [seed; 2].map(|seed| Pipe::new(Conditions::rtt(50), seed));
        Player { link, session: tape.session(), pilot: Pilot::bot(seed), up, down, tape }
    };
    let mut players: Vec<_> = (0..PLAYERS).map(join).collect();
    for tick in 1..=ticks {
        let now = TICK * tick;
        for player in &mut players {
            if tick.is_multiple_of(frame_ticks) {
                player.render(now);
            }
            while let Some(bytes) = player.up.receive(now) {
                room.handle_datagram(player.link, &bytes);
            }
        }
        room.tick();
        while let Some(output) = room.poll_output() {
            let Output::Datagram(link, bytes) = output else { panic!("a player was turned out") };
            players.iter_mut().find(|player| player.link == link).unwrap().down.send(now, bytes);
        }
    }
    assert!(players.iter().all(|player| player.session.stats().resets == 0));
    players.into_iter().map(|player| player.tape).collect()
}

/// The parts of a game's frame, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Datagrams,
    Ticks,
    Packet,
    Events,
    Display,
}

impl Part {
    pub const ALL: [Part; 5] =
        [Part::Datagrams, Part::Ticks, Part::Packet, Part::Events, Part::Display];

    pub fn play(self, session: &mut Session, frame: &Frame) {
        use std::hint::black_box;
        let now = frame.now;
        match self {
            Part::Datagrams => {
                frame.datagrams.iter().for_each(|it| session.handle_datagram(now, it).unwrap());
            }
            Part::Ticks => {
                assert_eq!(session.due(now) as usize, frame.inputs.len());
                frame.inputs.iter().for_each(|input| assert!(session.submit(*input)));
            }
            Part::Packet => {
                black_box(session.poll_transmit(now));
                black_box(session.poll_mail(now));
            }
            Part::Events => while black_box(session.poll_event()).is_some() {},
            Part::Display => _ = black_box(session.display(now)),
        }
    }
}
