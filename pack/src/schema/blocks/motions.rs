//! Motions: root motion, windows, hitboxes and cues.

use aggro_sim::validate::limits::{MAX_FRAMES, MAX_RANGE_METRES, MAX_RAY_HITS};

use super::hits::{attack, meter_points};
use super::*;
use crate::schema::unit::{TURN, WIDTH};

const FRAME_NUMBER: Quantity<u16> = ticks(0..=MAX_FRAMES as i64);
const RANGE: Quantity<Len> = LENGTH.within(0, MAX_RANGE_METRES as i64);

/// An axis of a glTF file, along the floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Facing {
    PlusZ,
    MinusZ,
    PlusX,
    MinusX,
}

const FACINGS: Choice<Facing> = Choice(
    "axis",
    &[("+z", Facing::PlusZ), ("-z", Facing::MinusZ), ("+x", Facing::PlusX), ("-x", Facing::MinusX)],
);

blocks! {
    /// An animation as numbers. Frames count from 0, and a run of frames includes both of its ends.
    motion("motion", Layered) includes [extending, modelled]
    takes [
        hitbox, shoot, ray, place, tracking, travel, turn, stretch, dive, cancel, invulnerable, hyper_armour,
        parryable, parry, guard, cost, heal, apply, revive, refill, change_class, combo, release, pose
    ] {
        /// How long it lasts.
        FRAMES: Optional<Quantity<u16>> =
            argument("length in frames", ticks(1..=MAX_FRAMES as i64)).optional("as long as its clip");
        /// The clip of its `model` that gives its root motion and moves its bones. It is stretched to the
        /// motion's length, if that is given.
        CLIP: Optional<Text> =
            setting("clip", text("clip")).optional("the one with the motion's name, or the only one");
        /// The bone whose movement carries the body. With `none`, all of the clip is played in place.
        ROOT: Optional<Text> = setting("root", text("bone")).optional("the root, or else the hips");
        /// How much of its running speed the body keeps.
        STEERING: Defaulted<Quantity<u8>> = setting("steering", percent(0..=100)).or("0");
        /// The motion that an enemy goes into when a wall stops its travel.
        ON_WALL: Defaulted<OrNone<Reference>> = setting("on-wall", OrNone(Reference("motion"))).or("none");
        /// Whether an enemy that flies drops to the floor when it ends.
        LANDS: Defaulted<Flag> = setting("lands", Flag).or("no");
        /// How far away enemies hear it, as it first hits or else as it begins. It gives the body away.
        NOISE: Defaulted<OrNone<Quantity<Len>>> = setting("noise", OrNone(LENGTH)).or("none");
    }

    /// What can take its bones from an artist's file.
    modelled("", Shared) {
        /// A `.glb` or `.gltf` file.
        MODEL: Optional<Text> = setting("model", PATH).optional("no model");
        /// How large the game draws the model, as a factor.
        SCALE: Defaulted<Parsed<f64>> = setting("scale", levels::import::SCALE.ty).or("1");
        /// The way that the model faces in its file.
        FACES: Defaulted<Choice<Facing>> = setting("faces", FACINGS).or("+z");
    }

    /// What can be fixed to a bone.
    attached("", Shared) {
        /// The bone that it follows. Its points are then in metres along that bone's own axes.
        BONE: Optional<Text> = setting("bone", text("bone")).optional("the body's own space");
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

    /// The shape of a hitbox or a part at one frame.
    keyframe("", Shared) {
        /// How far it reaches from its centre.
        RADIUS: Required<Quantity<Len>> = setting("radius", SIZE);
        /// The frame at which it has this shape, if there are several.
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
    sphere("sphere", Many) includes [keyframe, attached] {
        /// Its centre, in the body's own space or its `bone`'s.
        AT: Optional<Point> = setting("at", Point(NEARBY)).optional("at its `bone`");
    }

    /// A rod with round ends, for a blade or a thrust.
    capsule("capsule", Many) includes [keyframe, attached] {
        /// One end, in the body's own space or its `bone`'s.
        FROM: Optional<Point> = setting("from", Point(NEARBY)).optional("at its `bone`");
        /// The other end.
        TO: Optional<Point> = setting("to", Point(NEARBY)).optional("at its `to-bone`");
        /// The bone that the other end follows.
        TO_BONE: Optional<Text> = setting("to-bone", text("bone")).optional("as `bone`");
    }

    /// Launches a projectile.
    shoot("shoot", Keyed) includes [cue, attached] {
        /// What is launched.
        PROJECTILE: Required<Reference> = argument("projectile", Reference("projectile"));
        /// Where it starts, in the body's own space. With a `bone`, it is in that bone's, and 0 0 0 unless given.
        MUZZLE: Defaulted<Point> = setting("muzzle", Point(NEARBY)).or("0 1.25 0.5");
        /// The angle between its path and the body's aim.
        SPREAD: Defaulted<Quantity<Angle>> = setting("spread", ANGLE).or("0");
    }

    /// A hitscan shot along the body's aim, which stops at the first wall or body. An enemy's aim is
    /// fixed when its tracking ends.
    ray("ray", Keyed) includes [cue, attack, attached] {
        /// How far it reaches.
        REACH: Defaulted<Quantity<Len>> = setting("range", RANGE).or("100");
        /// Where it starts, in the body's own space. With a `bone`, it is in that bone's, and 0 0 0 unless given.
        MUZZLE: Defaulted<Point> = setting("muzzle", Point(NEARBY)).or("0 1.25 0.5");
        /// Half of its thickness.
        RADIUS: Defaulted<Quantity<Len>> = setting("radius", SIZE.at_least_hundredths(1)).or("0.02");
        /// The furthest that a pellet strays from the aim.
        SPREAD: Defaulted<Quantity<Angle>> = setting("spread", ANGLE.within(0, 90)).or("0");
        /// How many are fired at once. Each deals the whole hit.
        PELLETS: Defaulted<Quantity<u8>> = setting("pellets", whole(1..=MAX_RAY_HITS as i64)).or("1");
        /// The distance from which its damage falls.
        FALLOFF: Defaulted<OrNone<Quantity<Len>>> = setting("falloff", OrNone(RANGE)).or("none");
        /// The share of its damage that is left at its range, if it has a falloff.
        WEAKEST: Defaulted<Quantity<u8>> = setting("weakest", percent(0..=100)).or("30");
        /// The bodies that it passes through before the one that stops it.
        PIERCE: Defaulted<Quantity<u8>> = setting("pierce", whole(0..=MAX_RAY_HITS as i64 - 1)).or("0");
    }

    /// Puts a zone on the floor, short of any wall.
    place("place", Keyed) includes [cue] {
        /// Which zone it is.
        ZONE: Required<Reference> = argument("zone", Reference("zone"));
        /// Where it goes, in the body's own space.
        AT: Defaulted<Point> = setting("at", Point(NEARBY)).or("0 0 0");
        /// Puts it under an enemy's target instead, or where a player's aim meets the level, up to
        /// this far away.
        AIMED: Defaulted<OrNone<Quantity<Len>>> = setting("aimed", OrNone(SIZE)).or("none");
    }

    /// Holds a part somewhere else than where its enemy declares it. Several shapes are keyframes.
    pose("pose", Keyed) takes [sphere, capsule] {
        /// Which part it is.
        PART: Required<Reference> = argument("part", Reference("part"));
        /// The frame on which it begins.
        FIRST: Required<Quantity<u16>> = argument("first frame", FRAME_NUMBER);
        /// The last frame that it covers, within the motion.
        LAST: Required<Quantity<u16>> = argument("last frame", FRAME_NUMBER);
    }

    /// Scales an enemy's forward travel in these frames, so that a leap lands on its target. The
    /// length is fixed when the swing commits.
    stretch("stretch", Once) includes [window] {
        /// How far short of the target it ends.
        SHORT: Defaulted<Quantity<Len>> = setting("short", SIZE).or("1");
        /// The furthest that these frames may take it.
        MOST: Defaulted<Quantity<Len>> = setting("most", SIZE).or("12");
    }

    /// Carries an enemy in a straight line to its target during these frames, downward too if it flies
    /// or leaps. The line is fixed when the swing commits. It takes the place of a `stretch`.
    dive("dive", Once) includes [window] {
        /// How far short of the target it ends.
        SHORT: Defaulted<Quantity<Len>> = setting("short", SIZE).or("1");
        /// The furthest forward that these frames may take it.
        MOST: Defaulted<Quantity<Len>> = setting("most", SIZE).or("25");
        /// How far above the target's feet its own end.
        ABOVE: Defaulted<Quantity<Len>> = setting("above", SIZE).or("0");
    }

    /// A player who begins the same move again in these frames plays the next motion of a combo. Leave
    /// that motion out of the class's moves, and it can be reached only in order.
    combo("combo", Keyed) includes [window] {
        /// The motion that follows.
        NEXT: Required<Reference> = argument("motion", Reference("motion"));
        /// The move that leads to it, for a combo that branches.
        ON: Optional<Text> = setting("on", NEW_NAME).optional("the move that was last begun");
    }

    /// Makes the motion a charge. A player who has let go of the button in these frames plays another
    /// motion, and so does one who holds it to the end of the last `release`.
    release("release", Keyed) includes [window] {
        /// The motion that is released.
        NEXT: Required<Reference> = argument("motion", Reference("motion"));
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
        /// How far the body moves up. It lifts only an enemy that has `flight` or `leaps`.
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

    /// Fills one of the body's own meters, as a reload does.
    refill("refill", Keyed) includes [cue] {
        /// Which meter it is.
        METER: Required<Reference> = argument("meter", Reference("meter"));
        /// The most points that it adds.
        POINTS: Optional<Quantity<i32>> = setting("points", points(1)).optional("all that fit");
        /// The meter that those points come out of, such as spare ammunition.
        FROM: Optional<Reference> = setting("from", Reference("meter")).optional("they are free");
    }

    /// Changes a player's class, as drawing another weapon does. Their health keeps its share, and each
    /// meter keeps its points, even while their class lacks it.
    change_class("become", Keyed) includes [cue] {
        /// The new class, which must be of the same faction.
        CLASS: Required<Reference> = argument("class", Reference("class"));
    }

    /// Raises dead players nearby.
    revive("revive", Keyed) includes [cue] {
        /// How far it reaches.
        RADIUS: Defaulted<Quantity<Len>> = setting("radius", SIZE).or("2");
        /// The share of their health that they get back.
        HEALTH: Defaulted<Quantity<u8>> = setting("health", percent(1..=100)).or("50");
    }
}
