//! Every body's pose, and which of them each player is shown.

use aggro_protocol::pose::{Pose, Row};
use aggro_protocol::table::{MAX_ROWS, URGENT};
use aggro_protocol::uplink::Focus;
use aggro_sim::id::{BodyId, PlayerId};
use aggro_sim::level::Gates;
use aggro_sim::math::{Len, Vec3};
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};

use crate::combat::Combat;
use crate::connections::{Connections, Seat, Spectator};
use crate::context::Context;
use crate::grid::Grid;
use crate::nearest::{Viewpoint, squared_centimetres};
use crate::timelines::Timelines;

/// A client that has gone quiet gets one snapshot in this many ticks.
const QUIET_TICKS: u32 = 15;
/// The weight of a body at the player's feet. One that is after the player has as much again.
const NEAREST: u32 = 4096;
/// No crowd hides the enemies of a kind that has at most this many in the room.
const FEW: u32 = 8;

/// A body's weight at this squared distance. It halves at 8 m, and falls with the square beyond.
fn nearness(apart: u64) -> u32 {
    1 + NEAREST * 640_000 / u32::try_from(640_000 + apart).unwrap_or(u32::MAX)
}

fn is_listening(heard: Tick, now: Tick) -> bool {
    now.since(heard) <= TICKS_PER_SECOND || now.0.is_multiple_of(QUIET_TICKS)
}

/// Clears each bit that is set, and gives their numbers in order.
fn take_marks(marks: &mut [u64]) -> impl Iterator<Item = usize> {
    marks.iter_mut().enumerate().flat_map(|(at, word)| {
        std::iter::from_fn(move || {
            let bit = (*word != 0).then(|| word.trailing_zeros())?;
            *word &= *word - 1;
            Some(64 * at + bit as usize)
        })
    })
}

#[derive(Default)]
pub(crate) struct Snapshots {
    poses: Vec<Pose>,
    grid: Grid,
    /// Each player with the index of a pose that they master or that targets them, in that order.
    ties: Vec<(PlayerId, u32)>,
    /// How many enemies there are of each kind, when there are more bodies than a player is shown.
    census: Vec<u32>,
    /// Every body as a scripted room began. Its players, unlike any client, act before the first snapshot.
    opening: Vec<Pose>,
}

impl Snapshots {
    /// Every body as of the last snapshot, in order of id.
    pub fn poses(&self) -> &[Pose] {
        &self.poses
    }

    /// The poses within a squared `range` of `eye`, in no particular order.
    pub fn near(&self, eye: Viewpoint, range: u64) -> impl Iterator<Item = &Pose> {
        self.grid.within(eye, range).map(|index| &self.poses[index])
    }

    /// What a scripted player sees of the bodies that they do not run.
    pub fn seen(&self) -> &[Pose] {
        if self.poses.is_empty() { &self.opening } else { &self.poses }
    }

    /// Shows scripted players every body, and tells no enemy anything.
    pub fn gather_opening(&mut self, timelines: &Timelines, cx: &Context) {
        self.gather(timelines, cx);
        self.opening = std::mem::take(&mut self.poses);
        self.grid = Grid::default();
        self.ties.clear();
    }

    pub fn gather(&mut self, timelines: &Timelines, cx: &Context) {
        self.poses.clear();
        for seat in timelines.connections.seats() {
            let (player, mirror) = (seat.player(), seat.timeline());
            let tick = mirror.map_or(cx.now, |timeline| timeline.tick().min(cx.now));
            let (id, class) = (BodyId::Player(seat.id()), player.class.0.into());
            let position = player.position_at(cx.stage.level(), tick);
            let mut pose = Pose::of(id, class, &player.body, position, tick);
            pose.state.platform = player.platform();
            pose.state.master = mirror.map(|_| seat.id());
            self.poses.push(pose);
        }
        // The server's own enemies are most of a large room's, and are in order already.
        let own = timelines.leases.server_agents().iter().size_hint().0;
        let mut mastered = Vec::with_capacity(timelines.leases.len().saturating_sub(own));
        for (master, agents) in timelines.agent_sets().filter(|(master, _)| master.is_some()) {
            mastered.extend(agents.iter().map(|(agent, _)| (agent.id, master, agent)));
        }
        mastered.sort_unstable_by_key(|(enemy, ..)| *enemy);
        let mut mastered = mastered.into_iter().peekable();
        for (own, _) in timelines.leases.server_agents().iter() {
            while let Some((_, master, agent)) = mastered.next_if(|(enemy, ..)| *enemy < own.id) {
                self.poses.push(Pose::of_enemy(agent, master, &cx.stage));
            }
            self.poses.push(Pose::of_enemy(own, None, &cx.stage));
        }
        self.poses
            .extend(mastered.map(|(_, master, agent)| Pose::of_enemy(agent, master, &cx.stage)));

        self.grid.fill(self.poses.iter().map(Viewpoint::of));
        self.ties.clear();
        for (index, Pose { state, .. }) in (0..).zip(&self.poses) {
            let target =
                state.target.and_then(BodyId::player).filter(|it| Some(*it) != state.master);
            self.ties.extend(state.master.into_iter().chain(target).map(|player| (player, index)));
        }
        self.ties.sort_unstable();
        if self.poses.len() > MAX_ROWS {
            self.census.clear();
            self.census.resize(cx.stage.content().kinds.rows().len(), 0);
            for pose in self.poses.iter().filter(|pose| pose.id.enemy().is_some()) {
                self.census[usize::from(pose.state.kind)] += 1;
            }
        }
    }

    /// Whether a body is a player, or one of a few of its kind, such as a boss among its adds.
    fn stands_out(&self, pose: &Pose) -> bool {
        pose.id.player().is_some() || self.census[usize::from(pose.state.kind)] <= FEW
    }

