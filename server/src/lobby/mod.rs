//! The thread that owns connections before and after they play, so that handshakes, signatures and
//! downloads never delay a room's tick.

mod admission;
mod identity;
mod reservation;

use std::collections::{HashMap, VecDeque};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::handshake::CloseCode;
use aggro_transport::Peer;
use quinn_proto::{ConnectionHandle, Incoming};

use self::admission::Admission;
use crate::net::{Close, LOBBY, Message};
use crate::shared::{Job, Reservation, Shared};

/// Past this many handshakes, a client must first prove that it can be reached at its address.
const VALIDATE_PAST: usize = 64;
/// Connections accepted in one round, each of which takes the router's lock for a signature.
const MAX_ACCEPTS: usize = 16;
/// The time between rounds, with and without connections to poll.
const BUSY: Duration = Duration::from_millis(2);
const IDLE: Duration = Duration::from_millis(25);

struct Pending {
    peer: Box<Peer>,
    /// `None` once it is closed.
    admission: Option<Admission>,
    has_news: bool,
    /// Where it came from, if it had to prove that.
    proven: Option<IpAddr>,
}

pub(crate) struct Lobby {
    shared: Arc<Shared>,
    incoming: VecDeque<Box<Incoming>>,
    connections: HashMap<ConnectionHandle, Pending>,
    /// Where each connection came from, whichever thread has it now, and how many from each.
    origins: HashMap<ConnectionHandle, IpAddr>,
    per_origin: HashMap<IpAddr, u32>,
}

impl Lobby {
    pub fn run(shared: Arc<Shared>) {
        let (incoming, connections, origins, per_origin) = Default::default();
        let mut lobby =
            Lobby { shared: shared.clone(), incoming, connections, origins, per_origin };
        let mut messages = Vec::new();
        while shared.keep_running(LOBBY) {
            shared.network.receive(LOBBY, &mut messages);
            messages.drain(..).for_each(|message| lobby.handle(message));
            let now = Instant::now();
            lobby.accept(now);
            lobby.poll(now);
            let is_idle = lobby.connections.is_empty() && lobby.incoming.is_empty();
            std::thread::park_timeout(if is_idle { IDLE } else { BUSY });
        }
        shared
            .network
            .router
            .close_mailbox(LOBBY)
            .into_iter()
            .for_each(|message| lobby.handle(message));
        for first in lobby.incoming.drain(..) {
            shared.network.router.with_endpoint(|endpoint| endpoint.ignore(*first));
        }
        for connection in lobby.connections.values_mut() {
            shared.network.close(&mut connection.peer, &Close::stopping());
        }
    }

    fn handle(&mut self, message: Message<Job>) {
        match message {
            Message::Packet(handle, packet) => {
                if let Some(connection) = self.connections.get_mut(&handle) {
                    connection.peer.handle_packet(packet);
                    connection.has_news = true;
                }
            }
            Message::Incoming(first) => self.incoming.push_back(first),
            Message::Closed(peer) => {
                self.connections.insert(peer.handle(), Pending::new(peer, None, None));
            }
            Message::Job(_) => {}
        }
    }

