//! Join tokens: JWTs that the game's backend signs.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use aggro_room::gear::Gear;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};

use super::files::{read, secret, write_new};
use crate::error::StartError;

/// How far the backend's clock may be ahead of the server's, in seconds.
const LEEWAY: u64 = 30;
const MIN_SECRET: usize = 32;
const MAX_KEYS: usize = 16;
const MAX_PERCENT: u16 = 1000;

/// What a token says. What it leaves out, the client may choose, except for stats and gear.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claims {
    /// The player's identity. Only a token with the same `sub` can take their place again.
    pub sub: String,
    pub room: String,
    /// The expiry, in seconds since 1970. A JWT's dates may have a fraction.
    #[serde(serialize_with = "whole")]
    pub exp: f64,
    #[serde(skip_serializing)]
    nbf: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aud: Option<serde_json::Value>,
    /// The name that others see, if it is not `sub`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encounter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// With `true` the holder can only watch, and otherwise only play.
    // A claim that is newer than the first release has a prefix, since a backend's tokens may
    // already carry one of their own under the plain word.
    #[serde(rename = "aggro_spectator", skip_serializing_if = "Option::is_none")]
    pub spectator: Option<bool>,
    #[serde(default)]
    pub stats: Percentages,
    #[serde(rename = "aggro_gear", default, skip_serializing_if = "Gear::is_empty")]
    pub gear: Gear,
    /// The hash of the pack that the room must play. A join that creates the room gives it that one.
    #[serde(rename = "aggro_pack", skip_serializing_if = "Option::is_none")]
    pub pack: Option<String>,
}

fn whole<S: serde::Serializer>(seconds: &f64, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_u64(*seconds as u64)
}

/// A player's stats, each from 1 to 1,000 percent of their class's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Percentages {
    pub health: u16,
    pub damage: u16,
    pub speed: u16,
}

impl Default for Percentages {
    fn default() -> Percentages {
        Percentages { health: 100, damage: 100, speed: 100 }
    }
}

fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}

impl Claims {
    /// Makes claims that expire `seconds` from now.
    pub fn new(player: impl Into<String>, room: impl Into<String>, seconds: i64) -> Claims {
        let exp = now() + seconds as f64;
        Claims { sub: player.into(), room: room.into(), exp, ..Claims::default() }
    }

