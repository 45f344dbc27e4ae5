//! What a backend says that a player's equipment does, by type of damage.

use serde::{Deserialize, Serialize};

use crate::content::{Build, Content};
use crate::hit::{Blow, resistance};
use crate::id::DamageTypeId;

/// A player's gear for one type of damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rating {
    /// The factor on the damage of that type which the player deals, in percent.
    pub damage: u16,
    /// The percent taken off what is left after the class's own resistance. Negative is a weakness.
    pub resistance: i16,
}

impl Rating {
    pub const NEUTRAL: Rating = Rating { damage: 100, resistance: 0 };
}

/// The types of damage whose rating is not neutral, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gear(Vec<(DamageTypeId, Rating)>);

impl Gear {
    pub fn rating(&self, kind: DamageTypeId) -> Rating {
        self.0.binary_search_by_key(&kind, |it| it.0).map_or(Rating::NEUTRAL, |at| self.0[at].1)
    }

    pub fn set(&mut self, kind: DamageTypeId, rating: Rating) {
        self.0.retain(|(known, _)| *known != kind);
        if rating != Rating::NEUTRAL {
            self.0.insert(self.0.partition_point(|(known, _)| *known < kind), (kind, rating));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (DamageTypeId, Rating)> {
        self.0.iter().copied()
    }

    pub(crate) fn resistance(&self, kind: DamageTypeId) -> i32 {
        self.rating(kind).resistance.into()
    }

    /// `blow` with this gear behind it. The factors of its types fold into its one power, each by how
    /// much of that type gets through to `victim`, so that the victim's timeline needs no gear.
    pub fn sharpen(&self, blow: Blow, victim: &Build, content: &Content) -> Blow {
        if self.0.is_empty() {
            return blow;
        }
        let (mut plain, mut geared) = (0_i128, 0_i128);
        for &(kind, points) in &content.hits[blow.hit].damage {
            let felt = i128::from(points) * i128::from(100 - resistance(victim, blow.part, kind));
            (plain, geared) =
                (plain + felt * 100, geared + felt * i128::from(self.rating(kind).damage));
        }
        let power = (i128::from(blow.power) * geared + plain / 2).checked_div(plain);
        Blow { power: power.map_or(blow.power, |power| power.clamp(0, 0xffff) as u16), ..blow }
    }
}
