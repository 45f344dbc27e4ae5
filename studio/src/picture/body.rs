//! A body through a motion, or an enemy as it stands.

use aggro_client::units::{Point, metres, point, radians, vector};
use aggro_pack::picture::{self, Track};
use aggro_sim::content::{Build, Content, CueKind, Frames, MIN_WIND_UP, Motion};
use aggro_sim::id::PartId;
use aggro_sim::math::{Len, Vec3};
use aggro_sim::shape::{Cylinder, Shape};
use serde::{Deserialize, Serialize};

use super::Subject;
use super::handle::{Drawn, End, Handles};
use super::packed::Packed;
use super::reach::Course;
use crate::error::{Answer, refuse};
use crate::key::Key;

#[derive(Deserialize)]
pub struct BodyRequest {
    /// The document of a motion or an enemy.
    document: String,
    /// The document of the enemy or the class to show, if it is among those that play the motion.
    performer: Option<String>,
}

#[derive(Deserialize)]
pub struct TrialRequest {
    #[serde(flatten)]
    body: BodyRequest,
    /// Where the target's feet are.
    target: Point,
}

#[derive(Serialize)]
pub struct BodyPicture {
    revision: u64,
    is_stale: bool,
    performers: Vec<String>,
    performer: Option<String>,
    /// The radius and the height of the body, and of a player.
    size: [f32; 2],
    target_size: [f32; 2],
    /// The body's feet and facing at each frame.
    stands: Vec<(Point, f32)>,
    stretches: bool,
    reach: Option<f32>,
    /// The first frame on which a hitbox may begin.
    earliest: u16,
    /// The compiled shapes, in the body's own space.
    hitboxes: Vec<Run>,
    poses: Vec<Run>,
    parts: Vec<Run>,
    launches: Vec<Launch>,
    /// The lines that give those shapes.
    tracks: Vec<WrittenTrack>,
    figure: Option<Figure>,
    motion: Option<Holder>,
    enemy: Option<Holder>,
}

/// A declaration to which the picture can add shapes.
#[derive(Serialize)]
struct Holder {
    end: End,
    is_rigged: bool,
}

#[derive(Serialize)]
struct Run {
    /// The part, for a part or a pose.
    name: String,
    first: u16,
    last: u16,
    /// One shape for each frame, or one for them all.
    shapes: Vec<Solid>,
}

#[derive(Serialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
enum Solid {
    Capsule { from: Point, to: Point, radius: f32 },
    Arc { base: Point, radius: f32, height: f32, heading: f32, half_width: f32 },
}

/// Where a shot or a ray starts, or a zone is put.
#[derive(Serialize)]
struct Launch {
    frame: u16,
    at: Point,
    /// A zone's radius.
    radius: Option<f32>,
}

#[derive(Serialize)]
struct WrittenTrack {
    word: &'static str,
    name: String,
    key: Option<Key>,
    first: u16,
    last: u16,
    bones: Option<[String; 2]>,
    keyframes: Vec<(u16, Drawn)>,
}

/// A [`picture::Figure`].
#[derive(Serialize)]
struct Figure {
    path: String,
    lack: Option<String>,
    frames: u16,
    /// Each bone's name, its parent, and whether it is skeletal.
    bones: Vec<(String, Option<usize>, bool)>,
    bone_spaces: Packed,
    positions: Packed,
    joints: Packed,
    weights: Packed,
    triangles: Packed,
    joint_spaces: Packed,
}

impl From<picture::Figure> for Figure {
    fn from(it: picture::Figure) -> Figure {
        Figure {
            path: it.path,
            lack: it.lack,
            frames: it.frames,
            bones: it.bones.into_iter().map(|it| (it.name, it.parent, it.is_skeletal)).collect(),
            bone_spaces: Packed::floats(it.bone_spaces.into_flattened().into_flattened()),
            positions: Packed::floats(it.positions.into_flattened()),
            joints: Packed::words(it.joints.into_flattened()),
            weights: Packed::floats(it.weights.into_flattened()),
            triangles: Packed::words(it.triangles.into_flattened()),
            joint_spaces: Packed::floats(it.joint_spaces.into_flattened().into_flattened()),
        }
    }
}

impl From<&Shape> for Solid {
    fn from(shape: &Shape) -> Solid {
        let (from, to, radius) = shape.rod();
        match *shape {
            Shape::Arc { base, height, heading, half_width, .. } => Solid::Arc {
                base: point(base),
                radius: metres(radius),
                height: metres(height),
                heading: radians(heading),
                half_width: radians(half_width),
            },
            _ => Solid::Capsule { from: point(from), to: point(to), radius: metres(radius) },
        }
    }
}

impl Run {
    fn new(name: &str, Frames { first, last }: Frames, shapes: &[Shape]) -> Run {
        Run { name: name.to_owned(), first, last, shapes: shapes.iter().map(Solid::from).collect() }
    }
}

/// What a request means in the compiled pack.
struct Performance<'a> {
    /// The motion's name, and the motion if it has compiled yet.
    name: Option<&'a str>,
    motion: Option<&'a Motion>,
    performers: Vec<String>,
    performer: Option<String>,
    /// The performer's name, if it is an enemy.
    enemy: Option<&'a str>,
    build: Option<&'a Build>,
    is_players: bool,
}

/// A player of the pack's first class, which is its default.
fn player(content: &Content, feet: Vec3) -> Cylinder {
    let build = content.classes.rows().first().map(|class| &class.build);
    let (radius, height) = build.map_or((Len::mm(400), Len::mm(1800)), |it| (it.radius, it.height));
    Cylinder { feet, radius, height }
}

