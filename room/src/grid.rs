//! Finds the bodies that are near a place, without looking at the others.

use crate::nearest::Viewpoint;

/// A cell is at least two to this power across, in centimetres: about 10 m.
const LEAST_CELL: u32 = 10;
/// Cells grow until they hold about this many places each, so a small room has only a few.
const PLACES_PER_CELL: usize = 8;

/// Numbered places on the ground, sorted into square cells.
#[derive(Default)]
pub(crate) struct Grid {
    /// The least x and z of any place.
    corner: [i64; 2],
    /// A cell is two to this power across.
    shift: u32,
    /// The cells along x and along z.
    size: [usize; 2],
    /// Where each cell's places begin, row by row, and then their end.
    starts: Vec<u32>,
    places: Vec<(Viewpoint, u32)>,
}

impl Grid {
    /// Holds these places instead, numbered from zero.
    pub fn fill(&mut self, places: impl Iterator<Item = Viewpoint> + Clone) {
        let (mut least, mut most, mut count) = ([i32::MAX; 2], [i32::MIN; 2], 0);
        for Viewpoint { x, z } in places.clone() {
            least = [least[0].min(x), least[1].min(z)];
            most = [most[0].max(x), most[1].max(z)];
            count += 1;
        }
        let size =
            |shift| [0, 1].map(|axis| (most[axis].abs_diff(least[axis]) >> shift) as usize + 1);
        let is_coarse = |shift: &u32| {
            size(*shift)[0].saturating_mul(size(*shift)[1]) <= 1 + count / PLACES_PER_CELL
        };
        self.shift = (LEAST_CELL..31).find(is_coarse).unwrap_or(31);
        (self.corner, self.size) = (least.map(i64::from), size(self.shift));

        self.starts.clear();
        self.starts.resize(self.size[0] * self.size[1] + 2, 0);
        for place in places.clone() {
            let cell = self.cell(place);
            self.starts[cell + 2] += 1;
        }
        for cell in 2..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        // Each cell's start is kept one further on, and has become the next cell's once it is full.
        self.places.reserve_exact(count.saturating_sub(self.places.len()));
        self.places.resize(count, Default::default());
        for (number, place) in (0..).zip(places) {
            let cell = self.cell(place);
            self.places[self.starts[cell + 1] as usize] = (place, number);
            self.starts[cell + 1] += 1;
        }
    }

    /// The column or the row that is nearest to a coordinate.
    fn line(&self, axis: usize, at: i64) -> usize {
        ((at - self.corner[axis]) >> self.shift).clamp(0, self.size[axis] as i64 - 1) as usize
    }

    fn cell(&self, place: Viewpoint) -> usize {
        self.line(1, place.z.into()) * self.size[0] + self.line(0, place.x.into())
    }

    /// The numbers of the places within a squared `range` of `eye`, in no particular order.
    pub fn within(&self, eye: Viewpoint, range: u64) -> impl Iterator<Item = usize> {
        let reach = range.isqrt() as i64;
        let span = move |axis, at: i32| {
            self.line(axis, i64::from(at) - reach)..self.line(axis, i64::from(at) + reach) + 1
        };
        let (columns, rows) =
            if self.places.is_empty() { (0..0, 0..0) } else { (span(0, eye.x), span(1, eye.z)) };
        let near = rows.flat_map(move |row| {
            let start = |column| self.starts[row * self.size[0] + column] as usize;
            &self.places[start(columns.start)..start(columns.end)]
        });
        near.filter(move |(place, _)| eye.squared_distance(*place) <= range)
            .map(|(_, number)| *number as usize)
    }
}

#[cfg(test)]
mod tests {
    use aggro_sim::dice::Dice;

    use super::*;

    #[test]
    fn a_grid_finds_exactly_what_a_scan_does() {
        let (mut dice, mut grid) = (Dice::new(1), Grid::default());
        assert_eq!(grid.within(Viewpoint::default(), 100).count(), 0);
        for (count, side) in [(2000, 400_000), (0, 9), (1, 9), (300, 1), (80, 6000), (900, 30_000)]
        {
            let mut place = |side: u32| {
                let [x, z] = [(); 2].map(|()| dice.below(side) as i32 - side as i32 / 2);
                Viewpoint { x, z }
            };
            let places: Vec<_> = (0..count).map(|_| place(side)).collect();
            grid.fill(places.iter().copied());
            for reach in (0..60).map(|step: u64| step.pow(3)) {
                let (eye, range) = (place(2 * side), reach * reach);
                let mut found: Vec<_> = grid.within(eye, range).collect();
                found.sort_unstable();
                let all = (0..count).filter(|at| eye.squared_distance(places[*at]) <= range);
                assert_eq!(found, all.collect::<Vec<_>>());
            }
        }
    }
}
