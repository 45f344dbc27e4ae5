//! The check of where a game says its player is.
//!
//! The game's controller is not ours: it jumps, drops off ledges, and stands on crates. So a player
//! may leave the mesh, as long as they pass through nothing solid and come down again.

use serde::{Deserialize, Serialize};

use crate::level::{Gates, Level, Spot};
use crate::math::{Len, Vec3};
use crate::riding::Ride;
use crate::tick::{TICKS_PER_SECOND, Tick};

/// How far a game's floors and walls may differ from the level's.
pub(crate) const SLACK: Len = Len::mm(500);
/// How far above their last floor a player may rise.
pub(crate) const MAX_LIFT: Len = Len::metres(4);
/// How far above a floor a player may stay, on something that the level does not have.
pub(crate) const MAX_PERCH: Len = Len::mm(1200);
/// How long a player may have nothing under them.
const MAX_AIR_TICKS: u16 = 5 * TICKS_PER_SECOND as u16;
/// Keeps a player off the very plane of a wall, where rounding would decide their side of it.
pub(crate) const SKIN: Len = Len::mm(20);
/// A player below this lift is on the ground.
pub(crate) const GROUNDED: Len = Len::mm(150);

/// What the check remembers from tick to tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OffMesh {
    /// From the player's spot to where they are, which is level unless they ride a platform. Zero
    /// while over the mesh.
    pub stray: Vec3,
    /// How long the player has had nothing under them, and the height of their last support.
    pub air: Option<(u16, Len)>,
    pub ride: Option<Ride>,
}

/// Where a player is, or would be.
#[derive(Clone, Copy)]
pub(crate) struct Stand {
    pub spot: Spot,
    pub lift: Len,
    pub off_mesh: OffMesh,
}

/// A player's body in a level.
#[derive(Clone, Copy)]
pub(crate) struct Mover<'a> {
    pub level: &'a Level,
    pub gates: Gates,
    pub height: Len,
    pub now: Tick,
}

impl OffMesh {
    pub fn is_in_air(self) -> bool {
        self.air.is_some()
    }
}

impl Stand {
    /// A player who is at `to` exactly, with `spot` as the nearest floor.
    pub fn at(spot: Spot, to: Vec3) -> Stand {
        let offset = to - spot.position;
        let lift = if offset.y < -SLACK { offset.y } else { offset.y.max(Len::ZERO) };
        Stand { spot, lift, off_mesh: OffMesh { stray: offset.flat(), ..OffMesh::default() } }
    }

    pub fn position(self) -> Vec3 {
        self.spot.position + self.off_mesh.stray + Vec3::up(self.lift)
    }
}

impl Mover<'_> {
    /// Where a move to `to` leaves the player. An impossible one is an error, which says where to
    /// put them instead.
    pub fn walk(self, from: Stand, to: Vec3) -> Result<Stand, Stand> {
        if let Some(boarded) = self.board(from, to) {
            return boarded;
        }
        let (level, inset) = (self.level, self.level.data().inset);
        let slid =
            level.slide(from.spot, (to - from.spot.position).flat(), inset + SKIN, self.gates);
        let walked = Stand::at(slid, to);
        let is_in_line = walked.off_mesh.stray == Vec3::ZERO && walked.lift >= Len::ZERO;
        if is_in_line && walked.lift < GROUNDED {
            return Ok(walked);
        }

        let is_beside = walked.off_mesh.stray.length() <= SLACK + inset && walked.lift >= Len::ZERO;
        let put_back = Stand::at(slid, slid.position);
        let waist = Vec3::up(self.height / 2);
        if !to.is_in_world() {
            return Err(put_back);
        }
        if !is_in_line && !level.sees(from.position() + waist, to + waist, self.gates) {
            // A little way into a wall is forgiven, but it gains no ground.
            let held_back = Stand { lift: walked.lift, ..put_back };
            return if is_beside && walked.lift <= MAX_LIFT {
                Ok(held_back)
            } else {
                Err(put_back)
            };
        }

        let under = level.floor_under(to + Vec3::up(SLACK)).map(|spot| Stand::at(spot, to));
        let gap = |stand: Stand| (to.y - stand.spot.position.y).abs();
        let floor = match under {
            // Another storey has to be clearly nearer than the one that they walked on.
            Some(under) if is_in_line && gap(under) + GROUNDED >= gap(walked) => Some(walked),
            Some(under) if !is_beside || gap(under) <= gap(walked) + SKIN => Some(under),
            _ => is_beside.then_some(walked),
        };
        if let Some(stand) = floor.filter(|stand| stand.lift <= MAX_PERCH) {
            return Ok(stand);
        }

        let mut stand = floor.unwrap_or(walked);
        let last_floor = if from.off_mesh.stray.length() <= SLACK + inset && from.lift <= MAX_LIFT {
            from.spot.position.y
        } else {
            from.position().y
        };
        let (ticks, base) = from.off_mesh.air.unwrap_or((0, last_floor));
        if to.y > base + MAX_LIFT && floor.is_none_or(|stand| stand.lift > MAX_LIFT) {
            return Err(put_back);
        }
        if level.sees(to + Vec3::up(SLACK), to - Vec3::up(SLACK), self.gates) {
            if ticks >= MAX_AIR_TICKS {
                return Err(put_back);
            }
            (stand.off_mesh.air, stand.off_mesh.ride) =
                (Some((ticks + 1, base)), from.off_mesh.ride);
        }
        Ok(stand)
    }
}
