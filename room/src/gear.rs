//! A player's gear as a backend writes it, in a command or a join token.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use aggro_sim::content::Content;
use aggro_sim::gear;
use aggro_sim::pack::UnknownName;
use aggro_sim::validate::limits::MAX_FACTOR;
use serde::{Deserialize, Serialize};

/// The most types of damage that one player's gear can rate.
pub const MAX_RATINGS: usize = 32;
const DAMAGE: RangeInclusive<i32> = 0..=MAX_FACTOR as i32;
const RESISTANCE: RangeInclusive<i32> = -(MAX_FACTOR as i32)..=100;

/// What a player's equipment does, by the name of each type of damage that it affects.
pub type Gear = BTreeMap<String, Rating>;

/// What a player's equipment does to one type of damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rating {
    /// The damage of that type which the player deals, in percent: 0 to 1,000.
    pub damage: i32,
    /// The percent taken off such damage to the player, after their class's own resistance: up to 100,
    /// and down to -1,000 for a weakness.
    pub resistance: i32,
}

impl Rating {
    pub fn new(damage: i32, resistance: i32) -> Rating {
        Rating { damage, resistance }
    }
}

impl Default for Rating {
    fn default() -> Rating {
        Rating::new(100, 0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GearError {
    #[error("gear rates at most {MAX_RATINGS} types of damage, not {0}")]
    TooMany(usize),
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("the {what} of {kind:?} must be from {} to {}, not {value}", range.start(), range.end())]
    OutOfRange { kind: String, what: &'static str, value: i32, range: RangeInclusive<i32> },
}

/// Checks gear against a pack, and gives the engine's form of it.
pub(crate) fn resolve(written: &Gear, content: &Content) -> Result<gear::Gear, GearError> {
    if written.len() > MAX_RATINGS {
        return Err(GearError::TooMany(written.len()));
    }
    let mut gear = gear::Gear::default();
    for (name, rating) in written {
        let kind = UnknownName::look_up(&content.damage_types, "damage type", Some(name))?;
        let within = |what, value, range: RangeInclusive<i32>| match range.contains(&value) {
            true => Ok(value),
            false => Err(GearError::OutOfRange { kind: name.clone(), what, value, range }),
        };
        let damage = within("damage", rating.damage, DAMAGE)? as u16;
        let resistance = within("resistance", rating.resistance, RESISTANCE)? as i16;
        gear.set(kind, gear::Rating { damage, resistance });
    }
    Ok(gear)
}

/// The engine's gear, as a backend would write it.
pub(crate) fn describe(gear: &gear::Gear, content: &Content) -> Gear {
    let named = |(kind, it): (_, gear::Rating)| {
        (content.damage_types[kind].clone(), Rating::new(it.damage.into(), it.resistance.into()))
    };
    gear.iter().map(named).collect()
}
