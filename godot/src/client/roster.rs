//! Keeps one Godot object for each body, projectile and zone, and signals how they change.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use aggro_sdk::event::Attack;
use aggro_sdk::{BodyId, Client, PlayerId};
use godot::prelude::*;

use super::signals::Signals;
use crate::axes;
use crate::objects::{AggroFigure, AggroPlatform, AggroShot, AggroZone};

/// How long a figure outlasts its body's last mention, so that a late verdict still finds its place.
const MEMORY: Duration = Duration::from_secs(5);

struct Entry<T: GodotClass> {
    object: Gd<T>,
    /// The frame in which the display last had it, counted from 1, or 0 while it is out of view.
    frame: u64,
    mentioned: Duration,
}

#[derive(Default)]
pub struct Roster {
    figures: BTreeMap<BodyId, Entry<AggroFigure>>,
    shots: BTreeMap<Attack, Entry<AggroShot>>,
    zones: BTreeMap<Attack, Entry<AggroZone>>,
    platforms: Vec<Gd<AggroPlatform>>,
    names: BTreeMap<PlayerId, GString>,
    closed_gates: BTreeSet<u16>,
    frame: u64,
    now: Duration,
}

impl Roster {
    /// Brings the objects up to the client's display. Those that it lacks wait for [`Roster::sweep`].
    pub fn show(&mut self, client: &Client, elapsed: Duration, signals: &mut Signals) {
        (self.frame, self.now) = (self.frame + 1, self.now + elapsed);
        let (display, frame) = (client.display(), self.frame);
        let me = display.me.iter().map(|me| &me.figure);
        for shown in me.chain(&display.players).chain(&display.enemies) {
            let target = shown.target.map(|body| self.entry(body, client).object.instance_id());
            let entry = self.entry(shown.id, client);
            let is_new = std::mem::replace(&mut entry.frame, frame) == 0;
            let mut figure = entry.object.bind_mut();
            let previous = figure.health;
            let has_changed_kind = figure.displayed.is_some_and(|old| old.kind != shown.kind);
            figure.target_instance = target;
            let started = figure.show(shown, client).then(|| figure.motion.clone());
            drop(figure);
            if is_new {
                signals.push("figure_appeared", vslice![entry.object]);
            } else if shown.health != previous {
                signals.push_for(&entry.object, "health_changed", vslice![shown.health, previous]);
            }
            if has_changed_kind && !is_new {
                signals.push("class_changed", vslice![entry.object]);
            }
            if let Some(motion) = started {
                signals.push_for(&entry.object, "motion_started", vslice![motion]);
            }
        }
        self.show_shots(client, signals);
        self.show_zones(client, signals);
        self.move_platforms(client);
        for (object, platform) in self.platforms.iter_mut().zip(&display.platforms) {
            object.bind_mut().position = axes::vector(platform.position);
        }

        if !display.closed_gates().eq(self.closed_gates.iter().copied()) {
            let before =
                std::mem::replace(&mut self.closed_gates, display.closed_gates().collect());
            for &index in before.symmetric_difference(&self.closed_gates) {
                let gate = StringName::from(client.gate_name_at(index).unwrap_or_default());
                signals.push("gate_changed", vslice![gate, display.is_gate_closed(index)]);
            }
        }
    }

    /// Brings the platforms up to the latest tick.
    pub fn move_platforms(&mut self, client: &Client) {
        for (index, platform) in (0..).zip(&client.latest().platforms) {
            match self.platforms.get_mut(usize::from(index)) {
                Some(object) => object.bind_mut().tick_position = axes::vector(platform.position),
                None => self.platforms.push(AggroPlatform::of(index, platform, client)),
            }
        }
    }

