//! All that differs when a room plays one of the conventional servers that Aggro is measured against,
//! the compensated or the uncompensated. No other file of the room reads [`Settings::authority`].

use aggro_protocol::control::Authority;
use aggro_protocol::item::Item;
use aggro_sim::content::Content;
use aggro_sim::pack::Stage;
use aggro_sim::player::Player;
use aggro_sim::timeline::{Event, Frame, Rules, Stimulus, Timeline};

use crate::settings::Settings;

/// Ticks between refreshes of a timeline's sightings.
pub(crate) const SIGHTING_TICKS: u32 = 15;

/// Whose picture of the fight decides whether a player is hit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Judge {
    /// The player's own picture, which the mirror repeats exactly.
    PlayerScreen,
    /// The server's picture, whatever the client has heard of.
    ServerPresent,
}

#[derive(Clone, Copy)]
pub(crate) struct Mode {
    /// Whether an enemy goes to the player that it targets.
    pub hands_off: bool,
    /// Ticks between refreshes of what the server's own enemies know of the players.
    pub server_sighting_ticks: u32,
    pub judge: Judge,
    /// Whether a strike meets an enemy's i-frames as the player viewed them. Otherwise it meets them
    /// as they are when it arrives, which lets an enemy dodge a player who is not its master.
    pub rewinds_iframes: bool,
    /// The rules of each mirror.
    pub rules: Rules,
}

pub(crate) fn mode(settings: &Settings) -> Mode {
    let rules = Rules { corrects: settings.corrects, judges: true };
    match settings.authority {
        Authority::Target => Mode {
            hands_off: true,
            server_sighting_ticks: SIGHTING_TICKS,
            judge: Judge::PlayerScreen,
            rewinds_iframes: false,
            rules,
        },
        Authority::Compensated => Mode {
            hands_off: false,
            server_sighting_ticks: 1,
            judge: Judge::PlayerScreen,
            rewinds_iframes: true,
            rules,
        },
        // An uncompensated server's picture of a player differs from the client's by design, so
        // there is nothing exact to correct a move against.
        Authority::Server => Mode {
            hands_off: false,
            server_sighting_ticks: 1,
            judge: Judge::ServerPresent,
            rewinds_iframes: false,
            rules: Rules { corrects: false, ..rules },
        },
    }
}

/// Begins a frame in the server's present, with every stimulus that has been issued. The client may
/// not know of a stagger yet, so a move that breaks the rules here is no offence.
pub(crate) fn step_uncompensated<'s>(
    timeline: &mut Timeline,
    stage: &Stage,
    frame: Frame,
    stimuli: impl Iterator<Item = &'s Stimulus>,
    events: &mut Vec<Event>,
) {
    timeline.begin_step(stage, &Frame { view: frame.tick, ..frame }, stimuli, events);
    events.retain(|event| !matches!(event, Event::Violation(_)));
}

/// What a damaging hit has done to `player`, if their client does not judge hits for itself.
pub(crate) fn hurt_notice(settings: &Settings, player: &Player, content: &Content) -> Option<Item> {
    (mode(settings).judge == Judge::ServerPresent).then(|| {
        let (body, build) = (&player.body, player.build(content));
        let mut motions = build.reaction_motions().chain(build.stagger).chain(build.death);
        let forced = body.playing.filter(|now| motions.any(|motion| motion == now.motion));
        Item::Hurt { health: body.health, forced }
    })
}
