//! Proposes the frames on which a clip hits, from the speed of what it strikes with.

use std::ops::RangeInclusive;

use aggro_model::math::{Point, length, scaled, sub};
use aggro_model::{Clip, Model, Stance};
use aggro_sim::content::MIN_WIND_UP;
use aggro_sim::math::{Len, Vec3};
use aggro_sim::shape::{Cylinder, Shape};

use super::anatomy::{Anatomy, Anchor, Rod, Sort};
use super::words::{ATTACK, BETWEEN, HARMLESS, says, words};
use crate::content::rig::RATE;
use crate::schema::blocks::bodies::body;

/// A clip whose name says nothing is a swing if a tip covers this many heights of the body in a second.
const SWIFT: f64 = 5.0;
/// A blow lasts while its tip has this share of its greatest speed.
const LIVE: f64 = 0.4;
/// A second blow in a clip has this share of the first's speed.
const RIVAL: f64 = 0.7;
/// The share of its speed that a left hand's blow counts for, since it also swings for balance.
const OFFHAND: f64 = 0.6;
/// A blade is thick enough once it has this share of the reach that it would have at twice its radius.
const ENOUGH: f64 = 0.7;
const MAX_BLOWS: usize = 4;

/// The words in a clip's name that say what strikes.
const HINTS: [(Sort, &str); 4] = [
    (Sort::Leg, "kick* stomp*"),
    (Sort::Arm, "punch* claw* unarmed swipe*"),
    (Sort::Head, "bite headbutt"),
    (Sort::Tail, "tail"),
];

/// One clip, frame by frame.
pub struct Take<'m> {
    pub model: &'m Model,
    pub clip: &'m Clip,
    pub name: &'m str,
    pub scale: f64,
    pub frames: usize,
    /// Where root motion has the body on each frame. It is empty for a clip that stays in place.
    pub stances: &'m [Stance],
}

pub struct Swing {
    pub striker: Rod,
    pub blows: Vec<RangeInclusive<usize>>,
    /// The furthest ahead of where it begins that it hits a player, in metres.
    pub reach: Option<f64>,
}

