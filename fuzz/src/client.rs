//! All that reaches a session from a server, but for the pack: replies and datagrams.

use std::sync::LazyLock;
use std::time::Duration;

use aggro_client::Session;
use aggro_client::message::Recipient;
use aggro_protocol::SNAPSHOT_TICKS;
use aggro_protocol::control::{Authority, Welcome};
use aggro_protocol::handshake::{self, Reply};
use aggro_room::command::Command;
use aggro_room::{Entry, Settings};
use aggro_sim::codec;
use aggro_sim::tick::Tick;

use crate::pair::{self, ARENA, Pair, TICK};
use crate::records;

const DATAGRAM: u8 = 0;
const REPLY: u8 = 1;
const MAX_RECORDS: usize = 64;

static WELCOME: LazyLock<Welcome> =
    LazyLock::new(|| Pair::new(&ARENA, Settings::default()).welcome);

pub fn run(input: &[u8]) {
    let mut session = Session::new(&WELCOME, ARENA.clone()).expect("the pack is the room's");
    let mut now = Duration::ZERO;
    for (kind, body) in records::read(input).take(MAX_RECORDS) {
        if kind == REPLY {
            if let Ok(Reply::Welcome(welcome)) = handshake::decode(body) {
                _ = session.resume(&welcome, ARENA.clone());
            }
            continue;
        }
        now += TICK * SNAPSHOT_TICKS;
        if session.handle_datagram(now, body).is_err() {
            return;
        }
        pair::fight(&mut session, now);
        _ = session.send_message(now, Recipient::Backend, b"hello");
        _ = (session.poll_transmit(now).is_some(), session.poll_mail(now));
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let command = |text: &str| Command::from_json(text.as_bytes()).expect("the command is sound");
    let fights = [
        (Authority::Target, 0, 8, false),
        (Authority::Target, 0, 30, false),
        (Authority::Target, 65_520, 20, false),
        (Authority::Server, 0, 30, false),
        (Authority::Target, 0, 30, true),
    ];
    let seed = |(authority, first, steps, watches): (_, _, u32, bool)| {
        let settings = Settings { authority, first_tick: Tick(first), ..Settings::default() };
        let mut pair = Pair::open(&ARENA, settings, watches);
        _ = pair.room.join(&Entry { name: "bo".to_owned(), ..Entry::default() });
        pair.play(steps - 4);
        pair.chat();
        pair.play(2);
        _ = pair.room.command(&command(r#"{"type":"damage","enemy":0,"amount":99}"#));
        _ = pair.room.command(&command(r#"{"type":"teleport","player":"ann","to":"well"}"#));
        pair.play(2);
        assert!(pair.session.latest().live);
        let welcome = records::write(REPLY, &codec::encode(&Reply::Welcome(pair.welcome)));
        let datagrams = pair.down.iter().flat_map(|bytes| records::write(DATAGRAM, bytes));
        welcome.into_iter().chain(datagrams).collect()
    };
    fights.map(seed).into()
}
