//! The rays that have just been fired. A ray lasts one tick, so whoever polls the room needs these.

use std::collections::VecDeque;

use aggro_sim::hazard::Shot;
use aggro_sim::tick::Tick;

use crate::status::RayStatus;

/// The latest rays that are kept, and for how long.
const MAX_RAYS: usize = 256;
const KEPT_TICKS: u32 = 15;

#[derive(Default)]
pub(super) struct Tracers(VecDeque<RayStatus>);

impl Tracers {
    pub fn note(&mut self, shot: &Shot, now: Tick) {
        if let Some(ray) = RayStatus::of(shot, now) {
            self.0.drain(..(self.0.len() + 1).saturating_sub(MAX_RAYS));
            self.0.push_back(ray);
        }
    }

    pub fn recent(&self, now: Tick) -> impl Iterator<Item = RayStatus> {
        self.0.iter().copied().filter(move |ray| now.since(ray.tick) < KEPT_TICKS)
    }
}
