//! A pack's own tests: who is there, what the players do, and what is expected.

use super::*;
use crate::limits::{MAX_TEST_SEEDS, MAX_TEST_TICKS};

const fn time(least: i64) -> Quantity<u32> {
    ticks(least..=MAX_TEST_TICKS as i64)
}

blocks! {
    /// A fight against scripted players, which `aggro test` plays once for each seed. It needs a
    /// body and an `expect`, and is no part of the compiled pack.
    test("test", Declaration) takes [test_enemy, player, expect] {
        /// What the test shows, as a sentence.
        NAME: Required<Text> = argument("name", text("text"));
        /// How many fights are played. Seed N is the same fight on every machine.
        SEEDS: Defaulted<Quantity<u32>> = setting("seeds", whole(1..=MAX_TEST_SEEDS as i64)).or("10");
        /// The difficulty that it is played at.
        DIFFICULTY: Optional<Reference> =
            setting("difficulty", Reference("difficulty")).optional("the pack's");
        /// Where it is played.
        LEVEL: Optional<Reference> = setting("level", Reference("level")).optional("open ground");
        /// The encounter that is played, with its level, spawns and beats. The test then has no `enemy`.
        ENCOUNTER: Optional<Reference> = setting("encounter", Reference("encounter")).optional("none");
        /// How many enemies may attack one player at a time.
        ATTACK_SLOTS: Optional<Quantity<u8>> =
            setting("attack-slots", whole(1..=255)).optional("no limit");
    }

    /// An enemy that is there as the test begins.
    test_enemy("enemy", Many) {
        /// Which enemy it is.
        KIND: Required<Reference> = argument("kind of enemy", Reference("enemy"));
        /// Where it stands.
        AT: Required<Place> = setting("at", Place);
        /// What other lines call it.
        NAME: Optional<Text> = setting("name", NEW_NAME).optional("its kind");
        /// The share of its health that it starts with.
        HEALTH: Defaulted<Quantity<i32>> = setting("health", percent(1..=100)).or("100");
        /// The direction that it faces.
        FACING: Optional<Quantity<Angle>> = setting("facing", ANGLE).optional("the first player");
    }

    /// A player who faces the nearest enemy, and does what the lines in its braces say.
    player("player", Many) takes [do_move, walk, follow, aim, change_class, gear, harm] {
        /// Where they stand.
        AT: Required<Place> = setting("at", Place);
        /// What other lines call them.
        NAME: Defaulted<Text> = setting("name", NEW_NAME).or("player");
        /// The direction that they face at first.
        FACING: Optional<Quantity<Angle>> = setting("facing", ANGLE).optional("0, which is along z");
        /// Their class.
        CLASS: Optional<Reference> = setting("class", Reference("class")).optional("the pack's");
        /// Their health, as a share of their class's.
        HEALTH: Defaulted<Quantity<u16>> = setting("health", percent(1..=60_000)).or("100");
    }

    /// Something that a scripted player does.
    timed("", Shared) {
        /// The tick at which it happens.
        AFTER: Defaulted<Quantity<u32>> = setting("after", time(0)).or("0");
        /// The time after which it happens again.
        EVERY: Optional<Quantity<u32>> = setting("every", time(1)).optional("only once");
    }

    /// The player begins a move, if they are free to.
    do_move("do", Many) includes [timed] {
        /// A move of the class that they have at the time.
        MOVE: Required<Reference> = argument("move", Reference("move"));
        /// How long they hold its button down, for a charge.
        HOLD: Defaulted<Quantity<u32>> = setting("hold", time(0)).or("0");
    }

    /// The player walks to a place, round obstacles.
    walk("walk", Many) includes [timed] {
        /// Where they go.
        PLACE: Required<Place> = rest("place", Place);
    }

    /// The player keeps up with the nearest enemy.
    follow("follow", Many) includes [timed] {
        /// How close they stay.
        RANGE: Defaulted<Quantity<Len>> = setting("range", LENGTH).or("1.5");
    }

    /// From now on the player faces a body or a point, and sends their shots and aimed zones at it.
    aim("aim", Many) includes [timed] {
        /// The name of an enemy or a player of the test.
        BODY: Optional<Text> = argument("body", text("name")).optional("the nearest enemy");
        /// The part of that enemy.
        PART: Optional<Reference> = setting("part", Reference("part")).optional("its middle");
        /// A point of the level, instead of a body.
        AT: Optional<Point> = setting("at", Point(OFFSET)).optional("a body");
        /// How far above level they aim, whatever the height of their mark. Negative is down.
        PITCH: Optional<Quantity<Angle>> =
            setting("pitch", ANGLE.within(-90, 90)).optional("at their mark");
    }

    /// The backend changes the player's class. They have its moves from the next tick.
    change_class("become", Many) includes [timed] {
        /// The new class, which must be of the same faction.
        CLASS: Required<Reference> = argument("class", Reference("class"));
    }

    /// The backend sets the player's gear for one type of damage.
    gear("gear", Many) includes [timed] {
        /// Which type it is.
        TYPE: Required<Reference> = argument("type of damage", Reference("damage-type"));
        /// Scales the damage of that type which they deal.
        DAMAGE: Defaulted<Quantity<u16>> = setting("damage", FACTOR).or("100");
        /// The share that is taken off what they suffer. A negative one is a weakness.
        RESISTANCE: Defaulted<Quantity<i16>> =
            setting("resistance", percent(-(MAX_FACTOR as i64)..=100)).or("0");
    }

    /// The backend takes some of the player's health, which leaves something to heal.
    harm("harm", Many) includes [timed] {
        /// The points of health.
        AMOUNT: Required<Quantity<i32>> = argument("amount", points(1));
    }

    /// Something that must happen or be so within a window of time, or with `no` must not.
    expect("expect", Many) {
        /// What is looked for, such as `action dodge` or `no hit`.
        SIGN: Required<Text> = rest("sign", text("words"));
        /// The tick at which the window opens.
        AFTER: Defaulted<Quantity<u32>> = setting("after", time(0)).or("0");
        /// How long the window stays open.
        WITHIN: Defaulted<Quantity<u32>> = setting("within", time(1)).or("5s");
        /// The name of the one enemy or player that it is about.
        WHO: Optional<Text> = setting("who", text("name")).optional("any enemy, for most signs");
        /// The name of the body that must have dealt the hit or the aid.
        BY: Optional<Text> = setting("by", text("name")).optional("anyone");
        /// The part that the hit must have met.
        PART: Optional<Reference> = setting("part", Reference("part")).optional("any part");
        /// The zone that must have dealt the hit or the aid.
        ZONE: Optional<Reference> = setting("zone", Reference("zone")).optional("any source");
        /// The health that the hit must take or the aid give: `20`, `"10..20"` or `"30.."`.
        AMOUNT: Optional<Text> = setting("amount", text("points or range")).optional("any amount");
        /// How often it must happen: `2`, `"2..4"` or `"..3"`. It cannot go with `no`.
        TIMES: Defaulted<Text> = setting("times", text("count or range")).or("1..");
        /// In what share of the seeds it must hold, as `"50..60"`.
        PERCENT: Defaulted<Text> = setting("percent", text("percent or range")).or("100");
    }
}
