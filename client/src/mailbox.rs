//! A client's end of the game's own messages, which outlives its connections.

use std::collections::VecDeque;

use aggro_protocol::control::Resumption;
use aggro_protocol::mail::{
    Allowance, CLIENT_RATE, Channel, Delivered, Failure, Payload, Position, Posted, cost,
};
use aggro_sim::tick::Tick;

use crate::event::Event;
use crate::message::{MAX_MESSAGE_BYTES, Message, MessageId, Recipient, SendError, Undelivered};
use crate::repeats::Repeats;

/// The cost of the messages that may wait to reach the room.
const MAX_QUEUED: usize = 32 << 10;

#[derive(Default)]
pub(crate) struct Mailbox {
    pub channel: Channel<Posted, Delivered>,
    allowance: Allowance,
    last_id: u32,
    repeats: Repeats,
    /// How many letters are unread of those that were waiting when this process took the place. A report
    /// among them is of another process's message, whose id this one may use too.
    inherited: u64,
    /// Failures that the game has yet to hear of: those of one letter, or of the abandoned queue.
    failures: VecDeque<Undelivered>,
}

impl Mailbox {
    pub fn new(room: Position) -> Mailbox {
        let mut mailbox = Mailbox { inherited: room.waiting(), ..Mailbox::default() };
        mailbox.channel.resume(room);
        mailbox
    }

    /// Goes on over a new connection.
    pub fn resume(&mut self, room: Position) {
        self.channel.resume(room);
        self.inherited = 0;
    }

    /// Queues a message. `now` is on the client's own clock.
    pub fn send(&mut self, to: Recipient, data: &[u8], now: Tick) -> Result<MessageId, SendError> {
        if data.len() > MAX_MESSAGE_BYTES {
            return Err(SendError::TooLong);
        }
        if self.channel.backlog() + cost(data.len()) > MAX_QUEUED {
            return Err(SendError::Backlog);
        }
        if !self.allowance.spend(cost(data.len()), CLIENT_RATE, now) {
            return Err(SendError::TooFast);
        }
        self.last_id = self.last_id.checked_add(1).unwrap_or(1);
        self.channel.send(Posted { id: self.last_id, to, data: Payload(data.into()) });
        Ok(MessageId(self.last_id))
    }

    /// Goes on with a room that has gone back to a save.
    pub fn rewind(&mut self, room: Position, to: Resumption) {
        #[cfg(aggro_faults)]
        if aggro_sim::faults::is(aggro_sim::faults::Fault::MessageNotSentAgain) {
            self.channel.resume(room);
        }
        self.channel.rewind(room, to.event);
        self.inherited = 0;
        self.repeats.rewind(self.channel.next_to_read(), to.tick);
        #[cfg(aggro_faults)]
        if aggro_sim::faults::is(aggro_sim::faults::Fault::MessageToldTwice) {
            self.repeats = Repeats::default();
        }
    }

    /// Reports every message that the room has not acknowledged as undelivered.
    pub fn abandon(&mut self) {
        let failure = |posted: Posted| Undelivered {
            id: MessageId(posted.id),
            player: None,
            cause: Failure::Ended,
        };
        self.failures.extend(self.channel.abandon().into_iter().map(failure));
    }

    /// The next event. A message waits for a `snapshot` that is later than itself.
    pub fn poll(&mut self, snapshot: Option<Tick>) -> Option<Event> {
        let is_due = |letter: &Delivered| match letter {
            Delivered::Message { tick, .. } => Some(*tick) < snapshot,
            Delivered::Undelivered { .. } | Delivered::Missed(_) => true,
        };
        while self.failures.is_empty() {
            let number = self.channel.next_to_read();
            let (letter, is_inherited) = (self.channel.read_if(is_due)?, self.inherited > 0);
            self.inherited -= u64::from(is_inherited);
            match letter {
                letter if self.repeats.is_repeat(number, &letter) => {}
                Delivered::Undelivered { .. } if is_inherited => {}
                Delivered::Message { from, is_private, data, .. } => {
                    return Some(Event::Message(Message {
                        from,
                        is_private,
                        data: data.0.to_vec(),
                    }));
                }
                Delivered::Missed(count) => return Some(Event::MessagesMissed(count)),
                Delivered::Undelivered { id, players, cause } => {
                    let failure = |to| Undelivered { id: MessageId(id), player: Some(to), cause };
                    self.failures.extend(players.into_iter().map(failure));
                }
            }
        }
        self.failures.pop_front().map(Event::Undelivered)
    }
}
