//! Turns the client's events into signals.

use aggro_sdk::event::{Contact, Event};
use aggro_sdk::{BodyId, Client};
use godot::prelude::*;

use super::roster::Roster;
use super::signals::Signals;
use crate::objects::{AggroAid, AggroContact, AggroMessage, AggroRay};

pub fn announce(event: Event, client: &Client, roster: &mut Roster, signals: &mut Signals) {
    let mut figure = |body: BodyId| roster.figure(body, client);
    let mut verdict = |name: &'static str, contact: Contact| {
        let victim = figure(contact.victim);
        let contact = AggroContact::of(contact, figure(contact.attack.by), victim.clone(), client);
        signals.push_for(&victim, name, vslice![contact]);
        signals.push(name, vslice![contact]);
    };
    match event {
        Event::Predicted(contact) => verdict("hit_predicted", contact),
        Event::Confirmed(contact) => verdict("hit_confirmed", contact),
        Event::Retracted(contact) => verdict("hit_retracted", contact),
        Event::Granted(id) => signals.push("master_granted", vslice![figure(BodyId::Enemy(id))]),
        Event::Released(id) => signals.push("master_released", vslice![figure(BodyId::Enemy(id))]),
        Event::Reset(cause) => signals.push("timeline_reset", vslice![variant_name(cause)]),
        Event::Joined(player, name) => {
            let name = crate::text(&name);
            signals.push("player_joined", vslice![player.0, name]);
            roster.add_name(player, name);
        }
        Event::Left(id) => signals.push("player_left", vslice![id.0, roster.remove_name(id)]),
        Event::Died(body) => {
            signals.push_for(&figure(body), "died", &[]);
            signals.push("died", vslice![figure(body)]);
        }
        Event::Revived(id) => signals.push("revived", vslice![figure(BodyId::Player(id))]),
        Event::Started => signals.push("encounter_started", &[]),
        Event::Wave(wave) => signals.push("wave_started", vslice![wave]),
        Event::Phase(enemy, name) => {
            let (figure, name) = (figure(BodyId::Enemy(enemy)), StringName::from(&name));
            signals.push("phase_entered", vslice![figure, name]);
        }
        Event::Won => signals.push("won", &[]),
        Event::Wiped => signals.push("wiped", &[]),
        Event::Restarted => signals.push("restarted", &[]),
        Event::Custom { enemy, name, thousandths } => {
            let (figure, name) = (figure(BodyId::Enemy(enemy)), StringName::from(&name));
            signals.push("custom_event", vslice![figure, name, f64::from(thousandths) / 1000.0]);
        }
        Event::Aided(body, aid) => {
            let aid = AggroAid::of(aid, figure(aid.attack.by), client);
            signals.push_for(&figure(body), "aided", vslice![aid]);
            signals.push("aided", vslice![figure(body), aid]);
        }
        Event::Broke(enemy, part) => {
            let part = StringName::from(client.part_name(part).unwrap_or_default());
            signals.push_for(&figure(BodyId::Enemy(enemy)), "part_broke", vslice![part]);
            signals.push("part_broke", vslice![figure(BodyId::Enemy(enemy)), part]);
        }
        Event::Fired(beam) => {
            signals.push("ray_fired", vslice![AggroRay::of(beam, figure(beam.attack.by), client)]);
        }
        Event::Message(message) => {
            let name = message.from.and_then(|player| roster.names().get(&player).cloned());
            let message = AggroMessage::of(&message, name.unwrap_or_default());
            signals.push("message_received", vslice![message]);
        }
        Event::Undelivered(lost) => {
            let player = lost.player.map_or(-1, |player| i64::from(player.0));
            signals
                .push("message_undelivered", vslice![lost.id.0, player, variant_name(lost.cause)]);
        }
        Event::MessagesMissed(count) => signals.push("messages_missed", vslice![count]),
        _ => {}
    }
}

/// The name of an enum's variant as scripts see it, such as `bad_request`.
pub fn variant_name(variant: impl std::fmt::Debug) -> StringName {
    StringName::from(&GString::from(&format!("{variant:?}")).to_snake_case())
}
