//! The recent poses of one body, and where they put it at the view.

use std::f32::consts::TAU;
use std::num::NonZeroU32;

use aggro_protocol::pose::{Pose, Row, State};
use aggro_sim::content::Content;
use aggro_sim::id::BodyId;
use aggro_sim::level::Level;
use aggro_sim::tick::Tick;
use smallvec::SmallVec;

use crate::display::{Figure, Source};
use crate::platforms;
use crate::units::{self, Point};
use crate::velocity::Speedometer;

/// The most poses kept, which is more than a view that has not stalled can trail by.
const MAX_POSES: usize = 24;
/// The poses that a view on a sound link can trail by.
const INLINE_POSES: usize = 6;

/// The part of a pose that differs from one snapshot to the next.
#[derive(Clone, Copy)]
struct Sample {
    tick: Tick,
    position: Point,
    /// The facing and the aim, in 1/256 of a turn.
    facing: u8,
    aim: Option<u8>,
    /// The pose's state, if that differs from the one before and this is not the oldest pose.
    change: Option<Slot>,
}

/// A place in [`Changes`], counting from 1.
#[derive(Clone, Copy)]
struct Slot(NonZeroU32);

/// The states that the view has yet to reach, of all tracks. Few bodies have one at a time, so keeping
/// them here makes each track smaller.
#[derive(Default)]
pub(crate) struct Changes {
    states: Vec<State>,
    free: Vec<Slot>,
}

impl Changes {
    fn insert(&mut self, state: State) -> Slot {
        if let Some(slot) = self.free.pop() {
            self.states[slot.0.get() as usize - 1] = state;
            return slot;
        }
        let slot = Slot(NonZeroU32::MIN.saturating_add(self.states.len() as u32));
        self.states.push(state);
        // Every slot may be freed, and that must not allocate.
        self.free.reserve(self.states.capacity());
        slot
    }

    #[inline]
    fn get(&self, slot: Slot) -> &State {
        &self.states[slot.0.get() as usize - 1]
    }
}

/// Every tick reads every track, so all that a sound link needs is stored inline.
#[derive(Default)]
pub(crate) struct Track {
    /// The poses, oldest first.
    poses: SmallVec<[Sample; INLINE_POSES]>,
    /// The state of the oldest pose, without its aim.
    state: State,
    /// The snapshot that brought the state of the newest pose.
    stated: Tick,
    /// The first snapshot that lacked the body. It is shown until the view gets there.
    gone: Option<Tick>,
    /// Follows the newest poses. Its median trails them by about as much as the view does.
    speedometer: Speedometer,
}

/// The angle in radians at `share` of the short way between two angles in 1/256 of a turn.
fn ease(from: u8, to: u8, share: f32) -> f32 {
    (f32::from(from) + f32::from(to.wrapping_sub(from) as i8) * share) * (TAU / 256.0)
}

impl Track {
    #[inline(always)]
    pub fn push(&mut self, Row { pose, stated, .. }: &Row, level: &Level, changes: &mut Changes) {
        self.gone = None;
        if self.poses.last().is_some_and(|newest| newest.tick >= pose.tick) {
            return;
        }
        let position = self.note(pose, *stated, changes);
        let aboard = platforms::aboard(position, pose.state.platform, level, pose.tick);
        self.speedometer.note(aboard, pose.tick);
    }

    /// Keeps a pose that is newer than the rest, and gives its position.
    #[inline(always)]
    pub fn note(&mut self, pose: &Pose, stated: Tick, changes: &mut Changes) -> Point {
        if self.poses.spilled() {
            self.make_room(changes);
        }
        let is_known = std::mem::replace(&mut self.stated, stated) == stated && !self.is_empty();
        let change = if is_known { None } else { self.note_state(&pose.state, changes) };
        let (Pose { tick, facing, .. }, aim) = (*pose, pose.state.aim);
        let position = pose.at.map(|centimetres| centimetres as f32 / 100.0);
        let aim = aim.map(|aim| aim.wrapping_add(facing));
        self.poses.push(Sample { tick, position, facing, aim, change });
        position
    }

    /// Keeps the state of a new pose, and gives its slot if it differs from the one before.
    fn note_state(&mut self, state: &State, changes: &mut Changes) -> Option<Slot> {
        let state = State { aim: None, ..*state };
        if self.poses.is_empty() {
            self.state = state;
        }
        let newest = self.poses.iter().rev().find_map(|pose| pose.change);
        let is_changed = *newest.map_or(&self.state, |slot| changes.get(slot)) != state;
        is_changed.then(|| changes.insert(state))
    }

