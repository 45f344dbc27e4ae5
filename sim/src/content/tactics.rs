//! Squads, and the queries by which an enemy chooses a place to stand.

use serde::{Deserialize, Serialize};

use crate::brain::Number;
use crate::id::{KindId, RoleId};
use crate::math::Len;

/// The most points that a query tries, and the most criteria by which it judges each.
pub const MAX_QUERY_POINTS: u8 = 128;
pub const MAX_CRITERIA: usize = 16;

/// Enemies that share what they know, and among whom the room shares out roles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Squad {
    pub name: String,
    /// An earlier role is filled before a later one, and from among its holders.
    pub roles: Vec<SquadRole>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SquadRole {
    pub id: RoleId,
    pub count: u8,
    /// The only kind that can hold the role.
    pub kind: Option<KindId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    pub name: String,
    pub around: Centre,
    /// The points lie between these distances from the centre.
    pub inner: Len,
    pub outer: Len,
    pub points: u8,
    /// Makes the points the markers whose names begin so.
    pub markers: Option<String>,
    /// A point is taken only if each of these measures lies between its two bounds.
    pub requirements: Vec<(Measure, Number, Number)>,
    pub preferences: Vec<Preference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Centre {
    Itself,
    Target,
    Home,
}

/// Something about a point. The variants are in order of cost, and the last three cast rays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Measure {
    /// Metres from the target.
    Range,
    /// Metres from the enemy, in a straight line.
    Walk,
    /// Metres from the enemy's home.
    Home,
    /// Metres above the target.
    Height,
    /// Degrees from straight ahead of the target.
    Flank,
    /// 1 if nothing lies between a shot from the point and the target.
    ClearShot,
    /// 1 if the target can see no part of a body at the point.
    Cover,
    /// How many of the foes that the enemy knows of can see the point.
    Exposure,
}

impl Measure {
    pub fn is_flag(self) -> bool {
        matches!(self, Measure::ClearShot | Measure::Cover)
    }
}

/// A point loses `weight` times the measure's share of its span by which it differs from `best`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preference {
    pub measure: Measure,
    pub best: Number,
    pub weight: u8,
}
