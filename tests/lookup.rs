//! How a client finds its server. Every lookup goes to a resolver that the test supplies.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};

use aggro_client::quic::{Connection, Resolver};
use aggro_client::{ErrorKind, State};
use aggro_transport::relay::{Impairment, Relay};

use crate::rig::{Rig, wait_for};

/// A resolver whose one answer the test can change, and the hosts that it was asked for.
#[derive(Clone, Default)]
struct Dns(Arc<Mutex<(Option<SocketAddr>, Vec<String>)>>);

impl Dns {
    fn answer(&self, address: Option<SocketAddr>) {
        self.0.lock().unwrap().0 = address;
    }

    fn asked(&self) -> Vec<String> {
        self.0.lock().unwrap().1.clone()
    }

    fn resolver(&self) -> Resolver {
        let dns = self.clone();
        Arc::new(move |host, _| {
            let (answer, asked) = &mut *dns.0.lock().unwrap();
            asked.push(host.to_owned());
            answer.map(|address| vec![address]).ok_or(io::Error::other("no network"))
        })
    }
}

fn open(rig: &Rig, server: impl ToString, resolver: Resolver) -> Connection {
    let mut join = rig.join("ann");
    join.server = server.to_string();
    Connection::open_with(join, resolver).unwrap()
}

/// Updates the connection until it is playing or has ended.
fn settle(connection: &mut Connection) -> State {
    wait_for("the connection to settle", || {
        connection.update();
        Some(connection.state()).filter(|state| matches!(state, State::Playing | State::Ended))
    })
}

#[test]
fn reconnect_after_a_failed_lookup_looks_again() {
    let (rig, dns) = (Rig::duel(), Dns::default());
    let mut connection = open(&rig, "game.invalid:4433", dns.resolver());
    assert_eq!(settle(&mut connection), State::Ended);
    let error = connection.error().unwrap();
    assert_eq!(error.kind(), ErrorKind::Unreachable);
    assert_eq!(error.to_string(), r#"cannot find the host of "game.invalid:4433": no network"#);

    dns.answer(Some(rig.server.address()));
    connection.reconnect();
    assert_eq!(settle(&mut connection), State::Playing);
}

#[test]
fn a_new_connection_follows_a_host_that_has_moved_and_outlasts_a_failed_lookup() {
    let (rig, dns) = (Rig::duel(), Dns::default());
    let old = Relay::start(rig.server.address(), Impairment::default(), 1).unwrap();
    dns.answer(Some(old.address()));
    let mut connection = open(&rig, "game.invalid:4433", dns.resolver());
    assert_eq!(settle(&mut connection), State::Playing);

    // The old address stays bound, and passes nothing on.
    let dead = Impairment { loss: 1.0, ..Impairment::default() };
    old.set(dead, dead);
    for answer in [Some(rig.server.address()), None] {
        dns.answer(answer);
        connection.reconnect();
        assert_eq!(settle(&mut connection), State::Playing, "with the answer {answer:?}");
    }
}

#[test]
fn an_ipv4_literal_is_dialled_where_the_resolver_says() {
    let (rig, dns) = (Rig::duel(), Dns::default());
    // As behind NAT64, the literal leads nowhere, and only the resolver knows the way.
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    dns.answer(Some(rig.server.address()));
    let mut connection = open(&rig, silent.local_addr().unwrap(), dns.resolver());
    assert_eq!(settle(&mut connection), State::Playing);
    assert_eq!(dns.asked()[0], "127.0.0.1");
}

#[test]
fn a_literal_is_dialled_as_it_stands_if_the_resolver_fails_or_hangs() {
    let (_release, held) = channel::<()>();
    let held = Mutex::new(held);
    let hangs: Resolver =
        Arc::new(move |_, _| Err(io::Error::other(held.lock().unwrap().recv().unwrap_err())));
    for resolver in [Dns::default().resolver(), hangs] {
        let rig = Rig::duel();
        assert_eq!(settle(&mut open(&rig, rig.server.address(), resolver)), State::Playing);
    }
}
