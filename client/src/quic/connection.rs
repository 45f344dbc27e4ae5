//! One player's way to their room, over as many connections as that takes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::handshake::CloseCode;
use aggro_transport::tls::Trust;
use aggro_transport::{Dial, Ending, IDLE_TIMEOUT};

use super::addresses::{Addresses, Resolver, system_resolver};
use super::attempt::Attempt;
use super::join::Join;
use crate::State;
use crate::error::{Error, ErrorKind};
use crate::session::Session;

/// How long a new connection waits for any answer, before another is tried.
const ANSWER: Duration = Duration::from_secs(2);
/// How long a handshake may stand still.
const STANDSTILL: Duration = Duration::from_secs(15);
/// The pause between two attempts.
const RETRY: Duration = Duration::from_millis(250);
/// A longer gap between updates is the game's doing, and is not held against the server.
const HITCH: Duration = Duration::from_millis(250);

/// UDP payload, and what became of the connections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    pub bytes_in: u64,
    pub bytes_out: u64,
    pub packets_out: u64,
    /// Connections that ended in play, although the game had not asked for that.
    pub disconnects: u64,
}

enum Phase {
    /// Between attempts, until `waited` has reached this and an address is known.
    Resting(Duration),
    Joining {
        dial: Box<Dial>,
        attempt: Attempt,
        is_answered: bool,
        gives_up: Duration,
    },
    Playing(Box<Dial>),
    Ended(Error),
}

/// On each frame, a game must [`update`](Connection::update), play the session, and
/// [`flush`](Connection::flush). Dropping it leaves the room.
pub struct Connection {
    join: Join,
    trust: Trust,
    addresses: Addresses,
    phase: Phase,
    session: Option<Session>,
    traffic: Traffic,
    origin: Instant,
    updated: Instant,
    /// Time since play last stopped, less the game's hitches.
    waited: Duration,
}

impl Connection {
    pub fn open(join: Join) -> Result<Connection, Error> {
        Connection::open_with(join, Arc::new(system_resolver))
    }

    /// Opens a connection that finds its server with `resolver`, and not with the system's.
    pub fn open_with(join: Join, resolver: Resolver) -> Result<Connection, Error> {
        let trust =
            Trust::new(join.certificate.as_deref().map(str::as_bytes)).map_err(|error| {
                Error::new(
                    ErrorKind::Certificate,
                    format!("the certificate to trust is no good: {error}"),
                )
            })?;
        let addresses = Addresses::new(&join.server, resolver)?;
        let phase = Phase::Resting(Duration::ZERO);
        let (origin, session, traffic, waited) =
            (Instant::now(), None, Traffic::default(), Duration::ZERO);
        Ok(Connection {
            join,
            trust,
            addresses,
            phase,
            session,
            traffic,
            origin,
            updated: origin,
            waited,
        })
    }

    pub fn state(&self) -> State {
        match (&self.phase, &self.session) {
            (Phase::Playing(_), _) => State::Playing,
            (Phase::Ended(_), _) => State::Ended,
            (_, None) => State::Connecting,
            (_, Some(_)) => State::Reconnecting,
        }
    }

    /// Why the connection has ended, if it has.
    pub fn error(&self) -> Option<&Error> {
        if let Phase::Ended(error) = &self.phase { Some(error) } else { None }
    }

    /// The share of the pack that has arrived, while it is being fetched.
    pub fn download(&self) -> Option<f32> {
        let Phase::Joining { dial, attempt, .. } = &self.phase else { return None };
        attempt.download(&dial.peer)
    }

