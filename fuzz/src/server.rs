//! All that reaches a room from outside: hellos, datagrams, a modified client's frames, commands.

use aggro_client::Session;
use aggro_client::input::Input;
use aggro_protocol::control::Authority;
use aggro_protocol::handshake::{self, Hello, Request};
use aggro_room::command::Command;
use aggro_room::{Entry, Settings};
use aggro_sim::id::MotionId;

use crate::pair::{ARENA, Pair};
use crate::records;

const DATAGRAM: u8 = 0;
const FRAMES: u8 = 1;
const COMMAND: u8 = 2;
const HELLO: u8 = 3;
const DISCONNECT: u8 = 4;
const MAX_RECORDS: usize = 48;

const COMMANDS: [&str; 17] = [
    r#"{"type":"spawn","kind":"imp","at":[1.5,0,-2e0],"count":2}"#,
    r#"{"type":"spawn","kind":"imp","at":"well"}"#,
    r#"{"type":"despawn","enemy":0}"#,
    r#"{"type":"set_variable","name":"alarm","value":-0.25}"#,
    r#"{"type":"open_gate","gate":"door"}"#,
    r#"{"type":"damage","player":"ann","amount":1000}"#,
    r#"{"type":"heal","enemy":1,"amount":5}"#,
    r#"{"type":"revive","player":"ann","percent":50}"#,
    r#"{"type":"teleport","enemy":1,"to":"well"}"#,
    r#"{"type":"set_stats","player":"ann","health":200,"speed":900}"#,
    r#"{"type":"kick","player":"ann","reason":"\u00e9"}"#,
    r#"{"type":"reset"}"#,
    r#"{"type":"set_class","player":"ann","class":"monk"}"#,
    r#"{"type":"set_gear","player":"ann","gear":{"fire":{"damage":0,"resistance":-1e3}}}"#,
    r#"{"type":"message","text":"hello"}"#,
    r#"{"type":"message","player":"ann","base64":"/wA="}"#,
    r#"{"type":"kick","spectator":"ann"}"#,
];

fn pair(choice: u8) -> Pair {
    let authority = if choice & 1 == 0 { Authority::Target } else { Authority::Server };
    let usual = Settings::default();
    let settings = Settings { authority, corrects: choice & 2 == 0, max_enemies: 8, ..usual };
    Pair::open(&ARENA, settings, choice & 4 != 0)
}

pub fn run(input: &[u8]) {
    let Some((&choice, input)) = input.split_first() else { return };
    let mut pair = pair(choice);
    for (kind, body) in records::read(input).take(MAX_RECORDS) {
        match kind {
            DATAGRAM => {
                pair.room.handle_datagram(pair.link, body);
                pair.tick_room();
            }
            FRAMES => pair.step(|session, now| {
                (0..session.due(now)).for_each(|_| submit(session, body));
            }),
            COMMAND => match Command::from_json(body).and_then(|it| pair.room.command(&it)) {
                Ok(_) => {}
                Err(refusal) => _ = refusal.to_string(),
            },
            HELLO => {
                _ = handshake::decode::<Request>(body);
                if let Ok(hello) = Hello::decode(body) {
                    let Hello { name, secret, class, spectates, .. } = hello;
                    let name = name.unwrap_or_default();
                    let entry = Entry { name, identity: secret, class, ..Entry::default() };
                    _ = if spectates { pair.room.spectate(&entry) } else { pair.room.join(&entry) };
                }
            }
            DISCONNECT => pair.room.handle_disconnect(pair.link),
            _ => {}
        }
    }
    pair.tick_room();
    pair.room.status();
}

/// A frame with any content, which the session then lives itself, so that its checksums hold.
fn submit(session: &mut Session, body: &[u8]) {
    let byte = |at: usize| body.get(at).copied().unwrap_or(0);
    let offset = |at: usize| f32::from(byte(at) as i8) * 2.0_f32.powi(i32::from(byte(3) % 16) - 8);
    let here = session.latest().me.as_ref().map_or([0.0; 3], |me| me.figure.position);
    let action = byte(4).checked_sub(1).map(|motion| MotionId(motion.into()));
    let input = Input::new([0, 1, 2].map(|at| here[at] + offset(at)), byte(5).into(), action);
    session.submit_altered(input, |frame, _| {
        frame.view.0 = frame.view.0.saturating_add_signed((byte(6) as i8).into());
        frame.applied = frame.applied.saturating_sub(byte(7).into());
    });
}

pub fn seeds() -> Vec<Vec<u8>> {
    let frames = |count| records::write(FRAMES, &[0, 0, 3, 0, 5, 0, 0, 0]).repeat(count);
    let hello = Hello {
        name: Some("bo".to_owned()),
        class: Some("hero".to_owned()),
        nodes: vec![("idle".to_owned(), 1)],
        ..Hello::default()
    };
    let mut seeds = vec![[&[0][..], &records::write(HELLO, &hello.encode())].concat()];
    for choice in 0..5 {
        let mut pair = pair(choice);
        pair.play(20);
        pair.chat();
        pair.play(4);
        let datagrams = pair.up.iter().flat_map(|bytes| records::write(DATAGRAM, bytes));
        seeds.push([choice].into_iter().chain(datagrams).collect());
        seeds.push([vec![choice], frames(24), records::write(DISCONNECT, &[])].concat());
    }
    for command in COMMANDS {
        let command = records::write(COMMAND, command.as_bytes());
        seeds.push([vec![0], frames(5), command, frames(3)].concat());
    }
    seeds
}
