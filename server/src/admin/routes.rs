//! The routes. `openapi.json` describes them, and a test holds it to this list.

use std::sync::Arc;

use aggro_room::command::Command;
use aggro_sim::pack::{MAX_PACK_BYTES, Pack};
use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, PathRejection, QueryRejection};
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::json;

use super::error::ApiError;
use super::guard::guard;
use crate::backend::Rooms;
use crate::error::RoomError;
use crate::lock;
use crate::shared::Shared;

const DESCRIPTION: &str = include_str!("openapi.json");
/// The largest body of any request but an upload, in bytes.
const MAX_BODY: usize = 64 << 10;

type Server = State<Arc<Shared>>;
type Name = Result<Path<String>, PathRejection>;
type Body = Result<Bytes, BytesRejection>;
type Reply = Result<Response, ApiError>;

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
        ("/v1/packs", get(list_packs).post(upload).layer(DefaultBodyLimit::max(MAX_PACK_BYTES))),
        ("/v1/packs/{hash}/activate", post(activate)),
        ("/v1/packs/rollback", post(roll_back)),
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

/// Runs what waits for a room's thread, or takes long, off the thread that answers health checks.
async fn blocking<R: IntoResponse>(
    shared: Arc<Shared>,
    work: impl FnOnce(Rooms) -> Result<R, ApiError> + Send + 'static,
) -> Reply {
    let work = move || work(Rooms(shared)).map(IntoResponse::into_response);
    (tokio::task::spawn_blocking(work).await)
        .map_err(|error| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, error))?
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
}

async fn create_room(State(shared): Server, body: Body) -> Reply {
    let NewRoom { name, encounter, difficulty } = serde_json::from_slice(&body?)
        .map_err(|error| ApiError::new(StatusCode::BAD_REQUEST, error))?;
    let room = Rooms(shared).create(&name, encounter.as_deref(), difficulty.as_deref())?;
    Ok((StatusCode::CREATED, Json(room)).into_response())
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

async fn command(State(shared): Server, name: Name, body: Body) -> Reply {
    let command = Command::from_json(&body?).map_err(RoomError::from)?;
    blocking(shared, |rooms| Ok(Json(rooms.command(&name?, command)?))).await
}

async fn list_packs(State(shared): Server) -> impl IntoResponse {
    Json(json!({ "packs": lock(&shared.packs).list() }))
}

async fn upload(State(shared): Server, body: Body) -> Reply {
    blocking(shared, |Rooms(shared)| {
        let pack = Pack::load(&body?, &shared.registry)
            .map_err(|error| ApiError::new(StatusCode::BAD_REQUEST, error))?;
        let mut packs = lock(&shared.packs);
        let view = packs.view(&pack);
        packs.add(pack.into());
        Ok((StatusCode::CREATED, Json(view)))
    })
    .await
}

async fn activate(State(shared): Server, hash: Name) -> Reply {
    let mut packs = lock(&shared.packs);
    let missing = ApiError::new(StatusCode::NOT_FOUND, "the server holds no pack with that hash");
    let pack = packs.find(&hash?).ok_or(missing)?;
    packs.activate(pack.clone());
    Ok(Json(packs.view(&pack)).into_response())
}

async fn roll_back(State(shared): Server) -> Reply {
    let mut packs = lock(&shared.packs);
    let first = ApiError::new(StatusCode::CONFLICT, "no pack was active before this one");
    let pack = packs.roll_back().ok_or(first)?;
    Ok(Json(packs.view(&pack)).into_response())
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
