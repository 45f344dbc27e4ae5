//! What happened, in a form that every later release reads: JSON, with none of the simulation's
//! types in it. A reader ignores the keys and columns that it does not know.

use aggro_protocol::pose::Pose;
use aggro_sim::content::Content;
use aggro_sim::hazard::PlacedZone;
use aggro_sim::hit::{Outcome, Verdict};
use aggro_sim::id::BodyId;
use aggro_sim::tick::Tick;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::chunk::Stretch;
use super::header::{centimetres, point};
use crate::status::RayStatus;

/// A pose is stored as a row of integers, with these names. -1 stands for none.
const COLUMNS: [&str; 16] = [
    "is_player",
    "id",
    "kind",
    "x",
    "y",
    "z",
    "facing",
    "health",
    "max_health",
    "master",
    "target",
    "motion",
    "frame",
    "pitch",
    "shield",
    "broken",
];
/// The columns of the first release. Any later one reads as zero in a file that lacks it.
const FIRST_COLUMNS: usize = 13;
/// Poses in one chunk: a second of the fullest room has a third as many.
const MAX_FIGURES: usize = 1 << 18;

/// About a second of a fight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Track {
    pub last_tick: u32,
    /// The room's state at its end.
    pub hash: String,
    /// Each player who was in the room, by id and name.
    pub players: Vec<(u32, String)>,
    pub samples: Vec<Sample>,
    /// As the feed gave them.
    pub events: Vec<Value>,
    /// Every verdict, where the feed has only those that made contact.
    pub verdicts: Vec<Judgement>,
    /// Each zone that lay on the floor at one of the samples.
    pub zones: Vec<Zone>,
    pub rays: Vec<Ray>,
}

/// One pellet of a ray, from its muzzle to what stopped it, in centimetres.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ray {
    pub tick: u32,
    pub by: Subject,
    pub from: [i32; 3],
    pub to: [i32; 3],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Zone {
    pub name: String,
    pub by: Subject,
    /// In centimetres, as is the radius.
    pub centre: [i32; 3],
    pub radius: i32,
    /// The tick at which it appeared.
    pub first: u32,
    /// The last of this track's samples that it lay at.
    pub last: u32,
    /// The first tick at which it can hit.
    pub armed: u32,
    /// Whether it is for the allies of whoever placed it.
    pub aids: bool,
}

