//! Replaces the stepped outlines of the cells with a few straight sides.
//!
//! Two sheets keep the same corners along their border, so their meshes join. No straightened side
//! crosses or touches another of its sheet.

use std::collections::{BTreeMap, HashSet};

use crate::Error;
use crate::outlines::{Corner, Outline};

/// How far a straight side may reach beyond the cells, toward a wall, and how far it may cut into them,
/// in cells. The steps of a slanting wall are up to √2 deep, so it can always be one side.
const GAIN: f64 = 0.8;
const LOSS: f64 = 1.42;
/// How many places along its outline a corner may slide in one round of polishing.
const SLIDE: usize = 8;
const POLISHINGS: usize = 3;
/// Sides are compared within squares of this many half cells.
const SQUARE: i64 = 64;
/// Corners and pairs of sides that are looked at in one bake.
const MAX_WORK: usize = 1_000_000_000;

/// Leaves out of each sheet's outlines the corners that are not needed.
pub fn straighten(all: &mut [Vec<Outline>]) -> Result<(), Error> {
    let junctions = all.iter().flatten().flatten().filter(|corner| corner.is_junction);
    let mut kept = Kept { ids: junctions.map(|corner| corner.id).collect(), work: 0 };
    for outline in all.iter().flatten() {
        kept.straighten(outline)?;
        kept.polish(outline)?;
    }
    // A corner that one sheet keeps changes its neighbour's outline too.
    loop {
        let before = kept.ids.len();
        for outlines in all.iter() {
            outlines.iter().try_for_each(|outline| kept.straighten(outline))?;
            kept.untangle(outlines)?;
        }
        if kept.ids.len() == before {
            break;
        }
    }
    all.iter_mut().flatten().for_each(|it| it.retain(|corner| kept.ids.contains(&corner.id)));
    Ok(())
}

/// The corners that the straightened outlines keep.
struct Kept {
    ids: HashSet<usize>,
    work: usize,
}

/// The part of an outline between two kept corners. `to` is counted on past the outline's end.
#[derive(Clone, Copy)]
struct Side<'a> {
    outline: &'a [Corner],
    from: usize,
    to: usize,
}

impl Side<'_> {
    fn corner(&self, index: usize) -> &Corner {
        &self.outline[index % self.outline.len()]
    }

    fn ends(&self) -> [[i64; 2]; 2] {
        [self.corner(self.from).at, self.corner(self.to).at]
    }

    /// How far each corner between the ends is from the straight side, where 1 is as far as is allowed.
    fn errors(&self) -> impl Iterator<Item = (usize, f64)> {
        let (a, b) = (self.corner(self.from).point(), self.corner(self.to).point());
        let line = [b[0] - a[0], b[2] - a[2]];
        let squared = (line[0] * line[0] + line[1] * line[1]).max(1e-9);
        (self.from + 1..self.to).map(move |index| {
            let corner = self.corner(index);
            let [x, y, z] = corner.point();
            let (x, z) = (x - a[0], z - a[2]);
            let share = ((x * line[0] + z * line[1]) / squared).clamp(0.0, 1.0);
            let off = [x - line[0] * share, z - line[1] * share];
            let is_gain = corner.follows_wall && line[0] * z - line[1] * x < 0.0;
            let aside = (off[0] * off[0] + off[1] * off[1]).sqrt();
            let above = (y - a[1] - (b[1] - a[1]) * share).abs();
            (index, (aside / if is_gain { GAIN } else { LOSS }).max(above / corner.slack))
        })
    }

    /// The first of the corners that are furthest from the straight side, if any is off it.
    fn worst(&self) -> Option<(usize, f64)> {
        let first = (self.from, 0.0);
        let worst = self.errors().fold(first, |a, b| if b.1 > a.1 + 1e-9 { b } else { a });
        (worst != first).then_some(worst)
    }

    /// The sum of the squared errors, unless one of them is too great.
    fn cost(&self) -> Option<f64> {
        self.errors().map(|(_, error)| (error <= 1.0).then_some(error * error)).sum()
    }
}

impl Kept {
    fn spend(&mut self, work: usize) -> Result<(), Error> {
        self.work += work;
        if self.work > MAX_WORK { Err(Error::TooIntricate) } else { Ok(()) }
    }