fn launches(motion: &Motion, content: &Content) -> Vec<Launch> {
    let each = motion.cues.iter().filter_map(|cue| {
        let (at, radius) = match cue.kind {
            CueKind::Shoot { muzzle, .. } | CueKind::Ray { muzzle, .. } => (muzzle, None),
            CueKind::Zone { zone, at, aimed: None } => (at, Some(content.zones[zone].radius)),
            _ => return None,
        };
        Some(Launch { frame: cue.frame, at: point(at), radius: radius.map(metres) })
    });
    each.collect()
}

fn written_track(handles: &Handles, word: &'static str, track: Track) -> WrittenTrack {
    WrittenTrack {
        word,
        name: track.name,
        key: handles.key(&track.site),
        first: track.frames.first,
        last: track.frames.last,
        bones: track.bones,
        keyframes: track.keyframes.iter().map(|(at, mark)| (*at, handles.drawn(mark))).collect(),
    }
}

impl Subject {
    fn performance<'a>(&'a self, request: &'a BodyRequest) -> Answer<Performance<'a>> {
        let content = self.content();
        let (name, standing) = match request.document.split_once(' ') {
            Some(("motion", name)) => (Some(name), None),
            Some(("enemy", name)) => (None, Some(name)),
            _ => return refuse("only a motion or an enemy has a body to show"),
        };
        let id = name.and_then(|name| content.motions.find(name));
        let motion = id.map(|id| &content.motions[id]);
        let (classes, kinds) = match id {
            Some(id) => picture::performers(content, id),
            None => (Vec::new(), Vec::from_iter(standing)),
        };
        let performers: Vec<_> = (kinds.iter().map(|name| format!("enemy {name}")))
            .chain(classes.iter().map(|name| format!("class {name}")))
            .collect();
        let chosen = performers.iter().position(|it| Some(it) == request.performer.as_ref());
        let chosen = chosen.unwrap_or(0);
        let enemy = kinds.get(chosen).copied();
        let build = match enemy {
            Some(name) => content.kinds.find(name).map(|id| &content.kinds[id].build),
            None => (classes.get(chosen - kinds.len()).and_then(|name| content.classes.find(name)))
                .map(|id| &content.classes[id].build),
        };
        let (performer, is_players) = (performers.get(chosen).cloned(), !classes.is_empty());
        Ok(Performance { name, motion, performers, performer, enemy, build, is_players })
    }

    /// The first frame on which a motion hits a player who stands at a place, if it does.
    pub fn trial(&self, request: &TrialRequest) -> Answer<Option<u16>> {
        let Performance { motion, build, .. } = self.performance(&request.body)?;
        let feet = vector(request.target).map(|axis| axis.clamp(-Len::WORLD, Len::WORLD));
        Ok(motion.and_then(|it| Course::of(it, build).first_hit(player(self.content(), feet))))
    }

    /// The shapes that are drawn are the last that compiled. The lines are those that are written now,
    /// even in a pack with errors, since a motion that an `attack` names is one until it has a hitbox.
    pub fn body(&self, request: &BodyRequest) -> Answer<BodyPicture> {
        let Performance { name, motion, performers, performer, enemy, build, is_players } =
            self.performance(request)?;
        let content = self.content();
        let read = |files| picture::body(files, &self.registry, name, enemy);
        let (written, parsed, is_outdated) = match read(&self.files) {
            None if self.is_stale => (read(&self.compiled.files), &self.compiled.parsed, true),
            now => (now, &self.parsed, false),
        };
        let written = written.ok_or_else(|| self.missing(&request.document))?;
        let handles = Handles::new(parsed, &[("motion", name), ("enemy", enemy)], is_outdated);
        let holder = |keyword, is_rigged| {
            handles.end_of_declaration(keyword).map(|end| Holder { end, is_rigged })
        };
        let sorts =
            [("hitbox", written.hitboxes), ("pose", written.poses), ("part", written.parts)];
        let tracks =
            sorts.into_iter().flat_map(|(word, all)| all.into_iter().map(move |it| (word, it)));

        let standing = Motion { frames: written.frames.unwrap_or(1), ..Motion::default() };
        let motion = motion.unwrap_or(&standing);
        let (course, target) = (Course::of(motion, build), player(content, Vec3::ZERO));
        let target_size = [target.radius, target.height].map(metres);
        let parts = build.map_or(&[][..], |build| &build.parts);
        let has = |id: PartId| build.is_none() || parts.iter().any(|part| part.id == id);
        let always = Frames { first: 0, last: motion.frames.saturating_sub(1) };
        Ok(BodyPicture {
            revision: self.revision,
            is_stale: self.is_stale,
            performers,
            performer,
            size: build.map_or(target_size, |it| [it.radius, it.height].map(metres)),
            target_size,
            stands: course.stands.iter().map(|it| (point(it.0), radians(it.1))).collect(),
            stretches: motion.stretch.is_some(),
            reach: course.reach(target).map(metres),
            earliest: if is_players { 0 } else { MIN_WIND_UP },
            hitboxes: motion
                .hitboxes
                .iter()
                .map(|it| Run::new("", it.frames, &it.shapes))
                .collect(),
            poses: (motion.poses.iter().filter(|it| has(it.part)))
                .map(|it| Run::new(&content.parts[it.part], it.frames, &it.shapes))
                .collect(),
            parts: parts
                .iter()
                .map(|it| Run::new(&content.parts[it.id], always, &[it.shape]))
                .collect(),
            launches: launches(motion, content),
            tracks: tracks.map(|(word, track)| written_track(&handles, word, track)).collect(),
            figure: written.figure.map(Figure::from),
            motion: holder("motion", written.is_motion_rigged),
            enemy: holder("enemy", written.is_enemy_rigged),
        })
    }
}
