//! Counts connections by where they come from, and decides which new ones the server takes.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};

use aggro_transport::{Attempt, PeerId};

use crate::config::Config;

/// Past this many handshakes, a client must first prove that it can be reached at its address.
const VALIDATE_PAST: usize = 64;

pub(super) enum Decision {
    Accept,
    /// The server is busy. The client repeats its packet, and may find a place then.
    Ignore,
    /// The client must prove its address.
    Retry,
    /// The client's address has too many connections.
    Refuse,
}

/// An IPv4 address, or an IPv6 /64, since one subscriber has all of that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Origin {
    network: IpAddr,
}

impl Origin {
    pub fn of(attempt: &Attempt) -> Origin {
        let network = match attempt.address().ip().to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            v4 => v4,
        };
        Origin { network }
    }
}

/// A set of connections, with a count for each origin.
#[derive(Default)]
struct ByOrigin {
    origins: HashMap<PeerId, Option<Origin>>,
    counts: HashMap<Origin, usize>,
}

impl ByOrigin {
    fn add(&mut self, peer: PeerId, origin: Option<Origin>) {
        self.origins.insert(peer, origin);
        origin.inspect(|origin| *self.counts.entry(*origin).or_default() += 1);
    }

    fn remove(&mut self, peer: PeerId) {
        if let Some(origin) = self.origins.remove(&peer).flatten()
            && let Some(count @ 2..) = self.counts.remove(&origin)
        {
            self.counts.insert(origin, count - 1);
        }
    }

    fn count(&self, origin: Origin) -> usize {
        self.counts.get(&origin).copied().unwrap_or(0)
    }
}

#[derive(Default)]
pub(super) struct Quotas {
    /// Every connection, whichever thread has it now.
    connections: ByOrigin,
    /// The connections that have not yet joined. Only a proven address is charged for one, since
    /// anyone could otherwise use up another's share.
    handshakes: ByOrigin,
}

impl Quotas {
    /// `in_lobby` also counts the connections that are closing, which hold memory too.
    pub fn decide(&self, config: &Config, attempt: &Attempt, in_lobby: usize) -> Decision {
        let (origin, most) = (Origin::of(attempt), config.max_handshakes as usize);
        let is_greedy = attempt.is_validated() && self.handshakes.count(origin) >= most.div_ceil(4);
        if self.handshakes() >= most || is_greedy || in_lobby >= most * 4 {
            Decision::Ignore
        } else if self.handshakes() >= VALIDATE_PAST.min(most / 2) && attempt.may_retry() {
            Decision::Retry
        } else if self.connections.count(origin) >= config.max_connections_per_address as usize {
            Decision::Refuse
        } else {
            Decision::Accept
        }
    }

    pub fn begin_handshake(&mut self, peer: PeerId, origin: Origin, is_validated: bool) {
        self.connections.add(peer, Some(origin));
        self.handshakes.add(peer, is_validated.then_some(origin));
    }

    pub fn end_handshake(&mut self, peer: PeerId) {
        self.handshakes.remove(peer);
    }

    pub fn end_connection(&mut self, peer: PeerId) {
        self.connections.remove(peer);
    }

    pub fn connections(&self) -> usize {
        self.connections.origins.len()
    }

    pub fn handshakes(&self) -> usize {
        self.handshakes.origins.len()
    }
}
