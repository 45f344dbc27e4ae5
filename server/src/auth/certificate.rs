//! The server's TLS certificate: given by the operator, or generated on the first run.

use std::path::{Path, PathBuf};

use aggro_transport::{server_config, tls};
use quinn_proto::ServerConfig;

use super::files::{read, write_new};
use crate::config::Config;
use crate::error::StartError;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Certificate {
    pub path: PathBuf,
    /// The chain alone, even if its file also holds the key.
    pub chain: String,
    key: Vec<u8>,
}

impl Certificate {
    pub fn read(config: &Config) -> Result<Certificate, StartError> {
        let path = config.cert.clone().unwrap_or_else(|| config.state_dir.join("cert.pem"));
        let key = config.key.clone().unwrap_or_else(|| config.state_dir.join("key.pem"));
        let text = String::from_utf8_lossy(&read(&path)?).into_owned();
        const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
        const END: &str = "-----END CERTIFICATE-----";
        let blocks = text.split(BEGIN).skip(1).filter_map(|rest| rest.split_once(END));
        let chain = blocks.map(|(body, _)| format!("{BEGIN}{body}{END}\n")).collect();
        Ok(Certificate { path, chain, key: read(&key)? })
    }

    /// Makes whichever of the state folder's key and certificate is missing. Another server may be
    /// doing the same, so a file that has appeared meanwhile is kept.
    pub fn generate(config: &Config) -> Result<(), StartError> {
        let [cert, key] = ["cert.pem", "key.pem"].map(|name| config.state_dir.join(name));
        if config.cert.is_some() || cert.exists() {
            return Ok(());
        }
        let ensure = |path: &Path, text: &str, is_public| {
            write_new(path, text, is_public)
                .or_else(|error| path.exists().then_some(()).ok_or(error))
        };
        let fault = |error| StartError::file(&key, error);
        ensure(&key, &rcgen::KeyPair::generate().map_err(fault)?.serialize_pem(), false)?;
        let pair =
            rcgen::KeyPair::from_pem(&String::from_utf8_lossy(&read(&key)?)).map_err(fault)?;
        let names = ["localhost", "127.0.0.1", "::1"].map(String::from);
        let mut params = rcgen::CertificateParams::new(names).map_err(fault)?;
        params.distinguished_name.push(rcgen::DnType::CommonName, "Aggro");
        ensure(&cert, &params.self_signed(&pair).map_err(fault)?.pem(), true)
    }

    pub fn quic(&self) -> Result<ServerConfig, StartError> {
        let tls = tls::identity(self.chain.as_bytes(), &self.key)
            .map_err(|error| StartError::file(&self.path, error))?;
        Ok(server_config(tls))
    }
}
