//! Compares what a client displayed with what the server confirmed.
//!
//! The observer reads each tick's display, each blended frame that a game would draw, the client's
//! events and the pack. `docs/guarantees.md` states its rules, and its tolerances with their reasons.

mod blows;
mod figures;
mod rays;
mod reactions;
mod sight;
mod strikes;
mod walls;
mod zones;

use std::collections::VecDeque;
use std::time::Duration;

use aggro_client::display::{Display, Figure};
use aggro_client::event::{Attack, Contact, Event, Outcome};
use aggro_sim::id::BodyId;
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;
use blows::Blows;
use figures::Figures;
use rays::Rays;
use reactions::Reactions;
use sight::Sight;
use strikes::Strikes;
use zones::Zones;

use crate::report::Report;

/// An attack's account is closed this long after anything was last added to it.
const SETTLE: Duration = Duration::from_secs(12);
/// The most findings of closed accounts that are kept. Older ones stay in the report's counts.
const KEPT_FINDINGS: usize = 4096;

/// An attack whose result differed from what the screen showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    pub attack: Attack,
    /// The enemy that the player struck, or `None` for an attack on the player.
    pub enemy: Option<BodyId>,
    pub flaw: Mismatch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Mismatch {
    #[error("it hurt the player while its hitbox was shown clear of them")]
    Untouched,
    #[error("it hurt the player through their i-frames")]
    ThroughIFrames,
    #[error("it hurt the player through their parry")]
    ThroughParry,
    #[error("it hit the player through their guard")]
    ThroughGuard,
    #[error("it hurt the player through a wall")]
    ThroughWall,
    #[error("its zone hurt the player before it had shown for long enough")]
    Unwarned,
    #[error("its zone hurt the player twice in one period")]
    TooOften,
    #[error("it hurt the player, and the next rendered frame did not show it landing")]
    NotDrawn,
    #[error("it was shown hitting the player, and the server never confirmed that")]
    Forgiven,
    #[error("it was shown landing, but the enemy had dodged, died or gone, or play was reset")]
    Retracted,
    #[error("it was shown landing on an enemy that lived on, and nothing came of it")]
    Lost,
    #[error("the player's ray was shown on one part, and confirmed on another")]
    OtherPart,
    #[error("the player's ray was confirmed on an enemy behind a wall")]
    RayThroughWall,
}

impl Mismatch {
    /// Whether the player was hurt against what their screen showed.
    pub fn is_unfair(self) -> bool {
        use Mismatch::{Forgiven, Lost, OtherPart, RayThroughWall, Retracted};
        !matches!(self, Forgiven | Retracted | Lost | OtherPart | RayThroughWall)
    }

    fn count(self, report: &mut Report) {
        report.unfair_hits += u64::from(self.is_unfair());
        report.forgiven_hits += u64::from(self == Mismatch::Forgiven);
        report.retracted_strikes += u64::from(matches!(self, Mismatch::Retracted | Mismatch::Lost));
        report.lost_strikes += u64::from(self == Mismatch::Lost);
        report.rays_through_walls += u64::from(self == Mismatch::RayThroughWall);
    }
}

#[derive(Default)]
pub struct Observer {
    figures: Figures,
    blows: Blows,
    zones: Zones,
    strikes: Strikes,
    rays: Rays,
    reactions: Reactions,
    /// The latest tick that was watched, and whether the player was alive in it.
    tick: Tick,
    was_alive: bool,
    me: Option<BodyId>,
    /// Whether the client has been cut off on purpose, in which case freezes are not measured.
    pub excused: bool,
    /// Attacks that the server confirmed twice, which must never happen.
    pub repeated: u64,
    resumptions: u64,
    now: Duration,
    /// The counts and the latest findings of the accounts that are closed.
    settled: Report,
    findings: VecDeque<Finding>,
}

impl Observer {
    /// Looks at a tick that the client has just lived. Pass on that tick's events before the next.
    pub fn watch(&mut self, display: &Display, stage: &Stage, now: Duration) {
        self.now = now;
        let freeze = self.figures.advance(display, stage.content(), now, self.excused);
        self.settled.max_freeze_ms = self.settled.max_freeze_ms.max(freeze.as_millis() as u64);
        // A timeline that came too late for the server to open it is replaced with no event.
        if std::mem::replace(&mut self.tick, display.tick) + 1 != display.tick {
            self.excuse_all();
        }
        self.blows.begin_tick();
        let Some(sight) = Sight::of(display, stage) else { return };
        self.me = Some(sight.me.id);
        // A killing blow shows in the same tick as the death.
        if std::mem::replace(&mut self.was_alive, sight.is_alive()) || sight.is_alive() {
            self.blows.watch(&sight, now);
        }
        self.strikes.watch(&sight, |_| Some(0.0), now);
        self.zones.watch(&sight);
        self.rays.watch(&sight, &self.figures, now);
        for enemy in self.figures.departed() {
            self.strikes.excuse(Some(enemy), now);
            self.rays.excuse(Some(enemy), now);
        }
        self.reactions.watch(display.tick, self.figures.staggered(), now, &mut self.settled);
        if display.tick.0.is_multiple_of(64) {
            self.settle(self.now.saturating_sub(SETTLE));
        }
    }

