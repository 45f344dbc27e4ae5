//! The routes that upload, list, choose and let go of packs.

use std::time::Instant;

use aggro_sim::pack::Pack;
use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde_json::json;

use super::error::ApiError;
use super::{Body, Name, Reply, Server, blocking};
use crate::backend::Rooms;
use crate::catalog::{Arrival, PackBytes, parse_hash};
use crate::lock;
use crate::shared::Shared;

/// Stands for the hash of the active pack in a path.
const ACTIVE: &str = "active";

/// The hash that a path gives.
pub(super) fn resolve(shared: &Shared, hash: Name) -> Result<String, ApiError> {
    let hash = hash?.0;
    Ok(if hash == ACTIVE { lock(&shared.packs).active().hash().to_string() } else { hash })
}

pub(super) async fn list(State(shared): Server) -> impl IntoResponse {
    let packs = lock(&shared.packs).list(Instant::now());
    Json(json!({ "packs": packs }))
}

pub(super) async fn upload(State(shared): Server, body: Body) -> Reply {
    blocking(shared, |Rooms(shared)| {
        let pack = Pack::load(&body?, &shared.registry)
            .map_err(|error| ApiError::new(StatusCode::BAD_REQUEST, error))?;
        let (pack, _) = shared.add_pack(pack.into(), Arrival::Upload)?;
        Ok((StatusCode::CREATED, Json(lock(&shared.packs).view(&pack, Instant::now()))))
    })
    .await
}

pub(super) async fn download(State(shared): Server, hash: Name) -> Reply {
    let hash = resolve(&shared, hash)?;
    let held = lock(&shared.packs).find(&hash, Instant::now());
    // A room that began on the active pack may have outlived the store's copy.
    let pack = held.or_else(|missing| {
        let (hash, directory) = (parse_hash(&hash), lock(&shared.directory));
        let mut played = directory.rooms().map(|listing| listing.stage.pack());
        played.find(|pack| Some(pack.hash()) == hash).cloned().ok_or(missing)
    })?;
    let form = [(header::CONTENT_TYPE, "application/octet-stream")];
    Ok((form, Bytes::from_owner(PackBytes(pack))).into_response())
}

pub(super) async fn release(State(shared): Server, hash: Name) -> Reply {
    let hash = resolve(&shared, hash)?;
    let mut packs = lock(&shared.packs);
    if parse_hash(&hash) == Some(packs.active().hash()) {
        let rule = "this is the active pack; activate another first";
        return Err(ApiError::new(StatusCode::CONFLICT, rule));
    }
    packs.release(&hash, Instant::now())?;
    Ok(StatusCode::NO_CONTENT.into_response())
}

pub(super) async fn activate(State(shared): Server, hash: Name) -> Reply {
    let hash = resolve(&shared, hash)?;
    let (mut packs, now) = (lock(&shared.packs), Instant::now());
    let pack = packs.find(&hash, now)?;
    packs.activate(pack.clone());
    Ok(Json(packs.view(&pack, now)).into_response())
}

pub(super) async fn roll_back(State(shared): Server) -> Reply {
    let mut packs = lock(&shared.packs);
    let first = ApiError::new(StatusCode::CONFLICT, "no pack was active before this one");
    let pack = packs.roll_back().ok_or(first)?;
    Ok(Json(packs.view(&pack, Instant::now())).into_response())
}
