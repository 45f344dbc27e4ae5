//! A generated town of houses, fences, yards full of crates and open squares, as the compiler makes it.

use std::fmt::Write;

use aggro_sim::dice::Dice;
use aggro_sim::level::{Level, Spot};
use aggro_sim::math::{Len, Vec3};

/// The blocks along each side of the town, and the metres along each side of a block.
const BLOCKS: u32 = 21;
const BLOCK: u32 = 24;

struct Plan {
    text: String,
    dice: Dice,
}

impl Plan {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.dice.below(1000)) / 1000.0
    }

    fn obstacle(&mut self, corners: [[f64; 2]; 4]) {
        let corners = corners.map(|[x, z]| format!(r#""{x:.2} {z:.2}""#));
        writeln!(self.text, "obstacle {}", corners.join(" ")).unwrap();
    }

    /// A wall that runs along an axis, with a doorway of 2 m if it `has_door`.
    fn wall(&mut self, from: [f64; 2], axis: usize, length: f64, has_door: bool) {
        let door = self.between(1.5, length - 3.5);
        let (parts, whole) = ([[0.0, door], [door + 2.0, length]], [[0.0, length]]);
        for &[start, end] in if has_door { &parts[..] } else { &whole[..] } {
            let corners = [[start, 0.0], [end, 0.0], [end, 0.4], [start, 0.4]];
            self.obstacle(corners.map(|at| [from[0] + at[axis], from[1] + at[1 - axis]]));
        }
    }

    /// Four rooms, each with a door to the next, and two doors to the street.
    fn house(&mut self, [x, z]: [f64; 2]) {
        let first_door = self.dice.below(4);
        for side in 0..4 {
            let (axis, far) = (side as usize % 2, f64::from(side / 2) * 17.6);
            let from = [[x + 3.0, z + 3.0 + far], [x + 3.0 + far, z + 3.0]][axis];
            self.wall(from, axis, 18.0, (side + first_door) % 4 < 2);
            let half = f64::from(side / 2) * 9.0;
            self.wall(
                [[x + 3.0 + half, z + 11.8], [x + 11.8, z + 3.0 + half]][axis],
                axis,
                9.0,
                true,
            );
        }
    }

    /// Crates at any angle, each in one of sixteen plots with this chance in a hundred.
    fn crates(&mut self, [x, z]: [f64; 2], chance: u32) {
        for plot in 0..16 {
            if self.dice.below(100) < chance {
                let [x, z] = [(x, plot % 4), (z, plot / 4)]
                    .map(|(at, plot)| at + f64::from(plot) * 5.5 + self.between(3.2, 4.3));
                let (sin, cos) = self.between(0.0, std::f64::consts::PI).sin_cos();
                let [long, wide] = [self.between(0.6, 1.7), self.between(0.4, 0.9)];
                let corners = [[long, wide], [-long, wide], [-long, -wide], [long, -wide]];
                self.obstacle(corners.map(|[a, b]| [x + a * cos - b * sin, z + a * sin + b * cos]));
            }
        }
    }
}

pub fn level() -> Level {
    let mut plan = Plan { text: String::new(), dice: Dice::new(1) };
    for block in 0..BLOCKS * BLOCKS {
        let corner = [block % BLOCKS, block / BLOCKS].map(|at| f64::from(at * BLOCK));
        match plan.dice.below(10) {
            0..3 => plan.house(corner),
            3 => plan.crates(corner, 10),
            _ => plan.crates(corner, 75),
        }
        for axis in 0..2 {
            if plan.dice.below(4) == 0 && corner[1 - axis] > 0.0 {
                plan.wall(corner, axis, f64::from(BLOCK) + 0.4, false);
            }
        }
    }
    let (side, obstacles) = (BLOCKS * BLOCK, plan.text);
    let text = format!(
        r#"pack format=2
brain still {{ idle for=1 }}
enemy post {{ brain still }}
encounter visit {{ entrance 1 1 }}
level town {{
floor "0 0" "{side} {side}"
{obstacles}}}"#
    );
    let pack = aggro_pack::from_kdl(&text, &Default::default());
    let pack = pack.unwrap_or_else(|faults| panic!("{faults}"));
    pack.data().levels.rows()[0].clone()
}

/// A random place on the floor.
pub fn place(level: &Level, dice: &mut Dice) -> Spot {
    let mut axis =
        || Len::from_raw(dice.below(BLOCKS * BLOCK * Len::metres(1).raw() as u32) as i32);
    let tries = std::iter::repeat_with(|| Vec3::new(axis(), Len::metres(1), axis()));
    tries.take(1000).find_map(|at| level.floor_under(at)).expect("most of the town is floor")
}
