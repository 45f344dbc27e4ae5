//! What a recording says of itself, and all that drawing its track needs. Lengths are centimetres.

use aggro_protocol::PROTOCOL_VERSION;
use aggro_sim::math::{Len, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::tick::TICKS_PER_SECOND;
use aggro_sim::{SIM_REVISION, content};
use serde::{Deserialize, Serialize};

use super::FORMAT;
use crate::settings::Settings;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Header {
    pub format: u32,
    /// The release that wrote it.
    pub build: String,
    /// Re-simulation needs a build with the same revision and protocol.
    pub revision: u32,
    pub protocol: u32,
    /// The compiled pack's hash.
    pub pack: String,
    pub encounter: String,
    pub difficulty: String,
    /// The room's tick before it lived any.
    pub first_tick: u32,
    pub ticks_per_second: u32,
    pub level: Outline,
    pub kinds: Vec<Build>,
    pub classes: Vec<Build>,
    pub motions: Vec<Animation>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Outline {
    pub name: String,
    pub floor: Vec<[[i32; 3]; 3]>,
    /// The edges at which the floor ends.
    pub outline: Vec<[[i32; 3]; 2]>,
    pub gates: Vec<Barrier>,
    pub markers: Vec<Label>,
    /// Each by its kind.
    pub items: Vec<Label>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Barrier {
    pub name: String,
    pub from: [i32; 3],
    pub to: [i32; 3],
    /// As the encounter begins, and after each reset.
    pub closed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Label {
    pub name: String,
    pub position: [i32; 3],
}

/// A kind of enemy, or a class of player.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Build {
    pub name: String,
    pub faction: String,
    pub radius: i32,
    pub height: i32,
    /// The names of its parts.
    pub parts: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Animation {
    pub name: String,
    pub frames: u16,
    /// The first and last frame of each hitbox.
    pub live: Vec<[u16; 2]>,
}

pub(super) fn centimetres(length: Len) -> i32 {
    ((length.wide() * 100 + (1 << 15)) >> 16) as i32
}

pub(super) fn point(at: Vec3) -> [i32; 3] {
    [at.x, at.y, at.z].map(centimetres)
}

impl Header {
    pub(super) fn of(stage: &Stage, settings: &Settings) -> Header {
        let (content, level) = (stage.content(), stage.level());
        let build = |name: &String, build: &content::Build| Build {
            name: name.clone(),
            faction: content.factions[build.faction].clone(),
            radius: centimetres(build.radius),
            height: centimetres(build.height),
            parts: build.parts.iter().map(|part| content.parts[part.id].clone()).collect(),
        };
        let label = |name: &String, at| Label { name: name.clone(), position: point(at) };
        let gates = level.gates().rows().iter().map(|gate| Barrier {
            name: gate.name.clone(),
            from: point(gate.from),
            to: point(gate.to),
            closed: gate.closed,
        });
        let motions = content.motions.rows().iter().map(|motion| Animation {
            name: motion.name.clone(),
            frames: motion.frames,
            live: motion.hitboxes.iter().map(|it| [it.frames.first, it.frames.last]).collect(),
        });
        Header {
            format: FORMAT,
            build: env!("CARGO_PKG_VERSION").to_owned(),
            revision: SIM_REVISION,
            protocol: PROTOCOL_VERSION,
            pack: stage.pack().hash().to_string(),
            encounter: stage.encounter().name.clone(),
            difficulty: content.name.clone(),
            first_tick: settings.first_tick.0,
            ticks_per_second: TICKS_PER_SECOND,
            level: Outline {
                name: level.name().to_owned(),
                floor: level.floor().map(|corners| corners.map(point)).collect(),
                outline: level.outline().map(|ends| ends.map(point)).collect(),
                gates: gates.collect(),
                markers: level.markers().iter().map(|it| label(&it.name, it.position)).collect(),
                items: level.items().rows().iter().map(|it| label(&it.kind, it.position)).collect(),
            },
            kinds: content.kinds.rows().iter().map(|it| build(&it.name, &it.build)).collect(),
            classes: content.classes.rows().iter().map(|it| build(&it.name, &it.build)).collect(),
            motions: motions.collect(),
        }
    }
}
