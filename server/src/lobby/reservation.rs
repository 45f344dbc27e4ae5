//! Finds or opens the room that a client asks for, and reserves a place in it.

use std::sync::Arc;

use aggro_protocol::handshake::CloseCode;
use aggro_room::JoinError;
use aggro_sim::pack::{Pack, PackHash, Stage};

use crate::catalog::Listing;
use crate::config::Config;
use crate::error::RoomError;
use crate::lock;
use crate::net::Close;
use crate::shared::{JoinRequest, Shared};

pub(super) enum Placement {
    Reserved(Arc<Listing>),
    /// The client must load this pack, and ask again.
    NeedsPack(Arc<Pack>),
}

/// `nodes` are the brain nodes that the client has, and `loaded` is the pack that it holds.
pub(super) fn reserve(
    shared: &Shared,
    request: &JoinRequest,
    nodes: &[(String, u32)],
    loaded: Option<PackHash>,
) -> Result<Placement, Close> {
    let JoinRequest { room, encounter, difficulty, resumes, spectates, .. } = request;
    let active = lock(&shared.packs).active();
    let mut directory = lock(&shared.directory);
    let listed = directory.find(room);
    let stage = match &listed {
        Some(listing) => listing.stage.clone(),
        None if *resumes => return Err(Close::place_gone()),
        None if *spectates || !shared.config.join_creates_room => {
            return Err(RoomError::NotFound(room.clone()).into());
        }
        None => {
            directory.check_new(&shared.config, room)?;
            Stage::new(active, encounter.as_deref(), difficulty.as_deref())
                .map_err(RoomError::from)?
        }
    };
    let playing = [(encounter, &stage.encounter().name), (difficulty, &stage.content().name)];
    for (asked, actual) in playing {
        if let Some(asked) = asked.as_ref().filter(|asked| *asked != actual) {
            let reason = format!("the room {room:?} is playing {actual:?}, not {asked:?}");
            return Err(Close(CloseCode::BadRequest, reason));
        }
    }
    if *spectates && !resumes {
        check_spectators(&shared.config, directory.spectators())?;
    } else if !resumes && directory.players() >= shared.config.max_players as usize {
        let reason = format!("the server is full: it takes {} players", shared.config.max_players);
        return Err(Close(CloseCode::Full, reason));
    }
    if loaded != Some(stage.pack().hash()) {
        drop(directory);
        check_nodes(stage.pack(), nodes)?;
        return Ok(Placement::NeedsPack(stage.pack().clone()));
    }
    let listing = listed.unwrap_or_else(|| shared.open_room(&mut directory, room, stage, 0));
    listing.reserve(*spectates);
    Ok(Placement::Reserved(listing))
}

fn check_spectators(config: &Config, present: usize) -> Result<(), Close> {
    let reason = match config.max_spectators {
        most if most == 0 || config.max_room_spectators == 0 => JoinError::NoSpectators.to_string(),
        most if present >= most as usize => {
            format!("the server is full: it takes {most} spectators")
        }
        _ => return Ok(()),
    };
    Err(Close(CloseCode::Full, reason))
}

fn check_nodes(pack: &Pack, nodes: &[(String, u32)]) -> Result<(), Close> {
    let lacking: Vec<_> = (pack.nodes().into_iter().filter(|node| !nodes.contains(node)))
        .map(|(name, revision)| format!("`{name}` at revision {revision}"))
        .collect();
    if lacking.is_empty() {
        return Ok(());
    }
    let reason =
        format!("the room's pack uses nodes that the client lacks: {}", lacking.join(", "));
    Err(Close(CloseCode::Incompatible, reason))
}
