//! An open recording. Its track can be shown at any tick at once; a brain must be played up to it.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use aggro_client::units::{self, Point};
use aggro_protocol::SNAPSHOT_TICKS;
use aggro_room::Room;
use aggro_room::record::{self, Ending, Figure, Header, Label, Recording, Replay, Sample, Subject};
use aggro_sim::body::Playing;
use aggro_sim::brain::Registry;
use aggro_sim::hurtbox::Broken;
use aggro_sim::id::{BodyId, EnemyId, KindId, MotionId, PlayerId};
use aggro_sim::pack::Stage;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::lanes::{Lane, Lanes};
use crate::error::{Answer, because};
use crate::insight::{self, Insight};
use crate::scene::{Body, Performance, Plan, RAY_TICKS, Ray, Scene, Side, Zone, platforms};

/// Poses held at once. Past this, every other sample is dropped.
const MAX_POSES: usize = 2_000_000;
const MAX_EVENTS: usize = 100_000;
/// The events before a tick that the page is shown.
const RECENT: usize = 32;
/// Rays that are held, and likewise zones, each counted once for every second that it lies.
const MAX_MARKS: usize = 500_000;
/// How long one request plays for before it says how far it has got.
const SLICE: Duration = Duration::from_millis(60);
/// A server adds to a recording every second, so one with no end that is older than this has stopped.
const STILL_RECORDING: Duration = Duration::from_secs(10);

type Input = BufReader<File>;

pub struct OpenRecording {
    path: PathBuf,
    registry: Registry,
    header: Header,
    /// The recorded snapshots, in order of tick.
    samples: Vec<Sample>,
    events: Vec<Value>,
    rays: Vec<record::Ray>,
    /// The zones of each track, with that track's last tick.
    zones: Vec<(u32, Vec<record::Zone>)>,
    lanes: Lanes,
    notes: Vec<String>,
    /// The re-simulation, or `None` if this build cannot run it.
    replay: Option<Replay<Input>>,
}

#[derive(Serialize)]
pub struct Overview<'a> {
    title: String,
    first_tick: u32,
    last_tick: u32,
    plan: Plan,
    players: Vec<&'a String>,
    lanes: Vec<&'a Lane>,
    notes: &'a [String],
}

#[derive(Deserialize)]
pub struct Request {
    pub name: String,
    tick: u32,
    selected: Option<EnemyId>,
}

#[derive(Serialize)]
pub struct Moment {
    scene: Scene,
    events: Vec<Value>,
    insight: Option<Insight>,
    /// The tick that playing has reached, while it is still short of the one asked for.
    reached: Option<u32>,
}

fn open(path: &Path) -> Answer<Recording<Input>> {
    Recording::open(BufReader::new(File::open(path).map_err(because)?)).map_err(because)
}

fn is_fresh(path: &Path) -> bool {
    let written = path.metadata().and_then(|it| it.modified());
    written.is_ok_and(|at| at.elapsed().unwrap_or_default() < STILL_RECORDING)
}

fn point(centimetres: [i32; 3]) -> Point {
    centimetres.map(|axis| axis as f32 / 100.0)
}

/// The projectiles that any player's timeline has in flight, each once.
fn shots(room: &Room) -> Vec<[Point; 2]> {
    let timelines = room.agent_sets().filter_map(|(master, _)| room.mirror(master?));
    let held = timelines.flat_map(|timeline| timeline.dangers().shots());
    let flying = held.filter(|it| it.shot.ray().is_none());
    let flying = flying.filter_map(|it| Some((it.shot.attack, it.flight(room.stage().content())?)));
    let each = BTreeMap::from_iter(flying).into_values();
    each.map(|(from, to)| [from, to].map(units::point)).collect()
}

