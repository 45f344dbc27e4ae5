//! Living ticks, with the game's character controller or the reference one.

use aggro_sdk::input::{Controls, Input};

use crate::AggroBool;
use crate::display::{AggroFigure, AggroVec3};
use crate::handle::{AggroClient, with};
use crate::memory::{self, Given, Out, Versioned};
use crate::names::{id, number};
use crate::status::{AggroStatus, Fault};

/// Where the game's own character controller has put the player.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroInput {
    /// The position of the feet.
    pub position: AggroVec3,
    pub facing: f32,
    /// The motion of a move that begins at this tick. One that cannot begin is dropped.
    pub action: u32,
}

/// A gamepad, for the reference character controller.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroControls {
    /// The stick's direction along x and z. A length of one is top speed.
    pub travel_x: f32,
    pub travel_z: f32,
    /// Whether to turn to `face`, rather than the way that the player travels.
    pub has_face: AggroBool,
    pub face: f32,
    /// The motion of a move to begin, if the player is free and can pay for it.
    pub action: u32,
}

impl Versioned for AggroInput {
    const FIRST_SIZE: usize = 20;
}

impl Versioned for AggroControls {
    const FIRST_SIZE: usize = 20;
}

// SAFETY: the struct holds only numbers.
unsafe impl Given for AggroInput {}
// SAFETY: the struct holds only numbers.
unsafe impl Given for AggroControls {}

fn check_finite(numbers: &[f32], what: &str) -> Result<(), Fault> {
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => Err(AggroStatus::BadArgument.because(format!("`{what}` holds {number}"))),
        None => Ok(()),
    }
}

impl AggroInput {
    fn checked(self) -> Result<Input, Fault> {
        let AggroVec3 { x, y, z } = self.position;
        check_finite(&[x, y, z, self.facing], "input")?;
        Ok(Input::new([x, y, z], self.facing, id(self.action)))
    }
}

impl AggroControls {
    fn checked(self) -> Result<Controls, Fault> {
        let face = (self.has_face != 0).then_some(self.face);
        check_finite(&[self.travel_x, self.travel_z, face.unwrap_or(0.0)], "controls")?;
        Ok(Controls::new([self.travel_x, self.travel_z], face, id(self.action)))
    }
}

/// Lives one tick, or gives nothing if none is due: call it until then. `me` gets the player as
/// that tick left them, for the controller to start its next from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_submit(
    client: *mut AggroClient,
    input: *const AggroInput,
    input_size: usize,
    me: *mut AggroFigure,
    me_size: usize,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let (input, out) = unsafe {
            (memory::read(input, input_size, "input")?, Out::sized(me, me_size, 1, "me")?)
        };
        let has_lived = client.submit(input.checked()?);
        let me = client.latest().me.as_ref().filter(|_| has_lived);
        out.give(me.map(|me| AggroFigure::of_avatar(me, client)))
    })
}

/// The reference controller: the next tick's input for these controls, or nothing if none is due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_steer(
    client: *mut AggroClient,
    controls: *const AggroControls,
    controls_size: usize,
    input: *mut AggroInput,
    input_size: usize,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let (controls, out) = unsafe {
            let controls = memory::read(controls, controls_size, "controls")?;
            (controls.checked()?, Out::sized(input, input_size, 1, "input")?)
        };
        out.give((client.due() > 0).then(|| client.steer(controls)).map(|input| AggroInput {
            position: input.position.into(),
            facing: input.facing,
            action: input.action.map_or(0, number),
        }))
    })
}

/// Lives every tick that is due with the reference controller. `began`, which may be null, says
/// whether the action began, so that a button can be held over until it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_drive(
    client: *mut AggroClient,
    controls: *const AggroControls,
    size: usize,
    began: *mut AggroBool,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let (controls, out) = unsafe {
            let controls = memory::read(controls, size, "controls")?;
            (controls.checked()?, Out::fixed(began, (!began.is_null()).into(), "began")?)
        };
        out.give(Some(client.drive(controls).into()))
    })
}

/// AGGRO_STATUS_OK if the next tick may begin `motion`, and otherwise nothing.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_can_begin(client: *mut AggroClient, motion: u32) -> AggroStatus {
    with(client, |client| Ok(AggroStatus::ok_if(id(motion).is_some_and(|it| client.can_begin(it)))))
}
