//! One room, with its connections, its recording and its saves.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::control::Welcome;
use aggro_protocol::handshake::CloseCode;
use aggro_room::command::{Command, Receipt};
use aggro_room::feed::{CursorExpired, Event};
use aggro_room::{ImageError, JoinError, LinkId, NOTABLE_LATENESS, Resume, Room};
use aggro_sim::tick::TICKS_PER_SECOND;
use aggro_transport::{Packet, Peer, PeerId};

use super::backlog::{Backlog, Call};
use super::clients::Clients;
use super::moving::{Mover, Step};
use super::saving::Saver;
use crate::archive::Tape;
use crate::catalog::Listing;
use crate::error::RoomError;
use crate::net::Close;
use crate::saves::{Device, Loaded, Papers};
use crate::shared::{Ask, JoinRequest, Shared};
use crate::telemetry::Counted;

/// The most events in one page, since the room's thread copies them between two ticks.
const MAX_PAGE: usize = 2048;
/// Ticks between looks at whether the room is to move.
const MOVE_TICKS: u64 = 6;

/// A connection's packet, and when the thread took it up.
pub(super) type Arrival = (PeerId, Packet, Instant);

pub(super) struct HostedRoom {
    listing: Arc<Listing>,
    shared: Arc<Shared>,
    room: Room,
    clients: Clients,
    backlog: Backlog<Arrival>,
    tape: Option<Tape>,
    saver: Saver,
    mover: Mover,
    /// In a resumed room, when the grace of its players ends.
    grace: Option<Instant>,
    /// Whether a resumed room stands still, because none of its players is back.
    is_held: bool,
    /// When the room last ticked, and how often it has been due to.
    ticked: Option<Instant>,
    turns: u64,
    counted: Counted,
    span: tracing::Span,
}

impl HostedRoom {
    pub fn new(
        shared: Arc<Shared>,
        listing: Arc<Listing>,
        saved: Option<Box<Loaded>>,
    ) -> Result<HostedRoom, ImageError> {
        let (stage, span) = (&listing.stage, tracing::error_span!("room", room = listing.name));
        let (mut room, papers, grace) = match saved.map(|saved| *saved) {
            Some(Loaded { papers, image, events }) => {
                let id = getrandom::u64().expect("TLS cannot work either without randomness");
                let record = shared.archive.is_some();
                let resume = Resume { id, events, record, ..Resume::default() };
                let room = span.in_scope(|| Room::resume(stage.clone(), image, resume))?;
                let grace = Duration::from_secs(1) * room.settings().grace_ticks / TICKS_PER_SECOND;
                (room, papers, Some(Instant::now() + grace))
            }
            None => {
                let mut settings = shared.config.settings(&listing.name);
                settings.seed = listing.seed.unwrap_or(settings.seed);
                let (encounter, difficulty) = (&stage.encounter().name, &stage.content().name);
                tracing::info!(parent: &span, encounter, difficulty, pack = %stage.pack().hash(), "room opened");
                let (name, instance) = (listing.name.clone(), listing.life.instance);
                let papers = Papers { name, instance, wait: listing.wait, ..Papers::default() };
                (Room::new(stage.clone(), settings), papers, None)
            }
        };
        let (clients, backlog, mover, ticked, turns, counted) = Default::default();
        let hosted = HostedRoom {
            tape: shared.archive.as_ref().map(|archive| archive.tape(&listing.name)),
            saver: Saver::new(listing.clone(), papers, &mut room, &shared),
            is_held: !room.is_empty(),
            listing,
            shared,
            room,
            clients,
            backlog,
            mover,
            grace,
            ticked,
            turns,
            counted,
            span,
        };
        hosted.publish();
        Ok(hosted)
    }

    pub fn listing(&self) -> &Arc<Listing> {
        &self.listing
    }

    /// Gives up the connections that have closed since the last call.
    pub fn take_closed(&mut self) -> impl Iterator<Item = Box<Peer>> {
        self.clients.take_closed()
    }

    pub fn is_empty(&self) -> bool {
        self.room.is_empty()
    }

    /// Whether the room still waits for its first player.
    pub fn is_waiting(&self) -> bool {
        let is_expected = self.grace.is_some_and(|end| Instant::now() < end);
        !self.saver.papers.has_had_players && (self.room.now().0 < self.listing.wait || is_expected)
    }

