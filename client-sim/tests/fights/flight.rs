//! Enemies that fly, dive, fall and leap.

use aggro_client::event::Outcome;
use aggro_client::telegraph::telegraphs;
use aggro_client::units;
use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_room::Settings;
use aggro_sim::math::{Len, Vec3};

use crate::duel::*;

/// A flier with this brain and level. It goes for whoever struck it last, and `strike` is a rifle.
fn pack(brain: &str, level: &str) -> String {
    format!(
        r#"motion shot 12 {{ ray 2 damage=10 }}
        motion bolt 12 {{ ray 2 damage=10 {{ drain poise 100 }} }}
        motion slug 12 {{ ray 2 damage=5000 }}
        class gunner health=100000 {{ move strike shot; move bolt bolt; move slug slug }}
        motion spring 30 {{ travel 10 29 up=2 }}
        motion swoop 100 {{
            tracking 0 19; dive 30 59 short=0.5; travel 66 99 forward=6 up=5
            hitbox 55 62 damage=1 {{ sphere at="0 1 0.5" radius=1.5 }}
        }}
        motion slam 70 lands=yes {{ tracking 0 19; dive 30 59 above=1; hitbox 58 62 damage=1 {{ arc radius=2 }} }}
        projectile glob speed=12 gravity=9.8 damage=1
        motion spit 40 {{ tracking 0 20; shoot 25 glob }}
        motion reel 30; motion tumble 20; motion sprawl 90; motion die 60; motion settle 20
        brain wings {{ {brain} }}
        enemy ogre health=1000 radius=1 height=2 stagger=reel death=die {{
            flight speed=8 altitude=5 fall=tumble crash=sprawl
            meter poise 100; sensors hearing=90 threat-decay=90; targeting threat margin=0 give-up=200
            brain wings
        }}
        level sky {{ {level} }}
        encounter duel level=sky {{ entrance 0 -10; entrance 1 -10; spawn ogre {{ at 0 -18 }} }}"#
    )
}

const FIELD: &str = r#"floor "-30 -30" "30 30"; marker nest 0 20"#;
const CHASM: &str =
    r#"floor "-30 -30" "30 -5"; floor "-30 15" "30 30" isolated=yes; marker nest 0 20"#;
const CIRCLE: &str = "sequence { take-off spring; if has-target { strafe distance=8 for=9999 } }";
const RETREAT: &str = "sequence { take-off spring; go-to nest; land settle; idle for=9999 }";

fn duel(brain: &str, level: &str) -> Duel {
    Duel::new(&pack(brain, level), [150, 150])
}

fn at(fight: &Fight) -> Vec3 {
    ogre(fight).body.position()
}

fn is_high(fight: &Fight) -> bool {
    ogre(fight).body.spot.is_flying() && at(fight).y > Len::mm(4900)
}

fn motion(fight: &Fight) -> Option<&str> {
    let playing = ogre(fight).body.playing?;
    Some(&fight.room.stage().content().motions[playing.motion].name)
}

/// Fires a move at the flier as this player sees it.
fn fire(duel: &mut Duel, player: usize, action: &'static str) {
    let [x, y, z] = shown(&duel.fight, player).unwrap().position;
    duel.aim(player, [x, y + 1.0, z]);
    duel.press(player, action);
}

/// Runs until the flier has landed at its nest, and gives every place that it went through.
#[track_caller]
fn way_home(level: &str) -> Vec<Vec3> {
    let (mut duel, mut way) = (duel(RETREAT, level), Vec::new());
    let has_landed = duel.fight.run_until(1500, |fight| {
        way.push(at(fight));
        motion(fight) == Some("settle")
    });
    assert!(has_landed.is_some(), "it got to {:?}", way.last());
    let nest = duel.fight.room.stage().level().marker("nest").unwrap().position;
    assert!(at(&duel.fight).within(nest, Len::mm(600)), "{:?}", at(&duel.fight));
    duel.assert_clean();
    way
}

#[test]
fn a_flier_crosses_a_gap_to_its_nest_and_lands() {
    let way = way_home(CHASM);
    let over_gap = way.iter().filter(|at| at.z.abs() < Len::metres(4));
    assert_eq!(over_gap.map(|at| at.y).min(), Some(Len::metres(5)));
}