impl OpenRecording {
    pub fn read(path: PathBuf, registry: Registry) -> Answer<OpenRecording> {
        let mut recording = open(&path)?;
        let header = recording.header().clone();
        let (mut samples, mut events, mut lanes) =
            (Vec::<Sample>::new(), Vec::new(), Lanes::default());
        let (mut poses, mut stride, mut count) = (0, 1_usize, 0_usize);
        let (mut rays, mut zones, mut listed) = (Vec::new(), Vec::new(), 0);
        while let Some(track) = recording.next_track() {
            lanes.add(&track, &header);
            rays.extend(track.rays.into_iter().take(MAX_MARKS - rays.len()));
            if listed < MAX_MARKS && !track.zones.is_empty() {
                listed += track.zones.len();
                zones.push((track.last_tick, track.zones));
            }
            let notable = track.events.into_iter().filter(|event| event["type"] != "hit");
            events.extend(notable.take(MAX_EVENTS - events.len()));
            for sample in track.samples {
                count += 1;
                if count.is_multiple_of(stride)
                    && samples.last().is_none_or(|it| it.tick < sample.tick)
                {
                    poses += 1 + sample.figures.len();
                    samples.push(sample);
                }
            }
            if poses > MAX_POSES {
                samples = samples.into_iter().step_by(2).collect();
                (poses, stride) = (samples.iter().map(|it| 1 + it.figures.len()).sum(), stride * 2);
            }
        }
        let replay = Replay::new(open(&path)?, &registry);
        let notes = [
            recording.ending().and_then(|ending| match ending {
                Ending::Complete => None,
                Ending::Truncated { .. } if is_fresh(&path) => Some(
                    "It was still being recorded when it was opened. Reload shows the rest."
                        .to_owned(),
                ),
                _ => Some(format!("Shown up to where {ending}.")),
            }),
            replay.as_ref().err().map(|why| format!("Its brains cannot be shown: {why}.")),
            (stride > 1).then(|| format!("It is long, so one snapshot in {stride} is shown.")),
            lanes.is_full().then(|| "It is long, so the lanes stop before it does.".to_owned()),
            (rays.len().max(listed) >= MAX_MARKS)
                .then(|| "It is long, so its rays or zones stop before it does.".to_owned()),
        ];
        let (notes, replay) = (notes.into_iter().flatten().collect(), replay.ok());
        Ok(OpenRecording {
            path,
            registry,
            header,
            samples,
            events,
            rays,
            zones,
            lanes,
            notes,
            replay,
        })
    }

    fn stage(&self) -> Option<&Stage> {
        self.replay.as_ref().map(|replay| replay.room().stage())
    }

