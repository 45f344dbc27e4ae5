//! Platforms that move, and the players who ride them.

use aggro_client::display::Display;
use aggro_client::event::Outcome;
use aggro_client::input::{Controls, Input};
use aggro_client_sim::{Conditions, Fight};
use aggro_room::Settings;
use aggro_sim::id::BodyId;
use aggro_sim::level::{Level, LevelError, Platform, PlatformId};
use aggro_sim::math::{Len, Vec3};
use aggro_sim::player::{Player, PlayerInput, Violation};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{Event, Frame, Rules, Timeline};

use crate::duel::*;

/// A ferry that is faster than a run crosses a chasm and rises 10 m. It waits for 4 s at each end, and
/// takes 4.3 s between them.
const FERRY: &str = r#"
    level gorge {
        floor "-9 -9" "9 0"; floor "-9 10 28" "9 10 40"
        platform ferry width=4 length=4 speed=6 wait="4s" { stop 0 0 2; stop 0 10 26 }
    }
    enemy ogre
    encounter duel level=gorge { entrance 0 -2; entrance 1 -2; spawn ogre { at 8 -8 } }"#;

/// A lift rises from the middle of a floor to a ledge 20 m above it.
const LIFT: &str = r#"
    level tower {
        floor "-9 -9" "9 9"; floor "-9 20 4" "9 20 9"
        platform lift width=4 length=4 speed=5 wait="4s" { stop 0 0 2; stop 0 20 2 }
    }
    enemy ogre
    encounter duel level=tower { entrance 0 -2; entrance 1 -2; spawn ogre { at 8 -8 } }"#;

fn display(fight: &Fight, player: usize) -> &Display {
    fight.clients[player].session.latest()
}

/// Where `viewer` sees `rider`, from the middle of the platform that they see.
fn aboard(fight: &Fight, viewer: usize, rider: usize) -> [f32; 3] {
    let display = display(fight, viewer);
    let me = display.me.as_ref().map(|me| &me.figure).filter(|_| viewer == rider);
    let figure = me.or(display.figure(BodyId::Player(id(rider)))).unwrap();
    [0, 1, 2].map(|axis| figure.position[axis] - display.platforms[0].position[axis])
}

fn is_near(a: [f32; 3], b: [f32; 3], range: f32) -> bool {
    (0..3).all(|axis| (a[axis] - b[axis]).abs() <= range)
}

/// `a` has walked to the middle of the platform, which is about to leave. `b` looks on.
fn boarded(kdl: &str, conditions: Conditions) -> Duel {
    let mut duel = Duel::empty(kdl, Settings::default());
    ["a", "b"].into_iter().for_each(|name| duel.join(name, 0));
    duel.fight.clients.iter_mut().for_each(|client| client.set_conditions(conditions));
    duel.until(|fight| [A, B].iter().all(|it| !display(fight, *it).players.is_empty()));
    duel.walk(A, [0.0, 1.0]);
    duel.until(|fight| aboard(fight, A, A)[2] >= 0.0);
    duel.walk(A, [0.0, 0.0]);
    duel.until(|fight| display(fight, A).tick >= Tick(235));
    duel
}

#[test]
fn a_rider_is_never_corrected_and_is_drawn_on_the_platform_at_any_latency() {
    for (kdl, top) in [(FERRY, 10), (LIFT, 20)] {
        for round_trip in [0, 150, 400] {
            let mut duel = boarded(kdl, Conditions { loss: 0.05, ..Conditions::rtt(round_trip) });
            let place = aboard(&duel.fight, A, A);
            duel.until(|fight| {
                let (me, seen) =
                    (display(fight, A).me.as_ref().unwrap(), display(fight, B).players[0]);
                assert!(!me.placed && is_near(aboard(fight, A, A), place, 0.05));
                assert!(is_near(aboard(fight, B, A), place, 0.15), "{round_trip}: {seen:?}");
                assert_eq!([me.figure.platform, seen.platform], [Some(0); 2]);
                assert!(
                    is_near(me.figure.velocity, [0.0; 3], 0.5)
                        && is_near(seen.velocity, [0.0; 3], 0.5)
                );
                display(fight, A).tick >= Tick(520)
            });
            duel.walk(A, [0.0, 1.0]);
            duel.fight.run(120);
            let rider = duel.player(A);
            assert_eq!((rider.platform(), rider.position().y), (None, Len::metres(top)));
            duel.assert_clean();
        }
    }
}

#[test]
fn the_reference_controller_walks_about_a_moving_platform_and_not_off_it() {
    let mut duel = boarded(FERRY, Conditions::rtt(150));
    duel.fight.run(30);
    for travel in [[1.0, 0.0], [-0.7, 0.7], [0.0, -1.0]] {
        duel.walk(A, travel);
        duel.fight.run(65);
        let [x, y, z] = aboard(&duel.fight, A, A);
        assert!((1.9..=2.21).contains(&x.abs().max(z.abs())) && y.abs() < 0.01, "{x} {y} {z}");
    }
    duel.walk(B, [0.0, 1.0]);
    duel.fight.run(90);
    assert!(duel.player(B).position().z < Len::ZERO, "no one boards a platform that has left");
    duel.assert_clean();
}

