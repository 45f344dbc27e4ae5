//! No pack and no player's position makes a tick dear. The tests count steps of work, never time.

use std::collections::BTreeSet;

use aggro_client_sim::Fight;
use aggro_room::feed::Happening;
use aggro_sim::budget::Mark;
use aggro_sim::math::{Len, Vec3};

use crate::backend::*;
use crate::duel::{A, B, id};
use crate::loads::*;

/// The most steps of a tick in which one search looks at all of a level of 30,000 triangles.
const WORST_TICK: u64 = 150_000;

/// Runs a load, and gives the steps of its worst tick and of its mean one.
fn count(load: &mut Load, ticks: u64) -> (u64, u64) {
    let (start, mut worst) = (Mark::now(), 0);
    for _ in 0..ticks {
        let tick = Mark::now();
        load.tick();
        worst = worst.max(tick.spent());
    }
    (worst, start.spent() / ticks)
}

fn places(room: &aggro_room::Room) -> Vec<Vec3> {
    let enemies = room.agent_sets().flat_map(|(_, agents)| agents.iter());
    enemies.map(|(enemy, _)| enemy.body.position()).collect()
}

/// Fifty chasers, side by side against a ditch, reach some 16 m back.
#[track_caller]
fn assert_gathered(room: &aggro_room::Room, at: Vec3) {
    let strays: Vec<_> =
        places(room).into_iter().filter(|it| !it.within(at, Len::metres(18))).collect();
    assert_eq!(strays, []);
}

#[test]
fn chasers_with_no_way_cost_about_what_they_do_with_one_and_go_as_near_as_they_can() {
    let mut open = Load::new(chase(Barrier::OpenGate));
    let (worst, mean) = count(&mut open, 1200);
    assert_gathered(open.room.room(), Vec3::ground(75, 118));
    for barrier in [Barrier::ClosedGate, Barrier::Moat, Barrier::NarrowGap] {
        let mut load = Load::new(chase(barrier));
        let own = count(&mut load, 1200);
        assert!(own.0 < WORST_TICK && own.1 <= mean * 3, "{barrier:?}: {own:?}, {worst}, {mean}");
        assert_gathered(load.room.room(), Vec3::ground(75, DITCH));
        let counters = load.room.room().counters();
        assert!(counters.routes_given_up >= 25 && counters.limits_reached == 0, "{counters:?}");
    }
}

#[test]
fn every_chaser_finds_a_way_of_half_a_kilometre() {
    let mut load = Load::new(chase(Barrier::Switchbacks));
    let (worst, _) = count(&mut load, 8000);
    assert!(worst < WORST_TICK, "{worst}");
    assert_gathered(load.room.room(), Vec3::ground(75, 118));
}

/// Two players, of whom the one with more enemies drops out for a second, with no reset but that one.
fn play_through_a_takeover(fight: &mut Fight, ticks: u32) {
    _ = ["a", "b"].map(|name| fight.seat(name));
    fight.run(ticks);
    let held = |player: &usize| fight.room.mirror(id(*player)).unwrap().agents().iter().count();
    let master = [A, B].into_iter().max_by_key(held).unwrap();
    for is_cut in [true, false] {
        fight.clients[master].cut(is_cut);
        fight.run(if is_cut { 60 } else { ticks });
    }
    assert!(fight.room.counters().takeovers >= 25);
    assert_eq!(fight.story("absent"), "absent");
    assert_in_step(fight);
}

#[test]
fn searches_wait_their_turn_alike_on_client_and_mirror_and_go_on_when_a_gate_opens() {
    let mut fight = Fight::new(chase(Barrier::ClosedGate), Default::default());
    play_through_a_takeover(&mut fight, 400);
    assert_gathered(&fight.room, Vec3::ground(75, DITCH));
    fight.send(r#"{"type": "open_gate", "gate": "door"}"#);
    fight.run(900);
    assert_gathered(&fight.room, Vec3::ground(75, 118));
    assert_in_step(&fight);
}

#[test]
fn an_overworked_timeline_gives_every_enemy_its_turns_alike_on_client_and_mirror() {
    let mut fight = Fight::new(ponderers(4), Default::default());
    let start = places(&fight.room).into_iter().map(|at| at.distance(Vec3::ground(0, -9)));
    assert!(start.max() > Some(Len::metres(25)));
    play_through_a_takeover(&mut fight, 900);
    assert!(fight.room.counters().limits_reached > 1000);
    assert!(places(&fight.room).iter().all(|at| at.within(Vec3::ground(0, -9), Len::metres(15))));
}

#[test]
fn a_hostile_pack_stays_within_the_budgets_and_the_backend_is_told_which() {
    let expected = ["", "brain turns", "attacks geometry turns", "crossfire", "turns"];
    for ((name, stage), expected) in HOSTILE.into_iter().zip(expected) {
        let mut load = Load::new(stage());
        let (mut told, mut cursor, mut worst, mut mean) = (BTreeSet::new(), 0, 0, 0);
        for _ in 0..150 {
            let (steps, _) = count(&mut load, 1);
            (worst, mean) = (worst.max(steps), mean + steps / 150);
            for event in load.room.room().feed().after(cursor).unwrap() {
                cursor = event.id;
                if let Happening::Limit { limit, .. } = &event.what {
                    told.insert(limit.clone());
                }
            }
        }
        let enemies = load.room.room().enemy_count() as u64;
        assert!(expected.split_whitespace().all(|limit| told.contains(limit)), "{name}: {told:?}");
        // Two timelines, and the crossfire if there is any.
        let budget = 2 * 65_536 + 512 * enemies + if name == "melee" { 524_288 } else { 0 };
        assert!(mean <= budget * 11 / 10 && worst <= budget + 1_500_000, "{name}: {worst}, {mean}");
    }
}
