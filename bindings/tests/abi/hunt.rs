//! Guns, parts, zones, aid, telegraphs, flight and lifts cross the ABI.

use std::ffi::CStr;
use std::ptr::null;

use aggro_c::*;

use crate::rig::{Game, HUNT, fails, ok, string, zeroed};

fn hunt() -> Game {
    let game = Game::open(HUNT);
    game.stand_until(|| game.frame().live != 0 && !game.list(aggro_read_enemies).is_empty());
    game
}

fn beast(game: &Game) -> AggroFigure {
    game.list(aggro_read_enemies)[0]
}

/// The controls that begin a move, aimed at a point.
fn aimed(game: &Game, name: &CStr, point: AggroVec3) -> AggroControls {
    let mut it = AggroControls { has_aim: 1, ..zeroed() };
    ok(unsafe { aggro_find_move(game.0, name.as_ptr(), &mut it.action) });
    ok(unsafe { aggro_aim_at(game.0, it.action, &point, &mut it.aim, &mut it.pitch) });
    it
}

/// Plays some ticks, in which the action begins once, and gives their events.
fn play(game: &Game, mut controls: AggroControls, ticks: u32) -> Vec<AggroEvent> {
    for _ in 0..ticks {
        if game.step(controls) {
            controls.action = 0;
        }
    }
    game.events()
}

#[track_caller]
fn find(events: &[AggroEvent], kind: AggroEventKind) -> AggroEvent {
    *events.iter().find(|event| event.kind == kind).unwrap()
}

fn distance(a: AggroVec3, b: impl Into<AggroVec3>) -> f32 {
    let b = b.into();
    (a.x - b.x).hypot(a.y - b.y).hypot(a.z - b.z)
}

#[test]
fn a_ray_that_is_aimed_at_a_part_meets_it_there() {
    let game = hunt();
    let horn = game.list_of(aggro_read_parts, &beast(&game).body)[1];
    assert_eq!(game.name(AggroNames::Parts, horn.part).unwrap(), "horn");
    assert!(distance(horn.volume.from, [0.0, 4.0, 0.0]) < 0.01, "{horn:?}");
    let controls = aimed(&game, c"fire", horn.volume.from);
    let events = play(&game, controls, 30);

    let (me, hit) = (game.one(aggro_read_me).unwrap(), find(&events, AggroEventKind::Confirmed));
    assert!(controls.pitch > 0.2 && (me.pitch - controls.pitch).abs() < 0.03, "{me:?}");
    assert_eq!((hit.part, hit.has_point, hit.breaks, hit.by_zone), (horn.part, 1, 1, 0));
    assert!(distance(hit.point, horn.volume.from) < 0.5, "{:?}", hit.point);
    let ray = find(&events, AggroEventKind::Fired);
    assert_eq!((ray.body, ray.attack, ray.hit, ray.hostile), (me.body, hit.attack, hit.hit, 0));
    assert!(distance(ray.point, hit.point) < 0.1 && distance(ray.muzzle, [0.0, 1.5, 10.0]) < 0.7);

    let word = |read: unsafe extern "C" fn(_, _, _, _) -> _, hit, index| {
        let mut name = [0; AGGRO_MAX_NAME];
        let status: AggroStatus = unsafe { read(game.0, hit, index, name.as_mut_ptr()) };
        (status == AggroStatus::Ok).then(|| string(name.as_ptr()))
    };
    let tags = [0, 1, 2].map(|index| word(aggro_hit_tag, hit.hit, index));
    assert_eq!(tags, [Some("loud".into()), Some("tracer".into()), None]);
    assert_eq!(word(aggro_hit_damage_type, hit.hit, 0).unwrap(), "fire");
    assert_eq!([0, u32::MAX].map(|hit| word(aggro_hit_tag, hit, 0)), [None, None]);
    assert_eq!((game.frame().meters[0].points, game.frame().meter_max[0]), (199, 200));
}

#[test]
fn a_broken_part_stays_and_a_severed_one_is_gone() {
    let game = hunt();
    let shoot = |at: [f32; 3]| play(&game, aimed(&game, c"fire", at.into()), 30);
    let events = [[0.0, 4.0, 0.0], [0.0, 6.5, 0.0], [0.0, 6.5, 0.0]].map(shoot).concat();
    let (beast, parts) = (beast(&game), game.list_of(aggro_read_parts, null()));
    let broke = events.iter().filter(|it| it.kind == AggroEventKind::Broke);
    let broke: Vec<_> = broke.map(|it| (it.body, it.part, string(it.text.as_ptr()))).collect();
    let told = |at: usize, name: &str| (beast.body, parts[at].part, name.to_owned());
    assert_eq!(broke, [told(1, "horn"), told(2, "spike")]);
    let states: Vec<_> = parts.iter().map(|it| (it.broken, it.severed, it.volume.radius)).collect();
    assert!(states[0] == (0, 0, 1.0) && states[1] > (1, 0, 0.3) && states[2] == (1, 1, 0.0));
    assert_eq!((beast.broken, parts[1].severed), (0b110, 0));
    assert_eq!(game.list_of(aggro_read_parts, &game.frame().player), []);
}

