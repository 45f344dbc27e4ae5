use serde::{Deserialize, Serialize};

use super::{Angle, Len, Vec3};

/// How far above level something points, in the units of an [`Angle`]. Negative is down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pitch(pub i16);

impl Pitch {
    pub const LEVEL: Pitch = Pitch(0);
    pub const UP: Pitch = Pitch(Angle::QUARTER.0 as i16);

    /// The pitch of an offset; level for the zero vector.
    pub fn of(offset: Vec3) -> Pitch {
        Pitch(Angle::of(offset.y, offset.flat().length()).0 as i16)
    }

    /// This pitch, held between straight down and straight up.
    pub fn upright(self) -> Pitch {
        Pitch(self.0.clamp(-Pitch::UP.0, Pitch::UP.0))
    }

    /// An offset of `length` at this pitch, in the direction `heading`.
    pub fn along(self, heading: Angle, length: Len) -> Vec3 {
        let angle = Angle(self.0 as u16);
        Vec3::along(heading, length * angle.cos()) + Vec3::up(length * angle.sin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pitch_survives_the_trip_through_a_vector() {
        for pitch in (-Pitch::UP.0..=Pitch::UP.0).step_by(7).map(Pitch) {
            let back = Pitch::of(pitch.along(Angle::degrees(50), Len::metres(100)));
            assert!(pitch.0.abs_diff(back.0) <= 1, "{pitch:?} came back as {back:?}");
        }
    }
}
