//! The recent poses of one body, and where they put it at the view.

use std::f32::consts::TAU;

use aggro_protocol::pose::Pose;
use aggro_sim::content::Content;
use aggro_sim::level::Level;
use aggro_sim::tick::Tick;
use smallvec::SmallVec;

use crate::display::{Figure, Source};
use crate::platforms;
use crate::units::{self, Point};
use crate::velocity::Speedometer;

/// The most poses kept, which is more than a view that has not stalled can trail by.
const MAX_POSES: usize = 24;

#[derive(Default)]
pub(crate) struct Track {
    /// The poses, oldest first. The few that a sound link needs are stored inline, since every tick
    /// reads every track.
    poses: SmallVec<[Pose; 4]>,
    /// The first snapshot that lacked the body. It is shown until the view gets there.
    gone: Option<Tick>,
    /// Follows the newest poses. Its median trails them by about as much as the view does.
    speedometer: Speedometer,
}

/// The angle in radians at `share` of the short way between two angles in 1/256 of a turn.
fn ease(from: u8, to: u8, share: f32) -> f32 {
    (f32::from(from) + f32::from(to.wrapping_sub(from) as i8) * share) * (TAU / 256.0)
}

fn point(pose: &Pose) -> Point {
    pose.at.map(|centimetres| centimetres as f32 / 100.0)
}

impl Track {
    pub fn push(&mut self, pose: &Pose, level: &Level) {
        self.gone = None;
        if self.poses.last().is_none_or(|newest| newest.tick < pose.tick) {
            if self.poses.len() == MAX_POSES {
                self.poses.remove(0);
            }
            self.poses.push(*pose);
            let aboard = platforms::aboard(point(pose), pose.state.platform, level, pose.tick);
            self.speedometer.note(aboard, pose.tick);
        }
    }

    pub fn miss(&mut self, snapshot: Tick) {
        self.gone.get_or_insert(snapshot);
    }

    /// Where the newest pose has the body.
    pub fn newest(&self) -> Option<Point> {
        self.poses.last().map(point)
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
            self.speedometer = Speedometer::default();
        }
        while self.poses.get(1).is_some_and(|next| next.tick <= view) {
            self.poses.remove(0);
            if self.poses.len() <= 2 {
                self.poses.shrink_to_fit();
            }
        }
    }

    /// The body at `view`, or as far toward that as it is known, if the pose that it starts from is
    /// no older than `since`. Call [`trim`](Track::trim) first.
    #[inline(always)]
    pub fn figure(&self, view: Tick, since: Tick, content: &Content) -> Option<Figure> {
        let from = self.poses.first().filter(|from| (since..=view).contains(&from.tick))?;
        let (to, tick) = self.poses.get(1).map_or((from, from.tick), |to| (to, view));
        let share = tick.since(from.tick) as f32 / to.tick.since(from.tick).max(1) as f32;
        let place =
            (units::lerp(point(from), point(to), share), ease(from.facing, to.facing, share));
        // A motion's start is exact, so what came with it shows from that tick.
        let has_begun = (to.state.playing)
            .is_some_and(|next| next.start <= tick && Some(next) != from.state.playing);
        let state = if has_begun { &to.state } else { &from.state };
        let aim = |pose: &Pose| Some(pose.state.aim?.wrapping_add(pose.facing));
        let aim = aim(from).zip(aim(to)).map(|(from, to)| ease(from, to, share));
        Some(Figure { aim, ..Figure::new(from.id, state, place, tick, Source::Remote, content) })
    }
}
