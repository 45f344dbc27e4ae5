//! Takes the faces and the empties of a glTF scene.

use std::collections::BTreeMap;

use super::contents::{Contents, Empty, Format};
use crate::reading::Cx;
use crate::syntax::Value;

/// A model has no lines, so each of its faults is told at its `name`.
pub fn read(cx: &Cx, name: &Value) -> Option<Contents> {
    let ((path, model), span) = (cx.model(name)?, name.span);
    let surfaces =
        model.surfaces().map_err(|why| cx.error(span, format!("`{path}`: {why}"))).ok()?;
    let mut surfaces: BTreeMap<_, _> =
        surfaces.into_iter().map(|it| (it.node, it.triangles)).collect();
    let (mut contents, mut parts) = (Contents::new(Format::Gltf), BTreeMap::new());
    for node in model.nodes() {
        let parent = model.parent(node).and_then(|parent| parts.get(&parent).copied());
        parts.insert(node, contents.begin_part(model.name(node).to_owned(), parent));
        for triangle in surfaces.remove(&node).unwrap_or_default() {
            let first = contents.vertices.len();
            contents.vertices.extend(triangle.map(|at| (at, span)));
            let added = contents.add_face((first..first + 3).collect(), span);
            added.map_err(|problem| cx.error(span, problem)).ok()?;
        }
    }
    let empties = model.empties().filter_map(|node| {
        let rest = model.rest(node);
        Some(Empty { part: *parts.get(&node)?, position: rest.origin, axes: rest.axes })
    });
    contents.empties = empties.collect();
    Some(contents)
}
