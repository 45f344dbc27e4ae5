//! The game's own messages: from a client or the backend, to each recipient's queue and the feed.

use aggro_protocol::control::CloseReason;
use aggro_protocol::mail::{
    Allowance, BACKEND_RATE, CLIENT_RATE, Channel, Delivered, Failure, Letter, Payload, Posted,
    Recipient, cost,
};
use aggro_sim::id::PlayerId;
use serde::{Deserialize, Serialize};

use super::Connections;
use crate::context::Context;
use crate::feed::{Content, Happening, Scope};

/// The cost of the messages that may wait for one client. Any more are not delivered to it.
const MAX_QUEUED: usize = 128 << 10;
/// A player's message finds no place once this much waits. The rest is kept for the backend, so that
/// no chat can crowd out its loot.
const MAX_FROM_PLAYERS: usize = 64 << 10;
/// A client's own messages are not read while this much waits for it. That bounds the reports of
/// undelivered messages, which must always find a place.
const MAX_WITH_REPORTS: usize = 2 * MAX_QUEUED;

/// A player, or a spectator by their index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Addressee {
    Player(PlayerId),
    Spectator(usize),
}

/// The room's end of one client's letters, which outlives that client's connections.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Mailbox {
    pub channel: Channel<Delivered, Posted>,
    allowance: Allowance,
    /// Messages that found the queue full, which the client has yet to be told of.
    missed: u32,
}

impl Mailbox {
    /// The mailbox of a spectator whose coming is the event `place`.
    pub fn of_place(place: u64) -> Mailbox {
        Mailbox { channel: Channel::of_place(place), ..Mailbox::default() }
    }

    /// A copy without what belongs to a connection.
    pub fn image(&self) -> Mailbox {
        Mailbox { channel: self.channel.image(), ..*self }
    }

    /// Whether there is a place for a message of this cost from a player or, with `None`, the backend.
    fn has_room(&self, from: Option<PlayerId>, cost: usize) -> bool {
        self.channel.backlog() + cost <= if from.is_some() { MAX_FROM_PLAYERS } else { MAX_QUEUED }
    }

    fn report_missed(&mut self) {
        if self.missed > 0 {
            self.channel.send(Delivered::Missed(std::mem::take(&mut self.missed)));
        }
    }

    /// Queues a message, and says whether there was room for it.
    fn offer(&mut self, from: Option<PlayerId>, message: &Delivered) -> bool {
        let has_room = self.has_room(from, message.cost());
        if has_room {
            self.report_missed();
            self.channel.send(message.clone());
        } else {
            self.missed = self.missed.saturating_add(1);
        }
        has_room
    }
}

impl Connections {
    fn mailbox(&mut self, of: Addressee) -> Option<&mut Mailbox> {
        match of {
            Addressee::Player(player) => self.seat_mut(player).map(|seat| &mut seat.mailbox),
            Addressee::Spectator(index) => Some(&mut self.spectators.get_mut(index)?.mailbox),
        }
    }

    /// The name of a player, or else that of a spectator.
    fn names(&self, of: Option<Addressee>) -> (Option<String>, Option<String>) {
        match of {
            Some(Addressee::Player(player)) => (self.name(Some(player)), None),
            Some(Addressee::Spectator(index)) => (None, Some(self.spectators[index].name.clone())),
            None => (None, None),
        }
    }

    /// The client at this place in the list of every player and then every spectator.
    fn addressee(&self, index: usize) -> Addressee {
        let spectator = || Addressee::Spectator(index - self.seats.len());
        self.seats.get(index).map_or_else(spectator, |seat| Addressee::Player(seat.id))
    }

    fn everyone(&self) -> Vec<Addressee> {
        (0..self.seats.len() + self.spectators.len()).map(|at| self.addressee(at)).collect()
    }

    /// Reads a datagram of letters. A malformed one ends its sender's connection.
    pub(super) fn receive_mail(&mut self, from: Addressee, bytes: &[u8], cx: &mut Context) {
        cx.counters.bytes_in += bytes.len() as u64;
        let Some(mailbox) = self.mailbox(from) else { return };
        let read = mailbox.channel.receive(bytes).map_err(CloseReason::from);
        match (read, from) {
            (Ok(()), _) => self.collect(from, cx),
            (Err(reason), Addressee::Player(player)) => self.hang_up(player, Some(reason), cx),
            (Err(reason), Addressee::Spectator(at)) => self.hang_up_spectator(at, Some(reason)),
        }
    }

    /// Passes on the messages that have waited for their sender's allowance.
    pub fn collect_mail(&mut self, cx: &mut Context) {
        for index in 0..self.seats.len() + self.spectators.len() {
            self.collect(self.addressee(index), cx);
        }
    }

    /// Passes on as many of a client's messages as its rate allows. The rest are not acknowledged, so
    /// a client that ignores the rate is slowed and loses nothing.
    fn collect(&mut self, from: Addressee, cx: &mut Context) {
        while let Some(mailbox) = self.mailbox(from) {
            if mailbox.channel.backlog() <= MAX_FROM_PLAYERS / 2 {
                mailbox.report_missed();
            }
            let Mailbox { channel, allowance, .. } = mailbox;
            let may_send = channel.backlog() < MAX_WITH_REPORTS;
            let is_due = |it: &Posted| may_send && allowance.spend(it.cost(), CLIENT_RATE, cx.now);
            match channel.read_if(is_due) {
                Some(posted) => self.pass_on(from, posted, cx),
                None => return,
            }
        }
    }