/// Every body at one snapshot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sample {
    pub tick: u32,
    pub figures: Vec<Figure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Player(u32),
    Enemy(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Figure {
    pub id: Subject,
    /// Its place among the header's kinds, or its classes. The file is not trusted, so use `get`.
    pub kind: u32,
    /// In centimetres.
    pub position: [i32; 3],
    /// In 1/256 of a turn, from +z toward +x.
    pub facing: u8,
    pub health: i32,
    pub max_health: i32,
    /// A player's id. A player is their own master while they are present.
    pub master: Option<u32>,
    pub target: Option<u32>,
    /// Its place among the header's motions.
    pub motion: Option<u32>,
    pub frame: u16,
    /// How far above level it aims, in 1/256 of a turn.
    pub pitch: i8,
    pub shield: i32,
    /// One bit for each broken part, by its place among the parts of the header's kind.
    pub broken: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judgement {
    pub tick: u32,
    pub attacker: Subject,
    pub victim: Subject,
    /// `hit`, `evaded`, `guarded`, `parried` or `missed`.
    pub outcome: String,
    pub damage: i32,
    /// The part of the victim that was met, if it has parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
}

impl From<BodyId> for Subject {
    fn from(body: BodyId) -> Subject {
        match body {
            BodyId::Player(player) => Subject::Player(player.0),
            BodyId::Enemy(enemy) => Subject::Enemy(enemy.0),
        }
    }
}

impl Zone {
    pub(super) fn of(placed: &PlacedZone, now: Tick, content: &Content) -> Zone {
        let data = &content.zones[placed.zone];
        Zone {
            name: data.name.clone(),
            by: placed.attack.by.into(),
            centre: point(placed.centre),
            radius: centimetres(data.radius),
            first: placed.start.0,
            last: now.0,
            armed: placed.armed(content).0,
            aids: content.hits[data.hit].is_aid(),
        }
    }
}

impl From<RayStatus> for Ray {
    fn from(RayStatus { tick, by, from, to }: RayStatus) -> Ray {
        Ray { tick: tick.0, by: by.into(), from: point(from), to: point(to) }
    }
}

impl Judgement {
    pub(super) fn of(tick: Tick, victim: BodyId, verdict: Verdict, content: &Content) -> Judgement {
        let outcome = match verdict.outcome {
            Outcome::Hit => "hit",
            Outcome::Evaded => "evaded",
            Outcome::Guarded => "guarded",
            Outcome::Parried => "parried",
            Outcome::Missed => "missed",
        };
        let (attacker, victim) = (verdict.attack.by.into(), victim.into());
        Judgement {
            tick: tick.0,
            attacker,
            victim,
            outcome: outcome.into(),
            damage: verdict.damage,
            part: verdict.part.map(|part| content.parts[part].clone()),
        }
    }
}

/// A track as it is in the file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Stored {
    last_tick: u32,
    hash: String,
    players: Vec<(u32, String)>,
    columns: Vec<String>,
    /// Each snapshot's tick, and its rows one after another.
    samples: Vec<(u32, Vec<i64>)>,
    events: Vec<Value>,
    verdicts: Vec<Judgement>,
    zones: Vec<Zone>,
    rays: Vec<Ray>,
}

fn row(pose: &Pose) -> [i64; COLUMNS.len()] {
    let (Subject::Player(id) | Subject::Enemy(id)) = pose.id.into();
    let (state, [x, y, z]) = (&pose.state, pose.at.map(i64::from));
    let or_none = |value: Option<u32>| value.map_or(-1, i64::from);
    [
        pose.id.player().is_some().into(),
        id.into(),
        state.kind.into(),
        x,
        y,
        z,
        pose.facing.into(),
        state.health.into(),
        state.max_health.into(),
        or_none(state.master.map(|player| player.0)),
        or_none(state.target.and_then(BodyId::player).map(|player| player.0)),
        or_none(state.playing.map(|playing| playing.motion.0.into())),
        state.playing.map_or(0, |playing| playing.frame(pose.tick).into()),
        state.pitch.into(),
        state.shield.into(),
        state.broken.0.into(),
    ]
}

fn figure(row: [i64; COLUMNS.len()]) -> Figure {
    let [is_player, id, kind, x, y, z, facing, health, max_health, rest @ ..] = row;
    let [master, target, motion, frame, pitch, shield, broken] = rest;
    let some = |value: i64| u32::try_from(value).ok();
    Figure {
        id: if is_player == 1 { Subject::Player(id as u32) } else { Subject::Enemy(id as u32) },
        kind: kind as u32,
        position: [x, y, z].map(|axis| axis as i32),
        facing: facing as u8,
        health: health as i32,
        max_health: max_health as i32,
        master: some(master),
        target: some(target),
        motion: some(motion),
        frame: frame as u16,
        pitch: pitch as i8,
        shield: shield as i32,
        broken: broken as u16,
    }
}

impl Stored {
    pub fn of(stretch: &Stretch) -> Stored {
        let samples = (stretch.samples.iter())
            .map(|(tick, poses)| (tick.0, poses.iter().flat_map(row).collect()));
        Stored {
            last_tick: stretch.last_tick.0,
            hash: format!("{:016x}", stretch.hash),
            players: stretch.players.clone(),
            columns: COLUMNS.map(str::to_owned).into(),
            samples: samples.collect(),
            events: stretch.events.iter().flat_map(serde_json::to_value).collect(),
            verdicts: stretch.verdicts.clone(),
            zones: stretch.zones.values().cloned().collect(),
            rays: stretch.rays.clone(),
        }
    }

    pub fn into_track(self) -> Result<Track, String> {
        let Stored { last_tick, hash, players, columns, samples, events, verdicts, zones, rays } =
            self;
        let width = columns.len().max(1);
        if samples.iter().map(|(_, rows)| rows.len() / width).sum::<usize>() > MAX_FIGURES {
            return Err(format!("a chunk holds more than {MAX_FIGURES} poses"));
        }
        let places = COLUMNS.map(|name| columns.iter().position(|known| known == name));
        let absent = |column: usize| if column < FIRST_COLUMNS { -1 } else { 0 };
        let read = |row: &[i64]| {
            figure(std::array::from_fn(|column| {
                places[column].map_or(absent(column), |at| row[at])
            }))
        };
        let sample = |(tick, rows): (u32, Vec<i64>)| Sample {
            tick,
            figures: rows.chunks_exact(width).map(read).collect(),
        };
        let samples = samples.into_iter().map(sample).collect();
        Ok(Track { last_tick, hash, players, samples, events, verdicts, zones, rays })
    }
}
