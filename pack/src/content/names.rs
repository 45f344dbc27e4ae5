//! The id of every name, known before anything is read, so that references can run both ways.

use std::collections::BTreeSet;

use aggro_sim::brain::RoomVariableId;
use aggro_sim::content::Content;
use aggro_sim::id::{
    ClassId, DamageTypeId, FactionId, KindId, MeterId, ModifierId, MotionId, PartId, ProjectileId,
    ReactionId, RoleId, SquadId, Table, ZoneId,
};

use crate::reading::Cx;
use crate::schema::blocks::bodies::{ENEMIES, PLAYERS, faction};
use crate::schema::blocks::hits::{PHYSICAL, damage_type};
use crate::schema::blocks::named;
use crate::syntax::Node;

/// The meter that staggers when it is emptied.
pub const POISE: &str = "poise";

/// The meters that can be named though no body has them.
pub const BUILT_IN_METERS: [&str; 2] = [POISE, "stamina"];

pub struct Names {
    pub factions: Table<FactionId, String>,
    pub meters: Table<MeterId, String>,
    pub damage_types: Table<DamageTypeId, String>,
    pub modifiers: Table<ModifierId, String>,
    pub projectiles: Table<ProjectileId, String>,
    pub motions: Table<MotionId, String>,
    pub kinds: Table<KindId, String>,
    pub classes: Table<ClassId, String>,
    pub zones: Table<ZoneId, String>,
    pub parts: Table<PartId, String>,
    pub reactions: Table<ReactionId, String>,
    pub squads: Table<SquadId, String>,
    pub roles: Table<RoleId, String>,
    pub room_variables: Table<RoomVariableId, String>,
}

impl Names {
    /// `first_class` is the default, which comes before the rest.
    pub fn of(cx: &Cx, first_class: Option<&str>) -> Names {
        for block in [&*damage_type::BLOCK, &*faction::BLOCK] {
            for node in cx.declarations.all(block.word) {
                cx.settings(node, block).read(|settings| settings.value(&named::NAME));
            }
        }
        let declared = |keyword| cx.declarations.all(keyword).map(Node::title);
        // A meter, a part or a reaction exists because some body has it, and a role because a squad does.
        let within = |owners: &'static [&'static str], word| {
            let owners = owners.iter().flat_map(|keyword| cx.declarations.all(keyword));
            let lines = owners.flat_map(Node::settings).filter(move |line| line.is(word));
            lines.map(Node::title).filter(|name| crate::schema::unit::name(name).is_ok())
        };
        let of_bodies = |word| within(&["class", "enemy"], word);
        let mut classes: Vec<_> = declared("class").map(str::to_owned).collect();
        classes.sort_by_key(|name| Some(name.as_str()) != first_class);
        Names {
            factions: sorted(declared("faction").chain([PLAYERS, ENEMIES])),
            meters: sorted(of_bodies("meter").chain(BUILT_IN_METERS)),
            damage_types: sorted(declared("damage-type").chain([PHYSICAL])),
            modifiers: sorted(declared("modifier")),
            projectiles: sorted(declared("projectile")),
            motions: sorted(declared("motion")),
            kinds: sorted(declared("enemy")),
            classes: classes.into(),
            zones: sorted(declared("zone")),
            parts: sorted(of_bodies("part")),
            reactions: sorted(of_bodies("react")),
            squads: sorted(declared("squad")),
            roles: sorted(within(&["squad"], "role")),
            room_variables: sorted(declared("room-variable")),
        }
    }

    /// Takes the names that an encounter can refer to from compiled content.
    pub fn adopt(&mut self, content: &Content) {
        self.kinds = listed(content.kinds.names());
        self.squads = listed(content.squads.names());
        self.room_variables = listed(content.brains.room_variables.names());
    }
}

fn sorted<'a, I>(names: impl Iterator<Item = &'a str>) -> Table<I, String> {
    listed(names.collect::<BTreeSet<_>>().into_iter())
}

fn listed<'a, I>(names: impl Iterator<Item = &'a str>) -> Table<I, String> {
    names.map(str::to_owned).collect::<Vec<_>>().into()
}
