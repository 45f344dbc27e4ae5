//! Real sessions and a real room, joined by simulated links in virtual time.

use std::time::Duration;

use aggro_client::Session;
use aggro_client::event::Event;
use aggro_protocol::control::Farewell;
use aggro_room::{Entry, JoinError, LinkId, Output, Room, Settings};
use aggro_sim::dice::Dice;
use aggro_sim::pack::Stage;

use crate::network::{Conditions, Pipe};
use crate::participant::{Participant, Pilot};
use crate::report::Report;

/// The length of a tick.
pub const TICK: Duration = Duration::from_nanos(16_666_667);
/// Events kept for each client. Beyond this the older half is dropped.
const KEPT_EVENTS: usize = 8192;

/// One player's machine. Change its fields between steps to bring faults on.
pub struct Client {
    pub entry: Entry,
    pub session: Session,
    pub participant: Participant,
    /// Its latest events, oldest first.
    pub events: Vec<Event>,
    pub up: Pipe,
    pub down: Pipe,
    /// The game does nothing, and its datagrams wait for it.
    pub frozen: bool,
    /// How fast its clock runs; 1.02 is 2% fast.
    pub clock_rate: f64,
    /// The time between its rendered frames.
    pub frame_time: Duration,
    /// `None` once the connection has ended.
    pub link: Option<LinkId>,
    /// Why the room or the session last ended the connection.
    pub farewell: Option<Farewell>,
    disconnects: u64,
    /// By its own clock.
    now: Duration,
    next_frame: Duration,
}

impl Client {
    /// Cuts or mends both directions.
    pub fn cut(&mut self, cut: bool) {
        (self.up.conditions.cut, self.down.conditions.cut) = (cut, cut);
    }

    pub fn set_conditions(&mut self, conditions: Conditions) {
        (self.up.conditions, self.down.conditions) = (conditions, conditions);
    }

    /// The time by its own clock, as its session was last given it.
    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn report(&self) -> Report {
        Report { disconnects: self.disconnects, ..self.participant.report(&self.session) }
    }

    fn hang_up(&mut self, farewell: Farewell) {
        (self.link, self.farewell) = (None, Some(farewell));
        self.disconnects += 1;
    }

    /// Renders each frame that is due by `until`.
    fn render(&mut self, until: Duration) {
        while self.next_frame <= until {
            let at = self.next_frame;
            self.next_frame += self.frame_time;
            self.now += self.frame_time.mul_f64(self.clock_rate);
            if self.frozen || self.link.is_none() {
                continue;
            }
            while let Some(bytes) = self.down.receive(at) {
                if let Err(malformed) = self.session.handle_datagram(self.now, &bytes) {
                    return self.hang_up(malformed.into());
                }
            }
            if self.events.len() > KEPT_EVENTS {
                self.events.drain(..KEPT_EVENTS / 2);
            }
            self.participant.play(&mut self.session, self.now, |event| self.events.push(event));
            if let Some(packet) = self.session.poll_transmit(self.now) {
                self.up.send(at, packet);
            }
        }
    }
}

pub struct Fight {
    pub room: Room,
    pub clients: Vec<Client>,
    now: Duration,
    dice: Dice,
}

impl Fight {
    /// The settings' seed also decides the network's luck.
    pub fn new(stage: Stage, settings: Settings) -> Fight {
        let dice = Dice::new(!settings.seed);
        Fight { room: Room::new(stage, settings), clients: Vec::new(), now: Duration::ZERO, dice }
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    /// Adds a player of the default class, and gives their index in `clients`.
    pub fn join(
        &mut self,
        name: &str,
        conditions: Conditions,
        pilot: Pilot,
    ) -> Result<usize, JoinError> {
        self.join_as(Entry { name: name.to_owned(), ..Entry::default() }, conditions, pilot)
    }

    pub fn join_as(
        &mut self,
        entry: Entry,
        conditions: Conditions,
        pilot: Pilot,
    ) -> Result<usize, JoinError> {
        let (link, welcome) = self.room.join(&entry)?;
        self.clients.push(Client {
            entry,
            session: Session::new(&welcome, self.room.stage().pack().clone())?,
            participant: Participant::new(pilot),
            events: Vec::new(),
            up: Pipe::new(conditions, self.dice.key()),
            down: Pipe::new(conditions, self.dice.key()),
            frozen: false,
            clock_rate: 1.0,
            frame_time: TICK,
            link: Some(link),
            farewell: None,
            disconnects: 0,
            now: Duration::from_micros(self.dice.below(100_000_000).into()),
            next_frame: self.now + Duration::from_micros(self.dice.below(16_667).into()),
        });
        Ok(self.clients.len() - 1)
    }

    /// Ends a client's connection so that the room knows at once. To vanish instead, cut its link.
    pub fn disconnect(&mut self, client: usize) {
        if let Some(link) = self.clients[client].link.take() {
            self.room.handle_disconnect(link);
        }
    }

    pub fn leave(&mut self, client: usize) {
        if let Some(link) = self.clients[client].link.take() {
            self.room.handle_leave(link);
        }
    }

    /// Joins again on a new connection.
    pub fn reconnect(&mut self, client: usize) -> Result<(), JoinError> {
        let client = &mut self.clients[client];
        let (link, welcome) = self.room.join(&client.entry)?;
        client.link = Some(link);
        client.up.clear();
        client.down.clear();
        Ok(client.session.resume(&welcome, self.room.stage().pack().clone())?)
    }

    /// One tick of the room, and all that the clients and the network do meanwhile.
    pub fn step(&mut self) {
        self.now += TICK;
        for client in &mut self.clients {
            client.render(self.now);
            while let Some(bytes) = client.up.receive(self.now) {
                client.link.into_iter().for_each(|link| self.room.handle_datagram(link, &bytes));
            }
        }
        self.room.tick();
        while let Some(output) = self.room.poll_output() {
            let (Output::Datagram(link, _) | Output::Close(link, _)) = output;
            let Some(client) = self.clients.iter_mut().find(|client| client.link == Some(link))
            else {
                continue;
            };
            match output {
                Output::Datagram(_, bytes) => client.down.send(self.now, bytes),
                Output::Close(_, farewell) => client.hang_up(farewell),
            }
        }
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.step());
    }

    /// Steps until `is_done`, and gives how many ticks that took, unless it took over `most`.
    pub fn run_until(&mut self, most: u32, mut is_done: impl FnMut(&Fight) -> bool) -> Option<u32> {
        (0..=most).find(|&tick| {
            if tick > 0 {
                self.step();
            }
            is_done(self)
        })
    }

    pub fn report(&self) -> Report {
        let mut report = Report {
            cheats_caught: Some(self.room.counters().offences),
            state_hash: Some(format!("{:016x}", self.room.state_hash())),
            ..Report::default()
        };
        self.clients.iter().for_each(|client| report.merge(&client.report()));
        report
    }
}
