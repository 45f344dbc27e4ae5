//! The thread that owns connections before and after they play, so that handshakes, signatures and
//! downloads never delay a room's tick.

use std::collections::{HashMap, VecDeque};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::handshake::CloseCode;
use aggro_transport::Peer;
use quinn_proto::{ConnectionHandle, Incoming};

use crate::admission::{Admission, Ticket};
use crate::error::Refusal;
use crate::exchange::{LOBBY, Mail};
use crate::hub::Hub;
use crate::worker::Job;

/// Past this many handshakes, a client must first prove that it can be reached at its address.
const VALIDATE_PAST: usize = 64;
/// Connections accepted in one round, each of which takes the exchange's lock for a signature.
const MAX_ACCEPTS: usize = 16;
/// The time between rounds, with and without connections to tend.
const BUSY: Duration = Duration::from_millis(2);
const IDLE: Duration = Duration::from_millis(25);

struct Visitor {
    peer: Box<Peer>,
    /// `None` once it is closed.
    admission: Option<Admission>,
    has_news: bool,
    /// Where it came from, if it had to prove that.
    proven: Option<IpAddr>,
}

pub(crate) struct Lobby {
    hub: Arc<Hub>,
    arrivals: VecDeque<Box<Incoming>>,
    visitors: HashMap<ConnectionHandle, Visitor>,
    /// Where each connection came from, whichever thread has it now, and how many from each.
    origins: HashMap<ConnectionHandle, IpAddr>,
    crowds: HashMap<IpAddr, u32>,
}

impl Lobby {
    pub fn run(hub: Arc<Hub>) {
        let (arrivals, visitors, origins, crowds) = Default::default();
        let mut lobby = Lobby { hub: hub.clone(), arrivals, visitors, origins, crowds };
        let mut mail = Vec::new();
        while hub.goes_on(LOBBY) {
            hub.metrics.received(hub.exchange.collect(LOBBY, &mut mail));
            mail.drain(..).for_each(|mail| lobby.open(mail));
            let now = Instant::now();
            lobby.greet(now);
            lobby.tend(now);
            let is_idle = lobby.visitors.is_empty() && lobby.arrivals.is_empty();
            std::thread::park_timeout(if is_idle { IDLE } else { BUSY });
        }
        hub.exchange.vacate(LOBBY).into_iter().for_each(|mail| lobby.open(mail));
        for first in lobby.arrivals.drain(..) {
            hub.exchange.with_endpoint(|endpoint| endpoint.ignore(*first));
        }
        for visitor in lobby.visitors.values_mut() {
            hub.close(&mut visitor.peer, &Refusal::stopping());
        }
    }

    fn open(&mut self, mail: Mail) {
        match mail {
            Mail::Packet(handle, packet) => {
                if let Some(visitor) = self.visitors.get_mut(&handle) {
                    visitor.peer.handle_packet(packet);
                    visitor.has_news = true;
                }
            }
            Mail::Arrival(first) => self.arrivals.push_back(first),
            Mail::Departure(peer) => {
                self.visitors.insert(peer.handle(), Visitor::new(peer, None, None));
            }
            Mail::Job(_) => {}
        }
    }

    fn greet(&mut self, now: Instant) {
        let (hub, config) = (&*self.hub, &self.hub.config);
        let joining = self.visitors.values().filter(|one| one.admission.is_some());
        let (mut pending, mut shares) = (joining.clone().count(), HashMap::new());
        if !self.arrivals.is_empty() {
            joining.filter_map(|one| one.proven).for_each(|at| *shares.entry(at).or_insert(0) += 1);
        }
        let (most, mut accepts) = (config.max_handshakes as usize, 0);
        while accepts < MAX_ACCEPTS
            && let Some(first) = self.arrivals.pop_front()
        {
            let origin = origin(first.remote_address().ip());
            let crowd = self.crowds.get(&origin).copied().unwrap_or(0);
            let mut response = Vec::new();
            // Only a proven address is charged, since anyone could use up another's share.
            let proven = first.remote_address_validated().then_some(origin);
            let is_greedy = proven.and_then(|at| shares.get(&at)) >= Some(&most.div_ceil(4));
            // Connections that are closing hold memory too.
            let header = if pending >= most || is_greedy || self.visitors.len() >= most * 4 {
                // The client repeats its packet, and may find a place then.
                hub.metrics.turned_away("busy");
                hub.exchange.with_endpoint(|endpoint| endpoint.ignore(*first));
                None
            } else if pending >= VALIDATE_PAST.min(most / 2) && first.may_retry() {
                hub.metrics.turned_away("validation");
                hub.exchange.with_endpoint(|endpoint| endpoint.retry(*first, &mut response).ok())
            } else if crowd >= config.max_connections_per_address {
                hub.metrics.turned_away("address");
                Some(hub.exchange.with_endpoint(|endpoint| endpoint.refuse(*first, &mut response)))
            } else {
                accepts += 1;
                if let Some(peer) = hub.exchange.accept(*first, now).map(Box::new) {
                    pending += 1;
                    self.origins.insert(peer.handle(), origin);
                    self.crowds.insert(origin, crowd + 1);
                    proven.inspect(|at| *shares.entry(*at).or_insert(0) += 1);
                    let admission = Some(Admission::new(now));
                    self.visitors.insert(peer.handle(), Visitor::new(peer, admission, proven));
                }
                None
            };
            header.inspect(|header| hub.exchange.socket.send(header, &response));
        }
        hub.metrics.connections.set(self.origins.len() as i64);
        hub.metrics.handshakes.set(pending as i64);
    }

    fn tend(&mut self, now: Instant) {
        let hub = &*self.hub;
        let done: Vec<_> = (self.visitors.iter_mut())
            .filter_map(|(handle, visitor)| Some((*handle, visitor.tend(hub, now)?)))
            .collect();
        for (handle, ticket) in done {
            let Some(Visitor { mut peer, .. }) = self.visitors.remove(&handle) else { continue };
            if let Some(ticket) = ticket {
                let desk = ticket.listing.desk;
                hub.exchange.post(desk, Some(handle), Mail::Job(Job::Seat(ticket.into(), peer)));
                continue;
            }
            hub.exchange.with_endpoint(|endpoint| peer.report(endpoint));
            let Some(origin) = self.origins.remove(&handle) else { continue };
            if let Some(crowd @ 2..) = self.crowds.remove(&origin) {
                self.crowds.insert(origin, crowd - 1);
            }
        }
    }
}

impl Visitor {
    fn new(peer: Box<Peer>, admission: Option<Admission>, proven: Option<IpAddr>) -> Visitor {
        Visitor { peer, admission, has_news: true, proven }
    }

    /// Gives something once it leaves the lobby: for a room if that is a ticket, or else for good.
    fn tend(&mut self, hub: &Hub, now: Instant) -> Option<Option<Ticket>> {
        let is_late = self.admission.as_ref().is_some_and(|admission| now >= admission.deadline);
        if !(std::mem::take(&mut self.has_news) || is_late || self.peer.is_due(now)) {
            return None;
        }
        self.admission.take_if(|_| self.peer.is_closed());
        match self.admission.as_mut().map(|admission| admission.advance(hub, &mut self.peer, now)) {
            Some(Ok(Some(ticket))) => return Some(Some(ticket)),
            Some(Err(refusal)) => hub.refuse(&mut self.peer, &refusal),
            _ if is_late => {
                hub.refuse(
                    &mut self.peer,
                    &Refusal::new(CloseCode::Interrupted, "joining took too long"),
                );
            }
            _ => {}
        }
        hub.flush(&mut self.peer, now);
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
