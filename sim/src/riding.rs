//! A player on a moving platform: how they are carried, checked and steered.
//!
//! A rider's spot stays on the nearest fixed floor, and their stray reaches from there to the platform.

use serde::{Deserialize, Serialize};

use crate::controller::Ground;
use crate::level::{Level, PlatformId};
use crate::math::{Len, Vec3};
use crate::movement_check::{MAX_LIFT, MAX_PERCH, Mover, OffMesh, SKIN, SLACK, Stand};
use crate::tick::Tick;

/// The highest step that the reference controller takes onto a platform or off it.
const STEP: Len = Len::mm(350);
/// The widest gap between a floor and a platform that the reference controller crosses.
const GAP: Len = Len::mm(200);

/// The platform that a player stands on or has jumped from, and the tick that it has carried them to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ride {
    pub platform: PlatformId,
    pub tick: Tick,
}

impl Ride {
    /// How far the platform has yet to carry its rider, to bring them to `now`.
    pub fn carry(self, level: &Level, now: Tick) -> Vec3 {
        level.platforms()[self.platform].carry(self.tick, now)
    }
}

impl Stand {
    /// A player who is `lift` above `support`, which a platform holds up.
    fn riding(level: &Level, support: Vec3, lift: Len, off_mesh: OffMesh) -> Stand {
        let spot = level.nearest(support);
        Stand { spot, lift, off_mesh: OffMesh { stray: support - spot.position, ..off_mesh } }
    }

    /// The player as their platform has carried them by `now`, however long ago they last moved.
    pub fn carried(self, level: &Level, now: Tick) -> Stand {
        let Some(ride) = self.off_mesh.ride else { return self };
        let carry = ride.carry(level, now);
        let air = self.off_mesh.air.map(|(ticks, base)| (ticks, base + carry.y));
        let off_mesh = OffMesh { air, ride: Some(Ride { tick: now, ..ride }), ..self.off_mesh };
        let support = self.spot.position + self.off_mesh.stray + carry;
        Stand::riding(level, support, self.lift, off_mesh)
    }
}

impl Mover<'_> {
    /// Where a move to `to` leaves the player, if that is on a platform rather than a fixed floor.
    pub fn board(self, from: Stand, to: Vec3) -> Option<Result<Stand, Stand>> {
        let (level, margin) = (self.level, SLACK + self.level.data().inset);
        let offsets = level.platforms().iter().map(|(id, it)| (id, it, to - it.position(self.now)));
        let (id, platform, offset) = offsets
            .filter(|(_, it, at)| it.covers(*at, margin) && (-SLACK..=MAX_PERCH).contains(&at.y))
            .min_by_key(|(_, it, at)| (!it.covers(*at, Len::ZERO), at.y.abs()))?;
        let floor = level.floor_under(to + Vec3::up(SLACK)).map(|it| (to.y - it.position.y).abs());
        let is_on_floor = floor.is_some_and(|gap| match platform.covers(offset, Len::ZERO) {
            true => gap + SKIN < offset.y.abs(),
            false => gap <= offset.y.abs() + SLACK,
        });
        let base = from.off_mesh.air.map_or(from.position().y, |(_, base)| base);
        if is_on_floor || to.y > base + MAX_LIFT {
            return None;
        }
        let waist = Vec3::up(self.height / 2);
        if !level.sees(from.position() + waist, to + waist, self.gates) {
            return from.off_mesh.ride.map(|_| Err(from));
        }
        let ride = Some(Ride { platform: id, tick: self.now });
        let (support, lift) = (to - Vec3::up(offset.y), offset.y.max(Len::ZERO));
        Some(Ok(Stand::riding(level, support, lift, OffMesh { ride, ..OffMesh::default() })))
    }
}

/// The reference controller near a platform: where `step` takes a player of this size who has been
/// carried to `from` at the ground's tick. `None` leaves the step to the fixed floor.
pub(crate) fn steer(ground: Ground, from: Stand, step: Vec3, size: (Len, Len)) -> Option<Vec3> {
    let (level, at, (radius, height)) = (ground.level, from.position(), size);
    let (is_riding, gap) = (from.off_mesh.ride.is_some(), GAP + level.data().inset);
    let is_level = |y: &Len| (*y - at.y).abs() <= STEP;
    let top = |to: Vec3, margin: Len| {
        let places = level.platforms().rows().iter().map(|it| (it, it.position(ground.tick)));
        let under = places.filter(|(it, middle)| it.covers(to - *middle, margin));
        under.map(|(_, middle)| middle.y).filter(is_level).max()
    };
    let stepped = |step: Vec3| {
        let (to, waist) = (at + step, Vec3::up(height / 2));
        // A body keeps its radius from a ledge, but not from one where a platform waits.
        if !is_riding {
            top(to, radius + gap + step.length())?;
        }
        let floor = level.floor_under(to + Vec3::up(STEP)).map(|it| it.position.y).filter(is_level);
        let y = top(to, Len::ZERO).max(floor).or_else(|| top(to, gap))?;
        let ahead = to + step.with_length(radius);
        level.sees(at + waist, ahead + waist, ground.gates).then_some(Vec3 { y, ..to })
    };
    if !is_riding {
        return stepped(step);
    }
    let slides = [step, Vec3 { z: Len::ZERO, ..step }, Vec3 { x: Len::ZERO, ..step }];
    let slid = slides.into_iter().filter(|it| *it != Vec3::ZERO).find_map(stepped);
    slid.or_else(|| stepped(Vec3::ZERO)).or(Some(at))
}
