//! A model's scene as one mesh, with the bones that move each vertex.

use crate::geometry::Tally;
use crate::math::{Point, Transform, add, scaled};
use crate::{Model, NodeId, Result, refuse, row};

#[derive(Default)]
pub struct Skinned {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[usize; 3]>,
    /// Each node that moves vertices, with where their mesh is in that node's space.
    pub joints: Vec<(NodeId, Transform)>,
}

#[derive(Clone, Copy)]
pub struct Vertex {
    /// The node whose mesh has the vertex.
    pub node: NodeId,
    /// Where the vertex is in that mesh.
    pub position: Point,
    /// Places among the joints, each with its weight. A rigid mesh has its own node alone.
    pub bonds: [(usize, f64); 4],
}

/// A vertex of the resting model, and the node that moves it most.
#[derive(Clone, Copy)]
pub struct Flesh {
    pub position: Point,
    pub node: NodeId,
}

impl Model {
    pub fn skinned(&self) -> Result<Skinned> {
        let mut tally = self.check_scene_size()?;
        let mut all = Skinned::default();
        for node in self.nodes().filter(|it| self.has_mesh(*it)) {
            let (skin, own) = (self.skin(node, &mut tally)?, all.joints.len());
            all.joints.push((node, Transform::IDENTITY));
            all.joints.extend(&skin);
            for (primitive, positions) in self.primitives(node)? {
                let (positions, first) = (self.elements::<3>(positions)?, all.vertices.len());
                let faces = self.faces(primitive, positions.len())?;
                all.triangles.extend(faces.iter().map(|face| face.map(|corner| first + corner)));
                let bonds = [(own, 1.0), (own, 0.0), (own, 0.0), (own, 0.0)];
                all.vertices.extend(positions.iter().map(|&position| Vertex {
                    node,
                    position,
                    bonds,
                }));
                let bound = primitive.attributes.joints_0.zip(primitive.attributes.weights_0);
                let Some((joints, weights)) = bound.filter(|_| !skin.is_empty()) else { continue };
                if [self.count(joints)?, self.count(weights)?] != [positions.len(); 2] {
                    return refuse(format!(
                        "`{}` lacks weights for some vertices",
                        self.name(node)
                    ));
                }
                let bonds =
                    self.elements::<4>(joints)?.into_iter().zip(self.elements::<4>(weights)?);
                for (vertex, (joints, weights)) in all.vertices[first..].iter_mut().zip(bonds) {
                    vertex.bonds = [(own, 0.0); 4];
                    for n in (0..4).filter(|n| weights[*n] > 0.0) {
                        row(&skin, joints[n] as usize, "joint")?;
                        vertex.bonds[n] = (own + 1 + joints[n] as usize, weights[n]);
                    }
                }
            }
        }
        Ok(all)
    }

    /// Every vertex of the scene. A skinned one is where its bones hold it.
    pub fn flesh(&self) -> Result<Vec<Flesh>> {
        let Skinned { vertices, joints, .. } = self.skinned()?;
        let rests: Vec<_> = joints.iter().map(|(node, bind)| self.rest(*node).then(bind)).collect();
        let resting = |vertex: Vertex| {
            let (mut flesh, mut most) = (Flesh { position: [0.0; 3], node: vertex.node }, 0.0);
            for (joint, weight) in vertex.bonds.into_iter().filter(|it| it.1 > 0.0) {
                let held = rests[joint].place(vertex.position);
                flesh.position = add(flesh.position, scaled(held, weight));
                if weight > most {
                    (flesh.node, most) = (joints[joint].0, weight);
                }
            }
            flesh
        };
        Ok(vertices.into_iter().map(resting).collect())
    }

    /// The bones of a node's skin, each with where the mesh is in its space.
    fn skin(&self, node: NodeId, tally: &mut Tally) -> Result<Vec<(NodeId, Transform)>> {
        let Some(skin) = self.document.nodes[node.0].skin else { return Ok(Vec::new()) };
        let skin = row(&self.document.skins, skin, "skin")?;
        let count = skin.inverse_bind_matrices.map_or(Ok(0), |it| self.count(it))?;
        tally.add(0, count.max(skin.joints.len()).saturating_mul(16))?;
        let binds = skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |it| self.elements(it))?;
        let bone = |(index, joint): (usize, &usize)| {
            let bind = binds.get(index).copied().map_or(Transform::IDENTITY, Transform::of_matrix);
            (NodeId(*joint), bind)
        };
        Ok(skin.joints.iter().enumerate().map(bone).collect())
    }
}
