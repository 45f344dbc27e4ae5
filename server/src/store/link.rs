//! One thread's connection to the store, which is made again after any failure.

use std::time::Duration;

use aggro_protocol::handshake::Whereabouts;
use aggro_sim::pack::{Pack, PackHash};
use redis::{Connection, FromRedisValue, RedisResult, Script, ScriptInvocation};

use super::Store;
use crate::cluster::{Cluster, Sibling};
use crate::shared::Shared;

/// How long connecting, or any one read or write, may take.
const TIMEOUT: Duration = Duration::from_secs(2);
/// How long a pack stays that no save has renewed, in seconds.
const PACK_SECONDS: u32 = 3600;

pub(super) struct Link<'a> {
    pub store: &'a Store,
    pub shared: &'a Shared,
    pub cluster: &'a Cluster,
    /// This server's address, by which the store knows it.
    pub address: &'a str,
    connection: Option<Connection>,
}

pub(super) fn script(body: &str) -> Script {
    Script::new(&[include_str!("prelude.lua"), body].concat())
}

/// A server as the scripts describe one. `None` if the store has forgotten it.
pub(super) fn sibling([address, admin, certificate]: [String; 3]) -> Option<Sibling> {
    (!certificate.is_empty())
        .then_some(Sibling { whereabouts: Whereabouts { address, certificate }, admin })
}

/// Takes the next word of a script's reply.
pub(super) fn word(reply: &mut impl Iterator<Item = Vec<u8>>) -> String {
    String::from_utf8_lossy(&reply.next().unwrap_or_default()).into_owned()
}

impl<'a> Link<'a> {
    /// Waits until the server knows its own address. Gives `None` if it stops first.
    pub fn new(store: &'a Store, shared: &'a Shared) -> Option<Link<'a>> {
        let cluster = shared.cluster.as_ref()?;
        loop {
            match cluster.address() {
                Some(address) => {
                    return Some(Link { store, shared, cluster, address, connection: None });
                }
                None if shared.is_stopping() => return None,
                None => std::thread::sleep(Duration::from_millis(50)),
            }
        }
    }

    /// Begins a call of a script, with the arguments that the prelude reads.
    pub fn prepare<'s>(&self, script: &'s Script) -> ScriptInvocation<'s> {
        let (Store { boot, release, .. }, config) = (self.store, &self.shared.config);
        let mut call = script.prepare_invoke();
        call.arg(&config.store_prefix).arg(self.address).arg(self.cluster.admin());
        call.arg(boot).arg(release).arg(config.store_events);
        call
    }

    pub fn invoke<T: FromRedisValue>(&mut self, call: &ScriptInvocation) -> RedisResult<T> {
        self.with(|connection| call.invoke(connection))
    }

    fn pack_key(&self, hash: PackHash) -> String {
        format!("{}:pack:{hash}", self.shared.config.store_prefix)
    }

    pub fn put_pack(&mut self, pack: &Pack) -> RedisResult<()> {
        let mut set = redis::cmd("SET");
        set.arg(self.pack_key(pack.hash())).arg(pack.bytes()).arg("EX").arg(PACK_SECONDS);
        self.with(|connection| set.exec(connection))
    }

    pub fn get_pack(&mut self, hash: PackHash) -> RedisResult<Option<Vec<u8>>> {
        let key = self.pack_key(hash);
        self.with(|connection| redis::cmd("GET").arg(key).query(connection))
    }

    fn with<T>(&mut self, run: impl FnOnce(&mut Connection) -> RedisResult<T>) -> RedisResult<T> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => {
                let connection = self.store.client.get_connection_with_timeout(TIMEOUT)?;
                connection.set_read_timeout(Some(TIMEOUT))?;
                connection.set_write_timeout(Some(TIMEOUT))?;
                connection
            }
        };
        // After a failure the reply may still be on its way, and the store may have become a replica.
        run(&mut connection).inspect(|_| self.connection = Some(connection))
    }
}
