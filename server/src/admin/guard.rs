//! Who may use the admin API.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::error::ApiError;
use crate::shared::Shared;

/// The time in which a request must send its body and be answered.
const REQUEST_TIME: Duration = Duration::from_secs(120);

pub(super) async fn guard(
    State(shared): State<Arc<Shared>>,
    request: Request,
    next: Next,
) -> Response {
    let token = shared.credentials.admin_token();
    match token {
        // Hashes are compared in constant time.
        Some(token) if bearer(request.headers()).map(blake3::hash) != Some(token) => {
            let error =
                ApiError::new(StatusCode::UNAUTHORIZED, "this needs the admin bearer token");
            return ([(header::WWW_AUTHENTICATE, "Bearer")], error).into_response();
        }
        None if !is_local(request.headers()) => {
            let rule =
                "with no admin token, a request must name localhost, and not come from a web page";
            return ApiError::new(StatusCode::FORBIDDEN, rule).into_response();
        }
        _ => {}
    }
    (tokio::time::timeout(REQUEST_TIME, next.run(request)).await).unwrap_or_else(|_| {
        ApiError::new(StatusCode::REQUEST_TIMEOUT, "the request took too long").into_response()
    })
}

fn bearer(headers: &HeaderMap) -> Option<&[u8]> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim().as_bytes())
}

/// Whether the request names loopback and comes from no web page. A page in the developer's browser
/// can reach loopback too, directly or under a name of its own.
fn is_local(headers: &HeaderMap) -> bool {
    let is_loopback = |host: &str| {
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
    };
    let names_loopback = headers.get(header::HOST).is_none_or(|host| {
        Authority::try_from(host.as_bytes()).is_ok_and(|authority| is_loopback(authority.host()))
    });
    names_loopback && !headers.contains_key(header::ORIGIN)
}