    /// The session, or `None` until the first join.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    pub fn session_mut(&mut self) -> Option<&mut Session> {
        self.session.as_mut()
    }

    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// The time to pass to the session, as of the last update.
    pub fn now(&self) -> Duration {
        self.updated - self.origin
    }

    /// Takes in what has arrived, and gives [`now`](Connection::now).
    pub fn update(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.updated, Instant::now());
        self.waited += (self.updated - before).min(HITCH);
        if let Err(error) = self.advance() {
            let is_malformed = matches!(error.kind(), ErrorKind::Protocol | ErrorKind::Pack);
            let code = if is_malformed { CloseCode::Malformed } else { CloseCode::Interrupted };
            self.shift(Phase::Ended(error), code);
        }
        self.now()
    }

    /// Sends the session's packets, if any are due.
    pub fn flush(&mut self) {
        let now = self.now();
        if let (Phase::Playing(dial), Some(session)) = (&mut self.phase, &mut self.session) {
            let packets = [session.poll_transmit(now), session.poll_mail(now)];
            if packets.iter().any(Option::is_some) {
                packets.into_iter().flatten().for_each(|it| _ = dial.peer.send_datagram(it));
                self.traffic.flush(dial, self.updated);
            }
        }
    }

    /// Drops the connection for a new one, as a game may on a change of network. This also tries
    /// again after the server could not be found or reached. The host is looked up anew.
    pub fn reconnect(&mut self) {
        let may_return = self.error().is_none_or(|error| error.kind() == ErrorKind::Unreachable);
        if may_return {
            self.addresses.refresh();
            self.waited = Duration::ZERO;
            self.shift(Phase::Resting(Duration::ZERO), CloseCode::Interrupted);
        }
    }

    /// Gives up the player's place at once.
    pub fn leave(&mut self) {
        if self.error().is_none() {
            self.flush();
            self.shift(
                Phase::Ended(Error::new(ErrorKind::Left, "the player left")),
                CloseCode::Left,
            );
        }
    }

    /// Moves to the next phase, and closes the QUIC connection of the last one if it had any.
    fn shift(&mut self, next: Phase, code: CloseCode) {
        if let (Phase::Ended(_), Some(session)) = (&next, &mut self.session) {
            session.abandon_messages();
        }
        if let Phase::Joining { mut dial, .. } | Phase::Playing(mut dial) =
            std::mem::replace(&mut self.phase, next)
        {
            dial.close(code, "");
        }
    }

    fn advance(&mut self) -> Result<(), Error> {
        let (instant, now) = (self.updated, self.now());
        match &mut self.phase {
            Phase::Resting(until) if self.waited >= *until => self.dial()?,
            Phase::Resting(_) | Phase::Ended(_) => {}
            Phase::Joining { dial, attempt, is_answered, gives_up } => {
                let before = dial.peer.partial();
                // Datagrams that overtake the welcome wait in the connection's own queue.
                let read = dial.receive(instant, |_| {});
                self.traffic.bytes_in += read as u64;
                let joined = attempt.advance(&self.join, &mut dial.peer)?;
                self.traffic.flush(dial, instant);
                if (read > 0 && !std::mem::replace(is_answered, true))
                    || dial.peer.partial() != before
                    || attempt.is_loading()
                {
                    *gives_up = self.waited + STANDSTILL;
                }
                let is_late = self.waited > *gives_up;
                if let Some(ending) =
                    dial.peer.ending().cloned().or(is_late.then_some(Ending::TimedOut))
                {
                    return self.retry(ending);
                }
                if let Some((welcome, pack)) = joined {
                    match &mut self.session {
                        Some(session) => session.resume(&welcome, pack),
                        None => Session::new(&welcome, pack).map(|new| self.session = Some(new)),
                    }
                    .map_err(|error| Error::new(ErrorKind::Protocol, error))?;
                    let resting = Phase::Resting(Duration::ZERO);
                    if let Phase::Joining { dial, .. } = std::mem::replace(&mut self.phase, resting)
                    {
                        self.phase = Phase::Playing(dial);
                        self.addresses.refresh();
                    }
                }
            }
            Phase::Playing(dial) => {
                let (Some(session), mut result) = (&mut self.session, Ok(())) else {
                    return Ok(());
                };
                self.traffic.bytes_in += dial.receive(instant, |peer| {
                    while let Some(datagram) = peer.poll_datagram().filter(|_| result.is_ok()) {
                        result = session.handle_datagram(now, &datagram);
                    }
                }) as u64;
                self.waited = Duration::ZERO;
                let ending = dial.peer.ending().cloned();
                self.traffic.disconnects += u64::from(ending.is_some() || result.is_err());
                result?;
                ending.map_or(Ok(()), |ending| self.retry(ending))?;
            }
        }
        Ok(())
    }

    /// Begins a connection to the next address, unless that is still being looked up.
    fn dial(&mut self) -> Result<(), Error> {
        if self.addresses.is_unknown() {
            // The first lookup has the system's time limit, and does not use up the join's.
            self.waited = Duration::ZERO;
        }
        let Some(address) = self.addresses.poll_next(self.updated)? else { return Ok(()) };
        match Dial::new(address, self.addresses.host(), &self.trust, IDLE_TIMEOUT) {
            Ok(mut dial) => {
                let attempt = Attempt::new(&self.join, self.session.is_some(), &mut dial.peer);
                self.traffic.flush(&mut dial, self.updated);
                let (dial, gives_up) = (dial.into(), self.waited + ANSWER);
                self.phase = Phase::Joining { dial, attempt, is_answered: false, gives_up };
                Ok(())
            }
            Err(error) => self.retry(Ending::Broken(error.to_string())),
        }
    }

    /// Tries another connection, unless the ending is final or the time is up.
    fn retry(&mut self, ending: Ending) -> Result<(), Error> {
        let (server, is_first) = (&self.join.server, self.session.is_none());
        let limit = if is_first { self.join.connect_for } else { self.join.reconnect_for };
        let (kind, message) = match ending {
            Ending::Closed(code, reason) => (code.into(), reason),
            Ending::Tls(cause) if cause.contains("certificate") => {
                let hint = "give the client that server's cert.pem";
                (
                    ErrorKind::Certificate,
                    format!("the certificate of {server} is not trusted ({cause}); {hint}"),
                )
            }
            Ending::Tls(cause) => {
                (ErrorKind::Incompatible, format!("{server} is not an Aggro server: {cause}"))
            }
            Ending::Refused => {
                (ErrorKind::Full, format!("{server} takes no more connections from this address"))
            }
            Ending::TimedOut if is_first => {
                let hint = "is a server listening there, and is that UDP port open?";
                (
                    ErrorKind::Unreachable,
                    format!("no answer from {server} in {} s; {hint}", self.waited.as_secs()),
                )
            }
            Ending::TimedOut => (ErrorKind::Unreachable, format!("{server} has stopped answering")),
            Ending::Broken(cause) => {
                (ErrorKind::Unreachable, format!("the connection to {server} failed: {cause}"))
            }
        };
        if kind != ErrorKind::Unreachable || self.waited + RETRY >= limit {
            return Err(Error::new(kind, message));
        }
        tracing::debug!("trying again: {message}");
        self.shift(Phase::Resting(self.waited + RETRY), CloseCode::Interrupted);
        Ok(())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.leave();
    }
}

impl Traffic {
    fn flush(&mut self, dial: &mut Dial, now: Instant) {
        let (packets, bytes) = dial.flush(now);
        self.packets_out += packets;
        self.bytes_out += bytes;
    }
}
