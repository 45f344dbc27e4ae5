//! Real sessions and a real room, joined by simulated links in virtual time.

use std::time::Duration;

use aggro_client::Session;
use aggro_client::event::Event;
use aggro_client::message::{MessageId, Recipient, SendError};
use aggro_protocol::control::{CloseReason, Welcome};
use aggro_protocol::item::Epoch;
use aggro_protocol::uplink::Uplink;
use aggro_room::command::{Command, CommandError, Receipt};
use aggro_room::feed::Happening;
use aggro_room::{
    Entry, Image, ImageError, JoinError, LinkId, MAX_CATCH_UP, NOTABLE_LATENESS, Output, Resume,
    Room, Settings,
};
use aggro_sim::dice::Dice;
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;

use crate::cheat::Tamper;
use crate::network::{Conditions, Pipe};
use crate::participant::{Participant, Pilot};
use crate::report::{PartRays, Report};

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
    /// Its events that concern the game's own messages, until someone takes them.
    pub mail: Vec<Event>,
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
    /// Its last connection was to a server that has died. It plays on unheard until it reconnects.
    pub is_stranded: bool,
    /// Why the room or the session last ended the connection.
    pub close_reason: Option<CloseReason>,
    /// Makes it a modified client.
    pub tamper: Option<Box<dyn Tamper>>,
    /// If wanted, the checksum of its timeline after each frame.
    pub(crate) checksums: Option<Vec<(Epoch, Tick, u32)>>,
    disconnects: u64,
    /// Times that the room reported it as unstable while it was modified.
    unstable: u64,
    /// By its own clock.
    pub(crate) now: Duration,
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

    pub fn send_message(&mut self, to: Recipient, data: &[u8]) -> Result<MessageId, SendError> {
        self.session.send_message(self.now, to, data)
    }

    pub fn report(&self) -> Report {
        let report =
            Report { disconnects: self.disconnects, ..self.participant.report(&self.session) };
        match self.tamper {
            None => report,
            // What a modified client computes and displays says nothing of ours.
            Some(_) => Report {
                desyncs: 0,
                unfair_hits: 0,
                forgiven_hits: 0,
                retracted_strikes: 0,
                lost_strikes: 0,
                part_rays: PartRays::default(),
                max_freeze_ms: 0,
                ..report
            },
        }
    }

    /// Its connection, if the room is at the other end of it.
    fn live_link(&self) -> Option<LinkId> {
        self.link.filter(|_| !self.is_stranded)
    }

    fn hang_up(&mut self, close_reason: CloseReason) {
        (self.link, self.close_reason) = (None, Some(close_reason));
        self.disconnects += 1;
    }

    /// Renders each frame that is due by `until`.
    fn render(&mut self, until: Duration, room_tick: Tick) {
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
            self.play();
            if let Some(packet) = self.transmit(room_tick) {
                self.up.send(at, packet);
            }
            if let Some(packet) = self.session.poll_mail(self.now) {
                self.up.send(at, packet);
            }
        }
    }

    fn play(&mut self) {
        let submit = |session: &mut Session, input| {
            match &mut self.tamper {
                Some(tamper) => tamper.submit(session, input),
                None => _ = session.submit(input),
            }
            if let Some((sums, (epoch, own))) = self.checksums.as_mut().zip(session.timeline())
                && !self.is_stranded
            {
                sums.push((epoch, own.tick(), own.checksum()));
            }
        };
        let heard = |event: Event| {
            if matches!(event, Event::Message(_) | Event::Undelivered(_) | Event::MessagesMissed(_))
            {
                self.mail.push(event.clone());
            }
            self.events.push(event);
        };
        self.participant.play_with(&mut self.session, self.now, submit, heard);
    }

    fn transmit(&mut self, room_tick: Tick) -> Option<Vec<u8>> {
        let bytes = self.session.poll_transmit(self.now)?;
        let Some(tamper) = &mut self.tamper else { return Some(bytes.to_vec()) };
        // Only the low bits of the stream's offset are sent on, so any large guess will do.
        let packet = Uplink::decode(bytes, room_tick, 1 << 40).ok()?;
        Some(tamper.transmit(packet)?.encode())
    }
}

/// What the server does with its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hosting {
    Running,
    /// The server has died. Make no call on the room until it is resumed.
    Dead,
    /// The room has been resumed, and has stood still for this many ticks, waiting for a player.
    Waiting(u32),
}

