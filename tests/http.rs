//! Idle and slow HTTP connections keep no one else waiting, on the admin API or the studio.

use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use aggro::Registry;
use aggro_studio::{Options, Studio};

use crate::rig::{Rig, http, wait_for};

/// More connections than a listener keeps open.
const CROWD: usize = 260;
const OPEN: usize = 256;

fn send(address: SocketAddr, text: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.write_all(text.as_bytes()).unwrap();
    stream
}

/// Whether the server has not closed the connection. Any reply is thrown away.
fn is_open(mut stream: &TcpStream) -> bool {
    stream.set_nonblocking(true).unwrap();
    stream.read_to_end(&mut Vec::new()).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}

/// Holds a crowd of connections that have each sent `text`, and asks for `path` meanwhile. The
/// reply must come while the crowd is still there, and not once it has timed out. The listener must
/// then close only the excess.
#[track_caller]
fn answers_past_a_crowd(address: SocketAddr, text: &str, path: &str) {
    let crowd: Vec<_> = (0..CROWD).map(|_| send(address, text)).collect();
    assert_eq!(http(address, "GET", path, &[], b"").0, 200);
    let open = wait_for("the excess to be closed", || {
        Some(crowd.iter().filter(|stream| is_open(stream)).count()).filter(|open| *open < OPEN)
    });
    assert_eq!(open, OPEN - 1, "after {text:?}");
}

/// One test holds every crowd in turn, to stay within a process's usual 1,024 descriptors.
#[test]
fn idle_and_slow_connections_keep_no_request_waiting() {
    let head = "HTTP/1.1\r\nHost: localhost\r\n";
    let half_a_body = "Content-Type: application/json\r\nContent-Length: 99\r\n\r\n{";
    for text in [
        String::new(),
        format!("GET /metrics {head}"),
        format!("GET /healthz {head}\r\n"),
        format!("POST /v1/rooms {head}{half_a_body}"),
        format!("POST /v1/packs {head}{half_a_body}"),
    ] {
        let rig = Rig::duel();
        answers_past_a_crowd(rig.server.admin_address(), &text, "/healthz");
    }

    let any = ([127, 0, 0, 1], 0).into();
    let studio = Studio::start(any, Options::default(), Registry::default()).unwrap();
    let address = studio.url().replace("http:", "").replace('/', "").parse().unwrap();
    answers_past_a_crowd(address, "", "/");

    // A slow request that keeps sending outlasts connections that are newer but idle.
    let rig = Rig::duel();
    let admin = rig.server.admin_address();
    let catch_up = || assert_eq!(rig.http("GET", "/healthz", "").0, 200);
    let rest = "Content-Length: 16\r\nConnection: close\r\n\r\n";
    let mut slow = send(admin, &format!("POST /v1/rooms {head}{rest}"));
    let mut crowd: Vec<_> = (0..OPEN / 2).map(|_| send(admin, "")).collect();
    catch_up();
    slow.write_all(br#"{"name": "#).unwrap();
    catch_up();
    crowd.extend((OPEN / 2..CROWD).map(|_| send(admin, "")));
    wait_for("an eviction", || crowd.iter().any(|stream| !is_open(stream)).then_some(()));
    // Had the slow request been evicted too, its time to finish would be over after this.
    std::thread::sleep(Duration::from_secs(1));
    let mut reply = String::new();
    slow.write_all(br#""slow"}"#).and_then(|()| slow.read_to_string(&mut reply)).unwrap();
    assert!(reply.starts_with("HTTP/1.1 201"), "{reply}");
}
