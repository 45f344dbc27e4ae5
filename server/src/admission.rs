//! The server's side of the handshake: from a hello to a ticket for a room.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::Malformed;
use aggro_protocol::handshake::{self, BadHello, CloseCode, Hello, MAX_MESSAGE, Reply, Request};
use aggro_room::Entry;
use aggro_sim::codec;
use aggro_sim::pack::{Pack, PackHash, Stage};
use aggro_sim::player::Stats;
use aggro_transport::Peer;
use bytes::Bytes;

use crate::directory::Listing;
use crate::error::{Refusal, RoomError};
use crate::hub::Hub;
use crate::lock;
use crate::token::{Percentages, TokenError};

/// The time to say hello, and then to load a pack.
const PATIENCE: Duration = Duration::from_secs(10);
/// The slowest download that is waited for, in bytes a second.
const SLOWEST: u64 = 16 << 10;
/// The room of a client that names none.
const DEFAULT_ROOM: &str = "default";

/// Who wants to play what, once that is verified.
#[derive(Clone)]
pub(crate) struct Application {
    pub room: String,
    pub encounter: Option<String>,
    pub difficulty: Option<String>,
    pub entry: Entry,
    /// The hash of the client's secret, which tells it from another device of the same player.
    pub device: blake3::Hash,
    pub resumes: bool,
}

/// A right to join. The room does not end until it has been presented.
pub(crate) struct Ticket {
    pub listing: Arc<Listing>,
    pub application: Application,
}

pub(crate) struct Admission {
    pub deadline: Instant,
    /// `None` until the hello.
    offer: Option<Offer>,
}

struct Offer {
    application: Application,
    nodes: Vec<(String, u32)>,
    pack: Arc<Pack>,
    is_sent: bool,
}

impl Admission {
    pub fn new(now: Instant) -> Admission {
        Admission { deadline: now + PATIENCE, offer: None }
    }

    pub fn advance(
        &mut self,
        hub: &Hub,
        peer: &mut Peer,
        now: Instant,
    ) -> Result<Option<Ticket>, Refusal> {
        while let Some(message) = peer.poll_message(MAX_MESSAGE)? {
            let (application, nodes, loaded) = match self.offer.take() {
                None => {
                    let hello = Hello::decode(&message).map_err(|error| match error {
                        BadHello::Malformed(malformed) => malformed.into(),
                        other => Refusal::new(CloseCode::Incompatible, other),
                    })?;
                    let application = identify(hub, &hello)
                        .map_err(|error| Refusal::new(CloseCode::Unauthorized, error))?;
                    (application, hello.nodes, hello.pack)
                }
                Some(offer) => match handshake::decode(&message)? {
                    Request::Ready => (offer.application, offer.nodes, Some(offer.pack.hash())),
                    Request::Fetch if offer.is_sent => {
                        return Err(Malformed::from("it asks for the pack twice").into());
                    }
                    Request::Fetch => {
                        let size = offer.pack.bytes().len() as u64;
                        self.deadline += PATIENCE + Duration::from_secs(size / SLOWEST);
                        peer.send_message(Bytes::from_owner(Download(offer.pack.clone())));
                        self.offer = Some(Offer { is_sent: true, ..offer });
                        continue;
                    }
                },
            };
            match book(hub, &application, &nodes, loaded)? {
                Ok(listing) => return Ok(Some(Ticket { listing, application })),
                Err(pack) => {
                    let offer =
                        Reply::Offer { pack: pack.hash(), bytes: pack.bytes().len() as u32 };
                    peer.send_message(codec::encode(&offer));
                    self.deadline = now + PATIENCE;
                    self.offer = Some(Offer { application, nodes, pack, is_sent: false });
                }
            }
        }
        Ok(None)
    }
}

/// Every download shares the pack's own bytes.
struct Download(Arc<Pack>);

impl AsRef<[u8]> for Download {
    fn as_ref(&self) -> &[u8] {
        self.0.bytes()
    }
}

