//! What each player is shown, and what each timeline's enemies are told of the rest of the room.

use aggro_protocol::control::Authority;
use aggro_protocol::pose::Pose;
use aggro_protocol::table::{MAX_ROWS, URGENT};
use aggro_sim::body::health_percent;
use aggro_sim::brain::Sensor;
use aggro_sim::id::{BodyId, KindId, PlayerId};
use aggro_sim::math::{Len, Vec3};
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::Stimulus;
use aggro_sim::world::{Sighting, World};

use crate::room::{Output, Room};
use crate::seat::Seat;

/// Ticks between refreshes of a timeline's sightings.
const WORLD_TICKS: u32 = 15;
/// The nearest other players, and other timelines' enemies, that a master's enemies know of.
const SIGHTED_PLAYERS: usize = 16;
const SIGHTED_ENEMIES: usize = 4;
const SIGHTING_RANGE: Len = Len::metres(30);
/// Other timelines' enemies that the server's own know of.
const SIGHTED_BY_SERVER: usize = 32;
/// A client that has gone quiet gets one snapshot in this many ticks.
const QUIET_TICKS: u32 = 15;

/// The square of the distance along the ground, in square centimetres.
fn apart(a: [i32; 3], b: [i32; 3]) -> u64 {
    let squared = |axis: usize| u64::from(a[axis].abs_diff(b[axis])).pow(2);
    squared(0) + squared(2)
}

fn centimetres(length: Len) -> i32 {
    ((length.wide() * 100) >> 16) as i32
}

fn eye(seat: &Seat) -> [i32; 3] {
    let Vec3 { x, y, z } = seat.player().position();
    [x, y, z].map(centimetres)
}

/// Keeps the `count` that rank lowest, in no particular order.
fn keep_least<T, K: Ord>(items: &mut Vec<T>, count: usize, rank: impl FnMut(&T) -> K) -> bool {
    let is_cut = items.len() > count;
    if is_cut {
        items.select_nth_unstable_by_key(count, rank);
        items.truncate(count);
    }
    is_cut
}

impl Room {
    pub(crate) fn gather_poses(&mut self) {
        let mut poses = std::mem::take(&mut self.poses);
        poses.clear();
        for seat in &self.seats {
            let (player, mirror) = (seat.player(), seat.mirror());
            let tick = mirror.map_or(self.tick, |mirror| mirror.timeline.tick().min(self.tick));
            let (id, class) = (BodyId::Player(seat.id), player.class.0.into());
            let mut pose = Pose::of(id, class, &player.body, player.position(), tick);
            pose.state.master = mirror.map(|_| seat.id);
            poses.push(pose);
        }
        for (master, agents) in self.agent_sets() {
            poses
                .extend(agents.iter().map(|(agent, _)| Pose::of_enemy(agent, master, &self.stage)));
        }
        poses.sort_by_cached_key(|pose| pose.id);
        self.past.record(self.tick, &poses);
        self.poses = poses;
    }

    pub(crate) fn send_snapshots(&mut self) {
        let (now, poses) = (self.tick, std::mem::take(&mut self.poses));
        let range = u64::from(centimetres(self.settings.interest).unsigned_abs()).pow(2);
        let mut shown = Vec::with_capacity(poses.len());
        for index in 0..self.seats.len() {
            self.review_watched(index);
            let seat = &mut self.seats[index];
            let Some(link) = &seat.link else { continue };
            if now.since(link.heard) > TICKS_PER_SECOND && !now.0.is_multiple_of(QUIET_TICKS) {
                continue;
            }
            shown.clear();
            select(seat, &poses, range, &mut shown);
            let frames = seat.mirror().map(|mirror| (seat.epoch, mirror.newest_frame()));
            let Some(link) = &mut seat.link else { continue };
            let id = link.id;
            let send = |bytes: Vec<u8>| {
                self.counters.bytes_out += bytes.len() as u64;
                self.outputs.push_back(Output::Datagram(id, bytes));
            };
            let is_sent = link.transmit(now, frames, &shown, self.settings.pose_bytes, send);
            if let Some(mirror) = seat.mirror_mut().filter(|_| is_sent) {
                mirror.note_snapshot(now);
            }
        }
        self.poses = poses;
    }

    /// Makes every timeline hear at once that a player came, went or died, or that a gate moved.
    pub(crate) fn outdate_worlds(&mut self) {
        self.world_due = Tick(0);
        self.seats.iter_mut().for_each(|seat| seat.world_due = Tick(0));
    }

    /// Stimuli leave with snapshots, so a mirror's sightings are taken only then.
    pub(crate) fn refresh_worlds(&mut self, is_snapshot: bool) {
        if self.world_due <= self.tick {
            self.refresh_own_world();
        }
        for index in (0..self.seats.len()).filter(|_| is_snapshot) {
            let seat = &self.seats[index];
            let Some(agents) = seat.mirror().map(|mirror| mirror.timeline.agents()) else {
                continue;
            };
            let needs_it = !agents.is_empty() || agents.world.gates != self.own.world.gates;
            if needs_it && seat.world_due <= self.tick {
                self.send_world(index);
            }
        }
    }

