//! Hits, and the projectiles and modifiers that go with them.

use aggro_sim::validate::limits::MAX_FLIGHT_TICKS;

use super::*;
use crate::schema::unit::ACCELERATION;

/// The damage type of a bare `damage 10`.
pub const PHYSICAL: &str = "physical";

blocks! {
    /// What an attack does to its victim, for hitboxes and projectiles to share with `hit=NAME`.
    hit("hit", Layered) includes [extending, effects] {}

    /// A type of damage, besides `physical`.
    damage_type("damage-type", Declaration) includes [named] {}

    /// A shot, which a motion launches with `shoot`.
    projectile("projectile", Layered) includes [extending, attack] {
        /// How fast it is launched.
        LAUNCH_SPEED: Required<Quantity<Len>> = setting("speed", SPEED.within(1, 300));
        /// How fast it gathers downward speed.
        GRAVITY: Defaulted<Quantity<Len>> = setting("gravity", ACCELERATION).or("0");
        /// The radius of the sphere that hits.
        RADIUS: Defaulted<Quantity<Len>> = setting("radius", SIZE).or("0.1");
        /// How long it flies if it hits nothing.
        LIFE: Defaulted<Quantity<u16>> = setting("life", ticks(1..=MAX_FLIGHT_TICKS as i64)).or("3s");
    }

    /// A buff or a debuff on a body.
    modifier("modifier", Layered) includes [extending] {
        /// How long it stays. With `none` it stays until death.
        LASTS: Defaulted<OrNone<Quantity<u32>>> =
            setting("lasts", OrNone(ticks(1..=MAX_WAIT))).or("none");
        /// Scales the damage that the body deals.
        DAMAGE_DEALT: Defaulted<Quantity<u16>> = setting("damage-dealt", FACTOR).or("100");
        /// Scales the damage that the body takes.
        DAMAGE_TAKEN: Defaulted<Quantity<u16>> = setting("damage-taken", FACTOR).or("100");
        /// Scales how fast the body runs.
        RUN_SPEED: Defaulted<Quantity<u16>> = setting("speed", FACTOR).or("100");
        /// Scales how fast the body's motions play.
        RATE: Defaulted<Quantity<u16>> = setting("rate", percent(50..=200)).or("100");
        /// The health gained each second. A negative amount is a poison, which leaves one point.
        REGEN: Defaulted<Quantity<i32>> = setting("regen", points(-(MAX_POINTS as i64))).or("0");
    }

    /// A hitbox or a projectile.
    attack("", Shared) includes [effects] {
        /// A `hit` to start from, which the settings here then change.
        HIT: Optional<Reference> = setting("hit", Reference("hit")).optional("nothing");
    }

    /// What a hit does.
    effects("", Shared) takes [damage, drain, grab, tags] {
        /// The points taken from the victim's `poise` meter.
        POISE: Optional<Quantity<i32>> = setting("poise", points(0)).optional("nothing");
        /// How far it pushes the victim. A negative distance pulls.
        KNOCKBACK: Defaulted<Quantity<Len>> = setting("knockback", NEARBY).or("0");
        /// The modifier that the victim gets.
        MODIFIER: Defaulted<OrNone<Reference>> =
            setting("modifier", OrNone(Reference("modifier"))).or("none");
        /// Whether it goes through a guard.
        UNGUARDABLE: Defaulted<Flag> = setting("unguardable", Flag).or("no");
    }

    /// The health taken from the victim, once for each type. `damage=10` is physical.
    damage("damage", Keyed) {
        /// Which resistance applies.
        TYPE: Defaulted<Reference> = argument("type of damage", Reference("damage-type")).or(PHYSICAL);
        /// The points of health.
        AMOUNT: Required<Quantity<i32>> = argument("amount", points(0));
    }

    /// Takes points from one of the victim's meters.
    drain("drain", Keyed) includes [meter_points] {}

    /// So many points of one meter.
    meter_points("", Shared) {
        /// Which meter it is.
        METER: Required<Reference> = argument("meter", Reference("meter"));
        /// The points that are taken.
        AMOUNT: Required<Quantity<i32>> = argument("amount", points(0));
    }

    /// Makes an enemy's hitbox seize the player who masters that enemy.
    grab("grab", Once) {
        /// The motion that the enemy plays while it holds the victim.
        MOTION: Required<Reference> = argument("motion", Reference("motion"));
        /// Where the victim is held, in the enemy's own space.
        HOLD: Defaulted<Point> = setting("hold", Point(NEARBY)).or("0 0 1");
    }

    /// Words that are passed to the game with the hit.
    tags("tags", Many) {
        /// Any names that the game knows.
        NAMES: Optional<Text> = rest("names", NEW_NAME).optional("nothing");
    }
}
