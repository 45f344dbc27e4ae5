//! Seeded levels, judged by oracles that know nothing of the mesh.

use std::fmt::Write;

use aggro_sim::dice::Dice;
use aggro_sim::route::GiveUp;

use super::*;

type Flat = [f64; 2];

/// A wall may move 1 cm as its corners are welded, and again as they meet other edges.
const WELD: f64 = 0.022;

/// `AGGRO_LEVEL_SEEDS` asks for a longer run.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("AGGRO_LEVEL_SEEDS").map_or(120, |count| count.parse().unwrap())
}

/// Lengths are rounded to whole centimetres, so that the level's text gives exactly the same value.
fn between(dice: &mut Dice, least: f64, most: f64) -> f64 {
    ((least * 100.0).round() + f64::from(dice.below(((most - least) * 100.0) as u32))) / 100.0
}

fn turn(a: Flat, b: Flat, c: Flat) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn crosses([a, b]: [Flat; 2], [c, d]: [Flat; 2]) -> bool {
    (turn(a, b, c) > 0.0) != (turn(a, b, d) > 0.0) && (turn(c, d, a) > 0.0) != (turn(c, d, b) > 0.0)
}

fn mix([a, b]: [Flat; 2], share: f64) -> Flat {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

fn apart(a: Flat, b: Flat) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn nearest(to: Flat, [a, b]: [Flat; 2]) -> Flat {
    let along = (to[0] - a[0]) * (b[0] - a[0]) + (to[1] - a[1]) * (b[1] - a[1]);
    mix([a, b], (along / apart(a, b).powi(2)).clamp(0.0, 1.0))
}

/// A square yard strewn with obstacles that may overlap each other and its edge.
struct Yard {
    text: String,
    mesh: String,
    /// The yard's own outline comes first.
    outlines: Vec<Vec<Flat>>,
}

impl Yard {
    fn new(dice: &mut Dice) -> Yard {
        let mut yard = Yard { text: String::new(), mesh: String::new(), outlines: Vec::new() };
        yard.outlines.push(vec![[0.0, 0.0], [24.0, 0.0], [24.0, 24.0], [0.0, 24.0]]);
        if dice.below(2) == 0 {
            yard.text += "floor \"0 0\" \"24 24\"\n";
        } else {
            // Bumpy ground keeps vertices in the open, where no wall is.
            yard.text += "mesh \"mesh.obj\"\n";
            for index in 0..81 {
                let (x, z) = (index % 9, index / 9);
                writeln!(yard.mesh, "v {} {} {}", x * 3, between(dice, 0.0, 0.4), z * 3).unwrap();
                if x > 0 && z > 0 {
                    writeln!(yard.mesh, "f -1 -2 -11 -10").unwrap();
                }
            }
        }
        for _ in 0..4 + dice.below(24) {
            let centre = [(); 2].map(|()| between(dice, 0.0, 24.0));
            let (long, wide) = (between(dice, 0.6, 6.0), between(dice, 0.2, 2.0));
            let (sides, (sin, cos)) = (3 + dice.below(4), between(dice, 0.0, 6.3).sin_cos());
            let corner = |side: u32| {
                let (u, v) =
                    (f64::from(side) * std::f64::consts::TAU / f64::from(sides) + 0.5).sin_cos();
                let at = [u * long * cos - v * wide * sin, u * long * sin + v * wide * cos];
                [0, 1].map(|axis| ((centre[axis] + at[axis]) * 100.0).round() / 100.0)
            };
            let outline: Vec<Flat> = (0..sides).map(corner).collect();
            let points: Vec<_> = outline.iter().map(|[x, z]| format!("\"{x} {z}\"")).collect();
            writeln!(yard.text, "obstacle {}", points.join(" ")).unwrap();
            yard.outlines.push(outline);
        }
        yard
    }

    fn sides_of(outline: &[Flat]) -> impl Iterator<Item = [Flat; 2]> {
        (0..outline.len()).map(|index| [outline[index], outline[(index + 1) % outline.len()]])
    }

    fn sides(&self) -> impl Iterator<Item = [Flat; 2]> {
        self.outlines.iter().flat_map(|outline| Yard::sides_of(outline))
    }

    /// How far `at` is from a wall; negative off the floor.
    fn clearance(&self, at: Flat) -> f64 {
        let holds = |outline: &Vec<Flat>| {
            Yard::sides_of(outline).filter(|side| crosses(*side, [at, [1000.0, 777.7]])).count() % 2
                == 1
        };
        let least = self.sides().map(|side| apart(at, nearest(at, side))).fold(f64::MAX, f64::min);
        if holds(&self.outlines[0]) && !self.outlines[1..].iter().any(holds) {
            least
        } else {
            -least
        }
    }

    fn free_point(&self, dice: &mut Dice, radius: f64) -> Option<Flat> {
        let mut tries = (0..100).map(|_| [(); 2].map(|()| between(dice, 0.0, 24.0) + 0.001_234));
        tries.find(|at| self.clearance(*at) > radius + 0.03)
    }

    /// A disc cannot get from one end of `trip` to the other exactly when walls, and gaps too
    /// narrow for it, form a ring that crosses the straight line an odd number of times.
    fn is_passable(&self, trip: [Flat; 2], radius: f64) -> bool {
        let sides: Vec<_> = self.sides().collect();
        let joint = |a: [Flat; 2], b: [Flat; 2]| {
            if crosses(a, b) {
                let (before, after) = (turn(b[0], b[1], a[0]), turn(b[0], b[1], a[1]));
                return Some([mix(a, before / (before - after)); 2]);
            }
            let ends = a
                .map(|end| [end, nearest(end, b)])
                .into_iter()
                .chain(b.map(|end| [nearest(end, a), end]));
            ends.into_iter().find(|[p, q]| apart(*p, *q) < radius * 2.0)
        };
        let mut parity = vec![None; sides.len()];
        for seed in 0..sides.len() {
            let mut pending = vec![(seed, parity[seed].unwrap_or(false))];
            while let Some((own, odd)) = pending.pop() {
                match parity[own].replace(odd) {
                    Some(known) if known != odd => return false,
                    Some(_) => continue,
                    None => {}
                }
                for (other, side) in sides.iter().enumerate() {
                    if let Some([p, q]) = joint(sides[own], *side) {
                        let legs = [[sides[own][0], p], [p, q], [q, side[0]]];
                        pending.push((
                            other,
                            legs.iter().fold(odd, |odd, leg| odd != crosses(*leg, trip)),
                        ));
                    }
                }
            }
        }
        true
    }
}

fn flat(at: Vec3) -> Flat {
    [metres(at.x), metres(at.z)]
}

#[test]
fn a_body_of_any_size_finds_its_way_exactly_when_there_is_one() {
    let (mut outcomes, mut misses) = ([0; 2], Vec::new());
    for seed in seeds() {
        let mut dice = Dice::new(seed);
        let yard = Yard::new(&mut dice);
        let level = level_with(&yard.text, yard.mesh.as_bytes());
        for trip in 0..8 {
            let radius = between(&mut dice, 0.1, 1.6);
            let ends = [(); 2].map(|()| yard.free_point(&mut dice, radius));
            let [Some(from), Some(to)] = ends else { continue };
            let [exists, if_smaller] =
                [0.01, -0.01].map(|more| yard.is_passable([from, to], radius + more));
            if exists != if_smaller {
                continue;
            }
            let goal = at(to[0], 0.2, to[1]);
            let (end, track) =
                Traveller::new(&level, at(from[0], 0.2, from[1]), len(radius)).go(goal);
            let last = track.last().map_or(from, |last| flat(*last));
            let is_right = match end {
                Way::Arrived if exists => apart(last, to) < 0.03,
                _ => !exists && end == Way::GaveUp(GiveUp::NoPath),
            };
            if !is_right {
                misses.push(format!("{seed}/{trip}: {exists}, {end:?} at {last:?} after {}, r {radius}, {from:?} to {to:?}", track.len()));
            }
            outcomes[usize::from(exists)] += 1;
        }
    }
    assert!(misses.is_empty(), "{} of {outcomes:?}:\n{}", misses.len(), misses.join("\n"));
    assert!(outcomes.iter().all(|count| *count > 100), "{outcomes:?}");
}

#[test]
fn no_push_takes_a_body_off_the_floor_or_into_a_wall() {
    for seed in seeds() {
        let mut dice = Dice::new(seed);
        let yard = Yard::new(&mut dice);
        let level = level_with(&yard.text, yard.mesh.as_bytes());
        for radius in [0.0, between(&mut dice, 0.1, 1.5)] {
            let Some([x, z]) = yard.free_point(&mut dice, radius) else { continue };
            let (mut spot, mut step, mut travelled) =
                (level.nearest(at(x, 0.0, z)), Vec3::ZERO, 0.0);
            for tick in 0..400 {
                if tick % 20 == 0 {
                    step = dice.in_disc(if tick % 100 == 0 { len(3.0) } else { len(0.3) });
                }
                let before = spot;
                spot = level.slide(before, step, len(radius), OPEN);
                let (clearance, moved) = (
                    yard.clearance(flat(spot.position)),
                    apart(flat(before.position), flat(spot.position)),
                );
                assert!(
                    level.holds(spot) && clearance > radius - WELD,
                    "{seed}: {spot:?} has {clearance} of {radius}"
                );
                assert!(
                    moved <= metres(step.length()) * 1.1 + 0.01,
                    "{seed}: {step:?} moved it {moved}"
                );
                travelled += moved;
            }
            assert!(travelled > 0.5, "{seed}: stuck");
        }
    }
}

#[test]
fn a_random_spot_is_in_range_and_can_be_walked_to() {
    let mut distance = 0.0;
    for seed in seeds() {
        let mut dice = Dice::new(seed);
        let (yard, radius) = (Yard::new(&mut dice), between(&mut dice, 0.1, 1.2));
        let level = level_with(&yard.text, yard.mesh.as_bytes());
        let Some(from) = yard.free_point(&mut dice, radius) else { continue };
        let around = level.nearest(at(from[0], 0.0, from[1]));
        let to = flat(level.random_spot(around, len(9.0), len(radius), OPEN, &mut dice).position);
        assert!(apart(from, to) <= 9.01 && yard.clearance(to) > radius - WELD, "{seed}");
        assert!(yard.is_passable([from, to], radius - 0.02), "{seed}");
        distance += apart(from, to);
    }
    assert!(distance > 3.0 * seeds().end as f64, "{distance}");
}

/// Cells of 4 m on two storeys, with stairs, gates and jumps. A cell is `(x, z, storey)`.
#[test]
fn storeys_stairs_gates_and_jumps_connect_exactly_what_they_should() {
    let mut outcomes = [0; 2];
    for seed in seeds() {
        let mut dice = Dice::new(seed);
        let (mut text, mut cells, mut stairs, mut ways) =
            (String::new(), Vec::new(), Vec::new(), Vec::new());
        for (x, z) in (0..25).map(|index| (index % 5, index / 5)) {
            let (left, near) = (x * 4, z * 4);
            if z % 2 == 0 && dice.below(4) == 0 {
                let ends = format!("from=\"{left} 0 {0}\" to=\"{1} 3 {0}\"", near + 2, left + 4);
                writeln!(text, "stairs {ends} width=4").unwrap();
                stairs.push([(x - 1, z, 0), (x + 1, z, 1)]);
                continue;
            }
            for storey in (0..2).filter(|_| dice.below(10) < 7) {
                let y = storey * 3;
                writeln!(text, "floor \"{left} {y} {near}\" \"{} {y} {}\"", left + 4, near + 4)
                    .unwrap();
                cells.push((x, z, storey));
            }
        }
        let centre =
            |(x, z, storey): (i32, i32, i32)| format!("{} {} {}", x * 4 + 2, storey * 3, z * 4 + 2);
        let sideways = cells
            .iter()
            .flat_map(|&(x, z, y)| [(x + 1, z, y), (x, z + 1, y)].map(|to| [(x, z, y), to]));
        for [a, b] in sideways.chain(stairs).filter(|way| way.iter().all(|end| cells.contains(end)))
        {
            let is_gated = b == (a.0 + 1, a.1, a.2) && dice.below(4) == 0;
            let is_closed = is_gated && dice.below(3) > 0;
            if is_gated {
                let [from, to] =
                    [0, 4].map(|z| format!("\"{} {} {}\"", b.0 * 4, b.2 * 3, b.1 * 4 + z));
                writeln!(
                    text,
                    "obstacle {from} radius=0.4 height=2; obstacle {to} radius=0.4 height=2"
                )
                .unwrap();
                let closed = if is_closed { "yes" } else { "no" };
                writeln!(text, "gate g{}-{}-{} from={from} to={to} closed={closed}", a.0, a.1, a.2)
                    .unwrap();
            }
            ways.extend([[a, b], [b, a]].into_iter().filter(|_| !is_closed));
        }
        let mut any = || cells[dice.below(cells.len() as u32) as usize];
        for [a, b] in [[any(), any()], [any(), any()]] {
            writeln!(text, "jump from=\"{}\" to=\"{}\"", centre(a), centre(b)).unwrap();
            ways.push([a, b]);
        }
        let level = level(&text);
        for [from, to] in [(); 6].map(|()| [any(), any()]) {
            let mut reached = vec![from];
            while let Some([_, next]) =
                ways.iter().find(|[a, b]| reached.contains(a) && !reached.contains(b))
            {
                reached.push(*next);
            }
            let point = |(x, z, storey): (i32, i32, i32)| {
                Vec3::ground(x * 4 + 2, z * 4 + 2) + Vec3::up(Len::metres(storey * 3))
            };
            let mut traveller = Traveller::new(&level, point(from), len(0.5));
            let (end, _) = traveller.go(point(to));
            let expected =
                if reached.contains(&to) { Way::Arrived } else { Way::GaveUp(GiveUp::NoPath) };
            assert_eq!(
                end, expected,
                "{seed}: {from:?} to {to:?}, at {:?}\n{text}",
                traveller.body.spot
            );
            assert_eq!(
                traveller.body.position().within(point(to), len(0.03)),
                reached.contains(&to)
            );
            outcomes[usize::from(reached.contains(&to))] += 1;
        }
    }
    assert!(outcomes.iter().all(|count| *count > 100), "{outcomes:?}");
}

#[test]
fn any_tangle_of_floors_gives_a_sound_level_or_an_error_at_a_line() {
    let mut built = 0;
    for seed in seeds() {
        let (mut dice, mut text) = (Dice::new(seed), String::from("floor \"0 0\" \"8 8\"\n"));
        // Near a coarse grid, where edges all but coincide.
        let noise = [0.0, 0.004, 0.02, 1.0][dice.below(4) as usize];
        for _ in 0..2 + dice.below(8) {
            let part = dice.below(6);
            let mut axis = |steps, size| {
                f64::from(dice.below(steps)) * size + between(&mut dice, -1.0, 1.0) * noise
            };
            let [a, b, c] = [(); 3].map(|()| {
                format!("\"{:.4} {:.4} {:.4}\"", axis(5, 2.0), axis(3, 1.1), axis(5, 2.0))
            });
            let line = match part {
                0 | 1 => format!("floor {a} {b} {c} walls=2"),
                2 => format!("ramp from={a} to={b} width=2 solid=yes"),
                3 => format!("ramp from={a} to={b} width=4"),
                4 => format!("wall {a} {b} {c}"),
                _ => format!("obstacle {a} radius=1 sides=4"),
            };
            if checked(&format!("size 40; {line}"), b"").pack.is_some() {
                writeln!(text, "{line}").unwrap();
            }
        }
        let Checked { pack, diagnostics, .. } = checked(&text, b"");
        assert!(diagnostics.all().iter().all(|told| told.line > 0), "{diagnostics}");
        let Some(level) = pack.as_ref().map(|pack| &pack.data().levels.rows()[0]) else { continue };
        let mut traveller = Traveller::new(level, Vec3::ground(1, 1), len(0.3));
        (0..200).for_each(|_| _ = traveller.step(Vec3::ground(7, 7), Len::ZERO));
        built += 1;
    }
    assert!(built * 10 >= seeds().end * 9, "{built}");
}
