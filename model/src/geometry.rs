//! What a model's scene is made of, as it rests.

use crate::document::{InstanceAttributes, Primitive};
use crate::limits::{MAX_TRIANGLES, MAX_VERTICES};
use crate::math::{Point, Transform};
use crate::{Model, NodeId, Result, refuse, row};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// One node's mesh, placed in the scene.
pub struct Surface {
    pub node: NodeId,
    /// Each turns anticlockwise as seen from outside, even under a mirroring scale.
    pub triangles: Vec<[Point; 3]>,
}

/// What the scene has taken so far of each limit.
#[derive(Default)]
pub(crate) struct Tally {
    triangles: usize,
    vertices: usize,
}

impl Tally {
    pub fn add(&mut self, triangles: usize, vertices: usize) -> Result<()> {
        self.triangles = self.triangles.saturating_add(triangles);
        self.vertices = self.vertices.saturating_add(vertices);
        match (self.triangles > MAX_TRIANGLES, self.vertices > MAX_VERTICES) {
            (true, _) => refuse(format!("its scene has more than {MAX_TRIANGLES} triangles")),
            (_, true) => refuse(format!("its scene has more than {MAX_VERTICES} vertices")),
            _ => Ok(()),
        }
    }
}

impl Model {
    pub fn surfaces(&self) -> Result<Vec<Surface>> {
        self.check_scene_size()?;
        let mut surfaces = Vec::new();
        for node in self.nodes().filter(|it| self.has_mesh(*it)) {
            let (placings, mut triangles) = (self.placings(node)?, Vec::new());
            for (primitive, positions) in self.primitives(node)? {
                let positions = self.elements::<3>(positions)?;
                let faces = self.faces(primitive, positions.len())?;
                for placing in &placings {
                    let order = if placing.is_mirrored() { [0, 2, 1] } else { [0, 1, 2] };
                    let place =
                        |face: &[usize; 3]| order.map(|n| placing.place(positions[face[n]]));
                    triangles.extend(faces.iter().map(place));
                }
            }
            surfaces.push(Surface { node, triangles });
        }
        Ok(surfaces)
    }

    /// The named nodes that hold nothing and are no bones.
    pub fn empties(&self) -> impl Iterator<Item = NodeId> {
        let is_empty = |id: &NodeId| {
            let node = &self.document.nodes[id.0];
            let is_other = node.camera.is_some() || node.extensions.light.is_some();
            !(self.has_mesh(*id) || self.is_joint(*id) || is_other || node.name.is_empty())
                && node.children.is_empty()
        };
        self.nodes().filter(is_empty)
    }

    pub(crate) fn check_scene_size(&self) -> Result<Tally> {
        let mut tally = Tally::default();
        for node in self.nodes() {
            let (own, copies) = (&self.document.nodes[node.0], self.copies(node)?);
            let Some(mesh) = own.mesh else { continue };
            let primitives = row(&self.document.meshes, mesh, "mesh")?.primitives.len();
            tally.add(0, copies.max(1).saturating_mul(primitives.max(1)))?;
            for (primitive, positions) in self.primitives(node)? {
                let corners = self.count(primitive.indices.unwrap_or(positions))?;
                let is_list = primitive.mode.unwrap_or(TRIANGLES) == TRIANGLES;
                let triangles = if is_list { corners / 3 } else { corners };
                tally.add(triangles.saturating_mul(copies.max(1)), self.count(positions)?)?;
            }
        }
        Ok(tally)
    }

    /// The parts of a node's mesh that have faces, each with the accessor of its positions.
    pub(crate) fn primitives(
        &self,
        node: NodeId,
    ) -> Result<impl Iterator<Item = (&Primitive, usize)>> {
        let mesh =
            self.document.nodes[node.0].mesh.map(|it| row(&self.document.meshes, it, "mesh"));
        let all = mesh.transpose()?.into_iter().flat_map(|mesh| &mesh.primitives);
        let solid = all.filter(|it| matches!(it.mode, None | Some(TRIANGLES | STRIP | FAN)));
        Ok(solid.filter_map(|it| Some((it, it.attributes.position?))))
    }

    pub(crate) fn faces(&self, primitive: &Primitive, vertices: usize) -> Result<Vec<[usize; 3]>> {
        let corners: Vec<usize> = match primitive.indices {
            Some(indices) => self.elements(indices)?.iter().map(|[it]| *it as usize).collect(),
            None => (0..vertices).collect(),
        };
        if let Some(stray) = corners.iter().find(|it| **it >= vertices) {
            return refuse(format!("a face uses vertex {stray}, and its mesh has only {vertices}"));
        }
        let runs = corners.windows(3);
        Ok(match primitive.mode {
            Some(STRIP) => {
                runs.enumerate().map(|(n, it)| [it[0], it[1 + n % 2], it[2 - n % 2]]).collect()
            }
            Some(FAN) => runs.map(|it| [corners[0], it[1], it[2]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        })
    }

    fn instances(&self, node: NodeId) -> Option<&InstanceAttributes> {
        self.document.nodes[node.0].extensions.instances.as_ref().map(|it| &it.attributes)
    }

    /// How many times a node places its mesh.
    fn copies(&self, node: NodeId) -> Result<usize> {
        let Some(it) = self.instances(node) else { return Ok(1) };
        let mut accessors = [it.translation, it.rotation, it.scale].into_iter().flatten();
        accessors.try_fold(0, |most, accessor| Ok(self.count(accessor)?.max(most)))
    }

    fn placings(&self, node: NodeId) -> Result<Vec<Transform>> {
        let rest = self.rest(node);
        let Some(it) = self.instances(node) else { return Ok(vec![rest]) };
        let origins = it.translation.map_or(Ok(Vec::new()), |it| self.elements(it))?;
        let rotations = it.rotation.map_or(Ok(Vec::new()), |it| self.elements(it))?;
        let scales = it.scale.map_or(Ok(Vec::new()), |it| self.elements(it))?;
        let placing = |n: usize| {
            rest.then(&Transform::of(
                origins.get(n).copied().unwrap_or_default(),
                rotations.get(n).copied().unwrap_or([0.0, 0.0, 0.0, 1.0]),
                scales.get(n).copied().unwrap_or([1.0; 3]),
            ))
        };
        Ok((0..self.copies(node)?).map(placing).collect())
    }
}