#[test]
fn a_charge_lasts_while_a_games_own_controller_holds_its_button() {
    let game = hunt();
    let damages = [10, 50].map(|held| {
        let controls = aimed(&game, c"draw", [0.0, 1.0, 0.0].into());
        let AggroControls { mut action, aim, pitch, .. } = controls;
        let mut me = game.one(aggro_read_me).unwrap();
        for tick in 0..held + 40 {
            ok(aggro_update(game.0, 1.0 / 60.0));
            let (position, holding) = (me.position, (tick < held).into());
            let input =
                AggroInput { position, facing: 0.0, action, has_aim: 1, aim, pitch, holding };
            let sizes = (size_of_val(&input), size_of_val(&me));
            while unsafe { aggro_submit(game.0, &input, sizes.0, &mut me, sizes.1) }
                == AggroStatus::Ok
            {
                action = 0;
            }
        }
        find(&game.events(), AggroEventKind::Confirmed).value
    });
    assert_eq!(damages, [2, 20]);
}

#[test]
fn a_zone_is_listed_until_it_ends_and_its_hits_are_marked() {
    let game = hunt();
    play(&game, aimed(&game, c"kindle", [1.0, 0.0, 2.0].into()), 12);
    let zone = game.list(aggro_read_zones)[0];
    assert_eq!(game.name(AggroNames::Zones, zone.kind).unwrap(), "embers");
    assert!(distance(zone.centre, [1.0, 0.0, 2.0]) < 0.5 && zone.armed_in > 0, "{zone:?}");
    assert_eq!((zone.radius, zone.hostile, zone.attack.by), (3.0, 0, game.frame().player));
    let hit = find(&play(&game, zeroed(), zone.ends_in - 2), AggroEventKind::Confirmed);
    assert_eq!((hit.by_zone, game.list(aggro_read_zones)[0].attack), (1, zone.attack));
    play(&game, zeroed(), 20);
    assert_eq!(game.list(aggro_read_zones), []);
}

