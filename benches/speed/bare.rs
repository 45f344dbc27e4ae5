//! The baseline: quinn on one tokio thread with its defaults and no game. Each client sends 30
//! datagrams of 40 bytes a second, and gets 20 of 200.

use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use quinn::rustls::RootCertStore;
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use quinn::{ClientConfig, Connection, Endpoint, ServerConfig};

use crate::process::{Process, WARM_UP};

const MEASURED: Duration = Duration::from_secs(15);
/// A child ends by itself after this, should its parent be killed.
const LIFE: Duration = Duration::from_secs(60);

/// Server CPU for each player and second.
pub fn cpu_ms(players: u32) -> f64 {
    let dir = tempfile::tempdir().unwrap();
    let child = |words: &[&str]| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        Process::start(command.args(words).current_dir(&dir).stderr(Stdio::piped()))
    };
    let mut server = child(&["bare-server"]);
    let address = server.line_with("127.0.0.1");
    let mut clients = child(&["bare-clients", &address, &players.to_string()]);
    clients.line_with("connected");
    sleep(WARM_UP);
    let (cpu, began) = (server.cpu_ms(), Instant::now());
    sleep(MEASURED);
    (server.cpu_ms() - cpu) / began.elapsed().as_secs_f64() / f64::from(players)
}

/// Plays either end, if `words` ask for one.
pub fn act_as_child(words: &[String]) -> bool {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    match words {
        [role] if role == "bare-server" => {
            _ = runtime.block_on(async { tokio::time::timeout(LIFE, serve()).await });
        }
        [role, server, players] if role == "bare-clients" => {
            runtime.block_on(connect(server, players))
        }
        _ => return false,
    }
    true
}

async fn serve() {
    let identity = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    std::fs::write("cert.der", identity.cert.der()).unwrap();
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let config = ServerConfig::with_single_cert(vec![identity.cert.der().clone()], key.into());
    let endpoint = Endpoint::server(config.unwrap(), ([127, 0, 0, 1], 0).into()).unwrap();
    eprintln!("{}", endpoint.local_addr().unwrap());
    while let Some(incoming) = endpoint.accept().await {
        tokio::spawn(async { chatter(incoming.await.unwrap(), 20, &[0; 200]).await });
    }
}

async fn connect(server: &str, players: &str) {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from(std::fs::read("cert.der").unwrap())).unwrap();
    let config = ClientConfig::with_root_certificates(Arc::new(roots)).unwrap();
    for _ in 0..players.parse().unwrap() {
        let endpoint = Endpoint::client(([127, 0, 0, 1], 0).into()).unwrap();
        let connecting =
            endpoint.connect_with(config.clone(), server.parse().unwrap(), "localhost");
        tokio::spawn(chatter(connecting.unwrap().await.unwrap(), 30, &[0; 40]));
    }
    eprintln!("connected");
    tokio::time::sleep(LIFE).await;
}

async fn chatter(connection: Connection, per_second: u32, payload: &'static [u8]) {
    let mut beat = tokio::time::interval(Duration::from_secs(1) / per_second);
    while connection.close_reason().is_none() {
        tokio::select! {
            _ = beat.tick() => drop(connection.send_datagram(payload.into())),
            _ = connection.read_datagram() => {}
        }
    }
}
