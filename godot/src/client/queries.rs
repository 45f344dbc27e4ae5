//! What a script can ask about the fight. With no fight, each answer is empty.

use aggro_sdk::display::Figure;
use aggro_sdk::{Client, MeterId};
use godot::global::Error;
use godot::prelude::*;

use super::AggroClient;
use super::frame::class_name;
use crate::objects::{AggroFigure, AggroPart, AggroPlatform, AggroShot, AggroVolume, AggroZone};
use crate::{content, refuse};

#[godot_api(secondary)]
impl AggroClient {
    /// The enemies in view, corpses included, in order of id. Companions are among them, and are not
    /// [member AggroFigure.hostile].
    #[func]
    fn get_enemies(&self) -> Array<Gd<AggroFigure>> {
        self.objects_of(self.client.iter().flat_map(|client| &client.display().enemies))
    }

    /// The other players in view, in order of id.
    #[func]
    fn get_players(&self) -> Array<Gd<AggroFigure>> {
        self.objects_of(self.client.iter().flat_map(|client| &client.display().players))
    }

    /// Every body in view: [member me], the other players, and the enemies.
    #[func]
    fn get_figures(&self) -> Array<Gd<AggroFigure>> {
        let mut figures: Array<_> = self.me.iter().cloned().collect();
        figures.extend_array(&self.get_players());
        figures.extend_array(&self.get_enemies());
        figures
    }

    /// The projectiles in flight.
    #[func]
    fn get_shots(&self) -> Array<Gd<AggroShot>> {
        self.roster.shots()
    }

    /// The zones that linger on the floor.
    #[func]
    fn get_zones(&self) -> Array<Gd<AggroZone>> {
        self.roster.zones()
    }

    /// The level's lifts and moving platforms, once play has started.
    #[func]
    fn get_platforms(&self) -> Array<Gd<AggroPlatform>> {
        self.roster.platforms().iter().cloned().collect()
    }

    /// The platform of that name, or `null` if the level has none or play has yet to start.
    #[func]
    fn get_platform(&self, platform: StringName) -> Option<Gd<AggroPlatform>> {
        self.roster.platforms().iter().find(|known| known.bind().name == platform).cloned()
    }

    /// The name of each player in the room, by id.
    #[func]
    fn get_player_names(&self) -> Dictionary<i64, GString> {
        let mut names = Dictionary::new();
        for (player, name) in self.roster.names() {
            names.set(i64::from(player.0), name);
        }
        names
    }

    /// The hitboxes that are live on a figure, for trails and debugging.
    #[func]
    fn get_hitboxes(&self, figure: Option<Gd<AggroFigure>>) -> Array<Gd<AggroVolume>> {
        let Some((client, figure)) = self.displayed(figure) else { return Array::new() };
        client.hitboxes(&figure).filter_map(AggroVolume::of).map(Gd::from_object).collect()
    }

    /// The hitboxes that are still to come in a figure's motion, soonest first. Each is where it will
    /// land if the body keeps its course.
    #[func]
    fn get_telegraphs(&self, figure: Option<Gd<AggroFigure>>) -> Array<Gd<AggroVolume>> {
        let Some((client, figure)) = self.displayed(figure) else { return Array::new() };
        let volume = |coming| AggroVolume::coming(coming, figure.animation?, client);
        client.telegraphs(&figure).filter_map(volume).map(Gd::from_object).collect()
    }

    /// The parts of an enemy, where its motion holds them. Most bodies have none.
    #[func]
    fn get_parts(&self, figure: Option<Gd<AggroFigure>>) -> Array<Gd<AggroPart>> {
        let Some((client, figure)) = self.displayed(figure) else { return Array::new() };
        client.parts(&figure).map(|part| AggroPart::of(part, client)).collect()
    }

    /// The names of the moves of the player's class.
    #[func]
    fn get_move_names(&self) -> Array<StringName> {
        self.client.iter().filter_map(content::move_names).flatten().map(StringName::from).collect()
    }

    /// The names of the player's meters, such as `stamina` or `ammunition`.
    #[func]
    fn get_meter_names(&self) -> Array<StringName> {
        self.meters().map(|(name, ..)| StringName::from(name)).collect()
    }