    fn sides<'a>(&self, outline: &'a [Corner]) -> Vec<Side<'a>> {
        let mut kept: Vec<usize> =
            (0..outline.len()).filter(|at| self.ids.contains(&outline[*at].id)).collect();
        kept.extend(kept.first().map(|first| first + outline.len()));
        kept.windows(2).map(|pair| Side { outline, from: pair[0], to: pair[1] }).collect()
    }

    /// Keeps corners until every side is near enough to the cells (Douglas and Peucker's method).
    fn straighten(&mut self, outline: &[Corner]) -> Result<(), Error> {
        self.spend(outline.len() * 8)?;
        if !outline.iter().any(|corner| self.ids.contains(&corner.id)) {
            self.ids.extend(outline.iter().min_by_key(|it| it.at).map(|it| it.id));
        }
        let mut pending = self.sides(outline);
        while let Some(side) = pending.pop() {
            self.spend(side.to - side.from)?;
            if let Some((at, _)) = side.worst().filter(|(_, error)| *error > 1.0) {
                self.ids.insert(side.corner(at).id);
                pending.extend([Side { to: at, ..side }, Side { from: at, ..side }]);
            }
        }
        Ok(())
    }

    /// Drops each corner of a wall that is not needed, and slides the rest to where they fit best.
    /// Without this, a slanting wall has kinks wherever it happened to be divided.
    fn polish(&mut self, outline: &[Corner]) -> Result<(), Error> {
        let count = outline.len();
        for _ in 0..POLISHINGS {
            let kept: Vec<usize> =
                self.sides(outline).iter().map(|side| side.from + count).collect();
            let (mut from, mut left) = (kept[kept.len() - 1] - count, kept.len());
            // The last corner comes before the first, which may have moved by then.
            let mut first = None;
            for (index, &at) in kept.iter().enumerate() {
                let to = kept.get(index + 1).copied().unwrap_or(first.unwrap_or(at) + count);
                let whole = Side { outline, from, to };
                let is_wall =
                    |at: usize| whole.corner(at).follows_wall && whole.corner(at + 1).follows_wall;
                let mut best = Some(at);
                if left > 3 && is_wall(at) && !whole.corner(at).is_junction {
                    self.spend((to - from) * (SLIDE * 2 + 2))?;
                    let cost = |at| {
                        Some(Side { to: at, ..whole }.cost()? + Side { from: at, ..whole }.cost()?)
                    };
                    let near = at.saturating_sub(SLIDE).max(from + 1)..(at + SLIDE + 1).min(to);
                    let costs =
                        near.filter(|at| is_wall(*at)).filter_map(|at| Some((cost(at)?, at)));
                    let slid = || costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(at, |(_, at)| at);
                    best = whole.cost().is_none().then(slid);
                    self.ids.remove(&whole.corner(at).id);
                    self.ids.extend(best.map(|at| whole.corner(at).id));
                }
                (from, first) = (best.unwrap_or(from), first.or(best));
                left -= usize::from(best.is_none());
            }
        }
        Ok(())
    }

    /// Keeps one more corner of each side that meets another, or whose outline has turned inside out.
    fn untangle(&mut self, outlines: &[Outline]) -> Result<(), Error> {
        let (mut squares, mut tangled) = (BTreeMap::<_, Vec<Side>>::new(), Vec::new());
        for outline in outlines {
            let sides = self.sides(outline);
            let whole = (0..outline.len()).map(|from| Side { outline, from, to: from + 1 });
            if turning(sides.iter().copied()) != turning(whole) {
                tangled.extend(&sides);
            }
            for side in sides {
                let [a, b] = side.ends();
                let range = |n: usize| a[n].min(b[n]) / SQUARE..=a[n].max(b[n]) / SQUARE;
                for square in range(0).flat_map(|x| range(1).map(move |z| (x, z))) {
                    self.spend(32)?;
                    squares.entry(square).or_default().push(side);
                }
            }
        }
        for sides in squares.values() {
            self.spend(sides.len() * sides.len())?;
            for (index, side) in sides.iter().enumerate() {
                for other in sides[..index].iter().filter(|it| meet(side.ends(), it.ends())) {
                    tangled.extend([*side, *other]);
                }
            }
        }
        for side in tangled {
            self.spend(side.to - side.from)?;
            self.ids.extend(side.worst().map(|(at, _)| side.corner(at).id));
        }
        Ok(())
    }
}

/// The sign of the area within some sides.
fn turning<'a>(sides: impl Iterator<Item = Side<'a>>) -> i64 {
    sides.map(|side| side.ends()).map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum::<i64>().signum()
}

/// Whether two segments have more in common than an end of each.
fn meet(first: [[i64; 2]; 2], second: [[i64; 2]; 2]) -> bool {
    let turn = |[a, b]: [[i64; 2]; 2], at: [i64; 2]| {
        ((b[0] - a[0]) * (at[1] - a[1]) - (b[1] - a[1]) * (at[0] - a[0])).signum()
    };
    let holds = |line @ [a, b]: [[i64; 2]; 2], at: [i64; 2]| {
        turn(line, at) == 0 && (a[0] - at[0]) * (b[0] - at[0]) + (a[1] - at[1]) * (b[1] - at[1]) < 0
    };
    let parts = |line, [a, b]: [[i64; 2]; 2]| turn(line, a) * turn(line, b) < 0;
    (parts(first, second) && parts(second, first))
        || second.iter().any(|end| holds(first, *end))
        || first.iter().any(|end| holds(second, *end))
        || first.iter().all(|end| second.contains(end))
}