    /// Holds the poses of a stalled view to their limit, and stores them inline again after the stall.
    #[cold]
    fn make_room(&mut self, changes: &mut Changes) {
        if self.poses.len() == MAX_POSES {
            self.drop_oldest(changes);
        } else if self.poses.len() <= INLINE_POSES / 2 {
            self.poses.shrink_to_fit();
        }
    }

    /// Drops the first of at least two poses.
    #[inline]
    fn drop_oldest(&mut self, changes: &mut Changes) {
        self.poses.remove(0);
        if let Some(slot) = self.poses[0].change.take() {
            self.state = *changes.get(slot);
            changes.free.push(slot);
        }
    }

    pub fn miss(&mut self, snapshot: Tick) {
        self.gone.get_or_insert(snapshot);
    }

    /// Where the newest pose has the body.
    pub fn newest(&self) -> Option<Point> {
        self.poses.last().map(|pose| pose.position)
    }

    /// The body's velocity, if that is known. A body that has run out of poses stands still.
    #[inline]
    pub fn velocity(&self) -> Option<Point> {
        if self.poses.len() == 1 { Some([0.0; 3]) } else { self.speedometer.read() }
    }

    pub fn is_empty(&self) -> bool {
        self.poses.is_empty()
    }

    /// Drops what no view from `view` on can need.
    #[inline(always)]
    pub fn trim(&mut self, view: Tick, changes: &mut Changes) {
        if self.gone.is_some_and(|gone| gone <= view) && !self.poses.is_empty() {
            changes.free.extend(self.poses.iter().filter_map(|pose| pose.change));
            self.poses.clear();
            self.speedometer = Speedometer::default();
        }
        while self.poses.get(1).is_some_and(|next| next.tick <= view) {
            self.drop_oldest(changes);
        }
    }

    /// The body at `view`, or as far toward that as it is known, if the pose that it starts from is no
    /// older than `since`. Call [`trim`](Track::trim) first.
    #[inline(always)]
    pub fn at<'a>(&'a self, since: Tick, view: Tick, changes: &'a Changes) -> Option<Moment<'a>> {
        let (from, to, tick) = match self.poses.as_slice() {
            [from, ..] if from.tick < since || view < from.tick => return None,
            [] => return None,
            [only] => (only, only, only.tick),
            [from, to, ..] => (from, to, view),
        };
        let share = tick.since(from.tick) as f32 / to.tick.since(from.tick).max(1) as f32;
        // A motion's start is exact, so what came with it shows from that tick.
        let has_begun = |new: &&State| {
            new.playing.is_some_and(|next| next.start <= tick && Some(next) != self.state.playing)
        };
        let next = to.change.map(|slot| changes.get(slot));
        Some(Moment {
            state: next.filter(has_begun).unwrap_or(&self.state),
            tick,
            position: units::lerp(from.position, to.position, share),
            facing: ease(from.facing, to.facing, share),
            aim: from.aim.zip(to.aim).map(|(from, to)| ease(from, to, share)),
        })
    }
}

/// A tracked body at one tick.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub state: &'a State,
    pub tick: Tick,
    pub position: Point,
    pub facing: f32,
    aim: Option<f32>,
}

impl Moment<'_> {
    #[inline(always)]
    pub fn figure(self, id: BodyId, content: &Content) -> Figure {
        let Moment { state, tick, position, facing, aim } = self;
        Figure { aim, ..Figure::new(id, state, (position, facing), tick, Source::Remote, content) }
    }
}

#[cfg(test)]
mod tests {
    use aggro_sim::id::EnemyId;

    use super::*;

    #[test]
    fn each_state_shows_from_its_tick_and_gives_back_its_slot() {
        let (content, id) = (Content::default(), BodyId::Enemy(EnemyId(0)));
        let (mut track, mut changes) = (Track::default(), Changes::default());
        let health = |tick: u32| (tick / 2) as i32;
        for tick in 0..100 {
            let state = State { health: health(tick), ..State::default() };
            let pose = Pose { id, tick: Tick(tick), at: [0; 3], facing: 0, state };
            track.note(&pose, Tick(tick / 2), &mut changes);
            // The view stalls for longer than a track holds, and then follows six ticks behind.
            let Some(view) = tick.checked_sub(6).filter(|view| *view > 40) else { continue };
            track.trim(Tick(view), &mut changes);
            let moment = track.at(Tick(0), Tick(view), &changes).unwrap();
            assert_eq!(moment.figure(id, &content).health, health(view));
        }
        track.miss(Tick(100));
        track.trim(Tick(100), &mut changes);
        assert!(changes.free.len() == changes.states.len() && changes.states.len() < MAX_POSES);
    }
}