    /// Whether the room is on its way to another server, or could be.
    pub fn may_move(&self) -> bool {
        self.shared.cluster.as_ref().is_some_and(|cluster| cluster.is_up()) && self.mover.may_move()
    }

    pub fn join(
        &mut self,
        request: &JoinRequest,
        now: Instant,
    ) -> Result<(LinkId, Welcome), Close> {
        let _span = self.span.clone().entered();
        let JoinRequest { entry, device, resumes, is_expired, spectates, .. } = request;
        if self.clients.is_served(request) {
            return Err(Close::new(
                CloseCode::Interrupted,
                "the client has another connection open",
            ));
        }
        let (room, Papers { devices, has_had_players, .. }) =
            (&mut self.room, &mut self.saver.papers);
        devices.retain(|known| match known.spectates {
            true => room.spectator_names().any(|name| name == known.name),
            false => room.player_names().any(|name| name == known.name),
        });
        let own =
            Device { name: entry.name.clone(), spectates: *spectates, hash: device.to_string() };
        let known =
            devices.iter().position(|it| (&it.name, it.spectates) == (&own.name, own.spectates));
        // A client who joined after the save is unknown to a resumed room, and could have joined anew.
        let may_be_new = !is_expired && self.grace.is_some_and(|end| now < end);
        if *resumes && !may_be_new && known.is_none_or(|at| devices[at].hash != own.hash) {
            return Err(Close::place_gone());
        }
        let joined = if *spectates { room.spectate(entry) } else { room.join(entry) };
        let joined = joined.map_err(|error| match error {
            JoinError::Full(_) | JoinError::SpectatorsFull(_) => Close::new(CloseCode::Full, error),
            _ => Close::new(CloseCode::BadRequest, error),
        })?;
        let returns = known.map(|at| devices.swap_remove(at)).is_some();
        devices.push(own);
        if *spectates {
            tracing::info!(spectator = ?entry.name, returns, "spectator joined");
            self.shared.metrics.spectator_joins.inc();
        } else {
            tracing::info!(player = ?entry.name, returns, "player joined");
            self.shared.metrics.joins.inc();
            (*has_had_players, self.is_held) = (true, false);
        }
        self.publish();
        Ok(joined)
    }

    pub fn attach(
        &mut self,
        seat: (LinkId, Welcome),
        request: &JoinRequest,
        peer: Box<Peer>,
        now: Instant,
    ) {
        let _span = self.span.enter();
        self.clients.attach(seat, request, peer, self.mover.briefing(), now);
        self.clients.deliver(&mut self.room, &self.shared, now);
    }

    /// Takes a packet or a tick, and says whether [`catch_up`](Self::catch_up) can wait. It cannot in
    /// a room that stands still or is moving, which speaks to its clients between snapshots.
    pub fn put_off(&mut self, call: Call<Arrival>) -> bool {
        self.backlog.push(call, self.room.now()) && !self.is_held && self.mover.is_staying()
    }

    /// Runs the packets and ticks that were put off.
    pub fn catch_up(&mut self) {
        let _span = self.span.clone().entered();
        while let Some(call) = self.backlog.pop() {
            match call {
                Call::Packet((id, packet, at)) => {
                    self.clients.handle_packet((id, packet), &mut self.room, &self.shared, at);
                }
                Call::Tick { planned, reached } => {
                    let began = Instant::now();
                    self.tick(planned, reached, began);
                    let took = began.elapsed();
                    self.backlog.note_tick(took);
                    self.shared.metrics.tick_time.observe(took.as_secs_f64());
                }
            }
        }
    }

    /// Runs the tick that was due at `planned`, and that the thread came to at `reached`.
    fn tick(&mut self, planned: Instant, reached: Instant, now: Instant) {
        self.turns += 1;
        if self.is_held && self.grace.is_some_and(|end| now >= end) {
            self.is_held = false;
            self.room.time_out();
        }
        if self.is_held {
            self.clients.keep_alive()
        } else {
            self.live(planned, reached)
        }
        self.tend_move(now);
        self.clients.deliver(&mut self.room, &self.shared, now);
        self.saver.tick(&mut self.room, &self.shared);
        self.publish();
        self.tape.iter().for_each(|tape| tape.store(&mut self.room));
        if self.turns.is_multiple_of(TICKS_PER_SECOND.into()) {
            self.shared.metrics.count(&mut self.counted, &self.room, self.room.enemy_count());
            for peer in self.clients.peers() {
                self.shared.metrics.round_trip.observe(peer.round_trip().as_secs_f64());
            }
        }
    }

