//! What every part of a room is handed with each call.

use aggro_protocol::control::Resumption;
use aggro_sim::dice::Dice;
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;

use crate::counters::Counters;
use crate::feed::{Feed, Happening};
use crate::lateness::Lateness;
use crate::notes::Notes;
use crate::settings::Settings;
use crate::work::Work;

/// The room's content, clock and dice, and the places where a part leaves its results.
pub(crate) struct Context {
    pub stage: Stage,
    pub settings: Settings,
    /// The tick being lived, or between ticks the last one lived.
    pub now: Tick,
    /// The save that the room last went on from.
    pub resumed: Option<Resumption>,
    pub lateness: Lateness,
    pub dice: Dice,
    pub work: Work,
    pub feed: Feed,
    pub counters: Counters,
    pub notes: Notes,
}

impl Context {
    pub fn new(stage: Stage, settings: Settings) -> Context {
        Context {
            now: settings.first_tick,
            resumed: None,
            lateness: Lateness::default(),
            dice: Dice::new(settings.seed),
            work: Work::default(),
            feed: Feed::new(settings.kept_events),
            counters: Counters::default(),
            notes: Notes::default(),
            stage,
            settings,
        }
    }

    /// Tells the game's backend.
    pub fn publish(&mut self, what: Happening) {
        self.feed.push(self.now, what);
    }
}
