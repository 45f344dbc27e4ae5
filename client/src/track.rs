//! The recent poses of one body, and where they put it at the view.

use std::f32::consts::TAU;

use aggro_protocol::pose::{Pose, State};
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

/// The part of a pose that differs from one snapshot to the next.
#[derive(Clone, Copy)]
struct Sample {
    tick: Tick,
    position: Point,
    /// The facing and the aim, in 1/256 of a turn.
    facing: u8,
    aim: Option<u8>,
    /// Whether the pose's state differs from that of the pose before.
    is_changed: bool,
}

/// Every tick reads every track, so all that a sound link needs is stored inline.
#[derive(Default)]
pub(crate) struct Track {
    /// The poses, oldest first.
    poses: SmallVec<[Sample; 6]>,
    /// The state of the first pose, and of each later one that is changed. None has an aim.
    states: SmallVec<[State; 3]>,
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
    #[inline]
    pub fn push(&mut self, pose: &Pose, level: &Level) {
        self.gone = None;
        if self.poses.last().is_some_and(|newest| newest.tick >= pose.tick) {
            return;
        }
        if self.poses.len() == MAX_POSES {
            self.drop_oldest();
        }
        let (Pose { tick, facing, .. }, state) = (*pose, State { aim: None, ..pose.state });
        let is_changed = self.states.last() != Some(&state);
        if is_changed {
            self.states.push(state);
        }
        let position = pose.at.map(|centimetres| centimetres as f32 / 100.0);
        let aim = pose.state.aim.map(|aim| aim.wrapping_add(facing));
        self.poses.push(Sample { tick, position, facing, aim, is_changed });
        self.speedometer.note(platforms::aboard(position, state.platform, level, tick), tick);
    }

    /// Drops the first of at least two poses.
    fn drop_oldest(&mut self) {
        self.poses.remove(0);
        if self.poses[0].is_changed {
            self.states.remove(0);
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
    #[inline]
    pub fn trim(&mut self, view: Tick) {
        if self.gone.is_some_and(|gone| gone <= view) {
            self.poses.clear();
            self.states.clear();
            self.speedometer = Speedometer::default();
        }
        while self.poses.get(1).is_some_and(|next| next.tick <= view) {
            self.drop_oldest();
        }
    }

    /// Writes the body at `view` to `figure`, or as far toward that as it is known, if the pose that it
    /// starts from is no older than `since`. Says whether it did. Call [`trim`](Track::trim) first.
    #[inline(always)]
    pub fn show(
        &self,
        id: BodyId,
        (since, view): (Tick, Tick),
        content: &Content,
        figure: &mut Option<Figure>,
    ) -> bool {
        let (from, to, tick) = match self.poses.as_slice() {
            [from, ..] if !(since..=view).contains(&from.tick) => return false,
            [] => return false,
            [only] => (only, only, only.tick),
            [from, to, ..] => (from, to, view),
        };
        let share = tick.since(from.tick) as f32 / to.tick.since(from.tick).max(1) as f32;
        let place =
            (units::lerp(from.position, to.position, share), ease(from.facing, to.facing, share));
        // A motion's start is exact, so what came with it shows from that tick.
        let has_begun = |old: &State, new: &State| {
            new.playing.is_some_and(|next| next.start <= tick && Some(next) != old.playing)
        };
        let state = match self.states.as_slice() {
            [old, new, ..] if to.is_changed && has_begun(old, new) => new,
            states => &states[0],
        };
        let aim = from.aim.zip(to.aim).map(|(from, to)| ease(from, to, share));
        *figure =
            Some(Figure { aim, ..Figure::new(id, state, place, tick, Source::Remote, content) });
        true
    }
}
