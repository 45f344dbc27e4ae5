//! A seed's messages: who writes to whom, and the check that each arrives once and in order.
//!
//! Every message begins with its serial number. The feed must hold what each game sent, and each game
//! must hear what the feed addressed to its place. A game hears a message once, even if the room
//! goes back to a save and passes it on anew.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use aggro_client::event::Event;
use aggro_client::message::{Failure, MAX_MESSAGE_BYTES, MessageId, Recipient};
use aggro_room::command::{Audience, Command};
use aggro_room::feed::{Happening, Scope};
use aggro_sim::id::PlayerId;
use aggro_sim::tick::TICKS_PER_SECOND;

use super::checker::{Flaw, Rule};
use super::coverage::Coverage;
use super::rng::Rng;
use crate::fight::{Client, Fight, Hosting};

/// Once the network has healed, every message must arrive within this many ticks. Messages slow to
/// 1 KiB a second on a link whose round trip has grown.
const SETTLE_TICKS: u32 = 60 * TICKS_PER_SECOND;

struct Sent {
    /// The index of the client that sent it, and its id there. `None` is the backend.
    from: Option<(usize, MessageId)>,
    /// The name of its one recipient, if it is for a player or a spectator alone.
    only: Option<String>,
    data: Vec<u8>,
    /// Whether the feed may pass it over. Its one recipient may not have been in the room, or it is a
    /// spectator's whose place has gone.
    is_optional: bool,
}

/// A player's or a spectator's place in the room. No two have the same name in a swarm.
#[derive(Clone, Default)]
struct Place {
    is_taken: bool,
    /// The serial numbers of the messages for it, in the feed's order.
    owed: Vec<usize>,
    /// How many of those have arrived or been passed over.
    heard: usize,
    /// The messages before this one may be passed over, since someone was told that they were lost.
    excused: usize,
    /// The client that heard last. Another is a new process, which may hear the latest again.
    reader: Option<usize>,
}

/// What follows from the feed, which goes back with the room to a save.
#[derive(Clone, Default)]
pub(super) struct Round {
    /// How many messages had been written.
    written: usize,
    /// The messages that the feed has, or whose sender has heard that the recipient is not in the room.
    settled: BTreeSet<usize>,
    /// For each client, the serial numbers of its messages that the feed may yet have.
    unpublished: BTreeMap<usize, VecDeque<usize>>,
    places: BTreeMap<String, Place>,
    cursor: u64,
}

pub(super) struct Post {
    rng: Rng,
    /// The mean ticks between messages. With zero, the seed has none.
    period: u32,
    sent: Vec<Sent>,
    pub round: Round,
    /// By client and serial number, each message that has been heard, and whom it last came from.
    heard: BTreeMap<(usize, usize), Option<PlayerId>>,
    /// By name, the messages that any process has heard.
    known: BTreeMap<String, BTreeSet<usize>>,
    pub reached: Coverage,
}

fn serial(data: &[u8]) -> usize {
    data.first_chunk().map_or(usize::MAX, |bytes| u32::from_le_bytes(*bytes) as usize)
}

impl Post {
    pub fn new(seed: u64) -> Post {
        let mut rng = Rng::new(seed ^ 0x9057);
        let period = rng.pick([0, 0, 8, 20, 60]);
        let (sent, round, heard, known, reached) = Default::default();
        Post { rng, period, sent, round, heard, known, reached }
    }

    /// Goes back to the `round` of a save. What has been written since is for the feed once more.
    pub fn resume(&mut self, round: &Round) {
        let undone = self.round.settled.difference(&round.settled).count();
        self.reached.add("messages_undone", undone as u64);
        self.round = Round { written: self.sent.len(), ..round.clone() };
        for (serial, sent) in self.sent.iter().enumerate().skip(round.written) {
            if let Some((client, _)) = sent.from {
                self.round.unpublished.entry(client).or_default().push_back(serial);
            }
        }
    }

    /// Lets the feed pass over all that a spectator has written so far.
    pub fn excuse(&mut self, client: usize) {
        let own = self.sent.iter_mut().filter(|sent| sent.from.is_some_and(|it| it.0 == client));
        own.for_each(|sent| sent.is_optional = true);
    }