    fn show_shots(&mut self, client: &Client, signals: &mut Signals) {
        let latest: BTreeMap<_, _> =
            client.latest().shots.iter().map(|shot| (shot.attack, shot)).collect();
        for missile in &client.display().shots {
            let attacker = self.figure(missile.attack.by, client);
            let entry = self.shots.entry(missile.attack).or_insert_with(|| {
                let object = AggroShot::launch(missile, attacker, client);
                signals.push("shot_appeared", vslice![object]);
                Entry { object, frame: 0, mentioned: self.now }
            });
            entry.frame = self.frame;
            entry.object.bind_mut().show(missile, latest.get(&missile.attack).copied());
        }
    }

    fn show_zones(&mut self, client: &Client, signals: &mut Signals) {
        for zone in &client.display().zones {
            let attacker = self.figure(zone.attack.by, client);
            let entry = self.zones.entry(zone.attack).or_insert_with(|| {
                let object = AggroZone::place(zone, attacker, client);
                signals.push("zone_appeared", vslice![object]);
                Entry { object, frame: 0, mentioned: self.now }
            });
            entry.frame = self.frame;
            entry.object.bind_mut().show(zone);
        }
    }

    /// Lets go of whatever the last [`Roster::show`] did not find in the display.
    pub fn sweep(&mut self, signals: &mut Signals) {
        self.shots.retain(|_, entry| {
            if entry.frame != self.frame {
                entry.object.bind_mut().present = false;
                signals.push("shot_vanished", vslice![entry.object]);
            }
            entry.frame == self.frame
        });
        self.zones.retain(|_, entry| {
            if entry.frame != self.frame {
                entry.object.bind_mut().present = false;
                signals.push("zone_vanished", vslice![entry.object]);
            }
            entry.frame == self.frame
        });
        self.figures.retain(|_, entry| {
            if entry.frame != self.frame && std::mem::take(&mut entry.frame) != 0 {
                entry.object.bind_mut().present = false;
                signals.push_for(&entry.object, "vanished", &[]);
                signals.push("figure_vanished", vslice![entry.object]);
            }
            self.now - entry.mentioned < MEMORY
        });
    }

    /// Lets go of everything, as the player leaves.
    pub fn clear(mut self, signals: &mut Signals) {
        self.frame += 1;
        self.sweep(signals);
    }

    /// The figure of a body, whether or not it is in view.
    pub fn figure(&mut self, body: BodyId, client: &Client) -> Gd<AggroFigure> {
        self.entry(body, client).object.clone()
    }

    fn entry(&mut self, body: BodyId, client: &Client) -> &mut Entry<AggroFigure> {
        let entry = self.figures.entry(body).or_insert_with(|| {
            let mut object = AggroFigure::unseen(body, client);
            if let Some(name) = body.player().and_then(|player| self.names.get(&player)) {
                object.bind_mut().player_name = name.clone();
            }
            Entry { object, frame: 0, mentioned: self.now }
        });
        entry.mentioned = self.now;
        entry
    }

    pub fn visible(&self, body: BodyId) -> Option<Gd<AggroFigure>> {
        self.figures.get(&body).filter(|entry| entry.frame != 0).map(|entry| entry.object.clone())
    }

    pub fn shots(&self) -> Array<Gd<AggroShot>> {
        self.shots.values().map(|entry| entry.object.clone()).collect()
    }

    pub fn zones(&self) -> Array<Gd<AggroZone>> {
        self.zones.values().map(|entry| entry.object.clone()).collect()
    }

    pub fn platforms(&self) -> &[Gd<AggroPlatform>] {
        &self.platforms
    }

    pub fn names(&self) -> &BTreeMap<PlayerId, GString> {
        &self.names
    }

    pub fn add_name(&mut self, player: PlayerId, name: GString) {
        if let Some(entry) = self.figures.get_mut(&BodyId::Player(player)) {
            entry.object.bind_mut().player_name = name.clone();
        }
        self.names.insert(player, name);
    }

    pub fn remove_name(&mut self, player: PlayerId) -> GString {
        self.names.remove(&player).unwrap_or_default()
    }
}
