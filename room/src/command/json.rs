//! Reads a command from JSON. Every fault names its field.

use std::collections::BTreeMap;

use aggro_sim::brain::Number;
use aggro_sim::id::EnemyId;
use aggro_sim::math::{Len, Vec3};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::{self, Deserialize, Deserializer, MapAccess};
use serde_json::Value;

use super::Refusal::Invalid;
use super::{Audience, Command, CommandError, Place, Target, shortened};
use crate::gear::{Gear, Rating};

pub const MAX_COMMAND_BYTES: usize = 16 << 10;
const TYPES: &str = "spawn, despawn, set_variable, open_gate, close_gate, damage, heal, revive, \
                     teleport, set_stats, set_class, set_gear, kick, start, reset, message";

type Read<T> = Result<T, CommandError>;

impl Command {
    /// Reads an object such as `{"type": "damage", "enemy": 3, "amount": 50}`.
    pub fn from_json(bytes: &[u8]) -> Read<Command> {
        let whole = |message: String| CommandError { kind: Invalid, field: None, message };
        if bytes.len() > MAX_COMMAND_BYTES {
            return Err(whole(format!("a command has at most {MAX_COMMAND_BYTES} bytes")));
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut fields: Fields = serde_json::from_slice(bytes)
            .map_err(|error| whole(format!("a command is one JSON object, in UTF-8: {error}")))?;
        if let Some(field) = &fields.repeated {
            return Err(Invalid.of(field, "it is given twice"));
        }
        let command = fields.command()?;
        fields.finish("this command")?;
        Ok(command)
    }
}

#[derive(Default)]
struct Fields {
    left: BTreeMap<String, Value>,
    asked: Vec<&'static str>,
    repeated: Option<String>,
}

impl Fields {
    fn command(&mut self) -> Read<Command> {
        Ok(match self.need("type", text)?.as_str() {
            "spawn" => Command::Spawn {
                kind: self.need("kind", text)?,
                at: self.need("at", place)?,
                count: self.get("count", whole)?.unwrap_or(1),
            },
            "despawn" => Command::Despawn { enemy: EnemyId(self.need("enemy", whole)?) },
            "set_variable" => Command::SetVariable {
                name: self.need("name", text)?,
                value: self.need("value", variable)?,
            },
            "open_gate" => Command::OpenGate { gate: self.need("gate", text)? },
            "close_gate" => Command::CloseGate { gate: self.need("gate", text)? },
            "damage" => {
                Command::Damage { target: self.target()?, amount: self.need("amount", whole)? }
            }
            "heal" => Command::Heal { target: self.target()?, amount: self.need("amount", whole)? },
            "revive" => Command::Revive {
                player: self.need("player", text)?,
                percent: self.get("percent", whole)?.unwrap_or(100),
            },
            "teleport" => Command::Teleport { target: self.target()?, to: self.need("to", place)? },
            "set_stats" => Command::SetStats {
                player: self.need("player", text)?,
                health: self.get("health", whole)?,
                damage: self.get("damage", whole)?,
                speed: self.get("speed", whole)?,
            },
            "set_class" => Command::SetClass {
                player: self.need("player", text)?,
                class: self.need("class", text)?,
            },
            "set_gear" => {
                Command::SetGear { player: self.need("player", text)?, gear: self.gear()? }
            }
            "kick" => {
                let audience = self.audience()?;
                let reason = self.get("reason", text)?.unwrap_or_else(|| "no reason given".into());
                match audience {
                    Audience::Player(player) => Command::Kick { player, reason },
                    Audience::Spectator(spectator) => Command::KickSpectator { spectator, reason },
                    Audience::Everyone => return Err(Invalid.of("player", "it is missing")),
                }
            }
            "message" => Command::Message { to: self.audience()?, data: self.content()? },
            "start" => Command::Start,
            "reset" => Command::Reset,
            other => {
                let message =
                    format!("there is no command {:?}; there are {TYPES}", shortened(other));
                return Err(Invalid.of("type", message));
            }
        })
    }

    fn target(&mut self) -> Read<Target> {
        match (self.get("player", text)?, self.get("enemy", whole)?) {
            (Some(player), None) => Ok(Target::Player(player)),
            (None, Some(enemy)) => Ok(Target::Enemy(EnemyId(enemy))),
            _ => Err(Invalid.of("player", "give exactly one of \"player\" and \"enemy\"")),
        }
    }

    fn audience(&mut self) -> Read<Audience> {
        match (self.get("player", text)?, self.get("spectator", text)?) {
            (None, None) => Ok(Audience::Everyone),
            (Some(player), None) => Ok(Audience::Player(player)),
            (None, Some(spectator)) => Ok(Audience::Spectator(spectator)),
            _ => Err(Invalid.of("player", "give at most one of \"player\" and \"spectator\"")),
        }
    }

