//! Drafts a level from a file of geometry, and compiles it to find places on its floor.

use std::collections::BTreeMap;

use aggro_model::math::{Point, add, length, scaled, sub};
use aggro_sim::brain::Registry;
use aggro_sim::level::Level;

use super::anatomy::bounds;
use super::{ImportOptions, Imported, metres, quoted};
use crate::files::{Sources, extension};
use crate::level::survey;
use crate::load::check_cached;
use crate::outline::spell;
use crate::reading::Cx;
use crate::report::{Diagnostics, Reporter, Severity, printable};
use crate::schema::blocks::levels::Convention;
use crate::syntax::Value;

/// A file whose middle is further out than this many metres is moved to the origin.
const FAR: f64 = 1000.0;
/// The objects that a listing names.
const MAX_LISTED: usize = 40;
/// A drafted marker is on a triangle of at least this share of the largest one's area.
const ROOMY: f64 = 0.1;

pub fn draft(
    sources: &Sources,
    path: &str,
    name: &str,
    options: &ImportOptions,
) -> Result<Imported, String> {
    let (report, registry) = (Reporter::default(), Registry::default());
    let (declarations, models) = (&Default::default(), &Default::default());
    let cx = Cx { sources, registry: &registry, report: &report, declarations, models };
    let is_blenders = sources.get(path).is_some_and(|bytes| bytes.starts_with(b"# Blender"));
    let file = Value { text: path.to_owned(), ..Value::default() };
    let Some(found) = survey(&cx, &file, is_blenders.then_some(Convention::Blender), options.scale)
    else {
        return Err(first_error(&report.finish()));
    };

    let (low, high) = bounds(found.vertices.iter().copied());
    let offset = scaled(add(low, high), -0.5)
        .map(|it| if it.abs() > FAR { (it / 100.0).round() * 100.0 } else { 0.0 });
    let mut mesh = format!("    mesh {}", quoted(path));
    mesh.extend((!found.is_navmesh).then_some(" bake=yes"));
    mesh.extend(is_blenders.then_some(" axes=blender"));
    mesh.extend(options.scale.map(|scale| format!(" scale={scale}")));
    mesh.extend((offset != [0.0; 3]).then(|| format!(" offset={}", super::point(offset))));
    let mut lines =
        vec!["// A draft from `aggro import`.".to_owned(), format!("level {} {{", spell(name))];
    if extension(path) == "obj" && !is_blenders && !found.is_navmesh {
        lines.push("    // Add axes=blender, godot, unity or unreal, for the program that wrote this file.".to_owned());
    }
    lines.push(mesh);

    let [x, y, z] = sub(high, low).map(metres);
    let mut listing = vec![format!("{} faces, {x} by {z} m across and {y} m high", found.faces)];
    if !found.objects.is_empty() {
        let more = if found.objects.len() > MAX_LISTED { ", …" } else { "" };
        let names = found.objects[..found.objects.len().min(MAX_LISTED)].join(", ");
        listing.push(format!("{} objects: {names}{more}", found.objects.len()));
    }
    match compile(sources, &(lines.join("\n") + "\n}"), &registry) {
        Err(why) => listing.push(format!("The draft does not compile yet: {why}")),
        Ok(level) => {
            let floor: Vec<_> =
                level.floor().map(|corners| corners.map(crate::metres::point)).collect();
            let size = floor.iter().map(area).sum::<f64>();
            listing.push(format!("{size:.0} m² of floor, in {} triangles", floor.len()));
            let mut markers: Vec<_> = level.markers().iter().map(|it| it.name.as_str()).collect();
            if markers.is_empty() {
                markers = vec!["start", "end"];
                for (name, at) in markers.iter().zip(ends(&floor)) {
                    lines.push(format!("    marker {name} {}", at.map(metres).join(" ")));
                }
            }
            listing.push(format!("{} markers: {}", markers.len(), markers.join(", ")));
        }
    }
    let listing: Vec<_> = listing.iter().map(|line| printable(line)).collect();
    Ok(Imported { listing: listing.join("\n"), draft: lines.join("\n") + "\n}\n" })
}

fn first_error(found: &Diagnostics) -> String {
    let Some(fault) = found.all().iter().find(|it| it.severity == Severity::Error) else {
        return "it cannot be read".to_owned();
    };
    let is_in_file = fault.line > 0 && extension(&fault.file) != "kdl";
    let place = if is_in_file { format!("line {}: ", fault.line) } else { String::new() };
    let hint = fault.hint.as_ref().map(|hint| format!(" ({hint})")).unwrap_or_default();
    format!("{place}{}{hint}", fault.message)
}

/// The level of `text`, whatever else the pack declares.
fn compile(sources: &Sources, text: &str, registry: &Registry) -> Result<Level, String> {
    let mut alone = sources.clone();
    sources.paths().filter(|path| extension(path) == "kdl").for_each(|path| alone.remove(path));
    Sources::sketch(text).iter().for_each(|(path, bytes)| alone.insert(path, bytes));
    let pack = check_cached(&alone, registry).into_result().map_err(|found| first_error(&found))?;
    pack.data().levels.rows().first().cloned().ok_or_else(|| "it has no floor".to_owned())
}

fn area([a, b, c]: &[Point; 3]) -> f64 {
    ((b[0] - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (b[2] - a[2])).abs() / 2.0
}

/// Two roomy places on the largest connected floor, about as far apart by foot as any.
fn ends(floor: &[[Point; 3]]) -> [Point; 2] {
    let edges = |face: usize| {
        (0..3).map(move |n| [n, (n + 1) % 3].map(|it| floor[face][it].map(f64::to_bits)))
    };
    let owners: BTreeMap<_, _> =
        (0..floor.len()).flat_map(|face| edges(face).map(move |it| (it, face))).collect();
    let centre = |face: usize| scaled(floor[face].into_iter().fold([0.0; 3], add), 1.0 / 3.0);
    // Every face that can be walked to from `from`, with the length of a way there.
    let spread = |from: usize, is_seen: &mut [bool]| {
        let (mut reached, mut done) = (vec![(from, 0.0)], 0);
        is_seen[from] = true;
        while let Some(&(face, way)) = reached.get(done) {
            for &next in edges(face).filter_map(|[a, b]| owners.get(&[b, a])) {
                if !std::mem::replace(&mut is_seen[next], true) {
                    reached.push((next, way + length(sub(centre(next), centre(face)))));
                }
            }
            done += 1;
        }
        reached
    };
    let mut is_seen = vec![false; floor.len()];
    let islands = (0..floor.len())
        .filter_map(|face| if is_seen[face] { None } else { Some(spread(face, &mut is_seen)) });
    let areas =
        |island: &[(usize, f64)]| island.iter().map(|it| area(&floor[it.0])).collect::<Vec<_>>();
    let sized = islands.map(|island| (areas(&island).iter().sum::<f64>(), island));
    let island = sized.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1;
    let least = ROOMY * areas(&island).into_iter().fold(0.0, f64::max);
    let furthest = |reached: Vec<(usize, f64)>| {
        let roomy = reached.into_iter().filter(|it| area(&floor[it.0]) >= least);
        roomy.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |it| it.0)
    };
    let start = furthest(island);
    [start, furthest(spread(start, &mut vec![false; floor.len()]))].map(centre)
}
