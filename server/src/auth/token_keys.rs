//! The keys that sign and verify join tokens.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use jsonwebtoken::Algorithm::{self, *};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{DecodingKey, EncodingKey, Header, Validation};
use serde_json::Value;

use super::files::{read, secret, write_new};
use super::join_token::{Claims, TokenError};
use crate::config::Config;
use crate::error::StartError;

const MIN_SECRET: usize = 32;
const MAX_KEYS: usize = 16;
/// The DER of each curve's name, and the size of its public key with an uncompressed point.
const CURVES: [(&[Algorithm], &[u8], usize); 2] = [
    (&[ES256], b"\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07", 91),
    (&[ES384], b"\x06\x05\x2b\x81\x04\x00\x22", 120),
];
/// The sizes in DER of RSA public keys of 2,048 to 8,192 bits.
const RSA_BYTES: std::ops::RangeInclusive<usize> = 268..=1064;
const PUBLIC_KEYS: &str =
    "a P-256, P-384 or Ed25519 public key, or an RSA one of 2,048 to 8,192 bits";

fn is_pem(bytes: &[u8]) -> bool {
    bytes.windows(10).any(|window| window == b"-----BEGIN")
}

/// Takes only visible ASCII that is not JSON, so that no public key is mistaken for a shared
/// secret.
fn shared_secret<'a>(path: &Path, bytes: &'a [u8]) -> Result<&'a [u8], StartError> {
    let secret = bytes.trim_ascii();
    let is_plain = secret.iter().all(u8::is_ascii_graphic) && !secret.starts_with(b"{");
    if secret.len() < MIN_SECRET || !is_plain {
        let rule = format!(
            "a token key is a PEM key, or a secret of {MIN_SECRET} or more visible ASCII characters; \
             `aggro token --new-key FILE` makes one"
        );
        return Err(StartError::file(path, rule));
    }
    Ok(secret)
}

/// A key in PEM form, with the algorithms that it can verify. There may be none.
fn public_key(pem: &[u8]) -> Option<(&'static [Algorithm], DecodingKey)> {
    let text = String::from_utf8_lossy(pem);
    let body = text.split_once("PUBLIC KEY-----")?.1.split_once("-----END")?.0;
    let der = STANDARD.decode(body.split_whitespace().collect::<String>()).ok()?;
    let holds = |name: &[u8]| der.windows(name.len()).any(|window| window == name);
    let curve = CURVES.iter().find(|(_, name, size)| der.len() == *size && holds(name));
    let rsa: &[_] = &[RS256, RS384, RS512, PS256, PS384, PS512];
    let rsa = if RSA_BYTES.contains(&der.len()) { rsa } else { &[] };
    (DecodingKey::from_ec_pem(pem).map(|key| (curve.map_or(&[][..], |it| it.0), key)))
        .or_else(|_| DecodingKey::from_ed_pem(pem).map(|key| (&[EdDSA][..], key)))
        .or_else(|_| DecodingKey::from_rsa_pem(pem).map(|key| (rsa, key)))
        .ok()
}

/// The algorithm that a token's header names, if the header asks for nothing else.
fn algorithm_of(token: &str) -> Result<Algorithm, TokenError> {
    let bytes = token.split('.').next().and_then(|header| URL_SAFE_NO_PAD.decode(header).ok());
    let header: Option<Value> = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let header = header.ok_or(TokenError::Unreadable)?;
    let shortened = |value: &Value| value.to_string().chars().take(64).collect();
    match (&header["alg"], header.get("crit")) {
        (_, Some(extensions)) => Err(TokenError::Critical(shortened(extensions))),
        (name @ Value::String(text), _) => {
            text.parse().map_err(|_| TokenError::Algorithm(shortened(name)))
        }
        _ => Err(TokenError::Unreadable),
    }
}