    fn content(&mut self) -> Read<Vec<u8>> {
        match (self.get("text", text)?, self.get("base64", base64)?) {
            (Some(text), None) => Ok(text.into_bytes()),
            (None, Some(bytes)) => Ok(bytes),
            _ => Err(Invalid.of("text", "give exactly one of \"text\" and \"base64\"")),
        }
    }

    /// A fault within it names its field by the whole path, as `gear.fire.damage`.
    fn gear(&mut self) -> Read<Gear> {
        let rated = |(kind, value): (String, Value)| {
            let path = format!("gear.{kind}");
            let left =
                object(&value).map_err(|it| Invalid.of(&path, format!("it must be {it}")))?;
            let rating = Fields { left, ..Fields::default() }.rating().map_err(|error| {
                Invalid.of(&format!("{path}.{}", error.field.unwrap_or_default()), error.message)
            })?;
            Ok((kind, rating))
        };
        self.need("gear", object)?.into_iter().map(rated).collect()
    }

    fn rating(&mut self) -> Read<Rating> {
        let usual = Rating::default();
        let damage = self.get("damage", signed)?.unwrap_or(usual.damage);
        let resistance = self.get("resistance", signed)?.unwrap_or(usual.resistance);
        self.finish("a type of damage")?;
        Ok(Rating::new(damage, resistance))
    }

    /// Refuses a field that nothing has asked for.
    fn finish(&self, whose: &str) -> Read<()> {
        self.left.keys().next().map_or(Ok(()), |extra| {
            Err(Invalid.of(extra, format!("{whose} takes only {}", self.asked.join(", "))))
        })
    }

    /// `null` is the same as leaving a field out.
    fn get<T>(&mut self, field: &'static str, read: fn(&Value) -> Wanted<T>) -> Read<Option<T>> {
        self.asked.push(field);
        let value = self.left.remove(field).filter(|value| !value.is_null());
        let read = |value: Value| {
            let given = || shortened(&value.to_string());
            read(&value)
                .map_err(|it| Invalid.of(field, format!("it must be {it}, not {}", given())))
        };
        value.map(read).transpose()
    }

    fn need<T>(&mut self, field: &'static str, read: fn(&Value) -> Wanted<T>) -> Read<T> {
        self.get(field, read)?.ok_or_else(|| Invalid.of(field, "it is missing"))
    }
}

/// A value, or what it should have been.
type Wanted<T> = Result<T, &'static str>;

fn text(value: &Value) -> Wanted<String> {
    value.as_str().map(str::to_owned).ok_or("a string")
}

fn base64(value: &Value) -> Wanted<Vec<u8>> {
    value.as_str().and_then(|it| STANDARD.decode(it).ok()).ok_or("standard Base64, with padding")
}

fn object(value: &Value) -> Wanted<BTreeMap<String, Value>> {
    Ok(value.as_object().ok_or("an object")?.clone().into_iter().collect())
}

/// `5.0` counts, since some languages write every number so.
fn integer<T: std::str::FromStr>(value: &Value) -> Option<T> {
    let digits = value.as_number()?.to_string();
    digits.strip_suffix(".0").unwrap_or(&digits).parse().ok()
}

fn whole<T: TryFrom<u32>>(value: &Value) -> Wanted<T> {
    let whole = integer::<u32>(value).and_then(|whole| whole.try_into().ok());
    whole.ok_or("a whole number from 0 to 2147483647")
}

fn signed(value: &Value) -> Wanted<i32> {
    integer(value).ok_or("a whole number of percent")
}

fn decimal(value: &Value) -> Option<Number> {
    Number::parse(&value.as_number()?.to_string())
}

fn variable(value: &Value) -> Wanted<Number> {
    (value.as_bool().map(Number::from))
        .or_else(|| decimal(value))
        .ok_or("true, false, or a number within ±2147483")
}

fn place(value: &Value) -> Wanted<Place> {
    let axes = |axes: &Vec<Value>| axes.iter().map(|axis| Some(decimal(axis)?.length())).collect();
    let axes: Option<Vec<Len>> = value.as_array().and_then(axes);
    match (value, axes.as_deref()) {
        (Value::String(marker), _) => Ok(Place::Marker(marker.clone())),
        (_, Some(&[x, y, z])) => Ok(Place::Point(Vec3::new(x, y, z))),
        _ => Err("a marker's name, or [x, y, z] in metres"),
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Fields, D::Error> {
        input.deserialize_map(Fields::default())
    }
}

impl<'de> de::Visitor<'de> for Fields {
    type Value = Fields;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Fields, A::Error> {
        while let Some((field, value)) = map.next_entry::<String, Value>()? {
            if self.left.insert(field.clone(), value).is_some() {
                self.repeated = Some(field);
            }
        }
        Ok(self)
    }
}
