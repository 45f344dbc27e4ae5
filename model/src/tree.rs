//! A model's nodes: which holds which, and where each rests.

use crate::document::{Document, Node};
use crate::limits::{MAX_DEPTH, MAX_NODES};
use crate::math::{Point, Quaternion, Transform};
use crate::{Model, Result, refuse, row};

/// A bone, a mesh or an empty of one model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(pub(crate) usize);

pub struct Tree {
    parents: Vec<Option<NodeId>>,
    /// Where each node rests in the model.
    rests: Vec<Transform>,
    is_joint: Vec<bool>,
    /// The nodes of the scene, each before its children.
    scene: Vec<NodeId>,
}

impl Node {
    pub fn parts(&self) -> (Point, Quaternion, Point) {
        (
            self.translation.unwrap_or_default().map(f64::from),
            self.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]).map(f64::from),
            self.scale.unwrap_or([1.0; 3]).map(f64::from),
        )
    }

    /// Where it rests within its parent.
    pub fn local(&self) -> Transform {
        let (origin, rotation, scale) = self.parts();
        match &self.matrix {
            Some(matrix) => Transform::of_matrix(matrix.map(f64::from)),
            None => Transform::of(origin, rotation, scale),
        }
    }
}

impl Tree {
    pub fn new(document: &Document) -> Result<Tree> {
        let (nodes, count) = (&document.nodes, document.nodes.len());
        if count > MAX_NODES {
            return refuse(format!("it has {count} nodes, and the limit is {MAX_NODES}"));
        }
        let (mut parents, mut is_joint) = (vec![None; count], vec![false; count]);
        for (parent, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                let name = &row(nodes, child, "node")?.name;
                if parents[child].replace(NodeId(parent)).is_some() {
                    return refuse(format!("node {child} `{name}` has two parents"));
                }
            }
        }
        for &joint in document.skins.iter().flat_map(|skin| &skin.joints) {
            row(nodes, joint, "node")?;
            is_joint[joint] = true;
        }
        let mut is_shown = vec![document.scenes.is_empty(); count];
        if !document.scenes.is_empty() {
            for &top in &row(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes {
                row(nodes, top, "node")?;
                is_shown[top] = true;
            }
        }

        let (mut rests, mut scene) = (vec![None; count], Vec::new());
        let tops = (0..count).rev().filter(|node| parents[*node].is_none());
        let mut waiting: Vec<_> = tops.map(|node| (node, Transform::IDENTITY, 1)).collect();
        while let Some((node, outer, depth)) = waiting.pop() {
            let (name, rest) = (&nodes[node].name, outer.then(&nodes[node].local()));
            if depth > MAX_DEPTH {
                return refuse(format!("its nodes nest more than {MAX_DEPTH} deep, at `{name}`"));
            }
            if !rest.axes.iter().flatten().chain(&rest.origin).all(|it| it.abs() < 1e12) {
                return refuse(format!("node {node} `{name}` is endlessly large or far away"));
            }
            rests[node] = Some(rest);
            is_shown[node] |= parents[node].is_some_and(|parent| is_shown[parent.0]);
            scene.extend(is_shown[node].then_some(NodeId(node)));
            waiting.extend(nodes[node].children.iter().rev().map(|it| (*it, rest, depth + 1)));
        }
        if let Some(node) = rests.iter().position(Option::is_none) {
            let name = &nodes[node].name;
            return refuse(format!("its nodes hold each other in a circle, near `{name}`"));
        }
        Ok(Tree { parents, rests: rests.into_iter().flatten().collect(), is_joint, scene })
    }
}

impl Model {
    /// The nodes of the scene, each before its children.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        self.tree.scene.iter().copied()
    }

    /// How many nodes and clips it has, which is what a search by name looks through.
    pub fn size(&self) -> usize {
        self.document.nodes.len() + self.document.animations.len()
    }

    pub fn name(&self, node: NodeId) -> &str {
        &self.document.nodes[node.0].name
    }

    /// The nodes that have this name: its bones, or else any. A well-made model has one.
    pub fn named(&self, name: &str) -> Vec<NodeId> {
        let mut found: Vec<_> = self.nodes().filter(|it| self.name(*it) == name).collect();
        if found.iter().any(|it| self.is_joint(*it)) {
            found.retain(|it| self.is_joint(*it));
        }
        found
    }

    /// Whether the node's name finds it, and no other.
    pub fn has_own_name(&self, node: NodeId) -> bool {
        self.named(self.name(node)) == [node]
    }

    /// Whether a skin has the node as a bone.
    pub fn is_joint(&self, node: NodeId) -> bool {
        self.tree.is_joint[node.0]
    }

    pub fn has_mesh(&self, node: NodeId) -> bool {
        self.document.nodes[node.0].mesh.is_some()
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.tree.parents[node.0]
    }

    /// The node, its parent, and so on.
    pub fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |it| self.parent(*it))
    }

    pub fn children(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> {
        self.document.nodes[node.0].children.iter().map(|it| NodeId(*it))
    }

    /// Where the node is in the model when no clip plays.
    pub fn rest(&self, node: NodeId) -> Transform {
        self.tree.rests[node.0]
    }
}
