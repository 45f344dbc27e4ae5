//! Runs the encounter: its start, its waves, its victory, and its reset after a wipe.

mod party;
mod roster;
mod triggers;

use aggro_protocol::item::{Item, News};
use aggro_sim::content::Beat;
use aggro_sim::id::BodyId;
use aggro_sim::level::GateId;
use aggro_sim::math::Vec3;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::PlayerOrder;
pub(crate) use roster::Origin;
use serde::Serialize;

use crate::feed::Happening;
use crate::items::Items;
use crate::room::Room;

/// How far an encounter has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Progress {
    #[default]
    Waiting,
    Fighting,
    Won,
    Wiped,
}

/// Everything that a reset forgets.
#[derive(Default, Serialize)]
pub(crate) struct Director {
    /// Beats that have happened: the start, and then the waves.
    beats: u16,
    next: Countdown,
    win: Countdown,
    /// `Won` or `Wiped`.
    ending: Option<Progress>,
    reset_at: Option<Tick>,
    entrances: Vec<Vec3>,
    roster: roster::Roster,
    respawns: party::Respawns,
    /// Whether a player has damaged a foe.
    hurt: bool,
    pub items: Items,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Countdown {
    waiting_since: Tick,
    /// Once it is set off, when its beat happens.
    due: Option<Tick>,
}

impl Room {
    pub fn progress(&self) -> Progress {
        let running = if self.director.beats == 0 { Progress::Waiting } else { Progress::Fighting };
        self.director.ending.unwrap_or(running)
    }

    /// How many waves have come.
    pub fn wave(&self) -> u16 {
        self.director.beats.saturating_sub(1)
    }

    pub(crate) fn begin_encounter(&mut self) {
        let stage = self.stage.clone();
        let next = Countdown { waiting_since: self.tick, due: None };
        let entrances = stage.encounter().entrances.clone();
        self.director = Director { next, entrances, ..Director::default() };
        let world = &mut self.own.world;
        world.gates = stage.level().initial_gates();
        world.variables = stage.content().brains.initial_variables();
        world.taken.clear();
        self.outdate_worlds();
        self.call_up(&stage.encounter().spawns);
        self.muster();
    }

    pub(crate) fn reset_encounter(&mut self) {
        self.record_event(Happening::Reset, News::Reset);
        self.dismiss(|_| true);
        self.begin_encounter();
        for seat in 0..self.seats.len() {
            self.order_player(seat, PlayerOrder::Respawn(self.entrance(self.seats[seat].id)));
        }
    }

    /// Runs once every timeline has lived the tick, when each enemy is where its lease says.
    pub(crate) fn direct(&mut self) {
        (0..self.seats.len()).for_each(|seat| self.pass_on_orders(seat));
        self.settle_items();
        self.trade_blows();
        if self.director.reset_at.is_some_and(|at| at <= self.tick) {
            self.reset_encounter();
        }
        if self.director.ending.is_none() {
            self.follow_beats();
        }
        self.watch_party();
        self.muster();
    }

    fn follow_beats(&mut self) {
        let stage = self.stage.clone();
        let (encounter, done) = (stage.encounter(), usize::from(self.director.beats));
        let next = std::iter::once(&encounter.start).chain(&encounter.waves).nth(done);
        if let Some(win) = encounter.win.as_ref().filter(|_| done > 0) {
            self.director.win = self.count_down(self.director.win, &win.beat, next.is_some());
            if let Some(due) = self.director.win.due {
                if due <= self.tick {
                    self.end(Progress::Won, win.reset);
                    self.dismiss(|member| member.is_foe && member.is_alive);
                    self.play(&win.beat);
                }
                return;
            }
        }
        if let Some(beat) = next {
            self.director.next = self.count_down(self.director.next, beat, false);
            if self.director.next.due.is_some_and(|due| due <= self.tick) {
                self.advance(beat);
            }
        }
    }

    /// Plays the start, or the next wave.
    pub(crate) fn advance(&mut self, beat: &Beat) {
        self.director.next = Countdown { waiting_since: self.tick, due: None };
        match self.director.beats {
            0 => {
                self.director.win = self.director.next;
                self.record_event(Happening::Started, News::Started);
            }
            wave => {
                self.director.roster.close_groups();
                self.record_event(Happening::Wave { wave }, News::Wave(wave));
            }
        }
        self.director.beats += 1;
        self.play(beat);
    }

    fn play(&mut self, beat: &Beat) {
        for &(gate, closed) in &beat.gates {
            self.move_gate(gate, closed);
        }
        if !beat.entrances.is_empty() {
            self.director.entrances.clone_from(&beat.entrances);
        }
        self.call_up(&beat.spawns);
    }

    fn end(&mut self, ending: Progress, reset: Option<u32>) {
        self.director.ending = Some(ending);
        self.director.reset_at = reset.map(|wait| self.tick + wait);
        if ending == Progress::Won {
            self.director.roster.disband_groups();
            self.record_event(Happening::Won, News::Won);
        } else {
            self.record_event(Happening::Wiped, News::Wiped);
        }
    }

    pub(crate) fn move_gate(&mut self, gate: GateId, closed: bool) {
        let gates = &mut self.own.world.gates;
        if gates.is_closed(gate) != closed {
            *gates = gates.with(gate, closed);
            let gate = self.stage.level().gates()[gate].name.clone();
            self.feed.push(self.tick, Happening::Gate { gate, closed });
            self.outdate_worlds();
        }
    }

    /// Tells the backend and every player.
    pub(crate) fn record_event(&mut self, what: Happening, news: News) {
        self.feed.push(self.tick, what);
        self.announce(news);
    }

    pub(crate) fn body_died(&mut self, body: BodyId) {
        match body {
            BodyId::Player(player) => self.await_respawn(player),
            BodyId::Enemy(enemy) => {
                self.director.roster.note_death(enemy);
                self.release_items_of(enemy);
            }
        }
    }

    /// Tells a player who has just connected how the fight stands.
    pub(crate) fn brief(&mut self, seat: usize) {
        let mut news = Vec::new();
        news.extend((self.director.beats > 0).then_some(News::Started));
        news.extend((self.wave() > 0).then_some(News::Wave(self.wave())));
        for agent in self.director.roster.living().filter_map(|enemy| self.agent(enemy)) {
            let phases = &agent.brain_data(self.stage.content()).phases;
            let phase = Some(usize::from(agent.brain.phase())).filter(|phase| *phase > 0);
            let phase = phase.and_then(|phase| phases.get(phase));
            news.extend(phase.map(|phase| News::Phase(agent.id, phase.name.clone())));
        }
        let won = |ending| if ending == Progress::Won { News::Won } else { News::Wiped };
        news.extend(self.director.ending.map(won));
        news.into_iter().for_each(|news| self.seats[seat].tell(&Item::News(news)));
    }
}
