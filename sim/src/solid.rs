//! Keeps a player out of the enemies that are solid.

use crate::math::{Len, Vec3};
use crate::shape::Cylinder;

/// The most solid bodies that one step is turned by. Past these a player stays where they were.
const MAX_TURNS: usize = 3;

/// Where a step of `walker` to `to` ends, sliding round each of `solids`. The step never grows, so
/// that it stays within the walker's speed. A walker whom a body has moved onto may leave it, and
/// gets no deeper.
pub fn slide(walker: Cylinder, to: Vec3, solids: impl Iterator<Item = Cylinder> + Clone) -> Vec3 {
    let from = walker.feet.flat();
    let mut step = to.flat() - from;
    for _ in 0..=MAX_TURNS {
        let blocks = |solid: &Cylinder| {
            let centre = solid.feet.flat();
            let nearest = from + step * centre.share_along(from, from + step);
            to.y < solid.feet.y + solid.height
                && solid.feet.y < to.y + walker.height
                && nearest.within(centre, solid.radius + walker.radius)
                && nearest.distance(centre) + Len::mm(1)
                    < from.distance(centre).min(solid.radius + walker.radius)
        };
        let Some(solid) = solids.clone().find(blocks) else {
            return Vec3 { y: to.y, ..from + step };
        };
        // The step keeps what runs along the surface, and as much of the rest as reaches the surface.
        let inward = solid.feet.flat() - from;
        let room = (inward.length() - solid.radius - walker.radius).max(Len::ZERO);
        let closing = Len::from_raw((step.dot(inward) / inward.length().wide().max(1)) as i32);
        step = step - inward.with_length(closing - room.min(closing));
    }
    Vec3 { y: to.y, ..from }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEAST: Cylinder =
        Cylinder { feet: Vec3::ZERO, radius: Len::metres(2), height: Len::metres(3) };

    fn walk(mut feet: Vec3, step: Vec3, solids: &[Cylinder]) -> impl Iterator<Item = Vec3> {
        (0..200).map(move |_| {
            let walker = Cylinder { feet, radius: Len::mm(400), height: Len::mm(1800) };
            let next = slide(walker, feet + step, solids.iter().copied());
            assert!(feet.within(next, step.length() + Len::mm(1)));
            feet = next;
            feet
        })
    }

    #[test]
    fn a_walker_goes_round_a_body_and_never_into_it() {
        let start = Vec3::new(Len::mm(300), Len::ZERO, Len::metres(-5));
        let path: Vec<_> =
            walk(start, Vec3::ground(0, 1).with_length(Len::mm(100)), &[BEAST]).collect();
        assert!(path.iter().all(|at| at.length() >= Len::mm(2395)));
        assert!(path[199].z > Len::metres(3));
    }

    #[test]
    fn a_walker_does_not_squeeze_between_two_bodies() {
        let pair = [-2, 2].map(|x| Cylinder { feet: Vec3::ground(x, 0), ..BEAST });
        let step = Vec3::ground(0, 1).with_length(Len::mm(100));
        assert!(walk(Vec3::ground(0, -5), step, &pair).all(|at| at.z < Len::metres(-1)));
    }

    #[test]
    fn a_walker_leaves_a_body_that_has_moved_onto_them_and_passes_over_its_head() {
        let step = Vec3::ground(0, 1).with_length(Len::mm(100));
        for start in
            [Vec3::ZERO, Vec3::ground(0, 1), Vec3::ground(0, -5) + Vec3::up(Len::metres(3))]
        {
            assert!(walk(start, step, &[BEAST]).last().unwrap().z > Len::metres(10));
        }
    }
}