    /// The points in one of the player's meters, or 0 before play starts.
    #[func]
    fn get_meter(&self, meter: StringName) -> i32 {
        self.find_meter(&meter).map_or(0, |(_, points)| points)
    }

    /// The points in one of the player's meters when it is full, or 0 before play starts.
    #[func]
    fn get_meter_max(&self, meter: StringName) -> i32 {
        let found = self.client.as_ref().zip(self.find_meter(&meter));
        found.and_then(|(client, (id, _))| client.meter_max(id)).unwrap_or(0)
    }

    /// The edges at which the pack's floor stops, as pairs of points.
    #[func]
    fn get_level_outline(&self) -> PackedVector3Array {
        self.client.iter().filter_map(content::outline).flatten().collect()
    }

    /// The names of the level's gates.
    #[func]
    fn get_gate_names(&self) -> Array<StringName> {
        self.gates().map(|(name, _)| StringName::from(name)).collect()
    }

    /// Whether a gate of the level is closed.
    #[func]
    fn is_gate_closed(&self, gate: StringName) -> bool {
        let wanted = gate.to_string();
        let found = self.gates().find(|(name, _)| *name == wanted);
        if found.is_none() && !self.level_name.is_empty() {
            let why = format!("the level {} has no gate \"{gate}\"", self.level_name);
            refuse(Error::ERR_DOES_NOT_EXIST, why);
        }
        found.is_some_and(|(_, is_closed)| is_closed)
    }

    /// Counts since play started: `handoffs`, `resets`, `desyncs`, `enemy_updates`, `bytes_in` and
    /// `bytes_out`. `round_trip` is the latest that was measured, in seconds.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let stats = self.client.as_ref().map(Client::stats).unwrap_or_default();
        let mut counts = VarDictionary::new();
        counts.set("round_trip", stats.round_trip.as_secs_f64());
        for (name, count) in [
            ("handoffs", stats.handoffs),
            ("resets", stats.resets),
            ("desyncs", stats.desyncs),
            ("enemy_updates", stats.enemy_updates),
            ("bytes_in", stats.bytes_in),
            ("bytes_out", stats.bytes_out),
        ] {
            counts.set(name, count.cast_signed());
        }
        counts
    }
}

impl AggroClient {
    fn objects_of<'a>(&self, shown: impl Iterator<Item = &'a Figure>) -> Array<Gd<AggroFigure>> {
        shown.filter_map(|figure| self.roster.visible(figure.id)).collect()
    }

    /// What the display has for a script's figure, if that is one of this fight's and is in view.
    fn displayed(&self, object: Option<Gd<AggroFigure>>) -> Option<(&Client, Figure)> {
        let Some(object) = object else {
            refuse(Error::ERR_INVALID_PARAMETER, "the figure is null");
            return None;
        };
        let figure = object.bind().displayed?;
        self.client
            .as_ref()
            .filter(|_| self.roster.visible(figure.id) == Some(object))
            .zip(Some(figure))
    }

    fn meters(&self) -> impl Iterator<Item = (&str, MeterId, i32)> {
        self.client.iter().flat_map(|client| {
            let meters = client.display().me.iter().flat_map(|me| me.meters).flatten();
            meters.filter_map(|(id, points)| Some((client.meter_name(id)?, id, points)))
        })
    }

    /// The meter of that name. Once the player has a class, a name that it lacks is an error.
    fn find_meter(&self, meter: &StringName) -> Option<(MeterId, i32)> {
        let wanted = meter.to_string();
        let found = self.meters().find(|(name, ..)| *name == wanted);
        if found.is_none() && self.me.is_some() {
            let class = class_name(self.client.as_ref()?)?;
            refuse(
                Error::ERR_DOES_NOT_EXIST,
                format!("the class {class} has no meter \"{meter}\""),
            );
        }
        found.map(|(_, id, points)| (id, points))
    }

    fn gates(&self) -> impl Iterator<Item = (&str, bool)> {
        self.client.iter().flat_map(|client| {
            let is_closed = |index| client.display().is_gate_closed(index);
            (0..).map_while(move |index| Some((client.gate_name_at(index)?, is_closed(index))))
        })
    }
}
