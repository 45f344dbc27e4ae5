use std::net::{Ipv4Addr, Ipv6Addr, TcpStream};
use std::time::Duration;

use super::*;

const LOOPBACK: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

/// A socket on a system that, like Wine, refuses an option after it has taken others.
fn plain(address: SocketAddr) -> io::Result<Socket> {
    let socket = Socket::bind_with(address, |udp| {
        UdpSocketState::new(udp.into()).and(Err(io::ErrorKind::Unsupported.into()))
    })?;
    assert!(socket.is_plain());
    Ok(socket)
}

const KINDS: [fn(SocketAddr) -> io::Result<Socket>; 2] = [Socket::bind, plain];

fn send(socket: &Socket, destination: SocketAddr, bytes: &[u8]) {
    let size = bytes.len();
    socket
        .send(&Transmit { destination, ecn: None, size, segment_size: None, src_ip: None }, bytes);
}

fn next(socket: &Socket, count: usize) -> Vec<Packet> {
    let (mut packets, began) = (Vec::new(), Instant::now());
    while packets.len() < count {
        assert!(began.elapsed() < Duration::from_secs(20), "only {} came", packets.len());
        socket.receive(Instant::now(), 64, |packet| packets.push(packet));
        std::thread::sleep(Duration::from_millis(1));
    }
    packets
}

#[test]
fn each_kind_of_socket_trades_packets_with_each_and_drops_the_oversized() {
    for (near, far) in KINDS.into_iter().flat_map(|near| KINDS.map(|far| (near, far))) {
        let (near, far) = (near(LOOPBACK).unwrap(), far(LOOPBACK).unwrap());
        assert_eq!(far.receive(Instant::now(), 64, |_| panic!("nothing was sent")), 0);
        for bytes in [&b"one"[..], &[0; MAX_PACKET + 1], &[], &[7; MAX_PACKET]] {
            send(&near, far.local_addr().unwrap(), bytes);
        }
        let packets = next(&far, 2);
        assert!(packets.iter().map(Packet::bytes).eq([&b"one"[..], &[7; MAX_PACKET]]));
        send(&far, packets[0].from, b"two");
        assert_eq!(next(&near, 1)[0].bytes(), b"two");
    }
}

#[test]
fn a_plain_socket_takes_the_port_that_was_asked_for_and_reads_no_more_than_it_is_told() {
    let near = plain(LOOPBACK).unwrap();
    let address = Socket::bind(LOOPBACK).unwrap().local_addr().unwrap();
    let far = plain(address).unwrap();
    (0..10).for_each(|number| send(&near, address, &[number]));
    let read = far.receive(Instant::now(), 3, drop);
    assert!(read <= 3, "{read}");
    assert_eq!(next(&far, 10 - read).last().unwrap().bytes(), [9]);
}

#[test]
fn a_packet_that_was_not_delivered_hides_no_other() {
    for bind in KINDS {
        let [near, far, gone] = [(); 3].map(|()| bind(LOOPBACK).unwrap());
        let nowhere = gone.local_addr().unwrap();
        drop(gone);
        send(&near, nowhere, b"lost");
        send(&far, near.local_addr().unwrap(), b"kept");
        assert_eq!(next(&near, 1)[0].bytes(), b"kept");
    }
}

#[test]
#[ignore = "needs IPv6, which many containers lack; .ci/windows runs it"]
fn the_unspecified_ipv6_address_serves_both_families() {
    let any = SocketAddr::from((Ipv6Addr::UNSPECIFIED, 0));
    for ip in [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()] {
        for bind in KINDS {
            let (server, client) = (bind(any).unwrap(), bind((ip, 0).into()).unwrap());
            send(&client, (ip, server.local_addr().unwrap().port()).into(), b"one");
            send(&server, next(&server, 1)[0].from, b"two");
            assert_eq!(next(&client, 1)[0].bytes(), b"two");
        }
        let listener = crate::listen_tcp(any).unwrap();
        TcpStream::connect((ip, listener.local_addr().unwrap().port())).unwrap();
    }
}
