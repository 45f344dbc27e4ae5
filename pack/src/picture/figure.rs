//! A model's mesh and bones at each frame, posed by the code that compiles its hitboxes.

use std::collections::BTreeMap;

use aggro_model::math::{Point, sub};
use aggro_model::{NodeId, Skinned};

use crate::content::rig::Rig;

/// A model with more nodes than this is not posed.
const MAX_NODES: usize = 4096;
/// The most triangles, and likewise vertices, that are given to draw.
const MAX_TRIANGLES: usize = 500_000;
/// The most spaces of bones, and likewise of joints, over all frames.
const MAX_SPACES: usize = 500_000;

/// A space within the body's own: its x, y and z axes, and then its origin.
pub type Space = [[f32; 3]; 4];

#[derive(Default)]
#[non_exhaustive]
pub struct Figure {
    /// The model's path in the pack.
    pub path: String,
    /// Why it lacks its mesh, or its bones too.
    pub lack: Option<String>,
    /// How many frames it is posed for. An enemy's stance is one.
    pub frames: u16,
    pub bones: Vec<Bone>,
    /// For each frame, the space in which a shape on each bone is written.
    pub bone_spaces: Vec<Space>,
    pub positions: Vec<[f32; 3]>,
    /// For each vertex, the joints that move it and their weights.
    pub joints: Vec<[u32; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub triangles: Vec<[u32; 3]>,
    /// For each frame, where each joint puts the `positions`.
    pub joint_spaces: Vec<Space>,
}

/// A node that a shape can name.
#[non_exhaustive]
pub struct Bone {
    pub name: String,
    /// The place among the bones of the nearest that holds it.
    pub parent: Option<usize>,
    /// Whether it is part of the skeleton, or an empty that hangs from it.
    pub is_skeletal: bool,
}

fn space(place: impl Fn(Point) -> Point) -> Space {
    let origin = place([0.0; 3]);
    let axis = |unit| sub(place(unit), origin);
    [axis([1.0, 0.0, 0.0]), axis([0.0, 1.0, 0.0]), axis([0.0, 0.0, 1.0]), origin]
        .map(|it| it.map(|number| number as f32))
}

impl Figure {
    pub(super) fn of(rig: &Rig) -> Figure {
        let (path, frames) = (rig.path.clone(), rig.frames().max(1));
        let mut figure = Figure { path, frames, ..Figure::default() };
        figure.lack = figure.pose_bones(rig).and_then(|()| figure.pose_mesh(rig)).err();
        figure
    }

    fn check_spaces(&self, count: usize) -> Result<(), String> {
        match count * usize::from(self.frames) > MAX_SPACES {
            true => Err(format!("its bones over all frames are more than {MAX_SPACES}")),
            false => Ok(()),
        }
    }

    fn pose_bones(&mut self, rig: &Rig) -> Result<(), String> {
        let model = &rig.model;
        if model.nodes().count() > MAX_NODES {
            return Err(format!("it has more than {MAX_NODES} nodes"));
        }
        let is_named = |node: &NodeId| !model.name(*node).is_empty() && model.has_own_name(*node);
        let nodes: Vec<_> = model.nodes().filter(is_named).collect();
        self.check_spaces(nodes.len())?;
        let places: BTreeMap<_, _> = nodes.iter().copied().zip(0..).collect();
        let skeleton: Vec<_> = model.bones().collect();
        let bone = |node: &NodeId| Bone {
            name: model.name(*node).to_owned(),
            parent: model.ancestry(*node).skip(1).find_map(|it| places.get(&it).copied()),
            is_skeletal: skeleton.contains(node)
                || (!model.has_mesh(*node) && model.ancestry(*node).any(|it| model.is_joint(it))),
        };
        self.bones = nodes.iter().map(bone).collect();
        for frame in 0..self.frames {
            let poses = nodes.iter().map(|node| rig.pose(*node, frame));
            self.bone_spaces.extend(poses.map(|pose| space(|at| rig.along_bone(&pose, frame, at))));
        }
        Ok(())
    }

    fn pose_mesh(&mut self, rig: &Rig) -> Result<(), String> {
        let Skinned { vertices, triangles, joints } =
            rig.model.skinned().map_err(|why| why.to_string())?;
        if triangles.len().max(vertices.len()) > MAX_TRIANGLES {
            return Err(format!("it has more than {MAX_TRIANGLES} triangles or vertices"));
        }
        // Each mesh lists its whole skin, and uses few of those joints.
        let (mut used, mut places) = (Vec::new(), vec![None; joints.len()]);
        let mut place = |(joint, _): (usize, f64)| {
            *places[joint].get_or_insert_with(|| {
                used.push(joints[joint]);
                used.len() as u32 - 1
            })
        };
        let bonds = vertices.iter().map(|it| it.bonds.map(&mut place)).collect();
        self.check_spaces(used.len())?;
        self.joints = bonds;
        self.weights = vertices.iter().map(|it| it.bonds.map(|bond| bond.1 as f32)).collect();
        self.positions = vertices.iter().map(|it| it.position.map(|axis| axis as f32)).collect();
        self.triangles = triangles.iter().map(|it| it.map(|corner| corner as u32)).collect();
        for frame in 0..self.frames {
            self.joint_spaces.extend(used.iter().map(|(node, bind)| {
                let pose = rig.pose(*node, frame);
                space(|at| rig.carried(frame, pose.place(bind.place(at))))
            }));
        }
        Ok(())
    }
}
