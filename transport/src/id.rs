//! Connection ids that say which connection a packet is for, to this server alone.
//!
//! An id is a connection's number and a serial number, encrypted together. So routing needs no
//! table of ids, an observer cannot link two ids of one player who has changed networks, and a
//! player cannot turn their own id into a neighbour's.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use quinn_proto::{ConnectionId, ConnectionIdGenerator};

use crate::socket::Packet;

const ID_BYTES: usize = 8;
/// Four rounds make a Feistel network a strong pseudorandom permutation.
const ROUNDS: u8 = 4;

/// The number of a connection on one [`Listener`](crate::Listener). Zero is no connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(pub(crate) u32);

/// The secret key of one listener's connection ids.
#[derive(Default)]
pub struct IdCodec {
    key: RandomState,
    serial: AtomicU32,
}

impl IdCodec {
    /// The connection that a packet names. A forged id, or one that a client chose for its first
    /// packets, gives a random number.
    pub fn peer_of(&self, packet: &Packet) -> Option<PeerId> {
        Some(self.decode(destination(packet.bytes())?.try_into().ok()?))
    }

    fn encode(&self, peer: PeerId) -> [u8; ID_BYTES] {
        let (mut left, mut right) = (peer.0, self.serial.fetch_add(1, Relaxed));
        for round in 0..ROUNDS {
            (left, right) = (right, left ^ self.mix(round, right));
        }
        (u64::from(left) << 32 | u64::from(right)).to_be_bytes()
    }

    fn decode(&self, id: [u8; ID_BYTES]) -> PeerId {
        let id = u64::from_be_bytes(id);
        let (mut left, mut right) = ((id >> 32) as u32, id as u32);
        for round in (0..ROUNDS).rev() {
            (left, right) = (right ^ self.mix(round, left), left);
        }
        PeerId(left)
    }

    fn mix(&self, round: u8, half: u32) -> u32 {
        self.key.hash_one(u64::from(round) << 32 | u64::from(half)) as u32
    }
}

/// Whether a packet has the long header that QUIC uses during a handshake.
pub(crate) fn has_long_header(packet: &[u8]) -> bool {
    packet.first().is_some_and(|flags| flags & 0x80 != 0)
}

/// A packet's destination connection id, which every version of QUIC has in the same place.
pub(crate) fn destination(packet: &[u8]) -> Option<&[u8]> {
    if has_long_header(packet) {
        packet.get(6..6 + usize::from(*packet.get(5)?))
    } else {
        packet.get(1..1 + ID_BYTES)
    }
}

/// Makes the ids of one endpoint. Until it has a connection, as for a retry, they name none.
#[derive(Clone)]
pub(crate) struct Generator {
    pub codec: Arc<IdCodec>,
    pub peer: Arc<OnceLock<PeerId>>,
}

impl ConnectionIdGenerator for Generator {
    fn generate_cid(&mut self) -> ConnectionId {
        ConnectionId::new(&self.codec.encode(self.peer.get().copied().unwrap_or_default()))
    }

    fn cid_len(&self) -> usize {
        ID_BYTES
    }

    fn cid_lifetime(&self) -> Option<Duration> {
        None
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_id_is_new_and_names_its_connection() {
        let (codec, mut seen) = (IdCodec::default(), HashSet::new());
        for peer in [0, 1, 1, 1, 77, u32::MAX].map(PeerId) {
            let id = codec.encode(peer);
            assert!(codec.decode(id) == peer && seen.insert(id));
        }
    }

    #[test]
    fn a_changed_id_does_not_name_a_neighbour() {
        let codec = IdCodec::default();
        let id = u64::from_be_bytes(codec.encode(PeerId(500)));
        let changed = (0..64).map(|bit| codec.decode((id ^ 1 << bit).to_be_bytes()));
        // One in four million lands there by chance.
        assert!(changed.filter(|peer| peer.0 < 1000).count() <= 1);
    }

    #[test]
    fn a_header_that_is_cut_short_has_no_destination() {
        let long = [0xc0, 0, 0, 0, 1, 3, 7, 8, 9];
        assert_eq!(destination(&long), Some(&long[6..]));
        assert!((0..long.len()).all(|length| destination(&long[..length]).is_none()));
        assert_eq!(destination(&[0x40; ID_BYTES]), None);
    }
}
