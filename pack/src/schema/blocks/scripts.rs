//! A pack's own tests: who is there, what the players do, and what is expected of the enemies.

use super::*;
use crate::limits::{MAX_TEST_SEEDS, MAX_TEST_TICKS};

const fn time(least: i64) -> Quantity<u32> {
    ticks(least..=MAX_TEST_TICKS as i64)
}

blocks! {
    /// A fight against scripted players, which `aggro test` plays once for each seed. It needs an
    /// `enemy` and an `expect`, and is no part of the compiled pack.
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
        /// What `who=` calls it.
        NAME: Optional<Text> = setting("name", NEW_NAME).optional("its kind");
        /// The share of its health that it starts with.
        HEALTH: Defaulted<Quantity<i32>> = setting("health", percent(1..=100)).or("100");
        /// The direction that it faces.
        FACING: Optional<Quantity<Angle>> = setting("facing", ANGLE).optional("the first player");
    }

    /// A player who faces the nearest enemy, and does what the lines in its braces say.
    player("player", Many) takes [do_move, walk, follow] {
        /// Where they stand.
        AT: Required<Place> = setting("at", Place);
        /// What `expect target` calls them.
        NAME: Defaulted<Text> = setting("name", NEW_NAME).or("player");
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
        /// One of their class's moves.
        MOVE: Required<Reference> = argument("move", Reference("move"));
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

    /// Something that an enemy must do within a window of time, or with `no` must not.
    expect("expect", Many) {
        /// What is looked for, such as `action dodge` or `no hit`.
        SIGN: Required<Text> = rest("sign", text("words"));
        /// The tick at which the window opens.
        AFTER: Defaulted<Quantity<u32>> = setting("after", time(0)).or("0");
        /// How long the window stays open.
        WITHIN: Defaulted<Quantity<u32>> = setting("within", time(1)).or("5s");
        /// The name of the one enemy that it is about.
        WHO: Optional<Text> = setting("who", text("name")).optional("any enemy");
        /// How often it must happen: `2`, `"2..4"` or `"..3"`. It cannot go with `no`.
        TIMES: Defaulted<Text> = setting("times", text("count or range")).or("1..");
        /// In what share of the seeds it must hold, as `"50..60"`.
        PERCENT: Defaulted<Text> = setting("percent", text("percent or range")).or("100");
    }
}
