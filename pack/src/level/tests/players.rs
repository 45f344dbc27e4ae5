//! The check of reported movement, on a real timeline.

use std::sync::Arc;

use aggro_sim::controller::Intent;
use aggro_sim::dice::Dice;
use aggro_sim::id::{ClassId, PlayerId};
use aggro_sim::pack::Stage;
use aggro_sim::player::{Player, PlayerInput, Stats, Violation};
use aggro_sim::timeline::{Event, Frame, Rules, Stimulus, Timeline};
use aggro_sim::world::World;

use super::movement::BRIDGE;
use super::*;

struct Game {
    stage: Stage,
    timeline: Timeline,
    violations: Vec<Violation>,
}

impl Game {
    fn new(level: &str, start: Vec3) -> Game {
        let stage =
            Stage::new(Arc::new(checked(level, b"").into_result().unwrap()), None, None).unwrap();
        let spot = stage.level().nearest(start);
        let player = Player::new(stage.content(), PlayerId(0), ClassId(0), Stats::default(), spot);
        let timeline =
            Timeline::new(&stage, Rules { corrects: true, judges: true }, player, Tick(1));
        let mut game = Game { stage, timeline, violations: Vec::new() };
        let world = World { gates: game.stage.level().initial_gates(), ..World::default() };
        game.send(start, &[Stimulus::World(world)]);
        game.wait(start, 60);
        game
    }

    /// Positions go over the wire in steps of 1/256 m.
    fn send(&mut self, position: Vec3, stimuli: &[Stimulus]) {
        let position = position.map(|axis| Len::from_raw((axis.raw() + 128) & !255));
        let (input, mut events) = (PlayerInput { position, ..PlayerInput::default() }, Vec::new());
        self.timeline.step(&self.stage, &Frame { input, ..Frame::default() }, stimuli, &mut events);
        self.violations.extend(events.into_iter().filter_map(|event| match event {
            Event::Violation(violation) => Some(violation),
            _ => None,
        }));
    }

    fn wait(&mut self, position: Vec3, ticks: u32) {
        (0..ticks).for_each(|_| self.send(position, &[]));
    }

    fn position(&self) -> Vec3 {
        self.timeline.player().position()
    }
}

/// Runs through `points` at full speed, and stays at the last for ten seconds.
fn run(level: &str, points: &[[f64; 3]]) -> Game {
    let points: Vec<Vec3> = points.iter().map(|&[x, y, z]| at(x, y, z)).collect();
    let (mut game, mut position) = (Game::new(level, points[0]), points[0]);
    for point in points {
        while position != point {
            position += (point - position).limited(len(0.1));
            game.send(position, &[]);
        }
    }
    game.wait(position, 600);
    game
}

#[test]
fn what_a_real_controller_does_is_no_violation() {
    let level =
        format!("{BRIDGE}\nhole \"-3 -13\" \"0 -10\"; floor \"11 6 0\" \"14 6 3\" isolated=yes");
    let honest: [(&str, &[[f64; 3]]); 11] = [
        (
            "takes stairs that are really steps",
            &[[-8., 0., -9.], [-8., 0.3, -8.], [-8., 2.7, 0.], [0., 3., 1.]],
        ),
        ("drops off the bridge", &[[0., 3., 1.], [0., 3., 3.4], [0., 0., 5.]]),
        ("drops and turns under it", &[[0., 3., 1.], [0., 3., 3.4], [0., 1., 3.4], [0., 0., 1.]]),
        ("stands with a heel on its edge", &[[0., 3., 1.], [0., 3., 3.35]]),
        ("climbs a ladder up to it", &[[0., 0., 3.4], [0., 3., 3.4], [0., 3., 1.]]),
        ("jumps beneath it", &[[0., 0., 1.], [1., 1.1, 1.], [2., 0., 1.]]),
        (
            "jumps on to the side of the stairs",
            &[[-5., 0., -5.], [-6., 1.4, -5.], [-8., 1.125, -5.]],
        ),
        ("jumps a hole", &[[-4., 0., -11.5], [-1.5, 1., -11.5], [1., 0., -11.5]]),
        ("stands on a crate", &[[-1., 0., 9.], [-0.4, 1.3, 9.], [1., 1., 9.]]),
        ("falls six metres", &[[12., 6., 1.], [12., 6., 4.], [12., 0., 6.]]),
        (
            "leans into a wall that is a little further off",
            &[[13., 0., -5.], [15.3, 0., -5.], [15.3, 0., -9.], [14., 0., -9.]],
        ),
    ];
    for (what, points) in honest {
        let (game, &[x, y, z]) = (run(&level, points), points.last().unwrap());
        assert_eq!(game.violations, [], "{what}");
        assert!(game.position().within(at(x, y, z), len(0.01)), "{what}: {:?}", game.position());
    }
}

#[test]
fn walking_through_walls_flying_and_hovering_are_caught_and_undone() {
    let level = format!(
        "{BRIDGE}\nhole \"-5 -14\" \"0 -9\"; wall \"8 -15\" \"8 -11\" \"12 -11\" thickness=0.1
         gate door from=\"12 -11\" to=\"15 -11\" closed=yes"
    );
    let dishonest: [(&str, &[[f64; 3]]); 7] = [
        ("into a pillar", &[[2., 0., -8.], [5., 0., -8.]]),
        ("through a thin wall", &[[6., 0., -13.], [10., 0., -13.]]),
        ("through a closed gate", &[[13.5, 0., -9.], [13.5, 0., -13.]]),
        ("out of the level", &[[13., 0., 5.], [17., 0., 5.]]),
        ("into the sky", &[[0., 0., -5.], [0., 9., -5.]]),
        ("under the ground", &[[0., 0., -5.], [0., -2., -5.]]),
        ("over a hole for good", &[[-7., 0., -11.5], [-2.5, 0., -11.5]]),
    ];
    for (what, points) in dishonest {
        let (game, &[x, y, z]) = (run(&level, points), points.last().unwrap());
        assert!(game.violations.contains(&Violation::OffFloor), "{what}");
        assert!(!game.position().within(at(x, y, z), len(0.5)), "{what}: {:?}", game.position());
    }
}

#[test]
fn moving_too_fast_is_cut_short() {
    let mut game = Game::new(BRIDGE, Vec3::ground(-10, 12));
    (1..=60).for_each(|tick| game.send(at(-10.0 + f64::from(tick) * 0.3, 0.0, 12.0), &[]));
    assert!(game.violations.contains(&Violation::Speed) && game.position().x < len(-1.4));
}

#[test]
fn the_reference_controller_is_never_flagged_whatever_it_runs_into() {
    for (seed, inset) in [(1, ""), (2, ""), (3, "; inset 0.4")] {
        let (mut game, mut dice) =
            (Game::new(&format!("{BRIDGE}{inset}"), Vec3::ground(-8, -9)), Dice::new(seed));
        let (mut intent, mut highest) =
            (Intent { travel: Vec3::ground(0, 1), ..Intent::default() }, Len::ZERO);
        for tick in 1..20_000 {
            if tick % 110 == 0 {
                intent.travel = dice.in_disc(len(1.0));
            }
            let (timeline, stage) = (&game.timeline, &game.stage);
            let input =
                timeline.player().steer(&intent, timeline.ground(stage), timeline.tick() + 1);
            game.send(input.position, &[]);
            assert!(game.position().within(input.position, len(0.03)), "{seed} at {tick}");
            highest = highest.max(input.position.y);
        }
        assert_eq!((game.violations, highest), (vec![], len(3.0)));
    }
}
