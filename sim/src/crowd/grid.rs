//! Finds the bodies near a place, at a cost that does not grow with the crowd.

use crate::budget;
use crate::math::{Len, Vec3};
use crate::shape::Cylinder;

/// Bodies up to this radius have a layer of their own, so that a giant does not widen every search.
const SMALL: Len = Len::mm(750);
/// The most bodies that one search looks at in each layer, and the most cells along each axis.
const MAX_LOOKS: usize = 160;
const MAX_SPAN: i32 = 16;
const END: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    layers: [Layer; 2],
    /// For each body, the next in its cell.
    next: Vec<u32>,
}

/// Square cells that wrap round, so that a level of any size needs only two cells for each body.
#[derive(Clone, Debug, Default)]
struct Layer {
    count: usize,
    widest: Len,
    /// A cell is two to this power across, in raw units.
    shift: u32,
    /// The cells along each axis, which is a power of two.
    side: i32,
    /// The first body in each cell.
    first: Vec<u32>,
}

impl Layer {
    fn cell(&self, x: i32, z: i32) -> usize {
        ((x & (self.side - 1)) * self.side + (z & (self.side - 1))) as usize
    }

    fn span(&self, centre: Len, reach: Len) -> std::ops::RangeInclusive<i32> {
        let (middle, half) = (centre.raw() >> self.shift, self.side.min(MAX_SPAN) / 2);
        ((centre - reach).raw() >> self.shift).max(middle - half + 1)
            ..=((centre + reach).raw() >> self.shift).min(middle + half)
    }
}

impl Grid {
    pub fn fill(&mut self, bodies: impl Iterator<Item = Cylinder> + Clone) {
        self.layers.iter_mut().for_each(|layer| (layer.count, layer.widest) = (0, Len::ZERO));
        for body in bodies.clone() {
            let layer = &mut self.layers[usize::from(body.radius > SMALL)];
            (layer.count, layer.widest) = (layer.count + 1, layer.widest.max(body.radius));
        }
        for layer in self.layers.iter_mut().filter(|layer| layer.count > 0) {
            layer.shift = (layer.widest * 2).max(Len::metres(1)).raw().ilog2();
            layer.side = (2 * layer.count).isqrt().next_power_of_two().max(16) as i32;
            layer.first.clear();
            layer.first.resize((layer.side * layer.side) as usize, END);
        }
        self.next.clear();
        for (index, Cylinder { feet, radius, .. }) in (0..).zip(bodies) {
            let layer = &mut self.layers[usize::from(radius > SMALL)];
            let cell = layer.cell(feet.x.raw() >> layer.shift, feet.z.raw() >> layer.shift);
            self.next.push(std::mem::replace(&mut layer.first[cell], index));
        }
    }

    /// Visits each body whose edge was within `reach` of `at`, and some that were further away.
    #[inline]
    pub fn around(&self, at: Vec3, reach: Len, mut visit: impl FnMut(usize)) {
        for layer in self.layers.iter().filter(|layer| layer.count > 0) {
            let (reach, mut looks, mut cells) = (reach + layer.widest, 0, 0);
            for x in layer.span(at.x, reach) {
                for z in layer.span(at.z, reach) {
                    let mut body = layer.first[layer.cell(x, z)];
                    while body != END && looks < MAX_LOOKS {
                        visit(body as usize);
                        (body, looks) = (self.next[body as usize], looks + 1);
                    }
                    cells += 1;
                }
            }
            budget::spend(looks / 2 + cells / 4);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    #[test]
    fn a_search_visits_each_body_in_reach_once() {
        let (mut dice, mut grid) = (Dice::new(1), Grid::default());
        let mut body = |index: i32| Cylinder {
            feet: dice.in_disc(Len::metres(60)),
            radius: if index % 50 == 0 { Len::metres(3) } else { Len::mm(300) },
            height: Len::metres(1),
        };
        let bodies: Vec<_> = (0..2000).map(&mut body).collect();
        grid.fill(bodies.iter().copied());
        for from in &bodies {
            let (reach, mut visits) = (Len::metres(3), vec![0; bodies.len()]);
            grid.around(from.feet, reach, |index| visits[index] += 1);
            for (other, visits) in bodies.iter().zip(visits) {
                let is_near = from.feet.within(other.feet, reach + other.radius);
                assert!(visits <= 1 && visits >= i32::from(is_near));
            }
        }
    }
}
