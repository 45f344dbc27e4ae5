use aggro_sim::level::GateId;
use aggro_sim::route::GiveUp;

use super::*;

/// Stairs rise from the middle of a yard to a bridge that runs back over it.
pub const BRIDGE: &str = r#"
    floor "-15 -15" "15 15" walls=5
    stairs from="-8 0 -8" to="-8 3 0" width=3
    floor "-9.5 3 0" "10 3 3"
    obstacle "5 -8" radius=1
    obstacle "0 8" "2 10" height=1"#;
const ROOMS: &str = r#"
    floor "-10 -5" "10 5" walls=3
    wall "0 -5" "0 -1"; wall "0 1" "0 5"
    gate door from="0 -1" to="0 1" closed=yes"#;

#[test]
fn a_body_walks_under_a_bridge_and_takes_the_stairs_to_get_on_it() {
    let level = level(BRIDGE);
    let (end, track) = Traveller::new(&level, Vec3::ground(0, -5), len(0.5)).go(Vec3::ground(0, 6));
    assert_eq!(end, Way::Arrived);
    assert!(track.iter().all(|at| at.y == Len::ZERO && at.x == Len::ZERO));

    let mut climber = Traveller::new(&level, at(0.0, 0.0, 1.5), len(0.5));
    let (end, track) = climber.go(at(0.0, 3.0, 1.5));
    assert_eq!((end, climber.body.position().y, climber.searches), (Way::Arrived, len(3.0), 1));
    assert!(track.windows(2).all(|pair| pair[0].within(pair[1], len(0.1))));
    // The shortest way is 30.5 m.
    assert!(track.len() as f64 * metres(SPEED) < 32.0, "{}", track.len());
}

#[test]
fn the_floor_under_low_stairs_is_cut_away_and_a_solid_one_takes_it_all() {
    let floor_at = |text: &str, z| level(text).floor_under(at(-8.0, 0.1, z)).is_some();
    assert!(!floor_at(BRIDGE, -5.0) && floor_at(BRIDGE, -1.0));
    let solid = BRIDGE.replace("width=3", "width=3 solid=yes");
    assert!(!floor_at(&solid, -1.0));
    let sees = |text: &str| level(text).sees(at(-12.0, 1.0, -1.0), at(-4.0, 1.0, -1.0), OPEN);
    assert!(sees(BRIDGE) && !sees(&solid));
}

#[test]
fn a_jump_under_a_bridge_is_not_on_it() {
    let level = level(BRIDGE);
    assert_eq!(level.nearest(at(0.0, 1.9, 1.5)).position.y, Len::ZERO);
    assert_eq!(level.nearest(at(0.0, 2.9, 1.5)).position.y, len(3.0));
}

#[test]
fn sight_stops_at_pillars_and_decks_and_passes_over_crates_and_ledges() {
    let level = level(BRIDGE);
    assert!(!level.sees(at(2.0, 1.5, -8.0), at(8.0, 1.5, -8.0), OPEN));
    assert!(!level.sees(at(0.0, 1.5, 1.5), at(0.5, 4.5, 1.5), OPEN));
    assert!(level.sees(at(-2.0, 1.5, 9.0), at(4.0, 1.5, 9.0), OPEN));
    assert!(level.sees(at(0.0, 4.5, 1.5), at(0.0, 1.5, -9.0), OPEN));
}

#[test]
fn a_closed_gate_stops_bodies_paths_and_sight_until_it_opens() {
    let level = level(ROOMS);
    let (closed, goal) = (level.initial_gates(), Vec3::ground(6, 4));
    let pushed = |gates| {
        level.slide(level.nearest(Vec3::ground(-3, 0)), Vec3::ground(6, 0), len(0.5), gates)
    };
    assert!(pushed(closed).position.within(at(-0.5, 0.0, 0.0), len(0.01)));
    assert_eq!(pushed(OPEN).position, Vec3::ground(3, 0));
    let sees = |gates| level.sees(at(-3.0, 1.0, 0.0), at(3.0, 1.0, 0.0), gates);
    assert!(!sees(closed) && sees(OPEN));

    let mut traveller = Traveller::new(&level, Vec3::ground(-6, 4), len(0.5));
    assert_eq!(traveller.go(goal).0, Way::GaveUp(GiveUp::NoPath));
    assert!(traveller.body.position().within(at(-0.5, 0.0, 4.0), len(0.6)));
    assert!((0..60).all(|_| traveller.step(goal, Len::ZERO) == Way::GaveUp(GiveUp::NoPath)));
    assert_eq!(traveller.searches, 1);
    traveller.gates = closed.with(GateId(0), false);
    assert_eq!(traveller.go(goal).0, Way::Arrived);
}