    pub fn send(&self, combat: &Combat, connections: &mut Connections, cx: &mut Context) {
        let (now, range) = (cx.now, squared_centimetres(cx.settings.interest));
        let mut shown = Vec::with_capacity(self.poses.len().min(4 * MAX_ROWS));
        let mut marks = vec![0; self.poses.len().div_ceil(64)];
        for index in 0..connections.seats().len() {
            let seat = &connections.seats()[index];
            if seat.last_heard().is_some_and(|heard| is_listening(heard, now)) {
                shown.clear();
                self.select(seat, combat, range, &mut marks, &mut shown);
                connections.transmit(seat.id(), &shown, cx);
            }
        }
    }

    /// Shows each spectator every player, and the enemies around their focus.
    pub fn send_to_spectators(
        &self,
        gates: Gates,
        connections: &mut Connections,
        cx: &mut Context,
    ) {
        let (range, mut shown) = (squared_centimetres(cx.settings.interest), Vec::new());
        for index in 0..connections.spectators().len() {
            let spectator = &mut connections.spectators_mut()[index];
            if !spectator.last_heard().is_some_and(|heard| is_listening(heard, cx.now)) {
                continue;
            }
            let (followed, eye) = (self.follow(spectator), Viewpoint::at(spectator.eye));
            shown.clear();
            shown.extend(self.poses.iter().filter_map(|pose| match eye.apart(pose) {
                _ if Some(pose.id) == followed => Some((pose, URGENT)),
                apart if apart > range && pose.id.enemy().is_some() => None,
                apart => Some((pose, nearness(apart))),
            }));
            self.thin(&mut shown, spectator.shown());
            connections.transmit_to_spectator(index, &shown, gates, cx);
        }
    }

    /// Moves a spectator's eye to their focus, and gives the body that it rests on. With no such
    /// body in the room, the eye stays where it was.
    fn follow(&self, spectator: &mut Spectator) -> Option<BodyId> {
        let players = self.poses.iter().take_while(|pose| pose.id.player().is_some());
        let pose = match spectator.focus() {
            Focus::Party => {
                players.min_by_key(|it| (it.state.health <= 0, it.state.master.is_none()))?
            }
            Focus::Body(id) => {
                &self.poses[self.poses.binary_search_by_key(&id, |it| it.id).ok()?]
            }
            Focus::Place(place) => {
                let [x, z] =
                    place.map(|axis| Len::metres(axis.into()).clamp(-Len::WORLD, Len::WORLD));
                spectator.eye = Vec3::new(x, Len::ZERO, z);
                return None;
            }
        };
        spectator.eye = pose.position();
        Some(pose.id)
    }

    /// The poses that a player is shown, in order of id, each with its weight. `marks` has a
    /// clear bit for each pose, and is left so.
    fn select<'p>(
        &'p self,
        seat: &Seat,
        combat: &Combat,
        range: u64,
        marks: &mut [u64],
        shown: &mut Vec<(&'p Pose, u32)>,
    ) {
        let (me, eye) = (BodyId::Player(seat.id()), Viewpoint::at(seat.player().position()));
        let agents = seat.agents();
        let runs = |enemy| agents.is_some_and(|own| own.is_granted(enemy));
        let ties = &self.ties[self.ties.partition_point(|(player, _)| *player < seat.id())..];
        let ties = ties.iter().take_while(|(player, _)| *player == seat.id());
        let candidates = self.grid.within(eye, range).chain(ties.map(|(_, index)| *index as usize));
        candidates.for_each(|index| marks[index / 64] |= 1 << (index % 64));
        for pose in take_marks(marks).map(|index| &self.poses[index]) {
            let apart = eye.apart(pose);
            let is_mine = pose.state.master == Some(seat.id());
            let weight = match pose.id {
                id if id == me => continue,
                BodyId::Enemy(enemy) if is_mine && runs(enemy) => continue,
                _ if is_mine || pose.state.target == Some(me) => nearness(apart) + NEAREST,
                _ if apart > range => continue,
                _ => nearness(apart),
            };
            shown.push((pose, weight));
        }
        for enemy in combat.swinging_at(seat.id()) {
            if let Ok(at) = shown.binary_search_by_key(&BodyId::Enemy(enemy), |(pose, _)| pose.id) {
                shown[at].1 = URGENT;
            }
        }
        self.thin(shown, seat.shown());
    }

    /// Keeps as many of the weighted poses as a snapshot can show. `last` is what the last one showed.
    fn thin(&self, shown: &mut Vec<(&Pose, u32)>, last: &[Row]) {
        if shown.len() <= MAX_ROWS {
            return;
        }
        let mut last = last.iter().map(|row| row.pose.id).peekable();
        let rank = |(index, (pose, weight)): (u32, &mut (&Pose, u32))| {
            if self.stands_out(pose) {
                *weight = weight.saturating_add(4 * NEAREST);
            }
            while last.next_if(|id| *id < pose.id).is_some() {}
            // A body costs several updates' worth of bytes to introduce, so one that is shown stays
            // until another matters half as much again.
            let bonus = if last.peek() == Some(&pose.id) { *weight / 2 } else { 0 };
            u64::from(!weight.saturating_add(bonus)) << 32 | u64::from(index)
        };
        let ranks: Vec<u64> = (0..).zip(shown.iter_mut()).map(rank).collect();
        let first_left_out = *ranks.clone().select_nth_unstable(MAX_ROWS).1;
        let mut ranks = ranks.into_iter();
        shown.retain(|_| ranks.next().is_some_and(|rank| rank < first_left_out));
    }
}