pub struct Fight {
    pub room: Room,
    pub clients: Vec<Client>,
    /// The server does nothing. Afterwards it makes up its ticks or skips them, as a real one does.
    pub frozen: bool,
    /// If wanted, each datagram that the room was handed, with the last tick that it had lived.
    pub heard: Option<Vec<(Tick, LinkId, Vec<u8>)>>,
    owed: u32,
    hosting: Hosting,
    /// If wanted, the commands that the room has accepted.
    pub(crate) accepted: Option<Vec<(Command, Receipt)>>,
    /// A second room that is given the same calls, and whether it has ever answered otherwise.
    pub(crate) twin: Option<Room>,
    pub(crate) twins_differ: bool,
    /// The length of the longest datagram that either side has sent.
    pub(crate) longest: usize,
    /// The last event of the feed that has been read.
    cursor: u64,
    now: Duration,
    dice: Dice,
}

impl Fight {
    /// The settings' seed also decides the network's luck.
    pub fn new(stage: Stage, settings: Settings) -> Fight {
        Fight {
            dice: Dice::new(!settings.seed),
            room: Room::new(stage, settings),
            clients: Vec::new(),
            frozen: false,
            heard: None,
            owed: 0,
            hosting: Hosting::Running,
            accepted: None,
            twin: None,
            twins_differ: false,
            longest: 0,
            cursor: 0,
            now: Duration::ZERO,
        }
    }

    pub(crate) fn call<T: PartialEq>(&mut self, call: impl Fn(&mut Room) -> T) -> T {
        assert_ne!(self.hosting, Hosting::Dead, "a dead server takes no calls");
        let answer = call(&mut self.room);
        self.twins_differ |= self.twin.as_mut().is_some_and(|twin| call(twin) != answer);
        answer
    }

    pub fn command(&mut self, command: &Command) -> Result<Receipt, CommandError> {
        let receipt = self.call(|room| room.command(command))?;
        if let Some(accepted) = &mut self.accepted {
            accepted.push((command.clone(), receipt.clone()));
        }
        Ok(receipt)
    }

    pub fn hosting(&self) -> Hosting {
        self.hosting
    }

    /// The server dies unannounced. What it has sent still arrives.
    pub fn kill(&mut self) {
        self.hosting = Hosting::Dead;
        self.clients.iter_mut().for_each(|client| client.is_stranded = true);
    }

    /// Another server goes on from the bytes of `image`, and a twin from the image itself. The room
    /// stands still until a player [reconnects](Fight::reconnect), or the grace period is over.
    pub fn resume(&mut self, image: &Image, resume: Resume) -> Result<(), ImageError> {
        self.kill();
        let stage = self.room.stage().clone();
        if let Some(twin) = &mut self.twin {
            let alike =
                Resume { id: resume.id, events: resume.events.clone(), ..Resume::default() };
            *twin = Room::resume(stage.clone(), image.clone(), alike)?;
        }
        self.room = Room::resume(stage, Image::decode(&image.encode())?, resume)?;
        (self.hosting, self.cursor) = (Hosting::Waiting(0), image.last_event());
        Ok(())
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
        let joined = self.call(|room| room.join(&entry))?;
        self.hosting = Hosting::Running;
        self.add_client(entry, joined, conditions, pilot)
    }

    /// Adds a spectator, and gives their index in `clients`.
    pub fn spectate(&mut self, name: &str, conditions: Conditions) -> Result<usize, JoinError> {
        let entry = Entry { name: name.to_owned(), ..Entry::default() };
        let joined = self.call(|room| room.spectate(&entry))?;
        self.add_client(entry, joined, conditions, Pilot::idle())
    }

    fn add_client(
        &mut self,
        entry: Entry,
        (link, welcome): (LinkId, Welcome),
        conditions: Conditions,
        pilot: Pilot,
    ) -> Result<usize, JoinError> {
        self.clients.push(Client {
            entry,
            session: Session::new(&welcome, self.room.stage().pack().clone())?,
            participant: Participant::new(pilot),
            events: Vec::new(),
            mail: Vec::new(),
            up: Pipe::new(conditions, self.dice.key()),
            down: Pipe::new(conditions, self.dice.key()),
            frozen: false,
            clock_rate: 1.0,
            frame_time: TICK,
            link: Some(link),
            is_stranded: false,
            close_reason: None,
            tamper: None,
            checksums: None,
            disconnects: 0,
            unstable: 0,
            now: Duration::from_micros(self.dice.below(100_000_000).into()),
            next_frame: self.now + Duration::from_micros(self.dice.below(16_667).into()),
        });
        Ok(self.clients.len() - 1)
    }