#[test]
fn being_in_range_through_a_wall_is_not_arriving() {
    let level = level(ROOMS);
    let mut traveller = Traveller::new(&level, Vec3::ground(-1, 4), len(0.5));
    traveller.gates = OPEN;
    assert!(matches!(traveller.step(Vec3::ground(1, 4), len(3.0)), Way::Step(_)));
}

#[test]
fn a_large_body_comes_within_reach_of_a_goal_in_a_corner_or_a_nook() {
    let level = level(ROOMS);
    for (goal, range) in [(at(-9.9, 0.0, 4.9), 0.5), (at(1.0, 0.0, 0.0), 2.5)] {
        let mut boss = Traveller::new(&level, Vec3::ground(-4, -3), len(1.2));
        boss.gates = OPEN;
        let end =
            (0..600).map(|_| boss.step(goal, len(range))).find(|way| !matches!(way, Way::Step(_)));
        assert_eq!(end, Some(Way::Arrived));
        assert!(boss.body.position().within(goal, len(2.5)));
    }
}

#[test]
fn a_moving_goal_is_caught_with_few_searches() {
    let level = level(BRIDGE);
    let mut quarry = Traveller::new(&level, Vec3::ground(9, -9), len(0.4));
    let mut hunter = Traveller::new(&level, Vec3::ground(13, -2), len(0.5));
    let caught = (0..700).find(|_| {
        quarry.step(at(9.0, 3.0, 1.5), Len::ZERO);
        let way = hunter.step(quarry.body.position(), len(1.0));
        assert!(!matches!(way, Way::GaveUp(_)), "{way:?}");
        way == Way::Arrived
    });
    assert!(caught.is_some() && hunter.body.position().y == len(3.0));
    assert!(hunter.searches < 40, "{}", hunter.searches);
}

#[test]
fn a_body_that_is_held_back_gives_up_and_one_with_no_budget_waits() {
    let level = level(BRIDGE);
    let (spot, goal, mut route) =
        (level.nearest(Vec3::ground(2, -8)), at(0.0, 3.0, 1.5), Route::default());
    let mut ask = |now, mut budget| {
        let walker = Walker {
            level: &level,
            gates: OPEN,
            costs: Costs::Ignored,
            spot,
            radius: len(0.5),
            speed: SPEED,
            jumps: true,
            now,
        };
        route.toward(walker, goal, Len::ZERO, &mut budget)
    };
    assert_eq!(ask(Tick(100), 0), Way::Step(Vec3::ZERO));
    let end =
        (101..400).find(|now| !matches!(ask(Tick(*now), 1), Way::Step(step) if step != Vec3::ZERO));
    assert_eq!(end, Some(100 + aggro_sim::route::PATIENCE));
}

#[test]
fn a_jump_link_is_flown_one_way_by_bodies_that_fit_it() {
    let level = level(
        r#"floor "0 2 0" "5 2 5"; floor "8 0" "13 5"
           jump from="4 2 2" to="9 2" time=30 arc=1.5 max-radius=0.6"#,
    );
    let (high, low) = (at(1.0, 2.0, 1.0), Vec3::ground(12, 4));
    let (end, track) = Traveller::new(&level, high, len(0.5)).go(low);
    assert_eq!(end, Way::Arrived);
    assert_eq!(track.iter().filter(|at| at.y != len(2.0) && at.y != Len::ZERO).count(), 28);
    assert!(
        track.iter().any(|at| at.y > len(2.6))
            && track.windows(2).all(|two| two[0].within(two[1], len(0.35)))
    );
    assert_eq!(Traveller::new(&level, low, len(0.5)).go(high).0, Way::GaveUp(GiveUp::NoPath));
    assert_eq!(Traveller::new(&level, high, len(0.7)).go(low).0, Way::GaveUp(GiveUp::NoPath));
}

#[test]
fn a_corner_that_is_exactly_in_line_with_the_goal_is_walked_round() {
    let level = level(
        r#"floor "0 3 0" "8 3 4"; floor "4 3 4" "8 3 8"; stairs from="0 0 6" to="4 3 6" width=4"#,
    );
    for [from, to] in [[6.0, 2.0], [2.0, 6.0]].map(|ends| ends.map(|both| at(both, 3.0, both))) {
        assert_eq!(Traveller::new(&level, from, len(0.5)).go(to).0, Way::Arrived);
    }
}
