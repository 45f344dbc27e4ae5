//! The client's side of the handshake, on one connection.

use std::sync::Arc;

use aggro_protocol::Malformed;
use aggro_protocol::control::Welcome;
use aggro_protocol::handshake::{self, Errand, Hello, MAX_MESSAGE, Reply, Request, Whereabouts};
use aggro_sim::codec;
use aggro_sim::pack::{MAX_PACK_BYTES, Pack, PackHash};
use aggro_transport::{Peer, download};

use super::cache;
use super::join::Join;
use super::task::Task;
use crate::error::{Error, ErrorKind};

/// The most packs that one handshake may be offered.
const MAX_OFFERS: u32 = 4;

enum Step {
    Listening,
    /// A pack of this hash and size is being loaded. The task gives `None` if it must be fetched.
    Loading(Task<Option<Pack>>, PackHash, usize),
    Fetching(PackHash, usize),
}

/// The most datagrams that are kept for having overtaken the welcome. Any more count as lost.
const MAX_EARLY: usize = 32;

/// A server's answer to a hello.
pub(super) enum Answer {
    /// With the datagrams that overtook it.
    Welcome(Box<Welcome>, Arc<Pack>, Vec<Vec<u8>>),
    Parked,
    Moved(Whereabouts),
}

pub(super) struct Attempt {
    step: Step,
    pack: Option<Arc<Pack>>,
    offers: u32,
    early: Vec<Vec<u8>>,
}

impl From<Malformed> for Error {
    fn from(malformed: Malformed) -> Error {
        Error::new(ErrorKind::Protocol, format!("the server sent a {malformed}"))
    }
}

impl Attempt {
    /// A client that has played before, and so wants its old place, has a `race`.
    pub fn new(join: &Join, race: Option<u64>, errand: Option<Errand>, peer: &mut Peer) -> Attempt {
        let Join { room, name, encounter, difficulty, class, token, secret, .. } = join.clone();
        let nodes = join.registry.nodes();
        let loaded = join.memory.get(&nodes);
        let pack = loaded.as_ref().map(|pack| pack.hash());
        let spectates = join.spectator;
        let hello = Hello {
            room,
            name,
            encounter,
            difficulty,
            class,
            token,
            secret,
            resumes: race.is_some(),
            race,
            errand,
            spectates,
            pack,
            nodes,
        };
        peer.send_message(hello.encode());
        Attempt { step: Step::Listening, pack: loaded, offers: 0, early: Vec::new() }
    }

    /// The share of the pack that has arrived, while it is being fetched.
    pub fn download(&self, peer: &Peer) -> Option<f32> {
        let Step::Fetching(_, size) = self.step else { return None };
        Some(peer.partial() as f32 / peer.expected().unwrap_or(size).max(1) as f32)
    }

    /// Whether the handshake waits for this client to load a pack, and not for the server.
    pub fn is_loading(&self) -> bool {
        matches!(self.step, Step::Loading(..))
    }

    pub fn advance(&mut self, join: &Join, peer: &mut Peer) -> Result<Option<Answer>, Error> {
        match &self.step {
            Step::Listening => match peer.poll_message(MAX_MESSAGE)? {
                Some(message) => return self.hear(handshake::decode(&message)?, join, peer),
                None => return self.read_datagrams(join, peer),
            },
            Step::Loading(task, hash, size) => match task.poll()? {
                Some(Some(pack)) => self.ready(pack.into(), join, peer),
                Some(None) => self.fetch(*hash, *size, peer),
                None => {}
            },
            &Step::Fetching(hash, size) => {
                if let Some(bytes) = peer.poll_message(size)? {
                    let join = join.clone();
                    let task = Task::spawn(move || {
                        load(&download::expand(bytes, size)?, hash, &join).map(Some)
                    });
                    self.step = Step::Loading(task, hash, size);
                }
            }
        }
        Ok(None)
    }

    /// Looks for a repeat of the welcome, and keeps the rest for the session.
    fn read_datagrams(&mut self, join: &Join, peer: &mut Peer) -> Result<Option<Answer>, Error> {
        while let Some(datagram) = peer.poll_datagram() {
            match handshake::repeated_welcome(&datagram) {
                Some(welcome) => return self.hear(Reply::Welcome(welcome?), join, peer),
                None if self.early.len() < MAX_EARLY => self.early.push(datagram.to_vec()),
                None => {}
            }
        }
        Ok(None)
    }

    fn hear(
        &mut self,
        reply: Reply,
        join: &Join,
        peer: &mut Peer,
    ) -> Result<Option<Answer>, Error> {
        let (hash, size) = match reply {
            Reply::Offer { pack, bytes } => (pack, bytes as usize),
            Reply::Welcome(welcome) => {
                let pack = self.pack.take().filter(|pack| pack.hash() == welcome.pack);
                let pack = pack.ok_or(Malformed::from("it names a pack that was not offered"))?;
                let early = std::mem::take(&mut self.early);
                return Ok(Some(Answer::Welcome(welcome.into(), pack, early)));
            }
            Reply::Parked => return Ok(Some(Answer::Parked)),
            Reply::Moved(to) => return Ok(Some(Answer::Moved(to))),
            Reply::Standbys(_) | Reply::Moving(_) => {
                return Err(Malformed::from("it speaks of a room before its welcome").into());
            }
        };
        self.offers += 1;
        if size > MAX_PACK_BYTES || self.offers > MAX_OFFERS {
            return Err(Malformed::from("it offers too large a pack, or too many").into());
        }
        let loaded = join.memory.get(&join.registry.nodes()).filter(|pack| pack.hash() == hash);
        match (loaded, join.cache_dir.clone()) {
            (Some(pack), _) => self.ready(pack, join, peer),
            (None, Some(dir)) => {
                let registry = join.registry.clone();
                let task = Task::spawn(move || Ok(cache::read(&dir, hash, &registry)));
                self.step = Step::Loading(task, hash, size);
            }
            (None, None) => self.fetch(hash, size, peer),
        }
        Ok(None)
    }

    fn fetch(&mut self, hash: PackHash, size: usize, peer: &mut Peer) {
        peer.send_message(codec::encode(&Request::Fetch));
        self.step = Step::Fetching(hash, size);
    }

    fn ready(&mut self, pack: Arc<Pack>, join: &Join, peer: &mut Peer) {
        peer.send_message(codec::encode(&Request::Ready));
        join.memory.keep(&pack);
        (self.pack, self.step) = (Some(pack), Step::Listening);
    }
}

fn load(bytes: &[u8], hash: PackHash, join: &Join) -> Result<Pack, Error> {
    let pack = Pack::load(bytes, &join.registry).map_err(|error| {
        let is_build = error.needs_another_build();
        let kind = if is_build { ErrorKind::Incompatible } else { ErrorKind::Pack };
        Error::new(kind, format!("the server's pack cannot be used: {error}"))
    })?;
    if pack.hash() != hash {
        return Err(Error::new(ErrorKind::Pack, "the server sent another pack than it offered"));
    }
    if let Some(dir) = &join.cache_dir
        && let Err(error) = cache::write(dir, &pack)
    {
        tracing::warn!("cannot keep the pack in {}: {error}", dir.display());
    }
    Ok(pack)
}