    fn live(&mut self, planned: Instant, now: Instant) {
        // After the schedule skips ahead, only the time since the last tick shows the pause.
        let since_last = self.ticked.replace(now).map_or(0, |last| ticks_in(now - last));
        let late = ticks_in(now - planned).max(since_last.saturating_sub(1));
        if late >= NOTABLE_LATENESS {
            self.room.handle_lateness(late);
        }
        // A server that was frozen learns from its next save whether it still has the room.
        if since_last >= TICKS_PER_SECOND {
            self.saver.save(&mut self.room, &self.shared, None);
        }
        self.room.tick();
    }

    fn tend_move(&mut self, now: Instant) {
        let Some(cluster) = &self.shared.cluster else { return };
        if let Some(standbys) = self.mover.review_standbys(cluster, self.listing.id) {
            self.clients.tell(&standbys);
        }
        if self.mover.is_gathering() {
            self.clients.read_requests();
        }
        let mut step = self.mover.advance(self.clients.len(), self.clients.parked(), now);
        if step.is_none() && self.turns.is_multiple_of(MOVE_TICKS) && self.shared.is_leaving() {
            step = self.mover.begin(cluster, self.room.player_names().len(), now);
        }
        match step {
            Some(Step::Tell(reply)) => self.clients.tell(&reply),
            Some(Step::HandOver(heir)) => self.saver.save(&mut self.room, &self.shared, Some(heir)),
            None => {}
        }
    }

    pub fn answer(&mut self, ask: Ask) {
        let _span = self.span.clone().entered();
        match ask {
            Ask::Status(reply) => _ = reply.send(self.room.status()),
            Ask::Events(after, reply) => _ = reply.send(self.page(after)),
            Ask::Command(command, key, reply) => _ = reply.send(self.command(&command, key)),
        }
    }

    fn page(&mut self, after: Option<u64>) -> Result<Vec<Event>, CursorExpired> {
        let page: Vec<_> = match after {
            Some(cursor) => self.room.feed().after(cursor)?.take(MAX_PAGE).cloned().collect(),
            None => self.room.feed().kept().take(MAX_PAGE).cloned().collect(),
        };
        if page.last().is_some_and(|last| last.id > self.listing.mark.get().event) {
            self.saver.hurry(&mut self.room, &self.shared);
        }
        Ok(page)
    }

    fn command(
        &mut self,
        command: &Command,
        key: Option<String>,
    ) -> Result<(Receipt, u64), RoomError> {
        let receipts = &mut self.saver.papers.receipts;
        let receipt = match key.as_deref().map_or(Ok(None), |key| receipts.find(key, command))? {
            Some(earlier) => earlier,
            None => {
                let receipt = self.room.command(command)?;
                key.into_iter().for_each(|key| receipts.add(key, command, receipt.clone()));
                receipt
            }
        };
        Ok((receipt, self.saver.hurry(&mut self.room, &self.shared)))
    }

    fn publish(&self) {
        let (players, spectators) = (self.room.player_names(), self.room.spectator_names());
        self.listing.publish(self.room.now().0, players.len(), spectators.len());
    }

    /// Copies every event that the room's feed still has.
    pub fn last_events(&self) -> Arc<[Event]> {
        self.room.feed().kept().cloned().collect()
    }

    /// Saves the room's end, so that no server resumes it. The room may have panicked.
    pub fn end(&mut self) {
        self.span.in_scope(|| self.saver.end(&self.room, &self.shared));
        tracing::info!(parent: &self.span, ticks = self.room.now().0, "room ended");
    }

    /// Finishes the recording, and gives up the remaining connections.
    pub fn into_peers(mut self) -> impl Iterator<Item = Box<Peer>> {
        _ = catch_unwind(AssertUnwindSafe(|| self.room.end_recording()));
        self.tape.iter().for_each(|tape| tape.store(&mut self.room));
        self.shared.metrics.count(&mut self.counted, &self.room, 0);
        self.clients.into_peers()
    }
}

fn ticks_in(time: Duration) -> u32 {
    (time.as_millis() * u128::from(TICKS_PER_SECOND) / 1000).try_into().unwrap_or(u32::MAX)
}
