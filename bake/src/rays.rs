//! Rays against the level's own triangles.

use std::cell::{Cell, OnceCell};

use aggro_sim::level::{Bounds, Tree};

use crate::Error;
use crate::geometry::{Point, Triangle, cross, dot, minus, position};

/// Triangles that the rays of one bake are tested against.
const MAX_TESTS: u64 = 200_000_000;

/// The side of a face that a ray meets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
}

pub struct Rays<'a> {
    triangles: &'a [Triangle],
    tree: OnceCell<Tree>,
    tests: Cell<u64>,
}

impl<'a> Rays<'a> {
    pub fn new(triangles: &'a [Triangle]) -> Rays<'a> {
        Rays { triangles, tree: OnceCell::new(), tests: Cell::new(0) }
    }

    /// The first face between two points. Of two faces that are back to back, the ray meets a front.
    pub fn cast(&self, from: Point, to: Point) -> Result<Option<Side>, Error> {
        let tree = self.tree.get_or_init(|| {
            Tree::new(&self.triangles.iter().map(|it| it.map(position)).collect::<Vec<_>>())
        });
        let (reach, span) = (Bounds::around([from, to].map(position)).grown(128), minus(to, from));
        let (length, mut first) = (dot(span, span).sqrt(), None::<(f64, Side)>);
        let test = |index: usize| {
            self.tests.set(self.tests.get() + 1);
            if let Some((share, side)) = meeting(self.triangles[index], from, span) {
                let distance = share * length + if side == Side::Back { 2.0 } else { 0.0 };
                first = first.filter(|known| known.0 <= distance).or(Some((distance, side)));
            }
        };
        tree.visit(|bounds| bounds.overlaps(&reach), test);
        match self.tests.get() {
            0..=MAX_TESTS => Ok(first.map(|(_, side)| side)),
            _ => Err(Error::TooIntricate),
        }
    }
}

/// How far along `span` a ray meets a triangle, and on which side.
fn meeting(triangle: Triangle, from: Point, span: Point) -> Option<(f64, Side)> {
    let [a, b, c] = triangle.map(|corner| minus(corner, from));
    let turns = [(a, b), (b, c), (c, a)].map(|(p, q)| dot(span, cross(p, q)));
    let facing = turns[0] + turns[1] + turns[2];
    let share = dot(a, cross(b, c)) / facing;
    (turns.iter().all(|turn| turn * facing >= 0.0) && (0.0..=1.0).contains(&share))
        .then_some((share, if facing < 0.0 { Side::Front } else { Side::Back }))
}
