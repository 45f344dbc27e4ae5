//! One player's way to their room, over as many connections and servers as that takes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::handshake::{
    self, CloseCode, Errand, MAX_MESSAGE, MAX_STANDBYS, Reply, Request, Whereabouts,
};
use aggro_sim::codec;
use aggro_transport::{Dial, Ending};

use super::addresses::{Resolver, system_resolver};
use super::caller::{Caller, Outcome, RACERS, RETRY, Seat, Turn};
use super::join::Join;
use crate::State;
use crate::error::{Error, ErrorKind};
use crate::session::Session;

/// After this silence the server may have died, so it and its standbys are asked for the room.
const SEARCH: Duration = Duration::from_millis(500);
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
    Calling,
    Playing(Box<Dial>),
    Ended(Error),
}

/// On each frame, a game must [`update`](Connection::update), play the session, and
/// [`flush`](Connection::flush). Dropping it leaves the room.
pub struct Connection {
    join: Join,
    resolver: Resolver,
    /// The server that has the room, as far as is known.
    own: Caller,
    /// The servers to ask if that one is silent.
    standbys: Vec<Caller>,
    /// The server that the room is about to move to.
    heir: Option<Caller>,
    /// Names the calls that are made until the next connection, once there has been one.
    race: Option<u64>,
    phase: Phase,
    session: Option<Session>,
    traffic: Traffic,
    origin: Instant,
    updated: Instant,
    /// The time since the connection was opened, less the game's hitches.
    clock: Duration,
    /// When the server was last heard in play, or else when calling began.
    heard: Duration,
}

impl Connection {
    pub fn open(join: Join) -> Result<Connection, Error> {
        Connection::open_with(join, Arc::new(system_resolver))
    }

