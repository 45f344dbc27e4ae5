//! A caller's mistakes and our own bugs come back as codes.

use std::net::UdpSocket;
use std::ptr::{null, null_mut, without_provenance_mut};

use aggro_c::AggroStatus::*;
use aggro_c::*;

use crate::rig::{self, DUEL, Game, fails, ok, zeroed};

/// Calls every function that takes a client, with null for every other pointer. The flag says
/// whether it needs one of those.
fn call_all(client: *mut AggroClient) -> Vec<(&'static str, AggroStatus, bool)> {
    macro_rules! calls {
        ($($needs:literal $name:ident($($argument:expr),*);)*) => {
            vec![$((stringify!($name), $name(client, $($argument),*), $needs)),*]
        };
    }
    unsafe {
        calls! {
            false aggro_update(0.0);
            false aggro_ending();
            false aggro_reconnect();
            false aggro_set_paused(0);
            false aggro_can_begin(u32::MAX);
            true aggro_command(null(), null_mut(), 0, null_mut());
            true aggro_submit(null(), 20, null_mut(), 112);
            true aggro_steer(null(), 20, null_mut(), 20);
            true aggro_drive(null(), 20, null_mut());
            true aggro_name(1, 1, null_mut());
            true aggro_find_move(null(), null_mut());
            true aggro_poll_event(null_mut(), 184);
            true aggro_read_frame(null_mut(), 80);
            true aggro_read_me(null_mut(), 112);
            true aggro_read_players(null_mut(), 112, 1, null_mut());
            true aggro_read_enemies(null_mut(), 112, 1, null_mut());
            true aggro_read_shots(null_mut(), 52, 1, null_mut());
            true aggro_read_hitboxes(null_mut(), 48, 1, null_mut());
            true aggro_read_zones(null_mut(), 52, 1, null_mut());
            true aggro_read_closed_gates(null_mut(), 1, null_mut());
            true aggro_read_telegraphs(null(), null_mut(), 76, 1, null_mut());
            true aggro_read_parts(null(), null_mut(), 60, 1, null_mut());
            true aggro_read_platforms(0, null_mut(), 32, 1, null_mut());
            true aggro_read_stats(null_mut(), 56);
            true aggro_aim_at(1, null(), null_mut(), null_mut());
            true aggro_hit_tag(1, 0, null_mut());
            true aggro_hit_damage_type(1, 0, null_mut());
            true aggro_send_message(1, 0, null(), 1, null_mut());
            true aggro_outside_solids(null_mut());
            true aggro_save(null_mut(), 1, null_mut());
            true aggro_load_notes(null_mut(), 1, null_mut());
            false aggro_watch(null(), null());
            false aggro_close();
        }
    }
}

#[test]
fn a_null_stale_or_made_up_handle_is_an_error_code_in_every_function() {
    let stale = Game::open(DUEL).0;
    let newer = Game::playing();
    for handle in [null_mut(), stale, without_provenance_mut(usize::MAX - 7)] {
        for (name, status, _) in call_all(handle) {
            assert_eq!(status, BadHandle, "{name}");
        }
    }
    assert_eq!(newer.frame().state, AggroState::Playing);

    let header = include_str!("../../include/aggro.h");
    let declared = header.matches("(struct AggroClient *client").count();
    assert_eq!(call_all(null_mut()).len(), declared, "a function is missing from call_all");
}

#[test]
fn a_null_pointer_is_an_error_code_in_every_function() {
    let game = Game::playing();
    for (name, status, needs) in call_all(game.0) {
        assert!(if needs { status == BadArgument } else { status as i32 >= 0 }, "{name}");
    }
    let (join, solo, mut client) = (size_of::<AggroJoin>(), size_of::<AggroSolo>(), game.0);
    unsafe {
        fails(aggro_connect(null(), join, &mut client), BadArgument, "`join` is null");
        assert!(client.is_null());
        fails(aggro_connect(&zeroed(), join, &mut client), BadArgument, "`server` is null");
        fails(aggro_solo(&zeroed(), solo, &mut client), BadArgument, "`pack` is null");
        fails(aggro_solo(&zeroed(), solo, null_mut()), BadArgument, "`client` is null");
    }
}

