//! The server's side of the handshake: from a hello to a reservation for a room.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::Malformed;
use aggro_protocol::handshake::{self, BadHello, CloseCode, Hello, MAX_MESSAGE, Reply, Request};
use aggro_sim::codec;
use aggro_sim::pack::{Pack, PackHash};
use aggro_transport::Peer;
use bytes::Bytes;

use super::identity::identify;
use super::locating::{Located, Locating};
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
    step: Step,
}

enum Step {
    Greeting,
    /// The room is being looked for. The client holds this pack.
    Locating(Applicant, Option<PackHash>, Locating),
    Offering(Offer),
}

struct Applicant {
    request: JoinRequest,
    /// The brain nodes that the client has.
    nodes: Vec<(String, u32)>,
}

/// The pack that the client was told to load.
struct Offer {
    applicant: Applicant,
    pack: Arc<Pack>,
    download: Download,
}

pub(super) enum Verdict {
    Admitted(Box<Reservation>),
    /// The client has been told where its room is.
    Referred,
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
        Admission { deadline: now + STEP_TIMEOUT, step: Step::Greeting }
    }

    /// Whether the join waits for the store, and so must be advanced even if the client is silent.
    pub fn is_locating(&self) -> bool {
        matches!(self.step, Step::Locating(..))
    }

    pub fn advance(
        &mut self,
        shared: &Shared,
        peer: &mut Peer,
        now: Instant,
    ) -> Result<Option<Verdict>, Close> {
        loop {
            if let Some(verdict) = self.place(shared, peer, now)? {
                return Ok(Some(verdict));
            }
            let is_listening = !self.is_locating();
            match is_listening.then(|| peer.poll_message(MAX_MESSAGE)).transpose()?.flatten() {
                Some(message) => self.hear(&message, shared, now)?,
                None => break,
            }
        }
        if let Step::Offering(offer) = &mut self.step {
            offer.send_if_due(shared, peer, now);
        }
        Ok(None)
    }

    fn hear(&mut self, message: &[u8], shared: &Shared, now: Instant) -> Result<(), Close> {
        let (applicant, loaded) = match std::mem::replace(&mut self.step, Step::Greeting) {
            Step::Offering(offer) => match handshake::decode(message)? {
                Request::Ready => (offer.applicant, Some(offer.pack.hash())),
                Request::Fetch if offer.download == Download::Unasked => {
                    let size = offer.pack.bytes().len() as u64;
                    self.deadline += STEP_TIMEOUT + Duration::from_secs(size / MIN_DOWNLOAD_RATE);
                    let download = Download::Waiting(now + COMPRESSION_WAIT);
                    self.step = Step::Offering(Offer { download, ..offer });
                    return Ok(());
                }
                Request::Fetch => return Err(Malformed::from("it asks for the pack twice").into()),
                Request::Parked => {
                    return Err(Malformed::from("it is no answer to an offer").into());
                }
            },
            Step::Greeting | Step::Locating(..) => {
                let hello = Hello::decode(message).map_err(|error| match error {
                    BadHello::Malformed(malformed) => malformed.into(),
                    other => Close::new(CloseCode::Incompatible, other),
                })?;
                let request = identify(shared, &hello)
                    .map_err(|error| Close::new(CloseCode::Unauthorized, error))?;
                (Applicant { request, nodes: hello.nodes }, hello.pack)
            }
        };
        self.deadline = self.deadline.max(now + STEP_TIMEOUT);
        self.step = Step::Locating(applicant, loaded, Locating::new(now));
        Ok(())
    }

    /// Once the room has been located, reserves a place in it or offers its pack.
    fn place(
        &mut self,
        shared: &Shared,
        peer: &mut Peer,
        now: Instant,
    ) -> Result<Option<Verdict>, Close> {
        let Step::Locating(Applicant { request, nodes }, loaded, locating) = &mut self.step else {
            return Ok(None);
        };
        let was_listed = match locating.poll(shared, request, now)? {
            Located::Here => true,
            Located::Nowhere => false,
            Located::Waiting => return Ok(None),
            Located::Parked => {
                peer.send_message(codec::encode(&Reply::Parked));
                return Ok(None);
            }
            Located::Elsewhere(there) => {
                peer.send_message(codec::encode(&Reply::Moved(there)));
                return Ok(Some(Verdict::Referred));
            }
        };
        let placement = reserve(shared, request, nodes, *loaded, was_listed)?;
        let (request, nodes) = (request.clone(), std::mem::take(nodes));
        match placement {
            Placement::Reserved(listing) => {
                Ok(Some(Verdict::Admitted(Reservation { listing, request }.into())))
            }
            Placement::NeedsPack(pack) => {
                let offer = Reply::Offer { pack: pack.hash(), bytes: pack.bytes().len() as u32 };
                peer.send_message(codec::encode(&offer));
                let loading = Duration::from_secs(pack.bytes().len() as u64 / MIN_LOAD_RATE);
                self.deadline = now + STEP_TIMEOUT + loading;
                let applicant = Applicant { request, nodes };
                self.step = Step::Offering(Offer { applicant, pack, download: Download::Unasked });
                Ok(None)
            }
        }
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
