//! What crosses the ABI is what the client has.

use std::ptr::null_mut;

use aggro_c::*;

use crate::rig::{DUEL, Game, fails, ok, string, zeroed};

#[test]
fn a_swing_is_shown_then_predicted_then_confirmed() {
    let game = Game::playing();
    game.stand_until(|| !game.list(aggro_read_hitboxes).is_empty());
    let (me, grunt) = (game.one(aggro_read_me).unwrap(), game.list(aggro_read_enemies)[0]);
    assert_eq!(game.name(AggroNames::Kinds, grunt.kind).unwrap(), "grunt");
    assert_eq!(game.name(AggroNames::Classes, me.kind).unwrap(), "knight");
    assert_eq!(game.name(AggroNames::Motions, grunt.motion).unwrap(), "swing");
    assert_eq!(game.name(AggroNames::Clips, grunt.motion).unwrap(), "");
    assert_eq!((grunt.motion_frames, grunt.motion_frame as u32, grunt.motion_rate), (40, 20, 1.0));
    assert_eq!((grunt.master, grunt.target, grunt.source), (me.body, me.body, AggroSource::Own));
    let hitbox = game.list(aggro_read_hitboxes)[0];
    assert_eq!((hitbox.owner, hitbox.shape, hitbox.radius), (grunt.body, AggroShape::Arc, 2.0));
    assert!((hitbox.half_width.to_degrees() - 60.0).abs() < 0.1 && hitbox.to.y > hitbox.from.y);

    let mut events = Vec::new();
    game.stand_until(|| {
        events.extend(game.events());
        events.iter().any(|event| event.kind == AggroEventKind::Confirmed)
    });
    let find = |kind| *events.iter().find(|event| event.kind == kind).unwrap();
    assert_eq!(string(find(AggroEventKind::Joined).text.as_ptr()), "player");
    assert_eq!(find(AggroEventKind::Granted).body, grunt.body);
    let hit = find(AggroEventKind::Confirmed);
    assert_eq!((hit.outcome, hit.value, hit.body), (AggroOutcome::Hit, 10, me.body));
    assert_eq!((hit.attack.by, hit.attack.start), (grunt.body, grunt.motion_start));
    assert_eq!(AggroEvent { kind: hit.kind, ..find(AggroEventKind::Predicted) }, hit);
}

#[test]
fn a_games_own_controller_is_placed_once_and_then_followed_through_knockback() {
    let game = Game::open(DUEL);
    let (mut input, mut me) = (AggroInput::default(), AggroFigure::default());
    let (mut placings, mut pushes) = (Vec::new(), 0);
    for _frame in 0..60 {
        ok(aggro_update(game.0, 0.05));
        while unsafe { aggro_submit(game.0, &input, 20, &mut me, 112) } == AggroStatus::Ok {
            if me.placed != 0 {
                placings.push(me.position);
                input.position = me.position;
            }
            pushes += u32::from(me.push != zeroed());
            input.position.x += me.push.x + 0.01;
            input.position.z += me.push.z;
        }
    }
    assert_eq!(placings, [[3.0, 0.0, 4.0].into()]);
    assert!(pushes > 0 && me.position.x > 4.0, "{me:?}");
}

#[test]
fn a_move_is_found_by_name_begins_once_and_is_paid_for() {
    let (game, mut action) = (Game::playing(), 7);
    let unknown = unsafe { aggro_find_move(game.0, c"fly".as_ptr(), &mut action) };
    assert_eq!((unknown, action), (AggroStatus::Nothing, 0));
    ok(unsafe { aggro_find_move(game.0, c"dodge".as_ptr(), &mut action) });
    ok(aggro_can_begin(game.0, action));
    let (controls, mut input) = (AggroControls { travel_x: 1.0, action, ..zeroed() }, zeroed());
    ok(aggro_update(game.0, 0.05));
    ok(unsafe { aggro_steer(game.0, &controls, 20, &mut input, 20) });
    assert!(input.action == action && (input.facing.to_degrees() - 90.0).abs() < 1.0);
    assert!(game.step(controls) && !game.step(controls));
    assert_eq!(aggro_can_begin(game.0, action), AggroStatus::Nothing);
    let is_stamina = |it: &AggroMeter| game.name(AggroNames::Meters, it.id).unwrap() == "stamina";
    assert_eq!(game.frame().meters.into_iter().find(is_stamina).unwrap().points, 80);
}

#[test]
fn solo_play_pauses_and_takes_commands() {
    let game = Game::playing();
    ok(aggro_set_paused(game.0, 1));
    let before = game.frame().tick;
    (0..10).for_each(|_| _ = game.step(zeroed()));
    assert_eq!(game.frame().tick, before);
    ok(aggro_set_paused(game.0, 0));

    let json = cr#"{"type": "spawn", "kind": "grunt", "at": [9, 0, 9], "count": 3}"#;
    let (mut ids, mut count) = ([0; 2], 0);
    ok(unsafe { aggro_command(game.0, json.as_ptr(), ids.as_mut_ptr(), 2, &mut count) });
    assert_eq!(count, 3);
    game.stand_until(|| game.list(aggro_read_enemies).iter().any(|it| it.body.id == ids[1]));
    fails(game.command(r#"{"type": "open_gate", "gate": "x"}"#), AggroStatus::BadRequest, "gate");
    let status = unsafe { aggro_command(game.0, json.as_ptr(), null_mut(), 2, &mut count) };
    fails(status, AggroStatus::BadArgument, "`spawned` is null");
}

#[test]
fn names_count_from_one_and_gates_from_the_lowest_bit() {
    let level = r#"level hall { floor "-9 -9" "9 9"; gate door from="-9 0" to="9 0" closed=yes }"#;
    let game = Game::open(&format!("{DUEL}\n{level}"));
    game.stand_until(|| game.frame().live != 0);
    for (list, only) in [(AggroNames::Level, "hall"), (AggroNames::Gates, "door")] {
        assert_eq!([0, 1, 2].map(|id| game.name(list, id)), [None, Some(only.into()), None]);
        assert_eq!(game.name(list, 257), None);
    }
    game.stand_until(|| game.frame().gates == 1);
}

#[test]
fn gates_past_the_32nd_are_listed_and_named() {
    let gate = |n: i32| {
        let (z, closed) = (f64::from(n) / 2.0 + 20.0, ["no", "yes"][usize::from(n % 299 == 0)]);
        format!(r#"gate g{n:03} from="-9 {z}" to="9 {z}" closed={closed};"#)
    };
    let gates: String = (0..300).map(gate).collect();
    let game = Game::open(&format!("{DUEL}\nlevel hall {{ floor \"-9 -9\" \"9 200\"; {gates} }}"));
    let closed = || {
        let (mut ids, mut count) = ([0; 4], 0);
        ok(unsafe { aggro_read_closed_gates(game.0, ids.as_mut_ptr(), 4, &mut count) });
        ids[..count].to_vec()
    };
    game.stand_until(|| closed() == [1, 300]);
    assert_eq!((game.frame().gates, game.name(AggroNames::Gates, 300)), (1, Some("g299".into())));
    assert_eq!(game.command(r#"{"type": "close_gate", "gate": "g040"}"#), AggroStatus::Ok);
    game.stand_until(|| closed() == [1, 41, 300]);
}
