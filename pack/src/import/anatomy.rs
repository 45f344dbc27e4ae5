//! Guesses a body's size, its parts and what it strikes with, from its bones' names and its vertices.

use std::collections::BTreeMap;

use aggro_model::math::{Point, add, dot, length, lerp, scaled, sub, unit};
use aggro_model::{Flesh, Model, NodeId};
use aggro_sim::content::MAX_PARTS;

use super::words::{CARRIED, WEAPON, says};

/// Vertices that are measured. A model with more is sampled evenly.
const MAX_MEASURED: usize = 100_000;
/// Weapons and limbs that are tried in each clip.
const MAX_STRIKERS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Body,
    Head,
    Tail,
    Wing,
    Arm,
    Leg,
    Weapon,
    Carried,
}

const NAMES: [(Sort, &str); 7] = [
    (Sort::Weapon, WEAPON),
    (Sort::Carried, CARRIED),
    (Sort::Head, "head skull"),
    (Sort::Tail, "tail*"),
    (Sort::Wing, "wing*"),
    (Sort::Leg, "leg upleg upperleg lowerleg thigh* shin calf foot toe*"),
    (Sort::Arm, "arm upperarm lowerarm forearm hand wrist"),
];

/// A point that follows a bone, in the file's units along that bone's axes.
#[derive(Clone, Copy, PartialEq)]
pub struct Anchor {
    pub bone: NodeId,
    pub offset: Point,
}

/// A capsule, or a sphere if its ends are the same.
#[derive(Clone)]
pub struct Rod {
    pub sort: Sort,
    pub name: String,
    pub ends: [Anchor; 2],
    pub radius: f64,
}

/// Lengths are in the file's units.
pub struct Anatomy {
    pub radius: f64,
    pub height: f64,
    pub parts: Vec<Rod>,
    /// Each has its tip as its second end.
    pub strikers: Vec<Rod>,
}

/// Fits shapes to one model.
struct Fitter<'m>(&'m Model);

impl Anatomy {
    /// With a `weapon`, nothing else strikes.
    pub fn of(model: &Model, weapon: Option<NodeId>) -> Result<Anatomy, aggro_model::Error> {
        let (fitter, mut flesh) = (Fitter(model), model.flesh()?);
        if flesh.is_empty() {
            flesh.extend(
                model.bones().map(|node| Flesh { position: model.rest(node).origin, node }),
            );
        }
        let (mut owners, mut groups) = (BTreeMap::new(), BTreeMap::<_, Vec<Flesh>>::new());
        for vertex in flesh.iter().step_by(flesh.len().div_ceil(MAX_MEASURED).max(1)) {
            let owner = *owners.entry(vertex.node).or_insert_with(|| fitter.owner(vertex.node));
            groups.entry(owner).or_default().push(*vertex);
        }
        let of = |sorts: &'static [Sort]| {
            let groups = groups.iter().filter(|((sort, _), _)| sorts.contains(sort));
            groups.flat_map(|(_, flesh)| flesh).map(|it| it.position)
        };
        let upright = || of(&[Sort::Body, Sort::Head, Sort::Leg]);
        let height = upright().map(|at| at[1]).fold(0.0, f64::max);
        let (low, high) = bounds(upright());
        let radius = ((high[0] - low[0]).min(high[2] - low[2]) / 2.0).max(height / 8.0);

        let (mut parts, mut strikers) = (Vec::new(), Vec::new());
        for (&(sort, top), flesh) in &groups {
            if sort < Sort::Weapon && parts.len() < MAX_PARTS {
                parts.push(fitter.part(sort, top, flesh, height));
            }
            let Some(top) = top.filter(|_| strikers.len() < MAX_STRIKERS) else { continue };
            match sort {
                Sort::Weapon => strikers.push(fitter.weapon(top, flesh, height)),
                Sort::Head | Sort::Tail | Sort::Arm | Sort::Leg => {
                    strikers.extend(parts.last().filter(|it| it.sort == sort).cloned());
                }
                Sort::Body | Sort::Wing | Sort::Carried => {}
            }
        }
        if let Some(bone) = weapon {
            strikers.retain(|it| {
                it.sort == Sort::Weapon && model.ancestry(it.ends[0].bone).any(|it| it == bone)
            });
            if strikers.is_empty() {
                flesh.retain(|it| model.ancestry(it.node).any(|it| it == bone));
                strikers.push(fitter.weapon(bone, &flesh, height));
            }
        }
        Ok(Anatomy { radius, height, parts, strikers })
    }
}

pub fn bounds(points: impl Iterator<Item = Point>) -> (Point, Point) {
    let grown = |(low, high): (Point, Point), (at, _): (Point, Point)| {
        (std::array::from_fn(|n| low[n].min(at[n])), std::array::from_fn(|n| high[n].max(at[n])))
    };
    points.map(|at| (at, at)).reduce(grown).unwrap_or_default()
}

fn centre(points: impl Iterator<Item = Point>) -> Point {
    let (low, high) = bounds(points);
    lerp(low, high, 0.5)
}

