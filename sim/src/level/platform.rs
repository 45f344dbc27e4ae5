//! Floors that move. A platform's place depends on nothing but the tick, so no message ever carries it.

use serde::{Deserialize, Serialize};

use super::{Bounds, Level};
use crate::budget;
use crate::id::{Table, ids, named};
use crate::math::{Len, Ratio, Vec3};
use crate::tick::Tick;
use crate::validate::limits::MAX_STEP;

/// The most platforms in one level.
pub const MAX_PLATFORMS: usize = 32;
/// The most stops in one platform's round, where one that it passes both ways counts twice.
pub const MAX_STOPS: usize = 32;

ids! {
    /// A platform of one level.
    PlatformId(u8);
}

/// A level rectangle that goes round its stops for ever.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Platform {
    pub name: String,
    /// The platform's size along x and along z.
    pub size: [Len; 2],
    pub stops: Vec<Stop>,
    /// How far into its round the platform is at tick 0.
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    /// The middle of the platform's top.
    pub at: Vec3,
    /// Ticks for which the platform stands here, and then those that it takes to the next stop.
    pub wait: u16,
    pub travel: u16,
}

named!(Platform);

impl Platform {
    /// Each stop, with the place of the next.
    fn legs(&self) -> impl Iterator<Item = (&Stop, Vec3)> {
        self.stops.iter().zip(self.stops.iter().cycle().skip(1).map(|next| next.at))
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_gentle = |(stop, next): (&Stop, Vec3)| {
            stop.travel > 0 && stop.at.within(next, MAX_STEP * i32::from(stop.travel))
        };
        (1..=MAX_STOPS).contains(&self.stops.len())
            && self.size.iter().all(|side| (Len::ZERO..=Len::WORLD).contains(side))
            && self.legs().all(is_gentle)
    }

    /// The middle of the platform's top at `tick`. It is in whole 1/256 m, as a player's input is, so
    /// that rounding never makes a rider creep.
    pub fn position(&self, tick: Tick) -> Vec3 {
        budget::spend(2 + self.stops.len() / 4);
        let ticks = |stop: &Stop| u64::from(stop.wait) + u64::from(stop.travel);
        let round = self.stops.iter().map(ticks).sum::<u64>().max(1);
        let mut left = (u64::from(tick.0) + u64::from(self.offset)) % round;
        for (stop, next) in self.legs() {
            if left < ticks(stop) {
                let gone = left.saturating_sub(stop.wait.into()) as i32;
                let at =
                    stop.at + (next - stop.at).map(|axis| axis.scaled(gone, stop.travel.into()));
                return at.map(|axis| Len::from_raw(axis.raw().saturating_add(128) & !255));
            }
            left -= ticks(stop);
        }
        Vec3::ZERO
    }

    /// How far the platform moves from one tick to another.
    pub fn carry(&self, from: Tick, to: Tick) -> Vec3 {
        self.position(to) - self.position(from)
    }

    /// Whether the platform, grown by `margin`, lies above or below this `offset` from its middle.
    pub fn covers(&self, offset: Vec3, margin: Len) -> bool {
        offset.x.abs() <= self.size[0] / 2 + margin && offset.z.abs() <= self.size[1] / 2 + margin
    }

    /// Where a segment between two offsets from the middle passes through the platform. One that only
    /// starts on it does not.
    pub(crate) fn meeting(&self, from: Vec3, to: Vec3) -> Option<Ratio> {
        if from.y == Len::ZERO || from.y.raw().signum() == to.y.raw().signum() {
            return None;
        }
        let share = Ratio::of(from.y.wide(), from.y.wide() - to.y.wide());
        self.covers(from.lerp(to, share), Len::ZERO).then_some(share)
    }

    /// A box round everywhere that the platform goes.
    pub(crate) fn bounds(&self) -> Bounds {
        let half = Vec3::new(self.size[0] / 2, Len::ZERO, self.size[1] / 2);
        Bounds::around(self.stops.iter().flat_map(|stop| [stop.at - half, stop.at + half]))
    }
}

impl Level {
    pub fn platforms(&self) -> &Table<PlatformId, Platform> {
        &self.data.platforms
    }

    /// How far along the segment the first platform lies at `tick`, if there is one.
    #[inline]
    pub(crate) fn platform_ray(&self, from: Vec3, to: Vec3, tick: Tick) -> Option<Ratio> {
        let meeting = |platform: &Platform| {
            let middle = platform.position(tick);
            platform.meeting(from - middle, to - middle)
        };
        self.platforms().rows().iter().filter_map(meeting).min()
    }
}
