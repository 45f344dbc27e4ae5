//! Reads what a level has besides its shape: gates, markers, items, routes and jump links.

use aggro_sim::id::Named;
use aggro_sim::level::{
    Gate, Item, Level, LevelData, Link, MAX_GATES, Marker, PatrolRoute, Waypoint,
};
use aggro_sim::math::{Len, Vec3};

use super::build::show;
use super::layout;
use super::mesh::Mesh;
use crate::reading::{Cx, Settings};
use crate::report::{Problem, Span};
use crate::schema::Block;
use crate::schema::blocks::levels::{ends, gate, item, jump, marker, route, upright, waypoint};
use crate::schema::blocks::named;
use crate::schema::unit::OFFSET;
use crate::syntax::Value;

/// How far above or below the floor a point may be written.
pub const STOREY: Len = Len::metres(1);
/// How far a jump goes in a tick, unless it is given a time.
const JUMP_SPEED: Len = Len::mm(100);

/// The floor at the point that `values` give. `x z` is the floor there at height zero or below, or
/// failing that the highest. Without a `level`, whose own faults are reported, any point will do.
pub fn on_floor(cx: &Cx, level: Option<&Level>, owner: Span, values: &[Value]) -> Option<Vec3> {
    let point = cx.point(owner, values, OFFSET)?;
    let Some(level) = level else { return Some(point) };
    let has_height = values.iter().flat_map(|value| value.text.split_whitespace()).count() == 3;
    let under = |height| level.floor_under(point + Vec3::up(height)).map(|spot| spot.position);
    let found = (!has_height).then(|| under(STOREY).or_else(|| under(Len::WORLD))).flatten();
    found.or_else(|| floor_at(level, point)).or_else(|| {
        let nearest = level.nearest(point).position;
        let message = format!("\"{}\" is off the floor of `{}`", show(point), level.name());
        let hint = format!("the nearest floor is at \"{}\"", show(nearest));
        cx.error(values.first().map_or(owner, |first| first.span), Problem::new(message, hint));
        None
    })
}

/// The floor that is within a storey of a point's height, and no further aside than the level's inset.
pub fn floor_at(level: &Level, point: Vec3) -> Option<Vec3> {
    let is_near = |floor: &Vec3| {
        floor.flat().within(point.flat(), level.data().inset + Len::mm(10))
            && (floor.y - point.y).abs() <= STOREY
    };
    let under = level.floor_under(point + Vec3::up(STOREY)).map(|spot| spot.position);
    under.filter(is_near).or_else(|| Some(level.nearest(point).position).filter(is_near))
}

/// How long a jump takes, unless it is given a time.
pub fn jump_ticks(from: Vec3, to: Vec3) -> u16 {
    (from.distance(to).raw() / JUMP_SPEED.raw()).clamp(20, 600) as u16
}

/// Reads the lines of a sort that each need a name of their own, in order of name.
pub fn each_named<'a, T: Named>(
    cx: &Cx,
    level: &mut Settings<'a>,
    block: &'static Block,
    mut read: impl FnMut(Option<String>, &mut Settings<'a>) -> Option<T>,
) -> Vec<(T, Span)> {
    let all = level
        .each(block, |line| Some((read(line.get(named::NAME), line)?, line.node().title_span())));
    let mut all: Vec<_> = all.into_iter().map(|(_, named)| named).collect();
    all.sort_by(|a, b| a.0.name().cmp(b.0.name()));
    for pair in all.windows(2).filter(|pair| pair[0].0.name() == pair[1].0.name()) {
        let message = format!("there is already a {} `{}`", block.word, pair[0].0.name());
        cx.error(pair[1].1, Problem::new(message, format!("it is at {}", cx.place(pair[0].1))));
    }
    all
}

