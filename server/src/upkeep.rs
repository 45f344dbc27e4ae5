//! Takes up a changed certificate, token key or admin token without a restart.

use std::path::PathBuf;

use crate::config::Config;
use crate::credentials::{Certificate, admin_token};
use crate::error::StartError;
use crate::hub::Hub;
use crate::lock;
use crate::token::Keys;

pub(crate) type KeyFiles = Vec<(PathBuf, Vec<u8>)>;

pub(crate) fn key_files(config: &Config) -> Result<KeyFiles, StartError> {
    config.token_keys.as_deref().map_or(Ok(Vec::new()), Keys::files)
}

/// The files as they were last taken up.
pub(crate) struct Upkeep {
    pub certificate: Certificate,
    pub keys: KeyFiles,
    /// Each is logged once, and not at every look.
    pub faults: Vec<String>,
}

impl Upkeep {
    /// A file that cannot be used changes nothing.
    pub fn look(&mut self, hub: &Hub) {
        let token = admin_token(&hub.config).map(|token| *lock(&hub.admin_token) = token);
        let results = [self.renew_certificate(hub), self.renew_keys(hub), token];
        let faults: Vec<_> =
            results.iter().filter_map(|r| Some(r.as_ref().err()?.to_string())).collect();
        for fault in faults.iter().filter(|fault| !self.faults.contains(fault)) {
            tracing::warn!("{fault}; keeping what was loaded before");
        }
        self.faults = faults;
    }

    fn renew_certificate(&mut self, hub: &Hub) -> Result<(), StartError> {
        let certificate = Certificate::read(&hub.config)?;
        if certificate != self.certificate {
            let quic = certificate.quic(&hub.config)?.into();
            hub.exchange.with_endpoint(|endpoint| endpoint.set_server_config(Some(quic)));
            lock(&hub.certificate).clone_from(&certificate.chain);
            tracing::info!("the certificate in {} is now in use", certificate.path.display());
            self.certificate = certificate;
        }
        Ok(())
    }

    fn renew_keys(&mut self, hub: &Hub) -> Result<(), StartError> {
        let files = key_files(&hub.config)?;
        if files != self.keys {
            let keys = Keys::new(&files)?;
            tracing::info!(keys = keys.len(), "the token keys have changed");
            *lock(&hub.keys) = keys;
            self.keys = files;
        }
        Ok(())
    }
}
