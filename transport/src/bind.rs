//! Opens sockets so that an address means the same on every system.

use std::io;
use std::net::{SocketAddr, TcpListener, UdpSocket};

use socket2::{Domain, Socket, Type};

/// The connections that may wait to be accepted, as in the standard library on Linux.
const BACKLOG: i32 = 4096;

/// Listens for TCP connections. `[::]` takes IPv4 ones too.
pub fn listen_tcp(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = open(address, Type::STREAM)?;
    // A restart must not wait for the last run's connections to time out. Windows never makes it
    // wait, and there the option would let two servers share a port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}

pub(crate) fn udp(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = open(address, Type::DGRAM)?;
    socket.bind(&address.into())?;
    Ok(socket.into())
}

fn open(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    if address.is_ipv6() {
        // Windows and the BSDs keep an IPv6 socket to IPv6 unless told. A system that has no
        // dual stack refuses, and still serves IPv6.
        _ = socket.set_only_v6(false);
    }
    Ok(socket)
}
