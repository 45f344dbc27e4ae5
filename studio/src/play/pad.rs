//! The page's keyboard and mouse, as one session's gamepad.

use std::sync::{Arc, Mutex};

use aggro_client::input::Controls;
use aggro_client_sim::{Bot, Pilot};
use serde::Deserialize;

use super::aim::{self, Mark};
use crate::lock;

/// Ticks for which a press waits for the player to be free, as in any action game.
const BUFFER_TICKS: u8 = 15;

#[derive(Clone, Default, Deserialize)]
pub struct Pad {
    /// Whether a bot plays in place of the designer.
    autopilot: bool,
    travel: [f32; 2],
    face: Option<f32>,
    /// The name of a move that has just been pressed.
    press: Option<String>,
    /// Whether the button of the latest move is still down.
    #[serde(default)]
    holding: bool,
    /// The x and z of the level that are under the pointer.
    pointer: Option<[f32; 2]>,
}

/// The latest pad, the ticks that its press may still wait, and what its pointer is over.
#[derive(Clone, Default)]
pub struct SharedPad(Arc<Mutex<(Pad, u8, Option<Mark>)>>);

impl SharedPad {
    pub fn set(&self, new: &Pad) {
        let (pad, patience, _) = &mut *lock(&self.0);
        *patience = if new.press.is_some() { BUFFER_TICKS } else { *patience };
        let travel = new.travel.map(|share| share.clamp(-1.0, 1.0));
        *pad = Pad { press: new.press.clone().or(pad.press.take()), travel, ..*new };
    }

    pub fn mark(&self) -> Option<Mark> {
        lock(&self.0).2.clone()
    }

    pub fn pilot(&self, seed: u64) -> Pilot {
        let (shared, mut bot) = (self.clone(), Bot::new(seed));
        let (mut rolling, mut begun) = (0_u8, None);
        Pilot::script(move |session| {
            let (pad, patience, mark) = &mut *lock(&shared.0);
            *mark = pad.pointer.and_then(|pointer| aim::mark(session, pointer));
            if pad.autopilot {
                return bot.decide(session);
            }
            let pressed = pad.press.as_deref().filter(|_| *patience > 0);
            let action = pressed.and_then(|name| session.move_named(name));
            let action = action.filter(|motion| session.can_begin(*motion));
            // A dodge goes the way that the player is moving, and all else toward the pointer.
            let dodges = action.is_some() && pressed == Some("dodge") && pad.travel != [0.0; 2];
            rolling = if dodges { BUFFER_TICKS } else { rolling.saturating_sub(1) };
            *patience = if action.is_some() { 0 } else { patience.saturating_sub(1) };
            let mut controls = Controls::new(pad.travel, pad.face.filter(|_| rolling == 0), action);
            // A shot leaves some frames after its press, so the aim stays that of the last move.
            begun = action.or(begun);
            let aimed = begun.zip(pad.pointer);
            if let Some((aim, pitch)) =
                aimed.and_then(|(it, at)| aim::of(session, it, at, mark.as_ref()))
            {
                (controls.aim, controls.pitch) = (Some(aim), pitch);
            }
            controls.holding = pad.holding;
            controls
        })
    }
}
