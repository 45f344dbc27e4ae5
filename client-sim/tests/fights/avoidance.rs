//! Enemies keep out of each other and out of players, spread round a target, and come to rest.

use std::collections::{BTreeMap, BTreeSet};

use aggro_client_sim::Fight;
use aggro_room::Settings;
use aggro_sim::id::{EnemyId, PlayerId};
use aggro_sim::math::Vec3;

use crate::duel::*;

/// A living enemy, as the server has it.
#[derive(Clone, Copy, Debug)]
struct Body {
    id: EnemyId,
    master: Option<PlayerId>,
    at: [f64; 2],
    radius: f64,
    is_attacking: bool,
}

fn flat(at: Vec3) -> [f64; 2] {
    [at.x, at.z].map(|axis| f64::from(axis.raw()) / 65536.0)
}

fn apart(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn bodies(fight: &Fight) -> Vec<Body> {
    let content = fight.room.stage().content();
    let sets = fight.room.agent_sets();
    let all = sets.flat_map(|(master, set)| set.iter().map(move |(agent, _)| (master, agent)));
    let mut bodies: Vec<_> = all
        .map(|(master, agent)| Body {
            id: agent.id,
            master,
            at: flat(agent.body.position()),
            radius: f64::from(agent.data(content).build.radius.raw()) / 65536.0,
            is_attacking: agent.body.is_attacking(content, agent.tick),
        })
        .collect();
    bodies.sort_by_key(|body| body.id);
    bodies
}

fn game(kdl: &str, players: usize) -> Duel {
    let mut duel = Duel::empty(kdl, Settings::default());
    (0..players).for_each(|player| duel.join(&format!("p{player}"), 150));
    duel
}

/// The bodies after each of the next `ticks`.
fn film(duel: &mut Duel, ticks: u32) -> Vec<Vec<Body>> {
    let frame = |_| {
        duel.fight.run(1);
        bodies(&duel.fight)
    };
    (0..ticks).map(frame).collect()
}

/// The least distance between any two, as a share of touching.
fn closest(film: &[Vec<Body>]) -> f64 {
    let least = |frame: &Vec<Body>| {
        let pairs = frame.iter().flat_map(|a| frame.iter().map(move |b| (a, b)));
        let shares = pairs
            .filter(|(a, b)| a.id < b.id)
            .map(|(a, b)| apart(a.at, b.at) / (a.radius + b.radius));
        shares.fold(f64::MAX, f64::min)
    };
    film.iter().map(least).fold(f64::MAX, f64::min)
}

/// How often each body turns a step back on its last one, in a second.
fn reversals(film: &[Vec<Body>]) -> Vec<f64> {
    let count = |index: usize| {
        let step = |pair: &[Vec<Body>]| {
            [0, 1].map(|axis| pair[1][index].at[axis] - pair[0][index].at[axis])
        };
        let steps: Vec<_> = film.windows(2).map(step).filter(|step| *step != [0.0; 2]).collect();
        steps.windows(2).filter(|it| it[0][0] * it[1][0] + it[0][1] * it[1][1] < 0.0).count()
    };
    (0..film[0].len()).map(|index| count(index) as f64 * 60.0 / film.len() as f64).collect()
}

const WALKERS: &str = r#"
    brain walker to=north { first { once { steps { go-to $to; emit arrived } }; idle } }
    enemy northbound { brain walker to=north; targeting none }
    enemy southbound { brain walker to=south; targeting none }
    enemy sentry { targeting none }
    enemy giant radius=1.2 speed=3 extends=northbound"#;

fn walk(floor: &str, spawns: &str, seconds: u32) -> (Duel, Vec<Vec<Body>>) {
    let level = format!("level place {{ {floor}; marker north 0 6; marker south 0 -6 }}");
    let mut duel =
        game(&format!("{WALKERS}\n{level}\nencounter walk {{ entrance 0 19; {spawns} }}"), 1);
    let film = film(&mut duel, seconds * 60);
    (duel, film)
}

const OPEN: &str = r#"floor "-20 -20" "20 20""#;
const CORRIDOR: &str = r#"floor "-1 -20" "1 20" walls=3"#;
const DOORWAY: &str = r#"floor "-10 -20" "10 -0.5" walls=3; floor "-0.55 -1" "0.55 1" walls=3; floor "-10 0.5" "10 20" walls=3"#;

#[test]
fn two_who_meet_head_on_pass_each_other() {
    for floor in [OPEN, CORRIDOR] {
        for aside in [0.0, 0.15, -0.15, 0.4] {
            let spawns =
                format!(r#"spawn northbound at="{aside} -6"; spawn southbound at="{} 6""#, -aside);
            let (duel, film) = walk(floor, &spawns, 4);
            assert!(closest(&film) > 0.95, "{aside} on {floor}: {}", closest(&film));
            assert_eq!(duel.feed("custom").len(), 2, "{aside} on {floor}");
        }
    }
}

#[test]
fn walkers_go_round_one_who_stands_and_do_not_move_it() {
    for walkers in ["northbound at=south", r#"northbound count=12 at="0 -9""#, "giant at=south"] {
        let (duel, film) = walk(OPEN, &format!(r#"spawn sentry at="0 0"; spawn {walkers}"#), 9);
        assert!(film.iter().all(|frame| frame[0].at == [0.0; 2]), "{walkers}");
        assert!(closest(&film[30..]) > 0.75, "{walkers}: {}", closest(&film[30..]));
        assert_eq!(duel.feed("custom").len(), film[0].len() - 1, "{walkers}");
    }
}

#[test]
fn a_walker_squeezes_past_one_who_blocks_the_only_way() {
    let (duel, film) = walk(DOORWAY, r#"spawn sentry at="0 0"; spawn northbound at=south"#, 8);
    assert!(film.iter().all(|frame| frame[0].at == [0.0; 2]));
    assert_eq!((duel.feed("custom").len(), duel.feed("stuck").len()), (1, 0));
}

#[test]
fn the_small_yield_to_the_large() {
    let (duel, film) =
        walk(OPEN, r#"spawn giant at=south; spawn southbound count=6 at="0 8" radius=2"#, 8);
    assert!(film.iter().all(|frame| frame[0].at[0].abs() < 0.01), "the giant left its line");
    assert!(closest(&film[30..]) > 0.75, "{}", closest(&film[30..]));
    assert_eq!(duel.feed("custom").len(), 7);
}

#[test]
fn a_doorway_makes_a_queue_that_everyone_gets_through() {
    let (duel, film) = walk(DOORWAY, r#"spawn northbound count=24 at="0 -8" radius=5"#, 20);
    assert!(closest(&film[30..]) > 0.75, "{}", closest(&film[30..]));
    assert!(film[film.len() - 1].iter().all(|body| body.at[1] > 1.0));
    assert_eq!((duel.feed("custom").len(), duel.feed("stuck").len()), (24, 0));
}

#[test]
fn chasers_keep_out_of_those_of_another_master() {
    let kdl = r#"
        enemy chaser { brain chaser; sensors hearing=30 }
        brain chaser { reactive { if has-target { chase }; idle } }
        level yard size=80
        encounter adjacent {
            entrance -0.6 0; entrance 0.6 0
            spawn chaser count=20 at="-6 8" radius=3; spawn chaser count=20 at="6 8" radius=3
        }"#;
    let mut duel = game(kdl, 2);
    let film = film(&mut duel, 900);
    let share = |overlaps: &dyn Fn(&Body, &[Body]) -> bool| {
        let each = film[60..].iter().flat_map(|frame| frame.iter().map(|it| overlaps(it, frame)));
        each.filter(|it| *it).count() as f64 / (840.0 * 40.0)
    };
    let is_in =
        |a: &Body, b: &Body| a.id != b.id && apart(a.at, b.at) < 0.75 * (a.radius + b.radius);
    let own = share(&|a, all| all.iter().any(|b| a.master == b.master && is_in(a, b)));
    let other = share(&|a, all| all.iter().any(|b| a.master != b.master && is_in(a, b)));
    let player = share(&|a, _| [-0.6, 0.6].iter().any(|x| apart(a.at, [*x, 0.0]) < 0.6));
    println!("overlaps: own master {own:.4}, another {other:.4}, a player {player:.4}");
    assert!(film[899].iter().filter(|it| it.master == Some(id(B))).count() >= 10);
    assert!(own <= 0.05 && other <= 0.1 && player <= 0.01, "{own} {other} {player}");
    assert!(reversals(&film[300..]).iter().all(|rate| *rate < 2.0));
    duel.assert_clean();
}

fn rats(count: u32, slots: &str) -> String {
    format!(
        r#"level yard size=120
        class hero health=60000
        motion bite 60 {{ tracking 0 14; hitbox 28 31 damage=1 {{ arc radius=1.4 width=90 }} }}
        brain rat {{ first {{ if has-target {{ first {{ attack bite range=1.5; chase within=1.2 }} }}; idle }} }}
        enemy rat radius=0.3 {{ brain rat; sensors hearing=100; targeting nearest give-up=200 }}
        encounter plague attack-slots={slots} {{ entrance 0 0; spawn rat count={count} at="0 20" radius=8 }}"#
    )
}

#[test]
fn rats_from_one_side_ring_their_target_and_do_not_shake() {
    for slots in ["none", "3"] {
        let mut duel = game(&rats(150, slots), 1);
        film(&mut duel, 900);
        let film = film(&mut duel, 600);
        let last = &film[599];
        let nearest = |a: &Body| {
            last.iter().filter(|b| a.id != b.id).map(|b| apart(a.at, b.at)).fold(f64::MAX, f64::min)
        };
        let mut gaps: Vec<_> = last.iter().map(nearest).collect();
        gaps.sort_by(f64::total_cmp);
        let mut sides = [0; 8];
        for Body { at: [x, z], .. } in last {
            sides[(x.atan2(*z).to_degrees().rem_euclid(360.0) / 45.0) as usize % 8] += 1;
        }
        let rates = reversals(&film);
        let (mean, most) =
            (rates.iter().sum::<f64>() / 150.0, rates.into_iter().fold(0.0, f64::max));
        println!(
            "slots {slots}: gap {:.2} m, {mean:.2} reversals a second (most {most:.1}), {sides:?}",
            gaps[75]
        );
        assert!(
            gaps[75] >= 0.55 && sides.iter().all(|count| *count >= 10),
            "{} {sides:?}",
            gaps[75]
        );
        assert!(mean < 1.0, "{mean}");
        assert!(last.iter().all(|rat| (0.65..7.0).contains(&apart(rat.at, [0.0; 2]))));
        duel.assert_clean();
    }
}

#[test]
fn those_with_no_slot_take_turns_from_every_ring() {
    let mut duel = game(&rats(30, "3"), 1);
    let film = film(&mut duel, 1800);
    let mut frames = BTreeMap::<EnemyId, u32>::new();
    for frame in &film {
        let attackers: BTreeSet<_> =
            frame.iter().filter(|it| it.is_attacking).map(|it| it.id).collect();
        assert!(attackers.len() <= 3);
        attackers.into_iter().for_each(|rat| *frames.entry(rat).or_default() += 1);
    }
    assert_eq!(frames.len(), 30, "{frames:?}");
    assert!(frames.values().sum::<u32>() > 3 * 1200, "the slots stood empty: {frames:?}");
}

#[test]
fn a_ring_holds_when_its_master_drops_out() {
    let mut duel = game(&rats(40, "3").replace("entrance 0 0", "entrance 0 0; entrance 0 -9"), 2);
    film(&mut duel, 600);
    duel.fight.clients[A].cut(true);
    let film = film(&mut duel, 600);
    assert!(
        film[599].iter().all(|rat| rat.master == Some(id(B)) && apart(rat.at, [0.0, -9.0]) < 4.0)
    );
    assert!(closest(&film[300..]) > 0.6, "{}", closest(&film[300..]));
}

#[test]
fn a_chaser_that_asks_to_come_closer_than_touching_does() {
    let kdl = r#"
        brain bomb { first { if "distance < 0.5" { emit boom }; if has-target { chase within=0.3 }; idle } }
        enemy bomb { brain bomb }
        encounter blast { entrance 0 0; spawn bomb at="0 6" }"#;
    let mut duel = game(kdl, 1);
    duel.fight.run(180);
    assert!(!duel.feed("custom").is_empty());
}

#[test]
fn a_lone_chaser_runs_straight_after_a_player_who_flees() {
    let mut duel = game(&rats(1, "none").replace("radius=8", "radius=0").replace("0 20", "0 3"), 1);
    duel.fight.run(60);
    duel.walk(A, [0.0, -0.6]);
    let film = film(&mut duel, 300);
    assert!(film.iter().all(|frame| frame[0].at[0].abs() < 0.01) && film[299][0].at[1] < -3.0);
}
