//! Squads, and the queries that choose a place.

use aggro_sim::brain::Number;
use aggro_sim::content::{Centre, MAX_QUERY_POINTS, Measure};

use super::encounters::VARIABLE_VALUE;
use super::*;

const REACH: Quantity<Len> = LENGTH.within(0, 500);
const CENTRES: Choice<Centre> = Choice(
    "centre",
    &[("self", Centre::Itself), ("target", Centre::Target), ("home", Centre::Home)],
);
const MEASURES: Choice<Measure> = Choice(
    "measure",
    &[
        ("range", Measure::Range),
        ("walk", Measure::Walk),
        ("home", Measure::Home),
        ("height", Measure::Height),
        ("flank", Measure::Flank),
        ("clear-shot", Measure::ClearShot),
        ("cover", Measure::Cover),
        ("exposure", Measure::Exposure),
    ],
);

blocks! {
    /// Enemies that tell each other where their targets are, at any distance. An `enemy` or a `spawn`
    /// joins it with `squad=`.
    squad("squad", Declaration) includes [named] takes [role] {}

    /// A part that some of the squad play, which their brains test with `role(NAME)`. When a holder
    /// dies another takes over, from a later role if need be.
    role("role", Many) includes [named] {
        /// How many hold it.
        COUNT: Defaulted<Quantity<u8>> = setting("count", whole(1..=255)).or("1");
        /// The only kind of enemy that can hold it.
        KIND: Optional<Reference> = setting("kind", Reference("enemy")).optional("any");
    }

    /// A way to choose a place, for `seek`. It tries points, drops those that fail a `require`, and
    /// takes the best by its `prefer` lines.
    query("query", Declaration) includes [named] takes [require, prefer] {
        /// What the points lie round.
        AROUND: Defaulted<Choice<Centre>> = setting("around", CENTRES).or("self");
        /// How far from there the points may be.
        RADIUS: Defaulted<Quantity<Len>> = setting("radius", REACH).or("12");
        /// How near to there they may be.
        INNER: Defaulted<Quantity<Len>> = setting("inner", REACH).or("0");
        /// How many points it tries, spread evenly. The place where the enemy stands is one more.
        POINTS: Defaulted<Quantity<u8>> = setting("points", whole(1..=MAX_QUERY_POINTS as i64)).or("48");
        /// Makes the points the level's markers whose names begin so, such as `cover-`.
        MARKERS: Optional<Text> = setting("markers", text("start of a name")).optional("any floor");
    }

    /// Drops the points at which a measure is outside its bounds. With no bound, `cover` and
    /// `clear-shot` must hold.
    require("require", Many) includes [criterion] {
        /// The least that it may be.
        LEAST: Optional<Parsed<Number>> = setting("least", VARIABLE_VALUE).optional("no bound");
        /// The most that it may be.
        MOST: Optional<Parsed<Number>> = setting("most", VARIABLE_VALUE).optional("no bound");
    }

    /// Ranks the points by how near a measure is to its best. One unit of weight is worth the query's
    /// radius of distance, 4 m of height, 180 degrees, one foe, or a yes in place of a no.
    prefer("prefer", Many) includes [criterion] {
        /// The value that is best.
        BEST: Optional<Parsed<Number>> =
            setting("best", VARIABLE_VALUE).optional("yes for `cover` and `clear-shot`, else 0");
        /// How much it counts against the other lines.
        WEIGHT: Defaulted<Quantity<u8>> = setting("weight", whole(1..=100)).or("1");
    }

    /// A line that judges a point.
    criterion("", Shared) {
        /// In metres: `range` to the target, `walk` from the enemy, distance from `home`, `height`
        /// above the target. `flank` is degrees from the target's facing, and `exposure` the foes
        /// that can see the point.
        MEASURE: Required<Choice<Measure>> = argument("measure", MEASURES);
    }
}
