//! What a level and an encounter put on the floor, as it is written.

use aggro_sim::brain::Registry;
use aggro_sim::level::Level;
use aggro_sim::math::Vec3;

use super::{Mark, Measure, at_default, degrees, lines, metres, point, site};
use crate::Site;
use crate::content::encounter::group;
use crate::files::Sources;
use crate::level::{self, outline};
use crate::reading::Cx;
use crate::report::Span;
use crate::schema::blocks::encounters::{director, encounter, entrance, spawn, start, wave, win};
use crate::schema::blocks::levels::{
    self, area, corners, ends, gate, item, marker, route, shape, upright, waypoint,
};
use crate::schema::blocks::named;
use crate::schema::unit::OFFSET;
use crate::syntax::{Node, Value};

/// What a point is called that is given by a line's own values.
const POINT: &str = marker::AT.name;

#[derive(Default)]
#[non_exhaustive]
pub struct Places {
    pub places: Vec<Place>,
    /// The encounter itself and then each of its beats, by name, with where its word is.
    pub beats: Vec<(String, Site)>,
}

/// A marker, an item, a waypoint, an area, a gate, an entrance or a spawn.
#[non_exhaustive]
pub struct Place {
    pub mark: Mark,
    /// Its name, its kind, or a waypoint's route.
    pub name: String,
    /// The marker that an entrance or a spawn is put at.
    pub marker: Option<String>,
    /// The place among the beats of the one that has an entrance or a spawn.
    pub beat: Option<usize>,
    /// How many enemies a spawn has for one player.
    pub count: Option<u16>,
    /// An area's corners.
    pub outline: Vec<[f64; 3]>,
    /// Whether it is a gate that starts closed.
    pub is_closed: bool,
    /// Whether it is a waypoint of a route that loops.
    pub loops: bool,
}

/// The places that are written for a level and for an encounter in it. `floor` may be from an
/// earlier state of the files, and a place that is off it is given where it is written.
pub fn places(
    sources: &Sources,
    registry: &Registry,
    floor: &Level,
    encounter: Option<&str>,
) -> Option<Places> {
    at_default(sources, registry, |cx| {
        let mut reader = PlaceReader { cx, floor, found: Places::default() };
        reader.level(cx.declarations.get(levels::level::BLOCK.word, floor.name())?);
        if let Some(name) = encounter {
            reader.encounter(cx.declarations.get(encounter::BLOCK.word, name)?);
        }
        Some(reader.found)
    })
}

struct PlaceReader<'a> {
    cx: &'a Cx<'a>,
    floor: &'a Level,
    found: Places,
}

impl<'a> PlaceReader<'a> {
    fn add(&mut self, node: &Node, name: &str, measures: Vec<Measure>) -> &mut Place {
        self.found.places.push_mut(Place {
            mark: Mark::new(self.cx, node, measures),
            name: name.to_owned(),
            marker: None,
            beat: None,
            count: None,
            outline: Vec::new(),
            is_closed: false,
            loops: false,
        })
    }

    /// Where coordinates are on the floor, or else where they are in space.
    fn standing(&self, name: &'static str, owner: Span, values: &[Value]) -> Option<Measure> {
        let written = self.cx.point(owner, values, OFFSET)?;
        let at = level::place(self.cx, self.floor, owner, values).unwrap_or(written);
        Some(Measure::of_values(self.cx, name, values, &point(at)))
    }

    fn level(&mut self, level: &'a Node) {
        for node in level.settings() {
            match &*node.name.text {
                word if word == marker::BLOCK.word => self.marker(node),
                word if word == item::BLOCK.word => self.item(node),
                word if word == area::BLOCK.word => self.area(node),
                word if word == gate::BLOCK.word => self.gate(node),
                word if word == route::BLOCK.word => self.route(node),
                _ => None,
            };
        }
    }

    fn marker(&mut self, node: &'a Node) -> Option<()> {
        let at = self.standing(POINT, node.span(), node.args.get(1..)?)?;
        let facing = degrees(self.cx.settings(node, &marker::BLOCK).get(marker::FACING).0.into());
        let facing = Measure::of_setting(self.cx, node, marker::FACING.name, &[facing]);
        self.add(node, node.title(), vec![at, facing]);
        Some(())
    }

    fn item(&mut self, node: &Node) -> Option<()> {
        let at = self.standing(POINT, node.span(), node.args.get(1..)?)?;
        self.add(node, node.title(), vec![at]);
        Some(())
    }