    /// Opens a connection that finds its server with `resolver`, and not with the system's.
    pub fn open_with(join: Join, resolver: Resolver) -> Result<Connection, Error> {
        let own = Caller::new(&join.server, join.certificate.as_deref(), resolver.clone())?;
        let (origin, (standbys, heir, session, traffic, clock, heard)) =
            (Instant::now(), Default::default());
        Ok(Connection {
            join,
            resolver,
            own,
            standbys,
            heir,
            race: None,
            phase: Phase::Calling,
            session,
            traffic,
            origin,
            updated: origin,
            clock,
            heard,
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

    /// The server that has the room, as far as is known, as `HOST:PORT`.
    pub fn server(&self) -> &str {
        &self.own.server
    }

    /// Why the connection has ended, if it has.
    pub fn error(&self) -> Option<&Error> {
        if let Phase::Ended(error) = &self.phase { Some(error) } else { None }
    }

    /// The share of the pack that has arrived, while it is being fetched.
    pub fn download(&self) -> Option<f32> {
        self.own.download()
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
        self.clock += (self.updated - before).min(HITCH);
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
            let packet = session.poll_transmit(now).map(|bytes| dial.send_datagram(bytes));
            let letters = session.poll_mail(now).map(|bytes| dial.send_datagram(&bytes));
            if packet.or(letters).is_some() {
                self.traffic.flush(dial, self.updated);
            }
        }
    }

    /// Drops the connection for a new one, as a game may on a change of network. This also tries
    /// again after the server could not be found or reached. The host is looked up anew.
    pub fn reconnect(&mut self) {
        let may_return = self.error().is_none_or(|error| error.kind() == ErrorKind::Unreachable);
        if may_return {
            self.own.refresh();
            // A call that is dropped here may have won, with its welcome still on the way.
            self.race = self.race.map(|race| race.wrapping_add(1));
            self.heard = self.clock;
            self.shift(Phase::Calling, CloseCode::Interrupted);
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

    /// Moves to the next phase, and closes every QUIC connection of the last.
    fn shift(&mut self, next: Phase, code: CloseCode) {
        if let (Phase::Ended(_), Some(session)) = (&next, &mut self.session) {
            session.abandon_messages();
        }
        self.stop_searching(code);
        if let Some(mut heir) = self.heir.take() {
            heir.hang_up(code, self.clock);
        }
        self.stop_playing(next, code);
    }

    fn stop_playing(&mut self, next: Phase, code: CloseCode) {
        if let Phase::Playing(mut dial) = std::mem::replace(&mut self.phase, next) {
            dial.close(code, "");
        }
    }

    fn stop_searching(&mut self, code: CloseCode) {
        let callers = std::iter::once(&mut self.own).chain(&mut self.standbys);
        callers.for_each(|caller| caller.hang_up(code, self.clock));
    }

    fn waited(&self) -> Duration {
        self.clock - self.heard
    }

    fn advance(&mut self) -> Result<(), Error> {
        if matches!(self.phase, Phase::Ended(_)) {
            return Ok(());
        }
        self.play()?;
        self.call_heir()?;
        if matches!(self.phase, Phase::Calling) || self.waited() >= SEARCH {
            self.call_own()?;
        }
        if self.waited() >= SEARCH && !self.own.is_answered() {
            self.call_standbys()?;
        }
        Ok(())
    }

    /// Reads the connection that is in play, if there is one.
    fn play(&mut self) -> Result<(), Error> {
        let (instant, now, was_searching) = (self.updated, self.now(), self.waited() >= SEARCH);
        let (Phase::Playing(dial), Some(session)) = (&mut self.phase, &mut self.session) else {
            return Ok(());
        };
        let mut result = Ok(());
        let mut take = |peer: &mut aggro_transport::Peer| {
            while let Some(datagram) = peer.poll_datagram().filter(|_| result.is_ok()) {
                if handshake::repeated_welcome(&datagram).is_none() {
                    result = session.handle_datagram(now, &datagram);
                }
            }
        };
        take(&mut dial.peer);
        let read = dial.receive(instant, take);
        self.traffic.bytes_in += read as u64;
        self.traffic.disconnects += u64::from(result.is_err());
        result?;
        if read > 0 {
            self.heard = self.clock;
            if was_searching {
                self.stop_searching(CloseCode::Interrupted);
            }
        }
        while let Phase::Playing(dial) = &mut self.phase {
            match (dial.peer.poll_message(MAX_MESSAGE)?, dial.peer.ending().cloned()) {
                (Some(message), _) => self.hear(handshake::decode(&message)?)?,
                (None, Some(ending)) => return self.lose(ending),
                (None, None) => break,
            }
        }
        Ok(())
    }

    /// Acts on what the server in play says of other servers.
    fn hear(&mut self, reply: Reply) -> Result<(), Error> {
        let vouched = |to| Caller::vouched(to, self.resolver.clone());
        match reply {
            Reply::Standbys(all) => {
                let standbys = all.into_iter().take(MAX_STANDBYS).map(vouched);
                self.standbys = standbys.collect::<Result<_, _>>()?;
            }
            Reply::Moving(to) => {
                if let Some(mut earlier) = self.heir.replace(vouched(to)?) {
                    earlier.hang_up(CloseCode::Interrupted, self.clock);
                }
            }
            Reply::Moved(to) => self.follow(to)?,
            // The welcome may have come first as a datagram, and so overtaken these.
            Reply::Welcome(_) | Reply::Parked => {}
            Reply::Offer { .. } => {
                return Err(aggro_protocol::Malformed::from("it offers a pack in play").into());
            }
        }
        Ok(())
    }

    /// Goes to the server that the room is said to be at. The one that said so becomes a standby,
    /// in case the other has died meanwhile.
    fn follow(&mut self, to: Whereabouts) -> Result<(), Error> {
        let next = match self.heir.take_if(|heir| heir.leads_to(&to)) {
            Some(heir) => heir,
            None => Caller::vouched(to, self.resolver.clone())?,
        };
        self.shift(Phase::Calling, CloseCode::Interrupted);
        let last = std::mem::replace(&mut self.own, next);
        self.standbys.retain(|it| it.server != last.server && it.server != self.own.server);
        self.add_standby(last);
        Ok(())
    }

    /// Adds a server to ask. Past a limit it takes the place of the one that was added last.
    fn add_standby(&mut self, standby: Caller) {
        self.standbys.truncate(MAX_STANDBYS + 1);
        self.standbys.push(standby);
    }

    /// The connection in play has ended, although the game had not asked for that.
    fn lose(&mut self, ending: Ending) -> Result<(), Error> {
        self.traffic.disconnects += 1;
        let error = self.own.explain(ending, None);
        if error.kind() != ErrorKind::Unreachable || RETRY >= self.join.reconnect_for {
            return Err(error);
        }
        tracing::debug!("trying again: {error}");
        self.stop_playing(Phase::Calling, CloseCode::Interrupted);
        if self.waited() < SEARCH {
            self.own.hang_up(CloseCode::Interrupted, self.clock + RETRY);
        }
        self.heard = self.clock;
        Ok(())
    }

    fn call(&mut self, whom: Whom) -> Result<Option<Outcome>, Error> {
        let is_playing = matches!(self.phase, Phase::Playing(_));
        let search = is_playing.then_some(Errand::Search);
        let (caller, errand) = match (whom, &mut self.heir) {
            (Whom::Own, _) => (&mut self.own, search),
            (Whom::Standby(index), _) => (&mut self.standbys[index], search),
            (Whom::Heir, Some(heir)) => (heir, Some(Errand::Follow)),
            (Whom::Heir, None) => return Ok(None),
        };
        let (join, traffic, race) = (&self.join, &mut self.traffic, self.race);
        let width = if whom == Whom::Own && race.is_some() { RACERS } else { 1 };
        let mut turn =
            Turn { join, traffic, race, width, instant: self.updated, clock: self.clock };
        let outcome = caller.advance(errand, &mut turn);
        if outcome.is_err() && whom != Whom::Own {
            caller.hang_up(CloseCode::Interrupted, self.clock + RETRY);
        }
        outcome
    }

    /// Connects to the server that the room is about to move to, so that no handshake is left for
    /// the pause.
    fn call_heir(&mut self) -> Result<(), Error> {
        match self.call(Whom::Heir) {
            Ok(None) => {}
            Ok(Some(Outcome::Parked)) => {
                if let Phase::Playing(dial) = &mut self.phase {
                    dial.peer.send_message(codec::encode(&Request::Parked));
                }
            }
            Ok(Some(Outcome::Seated(seat))) => {
                let heir = self.heir.take();
                return self.sit(seat, heir);
            }
            Ok(Some(Outcome::Moved(_) | Outcome::Ended(_))) | Err(_) => self.heir = None,
        }
        Ok(())
    }

    fn call_own(&mut self) -> Result<(), Error> {
        let (is_first, is_playing) = (self.session.is_none(), self.state() == State::Playing);
        if is_first && self.standbys.is_empty() && self.own.is_unknown() {
            // The first lookup has the system's time limit, and does not use up the join's.
            self.heard = self.clock;
        }
        let limit = if is_first { self.join.connect_for } else { self.join.reconnect_for };
        let is_late = !is_playing && self.waited() + RETRY >= limit;
        let error = match self.call(Whom::Own) {
            Ok(None | Some(Outcome::Parked)) => return Ok(()),
            Ok(Some(Outcome::Seated(seat))) => return self.sit(seat, None),
            Ok(Some(Outcome::Moved(to))) if !is_late => return self.follow(to),
            Ok(Some(Outcome::Moved(to))) => {
                let message = format!("the room is at {}, which was not reached", to.address);
                Error::new(ErrorKind::Unreachable, message)
            }
            Ok(Some(Outcome::Ended(ending))) => {
                self.own.explain(ending, is_first.then(|| self.waited()))
            }
            Err(error) if is_playing || !self.standbys.is_empty() => {
                self.own.hang_up(CloseCode::Interrupted, self.clock + RETRY);
                error
            }
            Err(error) => return Err(error),
        };
        let is_final = match error.kind() {
            ErrorKind::Gone => true,
            _ if is_playing => false,
            ErrorKind::Unreachable => is_late && !self.own.is_answered(),
            // Another server may have the dead one's address by now.
            ErrorKind::Certificate | ErrorKind::Incompatible if !is_first => {
                is_late || self.standbys.is_empty()
            }
            _ => true,
        };
        tracing::debug!(is_final, "a call has failed: {error}");
        if is_final { Err(error) } else { Ok(()) }
    }

    /// A standby's refusal ends nothing, since the room's own server may yet answer.
    fn call_standbys(&mut self) -> Result<(), Error> {
        for index in 0..self.standbys.len() {
            match self.call(Whom::Standby(index)) {
                Ok(Some(Outcome::Seated(seat))) => {
                    let standby = self.standbys.remove(index);
                    return self.sit(seat, Some(standby));
                }
                Ok(Some(Outcome::Moved(to))) => {
                    let mut known = std::iter::once(&self.own).chain(&self.standbys);
                    if !known.any(|caller| caller.leads_to(&to)) {
                        // The standby is asked again, since the server that it names may be dying.
                        self.add_standby(Caller::vouched(to, self.resolver.clone())?);
                        break;
                    }
                }
                Ok(None | Some(Outcome::Parked | Outcome::Ended(_))) | Err(_) => {}
            }
        }
        Ok(())
    }

    /// Goes on over a connection that has had its welcome, from the server of `by` or else the own.
    fn sit(&mut self, seat: Seat, by: Option<Caller>) -> Result<(), Error> {
        let Seat { dial, welcome, pack, early } = seat;
        self.shift(Phase::Playing(dial), CloseCode::Interrupted);
        if let Some(caller) = by {
            self.own = caller;
        }
        self.heard = self.clock;
        self.race = Some(getrandom::u64().expect("TLS cannot work either without randomness"));
        let (now, wrong) = (self.now(), |error| Error::new(ErrorKind::Protocol, error));
        let session = match &mut self.session {
            Some(session) => session.resume(&welcome, pack).map(|()| session).map_err(wrong)?,
            none => none.insert(Session::new(&welcome, pack).map_err(wrong)?),
        };
        early.iter().try_for_each(|datagram| Ok(session.handle_datagram(now, datagram)?))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Whom {
    Own,
    Standby(usize),
    Heir,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.leave();
    }
}

impl Traffic {
    pub(super) fn flush(&mut self, dial: &mut Dial, now: Instant) {
        let (packets, bytes) = dial.flush(now);
        self.packets_out += packets;
        self.bytes_out += bytes;
    }
}
