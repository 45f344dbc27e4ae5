//! `aggro token`.

use std::path::PathBuf;

use aggro_room::gear::Gear;
use aggro_server::{Claims, Signer};
use clap::value_parser;

use super::{Outcome, say};

/// Sign a join token, or make a key to sign with
#[derive(clap::Args)]
pub(super) struct Token {
    /// Write a new shared secret to this file, for `serve --token-keys` and for --key
    #[arg(long, value_name = "FILE", exclusive = true)]
    new_key: Option<PathBuf>,
    /// A shared secret, or a P-256, P-384, Ed25519 or RSA private key in PEM form
    #[arg(long, value_name = "FILE", required_unless_present = "new_key")]
    key: Option<PathBuf>,
    /// The player's identity
    #[arg(long, value_name = "ID", required_unless_present = "new_key")]
    player: Option<String>,
    /// The room that the token opens
    #[arg(long, value_name = "NAME", required_unless_present = "new_key")]
    room: Option<String>,
    /// The name that other players see [default: the identity]
    #[arg(long)]
    name: Option<String>,
    /// The encounter that the room plays [default: the client's choice]
    #[arg(long, value_name = "NAME")]
    encounter: Option<String>,
    /// The room's difficulty [default: the client's choice]
    #[arg(long, value_name = "NAME")]
    difficulty: Option<String>,
    /// The player's class [default: the client's choice]
    #[arg(long, value_name = "NAME")]
    class: Option<String>,
    /// The hash of the pack that the room must play [default: any]
    #[arg(long, value_name = "HASH", value_parser = |text: &str| blake3::Hash::from_hex(text))]
    pack: Option<blake3::Hash>,
    /// Make a token that can only watch
    #[arg(long)]
    spectator: bool,
    /// The player's health, of their class's
    #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = value_parser!(u16).range(1..=1000))]
    health: u16,
    /// The damage that they deal
    #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = value_parser!(u16).range(1..=1000))]
    damage: u16,
    /// Their speed
    #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = value_parser!(u16).range(1..=1000))]
    speed: u16,
    /// Their gear, as the claim holds it: {"fire":{"damage":150,"resistance":25}}
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Gear>(text))]
    gear: Option<Gear>,
    /// For a server that sets `token_audience`
    #[arg(long, value_name = "NAME")]
    audience: Option<String>,
    /// For a server that sets `token_issuer`
    #[arg(long, value_name = "NAME")]
    issuer: Option<String>,
    /// How long the token can be used to join
    #[arg(long, value_name = "N", default_value_t = 600)]
    seconds: u32,
}

impl Token {
    pub fn run(self) -> Outcome {
        if let Some(path) = self.new_key {
            Signer::create(&path)?;
            eprintln!("wrote a new key to {}", path.display());
        }
        if let (Some(key), Some(player), Some(room)) = (self.key, self.player, self.room) {
            let mut claims = Claims::new(player, room, self.seconds.into());
            (claims.name, claims.class, claims.aud) =
                (self.name, self.class, self.audience.map(Into::into));
            (claims.encounter, claims.difficulty) = (self.encounter, self.difficulty);
            (claims.stats.health, claims.stats.damage) = (self.health, self.damage);
            claims.iss = self.issuer.map(Into::into);
            claims.pack = self.pack.map(|hash| hash.to_string());
            claims.spectator = self.spectator.then_some(true);
            (claims.stats.speed, claims.gear) = (self.speed, self.gear.unwrap_or_default());
            say(Signer::open(key)?.sign(&claims));
        }
        Ok(())
    }
}