    /// Ends a client's connection so that the room knows at once. To vanish instead, cut its link.
    pub fn disconnect(&mut self, client: usize) {
        if let Some(link) = self.clients[client].live_link() {
            self.call(|room| room.handle_disconnect(link));
        }
        self.clients[client].link = None;
    }

    pub fn leave(&mut self, client: usize) {
        if let Some(link) = self.clients[client].live_link() {
            self.call(|room| room.handle_leave(link));
        }
        self.clients[client].link = None;
    }

    /// Joins again on a new connection.
    pub fn reconnect(&mut self, client: usize) -> Result<(), JoinError> {
        let Client { entry, session, .. } = &self.clients[client];
        let enter = if session.is_spectator() { Room::spectate } else { Room::join };
        let entry = entry.clone();
        let (link, welcome) = self.call(|room| enter(room, &entry))?;
        let client = &mut self.clients[client];
        if !client.session.is_spectator() {
            self.hosting = Hosting::Running;
        }
        (client.link, client.is_stranded) = (Some(link), false);
        client.up.clear();
        client.down.clear();
        Ok(client.session.resume(&welcome, self.room.stage().pack().clone())?)
    }

    /// One tick of the room, and all that the clients and the network do meanwhile.
    pub fn step(&mut self) {
        self.now += TICK;
        self.owed += 1;
        for index in 0..self.clients.len() {
            self.clients[index].render(self.now, self.room.now());
            while !self.frozen
                && let Some(bytes) = self.clients[index].up.receive(self.now)
            {
                self.longest = self.longest.max(bytes.len());
                if let Some(link) = self.clients[index].live_link() {
                    self.call(|room| room.handle_datagram(link, &bytes));
                    if let Some(heard) = &mut self.heard {
                        heard.push((self.room.now(), link, bytes));
                    }
                }
            }
        }
        if self.hosting != Hosting::Running {
            self.owed = 0;
            self.wait();
        }
        while !self.frozen && self.owed > 0 {
            let late = self.owed - 1;
            self.owed = if late > MAX_CATCH_UP { 0 } else { late };
            if late >= NOTABLE_LATENESS {
                self.call(|room| room.handle_lateness(late));
            }
            self.call(Room::tick);
            self.deliver();
        }
        self.count_unstable_cheats();
    }

    /// Spends a tick of a resumed room's wait for its players.
    fn wait(&mut self) {
        let Hosting::Waiting(ticks) = self.hosting else { return };
        self.hosting = Hosting::Waiting(ticks + 1);
        if ticks >= self.room.settings().grace_ticks {
            self.call(Room::time_out);
            self.hosting = Hosting::Running;
        }
        self.deliver();
    }

    fn count_unstable_cheats(&mut self) {
        let cursor = std::mem::replace(&mut self.cursor, self.room.feed().last());
        for event in self.room.feed().after(cursor).into_iter().flatten() {
            let Happening::Unstable { player, .. } = &event.what else { continue };
            for client in self.clients.iter_mut().filter(|it| it.entry.name == *player) {
                client.unstable += u64::from(client.tamper.is_some());
            }
        }
    }

    fn deliver(&mut self) {
        while let Some(output) = self.call(Room::poll_output) {
            let (Output::Datagram(link, _) | Output::Close(link, _)) = output;
            let Some(client) =
                self.clients.iter_mut().find(|client| client.live_link() == Some(link))
            else {
                continue;
            };
            match output {
                Output::Datagram(_, bytes) => {
                    self.longest = self.longest.max(bytes.len());
                    client.down.send(self.now, bytes);
                }
                Output::Close(_, close_reason) => client.hang_up(close_reason),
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
        let unstable: u64 = self.clients.iter().map(|client| client.unstable).sum();
        let mut report = Report {
            cheats_caught: Some(self.room.counters().offences + unstable),
            state_hash: Some(format!("{:016x}", self.room.state_hash())),
            ..Report::default()
        };
        let players = self.clients.iter().filter(|client| !client.session.is_spectator());
        players.for_each(|client| report.merge(&client.report()));
        report
    }
}
