//! Finds the bodies near a place, at a cost that does not grow with the crowd.

use std::ops::RangeInclusive;

use crate::budget;
use crate::math::{Len, Vec3};
use crate::shape::Cylinder;

/// Bodies up to this radius have a layer of their own, so that a giant does not widen every search.
const SMALL: Len = Len::mm(750);
/// The most bodies that one search looks at in each layer, and the most cells along each axis.
const MAX_LOOKS: usize = 160;
const MAX_SPAN: i32 = 16;
/// Up to this many bodies share one cell, since looking at them all is quicker than finding a few.
const FEW: usize = 16;
/// How many of a row's bodies are listed at once, whether or not it has as many.
const BATCH: usize = 8;
/// How far a body may have come since it was given its cell.
const STALE: Len = Len::mm(120);

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    layers: [Layer; 2],
    /// The bodies in order of layer and cell, so that a row of cells is one run of memory.
    discs: Vec<Disc>,
    /// Where each body is in `discs`.
    places: Vec<u32>,
    /// Where in `discs` the bodies are that the latest search looked at, and what it found.
    listed: Vec<u32>,
    found: Vec<Found>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Disc {
    x: Len,
    z: Len,
    radius: Len,
    body: u32,
}

/// A body that a search has found. The nearer sorts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Found(i64);

/// Square cells that wrap round, so that a level of any size needs only two cells for each body.
#[derive(Clone, Debug, Default)]
struct Layer {
    count: usize,
    widest: Len,
    /// A cell is two to this power across, in raw units.
    shift: u32,
    /// The cells along each axis, which is a power of two.
    side: i32,
    /// Where each cell's bodies begin in `discs`, and then where the last cell's end.
    starts: Vec<u32>,
}

impl Layer {
    #[inline]
    fn cell(&self, x: i32, z: i32) -> usize {
        ((x & (self.side - 1)) * self.side + (z & (self.side - 1))) as usize
    }

    #[inline]
    fn span(&self, centre: Len, reach: Len) -> RangeInclusive<i32> {
        let (middle, most) = (centre.raw() >> self.shift, self.side.min(MAX_SPAN));
        ((centre - reach).raw() >> self.shift).max(middle - (most - 1) / 2)
            ..=((centre + reach).raw() >> self.shift).min(middle + most / 2)
    }

    /// Fills the front of `listed` from the cells within `extent` of a place, and says how much of it.
    #[inline]
    fn list(&self, at: Vec3, extent: Len, listed: &mut [u32]) -> usize {
        let (rows, row, mut looks) = (self.span(at.x, extent), self.span(at.z, extent), 0);
        let [row_count, cells] =
            [&rows, &row].map(|it| (it.end() - it.start() + 1).max(0) as usize);
        let (side, first, starts) =
            (self.side as usize, self.cell(0, *row.start()), &self.starts[..]);
        let mut look_at = |from: usize, to: usize| {
            let (mut place, mut next) = (starts[from], looks);
            looks = MAX_LOOKS.min(looks + (starts[to] - place) as usize);
            loop {
                let batch: [u32; BATCH] = std::array::from_fn(|at| place + at as u32);
                listed[next..next + BATCH].copy_from_slice(&batch);
                (place, next) = (place + BATCH as u32, next + BATCH);
                if next >= looks {
                    break;
                }
            }
        };
        for x in *rows.start()..rows.end() + 1 {
            let base = self.cell(x, 0);
            look_at(base + first, base + side.min(first + cells));
            if first + cells > side {
                look_at(base, base + first + cells - side);
            }
        }
        budget::spend(looks / 2 + row_count * cells / 4);
        looks
    }
}

impl Grid {
    pub fn fill(&mut self, bodies: impl Iterator<Item = Cylinder> + Clone) {
        self.layers.iter_mut().for_each(|layer| (layer.count, layer.widest) = (0, Len::ZERO));
        for body in bodies.clone() {
            let layer = &mut self.layers[usize::from(body.radius > SMALL)];
            (layer.count, layer.widest) = (layer.count + 1, layer.widest.max(body.radius));
        }
        for layer in &mut self.layers {
            layer.shift = (layer.widest * 2).max(Len::metres(1)).raw().ilog2();
            let side = (2 * layer.count).isqrt().next_power_of_two().max(16) as i32;
            layer.side = if layer.count > FEW { side } else { 1 };
            layer.starts.clear();
            layer.starts.resize((layer.side * layer.side) as usize + 1, 0);
        }
        // This is a counting sort, during which `places` holds each body's cell.
        self.places.clear();
        for Cylinder { feet, radius, .. } in bodies.clone() {
            let layer = &mut self.layers[usize::from(radius > SMALL)];
            let cell = layer.cell(feet.x.raw() >> layer.shift, feet.z.raw() >> layer.shift);
            layer.starts[cell] += 1;
            self.places.push(cell as u32);
        }
        let mut total = 0;
        for layer in &mut self.layers {
            for start in &mut layer.starts {
                total += *start;
                *start = total;
            }
        }
        self.discs.resize(self.places.len(), Disc::default());
        for ((body, place), Cylinder { feet, radius, .. }) in
            (0..).zip(&mut self.places).zip(bodies)
        {
            let start = &mut self.layers[usize::from(radius > SMALL)].starts[*place as usize];
            *start -= 1;
            *place = *start;
            self.discs[*place as usize] = Disc { x: feet.x, z: feet.z, radius, body };
        }
        self.listed.resize(MAX_LOOKS + BATCH, 0);
        self.found.resize(2 * MAX_LOOKS, Found::default());
    }

