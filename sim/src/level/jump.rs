//! A body in the air, between the two ends of a jump link.

use serde::{Deserialize, Serialize};

use super::{Footing, Gates, Level, Link, LinkId, Spot};
use crate::math::{Len, Vec3};

/// A jump costs this much more than its length, so that a short walk is preferred.
const JUMP_COST: i64 = Len::metres(2).wide();
/// How much further than its own width from a link's start a body may take off.
const TAKE_OFF: Len = Len::mm(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Jump {
    pub link: LinkId,
    /// Ticks flown.
    pub age: u16,
}

impl Link {
    pub(super) fn admits(&self, radius: Len, gates: &Gates) -> bool {
        radius <= self.widest && self.gate.is_none_or(|gate| !gates.is_closed(gate))
    }
}

impl Level {
    /// The jump links that start on a polygon.
    pub(super) fn links_from(&self, polygon: u32) -> impl Iterator<Item = LinkId> {
        let first = self.jumps().take_offs.partition_point(|(own, _)| *own < polygon);
        self.jumps().take_offs[first..]
            .iter()
            .take_while(move |(own, _)| *own == polygon)
            .map(|it| it.1)
    }

    /// What a search takes a jump to cost, as a length.
    pub(super) fn jump_cost(&self, link: LinkId) -> i64 {
        let [start, landing] = self.jumps().link_ends[link];
        (landing.at - start.at).length() + JUMP_COST
    }

    /// The first tick of a jump, if a body at `from` can take `link`.
    pub(crate) fn jump(&self, from: Spot, link: LinkId, radius: Len, gates: Gates) -> Option<Spot> {
        let data = self.data.links.get(link)?;
        (data.admits(radius, &gates) && from.position.within(data.from, radius * 2 + TAKE_OFF))
            .then(|| self.fly(Spot { footing: Footing::Jump(Jump { link, age: 0 }), ..from }))
    }

    /// The next tick of a jump or a fall. Nothing can turn or stop one, so a body always lands.
    pub(crate) fn fly(&self, from: Spot) -> Spot {
        let Footing::Jump(Jump { link, age }) = from.footing else { return self.fall(from) };
        let (data, age) = (&self.data.links[link], age.saturating_add(1));
        if age >= data.ticks {
            return self.spot(self.place(from));
        }
        let (flown, all) = (i32::from(age), i32::from(data.ticks));
        let step = (data.to - from.position).map(|axis| axis / (all - flown + 1));
        let rise = (data.to.y - data.from.y) + (data.arc * 4).scaled(all - flown, all);
        let position = Vec3 { y: data.from.y + rise.scaled(flown, all), ..from.position + step };
        let position = position.map(|axis| axis.clamp(-Len::WORLD, Len::WORLD));
        Spot { position, footing: Footing::Jump(Jump { link, age }), ..from }
    }
}
