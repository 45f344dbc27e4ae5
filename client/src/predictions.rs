//! The queue of events, and the matching of each prediction with the server's word on it.

use std::collections::VecDeque;

use aggro_protocol::uplink::MAX_TOUCHES;
use aggro_sim::content::{Content, WindowKind};
use aggro_sim::hazard::Strike;
use aggro_sim::hit::{Attack, Blow, Outcome, Part, Verdict};
use aggro_sim::id::{BodyId, FactionId, KindId};
use aggro_sim::shape::Cylinder;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{self, Touch};

use crate::display::Display;
use crate::event::{Contact, Event};
use crate::units;

/// The most events that wait for the game. Beyond this the oldest are dropped.
const MAX_EVENTS: usize = 4096;
/// The most predictions that wait for the server. Beyond this the oldest are retracted.
const MAX_OPEN: usize = 256;
/// Ticks until a strike on another's enemy counts as missed. Its verdict crosses two players' links.
const PATIENCE: u32 = 240;

#[derive(Default)]
pub(crate) struct Predictions {
    events: VecDeque<Event>,
    /// The predictions that await a verdict, each with the tick at which it is retracted. One that
    /// the timeline made stands until a reset.
    open: VecDeque<(Contact, Tick)>,
    /// The latest contacts of the player's strikes, since a swing stays live after its verdict.
    struck: VecDeque<Contact>,
    next_id: u64,
}

impl Predictions {
    pub fn push(&mut self, event: Event) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    pub fn pop(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    fn contact(&mut self, victim: BodyId, verdict: Verdict) -> Contact {
        let Verdict { attack, hit, outcome, damage, staggers } = verdict;
        self.next_id += 1;
        Contact { id: self.next_id, attack, victim, hit, outcome, damage, staggers, absent: false }
    }

    fn find(&self, victim: BodyId, verdict: Verdict) -> Option<usize> {
        self.open
            .iter()
            .position(|(open, _)| (open.victim, open.attack) == (victim, verdict.attack))
    }

    pub fn predict(&mut self, victim: BodyId, verdict: Verdict, until: Tick) {
        if self.find(victim, verdict).is_some() {
            return;
        }
        if self.open.len() == MAX_OPEN
            && let Some((oldest, _)) = self.open.pop_front()
        {
            self.push(Event::Retracted(oldest));
        }
        let contact = self.contact(victim, verdict);
        self.open.push_back((contact, until));
        self.push(Event::Predicted(contact));
        self.spend(contact);
    }

    /// Remembers that a strike has reached an enemy, so that it is not predicted again.
    fn spend(&mut self, contact: Contact) {
        if contact.victim.enemy().is_some() && !self.is_spent(contact.attack, contact.victim) {
            self.struck.truncate(MAX_OPEN - 1);
            self.struck.push_front(contact);
        }
    }

    /// A swing reaches each enemy once, and a shot reaches one enemy.
    fn is_spent(&self, attack: Attack, enemy: BodyId) -> bool {
        let is_shot = matches!(attack.part, Part::Shot(_));
        self.struck.iter().any(|known| known.attack == attack && (is_shot || known.victim == enemy))
    }

    /// Tests the player's live strikes among a tick's `events` against every enemy as it is displayed,
    /// and gives the touches that the timeline has not judged, for the server to check. Besides others'
    /// enemies, those are on ghosts, and on the player's own while a handoff is blended away.
    pub fn predict_strikes(
        &mut self,
        events: &[timeline::Event],
        side: FactionId,
        display: &Display,
        content: &Content,
    ) -> Vec<Touch> {
        let mut touches = Vec::new();
        for event in events {
            let timeline::Event::Strike(Strike { shape, blow, .. }) = event else { continue };
            let Blow { attack, hit, .. } = *blow;
            for figure in display.enemies.iter().filter(|it| it.health > 0) {
                let build = &content.kinds[KindId(figure.kind)].build;
                let (feet, radius, height) =
                    (units::vector(figure.position), build.radius, build.height);
                let body = Cylinder { feet, radius, height };
                if let Some(enemy) = figure.id.enemy()
                    && build.faction != side
                    && touches.len() < MAX_TOUCHES
                    && shape.touches(body)
                    && !self.is_spent(attack, figure.id)
                {
                    let evades = figure.animation.is_some_and(|now| {
                        content.motions[now.motion]
                            .is_open(WindowKind::Invulnerable, now.frame as u16)
                    });
                    #[cfg(aggro_faults)]
                    if aggro_sim::faults::hushes((attack, figure.id), *shape, body, evades) {
                        continue;
                    }
                    let outcome = if evades { Outcome::Evaded } else { Outcome::Hit };
                    let verdict = Verdict { attack, hit, outcome, damage: 0, staggers: false };
                    self.predict(figure.id, verdict, display.tick + PATIENCE);
                    touches.push(Touch { start: attack.start, part: attack.part, enemy });
                }
            }
        }
        touches
    }

    pub fn confirm(&mut self, victim: BodyId, verdict: Verdict, absent: bool) {
        let predicted = self.find(victim, verdict).and_then(|at| self.open.remove(at));
        let contact = self.contact(victim, verdict);
        self.spend(contact);
        let id = predicted.map_or(contact.id, |(predicted, _)| predicted.id);
        self.push(Event::Confirmed(Contact { id, absent, ..contact }));
    }

    /// Retracts the predictions whose deadline `is_over`.
    pub fn retract(&mut self, is_over: impl Fn(Tick) -> bool) {
        while let Some(at) = self.open.iter().position(|(_, until)| is_over(*until)) {
            if let Some((contact, _)) = self.open.remove(at) {
                self.push(Event::Retracted(contact));
            }
        }
    }
}