#[test]
fn a_flier_climbs_over_a_wall_and_never_touches_it() {
    let way = way_home(&format!(r#"{FIELD}; wall "-31 5" "20 5" height=12"#));
    let mut at_wall = way.iter().filter(|at| (at.z - Len::metres(5)).abs() < Len::mm(1190));
    assert!(at_wall.clone().count() > 0 && at_wall.all(|at| at.y > Len::mm(11_890)));
}

#[test]
fn a_flier_under_a_roof_finds_the_door_and_ducks_through_it() {
    let way = way_home(&format!(
        r#"{FIELD}; floor "-30 6 -30" "30 6 30" isolated=yes
        wall "-31 5" "10 5" height=6; wall "15 5" "31 5" height=6; blocker "10 3 5" "15 3 5""#
    ));
    assert!(way.iter().all(|at| at.y <= Len::metres(4)), "its head stays under the roof");
    assert!(way.iter().any(|at| at.y > Len::mm(3900)));
    for at in way.iter().filter(|at| (at.z - Len::metres(5)).abs() < Len::mm(900)) {
        assert!(at.y <= Len::metres(1) && at.x > Len::metres(10), "{at:?}");
    }
}

#[test]
fn a_flier_changes_master_in_mid_air_and_no_one_sees_it_drop() {
    let mut duel = duel(CIRCLE, FIELD);
    duel.until(|fight| [A, B].iter().all(|it| shown(fight, *it).unwrap().position[1] > 4.99));
    fire(&mut duel, B, "strike");
    let stays_up = |fight: &Fight| {
        let seen = [A, B].map(|player| shown(fight, player).unwrap());
        assert!(is_high(fight) && seen.iter().all(|it| it.flying && it.position[1] > 4.9));
    };
    duel.until(|fight| {
        stays_up(fight);
        is_granted(fight, B)
    });
    let from = at(&duel.fight);
    for _ in 0..120 {
        duel.fight.step();
        stays_up(&duel.fight);
    }
    assert!(!at(&duel.fight).within(from, Len::metres(2)));
    duel.assert_clean();
}

#[test]
fn a_flier_is_taken_over_in_mid_air_and_flies_the_way_that_it_would_have() {
    let flown = |vanishes: bool| {
        let mut duel = duel(RETREAT, CHASM);
        duel.until(|fight| at(fight).z > Len::metres(-3));
        assert_eq!(master(&duel.fight), Some(id(A)));
        duel.fight.clients[A].cut(vanishes);
        if vanishes {
            duel.until(|fight| master(fight) != Some(id(A)));
            assert!(is_high(&duel.fight) && at(&duel.fight).z < Len::metres(10));
        }
        duel.until(|fight| motion(fight) == Some("settle"));
        assert_eq!(duel.fight.report().desyncs, 0);
        (at(&duel.fight), ogre(&duel.fight).body.playing)
    };
    assert_eq!(flown(true), flown(false));
}

const DIVER: &str = "sequence { take-off; hover for=90; if has-target { attack swoop } }";

#[test]
fn a_dive_is_shown_and_judged_by_another_player_on_the_path_that_its_master_flies() {
    let mut duel = duel(DIVER, FIELD);
    duel.until_frame(1);
    let (mut flown, mut seen, mut foretold) = (Vec::new(), Vec::new(), None);
    duel.until(|fight| {
        for (player, path) in [(A, &mut flown), (B, &mut seen)] {
            let figure = shown(fight, player).unwrap();
            let frame = figure.animation.map_or(0, |now| now.frame as u16);
            if (30..=62).contains(&frame) && path.last().is_none_or(|(last, _)| *last < frame) {
                path.push((frame, figure.position));
            }
            if player == B && frame == 35 {
                foretold =
                    telegraphs(&figure.stance(), fight.room.stage(), Default::default()).pop();
            }
        }
        swing_frame(fight) == Some(99)
    });
    assert!(seen.len() > 25 && seen.iter().all(|it| flown.contains(it)), "{seen:?} {flown:?}");
    let ([_, top, _], [_, bottom, z]) = (flown[0].1, flown[32].1);
    assert!(top > 4.5 && bottom < 0.001 && (z + 10.5).abs() < 0.05, "{flown:?}");
    let Some(aggro_client::display::Volume::Capsule { from, .. }) = foretold.map(|it| it.volume)
    else {
        panic!("{foretold:?}")
    };
    assert!(units::vector(from).within(units::vector([0.0, 1.0, -10.0]), Len::mm(100)), "{from:?}");
    assert_eq!([A, B].map(|player| duel.count(player, Outcome::Hit)), [1, 1]);
    assert!(ogre(&duel.fight).body.spot.is_flying());
    duel.assert_clean();
}

#[test]
fn a_dive_misses_whoever_leaves_its_line_once_it_is_committed() {
    let mut duel = duel(DIVER, FIELD);
    duel.until_shown(A, 20.0);
    duel.walk(A, [-1.0, 0.0]);
    duel.until_frame(99);
    assert_eq!([A, B].map(|player| duel.count(player, Outcome::Hit)), [0, 1]);
    duel.assert_clean();
}

#[test]
fn a_motion_that_lands_leaves_a_flier_on_the_floor() {
    let brain = "sequence { take-off; if has-target { attack slam }; idle for=9999 }";
    let mut duel = duel(brain, FIELD);
    duel.until_frame(69);
    assert!((at(&duel.fight).y - Len::metres(1)).abs() < Len::mm(20));
    duel.fight.run(120);
    assert!(at(&duel.fight).y == Len::ZERO && !ogre(&duel.fight).body.spot.is_flying());
}

#[test]
fn a_thrown_shot_comes_down_on_a_target_almost_straight_below() {
    let brain =
        "if has-target { sequence { take-off; chase within=2; shoot spit; idle for=9999 } }";
    let mut duel = Duel::new(&pack(brain, FIELD).replace("altitude=5", "altitude=12"), [60, 60]);
    duel.until(|fight| confirmed(fight, A).any(|it| it.outcome == Outcome::Hit));
    assert!(at(&duel.fight).y > Len::metres(11));
}

/// The flier is shot with this move in the middle of the chasm, and has come down.
fn shot_over_the_gap(action: &'static str, on_floor: &str) -> Duel {
    let mut duel = duel("sequence { take-off; go-to nest within=18; hover for=9999 }", CHASM);
    duel.until(|fight| shown(fight, B).unwrap().position[2] > 1.9);
    fire(&mut duel, B, action);
    duel.until(|fight| motion(fight) == Some("tumble"));
    let mut last = (at(&duel.fight), ogre(&duel.fight).tick);
    duel.until(|fight| {
        let (from, then) = std::mem::replace(&mut last, (at(fight), ogre(fight).tick));
        assert!(last.0.within(from, Len::mm(300) * last.1.since(then) as i32));
        assert!(last.0.y >= Len::ZERO && [Some("tumble"), Some(on_floor)].contains(&motion(fight)));
        motion(fight) == Some(on_floor)
    });
    assert!(at(&duel.fight).within(Vec3::ground(0, -6), Len::mm(100)), "{:?}", at(&duel.fight));
    duel
}

#[test]
fn a_stagger_over_a_gap_brings_a_flier_down_on_the_nearest_floor() {
    let mut duel = shot_over_the_gap("bolt", "sprawl");
    duel.fight.run(20);
    fire(&mut duel, A, "bolt");
    duel.until(|fight| ogre(fight).body.health == 980);
    assert_eq!(motion(&duel.fight), Some("sprawl"), "a stagger does not cut a crash short");
    duel.until(is_high);
    duel.assert_clean();
}

#[test]
fn a_flier_that_dies_over_a_gap_lies_its_whole_time_on_the_nearest_floor() {
    let mut duel = shot_over_the_gap("slug", "die");
    let lain = duel.until(|fight| fight.room.agent(OGRE).is_none());
    assert!((115..=125).contains(&lain), "{lain}");
    duel.assert_clean();
}

#[test]
fn a_flier_with_no_fall_reels_in_the_air() {
    let kdl = pack("sequence { take-off; hover for=9999 }", FIELD);
    let mut duel = Duel::new(&kdl.replace(" fall=tumble crash=sprawl", ""), [60, 60]);
    duel.until(|fight| shown(fight, A).unwrap().position[1] > 4.99);
    fire(&mut duel, A, "bolt");
    duel.until(|fight| motion(fight) == Some("reel"));
    duel.fight.run(25);
    assert!(is_high(&duel.fight));
}

#[test]
fn upward_travel_lifts_a_walker_only_if_it_leaps() {
    let peaks = ["", "leaps=yes"].map(|leaps| {
        let kdl = OGRE_PACK.replace("tracking 0 9;", "tracking 0 9; travel 10 39 up=3;");
        let mut duel =
            Duel::new(&kdl.replace("enemy ogre", &format!("enemy ogre {leaps}")), [90, 90]);
        duel.until_shown(B, 42.0);
        let seen = shown(&duel.fight, B).unwrap().position[1];
        duel.until_frame(99);
        duel.until(|fight| at(fight).y == Len::ZERO);
        duel.assert_clean();
        (seen, duel.count(B, Outcome::Hit) > 0)
    });
    assert_eq!(peaks, [(0.0, true), (3.0, false)]);
}

#[test]
fn a_flock_fights_fairly_among_walls_and_gaps_on_a_bad_link() {
    let brain = "first { if has-target { sequence {
        take-off spring; strafe distance=7 for=40; shoot spit; attack swoop; chase within=4; attack slam
    } }; wander }";
    let level = format!(r#"{FIELD}; hole "-9 -5" "9 0"; obstacle "5 -14" radius=2 height=9"#);
    let kdl = pack(brain, &level).replace("{ at 0 -18 }", "count=5 radius=5 { at -8 -18 }");
    // Bots use every gun that they have, and these two would end the fight at once.
    let kdl = kdl.replace("; move bolt bolt;", " }; class spare { move bolt bolt;");
    let kdl = kdl.replace("health=1000 ", "health=1000000 ");
    let mut fight = Fight::new(stage(&kdl), Settings::default());
    for bot in 0..3 {
        let conditions = Conditions { loss: 0.05, ..Conditions::rtt(150) };
        fight.join(&format!("bot-{bot}"), conditions, Pilot::bot(bot)).unwrap();
    }
    fight.run(3600);
    assert_eq!(fight.report().forgiven_hits, 0, "{}", fight.report());
    for round in 0..6 {
        fight.run(540);
        fight.clients[round % 3].cut(true);
        fight.run(60);
        fight.clients[round % 3].cut(false);
    }
    let report = fight.report();
    assert!(report.attacks > 30 && fight.room.counters().takeovers > 0, "{report}");
    assert_eq!((report.unfair_hits, report.desyncs), (0, 0), "{report}");
}
