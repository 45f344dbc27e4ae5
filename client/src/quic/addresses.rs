//! The server's addresses, looked up afresh for each round of attempts.
//!
//! A host's addresses change, and so does the player's network. An IP literal is looked up too: on
//! an IPv6-only network with NAT64, the system's resolver gives the address that reaches it.

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dns_lookup::{AddrInfoHints, SockType};

use super::task::Task;
use crate::error::{Error, ErrorKind};

/// How long a lookup may hold up a connection that has earlier addresses to fall back on.
const LOOKUP_WAIT: Duration = Duration::from_millis(500);
/// The most addresses of one lookup that are tried.
const MAX_ADDRESSES: usize = 16;

/// Finds the addresses of a host, which may be an IP literal, with a port. It runs on a thread of
/// its own, and may block.
pub type Resolver = Arc<dyn Fn(&str, u16) -> io::Result<Vec<SocketAddr>> + Send + Sync>;

/// Calls `getaddrinfo` itself, because the standard library never shows it an IP literal.
pub(super) fn system_resolver(host: &str, port: u16) -> io::Result<Vec<SocketAddr>> {
    let hints = AddrInfoHints { socktype: SockType::DGram.into(), ..AddrInfoHints::default() };
    let found = dns_lookup::getaddrinfo(Some(host), None, Some(hints))?.flatten();
    let with_port = |mut address: SocketAddr| {
        address.set_port(port);
        address
    };
    Ok(found.map(|found| with_port(found.sockaddr)).collect())
}

pub(super) struct Addresses {
    host: String,
    port: u16,
    resolver: Resolver,
    /// The result of the last lookup that found anything. Before one, a literal's own address.
    known: Vec<SocketAddr>,
    /// The addresses that are left of this round.
    untried: VecDeque<SocketAddr>,
    /// The lookup under way. There is at most one, so a resolver that hangs costs one thread.
    lookup: Option<(Task<Vec<SocketAddr>>, Instant)>,
}

impl Addresses {
    /// `server` is `HOST:PORT`.
    pub fn new(server: &str, resolver: Resolver) -> Result<Addresses, Error> {
        let server = server.trim();
        let (host, port) = (server.rsplit_once(':'))
            .and_then(|(host, port)| Some((host, port.parse::<u16>().ok()?)))
            .filter(|(host, port)| !host.is_empty() && *port > 0)
            .ok_or_else(|| {
                let message = format!("{server:?} is not HOST:PORT, such as 127.0.0.1:4433");
                Error::new(ErrorKind::Unreachable, message)
            })?;
        let host = host.trim_matches(['[', ']']).to_owned();
        let known = server.parse().into_iter().collect();
        Ok(Addresses { host, port, resolver, known, untried: VecDeque::new(), lookup: None })
    }

    /// The name that the server's certificate must have, whichever address is dialled.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// Whether no lookup has yet found the host.
    pub fn is_unknown(&self) -> bool {
        self.known.is_empty()
    }

    /// Ends this round, so that the next address comes from a new lookup.
    pub fn refresh(&mut self) {
        self.untried.clear();
    }

    /// The next address to dial, or `None` while waiting for a lookup. A lookup that fails is an
    /// error only if there are no earlier addresses to fall back on.
    pub fn poll_next(&mut self, now: Instant) -> Result<Option<SocketAddr>, Error> {
        if self.untried.is_empty() {
            let (task, began) = self.lookup.take().unwrap_or_else(|| (self.look_up(), now));
            match task.poll() {
                Ok(Some(found)) => self.known = found,
                Ok(None) => {
                    self.lookup = Some((task, began));
                    if now < began + LOOKUP_WAIT {
                        return Ok(None);
                    }
                }
                Err(error) if self.is_unknown() => return Err(error),
                Err(error) => tracing::debug!("using the last known addresses: {error}"),
            }
            self.untried.extend(&self.known);
        }
        Ok(self.untried.pop_front())
    }

    fn look_up(&self) -> Task<Vec<SocketAddr>> {
        let (host, port, resolver) = (self.host.clone(), self.port, self.resolver.clone());
        Task::spawn(move || {
            let missing = |cause: &str| {
                let server = format!("{host}:{port}");
                Error::new(
                    ErrorKind::Unreachable,
                    format!("cannot find the host of {server:?}: {cause}"),
                )
            };
            let mut found = resolver(&host, port).map_err(|error| missing(&error.to_string()))?;
            // A server listens on IPv4 unless told otherwise. For a literal, though, an IPv6
            // address is the system's way to that same IPv4 one, and the system knows which works.
            if host.parse::<std::net::IpAddr>().is_err() {
                found.sort_by_key(SocketAddr::is_ipv6);
            }
            found.truncate(MAX_ADDRESSES);
            if found.is_empty() { Err(missing("it has no address")) } else { Ok(found) }
        })
    }
}
