//! What a game tells the session at each tick.

use aggro_sim::controller::Intent;
use aggro_sim::id::MotionId;
use aggro_sim::math::Len;
use aggro_sim::player::PlayerInput;

use crate::units::{self, Point};

/// Where the game's own character controller has put the player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// The position of the feet.
    pub position: Point,
    pub facing: f32,
    /// A move of the player's class that begins at this tick.
    pub action: Option<MotionId>,
    /// The heading of the player's shots, if that is not their facing.
    pub aim: Option<f32>,
    /// How far above level the player's shots go, in radians. Negative is down.
    pub pitch: f32,
    /// Whether the button of the latest move is still down, which keeps a charge going.
    pub holding: bool,
}

impl Input {
    pub fn new(position: Point, facing: f32, action: Option<MotionId>) -> Input {
        Input { position, facing, action, ..Input::default() }
    }

    pub(crate) fn of(input: PlayerInput) -> Input {
        Input {
            aim: input.aim.map(units::radians),
            pitch: units::elevation(input.pitch),
            holding: input.is_holding,
            ..Input::new(units::point(input.position), units::radians(input.facing), input.action)
        }
    }

    pub(crate) fn input(self) -> PlayerInput {
        let (position, facing) = (units::vector(self.position), units::angle(self.facing));
        let (aim, pitch) = (self.aim.map(units::angle), units::pitch(self.pitch));
        PlayerInput { position, facing, action: self.action, aim, pitch, is_holding: self.holding }
    }
}

/// A gamepad, for games that use the reference character controller.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// The stick's direction along x and z. A length of one is top speed.
    pub travel: [f32; 2],
    /// The facing to turn to. With `None`, the player turns the way that they travel.
    pub face: Option<f32>,
    /// A move to begin, if the player is free and can pay for it.
    pub action: Option<MotionId>,
    /// The heading of the player's shots, if that is not their facing.
    pub aim: Option<f32>,
    /// How far above level the player's shots go, in radians. Negative is down.
    pub pitch: f32,
    /// Whether the button of the latest move is still down, which keeps a charge going.
    pub holding: bool,
}

impl Controls {
    pub fn new(travel: [f32; 2], face: Option<f32>, action: Option<MotionId>) -> Controls {
        Controls { travel, face, action, ..Controls::default() }
    }

    pub(crate) fn intent(self, speed: Len) -> Intent {
        let [x, z] = self.travel.map(|share| share * units::metres(speed));
        let travel = units::vector([x, 0.0, z]);
        let heading = (travel.length_squared() > 0).then(|| travel.heading());
        let face = self.face.map(units::angle).or(heading);
        let (aim, pitch) = (self.aim.map(units::angle), units::pitch(self.pitch));
        let (begin, is_holding) = (self.action, self.holding);
        Intent { travel, face, aim, pitch, is_holding, begin, ..Intent::default() }
    }
}
