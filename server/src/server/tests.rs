use std::sync::Barrier;
use std::sync::mpsc::{Sender, channel};

use aggro_protocol::handshake::ALPN;
use aggro_transport::tls::Trust;
use aggro_transport::{Dial, IDLE_TIMEOUT};
use quinn_proto::crypto::rustls::QuicServerConfig;
use rustls::sign::{CertifiedKey, Signer, SigningKey, SingleCertAndKey};
use rustls::{self, SignatureAlgorithm, SignatureScheme};

use super::*;

const DEADLINE: Duration = Duration::from_secs(30);

/// A private key that says when it is asked to sign, and then takes as long as the test likes.
#[derive(Clone, Debug)]
struct SlowKey {
    asked: Sender<()>,
    finish: Arc<Barrier>,
}

impl SigningKey for SlowKey {
    fn choose_scheme(&self, _: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        Some(Box::new(self.clone()))
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::ECDSA
    }
}

impl Signer for SlowKey {
    fn sign(&self, _: &[u8]) -> Result<Vec<u8>, rustls::Error> {
        _ = self.asked.send(());
        self.finish.wait();
        Err(rustls::Error::General("this key only pretends to sign".into()))
    }

    fn scheme(&self) -> SignatureScheme {
        SignatureScheme::ECDSA_NISTP256_SHA256
    }
}

#[test]
fn rooms_tick_while_a_handshake_is_being_signed() {
    let (dir, registry) = (tempfile::tempdir().unwrap(), Registry::default());
    let any = SocketAddr::from(([127, 0, 0, 1], 0));
    let config =
        Config { listen: any, admin: any, state_dir: dir.path().into(), ..Config::default() };
    let pack = aggro_pack::from_kdl("encounter empty { entrance 0 0 }", &registry).unwrap();
    let server = Server::start(config, pack, &registry).unwrap();
    server.rooms().create("arena", None, None).unwrap();

    let ((asked, is_asked), finish) = (channel(), Arc::new(Barrier::new(2)));
    let key = Arc::new(SlowKey { asked, finish: finish.clone() });
    let certificate = SingleCertAndKey::from(CertifiedKey::new(vec![vec![0].into()], key));
    #[allow(deprecated, reason = "the transport has chosen ring, which this builder picks up")]
    let mut tls = rustls::ServerConfig::builder()
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(certificate));
    tls.alpn_protocols = vec![ALPN.to_vec()];
    let tls = Arc::new(QuicServerConfig::try_from(tls).unwrap());
    server.shared.credentials.set_quic(quinn_proto::ServerConfig::with_crypto(tls));

    let trust = Trust::new(Some(server.certificate().as_bytes())).unwrap();
    let mut client = Dial::new(server.address(), "localhost", &trust, IDLE_TIMEOUT).unwrap();
    client.flush(Instant::now());
    is_asked.recv_timeout(DEADLINE).unwrap();

    let tick = || server.rooms().list()[0].tick;
    let (later, began) = (tick() + 30, Instant::now());
    while tick() < later && began.elapsed() < DEADLINE {
        std::thread::sleep(Duration::from_millis(10));
    }
    let reached = tick();
    finish.wait();
    assert!(reached >= later, "the room stood still at tick {reached}");
}