    /// Looks at the frame that a game draws, once the ticks that were due have been lived.
    pub fn watch_frame(&mut self, frame: &Display, stage: &Stage) {
        let Some(sight) = Sight::of(frame, stage) else { return };
        self.blows.watch_frame(&sight, &self.figures, self.now);
        // A motion can move a part any distance between two ticks.
        let blur = |enemy: &Figure| {
            self.figures.blur(enemy, &sight).filter(|_| sight.build(enemy).parts.is_empty())
        };
        self.strikes.watch(&sight, blur, self.now);
    }

    /// Excuses every open strike, since the timeline that made them is gone.
    fn excuse_all(&mut self) {
        self.strikes.excuse(None, self.now);
        self.rays.excuse(None, self.now);
    }

    /// Takes the number of times that the room has gone back to a save. Each closes every account,
    /// since the ticks that named those attacks will name others.
    pub fn note_resumptions(&mut self, resumptions: u64) {
        if std::mem::replace(&mut self.resumptions, resumptions) != resumptions {
            self.excuse_all();
            self.settle(Duration::MAX);
            (self.figures, self.zones, self.reactions) = Default::default();
        }
    }

    /// Closes the accounts that have been idle since `before`.
    fn settle(&mut self, before: Duration) {
        let rays = self.rays.close(before, &mut self.settled);
        for finding in self.blows.close(before).chain(self.strikes.close(before)).chain(rays) {
            finding.flaw.count(&mut self.settled);
            if self.findings.len() == KEPT_FINDINGS {
                self.findings.pop_front();
            }
            self.findings.push_back(finding);
        }
    }

    /// Takes note of an event. Call it with every event of the client's.
    pub fn hear(&mut self, event: &Event) {
        match event {
            Event::Predicted(contact) => self.predict(contact),
            Event::Confirmed(contact) => self.confirm(contact),
            Event::Retracted(contact) if contact.victim.enemy().is_none() => {
                self.blows.retract(contact)
            }
            Event::Reset(_) => self.excuse_all(),
            Event::Aided(body, _) => self.settled.aids += u64::from(Some(*body) == self.me),
            Event::Broke(..) => self.settled.parts_broken += 1,
            Event::Won => self.settled.wins += 1,
            Event::Wiped => self.settled.wipes += 1,
            _ => {}
        }
    }

    fn predict(&mut self, contact: &Contact) {
        if self.rays.has(contact.attack) {
            self.rays.predict(contact);
        } else if contact.victim.enemy().is_some() {
            self.strikes.predict(contact, self.now);
        } else {
            self.settled.undrawn_hits += self.blows.predict(contact, self.now);
        }
        self.reactions.predict(contact, self.now, &mut self.settled);
    }

    fn confirm(&mut self, contact: &Contact) {
        let report = &mut self.settled;
        self.reactions.confirm(contact, report);
        if contact.victim.enemy().is_some() {
            report.strikes += u64::from(contact.outcome == Outcome::Hit);
            self.repeated += u64::from(match self.rays.has(contact.attack) {
                true => self.rays.confirm(contact),
                false => self.strikes.confirm(contact, self.now),
            });
            return;
        }
        let mistimed = self.zones.confirm(contact.attack);
        self.repeated += u64::from(self.blows.confirm(contact, mistimed, self.now));
        if contact.absent {
            report.absent_hits += u64::from(contact.outcome == Outcome::Hit);
            return;
        }
        report.attacks += 1;
        match contact.outcome {
            Outcome::Hit => report.hits += 1,
            Outcome::Evaded => report.evades += 1,
            Outcome::Guarded => report.guards += 1,
            Outcome::Parried => report.parries += 1,
            Outcome::Missed => {}
        }
    }

    /// The findings of the accounts that are still open, less those whose verdict may be on its way.
    fn open_findings(&self) -> impl Iterator<Item = Finding> {
        let strikes = self.strikes.findings(self.now).chain(self.rays.findings(self.now));
        self.blows.findings(self.now).chain(strikes)
    }

    /// The latest attacks whose result differed from what the screen showed.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.findings.iter().copied().chain(self.open_findings())
    }

    /// The counts so far.
    pub fn report(&self) -> Report {
        let mut report = self.settled.clone();
        self.open_findings().for_each(|finding| finding.flaw.count(&mut report));
        self.rays.count(self.now, &mut report);
        report
    }
}
