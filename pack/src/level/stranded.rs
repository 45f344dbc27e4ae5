//! Warns of an enemy that spawns where no player can come, in a baked level.
//!
//! A bake has floor on every roof and in every sealed room, so it is not warned of piece by piece.

use aggro_sim::level::Level;
use aggro_sim::math::Vec3;
use aggro_sim::pack::PackData;

use super::build::show;
use super::platforms;
use crate::reading::Cx;
use crate::report::Problem;
use crate::schema::blocks::levels::{mesh, surface};
use crate::schema::unit::flag;
use crate::syntax::Node;

pub fn warn(cx: &Cx, pack: &PackData) {
    for (id, level) in pack.levels.iter().filter(|(_, level)| is_watched(cx, level)) {
        let pieces = pieces(level);
        let piece = |at: Vec3| pieces[level.nearest(at).polygon()];
        for content in pack.difficulties.rows() {
            for encounter in content.encounters.rows().iter().filter(|it| it.level == id) {
                let later = encounter.beats().flat_map(|beat| &beat.entrances);
                let reached: Vec<_> =
                    encounter.entrances.iter().chain(later).map(|at| piece(*at)).collect();
                let stranded = encounter.all_spawns().find(|spawn| {
                    content.kinds[spawn.kind].build.flight.is_none()
                        && !reached.contains(&piece(spawn.at))
                });
                let node = cx.declarations.get("encounter", &encounter.name);
                if let (Some(spawn), Some(node), Some(entrance)) =
                    (stranded, node, encounter.entrances.first())
                {
                    let (at, entrance) = (show(spawn.at), show(*entrance));
                    let message = format!(
                        "no floor joins the spawn at \"{at}\" to the entrance at \"{entrance}\""
                    );
                    let hint = "move one of them, or try the bake's `step`, `slope` and `radius`; \
                                if it is meant, set isolated=yes on the mesh";
                    cx.warning(node.title_span(), Problem::new(message, hint));
                }
            }
        }
    }
}

/// Whether a level has a baked mesh that is not meant to be in pieces.
fn is_watched(cx: &Cx, level: &Level) -> bool {
    let says = |line: &Node, name: &str| {
        let value = line.settings().find(|it| it.is(name)).and_then(|it| it.args.first());
        value.and_then(|value| cx.read(value, flag)) == Some(true)
    };
    let mut lines = cx.declarations.get("level", level.name()).into_iter().flat_map(Node::settings);
    lines.any(|it| {
        it.is(mesh::BLOCK.word) && says(it, mesh::BAKE.name) && !says(it, surface::ISOLATED.name)
    })
}

/// For each triangle, a number that it shares with all that a walk, a jump or a platform joins to it.
fn pieces(level: &Level) -> Vec<usize> {
    let data = level.data();
    let mut leaders: Vec<usize> = (0..data.vertices.len()).collect();
    let corner = |triangle: usize| data.triangles[triangle][0] as usize;
    let walks = data.triangles.iter().map(|corners| corners.map(|it| it as usize).to_vec());
    let jumps = (level.links().rows().iter())
        .map(|link| [link.from, link.to].map(|end| corner(level.nearest(end).polygon())).to_vec());
    let rides = level
        .platforms()
        .rows()
        .iter()
        .map(|it| platforms::landings(level, it).map(corner).collect());
    for joined in walks.chain(jumps).chain(rides) {
        for pair in joined.windows(2) {
            let [a, b] = [pair[0], pair[1]].map(|vertex| leader(&mut leaders, vertex));
            leaders[a.max(b)] = a.min(b);
        }
    }
    (0..data.triangles.len()).map(|triangle| leader(&mut leaders, corner(triangle))).collect()
}

fn leader(leaders: &mut [usize], mut vertex: usize) -> usize {
    while leaders[vertex] != vertex {
        leaders[vertex] = leaders[leaders[vertex]];
        vertex = leaders[vertex];
    }
    vertex
}
