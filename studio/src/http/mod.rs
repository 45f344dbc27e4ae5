//! The page's files, and the calls that it makes. Every call is a POST of JSON, which no other
//! site's page can send unasked, and is answered with `{"ok": …}` or `{"refused": "why"}`.

mod guard;

use std::sync::Arc;

use aggro_pack::limits::MAX_KDL_BYTES;
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};
use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::analysis::Compiled;
use crate::balance::{Choice, Results, Trial};
use crate::error::{Answer, StudioError, because, in_plain_words};
use crate::picture::Subject;
use crate::watch::Admin;
use crate::{Parts, document, lock, play, recording, watch};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");
/// A whole file's text, with room for JSON's escapes.
const MAX_BODY: usize = 3 * MAX_KDL_BYTES;

#[derive(Deserialize)]
struct Nothing {}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Numbered {
    number: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Reply<T> {
    Ok(T),
    Refused(String),
}

/// Does `work` off the thread that serves, since a check or a fight can take a while.
fn call<A, R>(work: fn(&Parts, A) -> Answer<R>) -> MethodRouter<Arc<Parts>>
where
    A: DeserializeOwned + Send + 'static,
    R: Serialize + Send + 'static,
{
    post(async move |State(parts): State<Arc<Parts>>, asked: Result<Json<A>, JsonRejection>| {
        let answer = match asked {
            Ok(Json(asked)) => tokio::task::spawn_blocking(move || work(&parts, asked)).await,
            Err(JsonRejection::MissingJsonContentType(it)) => return it.into_response(),
            Err(rejection) => Ok(Err(unreadable(&rejection))),
        };
        let failed = |_| because("the studio failed at that; its terminal says why");
        let refused = |why: StudioError| Reply::Refused(in_plain_words(&why.0));
        Json(answer.map_err(failed).flatten().map_or_else(refused, Reply::Ok)).into_response()
    })
}

/// Why a request could not be read, in words that name the field and none of Rust's types.
fn unreadable(rejection: &JsonRejection) -> StudioError {
    let said = rejection.body_text();
    let field = said.split(": ").nth(1).and_then(|path| path.rsplit('.').next());
    let is_name = |it: &&str| it.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    match (rejection, field.filter(is_name)) {
        _ if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            because(format!("that is too long; the studio takes {} MiB at once", MAX_BODY >> 20))
        }
        (JsonRejection::JsonDataError(_), Some(field)) => {
            because(format!("that value will not do for `{}`", field.replace('_', " ")))
        }
        _ => because("the studio did not understand this page; reload it, and try again"),
    }
}

impl Parts {
    fn playable(&self) -> Answer<(Arc<Compiled>, bool)> {
        let (compiled, stale) = lock(&self.workbench).playable();
        Ok((compiled.ok_or_else(|| because("the pack has errors; mend them under Edit"))?, stale))
    }

    fn subject(&self) -> Answer<Subject> {
        lock(&self.workbench).subject()
    }

    fn admin(&self) -> Answer<&Admin> {
        self.admin.as_ref().ok_or_else(|| StudioError("the studio was given no server".to_owned()))
    }

    fn start_run(&self, trial: Trial) -> Answer<()> {
        let workbench = lock(&self.workbench);
        let (Some(compiled), false) = workbench.playable() else {
            return Err(because("the pack has errors; mend them under Edit"));
        };
        lock(&self.balance).start(trial, &compiled.pack, workbench.files().clone())
    }

    fn results(&self, choice: &Choice) -> Option<Results> {
        let compiled = self.playable().ok().map(|(compiled, _)| compiled);
        lock(&self.balance).results(choice, compiled.as_ref().map(|it| &*it.pack))
    }
}

pub fn router(parts: Arc<Parts>) -> Router {
    let calls = [
        ("palette", call(|parts, Nothing {}| Ok(document::palette(&parts.registry)))),
        ("status", call(|parts, Nothing {}| Ok(lock(&parts.workbench).status()))),
        ("view", call(|parts, asked| Ok(lock(&parts.workbench).view(&asked)))),
        ("order", call(|parts, order| lock(&parts.workbench).obey(order))),
        ("picture/body", call(|parts, request| parts.subject()?.body(&request))),
        ("picture/trial", call(|parts, request| parts.subject()?.trial(&request))),
        ("picture/level", call(|parts, request| parts.subject()?.level(&request))),
        (
            "frame",
            call(|parts, request: play::Request| {
                let (compiled, stale) = parts.playable()?;
                lock(&parts.arenas).frame(request, compiled, stale)
            }),
        ),
        ("balance/start", call(Parts::start_run)),
        (
            "balance/stop",
            call(|parts, Nothing {}| {
                lock(&parts.balance).stop();
                Ok(())
            }),
        ),
        (
            "balance/remove",
            call(|parts, Numbered { number }| {
                lock(&parts.balance).remove(number);
                Ok(())
            }),
        ),
        ("balance/results", call(|parts, choice| Ok(parts.results(&choice)))),
        ("balance/csv", call(|parts, choice| Ok(parts.results(&choice).map(|it| it.to_csv())))),
        ("recordings", call(|parts, Nothing {}| Ok(lock(&parts.shelf).newest_first()))),
        (
            "recordings/open",
            call(|parts, Named { name }| Ok(json!(lock(&parts.shelf).open(&name)?.overview()))),
        ),
        (
            "recordings/moment",
            call(|parts, at: recording::Request| lock(&parts.shelf).tape(&at.name)?.moment(&at)),
        ),
        ("server", call(|parts, Nothing {}| Ok(parts.admin.as_ref().map(|it| it.address.clone())))),
        ("server/rooms", call(|parts, Nothing {}| parts.admin()?.rooms())),
        (
            "server/room",
            call(|parts, request: watch::Request| {
                let pack = parts.playable().ok().map(|(compiled, _)| compiled.pack.clone());
                parts.admin()?.look(&request, pack, &parts.registry)
            }),
        ),
    ];
    let add = |router: Router<_>, (name, route)| router.route(&format!("/api/{name}"), route);
    (calls.into_iter().fold(Router::new(), add))
        .fallback(get(page))
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(middleware::from_fn(guard::guard))
        .with_state(parts)
}

async fn page(uri: Uri) -> Response {
    let path = uri.path().strip_prefix('/').filter(|it| !it.is_empty()).unwrap_or("index.html");
    let Some(file) = PAGE.get_file(path) else { return StatusCode::NOT_FOUND.into_response() };
    let sort = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, sort)], file.contents()).into_response()
}
