//! Settles who a client is and what it may play, from its hello and its join token.

use aggro_protocol::handshake::Hello;
use aggro_room::Entry;
use aggro_sim::player::Stats;

use crate::auth::{Percentages, TokenError};
use crate::shared::{JoinRequest, Shared};

/// The room of a client that names none.
const DEFAULT_ROOM: &str = "default";

pub(super) fn identify(shared: &Shared, hello: &Hello) -> Result<JoinRequest, TokenError> {
    let device = blake3::hash(&hello.secret);
    let mut request = JoinRequest {
        room: hello.room.clone().unwrap_or_else(|| DEFAULT_ROOM.to_owned()),
        encounter: hello.encounter.clone(),
        difficulty: hello.difficulty.clone(),
        pack: None,
        entry: Entry {
            name: hello.name.clone().unwrap_or_default(),
            identity: device.into(),
            class: hello.class.clone(),
            ..Entry::default()
        },
        device,
        resumes: hello.resumes,
        is_expired: false,
        errand: hello.errand,
        race: hello.race,
        spectates: hello.spectates,
    };
    let Some(token) = &hello.token else {
        return shared.config.takes_anonymous().then_some(request).ok_or(TokenError::Missing);
    };
    let claims = shared.credentials.verify(token.trim(), &shared.config)?;
    // An expired token may resume: the room lets only the device that joined do so, and that
    // device's token was valid when it joined.
    match claims.check_expiry() {
        Err(_) if hello.resumes => request.is_expired = true,
        checked => checked?,
    }
    // A spectator can look anywhere in the level, which no player's token should buy.
    request.spectates = claims.spectator == Some(true);
    if hello.spectates && !request.spectates {
        return Err(TokenError::NotForWatching);
    }
    let settle = |what, granted: Option<String>, asked: &Option<String>| match (granted, asked) {
        (Some(granted), Some(asked)) if granted != *asked => {
            Err(TokenError::Other { what, granted, asked: asked.clone() })
        }
        (granted, asked) => Ok(granted.or(asked.clone())),
    };
    settle("room", Some(claims.room.clone()), &hello.room)?;
    (request.room, request.pack) = (claims.room, claims.pack);
    request.encounter = settle("encounter", claims.encounter, &hello.encounter)?;
    request.difficulty = settle("difficulty", claims.difficulty, &hello.difficulty)?;
    let name = claims.name.unwrap_or_else(|| claims.sub.clone());
    settle("player", Some(name.clone()), &hello.name)?;
    let Percentages { health, damage, speed } = claims.stats;
    request.entry = Entry {
        name,
        // The identity is derived differently from a secret's hash, so that no anonymous client can
        // match it.
        identity: blake3::derive_key("aggro token subject", claims.sub.as_bytes()),
        class: settle("class", claims.class, &hello.class)?,
        stats: Stats { health, damage, speed },
        gear: claims.gear,
    };
    Ok(request)
}