/// Books a place in the room, or gives the pack that the client must load first.
fn book(
    hub: &Hub,
    application: &Application,
    nodes: &[(String, u32)],
    loaded: Option<PackHash>,
) -> Result<Result<Arc<Listing>, Arc<Pack>>, Refusal> {
    let Application { room, encounter, difficulty, resumes, .. } = application;
    let active = lock(&hub.packs).active();
    let mut directory = lock(&hub.directory);
    let listed = directory.find(room);
    let stage = match &listed {
        Some(listing) => listing.stage.clone(),
        None if *resumes => return Err(Refusal::place_gone()),
        None if !hub.config.join_creates_room => {
            return Err(RoomError::NotFound(room.clone()).into());
        }
        None => {
            directory.check_new(&hub.config, room)?;
            Stage::new(active, encounter.as_deref(), difficulty.as_deref())
                .map_err(RoomError::from)?
        }
    };
    let playing = [(encounter, &stage.encounter().name), (difficulty, &stage.content().name)];
    for (asked, actual) in playing {
        if let Some(asked) = asked.as_ref().filter(|asked| *asked != actual) {
            let reason = format!("the room {room:?} is playing {actual:?}, not {asked:?}");
            return Err(Refusal(CloseCode::BadRequest, reason));
        }
    }
    if !resumes && directory.players() >= hub.config.max_players as usize {
        let reason = format!("the server is full: it takes {} players", hub.config.max_players);
        return Err(Refusal(CloseCode::Full, reason));
    }
    if loaded != Some(stage.pack().hash()) {
        drop(directory);
        check_nodes(stage.pack(), nodes)?;
        return Ok(Err(stage.pack().clone()));
    }
    let listing = listed.unwrap_or_else(|| directory.open(hub, room, stage, 0));
    listing.expect();
    Ok(Ok(listing))
}

fn check_nodes(pack: &Pack, nodes: &[(String, u32)]) -> Result<(), Refusal> {
    let lacking: Vec<_> = (pack.nodes().into_iter().filter(|node| !nodes.contains(node)))
        .map(|(name, revision)| format!("`{name}` at revision {revision}"))
        .collect();
    if lacking.is_empty() {
        return Ok(());
    }
    let reason =
        format!("the room's pack uses nodes that the client lacks: {}", lacking.join(", "));
    Err(Refusal(CloseCode::Incompatible, reason))
}

fn identify(hub: &Hub, hello: &Hello) -> Result<Application, TokenError> {
    let device = blake3::hash(&hello.secret);
    let mut application = Application {
        room: hello.room.clone().unwrap_or_else(|| DEFAULT_ROOM.to_owned()),
        encounter: hello.encounter.clone(),
        difficulty: hello.difficulty.clone(),
        entry: Entry {
            name: hello.name.clone().unwrap_or_default(),
            identity: device.into(),
            class: hello.class.clone(),
            ..Entry::default()
        },
        device,
        resumes: hello.resumes,
    };
    let Some(token) = &hello.token else {
        return hub.config.takes_anonymous().then_some(application).ok_or(TokenError::Missing);
    };
    let claims = lock(&hub.keys).verify(token.trim(), hub.config.token_audience.as_deref())?;
    // The room lets only the device that joined resume, and that showed a good token then.
    if !hello.resumes {
        claims.check_expiry()?;
    }
    let settle = |what, granted: Option<String>, asked: &Option<String>| match (granted, asked) {
        (Some(granted), Some(asked)) if granted != *asked => {
            Err(TokenError::Other { what, granted, asked: asked.clone() })
        }
        (granted, asked) => Ok(granted.or(asked.clone())),
    };
    settle("room", Some(claims.room.clone()), &hello.room)?;
    application.room = claims.room;
    application.encounter = settle("encounter", claims.encounter, &hello.encounter)?;
    application.difficulty = settle("difficulty", claims.difficulty, &hello.difficulty)?;
    let name = claims.name.unwrap_or_else(|| claims.sub.clone());
    settle("player", Some(name.clone()), &hello.name)?;
    let Percentages { health, damage, speed } = claims.stats;
    application.entry = Entry {
        name,
        // Derived apart from a secret's hash, so that no anonymous client can match it.
        identity: blake3::derive_key("aggro token subject", claims.sub.as_bytes()),
        class: settle("class", claims.class, &hello.class)?,
        stats: Stats { health, damage, speed },
    };
    Ok(application)
}