/// The distance from the segment within which most of `flesh` lies.
fn girth(flesh: &[Flesh], from: Point, to: Point) -> f64 {
    let along = sub(to, from);
    let gap = |it: &Flesh| {
        let share = dot(sub(it.position, from), along) / dot(along, along).max(1e-12);
        length(sub(it.position, lerp(from, to, share.clamp(0.0, 1.0))))
    };
    let mut gaps: Vec<_> = flesh.iter().map(gap).collect();
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len() * 2 / 3).copied().unwrap_or(0.0)
}

impl Fitter<'_> {
    fn sort(&self, node: NodeId) -> Option<Sort> {
        let sort = NAMES.iter().find(|(_, words)| says(self.0.name(node), words))?.0;
        // A rigid piece such as a helmet goes with its bone, unless it is carried.
        (self.bone(node) == node || sort >= Sort::Weapon).then_some(sort)
    }

    /// The bone that moves a node.
    fn bone(&self, node: NodeId) -> NodeId {
        self.0.ancestry(node).find(|it| self.0.is_joint(*it)).unwrap_or(node)
    }

    /// The limb or the thing that a node is in, and the node at which that begins.
    fn owner(&self, node: NodeId) -> (Sort, Option<NodeId>) {
        let named = || self.0.ancestry(node).filter_map(|it| Some((self.sort(it)?, it)));
        match named().next() {
            None => (Sort::Body, None),
            // Several weapons can hang from one bone, for the game to choose among.
            Some((Sort::Weapon, top)) if !self.0.is_joint(top) => (Sort::Weapon, Some(top)),
            Some((sort, _)) => (sort, named().filter(|it| it.0 == sort).last().map(|it| it.1)),
        }
    }

    fn anchor(&self, node: NodeId, at: Point) -> Anchor {
        let bone = self.bone(node);
        Anchor { bone, offset: self.0.rest(bone).measure(at) }
    }

    fn part(&self, sort: Sort, top: Option<NodeId>, flesh: &[Flesh], height: f64) -> Rod {
        let (origin, points) =
            (|node| self.0.rest(self.bone(node)).origin, || flesh.iter().map(|it| it.position));
        let (middle, (low, high)) = (centre(points()), bounds(points()));
        let size = sub(high, low);
        let (ends, radius) = match top {
            Some(top) if sort == Sort::Head => {
                ([self.anchor(top, middle); 2], (size[0] + size[1] + size[2]) / 6.0)
            }
            Some(top) => {
                let reach = |node: &NodeId| length(sub(origin(*node), origin(top)));
                let last =
                    flesh.iter().map(|it| it.node).max_by(|a, b| reach(a).total_cmp(&reach(b)));
                let last = last.unwrap_or(top);
                let (from, toward) = (
                    origin(top),
                    centre(flesh.iter().filter(|it| it.node == last).map(|it| it.position)),
                );
                let along = unit(sub(toward, from));
                let reach = points().map(|at| dot(sub(at, from), along)).fold(0.0, f64::max);
                let radius = girth(flesh, from, add(from, scaled(along, reach)));
                let to = add(from, scaled(along, (reach - radius).max(0.0)));
                ([self.anchor(top, from), self.anchor(last, to)], radius)
            }
            None => {
                // An upright trunk can be wider than it is tall, but a beast's lies along z.
                let axis = if size[2] > size[1] { 2 } else { 1 };
                let radius = (size[0] + size[3 - axis]) / 4.0;
                let mut half = [0.0; 3];
                half[axis] = (size[axis] / 2.0 - radius).max(0.0);
                let end = |at: Point| {
                    let gap = |node: &NodeId| length(sub(origin(*node), at));
                    let nearest =
                        flesh.iter().map(|it| it.node).min_by(|a, b| gap(a).total_cmp(&gap(b)));
                    self.anchor(nearest.unwrap_or(flesh[0].node), at)
                };
                ([end(sub(middle, half)), end(add(middle, half))], radius)
            }
        };
        // A model faces +z, so +x is its left.
        let side = match middle[0] / height {
            _ if sort < Sort::Wing => "",
            0.0.. => "left-",
            _ => "right-",
        };
        let name = format!("{side}{sort:?}").to_lowercase();
        Rod { sort, name, ends, radius: radius.max(height / 25.0) }
    }

    fn weapon(&self, top: NodeId, flesh: &[Flesh], height: f64) -> Rod {
        let grip = self.0.rest(self.bone(top));
        let (low, high) = bounds(flesh.iter().map(|it| grip.measure(it.position)));
        let longest = |axis: &usize| high[*axis].max(-low[*axis]);
        let axis = (0..3).max_by(|a, b| longest(a).total_cmp(&longest(b))).unwrap_or(1);
        let across =
            (0..3).filter(|it| *it != axis).map(|it| high[it] - low[it]).sum::<f64>() / 4.0;
        let radius = across.max(height / 12.0);
        let mut tip = [0.0; 3];
        tip[axis] = if high[axis] >= -low[axis] { 1.0 } else { -1.0 };
        let tip = scaled(tip, (longest(&axis) - radius / 2.0).max(0.0));
        let ends = [[0.0; 3], tip].map(|offset| Anchor { bone: self.bone(top), offset });
        Rod { sort: Sort::Weapon, name: self.0.name(top).to_owned(), ends, radius }
    }
}
