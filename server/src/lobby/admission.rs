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
use crate::net::Close;
use crate::shared::{JoinRequest, Reservation, Shared};

/// The time that a client has to say hello, and again to load a pack.
const STEP_TIMEOUT: Duration = Duration::from_secs(10);
/// The slowest download that is waited for, in bytes a second.
const MIN_DOWNLOAD_RATE: u64 = 16 << 10;
/// A large pack has longer to load: a second for each this many bytes.
const MIN_LOAD_RATE: u64 = 1 << 20;

pub(super) struct Admission {
    pub deadline: Instant,
    /// The pack that the client was told to load. `None` until its hello has come.
    offer: Option<Offer>,
}

struct Offer {
    request: JoinRequest,
    nodes: Vec<(String, u32)>,
    pack: Arc<Pack>,
    is_sent: bool,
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
                    Request::Fetch if offer.is_sent => {
                        return Err(Malformed::from("it asks for the pack twice").into());
                    }
                    Request::Fetch => {
                        let size = offer.pack.bytes().len() as u64;
                        self.deadline +=
                            STEP_TIMEOUT + Duration::from_secs(size / MIN_DOWNLOAD_RATE);
                        peer.send_message(Bytes::from_owner(PackBytes(offer.pack.clone())));
                        self.offer = Some(Offer { is_sent: true, ..offer });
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
                    self.offer = Some(Offer { request, nodes, pack, is_sent: false });
                }
            }
        }
        Ok(None)
    }
}
