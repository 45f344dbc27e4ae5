//! One room and its connections.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::control::Welcome;
use aggro_protocol::handshake::{CloseCode, Reply};
use aggro_room::feed::Event;
use aggro_room::{JoinError, LinkId, NOTABLE_LATENESS, Output, Room};
use aggro_sim::codec;
use aggro_sim::tick::TICKS_PER_SECOND;
use aggro_transport::{Ending, Packet, Peer, PeerId};

use crate::archive::Tape;
use crate::catalog::Listing;
use crate::net::Close;
use crate::rate_limit::RateLimiter;
use crate::shared::{JoinRequest, Shared};
use crate::telemetry::Counted;

struct Client {
    link: LinkId,
    id: PeerId,
    peer: Box<Peer>,
    rate_limiter: RateLimiter,
    has_output: bool,
}

pub(super) struct HostedRoom {
    listing: Arc<Listing>,
    /// Closed connections, for the worker to take.
    #[allow(clippy::vec_box, reason = "a connection is large, and moves between threads")]
    closed: Vec<Box<Peer>>,
    shared: Arc<Shared>,
    room: Room,
    tape: Option<Tape>,
    clients: Vec<Client>,
    /// By name and whether they only watch, the one device that may resume each client.
    devices: HashMap<(String, bool), blake3::Hash>,
    has_had_players: bool,
    /// When the room last ticked.
    ticked: Option<Instant>,
    counted: Counted,
    span: tracing::Span,
}

impl HostedRoom {
    pub fn new(shared: Arc<Shared>, listing: Arc<Listing>) -> HostedRoom {
        let (stage, span) = (&listing.stage, tracing::error_span!("room", room = listing.name));
        let mut settings = shared.config.settings(&listing.name);
        settings.seed = listing.seed.unwrap_or(settings.seed);
        let room = Room::new(stage.clone(), settings);
        let (encounter, difficulty) = (&stage.encounter().name, &stage.content().name);
        tracing::info!(parent: &span, encounter, difficulty, pack = %stage.pack().hash(), "room opened");
        let (closed, clients, devices, counted) = Default::default();
        let tape = shared.archive.as_ref().map(|archive| archive.tape(&listing.name));
        HostedRoom {
            listing,
            closed,
            shared,
            room,
            tape,
            clients,
            devices,
            has_had_players: false,
            ticked: None,
            counted,
            span,
        }
    }

    pub fn listing(&self) -> &Arc<Listing> {
        &self.listing
    }

    /// Gives up the connections that have closed since the last call.
    pub fn take_closed(&mut self) -> impl Iterator<Item = Box<Peer>> {
        self.closed.drain(..)
    }

    pub fn is_empty(&self) -> bool {
        self.room.is_empty()
    }

    /// Whether the room still waits for its first player.
    pub fn is_waiting(&self) -> bool {
        !self.has_had_players && self.room.now().0 < self.listing.wait
    }

    pub fn join(&mut self, request: &JoinRequest) -> Result<(LinkId, Welcome), Close> {
        let _span = self.span.clone().entered();
        let JoinRequest { entry, device, resumes, spectates, .. } = request;
        self.devices.retain(|(name, spectates), _| match spectates {
            true => self.room.spectator_names().any(|known| known == name),
            false => self.room.player_names().any(|known| known == name),
        });
        let key = (entry.name.clone(), *spectates);
        if *resumes && self.devices.get(&key) != Some(device) {
            return Err(Close::place_gone());
        }
        let joined = if *spectates { self.room.spectate(entry) } else { self.room.join(entry) };
        let joined = joined.map_err(|error| match error {
            JoinError::Full(_) | JoinError::SpectatorsFull(_) => Close::new(CloseCode::Full, error),
            _ => Close::new(CloseCode::BadRequest, error),
        })?;
        let returns = self.devices.insert(key, *device).is_some();
        if *spectates {
            tracing::info!(spectator = ?entry.name, returns, "spectator joined");
            self.shared.metrics.spectator_joins.inc();
        } else {
            tracing::info!(player = ?entry.name, returns, "player joined");
            self.shared.metrics.joins.inc();
            self.has_had_players = true;
        }
        self.publish();
        Ok(joined)
    }

    pub fn attach(&mut self, link: LinkId, welcome: &Welcome, mut peer: Box<Peer>, now: Instant) {
        peer.send_message(codec::encode(&Reply::Welcome(welcome.clone())));
        let (id, rate_limiter) = (peer.id(), RateLimiter::new(now));
        self.clients.push(Client { link, id, peer, rate_limiter, has_output: true });
        self.deliver(now);
    }

