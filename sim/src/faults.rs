//! Faults that can be planted in the simulation, to prove that the fairness observer counts them.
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

use crate::content::{Content, Motion};
use crate::hazard::Strike;
use crate::hit::{Attack, Outcome, Part, Stance, Victim};
use crate::id::BodyId;
use crate::math::{Len, Vec3};
use crate::player::Player;
use crate::shape::{Cylinder, Shape};
use crate::tick::Tick;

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
}

const SWELL: Len = Len::mm(100);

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
}

/// Runs `fight` with `fault` planted, and also gives the attacks whose result the fault changed.
pub fn with<T>(fault: Fault, fight: impl FnOnce() -> T) -> (T, BTreeSet<Case>) {
    PLANTED.set(Some(fault));
    let result = fight();
    PLANTED.set(None);
    _ = (EVADED.take(), PASSED.take(), EARLY.take());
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
    content: &Content,
    now: Tick,
) -> Stance {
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
    let is_changed = match fault {
        Fault::SwingOutlastsIFrames => {
            PASSED.with_borrow(|passed| passed.get(&(attack, me)).is_some_and(|at| *at < now))
        }
        // The simulation calls an overlap of under 1 mm a miss, but a screen shows it as a touch.
        Fault::LargerHitbox => {
            is_swing
                && !resized(strike.shape, -SWELL)
                    .touches(grown(player.cylinder(content), Len::mm(1)))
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
