//! Bots on real connections, all played by one thread.

use std::time::{Duration, Instant};

use aggro_client::event::Event;
use aggro_client::quic::{Connection, Join, Resolver};
use aggro_client::{Error, Session};
use aggro_client_sim::{Participant, Pilot, Report};
use aggro_sim::tick::TICKS_PER_SECOND;

use super::resumptions::Resumptions;

/// Each tick is cut into slices, so that the bots' packets are spread as real players' would be.
const SLICES: u32 = 4;
/// The most bots that draw 60 frames a second. A larger crowd draws 30: it lives the same ticks and
/// sends as many packets, and each bot's state is fetched from memory half as often.
const MAX_AT_FULL_RATE: usize = 300;
const SLICE: Duration = Duration::from_nanos(1_000_000_000 / (TICKS_PER_SECOND * SLICES) as u64);

/// The time that a bot which has thawed takes to be given a new timeline.
const RECOVERY: Duration = Duration::from_secs(1);

pub(super) struct Member {
    pub name: String,
    pub connection: Connection,
    /// Whether the bot neither reads nor sends, like a game that has hung.
    pub is_frozen: bool,
    pub resumptions: Resumptions,
    participant: Participant,
    /// Until this time, enemies that stand still on the bot's screen are put down to its own freeze.
    excused: Instant,
}

impl Member {
    pub fn report(&self) -> Report {
        let session = self.connection.session();
        let report = session.map(|session| self.participant.report(session)).unwrap_or_default();
        Report { disconnects: self.connection.traffic().disconnects, ..report }
    }
}

pub(super) struct Crowd {
    pub members: Vec<Member>,
    /// Time spent playing, rather than waiting.
    pub busy: Duration,
    /// Finds each server, if the system's resolver is not to.
    pub resolver: Option<Resolver>,
    slice: u32,
    next: Instant,
}

impl Crowd {
    pub fn new() -> Crowd {
        let (members, busy, resolver, slice) = Default::default();
        Crowd { members, busy, resolver, slice, next: Instant::now() }
    }

    /// Adds a bot. Its secret follows from its name, so that a second run takes over the first's.
    pub fn add(&mut self, mut join: Join, name: String, seed: u64) -> Result<(), Error> {
        join.secret = blake3::derive_key("aggro bot", name.as_bytes());
        join.name = Some(name.clone());
        let seed = seed.wrapping_mul(1 << 20).wrapping_add(self.members.len() as u64);
        let connection = match self.resolver.clone() {
            Some(resolver) => Connection::open_with(join, resolver)?,
            None => Connection::open(join)?,
        };
        self.members.push(Member {
            name,
            connection,
            is_frozen: false,
            resumptions: Resumptions::default(),
            participant: Participant::new(Pilot::bot(seed)),
            excused: self.next,
        });
        Ok(())
    }

    /// Waits for the next slice and plays it. Gives how late that began.
    pub fn step(&mut self, mut heard: impl FnMut(&str, &Session, Event)) -> Duration {
        std::thread::sleep(self.next.saturating_duration_since(Instant::now()));
        let began = Instant::now();
        let late = began.saturating_duration_since(self.next);
        // A frame that is missed is not made up: the next one lives its ticks.
        let slices = if self.members.len() > MAX_AT_FULL_RATE { 2 * SLICES } else { SLICES };
        self.next = self.next.max(began - late.min(SLICE * SLICES)) + SLICE;
        self.slice = (self.slice + 1) % slices;
        let mut events = Vec::new();
        let due = self.members.iter_mut().skip(self.slice as usize).step_by(slices as usize);
        for member in due {
            if member.is_frozen {
                member.excused = began + RECOVERY;
                continue;
            }
            member.participant.observer.excused = began < member.excused;
            let now = member.connection.update();
            if let Some(session) = member.connection.session_mut() {
                member.participant.play(session, now, |event| events.push(event));
                events.drain(..).for_each(|event| heard(&member.name, session, event));
                member.resumptions.watch(session, now);
            }
            member.connection.flush();
        }
        self.busy += began.elapsed();
        late
    }

    pub fn report(&self) -> Report {
        let mut total = Report::default();
        self.members.iter().for_each(|member| total.merge(&member.report()));
        total
    }
}