    pub fn handle_packet(&mut self, id: PeerId, packet: Packet, now: Instant) {
        let Some(at) = self.clients.iter().position(|client| client.id == id) else {
            return;
        };
        let client = &mut self.clients[at];
        if !client.rate_limiter.spend(now) {
            self.shared.metrics.over_rate.inc();
            return;
        }
        client.peer.handle_packet(packet);
        // The packet has paid for its first datagram, and each further one counts as a packet.
        let mut is_first = true;
        while let Some(datagram) = client.peer.poll_datagram() {
            if std::mem::take(&mut is_first) || client.rate_limiter.spend(now) {
                self.span.in_scope(|| self.room.handle_datagram(client.link, &datagram));
            }
        }
        if client.peer.is_closed() {
            self.release(at);
        }
    }

    /// Runs the tick that was due at `planned`.
    pub fn tick(&mut self, planned: Instant, now: Instant) {
        let _span = self.span.clone().entered();
        // After the schedule skips ahead, only the time since the last tick shows the pause.
        let since_last = self.ticked.replace(now).map_or(0, |last| ticks_in(now - last));
        let late = ticks_in(now - planned).max(since_last.saturating_sub(1));
        if late >= NOTABLE_LATENESS {
            self.room.handle_lateness(late);
        }
        self.room.tick();
        self.deliver(now);
        self.publish();
        self.tape.iter().for_each(|tape| tape.store(&mut self.room));
        if self.room.now().0.is_multiple_of(TICKS_PER_SECOND) {
            self.shared.metrics.count(&mut self.counted, &self.room, self.room.enemy_count());
            for client in &self.clients {
                self.shared.metrics.round_trip.observe(client.peer.round_trip().as_secs_f64());
            }
        }
    }

    pub fn call(&mut self, call: impl FnOnce(&mut Room)) {
        self.span.in_scope(|| call(&mut self.room));
    }

    fn publish(&self) {
        let (players, spectators) = (self.room.player_names(), self.room.spectator_names());
        self.listing.publish(self.room.now().0, players.len(), spectators.len());
    }

    /// Sends the room's output. A connection is flushed only when it has a snapshot to carry.
    fn deliver(&mut self, now: Instant) {
        while let Some(output) = self.room.poll_output() {
            let (Output::Datagram(link, _) | Output::Close(link, _)) = output;
            let Some(client) = self.clients.iter_mut().find(|client| client.link == link) else {
                continue;
            };
            client.has_output = true;
            let close = match output {
                Output::Datagram(_, bytes) => (!client.peer.send_datagram(bytes)).then(|| {
                    Close::new(CloseCode::Incompatible, "the client does not take datagrams")
                }),
                Output::Close(_, close_reason) => {
                    Some(Close::new((&close_reason).into(), close_reason))
                }
            };
            if let Some(close) = close.filter(|_| !client.peer.is_closed()) {
                tracing::info!(address = %client.peer.address(), reason = ?close.1, "connection closed");
                self.shared.network.close(&mut client.peer, &close);
            }
        }
        for at in (0..self.clients.len()).rev() {
            let client = &mut self.clients[at];
            if std::mem::take(&mut client.has_output) {
                self.shared.network.flush(&mut client.peer, now);
                if client.peer.is_closed() {
                    self.release(at);
                }
            }
        }
    }

    /// Tells the room that the connection at this index has closed, and sets it aside for the
    /// worker.
    fn release(&mut self, at: usize) {
        let _span = self.span.clone().entered();
        let Client { link, peer, .. } = self.clients.swap_remove(at);
        let has_left = matches!(peer.ending(), Some(Ending::Closed(CloseCode::Left, _)));
        self.closed.push(peer);
        if has_left { self.room.handle_leave(link) } else { self.room.handle_disconnect(link) }
    }

    /// Copies every event that the room's feed still has.
    pub fn last_events(&self) -> Arc<[Event]> {
        self.room.feed().kept().cloned().collect()
    }

    /// Finishes the recording, and gives up the remaining connections. The room may have panicked.
    pub fn end(mut self) -> impl Iterator<Item = Box<Peer>> {
        _ = catch_unwind(AssertUnwindSafe(|| self.room.end_recording()));
        self.tape.iter().for_each(|tape| tape.store(&mut self.room));
        self.shared.metrics.count(&mut self.counted, &self.room, 0);
        tracing::info!(parent: &self.span, ticks = self.room.now().0, "room ended");
        self.clients.into_iter().map(|client| client.peer)
    }
}

fn ticks_in(time: Duration) -> u32 {
    (time.as_millis() * u128::from(TICKS_PER_SECOND) / 1000).try_into().unwrap_or(u32::MAX)
}
