//! Faults that can be planted in the simulation, to prove that the observer and the swarm find them.
//!
//! This module and its call sites exist only under `--cfg aggro_faults`, which `.ci/faults` sets. No
//! feature or setting reaches it, and a release build, the SDK and the programs refuse that flag.
//!
//! Each fault keeps its own list of the attacks whose result it changed. A fault and its list belong
//! to one thread, on which a test runs the clients and the room alike.

#[cfg(not(debug_assertions))]
compile_error!("planted faults are for tests, and must not be in a release build");

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use crate::content::{Build, Content, Motion};
use crate::controller::Ground;
use crate::hazard::{Approach, Strike};
use crate::hit::{Attack, Blow, Outcome, Part, Stance, Victim};
use crate::id::BodyId;
use crate::math::{Angle, Len, Vec3};
use crate::player::Player;
use crate::shape::{Cylinder, Shape};
use crate::tick::Tick;
use crate::timeline::Touch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    KillingBlowThroughIFrames,
    AnyBlowThroughIFrames,
    /// I-frames begin one tick late, and end one tick early.
    ShortIFrames,
    /// A swing that first touches during i-frames is not spent, and hits when they end.
    SwingOutlastsIFrames,
    GuardIgnored,
    ParryIgnored,
    /// Enemies' hitboxes reach [`SWELL`] further than they are shown.
    LargerHitbox,
    /// Enemies' hitboxes are live one frame before they are shown.
    EarlierHitbox,
    /// Rendered frames show the enemies far from where the ticks have them.
    EnemiesDrawnAside,
    /// A third of players' swings do nothing, and the client announces nothing of them.
    StrikeDoesNothing,
    /// A third of players' swings do nothing, although the client announces them as hits.
    StrikeDropped,
    /// Enemies' swings and zones pass through walls.
    BlowThroughWall,
    /// Enemies' rays are [`SWELL`] thicker than they are shown.
    ThickerRay,
    /// Zones reach [`SWELL`] further than they are shown.
    LargerZone,
    /// A zone hurts as soon as it shows.
    ZoneUnwarned,
    /// A zone rests for half of its period.
    ZoneTooOften,
    /// The hitboxes of an enemy in the air are [`SINK`] lower than they are shown.
    LowerDive,
    /// Players' shots pass through walls.
    RayThroughWall,
    /// The server lands each shot that it rewinds on its enemy's first part.
    RayOnFirstPart,
    /// The hit test, on screen and on the server alike, leaves each part where its enemy declares it.
    PosesIgnored,
    /// An image leaves out the orders that are on their way to enemies.
    ImageForgetsOrders,
    /// An image leaves out who has dealt each enemy its damage.
    ImageForgetsShares,
    ImageForgetsZones,
    /// A resumed room numbers its events from 1.
    FeedNumbersAnew,
    /// The enemies of a resumed room lose sight of their targets at once.
    NoOneAwaited,
    /// An attack that was under way in a save harms the players who come back.
    ResumedAttackHarms,
    /// A client tells its game each message that a resumed room repeats.
    MessageToldTwice,
    /// A client does not send again the messages that a resumed room has forgotten.
    MessageNotSentAgain,
}

const SWELL: Len = Len::mm(100);
const SINK: Len = Len::metres(1);

/// An attack and its victim.
pub type Case = (Attack, BodyId);

thread_local! {
    static PLANTED: Cell<Option<Fault>> = const { Cell::new(None) };
    static CHANGED: RefCell<BTreeSet<Case>> = const { RefCell::new(BTreeSet::new()) };
    /// The players' strikes that have been shown meeting an enemy's i-frames.
    static EVADED: RefCell<BTreeSet<Case>> = const { RefCell::new(BTreeSet::new()) };
    /// The first tick at which each swing was passed over. A mirror lives a tick after its client has
    /// lived later ones, so the order of the calls says nothing.
    static PASSED: RefCell<BTreeMap<Case, Tick>> = const { RefCell::new(BTreeMap::new()) };
    /// The attacks that were made live early, each with that tick.
    static EARLY: RefCell<BTreeSet<(Attack, Tick)>> = const { RefCell::new(BTreeSet::new()) };
    /// The zones' hits that came before their time, each with where its victim stood.
    static MISTIMED: RefCell<Vec<(Attack, Vec3)>> = const { RefCell::new(Vec::new()) };
}

/// Runs `fight` with `fault` planted, and also gives the attacks whose result the fault changed.
pub fn with<T>(fault: Fault, fight: impl FnOnce() -> T) -> (T, BTreeSet<Case>) {
    PLANTED.set(Some(fault));
    let result = fight();
    PLANTED.set(None);
    _ = (EVADED.take(), PASSED.take(), EARLY.take(), MISTIMED.take());
    (result, CHANGED.take())
}

