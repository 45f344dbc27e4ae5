use aggro_sdk::event::{Aid, Contact, Outcome, Part};
use aggro_sdk::{Client, HitId};
use godot::prelude::*;

use super::AggroFigure;
use crate::axes;

/// How one attack ended for one body.
///
/// It comes with [signal AggroClient.hit_predicted] and [signal AggroClient.hit_confirmed].
#[derive(GodotClass)]
#[class(no_init)]
pub struct AggroContact {
    /// A prediction has the same id as its confirmation or its retraction.
    #[var(no_set)]
    id: i64,
    /// The body that attacked. It is never `null`, but may not be [member AggroFigure.present].
    #[var(no_set)]
    attacker: Gd<AggroFigure>,
    /// The body that was attacked. It is never `null`, but may not be [member AggroFigure.present].
    #[var(no_set)]
    victim: Gd<AggroFigure>,
    /// One of the `OUTCOME_` constants.
    #[var(no_set)]
    outcome: i64,
    /// The health lost. It is zero in a prediction against an enemy that another machine runs.
    #[var(no_set)]
    damage: i32,
    /// The damage that a shield took instead. It is known when [member damage] is.
    #[var(no_set)]
    shielded: i32,
    /// Whether the blow broke its victim's poise or guard. It is known when [member damage] is.
    #[var(no_set)]
    staggers: bool,
    /// The global point of impact. For a miss, it is the middle of the victim.
    #[var(no_set)]
    point: Vector3,
    /// The part of the victim that was met, or empty if it has no parts.
    #[var(no_set)]
    part: StringName,
    /// Whether the blow broke that part. It is known when [member damage] is.
    #[var(no_set)]
    breaks: bool,
    /// Whether the attack was a projectile or a ray.
    #[var(no_set)]
    is_shot: bool,
    /// Whether the attack was one hit of a zone.
    #[var(no_set)]
    by_zone: bool,
    /// The `tags` that the pack gives the hit, by which a game can choose its effects.
    #[var(no_set)]
    tags: Array<StringName>,
    /// The types of damage that the hit deals.
    #[var(no_set)]
    damage_types: Array<StringName>,
}

#[godot_api]
impl AggroContact {
    /// The attack landed.
    #[constant]
    const OUTCOME_HIT: i64 = 0;
    /// The victim was invulnerable, as in a dodge.
    #[constant]
    const OUTCOME_EVADED: i64 = 1;
    /// The victim blocked the attack, and may have taken some of its damage.
    #[constant]
    const OUTCOME_GUARDED: i64 = 2;
    /// The victim parried the attack.
    #[constant]
    const OUTCOME_PARRIED: i64 = 3;
    /// The attack ended without touching the victim.
    #[constant]
    const OUTCOME_MISSED: i64 = 4;
}

impl AggroContact {
    pub fn of(
        contact: Contact,
        attacker: Gd<AggroFigure>,
        victim: Gd<AggroFigure>,
        client: &Client,
    ) -> Gd<Self> {
        let outcome = match contact.outcome {
            Outcome::Hit => Self::OUTCOME_HIT,
            Outcome::Evaded => Self::OUTCOME_EVADED,
            Outcome::Guarded => Self::OUTCOME_GUARDED,
            Outcome::Parried => Self::OUTCOME_PARRIED,
            Outcome::Missed => Self::OUTCOME_MISSED,
        };
        let point = contact.point().map_or_else(|| victim.bind().get_centre(), axes::vector);
        Gd::from_object(AggroContact {
            id: contact.id.cast_signed(),
            attacker,
            victim,
            outcome,
            damage: contact.damage,
            shielded: contact.shielded,
            staggers: contact.staggers,
            point,
            part: contact.part.and_then(|part| client.part_name(part)).unwrap_or_default().into(),
            breaks: contact.breaks,
            is_shot: matches!(contact.attack.part, Part::Shot(_)) && !contact.by_zone,
            by_zone: contact.by_zone,
            tags: tags(contact.hit, client),
            damage_types: client.hit_damage_types(contact.hit).map(StringName::from).collect(),
        })
    }
}

/// What a hit on an ally did: a heal, a shield or a cleansing.
///
/// It comes with [signal AggroClient.aided]. A shield shows in [member AggroFigure.shield].
#[derive(GodotClass)]
#[class(no_init)]
pub struct AggroAid {
    /// The body that gave the aid. It is never `null`, but may not be [member AggroFigure.present].
    #[var(no_set)]
    giver: Gd<AggroFigure>,
    /// The health gained.
    #[var(no_set)]
    healed: i32,
    /// The `tags` that the pack gives the hit.
    #[var(no_set)]
    tags: Array<StringName>,
}

impl AggroAid {
    pub fn of(aid: Aid, giver: Gd<AggroFigure>, client: &Client) -> Gd<AggroAid> {
        Gd::from_object(AggroAid { giver, healed: aid.healed, tags: tags(aid.hit, client) })
    }
}

pub fn tags(hit: HitId, client: &Client) -> Array<StringName> {
    client.hit_tags(hit).map(StringName::from).collect()
}
