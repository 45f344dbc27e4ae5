//! The routes. `openapi.json` describes them, and a test holds it to this list.

use std::sync::Arc;
use std::time::Instant;

use aggro_room::command::Command;
use aggro_sim::pack::MAX_PACK_BYTES;
use axum::extract::rejection::QueryRejection;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::{Value, json};

use super::error::ApiError;
use super::guard::guard;
use super::{Body, Name, Reply, Server, blocking, levels, packs};
use crate::backend::Rooms;
use crate::catalog::parse_hash;
use crate::error::RoomError;
use crate::lock;
use crate::shared::Shared;

const DESCRIPTION: &str = include_str!("openapi.json");
/// The largest body of any request but an upload or a level, in bytes.
const MAX_BODY: usize = 64 << 10;

fn open_routes() -> Vec<(&'static str, MethodRouter<Arc<Shared>>)> {
    vec![("/healthz", get(health)), ("/readyz", get(readiness))]
}

fn guarded_routes() -> Vec<(&'static str, MethodRouter<Arc<Shared>>)> {
    vec![
        ("/metrics", get(metrics)),
        ("/v1/openapi.json", get(description)),
        ("/v1/certificate", get(certificate)),
        ("/v1/drain", post(drain)),
        ("/v1/rooms", get(list_rooms).post(create_room)),
        ("/v1/rooms/{name}", get(view_room).delete(close_room)),
        ("/v1/rooms/{name}/events", get(events)),
        ("/v1/rooms/{name}/commands", post(command)),
        (
            "/v1/packs",
            get(packs::list).post(packs::upload).layer(DefaultBodyLimit::max(MAX_PACK_BYTES)),
        ),
        ("/v1/packs/{hash}", get(packs::download).delete(packs::release)),
        ("/v1/packs/{hash}/activate", post(packs::activate)),
        ("/v1/packs/{hash}/levels", post(levels::compile)),
        ("/v1/packs/rollback", post(packs::roll_back)),
    ]
}

pub(super) fn router(shared: Arc<Shared>) -> Router {
    let add = |router: Router<_>, (path, route)| router.route(path, route);
    let unknown = ApiError::new;
    let guarded = (guarded_routes().into_iter().fold(Router::new(), add))
        .fallback(move || async move {
            unknown(StatusCode::NOT_FOUND, "no such route; see /v1/openapi.json")
        })
        .method_not_allowed_fallback(move || async move {
            unknown(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method")
        })
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(middleware::from_fn_with_state(shared.clone(), guard));
    open_routes().into_iter().fold(guarded, add).with_state(shared)
}

async fn health(State(shared): Server) -> Reply {
    let stuck = ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "a thread is stuck");
    shared.heartbeats.is_healthy().then(|| "ok\n".into_response()).ok_or(stuck)
}

async fn readiness(State(shared): Server) -> Reply {
    if lock(&shared.directory).is_draining() {
        return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "the server is draining"));
    }
    health(State(shared)).await
}

async fn metrics(State(shared): Server) -> impl IntoResponse {
    let directory = lock(&shared.directory);
    shared.metrics.rooms.set(directory.rooms().len() as i64);
    shared.metrics.spectators.set(directory.spectators() as i64);
    shared.metrics.players.set(directory.players() as i64);
    shared.metrics.draining.set(directory.is_draining().into());
    drop(directory);
    let packs = lock(&shared.packs);
    shared.metrics.packs.set(packs.count() as i64);
    shared.metrics.pack_memory.set(packs.spent(Instant::now()) as i64);
    drop(packs);
    shared.metrics.saves_waiting.set(shared.saves.len() as i64);
    shared.metrics.compiling.set(shared.compiles.under_way() as i64);
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, format)], shared.metrics.text())
}

async fn description() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], DESCRIPTION)
}

async fn certificate(State(shared): Server) -> String {
    shared.credentials.certificate()
}

async fn drain(State(shared): Server) -> StatusCode {
    lock(&shared.directory).drain();
    StatusCode::ACCEPTED
}

async fn list_rooms(State(shared): Server) -> impl IntoResponse {
    Json(json!({ "rooms": Rooms(shared).list() }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewRoom {
    name: String,
    encounter: Option<String>,
    difficulty: Option<String>,
    pack: Option<Value>,
    seed: Option<Value>,
}

async fn create_room(State(shared): Server, body: Body) -> Reply {
    let NewRoom { name, encounter, difficulty, pack, seed } = serde_json::from_slice(&body?)
        .map_err(|error| ApiError::new(StatusCode::BAD_REQUEST, error))?;
    let (pack, seed) = (pack.map(read_hash).transpose()?, seed.map(read_seed).transpose()?);
    blocking(shared, move |rooms| {
        let (encounter, difficulty) = (encounter.as_deref(), difficulty.as_deref());
        let room = rooms.open(&name, encounter, difficulty, pack.as_deref(), seed)?;
        Ok((StatusCode::CREATED, Json(room)))
    })
    .await
}

fn read_hash(pack: Value) -> Result<String, ApiError> {
    let rule = "`pack` is the hash that an upload or a compile gave: 64 hexadecimal digits";
    let hash = pack.as_str().filter(|hash| parse_hash(hash).is_some()).map(str::to_owned);
    hash.ok_or_else(|| ApiError::new(StatusCode::BAD_REQUEST, rule).with("field", "pack"))
}

/// Takes digits in a string too, since JavaScript's numbers lose those past 2^53.
fn read_seed(seed: Value) -> Result<u64, ApiError> {
    seed.as_u64().or_else(|| seed.as_str()?.parse().ok()).ok_or_else(|| {
        let rule = format!("`seed` is a whole number from 0 to {}, or a string of one", u64::MAX);
        ApiError::new(StatusCode::BAD_REQUEST, rule).with("field", "seed")
    })
}

async fn view_room(State(shared): Server, name: Name) -> Reply {
    blocking(shared, |rooms| Ok(Json(rooms.view(&name?)?))).await
}

async fn close_room(State(shared): Server, name: Name) -> Reply {
    blocking(shared, |rooms| Ok(rooms.close(&name?).map(|()| StatusCode::NO_CONTENT)?)).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cursor {
    after: Option<u64>,
    instance: Option<u64>,
}

async fn events(
    State(shared): Server,
    name: Name,
    at: Result<Query<Cursor>, QueryRejection>,
) -> Reply {
    let (name, at) = (name?, at?);
    blocking(shared, move |rooms| Ok(Json(rooms.events_of(&name, at.instance, at.after)?))).await
}

async fn command(State(shared): Server, name: Name, headers: HeaderMap, body: Body) -> Reply {
    let command = Command::from_json(&body?).map_err(RoomError::from)?;
    let key = headers
        .get("idempotency-key")
        .map(|key| String::from_utf8_lossy(key.as_bytes()).into_owned());
    blocking(shared, move |rooms| {
        let accepted = rooms.submit(&name?, key.as_deref(), command)?;
        Ok((if accepted.saved { StatusCode::OK } else { StatusCode::ACCEPTED }, Json(accepted)))
    })
    .await
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_description_has_exactly_these_paths() {
        let description: serde_json::Value = serde_json::from_str(DESCRIPTION).unwrap();
        let described = description["paths"].as_object().unwrap().keys().map(String::as_str);
        let routed = open_routes().into_iter().chain(guarded_routes()).map(|(path, _)| path);
        assert_eq!(BTreeSet::from_iter(described), BTreeSet::from_iter(routed));
    }
}