    pub fn overview(&self) -> Overview<'_> {
        let Header { level, encounter, difficulty, first_tick, .. } = &self.header;
        let labels =
            |all: &[Label]| all.iter().map(|it| (it.name.clone(), point(it.position))).collect();
        let recorded = || Plan {
            floor: level.floor.iter().map(|corners| corners.map(point)).collect(),
            walls: level.outline.iter().map(|ends| ends.map(point)).collect(),
            gates: level.gates.iter().map(|gate| [gate.from, gate.to].map(point)).collect(),
            markers: labels(&level.markers),
            items: labels(&level.items),
            ..Plan::default()
        };
        Overview {
            title: format!("{encounter}, {difficulty}"),
            first_tick: *first_tick,
            last_tick: self.samples.last().map_or(0, |sample| sample.tick).max(*first_tick),
            plan: self.stage().map_or_else(recorded, |stage| stage.level().into()),
            players: self.lanes.players.values().collect(),
            lanes: self.lanes.lanes.values().collect(),
            notes: &self.notes,
        }
    }

    /// `room` is the re-simulation, if that has reached the figure's tick.
    fn body(&self, figure: &Figure, room: Option<&Room>) -> Option<Body> {
        let (enemy, build) = match figure.id {
            Subject::Enemy(id) => (Some(id), self.header.kinds.get(figure.kind as usize)?),
            Subject::Player(_) => (None, self.header.classes.get(figure.kind as usize)?),
        };
        let mut body = Body {
            enemy,
            name: match figure.id {
                Subject::Player(id) => self.lanes.name(id),
                Subject::Enemy(_) => build.name.clone(),
            },
            position: point(figure.position),
            facing: f32::from(figure.facing) * TAU / 256.0,
            radius: build.radius as f32 / 100.0,
            health: figure.health,
            max_health: figure.max_health,
            shield: figure.shield,
            master: figure.master.map(|player| self.lanes.name(player)),
            ..Body::default()
        };
        let motion = figure.motion.and_then(|motion| self.header.motions.get(motion as usize));
        body.motion = motion.map(|it| it.name.clone());
        if let Some(stage) = self.stage() {
            let motion =
                figure.motion.and_then(|it| stage.content().motions.get(MotionId(it as u16)));
            let kind = enemy.map(|_| KindId(figure.kind as u16));
            let stretch =
                enemy.zip(room).and_then(|(enemy, room)| room.agent(EnemyId(enemy))?.body.playing);
            let stretch = stretch.map(|it| f32::from(it.stretch) / f32::from(Playing::UNSTRETCHED));
            let playing = motion.map(|motion| Performance { motion, frame: figure.frame, stretch });
            body.detail(kind, playing, Broken(figure.broken), stage);
        }
        match (figure.id, room) {
            (Subject::Enemy(id), Some(room)) => body.follow(BodyId::Enemy(EnemyId(id)), room),
            (Subject::Player(id), Some(room)) => body.follow(BodyId::Player(PlayerId(id)), room),
            (_, None) => {}
        }
        Some(body)
    }

    fn rays(&self, tick: u32) -> Vec<Ray> {
        let fired = &self.rays[..self.rays.partition_point(|ray| ray.tick <= tick)];
        let lately = fired.iter().rev().take_while(|ray| tick.saturating_sub(ray.tick) < RAY_TICKS);
        let drawn = |ray: &record::Ray| {
            let side = Side::of(matches!(ray.by, Subject::Enemy(_)), false);
            Ray { tick: ray.tick, from: point(ray.from), to: point(ray.to), side }
        };
        lately.map(drawn).collect()
    }

    fn zones(&self, tick: u32) -> Vec<Zone> {
        let sampled = tick - tick % SNAPSHOT_TICKS;
        let track = self.zones.get(self.zones.partition_point(|(last, _)| *last < sampled));
        let zones = track.into_iter().flat_map(|(_, zones)| zones);
        let drawn = |zone: &record::Zone| Zone {
            name: zone.name.clone(),
            centre: point(zone.centre),
            radius: zone.radius as f32 / 100.0,
            side: Side::of(matches!(zone.by, Subject::Enemy(_)), zone.aids),
            armed: zone.armed <= tick,
        };
        zones.filter(|zone| (zone.first..=zone.last).contains(&sampled)).map(drawn).collect()
    }

    fn gates(&self, events: &[Value]) -> Vec<u16> {
        let reset = events.iter().rposition(|event| event["type"] == "reset").unwrap_or(0);
        let moves = events[reset..].iter().filter(|event| event["type"] == "gate");
        let last: BTreeMap<_, _> =
            moves.map(|event| (event["gate"].as_str(), event["closed"] == true)).collect();
        let gates = (0..=u16::MAX).zip(&self.header.level.gates);
        let closed = gates.filter(|(_, gate)| *last.get(&Some(&gate.name)).unwrap_or(&gate.closed));
        closed.map(|(index, _)| index).collect()
    }

    /// Plays toward `tick`, and gives the tick reached if that is short of it.
    fn seek(&mut self, tick: u32) -> Answer<Option<u32>> {
        let Some(replay) = &mut self.replay else { return Ok(None) };
        if replay.room().now().0 > tick.max(self.header.first_tick) {
            *replay = Replay::new(open(&self.path)?, &self.registry).map_err(because)?;
        }
        let began = Instant::now();
        while replay.room().now().0 < tick {
            if began.elapsed() > SLICE {
                return Ok(Some(replay.room().now().0));
            }
            insight::trace_all(replay.room_mut());
            match replay.step() {
                Ok(true) => {}
                Ok(false) => break,
                Err(divergence) => {
                    self.replay = None;
                    return Err(because(format!("its brains cannot be shown, as {divergence}")));
                }
            }
        }
        Ok(None)
    }

    pub fn moment(&mut self, request: &Request) -> Answer<Moment> {
        let reached = self.seek(request.tick)?;
        let after = self.samples.partition_point(|sample| sample.tick <= request.tick);
        let figures = self.samples.get(after.saturating_sub(1)).map_or(&[][..], |it| &it.figures);
        let room = self.replay.as_ref().map(Replay::room).filter(|_| reached.is_none());
        let bodies = figures.iter().filter_map(|figure| self.body(figure, room)).collect();
        let insight = room.zip(request.selected).and_then(|(room, enemy)| {
            let (agent, content) = (room.agent(enemy)?, room.stage().content());
            let mut insight = Insight::of(room, enemy)?;
            insight.nodes = Some(insight::nodes(agent.brain_data(content), content, &[]));
            Some(insight)
        });
        let is_past = |event: &Value| event["tick"].as_u64() <= Some(request.tick.into());
        let past = &self.events[..self.events.partition_point(is_past)];
        Ok(Moment {
            scene: Scene {
                tick: request.tick,
                bodies,
                shots: room.map(shots).unwrap_or_default(),
                gates: self.gates(past),
                rays: self.rays(request.tick),
                zones: self.zones(request.tick),
                platforms: self
                    .stage()
                    .map_or_else(Vec::new, |it| platforms(it.level(), request.tick)),
            },
            events: past[past.len().saturating_sub(RECENT)..].to_vec(),
            insight,
            reached,
        })
    }
}
