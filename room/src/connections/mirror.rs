//! The server's copy of one player's timeline, and the rules that its frames must keep.

use std::collections::VecDeque;

use aggro_protocol::item::Closure;
use aggro_protocol::pose::Pose;
use aggro_protocol::uplink::{Claim, Uplink};
use aggro_protocol::{VIEW_DELAY, VIEW_SLACK};
use aggro_sim::content::Spent;
use aggro_sim::id::{BodyId, EnemyId};
use aggro_sim::pack::Stage;
use aggro_sim::player::PlayerInput;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{EnemyOrder, Event, Frame, Stimulus, Timeline, Touch};

use crate::baseline::{self, Judge};
use crate::feed::Offence;
use crate::settings::Settings;

/// Ticks ahead of the room that a frame may be. Later ones are ignored until their time nears.
pub(super) const MAX_LEAD: u32 = 120;
/// Ticks that a view may take to get back into its window after a gap in the snapshots. It crosses
/// a live hazard one tick a frame, because the player must see whatever is judged.
const VIEW_RECOVERY: u32 = 45;
/// Snapshots remembered. A timeline is closed long before it could refer to an older one.
const SNAPSHOT_LOG: usize = 96;

/// A stimulus that the mirror has not applied.
struct Issued {
    stimulus: Stimulus,
    at: Tick,
    /// An order that has gone to its enemy's next timeline. It keeps its number and does nothing.
    void: bool,
}

/// A claim that differs from what the mirror computed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Desync {
    pub tick: Tick,
    pub claimed: Claim,
    pub actual: Claim,
}

pub(super) struct Mirror {
    pub timeline: Timeline,
    /// The tick of the timeline's first frame.
    pub first: Tick,
    judge: Judge,
    may_stall: bool,
    /// The frames that are accepted and not yet executed. A scripted player's make no claim.
    frames: VecDeque<(Frame, Option<Claim>)>,
    /// The touches of those frames, in order.
    touches: VecDeque<(Tick, Touch)>,
    /// The newest frame accepted.
    newest: Frame,
    unapplied: VecDeque<Issued>,
    issued: u32,
    /// Each recent snapshot, with how many stimuli had been issued by then.
    snapshots: VecDeque<(Tick, u32)>,
    acknowledged: Tick,
    /// The frame at which the view fell out of its window.
    trailing_since: Option<Tick>,
    /// The rule that a frame broke, for which the timeline will be closed.
    breach: Option<Closure>,
    /// The offence behind that breach, kept until the room reports it.
    pub offence: Option<Offence>,
}

impl Mirror {
    pub fn new(timeline: Timeline, settings: &Settings, now: Tick) -> Mirror {
        Mirror {
            first: timeline.tick() + 1,
            newest: Frame { tick: timeline.tick(), ..Frame::default() },
            timeline,
            judge: baseline::mode(settings).judge,
            may_stall: settings.stall_ticks.is_some(),
            frames: VecDeque::new(),
            touches: VecDeque::new(),
            unapplied: VecDeque::new(),
            issued: 0,
            // No earlier snapshot carried a stimulus for this timeline.
            snapshots: VecDeque::from([(now, 0)]),
            acknowledged: now,
            trailing_since: None,
            breach: None,
            offence: None,
        }
    }

    pub fn newest_frame(&self) -> Tick {
        self.newest.tick
    }

    pub fn issue(&mut self, stimulus: Stimulus, now: Tick) {
        self.issued = self.issued.wrapping_add(1);
        self.unapplied.push_back(Issued { stimulus, at: now, void: false });
    }

    /// The stimuli that the mirror has not applied, and that still count.
    pub fn unapplied(&self) -> impl Iterator<Item = &Stimulus> {
        self.unapplied.iter().filter(|issued| !issued.void).map(|issued| &issued.stimulus)
    }

    /// Takes back the unapplied orders for an enemy that has left.
    pub fn recall(&mut self, enemy: EnemyId) -> Vec<EnemyOrder> {
        let orders = self.unapplied.iter_mut().filter_map(|issued| match &issued.stimulus {
            Stimulus::Enemy(id, order) if *id == enemy && !issued.void => {
                issued.void = true;
                Some(EnemyOrder::clone(order))
            }
            _ => None,
        });
        orders.collect()
    }

    pub fn note_snapshot(&mut self, tick: Tick) {
        if self.snapshots.len() == SNAPSHOT_LOG {
            self.snapshots.pop_front();
        }
        self.snapshots.push_back((tick, self.issued));
    }

    /// Queues the frames of `packet` that are new, and says whether there were any. The server has
    /// lately been `lateness` ticks late, which sets a view back as far.
    pub fn accept(&mut self, packet: &Uplink, now: Tick, lateness: u32) -> bool {
        let snapshot = packet.snapshot.unwrap_or_default();
        self.acknowledged = self.acknowledged.max(snapshot);
        let before = self.newest.tick;
        for (index, &(frame, claim)) in packet.frames.iter().enumerate() {
            if frame.tick != self.newest.tick + 1 || frame.tick > now + MAX_LEAD {
                continue;
            }
            let is_last = index + 1 == packet.frames.len();
            self.breach =
                self.breach.or_else(|| self.check(&frame, snapshot, is_last, lateness).err());
            if self.breach.is_some() {
                break;
            }
            self.frames.push_back((frame, Some(claim)));
            self.touches.extend(packet.touches_at(frame.tick).map(|touch| (frame.tick, touch)));
            self.newest = frame;
        }
        self.newest.tick > before
    }