#[test]
fn a_rider_who_drops_out_is_carried_meanwhile_and_comes_back_on_the_platform() {
    for kdl in [FERRY, LIFT] {
        let mut duel = boarded(kdl, Conditions::rtt(150));
        duel.fight.run(30);
        let place = aboard(&duel.fight, A, A);
        for tick in 0..220 {
            duel.fight.clients[A].cut(tick < 100);
            duel.fight.step();
            for viewer in [A, B] {
                let seen = aboard(&duel.fight, viewer, A);
                assert!(is_near(seen, place, 0.15), "{viewer} at {tick}: {seen:?}");
            }
        }
        let report = duel.fight.report();
        assert!(display(&duel.fight, A).live && report.resets > 0);
        assert_eq!((report.desyncs, report.cheats_caught), (0, Some(0)));
    }
}

#[test]
fn a_games_own_controller_rides_by_adding_the_platforms_step() {
    let mut duel = boarded(FERRY, Conditions::rtt(150));
    for _ in 0..200 {
        let session = &duel.fight.clients[A].session;
        let (me, ferry) =
            (&session.latest().me.as_ref().unwrap().figure, session.latest().platforms[0]);
        let own = [0, 1, 2].map(|axis| me.position[axis] + ferry.step[axis]);
        let Input { position, .. } = session.steer(Controls::default());
        assert!(is_near(own, position, 0.005), "{own:?} {position:?}");
        duel.fight.step();
    }
}

/// The violations of a game that reports `place`, given the tick and where the platform then is.
fn violations(kdl: &str, place: impl Fn(u32, &dyn Fn(u32) -> Vec3) -> Vec3) -> Vec<Violation> {
    let stage = stage(kdl);
    let platform = |tick| stage.level().platforms().rows()[0].position(Tick(tick));
    let spot = stage.level().nearest(platform(0));
    let player = Player::new(stage.content(), id(A), Default::default(), Default::default(), spot);
    let mut timeline =
        Timeline::new(&stage, Rules { corrects: true, judges: true }, player, Tick(1));
    let mut events = Vec::new();
    for tick in 1..1200 {
        let walked = spot.position.lerp(platform(0), aggro_sim::math::Ratio::of(tick.into(), 60));
        let position = if tick < 60 { walked } else { place(tick, &platform) };
        let input = PlayerInput { position, ..PlayerInput::default() };
        let frame = Frame { tick: Tick(tick), input, view: Tick(0), applied: 0 };
        timeline.step(&stage, &frame, [], &mut events);
    }
    let violation = |event| if let Event::Violation(it) = event { Some(it) } else { None };
    events.into_iter().filter_map(violation).collect()
}

#[test]
fn a_game_may_lag_its_platform_and_jump_on_it_but_not_ride_one_that_is_not_there() {
    for kdl in [FERRY, LIFT] {
        assert_eq!(violations(kdl, |tick, platform| platform(tick - 2)), []);
        let jump = |tick: u32| Vec3::up(Len::mm(2) * (tick % 60 * (60 - tick % 60)) as i32);
        assert_eq!(violations(kdl, |tick, platform| platform(tick) + jump(tick)), []);
        assert_ne!(violations(kdl, |tick, platform| platform(tick + 150)), []);
        assert_ne!(violations(kdl, |tick, platform| platform(tick.min(380))), []);
    }
}

/// The hits that a turret above a slab lands on a player below it, while that slab is away and while it
/// is between them.
fn hits_from_above(attack: &str) -> [usize; 2] {
    let kdl = format!(
        r#"projectile dart speed=20 damage=1
        motion fire 40 {{ tracking 0 15; {attack} }}
        brain gun {{ first {{ if has-target {{ shoot fire }}; idle for=1 }} }}
        enemy ogre {{ sensors hearing=50; brain gun }}
        level pit {{
            floor "-9 -9" "9 0" isolated=yes; floor "-9 6 5" "9 6 9" isolated=yes
            platform slab width=8 length=12 speed=30 wait="10s" {{ stop 30 4 0; stop 0 4 0 }}
        }}
        encounter duel level=pit {{ entrance 0 -2; spawn ogre {{ at 0 6 5.5 }} }}"#
    );
    let mut duel = Duel::empty(&kdl, Settings::default());
    duel.join("a", 100);
    duel.fight.run(720);
    let exposed = duel.count(A, Outcome::Hit);
    duel.fight.run(500);
    let report = duel.fight.report();
    assert_eq!((report.desyncs, report.unfair_hits), (0, 0), "{report}");
    [exposed, duel.count(A, Outcome::Hit) - exposed]
}

#[test]
fn a_platform_stops_rays_projectiles_and_swings_only_while_it_is_in_their_way() {
    let swing = r#"hitbox 20 22 damage=1 { arc radius=10 height=9 at="0 -7 0" }"#;
    for attack in ["ray 20 damage=1", "shoot 20 dart", swing] {
        let [exposed, covered] = hits_from_above(attack);
        assert!(exposed > 10 && covered == 0, "{attack}: {exposed} {covered}");
    }
}

#[test]
fn a_platform_that_cannot_run_is_refused_in_a_written_level_and_in_a_compiled_one() {
    let lone = FERRY.replace("; stop 0 10 26", "");
    let error = aggro_pack::from_kdl(&lone, &Default::default()).err().unwrap().to_string();
    assert!(error.contains("a platform has 2 to 16 stops, not 1"), "{error}");

    let faults: [fn(&mut Platform); 4] = [
        |it| it.stops.clear(),
        |it| it.stops[0].travel = 0,
        |it| it.stops[0].travel = 1,
        |it| it.size[0] = Len::MAX,
    ];
    for fault in faults {
        let mut data = stage(FERRY).level().data().clone();
        fault(&mut data.platforms[PlatformId(0)]);
        assert_eq!(Level::new(data).err(), Some(LevelError::OutOfRange("a platform")));
    }
}
