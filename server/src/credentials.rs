//! The certificate and the admin token: given by the operator, or generated on the first run.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use aggro_transport::{server_config, tls};
use quinn_proto::ServerConfig;

use crate::config::Config;
use crate::error::StartError;

/// The size of a certificate, key or token file.
const MAX_FILE: u64 = 64 << 10;
const MIN_ADMIN_TOKEN: usize = 16;

pub(crate) fn random() -> [u8; 32] {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("TLS cannot work either without the system's randomness");
    bytes
}

/// 256 random bits, in hexadecimal.
pub(crate) fn secret() -> String {
    blake3::Hash::from(random()).to_string()
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, StartError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| StartError::file(path, error))?;
    if bytes.len() as u64 > MAX_FILE {
        return Err(StartError::file(path, format!("it is over {MAX_FILE} bytes")));
    }
    // Editors on Windows add the mark.
    Ok(bytes.strip_prefix(b"\xef\xbb\xbf").map(<[u8]>::to_vec).unwrap_or(bytes))
}

/// Writes a whole file that only its owner can read, unless there is one.
pub(crate) fn write_new(path: &Path, text: &str, is_public: bool) -> Result<(), StartError> {
    let write = || {
        let dir = path.parent().filter(|dir| dir != &"").unwrap_or(Path::new("."));
        fs::create_dir_all(dir)?;
        let mut file = tempfile::NamedTempFile::new_in(dir)?;
        file.write_all(text.as_bytes())?;
        #[cfg(unix)]
        if is_public {
            file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
        }
        file.as_file().sync_all()?;
        file.persist_noclobber(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| StartError::file(path, format!("cannot write it: {error}")))
}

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

    pub fn quic(&self, config: &Config) -> Result<ServerConfig, StartError> {
        let tls = tls::identity(self.chain.as_bytes(), &self.key)
            .map_err(|error| StartError::file(&self.path, error))?;
        Ok(server_config(tls, config.max_handshakes as usize))
    }
}

/// The hash of the token that the admin API needs, if it needs one.
pub(crate) fn admin_token(config: &Config) -> Result<Option<blake3::Hash>, StartError> {
    let path = match &config.admin_token_file {
        Some(path) => path.clone(),
        None if config.admin.ip().is_loopback() => return Ok(None),
        None => {
            let path = config.state_dir.join("admin-token");
            if !path.exists() {
                write_new(&path, &secret(), false)?;
                tracing::info!("the admin API needs the bearer token in {}", path.display());
            }
            path
        }
    };
    let bytes = read(&path)?;
    let token = bytes.trim_ascii();
    if token.len() < MIN_ADMIN_TOKEN || !token.iter().all(u8::is_ascii_graphic) {
        let rule = format!("an admin token is {MIN_ADMIN_TOKEN} or more visible ASCII characters");
        return Err(StartError::file(&path, rule));
    }
    Ok(Some(blake3::hash(token)))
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
