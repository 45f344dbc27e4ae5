//! The server's side of the handshake: from a hello to a reservation for a room.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::Malformed;
use aggro_protocol::handshake::{self, BadHello, CloseCode, Hello, MAX_MESSAGE, Reply, Request};
use aggro_sim::codec;
use aggro_sim::pack::Pack;
use aggro_transport::Peer;
use bytes::Bytes;

use super::identity::identify;
use super::reservation::{Placement, reserve};
use crate::catalog::PackBytes;
use crate::lock;
use crate::net::Close;
use crate::shared::{JoinRequest, Reservation, Shared};

/// The time that a client has to say hello, and again to load a pack.
const STEP_TIMEOUT: Duration = Duration::from_secs(10);
/// The slowest download that is waited for, in bytes a second.
const MIN_DOWNLOAD_RATE: u64 = 16 << 10;
/// A large pack has longer to load: a second for each this many bytes.
const MIN_LOAD_RATE: u64 = 1 << 20;
/// The longest that a download waits for its pack to be compressed. A client gives up on a longer silence.
const COMPRESSION_WAIT: Duration = Duration::from_secs(3);

pub(super) struct Admission {
    pub deadline: Instant,
    /// The pack that the client was told to load. `None` until its hello has come.
    offer: Option<Offer>,
}

struct Offer {
    request: JoinRequest,
    nodes: Vec<(String, u32)>,
    pack: Arc<Pack>,
    download: Download,
}

#[derive(Clone, Copy, PartialEq)]
enum Download {
    Unasked,
    /// The client has asked for the pack, which goes uncompressed at this time if it has not gone.
    Waiting(Instant),
    Sent,
}

impl Admission {
    pub fn new(now: Instant) -> Admission {
        Admission { deadline: now + STEP_TIMEOUT, offer: None }
    }

    pub fn advance(
        &mut self,
        shared: &Shared,
        peer: &mut Peer,
        now: Instant,
    ) -> Result<Option<Reservation>, Close> {
        while let Some(message) = peer.poll_message(MAX_MESSAGE)? {
            let (request, nodes, loaded) = match self.offer.take() {
                None => {
                    let hello = Hello::decode(&message).map_err(|error| match error {
                        BadHello::Malformed(malformed) => malformed.into(),
                        other => Close::new(CloseCode::Incompatible, other),
                    })?;
                    let request = identify(shared, &hello)
                        .map_err(|error| Close::new(CloseCode::Unauthorized, error))?;
                    (request, hello.nodes, hello.pack)
                }
                Some(offer) => match handshake::decode(&message)? {
                    Request::Ready => (offer.request, offer.nodes, Some(offer.pack.hash())),
                    Request::Parked => return Err(Malformed::from("it is not parked").into()),
                    Request::Fetch if offer.download != Download::Unasked => {
                        return Err(Malformed::from("it asks for the pack twice").into());
                    }
                    Request::Fetch => {
                        let size = offer.pack.bytes().len() as u64;
                        self.deadline +=
                            STEP_TIMEOUT + Duration::from_secs(size / MIN_DOWNLOAD_RATE);
                        let download = Download::Waiting(now + COMPRESSION_WAIT);
                        self.offer = Some(Offer { download, ..offer });
                        continue;
                    }
                },
            };
            match reserve(shared, &request, &nodes, loaded)? {
                Placement::Reserved(listing) => return Ok(Some(Reservation { listing, request })),
                Placement::NeedsPack(pack) => {
                    let offer =
                        Reply::Offer { pack: pack.hash(), bytes: pack.bytes().len() as u32 };
                    peer.send_message(codec::encode(&offer));
                    let loading = Duration::from_secs(pack.bytes().len() as u64 / MIN_LOAD_RATE);
                    self.deadline = now + STEP_TIMEOUT + loading;
                    self.offer = Some(Offer { request, nodes, pack, download: Download::Unasked });
                }
            }
        }
        if let Some(offer) = &mut self.offer {
            offer.send_if_due(shared, peer, now);
        }
        Ok(None)
    }
}

impl Offer {
    fn send_if_due(&mut self, shared: &Shared, peer: &mut Peer, now: Instant) {
        let Download::Waiting(latest) = self.download else { return };
        let compressed = lock(&shared.downloads).poll(&self.pack);
        if compressed.is_some() || now >= latest {
            let whole = || Bytes::from_owner(PackBytes(self.pack.clone()));
            peer.send_message(compressed.flatten().unwrap_or_else(whole));
            self.download = Download::Sent;
        }
    }
}