pub fn is(fault: Fault) -> bool {
    PLANTED.get() == Some(fault)
}

fn grown(body: Cylinder, by: Len) -> Cylinder {
    Cylinder {
        feet: body.feet - Vec3::up(by),
        radius: body.radius + by,
        height: body.height + by * 2,
    }
}

/// Whether `shape` is plainly inside `body`, and does not just graze it.
fn is_deep(shape: Shape, body: Cylinder) -> bool {
    shape.touches(grown(body, Len::mm(-2)))
}

fn resized(mut shape: Shape, by: Len) -> Shape {
    let (Shape::Sphere { radius, .. } | Shape::Capsule { radius, .. } | Shape::Arc { radius, .. }) =
        &mut shape;
    *radius = *radius + by;
    shape
}

/// The frame whose hitboxes a wielder uses at `now`, in place of `frame`.
pub(crate) fn frame(by: BodyId, motion: &Motion, start: Tick, frame: u16, now: Tick) -> u16 {
    let coming = motion.hitboxes.iter().find(|hitbox| hitbox.frames.first == frame + 1);
    match coming.filter(|_| is(Fault::EarlierHitbox) && by.enemy().is_some()) {
        Some(hitbox) => {
            let attack = Attack { by, start, part: Part::Group(hitbox.group) };
            EARLY.with_borrow_mut(|early| early.insert((attack, now)));
            frame + 1
        }
        None => frame,
    }
}

/// The hitbox that a wielder uses in place of `shape`.
pub(crate) fn shape(by: BodyId, shape: Shape) -> Shape {
    if is(Fault::LargerHitbox) && by.enemy().is_some() { resized(shape, SWELL) } else { shape }
}

/// Whether a swing of the player's own enemy passes over them without being spent.
pub(crate) fn passes_over(strike: &Strike, player: &Player, content: &Content, now: Tick) -> bool {
    let passes = is(Fault::SwingOutlastsIFrames)
        && Stance::of(&player.body, content, now).invulnerable
        && is_deep(strike.shape, player.cylinder(content));
    if passes {
        let case = (strike.blow.attack, BodyId::Player(player.id));
        PASSED.with_borrow_mut(|passed| _ = passed.entry(case).or_insert(now));
    }
    passes
}

/// The stance in which `strike` meets the player, in place of the `honest` one.
pub(crate) fn stance(
    honest: Stance,
    strike: &Strike,
    player: &Player,
    ground: Ground,
    now: Tick,
) -> Stance {
    let content = ground.content;
    let Some(fault) = PLANTED.get() else { return honest };
    let (attack, me) = (strike.blow.attack, BodyId::Player(player.id));
    let trial = |stance| {
        let (mut body, build) = (player.body.clone(), player.build(content));
        let bearing = strike.approach.bearing(body.position());
        let gear = &player.gear;
        let (verdict, _) = Victim { body: &mut body, build, content, stance, floor: 0, gear, now }
            .suffer(&strike.blow, bearing);
        (verdict.outcome, body.is_alive())
    };
    let exposed = Stance { invulnerable: false, ..honest };
    let is_edge = || {
        let is_safe = |tick| Stance::of(&player.body, content, tick).invulnerable;
        player.body.playing.is_some_and(|playing| playing.start == now) || !is_safe(now + 1)
    };
    let planted = match fault {
        Fault::KillingBlowThroughIFrames if !trial(exposed).1 => exposed,
        Fault::AnyBlowThroughIFrames => exposed,
        Fault::ShortIFrames if is_edge() => exposed,
        Fault::GuardIgnored => Stance { guard: None, ..honest },
        Fault::ParryIgnored => Stance { parrying: false, ..honest },
        _ => honest,
    };

    let (outcome, is_swing) = (trial(planted).0, matches!(attack.part, Part::Group(_)));
    // The simulation calls an overlap of under 1 mm a miss, but a screen shows it as a touch.
    let misses = |shape: Shape| !shape.touches(grown(player.cylinder(content), Len::mm(1)));
    let is_changed = match fault {
        Fault::SwingOutlastsIFrames => {
            PASSED.with_borrow(|passed| passed.get(&(attack, me)).is_some_and(|at| *at < now))
        }
        Fault::LargerHitbox => is_swing && misses(resized(strike.shape, -SWELL)),
        Fault::ThickerRay | Fault::LargerZone => {
            is_swollen(strike) && misses(resized(strike.shape, -SWELL))
        }
        Fault::LowerDive => {
            is_swing
                && matches!(strike.approach, Approach::From { feet, .. } if feet.y > SINK)
                && misses(strike.shape.placed(Vec3::up(SINK), Angle::ZERO))
        }
        Fault::BlowThroughWall => matches!(strike.approach, Approach::From { feet, .. } if {
            let [from, to] = [feet, player.position()].map(|at| at + Vec3::up(Len::metres(1)));
            is_walled(from, to, ground)
        }),
        Fault::ZoneUnwarned | Fault::ZoneTooOften => {
            MISTIMED.with_borrow(|hits| hits.contains(&(attack, player.position())))
        }
        Fault::EarlierHitbox => EARLY.with_borrow(|early| early.contains(&(attack, now))),
        Fault::EnemiesDrawnAside => is_swing,
        _ => outcome != trial(honest).0,
    };
    if is_changed && matches!(outcome, Outcome::Hit | Outcome::Guarded) {
        CHANGED.with_borrow_mut(|changed| changed.insert((attack, me)));
    }
    planted
}

