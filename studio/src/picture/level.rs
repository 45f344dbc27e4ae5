//! A level's floor, and what it and an encounter put there.

use std::hash::{DefaultHasher, Hasher};

use aggro_client::units::{Point, metres, point, radians};
use aggro_pack::picture::{self, Place, Places};
use aggro_sim::level::{Level, Marker};
use aggro_sim::math::Vec3;
use serde::{Deserialize, Serialize};

use super::Subject;
use super::handle::{Drawn, End, Handles};
use super::packed::Packed;
use crate::error::{Answer, refuse};

const FROM_MODEL: &str = "This marker is an empty in the level's model, so move it there.";

#[derive(Deserialize)]
pub struct LevelRequest {
    /// The document of a level or an encounter.
    document: String,
    /// For a level, the encounter to show in it.
    encounter: Option<String>,
    /// The stamp of the mesh that the page has already.
    stamp: Option<String>,
}

#[derive(Serialize)]
pub struct LevelPicture {
    revision: u64,
    is_stale: bool,
    level: String,
    /// The encounters that are fought in the level, and the one that is shown.
    encounters: Vec<String>,
    encounter: Option<String>,
    /// A digest of the mesh, which is sent only if the page lacks it.
    stamp: String,
    mesh: Option<Mesh>,
    inset: f32,
    /// Each jump's two ends, and how far it rises.
    links: Vec<(Point, Point, f32)>,
    /// Each platform's name, its size along x and z, and its stops.
    platforms: Vec<(String, [f32; 2], Vec<Point>)>,
    places: Vec<Placed>,
    /// Where a new line goes in the level, and in each beat of the encounter.
    end: Option<End>,
    beats: Vec<(String, Option<End>)>,
}

#[derive(Serialize)]
struct Mesh {
    vertices: Packed,
    triangles: Packed,
    blockers: Packed,
}

/// A [`Place`].
#[derive(Serialize)]
struct Placed {
    #[serde(flatten)]
    line: Drawn,
    name: String,
    marker: Option<String>,
    beat: Option<usize>,
    count: Option<u16>,
    outline: Vec<[f64; 3]>,
    is_closed: bool,
    loops: bool,
}

impl Placed {
    fn written(handles: &Handles, place: Place) -> Placed {
        let line = handles.drawn(&place.mark);
        let Place { name, marker, beat, count, outline, is_closed, loops, .. } = place;
        Placed { line, name, marker, beat, count, outline, is_closed, loops }
    }

    fn empty(marker: &Marker) -> Placed {
        let at = point(marker.position).map(f64::from).to_vec();
        let facing = vec![radians(marker.facing).to_degrees().into()];
        Placed {
            line: Drawn::fixed("marker", FROM_MODEL, vec![("point", at), ("facing", facing)]),
            name: marker.name.clone(),
            marker: None,
            beat: None,
            count: None,
            outline: Vec::new(),
            is_closed: false,
            loops: false,
        }
    }
}

fn corners(level: &Level) -> impl Iterator<Item = u32> {
    level.data().triangles.as_flattened().iter().copied()
}

fn stamp(level: &Level) -> String {
    let mut hasher = DefaultHasher::new();
    for at in level.data().vertices.iter().chain(level.blockers().as_flattened()) {
        [at.x, at.y, at.z].iter().for_each(|axis| hasher.write_i32(axis.raw()));
    }
    corners(level).for_each(|corner| hasher.write_u32(corner));
    format!("{:x}", hasher.finish())
}

impl Mesh {
    fn of(level: &Level) -> Mesh {
        let packed = |points: &[Vec3]| Packed::floats(points.iter().copied().flat_map(point));
        Mesh {
            vertices: packed(&level.data().vertices),
            triangles: Packed::words(corners(level)),
            blockers: packed(level.blockers().as_flattened()),
        }
    }
}

fn has_marker(places: &Places, name: &str) -> bool {
    places.places.iter().any(|it| it.mark.word == "marker" && it.name == name)
}

impl Subject {
    /// The floor is the last that compiled. The places are those that are written now, even in a pack
    /// with errors, so that one that is at fault can be dragged to where it is not.
    pub fn level(&self, request: &LevelRequest) -> Answer<LevelPicture> {
        let (levels, all) = (&self.compiled.pack.data().levels, &self.content().encounters);
        let (id, wanted) = match request.document.split_once(' ') {
            Some(("level", name)) => {
                let id = levels.find(name).ok_or_else(|| self.missing(&request.document))?;
                (id, request.encounter.as_deref())
            }
            Some(("encounter", name)) => {
                let id = all.find(name).ok_or_else(|| self.missing(&request.document))?;
                (all[id].level, Some(name))
            }
            _ => return refuse("only a level or an encounter has a floor to show"),
        };
        let level = &levels[id];
        let encounters: Vec<_> =
            all.rows().iter().filter(|it| it.level == id).map(|it| it.name.clone()).collect();
        let encounter =
            encounters.iter().find(|it| Some(it.as_str()) == wanted).or(encounters.first());
        let encounter = encounter.cloned();

        let read = |files| picture::places(files, &self.registry, level, encounter.as_deref());
        let good = read(&self.compiled.files).unwrap_or_default();
        let empties = level.markers().iter().filter(|it| !has_marker(&good, &it.name));
        let mut empties: Vec<_> = empties.collect();
        let (written, parsed, is_outdated) = match self.is_stale.then(|| read(&self.files)) {
            Some(Some(now)) => (now, &self.parsed, false),
            _ => (good, &self.compiled.parsed, self.is_stale),
        };
        empties.retain(|it| !has_marker(&written, &it.name));
        let own = [("level", Some(level.name())), ("encounter", encounter.as_deref())];
        let handles = Handles::new(parsed, &own, is_outdated);
        let places = written.places.into_iter().map(|place| Placed::written(&handles, place));
        let beats = written.beats.into_iter().map(|(name, site)| (name, handles.end_of(&site)));

        let (stamp, links) = (stamp(level), level.links().rows().iter());
        let platforms = level.platforms().rows().iter().map(|it| {
            let stops = it.stops.iter().map(|stop| point(stop.at));
            (it.name.clone(), it.size.map(metres), stops.collect())
        });
        Ok(LevelPicture {
            revision: self.revision,
            is_stale: self.is_stale,
            level: level.name().to_owned(),
            mesh: (request.stamp.as_ref() != Some(&stamp)).then(|| Mesh::of(level)),
            stamp,
            inset: metres(level.data().inset),
            links: links.map(|it| (point(it.from), point(it.to), metres(it.arc))).collect(),
            platforms: platforms.collect(),
            places: empties.into_iter().map(Placed::empty).chain(places).collect(),
            end: handles.end_of_declaration("level"),
            beats: beats.collect(),
            encounter: encounter.clone(),
            encounters,
        })
    }
}
