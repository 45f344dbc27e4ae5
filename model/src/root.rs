//! Root motion: the share of a clip's movement that carries the whole body somewhere else.
//!
//! The Godot addon's `in_place.gd` takes the same share out of what it draws, so it repeats these rules.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use crate::math::{Point, Transform, length, sub, turned};
use crate::{Clip, Model, NodeId};

/// A bone that rests higher than this share of the highest bone is not a root on the floor.
const FLOOR: f64 = 0.1;
/// Hips that end further than this share of their height from where they began have gone somewhere.
const STRIDE: f64 = 0.3;
/// Hips that end lower than this share of the height at which they began have fallen or sat down.
const UPRIGHT: f64 = 0.7;
/// Hips that end turned by more than this many radians have turned the body.
const TURN: f64 = 0.5;
/// Less than this, in the file's units or in radians, is an exporter's rounding.
const NOISE: f64 = 0.002;

/// The node whose movement is a clip's root motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    /// A node on the floor. All of its movement and all of its turn about y are the body's.
    Root(NodeId),
    /// A bone in the body. Its movement along the floor is the body's, and so is its turn if it ends
    /// turned. Its rise and fall, and a twist that it undoes, are part of the pose.
    Hips(NodeId),
}

/// Where a clip has carried the model's origin, and how far it has turned it from +z toward +x.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stance {
    pub origin: Point,
    pub yaw: f64,
}

impl Carrier {
    pub fn node(self) -> NodeId {
        let (Carrier::Root(node) | Carrier::Hips(node)) = self;
        node
    }
}

impl Stance {
    /// A point of the model, as seen by a body that stands here.
    pub fn sees(&self, point: Point) -> Point {
        turned(sub(point, self.origin), -self.yaw)
    }
}

/// The same angle within half a turn of zero.
fn wrapped(radians: f64) -> f64 {
    radians - TAU * (radians / TAU).round()
}

impl Model {
    /// The nodes that clips move: a skeleton's bones, or every node of a model made of rigid pieces.
    pub fn bones(&self) -> impl DoubleEndedIterator<Item = NodeId> {
        let is_skinned = !self.document.skins.is_empty();
        self.nodes().filter(move |it| !is_skinned || self.is_joint(*it))
    }

    fn floor(&self) -> f64 {
        FLOOR * self.bones().map(|it| self.rest(it).origin[1]).fold(0.0, f64::max)
    }

    /// What `node` would carry, which depends on whether it rests on the floor.
    pub fn carrier(&self, node: NodeId) -> Carrier {
        match self.rest(node).origin[1] > self.floor() + NOISE {
            true => Carrier::Hips(node),
            false => Carrier::Root(node),
        }
    }

    /// The nodes from the top of the scene down to the hips, following the branch with most bones.
    pub fn trunk(&self) -> Vec<NodeId> {
        let mut weights: BTreeMap<_, usize> = self.bones().map(|it| (it, 1)).collect();
        for (node, parent) in self.nodes().rev().filter_map(|it| Some((it, self.parent(it)?))) {
            *weights.entry(parent).or_default() += weights.get(&node).copied().unwrap_or(0);
        }
        let (weight, floor) = (|it: &NodeId| weights.get(it).copied().unwrap_or(0), self.floor());
        let is_hips = |node: NodeId| {
            let is_bone = self.is_joint(node) || self.document.skins.is_empty();
            is_bone && self.rest(node).origin[1] > floor + NOISE
        };
        let top = self.nodes().rev().filter(|it| self.parent(*it).is_none()).max_by_key(weight);
        let next = |node: &NodeId| {
            let heaviest = self.children(*node).rev().max_by_key(weight);
            // A branch with few of the bones is a limb.
            heaviest.filter(|it| !is_hips(*node) && 3 * weight(it) >= weight(node).max(1))
        };
        std::iter::successors(top, next).collect()
    }

    /// What carries the body in a clip, given the model's [`trunk`](Model::trunk): the last node on
    /// the floor that moves, or else the hips if they end somewhere else and still standing.
    pub fn find_carrier(&self, trunk: &[NodeId], clip: &Clip, times: &[f64]) -> Option<Carrier> {
        let hips =
            trunk.last().map(|it| self.carrier(*it)).filter(|it| matches!(it, Carrier::Hips(_)));
        let roots = &trunk[..trunk.len() - usize::from(hips.is_some())];
        let moves = |node: &&NodeId| {
            let stances = self.stances(clip, Carrier::Root(**node), times);
            let differs = |it: &Stance| {
                length(sub(it.origin, stances[0].origin)).max((it.yaw - stances[0].yaw).abs())
                    > NOISE
            };
            stances.iter().any(differs)
        };
        if let Some(root) = roots.iter().rev().find(|it| clip.has_keys_for(**it)).filter(moves) {
            return Some(Carrier::Root(*root));
        }
        let [first, last] = [0.0, clip.seconds].map(|at| Some(self.pose(clip, hips?.node(), at)));
        let (first, last) = first.zip(last)?;
        let ([x, _, z], height) = (sub(last.origin, first.origin), first.origin[1]);
        let has_gone = length([x, z]) > STRIDE * height || last.yaw_since(&first).0.abs() > TURN;
        hips.filter(|_| {
            has_gone && last.origin[1] >= UPRIGHT * height && last.yaw_since(&first).1 > 0.5
        })
    }

    /// Where the body stands at each of `times`, which are in order and close together.
    pub fn stances(&self, clip: &Clip, carrier: Carrier, times: &[f64]) -> Vec<Stance> {
        let pose = |seconds| self.pose(clip, carrier.node(), seconds);
        let (from, is_root) = match carrier {
            Carrier::Root(node) => (self.rest(node), true),
            Carrier::Hips(_) => (pose(0.0), false),
        };
        let turns = is_root || pose(clip.seconds).yaw_since(&from).0.abs() > TURN;
        let mut yaw = 0.0;
        let stance = |now: Transform| {
            let (turn, upright) = now.yaw_since(&from);
            // What is upside down, as in a roll, faces no way in particular.
            if turns && upright > -0.5 {
                yaw += wrapped(turn - yaw);
            }
            let [x, y, z] = sub(now.origin, turned(from.origin, yaw));
            Stance { origin: [x, if is_root { y } else { 0.0 }, z], yaw }
        };
        times.iter().copied().map(pose).map(stance).collect()
    }
}