    /// Reads a word of each row that a search close round a body reads.
    #[inline]
    pub fn preload(&self, body: usize, Cylinder { feet, radius, .. }: Cylinder) -> u32 {
        let layer = &self.layers[usize::from(radius > SMALL)];
        let (x, z) = (feet.x.raw() >> layer.shift, feet.z.raw() >> layer.shift);
        let first = |x| self.discs.get(layer.starts[layer.cell(x, z)] as usize);
        (x - 1..x + 2).filter_map(first).fold(self.places[body], |sum, disc| sum ^ disc.body)
    }

    /// Notes where a body now stands. It keeps its cell.
    #[inline]
    pub fn shift(&mut self, body: usize, feet: Vec3) {
        let disc = &mut self.discs[self.places[body] as usize];
        (disc.x, disc.z) = (feet.x, feet.z);
    }

    /// The bodies whose edge is within `reach` of a circle, seen from above, nearest first.
    #[inline]
    pub fn around(
        &mut self,
        at: Vec3,
        radius: Len,
        reach: Len,
        except: Option<usize>,
    ) -> impl Iterator<Item = usize> {
        let count = self.search(at, radius, reach, except.map_or(u32::MAX, |body| body as u32));
        let found = &mut self.found[..count];
        found.sort_unstable();
        found.iter().map(|found| found.0 as u32 as usize)
    }

    /// Fills the front of `found`, and says how much of it. The bodies of all rows are listed first and
    /// tested in one loop, since a loop for each row would miss a branch at its end.
    fn search(&mut self, at: Vec3, radius: Len, reach: Len, except: u32) -> usize {
        let (listed, found, mut count) = (&mut self.listed[..], &mut self.found[..], 0);
        let discs = &self.discs[..];
        for layer in self.layers.iter().filter(|layer| layer.count > 0) {
            let looks = layer.list(at, radius + reach + layer.widest + STALE, listed);
            // Each body is written and only a near one is kept, so the loop has no branch to miss.
            for place in &listed[..looks] {
                let disc = &discs[*place as usize];
                let square =
                    |a: Len, b: Len| i64::from(a.raw().wrapping_sub(b.raw())).pow(2) as u64;
                let apart = square(disc.x, at.x) + square(disc.z, at.z);
                let touch = radius.wide() + disc.radius.wide();
                let gap = (apart as i64).wrapping_sub(touch * touch) >> 16;
                found[count] = Found(gap << 32 | i64::from(disc.body));
                let is_near = apart <= ((touch + reach.wide()) as u64).wrapping_pow(2);
                count += usize::from(is_near & (disc.body != except));
            }
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    #[test]
    fn a_search_gives_each_body_in_reach_once_with_the_nearest_first() {
        let (mut dice, mut grid) = (Dice::new(1), Grid::default());
        for (count, spread) in [(2000, 60), (10, 5), (100, 20)] {
            let mut body = |index: i32| Cylinder {
                feet: dice.in_disc(Len::metres(spread)),
                radius: if index % 50 == 0 { Len::metres(3) } else { Len::mm(300) },
                height: Len::metres(1),
            };
            let mut bodies: Vec<_> = (0..count).map(&mut body).collect();
            grid.fill(bodies.iter().copied());
            for (index, body) in bodies.iter_mut().enumerate() {
                body.feet += dice.in_disc(Len::mm(110));
                grid.shift(index, body.feet);
            }
            for from in &bodies {
                let reach = Len::metres(3);
                let mut found: Vec<_> = grid.around(from.feet, Len::ZERO, reach, None).collect();
                assert!(found.iter().map(|it| bodies[*it]).is_sorted_by_key(|it| {
                    (from.feet.distance_squared(it.feet) as i64 - it.radius.squared() as i64) >> 16
                }));
                found.sort_unstable();
                let is_near =
                    |it: &usize| from.feet.within(bodies[*it].feet, reach + bodies[*it].radius);
                assert_eq!(found, (0..bodies.len()).filter(is_near).collect::<Vec<_>>());
            }
        }
    }
}
