//! The game's own messages and spectators cross the ABI.

use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use aggro::server::{Config, Server};
use aggro_c::AggroRecipient::{Backend, Everyone, Player};
use aggro_c::*;

use crate::rig::{Game, fails, ok, zeroed};

fn send(game: &Game, to: AggroRecipient, player: u32, data: &[u8]) -> (AggroStatus, u32) {
    let (mut message, from) = (0, data.as_ptr().cast());
    let status =
        unsafe { aggro_send_message(game.0, to as u32, player, from, data.len(), &mut message) };
    (status, message)
}

fn next(game: &Game, kind: AggroEventKind) -> Option<AggroEvent> {
    std::iter::from_fn(|| game.one(aggro_poll_event)).find(|event| event.kind == kind)
}

fn wait(game: &Game, kind: AggroEventKind) -> AggroEvent {
    let mut found = None;
    game.stand_until(|| {
        found = next(game, kind);
        found.is_some()
    });
    found.unwrap()
}

fn data(event: &AggroEvent) -> &[u8] {
    &event.data[..event.value as usize]
}

#[test]
fn a_message_arrives_whole_with_its_sender_or_says_why_not() {
    let game = Game::playing();
    let (me, most) = (game.frame().player, (0..AGGRO_MAX_MESSAGE).map(|at| at as u8));
    let most: Vec<_> = most.collect();
    assert_eq!(send(&game, Everyone, 0, &most), (AggroStatus::Ok, 1));
    ok(unsafe { aggro_send_message(game.0, Player as u32, me.id, null(), 0, null_mut()) });
    assert_eq!(game.frame().pending_messages, 2);
    let [first, second] = [(); 2].map(|()| wait(&game, AggroEventKind::Message));
    assert_eq!((data(&first), first.body, first.is_private), (&most[..], me, 0));
    assert_eq!((second.value, second.is_private), (0, 1));

    ok(game.command(r#"{"type": "message", "text": "loot"}"#));
    let loot = wait(&game, AggroEventKind::Message);
    assert_eq!((data(&loot), loot.body.role), (&b"loot"[..], AggroRole::Nobody));

    let (_, message) = send(&game, Player, 99, b"hello?");
    let lost = wait(&game, AggroEventKind::Undelivered);
    assert_eq!(
        (lost.message, lost.body.id, lost.failure),
        (message, 99, AggroSendFailure::NotFound)
    );
}

#[test]
fn a_message_past_a_limit_is_refused_in_words() {
    let game = Game::playing();
    fails(send(&game, Backend, 0, &[0; 1025]).0, AggroStatus::BadArgument, "1024 bytes");
    let status = unsafe { aggro_send_message(game.0, 0, 0, null(), 0, null_mut()) };
    fails(status, AggroStatus::BadArgument, "no recipient 0");
    (0..16).for_each(|_| ok(send(&game, Backend, 0, &[0; 1024]).0));
    fails(send(&game, Backend, 0, &[0; 1024]).0, AggroStatus::Busy, "try again later");
}

#[test]
fn a_spectator_hears_the_party_and_is_shown_the_enemies_around_its_focus() {
    let text = "enemy rock; level plain size=1000
        encounter far { entrance 0 0; spawn rock { at 0 5 }; spawn rock { at 400 400 } }";
    let pack = aggro_pack::from_kdl(text, &Default::default()).unwrap();
    let (dir, mut config) = (tempfile::tempdir().unwrap(), Config::default());
    config.listen.set_port(0);
    config.admin.set_port(0);
    (config.state_dir, config.threads) = (dir.path().into(), 1);
    let server = Server::start(config, pack, &Default::default()).unwrap();
    let [address, certificate] =
        [server.address().to_string(), server.certificate()].map(|it| CString::new(it).unwrap());
    let connect = |name: &CStr, spectator| {
        let (server, certificate) = (address.as_ptr(), certificate.as_ptr());
        let (room, name) = (c"far".as_ptr(), name.as_ptr());
        let join = AggroJoin { server, certificate, room, name, spectator, ..zeroed() };
        let mut game = Game(null_mut());
        ok(unsafe { aggro_connect(&join, size_of_val(&join), &mut game.0) });
        game
    };
    let until = |games: &[&Game], holds: &dyn Fn() -> bool| {
        let began = Instant::now();
        while !holds() {
            assert!(began.elapsed() < Duration::from_secs(60));
            for game in games {
                game.step(zeroed());
                ok(aggro_ending(game.0));
            }
            std::thread::sleep(Duration::from_millis(8));
        }
    };

    let ada = connect(c"ada", 0);
    fails(send(&ada, Everyone, 0, b"early").0, AggroStatus::Unavailable, "no room");
    until(&[&ada], &|| ada.frame().live != 0);
    let eve = connect(c"eve", 1);
    let sees = |x| eve.list(aggro_read_enemies).iter().map(|it| it.position.x).eq([x]);
    until(&[&ada, &eve], &|| sees(0.0) && eve.list(aggro_read_players).len() == 1);
    let frame = eve.frame();
    assert_eq!((frame.spectator, frame.due, frame.player.role), (1, 0, AggroRole::Nobody));
    assert_eq!((eve.one(aggro_read_me), ada.frame().spectator), (None, 0));

    let (player, far) = (ada.frame().player, AggroVec3::from([390.0, 0.0, 390.0]));
    let far = &raw const far;
    for (body, point, x) in [
        (null(), far, 400.0),
        (&raw const player, null(), 0.0),
        (null(), far, 400.0),
        (null(), null(), 0.0),
    ] {
        ok(unsafe { aggro_watch(eve.0, body, point) });
        until(&[&ada, &eve], &|| sees(x));
    }

    fails(send(&eve, Everyone, 0, b"boo").0, AggroStatus::BadRequest, "only to the backend");
    ok(send(&ada, Everyone, 0, b"hello").0);
    let hears = || next(&eve, AggroEventKind::Message).is_some_and(|it| data(&it) == b"hello");
    until(&[&ada, &eve], &hears);
}
