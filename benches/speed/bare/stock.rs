//! The traffic on stock quinn: its defaults, with a task for each connection on one tokio thread.

use std::sync::Arc;
use std::time::Duration;

use quinn::rustls::RootCertStore;
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use quinn::{ClientConfig, Connection, Endpoint, ServerConfig};

use super::{DOWN, Flow, LIFE, UP};

pub fn server() {
    run(serve());
}

pub fn clients(server: &str, players: u32) {
    run(connect(server, players));
}

fn run(work: impl Future<Output = ()>) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    _ = runtime.block_on(async { tokio::time::timeout(LIFE, work).await });
}

async fn serve() {
    let identity = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    std::fs::write("cert.der", identity.cert.der()).unwrap();
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let config = ServerConfig::with_single_cert(vec![identity.cert.der().clone()], key.into());
    let endpoint = Endpoint::server(config.unwrap(), ([127, 0, 0, 1], 0).into()).unwrap();
    eprintln!("{}", endpoint.local_addr().unwrap());
    while let Some(incoming) = endpoint.accept().await {
        tokio::spawn(async { chatter(incoming.await.unwrap(), DOWN).await });
    }
}

async fn connect(server: &str, players: u32) {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from(std::fs::read("cert.der").unwrap())).unwrap();
    let config = ClientConfig::with_root_certificates(Arc::new(roots)).unwrap();
    for _ in 0..players {
        let endpoint = Endpoint::client(([127, 0, 0, 1], 0).into()).unwrap();
        let connecting =
            endpoint.connect_with(config.clone(), server.parse().unwrap(), "localhost");
        tokio::spawn(chatter(connecting.unwrap().await.unwrap(), UP));
    }
    eprintln!("connected");
    tokio::time::sleep(LIFE).await;
}

async fn chatter(connection: Connection, Flow { per_second, payload }: Flow) {
    let mut beat = tokio::time::interval(Duration::from_secs(1) / per_second);
    while connection.close_reason().is_none() {
        tokio::select! {
            _ = beat.tick() => drop(connection.send_datagram(payload.into())),
            _ = connection.read_datagram() => {}
        }
    }
}
