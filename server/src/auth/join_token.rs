//! Join tokens: JWTs that the game's backend signs.

use std::time::{SystemTime, UNIX_EPOCH};

use aggro_room::gear::Gear;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::config::Config;

/// How far the backend's clock may be ahead of the server's, in seconds.
const LEEWAY: u64 = 30;
/// As seconds this is 30,000 years away, and as milliseconds it is past.
const NOT_SECONDS: f64 = 1e12;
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
    /// Who signed the token, for a server that sets `token_issuer`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iss: Option<serde_json::Value>,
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

/// Takes a date in milliseconds, microseconds or nanoseconds for what it means.
fn in_seconds(date: f64) -> f64 {
    (0..3).fold(date, |date, _| if date >= NOT_SECONDS { date / 1000.0 } else { date })
}

/// Rounds every number, and leaves out every `null`.
fn make_whole(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(make_whole);
        }
        Value::Number(number) => *value = number.as_f64().map(|it| it.round() as i64).into(),
        _ => {}
    }
}

impl Claims {
    /// Makes claims that expire `seconds` from now.
    pub fn new(player: impl Into<String>, room: impl Into<String>, seconds: i64) -> Claims {
        let exp = now() + seconds as f64;
        Claims { sub: player.into(), room: room.into(), exp, ..Claims::default() }
    }

    /// Reads a verified token's claims as backends' libraries write them, and checks all but the expiry.
    pub(super) fn read(mut json: Value, config: &Config) -> Result<Claims, TokenError> {
        if let Value::Object(claims) = &mut json {
            claims.retain(|_, value| !value.is_null());
            let rated =
                claims.iter_mut().filter(|(key, _)| matches!(key.as_str(), "stats" | "aggro_gear"));
            rated.for_each(|(_, percentages)| make_whole(percentages));
        }
        let claims =
            Claims::deserialize(json).map_err(|error| TokenError::Claims(error.to_string()))?;
        check(
            Claims { exp: in_seconds(claims.exp), nbf: claims.nbf.map(in_seconds), ..claims },
            config,
        )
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
    #[error("the join token is not a JWT")]
    Unreadable,
    #[error("the join token is not a JWT with a supported algorithm: its `alg` is {0}")]
    Algorithm(String),
    #[error("the join token is signed with {0}, and none of this server's keys is of that kind")]
    NoKeyFor(String),
    #[error("the join token's header has `crit` {0}, and this server knows no such extension")]
    Critical(String),
    #[error("the join token is from another issuer")]
    Issuer,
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

fn check(claims: Claims, config: &Config) -> Result<Claims, TokenError> {
    let is_ours = match (&claims.aud, config.token_audience.as_deref()) {
        (Some(serde_json::Value::Array(all)), Some(own)) => all.iter().any(|one| one == own),
        (Some(one), Some(own)) => one == own,
        (theirs, own) => theirs.is_none() && own.is_none(),
    };
    let Percentages { health, damage, speed } = claims.stats;
    if !is_ours {
        Err(TokenError::Audience)
    } else if config
        .token_issuer
        .as_ref()
        .is_some_and(|own| claims.iss.as_ref().is_none_or(|it| it != own))
    {
        Err(TokenError::Issuer)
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
