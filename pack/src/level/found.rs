//! What a level's files give it besides floors and blockers: markers, jumps and an inset.

use std::collections::BTreeSet;

use aggro_sim::level::{Gate, Level, LevelData, Link, MAX_PLACES, Marker, Point};
use aggro_sim::math::{Len, Vec3};

use super::places::{floor_at, jump_ticks};
use crate::reading::Cx;
use crate::report::{Problem, Span};
use crate::schema::unit;

/// How far a jump down rises above the straight line, for each metre that it falls. That much keeps a
/// body level as it leaves the ledge.
const ARC_SHARE: (i32, i32) = (1, 4);
const LEAST_ARC: Len = Len::mm(300);
/// The empties that one warning names.
const LISTED: usize = 5;

#[derive(Default)]
pub struct Found {
    /// Each empty where its file has it, and where that file is named.
    pub empties: Vec<(Marker, Span)>,
    pub drops: Vec<([Vec3; 2], Span)>,
    pub inset: Option<Len>,
}

impl Found {
    /// Adds the markers and jumps to those that were written. `floor` is `None` if it has faults.
    pub fn add(&self, cx: &Cx, floor: Option<&Level>, data: &mut LevelData) {
        self.add_markers(cx, floor, data);
        if let Some(floor) = floor {
            self.add_jumps(cx, floor, data);
        }
    }

    fn add_markers(&self, cx: &Cx, floor: Option<&Level>, data: &mut LevelData) {
        if let Some((_, span)) = self.empties.get(MAX_PLACES) {
            let message =
                format!("this has more than {MAX_PLACES} empties, each of which is a marker");
            cx.error(
                *span,
                Problem::new(message, "`skip` those that are not places, or set markers=no"),
            );
            return;
        }
        let written: BTreeSet<String> = data.markers.iter().map(|it| it.name.clone()).collect();
        let (mut taken, mut left_out) = (BTreeSet::new(), [const { Vec::new() }; 3]);
        for found @ (empty, _) in self.empties.iter().filter(|(it, _)| !written.contains(&it.name))
        {
            let position = floor.map_or(Some(empty.position), |it| floor_at(it, empty.position));
            match position {
                None => left_out[0].push(found),
                Some(_) if unit::name(&empty.name).is_err() => left_out[1].push(found),
                Some(_) if !taken.insert(&empty.name) => left_out[2].push(found),
                Some(position) => data.markers.push(Marker { position, ..empty.clone() }),
            }
        }
        data.markers.sort_by(|a, b| a.name.cmp(&b.name));
        let reasons =
            ["is off the floor", "has a name that cannot be used", "has the name of another"];
        for (empties, reason) in left_out.iter().zip(reasons) {
            let Some((_, span)) = empties.first() else { continue };
            let names: Vec<_> =
                empties.iter().take(LISTED).map(|it| format!("`{}`", it.0.name)).collect();
            let more = if empties.len() > LISTED { ", …" } else { "" };
            let message =
                format!("an empty that {reason} is no marker: {}{more}", names.join(", "));
            cx.warning(
                *span,
                Problem::new(message, "mend it in the model, `skip` it, or set markers=no"),
            );
        }
    }

    /// A jump is left out if something that was written has taken the floor from either end.
    fn add_jumps(&self, cx: &Cx, floor: &Level, data: &mut LevelData) {
        let mut links = data.links.rows().to_vec();
        let stand = |at: Vec3| {
            let under = floor.floor_under(at + Vec3::up(LEAST_ARC))?.position;
            ((under.y - at.y).abs() <= LEAST_ARC).then_some(under)
        };
        for ([from, to], span) in &self.drops {
            let Some((from, to)) = stand(*from).zip(stand(*to)) else { continue };
            if links.len() == MAX_PLACES {
                let message =
                    format!("with the jumps down, the level has more than {MAX_PLACES} jumps");
                cx.error(
                    *span,
                    Problem::new(
                        message,
                        "raise `jump-spacing` or `min-area`, or lower `jump-down`",
                    ),
                );
                break;
            }
            let gate =
                data.gates.iter().find(|(_, gate)| crosses(gate, from, to)).map(|(id, _)| id);
            let arc = (from.y - to.y).scaled(ARC_SHARE.0, ARC_SHARE.1) + LEAST_ARC;
            links.push(Link {
                from,
                to,
                ticks: jump_ticks(from, to),
                arc,
                widest: Len::WORLD,
                gate,
            });
        }
        data.links = links.into();
    }
}

/// Whether a jump down passes through a gate.
fn crosses(gate: &Gate, from: Vec3, to: Vec3) -> bool {
    let parts = |line: [Vec3; 2], ends: [Vec3; 2]| {
        let [a, b] = line.map(Point::from);
        let [one, other] = ends.map(|end| (b - a).cross(Point::from(end) - a).signum());
        one != other
    };
    let (foot, ends) = (gate.from.y.min(gate.to.y), [gate.from, gate.to]);
    parts(ends, [from, to])
        && parts([from, to], ends)
        && foot <= from.y + Len::metres(1)
        && foot + gate.height >= to.y
}