/// Reads the gates, and bars the edges under them.
pub fn gates(cx: &Cx, level: &mut Settings, mesh: Option<&mut Mesh>, data: &mut LevelData) {
    let mut gates = each_named(cx, level, &gate::BLOCK, |name, line| {
        let (height, closed) = (line.get(upright::HEIGHT), line.get(gate::CLOSED));
        let [from, to] = layout::ends(line)?;
        Some(Gate { name: name?, from, to, height, closed })
    });
    if let Some((_, span)) = gates.get(MAX_GATES) {
        cx.error(*span, format!("a level has at most {MAX_GATES} gates"));
        gates.truncate(MAX_GATES);
    }
    let spans: Vec<Span> = gates.iter().map(|(_, span)| *span).collect();
    data.gates = gates.into_iter().map(|(gate, _)| gate).collect::<Vec<_>>().into();
    let Some(mesh) = mesh else { return };
    for ((id, gate), span) in data.gates.iter().zip(spans) {
        if !mesh.is_too_large() && mesh.bar(id, gate) != Some(true) {
            let hint =
                "put `from` and `to` at the walls or inside them, at the height of the floor";
            let message = "this gate does not reach across the floor from wall to wall";
            cx.error(span, Problem::new(message, hint));
        }
    }
}

/// Reads the markers, items, routes and jumps, and checks them against `floor` if that was built.
pub fn read(cx: &Cx, level: &mut Settings, floor: Option<&Level>, data: &mut LevelData) {
    let markers = each_named(cx, level, &marker::BLOCK, |name, line| {
        let facing = line.get(marker::FACING);
        // A marker that is misplaced is still known, so that what names it is not also an error.
        let position = on_floor(cx, floor, line.span(), line.rest(&marker::AT)).unwrap_or_default();
        Some(Marker { name: name?, position, facing })
    });
    data.markers = markers.into_iter().map(|(marker, _)| marker).collect();

    let items = level.each(&item::BLOCK, |line| {
        let (kind, respawn) = (line.get(item::KIND), line.get(item::RESPAWN));
        let position = on_floor(cx, floor, line.span(), line.rest(&item::AT))?;
        Some(Item { kind: kind?, position, respawn })
    });
    data.items = items.into_iter().map(|(_, item)| item).collect::<Vec<_>>().into();

    let routes = each_named(cx, level, &route::BLOCK, |name, line| {
        let (loops, errors) = (line.get(route::LOOP), cx.errors());
        let waypoints = line.each(&waypoint::BLOCK, |stop| {
            let (wait, facing) = (stop.get(waypoint::WAIT), stop.get(waypoint::FACING));
            let position = on_floor(cx, floor, stop.span(), stop.rest(&waypoint::AT))?;
            Some(Waypoint { position, wait, facing })
        });
        let mut waypoints: Vec<_> = waypoints.into_iter().map(|(_, stop)| stop).collect();
        if waypoints.is_empty() {
            if cx.errors() == errors {
                cx.error(
                    line.span(),
                    Problem::new("this route is empty", "add `waypoint X Z` lines"),
                );
            }
            // The route is still known, so that what names it is not also an error.
            waypoints.push(Waypoint { position: Vec3::ZERO, wait: 0, facing: None });
        }
        Some(PatrolRoute { name: name?, waypoints, loops })
    });
    data.routes = routes.into_iter().map(|(route, _)| route).collect();

    let links = level.each(&jump::BLOCK, |line| jump(cx, line, floor, data));
    data.links = links.into_iter().flat_map(|(_, ways)| ways).collect::<Vec<_>>().into();
}

fn jump(
    cx: &Cx,
    line: &mut Settings,
    floor: Option<&Level>,
    data: &LevelData,
) -> Option<Vec<Link>> {
    let [from, to] = [ends::FROM, ends::TO].map(|end| {
        line.setting_line(&end).and_then(|end| on_floor(cx, floor, end.span(), &end.args))
    });
    let (time, arc, widest) =
        (line.get(jump::TIME), line.get(jump::ARC), line.get(jump::MAX_RADIUS));
    let gate = line.get(jump::GATE.among(&data.gates));
    let ways = 1 + usize::from(line.get(jump::BOTH_WAYS));
    let (from, to) = (from?, to?);
    let ticks = time.unwrap_or(jump_ticks(from, to));
    let link = Link { from, to, ticks, arc, widest, gate };
    Some([link, Link { from: to, to: from, ..link }][..ways].to_vec())
}