/// Whether enemies ignore this attack.
pub fn swallows(attack: Attack) -> bool {
    (is(Fault::StrikeDoesNothing) || is(Fault::StrikeDropped))
        && attack.by.player().is_some()
        && matches!(attack.part, Part::Group(_))
        && attack.start.0.is_multiple_of(3)
}

/// Notes that a client's screen shows a strike on an enemy's `body`, and says whether the client
/// keeps quiet about it.
pub fn hushes(case: Case, shape: Shape, body: Cylinder, evades: bool) -> bool {
    if !swallows(case.0) {
        return false;
    }
    if evades {
        EVADED.with_borrow_mut(|evaded| evaded.insert(case));
    } else if is_deep(shape, body) && !EVADED.with_borrow(|evaded| evaded.contains(&case)) {
        CHANGED.with_borrow_mut(|changed| changed.insert(case));
    }
    is(Fault::StrikeDoesNothing)
}

/// The hitbox that a wielder whose feet are at `position` uses in place of `shape`.
pub(crate) fn sunk(shape: Shape, position: Vec3) -> Shape {
    let is_sunk = is(Fault::LowerDive) && position.y > SINK;
    if is_sunk { shape.placed(Vec3::up(-SINK), Angle::ZERO) } else { shape }
}

fn is_swollen(strike: &Strike) -> bool {
    (is(Fault::ThickerRay) && strike.ray.is_some())
        || (is(Fault::LargerZone) && matches!(strike.blow.attack.part, Part::Zone { .. }))
}

/// The ray or the zone that meets a player in place of `strike`.
pub(crate) fn swollen(strike: Strike) -> Strike {
    let by = if is_swollen(&strike) { SWELL } else { Len::ZERO };
    Strike { shape: resized(strike.shape, by), ..strike }
}

/// Whether a zone hits at `now`, although it is not armed or is still resting.
pub(crate) fn is_early(armed: Tick, rests_until: Tick, every: u16, now: Tick) -> bool {
    (is(Fault::ZoneUnwarned) && rests_until <= now)
        || (is(Fault::ZoneTooOften) && armed.max(rests_until - u32::from(every / 2)) <= now)
}

/// Notes a zone's hit on the player whose feet are at `feet`.
pub(crate) fn note_timing(attack: Attack, feet: Vec3, is_honest: bool) {
    if !is_honest {
        MISTIMED.with_borrow_mut(|hits| hits.push((attack, feet)));
    }
}

pub(crate) fn ignores_walls(attack: Attack) -> bool {
    match (attack.by, attack.part) {
        (BodyId::Enemy(_), Part::Group(_) | Part::Zone { .. }) => is(Fault::BlowThroughWall),
        (BodyId::Player(_), Part::Shot(_)) => is(Fault::RayThroughWall),
        _ => false,
    }
}

/// Whether a wall lies between two points, and not within [`SWELL`] of either or of the line's side.
fn is_walled(from: Vec3, to: Vec3, ground: Ground) -> bool {
    [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().all(|(x, z)| {
        let aside = Vec3::ground(x, z).with_length(SWELL);
        !ground.level.sees(from + aside, to + aside, ground.gates)
    })
}

/// Notes a player's shot that lands on a body.
pub(crate) fn note_landing(strike: &Strike, touch: Touch, ground: Ground) {
    let (from, to, _) = strike.shape.rod();
    let reached = from + (to - from).with_length(Len::metres(1).scaled(touch.depth.into(), 100));
    if is(Fault::RayThroughWall) && is_walled(from, reached, ground) {
        CHANGED.with_borrow_mut(|changed| changed.insert((strike.blow.attack, touch.body)));
    }
}

/// The blow that the server sends to a body of this `build`, in place of the one that it rewound.
pub fn rewound(blow: Blow, body: BodyId, build: &Build) -> Blow {
    let first = build.parts.first().map(|part| part.id);
    if !is(Fault::RayOnFirstPart)
        || !matches!(blow.attack.part, Part::Shot(_))
        || blow.part == first
    {
        return blow;
    }
    CHANGED.with_borrow_mut(|changed| changed.insert((blow.attack, body)));
    Blow { part: first, ..blow }
}