    /// Writes this tick's messages.
    pub fn act(&mut self, fight: &mut Fight) {
        if self.period == 0 || !self.rng.one_in(self.period) {
            return;
        }
        for _ in 0..self.rng.pick([1, 1, 1, 1, 1, 1, 3, 8]) {
            let is_backend = self.rng.one_in(4) && fight.hosting() != Hosting::Dead;
            if is_backend { self.write_as_backend(fight) } else { self.write(fight) }
        }
        self.round.written = self.sent.len();
    }

    fn compose(&mut self) -> Vec<u8> {
        let mut data = (self.sent.len() as u32).to_le_bytes().to_vec();
        let length = self.rng.pick([4, 4, 4, 16, 16, 16, 40, 40, 40, 200, 200, MAX_MESSAGE_BYTES]);
        data.resize(length, self.rng.between(0..=255) as u8);
        data
    }

    /// A game writes, whether or not it has a connection.
    fn write(&mut self, fight: &mut Fight) {
        let mut any = || self.rng.any(0..fight.clients.len());
        let Some((from, other)) = any().zip(any()) else { return };
        let other = Some(&fight.clients[other]).filter(|it| !it.session.is_spectator());
        let (to, only) = match (self.rng.between(0..=3), other) {
            (0, _) => (Recipient::Backend, None),
            (1, Some(it)) => (Recipient::Player(it.session.player()), Some(it.entry.name.clone())),
            _ => (Recipient::Everyone, None),
        };
        let data = self.compose();
        if let Ok(id) = fight.clients[from].send_message(to, &data) {
            self.round.unpublished.entry(from).or_default().push_back(self.sent.len());
            self.sent.push(Sent {
                from: Some((from, id)),
                is_optional: only.is_some(),
                only,
                data,
            });
        }
    }

    pub fn write_as_backend(&mut self, fight: &mut Fight) {
        let only = self.rng.any(&fight.clients).filter(|_| self.rng.one_in(2));
        let to = only.map_or(Audience::Everyone, |client| match client.session.is_spectator() {
            true => Audience::Spectator(client.entry.name.clone()),
            false => Audience::Player(client.entry.name.clone()),
        });
        let (only, data) = (only.map(|client| client.entry.name.clone()), self.compose());
        if fight.command(&Command::Message { to, data: data.clone() }).is_ok() {
            self.sent.push(Sent { from: None, only, data, is_optional: false });
        }
    }

    /// Call after each tick.
    pub fn review(&mut self, fight: &mut Fight) -> Result<(), Flaw> {
        let cursor = std::mem::replace(&mut self.round.cursor, fight.room.feed().last());
        for event in fight.room.feed().after(cursor).map_err(|it| Rule::Bound.broken(it))? {
            self.read_feed(&event.what, fight)?;
        }
        for client in 0..fight.clients.len() {
            for event in std::mem::take(&mut fight.clients[client].mail) {
                self.hear(client, &fight.clients[client], event)?;
            }
        }
        Ok(())
    }

    fn read_feed(&mut self, what: &Happening, fight: &Fight) -> Result<(), Flaw> {
        match what {
            Happening::Joined { player: name, .. }
            | Happening::SpectatorJoined { spectator: name, .. } => {
                self.round.places.entry(name.clone()).or_default().is_taken = true;
            }
            Happening::Left { player: name, .. }
            | Happening::SpectatorLeft { spectator: name, .. } => {
                let place = self.round.places.entry(name.clone()).or_default();
                (place.is_taken, place.excused) = (false, place.owed.len());
            }
            Happening::Message { player, spectator, to, recipient, content, .. } => {
                let (serial, sender) =
                    (serial(content.bytes()), player.as_ref().or(spectator.as_ref()));
                let is_as_sent = self.sent.get(serial).is_some_and(|sent| {
                    let name = sent.from.map(|(client, _)| &fight.clients[client].entry.name);
                    (name, &sent.only, &sent.data[..]) == (sender, recipient, content.bytes())
                });
                Rule::Messages.require(is_as_sent, || format!("no one sent {what:?}"))?;
                self.publish(serial)?;
                let is_for = |name: &String| match to {
                    Scope::Everyone => true,
                    _ => recipient.as_ref() == Some(name),
                };
                let places =
                    self.round.places.iter_mut().filter(|(name, it)| it.is_taken && is_for(name));
                places.for_each(|(_, place)| place.owed.push(serial));
            }
            _ => {}
        }
        Ok(())
    }

