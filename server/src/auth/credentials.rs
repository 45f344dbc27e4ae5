//! The credentials in use, and their reloading when a file changes.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use quinn_proto::ServerConfig;

use super::admin_token::admin_token;
use super::certificate::Certificate;
use super::join_token::{Claims, TokenError};
use super::token_keys::TokenKeys;
use crate::config::Config;
use crate::error::StartError;
use crate::lock;

pub(crate) struct Credentials {
    keys: Mutex<TokenKeys>,
    /// The certificate chain in PEM form, and the QUIC settings that present it.
    tls: Mutex<(String, Arc<ServerConfig>)>,
    admin_token: Mutex<Option<blake3::Hash>>,
}

impl Credentials {
    /// Reads the files that `config` names, and generates those that the server may make itself.
    pub fn load(config: &Config) -> Result<(Credentials, Reloader), StartError> {
        let keys = key_files(config)?;
        if let Some(path) = config.token_keys.as_ref().filter(|_| keys.is_empty()) {
            return Err(StartError::file(path, "the folder holds no token key"));
        }
        Certificate::generate(config)?;
        let certificate = Certificate::read(config)?;
        let credentials = Credentials {
            tls: (certificate.chain.clone(), certificate.quic()?.into()).into(),
            keys: TokenKeys::new(&keys)?.into(),
            admin_token: admin_token(config)?.into(),
        };
        Ok((credentials, Reloader { certificate, keys, logged: Vec::new() }))
    }

    /// Checks all of a join token but its expiry.
    pub fn verify(&self, token: &str, config: &Config) -> Result<Claims, TokenError> {
        lock(&self.keys).verify(token, config)
    }

    /// The certificate chain, in PEM form.
    pub fn certificate(&self) -> String {
        lock(&self.tls).0.clone()
    }

    /// The settings for a new connection, which hold the current certificate.
    pub fn quic(&self) -> Arc<ServerConfig> {
        lock(&self.tls).1.clone()
    }

    #[cfg(test)]
    pub fn set_quic(&self, quic: ServerConfig) {
        lock(&self.tls).1 = quic.into();
    }

    /// The hash of the token that the admin API needs, if it needs one.
    pub fn admin_token(&self) -> Option<blake3::Hash> {
        *lock(&self.admin_token)
    }
}

type KeyFiles = Vec<(PathBuf, Vec<u8>)>;

fn key_files(config: &Config) -> Result<KeyFiles, StartError> {
    config.token_keys.as_deref().map_or(Ok(Vec::new()), TokenKeys::files)
}

/// Remembers the files as they were last loaded, to notice a change.
pub(crate) struct Reloader {
    certificate: Certificate,
    keys: KeyFiles,
    /// The errors of the last reload, kept so that a lasting one is logged once.
    logged: Vec<String>,
}

impl Reloader {
    /// Loads each file that has changed. A file that cannot be used changes nothing.
    pub fn reload(&mut self, config: &Config, live: &Credentials) {
        let token = admin_token(config).map(|token| *lock(&live.admin_token) = token);
        let results =
            [self.reload_certificate(config, live), self.reload_keys(config, live), token];
        let errors: Vec<_> =
            results.iter().filter_map(|r| Some(r.as_ref().err()?.to_string())).collect();
        for error in errors.iter().filter(|error| !self.logged.contains(error)) {
            tracing::warn!("{error}; keeping what was loaded before");
        }
        self.logged = errors;
    }

    fn reload_certificate(
        &mut self,
        config: &Config,
        live: &Credentials,
    ) -> Result<(), StartError> {
        let certificate = Certificate::read(config)?;
        if certificate != self.certificate {
            let quic = certificate.quic()?.into();
            *lock(&live.tls) = (certificate.chain.clone(), quic);
            tracing::info!("the certificate in {} is now in use", certificate.path.display());
            self.certificate = certificate;
        }
        Ok(())
    }

    fn reload_keys(&mut self, config: &Config, live: &Credentials) -> Result<(), StartError> {
        let files = key_files(config)?;
        if files != self.keys {
            let keys = TokenKeys::new(&files)?;
            tracing::info!(keys = keys.len(), "the token keys have changed");
            *lock(&live.keys) = keys;
            self.keys = files;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_generated_is_private_and_lasts_across_runs() {
        let dir = tempfile::tempdir().unwrap();
        let local = Config { state_dir: dir.path().join("state"), ..Config::default() };
        assert_eq!(admin_token(&local).unwrap(), None);
        let open = Config { admin: ([0, 0, 0, 0], 4480).into(), ..local };
        let run = || {
            Certificate::generate(&open).unwrap();
            (Certificate::read(&open).unwrap().chain, admin_token(&open).unwrap().unwrap())
        };
        assert_eq!(run(), run());
        #[cfg(unix)]
        for secret in ["key.pem", "admin-token"] {
            let metadata = open.state_dir.join(secret).metadata().unwrap();
            assert_eq!(std::os::unix::fs::MetadataExt::mode(&metadata) & 0o077, 0);
        }
    }
}
