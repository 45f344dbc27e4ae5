//! Keeps rooms and their events in Valkey or Redis, which several servers may share.
//!
//! Every change is one Lua script, so that it is atomic. `prelude.lua` names the keys. No thread that
//! ticks or takes joins ever waits for the store.

mod finder;
mod link;
mod pulse;
mod writer;

use std::sync::Arc;

use aggro_protocol::PROTOCOL_VERSION;
use aggro_room::IMAGE_FORMAT;
use aggro_sim::brain::Registry;
use aggro_sim::{SIM_REVISION, codec};
pub(crate) use finder::find_rooms;
pub(crate) use pulse::beat;
use redis::io::tcp::TcpSettings;
use redis::{Client, IntoConnectionInfo};
pub(crate) use writer::write_saves;

use crate::error::StartError;

pub(crate) struct Store {
    client: Client,
    /// The store's address, without its password.
    name: String,
    /// Tells this process from an earlier one on the same address.
    boot: String,
    /// Servers take each other's rooms only if they have the same.
    release: String,
}

impl Store {
    /// Checks the URL, and connects to nothing.
    pub fn new(url: &str, registry: &Registry) -> Result<Arc<Store>, StartError> {
        let unusable = |error| {
            StartError::Config(format!(
                "`store` is not a URL such as redis://HOST:PORT or rediss://USER:PASSWORD@HOST:PORT: {error}"
            ))
        };
        let info = url.trim().into_connection_info().map_err(unusable)?;
        let (name, info) = (
            info.addr().to_string(),
            info.set_tcp_settings(TcpSettings::default().set_nodelay(true)),
        );
        let boot =
            getrandom::u64().expect("TLS cannot work either without the system's randomness");
        let nodes = codec::checksum(&registry.nodes());
        Ok(Arc::new(Store {
            client: Client::open(info).map_err(unusable)?,
            name,
            boot: format!("{boot:016x}"),
            release: format!("{PROTOCOL_VERSION}.{SIM_REVISION}.{IMAGE_FORMAT}.{nodes:016x}"),
        }))
    }
}