    fn publish(&mut self, serial: usize) -> Result<(), Flaw> {
        let is_repeat = !self.round.settled.insert(serial);
        Rule::Messages.require(!is_repeat, || format!("the room took message {serial} twice"))?;
        let Some((client, _)) = self.sent[serial].from else { return Ok(()) };
        let waiting = self.round.unpublished.entry(client).or_default();
        while waiting.pop_front_if(|it| *it != serial && self.sent[*it].is_optional).is_some() {}
        let is_next = waiting.pop_front() == Some(serial);
        Rule::Messages.require(is_next, || format!("the room took message {serial} out of turn"))
    }

    /// The turn of the first message that a player or a spectator may neither pass over nor has heard.
    fn next_turn(&self, name: &str, place: &Place) -> usize {
        let first = place.heard.max(place.excused);
        let is_heard = |serial: &&usize| self.known.get(name).is_some_and(|it| it.contains(serial));
        first + place.owed[first..].iter().take_while(is_heard).count()
    }

    fn hear(&mut self, client: usize, game: &Client, event: Event) -> Result<(), Flaw> {
        let name = &game.entry.name;
        let next = self.round.places.get(name).map_or(0, |place| self.next_turn(name, place));
        if let Event::Message(message) = &event {
            // A sender who joined after the save is a new player, under another id.
            let serial = serial(&message.data);
            let before = self.heard.insert((client, serial), message.from);
            Rule::Messages.require(before != Some(message.from), || {
                format!("{name} heard message {serial} twice")
            })?;
            self.known.entry(name.clone()).or_default().insert(serial);
            self.reached.add("messages_under_new_id", before.is_some().into());
        }
        let place = self.round.places.entry(name.to_owned()).or_default();
        match event {
            // The feed that it came from is gone.
            _ if game.is_stranded => {}
            Event::Message(message) => {
                let serial = serial(&message.data);
                let is_new_process = place.reader.replace(client) != Some(client);
                let turn = if is_new_process { 0 } else { place.heard };
                let turn = turn..=next;
                let at =
                    place.owed.iter().rposition(|it| *it == serial).filter(|it| turn.contains(it));
                let is_whole = |_: &usize| self.sent[serial].data == message.data;
                let wrong = || format!("{name} heard message {serial} out of turn, or changed");
                place.heard =
                    1 + at.filter(is_whole).ok_or_else(|| Rule::Messages.broken(wrong()))?;
                self.reached.add("messages_received", 1);
            }
            Event::MessagesMissed(_) => place.excused = place.owed.len(),
            Event::Undelivered(failure) if failure.cause == Failure::NotFound => {
                let from = Some((client, failure.id));
                self.round.settled.extend(self.sent.iter().position(|sent| sent.from == from));
            }
            _ => {}
        }
        Ok(())
    }

    /// Calls `step` until every message of every running game has arrived.
    pub fn settle(
        &mut self,
        fight: &mut Fight,
        mut step: impl FnMut(&mut Fight) -> Result<(), Flaw>,
    ) -> Result<(), Flaw> {
        for _ in 0..SETTLE_TICKS {
            self.review(fight)?;
            if self.missing(fight).is_none() {
                return Ok(());
            }
            step(fight)?;
        }
        self.missing(fight).map_or(Ok(()), |what| Err(Rule::Messages.broken(what)))
    }

    /// A message that has yet to arrive, in words.
    fn missing(&self, fight: &Fight) -> Option<String> {
        let mut running = fight.clients.iter().enumerate().filter(|(_, it)| it.link.is_some());
        running.find_map(|(at, client)| {
            let name = &client.entry.name;
            let place = self.round.places.get(name)?;
            if let Some(serial) = place.owed.get(self.next_turn(name, place)) {
                return Some(format!("{name} never heard message {serial}"));
            }
            // The report of a recipient who was not found is lost if its sender leaves meanwhile.
            let is_lost = |serial: &&usize| {
                let sent = &self.sent[**serial];
                !self.round.settled.contains(*serial)
                    && (!sent.is_optional || client.session.pending_messages() > 0)
            };
            let serial = self.round.unpublished.get(&at)?.iter().find(is_lost)?;
            Some(format!("message {serial} from {name} never reached the room"))
        })
    }
}
