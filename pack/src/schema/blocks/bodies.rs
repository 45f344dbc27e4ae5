//! Kinds of enemy and classes of player, with their meters and senses.

use aggro_sim::content::Policy;
use aggro_sim::level::Cost;
use aggro_sim::validate::limits::MIN_CORPSE_TICKS;

use super::levels::AREA_COST;
use super::motions::{capsule, modelled, sphere};
use super::*;
use crate::schema::unit::WIDTH;

/// The faction of a class that names none.
pub const PLAYERS: &str = "players";
/// The faction of an enemy that names none.
pub const ENEMIES: &str = "enemies";

const BODY_SIZE: Quantity<Len> = SIZE.at_least_hundredths(1);
const REFRESH: Quantity<u16> = ticks(1..=600);
const POLICIES: Choice<Policy> = Choice(
    "policy",
    &[("threat", Policy::Threat), ("nearest", Policy::Nearest), ("none", Policy::None)],
);

blocks! {
    /// A kind of enemy.
    enemy("enemy", Layered) includes [extending, body, modelled] takes [brain_use, sensors, targeting, part, flight, area_cost] {
        /// The clip of its `model` whose first frame places its parts between motions.
        STANCE: Optional<Text> = setting("stance", text("clip")).optional("the model's rest pose");
        /// Its side. A faction neither targets nor harms itself.
        FACTION: Defaulted<Reference> = setting("faction", Reference("faction")).or(ENEMIES);
        /// Gives it an aim, such as a turret, that turns this fast and apart from its body.
        AIM_RATE: Defaulted<OrNone<Quantity<Angle>>> =
            setting("aim-rate", OrNone(TURN_RATE)).or("none");
        /// How long its body stays after it dies.
        CORPSE: Defaulted<Quantity<u16>> =
            setting("corpse", ticks(MIN_CORPSE_TICKS as i64..=u16::MAX as i64)).or("2s");
        /// Whether players cannot walk through its cylinder.
        SOLID: Defaulted<Flag> = setting("solid", Flag).or("no");
        /// The squad that it joins, unless its spawn names another.
        SQUAD: Defaulted<OrNone<Reference>> = setting("squad", OrNone(Reference("squad"))).or("none");
        /// Whether a motion's `travel` with `up` lifts it, though it has no `flight`.
        LEAPS: Defaulted<Flag> = setting("leaps", Flag).or("no");
    }

    /// What one type of area costs this enemy, in place of the area's own `cost`.
    area_cost("area-cost", Keyed) {
        /// The `type` of the areas, or the name of one that has a `cost` and no type.
        TYPE: Required<Text> = argument("type of area", NEW_NAME);
        /// How many metres of plain floor it would rather walk than one metre there.
        COST: Required<Parsed<Cost>> = argument("cost", AREA_COST);
    }

    /// Lets the enemy fly, from a `take-off` or a motion that travels up until it lands.
    flight("flight", Once) {
        /// How fast it flies on the level.
        AIR_SPEED: Optional<Quantity<Len>> = setting("speed", SPEED).optional("its running speed");
        /// How fast it rises and sinks.
        CLIMB: Defaulted<Quantity<Len>> = setting("climb", SPEED.at_least_hundredths(10)).or("4");
        /// How far above the floor it keeps its feet.
        ALTITUDE: Defaulted<Quantity<Len>> = setting("altitude", BODY_SIZE).or("5");
        /// The motion that repeats while it falls. With one, a stagger or a reaction brings it down.
        FALL: Defaulted<OrNone<Reference>> = setting("fall", OrNone(Reference("motion"))).or("none");
        /// The motion that follows `fall` on the floor. A stagger does not cut it short.
        CRASH: Defaulted<OrNone<Reference>> = setting("crash", OrNone(Reference("motion"))).or("none");
    }

    /// A hurtbox: one sphere or capsule, which follows its `bone` in each motion that has a clip, or
    /// which a motion moves with `pose`. An enemy that has parts is hurt only there.
    part("part", Keyed) includes [named] takes [sphere, capsule, resist] {
        /// Scales the damage that is dealt to it.
        DAMAGE_TAKEN: Defaulted<Quantity<u16>> = setting("damage-taken", FACTOR).or("100");
        /// The damage that breaks it. This scales with the enemy's health.
        HEALTH: Defaulted<OrNone<Quantity<i32>>> = setting("health", OrNone(points(1))).or("none");
        /// Whether it is gone once it breaks, and can no longer be hit.
        SEVERS: Defaulted<Flag> = setting("severs", Flag).or("no");
        /// Scales the damage that is dealt to it once it is broken.
        BROKEN_DAMAGE_TAKEN: Optional<Quantity<u16>> =
            setting("broken-damage-taken", FACTOR).optional("as `damage-taken`");
        /// The motion that the enemy plays as it breaks, whatever its armour.
        ON_BREAK: Defaulted<OrNone<Reference>> =
            setting("on-break", OrNone(Reference("motion"))).or("none");
        /// The modifier that the enemy gets as it breaks.
        MODIFIER: Defaulted<OrNone<Reference>> =
            setting("modifier", OrNone(Reference("modifier"))).or("none");
    }

    /// What the body plays for a hit with that `reaction`. A stagger does not cut it short, and
    /// hyper-armour ignores it.
    react("react", Keyed) includes [named] {
        /// The motion that it plays.
        MOTION: Required<Reference> = argument("motion", Reference("motion"));
    }

    /// A kind of player.
    class("class", Layered) includes [extending, body] takes [class_move] {
        /// Its side. An enemy of a faction that some class has is an ally.
        FACTION: Defaulted<Reference> = setting("faction", Reference("faction")).or(PLAYERS);
    }

    /// A side, besides `players` and `enemies`.
    faction("faction", Declaration) includes [named] {}

    /// What enemies and players have in common.
    body("", Shared) takes [meter, resist, react] {
        /// The health that it starts with.
        HEALTH: Defaulted<Quantity<i32>> = setting("health", points(1)).or("100");
        /// How fast it runs.
        RUN_SPEED: Defaulted<Quantity<Len>> = setting("speed", SPEED).or("4");
        /// How fast its body turns.
        TURN_SPEED: Defaulted<Quantity<Angle>> = setting("turn-rate", TURN_RATE).or("540");
        /// The radius of its cylinder, which is its hurtbox unless it has parts.
        RADIUS: Defaulted<Quantity<Len>> = setting("radius", BODY_SIZE).or("0.4");
        /// The height of its cylinder.
        HEIGHT: Defaulted<Quantity<Len>> = setting("height", BODY_SIZE).or("1.8");
        /// The motion that it plays when staggered. Without one it cannot be staggered.
        STAGGER: Defaulted<OrNone<Reference>> =
            setting("stagger", OrNone(Reference("motion"))).or("none");
        /// The motion that it plays as it dies.
        DEATH: Defaulted<OrNone<Reference>> =
            setting("death", OrNone(Reference("motion"))).or("none");
    }

    /// A pool that starts full, such as poise or stamina. Hits drain it, and motions can cost it.
    meter("meter", Keyed) includes [named] {
        /// The points that it holds when full.
        CAPACITY: Required<Quantity<i32>> = argument("size", points(1));
        /// The points that it regains each second.
        REGEN: Defaulted<Quantity<i32>> = setting("regen", points(0)).or("0");
        /// How long after a drain it begins to regain them.
        DELAY: Defaulted<Quantity<u16>> = setting("delay", ticks(0..=u16::MAX as i64)).or("1s");
        /// Whether a hit that empties it staggers the body.
        STAGGER: Optional<Flag> = setting("stagger", Flag).optional("only for `poise`");
        /// The damage that the body takes when a hit empties it.
        DAMAGE: Defaulted<Quantity<i32>> = setting("damage", points(0)).or("0");
        /// The modifier that the body gets when a hit empties it.
        MODIFIER: Defaulted<OrNone<Reference>> =
            setting("modifier", OrNone(Reference("modifier"))).or("none");
        /// The reaction that the body plays when a hit empties it.
        REACTION: Defaulted<OrNone<Reference>> =
            setting("reaction", OrNone(Reference("reaction"))).or("none");
    }

    /// A resistance to one type of damage.
    resist("resist", Keyed) {
        /// The damage that it resists.
        TYPE: Required<Reference> = argument("type of damage", Reference("damage-type"));
        /// The share that is taken off. A negative one is a weakness.
        SHARE: Required<Quantity<i16>> = argument("percentage", percent(-(MAX_FACTOR as i64)..=100));
    }

    /// Something that a player may begin. Bots tell what it is for from its motion.
    class_move("move", Keyed) includes [named] {
        /// The motion that it plays.
        MOTION: Required<Reference> = argument("motion", Reference("motion"));
    }

    /// The brain that runs the enemy. Each `key=value` gives one of that brain's parameters. An
    /// enemy with no brain idles.
    brain_use("brain", Once) {
        /// Which brain it is.
        BRAIN: Required<OrNone<Reference>> = argument("brain", OrNone(Reference("brain")));
    }

    /// What the enemy can perceive, and how often it looks.
    sensors("sensors", Once) {
        /// The radius within which it hears, through walls.
        HEARING: Defaulted<Quantity<Len>> = setting("hearing", LENGTH).or("8");
        /// How far it sees. Walls block sight. Allies and items are known within the greater of
        /// this and `hearing`.
        SIGHT: Defaulted<Quantity<Len>> = setting("sight", LENGTH).or("25");
        /// Its field of view, which is a cone about its aim.
        SIGHT_WIDTH: Defaulted<Quantity<Angle>> = setting("sight-width", WIDTH).or("140");
        /// The range of the condition `wall-distance`.
        WALLS: Defaulted<Quantity<Len>> = setting("walls", LENGTH).or("4");
        /// The share of threat that is lost each second. Threat is damage taken.
        THREAT_DECAY: Defaulted<Quantity<u8>> = setting("threat-decay", percent(0..=100)).or("10");
        /// The sight and wall rays that it casts in a tick. The rest wait their turn.
        RAYS: Defaulted<Quantity<u8>> = setting("rays", whole(1..=14)).or("5");
        /// The time between refreshes of each sensor.
        INTERVAL: Defaulted<Quantity<u16>> = setting("interval", REFRESH).or("6");
        /// The time between refreshes of hearing alone.
        HEARING_INTERVAL: Optional<Quantity<u16>> =
            setting("hearing-interval", REFRESH).optional("as `interval`");
        /// The time between refreshes of sight alone.
        SIGHT_INTERVAL: Optional<Quantity<u16>> =
            setting("sight-interval", REFRESH).optional("as `interval`");
        /// The time between refreshes of `wall-distance` alone.
        WALL_INTERVAL: Optional<Quantity<u16>> =
            setting("wall-interval", REFRESH).optional("as `interval`");
        /// The time between refreshes of threat alone.
        THREAT_INTERVAL: Optional<Quantity<u16>> =
            setting("threat-interval", REFRESH).optional("as `interval`");
    }

    /// How the enemy chooses its target, and when it drops one.
    targeting("targeting", Once) {
        /// `threat` takes the nearest until someone hurts it. `none` leaves the choice to `delegate`.
        POLICY: Defaulted<Choice<Policy>> = argument("policy", POLICIES).or("threat");
        /// By how much a rival must beat the target to replace it.
        MARGIN: Defaulted<Quantity<u16>> = setting("margin", percent(0..=1000)).or("20");
        /// A target further away than this is dropped.
        GIVE_UP: Defaulted<Quantity<Len>> = setting("give-up", LENGTH).or("60");
        /// This far from home it drops its target and walks back, whatever its brain.
        LEASH: Defaulted<OrNone<Quantity<Len>>> = setting("leash", OrNone(LENGTH)).or("none");
        /// Whether it cannot be hurt on its way back from its `leash`, and arrives as it was spawned.
        RESET: Defaulted<Flag> = setting("reset", Flag).or("no");
        /// It knows only where it last saw or heard a foe, and gives up this long after it did. With
        /// `none` it always knows where its target is.
        FORGET: Defaulted<OrNone<Quantity<u32>>> =
            setting("forget", OrNone(ticks(1..=MAX_WAIT))).or("none");
        /// While it sees or hears its target, allies within this range take that target up.
        ALERT: Defaulted<OrNone<Quantity<Len>>> = setting("alert", OrNone(LENGTH)).or("none");
    }
}
