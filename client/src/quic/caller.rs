//! Calls one server, again and again, until it gives a welcome or names another.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::control::Welcome;
use aggro_protocol::handshake::{CloseCode, Errand, Whereabouts};
use aggro_sim::pack::Pack;
use aggro_transport::tls::Trust;
use aggro_transport::{Dial, Ending, IDLE_TIMEOUT};

use super::addresses::{Addresses, Resolver};
use super::attempt::{Answer, Attempt};
use super::connection::Traffic;
use super::join::Join;
use crate::error::{Error, ErrorKind};

/// How long a new connection waits for any answer, before another is tried.
const ANSWER: Duration = Duration::from_secs(2);
/// How long a handshake may stand still.
const STANDSTILL: Duration = Duration::from_secs(15);
/// The pause between two attempts.
pub(super) const RETRY: Duration = Duration::from_millis(250);
/// A client that is coming back makes up to this many calls at once, each this long after the last. A
/// lost packet holds a handshake up for longer, and seldom holds up all of them.
pub(super) const RACERS: usize = 3;
const STAGGER: Duration = Duration::from_millis(400);

pub(super) struct Caller {
    /// The server, as `HOST:PORT`.
    pub server: String,
    /// The certificate that another server vouched for. `None` for the server that the game named.
    vouched: Option<String>,
    trust: Trust,
    addresses: Addresses,
    calls: Vec<Call>,
    /// The next call begins at this time.
    rests_until: Duration,
}

struct Call {
    dial: Box<Dial>,
    attempt: Attempt,
    is_answered: bool,
    gives_up: Duration,
}

/// What each caller is handed in an update.
pub(super) struct Turn<'a> {
    pub join: &'a Join,
    pub traffic: &'a mut Traffic,
    /// Names this round of calls, once the client has played.
    pub race: Option<u64>,
    /// How many calls may be under way at once.
    pub width: usize,
    pub instant: Instant,
    /// The time since the connection was opened, less the game's hitches.
    pub clock: Duration,
}

pub(super) struct Seat {
    pub dial: Box<Dial>,
    pub welcome: Box<Welcome>,
    pub pack: Arc<Pack>,
    /// The datagrams that overtook the welcome.
    pub early: Vec<Vec<u8>>,
}

pub(super) enum Outcome {
    Seated(Seat),
    /// The server expects the room, and the call goes on.
    Parked,
    Moved(Whereabouts),
    Ended(Ending),
}

impl Caller {
    pub fn new(server: &str, trusted: Option<&str>, resolver: Resolver) -> Result<Caller, Error> {
        let trust = Trust::new(trusted.map(str::as_bytes)).map_err(|error| {
            let message = format!("the certificate to trust is no good: {error}");
            Error::new(ErrorKind::Certificate, message)
        })?;
        let addresses = Addresses::new(server, resolver)?;
        let (vouched, calls, rests_until) = Default::default();
        Ok(Caller { server: server.to_owned(), vouched, trust, addresses, calls, rests_until })
    }

    /// A caller of the server that a trusted one has named. It trusts only the certificate given.
    pub fn vouched(to: Whereabouts, resolver: Resolver) -> Result<Caller, Error> {
        let caller = Caller::new(&to.address, Some(&to.certificate), resolver).map_err(|error| {
            Error::new(ErrorKind::Protocol, format!("the server named another, but {error}"))
        });
        caller.map(|caller| Caller { vouched: Some(to.certificate), ..caller })
    }

    pub fn leads_to(&self, to: &Whereabouts) -> bool {
        self.server == to.address && self.vouched.as_ref() == Some(&to.certificate)
    }

    /// Whether no lookup has yet found the host.
    pub fn is_unknown(&self) -> bool {
        self.addresses.is_unknown()
    }

    /// Whether a call is under way that the server has answered.
    pub fn is_answered(&self) -> bool {
        self.calls.iter().any(|call| call.is_answered)
    }

    /// The share of the pack that has arrived, while it is being fetched.
    pub fn download(&self) -> Option<f32> {
        self.calls.iter().find_map(|call| call.attempt.download(&call.dial.peer))
    }

    /// Ends every call. The next begins at `next`.
    pub fn hang_up(&mut self, code: CloseCode, next: Duration) {
        self.calls.drain(..).for_each(|mut call| call.dial.close(code, ""));
        self.rests_until = next;
    }

    /// Makes the next call begin with a new lookup of the host.
    pub fn refresh(&mut self) {
        self.addresses.refresh();
    }