impl Take<'_> {
    /// Where an anchor is in the model, root motion included.
    fn at(&self, anchor: Anchor, frame: usize) -> Point {
        self.model.pose(self.clip, anchor.bone, frame as f64 / RATE).unscaled().place(anchor.offset)
    }

    pub fn swing(&self, anatomy: &Anatomy) -> Option<Swing> {
        let is_named = says(self.name, ATTACK) && !says(self.name, BETWEEN);
        if !is_named && says(self.name, HARMLESS) {
            return None;
        }
        let has = |sort: &Sort| anatomy.strikers.iter().any(|it| it.sort == *sort);
        let hinted = HINTS.iter().filter(|(_, words)| says(self.name, words)).map(|it| it.0);
        let sort = hinted.chain([Sort::Weapon]).find(has);
        let mut strikers: Vec<_> =
            anatomy.strikers.iter().filter(|it| sort.is_none_or(|sort| it.sort == sort)).collect();
        // A tail whips about in most clips.
        strikers.retain(|it| is_named || it.sort != Sort::Tail);
        // Of the weapons on one bone, a clip uses the one that shares most of its name, or the first.
        let own = words(self.name);
        let shared = |rod: &Rod| words(&rod.name).iter().filter(|it| own.contains(it)).count();
        strikers.sort_by_key(|rod| (rod.ends[0].bone, std::cmp::Reverse(shared(rod))));
        strikers.dedup_by_key(|rod| rod.ends[0].bone);

        let tried = strikers.into_iter().map(|rod| (self.blows(rod, anatomy), rod));
        let merit = |((speed, _), rod): &((f64, _), &Rod)| {
            if says(&rod.name, "offhand left l") { OFFHAND * speed } else { *speed }
        };
        let ((speed, blows), rod) = tried.max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
        if blows.is_empty() || !(is_named || speed * RATE > SWIFT * anatomy.height) {
            return None;
        }
        // A blade that comes down beside the body's middle is thickened until it hits who is ahead.
        let thickened = [1.0, 1.5, 2.0].map(|it| Rod { radius: rod.radius * it, ..rod.clone() });
        let reaches = thickened.map(|rod| (self.reach(&rod, &blows), rod));
        let enough = reaches[2].0.map(|most| ENOUGH * most);
        let (reach, striker) = reaches.into_iter().find(|(reach, _)| *reach >= enough)?;
        Some(Swing { striker, blows, reach })
    }

    /// The greatest speed of a striker's blows, in units a frame, and their frames.
    fn blows(&self, rod: &Rod, anatomy: &Anatomy) -> (f64, Vec<RangeInclusive<usize>>) {
        let tip = |frame: usize| {
            let at = self.at(rod.ends[1], frame);
            self.stances.get(frame).map_or(at, |stance| sub(at, stance.origin))
        };
        let tips: Vec<_> = (0..self.frames).map(tip).collect();
        let speed = |frame: usize| length(sub(tips[frame], tips[frame.saturating_sub(1)]));
        let mut peaks: Vec<_> = (1..self.frames).collect();
        peaks.sort_by(|a, b| speed(*b).total_cmp(&speed(*a)));

        let (mut best, mut blows, mut is_seen) = (0.0, Vec::new(), vec![false; self.frames]);
        for peak in peaks {
            if speed(peak) <= RIVAL * best || blows.len() == MAX_BLOWS {
                break;
            }
            if is_seen[peak] {
                continue;
            }
            let is_live = |frame: &usize| !is_seen[*frame] && speed(*frame) >= LIVE * speed(peak);
            let first = (1..=peak).rev().take_while(is_live).last().unwrap_or(peak);
            let last = (peak..self.frames).take_while(is_live).last().unwrap_or(peak);
            let is_edge = is_seen[first - 1] || is_seen.get(last + 1) == Some(&true);
            is_seen[first..=last].fill(true);
            // A wind-up can be as fast as its blow, but it goes up or back, and not out ahead.
            let [x, y, z] = sub(tips[last], tips[first - 1]);
            let furthest = tips[first..=last].iter().map(|at| at[2]).fold(f64::MIN, f64::max);
            let goes_out =
                furthest > tips[first - 1][2].max(anatomy.radius / 2.0) || rod.sort == Sort::Tail;
            let rises = y > 2.0 * length([x, z]) && rod.sort != Sort::Leg;
            let is_opening = last <= usize::from(MIN_WIND_UP) && 3 * last < self.frames;
            if goes_out && !(rises || is_opening || is_edge) {
                best = speed(peak).max(best);
                blows.push(first..=(last + 1).min(self.frames - 1));
            }
        }
        blows.sort_by_key(|blow| *blow.start());
        (best, blows)
    }

    fn reach(&self, rod: &Rod, blows: &[RangeInclusive<usize>]) -> Option<f64> {
        let len = |metres: f64| Len::from_raw((metres.clamp(-100.0, 100.0) * 65_536.0) as i32);
        let shape = |frame: usize| {
            let [from, to] = rod.ends.map(|end| {
                let [x, y, z] = scaled(self.at(end, frame), self.scale).map(len);
                Vec3::new(x, y, z)
            });
            Shape::Capsule { from, to, radius: len(rod.radius * self.scale) }
        };
        let shapes: Vec<_> = blows.iter().cloned().flatten().map(shape).collect();
        let (radius, height) = (body::RADIUS.default(), body::HEIGHT.default());
        let hits = |ahead: &f64| {
            let player =
                Cylinder { feet: Vec3::new(Len::ZERO, Len::ZERO, len(*ahead)), radius, height };
            shapes.iter().any(|shape| shape.touches(player))
        };
        (1..=300).rev().map(|step| f64::from(step) / 10.0).find(hits)
    }
}
