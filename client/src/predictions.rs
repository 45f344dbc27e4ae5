//! The queue of events, and the matching of each prediction with the server's word on it.

use std::collections::VecDeque;

use aggro_sim::hit::{Attack, Part, Verdict};
use aggro_sim::id::BodyId;
use aggro_sim::math::Vec3;
use aggro_sim::tick::Tick;
use aggro_sim::timeline;
use aggro_sim::world::Rough;

use crate::event::{Contact, Event};

/// The most events that wait for the game. Beyond this the oldest are dropped.
const MAX_EVENTS: usize = 4096;
/// The most predictions that wait for the server. Beyond this the oldest are retracted.
const MAX_OPEN: usize = 256;
/// Ticks until a strike on another's enemy counts as missed. Its verdict crosses two players' links.
pub(crate) const PATIENCE: u32 = 240;

pub(crate) struct Predictions {
    events: VecDeque<Event>,
    /// The predictions that await a verdict, each with the tick at which it is retracted. One that
    /// the timeline made stands until a reset.
    open: VecDeque<(Contact, Tick)>,
    /// What the player's latest swings have reached, since a swing stays live after its verdict.
    struck: VecDeque<(Attack, BodyId)>,
    next_id: u64,
}

/// The queues start large enough that a busy frame does not have to grow them.
impl Default for Predictions {
    fn default() -> Predictions {
        Predictions {
            events: VecDeque::with_capacity(MAX_OPEN),
            open: VecDeque::with_capacity(MAX_OPEN),
            struck: VecDeque::with_capacity(MAX_OPEN),
            next_id: 0,
        }
    }
}

impl Predictions {
    pub fn push(&mut self, event: Event) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    /// The ticks that named the player's latest swings are about to name others.
    pub fn forget_swings(&mut self) {
        self.struck.clear();
    }

    pub fn pop(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    fn contact(&mut self, victim: BodyId, verdict: Verdict) -> Contact {
        let Verdict { attack, hit, outcome, damage, staggers, shielded, part, breaks, at } =
            verdict;
        self.next_id += 1;
        let (id, at, absent) = (self.next_id, at.map(Rough::get), false);
        Contact {
            id,
            attack,
            victim,
            hit,
            outcome,
            damage,
            staggers,
            absent,
            shielded,
            part,
            breaks,
            at,
        }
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
        self.spend(contact.attack, victim);
    }

    /// Passes on what a timeline's `events` say of its player `me`, and counts the enemies granted.
    pub fn hear(&mut self, events: &[timeline::Event], me: BodyId) -> u64 {
        let mut grants = 0;
        for event in events {
            match event {
                timeline::Event::Granted(enemy) => {
                    grants += 1;
                    self.push(Event::Granted(*enemy));
                }
                timeline::Event::Released(agent) => self.push(Event::Released(agent.id)),
                timeline::Event::Verdict(victim, verdict)
                    if [*victim, verdict.attack.by].contains(&me) =>
                {
                    self.predict(*victim, *verdict, Tick::NEVER);
                }
                _ => {}
            }
        }
        grants
    }

    /// Remembers that a swing has reached a body, so that it is not claimed again.
    pub fn spend(&mut self, attack: Attack, body: BodyId) {
        let is_swing = attack.by.player().is_some() && matches!(attack.part, Part::Group(_));
        if is_swing && !self.is_spent(attack, body) {
            self.struck.truncate(MAX_OPEN - 1);
            self.struck.push_front((attack, body));
        }
    }

    pub fn is_spent(&self, attack: Attack, body: BodyId) -> bool {
        self.struck.contains(&(attack, body))
    }

    /// Takes the server's verdict. One that comes with no point of impact has that of its prediction,
    /// or else the `middle` of its victim.
    pub fn confirm(
        &mut self,
        victim: BodyId,
        verdict: Verdict,
        absent: bool,
        middle: Option<Vec3>,
    ) {
        let predicted = self.find(victim, verdict).and_then(|at| self.open.remove(at));
        let contact = self.contact(victim, verdict);
        self.spend(contact.attack, victim);
        let id = predicted.map_or(contact.id, |(predicted, _)| predicted.id);
        let at = contact.at.or(predicted.and_then(|(predicted, _)| predicted.at)).or(middle);
        self.push(Event::Confirmed(Contact { id, absent, at, ..contact }));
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