    /// Begins or advances a call. After an error the caller must [hang up](Caller::hang_up).
    pub fn advance(
        &mut self,
        errand: Option<Errand>,
        turn: &mut Turn,
    ) -> Result<Option<Outcome>, Error> {
        for index in 0..self.calls.len() {
            if let Some(outcome) = self.advance_call(index, turn)? {
                return Ok(Some(outcome));
            }
        }
        let is_due = self.calls.len() < turn.width && turn.clock >= self.rests_until;
        if is_due { self.dial(errand, turn) } else { Ok(None) }
    }

    fn advance_call(&mut self, index: usize, turn: &mut Turn) -> Result<Option<Outcome>, Error> {
        let Call { dial, attempt, is_answered, gives_up } = &mut self.calls[index];
        let before = dial.peer.partial();
        let read = dial.receive(turn.instant, |_| {});
        turn.traffic.bytes_in += read as u64;
        let answer = attempt.advance(turn.join, &mut dial.peer)?;
        turn.traffic.flush(dial, turn.instant);
        if (read > 0 && !std::mem::replace(is_answered, true))
            || dial.peer.partial() != before
            || attempt.is_loading()
        {
            *gives_up = turn.clock + STANDSTILL;
        }
        let late = (turn.clock > *gives_up).then_some(Ending::TimedOut);
        let outcome = match (answer, dial.peer.ending().cloned().or(late)) {
            (Some(Answer::Moved(to)), _) => Outcome::Moved(to),
            (_, Some(ending)) => Outcome::Ended(ending),
            (Some(Answer::Welcome(welcome, pack, early)), _) => {
                self.addresses.refresh();
                let dial = self.calls.remove(index).dial;
                self.hang_up(CloseCode::Interrupted, turn.clock);
                return Ok(Some(Outcome::Seated(Seat { dial, welcome, pack, early })));
            }
            (Some(Answer::Parked), _) => return Ok(Some(Outcome::Parked)),
            (None, None) => return Ok(None),
        };
        self.calls.remove(index).dial.close(CloseCode::Interrupted, "");
        self.rests_until = turn.clock + RETRY;
        Ok(Some(outcome))
    }

    /// Begins a connection to the next address, unless that is still being looked up.
    fn dial(&mut self, errand: Option<Errand>, turn: &mut Turn) -> Result<Option<Outcome>, Error> {
        let Some(address) = self.addresses.poll_next(turn.instant)? else { return Ok(None) };
        match Dial::new(address, self.addresses.host(), &self.trust, IDLE_TIMEOUT) {
            Ok(mut dial) => {
                let attempt = Attempt::new(turn.join, turn.race, errand, &mut dial.peer);
                turn.traffic.flush(&mut dial, turn.instant);
                let (dial, gives_up) = (dial.into(), turn.clock + ANSWER);
                self.calls.push(Call { dial, attempt, is_answered: false, gives_up });
                self.rests_until = turn.clock + STAGGER;
                Ok(None)
            }
            Err(error) => {
                self.rests_until = turn.clock + RETRY;
                Ok(Some(Outcome::Ended(Ending::Broken(error.to_string()))))
            }
        }
    }

    /// An ending as the game is told of it. `waited` is for a server that has never been reached.
    pub fn explain(&self, ending: Ending, waited: Option<Duration>) -> Error {
        let server = &self.server;
        let (kind, message) = match (ending, waited) {
            (Ending::Closed(code, reason), _) => (code.into(), reason),
            (Ending::Tls(cause), _) if cause.contains("certificate") => {
                let hint = "give the client that server's cert.pem";
                let message =
                    format!("the certificate of {server} is not trusted ({cause}); {hint}");
                (ErrorKind::Certificate, message)
            }
            (Ending::Tls(cause), _) => {
                (ErrorKind::Incompatible, format!("{server} is not an Aggro server: {cause}"))
            }
            (Ending::Refused, _) => {
                (ErrorKind::Full, format!("{server} takes no more connections from this address"))
            }
            (Ending::TimedOut, Some(waited)) => {
                let hint = "is a server listening there, and is that UDP port open?";
                let message = format!("no answer from {server} in {} s; {hint}", waited.as_secs());
                (ErrorKind::Unreachable, message)
            }
            (Ending::TimedOut, None) => {
                (ErrorKind::Unreachable, format!("{server} has stopped answering"))
            }
            (Ending::Broken(cause), _) => {
                (ErrorKind::Unreachable, format!("the connection to {server} failed: {cause}"))
            }
        };
        Error::new(kind, message)
    }
}
