//! How often each path was reached.

use std::collections::BTreeMap;

use aggro_room::Room;
use serde::Serialize;

use crate::fight::Fight;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Reach {
    /// The seeds that reached it at all.
    pub seeds: u64,
    pub times: u64,
}

/// By the name of a room's counter, a fault or a wrap.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Coverage(pub BTreeMap<String, Reach>);

impl Coverage {
    /// Counts within one seed.
    pub(super) fn add(&mut self, path: &str, times: u64) {
        if !self.0.contains_key(path) {
            self.0.insert(path.to_owned(), Reach::default());
        }
        if let Some(reach) = self.0.get_mut(path).filter(|_| times > 0) {
            *reach = Reach { seeds: 1, times: reach.times + times };
        }
    }

    /// Counts what a room has done since it was made or resumed.
    pub(super) fn add_room(&mut self, room: &Room) {
        let counters = serde_json::to_value(room.counters()).unwrap_or_default();
        for (name, count) in counters.as_object().into_iter().flatten() {
            self.add(name, count.as_u64().unwrap_or_default());
        }
        let first = room.settings().first_tick;
        self.add("ticks", room.now().since(first).into());
        self.add("wrapped_tick", u64::from(room.now().0 >> 16 > first.0 >> 16));
    }

    pub(super) fn add_fight(&mut self, fight: &Fight) {
        let (room, report) = (&fight.room, fight.report());
        self.add_room(room);
        self.add("wins", report.wins);
        self.add("wipes", report.wipes);
        self.add("parts_broken", report.parts_broken);
        self.add("part_rays", report.part_rays.shown);
        self.add("walled_rays", report.walled_rays);
        self.add("aids", report.aids);
        self.add(&format!("encounter_{}", room.stage().encounter().name), 1);
    }

    pub(super) fn merge(&mut self, other: &Coverage) {
        for (path, more) in &other.0 {
            let reach = self.0.entry(path.clone()).or_default();
            *reach = Reach { seeds: reach.seeds + more.seeds, times: reach.times + more.times };
        }
    }
}

impl std::fmt::Display for Coverage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:<28}{:>8}{:>14}", "path", "seeds", "times")?;
        (self.0.iter())
            .try_for_each(|(path, it)| write!(f, "\n{path:<28}{:>8}{:>14}", it.seeds, it.times))
    }
}
