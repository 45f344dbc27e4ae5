//! Motions: root motion, windows, hitboxes and cues.

use aggro_sim::validate::limits::MAX_FRAMES;

use super::hits::{attack, meter_points};
use super::*;
use crate::schema::unit::{TURN, WIDTH};

const FRAME_NUMBER: Quantity<u16> = ticks(0..=MAX_FRAMES as i64);

blocks! {
    /// An animation as numbers. Frames count from 0, and a run of frames includes both of its ends.
    motion("motion", Layered) includes [extending]
    takes [
        hitbox, shoot, tracking, travel, turn, cancel, invulnerable, hyper_armour, parryable, parry,
        guard, cost, heal, apply, revive
    ] {
        /// How long it lasts.
        FRAMES: Required<Quantity<u16>> = argument("length in frames", ticks(1..=MAX_FRAMES as i64));
        /// How much of its running speed the body keeps.
        STEERING: Defaulted<Quantity<u8>> = setting("steering", percent(0..=100)).or("0");
    }

    /// A line that covers a run of frames.
    window("", Shared) {
        /// The frame on which it begins.
        FIRST: Required<Quantity<u16>> = argument("first frame", FRAME_NUMBER);
        /// The last frame that it covers, within the motion.
        LAST: Required<Quantity<u16>> = argument("last frame", FRAME_NUMBER);
    }

    /// A line that happens on one frame.
    cue("", Shared) {
        /// The frame on which it happens, before the motion's last.
        FRAME: Required<Quantity<u16>> = argument("frame", FRAME_NUMBER);
    }

    /// A shape that hits each body once. Several shapes of one sort are its keyframes.
    hitbox("hitbox", Keyed) includes [window, attack] takes [arc, sphere, capsule] {
        /// Hitboxes with the same group hit a body once between them.
        GROUP: Optional<Text> = setting("group", NEW_NAME).optional("its own");
    }

    /// A hitbox's shape at one frame.
    keyframe("", Shared) {
        /// How far it reaches from its centre.
        RADIUS: Required<Quantity<Len>> = setting("radius", SIZE);
        /// The frame at which the hitbox has this shape, if it has several.
        FRAME: Optional<Quantity<u16>> = setting("frame", FRAME_NUMBER).optional("spread evenly");
    }

    /// A slice of an upright cylinder, for a sweep or a shockwave.
    arc("arc", Many) includes [keyframe] {
        /// The angle from one edge to the other.
        SPAN: Defaulted<Quantity<Angle>> = setting("width", WIDTH).or("360");
        /// The direction of its middle, to the right of forward.
        HEADING: Defaulted<Quantity<i64>> = setting("heading", TURN).or("0");
        /// How far it rises from its base.
        HEIGHT: Defaulted<Quantity<Len>> = setting("height", SIZE).or("2");
        /// The centre of its base, in the body's own space.
        AT: Defaulted<Point> = setting("at", Point(NEARBY)).or("0 0 0");
    }

    /// A ball, for a fist or a bite.
    sphere("sphere", Many) includes [keyframe] {
        /// Its centre, in the body's own space.
        AT: Required<Point> = setting("at", Point(NEARBY));
    }

    /// A rod with round ends, for a blade or a thrust.
    capsule("capsule", Many) includes [keyframe] {
        /// One end, in the body's own space.
        FROM: Required<Point> = setting("from", Point(NEARBY));
        /// The other end.
        TO: Required<Point> = setting("to", Point(NEARBY));
    }

    /// Launches a projectile.
    shoot("shoot", Keyed) includes [cue] {
        /// What is launched.
        PROJECTILE: Required<Reference> = argument("projectile", Reference("projectile"));
        /// Where it starts, in the body's own space.
        MUZZLE: Defaulted<Point> = setting("muzzle", Point(NEARBY)).or("0 1.25 0.5");
        /// The angle between its path and the body's aim.
        SPREAD: Defaulted<Quantity<Angle>> = setting("spread", ANGLE).or("0");
    }

    /// The body may turn. A swing commits when its tracking ends.
    tracking("tracking", Keyed) includes [window] {
        /// How fast it may turn.
        RATE: Defaulted<Quantity<Angle>> = setting("rate", TURN_RATE).or("360");
    }

    /// Root motion, spread evenly over its frames. Lines that overlap add up.
    travel("travel", Keyed) includes [window] {
        /// How far the body moves forward.
        FORWARD: Defaulted<Quantity<Len>> = setting("forward", NEARBY).or("0");
        /// How far the body moves to its right.
        RIGHT: Defaulted<Quantity<Len>> = setting("right", NEARBY).or("0");
        /// How far the body moves up. An enemy stays on the floor all the same.
        UP: Defaulted<Quantity<Len>> = setting("up", NEARBY).or("0");
    }

    /// Root rotation, spread evenly over its frames.
    turn("turn", Keyed) includes [window] {
        /// How far the body turns to its right.
        BY: Required<Quantity<i64>> = setting("by", TURN);
    }

    /// Another motion may begin, and a brain may interrupt this one.
    cancel("cancel", Keyed) includes [window] {}

    /// I-frames: the body cannot be hit.
    invulnerable("invulnerable", Keyed) includes [window] {}

    /// The body cannot be staggered or pushed.
    hyper_armour("hyper-armour", Keyed) includes [window] {}

    /// The motion's hits can be parried.
    parryable("parryable", Keyed) includes [window] {}

    /// The body parries what comes from the front.
    parry("parry", Keyed) includes [window] {}

    /// The body blocks hits from the front.
    guard("guard", Keyed) includes [window] {
        /// The share that is taken off a hit's damage.
        ABSORB: Defaulted<Quantity<u8>> = setting("absorb", percent(0..=100)).or("100");
        /// The meter that is drained by what the guard absorbs.
        METER: Optional<Reference> = setting("meter", Reference("meter")).optional("no meter");
    }

    /// Paid from a meter as the motion begins. It cannot begin without.
    cost("cost", Keyed) includes [meter_points] {}

    /// Heals the body itself.
    heal("heal", Keyed) includes [cue] {
        /// The points of health.
        AMOUNT: Required<Quantity<i32>> = argument("amount", points(0));
    }

    /// Puts a modifier on the body itself.
    apply("apply", Keyed) includes [cue] {
        /// Which modifier it is.
        MODIFIER: Required<Reference> = argument("modifier", Reference("modifier"));
    }

    /// Raises dead players nearby.
    revive("revive", Keyed) includes [cue] {
        /// How far it reaches.
        RADIUS: Defaulted<Quantity<Len>> = setting("radius", SIZE).or("2");
        /// The share of their health that they get back.
        HEALTH: Defaulted<Quantity<u8>> = setting("health", percent(1..=100)).or("50");
    }
}
