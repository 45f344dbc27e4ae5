//! The id of every name, known before anything is read, so that references can run both ways.

use std::collections::BTreeSet;

use aggro_sim::id::{
    DamageTypeId, FactionId, KindId, MeterId, ModifierId, MotionId, ProjectileId, Table,
};

use crate::reading::Cx;
use crate::schema::blocks::bodies::{ENEMIES, PLAYERS, faction};
use crate::schema::blocks::hits::{PHYSICAL, damage_type};
use crate::schema::blocks::named;
use crate::syntax::Node;

/// The meter that staggers when it is emptied.
pub const POISE: &str = "poise";

pub struct Names {
    pub factions: Table<FactionId, String>,
    pub meters: Table<MeterId, String>,
    pub damage_types: Table<DamageTypeId, String>,
    pub modifiers: Table<ModifierId, String>,
    pub projectiles: Table<ProjectileId, String>,
    pub motions: Table<MotionId, String>,
    pub kinds: Table<KindId, String>,
}

impl Names {
    pub fn of(cx: &Cx) -> Names {
        for block in [&*damage_type::BLOCK, &*faction::BLOCK] {
            for node in cx.declarations.all(block.word) {
                cx.settings(node, block).read(|settings| settings.value(&named::NAME));
            }
        }
        let declared = |keyword| cx.declarations.all(keyword).map(Node::title);
        // A meter exists because some body has it.
        let bodies = cx.declarations.all("class").chain(cx.declarations.all("enemy"));
        let meters = bodies.flat_map(Node::settings).filter(|line| line.is("meter"));
        let meters = meters.map(Node::title).filter(|name| crate::schema::unit::name(name).is_ok());
        Names {
            factions: sorted(declared("faction").chain([PLAYERS, ENEMIES])),
            meters: sorted(meters.chain([POISE, "stamina"])),
            damage_types: sorted(declared("damage-type").chain([PHYSICAL])),
            modifiers: sorted(declared("modifier")),
            projectiles: sorted(declared("projectile")),
            motions: sorted(declared("motion")),
            kinds: sorted(declared("enemy")),
        }
    }
}

fn sorted<'a, I>(names: impl Iterator<Item = &'a str>) -> Table<I, String> {
    names.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect::<Vec<_>>().into()
}
