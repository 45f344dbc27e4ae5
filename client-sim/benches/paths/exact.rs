//! Shortest ways by A* on the visibility graph of a flat mesh's vertices. It shares
//! nothing with the search that it judges.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use aggro_sim::level::{LevelData, Spot};
use aggro_sim::math::Vec3;

use crate::{distance, flat};

/// A vertex, and how far away it is.
type Sighting = (u32, f64);

pub struct Graph<'a> {
    mesh: &'a LevelData,
    /// The triangle across each side of each triangle.
    pub neighbours: Vec<[Option<usize>; 3]>,
    /// What each vertex sees.
    sightings: Vec<Vec<Sighting>>,
}

/// Positive if `b` is to the left of `a`, as seen from `eye`.
fn turn(eye: Vec3, a: Vec3, b: Vec3) -> i64 {
    let (a, b) = (a - eye, b - eye);
    a.x.wide() * b.z.wide() - a.z.wide() * b.x.wide()
}

impl Graph<'_> {
    pub fn new(mesh: &LevelData) -> Graph<'_> {
        let sides = |&[a, b, c]: &[u32; 3]| [[a, b], [b, c], [c, a]];
        let all = mesh.triangles.iter().map(sides);
        let owned = all.clone().enumerate().flat_map(|(at, own)| own.map(|side| (side, at)));
        let owners: HashMap<_, _> = owned.collect();
        let neighbours = all.map(|own| own.map(|[a, b]| owners.get(&[b, a]).copied())).collect();
        let mut graph = Graph { mesh, neighbours, sightings: Vec::new() };
        let mut sightings = vec![Vec::new(); mesh.vertices.len()];
        for (triangle, corners) in mesh.triangles.iter().enumerate() {
            for corner in corners.map(|corner| corner as usize) {
                sightings[corner].extend(graph.look(mesh.vertices[corner], triangle, None).0);
            }
        }
        graph.sightings = sightings;
        graph
    }

    /// The vertices that an `eye` in a triangle sees through it, and whether it sees `goal`.
    fn look(&self, eye: Vec3, triangle: usize, goal: Option<Spot>) -> (Vec<Sighting>, bool) {
        let (mut seen, mut sees_goal) = (Vec::new(), false);
        let at = |vertex: u32| self.mesh.vertices[vertex as usize];
        let mut views = vec![(triangle, None::<[Vec3; 2]>)];
        while let Some((triangle, view)) = views.pop() {
            let is_seen = |point| {
                view.is_none_or(|[right, left]| {
                    turn(eye, right, point) >= 0 && turn(eye, left, point) <= 0
                })
            };
            sees_goal |= goal.is_some_and(|it| it.polygon() == triangle && is_seen(it.position));
            let corners = self.mesh.triangles[triangle];
            for side in 0..3 {
                let [a, b] = [side, (side + 1) % 3].map(|end| at(corners[end]));
                if is_seen(a) {
                    seen.push((corners[side], distance(flat(eye), flat(a))));
                }
                let [right, left] = view.unwrap_or([a, b]);
                let right = if turn(eye, right, a) > 0 { a } else { right };
                let left = if turn(eye, left, b) < 0 { b } else { left };
                if turn(eye, a, b) > 0 && turn(eye, right, left) > 0 {
                    let beyond = self.neighbours[triangle][side];
                    views.extend(beyond.map(|beyond| (beyond, Some([right, left]))));
                }
            }
        }
        seen.sort_unstable_by_key(|(vertex, _)| *vertex);
        seen.dedup();
        (seen, sees_goal)
    }

    /// The length of the shortest way, if there is any.
    pub fn shortest(&self, [from, to]: [Spot; 2]) -> Option<f64> {
        let (first, is_in_sight) = self.look(from.position, from.polygon(), Some(to));
        if is_in_sight {
            return Some(distance(flat(from.position), flat(to.position)));
        }
        let last: HashMap<_, _> =
            self.look(to.position, to.polygon(), None).0.into_iter().collect();
        let rest =
            |vertex: u32| distance(flat(self.mesh.vertices[vertex as usize]), flat(to.position));
        let (mut lengths, mut open) = (vec![f64::MAX; self.sightings.len()], BinaryHeap::new());
        let (mut gone, mut onward) = (0.0, &first);
        loop {
            for &(vertex, length) in onward {
                if gone + length < lengths[vertex as usize] {
                    lengths[vertex as usize] = gone + length;
                    // The bits of positive floats are in the order of their values.
                    open.push(Reverse(((gone + length + rest(vertex)).to_bits(), vertex)));
                }
            }
            let Reverse((_, vertex)) = open.pop()?;
            (gone, onward) = (lengths[vertex as usize], &self.sightings[vertex as usize]);
            if let Some(length) = last.get(&vertex) {
                return Some(gone + length);
            }
        }
    }
}