/// The keys that verify tokens. Each is for the algorithms of its own kind, whatever a token says.
#[derive(Default)]
pub(crate) struct TokenKeys(Vec<(&'static [Algorithm], DecodingKey)>);

impl TokenKeys {
    /// Reads the key file at `path`, or every file in that folder that is not hidden.
    pub fn files(path: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, StartError> {
        let mut paths = vec![path.to_owned()];
        if path.is_dir() {
            let entries = path.read_dir().map_err(|error| StartError::file(path, error))?;
            let shown = (entries.flatten())
                .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            paths = shown.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
            paths.sort();
        }
        if paths.len() > MAX_KEYS {
            return Err(StartError::file(path, format!("it holds over {MAX_KEYS} keys")));
        }
        paths.into_iter().map(|path| read(&path).map(|bytes| (path, bytes))).collect()
    }

    pub fn new(files: &[(PathBuf, Vec<u8>)]) -> Result<TokenKeys, StartError> {
        let unusable = |path: &Path| StartError::file(path, format!("it is not {PUBLIC_KEYS}"));
        let (mut keys, mut useless) = (Vec::new(), Vec::new());
        for (path, bytes) in files {
            let secret = |secret| (&[HS256, HS384, HS512][..], DecodingKey::from_secret(secret));
            match if is_pem(bytes) {
                public_key(bytes)
            } else {
                Some(secret(shared_secret(path, bytes)?))
            } {
                Some(([], _)) => useless.push(unusable(path)),
                Some(key) => keys.push(key),
                None => return Err(unusable(path)),
            }
        }
        // Such a key has always been let in beside good ones, so it stops only a server with no other.
        if let Some(error) = useless.pop_if(|_| keys.is_empty()) {
            return Err(error);
        }
        useless.iter().for_each(|error| tracing::warn!("{error}, and so verifies no token"));
        Ok(TokenKeys(keys))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Checks the signature and every claim but the expiry, which a player who is reconnecting may
    /// have passed.
    pub fn verify(&self, token: &str, config: &Config) -> Result<Claims, TokenError> {
        if self.0.is_empty() {
            return Err(TokenError::NoKeys);
        }
        if token.ends_with('.') || token.matches('.').count() == 1 {
            return Err(TokenError::Unsigned);
        }
        let claimed = algorithm_of(token)?;
        let mut rules = Validation::new(claimed);
        (rules.validate_exp, rules.validate_aud) = (false, false);
        rules.required_spec_claims.clear();
        let mut fault = TokenError::NoKeyFor(format!("{claimed:?}"));
        for (_, key) in self.0.iter().filter(|(algorithms, _)| algorithms.contains(&claimed)) {
            fault = match jsonwebtoken::decode(token, key, &rules).map_err(|it| it.into_kind()) {
                Ok(token) => return Claims::read(token.claims, config),
                Err(ErrorKind::Json(error)) => return Err(TokenError::Claims(error.to_string())),
                Err(_) => TokenError::Forged,
            };
        }
        Err(fault)
    }
}

/// Signs tokens, for a backend in Rust.
pub struct Signer(Header, EncodingKey);

impl Signer {
    /// Reads a file with a shared secret, or a P-256, P-384, Ed25519 or RSA private key in PKCS#8 PEM.
    pub fn open(path: impl AsRef<Path>) -> Result<Signer, StartError> {
        let path = path.as_ref();
        let bytes = &read(path)?;
        let candidates = match is_pem(bytes) {
            true => vec![
                (ES256, EncodingKey::from_ec_pem(bytes)),
                (ES384, EncodingKey::from_ec_pem(bytes)),
                (EdDSA, EncodingKey::from_ed_pem(bytes)),
                (RS256, EncodingKey::from_rsa_pem(bytes)),
            ],
            false => vec![(HS256, Ok(EncodingKey::from_secret(shared_secret(path, bytes)?)))],
        };
        (candidates.into_iter())
            .filter_map(|(algorithm, key)| Some(Signer(Header::new(algorithm), key.ok()?)))
            .find(|signer| jsonwebtoken::encode(&signer.0, &(), &signer.1).is_ok())
            .ok_or_else(|| {
                StartError::file(
                    path,
                    "it is not a P-256, P-384, Ed25519 or RSA private key in PKCS#8",
                )
            })
    }

    /// Writes a new shared secret to a file that does not exist yet.
    pub fn create(path: impl AsRef<Path>) -> Result<Signer, StartError> {
        write_new(path.as_ref(), &secret(), false)?;
        Signer::open(path)
    }

    pub fn sign(&self, claims: &Claims) -> String {
        jsonwebtoken::encode(&self.0, claims, &self.1).expect("the key signed when it was opened")
    }
}
