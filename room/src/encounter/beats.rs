//! Plays the encounter's beats: its start, each wave, and its victory.

use aggro_protocol::item::News;
use aggro_sim::content::Beat;

use super::{Countdown, Director, Progress, move_gate};
use crate::context::Context;
use crate::feed::Happening;
use crate::timelines::Timelines;
use crate::work::Job;

impl Director {
    /// Plays the victory or the next beat, if its time has come.
    pub fn follow_beats(&mut self, timelines: &mut Timelines, cx: &mut Context) {
        if self.attempt.ending.is_some() {
            return;
        }
        let stage = cx.stage.clone();
        let (encounter, done) = (stage.encounter(), usize::from(self.attempt.beats));
        let next = std::iter::once(&encounter.start).chain(&encounter.waves).nth(done);
        if let Some(win) = encounter.win.as_ref().filter(|_| done > 0) {
            let (countdown, awaits_waves) = (self.attempt.win, next.is_some());
            self.attempt.win = self.count_down(countdown, &win.beat, awaits_waves, timelines, cx);
            if let Some(due) = self.attempt.win.due {
                if due <= cx.now {
                    self.end(Progress::Won, win.reset, timelines, cx);
                    cx.work.extend(self.attempt.roster.living_foes().map(Job::Despawn));
                    cx.work.push(Job::PlayVictory);
                }
                return;
            }
        }
        if let Some(beat) = next.filter(|_| !self.is_resting()) {
            self.attempt.next = self.count_down(self.attempt.next, beat, false, timelines, cx);
            if self.attempt.next.due.is_some_and(|due| due <= cx.now) {
                self.advance(beat, timelines, cx);
            }
        }
    }

    /// Plays the start, or the next wave.
    pub fn advance(&mut self, beat: &Beat, timelines: &mut Timelines, cx: &mut Context) {
        self.attempt.next = Countdown { waiting_since: cx.now, due: None };
        match self.attempt.beats {
            0 => {
                self.attempt.win = self.attempt.next;
                timelines.broadcast(Happening::Started, News::Started, cx);
            }
            wave => {
                self.attempt.roster.close_groups();
                timelines.broadcast(Happening::Wave { wave }, News::Wave(wave), cx);
            }
        }
        self.attempt.beats += 1;
        self.play(beat, timelines, cx);
    }

    pub fn play_victory(&mut self, timelines: &mut Timelines, cx: &mut Context) {
        if let Some(win) = &cx.stage.clone().encounter().win {
            self.play(&win.beat, timelines, cx);
        }
    }

    fn play(&mut self, beat: &Beat, timelines: &mut Timelines, cx: &mut Context) {
        for &(gate, closed) in &beat.gates {
            move_gate(gate, closed, &mut timelines.leases, cx);
        }
        if !beat.entrances.is_empty() {
            self.attempt.entrances.clone_from(&beat.entrances);
        }
        self.attempt.roster.add_groups(&beat.spawns, cx.stage.content());
    }

    /// Ends the attempt as `Won` or `Wiped`. The encounter is set up again after `reset` ticks.
    pub(super) fn end(
        &mut self,
        ending: Progress,
        reset: Option<u32>,
        timelines: &mut Timelines,
        cx: &mut Context,
    ) {
        self.attempt.ending = Some(ending);
        self.attempt.reset_at = reset.map(|wait| cx.now + wait);
        if ending == Progress::Won {
            self.attempt.roster.cancel_groups();
            timelines.broadcast(Happening::Won, News::Won, cx);
        } else {
            timelines.broadcast(Happening::Wiped, News::Wiped, cx);
        }
    }
}
