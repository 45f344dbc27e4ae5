//! Hits, and the projectiles, zones and modifiers that go with them.

use aggro_sim::content::{Affects, Spent};
use aggro_sim::validate::limits::{MAX_FLIGHT_TICKS, MAX_FRAMES, MIN_PERIOD};

use super::*;
use crate::schema::unit::ACCELERATION;

/// The damage type of a bare `damage 10`.
pub const PHYSICAL: &str = "physical";

const SIDES: Choice<Affects> =
    Choice("side", &[("foes", Affects::Foes), ("allies", Affects::Allies)]);
const CAUSES: Choice<Spent> =
    Choice("cause", &[("dealing", Spent::Dealing), ("taking", Spent::Taking)]);

blocks! {
    /// What an attack does to its victim, for hitboxes, shots and zones to share with `hit=NAME`.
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
        /// The zone that it leaves on the floor, wherever its flight ends.
        ON_IMPACT: Defaulted<OrNone<Reference>> =
            setting("on-impact", OrNone(Reference("zone"))).or("none");
        /// How far away enemies hear the end of its flight. They do not learn who fired it.
        NOISE: Defaulted<OrNone<Quantity<Len>>> = setting("noise", OrNone(LENGTH)).or("none");
    }

    /// An area that lingers on the floor, such as fire, a trap or a healing circle. It hits a body as
    /// soon as that enters, and again once in each period. No guard stops it.
    zone("zone", Layered) includes [extending, attack] {
        /// How far it reaches from its centre.
        RADIUS: Required<Quantity<Len>> = setting("radius", SIZE);
        /// How far it rises from the floor.
        HEIGHT: Defaulted<Quantity<Len>> = setting("height", SIZE).or("1");
        /// How long it shows before it can hit. It always shows for 10 frames before it hurts a player.
        DELAY: Defaulted<Quantity<u16>> = setting("delay", ticks(0..=MAX_FRAMES as i64)).or("0");
        /// How long it can hit for, after its delay.
        LASTS: Defaulted<Quantity<u16>> = setting("lasts", ticks(1..=MAX_FRAMES as i64)).or("5s");
        /// The time between two of its hits on one body.
        EVERY: Defaulted<Quantity<u16>> =
            setting("every", ticks(MIN_PERIOD as i64..=MAX_FRAMES as i64)).or("0.5s");
        /// Whether it ends at its first hit, as a trap does.
        ONCE: Defaulted<Flag> = setting("once", Flag).or("no");
        /// Whether a body that stands in several of this name is hit by each.
        STACKS: Defaulted<Flag> = setting("stacks", Flag).or("yes");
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
        /// What uses it up: `dealing` a hit with a swing or firing a shot, or `taking` a hit.
        SPENT: Defaulted<OrNone<Choice<Spent>>> = setting("spent", OrNone(CAUSES)).or("none");
    }

    /// A hitbox, a projectile, a ray or a zone.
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
        /// Whether it goes through walls, closed gates and floors.
        THROUGH_WALLS: Defaulted<Flag> = setting("through-walls", Flag).or("no");
        /// The reaction, such as a stun, that the victim plays if it has a `react` line of that name.
        REACTION: Defaulted<OrNone<Reference>> =
            setting("reaction", OrNone(Reference("reaction"))).or("none");
        /// Threat that an enemy gains toward the attacker, beyond that of the damage.
        THREAT: Defaulted<Quantity<i32>> = setting("threat", points(0)).or("0");
        /// How long an enemy must target the attacker for.
        TAUNT: Defaulted<OrNone<Quantity<u16>>> =
            setting("taunt", OrNone(ticks(1..=MAX_FRAMES as i64))).or("none");
        /// Whom it touches. On `allies` it heals, shields, cleanses and gives its modifier, and a hitbox
        /// or a zone reaches its own wielder too.
        AFFECTS: Defaulted<Choice<Affects>> = setting("affects", SIDES).or("foes");
        /// The health that an ally gains.
        HEAL: Defaulted<Quantity<i32>> = setting("heal", points(0)).or("0");
        /// The damage that a shield on an ally absorbs. It replaces a weaker shield.
        SHIELD: Defaulted<Quantity<i32>> = setting("shield", points(0)).or("0");
        /// How long that shield lasts.
        SHIELD_LASTS: Defaulted<Quantity<u32>> = setting("shield-lasts", ticks(1..=MAX_WAIT)).or("10s");
        /// Whether an ally loses each modifier that only makes them worse.
        CLEANSE: Defaulted<Flag> = setting("cleanse", Flag).or("no");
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
