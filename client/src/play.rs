//! One timeline of the player's: its stimuli to apply, and its frames to send.

use std::collections::VecDeque;

use aggro_protocol::uplink::{Claim, MAX_FRAMES, Uplink};
use aggro_protocol::{MAX_DATAGRAM, Malformed};
use aggro_sim::pack::Stage;
use aggro_sim::player::Report;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{Event, Frame, Stimulus, Timeline};

/// Stimuli that may wait for a frame. An honest server closes the timeline long before.
const MAX_WAITING: usize = 16_384;
/// Enemies on one timeline.
const MAX_TROOP: usize = 4096;

pub(crate) struct Play {
    pub timeline: Timeline,
    waiting: Vec<Stimulus>,
    /// Each with the newest snapshot as it was made.
    unacknowledged: VecDeque<(Frame, Claim, Tick)>,
}

impl Play {
    pub fn new(timeline: Timeline) -> Play {
        Play { timeline, waiting: Vec::new(), unacknowledged: VecDeque::new() }
    }

    pub fn receive(&mut self, stimulus: Stimulus) -> Result<(), Malformed> {
        let is_grant = matches!(stimulus, Stimulus::Grant(_));
        if self.waiting.len() == MAX_WAITING
            || is_grant && self.timeline.troop().iter().count() >= MAX_TROOP
        {
            return Err("it holds more than a timeline can".into());
        }
        self.waiting.push(stimulus);
        Ok(())
    }

    pub fn acknowledge(&mut self, last: Tick) {
        while self.unacknowledged.pop_front_if(|(frame, ..)| frame.tick <= last).is_some() {}
    }

    /// How many more frames can be made before the server acknowledges any.
    pub fn room(&self) -> u32 {
        (MAX_FRAMES - self.unacknowledged.len()) as u32
    }

    pub fn step(
        &mut self,
        stage: &Stage,
        report: Report,
        view: Tick,
        snapshot: Tick,
        events: &mut Vec<Event>,
    ) {
        let applied = self.timeline.applied().wrapping_add(self.waiting.len() as u32);
        let frame = Frame { tick: self.timeline.tick() + 1, report, view, applied };
        self.timeline.step(stage, &frame, &self.waiting, events);
        self.waiting.clear();
        self.unacknowledged.push_back((frame, Claim::of(&self.timeline, events), snapshot));
    }

    /// Encodes `packet` with as many of the unacknowledged frames as fit, oldest first.
    pub fn encode(&self, mut packet: Uplink) -> Vec<u8> {
        packet.frames.extend(self.unacknowledged.iter().map(|(frame, claim, _)| (*frame, *claim)));
        loop {
            if let Some(last) = packet.frames.len().checked_sub(1) {
                packet.snapshot = Some(self.unacknowledged[last].2);
            }
            let bytes = packet.encode();
            if bytes.len() <= MAX_DATAGRAM {
                return bytes;
            }
            packet.frames.truncate(packet.frames.len() / 2);
        }
    }
}
