//! Finds or opens the room that a client asks for, and reserves a place in it.

use std::sync::Arc;
use std::time::Instant;

use aggro_protocol::handshake::CloseCode;
use aggro_room::JoinError;
use aggro_sim::pack::{Pack, PackHash, Stage};

use crate::catalog::{Listing, Opening, PackClaim, parse_hash};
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

/// `nodes` are the brain nodes that the client has, and `loaded` is the pack that it holds. A room
/// that `was_listed` a moment ago may have moved since, so the client must then ask again.
pub(super) fn reserve(
    shared: &Shared,
    request: &JoinRequest,
    nodes: &[(String, u32)],
    loaded: Option<PackHash>,
    was_listed: bool,
) -> Result<Placement, Close> {
    let JoinRequest { room, encounter, difficulty, pack, resumes, spectates, .. } = request;
    let may_create = request.may_create(&shared.config);
    // A new room's level is prepared with the directory unlocked, since workers wait for that lock.
    let mut fresh = None;
    let (mut directory, listed, stage, claim) = loop {
        let directory = lock(&shared.directory);
        match (directory.find(room), fresh) {
            (Some(listing), _) => {
                break (directory, Some(listing.clone()), listing.stage.clone(), None);
            }
            (None, _) if was_listed => return Err(RoomError::Unsettled.into()),
            (None, _) if *resumes => return Err(Close::place_gone()),
            (None, _) if !may_create => return Err(RoomError::NotFound(room.clone()).into()),
            (None, made) => {
                directory.check_new(&shared.config, room)?;
                if let Some((stage, claim)) = made {
                    break (directory, None, stage, claim);
                }
            }
        }
        drop(directory);
        fresh = Some(new_stage(shared, request)?);
    };
    if pack.as_deref().is_some_and(|hash| parse_hash(hash) != Some(stage.pack().hash())) {
        let reason = format!("the room {room:?} is playing another pack than the join token names");
        return Err(Close(CloseCode::BadRequest, reason));
    }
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
    let opening = Opening { stage, claim, seed: None, wait: 0 };
    let listing = listed.unwrap_or_else(|| shared.open_room(&mut directory, room, opening));
    listing.reserve(*spectates);
    Ok(Placement::Reserved(listing))
}

/// The stage of a room that this join would create.
fn new_stage(
    shared: &Shared,
    request: &JoinRequest,
) -> Result<(Stage, Option<PackClaim>), RoomError> {
    let (pack, claim) = lock(&shared.packs).for_room(request.pack.as_deref(), Instant::now())?;
    Ok((Stage::new(pack, request.encounter.as_deref(), request.difficulty.as_deref())?, claim))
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