    pub(crate) fn refresh_own_world(&mut self) {
        let mut bodies = std::mem::take(&mut self.own.world.bodies);
        bodies.clear();
        bodies.extend(self.sighted_players(None));
        let mastered = self.poses.iter().filter(|pose| pose.state.master.is_some());
        bodies.extend(mastered.filter_map(|pose| self.sighting(pose)).take(SIGHTED_BY_SERVER));
        self.own.world.bodies = bodies;
        // A conventional server knows where its players are at every tick.
        let is_conventional = self.settings.authority == Authority::Server;
        self.world_due = self.tick + if is_conventional { 1 } else { WORLD_TICKS };
    }

    pub(crate) fn send_world(&mut self, index: usize) {
        let seat = &self.seats[index];
        let (here, eye) = (seat.player().position(), eye(seat));
        let mut bodies: Vec<_> = self.sighted_players(Some(seat.id)).collect();
        keep_least(&mut bodies, SIGHTED_PLAYERS, |other| {
            (other.position.get().distance_squared(here), other.id)
        });
        let range = u64::from(centimetres(SIGHTING_RANGE).unsigned_abs()).pow(2);
        let is_other = |pose: &&Pose| pose.state.master != Some(seat.id) && pose.state.health > 0;
        let agents = seat.mirror().into_iter().flat_map(|mirror| mirror.timeline.agents().iter());
        let is_wanted = { agents }.any(|(enemy, _)| self.stage.uses(enemy.kind, Sensor::Allies));
        let poses = if is_wanted { self.poses.as_slice() } else { &[] };
        let mut near: Vec<_> = (poses.iter().filter(is_other))
            .filter(|pose| pose.id.enemy().is_some() && apart(pose.at, eye) <= range)
            .collect();
        keep_least(&mut near, SIGHTED_ENEMIES, |pose| (apart(pose.at, eye), pose.id));
        bodies.extend(near.into_iter().filter_map(|pose| self.sighting(pose)));
        bodies.sort_unstable_by_key(|sighting| sighting.id);

        let world = World { bodies, ..self.own.world.clone() };
        self.seats[index].issue(Stimulus::World(world), self.tick);
        self.seats[index].world_due = self.tick + WORLD_TICKS;
    }

    fn sighted_players(&self, but: Option<PlayerId>) -> impl Iterator<Item = Sighting> {
        self.seats
            .iter()
            .filter(move |seat| Some(seat.id) != but && seat.is_in_play())
            .map(|seat| Sighting::of_player(&seat.player().as_master(self.stage.content())))
    }

    /// A living enemy's pose as a sighting.
    fn sighting(&self, pose: &Pose) -> Option<Sighting> {
        let (health, max) = (pose.state.health, pose.state.max_health);
        (pose.id.enemy().is_some() && health > 0).then(|| Sighting {
            id: pose.id,
            faction: self.stage.content().kinds[KindId(pose.state.kind)].build.faction,
            position: pose.position().into(),
            health: health_percent(health, max),
            on_ground: true,
            kind: Some(KindId(pose.state.kind)),
        })
    }
}

/// The poses that a player is shown, in order of id, each with its weight.
fn select<'p>(seat: &Seat, poses: &'p [Pose], range: u64, shown: &mut Vec<(&'p Pose, u32)>) {
    let (me, eye) = (BodyId::Player(seat.id), eye(seat));
    let agents = seat.mirror().map(|mirror| mirror.timeline.agents());
    for pose in poses {
        let apart = apart(pose.at, eye);
        let is_mine = pose.state.master == Some(seat.id);
        let weight = match pose.id {
            id if id == me => continue,
            BodyId::Enemy(id) if is_mine && agents.is_some_and(|own| own.is_granted(id)) => {
                continue;
            }
            _ if is_mine || pose.state.target == Some(me) => URGENT,
            _ if apart > range => continue,
            // Halves at 8 m, and falls with the square of the distance beyond.
            _ => 1 + 4096 * 640_000 / u32::try_from(640_000 + apart).unwrap_or(u32::MAX),
        };
        shown.push((pose, weight));
    }
    for enemy in seat.watched.iter().filter_map(|watched| watched.swinger()) {
        if let Ok(at) = shown.binary_search_by_key(&BodyId::Enemy(enemy), |(pose, _)| pose.id) {
            shown[at].1 = URGENT;
        }
    }
    if keep_least(shown, MAX_ROWS, |(pose, weight)| (URGENT - weight, pose.id)) {
        shown.sort_unstable_by_key(|(pose, _)| pose.id);
    }
}
