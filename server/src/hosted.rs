//! One room and its connections. This is the only place that changes a [`Room`].

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::Instant;

use aggro_protocol::control::Welcome;
use aggro_protocol::handshake::{CloseCode, Reply};
use aggro_room::command::{Command, CommandError, Receipt};
use aggro_room::feed::Event;
use aggro_room::{JoinError, LinkId, Output, Room};
use aggro_sim::codec;
use aggro_sim::tick::TICKS_PER_SECOND;
use aggro_transport::{Ending, Peer};
use quinn_proto::{ConnectionEvent, ConnectionHandle};

use crate::admission::Application;
use crate::allowance::Allowance;
use crate::archive::Tape;
use crate::directory::{ENDED_EVENTS, Listing};
use crate::error::Refusal;
use crate::hub::Hub;
use crate::metrics::Tally;

struct Guest {
    link: LinkId,
    handle: ConnectionHandle,
    peer: Box<Peer>,
    allowance: Allowance,
    has_output: bool,
}

pub(crate) struct Hosted {
    pub listing: Arc<Listing>,
    /// Closed connections, for the worker to take.
    #[allow(clippy::vec_box, reason = "a connection is large, and moves between threads")]
    pub departed: Vec<Box<Peer>>,
    /// Set it to have the worker end the room.
    pub is_closed: bool,
    hub: Arc<Hub>,
    room: Room,
    tape: Option<Tape>,
    guests: Vec<Guest>,
    /// By player, the device that may resume them.
    devices: HashMap<String, blake3::Hash>,
    has_had_players: bool,
    tally: Tally,
    span: tracing::Span,
}

impl Hosted {
    pub fn new(hub: Arc<Hub>, listing: Arc<Listing>) -> Hosted {
        let (stage, span) = (&listing.stage, tracing::error_span!("room", room = listing.name));
        let room = Room::new(stage.clone(), hub.config.settings(&listing.name));
        let (encounter, difficulty) = (&stage.encounter().name, &stage.content().name);
        tracing::info!(parent: &span, encounter, difficulty, "room opened");
        let (departed, guests, devices, tally) = Default::default();
        let (is_closed, has_had_players) = (false, false);
        let tape = hub.archive.as_ref().map(|archive| archive.tape(&listing.name));
        Hosted {
            listing,
            departed,
            is_closed,
            hub,
            room,
            tape,
            guests,
            devices,
            has_had_players,
            tally,
            span,
        }
    }

    pub fn room(&self) -> &Room {
        &self.room
    }

    pub fn is_empty(&self) -> bool {
        self.room.is_empty()
    }

    /// Whether it still expects its first player.
    pub fn is_waiting(&self) -> bool {
        !self.has_had_players && self.room.now().0 < self.listing.wait
    }

    pub fn join(&mut self, application: &Application) -> Result<(LinkId, Welcome), Refusal> {
        let _span = self.span.clone().entered();
        let Application { entry, device, resumes, .. } = application;
        self.devices.retain(|name, _| self.room.player_names().any(|seated| seated == name));
        if *resumes && self.devices.get(&entry.name) != Some(device) {
            return Err(Refusal::place_gone());
        }
        let joined = self.room.join(entry).map_err(|error| match error {
            JoinError::Full(_) => Refusal::new(CloseCode::Full, error),
            _ => Refusal::new(CloseCode::BadRequest, error),
        })?;
        let returns = self.devices.insert(entry.name.clone(), *device).is_some();
        tracing::info!(player = ?entry.name, returns, "player joined");
        self.hub.metrics.joins.inc();
        self.has_had_players = true;
        self.publish();
        Ok(joined)
    }

    pub fn attach(&mut self, link: LinkId, welcome: &Welcome, mut peer: Box<Peer>, now: Instant) {
        peer.send_message(codec::encode(&Reply::Welcome(welcome.clone())));
        let (handle, allowance) = (peer.handle(), Allowance::new(now));
        self.guests.push(Guest { link, handle, peer, allowance, has_output: true });
        self.deliver(now);
    }

