//! One rendered frame: the ticks that are due, the player's input for each, and then the signals.

use std::time::Duration;

use aggro_sdk::input::Input;
use aggro_sdk::{Client, MotionId, TICKS_PER_SECOND};
use godot::global::Error;
use godot::prelude::*;

use super::{AggroClient, events};
use crate::objects::{AggroAvatar, AggroInput};
use crate::{axes, content, refuse};

#[godot_api(secondary)]
impl AggroClient {
    /// Begins a move of the player's class, such as `dodge`, at the first tick that allows it within
    /// [member input_buffer]. A later press replaces one that is waiting. Before play starts, it does
    /// nothing.
    #[func]
    fn press(&mut self, move_name: StringName) {
        if self.find_move(&move_name).is_some() {
            self.buffered = Some((move_name, self.input_buffer));
        }
    }

    /// Whether the next tick may begin the move: the player is free, and can pay for it.
    #[func]
    fn can_begin(&self, move_name: StringName) -> bool {
        let found = self.client.as_ref().zip(self.find_move(&move_name));
        found.is_some_and(|(client, motion)| client.can_begin(motion))
    }

    /// What the reference controller would submit for the next tick, given [member controls] and the
    /// move that was pressed. It includes the pack's walls, root motion, turn rates, knockback and
    /// platforms.
    #[func]
    fn steer(&self) -> Gd<AggroInput> {
        let pressed = self.buffered.as_ref().map(|(name, _)| name);
        // A change of class may have taken the move away since it was pressed.
        let motion = pressed.and_then(|name| self.client.as_ref()?.move_named(&name.to_string()));
        let controls = self.controls.bind();
        let steered = self.client.as_ref().map(|client| client.steer(controls.with_action(motion)));
        let input = steered.unwrap_or_default();
        let (position, facing) = (axes::vector(input.position), axes::mirror_turn(input.facing));
        let action = input.action.and(pressed).cloned().unwrap_or_default();
        Gd::from_object(controls.placed(position, facing, action))
    }

    /// The direction in which the move's first ray or projectile flies from its muzzle to reach a
    /// global point, such as the one under a crosshair. Give it to [member AggroControls.aim]. It is zero
    /// before play starts.
    #[func]
    fn aim_at(&self, move_name: StringName, point: Vector3) -> Vector3 {
        let found = self.client.as_ref().zip(self.find_move(&move_name));
        let aim = found.and_then(|(client, motion)| client.aim_at(motion, axes::point(point)));
        aim.map_or(Vector3::ZERO, |(heading, pitch)| axes::direction(heading, pitch))
    }

    /// Where the player's next step, to `position`, ends once it has slid round the
    /// [member AggroFigure.solid] enemies. A controller that submits any other place is put there.
    #[func]
    fn outside_solids(&self, position: Vector3) -> Vector3 {
        let clear = self.client.as_ref().map(|client| client.outside_solids(axes::point(position)));
        clear.map_or(position, axes::vector)
    }

    /// Lives the tick with the player where the game's own controller has put them. Call it once,
    /// during [signal ticking], and then obey [method get_avatar]. An action that cannot begin is
    /// dropped.
    #[func]
    fn submit(&mut self, input: Option<Gd<AggroInput>>) -> Error {
        if !self.is_tick_open {
            return refuse(Error::ERR_UNAVAILABLE, "call submit() once for each `ticking` signal");
        }
        let Some(input) = input else {
            return refuse(Error::ERR_INVALID_PARAMETER, "submit() needs an AggroInput, not null");
        };
        let AggroInput { position, facing, ref action, aim, holding } = *input.bind();
        if !position.is_finite() || !facing.is_finite() || !aim.is_finite() {
            let why = format!(
                "submit() cannot take the position {position}, facing {facing} and aim {aim}"
            );
            return refuse(Error::ERR_INVALID_PARAMETER, why);
        }
        let motion = if action.is_empty() { None } else { self.find_move(action) };
        let Some(client) = &mut self.client else { return Error::ERR_UNAVAILABLE };
        let begins = motion.is_some_and(|motion| client.can_begin(motion));
        let mut tick = Input::new(axes::point(position), axes::mirror_turn(facing), motion);
        (tick.aim, tick.pitch, tick.holding) = (axes::heading(aim), axes::pitch(aim), holding);
        client.submit(tick);
        self.is_tick_open = false;
        if begins {
            self.buffered.take_if(|(name, _)| name == action);
            self.pending.push("move_began", vslice![*action]);
        }
        self.buffered.take_if(|(_, left)| {
            *left -= 1.0 / f64::from(TICKS_PER_SECOND);
            *left <= 0.0
        });
        Error::OK
    }

    /// The player's body at the latest tick, for a character controller. It is `null` until play
    /// starts.
    #[func]
    fn get_avatar(&self) -> Option<Gd<AggroAvatar>> {
        let client = self.client.as_ref()?;
        Some(AggroAvatar::of(client.latest().me.as_ref()?, client))
    }
}

impl AggroClient {
    /// Any signal's handler may leave the fight or start another, so each step looks afresh.
    pub(super) fn run_frame(this: &mut Gd<Self>, delta: f64) {
        let elapsed = Duration::try_from_secs_f64(delta).unwrap_or_default();
        let is_paused =
            this.bind().paused || this.get_tree_or_null().is_some_and(|it| it.is_paused());
        match &mut this.bind_mut().client {
            Some(client) => {
                client.set_paused(is_paused);
                client.update_by(elapsed);
            }
            None => return,
        }
        while this.bind().client.as_ref().is_some_and(|client| client.due() > 0) {
            this.bind_mut().open_tick();
            for signal in ["preparing_tick", "ticking"] {
                this.emit_signal(signal, &[]);
                if !this.is_instance_valid() {
                    return;
                }
            }
            let mut node = this.bind_mut();
            if node.is_tick_open {
                let input = node.steer();
                node.submit(Some(input));
            }
        }
        this.bind_mut().publish(elapsed);
        Self::emit_pending(this);
    }

    fn open_tick(&mut self) {
        self.is_tick_open = true;
        if let Some(client) = &self.client {
            self.roster.move_platforms(client);
        }
    }

    /// Updates the figures, and queues the frame's signals. What appears comes before the events that
    /// speak of it, and what vanishes after them.
    fn publish(&mut self, elapsed: Duration) {
        let Some(client) = &mut self.client else { return };
        self.roster.show(client, elapsed, &mut self.pending);
        while let Some(event) = client.poll_event() {
            events::announce(event, client, &mut self.roster, &mut self.pending);
        }
        self.roster.sweep(&mut self.pending);
        self.me = client.display().me.as_ref().and_then(|me| self.roster.visible(me.figure.id));
        self.follow_status();
        self.pending.push("updated", &[]);
    }

    /// The move of that name. Once the player has a class, a name that it lacks is an error.
    fn find_move(&self, name: &StringName) -> Option<MotionId> {
        let client = self.client.as_ref().filter(|client| client.latest().me.is_some())?;
        let motion = client.move_named(&name.to_string());
        if motion.is_none() && client.latest().live {
            let class = class_name(client)?;
            let known = content::move_names(client)?.collect::<Vec<_>>().join(", ");
            let why = format!("the class {class} has no move \"{name}\". It has: {known}");
            refuse(Error::ERR_DOES_NOT_EXIST, why);
        }
        motion
    }
}

pub fn class_name(client: &Client) -> Option<&str> {
    client.kind_name(&client.latest().me.as_ref()?.figure)
}