    /// Queues the next frame of a player who has no client, and so has every stimulus at once.
    pub fn accept_scripted(&mut self, input: PlayerInput, view: Tick) {
        self.newest = Frame { tick: self.newest.tick + 1, input, view, applied: self.issued };
        self.frames.push_back((self.newest, None));
    }

    /// `snapshot` is the newest that the client had as it made the packet's last frame.
    fn check(
        &mut self,
        frame: &Frame,
        snapshot: Tick,
        is_last: bool,
        lateness: u32,
    ) -> Result<(), Closure> {
        if frame.view < self.newest.view || frame.view > snapshot {
            self.offence = Some(Offence::View);
            return Err(Closure::View);
        }
        // To view a tick, a client must have had a snapshot of it, and so the stimuli before it.
        let had = if is_last { snapshot } else { frame.view };
        let seen = self.snapshots.iter().rev().take_while(|(tick, _)| *tick >= had).last();
        let least = seen.map_or(0, |(_, issued)| *issued).max(self.newest.applied);
        if !(least..=self.issued).contains(&frame.applied) {
            self.offence = Some(Offence::Stimulus);
            return Err(Closure::Unapplied);
        }
        if !is_last || !self.may_stall {
            return Ok(());
        }
        if frame.view + (VIEW_DELAY + VIEW_SLACK + lateness) >= snapshot {
            self.trailing_since = None;
            return Ok(());
        }
        let since = *self.trailing_since.get_or_insert(frame.tick);
        let recovering = frame.view > self.newest.view && frame.tick.since(since) < VIEW_RECOVERY;
        if recovering { Ok(()) } else { Err(Closure::View) }
    }

    /// The next frame, if it has arrived and the room has reached its tick.
    pub fn next_frame(&self, now: Tick) -> Option<&Frame> {
        self.frames.front().map(|(frame, _)| frame).filter(|frame| frame.tick <= now)
    }

    /// Executes the next frame, and compares the result with what the client claimed of it. A player
    /// who has no client is taken to see the latest `poses`.
    pub fn step(
        &mut self,
        stage: &Stage,
        poses: &[Pose],
        events: &mut Vec<Event>,
    ) -> Option<Desync> {
        let (frame, claimed) = self.frames.pop_front()?;
        let due = match self.judge {
            Judge::ServerPresent => self.unapplied.len(),
            Judge::PlayerScreen => frame.applied.wrapping_sub(self.timeline.applied()) as usize,
        };
        let stimuli = self.unapplied.range(..due).map(|issued| &issued.stimulus);
        match self.judge {
            Judge::ServerPresent => {
                baseline::step_uncompensated(&mut self.timeline, stage, frame, stimuli, events);
            }
            Judge::PlayerScreen => self.timeline.begin_step(stage, &frame, stimuli, events),
        }
        self.unapplied.drain(..due);

        let claims = std::iter::from_fn(|| self.touches.pop_front_if(|it| it.0 <= frame.tick));
        let mut touches: Vec<_> = claims.map(|(_, touch)| touch).collect();
        if claimed.is_none() {
            touches = self.scripted_touches(stage, poses);
        }
        self.timeline.finish_step(stage, &touches, events);
        let claimed = claimed.filter(|_| self.judge == Judge::PlayerScreen)?;
        let actual = Claim::of(&self.timeline, events);
        (actual != claimed).then_some(Desync { tick: frame.tick, claimed, actual })
    }

    /// What a screen that showed `poses` would claim, for the strikes that rewinding does not land.
    fn scripted_touches(&self, stage: &Stage, poses: &[Pose]) -> Vec<Touch> {
        let (timeline, content, mut found) = (&self.timeline, stage.content(), Vec::new());
        let is_primed = timeline.player().body.would_spend(Spent::Dealing, content);
        let others = poses.iter().filter(|pose| match pose.id {
            _ if pose.state.health <= 0 => false,
            BodyId::Player(player) => player != timeline.player().id,
            BodyId::Enemy(enemy) => !timeline.agents().is_granted(enemy),
        });
        for strike in timeline.strikes().iter().filter(|strike| is_primed || strike.is_shot()) {
            let bodies = others.clone().map(|pose| (pose.id, pose.hurtboxes(content)));
            strike.find_touches(bodies, timeline.ground(stage), &mut found);
        }
        found.into_iter().map(|(touch, _)| touch).collect()
    }

    /// Why the timeline must be closed, if it must. It may trail the room by under `limit` ticks,
    /// and leave what it was sent waiting for `patience`.
    pub fn stall(&self, now: Tick, limit: u32, patience: u32) -> Option<Closure> {
        let unseen = self.snapshots.iter().rev().take_while(|(tick, _)| *tick > self.acknowledged);
        let waiting =
            [self.unapplied.front().map(|issued| issued.at), unseen.last().map(|at| at.0)];
        if now.since(self.timeline.tick()) >= limit {
            Some(Closure::Behind)
        } else if waiting.into_iter().flatten().any(|since| now.since(since) > patience) {
            Some(Closure::Unapplied)
        } else {
            self.breach
        }
    }
}