    pub fn handle_packet(
        &mut self,
        handle: ConnectionHandle,
        packet: ConnectionEvent,
        now: Instant,
    ) {
        let Some(at) = self.guests.iter().position(|guest| guest.handle == handle) else { return };
        let guest = &mut self.guests[at];
        if !guest.allowance.spend(now) {
            self.hub.metrics.over_rate.inc();
            return;
        }
        guest.peer.handle_packet(packet);
        let mut is_first = true;
        while let Some(datagram) = guest.peer.poll_datagram() {
            if std::mem::take(&mut is_first) || guest.allowance.spend(now) {
                self.span.in_scope(|| self.room.handle_datagram(guest.link, &datagram));
            }
        }
        if guest.peer.is_closed() {
            self.release(at);
        }
    }

    pub fn tick(&mut self, now: Instant) {
        let _span = self.span.clone().entered();
        self.room.tick();
        self.deliver(now);
        self.publish();
        self.tape.iter().for_each(|tape| tape.store(&mut self.room));
        if self.room.now().0.is_multiple_of(TICKS_PER_SECOND) {
            self.hub.metrics.count(&mut self.tally, &self.room, self.room.enemy_count());
            for guest in &self.guests {
                self.hub.metrics.round_trip.observe(guest.peer.round_trip().as_secs_f64());
            }
        }
    }

    pub fn command(&mut self, command: &Command) -> Result<Receipt, CommandError> {
        self.span.in_scope(|| self.room.command(command))
    }

    fn publish(&self) {
        self.listing.tick.store(self.room.now().0, Relaxed);
        self.listing.players.store(self.room.player_names().len(), SeqCst);
    }

    /// A connection is flushed only when it has a snapshot to carry, twenty times a second.
    fn deliver(&mut self, now: Instant) {
        while let Some(output) = self.room.poll_output() {
            let (Output::Datagram(link, _) | Output::Close(link, _)) = output;
            let Some(guest) = self.guests.iter_mut().find(|guest| guest.link == link) else {
                continue;
            };
            guest.has_output = true;
            let refusal = match output {
                Output::Datagram(_, bytes) => (!guest.peer.send_datagram(bytes)).then(|| {
                    Refusal::new(CloseCode::Incompatible, "the client does not take datagrams")
                }),
                Output::Close(_, close_reason) => {
                    Some(Refusal::new((&close_reason).into(), close_reason))
                }
            };
            if let Some(refusal) = refusal.filter(|_| !guest.peer.is_closed()) {
                tracing::info!(address = %guest.peer.address(), reason = ?refusal.1, "connection closed");
                self.hub.close(&mut guest.peer, &refusal);
            }
        }
        for at in (0..self.guests.len()).rev() {
            let guest = &mut self.guests[at];
            if std::mem::take(&mut guest.has_output) {
                self.hub.flush(&mut guest.peer, now);
                if guest.peer.is_closed() {
                    self.release(at);
                }
            }
        }
    }

    /// Lets go of a closed connection.
    fn release(&mut self, at: usize) {
        let _span = self.span.clone().entered();
        let Guest { link, peer, .. } = self.guests.swap_remove(at);
        let has_left = matches!(peer.ending(), Some(Ending::Closed(CloseCode::Left, _)));
        self.departed.push(peer);
        if has_left { self.room.handle_leave(link) } else { self.room.handle_disconnect(link) }
    }

    pub fn last_events(&self) -> Vec<Event> {
        let feed = self.room.feed();
        let since = feed.last().saturating_sub(ENDED_EVENTS as u64);
        feed.kept().filter(|event| event.id > since).cloned().collect()
    }

    /// Gives the connections that are left. The room may be one that has panicked.
    pub fn end(mut self) -> impl Iterator<Item = Box<Peer>> {
        _ = catch_unwind(AssertUnwindSafe(|| self.room.end_recording()));
        self.tape.iter().for_each(|tape| tape.store(&mut self.room));
        self.hub.metrics.count(&mut self.tally, &self.room, 0);
        tracing::info!(parent: &self.span, ticks = self.room.now().0, "room ended");
        self.guests.into_iter().map(|guest| guest.peer)
    }
}
