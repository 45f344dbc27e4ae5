//! The events that a backend may have read, and the commands that it has had acknowledged.

use std::collections::BTreeSet;

use aggro_room::Room;
use aggro_room::command::{Command, Receipt};
use aggro_room::feed::{Event, Happening, Who};
use aggro_sim::id::EnemyId;

use super::{Flaw, Rule};

/// Something that befalls an enemy once, or once until its leash has made it whole.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Milestone {
    Spawn,
    Death,
    Break(String),
    Phase(String),
}

#[derive(Default)]
pub(super) struct Finality {
    /// Every final event, as read back from its JSON.
    events: Vec<Event>,
    told: BTreeSet<(EnemyId, Milestone)>,
    /// The enemies that acknowledged commands have spawned.
    commanded: BTreeSet<EnemyId>,
}

impl Finality {
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn last(&self) -> u64 {
        self.events.len() as u64
    }

    /// Makes final the room's events up to the one whose id is `last`.
    pub fn extend(&mut self, room: &Room, last: u64) -> Result<(), Flaw> {
        let events = room.feed().after(self.last()).map_err(|it| Rule::Finality.broken(it))?;
        for event in events.take_while(|event| event.id <= last) {
            let json = serde_json::to_string(event).map_err(|it| Rule::Finality.broken(it))?;
            let stored = serde_json::from_str(&json).ok().filter(|stored| stored == event);
            let misread = || Rule::Finality.broken(format!("{json} is not read back as it was"));
            self.add(stored.ok_or_else(misread)?)?;
        }
        Rule::Finality.require(self.last() == last, || format!("event {last} is missing"))
    }

    pub fn add(&mut self, event: Event) -> Result<(), Flaw> {
        Rule::Finality.require(event.id == self.last() + 1, || {
            format!("{event:?} follows event {}", self.last())
        })?;
        let milestone = match &event.what {
            Happening::Spawned { enemy, .. } => Some((*enemy, Milestone::Spawn)),
            Happening::Died { body: Who::Enemy { enemy, .. }, .. } => {
                Some((*enemy, Milestone::Death))
            }
            Happening::Broke { enemy, part, .. } => Some((*enemy, Milestone::Break(part.clone()))),
            Happening::Phase { enemy, phase, .. } => {
                Some((*enemy, Milestone::Phase(phase.clone())))
            }
            Happening::Restored { enemy, .. } => {
                self.told.retain(|(id, what)| id != enemy || *what <= Milestone::Death);
                None
            }
            _ => None,
        };
        let is_new = milestone.is_none_or(|milestone| self.told.insert(milestone));
        Rule::Finality.require(is_new, || format!("{event:?} has been told before"))?;
        self.events.push(event);
        Ok(())
    }

    /// Holds a command to its receipt, once the events up to it are final. The ledger follows its
    /// damage, and the post its message.
    pub fn acknowledge(&mut self, command: &Command, receipt: &Receipt) -> Result<(), Flaw> {
        let is_spawned = |enemy: &EnemyId| {
            self.told.contains(&(*enemy, Milestone::Spawn)) && self.commanded.insert(*enemy)
        };
        let is_told = |id: u64| match (command, self.events.get(id as usize - 1)) {
            (
                Command::Message { data, .. },
                Some(Event { what: Happening::Message { content, .. }, .. }),
            ) => content.bytes() == data,
            _ => false,
        };
        let holds = receipt.event.is_none_or(is_told) && receipt.enemies.iter().all(is_spawned);
        Rule::Finality.require(holds, || format!("{command:?} did not do as {receipt:?} says"))
    }

    /// A resumed room must serve the final events as they were, and go on from the last.
    pub fn review_resumed(&self, room: &Room) -> Result<(), Flaw> {
        let kept = self.events.len().min(room.settings().kept_events / 2);
        let recent = &self.events[self.events.len() - kept..];
        let served = room.feed().after(self.last() - kept as u64);
        let mut served = served.map_err(|it| Rule::Finality.broken(it))?;
        let changed = recent.iter().find(|event| served.next() != Some(event));
        Rule::Finality.require(changed.is_none(), || format!("{changed:?} was changed or lost"))?;
        let next = served.next();
        let goes_on =
            next.is_some_and(|it| (it.id, &it.what) == (self.last() + 1, &Happening::Resumed));
        Rule::Finality.require(goes_on, || format!("{next:?} follows event {}", self.last()))
    }
}