    pub(crate) fn check_expiry(&self) -> Result<(), TokenError> {
        match now() - self.exp {
            late @ 0.0.. => Err(TokenError::Expired(late as u64)),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TokenError {
    #[error("this server needs a join token")]
    Missing,
    #[error("the client sent a join token, and this server has no key to check it with")]
    NoKeys,
    #[error("the join token is not signed")]
    Unsigned,
    #[error("the join token is not a JWT with a supported algorithm")]
    Unreadable,
    #[error("the join token's signature does not match any of this server's keys")]
    Forged,
    #[error("the join token expired {0} s ago")]
    Expired(u64),
    #[error("the join token is not valid yet")]
    Early,
    #[error("the join token is for another audience")]
    Audience,
    #[error("the join token's claims are wrong: {0}")]
    Claims(String),
    #[error("the join token is for playing; watching needs the claim `\"aggro_spectator\": true`")]
    NotForWatching,
    #[error("the join token is for the {what} {granted:?}, not {asked:?}")]
    Other { what: &'static str, granted: String, asked: String },
}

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

/// The keys that verify tokens. Each is for one algorithm, whatever a token says.
#[derive(Default)]
pub(crate) struct TokenKeys(Vec<(Algorithm, DecodingKey)>);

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
        let key = |(path, bytes): &(PathBuf, Vec<u8>)| {
            if !is_pem(bytes) {
                return Ok((
                    Algorithm::HS256,
                    DecodingKey::from_secret(shared_secret(path, bytes)?),
                ));
            }
            (DecodingKey::from_ec_pem(bytes).map(|key| (Algorithm::ES256, key)))
                .or_else(|_| DecodingKey::from_ed_pem(bytes).map(|key| (Algorithm::EdDSA, key)))
                .or_else(|_| DecodingKey::from_rsa_pem(bytes).map(|key| (Algorithm::RS256, key)))
                .ok()
                .filter(|_| String::from_utf8_lossy(bytes).contains("PUBLIC KEY-----"))
                .ok_or_else(|| {
                    StartError::file(path, "it is not a P-256, Ed25519 or RSA public key")
                })
        };
        Ok(TokenKeys(files.iter().map(key).collect::<Result<_, StartError>>()?))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Checks the signature and every claim but the expiry, which a player who is reconnecting may
    /// have passed.
    pub fn verify(&self, token: &str, audience: Option<&str>) -> Result<Claims, TokenError> {
        if self.0.is_empty() {
            return Err(TokenError::NoKeys);
        }
        if token.ends_with('.') || token.matches('.').count() == 1 {
            return Err(TokenError::Unsigned);
        }
        let claimed = jsonwebtoken::decode_header(token).map_err(|_| TokenError::Unreadable)?.alg;
        let mut rules = Validation::new(claimed);
        (rules.validate_exp, rules.validate_aud) = (false, false);
        rules.required_spec_claims.clear();
        for (_, key) in self.0.iter().filter(|(algorithm, _)| *algorithm == claimed) {
            match jsonwebtoken::decode::<Claims>(token, key, &rules).map_err(|e| e.into_kind()) {
                Ok(token) => return check(token.claims, audience),
                Err(ErrorKind::Json(error)) => return Err(TokenError::Claims(error.to_string())),
                Err(_) => {}
            }
        }
        Err(TokenError::Forged)
    }
}

fn check(claims: Claims, audience: Option<&str>) -> Result<Claims, TokenError> {
    let is_ours = match (&claims.aud, audience) {
        (Some(serde_json::Value::Array(all)), Some(own)) => all.iter().any(|one| one == own),
        (Some(one), Some(own)) => one == own,
        (theirs, own) => theirs.is_none() && own.is_none(),
    };
    let Percentages { health, damage, speed } = claims.stats;
    if !is_ours {
        Err(TokenError::Audience)
    } else if claims.nbf.is_some_and(|start| start > now() + LEEWAY as f64) {
        Err(TokenError::Early)
    } else if claims.sub.is_empty() {
        Err(TokenError::Claims("`sub` is empty".to_owned()))
    } else if ![health, damage, speed].iter().all(|stat| (1..=MAX_PERCENT).contains(stat)) {
        Err(TokenError::Claims(format!("a stat is a percentage from 1 to {MAX_PERCENT}")))
    } else {
        Ok(claims)
    }
}

/// Signs tokens, for a backend in Rust.
pub struct Signer(Header, EncodingKey);

impl Signer {
    /// Reads a file with a shared secret, or a P-256, Ed25519 or RSA private key in PKCS#8 PEM.
    pub fn open(path: impl AsRef<Path>) -> Result<Signer, StartError> {
        let path = path.as_ref();
        let bytes = &read(path)?;
        let key = if is_pem(bytes) {
            (EncodingKey::from_ec_pem(bytes).map(|key| (Algorithm::ES256, key)))
                .or_else(|_| EncodingKey::from_ed_pem(bytes).map(|key| (Algorithm::EdDSA, key)))
                .or_else(|_| EncodingKey::from_rsa_pem(bytes).map(|key| (Algorithm::RS256, key)))
        } else {
            Ok((Algorithm::HS256, EncodingKey::from_secret(shared_secret(path, bytes)?)))
        };
        (key.ok().map(|(algorithm, key)| Signer(Header::new(algorithm), key)))
            .filter(|signer| jsonwebtoken::encode(&signer.0, &(), &signer.1).is_ok())
            .ok_or_else(|| {
                StartError::file(path, "it is not a P-256, Ed25519 or RSA private key in PKCS#8")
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