#[test]
fn a_panic_is_an_error_code_that_ends_only_its_own_client() {
    let (sound, broken) = (
        Game::playing(),
        Game::open(&DUEL.replace("reactive {", "reactive { if broken { idle };")),
    );
    let status = (0..60).map(|_| aggro_update(broken.0, 0.1)).find(|status| *status != Ok);
    fails(status.unwrap(), Panicked, "a node's bug");
    for (name, status, _) in call_all(broken.0) {
        assert_eq!(status, if name == "aggro_close" { Ok } else { Panicked }, "{name}");
    }
    let before = sound.frame().tick;
    sound.stand_until(|| sound.frame().tick > before);
}

#[test]
fn a_longer_struct_is_taken_if_what_is_new_in_it_is_zero() {
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Later<T>(T, u32);
    let game = Game::playing();
    let drive = |new, size| unsafe {
        let controls = Later(AggroControls::default(), new);
        aggro_drive(game.0, (&raw const controls).cast(), size, null_mut())
    };
    ok(drive(0, 40));
    fails(drive(1, 40), Unsupported, "too old");
    fails(drive(0, 8), BadArgument, "the size of `controls` is 36, not 8");
    fails(drive(0, usize::MAX), BadArgument, "the size of `controls`");

    ok(game.command(r#"{"type": "spawn", "kind": "grunt", "at": [9, 0, 9], "count": 2}"#));
    game.stand_until(|| game.list(aggro_read_enemies).len() == 3);
    let (mut list, mut count) = ([Later(AggroFigure::default(), 7); 3], 0);
    let size = size_of_val(&list[0]);
    ok(unsafe { aggro_read_enemies(game.0, list.as_mut_ptr().cast(), size, 2, &mut count) });
    assert_eq!((count, list.map(|later| later.1)), (3, [0, 0, 7]));
    assert_eq!([list[0].0, list[1].0], game.list(aggro_read_enemies)[..2]);
}

#[test]
fn a_struct_of_the_first_version_is_neither_read_nor_written_past_its_end() {
    let game = Game::playing();
    let controls = AggroControls { pitch: f32::NAN, ..zeroed() };
    ok(unsafe { aggro_drive(game.0, &controls, 20, null_mut()) });
    let mut bytes = [7u8; 2048];
    let to = bytes.as_mut_ptr();
    ok(unsafe { aggro_read_frame(game.0, to.cast(), 80) });
    assert!(bytes[79] != 7 && bytes[80..].iter().all(|byte| *byte == 7));
    ok(unsafe { aggro_read_me(game.0, bytes.as_mut_ptr().cast(), 112) });
    assert!(bytes[111] != 7 && bytes[112..].iter().all(|byte| *byte == 7));
    ok(unsafe { aggro_poll_event(game.0, bytes.as_mut_ptr().cast(), 184) });
    assert!(bytes[183] != 7 && bytes[184..].iter().all(|byte| *byte == 7));
}

#[test]
fn a_refused_call_changes_nothing() {
    let game = Game::open(DUEL);
    game.stand_until(|| game.frame().live != 0);
    for seconds in [f32::NAN, f32::INFINITY, -1.0] {
        fails(aggro_update(game.0, seconds), BadArgument, "`seconds`");
    }
    ok(aggro_update(game.0, 0.1));
    let (due, mut me) = (game.frame().due, AggroFigure::default());
    let lost = AggroInput { facing: f32::NAN, ..zeroed() };
    unsafe {
        fails(aggro_submit(game.0, &lost, 20, &mut me, 112), BadArgument, "`input` holds NaN");
        fails(aggro_submit(game.0, &zeroed(), 20, &mut me, 8), BadArgument, "size of `me`");
        fails(aggro_poll_event(game.0, null_mut(), 184), BadArgument, "`event` is null");
    }
    assert!(due > 0 && game.frame().due == due);
    assert!(game.events().iter().any(|event| event.kind == AggroEventKind::Joined));
}

#[test]
fn wild_but_finite_input_is_survived() {
    let (game, mut me) = (Game::playing(), AggroFigure::default());
    for far in [f32::MAX, f32::MIN, 32_767.0, -32_768.0] {
        game.step(AggroControls {
            travel_x: far,
            travel_z: far,
            has_face: 9,
            face: far,
            action: 99,
            has_aim: 9,
            aim: far,
            pitch: far,
            holding: 9,
        });
        ok(aggro_update(game.0, 0.05));
        let input = AggroInput {
            position: [far; 3].into(),
            facing: far,
            action: 65_536,
            has_aim: 1,
            aim: far,
            pitch: far,
            holding: 1,
        };
        ok(unsafe { aggro_submit(game.0, &input, size_of_val(&input), &mut me, 112) });
        assert!(me.placed != 0 && me.position.x.abs() < 20.0, "{me:?}");
    }
}

#[test]
fn what_cannot_be_opened_says_why() {
    let pack = rig::compile(DUEL);
    let open = |solo| unsafe { aggro_solo(&solo, size_of::<AggroSolo>(), &mut null_mut()) };
    fails(open(rig::solo(b"pack format=1")), Pack, "not a compiled Aggro pack");
    fails(open(rig::solo(&pack[..pack.len() / 2])), Pack, "damaged");
    fails(open(AggroSolo { encounter: c"dual".as_ptr(), ..rig::solo(&pack) }), BadRequest, "dual");
    fails(open(AggroSolo { name: c"\xff".as_ptr(), ..rig::solo(&pack) }), BadArgument, "UTF-8");

    let connect = |join| unsafe { aggro_connect(&join, size_of::<AggroJoin>(), &mut null_mut()) };
    let join = AggroJoin { server: c"no-port".as_ptr(), ..zeroed() };
    fails(connect(join), Unreachable, "HOST:PORT");
    fails(connect(AggroJoin { reserved: 1, ..join }), Unsupported, "too old");
    fails(connect(AggroJoin { certificate: c"junk".as_ptr(), ..join }), Certificate, "no good");
}

#[test]
fn a_silent_server_holds_up_no_call_and_ends_the_client_in_words() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let server = format!("{}\0", silent.local_addr().unwrap());
    let join = AggroJoin { server: server.as_ptr().cast(), connect_ms: 1, ..zeroed() };
    let mut game = Game(null_mut());
    ok(unsafe { aggro_connect(&join, size_of_val(&join), &mut game.0) });
    game.step(zeroed());
    assert_eq!(game.frame().state, AggroState::Connecting);
    assert_eq!((game.one(aggro_read_me), game.name(AggroNames::Level, 1)), (None, None));
    fails(aggro_set_paused(game.0, 1), Unsupported, "solo");
    fails(game.command(r#"{"type": "start"}"#), Unsupported, "admin API");
    game.stand_until(|| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        game.frame().state == AggroState::Ended
    });
    fails(aggro_ending(game.0), Unreachable, "no answer");
    ok(aggro_reconnect(game.0));
    ok(aggro_ending(game.0));
}

#[test]
fn closing_a_client_that_another_thread_is_using_is_safe() {
    let game = Game::playing();
    let (handle, (started, wait)) = (game.0.addr(), std::sync::mpsc::sync_channel(1));
    let user = std::thread::spawn(move || {
        let calls = std::iter::repeat_with(|| aggro_update(without_provenance_mut(handle), 0.1));
        calls.inspect(|_| _ = started.try_send(())).find(|status| *status != Ok)
    });
    wait.recv().unwrap();
    ok(aggro_close(game.0));
    assert_eq!(user.join().unwrap(), Some(BadHandle));
}