    fn accept(&mut self, now: Instant) {
        let (shared, config) = (&*self.shared, &self.shared.config);
        let joining = self.connections.values().filter(|one| one.admission.is_some());
        let (mut pending, mut shares) = (joining.clone().count(), HashMap::new());
        if !self.incoming.is_empty() {
            joining.filter_map(|one| one.proven).for_each(|at| *shares.entry(at).or_insert(0) += 1);
        }
        let (most, mut accepts) = (config.max_handshakes as usize, 0);
        while accepts < MAX_ACCEPTS
            && let Some(first) = self.incoming.pop_front()
        {
            let origin = origin(first.remote_address().ip());
            let from_origin = self.per_origin.get(&origin).copied().unwrap_or(0);
            let mut response = Vec::new();
            // Only a proven address is charged, since anyone could use up another's share.
            let proven = first.remote_address_validated().then_some(origin);
            let is_greedy = proven.and_then(|at| shares.get(&at)) >= Some(&most.div_ceil(4));
            // Connections that are closing hold memory too.
            let header = if pending >= most || is_greedy || self.connections.len() >= most * 4 {
                // The client repeats its packet, and may find a place then.
                shared.metrics.turned_away("busy");
                shared.network.router.with_endpoint(|endpoint| endpoint.ignore(*first));
                None
            } else if pending >= VALIDATE_PAST.min(most / 2) && first.may_retry() {
                shared.metrics.turned_away("validation");
                shared
                    .network
                    .router
                    .with_endpoint(|endpoint| endpoint.retry(*first, &mut response).ok())
            } else if from_origin >= config.max_connections_per_address {
                shared.metrics.turned_away("address");
                Some(
                    shared
                        .network
                        .router
                        .with_endpoint(|endpoint| endpoint.refuse(*first, &mut response)),
                )
            } else {
                accepts += 1;
                if let Some(peer) = shared
                    .network
                    .router
                    .accept(*first, shared.credentials.quic(), now)
                    .map(Box::new)
                {
                    pending += 1;
                    self.origins.insert(peer.handle(), origin);
                    self.per_origin.insert(origin, from_origin + 1);
                    proven.inspect(|at| *shares.entry(*at).or_insert(0) += 1);
                    let admission = Some(Admission::new(now));
                    self.connections.insert(peer.handle(), Pending::new(peer, admission, proven));
                }
                None
            };
            header.inspect(|header| shared.network.router.socket.send(header, &response));
        }
        shared.metrics.connections.set(self.origins.len() as i64);
        shared.metrics.handshakes.set(pending as i64);
    }

    fn poll(&mut self, now: Instant) {
        let shared = &*self.shared;
        let done: Vec<_> = (self.connections.iter_mut())
            .filter_map(|(handle, connection)| Some((*handle, connection.poll(shared, now)?)))
            .collect();
        for (handle, reservation) in done {
            let Some(Pending { mut peer, .. }) = self.connections.remove(&handle) else { continue };
            if let Some(reservation) = reservation {
                shared.send_job(&reservation.listing.clone(), Job::Join(reservation.into(), peer));
                continue;
            }
            shared.network.router.with_endpoint(|endpoint| peer.report(endpoint));
            let Some(origin) = self.origins.remove(&handle) else { continue };
            if let Some(from_origin @ 2..) = self.per_origin.remove(&origin) {
                self.per_origin.insert(origin, from_origin - 1);
            }
        }
    }
}

impl Pending {
    fn new(peer: Box<Peer>, admission: Option<Admission>, proven: Option<IpAddr>) -> Pending {
        Pending { peer, admission, has_news: true, proven }
    }

    /// Gives something once it leaves the lobby: for a room if that is a reservation, or else for good.
    fn poll(&mut self, shared: &Shared, now: Instant) -> Option<Option<Reservation>> {
        let is_late = self.admission.as_ref().is_some_and(|admission| now >= admission.deadline);
        if !(std::mem::take(&mut self.has_news) || is_late || self.peer.is_due(now)) {
            return None;
        }
        self.admission.take_if(|_| self.peer.is_closed());
        match self
            .admission
            .as_mut()
            .map(|admission| admission.advance(shared, &mut self.peer, now))
        {
            Some(Ok(Some(reservation))) => return Some(Some(reservation)),
            Some(Err(close)) => shared.network.refuse(&mut self.peer, &close),
            _ if is_late => {
                shared.network.refuse(
                    &mut self.peer,
                    &Close::new(CloseCode::Interrupted, "joining took too long"),
                );
            }
            _ => {}
        }
        shared.network.flush(&mut self.peer, now);
        self.admission.take_if(|_| self.peer.is_closed());
        self.peer.is_finished().then_some(None)
    }
}

/// One subscriber has a whole IPv6 /64.
fn origin(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}
