//! Living ticks, with the game's character controller or the reference one.

use aggro_sdk::input::{Controls, Input};

use crate::AggroBool;
use crate::display::{AggroFigure, AggroVec3};
use crate::handle::{AggroClient, with};
use crate::memory::{self, Given, Out, Versioned, check_finite};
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
    /// Whether the player's shots go along the heading `aim`, rather than their facing.
    pub has_aim: AggroBool,
    pub aim: f32,
    /// How far above level the player's shots go. Negative is down.
    pub pitch: f32,
    /// Whether the button of the latest move is still down, which keeps a charge going.
    pub holding: AggroBool,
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
    /// Whether the player's shots go along the heading `aim`, rather than their facing.
    pub has_aim: AggroBool,
    pub aim: f32,
    /// How far above level the player's shots go. Negative is down.
    pub pitch: f32,
    /// Whether the button of the latest move is still down, which keeps a charge going.
    pub holding: AggroBool,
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

impl AggroInput {
    fn of(input: Input) -> AggroInput {
        AggroInput {
            position: input.position.into(),
            facing: input.facing,
            action: input.action.map_or(0, number),
            has_aim: input.aim.is_some().into(),
            aim: input.aim.unwrap_or(0.0),
            pitch: input.pitch,
            holding: input.holding.into(),
        }
    }

    fn checked(self) -> Result<Input, Fault> {
        let AggroVec3 { x, y, z } = self.position;
        let aim = (self.has_aim != 0).then_some(self.aim);
        check_finite(&[x, y, z, self.facing, aim.unwrap_or(0.0), self.pitch], "input")?;
        let mut input = Input::new([x, y, z], self.facing, id(self.action));
        (input.aim, input.pitch, input.holding) = (aim, self.pitch, self.holding != 0);
        Ok(input)
    }
}

impl AggroControls {
    fn checked(self) -> Result<Controls, Fault> {
        let AggroControls { travel_x: x, travel_z: z, pitch, .. } = self;
        let face = (self.has_face != 0).then_some(self.face);
        let aim = (self.has_aim != 0).then_some(self.aim);
        check_finite(&[x, z, face.unwrap_or(0.0), aim.unwrap_or(0.0), pitch], "controls")?;
        let mut controls = Controls::new([x, z], face, id(self.action));
        (controls.aim, controls.pitch, controls.holding) = (aim, pitch, self.holding != 0);
        Ok(controls)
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
        out.give((client.due() > 0).then(|| AggroInput::of(client.steer(controls))))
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

/// The aim and the pitch with which the first ray or projectile of `motion` reaches `point`, from the
/// player's muzzle as they now stand, and allowing for gravity. Gives nothing for an unknown motion,
/// and until play starts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_aim_at(
    client: *mut AggroClient,
    motion: u32,
    point: *const AggroVec3,
    aim: *mut f32,
    pitch: *mut f32,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let (point, aim, pitch) = unsafe {
            let point = memory::point(point)?.ok_or_else(|| memory::null("point"))?;
            (point, Out::fixed(aim, 1, "aim")?, Out::fixed(pitch, 1, "pitch")?)
        };
        let (heading, elevation) = id(motion).and_then(|it| client.aim_at(it, point)).unzip();
        aim.fill(heading);
        pitch.give(elevation)
    })
}

/// Moves `point`, the end of the player's next step, to where that step ends once it has slid round
/// the solid enemies. A game's own controller that goes there is not `placed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_outside_solids(
    client: *mut AggroClient,
    point: *mut AggroVec3,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let (out, wanted) = unsafe { (Out::fixed(point, 1, "point")?, memory::point(point)?) };
        out.give(wanted.map(|wanted| client.outside_solids(wanted).into()))
    })
}
