//! What a level's file holds, in the file's own axes and units, whatever its format.

use aggro_sim::level::MAX_OUTLINE;

use super::unreal;
use crate::report::{Problem, Span};
use crate::schema::unit::float;

/// Triangles in one file, before flat ones are merged.
const MAX_TRIANGLES: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Obj,
    /// The OBJ file that Unreal's `ExportNavigation` command writes.
    UnrealNavigation,
    Gltf,
    /// A `NavigationMesh` resource.
    Godot,
}

pub struct Face {
    /// Indices of vertices. They are checked last, since a face may come before its vertices.
    pub corners: Vec<usize>,
    pub span: Span,
    pub part: Option<usize>,
}

/// A named object, and the earlier one that it is within.
pub struct Part {
    pub name: String,
    pub parent: Option<usize>,
}

/// A named point that has no faces.
pub struct Empty {
    pub part: usize,
    pub position: [f64; 3],
    /// Where its own x, y and z point.
    pub axes: [[f64; 3]; 3],
}

pub struct Contents {
    pub format: Format,
    pub vertices: Vec<([f64; 3], Span)>,
    pub faces: Vec<Face>,
    pub parts: Vec<Part>,
    pub empties: Vec<Empty>,
    /// The radius that the file says its navmesh was baked for.
    pub inset: Option<f64>,
    pub unreal: unreal::Export,
    triangles: usize,
}

impl Contents {
    pub fn new(format: Format) -> Contents {
        let (vertices, faces, parts, empties, inset, unreal, triangles) = Default::default();
        Contents { format, vertices, faces, parts, empties, inset, unreal, triangles }
    }

    /// Names the faces that follow.
    pub fn begin_part(&mut self, name: String, parent: Option<usize>) -> usize {
        self.parts.push(Part { name, parent });
        self.parts.len() - 1
    }

    pub fn add_face(&mut self, corners: Vec<usize>, span: Span) -> Result<(), Problem> {
        let count = corners.len();
        if !(3..=MAX_OUTLINE).contains(&count) {
            return Err(
                format!("a face has 3 to {MAX_OUTLINE} corners, and this has {count}").into()
            );
        }
        self.triangles += count - 2;
        if self.triangles > MAX_TRIANGLES {
            let message = format!("the file has more than {MAX_TRIANGLES} triangles");
            let hint = "export the level's collision shapes or its navmesh, and not its art";
            return Err(Problem::new(message, hint));
        }
        self.faces.push(Face { corners, span, part: self.parts.len().checked_sub(1) });
        Ok(())
    }
}

/// A weight or a colour may follow the three coordinates.
pub fn vertex(words: &[&str]) -> Result<[f64; 3], Problem> {
    let Some(words) = words.first_chunk::<3>() else {
        let hint = "write `v x y z`, with spaces between";
        return Err(Problem::new("a vertex needs three numbers", hint));
    };
    let [x, y, z] = words.map(number);
    Ok([x?, y?, z?])
}

pub fn number(word: &str) -> Result<f64, Problem> {
    float(word).ok_or_else(|| format!("`{word}` is not a number").into())
}
