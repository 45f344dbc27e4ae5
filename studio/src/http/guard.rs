//! Any page in the designer's browser can reach loopback. Only the studio's own may use it.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Whether a request comes from the studio's own page. A host name that is not loopback's may have
/// been pointed at loopback by another site.
fn is_own(headers: &HeaderMap) -> Option<bool> {
    let host = headers.get(header::HOST)?.to_str().ok()?;
    let authority: Authority = host.parse().ok()?;
    let address = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
    let is_loopback = authority.host() == "localhost" || address.is_ok_and(|it| it.is_loopback());
    let origin = format!("http://{host}");
    Some(is_loopback && headers.get_all(header::ORIGIN).iter().all(|given| *given == origin))
}

pub async fn guard(request: Request, next: Next) -> Response {
    if is_own(request.headers()) != Some(true) {
        let rule = "The studio answers only its own page, at localhost.\n";
        return (StatusCode::FORBIDDEN, rule).into_response();
    }
    let mut response = next.run(request).await;
    let fixed = [
        ("content-security-policy", POLICY),
        ("cross-origin-resource-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("cache-control", "no-store"),
    ];
    for (name, value) in fixed {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