    fn route(&mut self, route: &'a Node) -> Option<()> {
        let loops = self.cx.settings(route, &route::BLOCK).get(route::LOOP);
        for node in lines(route, waypoint::BLOCK.word) {
            let at = self.standing(POINT, node.span(), &node.args)?;
            self.add(node, route.title(), vec![at]).loops = loops;
        }
        Some(())
    }

    fn area(&mut self, node: &'a Node) -> Option<()> {
        let (cx, mut line) = (self.cx, self.cx.settings(node, &area::BLOCK));
        line.value(&named::NAME)?;
        let outline = outline::read(cx, &mut line).map(|it| it.corners).unwrap_or_default();
        let quoted =
            node.args[1..].iter().map(|it| (corners::POINTS.name, std::slice::from_ref(it)));
        let listed = lines(node, levels::point::BLOCK.word).map(|it| (POINT, &it.args[..]));
        let corner = |(name, values)| {
            let at = cx.point(node.span(), values, OFFSET)?;
            Some(Measure::of_values(cx, name, values, &point(at)))
        };
        let mut measures: Vec<_> = quoted.chain(listed).map(corner).collect::<Option<_>>()?;
        let radius = |it| Measure::of_setting(cx, node, shape::RADIUS.name, &[metres(it)]);
        measures.extend(line.get(shape::RADIUS).map(radius));
        self.add(node, node.title(), measures).outline = outline.into_iter().map(point).collect();
        Some(())
    }

    fn gate(&mut self, node: &'a Node) -> Option<()> {
        let (cx, mut line) = (self.cx, self.cx.settings(node, &gate::BLOCK));
        let measures = vec![
            Measure::of_setting(cx, node, ends::FROM.name, &point(line.get(ends::FROM)?)),
            Measure::of_setting(cx, node, ends::TO.name, &point(line.get(ends::TO)?)),
            Measure::of_setting(
                cx,
                node,
                upright::HEIGHT.name,
                &[metres(line.get(upright::HEIGHT))],
            ),
        ];
        self.add(node, node.title(), measures).is_closed = line.get(gate::CLOSED);
        Some(())
    }

    fn encounter(&mut self, encounter: &'a Node) {
        let once = |word: &'static str| lines(encounter, word).map(move |it| (word.to_owned(), it));
        let waves = lines(encounter, wave::BLOCK.word).zip(1..);
        let beats = std::iter::once(("from the beginning".to_owned(), encounter))
            .chain(once(start::BLOCK.word))
            .chain(waves.map(|(node, number)| (format!("wave {number}"), node)))
            .chain(once(win::BLOCK.word))
            .chain(once(director::BLOCK.word));
        for (index, (name, beat)) in beats.enumerate() {
            self.found.beats.push((name, site(self.cx, beat.span())));
            for node in beat.settings() {
                let place = match &*node.name.text {
                    word if word == entrance::BLOCK.word => self.arrival(node, POINT, &node.args),
                    word if word == spawn::BLOCK.word => self.spawn(node),
                    _ => None,
                };
                place.into_iter().for_each(|place| place.beat = Some(index));
            }
        }
    }

    /// An entrance or a spawn, whose `values` are coordinates, a marker, or nothing for the middle.
    fn arrival(&mut self, node: &Node, name: &'static str, values: &[Value]) -> Option<&mut Place> {
        let written = |name: &str| {
            let is_it = |it: &&Place| it.mark.word == marker::BLOCK.word && it.name == name;
            Some(self.found.places.iter().find(is_it)?.mark.measures[0].numbers.clone())
        };
        let compiled = |name: &str| Some(point(self.floor.marker(name)?.position).to_vec());
        let marker = match values {
            [only] => written(&only.text).or_else(|| compiled(&only.text)),
            _ => None,
        };
        let at = match (&marker, values) {
            (Some(at), _) => Measure::of_values(self.cx, name, values, at),
            (None, []) => {
                let middle = self.floor.nearest(Vec3::ZERO).position;
                Measure::of_values(self.cx, name, values, &point(middle))
            }
            (None, _) => self.standing(name, node.span(), values)?,
        };
        let place = self.add(node, "", vec![at]);
        place.marker = marker.map(|_| values[0].text.clone());
        Some(place)
    }

    fn spawn(&mut self, node: &'a Node) -> Option<&mut Place> {
        let (count, _, radius) = group(&mut self.cx.settings(node, &spawn::BLOCK));
        let radius = Measure::of_setting(self.cx, node, spawn::RADIUS.name, &[metres(radius)]);
        let values = lines(node, spawn::AT.name).next().map_or(&[][..], |line| &line.args);
        let place = self.arrival(node, spawn::AT.name, values)?;
        place.mark.measures.push(radius);
        (place.name, place.count) = (node.title().to_owned(), Some(count));
        Some(place)
    }
}
