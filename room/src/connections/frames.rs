//! A player's frames: from a datagram, into their mirror's queue, and through its timeline.

use aggro_protocol::item::Closure;
use aggro_protocol::mail;
use aggro_protocol::pose::Pose;
use aggro_protocol::uplink::Uplink;
use aggro_sim::id::PlayerId;
use aggro_sim::level::Gates;
use aggro_sim::player::PlayerInput;
use aggro_sim::tick::Tick;

use super::mirror::Desync;
use super::{Addressee, Connections, Seat};
use crate::context::Context;
use crate::feed::Offence;
use crate::notes::Note;
use crate::work::Emitter;

/// A frame that a mirror has executed, and whose events are queued.
pub(crate) struct Executed {
    desync: Option<Desync>,
}

impl Connections {
    /// Reads a datagram from a player. A malformed one ends their connection, and nothing else.
    pub fn receive(&mut self, player: PlayerId, bytes: &[u8], gates: Gates, cx: &mut Context) {
        if mail::is_mail(bytes) {
            return self.receive_mail(Addressee::Player(player), bytes, cx);
        }
        let Some(seat) = self.index(player).map(|index| &mut self.seats[index]) else { return };
        let Some(link) = &mut seat.link else { return };
        cx.counters.bytes_in += bytes.len() as u64;
        match link.receive(bytes, cx.now, &mut self.packet) {
            Ok(()) => seat.take_frames(&self.packet, gates, cx),
            Err(malformed) => self.hang_up(player, Some(malformed.into()), cx),
        }
    }
}

impl Seat {
    fn take_frames(&mut self, packet: &Uplink, gates: Gates, cx: &mut Context) {
        if packet.epoch != self.epoch {
            cx.counters.stale_packets += u64::from(!packet.frames.is_empty());
            if !packet.frames.is_empty() && packet.snapshot > self.offered_after {
                self.flag(Offence::Epoch, cx);
            }
            return;
        }
        if let Some(((first, _), (last, _))) = packet.frames.first().zip(packet.frames.last()) {
            self.open_if_timely(first.tick, last.tick, gates, cx);
        }
        let lateness = cx.lateness.allowance(cx.now);
        if self.mirror_mut().is_some_and(|mirror| mirror.accept(packet, cx.now, lateness)) {
            self.stalls.note_progress(cx.now, cx.lateness.excuses(cx.now));
        }
        if let Some(offence) = self.mirror_mut().and_then(|mirror| mirror.offence.take()) {
            self.flag(offence, cx);
        }
    }

    /// Queues a scripted player's next frame.
    pub fn take_scripted_frame(&mut self, input: PlayerInput, view: Tick) {
        if let Some(mirror) = self.mirror_mut() {
            mirror.accept_scripted(input, view);
        }
    }

    /// Executes the mirror's next frame, if it has arrived and the room has reached its tick.
    pub fn execute_frame(&mut self, poses: &[Pose], cx: &mut Context) -> Option<Executed> {
        let (player, epoch, is_scripted) = (self.id, self.epoch, self.is_scripted);
        let mirror = self.mirror_mut()?;
        let emitter = Emitter::Mirror { player, view: mirror.next_frame(cx.now)?.view };
        let desync = cx.work.gather(emitter, |events| mirror.step(&cx.stage, poses, events));
        if !is_scripted {
            let (timeline, tick) = (&mirror.timeline, mirror.timeline.tick());
            cx.notes.add(|| Note::Frame { player, epoch, tick, checksum: timeline.checksum() });
        }
        Some(Executed { desync })
    }

    /// Closes the timeline if the client's account of a frame differed from the mirror's. The
    /// mirror's events are the truth, so the room acts on them first.
    pub fn verify(&mut self, frame: Executed, cx: &mut Context) {
        let Some(Desync { tick, claimed, actual }) = frame.desync else { return };
        tracing::warn!(player = ?self.name, epoch = self.epoch.0, %tick, ?claimed, ?actual, "desync");
        let forged = claimed.verdicts != actual.verdicts;
        self.flag(if forged { Offence::Verdict } else { Offence::Checksum }, cx);
        self.close(Closure::Desync, cx);
    }
}