    fn pass_on(&mut self, from: Addressee, Posted { id, to, data }: Posted, cx: &mut Context) {
        let (player, only) = match (from, to) {
            (_, Recipient::Backend) => {
                return self.publish(Some(from), Scope::Backend, None, &data, cx);
            }
            (Addressee::Spectator(index), _) => {
                let reason = CloseReason::Malformed("a spectator wrote to players".into());
                return self.hang_up_spectator(index, Some(reason));
            }
            (Addressee::Player(player), Recipient::Player(to)) if self.seat(to).is_none() => {
                return self.bounce(player, id, vec![to], Failure::NotFound, cx);
            }
            (Addressee::Player(player), Recipient::Player(to)) => {
                (player, Some(Addressee::Player(to)))
            }
            (Addressee::Player(player), _) => (player, None),
        };
        let players = self.deliver(Some(player), id.into(), only, data, cx).into_iter();
        let players = players.filter_map(|full| match full {
            Addressee::Player(player) => Some(player),
            Addressee::Spectator(_) => None,
        });
        self.bounce(player, id, players.collect(), Failure::Backlog, cx);
    }

    /// Sends the backend's message to everyone or to `only` one. A refusal changes nothing, and gives
    /// its reason.
    pub fn post(
        &mut self,
        only: Option<Addressee>,
        data: &[u8],
        cx: &mut Context,
    ) -> Result<(), &'static str> {
        let cost = cost(data.len());
        if only.and_then(|only| self.mailbox(only)).is_some_and(|it| !it.has_room(None, cost)) {
            return Err("too many messages are waiting for the recipient");
        }
        // A refusal is not recorded, so it must leave even the allowance as it was.
        let mut allowance = self.backend_allowance;
        if !allowance.spend(cost, BACKEND_RATE, cx.now) {
            return Err("the backend's messages are over their rate of 8 KiB a second");
        }
        self.backend_allowance = allowance;
        let id = cx.feed.last() + 1;
        for full in self.deliver(None, id, only, Payload(data.into()), cx) {
            self.tell_backend(full, vec![id], Failure::Backlog, cx);
        }
        Ok(())
    }

    /// Publishes and queues a message, and gives those for whom there was no room.
    fn deliver(
        &mut self,
        from: Option<PlayerId>,
        id: u64,
        only: Option<Addressee>,
        data: Payload,
        cx: &mut Context,
    ) -> Vec<Addressee> {
        let scope = match only {
            None => Scope::Everyone,
            Some(Addressee::Player(_)) => Scope::Player,
            Some(Addressee::Spectator(_)) => Scope::Spectator,
        };
        self.publish(from.map(Addressee::Player), scope, only, &data, cx);
        let message =
            Delivered::Message { tick: cx.now, from, id, is_private: only.is_some(), data };
        let mut full = only.map_or_else(|| self.everyone(), |only| vec![only]);
        full.retain(|to| self.mailbox(*to).is_some_and(|mailbox| !mailbox.offer(from, &message)));
        full
    }

    fn publish(
        &self,
        from: Option<Addressee>,
        to: Scope,
        only: Option<Addressee>,
        data: &Payload,
        cx: &mut Context,
    ) {
        let ((player, spectator), names) = (self.names(from), self.names(only));
        let (recipient, content) = (names.0.or(names.1), Content(data.0.clone()));
        cx.counters.messages += 1;
        cx.publish(Happening::Message { player, spectator, to, recipient, content });
    }

    /// Tells a player that their message did not reach these `players`, if there are any.
    fn bounce(
        &mut self,
        sender: PlayerId,
        id: u32,
        players: Vec<PlayerId>,
        cause: Failure,
        cx: &mut Context,
    ) {
        cx.counters.undelivered_messages += players.len() as u64;
        if let Some(seat) = self.seat_mut(sender).filter(|_| !players.is_empty()) {
            seat.mailbox.channel.send(Delivered::Undelivered { id, players, cause });
        }
    }

    fn tell_backend(&self, to: Addressee, messages: Vec<u64>, reason: Failure, cx: &mut Context) {
        let (player, spectator) = self.names(Some(to));
        cx.counters.undelivered_messages += messages.len() as u64;
        cx.publish(Happening::Undelivered { player, spectator, messages, reason });
    }

    /// Empties the queue of a client who is leaving, and tells each message's sender.
    pub(super) fn return_mail(&mut self, of: Addressee, cx: &mut Context) {
        let Some(mailbox) = self.mailbox(of) else { return };
        let mut backends = Vec::new();
        mailbox.missed = 0;
        // A room remembers a thousand departed seats, and none may keep a window of letters.
        mailbox.channel.forget_unread();
        for letter in mailbox.channel.abandon() {
            match (letter, of) {
                (Delivered::Message { from: None, id, .. }, _) => backends.push(id),
                (Delivered::Message { from: Some(from), id, .. }, Addressee::Player(player))
                    if from != player =>
                {
                    self.bounce(from, id as u32, vec![player], Failure::Left, cx);
                }
                _ => {}
            }
        }
        if !backends.is_empty() {
            self.tell_backend(of, backends, Failure::Left, cx);
        }
    }
}
