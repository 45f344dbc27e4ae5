//! The queue of events, and the matching of each prediction with the server's word on it.

use std::collections::VecDeque;

use aggro_sim::content::Content;
use aggro_sim::hazard::Strike;
use aggro_sim::hit::{Outcome, Part, Verdict};
use aggro_sim::id::{BodyId, FactionId, KindId};
use aggro_sim::shape::Cylinder;
use aggro_sim::tick::Tick;

use crate::display::{Display, Source};
use crate::event::{Contact, Event};
use crate::units;

/// The most events that wait for the game. Beyond this the oldest are dropped.
const MAX_EVENTS: usize = 4096;
/// The most predictions that wait for the server. Beyond this the oldest are retracted.
const MAX_OPEN: usize = 256;
/// Ticks until a strike on another's enemy counts as missed. Its verdict crosses two players' links.
const PATIENCE: u32 = 180;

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
        let Verdict { attack, hit, outcome, damage } = verdict;
        self.next_id += 1;
        Contact { id: self.next_id, attack, victim, hit, outcome, damage, absent: false }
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
        if victim.enemy().is_some() {
            self.struck.truncate(63);
            self.struck.push_front(contact);
        }
    }

    /// Tests a live strike of the player's against the enemies that others run, as displayed.
    pub fn predict_strike(
        &mut self,
        strike: &Strike,
        side: FactionId,
        display: &Display,
        content: &Content,
    ) {
        let attack = strike.blow.attack;
        for enemy in
            display.enemies.iter().filter(|it| it.source == Source::Remote && it.health > 0)
        {
            let build = &content.kinds[KindId(enemy.kind)].build;
            let (feet, radius, height) =
                (units::vector(enemy.position), build.radius, build.height);
            let spent = |known: &Contact| {
                known.attack == attack
                    && (known.victim == enemy.id || matches!(attack.part, Part::Shot(_)))
            };
            if build.faction != side
                && strike.shape.touches(Cylinder { feet, radius, height })
                && !self.struck.iter().any(spent)
            {
                let verdict =
                    Verdict { attack, hit: strike.blow.hit, outcome: Outcome::Hit, damage: 0 };
                self.predict(enemy.id, verdict, display.tick + PATIENCE);
            }
        }
    }

    pub fn confirm(&mut self, victim: BodyId, verdict: Verdict, absent: bool) {
        let predicted = self.find(victim, verdict).and_then(|at| self.open.remove(at));
        let contact = self.contact(victim, verdict);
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
