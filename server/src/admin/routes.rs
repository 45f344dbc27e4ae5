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

use super::fault::Fault;
use super::guard::guard;
use crate::error::RoomError;
use crate::hub::Hub;
use crate::lock;
use crate::rooms::Rooms;

const DESCRIPTION: &str = include_str!("openapi.json");
/// The size of any body but a pack.
const MAX_BODY: usize = 64 << 10;

type Shared = State<Arc<Hub>>;
type Name = Result<Path<String>, PathRejection>;
type Body = Result<Bytes, BytesRejection>;
type Answer = Result<Response, Fault>;

fn open_routes() -> Vec<(&'static str, MethodRouter<Arc<Hub>>)> {
    vec![("/healthz", get(health)), ("/readyz", get(readiness))]
}

fn guarded_routes() -> Vec<(&'static str, MethodRouter<Arc<Hub>>)> {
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

pub(super) fn router(hub: Arc<Hub>) -> Router {
    let add = |router: Router<_>, (path, route)| router.route(path, route);
    let unknown = Fault::new;
    let guarded = (guarded_routes().into_iter().fold(Router::new(), add))
        .fallback(move || async move {
            unknown(StatusCode::NOT_FOUND, "no such route; see /v1/openapi.json")
        })
        .method_not_allowed_fallback(move || async move {
            unknown(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method")
        })
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(middleware::from_fn_with_state(hub.clone(), guard));
    open_routes().into_iter().fold(guarded, add).with_state(hub)
}

/// Runs what waits for a room's thread, or takes long, off the thread that answers health checks.
async fn apart<R: IntoResponse>(
    hub: Arc<Hub>,
    work: impl FnOnce(Rooms) -> Result<R, Fault> + Send + 'static,
) -> Answer {
    let work = move || work(Rooms(hub)).map(IntoResponse::into_response);
    (tokio::task::spawn_blocking(work).await)
        .map_err(|error| Fault::new(StatusCode::INTERNAL_SERVER_ERROR, error))?
}

async fn health(State(hub): Shared) -> Answer {
    let stuck = Fault::new(StatusCode::SERVICE_UNAVAILABLE, "a thread is stuck");
    hub.is_healthy().then(|| "ok\n".into_response()).ok_or(stuck)
}

async fn readiness(State(hub): Shared) -> Answer {
    if lock(&hub.directory).is_draining {
        return Err(Fault::new(StatusCode::SERVICE_UNAVAILABLE, "the server is draining"));
    }
    health(State(hub)).await
}

async fn metrics(State(hub): Shared) -> impl IntoResponse {
    let directory = lock(&hub.directory);
    hub.metrics.rooms.set(directory.rooms().len() as i64);
    hub.metrics.players.set(directory.players() as i64);
    hub.metrics.draining.set(directory.is_draining.into());
    drop(directory);
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, format)], hub.metrics.text())
}

async fn description() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], DESCRIPTION)
}

async fn certificate(State(hub): Shared) -> String {
    lock(&hub.certificate).clone()
}

async fn drain(State(hub): Shared) -> StatusCode {
    lock(&hub.directory).is_draining = true;
    StatusCode::ACCEPTED
}

async fn list_rooms(State(hub): Shared) -> impl IntoResponse {
    Json(json!({ "rooms": Rooms(hub).list() }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewRoom {
    name: String,
    encounter: Option<String>,
    difficulty: Option<String>,
}

async fn create_room(State(hub): Shared, body: Body) -> Answer {
    let NewRoom { name, encounter, difficulty } = serde_json::from_slice(&body?)
        .map_err(|error| Fault::new(StatusCode::BAD_REQUEST, error))?;
    let room = Rooms(hub).create(&name, encounter.as_deref(), difficulty.as_deref())?;
    Ok((StatusCode::CREATED, Json(room)).into_response())
}

async fn view_room(State(hub): Shared, name: Name) -> Answer {
    apart(hub, |rooms| Ok(Json(rooms.view(&name?)?))).await
}

async fn close_room(State(hub): Shared, name: Name) -> Answer {
    apart(hub, |rooms| Ok(rooms.close(&name?).map(|()| StatusCode::NO_CONTENT)?)).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cursor {
    after: Option<u64>,
}

async fn events(
    State(hub): Shared,
    name: Name,
    at: Result<Query<Cursor>, QueryRejection>,
) -> Answer {
    apart(hub, |rooms| Ok(Json(rooms.events(&name?, at?.after)?))).await
}

async fn command(State(hub): Shared, name: Name, body: Body) -> Answer {
    let command = Command::from_json(&body?).map_err(RoomError::from)?;
    apart(hub, |rooms| Ok(Json(rooms.command(&name?, command)?))).await
}

async fn list_packs(State(hub): Shared) -> impl IntoResponse {
    Json(json!({ "packs": lock(&hub.packs).list() }))
}

async fn upload(State(hub): Shared, body: Body) -> Answer {
    apart(hub, |Rooms(hub)| {
        let pack = Pack::load(&body?, &hub.registry)
            .map_err(|error| Fault::new(StatusCode::BAD_REQUEST, error))?;
        let mut shelf = lock(&hub.packs);
        let view = shelf.view(&pack);
        shelf.add(pack.into());
        Ok((StatusCode::CREATED, Json(view)))
    })
    .await
}

async fn activate(State(hub): Shared, hash: Name) -> Answer {
    let mut shelf = lock(&hub.packs);
    let missing = Fault::new(StatusCode::NOT_FOUND, "the server holds no pack with that hash");
    let pack = shelf.find(&hash?).ok_or(missing)?;
    shelf.activate(pack.clone());
    Ok(Json(shelf.view(&pack)).into_response())
}

async fn roll_back(State(hub): Shared) -> Answer {
    let mut shelf = lock(&hub.packs);
    let first = Fault::new(StatusCode::CONFLICT, "no pack was active before this one");
    let pack = shelf.roll_back().ok_or(first)?;
    Ok(Json(shelf.view(&pack)).into_response())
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
