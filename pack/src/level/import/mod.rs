//! Reads the files that a level names, and places what they hold in the level's space.

mod contents;
mod gltf;
mod obj;
mod parts;
mod placing;
mod polygon;
mod tres;
mod unreal;

use aggro_sim::level::{MAX_INSET, Marker};
use aggro_sim::math::Len;
use contents::{Contents, Format};
use parts::Choice;
use placing::Placing;
pub use polygon::Polygon;

use crate::files::extension;
use crate::reading::{Cx, Settings};
use crate::report::{Problem, Span};
use crate::schema::blocks::levels::{Convention, import};
use crate::syntax::Value;

pub const Z_UP_HINT: &str = "if its z is up, set axes=blender-z-up or axes=unreal";

pub struct Import {
    pub path: String,
    /// Where the file is named.
    pub span: Span,
    pub polygons: Vec<Polygon>,
    /// Whether the axes have turned each face's corners the other way round.
    pub is_mirrored: bool,
    pub empties: Vec<(Marker, Span)>,
    /// How far the file says that its navmesh stands back from the walls.
    pub inset: Option<Len>,
    pub unreal: unreal::Navigation,
}

/// Reads the file that a line's argument names.
pub fn read(cx: &Cx, line: &mut Settings) -> Option<Import> {
    let errors = cx.errors();
    let (axes, scale, offset) =
        (line.get(import::AXES), line.get(import::SCALE), line.get(import::SHIFT));
    let choice = Choice::read(line);
    let name = line.value(&import::FILE)?;
    let (path, bytes) = cx.file(name).filter(|_| cx.errors() == errors)?;
    let contents = open(cx, name, &path, bytes)?;
    let (span, placing) = (name.span, Placing::new(contents.format, axes, scale, offset));
    let chosen = choice.among(cx, span, &contents.parts)?;
    let is_wanted = |face: &contents::Face| {
        chosen.has_faces(face.part) && contents.unreal.reaches(&contents.vertices, &face.corners)
    };
    let polygons = polygons(&contents, &placing, is_wanted);
    let polygons = polygons.map_err(|(span, problem)| cx.error(span, problem)).ok()?;
    if polygons.is_empty() {
        let problem = match contents.faces.is_empty() {
            true => Problem::new(format!("`{path}` has no faces"), "export it with its meshes"),
            false => format!("every face of `{path}` is left out").into(),
        };
        cx.error(span, problem);
        return None;
    }
    let empties = contents.empties.iter().filter(|it| !chosen.skips(it.part)).map(|empty| {
        let name = contents.parts[empty.part].name.clone();
        let (position, facing) = (placing.clamped(empty.position), placing.facing(empty.axes));
        (Marker { name, position, facing }, span)
    });
    Some(Import {
        path,
        span,
        polygons,
        is_mirrored: placing.is_mirrored(),
        empties: empties.collect(),
        inset: contents.inset.map(|radius| placing.length(radius).min(MAX_INSET)),
        unreal: contents.unreal.placed(&placing),
    })
}

fn open(cx: &Cx, name: &Value, path: &str, bytes: &[u8]) -> Option<Contents> {
    match extension(path).as_str() {
        "glb" | "gltf" => gltf::read(cx, name),
        "tres" => tres::read(cx, path, bytes),
        _ => obj::read(cx, path, bytes),
    }
}

/// What a file holds, before any setting is chosen for it.
pub struct Survey {
    /// Whether its format is one for navmeshes alone.
    pub is_navmesh: bool,
    pub faces: usize,
    /// Its vertices, in metres along the level's axes.
    pub vertices: Vec<[f64; 3]>,
    pub objects: Vec<String>,
}

pub fn survey(
    cx: &Cx,
    name: &Value,
    axes: Option<Convention>,
    scale: Option<f64>,
) -> Option<Survey> {
    let (path, bytes) = cx.file(name)?;
    let Contents { format, vertices, faces, parts, .. } = open(cx, name, &path, bytes)?;
    let placing = Placing::new(format, axes, scale, Default::default());
    Some(Survey {
        is_navmesh: matches!(format, Format::Godot | Format::UnrealNavigation),
        faces: faces.len(),
        vertices: vertices.iter().map(|(at, _)| placing.metres(*at)).collect(),
        objects: parts.into_iter().map(|part| part.name).collect(),
    })
}

fn polygons(
    contents: &Contents,
    placing: &Placing,
    is_wanted: impl Fn(&contents::Face) -> bool,
) -> Result<Vec<Polygon>, (Span, Problem)> {
    let Contents { vertices, faces, .. } = contents;
    for face in faces {
        if let Some(index) = face.corners.iter().find(|index| **index >= vertices.len()) {
            let hint = format!("the file has {}", vertices.len());
            return Err((
                face.span,
                Problem::new(format!("there is no vertex `{}`", index + 1), hint),
            ));
        }
    }
    // What is left out, such as the sky, may be any distance away.
    let (wanted, unwanted): (Vec<_>, Vec<_>) = faces.iter().partition(|face| is_wanted(face));
    let mut matters = vec![true; vertices.len()];
    for (faces, mark) in [(&unwanted, false), (&wanted, true)] {
        faces.iter().flat_map(|face| &face.corners).for_each(|index| matters[*index] = mark);
    }
    placing
        .check(vertices.iter().zip(matters).filter(|(_, matters)| *matters).map(|(it, _)| *it))?;
    let placed: Vec<_> = vertices.iter().map(|(at, _)| placing.clamped(*at)).collect();
    let polygon = |face: &contents::Face| Polygon {
        corners: face.corners.iter().map(|index| placed[*index]).collect(),
        span: face.span,
    };
    Ok(wanted.into_iter().map(polygon).collect())
}
