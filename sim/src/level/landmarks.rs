//! The distances from a few far-flung doors to all the others, which steer a search round what blocks it.
//!
//! No way from a door to the goal can be shorter than a landmark's way to the goal, less its way to that
//! door. The distances are for a body of no width with every gate open, so that holds for any body.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::math::narrow;

const LANDMARKS: usize = 16;
/// Distances drop this many bits, so that a way of any length through a level fits.
const COARSE_BITS: u32 = 8;
const UNREACHED: i32 = i32::MAX;

/// How far one place is from each landmark.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bearings([i32; LANDMARKS]);

#[derive(Clone, Debug, Default)]
pub(super) struct Landmarks(Vec<Bearings>);

impl Landmarks {
    /// Measures a graph of `doors`. `onward` lists the doors that one leads to, each with a length.
    /// Each landmark is the door that is furthest from those before it, of those that `first` leads to.
    pub fn new<I: Iterator<Item = (u32, i64)>>(
        doors: usize,
        first: u32,
        onward: impl Fn(u32) -> I,
    ) -> Landmarks {
        let measure = |from: u32| {
            let mut distances = vec![UNREACHED; doors];
            let mut open = BinaryHeap::from([Reverse((0, from))]);
            distances[from as usize] = 0;
            while let Some(Reverse((distance, door))) = open.pop() {
                if distance > distances[door as usize] {
                    continue;
                }
                for (next, length) in onward(door) {
                    let distance = distance.saturating_add(narrow(length >> COARSE_BITS));
                    if distance < distances[next as usize] {
                        distances[next as usize] = distance;
                        open.push(Reverse((distance, next)));
                    }
                }
            }
            distances
        };
        let (mut all, mut nearest) =
            (vec![Bearings([UNREACHED; LANDMARKS]); doors], measure(first));
        for landmark in 0..LANDMARKS {
            let reached = nearest.iter().zip(0..).filter(|(distance, _)| **distance < UNREACHED);
            let distances = measure(reached.max().map_or(first, |(_, door)| door));
            for ((own, nearest), distance) in all.iter_mut().zip(&mut nearest).zip(distances) {
                (own.0[landmark], *nearest) = (distance, distance.min(*nearest));
            }
        }
        Landmarks(all)
    }

    /// The bearings of a goal, given each door that leads straight to it and the length of that way.
    pub fn locate(&self, doors: impl Iterator<Item = (u32, i64)>) -> Bearings {
        let mut goal = [UNREACHED; LANDMARKS];
        for (door, rest) in doors {
            for (least, own) in goal.iter_mut().zip(self.0[door as usize].0) {
                *least = own.saturating_add(narrow(rest >> COARSE_BITS)).min(*least);
            }
        }
        // A landmark with no way to the goal says nothing of it.
        Bearings(goal.map(|distance| if distance == UNREACHED { 0 } else { distance }))
    }

    /// A length that the way from a door to `goal` has at least.
    #[inline]
    pub fn bound(&self, door: u32, goal: &Bearings) -> i64 {
        let gaps = goal.0.iter().zip(&self.0[door as usize].0).map(|(goal, own)| goal - own);
        i64::from(gaps.fold(0, i32::max)) << COARSE_BITS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Len;

    #[test]
    fn a_bound_is_never_too_long_and_knows_that_a_way_leads_round() {
        // The doors are a ring, and the last two lie apart from it.
        const RING: u32 = 160;
        let metre = Len::metres(1).wide();
        let onward = |door: u32| {
            let steps = [1, RING - 1].into_iter().filter(move |_| door < RING);
            steps.map(move |step| ((door + step) % RING, metre))
        };
        let landmarks = Landmarks::new(RING as usize + 2, 0, onward);
        let (mut bounds, mut lengths) = (0, 0);
        for last in 0..RING {
            let goal = landmarks.locate([(last, metre)].into_iter());
            for door in 0..RING {
                let apart = last.abs_diff(door);
                let length = i64::from(apart.min(RING - apart) + 1) * metre;
                assert!(landmarks.bound(door, &goal) <= length, "{door} to {last}");
                (bounds, lengths) = (bounds + landmarks.bound(door, &goal), lengths + length);
            }
        }
        assert!(bounds * 10 > lengths * 9, "{bounds} of {lengths}");
        assert_eq!(landmarks.bound(0, &landmarks.locate([(RING, metre)].into_iter())), 0);
    }
}
