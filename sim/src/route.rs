//! Finding the way: which step takes a body toward a goal during this tick.

use serde::{Deserialize, Serialize};

use crate::controller::Intent;
use crate::level::{Gates, Level, LinkId, Spot};
use crate::math::{Len, Vec3};
use crate::tick::Tick;

/// Ticks without progress after which a route gives up.
pub const PATIENCE: u32 = 120;

/// Who is asking the way, as they stand at `now`.
#[derive(Clone, Copy)]
pub struct Walker<'a> {
    pub level: &'a Level,
    pub gates: Gates,
    pub spot: Spot,
    pub radius: Len,
    /// The longest step that it takes in a tick.
    pub speed: Len,
    /// Whether it takes jump links. The reference controller for players does not.
    pub jumps: bool,
    pub now: Tick,
}

/// A route's answer for one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Take this step. It is zero during a jump, and while waiting for a search.
    Step(Vec3),
    Jump(LinkId),
    Arrived,
    GaveUp(GiveUp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GiveUp {
    NoPath,
    NoProgress,
}

impl Way {
    /// The intent that follows it, facing the way it goes.
    pub fn intent(self) -> Intent {
        match self {
            Way::Step(travel) if travel != Vec3::ZERO => {
                Intent { travel, face: Some(travel.heading()), ..Intent::default() }
            }
            Way::Jump(link) => Intent { jump: Some(link), ..Intent::default() },
            _ => Intent::default(),
        }
    }
}

/// What a body remembers of its way. Any value is safe to use, on any level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    asked: Tick,
    anchor: Vec3,
    moved: Tick,
}

impl Route {
    /// The way to within `range` of `goal`. Ask on every tick; the goal may move or change freely.
    /// `searches` is the body's own budget of path searches for this tick.
    pub fn toward(&mut self, walker: Walker, goal: Vec3, range: Len, _searches: &mut u8) -> Way {
        let (at, now) = (walker.spot.position, walker.now);
        if now.since(self.asked) > 1 || !at.within(self.anchor, walker.speed * 8) {
            (self.anchor, self.moved) = (at, now);
        }
        self.asked = now;
        if at.flat().within(goal.flat(), range.max(Len::mm(10))) {
            self.moved = now;
            Way::Arrived
        } else if now.since(self.moved) >= PATIENCE {
            self.moved = now;
            Way::GaveUp(GiveUp::NoProgress)
        } else {
            Way::Step((goal - at).flat().limited(walker.speed))
        }
    }
}
