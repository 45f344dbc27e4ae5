//! Encounters: who fights where, and the beats that start, continue and win the fight.

use aggro_sim::brain::Number;
use aggro_sim::validate::limits::MAX_ENEMIES;

use super::*;
use crate::schema::unit::{RATIO, flag};

const WAIT: Quantity<u32> = ticks(0..=MAX_WAIT);
const ENEMY_COUNT: Quantity<u16> = whole(0..=MAX_ENEMIES as i64);
const NO_CONDITION: &str = "not a condition";
pub(super) const VARIABLE_VALUE: Parsed<Number> =
    Parsed { form: "number, or yes or no", parse: variable_value };

/// A number as brains hold it, or yes or no.
fn variable_value(text: &str) -> Result<Number, Problem> {
    match (flag(text), Number::parse(text)) {
        (Ok(flag), _) => Ok(flag.into()),
        (_, Some(number)) => Ok(number),
        _ => {
            let hint = "write a number within ±2,147,483 and with no unit, or yes or no";
            Err(Problem::new(format!("`{text}` is not a value of a variable"), hint))
        }
    }
}

blocks! {
    /// A fight: its level, its enemies, and what starts, wins and resets it. The spawns in its own
    /// braces are there from the beginning, and fight whether or not it has started.
    encounter("encounter", Layered) includes [extending]
    takes [entrance, spawn, start, wave, win, wipe, per_player, director] {
        /// Where it is fought. A pack with several levels must say.
        LEVEL: Optional<Reference> = setting("level", Reference("level")).optional("the only one");
        /// How long a dead player waits to respawn.
        PLAYER_RESPAWN: Defaulted<OrNone<Quantity<u32>>> =
            setting("player-respawn", OrNone(WAIT)).or("none");
        /// How many enemies may attack one player at a time.
        ATTACK_SLOTS: Defaulted<OrNone<Quantity<u8>>> =
            setting("attack-slots", OrNone(whole(1..=255))).or("none");
        /// How many adds may be alive at once. Each caller also has its own `cap`.
        MAX_ADDS: Defaulted<Quantity<u16>> = setting("max-adds", ENEMY_COUNT).or("32");
    }

    /// Where players enter, taking each in turn; the middle of the level if there is none. Those of
    /// a beat are for players who join or respawn from then on.
    entrance("entrance", Many) {
        /// Where on the floor it is.
        PLACE: Required<Place> = rest("place", Place);
    }

    /// Puts enemies of one kind in the level.
    spawn("spawn", Keyed) {
        /// Which enemy it is.
        KIND: Required<Reference> = argument("kind of enemy", Reference("enemy"));
        /// Where they appear.
        AT: Optional<Place> = setting("at", Place).optional("the middle");
        /// How many there are for one player. A beat has at most 16,384 in all.
        COUNT: Defaulted<Quantity<u16>> = setting("count", ENEMY_COUNT).or("1");
        /// How many more there are for each player after the first. `0.5` is one for every two.
        PER_PLAYER: Defaulted<Quantity<Ratio>> = setting("per-player", RATIO.within(0, 64)).or("0");
        /// How far they are scattered, over floor that they could walk to.
        RADIUS: Optional<Quantity<Len>> =
            setting("radius", LENGTH.within(0, 2048)).optional("3 for a group, else 0");
        /// The time from a corpse's removal until another enemy takes its place.
        RESPAWN: Defaulted<OrNone<Quantity<u32>>> = setting("respawn", OrNone(WAIT)).or("none");
        /// Whether each waits for a place within `radius` that no player could see.
        HIDDEN: Defaulted<Flag> = setting("hidden", Flag).or("no");
        /// How long a `hidden` spawn waits before any place will do.
        PATIENCE: Defaulted<OrNone<Quantity<u32>>> = setting("patience", OrNone(WAIT)).or("none");
        /// The squad that they join.
        SQUAD: Optional<Reference> = setting("squad", Reference("squad")).optional("their kind's");
        /// The route that their `patrol` follows.
        ROUTE: Optional<Reference> = setting("route", Reference("route")).optional("their brain's");
    }

    /// Paces the fight by the pressure on the party, from 0 to 100. After a peak no wave comes until
    /// the party has rested. Between rests it sends its own spawns in turn, which no beat waits for.
    director("director", Once) takes [spawn] {
        /// The pressure at which a rest begins.
        PEAK: Defaulted<Quantity<u8>> = setting("peak", percent(1..=100)).or("70");
        /// The pressure to which it must fall.
        CALM: Defaulted<Quantity<u8>> = setting("calm", percent(0..=99)).or("20");
        /// How long it must then stay there.
        REST: Defaulted<Quantity<u32>> = setting("rest", WAIT).or("8s");
        /// The time from one of its spawns to the next.
        EVERY: Defaulted<Quantity<u32>> = setting("every", ticks(15..=MAX_WAIT)).or("5s");
        /// Its spawns bring the living foes up to no more than this.
        MOST: Defaulted<Quantity<u16>> = setting("most", ENEMY_COUNT).or("30");
    }

    /// The beat that starts the fight. With no condition it has `players=1`.
    start("start", Once) includes [beat] {}

    /// A beat that follows the start, or the wave before it. With no condition it has `remaining=0`.
    wave("wave", Many) includes [beat] {}

    /// The beat that wins the fight, watched from the start on. With no condition it has
    /// `remaining=0`.
    win("win", Once) includes [beat, ending] {}

    /// What happens when every player is dead.
    wipe("wipe", Once) includes [ending] {
        /// How long they must all have been dead, so that a companion has time to revive one.
        AFTER: Defaulted<Quantity<u32>> = setting("after", WAIT).or("0");
    }

    /// A victory or a wipe.
    ending("", Shared) {
        /// How long afterwards the encounter is set up again.
        RESET: Defaulted<OrNone<Quantity<u32>>> = setting("reset", OrNone(WAIT)).or("none");
    }

    /// What every foe gains for each player after the first.
    per_player("per-player", Once) {
        /// The share of its health that it gains.
        HEALTH: Defaulted<Quantity<u16>> = setting("health", FACTOR).or("0");
        /// The share of its damage that it gains.
        DAMAGE: Defaulted<Quantity<u16>> = setting("damage", FACTOR).or("0");
    }

    /// A step of the fight, which is set off when all of its conditions hold.
    beat("", Shared) takes [spawn, open, close, entrance] {
        /// Holds when at least this many players are in play: present and alive.
        PLAYERS: Optional<Quantity<u8>> = setting("players", whole(1..=255)).optional(NO_CONDITION);
        /// Holds when a player in play is in this area.
        ENTERS: Optional<Reference> = setting("enters", Reference("area")).optional(NO_CONDITION);
        /// Holds when all players in play are in this area.
        GATHERED: Optional<Reference> = setting("gathered", Reference("area")).optional(NO_CONDITION);
        /// Whether the beat waits until a player has damaged a foe.
        HURT: Defaulted<Flag> = setting("hurt", Flag).or("no");
        /// Holds when at most this many foes are alive or due to respawn. In a `win`, the last wave
        /// must also have come.
        REMAINING: Optional<Quantity<u16>> =
            setting("remaining", whole(0..=0xffff)).optional(NO_CONDITION);
        /// Holds when an enemy of this kind has died, and no other is alive.
        SLAIN: Optional<Reference> = setting("slain", Reference("enemy")).optional(NO_CONDITION);
        /// Holds when this room variable has reached `at-least`.
        VARIABLE: Optional<Reference> =
            setting("variable", Reference("room-variable")).optional(NO_CONDITION);
        /// The value that `variable` must reach.
        AT_LEAST: Defaulted<Parsed<Number>> = setting("at-least", VARIABLE_VALUE).or("1");
        /// Holds when the beat has waited this long.
        AFTER: Optional<Quantity<u32>> = setting("after", WAIT).optional(NO_CONDITION);
        /// Sets the beat off once it has waited this long, whatever its conditions.
        TIMEOUT: Defaulted<OrNone<Quantity<u32>>> = setting("timeout", OrNone(WAIT)).or("none");
        /// How long after it is set off the beat happens.
        DELAY: Defaulted<Quantity<u32>> = setting("delay", WAIT).or("0");
    }

    /// Opens a gate as the beat happens.
    open("open", Keyed) includes [gate_change] {}

    /// Closes a gate as the beat happens.
    close("close", Keyed) includes [gate_change] {}

    /// A line that moves a gate.
    gate_change("", Shared) {
        /// Which gate of the level it is.
        GATE: Required<Reference> = argument("gate", Reference("gate"));
    }
}