#[test]
fn aid_heals_and_shields_and_a_telegraphed_stomp_meets_the_shield() {
    let game = hunt();
    ok(game.command(r#"{"type": "damage", "player": "player", "amount": 4}"#));
    play(&game, zeroed(), 10);
    let aid = find(&play(&game, aimed(&game, c"mend", zeroed()), 30), AggroEventKind::Aided);
    let walk = AggroControls { travel_z: -1.0, ..zeroed() };
    play(&game, walk, 30);
    let me = game.one(aggro_read_me).unwrap();
    assert_eq!((aid.body, aid.attack.by, aid.value, me.shield), (me.body, me.body, 4, 25));
    assert!(distance(me.velocity, [0.0, 0.0, -5.0]) < 0.2, "{me:?}");

    play(&game, walk, 70);
    let (me, beast) = (game.one(aggro_read_me).unwrap(), beast(&game));
    assert_eq!((beast.solid, beast.radius, beast.height, me.solid), (1, 2.0, 3.0, 0));
    assert!((distance(me.position, beast.position) - beast.radius - me.radius).abs() < 0.1);
    let [stomp] = game.list_of(aggro_read_telegraphs, &beast.body)[..] else { panic!() };
    assert_eq!(game.list_of(aggro_read_telegraphs, null()), [stomp]);
    assert_eq!(
        (stomp.owner, stomp.volume.shape, stomp.volume.radius),
        (beast.body, AggroShape::Arc, 5.0)
    );
    assert_eq!((stomp.frames_until, stomp.frames_live), (60.0 - beast.motion_frame, 5));
    assert_eq!(
        (stomp.parryable, stomp.guardable, stomp.tracking, beast.motion_stretch),
        (1, 1, 0, 1.0)
    );

    let hit = find(&play(&game, zeroed(), 70), AggroEventKind::Confirmed);
    assert_eq!((hit.hit, hit.value, hit.shielded), (stomp.hit, 5, 25));
    assert_eq!(game.one(aggro_read_stats).unwrap().handoffs, 1);
}

#[test]
fn a_games_own_controller_that_asks_its_way_round_a_solid_body_is_never_placed() {
    let game = hunt();
    let mut me = game.one(aggro_read_me).unwrap();
    for _ in 0..120 {
        ok(aggro_update(game.0, 1.0 / 60.0));
        while game.frame().due > 0 {
            let mut input = AggroInput { position: me.position, ..zeroed() };
            input.position.z -= 0.08;
            ok(unsafe { aggro_outside_solids(game.0, &mut input.position) });
            ok(unsafe { aggro_submit(game.0, &input, 36, &mut me, size_of::<AggroFigure>()) });
            assert_eq!(me.placed, 0);
        }
    }
    assert!((me.position.z - 2.0 - me.radius).abs() < 0.1, "{me:?}");
}

#[test]
fn a_foe_is_hostile_and_a_companion_is_not() {
    let game = hunt();
    ok(game.command(r#"{"type": "spawn", "kind": "hound", "at": [9, 0, 9]}"#));
    play(&game, zeroed(), 40);
    let [beast, hound] = game.list(aggro_read_enemies)[..] else { panic!() };
    assert_eq!((beast.hostile, hound.hostile), (1, 0));
}

#[test]
fn a_flier_is_marked_and_its_climb_is_in_its_velocity() {
    let game = hunt();
    ok(game.command(r#"{"type": "spawn", "kind": "bat", "at": [9, 0, 9]}"#));
    play(&game, zeroed(), 40);
    let [beast, bat] = game.list(aggro_read_enemies)[..] else { panic!() };
    assert!((beast.flying, bat.flying) == (0, 1) && bat.velocity.y > 1.0, "{bat:?}");
}

#[test]
fn a_games_own_controller_that_adds_its_carry_rides_a_lift_at_any_frame_rate() {
    let game = Game::open_at(HUNT, c"lift");
    game.stand_until(|| game.one(aggro_read_me).is_some_and(|me| me.platform == 1));
    assert_eq!(game.name(AggroNames::Platforms, 1).unwrap(), "lift");
    let lift = |latest| {
        let (mut lift, mut count) = (AggroPlatform::default(), 0);
        ok(unsafe { aggro_read_platforms(game.0, latest, &mut lift, 32, 1, &mut count) });
        assert_eq!((count, lift.width, lift.length), (1, 4.0, 3.0));
        lift
    };
    let mut me = game.one(aggro_read_me).unwrap();
    while me.tick < 200 {
        ok(aggro_update(game.0, 0.07));
        while game.frame().due > 0 {
            let mut input = AggroInput { position: me.position, ..zeroed() };
            input.position.y += me.carry.y;
            ok(unsafe { aggro_submit(game.0, &input, 36, &mut me, size_of::<AggroFigure>()) });
            assert_eq!((me.placed, me.platform, me.carry), (0, 1, lift(1).step));
            assert!(distance(me.position, lift(1).position) < 0.03, "{me:?}");
        }
        let drawn = game.one(aggro_read_me).unwrap();
        assert!(distance(drawn.position, lift(0).position) < 0.03, "{drawn:?}");
    }
    assert!((me.position.y - 10.0).abs() < 0.03, "{me:?}");
}

#[test]
fn a_body_or_a_point_that_is_none_is_refused() {
    let game = hunt();
    let (mut count, mut aim, mut pitch) = (0, 0.0, 0.0);
    for role in [0u32, 7] {
        let body = [role, 1];
        let (body, list) = (body.as_ptr().cast(), std::ptr::null_mut());
        let status = unsafe { aggro_read_parts(game.0, body, list, 0, 0, &mut count) };
        fails(status, AggroStatus::BadArgument, "neither a player nor an enemy");
    }
    let mut aim_at = |motion, point: [f32; 3]| unsafe {
        aggro_aim_at(game.0, motion, &point.into(), &mut aim, &mut pitch)
    };
    fails(aim_at(1, [0.0, f32::NAN, 0.0]), AggroStatus::BadArgument, "`point` holds NaN");
    assert_eq!([0, 999].map(|motion| aim_at(motion, [0.0; 3])), [AggroStatus::Nothing; 2]);
    ok(aim_at(1, [f32::MAX, f32::MIN, 0.0]));
    assert!(aim.is_finite() && pitch.is_finite());
    let status = unsafe { aggro_watch(game.0, &beast(&game).body, &zeroed()) };
    fails(status, AggroStatus::BadArgument, "not both");
}
