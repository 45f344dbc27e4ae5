//! A seed's messages: who writes to whom, and the check that each arrives once and in order.
//!
//! Every message begins with its serial number. The feed must hold what each game sent, and each game
//! must hear what the feed addressed to its place.

use std::collections::{BTreeMap, VecDeque};

use aggro_client::event::Event;
use aggro_client::message::{Failure, MAX_MESSAGE_BYTES, MessageId, Recipient};
use aggro_room::command::{Audience, Command};
use aggro_room::feed::{Happening, Scope};
use aggro_sim::tick::TICKS_PER_SECOND;

use super::checker::{Flaw, Rule};
use super::coverage::Coverage;
use super::rng::Rng;
use crate::fight::Fight;

/// Once the network has healed, every message must arrive within this many ticks. Messages slow to
/// 1 KiB a second on a link whose round trip has grown.
const SETTLE_TICKS: u32 = 60 * TICKS_PER_SECOND;

struct Sent {
    /// The index of the client that sent it, and its id there. `None` is the backend.
    from: Option<(usize, MessageId)>,
    /// The name of its one recipient, if it is for a player or a spectator alone.
    only: Option<String>,
    data: Vec<u8>,
    /// Whether the feed has it, or its sender has heard that the recipient is not in the room.
    is_settled: bool,
}

/// A player's or a spectator's place in the room. No two have the same name in a swarm.
#[derive(Default)]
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

pub(super) struct Post {
    rng: Rng,
    /// The mean ticks between messages. With zero, the seed has none.
    period: u32,
    sent: Vec<Sent>,
    /// For each client, the serial numbers of its messages that the feed may yet have.
    unpublished: BTreeMap<usize, VecDeque<usize>>,
    places: BTreeMap<String, Place>,
    cursor: u64,
    pub reached: Coverage,
}

fn serial(data: &[u8]) -> usize {
    data.first_chunk().map_or(usize::MAX, |bytes| u32::from_le_bytes(*bytes) as usize)
}

impl Post {
    pub fn new(seed: u64) -> Post {
        let mut rng = Rng::new(seed ^ 0x9057);
        let period = rng.pick([0, 0, 8, 20, 60]);
        let (sent, unpublished, places, cursor, reached) = Default::default();
        Post { rng, period, sent, unpublished, places, cursor, reached }
    }

    /// Writes this tick's messages. None is written once the network has healed.
    pub fn act(&mut self, fight: &mut Fight, is_healed: bool) {
        if is_healed || self.period == 0 || !self.rng.one_in(self.period) {
            return;
        }
        for _ in 0..self.rng.pick([1, 1, 1, 1, 1, 1, 3, 8]) {
            if self.rng.one_in(4) { self.write_as_backend(fight) } else { self.write(fight) }
        }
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
            self.unpublished.entry(from).or_default().push_back(self.sent.len());
            self.sent.push(Sent { from: Some((from, id)), only, data, is_settled: false });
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
            self.sent.push(Sent { from: None, only, data, is_settled: false });
        }
    }

    /// Call after each tick.
    pub fn review(&mut self, fight: &mut Fight) -> Result<(), Flaw> {
        let cursor = std::mem::replace(&mut self.cursor, fight.room.feed().last());
        for event in fight.room.feed().after(cursor).map_err(|it| Rule::Bound.broken(it))? {
            self.read_feed(&event.what, fight)?;
        }
        for client in 0..fight.clients.len() {
            for event in std::mem::take(&mut fight.clients[client].mail) {
                self.hear(client, &fight.clients[client].entry.name, event)?;
            }
        }
        Ok(())
    }

    fn read_feed(&mut self, what: &Happening, fight: &Fight) -> Result<(), Flaw> {
        match what {
            Happening::Joined { player: name, .. }
            | Happening::SpectatorJoined { spectator: name, .. } => {
                self.places.entry(name.clone()).or_default().is_taken = true;
            }
            Happening::Left { player: name, .. }
            | Happening::SpectatorLeft { spectator: name, .. } => {
                let place = self.places.entry(name.clone()).or_default();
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
                    self.places.iter_mut().filter(|(name, it)| it.is_taken && is_for(name));
                places.for_each(|(_, place)| place.owed.push(serial));
            }
            _ => {}
        }
        Ok(())
    }

    /// The feed may pass over only a message to one player, who may not have been in the room.
    fn publish(&mut self, serial: usize) -> Result<(), Flaw> {
        let is_repeat = std::mem::replace(&mut self.sent[serial].is_settled, true);
        Rule::Messages.require(!is_repeat, || format!("the room took message {serial} twice"))?;
        let Some((client, _)) = self.sent[serial].from else { return Ok(()) };
        let waiting = self.unpublished.entry(client).or_default();
        while waiting.pop_front_if(|it| *it != serial && self.sent[*it].only.is_some()).is_some() {}
        let is_next = waiting.pop_front() == Some(serial);
        Rule::Messages.require(is_next, || format!("the room took message {serial} out of turn"))
    }

    fn hear(&mut self, client: usize, name: &str, event: Event) -> Result<(), Flaw> {
        let place = self.places.entry(name.to_owned()).or_default();
        match event {
            Event::Message(message) => {
                let serial = serial(&message.data);
                let is_new_process = place.reader.replace(client) != Some(client);
                let turn = if is_new_process { 0 } else { place.heard };
                let turn = turn..=place.heard.max(place.excused);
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
                let sent = self.sent.iter_mut().find(|sent| sent.from == from);
                sent.into_iter().for_each(|sent| sent.is_settled = true);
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
            let place = self.places.get(name)?;
            if let Some(serial) = place.owed.get(place.heard.max(place.excused)) {
                return Some(format!("{name} never heard message {serial}"));
            }
            // The report of a recipient who was not found is lost if its sender leaves meanwhile.
            let is_lost = |serial: &&usize| {
                let sent = &self.sent[**serial];
                !sent.is_settled && (sent.only.is_none() || client.session.pending_messages() > 0)
            };
            let serial = self.unpublished.get(&at)?.iter().find(is_lost)?;
            Some(format!("message {serial} from {name} never reached the room"))
        })
    }
}
