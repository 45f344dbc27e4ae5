//! One timeline of the player's: its stimuli to apply, and its frames to send.

use std::collections::VecDeque;

use aggro_protocol::item::Spares;
use aggro_protocol::uplink::{Claim, MAX_FRAMES, Uplink};
use aggro_protocol::{MAX_DATAGRAM, Malformed};
use aggro_sim::hazard::Hazard;
use aggro_sim::pack::Stage;
use aggro_sim::player::PlayerInput;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{Event, Frame, Stimulus, Timeline, Touch};

/// The most stimuli that may wait for a frame. An honest server closes the timeline long before.
const MAX_WAITING: usize = 16_384;
/// The most enemies that one timeline may hold.
const MAX_AGENTS: usize = aggro_sim::validate::limits::MAX_ENEMIES;

pub(crate) struct Play {
    pub timeline: Timeline,
    waiting: Vec<Stimulus>,
    /// The frames that the server has yet to acknowledge, each with its claim and the tick of the
    /// newest snapshot when it was made.
    unacknowledged: VecDeque<(Frame, Claim, Tick)>,
    /// The touches of those frames, each with its frame's tick.
    touches: VecDeque<(Tick, Touch)>,
    /// The last packet, whose lists the next one reuses.
    sent: Uplink,
}

impl Play {
    pub fn new(timeline: Timeline) -> Play {
        Play {
            timeline,
            waiting: Vec::new(),
            unacknowledged: VecDeque::new(),
            touches: VecDeque::new(),
            sent: Uplink::default(),
        }
    }

    pub fn receive(&mut self, stimulus: Stimulus) -> Result<(), Malformed> {
        let is_grant = matches!(stimulus, Stimulus::Grant(_));
        if self.waiting.len() == MAX_WAITING
            || is_grant && self.timeline.agents().iter().count() >= MAX_AGENTS
        {
            return Err("it holds more than a timeline can".into());
        }
        self.waiting.push(stimulus);
        Ok(())
    }

    pub fn acknowledge(&mut self, last: Tick) {
        while self.unacknowledged.pop_front_if(|(frame, ..)| frame.tick <= last).is_some() {}
        while self.touches.pop_front_if(|(tick, _)| *tick <= last).is_some() {}
    }

    /// How many more frames can be made before the server acknowledges any.
    pub fn room(&self) -> u32 {
        (MAX_FRAMES - self.unacknowledged.len()) as u32
    }

    /// Whether the next frame might judge a swing at `tick`, so that the view must not skip it.
    pub fn may_be_live_at(&self, tick: Tick) -> bool {
        self.timeline.dangers().is_live_at(tick)
            || self.waiting.iter().any(|it| matches!(it, Stimulus::Hazard(Hazard::Swing(_))))
    }

    /// The frame for the next tick, which applies every stimulus that waits.
    pub fn next_frame(&self, input: PlayerInput, view: Tick) -> Frame {
        let applied = self.timeline.applied().wrapping_add(self.waiting.len() as u32);
        Frame { tick: self.timeline.tick() + 1, input, view, applied }
    }

    /// Lives a frame as far as it can be displayed.
    pub fn begin_step(
        &mut self,
        stage: &Stage,
        frame: &Frame,
        spares: &mut Spares,
        events: &mut Vec<Event>,
    ) {
        let due = frame.applied.wrapping_sub(self.timeline.applied()) as usize;
        let due = due.min(self.waiting.len());
        self.timeline.begin_step(stage, frame, &self.waiting[..due], events);
        self.waiting.drain(..due).for_each(|applied| spares.keep(applied));
    }

    /// Finishes that frame with what its strikes touched on screen, and queues it to be sent.
    pub fn finish_step(
        &mut self,
        stage: &Stage,
        (frame, snapshot): (Frame, Tick),
        touches: &[Touch],
        events: &mut Vec<Event>,
    ) {
        self.timeline.finish_step(stage, touches, events);
        self.touches.extend(touches.iter().map(|touch| (self.timeline.tick(), *touch)));
        self.unacknowledged.push_back((frame, Claim::of(&self.timeline, events), snapshot));
    }

    /// Encodes `packet` into `bytes` with as many of the unacknowledged frames as fit, oldest first.
    pub fn encode(&mut self, packet: Uplink, bytes: &mut Vec<u8>) {
        let Uplink { mut frames, mut touches, .. } = std::mem::take(&mut self.sent);
        frames.clear();
        touches.clear();
        self.sent = Uplink { frames, touches, ..packet };
        let packet = &mut self.sent;
        packet.frames.extend(self.unacknowledged.iter().map(|(frame, claim, _)| (*frame, *claim)));
        packet.touches.extend(&self.touches);
        loop {
            if let Some(last) = packet.frames.len().checked_sub(1) {
                packet.snapshot = Some(self.unacknowledged[last].2);
            }
            packet.write(bytes);
            if bytes.len() <= MAX_DATAGRAM {
                return;
            }
            packet.frames.truncate(packet.frames.len() / 2);
        }
    }
}
