//! Puts a bad link in front of each server that the bots are sent to.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::{Arc, Mutex, PoisonError};

use aggro_client::quic::Resolver;
use aggro_transport::relay::{Impairment, Relay};

/// The most servers that one run follows its rooms to.
const MAX_RELAYS: usize = 256;

/// A resolver that gives the address of a relay, which it starts when first asked for that server.
pub(super) fn relayed(link: Impairment, seed: u64) -> Resolver {
    let relays = Mutex::new(HashMap::<SocketAddr, Relay>::new());
    Arc::new(move |host, port| {
        let found = (host, port).to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6);
        let server = found.ok_or_else(|| io::Error::other("it has no address"))?;
        let mut relays = relays.lock().unwrap_or_else(PoisonError::into_inner);
        let count = relays.len();
        let relay = match relays.entry(server) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(_) if count == MAX_RELAYS => {
                return Err(io::Error::other(format!(
                    "the bots relay to {MAX_RELAYS} servers at most"
                )));
            }
            Entry::Vacant(new) => {
                new.insert(Relay::start(server, link, seed.wrapping_add(count as u64))?)
            }
        };
        Ok(vec![relay.address()])
    })
}
