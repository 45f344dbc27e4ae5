//! A client of a server's admin API, which says in a designer's words why a request failed.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use aggro_sim::brain::Registry;
use aggro_sim::pack::{MAX_PACK_BYTES, Pack};
use axum::http::StatusCode;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::typestate::WithoutBody;
use ureq::{Agent, RequestBuilder};

use crate::error::{Answer, because, refuse};
use crate::lock;

const PATIENCE: Duration = Duration::from_secs(3);
const MAX_ANSWER_BYTES: u64 = 8 << 20;
/// The time that a room's pack has to arrive.
const PACK_PATIENCE: Duration = Duration::from_secs(30);
/// How many of the server's packs are remembered.
const MAX_FETCHED: usize = 4;

/// The one server that the studio was told of. The page cannot name another.
pub struct Admin {
    pub address: String,
    token: Option<String>,
    agent: Agent,
    /// The packs last asked for, by hash. One that the server did not give is not asked for again.
    fetched: Mutex<Vec<(String, Option<Arc<Pack>>)>>,
}

/// Text as one segment of a path.
pub fn escape(text: &str) -> String {
    text.bytes().map(|byte| format!("%{byte:02X}")).collect()
}

impl Admin {
    /// Makes a client of the admin API at `address`, which is a host and port.
    pub fn new(address: &str, token: Option<String>) -> Answer<Admin> {
        let bare = address.trim_start_matches("http://").trim_end_matches('/');
        if !bare.parse::<axum::http::uri::Authority>().is_ok_and(|it| it.port().is_some()) {
            return refuse(format!("`{address}` is not a host and port, such as 127.0.0.1:4480"));
        }
        let config = Agent::config_builder().timeout_global(Some(PATIENCE)).max_redirects(0);
        let agent = config.proxy(None).http_status_as_error(false).build().into();
        Ok(Admin { address: bare.to_owned(), token, agent, fetched: Mutex::default() })
    }

    fn request(&self, path: &str) -> RequestBuilder<WithoutBody> {
        let request = self.agent.get(format!("http://{}/v1/{path}", self.address));
        match &self.token {
            Some(token) => request.header("authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    /// The server's pack with this hash, unless the server is too old to give it or this build
    /// lacks its nodes.
    pub(super) fn pack(&self, hash: &str, registry: &Registry) -> Option<Arc<Pack>> {
        let mut fetched = lock(&self.fetched);
        if let Some((_, pack)) = fetched.iter().find(|(known, _)| known == hash) {
            return pack.clone();
        }
        let request = self.request(&format!("packs/{}", escape(hash)));
        let mut response =
            request.config().timeout_global(Some(PACK_PATIENCE)).build().call().ok()?;
        let bytes =
            response.body_mut().with_config().limit(MAX_PACK_BYTES as u64 + 1).read_to_vec();
        let pack = bytes.ok().and_then(|bytes| Pack::load(&bytes, registry).ok()).map(Arc::new);
        fetched.truncate(MAX_FETCHED - 1);
        fetched.insert(0, (hash.to_owned(), pack.clone()));
        pack
    }

    /// Reads a path beneath `/v1/rooms`. It gives `None` for a room or a cursor that is no more.
    pub(super) fn get<T: DeserializeOwned>(&self, path: &str) -> Answer<Option<T>> {
        let server = format!("the server at {}", self.address);
        let stranger =
            || because(format!("{} answers, but it is not an admin API of Aggro", self.address));
        let failed = |why| match why {
            ureq::Error::BodyExceedsLimit(_) => {
                because(format!("{server} sent over {} MiB at once", MAX_ANSWER_BYTES >> 20))
            }
            ureq::Error::Protocol(_) => stranger(),
            ureq::Error::Http(_) => because("the token's file holds something that is no token"),
            _ => because(format!("{server} does not answer")),
        };
        let mut response = self.request(&format!("rooms{path}")).call().map_err(failed)?;
        let body = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec();
        let body = body.map_err(failed)?;
        let said =
            || serde_json::from_slice::<Value>(&body).ok()?["error"].as_str().map(str::to_owned);
        match response.status() {
            StatusCode::OK => serde_json::from_slice(&body).map(Some).map_err(|_| stranger()),
            StatusCode::NOT_FOUND | StatusCode::GONE if !path.is_empty() => Ok(None),
            StatusCode::UNAUTHORIZED if self.token.is_none() => refuse(format!(
                "{server} needs a token. Start the studio with --admin-token-file, and the file that holds it."
            )),
            StatusCode::UNAUTHORIZED => refuse(format!(
                "{server} refuses the token. Start the studio again, with the server's present token in --admin-token-file."
            )),
            _ => Err(said().map_or_else(stranger, |why| because(format!("{server} says: {why}")))),
        }
    }
}
