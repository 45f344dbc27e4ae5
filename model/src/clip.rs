//! Animations, and where they put each node.

use std::collections::BTreeMap;

use crate::document::{Document, Interpolation, Property, Sampler};
use crate::limits::MAX_KEY_NUMBERS;
use crate::math::{Transform, add, lerp, scaled, slerp};
use crate::{Error, Model, NodeId, Result, refuse, row};

/// One animation's keys.
pub struct Clip {
    /// The time of its last key. Like an engine, it begins at 0 wherever its first key is.
    pub seconds: f64,
    nodes: BTreeMap<NodeId, Tracks>,
}

#[derive(Default)]
struct Tracks {
    translation: Option<Track<3>>,
    rotation: Option<Track<4>>,
    scale: Option<Track<3>>,
}

struct Track<const N: usize> {
    times: Vec<f64>,
    /// One for each time. A cubic track has three: the slope before, the value, and the slope after.
    values: Vec<[f64; N]>,
    interpolation: Interpolation,
}

/// Channels can share their keys, so a small file can stand for any amount of work.
pub fn check_size(document: &Document) -> Result<()> {
    let mut numbers: usize = 0;
    for animation in &document.animations {
        for channel in &animation.channels {
            let sampler = row(&animation.samplers, channel.sampler, "sampler")?;
            let is_read = channel.target.path != Property::Other;
            for index in [sampler.input].into_iter().chain(is_read.then_some(sampler.output)) {
                let accessor = row(&document.accessors, index, "accessor")?;
                numbers =
                    numbers.saturating_add(accessor.count.saturating_mul(accessor.sort as usize));
            }
        }
    }
    match numbers > MAX_KEY_NUMBERS {
        true => refuse(format!("the keys of its clips have more than {MAX_KEY_NUMBERS} numbers")),
        false => Ok(()),
    }
}

impl Model {
    /// The name of each clip. One that has none is `Animation` and its number, as Godot calls it.
    pub fn clip_names(&self) -> Vec<String> {
        let name = |(index, name): (usize, &String)| match (index, name.is_empty()) {
            (_, false) => name.clone(),
            (0, true) => "Animation".to_owned(),
            (_, true) => format!("Animation{}", index + 1),
        };
        self.document.animations.iter().map(|it| &it.name).enumerate().map(name).collect()
    }

    /// Reads a clip, by its place among the [`clip_names`](Model::clip_names).
    pub fn clip(&self, index: usize) -> Result<Clip> {
        let animation = row(&self.document.animations, index, "clip")?;
        let in_clip = |why| Error(format!("in the clip `{}`, {why}", animation.name));
        let mut clip = Clip { seconds: 0.0, nodes: BTreeMap::new() };
        for channel in &animation.channels {
            let sampler = row(&animation.samplers, channel.sampler, "sampler")?;
            let times = self.times(sampler).map_err(in_clip)?;
            clip.seconds = times.iter().copied().fold(clip.seconds, f64::max);
            let Some(node) = channel.target.node else { continue };
            row(&self.document.nodes, node, "node").map_err(in_clip)?;
            let tracks = clip.nodes.entry(NodeId(node)).or_default();
            let read = match channel.target.path {
                Property::Translation => self.track(sampler, times, &mut tracks.translation),
                Property::Rotation => self.track(sampler, times, &mut tracks.rotation),
                Property::Scale => self.track(sampler, times, &mut tracks.scale),
                Property::Other => Ok(()),
            };
            read.map_err(in_clip)?;
        }
        Ok(clip)
    }

    fn times(&self, sampler: &Sampler) -> Result<Vec<f64>> {
        let times = self.elements::<1>(sampler.input)?.into_flattened();
        match times.is_empty() || !times.is_sorted() {
            true => refuse(format!(
                "the times in accessor {} are missing or out of order",
                sampler.input
            )),
            false => Ok(times),
        }
    }

    fn track<const N: usize>(
        &self,
        sampler: &Sampler,
        times: Vec<f64>,
        track: &mut Option<Track<N>>,
    ) -> Result<()> {
        let (values, interpolation) = (self.elements(sampler.output)?, sampler.interpolation);
        let each = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if values.len() != each * times.len() {
            let (count, keys) = (values.len(), times.len());
            return refuse(format!(
                "accessor {} has {count} values for {keys} keys",
                sampler.output
            ));
        }
        *track = Some(Track { times, values, interpolation });
        Ok(())
    }

    /// Where a clip has a node in the model, `seconds` from its start.
    pub fn pose(&self, clip: &Clip, node: NodeId, seconds: f64) -> Transform {
        let (own, inner) = (&self.document.nodes[node.0], clip.nodes.get(&node));
        let local = inner.map_or_else(
            || own.local(),
            |tracks| {
                let (origin, rotation, scale) = own.parts();
                Transform::of(
                    tracks.translation.as_ref().map_or(origin, |it| it.at(seconds, lerp)),
                    tracks.rotation.as_ref().map_or(rotation, |it| it.at(seconds, slerp)),
                    tracks.scale.as_ref().map_or(scale, |it| it.at(seconds, lerp)),
                )
            },
        );
        self.parent(node).map_or(local, |parent| self.pose(clip, parent, seconds).then(&local))
    }
}

impl Clip {
    pub(crate) fn has_keys_for(&self, node: NodeId) -> bool {
        self.nodes.contains_key(&node)
    }
}

impl<const N: usize> Track<N> {
    fn at(&self, seconds: f64, between: fn([f64; N], [f64; N], f64) -> [f64; N]) -> [f64; N] {
        let is_cubic = self.interpolation == Interpolation::CubicSpline;
        let value = |key: usize| self.values[if is_cubic { 3 * key + 1 } else { key }];
        // A time is stored to about seven digits, so a step on a frame can lie just after that frame.
        let slack = if self.interpolation == Interpolation::Step { 1e-4 } else { 0.0 };
        let next = self.times.partition_point(|time| *time <= seconds + slack);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(key);
        }
        let gap = self.times[next] - self.times[key];
        let t = (seconds - self.times[key]) / gap;
        if !is_cubic {
            return between(value(key), value(next), t);
        }
        let ends = lerp(value(key), value(next), t * t * (3.0 - 2.0 * t));
        let leaving = scaled(self.values[3 * key + 2], gap * t * (t - 1.0) * (t - 1.0));
        let arriving = scaled(self.values[3 * next], gap * t * t * (t - 1.0));
        add(ends, add(leaving, arriving))
    }
}
